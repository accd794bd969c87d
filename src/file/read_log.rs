//! What a run has opened and listed. Only the readers know that, so they note it as they go.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use xxhash_rust::xxh3::Xxh3Default;

use super::path::visible_children;
use crate::memo::Memo;

/// Something that was asked for. It need not have been there: its coming would be a change too.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum ReadDependency {
    File(PathBuf),
    /// Only the names in it.
    Folder(PathBuf),
    /// Standard input or a pipe, which cannot be read again.
    Stream,
}

#[derive(Default)]
pub(crate) struct ReadLog {
    dependencies: Mutex<BTreeSet<ReadDependency>>,
    hashes: Option<Arc<ContentHashes>>,
}

impl ReadLog {
    /// A log that has each dependency hashed before it is read. So a change while it is being read
    /// shows as a change the next time.
    pub(crate) fn hashing_into(hashes: Arc<ContentHashes>) -> Self {
        Self {
            hashes: Some(hashes),
            ..Self::default()
        }
    }

    pub(crate) fn note_file(&self, path: &Path) {
        self.note(ReadDependency::File(path.into()));
    }

    pub(crate) fn note_folder(&self, path: &Path) {
        self.note(ReadDependency::Folder(path.into()));
    }

    pub(crate) fn note(&self, dependency: ReadDependency) {
        if let Some(hashes) = &self.hashes {
            hashes.of(&dependency);
        }
        self.dependencies.lock().insert(dependency);
    }

    /// In order.
    pub(crate) fn dependencies(&self) -> Vec<ReadDependency> {
        self.dependencies.lock().iter().cloned().collect()
    }

    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for dependency in self.dependencies() {
            if let ReadDependency::File(path) = dependency {
                files.push(path);
            }
        }
        files
    }
}

/// The content of each dependency, as it was when it was first asked about.
#[derive(Default)]
pub(crate) struct ContentHashes(Memo<ReadDependency, Option<u128>>);

impl ContentHashes {
    /// `None` for what is missing or cannot be read.
    pub(crate) fn of(&self, dependency: &ReadDependency) -> Option<u128> {
        self.0.get(dependency, || match dependency {
            ReadDependency::File(path) => hash_file(path).ok(),
            ReadDependency::Folder(path) if path.is_dir() => Some(hash_names(path)),
            ReadDependency::Folder(_) | ReadDependency::Stream => None,
        })
    }
}

pub(crate) fn hash_file(path: &Path) -> io::Result<u128> {
    let mut hasher = Xxh3Default::new();
    io::copy(&mut super::open(path)?, &mut hasher)?;
    Ok(hasher.digest128())
}

fn hash_names(folder: &Path) -> u128 {
    let mut hasher = Xxh3Default::new();
    for path in visible_children(folder) {
        hasher.update(path.file_name().unwrap_or_default().as_encoded_bytes());
        hasher.update(b"/");
    }
    hasher.digest128()
}
