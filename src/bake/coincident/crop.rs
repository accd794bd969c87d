//! Cutting a quad down to the rectangles of its texture that are not clear.

use glam::{UVec2, Vec2};

use crate::model::Quad;
use crate::texture::Opacity;

/// The most rectangles that one quad is cut into.
pub(super) const MAX_PIECES: usize = 24;

/// The texels from `start` up to, but not including, `end`.
#[derive(Clone, Copy)]
struct TexelRectangle {
    start: UVec2,
    end: UVec2,
}

impl TexelRectangle {
    fn union(self, other: Self) -> Self {
        Self {
            start: self.start.min(other.start),
            end: self.end.max(other.end),
        }
    }

    fn texels(self) -> impl Iterator<Item = UVec2> {
        (self.start.y..self.end.y)
            .flat_map(move |y| (self.start.x..self.end.x).map(move |x| UVec2::new(x, y)))
    }
}

/// Rectangles of `quad` that hold all of its texels that ever show. `None` if it is best left
/// whole.
pub(super) fn visible_pieces(quad: &Quad, max_pieces: usize) -> Option<Vec<Quad>> {
    if !can_be_cropped(quad) {
        return None;
    }
    let texture = &quad.material.texture;
    let size = UVec2::from(texture.image.dimensions());
    let (low, high) = uv_bounds(quad);
    let start = (low * size.as_vec2() + 0.01).as_uvec2().min(size - 1);
    let end = (high * size.as_vec2() - 0.01)
        .ceil()
        .as_uvec2()
        .clamp(start + 1, size);
    let shows = |at: UVec2| {
        texture
            .frames()
            .iter()
            .any(|frame| frame.get_pixel(at.x, at.y)[3] > 0)
    };

    // A finely drawn layer is covered with coarser cells.
    let mut cell_sizes = (0..u32::BITS).map(|power| 1 << power);
    let mut rectangles =
        cell_sizes.find_map(|cell| cover(TexelRectangle { start, end }, cell, shows))?;
    if rectangles.len() > max_pieces {
        rectangles = Vec::from_iter(rectangles.into_iter().reduce(TexelRectangle::union));
    }
    let pieces = rectangles
        .into_iter()
        .map(|rectangle| crop(quad, rectangle, size));
    Some(pieces.filter(Quad::is_drawable).collect())
}

fn uv_bounds(quad: &Quad) -> (Vec2, Vec2) {
    (quad.uvs[0].min(quad.uvs[2]), quad.uvs[0].max(quad.uvs[2]))
}

fn can_be_cropped(quad: &Quad) -> bool {
    let (low, high) = uv_bounds(quad);
    let [a, b, c, d] = quad.corners;
    let is_upright = quad
        .uvs
        .iter()
        .all(|uv| (uv.cmpeq(low) | uv.cmpeq(high)).all());
    let is_inside =
        low.cmpge(Vec2::ZERO).all() && high.cmple(Vec2::ONE).all() && low.cmplt(high).all();
    let is_parallelogram = (a + c).abs_diff_eq(b + d, 1e-4);
    is_upright
        && is_inside
        && is_parallelogram
        && !quad.material.texture.blur
        && quad.opacity() != Opacity::Opaque
}

/// The part of `quad` that shows `rectangle` of a texture of `size`.
fn crop(quad: &Quad, rectangle: TexelRectangle, size: UVec2) -> Quad {
    let (low, high) = uv_bounds(quad);
    let uv_of = |texel: UVec2| (texel.as_vec2() / size.as_vec2()).clamp(low, high);
    let (from, to) = (uv_of(rectangle.start), uv_of(rectangle.end));
    let uvs = quad.uvs.map(|uv| Vec2::select(uv.cmpeq(low), from, to));

    let towards = |corner: usize, uv: Vec2| {
        let side = quad.uvs[corner] - quad.uvs[0];
        let share = (uv - quad.uvs[0]).dot(side) / side.length_squared();
        (quad.corners[corner] - quad.corners[0]) * share
    };
    let corners = uvs.map(|uv| quad.corners[0] + towards(1, uv) + towards(3, uv));
    Quad {
        corners,
        uvs,
        ..quad.clone()
    }
}

/// Covers the texels of `area` that show, with rectangles of square cells. `None` if that takes too
/// many.
fn cover(
    area: TexelRectangle,
    cell: u32,
    shows: impl Fn(UVec2) -> bool + Copy,
) -> Option<Vec<TexelRectangle>> {
    let mut rectangles = Vec::<TexelRectangle>::new();
    for top in (area.start.y..area.end.y).step_by(cell as usize) {
        let row = TexelRectangle {
            start: area.start.with_y(top),
            end: area.end.with_y(area.end.y.min(top + cell)),
        };
        for run in runs(row, cell, shows) {
            let is_just_above = |other: &&mut TexelRectangle| {
                other.start.x == run.start.x && other.end.x == run.end.x && other.end.y == top
            };
            match rectangles.iter_mut().find(is_just_above) {
                Some(above) => above.end = run.end,
                None => rectangles.push(run),
            }
            if rectangles.len() > MAX_PIECES {
                return None;
            }
        }
    }
    Some(rectangles)
}

/// The unbroken runs of cells in `row` that have a texel that shows.
fn runs(
    row: TexelRectangle,
    cell: u32,
    shows: impl Fn(UVec2) -> bool + Copy,
) -> Vec<TexelRectangle> {
    let mut runs = Vec::<TexelRectangle>::new();
    for left in (row.start.x..row.end.x).step_by(cell as usize) {
        let square = TexelRectangle {
            start: row.start.with_x(left),
            end: row.end.with_x(row.end.x.min(left + cell)),
        };
        if square.texels().any(shows) {
            match runs.last_mut() {
                Some(run) if run.end.x == left => run.end = square.end,
                _ => runs.push(square),
            }
        }
    }
    runs
}
