//! The quads of one styled letter. X and Y are in ems, and Z in model pixels.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::TextOptions;
use super::component::TextStyle;
use super::glyph::{Glyph, GlyphBitmap, PIXEL};
use crate::game::{Direction, LinearRgb, Srgb};
use crate::model::geometry::{Quad, cuboid};
use crate::tint::Tint;

const BOLD_SHIFT: Vec3 = Vec3::new(PIXEL, 0.0, 0.01);
const LINE_Z: f32 = 0.02;
/// In font pixels.
const OUTLINE_STEPS: [[f32; 2]; 8] = [
    [-1., -1.],
    [0., -1.],
    [1., -1.],
    [-1., 0.],
    [1., 0.],
    [-1., 1.],
    [0., 1.],
    [1., 1.],
];

/// A letter that its font has.
pub(super) struct StyledLetter {
    pub(super) character: char,
    pub(super) style: TextStyle,
    pub(super) glyph: Glyph,
    /// The glyph that lines under and through it are drawn with.
    pub(super) underscore: Option<Glyph>,
    /// With the gap that follows.
    pub(super) advance: f32,
}

impl StyledLetter {
    /// Adds the letter with its baseline starting at `pen`, after its outline if it glows.
    pub(super) fn draw(&self, pen: Vec2, options: &TextOptions, quads: &mut Vec<Quad>) {
        let mut strokes = self.glyph_quads(pen, options);
        strokes.extend(self.line_quads(pen, options));
        let color = self.style.color.map_or(options.color, Srgb::linear);
        for quad in &mut strokes {
            quad.tint = Tint::fixed(color);
        }
        if let Some(glow) = options.glow {
            add_outline(&strokes, glow, quads);
        }
        quads.extend(strokes);
    }

    /// The glyph and its bold copy.
    fn glyph_quads(&self, pen: Vec2, options: &TextOptions) -> Vec<Quad> {
        let Glyph::Bitmap(bitmap) = &self.glyph else {
            return Vec::new();
        };
        let width = bitmap.width(options.like_game);
        let mut quads = vec![bitmap_quad(bitmap, pen.extend(0.0), width)];
        if self.style.bold {
            quads.push(bitmap_quad(bitmap, pen.extend(0.0) + BOLD_SHIFT, width));
        }
        if self.style.italic {
            for corner in quads.iter_mut().flat_map(|quad| &mut quad.corners) {
                corner.x += (corner.y - pen.y) / 4.0 - PIXEL;
            }
        }
        quads
    }

    /// The lines under and through it.
    fn line_quads(&self, pen: Vec2, options: &TextOptions) -> Vec<Quad> {
        let Some(Glyph::Bitmap(underscore)) = &self.underscore else {
            return Vec::new();
        };
        let line = |pixels_up: f32| {
            let start = pen + Vec2::Y * (pixels_up * PIXEL);
            bitmap_quad(underscore, start.extend(LINE_Z), self.advance)
        };
        let mut quads = Vec::new();
        if self.style.underlined {
            // In the game a line is one pixel below the glyphs, where `_` is drawn already.
            quads.push(line(if options.like_game { -1.0 } else { -2.0 }));
        }
        if self.style.strikethrough {
            quads.push(line(if options.like_game { 3.5 } else { 4.0 }));
        }
        quads
    }
}

fn bitmap_quad(bitmap: &GlyphBitmap, baseline_start: Vec3, width: f32) -> Quad {
    let top_right = baseline_start + Vec3::new(width, bitmap.ascent, 0.0);
    let bottom_left = baseline_start.with_y(top_right.y - bitmap.height);
    let texture = Arc::clone(&bitmap.texture);
    cuboid::face(
        Direction::South,
        bottom_left,
        top_right,
        bitmap.uvs,
        texture,
    )
}

/// Eight copies of `strokes`, around and just behind them.
fn add_outline(strokes: &[Quad], color: LinearRgb, quads: &mut Vec<Quad>) {
    for (index, step) in OUTLINE_STEPS.into_iter().enumerate() {
        let depth = -0.05 - 0.002 * index as f32;
        let shift = (Vec2::from(step) * PIXEL).extend(depth);
        for stroke in strokes {
            let mut copy = stroke.clone();
            copy.translate(shift);
            copy.tint = Tint::fixed(color);
            quads.push(copy);
        }
    }
}
