//! What the packs say about fluids: which blocks are waterlogged, and the custom fluids with their
//! states.

use std::sync::Arc;

use glam::IVec3;

use crate::diagnostics::Fault;
use crate::game::{BlockState, Direction, Id, Registry, StateId};
use crate::memo::DenseMemo;
use crate::pack::settings::{BlockSet, PackSettings};
use crate::script::{MergedScript, ScriptFiles, ScriptIndex};

const DEPTHS: [&str; 8] = ["0", "1", "2", "3", "4", "5", "6", "7"];
/// The `fluid_state` of each depth.
const LEVELS: [&str; 8] = [
    "empty",
    "flowing_5",
    "flowing_4",
    "flowing_3",
    "flowing_2",
    "flowing_1",
    "flowing_0",
    "full",
];
/// By Z and then X, each from −1 to 1.
const SLOPES: [&str; 9] = ["nw", "n", "ne", "w", "none", "e", "sw", "s", "se"];
const KEYS: [&str; 4] = ["depth", "fluidMode", "fluid_state", "slope"];
const MAX_TICKS_PER_STEP: u32 = 1200;

pub(crate) struct Fluids {
    pub(crate) registry: Arc<Registry>,
    library: ScriptIndex<CustomFluid>,
    cells: DenseMemo<Option<FluidCell>>,
    always_waterlogged: BlockSet,
    waterlogged_with: Option<Id>,
}

/// A file in `builtins/<ns>/fluids`.
#[derive(Clone)]
pub(crate) struct CustomFluid {
    pub(crate) texture: Id,
    pub(crate) is_emissive: bool,
    pub(crate) ticks_per_step: u32,
}

/// A state of a custom fluid, with its properties read.
pub(crate) struct FluidCell {
    pub(crate) fluid: CustomFluid,
    /// Tells fluids apart: a hash of the block's name.
    pub(crate) kind: u64,
    pub(crate) depth: u8,
    /// `None` leaves it to the neighbours.
    pub(crate) slope: Option<DownhillStep>,
    /// About a property that was ignored.
    pub(crate) fault: Option<Fault>,
}

/// The step towards where a surface is lowest. The default is level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct DownhillStep(pub(crate) IVec3);

impl DownhillStep {
    /// That of a cell whose sides are air where `is_open` says so.
    pub(crate) fn towards(is_open: impl Fn(IVec3) -> bool) -> Self {
        use Direction::{East, North, South, West};
        let steps = [East, North, South, West].into_iter().map(Direction::step);
        let mut open = steps.filter(|&step| is_open(step));
        match [open.next(), open.next(), open.next()] {
            [Some(a), Some(b), None] if a != -b => Self(a + b),
            [first, ..] => Self(first.unwrap_or_default()),
        }
    }

    /// The slope whose name is `SLOPES[index]`.
    fn from_index(index: usize) -> Self {
        let index = index as i32;
        Self(IVec3::new(index % 3 - 1, 0, index / 3 - 1))
    }

    fn name(self) -> &'static str {
        SLOPES[(self.0.z * 3 + self.0.x + 4) as usize]
    }
}

impl Fluids {
    pub(crate) fn load(
        sources: &Arc<ScriptFiles>,
        registry: Arc<Registry>,
        settings: &mut PackSettings,
    ) -> Self {
        Self {
            registry,
            library: ScriptIndex::load(
                sources,
                ("fluids", &["blocks"]),
                CustomFluid::compile,
                &mut settings.warnings,
            ),
            cells: DenseMemo::default(),
            always_waterlogged: settings.blocks("waterlogged"),
            waterlogged_with: settings.value("waterloggedWith"),
        }
    }

    /// The liquid that fills `state` besides the block itself.
    pub(crate) fn waterlogging_liquid(&self, state: &BlockState) -> Option<&Id> {
        let is_waterlogged =
            state.get("waterlogged") == Some("true") || self.always_waterlogged.contains(state);
        if is_waterlogged {
            self.waterlogged_with.as_ref()
        } else {
            None
        }
    }

    /// The blocks that are custom fluids.
    pub(crate) fn names(&self) -> Vec<&str> {
        self.library.names()
    }

    /// The blocks or patterns that the user's files from `level` up list, each with its file.
    pub(crate) fn listed(&self, level: usize) -> Vec<(&str, Id)> {
        self.library.listed("blocks", level)
    }

    /// `None` unless the state is of a custom fluid.
    pub(crate) fn cell(&self, id: StateId) -> Option<&FluidCell> {
        self.cells
            .get(id.index(), || self.read(self.registry.state(id)))
            .as_ref()
    }

    /// As [`Self::cell`], for a state that may have no number.
    pub(crate) fn read(&self, state: &BlockState) -> Option<FluidCell> {
        let script = *self.library.scripts_for("blocks", &state.name).first()?;
        if state.is_air() {
            return None;
        }
        let mut properties = FluidPropertyReader { state, fault: None };
        let depth = properties.index_of("depth", &DEPTHS);
        let level = properties.index_of("fluid_state", &LEVELS);
        let slope = properties.index_of("slope", &SLOPES);
        // The mode follows from the cell below, so it is only checked.
        properties.index_of("fluidMode", &["active", "dormant"]);
        Some(FluidCell {
            fluid: self.library.compiled(script).ok()?.clone(),
            kind: xxhash_rust::xxh3::xxh3_64(state.name.as_str().as_bytes()),
            depth: depth
                .or(level)
                .map_or(FluidCell::SOURCE, |depth| depth as u8),
            slope: slope.map(DownhillStep::from_index),
            fault: properties.fault,
        })
    }
}

struct FluidPropertyReader<'a> {
    state: &'a BlockState,
    /// About the last property that had none of its values.
    fault: Option<Fault>,
}

impl FluidPropertyReader<'_> {
    /// Which of `values` the property `key` has.
    fn index_of(&mut self, key: &str, values: &[&str]) -> Option<usize> {
        let mut properties = self.state.properties();
        let (_, value) = properties.find(|(typed, _)| is_key(typed, key))?;
        let index = values
            .iter()
            .position(|known| known.eq_ignore_ascii_case(value));
        if index.is_none() {
            let name = &self.state.name;
            let values = values.join(", ");
            let message = format!("`{key}` of {name} cannot be `{value}`; it is one of {values}");
            self.fault = Some(Fault::new(message));
        }
        index
    }
}

impl FluidCell {
    /// The depth of a cell that never dries.
    pub(crate) const SOURCE: u8 = 7;

    /// `like`, with all four of a fluid's properties given.
    pub(crate) fn to_state(
        like: &BlockState,
        depth: u8,
        is_falling: bool,
        slope: DownhillStep,
    ) -> BlockState {
        let mut state = like.clone();
        state.retain(|typed| !KEYS.iter().any(|key| is_key(typed, key)));
        state.set("depth", &depth.to_string());
        state.set("fluidMode", if is_falling { "active" } else { "dormant" });
        state.set("fluid_state", LEVELS[usize::from(depth)]);
        state.set("slope", slope.name());
        state
    }
}

/// Add-ons put these properties in a namespace of their own.
fn is_key(typed: &str, key: &str) -> bool {
    typed
        .rsplit(':')
        .next()
        .is_some_and(|bare| bare.eq_ignore_ascii_case(key))
}

impl CustomFluid {
    fn compile(file: &MergedScript) -> Result<Self, Fault> {
        let ticks_per_step = file.parse("ticksPerStep")?.unwrap_or(5);
        if !(1..=MAX_TICKS_PER_STEP).contains(&ticks_per_step)
            && let Some(node) = file.get("ticksPerStep")
        {
            let message = format!("expected a number of ticks from 1 to {MAX_TICKS_PER_STEP}");
            return Err(node.fault(message));
        }
        let Some(texture) = file.parse("texture")? else {
            let problem = "a fluid needs a `texture`";
            return Err(match file.get("blocks") {
                Some(node) => node.fault(problem),
                None => Fault::new(problem),
            });
        };
        Ok(Self {
            texture,
            is_emissive: file.parse("emissive")?.unwrap_or(false),
            ticks_per_step,
        })
    }
}
