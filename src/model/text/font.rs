//! Fonts: sheets of glyphs and widths of spaces.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use glam::Vec4;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value as Json;

use super::unihex::{self, UnihexFont};
use crate::diagnostics::{Code, Fault, Warnings};
use crate::game::Id;
use crate::model::Models;
use crate::pack::Stack;
use crate::texture::Texture;

/// Font pixels in an em.
pub(super) const EM: f32 = 8.0;

#[derive(Default)]
pub(in crate::model) struct Font {
    glyphs: FxHashMap<char, Glyph>,
    unihex: Vec<UnihexFont>,
    /// Its own id and those that it includes, for any of which a launcher may have more.
    included: Vec<Id>,
    of_launcher: OnceLock<Vec<UnihexFont>>,
    pub(in crate::model) warnings: Warnings,
}

impl Font {
    pub(super) fn glyph(&self, letter: char, stack: &Arc<Stack>) -> Option<Glyph> {
        let find_in = |fonts: &[UnihexFont]| fonts.iter().rev().find_map(|font| font.glyph(letter));
        let of_launcher = || self.included.iter().flat_map(|id| UnihexFont::of_launcher(stack, id)).collect();
        let in_packs = self.glyphs.get(&letter).cloned().or_else(|| find_in(&self.unihex));
        in_packs.or_else(|| find_in(self.of_launcher.get_or_init(of_launcher)))
    }
}

/// Lengths are in ems.
#[derive(Clone)]
pub(super) enum Glyph {
    Space { advance: f32 },
    Picture(Picture),
}

#[derive(Clone)]
pub(super) struct Picture {
    pub(super) texture: Arc<Texture>,
    pub(super) uvs: Vec4,
    /// The share of its cell's width that is drawn on.
    pub(super) used_width: f32,
    /// Its cell's width over its height.
    pub(super) aspect: f32,
    pub(super) ascent: f32,
    pub(super) height: f32,
}

#[derive(Deserialize)]
struct FontFile {
    providers: Vec<Json>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Provider {
    #[serde(alias = "minecraft:bitmap")]
    Bitmap { file: Id, chars: Vec<String>, ascent: Option<f32>, height: Option<f32> },
    #[serde(alias = "minecraft:space")]
    Space { advances: BTreeMap<char, f32> },
    #[serde(alias = "minecraft:reference")]
    Reference { id: Id },
    #[serde(alias = "minecraft:unihex")]
    Unihex(unihex::Provider),
    /// A TrueType font has no sheet to map a quad to.
    #[serde(other)]
    Other,
}

impl Models {
    pub(in crate::model) fn font(&self, id: &Id) -> Arc<Font> {
        self.fonts.get(id, || {
            let mut font = Font::default();
            self.add_font(id, &mut font);
            if font.glyphs.is_empty() && font.unihex.is_empty() && font.warnings.is_empty() {
                font.warnings
                    .note(Fault::lacking(format!("the font {id}")).warning(Code::MissingTexture, id));
            }
            Arc::new(font)
        })
    }

    /// Every pack adds to a font, and later glyphs win.
    fn add_font(&self, id: &Id, font: &mut Font) {
        if font.included.contains(id) || font.included.len() > 256 {
            return;
        }
        font.included.push(id.clone());
        for file in self.stack.all(&id.file("assets", "font", ".json")) {
            let providers = font
                .warnings
                .ok(file.json_or_warn(Code::BadPack))
                .map_or(Vec::new(), |parsed: FontFile| parsed.providers);
            for provider in providers.iter().filter(|provider| !is_optional(provider)) {
                match Provider::deserialize(provider) {
                    Ok(Provider::Bitmap { file, chars, ascent, height }) => {
                        let sheet = self
                            .textures
                            .get(&Id::new(file.as_str().trim_end_matches(".png")), &mut font.warnings);
                        font.glyphs.extend(cut_sheet(
                            &sheet,
                            &chars,
                            ascent.unwrap_or(7.0) / EM,
                            height.unwrap_or(EM) / EM,
                        ));
                    }
                    Ok(Provider::Space { advances }) => {
                        font.glyphs.extend(
                            advances
                                .into_iter()
                                .map(|(letter, pixels)| (letter, Glyph::Space { advance: pixels / EM })),
                        );
                    }
                    Ok(Provider::Reference { id }) => self.add_font(&id, font),
                    Ok(Provider::Unihex(provider)) => {
                        font.unihex.push(UnihexFont::new(Arc::clone(&self.stack), provider))
                    }
                    Ok(Provider::Other) => {}
                    Err(error) => font.warnings.note(file.fault(error).warning(Code::BadPack, file.name())),
                }
            }
        }
    }
}

/// Whether a provider is only for the game's "Force Unicode Font" option or the like.
pub(super) fn is_optional(provider: &Json) -> bool {
    provider["filter"].as_object().is_some_and(|filter| filter.values().any(|wanted| wanted == true))
}

/// Blank cells give no glyph, so that they do not displace a space.
fn cut_sheet(sheet: &Arc<Texture>, rows: &[String], ascent: f32, height: f32) -> Vec<(char, Glyph)> {
    let image = &sheet.image;
    let columns = rows.first().map_or(0, |row| row.chars().count()).max(1) as u32;
    let (width, depth) = (image.width() / columns, image.height() / rows.len().max(1) as u32);
    let cells = (0..).zip(rows).flat_map(|(row, letters)| {
        (0..columns).zip(letters.chars()).map(move |(column, letter)| (letter, column * width, row * depth))
    });
    let glyph = |(letter, left, top): (char, u32, u32)| {
        let used = 1 + (0..width).rfind(|x| (0..depth).any(|y| image.get_pixel(left + x, top + y)[3] > 0))?;
        let size = glam::UVec2::from(image.dimensions()).as_vec2();
        let uvs = glam::UVec4::new(left, top, left + used, top + depth).as_vec4() / Vec4::from((size, size));
        let (used_width, aspect) = (used as f32 / width as f32, width as f32 / depth as f32);
        Some((
            letter,
            Glyph::Picture(Picture { texture: Arc::clone(sheet), uvs, used_width, aspect, ascent, height }),
        ))
    };
    cells.filter(|(letter, ..)| *letter != '\0').filter_map(glyph).collect()
}
