//! What a font has for one letter. Lengths are in ems.

use std::sync::Arc;

use glam::Vec4;

use crate::texture::Texture;

/// Font pixels in an em.
pub(super) const EM: f32 = 8.0;
/// One font pixel: the gap between glyphs, and how far bold and glowing copies are shifted.
pub(super) const PIXEL: f32 = 1.0 / EM;

#[derive(Clone)]
pub(super) enum Glyph {
    Space { advance: f32 },
    Bitmap(GlyphBitmap),
}

#[derive(Clone)]
pub(super) struct GlyphBitmap {
    pub(super) texture: Arc<Texture>,
    pub(super) uvs: Vec4,
    /// The share of its cell's width that is drawn on.
    pub(super) used_width: f32,
    /// Its cell's width over its height.
    pub(super) aspect: f32,
    pub(super) ascent: f32,
    pub(super) height: f32,
}

impl Glyph {
    /// Its width, with the gap that follows.
    pub(super) fn advance(&self, like_game: bool) -> f32 {
        match self {
            Self::Space { advance } if like_game => *advance,
            Self::Space { advance } => advance + PIXEL,
            Self::Bitmap(bitmap) => bitmap.width(like_game) + PIXEL,
        }
    }
}

impl GlyphBitmap {
    /// MiEx takes every cell to be one em wide.
    pub(super) fn width(&self, like_game: bool) -> f32 {
        let cell_width = if like_game {
            self.aspect * self.height
        } else {
            1.0
        };
        self.used_width * cell_width
    }
}
