//! From lists and schematics, with the files and masks that they name, to one layer.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::gate::Gate;
use super::paste::{Paste, Prop};
use super::place::{Content, Fill, Placed, Step};
use super::pose::Pose;
use super::{Context, Matcher};
use crate::diagnostics::{Code, Error, Fault, Result, Warning, Warnings};
use crate::game::{Bounds, StateId};
use crate::input::{self, Entry, Exports, List, Piece, Schematic};
use crate::scene::{Air, Cached, Layer};

pub(crate) struct Assembly {
    pub(crate) layer: Box<dyn Layer>,
    /// Around all that is placed.
    pub(crate) bounds: Option<Bounds>,
    pub(crate) warnings: Warnings,
}

struct Assembler<'a> {
    context: &'a Arc<Context>,
    with_entities: bool,
    /// For each piece so far, what a `file` entry would place, if anything.
    props: Vec<Option<Arc<Prop>>>,
}

/// Each entry's gate, by the indices of its piece and of itself.
type Gates = FxHashMap<(usize, usize), Arc<Gate>>;

impl Assembly {
    /// Places the pieces whose indices are in `inputs` over `below`. The others are named by lists.
    pub(crate) fn new(
        pieces: Vec<Piece>,
        inputs: &[usize],
        below: Box<dyn Layer>,
        with_entities: bool,
        context: &Arc<Context>,
    ) -> Result<Self> {
        let mut warnings = Warnings::default();
        let mut gates = gates(&pieces, context, &mut warnings)?;
        let (mut assembler, mut steps) =
            (Assembler { context, with_entities, props: Vec::new() }, Vec::new());
        for (index, piece) in pieces.into_iter().enumerate() {
            let is_input = inputs.binary_search(&index).is_ok();
            let prop = match piece {
                Piece::List(list, named) => {
                    let own = assembler.steps(list, &named, |entry| gates.remove(&(index, entry)))?;
                    if is_input {
                        steps.extend(assembler.wanted(own));
                        None
                    } else {
                        assembler.list(own)
                    }
                }
                Piece::Schematic(schematic) => {
                    if let Some(warning) = schematic.warning() {
                        warnings.note(warning);
                    }
                    let (name, prop) = (schematic.path.clone(), assembler.schematic(*schematic));
                    if let Some(prop) = prop.as_ref().filter(|_| is_input) {
                        let earlier = inputs.iter().filter_map(|&input| assembler.props.get(input)?.as_ref());
                        if earlier.into_iter().any(|earlier| prop.erases(earlier)) {
                            warnings.note(overlap(&name));
                        }
                    }
                    prop
                }
            };
            if let Some(prop) = prop.as_ref().filter(|_| is_input) {
                let content = Content::Paste(Paste::new(Arc::clone(prop), Pose::default(), context));
                steps.push(Step { bounds: prop.bounds, content, filter: None, gate: None });
            }
            assembler.props.push(prop);
        }
        let bounds = steps.iter().map(|step| step.bounds).reduce(Bounds::union);
        Ok(Self { layer: Box::new(Placed::new(steps, below, StateId::AIR)), bounds, warnings })
    }
}

/// Where in its list a mask was typed.
#[derive(Clone, Copy)]
enum MaskPlace {
    /// By its index in `masks`.
    Shared(usize),
    Entry(usize),
}

impl MaskPlace {
    fn name(self, list: &List) -> String {
        match self {
            Self::Shared(number) => format!("{} at masks[{number}]", list.name),
            Self::Entry(number) => list.place_of(number),
        }
    }

    fn import_error(self, list: &List, problem: String) -> Error {
        match self {
            Self::Shared(number) => list.error_in_mask(problem, number, &["Import"]),
            Self::Entry(number) => list.error_in_entry(problem, number, &["mask", "Import"]),
        }
    }
}

fn overlap(schematic: &Path) -> Warning {
    let message = "this schematic lies over an earlier one, and its air erases blocks of that; to have both, \
                   name them in a list, each with its own `pos`";
    Fault::new(message).in_file(schematic).warning(Code::Overlap, schematic.display())
}

/// Every list's exports are gathered first, so that an import may come before its export.
fn gates(pieces: &[Piece], context: &Arc<Context>, warnings: &mut Warnings) -> Result<Gates> {
    let mut masks = Vec::new();
    for (index, piece) in pieces.iter().enumerate() {
        let Piece::List(list, _) = piece else { continue };
        for (number, mask) in list.masks.iter().enumerate() {
            masks.push((mask, index, list, MaskPlace::Shared(number)));
        }
        for (number, entry) in list.entries.iter().enumerate() {
            masks.extend(entry.mask.as_deref().map(|mask| (mask, index, list, MaskPlace::Entry(number))));
        }
    }
    let (mut exports, mut compiled, mut gates) = (Exports::default(), FxHashMap::default(), Gates::default());
    for &(mask, _, list, place) in &masks {
        exports.add(mask, &place.name(list), warnings);
    }
    for (mask, index, list, place) in masks {
        let mask = exports.resolve(mask).map_err(|problem| place.import_error(list, problem))?;
        let gate = compiled
            .entry(std::ptr::from_ref(mask))
            .or_insert_with(|| Arc::new(Gate::new(mask, &place.name(list), context)));
        if let MaskPlace::Entry(number) = place {
            gates.insert((index, number), Arc::clone(gate));
        }
    }
    Ok(gates)
}

impl Assembler<'_> {
    fn steps(
        &self,
        mut list: List,
        named: &[usize],
        mut gate: impl FnMut(usize) -> Option<Arc<Gate>>,
    ) -> Result<Vec<Step>> {
        let (mut steps, mut named) = (Vec::new(), named.iter());
        for (number, Entry { content, filter, .. }) in
            std::mem::take(&mut list.entries).into_iter().enumerate()
        {
            let (bounds, content) = match content {
                input::Content::Block { bounds, state, data } => {
                    (bounds, Content::Fill(Fill { state: self.context.registry.state_id(state), data }))
                }
                input::Content::File { corner, orientation, .. } => {
                    let Some(prop) = named.next().and_then(|&index| self.props[index].clone()) else {
                        continue;
                    };
                    let pose = Pose::landing(prop.bounds, orientation, corner);
                    let paste = Paste::new(prop, pose, self.context);
                    let refuse = |problem| list.error_in_entry(problem, number, &["pos"]);
                    Bounds::admit(paste.bounds().max).map_err(refuse)?;
                    (paste.bounds(), Content::Paste(paste))
                }
            };
            let filter = filter.map(|filter| Matcher::new(&filter, &list.place_of(number), self.context));
            steps.push(Step { bounds, content, filter, gate: gate(number) });
        }
        for entity in list.entities {
            let bounds = Bounds::new(entity.block(), entity.block());
            steps.push(Step { bounds, content: Content::Entity(entity), filter: None, gate: None });
        }
        Ok(steps)
    }

    fn wanted(&self, mut steps: Vec<Step>) -> Vec<Step> {
        steps.retain(|step| self.with_entities || !matches!(step.content, Content::Entity(_)));
        steps
    }

    /// A list that another names is built by itself, in the void.
    fn list(&self, steps: Vec<Step>) -> Option<Arc<Prop>> {
        let reach =
            |step: &Step| if let Content::Paste(paste) = &step.content { paste.reach() } else { step.bounds };
        let reach = steps.iter().map(reach).reduce(Bounds::union)?;
        let blocks = steps.iter().filter(|step| !matches!(step.content, Content::Entity(_)));
        let bounds = blocks.map(|step| step.bounds).reduce(Bounds::union).unwrap_or(reach);
        let layer = Placed::new(self.wanted(steps), Box::new(Air), StateId::VOID);
        Some(Arc::new(Prop { layer: Cached::new(Box::new(layer)), bounds, reach }))
    }

    fn schematic(&self, schematic: Schematic) -> Option<Arc<Prop>> {
        let reach = schematic.reach()?;
        let bounds = schematic.bounds.unwrap_or(reach);
        let layer = schematic.into_layer(self.with_entities, Arc::clone(&self.context.registry));
        Some(Arc::new(Prop { layer: Cached::new(layer), bounds, reach }))
    }
}
