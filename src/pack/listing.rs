//! Lists the files of a folder, of a zip, or of a pack that is built into the program.

use std::io;
use std::path::Path;

use include_dir::Dir;
use rustc_hash::FxHashMap;
use walkdir::{DirEntry, WalkDir};

use super::files::{self, PackFileLocation, PackFiles};
use crate::diagnostics::{Fault, WarningCode, Warnings};
use crate::file::path::is_hidden;
use crate::file::zip::{self, MAX_FILES};
use crate::file::{FileSizeLimit, ReadLog};

/// Links to folders that hold more such links can make a small pack all but endless.
const MAX_FOLDER_LINKS: usize = 1024;

pub(super) fn list_embedded(folder: &'static Dir) -> PackFiles {
    let own = folder.files().map(|file| {
        let key = lookup_key(&file.path().to_string_lossy());
        (key, PackFileLocation::Embedded(file.contents()))
    });
    own.chain(folder.dirs().flat_map(list_embedded)).collect()
}

/// Lists a folder, zip or jar. The pack may lie in a folder inside it.
pub(super) fn list_pack(
    path: &Path,
    log: &ReadLog,
    warnings: &mut Warnings,
) -> Result<PackFiles, String> {
    let files = if path.is_dir() {
        list_folder(path, log, warnings)
    } else {
        log.note_file(path);
        list_zip(path, |name| !name.ends_with(".class"), warnings)
    };
    let files = files.map_err(|error| error.to_string())?;
    if files::is_pack(&files) {
        return Ok(files);
    }
    match files::inner_roots(&files)[..] {
        [] => Ok(files),
        [root] => Ok(files::inside(&files, root).collect()),
        [first, second, ..] => Err(format!(
            "this holds several packs, such as {first} and {second}; give one"
        )),
    }
}

/// One file from the top of a zip, without listing the rest.
pub(super) fn read_from_zip(path: &Path, name: &str) -> Option<Vec<u8>> {
    let files = list_zip(path, |found| found == name, &mut Warnings::default()).ok()?;
    files.get(name)?.read(FileSizeLimit::PACK_TEXT).ok()
}

/// A pack's files, as they are being found.
#[derive(Default)]
struct FileListing {
    files: PackFiles,
    /// The names that have count_capitals, by their keys.
    spellings: FxHashMap<String, String>,
    /// The names that lost to another with the same key.
    shadowed_names: Vec<String>,
}

impl FileListing {
    /// The game asks for names in lower case, so of two that differ only in case the nearer to that
    /// wins.
    fn add(&mut self, name: &str, location: PackFileLocation) {
        let key = lookup_key(name);
        if self.files.contains_key(&key) {
            let known = self.spellings.get(&key).unwrap_or(&key);
            if count_capitals(name) > count_capitals(known) {
                self.shadowed_names.push(name.into());
                return;
            }
            if let Some(known) = self.spellings.remove(&key)
                && known != name
            {
                self.shadowed_names.push(known);
            }
        }
        if count_capitals(name) > 0 {
            self.spellings.insert(key.clone(), name.into());
        }
        self.files.insert(key, location);
    }

    fn finish(self, pack: &Path, warnings: &mut Warnings) -> PackFiles {
        for name in self.shadowed_names {
            // A jar may hold a `LICENSE` and a `license`, and neither would have been read.
            if files::contains_root_entry(&lookup_key(&name)) {
                let place = format!("{}/{name}", pack.display());
                let fault =
                    Fault::new("this file is passed over for one whose name differs only in case");
                warnings.note(fault.at(&place).warning(WarningCode::BadPack, place));
            }
        }
        self.files
    }
}

fn count_capitals(name: &str) -> usize {
    name.bytes().filter(u8::is_ascii_uppercase).count()
}

fn lookup_key(path: &str) -> String {
    let key = path
        .trim_start_matches("./")
        .trim_start_matches('/')
        .to_lowercase();
    if key.contains('\\') {
        key.replace('\\', "/")
    } else {
        key
    }
}

fn list_folder(folder: &Path, log: &ReadLog, warnings: &mut Warnings) -> io::Result<PackFiles> {
    let real_root = folder.canonicalize()?;
    let walk = WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || is_part_of_pack(entry, &real_root, warnings));

    let mut listing = FileListing::default();
    let mut folder_links = 0;
    for (count, entry) in walk.enumerate() {
        let entry = match entry {
            Ok(entry) => entry,
            // A link that leads nowhere, or in a circle, is no file.
            Err(error) if error.path().is_some_and(Path::is_symlink) => continue,
            Err(error) => return Err(io::Error::other(error)),
        };
        if entry.path_is_symlink() && entry.file_type().is_dir() {
            folder_links += 1;
        }
        if count > MAX_FILES || folder_links > MAX_FOLDER_LINKS {
            return Err(io::Error::other(format!(
                "a pack may hold {MAX_FILES} files and {MAX_FOLDER_LINKS} links to folders at most"
            )));
        }

        let path = entry.path();
        if entry.file_type().is_dir() {
            log.note_folder(path);
        } else if entry.file_type().is_file() {
            let name = path.strip_prefix(folder).unwrap_or(path).to_string_lossy();
            if files::is_content(&lookup_key(&name)) {
                log.note_file(path);
            }
            listing.add(&name, PackFileLocation::Loose(path.into()));
        }
    }
    Ok(listing.finish(folder, warnings))
}

/// A hidden folder, such as `.git`, is no part of the pack. Nor is a link that leads outside it.
fn is_part_of_pack(entry: &DirEntry, real_root: &Path, warnings: &mut Warnings) -> bool {
    if is_hidden(entry.file_name()) {
        return false;
    }
    let path = entry.path();
    if entry.path_is_symlink() && !link_stays_inside(path, real_root) {
        let fault = Fault::new("this link leads out of its pack, so it is not followed");
        warnings.note(
            fault
                .in_file(path)
                .warning(WarningCode::BadPack, path.display()),
        );
        return false;
    }
    true
}

fn link_stays_inside(link: &Path, real_root: &Path) -> bool {
    let Ok(target) = link.canonicalize() else {
        return false;
    };
    let Ok(inner) = target.strip_prefix(real_root) else {
        return false;
    };
    !inner.iter().any(is_hidden)
}

fn list_zip(
    path: &Path,
    is_wanted: impl Fn(&str) -> bool,
    warnings: &mut Warnings,
) -> io::Result<PackFiles> {
    let mut listing = FileListing::default();
    zip::list(path, |name, member| {
        if is_wanted(name) {
            listing.add(name, PackFileLocation::Zipped(member));
        }
    })?;
    Ok(listing.finish(path, warnings))
}
