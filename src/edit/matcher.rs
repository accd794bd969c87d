//! A filter compiled to tables over states, which answers for a section a row of bits at a time.

use std::sync::Arc;

use glam::IVec3;

use super::cells::{self, Cells, row_starts};
use super::context::{Context, StateSet};
use crate::game::{Bounds, ChunkPos, Filter, Probe, StateId};
use crate::scene::{Chunk, cell_index};

/// A section's width with a border of one block.
const WIDTH: i32 = 18;

pub(crate) struct Matcher {
    context: Arc<Context>,
    tests: Vec<Test>,
}

struct Test {
    /// `None` tests the selection.
    sight: Option<Sight>,
    is_inverted: bool,
}

/// Some states, looked for in some cells.
struct Sight {
    set: Arc<StateSet>,
    offsets: Vec<IVec3>,
    /// Around the offsets.
    reach: Bounds,
}

impl Matcher {
    /// `place` says where the filter was typed.
    pub(crate) fn new(filter: &Filter, place: &str, context: &Arc<Context>) -> Self {
        let sight = |probe: Probe, names| {
            let offsets = probe.offsets();
            let reach = offsets.iter().map(|&offset| Bounds::new(offset, offset)).reduce(Bounds::union)?;
            Some(Sight { set: context.set(names, place), offsets, reach })
        };
        let tests = filter
            .tests
            .iter()
            .map(|test| Test { sight: sight(test.probe, &test.names), is_inverted: test.is_inverted });
        Self { context: Arc::clone(context), tests: tests.collect() }
    }

    /// Whether an answer can depend on another chunk.
    pub(crate) fn looks_sideways(&self) -> bool {
        let mut offsets = self.tests.iter().flat_map(|test| &test.sight).flat_map(|sight| &sight.offsets);
        offsets.any(|offset| offset.with_y(0) != IVec3::ZERO)
    }

    /// Whether a block of this state always matches or never does. `None` if that depends on its place.
    pub(crate) fn of_state(&self, state: StateId) -> Option<bool> {
        let mut answer = Some(true);
        for test in &self.tests {
            match test.sight.as_ref().filter(|sight| sight.offsets == [IVec3::ZERO]) {
                Some(sight) if self.context.contains(&sight.set, state) == test.is_inverted => {
                    return Some(false);
                }
                Some(_) => {}
                None => answer = None,
            }
        }
        answer
    }

    /// The cells that match in `part`, which lies within one section. A chunk that `chunk_at` does
    /// not give is air.
    pub(crate) fn cells<'a>(&self, part: Bounds, chunk_at: impl Fn(ChunkPos) -> Option<&'a Chunk>) -> Cells {
        let own = chunk_at(ChunkPos::of(part.min)).and_then(|chunk| chunk.sections.get(&(part.min.y >> 4)));
        let palette = own.map_or(&[StateId::AIR][..], |section| section.blocks.palette());
        if palette.iter().all(|&state| self.of_state(state) == Some(false)) {
            return Cells::NONE;
        }
        let mut cells = Cells::within(part);
        for Test { sight, is_inverted } in &self.tests {
            let found = match sight {
                Some(sight) => self.find(sight, part, &chunk_at),
                None => part.intersection(self.context.selection).map_or(Cells::NONE, Cells::within),
            };
            cells = cells.without(&if *is_inverted { found } else { Cells::ALL.without(&found) });
            if cells == Cells::NONE {
                break;
            }
        }
        cells
    }

    fn find<'a>(
        &self,
        sight: &Sight,
        part: Bounds,
        chunk_at: impl Fn(ChunkPos) -> Option<&'a Chunk>,
    ) -> Cells {
        let border = (part.min & !15) - 1;
        let padded_row = |pos: IVec3| ((pos.y - border.y) * WIDTH + pos.z - border.z) as usize;
        let seen = Bounds::new(part.min + sight.reach.min, part.max + sight.reach.max);

        // First which cells have the states, then which cells can see one of those.
        let mut members = [0_u32; (WIDTH * WIDTH) as usize];
        for (chunk, y) in seen.chunks().flat_map(|chunk| seen.section_heights().map(move |y| (chunk, y))) {
            let blocks =
                chunk_at(chunk).and_then(|chunk| chunk.sections.get(&y)).map(|section| &section.blocks);
            let palette = blocks.map_or(&[StateId::AIR][..], |blocks| blocks.palette());
            let answers: Vec<_> =
                palette.iter().map(|&state| u16::from(self.context.contains(&sight.set, state))).collect();
            let Some(piece) = chunk.section(y).bounds().intersection(seen).filter(|_| answers.contains(&1))
            else {
                continue;
            };
            let (mixed, span) = (blocks.filter(|_| answers.contains(&0)), cells::row(piece));
            for start in row_starts(piece) {
                let bits = mixed.map_or(span >> (start.x & 15), |blocks| {
                    let row = &blocks.cells()[cell_index(start)..][..piece.size().x as usize];
                    row.iter().rev().fold(0, |bits, &index| bits << 1 | answers[usize::from(index)])
                });
                members[padded_row(start)] |= u32::from(bits) << (start.x - border.x);
            }
        }
        if members.iter().all(|&row| row == 0) {
            return Cells::NONE;
        }
        let mut found = Cells::NONE;
        for &offset in &sight.offsets {
            for start in row_starts(part) {
                found.0[cell_index(start) >> 4] |=
                    (members[padded_row(start + offset)] >> (1 + offset.x)) as u16;
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, HashMap};

    use proptest::prelude::*;

    use super::*;
    use crate::game::{BlockState, Id};
    use crate::scene::Status;

    const NAMES: [&str; 3] = ["air", "stone", "sand"];
    const PREFIXES: [&str; 12] = ["", ">", "<", "+n", "+e", "+s", "+w", "~", "^", "%xy", "%xz", "%zy"];

    fn sees(prefix: &str, IVec3 { x, y, z }: IVec3) -> bool {
        let single = [(0, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, -1), (1, 0, 0), (0, 0, 1), (-1, 0, 0)];
        match prefix {
            "~" => y == 0 && x.abs() + z.abs() == 1,
            "^" => (x, y, z) != (0, 0, 0),
            "%xy" => x * y != 0 && z == 0,
            "%xz" => x * z != 0 && y == 0,
            "%zy" => z * y != 0 && x == 0,
            _ => PREFIXES.iter().zip(single).any(|pair| pair == (&prefix, (x, y, z))),
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        /// The blocks lie around the point where eight sections meet.
        #[test]
        fn tables_agree_with_a_plain_evaluation(
            blocks in prop::collection::vec(0..NAMES.len(), 64),
            tests in prop::collection::vec((any::<bool>(), 0..PREFIXES.len(), 0..NAMES.len()), 1..4),
        ) {
            let world: HashMap<_, _> = Bounds::new(IVec3::splat(-2), IVec3::ONE).positions().zip(blocks).collect();
            let fluids = Arc::clone(&crate::edit::flow::tests::FLUIDS);
            let registry = Arc::clone(&fluids.registry);
            let mut chunks = BTreeMap::new();
            for (&pos, &name) in &world {
                let chunk = chunks.entry(ChunkPos::of(pos)).or_insert_with(|| Chunk::empty(Status::Finished));
                let state = registry.state_id(BlockState::new(Id::new(NAMES[name])));
                chunk.sections.entry(pos.y >> 4).or_default().blocks.fill([cell_index(pos)], state);
            }
            let (mut typed, mut merged) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
            for (is_inverted, prefix, name) in tests {
                typed.push([if is_inverted { "!" } else { "" }, PREFIXES[prefix], NAMES[name]].concat());
                merged.entry((is_inverted, PREFIXES[prefix])).or_default().push(name);
            }
            let matcher = Matcher::new(&typed.join(",").parse().unwrap(), "", &Context::new(fluids, Bounds::EVERYWHERE, std::convert::identity));

            for corner in Bounds::new(IVec3::NEG_ONE, IVec3::ZERO).positions() {
                let whole = matcher.cells(Bounds::new(corner * 16, corner * 16 + 15), |pos| chunks.get(&pos));
                let part = Bounds::new(corner * 3, corner * 3 + 2);
                let partial = matcher.cells(part, |pos| chunks.get(&pos));
                for pos in part.positions() {
                    let expected = merged.iter().all(|((is_inverted, prefix), names)| {
                        let mut seen = Bounds::new(pos - 1, pos + 1).positions().filter(|&at| sees(prefix, at - pos));
                        seen.any(|at| names.contains(world.get(&at).unwrap_or(&0))) != *is_inverted
                    });
                    let state = chunks.get(&ChunkPos::of(pos)).map_or(StateId::AIR, |chunk| chunk.state(pos));
                    prop_assert_ne!(matcher.of_state(state), Some(!expected));
                    prop_assert_eq!([whole.contains(pos), partial.contains(pos)], [expected; 2]);
                }
            }
        }
    }
}
