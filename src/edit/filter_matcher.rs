//! A filter compiled to tables over states, which answers for a section a row of bits at a time.

use std::sync::Arc;

use glam::IVec3;

use super::cell_set::{CellSet, PaletteMatches, row_index, row_mask, row_starts};
use super::context::{EditContext, StateSet};
use crate::game::{BlockOrFluidPattern, BlockPos, Bounds, ChunkPos, Filter, FilterTarget, StateId};
use crate::scene::{Chunk, Section, cell_index};

/// A section's width with a border of one block.
const PADDED_WIDTH: i32 = 18;

pub(crate) struct FilterMatcher {
    context: Arc<EditContext>,
    conditions: Vec<CompiledCondition>,
}

struct CompiledCondition {
    /// `None` tests the selection.
    search: Option<StatesAtOffsets>,
    is_inverted: bool,
}

/// Some states, looked for at some offsets from a block.
struct StatesAtOffsets {
    states: Arc<StateSet>,
    offsets: Vec<IVec3>,
    offset_bounds: Bounds,
}

/// Some cells of a section and of a border of one block around it, as rows of bits along X.
struct PaddedCellSet {
    /// The lowest corner of the border.
    corner: BlockPos,
    rows: [u32; (PADDED_WIDTH * PADDED_WIDTH) as usize],
}

impl FilterMatcher {
    /// `typed_at` says where the filter was typed.
    pub(crate) fn new(filter: &Filter, typed_at: &str, context: &Arc<EditContext>) -> Self {
        let mut conditions = Vec::new();
        for condition in &filter.conditions {
            let search =
                StatesAtOffsets::new(condition.target, &condition.patterns, typed_at, context);
            conditions.push(CompiledCondition {
                search,
                is_inverted: condition.is_inverted,
            });
        }
        Self {
            context: Arc::clone(context),
            conditions,
        }
    }

    /// Whether an answer can depend on another chunk.
    pub(crate) fn looks_sideways(&self) -> bool {
        let mut searches = self
            .conditions
            .iter()
            .flat_map(|condition| &condition.search);
        searches.any(StatesAtOffsets::looks_sideways)
    }

    /// Whether a block of this state always matches or never does. `None` if that depends on its
    /// place.
    pub(crate) fn matches_state(&self, state: StateId) -> Option<bool> {
        let mut answer = Some(true);
        for condition in &self.conditions {
            match &condition.search {
                Some(search) if search.offsets == [IVec3::ZERO] => {
                    if self.context.contains(&search.states, state) == condition.is_inverted {
                        return Some(false);
                    }
                }
                _ => answer = None,
            }
        }
        answer
    }

    /// The cells that match in `part`, which lies within one section. A chunk that `chunk_at` does
    /// not give is air.
    pub(crate) fn matching_cells<'a>(
        &self,
        part: Bounds,
        chunk_at: impl Fn(ChunkPos) -> Option<&'a Chunk>,
    ) -> CellSet {
        let own = section_of(chunk_at(ChunkPos::of(part.min)), part.min.y >> 4);
        let never_matches = |&state: &StateId| self.matches_state(state) == Some(false);
        if palette_of(own).iter().all(never_matches) {
            return CellSet::NONE;
        }
        let mut cells = CellSet::within(part);
        for condition in &self.conditions {
            let found = match &condition.search {
                Some(search) => self.search(search, part, &chunk_at),
                None => self.selected_cells(part),
            };
            cells = if condition.is_inverted {
                cells.without(&found)
            } else {
                cells.intersection(&found)
            };
            if cells.is_empty() {
                break;
            }
        }
        cells
    }

    fn selected_cells(&self, part: Bounds) -> CellSet {
        let selected = part.intersection(self.context.selection);
        selected.map_or(CellSet::NONE, CellSet::within)
    }

    /// The cells in the rows of `part` that have one of the states at one of the offsets.
    fn search<'a>(
        &self,
        search: &StatesAtOffsets,
        part: Bounds,
        chunk_at: impl Fn(ChunkPos) -> Option<&'a Chunk>,
    ) -> CellSet {
        let reach = search.offset_bounds;
        let searched = Bounds::new(part.min + reach.min, part.max + reach.max);
        let is_wanted = |state| self.context.contains(&search.states, state);

        let mut wanted = PaddedCellSet::around_section_of(part.min);
        for chunk in searched.chunks() {
            for y in searched.section_heights() {
                if let Some(overlap) = chunk.section(y).bounds().intersection(searched) {
                    wanted.add_matching(section_of(chunk_at(chunk), y), overlap, is_wanted);
                }
            }
        }
        if wanted.is_empty() {
            return CellSet::NONE;
        }

        let mut found = CellSet::NONE;
        for &offset in &search.offsets {
            for start in row_starts(part) {
                found.0[row_index(start)] |= wanted.row_at_offset(start, offset);
            }
        }
        found
    }
}

impl StatesAtOffsets {
    /// `None` if `target` is the selection, which has no offsets.
    fn new(
        target: FilterTarget,
        names: &[BlockOrFluidPattern],
        typed_at: &str,
        context: &EditContext,
    ) -> Option<Self> {
        let offsets = target.offsets();
        let boxes = offsets.iter().map(|&offset| Bounds::new(offset, offset));
        let offset_bounds = boxes.reduce(Bounds::union)?;
        Some(Self {
            states: context.state_set(names, typed_at),
            offsets,
            offset_bounds,
        })
    }

    fn looks_sideways(&self) -> bool {
        self.offsets
            .iter()
            .any(|offset| offset.x != 0 || offset.z != 0)
    }
}

impl PaddedCellSet {
    fn around_section_of(block: BlockPos) -> Self {
        Self {
            corner: (block & !15) - 1,
            rows: [0; (PADDED_WIDTH * PADDED_WIDTH) as usize],
        }
    }

    fn is_empty(&self) -> bool {
        self.rows.iter().all(|&row| row == 0)
    }

    fn row_index(&self, pos: BlockPos) -> usize {
        let local = pos - self.corner;
        (local.y * PADDED_WIDTH + local.z) as usize
    }

    /// Adds the cells of `part`, which lies within `section`, whose block passes `test`.
    fn add_matching(
        &mut self,
        section: Option<&Section>,
        part: Bounds,
        test: impl Fn(StateId) -> bool,
    ) {
        let matches = PaletteMatches::new(palette_of(section), test);
        if !matches.any() {
            return;
        }
        let all_match = matches.all();
        let whole_row = row_mask(part) >> (part.min.x & 15);
        let width = part.size().x as usize;
        for start in row_starts(part) {
            let bits = match section {
                Some(section) if !all_match => {
                    matches.row_bits(&section.blocks.cells()[cell_index(start)..][..width])
                }
                _ => whole_row,
            };
            self.rows[self.row_index(start)] |= u32::from(bits) << (start.x - self.corner.x);
        }
    }

    /// For each cell of the section's row through `pos`, whether the cell at `offset` from it is in
    /// the set.
    fn row_at_offset(&self, pos: BlockPos, offset: IVec3) -> u16 {
        (self.rows[self.row_index(pos + offset)] >> (1 + offset.x)) as u16
    }
}

fn section_of(chunk: Option<&Chunk>, y: i32) -> Option<&Section> {
    chunk?.sections.get(&y)
}

/// A missing section is air.
fn palette_of(section: Option<&Section>) -> &[StateId] {
    match section {
        Some(section) => section.blocks.palette(),
        None => &[StateId::AIR],
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, HashMap};

    use proptest::prelude::*;

    use super::*;
    use crate::edit::flow::tests::FLUIDS;
    use crate::game::{BlockState, Id};
    use crate::scene::ChunkStatus;

    const NAMES: [&str; 3] = ["air", "stone", "sand"];
    const PREFIXES: [&str; 12] = [
        "", ">", "<", "+n", "+e", "+s", "+w", "~", "^", "%xy", "%xz", "%zy",
    ];

    fn sees(prefix: &str, IVec3 { x, y, z }: IVec3) -> bool {
        let single = [
            (0, 0, 0),
            (0, 1, 0),
            (0, -1, 0),
            (0, 0, -1),
            (1, 0, 0),
            (0, 0, 1),
            (-1, 0, 0),
        ];
        match prefix {
            "~" => y == 0 && x.abs() + z.abs() == 1,
            "^" => (x, y, z) != (0, 0, 0),
            "%xy" => x * y != 0 && z == 0,
            "%xz" => x * z != 0 && y == 0,
            "%zy" => z * y != 0 && x == 0,
            _ => PREFIXES
                .iter()
                .zip(single)
                .any(|pair| pair == (&prefix, (x, y, z))),
        }
    }

    /// A condition of a filter, as indices into `PREFIXES` and `NAMES`.
    #[derive(Debug)]
    struct RandomCondition {
        is_inverted: bool,
        prefix: usize,
        name: usize,
    }

    fn random_condition() -> impl Strategy<Value = RandomCondition> {
        let parts = (any::<bool>(), 0..PREFIXES.len(), 0..NAMES.len());
        parts.prop_map(|(is_inverted, prefix, name)| RandomCondition {
            is_inverted,
            prefix,
            name,
        })
    }

    fn compile(conditions: &[RandomCondition]) -> FilterMatcher {
        let mut typed = Vec::new();
        for condition in conditions {
            let sign = if condition.is_inverted { "!" } else { "" };
            typed.push([sign, PREFIXES[condition.prefix], NAMES[condition.name]].concat());
        }
        let context = EditContext::new(
            Arc::clone(&FLUIDS),
            Bounds::EVERYWHERE,
            std::convert::identity,
        );
        FilterMatcher::new(&typed.join(",").parse().unwrap(), "", &context)
    }

    fn chunks_of(world: &HashMap<IVec3, usize>) -> BTreeMap<ChunkPos, Chunk> {
        let mut chunks = BTreeMap::new();
        for (&pos, &name) in world {
            let empty = || Chunk::empty(ChunkStatus::Finished);
            let chunk = chunks.entry(ChunkPos::of(pos)).or_insert_with(empty);
            let state = FLUIDS
                .registry
                .state_id(BlockState::new(Id::new(NAMES[name])));
            let section = chunk.sections.entry(pos.y >> 4).or_default();
            section.blocks.fill([cell_index(pos)], state);
        }
        chunks
    }

    /// Conditions with the same sign and prefix are one condition, with all their names.
    fn plain_evaluation(
        conditions: &[RandomCondition],
        world: &HashMap<IVec3, usize>,
        pos: IVec3,
    ) -> bool {
        let mut merged = BTreeMap::<_, Vec<_>>::new();
        for condition in conditions {
            let key = (condition.is_inverted, PREFIXES[condition.prefix]);
            merged.entry(key).or_default().push(condition.name);
        }
        merged.iter().all(|((is_inverted, prefix), names)| {
            let around = Bounds::new(pos - 1, pos + 1).positions();
            let mut seen = around.filter(|&at| sees(prefix, at - pos));
            seen.any(|at| names.contains(world.get(&at).unwrap_or(&0))) != *is_inverted
        })
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        /// The blocks lie around the point where eight sections meet.
        #[test]
        fn tables_agree_with_a_plain_evaluation(
            blocks in prop::collection::vec(0..NAMES.len(), 64),
            conditions in prop::collection::vec(random_condition(), 1..4),
        ) {
            let positions = Bounds::new(IVec3::splat(-2), IVec3::ONE).positions();
            let world: HashMap<_, _> = positions.zip(blocks).collect();
            let chunks = chunks_of(&world);
            let matcher = compile(&conditions);

            for corner in Bounds::new(IVec3::NEG_ONE, IVec3::ZERO).positions() {
                let section = Bounds::new(corner * 16, corner * 16 + 15);
                let whole = matcher.matching_cells(section, |pos| chunks.get(&pos));
                let part = Bounds::new(corner * 3, corner * 3 + 2);
                let partial = matcher.matching_cells(part, |pos| chunks.get(&pos));
                for pos in part.positions() {
                    let expected = plain_evaluation(&conditions, &world, pos);
                    let chunk = chunks.get(&ChunkPos::of(pos));
                    let state = chunk.map_or(StateId::AIR, |chunk| chunk.state(pos));
                    prop_assert_ne!(matcher.matches_state(state), Some(!expected));
                    prop_assert_eq!([whole.contains(pos), partial.contains(pos)], [expected; 2]);
                }
            }
        }
    }
}
