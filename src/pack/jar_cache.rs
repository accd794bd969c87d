//! Where fetched jars are kept. The folder is laid out as the official launcher's is.

use std::path::PathBuf;

use crate::diagnostics::{Error, ErrorKind, Result};

pub(super) fn folder() -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("blockbake"))
}

/// The place for the jar of `version`, which comes from a server and so must be one plain name.
pub(crate) fn cached_jar(version: &str) -> Result<PathBuf> {
    if !is_plain_name(version) {
        let message = format!("the version `{version}` cannot be the name of a file");
        return Err(Error::new(ErrorKind::NoAssets, message));
    }
    let Some(cache) = folder() else {
        return Err(Error::new(
            ErrorKind::CannotWrite,
            "the system names no cache folder",
        ));
    };
    let version_folder = cache.join("versions").join(version);
    Ok(version_folder.join(format!("{version}.jar")))
}

fn is_plain_name(name: &str) -> bool {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || " ._-+".contains(letter);
    name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name.len() <= 100
        && name.chars().all(is_allowed)
}
