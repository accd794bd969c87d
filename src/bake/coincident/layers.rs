//! Finishing the faces that were lifted off others: joining them at corners, and cutting away the
//! clear parts of deep stacks.

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;

use super::crop::{MAX_PIECES, visible_pieces};
use super::{GAP, LiftedQuad};
use crate::model::Quad;

/// Cycles ends a path after 8 clear surfaces, counting those on the way in and on the way out, and
/// draws black. So only this many layers keep their clear parts.
const WHOLE_LAYERS: f32 = 2.0;
/// The corners that each edge of a quad runs between.
const EDGES: [[usize; 2]; 4] = [[0, 1], [1, 2], [2, 3], [3, 0]];
/// Faces whose normals have a larger dot product meet at too flat an angle to be mitred.
const MAX_COSINE: f32 = 0.8;

pub(super) fn finish(mut quads: Vec<LiftedQuad>) -> Vec<LiftedQuad> {
    if quads.iter().all(|lifted| lifted.lift == 0.0) {
        return quads;
    }
    mitre(&mut quads);
    let mut finished = Vec::new();
    for lifted in quads {
        match cropped(&lifted) {
            Some(pieces) => {
                finished.extend(pieces.into_iter().map(|quad| LiftedQuad { quad, ..lifted }))
            }
            None => finished.push(lifted),
        }
    }
    finished
}

/// `None` if the quad stays whole.
fn cropped(lifted: &LiftedQuad) -> Option<Vec<Quad>> {
    if lifted.lift > (WHOLE_LAYERS + 0.5) * GAP {
        visible_pieces(&lifted.quad, MAX_PIECES)
    } else if lifted.is_doubled {
        // A path crosses both copies. Cropping alone adds no faces, and keeps redstone's lines
        // apart.
        visible_pieces(&lifted.quad, 1)
    } else {
        None
    }
}

/// Stretches two faces of one layer that share an edge, so that they still meet once lifted.
/// Those in a cell's wall stay as they are, to line up with the next block's.
fn mitre(quads: &mut [LiftedQuad]) {
    let is_mitred =
        |&index: &usize| quads[index].lift > 0.0 && quads[index].quad.cell_side().is_none();
    let mitred: Vec<_> = (0..quads.len()).filter(is_mitred).collect();
    let mut by_edge = FxHashMap::<_, Vec<&LiftedQuad>>::default();
    for &index in &mitred {
        for edge in EDGES {
            by_edge
                .entry(edge_key(&quads[index].quad, edge))
                .or_default()
                .push(&quads[index]);
        }
    }
    let stretch_at = |own: &LiftedQuad, [from, to]: [usize; 2]| {
        let neighbours = by_edge.get(&edge_key(&own.quad, [to, from]));
        neighbours
            .and_then(|neighbours| stretch(own, neighbours))
            .unwrap_or_default()
    };
    let stretches_of = |&index: &usize| EDGES.map(|edge| stretch_at(&quads[index], edge));
    let stretches: Vec<_> = mitred.iter().map(stretches_of).collect();

    for (index, of_edges) in mitred.into_iter().zip(stretches) {
        for (corner, position) in quads[index].quad.corners.iter_mut().enumerate() {
            *position += of_edges[corner] + of_edges[(corner + 3) % 4];
        }
    }
}

fn edge_key(quad: &Quad, ends: [usize; 2]) -> [IVec3; 2] {
    ends.map(|end| (quad.corners[end] * 8192.0).round().as_ivec3())
}

/// How far an edge of `own` must move to meet the face of its own layer among `neighbours`.
fn stretch(own: &LiftedQuad, neighbours: &[&LiftedQuad]) -> Option<Vec3> {
    let normal_of = |lifted: &LiftedQuad| lifted.quad.area_vector().normalize();
    let normal = normal_of(own);
    let continues_layer = |other: &&&LiftedQuad| {
        other.quad.material == own.quad.material
            && other.quad.tint == own.quad.tint
            && other.variant == own.variant
            && normal_of(other).dot(normal).abs() < MAX_COSINE
    };
    let step = |other: &LiftedQuad| (other.lift - own.lift).abs();
    let other = neighbours
        .iter()
        .filter(continues_layer)
        .min_by(|a, b| step(a).total_cmp(&step(b)))?;
    let other_normal = normal_of(other);
    let sideways = other_normal.reject_from_normalized(normal);
    Some(sideways * (other.lift - own.lift * other_normal.dot(normal)) / sideways.length_squared())
}
