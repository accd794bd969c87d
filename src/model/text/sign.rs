//! The four lines on each side of a sign.

use glam::Vec3;

use super::layout::SignDyes;
use super::{DEFAULT_GLOW, TextOptions, Typesetter, placement};
use crate::diagnostics::Warnings;
use crate::game::{Compound, Nbt, Srgb};
use crate::model::geometry::Quad;

const BLACK: Srgb = Srgb([0; 3]);
/// How many lines above the third each line is.
const LINE_RISES: [f32; 4] = [2.0, 1.0, 0.0, -1.0];

/// Where a sign's lines go. Lengths are in blocks.
pub(in crate::model) struct SignLayout {
    pub(in crate::model) options: TextOptions,
    /// The top of the third line in front.
    pub(in crate::model) front: Vec3,
    pub(in crate::model) back_z: f32,
    pub(in crate::model) line_distance: f32,
}

/// The text on one side of a sign.
struct SignText {
    lines: Vec<Nbt>,
    color: Srgb,
    glows: bool,
}

impl SignLayout {
    /// Both sides of the sign whose block entity is `data`.
    pub(in crate::model) fn draw(
        &self,
        data: &Compound,
        typesetter: &Typesetter,
        warnings: &mut Warnings,
    ) -> Vec<Quad> {
        let mut quads = Vec::new();
        let mut draw_side = |text: SignText, y_degrees: f32, third_line: Vec3| {
            let options = text.colored(&self.options);
            for (line, rise) in text.lines.iter().zip(LINE_RISES) {
                let offset = third_line + Vec3::Y * rise * self.line_distance;
                let placement = placement(y_degrees, offset);
                quads.extend(typesetter.draw(line, &options, placement, warnings));
            }
        };
        let dyes = &typesetter.sign_dyes;
        let front = SignText::read(data, "front_text", "FrontText", dyes);
        let front = front.unwrap_or_else(|| SignText::of_one_sided(data, dyes));
        draw_side(front, 0.0, self.front);
        if let Some(back) = SignText::read(data, "back_text", "BackText", dyes) {
            draw_side(back, 180.0, self.front.with_z(self.back_z));
        }
        quads
    }
}

impl SignText {
    fn read(data: &Compound, java_key: &str, bedrock_key: &str, dyes: &SignDyes) -> Option<Self> {
        match data.get(java_key) {
            Some(side) => Some(Self::of_java(side, dyes)),
            None => data.get(bedrock_key).map(Self::of_bedrock),
        }
    }

    fn of_java(side: &Nbt, dyes: &SignDyes) -> Self {
        Self {
            lines: side
                .get("messages")
                .map(Nbt::items)
                .unwrap_or_default()
                .into(),
            color: dye_color(side.get("color"), dyes),
            glows: is_set(side.get("has_glowing_text")),
        }
    }

    /// Scripts may pass data that no upgrade has seen.
    fn of_one_sided(data: &Compound, dyes: &SignDyes) -> Self {
        let line = |key| data.get(key).cloned().unwrap_or("".into());
        Self {
            lines: vec![line("Text1"), line("Text2"), line("Text3"), line("Text4")],
            color: dye_color(data.get("Color"), dyes),
            glows: is_set(data.get("GlowingText")),
        }
    }

    fn of_bedrock(side: &Nbt) -> Self {
        let text = side.get("Text").and_then(Nbt::str).unwrap_or_default();
        let glows = match side.get("HideGlowOutline") {
            Some(is_hidden) => !is_set(Some(is_hidden)),
            None => is_set(side.get("IgnoreLighting")),
        };
        Self {
            lines: text.lines().map(Nbt::from).collect(),
            color: Srgb::packed(side.get("SignTextColor").and_then(Nbt::int).unwrap_or(0)),
            glows,
        }
    }

    /// `options`, with this side's colour and glow.
    fn colored(&self, options: &TextOptions) -> TextOptions {
        let dark = Srgb(self.color.0.map(|level| (f32::from(level) * 0.4) as u8));
        let is_darkened = options.like_game && !self.glows;
        let color = if is_darkened { dark } else { self.color };
        let outline = if self.color == BLACK {
            DEFAULT_GLOW
        } else {
            dark
        };
        TextOptions {
            color: color.linear(),
            glow: self.glows.then_some(outline.linear()),
            ..options.clone()
        }
    }
}

fn dye_color(name: Option<&Nbt>, dyes: &SignDyes) -> Srgb {
    let Some(name) = name.and_then(Nbt::str) else {
        return BLACK;
    };
    dyes.get(&name.to_lowercase()).copied().unwrap_or(BLACK)
}

fn is_set(flag: Option<&Nbt>) -> bool {
    let Some(flag) = flag else { return false };
    flag.int().is_some_and(|number| number > 0) || flag.str() == Some("true")
}
