//! Custom fluids, whose surface is stepped: eight heights, each with nine slopes.

use std::sync::Arc;

use glam::IVec3;

use crate::fluid::{CustomFluid, DownhillStep, FluidCell, Fluids};
use crate::game::{Direction, StateId};
use crate::model::geometry::Quad;
use crate::model::geometry::cuboid::{self, PIXELS_PER_BLOCK};
use crate::texture::Texture;

/// For each depth, how many pixels lower than its high side a slope's low side is.
const DROPS: [i32; 8] = [0, 3, 3, 2, 2, 1, 1, 0];

/// All that decides the quads of a cell of fluid. A pool of any size has few distinct ones.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct FluidCellShape {
    own: FluidCellTop,
    /// The same fluid on each side, in the order of [`Direction::ALL`].
    neighbours: [Option<FluidCellTop>; 6],
}

/// The top of one cell.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct FluidCellTop {
    depth: u8,
    slope: DownhillStep,
}

/// A rectangle in a cell, in pixels.
struct FluidFace {
    side: Direction,
    from: IVec3,
    to: IVec3,
    /// Whether the same fluid is against it.
    is_covered: bool,
}

/// Pixels in a row that have the same value.
#[derive(PartialEq)]
struct PixelRun<T> {
    start: i32,
    end: i32,
    value: T,
}

impl FluidCellTop {
    const FULL: Self = Self {
        depth: FluidCell::SOURCE,
        slope: DownhillStep(IVec3::ZERO),
    };

    /// `slope` is not called for a depth that is always level.
    fn new(depth: u8, slope: impl FnOnce() -> DownhillStep) -> Self {
        let is_level = DROPS[usize::from(depth)] == 0;
        let slope = if is_level {
            DownhillStep::default()
        } else {
            slope()
        };
        Self { depth, slope }
    }

    /// In pixels, over the pixel at `at`.
    fn height(self, at: IVec3) -> i32 {
        let full = 2 * i32::from(self.depth) + 2;
        let drop = DROPS[usize::from(self.depth)];
        let low = self.slope.0;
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

impl FluidCellShape {
    /// That of a cell which is nowhere.
    pub(crate) fn alone(cell: &FluidCell) -> Self {
        Self {
            own: FluidCellTop::new(cell.depth, || cell.slope.unwrap_or_default()),
            neighbours: [None; 6],
        }
    }

    /// `state_at` gives the states around the cell, by their offset from it.
    pub(in crate::model) fn among(
        fluids: &Fluids,
        state_at: impl Fn(IVec3) -> Option<StateId>,
    ) -> Option<Self> {
        let kind = fluids.cell(state_at(IVec3::ZERO)?)?.kind;
        let same_fluid = |offset| {
            fluids
                .cell(state_at(offset)?)
                .filter(|cell| cell.kind == kind)
        };
        let is_air = |offset| state_at(offset).is_some_and(StateId::is_air);
        let surface = |at: IVec3| {
            let cell = same_fluid(at)?;
            // Under more of itself it is full, or a fall would have gaps.
            if same_fluid(at + IVec3::Y).is_some() {
                return Some(FluidCellTop::FULL);
            }
            Some(FluidCellTop::new(cell.depth, || match cell.slope {
                Some(stated) => stated,
                None => DownhillStep::towards(|step| is_air(at + step)),
            }))
        };
        let neighbour = |side: Direction| match side {
            Direction::Up | Direction::Down => same_fluid(side.step()).map(|_| FluidCellTop::FULL),
            _ => surface(side.step()),
        };
        Some(Self {
            own: surface(IVec3::ZERO)?,
            neighbours: Direction::ALL.map(neighbour),
        })
    }

    /// With `exposed_only`, the faces that the same fluid covers are left out.
    pub(in crate::model) fn quads(
        self,
        fluid: &CustomFluid,
        texture: &Arc<Texture>,
        exposed_only: bool,
    ) -> Vec<Quad> {
        let mut faces = self.top_faces();
        faces.push(FluidFace {
            side: Direction::Down,
            from: IVec3::ZERO,
            to: IVec3::new(16, 0, 16),
            is_covered: self.has_neighbour(Direction::Down),
        });
        for side in Direction::HORIZONTAL {
            for layer in 0..16 {
                self.add_upright_faces(side, layer, &mut faces);
            }
        }
        if exposed_only {
            faces.retain(|face| !face.is_covered);
        }
        faces.iter().map(|face| face.quad(fluid, texture)).collect()
    }

    fn has_neighbour(self, side: Direction) -> bool {
        self.neighbours[side as usize].is_some()
    }

    /// The level parts of the top, as few as strips allow.
    fn top_faces(self) -> Vec<FluidFace> {
        let strips_in_row = |z| runs(|x| self.own.height(IVec3::new(x, 0, z)));
        let mut faces = Vec::new();
        for rows in runs(strips_in_row) {
            for strip in rows.value {
                faces.push(FluidFace {
                    side: Direction::Up,
                    from: IVec3::new(strip.start, strip.value, rows.start),
                    to: IVec3::new(strip.end, strip.value, rows.end),
                    is_covered: self.has_neighbour(Direction::Up),
                });
            }
        }
        faces
    }

    /// Adds the faces that look towards `side` from one layer of pixels.
    fn add_upright_faces(self, side: Direction, layer: i32, faces: &mut Vec<FluidFace>) {
        let step = side.step();
        let across = step.abs();
        let along = IVec3::new(1, 0, 1) - across;
        let is_edge = !(0..16).contains(&(layer + step.element_sum()));
        let beyond = if is_edge {
            self.neighbours[side as usize]
        } else {
            Some(self.own)
        };
        let covered_and_top = |position: i32| {
            let at = across * layer + along * position;
            let top = self.own.height(at);
            let top_beyond = beyond.map_or(0, |surface| surface.height((at + step) & 15));
            (top_beyond.min(top), top)
        };
        let plane = across * (layer + i32::from(side.is_positive()));
        for run in runs(covered_and_top) {
            let (covered, top) = run.value;
            let face = |low, high, is_covered| FluidFace {
                side,
                from: (plane + along * run.start).with_y(low),
                to: (plane + along * run.end).with_y(high),
                is_covered,
            };
            if is_edge && covered > 0 {
                faces.push(face(0, covered, true));
            }
            if top > covered {
                faces.push(face(covered, top, false));
            }
        }
    }
}

impl FluidFace {
    fn quad(&self, fluid: &CustomFluid, texture: &Arc<Texture>) -> Quad {
        let from = self.from.as_vec3() / PIXELS_PER_BLOCK;
        let to = self.to.as_vec3() / PIXELS_PER_BLOCK;
        let mut quad = cuboid::default_face(self.side, from, to, Arc::clone(texture));
        let cell_wall = if self.side.is_positive() { 16 } else { 0 };
        if self.from[self.side.axis()] == cell_wall {
            quad.cull = Some(self.side);
        }
        quad.tint_index = Some(0);
        quad.material.set_emissive(fluid.is_emissive);
        quad
    }
}

/// The stretches of a cell's 16 pixels over which `value_at` stays the same.
fn runs<T: PartialEq>(value_at: impl Fn(i32) -> T) -> Vec<PixelRun<T>> {
    let mut runs = Vec::<PixelRun<T>>::new();
    for pixel in 0..16 {
        let value = value_at(pixel);
        match runs.last_mut() {
            Some(last) if last.value == value => last.end += 1,
            _ => runs.push(PixelRun {
                start: pixel,
                end: pixel + 1,
                value,
            }),
        }
    }
    runs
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
            let profile = FluidCellTop::new(depth, || DownhillStep(low));
            assert_eq!(
                std::array::from_fn(|strip| profile.height(low.abs() * 2 * strip as i32)),
                heights
            );
        }
    }

    #[test]
    fn a_diagonal_slope_is_sixteen_columns() {
        let profile = FluidCellTop::new(3, || DownhillStep(IVec3::new(1, 0, -1)));
        let heights =
            [0, 4, 8, 12].map(|x| [0, 4, 8, 12].map(|z| profile.height(IVec3::new(x, 0, z))));
        assert_eq!(
            heights,
            [[7, 7, 8, 8], [7, 7, 7, 8], [7, 7, 7, 7], [6, 7, 7, 7]]
        );
    }
}
