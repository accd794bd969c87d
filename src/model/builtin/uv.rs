//! The UVs of a builtin's boxes, which follow MiEx's rules rather than the game's.

use glam::{Vec2, Vec3, Vec4};

use crate::game::Direction::{self, Down, East, North, South, Up, West};
use crate::model::geometry::{Quad, snap};

/// On top, north and east these are not the game's, unless the box is centred.
pub(super) fn default_rectangle(side: Direction, from: Vec3, to: Vec3) -> Vec4 {
    match side {
        West | East => Vec4::new(from.z, 1.0 - to.y, to.z, 1.0 - from.y),
        Down | Up => Vec4::new(from.x, 1.0 - to.z, to.x, 1.0 - from.z),
        North | South => Vec4::new(from.x, 1.0 - to.y, to.x, 1.0 - from.y),
    }
}

/// A side's cell in a box that is unfolded, as in an entity's texture, to fill `sheet`.
pub(super) fn unfolded_rectangle(side: Direction, size: Vec3, sheet: Vec4) -> Vec4 {
    let [w, h, d] = size.to_array();
    let [left, top, width, height] = match side {
        Down => [d + w, 0.0, w, d],
        Up => [d, 0.0, w, d],
        North => [2.0 * d + w, d, w, h],
        South => [d, d, w, h],
        West => [0.0, d, d, h],
        East => [d + w, d, d, h],
    };
    let start = Vec2::new(sheet.x, sheet.y);
    let end = Vec2::new(sheet.z, sheet.w);
    let unfolded_size = Vec2::new(2.0 * (d + w), d + h).max(Vec2::splat(1e-9));
    let scale = (end - start) / unfolded_size;
    let top_left = start + Vec2::new(left, top) * scale;
    let bottom_right = start + Vec2::new(left + width, top + height) * scale;
    Vec4::from((top_left, bottom_right))
}

/// None up to 45°, one up to 135°, and so on.
pub(super) fn quarter_turns(degrees: f32) -> usize {
    ((degrees - 45.0) / 90.0).ceil() as usize
}

/// Turns the picture clockwise about `center`.
pub(super) fn turn_uvs(uvs: [Vec2; 4], center: Vec2, degrees: f32) -> [Vec2; 4] {
    let turn = snap(Vec2::from_angle(-degrees.to_radians()).extend(0.0)).truncate();
    uvs.map(|uv| center + turn.rotate(uv - center))
}

/// Turns the texture against a rotation about X and then Y, as MiEx does for any angle.
pub(super) fn lock_uvs(quad: &mut Quad, x_degrees: f32, y_degrees: f32) {
    let mut side = quad.side;
    let mut degrees = match side {
        West => x_degrees,
        East => -x_degrees,
        _ => 0.0,
    };
    for _ in 0..quarter_turns(x_degrees.rem_euclid(360.0)) {
        if matches!(side, Up | North) {
            degrees += 180.0;
        }
        side = match side {
            Down => South,
            South => Up,
            Up => North,
            North => Down,
            West | East => side,
        };
    }
    degrees += match side {
        Down => y_degrees,
        Up => -y_degrees,
        _ => 0.0,
    };
    quad.uvs = turn_uvs(quad.uvs, Vec2::splat(0.5), degrees);
}
