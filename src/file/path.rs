//! Questions about paths and folders.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

/// In any letter case.
pub(crate) fn has_extension(path: &Path, wanted: &[&str]) -> bool {
    path.extension().is_some_and(|own| wanted.iter().any(|wanted| own.eq_ignore_ascii_case(wanted)))
}

pub(crate) fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// The folder that holds `path`, which is `.` for a bare name.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether two paths lead to one file that exists.
pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    // Sizes tell most files apart, and are far quicker to get than real paths.
    let size = |path: &Path| path.metadata().ok().map(|file| file.len());
    size(a).is_some_and(|bytes| size(b) == Some(bytes)) && a.canonicalize().ok() == b.canonicalize().ok()
}

/// The file that `path` leads through, as `saves.zip/world` does.
pub(crate) fn archive_of(path: &Path) -> Option<&Path> {
    path.ancestors().skip(1).find(|outer| outer.is_file())
}

/// `path`, which starts with `archive`, with no `..` after that. The file system cannot follow one there.
pub(crate) fn through_archive(archive: &Path, path: &Path) -> PathBuf {
    let mut plain = archive.to_owned();
    for step in path.components().skip(archive.components().count()) {
        let steps_back = step == Component::ParentDir && plain != archive && !plain.ends_with("..");
        if steps_back { _ = plain.pop() } else { plain.push(step) }
    }
    plain
}

/// From the root, with no `.` or `..`. The path need not exist, and links are not followed.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for step in std::path::absolute(Path::new(".").join(path)).unwrap_or(path.into()).components() {
        if step == Component::ParentDir { _ = plain.pop() } else { plain.push(step) }
    }
    plain
}

/// Equal for two paths that would be one file on some file system.
pub(crate) fn identity(path: &Path) -> String {
    absolute(path).to_string_lossy().to_lowercase()
}

/// In order. A folder that cannot be read has none.
pub(crate) fn children(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// As [`children`], without those that are hidden, such as the `._x` that macOS puts beside `x`.
pub(crate) fn visible_children(folder: &Path) -> Vec<PathBuf> {
    let mut paths = children(folder);
    paths.retain(|path| !path.file_name().is_some_and(is_hidden));
    paths
}

/// `path` as it is reached from `folder`, with `/` between its steps.
pub(crate) fn relative(path: &Path, folder: &Path) -> String {
    let steps = match path.strip_prefix(folder) {
        Ok(inner) if inner.is_relative() => inner.to_owned(),
        _ => {
            let (path, folder) = (absolute(path), folder.canonicalize().unwrap_or_else(|_| absolute(folder)));
            let shared = path.iter().zip(&folder).take_while(|(own, theirs)| own == theirs).count();
            let up = folder.iter().skip(shared).map(|_| OsStr::new(".."));
            up.chain(path.iter().skip(shared)).collect()
        }
    };
    steps.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
