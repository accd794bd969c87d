//! Where a path that is to be written really leads, and how a finished file gets there.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::temporary::FolderInUse;
use crate::file::path::{absolute, folder_of};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

pub(super) enum WriteDestination {
    /// A plain file, or none yet, after any links have been followed.
    File(PathBuf),
    /// A pipe, a device or an open descriptor such as `/dev/stdout`. It is written into, never
    /// replaced.
    Stream(PathBuf),
}

impl WriteDestination {
    pub(super) fn of(path: &Path) -> io::Result<Self> {
        let mut target = path.to_owned();
        for _ in 0..MAX_LINKS {
            let Ok(found) = target.symlink_metadata() else {
                return Ok(Self::File(target));
            };
            if found.is_dir() {
                return Err(io::ErrorKind::IsADirectory.into());
            }
            if found.is_file() {
                return Ok(Self::File(target));
            }
            if !found.is_symlink() || is_descriptor(&target) {
                return Ok(Self::Stream(target));
            }
            target = folder_of(&target).join(target.read_link()?);
        }
        Err(io::Error::other("its links lead in a circle"))
    }

    /// A rename cannot leave its file system, so a file is written where it will stay.
    pub(super) fn folder_for_temporary_files(&self) -> PathBuf {
        match self {
            Self::File(path) => folder_of(path).into(),
            Self::Stream(_) => std::env::temp_dir(),
        }
    }

    /// The file that would be replaced.
    pub(super) fn existing_file(&self) -> Option<&Path> {
        match self {
            Self::File(path) if path.exists() => Some(path),
            _ => None,
        }
    }

    pub(super) fn receive(&self, file: TempPath) -> io::Result<()> {
        match self {
            Self::File(path) => move_file(file, path, path.exists()),
            Self::Stream(path) => {
                let mut stream = OpenOptions::new().append(true).open(path)?;
                io::copy(&mut File::open(&file)?, &mut stream).map(drop)
            }
        }
    }
}

fn is_descriptor(link: &Path) -> bool {
    let link = absolute(link);
    link.starts_with("/dev/fd") || link.starts_with("/proc")
}

/// With `flush`, the content reaches the disk before the name does. Without it, a power cut can
/// leave an empty file under that name.
pub(super) fn move_file(file: TempPath, path: &Path, flush: bool) -> io::Result<()> {
    if flush {
        OpenOptions::new().write(true).open(&file)?.sync_data()?;
    }
    match file.persist(path) {
        Err(refusal) if refusal.error.kind() == io::ErrorKind::CrossesDevices => {
            let folder = FolderInUse::of(folder_of(path));
            let copy = folder.create_temporary_file()?;
            fs::copy(&refusal.path, &copy.path)?;
            copy.file.sync_data()?;
            Ok(copy.path.persist(path)?)
        }
        result => Ok(result?),
    }
}
