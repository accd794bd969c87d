//! A box of indices into a palette, with X changing fastest, then Z, then Y.

use glam::{I64Vec3, IVec3};

use crate::game::{BlockPos, Bounds};
use crate::input::nbt::NbtTag;
use crate::input::packing::{self, NbtLong};
use crate::scene::cell_index;

pub(super) struct PaletteGrid<T> {
    pub(super) bounds: Bounds,
    /// Some formats number their entries, and may leave gaps.
    pub(super) palette: Vec<Option<T>>,
    /// Enough for `bounds`.
    pub(super) cells: PaletteIndices,
}

pub(super) enum PaletteIndices {
    Plain(Vec<u16>),
    Spanning { words: Vec<NbtLong>, bits: usize },
}

impl<T: Copy> PaletteGrid<T> {
    /// The value at the position in the grid that is nearest to `pos`.
    pub(super) fn nearest(&self, pos: BlockPos) -> Option<T> {
        self.get(self.index(pos.clamp(self.bounds.min, self.bounds.max)))
    }

    /// Passes on each value in a section with its [`cell_index`]. Stops at one that the palette
    /// lacks.
    pub(super) fn visit_section(
        &self,
        section: Bounds,
        mut visit: impl FnMut(usize, T),
    ) -> Option<()> {
        let Some(part) = self.bounds.intersection(section) else {
            return Some(());
        };
        let row_starts = Bounds::new(part.min, part.max.with_x(part.min.x));
        for start in row_starts.positions() {
            let cell = cell_index(start);
            let index = self.index(start);
            for step in 0..part.size().x as usize {
                visit(cell + step, self.get(index + step)?);
            }
        }
        Some(())
    }

    /// Whether the palette has an entry for every cell.
    pub(super) fn is_within_palette(&self) -> bool {
        (0..volume(self.bounds) as usize).all(|index| self.get(index).is_some())
    }

    fn index(&self, pos: BlockPos) -> usize {
        let offset = (pos - self.bounds.min).as_i64vec3();
        let size = self.bounds.size().as_i64vec3();
        ((offset.y * size.z + offset.z) * size.x + offset.x) as usize
    }

    #[inline]
    fn get(&self, index: usize) -> Option<T> {
        let entry: usize = match &self.cells {
            PaletteIndices::Plain(cells) => cells[index].into(),
            PaletteIndices::Spanning { words, bits } => packing::spanning(words, *bits, index),
        };
        *self.palette.get(entry)?
    }
}

/// The box of `size` blocks from `min`, or `None` if it has none.
pub(super) fn bounds_from_size(min: I64Vec3, size: I64Vec3) -> Result<Option<Bounds>, String> {
    if size.min_element() == 0 {
        return Ok(None);
    }
    match (checked_position(min), checked_position(min + size - 1)) {
        (Some(min), Some(max)) if size.min_element() > 0 => Ok(Some(Bounds { min, max })),
        _ => Err(format!(
            "a size of {} at {min} is out of range",
            format_size(size)
        )),
    }
}

fn checked_position(pos: I64Vec3) -> Option<BlockPos> {
    let pos = IVec3::try_from(pos).ok()?;
    Bounds::check_position(pos).ok()
}

/// The box that a `Width`, `Height` and `Length` give.
pub(super) fn declared_bounds(root: NbtTag) -> Result<Option<Bounds>, String> {
    let width = side_length(root, "Width")?;
    let height = side_length(root, "Height")?;
    let length = side_length(root, "Length")?;
    bounds_from_size(I64Vec3::ZERO, I64Vec3::new(width, height, length))
}

/// It is a short, but without a sign.
fn side_length(root: NbtTag, key: &str) -> Result<i64, String> {
    match root.get(key).and_then(NbtTag::int) {
        Some(number) if number < 0 => Ok(number & 0xFFFF),
        Some(number) => Ok(number.min(i32::MAX.into())),
        None => Err(format!("`{key}` is missing or not a number")),
    }
}

/// How many blocks a box holds, which a declared size can put beyond any array's length.
pub(super) fn volume(bounds: Bounds) -> u128 {
    let IVec3 { x, y, z } = bounds.size();
    x as u128 * y as u128 * z as u128
}

/// Checks the length of the array `key` against what the size of `bounds` calls for.
pub(super) fn check_length(
    key: &str,
    found: usize,
    needed: u128,
    bounds: Bounds,
) -> Result<(), String> {
    if found as u128 == needed {
        return Ok(());
    }
    let size = format_size(bounds.size().into());
    Err(format!(
        "`{key}` has {found} entries, but a size of {size} needs {needed}"
    ))
}

fn format_size(size: I64Vec3) -> String {
    format!("{} × {} × {}", size.x, size.y, size.z)
}
