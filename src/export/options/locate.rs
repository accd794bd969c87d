//! Saves and packs that are named as the game shows them, rather than by their paths.

use std::path::{Path, PathBuf};

use super::Options;
use crate::diagnostics::{ErrorKind, Fault, Result};
use crate::file::path::{has_extension, visible_children};
use crate::input::Save;
use crate::pack::game_folders;

impl Options {
    /// Replaces each such name with its path.
    pub(crate) fn locate(mut self) -> Result<Self> {
        for input in &mut self.inputs {
            *input = locate_input(input)?;
        }
        for pack in &mut self.packs {
            *pack = locate_pack(pack)?;
        }
        Ok(self)
    }
}

pub(crate) fn locate_input(input: &Path) -> Result<PathBuf> {
    let is_called = |save: &Path, name: &str| Save::name_of(save).is_some_and(|own| is_same_name(&own, name));
    locate(input, "saves", is_called)
}

pub(crate) fn locate_pack(pack: &Path) -> Result<PathBuf> {
    let is_called = |pack: &Path, name: &str| {
        has_extension(pack, &["zip"])
            && is_same_name(&pack.file_stem().unwrap_or_default().to_string_lossy(), name)
    };
    locate(pack, "resourcepacks", is_called)
}

/// `path` itself, unless it is a bare name that is not here but is in some game's `folder`. A file's own
/// name there comes before what else it `is_called`.
fn locate(path: &Path, folder: &str, is_called: impl Fn(&Path, &str) -> bool) -> Result<PathBuf> {
    if path.components().count() != 1 || path == Path::new("-") || path.symlink_metadata().is_ok() {
        return Ok(path.into());
    }
    let name = path.to_string_lossy();
    let all: Vec<_> = game_folders().iter().flat_map(|game| visible_children(&game.join(folder))).collect();
    let has_name =
        |file: &&PathBuf| is_same_name(&file.file_name().unwrap_or_default().to_string_lossy(), &name);
    let mut found: Vec<_> = all.iter().filter(has_name).collect();
    if found.is_empty() {
        found = all.iter().filter(|file| is_called(file, &name)).collect();
    }
    // One launcher's folder may be a link to another's.
    found.sort_by_key(|file| file.canonicalize().ok());
    found.dedup_by_key(|file| file.canonicalize().ok());
    match found[..] {
        [] => Ok(path.into()),
        [only] => Ok(only.clone()),
        _ => {
            let paths: Vec<_> = found.iter().map(|file| file.display().to_string()).collect();
            let message = format!("several have this name; give one of {}", paths.join(", "));
            Err(Fault::new(message).in_file(path).error(ErrorKind::BadInput))
        }
    }
}

fn is_same_name(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}
