//! The block list: blockbake's own JSON format, read into entries that are not yet applied.

mod detect;
mod entry;
mod mask;
mod schema;

use std::fmt::Display;
use std::io::Read;
use std::path::{Path, PathBuf};

pub(super) use detect::looks_like_list;
pub(crate) use entry::{ListEntry, ListEntryContent};
pub(crate) use mask::{ExportedMasks, MaskAsset, MaterialSet};

use super::format::refuse_web_page;
use super::{PathOrigin, bad_input};
use crate::diagnostics::{Error, ErrorKind, Fault, Result};
use crate::file::{self, FileSizeLimit};
use crate::game::Id;
use crate::json;
use crate::json::value_locations::PathSegment;
use crate::scene::Entity;

#[derive(Default)]
pub(crate) struct BlockList {
    /// What messages call it.
    pub(crate) name: String,
    /// The file that it came from, which may be in a zip.
    pub(super) path: Option<PathBuf>,
    /// Its text, if it has files or masks. Their errors are found later, and quote it.
    source: Vec<u8>,
    /// Whether it is only an array of entries.
    is_bare: bool,
    pub(crate) biome: Option<Id>,
    /// Masks that are there to be imported.
    pub(crate) masks: Vec<MaskAsset>,
    pub(crate) entries: Vec<ListEntry>,
    pub(crate) entities: Vec<Entity>,
}

impl BlockList {
    pub(crate) fn read(source: impl Read, name: &str) -> Result<Self> {
        match file::read_stream(source, FileSizeLimit::INPUT) {
            Ok(bytes) => Self::parse(&bytes, name),
            Err(error) => Err(Fault::new(error).at(name).error(ErrorKind::BadInput)),
        }
    }

    /// An error repeats nothing from a file that a list named, unless that is evidently a list too.
    pub(super) fn of_file(bytes: &[u8], path: &Path, named_by: PathOrigin) -> Result<Self> {
        refuse_web_page(bytes).map_err(|problem| bad_input(path, problem))?;
        match Self::parse(bytes, &path.display().to_string()) {
            Ok(list) => Ok(Self {
                path: Some(path.into()),
                ..list
            }),
            Err(_) if named_by == PathOrigin::List && !looks_like_list(bytes) => Err(bad_input(
                path,
                "this is not a schematic or a list; if it is meant to be one, \
                 `blockbake inspect` on it says more",
            )),
            Err(error) => Err(error),
        }
    }

    fn parse(bytes: &[u8], name: &str) -> Result<Self> {
        let list: Option<Self> =
            json::parse(bytes, name).map_err(|fault| fault.error(ErrorKind::BadInput))?;
        let Some(mut list) = list else {
            let fault = Fault::new("this is empty; expected a block list, a schematic or a region");
            return Err(fault.at(name).error(ErrorKind::BadInput));
        };
        list.name = name.into();
        if list.has_files_or_masks() {
            list.source = bytes.into();
        }
        Ok(list)
    }

    fn has_files_or_masks(&self) -> bool {
        let has_file_or_mask = |entry: &ListEntry| {
            entry.mask.is_some() || matches!(entry.content, ListEntryContent::File { .. })
        };
        !self.masks.is_empty() || self.entries.iter().any(has_file_or_mask)
    }

    /// The path of a `file` that it names. That is from its own folder, or else the working folder.
    pub(super) fn path_to(&self, file: &Path) -> PathBuf {
        let folder = self.path.as_deref().and_then(Path::parent);
        folder.unwrap_or(Path::new("")).join(file)
    }

    /// An error that points at the key that `keys` lead to from the entry at `index`.
    pub(crate) fn error_in_entry(
        &self,
        message: impl Display,
        index: usize,
        keys: &[&str],
    ) -> Error {
        self.error_in(self.entries_key(), message, index, keys)
    }

    /// As [`Self::error_in_entry`], for one of its `masks`.
    pub(crate) fn error_in_mask(
        &self,
        message: impl Display,
        index: usize,
        keys: &[&str],
    ) -> Error {
        self.error_in(Some("masks"), message, index, keys)
    }

    fn error_in(
        &self,
        array: Option<&str>,
        message: impl Display,
        index: usize,
        keys: &[&str],
    ) -> Error {
        let mut path = Vec::new();
        if let Some(key) = array {
            path.push(PathSegment::Key(key.into()));
        }
        path.push(PathSegment::Index(index));
        for &key in keys {
            path.push(PathSegment::Key(key.into()));
        }
        let fault = json::at_path(Fault::new(message), &self.source, &self.name, &path);
        fault.error(ErrorKind::BadInput)
    }

    /// The key that the entries are under, if there is one.
    fn entries_key(&self) -> Option<&'static str> {
        if self.is_bare { None } else { Some("blocks") }
    }

    /// Where the entry at `index` was typed.
    pub(crate) fn place_of(&self, index: usize) -> String {
        let key = self.entries_key().unwrap_or_default();
        format!("{} at {key}[{index}]", self.name)
    }

    /// Blocks in `/setblock` syntax, in a row along X with a gap between each two.
    pub(crate) fn of_blocks(blocks: &[String]) -> Result<Self> {
        let mut list = Self::default();
        for (index, block) in blocks.iter().enumerate() {
            let entry =
                ListEntry::of_block(block, [2 * index as i32, 0, 0]).map_err(|problem| {
                    Fault::new(problem.message)
                        .at("--block")
                        .error(ErrorKind::BadInput)
                })?;
            list.entries.push(entry);
        }
        Ok(list)
    }
}
