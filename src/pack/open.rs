//! Opens one pack, or a folder of mods, and tells what kind of pack it is.

use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use include_dir::Dir;

use super::budget::MemoryBudget;
use super::files::{self, PackFiles};
use super::listing;
use crate::diagnostics::{Error, ErrorKind, Fault, Result, Warnings};
use crate::file::path::{has_extension, visible_children};
use crate::file::{FileSizeLimit, ReadLog};

/// The format of 1.13, in which nearly every texture and model got a new name.
const FLATTENED_FORMAT: u64 = 4;

/// A resource pack, data pack, mod or client jar, with its files listed.
pub(super) struct Pack {
    /// As the user gave it, for messages.
    pub(super) path: PathBuf,
    pub(super) files: PackFiles,
    /// The newest format that it says it is for.
    pub(super) format: Option<u64>,
    pub(super) budget: Arc<MemoryBudget>,
}

impl Pack {
    /// The pack at `path`, or the mods in it if it is a folder of jars.
    pub(super) fn open_all(
        path: &Path,
        log: &ReadLog,
        warnings: &mut Warnings,
    ) -> Result<Vec<Self>> {
        let Some(jars) = jars_in(path) else {
            return Ok(vec![Self::open(path, true, log, warnings)?]);
        };
        log.note_folder(path);
        jars.iter()
            .map(|jar| Self::open(jar, false, log, warnings))
            .collect()
    }

    /// A mod may be code alone, but a path that the user named must have something to offer.
    pub(super) fn open(
        path: &Path,
        must_have_content: bool,
        log: &ReadLog,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let refuse = |message: String| -> Error {
            Fault::new(message).in_file(path).error(ErrorKind::BadPack)
        };
        let files = listing::list_pack(path, log, warnings).map_err(refuse)?;
        let scripts = files
            .iter()
            .filter(|(path, _)| path.contains("builtins/") && path.ends_with(".json"));
        let locations = scripts.map(|(_, location)| location);
        files::check_total_size(locations, FileSizeLimit::BUILTINS)
            .map_err(|error| refuse(error.to_string()))?;
        let is_mod = files.contains_key("meta-inf/manifest.mf");
        if must_have_content && !is_mod && !files::is_pack(&files) {
            return Err(refuse(
                "this is not a pack: it has no `assets`, `data` or `builtins` folder".into(),
            ));
        }
        Ok(Self::new(path.into(), files))
    }

    pub(super) fn new(path: PathBuf, files: PackFiles) -> Self {
        Self {
            path,
            files,
            format: None,
            budget: Arc::default(),
        }
    }

    /// Whether its textures are named as they were before 1.13.
    pub(super) fn has_only_old_names(&self) -> bool {
        let has_textures_in =
            |folder| self.has_files_under(&format!("assets/minecraft/textures/{folder}/"));
        self.format.is_some_and(|format| format < FLATTENED_FORMAT)
            && (has_textures_in("blocks") || has_textures_in("items"))
            && !(has_textures_in("block") || has_textures_in("item"))
    }

    pub(super) fn embedded(name: &str, folder: &'static Dir) -> Self {
        Self::new(name.into(), listing::list_embedded(folder))
    }

    pub(super) fn has_blocks(&self, namespace: &str) -> bool {
        self.has_files_under(&format!("assets/{namespace}/blockstates/"))
    }

    fn has_files_under(&self, prefix: &str) -> bool {
        self.files.keys().any(|path| path.starts_with(prefix))
    }

    pub(super) fn name(&self) -> String {
        self.path
            .file_name()
            .unwrap_or(self.path.as_os_str())
            .to_string_lossy()
            .into()
    }
}

/// The jars in a folder of mods, by name. `None` if `path` is anything else.
fn jars_in(path: &Path) -> Option<Vec<PathBuf>> {
    let mut jars = visible_children(path);
    jars.retain(|file| has_extension(file, &["jar"]));
    (!jars.is_empty() && !path.join("assets").is_dir()).then_some(jars)
}

/// A hash of all that an export could read of the pack, or the folder of mods, at `path`.
pub(crate) fn content_hash(path: &Path) -> Result<u128> {
    let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
    for pack in Pack::open_all(path, &ReadLog::default(), &mut Warnings::default())? {
        let mut files: Vec<_> = pack.files.iter().collect();
        files.retain(|(path, _)| files::is_content(path));
        files.sort_unstable_by_key(|(path, _)| *path);
        // The report has the name.
        (pack.name(), files.len()).hash(&mut hasher);
        for (path, location) in files {
            (path, location.content_hash()).hash(&mut hasher);
        }
    }
    Ok(hasher.digest128())
}
