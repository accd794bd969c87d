//! The files of one pack, whether in a folder, a zip or the program itself.
//!
//! Only listed files can be read, so no id can reach outside its pack. Paths are compared in lower
//! case, so that a pack works alike on every file system.

use std::io;
use std::path::{Path, PathBuf};

use include_dir::Dir;
use rustc_hash::FxHashMap;
use walkdir::WalkDir;

use crate::diagnostics::{Code, Fault, Warnings};
use crate::file::path::is_hidden;
use crate::file::zip::{self, MAX_FILES, Member};
use crate::file::{self, Limit, ReadLog};

/// Links to folders that hold more such links can make a small pack all but endless.
const MAX_FOLDER_LINKS: usize = 1024;

/// A folder that holds one of these is the root of a pack.
const ROOT_MARKS: [&str; 7] = [
    "assets/",
    "data/",
    "builtins/",
    "pack.mcmeta",
    "miex_config.json",
    "miex_block_tints.json",
    "blockbake.json",
];

#[derive(Clone)]
pub(super) enum Entry {
    Embedded(&'static [u8]),
    Loose(PathBuf),
    Zipped(Member),
}

/// Entries by their path from the pack's root.
pub(super) type Files = FxHashMap<String, Entry>;

pub(super) fn embedded(folder: &'static Dir) -> Files {
    let own =
        folder.files().map(|file| (key(&file.path().to_string_lossy()), Entry::Embedded(file.contents())));
    own.chain(folder.dirs().flat_map(embedded)).collect()
}

/// Lists a folder, zip or jar. The pack may lie in a folder inside it.
pub(super) fn open(path: &Path, log: &ReadLog, warnings: &mut Warnings) -> Result<Files, String> {
    let files = if path.is_dir() {
        list_folder(path, log, warnings)
    } else {
        log.note_file(path);
        list_zip(path, |name| !name.ends_with(".class"), warnings)
    };
    let files = files.map_err(|error| error.to_string())?;
    let is_marked = |path: &str| ROOT_MARKS.iter().any(|mark| path.starts_with(mark));
    if files.is_empty() || files.keys().any(|path| is_marked(path)) {
        return Ok(files);
    }
    let root_of =
        |path: &str| path.match_indices('/').map(|(at, _)| at + 1).find(|&at| is_marked(&path[at..]));
    let mut roots: Vec<&str> = files.keys().filter_map(|path| Some(&path[..root_of(path)?])).collect();
    roots.sort_unstable();
    roots.dedup_by(|inner, outer| inner.starts_with(*outer));
    match roots[..] {
        [root] => Ok(files
            .iter()
            .filter_map(|(path, entry)| Some((path.strip_prefix(root)?.into(), entry.clone())))
            .collect()),
        [] => Ok(files),
        [first, second, ..] => {
            Err(format!("this holds several packs, such as {first} and {second}; give one"))
        }
    }
}

pub(super) fn is_pack(files: &Files) -> bool {
    files.keys().any(|path| ROOT_MARKS.iter().any(|mark| path.starts_with(mark)))
}

/// Whether an export could read the file at `path`, unlike a README or a licence.
pub(super) fn is_content(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    ROOT_MARKS.iter().any(|mark| path.contains(mark))
        || name.starts_with("fallback_")
        || name == "version.json"
}

/// One file from the top of a zip, without listing the rest.
pub(super) fn read_from_zip(path: &Path, name: &str) -> Option<Vec<u8>> {
    let files = list_zip(path, |found| found == name, &mut Warnings::default()).ok()?;
    files.get(name)?.read(Limit::PACK_TEXT).ok()
}

/// Checks that `entries` together are within `limit`.
pub(super) fn admit_together<'a>(entries: impl Iterator<Item = &'a Entry>, limit: Limit) -> io::Result<()> {
    let mut total = 0;
    for entry in entries {
        total += match entry {
            Entry::Embedded(bytes) => bytes.len() as u64,
            Entry::Loose(path) => path.metadata().map_or(0, |metadata| metadata.len()),
            // The size that a zip states may be wrong.
            Entry::Zipped(member) => member.start(limit.bytes() + 1).len() as u64,
        };
        limit.admit(total)?;
    }
    Ok(())
}

/// A pack's files, as they are being found.
#[derive(Default)]
struct Listing {
    files: Files,
    /// The names that have capitals, by their keys.
    spellings: FxHashMap<String, String>,
    /// The names that lost to another with the same key.
    twins: Vec<String>,
}

impl Listing {
    /// The game asks for names in lower case, so of two that differ only in case the nearer to that wins.
    fn add(&mut self, name: &str, entry: Entry) {
        let key = key(name);
        if self.files.contains_key(&key) {
            let known = self.spellings.get(&key).unwrap_or(&key);
            if capitals(name) > capitals(known) {
                self.twins.push(name.into());
                return;
            } else if let Some(known) = self.spellings.remove(&key).filter(|known| known != name) {
                self.twins.push(known);
            }
        }
        if capitals(name) > 0 {
            self.spellings.insert(key.clone(), name.into());
        }
        self.files.insert(key, entry);
    }

    fn finish(self, pack: &Path, warnings: &mut Warnings) -> Files {
        for twin in self.twins {
            // A jar may hold a `LICENSE` and a `license`, and neither would have been read.
            if ROOT_MARKS.iter().any(|mark| key(&twin).contains(mark)) {
                let place = format!("{}/{twin}", pack.display());
                let fault = Fault::new("this file is passed over for one whose name differs only in case");
                warnings.note(fault.at(&place).warning(Code::BadPack, place));
            }
        }
        self.files
    }
}

fn capitals(name: &str) -> usize {
    name.bytes().filter(u8::is_ascii_uppercase).count()
}

fn key(path: &str) -> String {
    let key = path.trim_start_matches("./").trim_start_matches('/').to_lowercase();
    if key.contains('\\') { key.replace('\\', "/") } else { key }
}

fn list_folder(folder: &Path, log: &ReadLog, warnings: &mut Warnings) -> io::Result<Files> {
    let real = folder.canonicalize()?;
    // A hidden folder, such as `.git`, is no part of the pack.
    let is_inside =
        |target: PathBuf| target.strip_prefix(&real).is_ok_and(|inner| !inner.iter().any(is_hidden));
    let mut is_wanted = |entry: &walkdir::DirEntry| {
        let escapes = || entry.path_is_symlink() && !entry.path().canonicalize().is_ok_and(is_inside);
        if is_hidden(entry.file_name()) {
            return false;
        } else if escapes() {
            let fault =
                Fault::new("this link leads out of its pack, so it is not followed").in_file(entry.path());
            warnings.note(fault.warning(Code::BadPack, entry.path().display()));
            return false;
        }
        true
    };
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let (mut listing, mut folder_links) = (Listing::default(), 0);
    for (count, entry) in walk.filter_entry(|entry| entry.depth() == 0 || is_wanted(entry)).enumerate() {
        let entry = match entry {
            Ok(entry) => entry,
            // A link that leads nowhere, or in a circle, is no file.
            Err(error) if error.path().is_some_and(Path::is_symlink) => continue,
            Err(error) => return Err(io::Error::other(error)),
        };
        folder_links += usize::from(entry.path_is_symlink() && entry.file_type().is_dir());
        if count > MAX_FILES || folder_links > MAX_FOLDER_LINKS {
            let limits =
                format!("a pack may hold {MAX_FILES} files and {MAX_FOLDER_LINKS} links to folders at most");
            return Err(io::Error::other(limits));
        }
        let name = entry.path().strip_prefix(folder).unwrap_or(entry.path()).to_string_lossy();
        if entry.file_type().is_dir() {
            log.note_folder(entry.path());
        } else if entry.file_type().is_file() {
            if is_content(&key(&name)) {
                log.note_file(entry.path());
            }
            listing.add(&name, Entry::Loose(entry.path().into()));
        }
    }
    Ok(listing.finish(folder, warnings))
}

fn list_zip(path: &Path, is_wanted: impl Fn(&str) -> bool, warnings: &mut Warnings) -> io::Result<Files> {
    let mut listing = Listing::default();
    zip::list(path, |name, member| {
        if is_wanted(name) {
            listing.add(name, Entry::Zipped(member));
        }
    })?;
    Ok(listing.finish(path, warnings))
}

impl Entry {
    /// How many bytes it takes on disk.
    pub(super) fn stored_size(&self) -> u64 {
        match self {
            Self::Embedded(bytes) => bytes.len() as u64,
            Self::Loose(path) => path.metadata().map_or(0, |metadata| metadata.len()),
            Self::Zipped(member) => member.stored_size(),
        }
    }

    /// `None` if it cannot be read.
    pub(super) fn content_hash(&self) -> Option<u128> {
        match self {
            Self::Embedded(bytes) => Some(xxhash_rust::xxh3::xxh3_128(bytes)),
            Self::Loose(path) => file::hash_file(path).ok(),
            Self::Zipped(member) => member.content_hash().ok(),
        }
    }

    pub(super) fn read(&self, limit: Limit) -> io::Result<Vec<u8>> {
        match self {
            Self::Embedded(bytes) => Ok(bytes.to_vec()),
            Self::Loose(path) => file::read(path, limit),
            Self::Zipped(member) => member.read(limit),
        }
    }
}
