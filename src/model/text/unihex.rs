//! Unihex fonts, which is how the game has its Unifont: a line of hexadecimal digits for each letter.

use std::sync::{Arc, OnceLock};

use glam::Vec4;
use image::{Rgba, RgbaImage};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value as Json;

use super::font::{EM, Glyph, Picture};
use crate::file::{Limit, zip};
use crate::game::Id;
use crate::memo::Memo;
use crate::pack::Stack;
use crate::texture::Texture;

const ROWS: usize = 16;
/// The widest glyph, in pixels. Two of its pixels make one of the font's.
const MAX_WIDTH: u32 = 32;
/// A sheet holds a square of this many letters a side, whose numbers follow each other.
const SHEET_CELLS: u32 = 16;

#[derive(Deserialize)]
pub(super) struct Provider {
    hex_file: Id,
    #[serde(default)]
    size_overrides: Vec<SizeOverride>,
}

/// Letters that all take the same columns, whatever they draw on.
#[derive(Deserialize)]
struct SizeOverride {
    from: char,
    to: char,
    left: u32,
    right: u32,
}

/// Each row has its leftmost pixel in its highest bit.
type Bitmap = [u32; ROWS];

/// Its file is large, and is read only when a letter is in no other provider.
pub(super) struct UnihexFont {
    stack: Arc<Stack>,
    provider: Provider,
    bitmaps: OnceLock<FxHashMap<u32, Bitmap>>,
    sheets: Memo<u32, Arc<Texture>>,
}

impl UnihexFont {
    pub(super) fn new(stack: Arc<Stack>, provider: Provider) -> Self {
        Self { stack, provider, bitmaps: OnceLock::new(), sheets: Memo::default() }
    }

    /// The game's jar has an empty file in the place of these, which launchers download apart.
    pub(super) fn of_launcher(stack: &Arc<Stack>, font: &Id) -> Vec<Self> {
        let bytes = stack.launcher_asset(&format!("{}/font/{}.json", font.namespace(), font.path()));
        let file: Json = bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
        let providers = file["providers"].as_array().into_iter().flatten();
        let usual = providers.filter(|provider| !super::font::is_optional(provider));
        let parsed = usual.filter_map(|provider| Provider::deserialize(provider).ok());
        parsed.map(|provider| Self::new(Arc::clone(stack), provider)).collect()
    }

    pub(super) fn glyph(&self, letter: char) -> Option<Glyph> {
        let bitmap = self.bitmaps().get(&letter.into())?;
        let Some((left, right)) = self.columns(letter, bitmap) else {
            return Some(Glyph::Space { advance: 0.5 });
        };
        let (sheet, cell) = (u32::from(letter) / SHEET_CELLS.pow(2), u32::from(letter) % SHEET_CELLS.pow(2));
        let texture = self.sheets.get(&sheet, || Arc::new(self.draw_sheet(sheet)));

        let (column, row) = ((cell % SHEET_CELLS) as f32, (cell / SHEET_CELLS) as f32);
        let [start, end] = [left, right + 1].map(|pixels| column + pixels as f32 / MAX_WIDTH as f32);
        Some(Glyph::Picture(Picture {
            texture,
            uvs: Vec4::new(start, row, end, row + 1.0) / SHEET_CELLS as f32,
            used_width: (right + 1 - left) as f32 / ROWS as f32,
            aspect: 1.0,
            ascent: 7.0 / EM,
            height: 1.0,
        }))
    }

    /// The first and the last column that a letter takes. `None` if it is blank.
    fn columns(&self, letter: char, bitmap: &Bitmap) -> Option<(u32, u32)> {
        let mut overrides = self.provider.size_overrides.iter();
        let drawn = bitmap.iter().fold(0, |all, row| all | row);
        match overrides.find(|size| (size.from..=size.to).contains(&letter)) {
            Some(size) if size.left <= size.right && size.right < MAX_WIDTH => Some((size.left, size.right)),
            _ => (drawn != 0).then(|| (drawn.leading_zeros(), MAX_WIDTH - 1 - drawn.trailing_zeros())),
        }
    }

    fn draw_sheet(&self, sheet: u32) -> Texture {
        let (bitmaps, first) = (self.bitmaps(), sheet * SHEET_CELLS.pow(2));
        let pixel = |x: u32, y: u32| {
            let bitmap = bitmaps.get(&(first + y / ROWS as u32 * SHEET_CELLS + x / MAX_WIDTH));
            let is_set = bitmap.is_some_and(|rows| rows[y as usize % ROWS] << (x % MAX_WIDTH) >> 31 == 1);
            Rgba([255, 255, 255, if is_set { 255 } else { 0 }])
        };
        let image = RgbaImage::from_fn(SHEET_CELLS * MAX_WIDTH, SHEET_CELLS * ROWS as u32, pixel);
        let name = self.provider.hex_file.as_str().trim_end_matches(".zip");
        Texture::still(Id::new(&format!("{name}/page_{sheet:02x}")), image)
    }

    /// A file that is missing or damaged has none.
    fn bitmaps(&self) -> &FxHashMap<u32, Bitmap> {
        self.bitmaps.get_or_init(|| {
            let name = format!("{}/{}", self.provider.hex_file.namespace(), self.provider.hex_file.path());
            let in_pack = self.stack.find(&format!("assets/{name}")).and_then(|file| file.read().ok());
            let zip = in_pack.or_else(|| self.stack.launcher_asset(&name)).unwrap_or_default();
            let text = zip::unpack(&zip, |name| name.ends_with(b".hex"), Limit::HEX_FONT).unwrap_or_default();
            String::from_utf8_lossy(&text).lines().filter_map(parse_line).collect()
        })
    }
}

/// `0041:0000000018242442427E424242420000`.
fn parse_line(line: &str) -> Option<(u32, Bitmap)> {
    let (number, digits) = line.trim().split_once(':')?;
    let row_digits = Some(digits.len() / ROWS).filter(|count| [2, 4, 6, 8].contains(count))?;
    let mut bitmap = [0; ROWS];
    for (index, row) in bitmap.iter_mut().enumerate() {
        let bits = u32::from_str_radix(digits.get(index * row_digits..(index + 1) * row_digits)?, 16).ok()?;
        *row = bits << (MAX_WIDTH as usize - 4 * row_digits);
    }
    Some((u32::from_str_radix(number, 16).ok()?, bitmap))
}
