//! Unihex fonts, such as the game's Unifont: a line of hexadecimal digits for each letter.

use std::sync::{Arc, OnceLock};

use glam::Vec4;
use image::{Rgba, RgbaImage};
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::glyph::{EM, Glyph, GlyphBitmap};
use crate::file::{FileSizeLimit, zip};
use crate::game::Id;
use crate::memo::Memo;
use crate::pack::PackStack;
use crate::texture::Texture;

const ROWS: usize = 16;
/// The widest glyph, in pixels. Two of its pixels make one of the font's.
const MAX_WIDTH: u32 = 32;
/// A sheet holds a square of this many letters a side, whose numbers follow each other.
const SHEET_CELLS: u32 = 16;
const LETTERS_PER_SHEET: u32 = SHEET_CELLS * SHEET_CELLS;

#[derive(Deserialize)]
pub(super) struct UnihexProvider {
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
    stack: Arc<PackStack>,
    provider: UnihexProvider,
    bitmaps: OnceLock<FxHashMap<u32, Bitmap>>,
    sheets: Memo<u32, Arc<Texture>>,
}

impl UnihexFont {
    pub(super) fn new(stack: Arc<PackStack>, provider: UnihexProvider) -> Self {
        Self {
            stack,
            provider,
            bitmaps: OnceLock::new(),
            sheets: Memo::default(),
        }
    }

    pub(super) fn glyph(&self, letter: char) -> Option<Glyph> {
        let bitmap = self.bitmaps().get(&letter.into())?;
        let Some((left, right)) = self.columns(letter, bitmap) else {
            return Some(Glyph::Space { advance: 0.5 });
        };
        let sheet = u32::from(letter) / LETTERS_PER_SHEET;
        let texture = self.sheets.get(&sheet, || Arc::new(self.draw_sheet(sheet)));

        let cell = u32::from(letter) % LETTERS_PER_SHEET;
        let column = (cell % SHEET_CELLS) as f32;
        let row = (cell / SHEET_CELLS) as f32;
        let start = column + left as f32 / MAX_WIDTH as f32;
        let end = column + (right + 1) as f32 / MAX_WIDTH as f32;
        Some(Glyph::Bitmap(GlyphBitmap {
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
        if let Some(size) = overrides.find(|size| (size.from..=size.to).contains(&letter))
            && size.left <= size.right
            && size.right < MAX_WIDTH
        {
            return Some((size.left, size.right));
        }
        let drawn = bitmap.iter().fold(0, |all, row| all | row);
        if drawn == 0 {
            return None;
        }
        Some((
            drawn.leading_zeros(),
            MAX_WIDTH - 1 - drawn.trailing_zeros(),
        ))
    }

    fn draw_sheet(&self, sheet: u32) -> Texture {
        let bitmaps = self.bitmaps();
        let pixel = |x: u32, y: u32| {
            let cell = y / ROWS as u32 * SHEET_CELLS + x / MAX_WIDTH;
            let bitmap = bitmaps.get(&(sheet * LETTERS_PER_SHEET + cell));
            let row = bitmap.map_or(0, |rows| rows[y as usize % ROWS]);
            let bit = MAX_WIDTH - 1 - x % MAX_WIDTH;
            let is_set = (row >> bit) & 1 == 1;
            Rgba([255, 255, 255, if is_set { 255 } else { 0 }])
        };
        let image = RgbaImage::from_fn(SHEET_CELLS * MAX_WIDTH, SHEET_CELLS * ROWS as u32, pixel);
        let name = self.provider.hex_file.as_str().trim_end_matches(".zip");
        Texture::still(Id::new(&format!("{name}/page_{sheet:02x}")), image)
    }

    /// A file that is missing or damaged has none.
    fn bitmaps(&self) -> &FxHashMap<u32, Bitmap> {
        self.bitmaps.get_or_init(|| {
            let zip = self.read_zip().unwrap_or_default();
            let text = zip::concatenate_files(
                &zip,
                |name| name.ends_with(b".hex"),
                FileSizeLimit::HEX_FONT,
            )
            .unwrap_or_default();
            String::from_utf8_lossy(&text)
                .lines()
                .filter_map(parse_line)
                .collect()
        })
    }

    fn read_zip(&self) -> Option<Vec<u8>> {
        let id = &self.provider.hex_file;
        let name = format!("{}/{}", id.namespace(), id.path());
        if let Some(file) = self.stack.find(&format!("assets/{name}"))
            && let Ok(bytes) = file.read()
        {
            return Some(bytes);
        }
        self.stack.launcher_asset(&name)
    }
}

/// `0041:0000000018242442427E424242420000`.
fn parse_line(line: &str) -> Option<(u32, Bitmap)> {
    let (number, digits) = line.trim().split_once(':')?;
    let digits_per_row = digits.len() / ROWS;
    if !matches!(digits_per_row, 2 | 4 | 6 | 8) {
        return None;
    }
    let unused_bits = MAX_WIDTH as usize - 4 * digits_per_row;
    let mut bitmap = [0; ROWS];
    for (index, row) in bitmap.iter_mut().enumerate() {
        let start = index * digits_per_row;
        let row_digits = digits.get(start..start + digits_per_row)?;
        *row = u32::from_str_radix(row_digits, 16).ok()? << unused_bits;
    }
    Some((u32::from_str_radix(number, 16).ok()?, bitmap))
}
