//! Questions about paths and folders.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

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

/// A file itself, or all that are under a folder and not hidden, in order.
pub(crate) fn files_under(root: &Path, follow_links: bool) -> Vec<PathBuf> {
    let walk = WalkDir::new(root).follow_links(follow_links).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.file_name())).flatten();
    entries.map(walkdir::DirEntry::into_path).filter(|path| path.is_file()).collect()
}
