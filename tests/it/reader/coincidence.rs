//! Finding faces that share part of one plane, whichever way they look.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;

use super::{Mesh, Quad};

/// Half of the gap that is known to cure the fault in Cycles.
const SAME_PLANE: f32 = 0.0005;
/// An overlap narrower than this is a shared edge.
const SLIVER: f32 = 0.003;

impl Mesh {
    pub fn coincident_pairs(&self) -> Vec<[&Quad; 2]> {
        let mut by_cell = BTreeMap::<_, Vec<_>>::new();
        for (index, quad) in self.quads.iter().enumerate() {
            let corners = quad.corners.into_iter();
            let low = (corners.clone().fold(Vec3::MAX, Vec3::min) - SAME_PLANE)
                .floor()
                .as_ivec3();
            let high = corners.fold(Vec3::MIN, Vec3::max).floor().as_ivec3();
            for x in low.x..=high.x {
                for y in low.y..=high.y {
                    (low.z..=high.z)
                        .for_each(|z| by_cell.entry([x, y, z]).or_default().push(index));
                }
            }
        }
        let mut pairs = BTreeSet::new();
        for near in by_cell.values() {
            for (at, &a) in near.iter().enumerate() {
                let others = near[at + 1..]
                    .iter()
                    .filter(|&&b| coincide(&self.quads[a], &self.quads[b]));
                pairs.extend(others.map(|&b| [a, b]));
            }
        }
        pairs
            .into_iter()
            .map(|pair| pair.map(|index| &self.quads[index]))
            .collect()
    }

    #[track_caller]
    pub fn assert_no_coincident_faces(&self) {
        let pairs = self.coincident_pairs();
        let by_textures = pairs
            .iter()
            .map(|[a, b]| ([&a.material.texture, &b.material.texture], [a, b]));
        let shown = BTreeMap::from_iter(by_textures)
            .into_values()
            .map(|[a, b]| {
                format!(
                    "

{a}
{b}"
                )
            });
        assert!(
            pairs.is_empty(),
            "{} pairs coincide, such as:{}",
            pairs.len(),
            String::from_iter(shown.take(30))
        );
    }
}

/// Two convex shapes in one plane overlap unless some edge has one on each side.
fn coincide(a: &Quad, b: &Quad) -> bool {
    let origin = a.corners[0];
    let is_level = |corner: &Vec3| (*corner - origin).dot(a.normal).abs() < SAME_PLANE;
    let span = |quad: &Quad, axis: Vec3| {
        let along = quad.corners.map(|corner| (corner - origin).dot(axis));
        (
            along.into_iter().fold(f32::MAX, f32::min),
            along.into_iter().fold(f32::MIN, f32::max),
        )
    };
    let separates = |axis: Vec3| {
        let (own, theirs) = (span(a, axis), span(b, axis));
        own.1.min(theirs.1) - own.0.max(theirs.0) < SLIVER
    };
    let edges = [a, b]
        .into_iter()
        .flat_map(|quad| (0..4).map(|at| quad.corners[(at + 1) % 4] - quad.corners[at]));
    b.corners.iter().all(is_level)
        && !edges
            .filter_map(|edge| edge.cross(a.normal).try_normalize())
            .any(separates)
}
