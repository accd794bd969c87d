//! Opening the files that lists name, and those that they name in turn.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{BlockList, InputFile, ListEntryContent, PathOrigin, Schematic};
use crate::diagnostics::{ErrorKind, Result};
use crate::file::ReadLog;
use crate::file::path::{archive_of, through_archive};
use crate::game::Registry;

const MAX_DEPTH: usize = 32;
/// Lists that each name the next twice would double at every level.
const MAX_NESTED_ENTRIES: u64 = 1 << 24;

/// An input that can be placed over others.
pub(crate) enum PlaceableInput {
    /// With an index into [`IncludeLoader::inputs`] for each of its `file` entries.
    List(BlockList, Vec<usize>),
    Schematic(Box<Schematic>),
}

/// Every list and schematic of a scene. A file that entries name is opened once, however many do.
pub(crate) struct IncludeLoader<'a> {
    registry: &'a Registry,
    /// Each comes after all that it names.
    pub(crate) inputs: Vec<PlaceableInput>,
    log: &'a Arc<ReadLog>,
    /// By real path.
    opened: BTreeMap<PathBuf, usize>,
    sizes: Vec<ExpandedSize>,
    /// The lists that are being opened, outermost first.
    include_stack: Vec<IncludeStackFrame>,
}

struct IncludeStackFrame {
    real_path: PathBuf,
    /// What messages call it.
    name: String,
}

/// The size of an input with all that it names written out.
#[derive(Clone, Copy, Default)]
struct ExpandedSize {
    entries: u64,
    depth: usize,
}

impl PlaceableInput {
    /// The version of the game that it is from, if that is known.
    pub(crate) fn data_version(&self) -> Option<i32> {
        if let Self::Schematic(schematic) = self {
            schematic.data_version()
        } else {
            None
        }
    }
}

impl<'a> IncludeLoader<'a> {
    pub(crate) fn new(registry: &'a Registry, log: &'a Arc<ReadLog>) -> Self {
        Self {
            registry,
            inputs: Vec::new(),
            log,
            opened: BTreeMap::new(),
            sizes: Vec::new(),
            include_stack: Vec::new(),
        }
    }

    /// Returns its index.
    pub(crate) fn add_schematic(&mut self, schematic: Schematic) -> usize {
        self.push(
            PlaceableInput::Schematic(Box::new(schematic)),
            ExpandedSize::default(),
        )
    }

    /// Returns its index.
    pub(crate) fn add_list(&mut self, list: BlockList) -> Result<usize> {
        let real = list.path.as_deref().and_then(|path| real_path(path).ok());
        self.include_stack.push(IncludeStackFrame {
            real_path: real.unwrap_or_default(),
            name: list.name.clone(),
        });
        let mut included = Vec::new();
        let mut size = ExpandedSize::default();
        for (number, entry) in list.entries.iter().enumerate() {
            let ListEntryContent::File { path: file, .. } = &entry.content else {
                continue;
            };
            let index = self.open(&list.path_to(file), &list, number)?;
            size.entries += self.sizes[index].entries;
            size.depth = size.depth.max(self.sizes[index].depth + 1);
            if size.depth > MAX_DEPTH || size.entries > MAX_NESTED_ENTRIES {
                return Err(list.error_in_entry(too_nested_message(), number, &["file"]));
            }
            included.push(index);
        }
        self.include_stack.pop();
        size.entries += (list.entries.len() + list.entities.len()) as u64;
        Ok(self.push(PlaceableInput::List(list, included), size))
    }

    /// Opens the file that the entry `number` of `list` names.
    fn open(&mut self, path: &Path, list: &BlockList, number: usize) -> Result<usize> {
        let refuse = |message: String| list.error_in_entry(message, number, &["file"]);
        let not_placeable = || refuse(format!("{} is not a schematic or a list", path.display()));
        let real = real_path(path)
            .map_err(|error| refuse(format!("cannot open {}: {error}", path.display())))?;
        if let Some(&index) = self.opened.get(&real) {
            return Ok(index);
        }
        self.check_can_include(&real).map_err(refuse)?;
        let on_disk = archive_of(path).unwrap_or(path);
        // A folder is a world if anything, and a pipe could keep us waiting.
        if !on_disk.is_file() {
            return Err(not_placeable());
        }
        let input = InputFile::open_file(path, PathOrigin::List, self.registry, self.log).map_err(
            |error| {
                error
                    .into_fault()
                    .because_of(&format!("{}.file", list.place_of(number)))
                    .error(ErrorKind::BadInput)
            },
        )?;
        let index = match input {
            InputFile::List(list) => self.add_list(list)?,
            InputFile::Schematic(schematic) => self.add_schematic(schematic),
            InputFile::Save(_) => return Err(not_placeable()),
        };
        self.opened.insert(real, index);
        Ok(index)
    }

    /// Fails if opening the file at `real_path` would make a cycle, or nest too deep.
    fn check_can_include(&self, real_path: &Path) -> Result<(), String> {
        let stack = &self.include_stack;
        if let Some(start) = stack.iter().position(|outer| outer.real_path == real_path) {
            let names: Vec<_> = stack[start..]
                .iter()
                .map(|list| list.name.as_str())
                .collect();
            let cycle = names.join(" → ");
            return Err(format!("a list includes itself: {cycle} → {}", names[0]));
        }
        if stack.len() > MAX_DEPTH {
            return Err(too_nested_message());
        }
        Ok(())
    }

    fn push(&mut self, input: PlaceableInput, size: ExpandedSize) -> usize {
        self.inputs.push(input);
        self.sizes.push(size);
        self.inputs.len() - 1
    }
}

/// The same for every path to one file, which may be in a zip.
fn real_path(path: &Path) -> io::Result<PathBuf> {
    let Some(archive) = archive_of(path) else {
        return path.canonicalize();
    };
    let plain = through_archive(archive, path);
    Ok(archive
        .canonicalize()?
        .join(plain.strip_prefix(archive).unwrap_or(&plain)))
}

fn too_nested_message() -> String {
    format!("files may nest {MAX_DEPTH} deep, and bring in {MAX_NESTED_ENTRIES} entries, at most")
}
