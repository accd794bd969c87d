//! From lists and schematics, with the files and masks that they name, to one layer.

use std::path::Path;
use std::sync::Arc;

use super::PlacementLayer;
use super::mask_imports::{MasksByEntry, compile_masks};
use super::paste::PlacedStructure;
use super::placement::{BlockFill, Placement, PlacementContent};
use super::structure::Structure;
use super::transform::StructureTransform;
use crate::diagnostics::{Fault, Result, Warning, WarningCode, Warnings};
use crate::edit::{EditContext, FilterMatcher};
use crate::game::{Bounds, StateId};
use crate::input::{self, BlockList, ListEntry, PlaceableInput, Schematic};
use crate::scene::{CachedLayer, EmptyWorld, SceneLayer};

/// The lists and schematics of an export, as one layer.
pub(in crate::edit) struct PlacedInputs {
    pub(in crate::edit) layer: Box<dyn SceneLayer>,
    /// Around all that is placed.
    pub(in crate::edit) bounds: Option<Bounds>,
    pub(in crate::edit) warnings: Warnings,
}

/// Turns inputs into placements. Each input comes after those that it names.
struct PlacementBuilder<'a> {
    context: &'a Arc<EditContext>,
    with_entities: bool,
    /// The indices of the inputs that were given directly, rather than named by a list.
    top_level: &'a [usize],
    masks: MasksByEntry,
    /// For each input so far, what a `file` entry would place, if anything.
    structures: Vec<Option<Arc<Structure>>>,
    /// Those of the top-level inputs so far.
    placements: Vec<Placement>,
    warnings: Warnings,
}

/// Places the inputs whose indices are in `top_level` over `below`. The others are named by lists.
pub(in crate::edit) fn place_inputs(
    inputs: Vec<PlaceableInput>,
    top_level: &[usize],
    below: Box<dyn SceneLayer>,
    with_entities: bool,
    context: &Arc<EditContext>,
) -> Result<PlacedInputs> {
    let mut warnings = Warnings::default();
    let masks = compile_masks(&inputs, context, &mut warnings)?;
    let mut builder = PlacementBuilder {
        context,
        with_entities,
        top_level,
        masks,
        structures: Vec::new(),
        placements: Vec::new(),
        warnings,
    };
    for (index, input) in inputs.into_iter().enumerate() {
        let structure = match input {
            PlaceableInput::List(list, included) => builder.add_list(index, list, &included)?,
            PlaceableInput::Schematic(schematic) => builder.add_schematic(index, *schematic),
        };
        builder.structures.push(structure);
    }
    let bounds = bounds_of(builder.placements.iter());
    let layer = PlacementLayer::new(builder.placements, below, StateId::AIR);
    Ok(PlacedInputs {
        layer: Box::new(layer),
        bounds,
        warnings: builder.warnings,
    })
}

impl PlacementBuilder<'_> {
    fn is_top_level(&self, index: usize) -> bool {
        self.top_level.binary_search(&index).is_ok()
    }

    /// A top-level list is placed straight into the scene. Any other becomes a structure.
    fn add_list(
        &mut self,
        index: usize,
        list: BlockList,
        included: &[usize],
    ) -> Result<Option<Arc<Structure>>> {
        let mut placements = self.list_placements(index, list, included)?;
        if !self.is_top_level(index) {
            return Ok(self.list_structure(placements));
        }
        self.drop_unwanted_entities(&mut placements);
        self.placements.extend(placements);
        Ok(None)
    }

    fn add_schematic(&mut self, index: usize, schematic: Schematic) -> Option<Arc<Structure>> {
        if let Some(warning) = schematic.warning() {
            self.warnings.note(warning);
        }
        let path = schematic.path.clone();
        let structure = self.schematic_structure(schematic)?;
        if self.is_top_level(index) {
            if self.erases_earlier_input(&structure) {
                self.warnings.note(overlap_warning(&path));
            }
            let unmoved = StructureTransform::default();
            let paste = PlacedStructure::new(Arc::clone(&structure), unmoved, self.context);
            let content = PlacementContent::Paste(paste);
            self.placements
                .push(Placement::unconditional(structure.bounds, content));
        }
        Some(structure)
    }

    fn erases_earlier_input(&self, structure: &Structure) -> bool {
        for &index in self.top_level {
            if let Some(Some(earlier)) = self.structures.get(index)
                && structure.erases(earlier)
            {
                return true;
            }
        }
        false
    }

    /// `included` has the index of the input that each `file` entry names.
    fn list_placements(
        &mut self,
        list_index: usize,
        mut list: BlockList,
        included: &[usize],
    ) -> Result<Vec<Placement>> {
        let mut placements = Vec::new();
        let mut included = included.iter();
        let entries = std::mem::take(&mut list.entries);
        for (number, entry) in entries.into_iter().enumerate() {
            let ListEntry {
                content, filter, ..
            } = entry;
            let mut placement = match content {
                input::ListEntryContent::Block {
                    bounds,
                    state,
                    data,
                } => {
                    let state = self.context.registry.state_id(state);
                    let fill = BlockFill { state, data };
                    Placement::unconditional(bounds, PlacementContent::Fill(fill))
                }
                input::ListEntryContent::File {
                    corner,
                    orientation,
                    ..
                } => {
                    let structure = included.next().and_then(|&at| self.structures[at].clone());
                    let Some(structure) = structure else {
                        continue;
                    };
                    let transform =
                        StructureTransform::to_corner(structure.bounds, orientation, corner);
                    let paste = PlacedStructure::new(structure, transform, self.context);
                    Bounds::check_position(paste.bounds().max)
                        .map_err(|problem| list.error_in_entry(problem, number, &["pos"]))?;
                    Placement::unconditional(paste.bounds(), PlacementContent::Paste(paste))
                }
            };
            if let Some(filter) = &filter {
                placement.filter = Some(FilterMatcher::new(
                    filter,
                    &list.place_of(number),
                    self.context,
                ));
            }
            placement.mask = self.masks.remove(&(list_index, number));
            placements.push(placement);
        }
        for entity in list.entities {
            let bounds = Bounds::new(entity.block(), entity.block());
            let content = PlacementContent::Entity(entity);
            placements.push(Placement::unconditional(bounds, content));
        }
        Ok(placements)
    }

    fn drop_unwanted_entities(&self, placements: &mut Vec<Placement>) {
        if !self.with_entities {
            placements.retain(|placement| !placement.is_entity());
        }
    }

    /// A list that another names is built by itself, in the void.
    fn list_structure(&self, mut placements: Vec<Placement>) -> Option<Arc<Structure>> {
        let boxes = placements.iter().map(Placement::bounds_with_entities);
        let bounds_with_entities = boxes.reduce(Bounds::union)?;
        let blocks = placements.iter().filter(|placement| !placement.is_entity());
        let bounds = bounds_of(blocks).unwrap_or(bounds_with_entities);
        self.drop_unwanted_entities(&mut placements);
        let layer = PlacementLayer::new(placements, Box::new(EmptyWorld), StateId::VOID);
        Some(Arc::new(Structure {
            layer: CachedLayer::new(Box::new(layer)),
            bounds,
            bounds_with_entities,
        }))
    }

    fn schematic_structure(&self, schematic: Schematic) -> Option<Arc<Structure>> {
        let bounds_with_entities = schematic.bounds_with_entities()?;
        let bounds = schematic.bounds.unwrap_or(bounds_with_entities);
        let layer = schematic.into_layer(self.with_entities, Arc::clone(&self.context.registry));
        Some(Arc::new(Structure {
            layer: CachedLayer::new(layer),
            bounds,
            bounds_with_entities,
        }))
    }
}

fn bounds_of<'a>(placements: impl Iterator<Item = &'a Placement>) -> Option<Bounds> {
    placements
        .map(|placement| placement.bounds)
        .reduce(Bounds::union)
}

fn overlap_warning(schematic: &Path) -> Warning {
    let message = "this schematic lies over an earlier one, and its air erases blocks of that; to \
                   have both, name them in a list, each with its own `pos`";
    Fault::new(message)
        .in_file(schematic)
        .warning(WarningCode::Overlap, schematic.display())
}
