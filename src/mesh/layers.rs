//! Finishing the faces that were lifted off others: joining them at corners, and cutting away the
//! clear parts of deep stacks.

use glam::{IVec3, UVec2, Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::coincident::{GAP, Member};
use crate::model::Quad;
use crate::texture::Opacity;

/// Cycles ends a path after 8 clear surfaces, counting those on the way in and on the way out, and
/// draws black. So only this many layers keep their clear parts.
const WHOLE_LAYERS: f32 = 2.0;
/// The most rectangles that one layer is cut into.
const MAX_PIECES: usize = 24;

pub(super) fn finish(mut members: Vec<Member>) -> Vec<Member> {
    if members.iter().all(|member| member.lift == 0.0) {
        return members;
    }
    mitre(&mut members);
    let mut finished = Vec::new();
    for member in members {
        let pieces = if member.lift > (WHOLE_LAYERS + 0.5) * GAP {
            visible_pieces(&member.quad, MAX_PIECES)
        } else if member.is_doubled {
            // A path crosses both copies. Cropping alone adds no faces, and keeps redstone's lines apart.
            visible_pieces(&member.quad, 1)
        } else {
            None
        };
        match pieces {
            Some(pieces) => finished.extend(pieces.into_iter().map(|quad| Member { quad, ..member })),
            None => finished.push(member),
        }
    }
    finished
}

/// Stretches two faces of one layer that share an edge, so that they still meet once lifted.
/// Those in a cell's wall stay as they are, to line up with the next block's.
fn mitre(members: &mut [Member]) {
    let key = |quad: &Quad, ends: [usize; 2]| ends.map(|end| (quad.corners[end] * 8192.0).round().as_ivec3());
    let edges = [[0, 1], [1, 2], [2, 3], [3, 0]];
    let lifted: Vec<_> = (0..members.len())
        .filter(|&index| members[index].lift > 0.0 && members[index].quad.wall().is_none())
        .collect();
    let mut by_edge = FxHashMap::<[IVec3; 2], Vec<usize>>::default();
    for (&index, edge) in lifted.iter().flat_map(|index| edges.map(|edge| (index, edge))) {
        by_edge.entry(key(&members[index].quad, edge)).or_default().push(index);
    }
    let stretch = |own: &Member, [from, to]: [usize; 2]| {
        let normal = own.quad.area_vector().normalize();
        let (other, theirs) = (by_edge.get(&key(&own.quad, [to, from]))?.iter())
            .map(|&index| &members[index])
            .filter(|other| {
                (&other.quad.material, other.quad.tint, other.origin)
                    == (&own.quad.material, own.quad.tint, own.origin)
            })
            .map(|other| (other, other.quad.area_vector().normalize()))
            .filter(|(_, theirs)| theirs.dot(normal).abs() < 0.8)
            .min_by(|a, b| (a.0.lift - own.lift).abs().total_cmp(&(b.0.lift - own.lift).abs()))?;
        let sideways = theirs.reject_from_normalized(normal);
        Some(sideways * (other.lift - own.lift * theirs.dot(normal)) / sideways.length_squared())
    };
    let stretches: Vec<[Vec3; 4]> = lifted
        .iter()
        .map(|&index| edges.map(|edge| stretch(&members[index], edge).unwrap_or_default()))
        .collect();
    for (index, by_edge) in lifted.into_iter().zip(stretches) {
        for (corner, at) in members[index].quad.corners.iter_mut().enumerate() {
            *at += by_edge[corner] + by_edge[(corner + 3) % 4];
        }
    }
}

/// Rectangles of `quad` that hold all of its texels that ever show. `None` if it is best left whole.
fn visible_pieces(quad: &Quad, max_pieces: usize) -> Option<Vec<Quad>> {
    let (texture, [a, b, c, d], uvs) = (&quad.material.texture, quad.corners, quad.uvs);
    let (low, high) = (uvs[0].min(uvs[2]), uvs[0].max(uvs[2]));
    let is_upright = uvs.iter().all(|uv| (uv.cmpeq(low) | uv.cmpeq(high)).all());
    let is_inside = low.cmpge(Vec2::ZERO).all() && high.cmple(Vec2::ONE).all() && low.cmplt(high).all();
    if !is_upright
        || !is_inside
        || !(a + c).abs_diff_eq(b + d, 1e-4)
        || texture.blur
        || quad.opacity() == Opacity::Opaque
    {
        return None;
    }
    let size = UVec2::from(texture.image.dimensions());
    let first = (low * size.as_vec2() + 0.01).as_uvec2().min(size - 1);
    let end = (high * size.as_vec2() - 0.01).ceil().as_uvec2().clamp(first + 1, size);
    let shows = |at: UVec2| texture.frames().iter().any(|frame| frame.get_pixel(at.x, at.y)[3] > 0);
    let piece = |rectangle: [UVec2; 2]| {
        let [from, to] = rectangle.map(|texel| (texel.as_vec2() / size.as_vec2()).clamp(low, high));
        let inner = uvs.map(|uv| Vec2::select(uv.cmpeq(low), from, to));
        let share = |uv: Vec2, side: Vec2| (uv - uvs[0]).dot(side) / side.length_squared();
        let place = |uv| a + (b - a) * share(uv, uvs[1] - uvs[0]) + (d - a) * share(uv, uvs[3] - uvs[0]);
        Quad { corners: inner.map(place), uvs: inner, ..quad.clone() }
    };
    // A finely drawn layer is covered with coarser cells.
    let mut rectangles = (0..u32::BITS).find_map(|coarseness| cover(first, end, 1 << coarseness, shows))?;
    if rectangles.len() > max_pieces {
        let union = |[from, to]: [UVec2; 2], [other_from, other_to]: [UVec2; 2]| {
            [from.min(other_from), to.max(other_to)]
        };
        rectangles = Vec::from_iter(rectangles.into_iter().reduce(union));
    }
    Some(rectangles.into_iter().map(piece).filter(Quad::is_drawable).collect())
}

/// Covers the texels from `first` up to `end` that show, with rectangles of square cells.
/// `None` if that takes too many.
fn cover(first: UVec2, end: UVec2, cell: u32, shows: impl Fn(UVec2) -> bool) -> Option<Vec<[UVec2; 2]>> {
    let mut rectangles = Vec::<[UVec2; 2]>::new();
    for top in (first.y..end.y).step_by(cell as usize) {
        let bottom = end.y.min(top + cell);
        let mut runs = Vec::<[u32; 2]>::new();
        for left in (first.x..end.x).step_by(cell as usize) {
            let right = end.x.min(left + cell);
            if (top..bottom).any(|y| (left..right).any(|x| shows(UVec2::new(x, y)))) {
                match runs.last_mut() {
                    Some(run) if run[1] == left => run[1] = right,
                    _ => runs.push([left, right]),
                }
            }
        }
        for [left, right] in runs {
            match rectangles.iter_mut().find(|[from, to]| (from.x, to.x, to.y) == (left, right, top)) {
                Some([_, to]) => to.y = bottom,
                None => rectangles.push([UVec2::new(left, top), UVec2::new(right, bottom)]),
            }
            if rectangles.len() > MAX_PIECES {
                return None;
            }
        }
    }
    Some(rectangles)
}
