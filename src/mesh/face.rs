//! A quad made ready for the inner loop: when it is hidden, and how it may merge.

use std::hash::{Hash, Hasher};

use glam::{Vec2, Vec3};

use super::Polygon;
use super::footprint::Footprint;
use super::junctions::Shell;
use crate::game::Direction;
use crate::model::{Material, Quad};
use crate::tint::{BiomeColor, Tint};

pub(super) struct Face {
    pub(super) shape: Polygon,
    pub(super) material: Material,
    pub(super) biome: Option<BiomeColor>,
    /// A hash of the above: equal for faces that look the same, whichever block they come from.
    pub(super) look: u64,
    pub(super) merging: Option<Merging>,
    pub(super) wall: Option<Wall>,
    pub(super) shell: Option<Shell>,
}

/// How a face that runs along the axes may join its neighbours.
#[derive(Clone, Copy)]
pub(super) struct Merging {
    /// The axis from the first corner to the second, that from the first to the fourth, and the
    /// axis of the normal.
    pub(super) axes: [usize; 3],
    /// How many cells it may span along the first two.
    pub(super) reach: [u8; 2],
    /// The same, if its texture is written as a strip.
    pub(super) reach_in_strip: [u8; 2],
}

/// Where a quad lies in the wall between its cell and the next.
#[derive(Clone, Copy)]
pub(super) struct Wall {
    pub(super) side: Direction,
    pub(super) touched: Footprint,
    /// Whether it faces the next cell, and is no way inside its own.
    pub(super) is_outer: bool,
}

impl Wall {
    pub(super) fn of(quad: &Quad) -> Option<Self> {
        quad.wall().map(|(side, is_outer)| Self {
            side,
            touched: Footprint::touched(side, &quad.corners),
            is_outer,
        })
    }
}

impl Face {
    pub(super) fn new(mut quad: Quad, wall: Option<Wall>) -> Self {
        let merging = Merging::of(&mut quad);
        let shape = Polygon::of(&quad);
        let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
        (&quad.material, quad.tint.biome).hash(&mut hasher);
        hasher.write(bytemuck::cast_slice(&shape.corners.map(|corner| (corner + 0.0).to_array())));
        hasher.write(bytemuck::cast_slice(&shape.uvs.map(|uv| (uv + 0.0).to_array())));
        hasher.write(bytemuck::cast_slice(&shape.color.0));
        let (shell, biome) = (Shell::of(quad.opacity()), quad.tint.biome);
        Self { shape, material: quad.material, biome, look: hasher.finish(), merging, wall, shell }
    }

    pub(super) fn quad(&self, shift: Vec3) -> Quad {
        let Polygon { corners, uvs, normal, color, .. } = self.shape;
        Quad {
            corners: corners.map(|corner| corner + shift),
            uvs,
            material: self.material.clone(),
            tint: Tint { color, biome: self.biome },
            tint_index: None,
            cull: None,
            side: Direction::nearest(normal),
        }
    }
}

impl Merging {
    /// Also makes the quad start at its lowest corner, so that faces which differ only in how their
    /// model was turned become equal.
    fn of(quad: &mut Quad) -> Option<Self> {
        let side = Direction::nearest(quad.area_vector());
        let (depth, next, last) = (side.axis(), (side.axis() + 1) % 3, (side.axis() + 2) % 3);
        let axes = if side.is_positive() { [next, last, depth] } else { [last, next, depth] };
        let lowest = quad.corners.into_iter().reduce(Vec3::min)?;
        let start = quad.corners.iter().position(|&corner| corner == lowest)?;
        let (mut corners, mut uvs) = (quad.corners, quad.uvs);
        corners.rotate_left(start);
        uvs.rotate_left(start);
        let size = corners[2] - lowest;
        let is_rectangle = [(1, axes[0]), (3, axes[1])]
            .iter()
            .all(|&(corner, axis)| corners[corner] == with_axis(lowest, axis, corners[2][axis]));
        if !is_rectangle || size[depth] != 0.0 || !(uvs[0] + uvs[2]).abs_diff_eq(uvs[1] + uvs[3], 1e-6) {
            return None;
        }
        (quad.corners, quad.uvs) = (corners, uvs);
        // A face can run on where it spans its cell and shows a whole number of repeats.
        let reach_within = |max_repeats: [u8; 2]| {
            [(1, axes[0]), (3, axes[1])].map(|(corner, axis)| {
                let repeats = (uvs[corner] - uvs[0]).abs();
                let most = (Vec2::from(max_repeats.map(f32::from)) / repeats).min_element();
                if size[axis] == 1.0 && repeats.fract() == Vec2::ZERO {
                    most.clamp(1.0, 16.0) as u8
                } else {
                    1
                }
            })
        };
        let [reach, reach_in_strip] =
            [false, true].map(|in_strip| reach_within(quad.material.max_repeats(in_strip)));
        (reach != [1, 1]).then_some(Self { axes, reach, reach_in_strip })
    }
}

fn with_axis(mut point: Vec3, axis: usize, value: f32) -> Vec3 {
    point[axis] = value;
    point
}
