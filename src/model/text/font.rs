//! Fonts: sheets of glyphs and widths of spaces.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use glam::{UVec2, Vec4};
use image::RgbaImage;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value as Json;

use super::glyph::{EM, Glyph, GlyphBitmap};
use super::unihex::{UnihexFont, UnihexProvider};
use crate::diagnostics::{Fault, WarningCode, Warnings};
use crate::game::Id;
use crate::memo::Memo;
use crate::pack::PackStack;
use crate::texture::{Texture, TextureCache};

const MAX_INCLUDED_FONTS: usize = 256;

/// The packs' fonts, each loaded once.
pub(in crate::model) struct Fonts {
    stack: Arc<PackStack>,
    textures: Arc<TextureCache>,
    loaded: Memo<Id, Arc<Font>>,
}

pub(in crate::model) struct Font {
    stack: Arc<PackStack>,
    glyphs: FxHashMap<char, Glyph>,
    unihex: Vec<UnihexFont>,
    /// Its own id and those that it includes, for any of which a launcher may have more.
    included: Vec<Id>,
    of_launcher: OnceLock<Vec<UnihexFont>>,
    pub(in crate::model) warnings: Warnings,
}

#[derive(Deserialize)]
struct FontFile {
    providers: Vec<Json>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum GlyphProvider {
    #[serde(alias = "minecraft:bitmap")]
    Bitmap {
        file: Id,
        chars: Vec<String>,
        ascent: Option<f32>,
        height: Option<f32>,
    },
    #[serde(alias = "minecraft:space")]
    Space { advances: BTreeMap<char, f32> },
    #[serde(alias = "minecraft:reference")]
    Reference { id: Id },
    #[serde(alias = "minecraft:unihex")]
    Unihex(UnihexProvider),
    /// A TrueType font has no sheet to map a quad to.
    #[serde(other)]
    Other,
}

impl Fonts {
    pub(super) fn new(stack: Arc<PackStack>, textures: Arc<TextureCache>) -> Self {
        Self {
            stack,
            textures,
            loaded: Memo::default(),
        }
    }

    pub(in crate::model) fn get(&self, id: &Id) -> Arc<Font> {
        self.loaded.get(id, || Arc::new(self.load(id)))
    }

    fn load(&self, id: &Id) -> Font {
        let mut font = Font {
            stack: Arc::clone(&self.stack),
            glyphs: FxHashMap::default(),
            unihex: Vec::new(),
            included: Vec::new(),
            of_launcher: OnceLock::new(),
            warnings: Warnings::default(),
        };
        self.include(id, &mut font);
        if font.glyphs.is_empty() && font.unihex.is_empty() && font.warnings.is_empty() {
            let fault = Fault::lacking(format!("the font {id}"));
            font.warnings
                .note(fault.warning(WarningCode::MissingTexture, id));
        }
        font
    }

    /// Every pack adds to a font, and later glyphs win.
    fn include(&self, id: &Id, font: &mut Font) {
        if font.included.contains(id) || font.included.len() > MAX_INCLUDED_FONTS {
            return;
        }
        font.included.push(id.clone());
        for file in self.stack.find_all(&id.file("assets", "font", ".json")) {
            let parsed = file.json_or_warn::<FontFile>(WarningCode::BadPack);
            let Some(parsed) = font.warnings.ok(parsed) else {
                continue;
            };
            for json in parsed.providers.iter().filter(|json| !is_optional(json)) {
                match GlyphProvider::deserialize(json) {
                    Ok(provider) => self.add_provider(provider, font),
                    Err(error) => {
                        let warning = file.fault(error).warning(WarningCode::BadPack, file.name());
                        font.warnings.note(warning);
                    }
                }
            }
        }
    }

    fn add_provider(&self, provider: GlyphProvider, font: &mut Font) {
        match provider {
            GlyphProvider::Bitmap {
                file,
                chars,
                ascent,
                height,
            } => {
                let id = Id::new(file.as_str().trim_end_matches(".png"));
                let sheet = self.textures.get(&id, &mut font.warnings);
                let ascent = ascent.unwrap_or(7.0) / EM;
                let height = height.unwrap_or(EM) / EM;
                font.add_sheet(&sheet, &chars, ascent, height);
            }
            GlyphProvider::Space { advances } => {
                for (letter, pixels) in advances {
                    let advance = pixels / EM;
                    font.glyphs.insert(letter, Glyph::Space { advance });
                }
            }
            GlyphProvider::Reference { id } => self.include(&id, font),
            GlyphProvider::Unihex(provider) => {
                let stack = Arc::clone(&self.stack);
                font.unihex.push(UnihexFont::new(stack, provider));
            }
            GlyphProvider::Other => {}
        }
    }
}

impl Font {
    pub(super) fn glyph(&self, letter: char) -> Option<Glyph> {
        if let Some(glyph) = self.glyphs.get(&letter) {
            return Some(glyph.clone());
        }
        let find_in = |fonts: &[UnihexFont]| fonts.iter().rev().find_map(|font| font.glyph(letter));
        find_in(&self.unihex)
            .or_else(|| find_in(self.of_launcher.get_or_init(|| self.read_launcher_fonts())))
    }

    /// The game's jar has an empty file in the place of these, which launchers download apart.
    fn read_launcher_fonts(&self) -> Vec<UnihexFont> {
        let mut fonts = Vec::new();
        for id in &self.included {
            let path = format!("{}/font/{}.json", id.namespace(), id.path());
            let Some(bytes) = self.stack.launcher_asset(&path) else {
                continue;
            };
            let file: Json = serde_json::from_slice(&bytes).unwrap_or_default();
            for json in file["providers"].as_array().into_iter().flatten() {
                if !is_optional(json)
                    && let Ok(provider) = UnihexProvider::deserialize(json)
                {
                    fonts.push(UnihexFont::new(Arc::clone(&self.stack), provider));
                }
            }
        }
        fonts
    }

    /// Blank cells give no glyph, so that they do not displace a space.
    fn add_sheet(&mut self, sheet: &Arc<Texture>, rows: &[String], ascent: f32, height: f32) {
        let columns = rows.first().map_or(0, |row| row.chars().count());
        let grid = UVec2::new(columns as u32, rows.len() as u32).max(UVec2::ONE);
        let sheet_size = UVec2::from(sheet.image.dimensions());
        let cell_size = sheet_size / grid;
        let uv_of = |pixel: UVec2| pixel.as_vec2() / sheet_size.as_vec2();
        for (row, letters) in (0..).zip(rows) {
            for (column, letter) in (0..grid.x).zip(letters.chars()) {
                if letter == '\0' {
                    continue;
                }
                let corner = UVec2::new(column, row) * cell_size;
                let Some(width) = drawn_width(&sheet.image, corner, cell_size) else {
                    continue;
                };
                let bitmap = GlyphBitmap {
                    texture: Arc::clone(sheet),
                    uvs: Vec4::from((uv_of(corner), uv_of(corner + cell_size.with_x(width)))),
                    used_width: width as f32 / cell_size.x as f32,
                    aspect: cell_size.x as f32 / cell_size.y as f32,
                    ascent,
                    height,
                };
                self.glyphs.insert(letter, Glyph::Bitmap(bitmap));
            }
        }
    }
}

/// In pixels, from a cell's left edge to the last column that is drawn on. `None` if it is blank.
fn drawn_width(image: &RgbaImage, corner: UVec2, size: UVec2) -> Option<u32> {
    let is_drawn = |x: u32, y: u32| image.get_pixel(corner.x + x, corner.y + y)[3] > 0;
    let last = (0..size.x).rfind(|&x| (0..size.y).any(|y| is_drawn(x, y)))?;
    Some(last + 1)
}

/// Whether a provider is only for the game's "Force Unicode Font" option or the like.
fn is_optional(provider: &Json) -> bool {
    provider["filter"]
        .as_object()
        .is_some_and(|filter| filter.values().any(|wanted| wanted == true))
}
