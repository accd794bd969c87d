//! The names of side files, and of the squares of a split export.

use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

const HASH_DIGITS: usize = 12;
const MAX_NAME_BYTES: usize = 160;

/// Keeps letters, digits and `-_.`, so that a name is one word and one step of a path.
pub(crate) fn safe_name(name: &str) -> String {
    let safe = |letter: char| {
        if letter.is_alphanumeric() || "-_.".contains(letter) {
            letter
        } else {
            '_'
        }
    };
    name[..name.floor_char_boundary(MAX_NAME_BYTES)]
        .trim_start_matches('.')
        .chars()
        .map(safe)
        .collect()
}

pub(super) fn hashed_name(stem: &str, hash: u64, extension: &str) -> String {
    format!(
        "{stem}.{:0HASH_DIGITS$x}.{extension}",
        hash >> (64 - 4 * HASH_DIGITS)
    )
}

/// The stem from which [`hashed_name`] made `name`, if it did.
pub(super) fn unhashed_stem(name: &str) -> Option<&str> {
    let (without_extension, _) = name.rsplit_once('.')?;
    let (stem, hash) = without_extension.rsplit_once('.')?;
    let is_hash = hash.len() == HASH_DIGITS && hash.bytes().all(|digit| digit.is_ascii_hexdigit());
    is_hash.then_some(stem)
}

/// The name of the `.bin` or `.mtl` of `main`, which no other main file shares.
pub(super) fn own_side_file(main: &Path, content_hash: u64, extension: &str) -> String {
    let stem = main.file_stem().unwrap_or_default();
    let safe = safe_stem(main);
    // `my house` and `my_house` have one safe name.
    let name_hash = if *stem == *safe {
        0
    } else {
        xxh3_64(stem.as_encoded_bytes())
    };
    hashed_name(&safe, content_hash ^ name_hash, extension)
}

pub(super) fn safe_stem(path: &Path) -> String {
    safe_name(&path.file_stem().unwrap_or_default().to_string_lossy())
}

/// The file for the square of `output` whose north-west corner is at `x` and `z`.
pub(crate) fn square_path(output: &Path, x: i32, z: i32) -> PathBuf {
    let mut name = output.file_stem().unwrap_or_default().to_owned();
    name.push(format!("_{x}_{z}."));
    name.push(output.extension().unwrap_or_default());
    output.with_file_name(name)
}

/// The output of which `path` could be a square, by its name.
pub(crate) fn unsplit(path: &Path) -> Option<PathBuf> {
    let (rest, z) = path.file_stem()?.to_str()?.rsplit_once('_')?;
    let (stem, x) = rest.rsplit_once('_')?;
    let has_corner = x.parse::<i32>().is_ok() && z.parse::<i32>().is_ok();
    let name = format!("{stem}.{}", path.extension()?.to_str()?);
    has_corner.then(|| path.with_file_name(name))
}

/// What a square says of itself. It holds only under the name that the square was written with, so
/// a copy, or a file that merely has such a name, is never taken for one.
pub(in crate::output) fn square_mark(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    format!("{:016x}", xxh3_64(name.as_encoded_bytes()))
}
