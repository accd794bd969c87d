//! Text as quads, one for each glyph. Lengths are in ems until the text is placed.

mod component;
mod font;
mod sign;
mod unihex;

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, Vec4};
use image::{Rgba, RgbaImage};

pub(super) use font::Font;
pub(super) use sign::{Dyes, Sign};

use super::Quad;
use super::cuboid::{self, PIXELS_PER_BLOCK};
use super::job::Job;
use crate::diagnostics::{Code, Fault, Warning};
use crate::game::{Direction, Id, LinearRgb, Nbt, Srgb};
use crate::texture::Texture;
use crate::tint::Tint;
use component::Style;
use font::{EM, Glyph, Picture};

pub(super) const DEFAULT_GLOW: Srgb = Srgb([0xF0, 0xEB, 0xCC]);
/// One font pixel: the gap between glyphs, and how far bold and glowing copies are shifted.
const PIXEL: f32 = 1.0 / EM;
const LINE_HEIGHT: f32 = 1.25;

#[derive(Clone)]
pub(super) struct Lettering {
    pub(super) font: Id,
    pub(super) color: LinearRgb,
    /// The colour of the outline, if the text glows.
    pub(super) glow: Option<LinearRgb>,
    pub(super) shading: Option<Arc<str>>,
    /// Model pixels to an em.
    pub(super) scale: f32,
    /// Whether to follow the game where MiEx differs: in widths, and in the colour of dyed signs.
    pub(super) like_game: bool,
    /// In font pixels.
    pub(super) wrap_width: Option<f32>,
    pub(super) first_line_only: bool,
    pub(super) align: Align,
    /// `0xAARRGGBB`.
    pub(super) background: Option<i64>,
    /// Whether the text stands on the origin, rather than hanging from it.
    pub(super) stands_on_origin: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Align {
    Left,
    Center,
    Right,
}

/// Turns text about Y as `rotate` does, and then moves it by `offset` blocks.
pub(super) fn placement(y_degrees: f32, offset: Vec3) -> Affine3A {
    Affine3A::from_mat3_translation(cuboid::rotation(Vec3::NEG_Y * y_degrees), offset)
}

/// A letter that its font has.
struct Letter {
    letter: char,
    style: Style,
    glyph: Glyph,
    /// The glyph that lines under and through it are drawn with.
    underscore: Option<Glyph>,
    /// With the gap that follows.
    advance: f32,
}

impl Lettering {
    fn width(&self, picture: &Picture) -> f32 {
        picture.used_width * if self.like_game { picture.aspect * picture.height } else { 1.0 }
    }

    fn advance(&self, glyph: &Glyph, style: &Style) -> f32 {
        let advance = match glyph {
            Glyph::Space { advance } if self.like_game => *advance,
            Glyph::Space { advance } => advance + PIXEL,
            Glyph::Picture(picture) => self.width(picture) + PIXEL,
        };
        advance + if style.bold { PIXEL } else { 0.0 }
    }
}

impl Job<'_> {
    /// Lines centred on X = 0, facing south, with the first baseline one em down.
    pub(super) fn text(&mut self, component: &Nbt, lettering: &Lettering, placement: Affine3A) -> Vec<Quad> {
        let lines = self.lines(component, lettering);
        let width_of = |line: &Vec<Letter>| line.iter().map(|letter| letter.advance).sum::<f32>() - PIXEL;
        let (widest, height) =
            (lines.iter().map(width_of).fold(0.0, f32::max), lines.len() as f32 * LINE_HEIGHT);
        let top = if lettering.stands_on_origin { height } else { 0.0 };

        let mut quads = Vec::new();
        if let Some(argb) = lettering.background.filter(|argb| widest > 0.0 && (argb >> 24) as u8 > 0) {
            quads.push(backdrop(
                argb,
                Vec2::new(-widest / 2.0 - PIXEL, top - height),
                Vec2::new(widest / 2.0 + PIXEL, top),
            ));
        }
        for (number, line) in lines.iter().enumerate() {
            let x = match lettering.align {
                Align::Left => -widest / 2.0,
                Align::Center => -width_of(line) / 2.0,
                Align::Right => widest / 2.0 - width_of(line),
            };
            let mut pen = Vec2::new(x, top - 1.0 - number as f32 * LINE_HEIGHT);
            for letter in line {
                let marks = letter.marks(pen, lettering);
                quads.extend(lettering.glow.iter().flat_map(|&glow| outline(&marks, glow)));
                quads.extend(marks);
                pen.x += letter.advance;
            }
        }
        // Depths are in model pixels already.
        let transform = placement
            * Affine3A::from_scale(Vec3::new(lettering.scale, lettering.scale, 1.0) / PIXELS_PER_BLOCK);
        let shading = lettering.shading.clone().or(lettering.glow.map(|_| "fullbright".into()));
        for quad in &mut quads {
            quad.rotate(transform);
            shading.iter().for_each(|shading| quad.material.set_shading(Arc::clone(shading)));
        }
        quads
    }

    /// Breaks at newlines, and where a line grows too wide, at its last space.
    fn lines(&mut self, component: &Nbt, lettering: &Lettering) -> Vec<Vec<Letter>> {
        let (mut lines, mut line, mut width) = (Vec::new(), Vec::<Letter>::new(), 0.0);
        for (letter, style) in component::letters(component, self.models) {
            if letter == '\n' {
                lines.push(std::mem::take(&mut line));
                width = 0.0;
                continue;
            }
            let font_id = style.font.as_ref().unwrap_or(&lettering.font);
            let (font, stack) = (self.models.font(font_id), &self.models.stack);
            self.warnings.note_all(&font.warnings);
            let Some(glyph) = font.glyph(letter, stack) else {
                if font.warnings.is_empty() && !letter.is_control() && !letter.is_whitespace() {
                    self.warnings.note(missing_letter(letter, font_id));
                }
                continue;
            };
            let advance = lettering.advance(&glyph, &style);
            let underscore =
                if style.underlined || style.strikethrough { font.glyph('_', stack) } else { None };
            line.push(Letter { letter, style, glyph, underscore, advance });
            width += advance;
            if line.len() > 1 && lettering.wrap_width.is_some_and(|most| width * EM > most + 0.01) {
                let space = line.iter().rposition(|letter| letter.letter == ' ');
                let rest = line.split_off(space.map_or(line.len() - 1, |space| space + 1));
                line.truncate(space.unwrap_or(line.len()));
                lines.push(std::mem::replace(&mut line, rest));
                width = line.iter().map(|letter| letter.advance).sum();
            }
        }
        lines.push(line);
        lines.truncate(if lettering.first_line_only { 1 } else { usize::MAX });
        lines
    }
}

fn missing_letter(letter: char, font: &Id) -> Warning {
    let message = format!(
        "the font {font} lacks some letters, such as `{letter}`, so they are left out; the game's Unifont is \
         not in its jar, but is used where a launcher has installed that"
    );
    Fault::new(message).warning(Code::MissingGlyph, font)
}

impl Letter {
    /// The glyph, its bold copy, and the lines under and through it.
    fn marks(&self, pen: Vec2, lettering: &Lettering) -> Vec<Quad> {
        let tint = Tint::fixed(self.style.color.map_or(lettering.color, Srgb::linear));
        let mark = |picture: &Picture, at: Vec3, width: f32| {
            let top_right = at + Vec3::new(width, picture.ascent, 0.0);
            let corners =
                cuboid::corners(Direction::South, at.with_y(top_right.y - picture.height), top_right);
            Quad {
                tint,
                ..Quad::new(
                    Direction::South,
                    corners,
                    cuboid::rectangle_uvs(picture.uvs),
                    Arc::clone(&picture.texture),
                )
            }
        };
        let mut marks = Vec::new();
        if let Glyph::Picture(picture) = &self.glyph {
            let copies =
                [Vec3::ZERO, Vec3::new(PIXEL, 0.0, 0.01)].into_iter().take(1 + usize::from(self.style.bold));
            marks
                .extend(copies.map(|shift| mark(picture, pen.extend(0.0) + shift, lettering.width(picture))));
        }
        for corner in marks.iter_mut().flat_map(|mark| &mut mark.corners).filter(|_| self.style.italic) {
            corner.x += (corner.y - pen.y) / 4.0 - PIXEL;
        }
        // In the game a line is one pixel below the glyphs, which is where `_` is drawn already.
        let (under, through) =
            if lettering.like_game { (-PIXEL, 3.5 * PIXEL) } else { (-2.0 * PIXEL, 4.0 * PIXEL) };
        for (_, rise) in [(self.style.underlined, under), (self.style.strikethrough, through)]
            .into_iter()
            .filter(|(is_drawn, _)| *is_drawn)
        {
            if let Some(Glyph::Picture(line)) = &self.underscore {
                marks.push(mark(line, (pen + Vec2::Y * rise).extend(0.02), self.advance));
            }
        }
        marks
    }
}

/// Eight copies around and just behind.
fn outline(marks: &[Quad], color: LinearRgb) -> impl Iterator<Item = Quad> {
    let around = [[-1., -1.], [0., -1.], [1., -1.], [-1., 0.], [1., 0.], [-1., 1.], [0., 1.], [1., 1.]];
    around.into_iter().enumerate().flat_map(move |(index, step)| {
        let shift = (Vec2::from(step) * PIXEL).extend(-0.05 - 0.002 * index as f32);
        marks.iter().map(move |mark| Quad {
            corners: mark.corners.map(|corner| corner + shift),
            tint: Tint::fixed(color),
            ..mark.clone()
        })
    })
}

fn backdrop(argb: i64, from: Vec2, to: Vec2) -> Quad {
    let [alpha, red, green, blue] = (argb as u32).to_be_bytes();
    let id = Id::new(&format!("blockbake:backdrop/{:08x}", argb as u32));
    let texture = Arc::new(Texture::still(id, RgbaImage::from_pixel(1, 1, Rgba([red, green, blue, alpha]))));
    let corners = cuboid::corners(Direction::South, from.extend(-0.1), to.extend(-0.1));
    Quad::new(Direction::South, corners, cuboid::rectangle_uvs(Vec4::new(0.0, 0.0, 1.0, 1.0)), texture)
}
