//! Resolves the imports between the mask assets of all lists, and compiles each asset once.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::mask::PlacementMask;
use crate::diagnostics::{Error, Result, Warnings};
use crate::edit::EditContext;
use crate::input::{BlockList, ExportedMasks, MaskAsset, PlaceableInput};

/// Each entry's mask, by the index of its list among the inputs and its own index in that list.
pub(super) type MasksByEntry = FxHashMap<(usize, usize), Arc<PlacementMask>>;

/// A mask asset, and where it was typed.
struct MaskDeclaration<'a> {
    mask: &'a MaskAsset,
    list: &'a BlockList,
    list_index: usize,
    location: MaskLocation,
}

/// Where in its list a mask was typed.
#[derive(Clone, Copy)]
enum MaskLocation {
    /// By its index in `masks`.
    Shared(usize),
    Entry(usize),
}

/// Every list's exports are gathered first, so that an import may come before its export.
pub(super) fn compile_masks(
    inputs: &[PlaceableInput],
    context: &Arc<EditContext>,
    warnings: &mut Warnings,
) -> Result<MasksByEntry> {
    let declarations = find_declarations(inputs);
    let mut exports = ExportedMasks::default();
    for declaration in &declarations {
        exports.add(declaration.mask, &declaration.typed_at(), warnings);
    }

    let mut by_address = FxHashMap::default();
    let mut by_entry = MasksByEntry::default();
    for declaration in &declarations {
        let mask = exports
            .resolve(declaration.mask)
            .map_err(|problem| declaration.import_error(problem))?;
        let compile = || Arc::new(PlacementMask::new(mask, &declaration.typed_at(), context));
        let compiled = by_address
            .entry(std::ptr::from_ref(mask))
            .or_insert_with(compile);
        if let MaskLocation::Entry(number) = declaration.location {
            by_entry.insert((declaration.list_index, number), Arc::clone(compiled));
        }
    }
    Ok(by_entry)
}

fn find_declarations(inputs: &[PlaceableInput]) -> Vec<MaskDeclaration<'_>> {
    let mut declarations = Vec::new();
    for (list_index, input) in inputs.iter().enumerate() {
        let PlaceableInput::List(list, _) = input else {
            continue;
        };
        let declare = |mask, location| MaskDeclaration {
            mask,
            list,
            list_index,
            location,
        };
        for (number, mask) in list.masks.iter().enumerate() {
            declarations.push(declare(mask, MaskLocation::Shared(number)));
        }
        for (number, entry) in list.entries.iter().enumerate() {
            if let Some(mask) = entry.mask.as_deref() {
                declarations.push(declare(mask, MaskLocation::Entry(number)));
            }
        }
    }
    declarations
}

impl MaskDeclaration<'_> {
    fn typed_at(&self) -> String {
        match self.location {
            MaskLocation::Shared(number) => format!("{} at masks[{number}]", self.list.name),
            MaskLocation::Entry(number) => self.list.place_of(number),
        }
    }

    fn import_error(&self, problem: String) -> Error {
        let list = self.list;
        match self.location {
            MaskLocation::Shared(number) => list.error_in_mask(problem, number, &["Import"]),
            MaskLocation::Entry(number) => {
                list.error_in_entry(problem, number, &["mask", "Import"])
            }
        }
    }
}
