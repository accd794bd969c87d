//! The quad: all that the rest of the program knows of a model.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, Vec3A};

use crate::game::{Direction, Id};
use crate::texture::{Flipbook, Opacity, Texture};
use crate::tint::Tint;

#[derive(Clone)]
pub(crate) struct Quad {
    /// In blocks, counter-clockwise as seen from the front.
    pub(crate) corners: [Vec3; 4],
    /// From the texture's top left, 0 to 1.
    pub(crate) uvs: [Vec2; 4],
    pub(crate) material: Material,
    pub(crate) tint: Tint,
    /// Which of its block's tints the quad is still to be given.
    pub(crate) tint_index: Option<u32>,
    /// The neighbour that can hide it.
    pub(crate) cull: Option<Direction>,
    /// The side of its box that it was made as, turned with the model.
    pub(crate) side: Direction,
}

impl Quad {
    pub(super) fn new(side: Direction, corners: [Vec3; 4], uvs: [Vec2; 4], texture: Arc<Texture>) -> Self {
        let material =
            Material { texture, double_sided: false, emission: 0, shading: None, forced_opacity: None };
        Self { corners, uvs, material, tint: Tint::NONE, tint_index: None, cull: None, side }
    }

    /// About how many bytes a model of `count` quads comes to take, beyond what any ordinary one does.
    pub(super) fn memory_beyond_usual(count: usize) -> u64 {
        const USUAL_COUNT: usize = 2048;
        // It is kept as a model and as baked faces.
        (count.saturating_sub(USUAL_COUNT) * 3 * size_of::<Self>()) as u64
    }

    /// Points out of the front, and is as long as the area is large.
    pub(crate) fn area_vector(&self) -> Vec3 {
        let [a, b, c, d] = self.corners;
        (c - a).cross(d - b) / 2.0
    }

    pub(crate) fn opacity(&self) -> Opacity {
        match self.material.forced_opacity {
            Some(Opacity::Opaque) => Opacity::Opaque,
            _ => self.material.texture.opacity_within(&self.uvs),
        }
    }

    pub(crate) fn transform(&mut self, transform: Affine3A) {
        self.corners = self.corners.map(|corner| snap(transform.transform_point3(corner)));
    }

    /// Transforms the quad, and takes its side from where it then faces.
    pub(super) fn rotate(&mut self, transform: Affine3A) {
        self.transform(transform);
        self.side = Direction::nearest(self.area_vector());
    }

    /// The wall of its cell that the quad lies in or within a hair of, and whether it is truly the
    /// outside of the block: looking out, and neither inside the cell nor past the wall's edges.
    pub(crate) fn wall(&self) -> Option<(Direction, bool)> {
        const PIXEL: f32 = 1.0 / 16.0;
        let facing = Direction::nearest(self.area_vector());
        [facing, facing.opposite()].into_iter().find_map(|side| {
            let beyond = self.corners.map(|corner| (corner - 0.5).dot(side.normal()) - 0.5);
            let is_within =
                self.corners.iter().all(|corner| (*corner - 0.5).abs().max_element() <= 0.5 + 0.0201 * PIXEL);
            let is_outer =
                side == facing && is_within && beyond.iter().all(|&distance| distance > -0.0011 * PIXEL);
            beyond
                .iter()
                .all(|distance| (-0.0144 * PIXEL..=0.0201 * PIXEL).contains(distance))
                .then_some((side, is_outer))
        })
    }

    /// Whether the quad has an area, and numbers that a file can hold.
    pub(crate) fn is_drawable(&self) -> bool {
        let is_bounded = self.corners.iter().all(|corner| corner.abs().cmplt(Vec3::splat(1e9)).all());
        is_bounded
            && self.uvs.iter().all(|uv| uv.abs().cmplt(Vec2::splat(1e9)).all())
            && self.area_vector().length() > 1e-9
    }

    /// The same surface, seen from behind.
    pub(crate) fn reversed(mut self) -> Self {
        self.corners.reverse();
        self.uvs.reverse();
        self
    }
}

/// Undoes the rounding of sines and cosines, so that a turned face lies exactly on the pixel grid.
pub(super) fn snap(point: Vec3) -> Vec3 {
    let point = Vec3A::from(point);
    let nearest = (point * 256.0).round() / 256.0;
    // Adding zero turns −0 into 0.
    (Vec3A::select((point - nearest).abs().cmplt(Vec3A::splat(2e-6)), nearest, point) + 0.0).into()
}

/// How a surface is drawn, apart from its tint. Materials are ordered by their textures' ids.
#[derive(Clone)]
pub(crate) struct Material {
    pub(crate) texture: Arc<Texture>,
    pub(crate) double_sided: bool,
    /// A light level, from 0 to 15.
    pub(crate) emission: u8,
    /// A builtin's `shadingMode`, unless it is one that the other fields say.
    pub(crate) shading: Option<Arc<str>>,
    /// Its alpha mode, where that is not left to its pixels.
    pub(crate) forced_opacity: Option<Opacity>,
}

impl Material {
    pub(super) fn set_shading(&mut self, mode: Arc<str>) {
        self.emission = if &*mode == "fullbright" { 15 } else { 0 };
        self.shading = Some(mode).filter(|mode| !["", "standard", "fullbright"].contains(&&**mode));
    }

    /// How many times the texture may be repeated along U and along V in one merged face.
    pub(crate) fn max_repeats(&self, in_strip: bool) -> [u8; 2] {
        let down_a_strip =
            self.texture.flipbook.as_ref().filter(|_| in_strip).map_or(u8::MAX, Flipbook::max_repeats);
        if self.texture.clamp { [1; 2] } else { [u8::MAX, down_a_strip] }
    }

    pub(crate) fn opacity(&self) -> Opacity {
        self.forced_opacity.unwrap_or(self.texture.opacity)
    }

    /// Whether a format with no double-sided faces must write each twice. Two translucent ones would
    /// be twice as dense in a reader that shows both.
    pub(crate) fn needs_back_faces(&self) -> bool {
        self.double_sided && self.opacity() != Opacity::Translucent
    }

    fn key(&self) -> (&Id, bool, u8, Option<&str>, Option<Opacity>) {
        (&self.texture.id, self.double_sided, self.emission, self.shading.as_deref(), self.forced_opacity)
    }
}

impl PartialEq for Material {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Material {}

impl PartialOrd for Material {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Material {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl Hash for Material {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}
