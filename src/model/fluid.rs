//! Custom fluids, whose surface is stepped: eight heights, each with nine slopes.

use std::sync::Arc;

use glam::{IVec3, Vec3};

use super::block::Shape;
use super::job::Job;
use super::{BlockModel, Weighted, Culling, Models, Quad, BlockRules, Varies, cuboid};
use crate::diagnostics::Code;
use crate::fluid::{FluidCell, Slope};
use crate::expr::Fuel;
use crate::game::{BlockState, Direction, StateId};
use crate::script::Subject;

/// For each depth, how many pixels lower than its high side a slope's low side is.
const DROPS: [i32; 8] = [0, 3, 3, 2, 2, 1, 1, 0];

/// All that decides the quads of a cell of fluid. A pool of any size has few distinct ones.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct FluidLook {
    own: Profile,
    /// The same fluid on each side, in the order of [`Direction::ALL`].
    neighbours: [Option<Profile>; 6],
}

/// The surface of one cell.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Profile {
    depth: u8,
    slope: Slope,
}

/// A box in a cell, in pixels.
#[derive(Clone, Copy)]
struct Slab {
    from: IVec3,
    to: IVec3,
}

impl Profile {
    const FULL: Self = Self { depth: FluidCell::SOURCE, slope: Slope(IVec3::ZERO) };

    fn new(depth: u8, slope: impl FnOnce() -> Slope) -> Self {
        Self { depth, slope: if DROPS[usize::from(depth)] == 0 { Slope::default() } else { slope() } }
    }

    /// In pixels, over the pixel at `at`.
    fn height(self, at: IVec3) -> i32 {
        let (full, drop, low) = (2 * i32::from(self.depth) + 2, DROPS[usize::from(self.depth)], self.slope.0);
        let axes = low.length_squared();
        if axes == 0 {
            return full;
        }
        // A straight slope is strips 2 pixels wide, and a diagonal one is columns of 4.
        let middle = at / (2 * axes) * (2 * axes) + axes;
        let from_low_side = 8 * axes - (middle - 8).dot(low);
        full - drop + (from_low_side * drop + 8 * axes) / (16 * axes)
    }
}

impl FluidLook {
    /// That of a cell which is nowhere.
    pub(crate) fn alone(cell: &FluidCell) -> Self {
        Self { own: Profile::new(cell.depth, || cell.slope.unwrap_or_default()), neighbours: [None; 6] }
    }

    /// The level parts of the top, as few as strips allow.
    fn tops(self) -> Vec<Slab> {
        let strips = |z| runs(|x| self.own.height(IVec3::new(x, 0, z)));
        let slabs = |(north, south, strips): (i32, i32, Vec<_>)| {
            strips.into_iter().map(move |(west, east, y)| Slab {
                from: IVec3::new(west, y, north),
                to: IVec3::new(east, y, south),
            })
        };
        runs(strips).into_iter().flat_map(slabs).collect()
    }

    /// The upright faces that look towards `side`, each with whether the same fluid covers it.
    fn walls(self, side: Direction) -> Vec<(Slab, bool)> {
        let (across, along) = (side.step().abs(), IVec3::new(1, 0, 1) - side.step().abs());
        let mut walls = Vec::new();
        for layer in 0..16 {
            let is_edge = !(0..16).contains(&(layer + side.step().element_sum()));
            let beyond = if is_edge { self.neighbours[side as usize] } else { Some(self.own) };
            let heights = |position: i32| {
                let at = across * layer + along * position;
                let own = self.own.height(at);
                (beyond.map_or(0, |profile| profile.height((at + side.step()) & 15)).min(own), own)
            };
            let plane = across * (layer + i32::from(side.is_positive()));
            for (start, end, (covered, top)) in runs(heights) {
                let slab = |low, high| Slab {
                    from: (plane + along * start).with_y(low),
                    to: (plane + along * end).with_y(high),
                };
                walls.extend((is_edge && covered > 0).then(|| (slab(0, covered), true)));
                walls.extend((top > covered).then(|| (slab(covered, top), false)));
            }
        }
        walls
    }

    /// Every face, with the way that it looks and whether the same fluid covers it.
    fn faces(self) -> impl Iterator<Item = (Direction, Slab, bool)> {
        let is_wet = move |side: Direction| self.neighbours[side as usize].is_some();
        let bottom =
            (Direction::Down, Slab { from: IVec3::ZERO, to: IVec3::new(16, 0, 16) }, is_wet(Direction::Down));
        let tops = self.tops().into_iter().map(move |slab| (Direction::Up, slab, is_wet(Direction::Up)));
        let walls =
            move |side| self.walls(side).into_iter().map(move |(slab, is_covered)| (side, slab, is_covered));
        tops.chain([bottom]).chain(Direction::HORIZONTAL.into_iter().flat_map(walls))
    }
}

/// The stretches of a cell's 16 pixels over which `value` stays the same: start, end and value.
fn runs<T: PartialEq>(value: impl Fn(i32) -> T) -> Vec<(i32, i32, T)> {
    let mut runs = Vec::<(_, _, T)>::new();
    for (pixel, value) in (0..16).map(|pixel| (pixel, value(pixel))) {
        match runs.last_mut() {
            Some((_, end, last)) if *last == value => *end += 1,
            _ => runs.push((pixel, pixel + 1, value)),
        }
    }
    runs
}

impl Models {
    /// The look of a cell, if it is of a custom fluid. `state_at` gives the states that are known
    /// within two blocks, by their offset from it.
    pub(crate) fn fluid_look(&self, state_at: impl Fn(IVec3) -> Option<StateId>) -> Option<FluidLook> {
        let kind = self.fluids.cell(state_at(IVec3::ZERO)?)?.kind;
        let same = |offset| self.fluids.cell(state_at(offset)?).filter(|cell| cell.kind == kind);
        let profile = |at: IVec3| {
            let cell = same(at)?;
            let derived = || Slope::towards(|step| state_at(at + step).is_some_and(StateId::is_air));
            // Under more of itself it is full, or a fall would have gaps.
            Some(same(at + IVec3::Y).map_or_else(
                || Profile::new(cell.depth, || cell.slope.unwrap_or_else(derived)),
                |_| Profile::FULL,
            ))
        };
        let neighbour = |side: Direction| match side {
            Direction::Up | Direction::Down => same(side.step()).map(|_| Profile::FULL),
            _ => profile(side.step()),
        };
        Some(FluidLook { own: profile(IVec3::ZERO)?, neighbours: Direction::ALL.map(neighbour) })
    }

    /// A cell of fluid. The faces that the same fluid covers are kept apart for the mesher to cull,
    /// as the box may cut that neighbour away; with `exposed_only` they are left out.
    pub(crate) fn fluid(
        &self,
        state: &BlockState,
        cell: &FluidCell,
        look: FluidLook,
        exposed_only: bool,
    ) -> BlockModel {
        let fuel = Fuel::full();
        let mut job = Job::new(self, None, &fuel);
        let shape = job.fluid(state, cell, look, exposed_only);
        let traits = BlockRules { culling: Culling::OwnKind(cell.kind), ..BlockRules::default() };
        BlockModel { shape, rules: traits, liquid: None, varies: Varies::WithPlace, warnings: job.warnings }
    }
}

impl Job<'_> {
    pub(super) fn fluid(
        &mut self,
        state: &BlockState,
        cell: &FluidCell,
        look: FluidLook,
        exposed_only: bool,
    ) -> Shape {
        if let Some(fault) = &cell.fault {
            self.warnings.note(fault.clone().warning(Code::BadModel, &state.name));
        }
        let texture = self.models.textures.get(&cell.fluid.texture, &mut self.warnings);
        let quad = |(side, Slab { from, to }, _): (Direction, Slab, bool)| {
            let corners = cuboid::corners(side, from.as_vec3() / 16.0, to.as_vec3() / 16.0);
            let uvs = corners.map(|corner: Vec3| cuboid::project(side, corner));
            let mut quad = Quad::new(side, corners, uvs, Arc::clone(&texture));
            quad.cull = (from[side.axis()] == 16 * i32::from(side.is_positive())).then_some(side);
            (quad.tint_index, quad.material.emission) =
                (Some(0), if cell.fluid.is_emissive { 15 } else { 0 });
            quad
        };
        let mut quads: Vec<_> =
            look.faces().filter(|&(.., is_covered)| !(exposed_only && is_covered)).map(quad).collect();
        self.finish_block(&Subject::block(state.clone(), None), None, quads.iter_mut().collect());
        Shape { parts: vec![Weighted::only(quads)], ..Shape::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_straight_slope_is_eight_strips() {
        let (north, east) = (IVec3::NEG_Z, IVec3::X);
        let cases = [
            (1, north, [1, 2, 2, 2, 3, 3, 3, 4]),
            (3, north, [6, 6, 7, 7, 7, 7, 8, 8]),
            (2, east, [6, 5, 5, 5, 4, 4, 4, 3]),
            (6, north, [13, 13, 13, 13, 14, 14, 14, 14]),
            (0, north, [2; 8]),
            (7, east, [16; 8]),
        ];
        for (depth, low, heights) in cases {
            let profile = Profile::new(depth, || Slope(low));
            assert_eq!(std::array::from_fn(|strip| profile.height(low.abs() * 2 * strip as i32)), heights);
        }
    }

    #[test]
    fn a_diagonal_slope_is_sixteen_columns() {
        let profile = Profile::new(3, || Slope(IVec3::new(1, 0, -1)));
        let heights = [0, 4, 8, 12].map(|x| [0, 4, 8, 12].map(|z| profile.height(IVec3::new(x, 0, z))));
        assert_eq!(heights, [[7, 7, 8, 8], [7, 7, 7, 8], [7, 7, 7, 7], [6, 7, 7, 7]]);
    }
}
