//! A flat sprite, made one pixel thick as the game makes it.

use std::sync::Arc;

use glam::{IVec2, UVec2, Vec2, Vec3};

use super::Quad;
use super::cuboid::{self, PIXELS_PER_BLOCK};
use crate::game::Direction::{self, Down, East, North, South, Up, West};
use crate::texture::Texture;

/// A sprite with more edges than this is left flat.
const MAX_EDGES: usize = 16_384;
const BACK_Z: f32 = 7.5 / PIXELS_PER_BLOCK;
const FRONT_Z: f32 = 8.5 / PIXELS_PER_BLOCK;

/// Each side that an edge can face, with the step to the pixel beyond it.
const EDGE_SIDES: [(Direction, IVec2); 4] = [
    (Up, IVec2::NEG_Y),
    (Down, IVec2::Y),
    (West, IVec2::NEG_X),
    (East, IVec2::X),
];

pub(in crate::model) fn extrude(texture: &Arc<Texture>) -> Vec<Quad> {
    let size = UVec2::from(texture.image.dimensions()).as_ivec2();
    let sprite = Sprite { texture, size };
    let mut quads = vec![
        sprite.face(South, IVec2::ZERO, size, Vec2::ZERO),
        sprite.face(North, IVec2::ZERO, size, Vec2::ZERO),
    ];
    for (side, outwards) in EDGE_SIDES {
        sprite.add_edges(side, outwards, &mut quads);
    }
    if quads.len() > MAX_EDGES {
        quads.truncate(2);
    }
    quads
}

/// Its pixels count from the top left.
struct Sprite<'a> {
    texture: &'a Arc<Texture>,
    size: IVec2,
}

impl Sprite<'_> {
    /// Adds a quad for each run of pixels that have nothing beyond them.
    fn add_edges(&self, side: Direction, outwards: IVec2, quads: &mut Vec<Quad>) {
        let along = outwards.perp().abs();
        let is_edge = |pixel: IVec2| self.is_drawn(pixel) && !self.is_drawn(pixel + outwards);
        // An edge shows the middle of the pixels that it runs along.
        let uv_inset = -outwards.as_vec2() / self.size.as_vec2() / 2.0;
        for y in 0..self.size.y {
            for x in 0..self.size.x {
                let first = IVec2::new(x, y);
                if !is_edge(first) || is_edge(first - along) {
                    continue;
                }
                let mut last = first;
                while is_edge(last + along) {
                    last += along;
                }
                quads.push(self.face(side, first, last + 1, uv_inset));
                if quads.len() > MAX_EDGES {
                    return;
                }
            }
        }
    }

    /// Whether any frame draws on the pixel.
    fn is_drawn(&self, pixel: IVec2) -> bool {
        self.texture.frames().iter().any(|frame| {
            let color = frame.get_pixel_checked(pixel.x as u32, pixel.y as u32);
            color.is_some_and(|color| color[3] > 0)
        })
    }

    /// A side of the box around the pixels from `min` up to `max`.
    fn face(&self, side: Direction, min: IVec2, max: IVec2, uv_inset: Vec2) -> Quad {
        let min = min.as_vec2() / self.size.as_vec2();
        let max = max.as_vec2() / self.size.as_vec2();
        let from = Vec3::new(min.x, 1.0 - max.y, BACK_Z);
        let to = Vec3::new(max.x, 1.0 - min.y, FRONT_Z);
        let corners = cuboid::corners(side, from, to);
        let uvs = corners.map(|corner| Vec2::new(corner.x, 1.0 - corner.y) + uv_inset);
        Quad::new(side, corners, uvs, Arc::clone(self.texture))
    }
}
