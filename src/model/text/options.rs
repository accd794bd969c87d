//! How a builtin asks for its text to be drawn.

use std::sync::Arc;

use crate::game::{Id, LinearRgb, Srgb};

pub(in crate::model) const DEFAULT_GLOW: Srgb = Srgb([0xF0, 0xEB, 0xCC]);

#[derive(Clone)]
pub(in crate::model) struct TextOptions {
    pub(in crate::model) font: Id,
    pub(in crate::model) color: LinearRgb,
    /// The colour of the outline, if the text glows.
    pub(in crate::model) glow: Option<LinearRgb>,
    pub(in crate::model) shading: Option<Arc<str>>,
    /// Model pixels to an em.
    pub(in crate::model) scale: f32,
    /// Whether to follow the game where MiEx differs: in widths, and in the colour of dyed signs.
    pub(in crate::model) like_game: bool,
    /// In font pixels.
    pub(in crate::model) wrap_width: Option<f32>,
    pub(in crate::model) first_line_only: bool,
    pub(in crate::model) align: TextAlign,
    /// `0xAARRGGBB`.
    pub(in crate::model) background: Option<i64>,
    /// Whether the text stands on the origin, rather than hanging from it.
    pub(in crate::model) stands_on_origin: bool,
}

#[derive(Clone, Copy)]
pub(in crate::model) enum TextAlign {
    Left,
    Center,
    Right,
}
