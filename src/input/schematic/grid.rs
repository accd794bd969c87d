//! A box of indices into a palette, with X changing fastest, then Z, then Y.

use glam::{I64Vec3, IVec3};

use crate::game::{BlockPos, Bounds};
use crate::input::nbt::Tag;
use crate::input::packing::{self, Word};
use crate::scene::cell_index;

pub(super) struct Grid<T> {
    pub(super) bounds: Bounds,
    /// Some formats number their entries, and may leave gaps.
    pub(super) palette: Vec<Option<T>>,
    /// Enough for `bounds`.
    pub(super) cells: Cells,
}

pub(super) enum Cells {
    Plain(Vec<u16>),
    Spanning { words: Vec<Word>, bits: usize },
}

impl<T: Copy> Grid<T> {
    /// The value at the position in the grid that is nearest to `pos`.
    pub(super) fn nearest(&self, pos: BlockPos) -> Option<T> {
        self.get(self.index(pos.clamp(self.bounds.min, self.bounds.max)))
    }

    /// Passes on each value in a section with its [`cell_index`]. Stops at one that the palette lacks.
    pub(super) fn for_each(&self, section: Bounds, mut visit: impl FnMut(usize, T)) -> Option<()> {
        let Some(part) = self.bounds.intersection(section) else { return Some(()) };
        for start in Bounds::new(part.min, part.max.with_x(part.min.x)).positions() {
            let (cell, index) = (cell_index(start), self.index(start));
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
        let (offset, size) = ((pos - self.bounds.min).as_i64vec3(), self.bounds.size().as_i64vec3());
        ((offset.y * size.z + offset.z) * size.x + offset.x) as usize
    }

    #[inline]
    fn get(&self, index: usize) -> Option<T> {
        *self.palette.get(match &self.cells {
            Cells::Plain(cells) => cells[index].into(),
            Cells::Spanning { words, bits } => packing::spanning(words, *bits, index),
        })?
    }
}

/// The box of `size` blocks from `min`, or `None` if it has none.
pub(super) fn sized(min: I64Vec3, size: I64Vec3) -> Result<Option<Bounds>, String> {
    if size.min_element() == 0 {
        return Ok(None);
    }
    let admit = |corner: I64Vec3| Bounds::admit(IVec3::try_from(corner).ok()?).ok();
    let corners = admit(min).zip(admit(min + size - 1)).filter(|_| size.min_element() > 0);
    let refusal = || format!("a size of {} at {min} is out of range", describe(size));
    corners.map(|(min, max)| Some(Bounds { min, max })).ok_or_else(refusal)
}

/// The box that a `Width`, `Height` and `Length` give. They are shorts, but without a sign.
pub(super) fn declared(root: Tag) -> Result<Option<Bounds>, String> {
    let side = |key| {
        let number = root.get(key).and_then(Tag::int).ok_or(format!("`{key}` is missing or not a number"))?;
        Ok::<_, String>(if number < 0 { number & 0xFFFF } else { number.min(i32::MAX.into()) })
    };
    sized(I64Vec3::ZERO, I64Vec3::new(side("Width")?, side("Height")?, side("Length")?))
}

/// How many blocks a box holds, which a declared size can put beyond any array's length.
pub(super) fn volume(bounds: Bounds) -> u128 {
    bounds.size().to_array().map(|side| side as u128).iter().product()
}

/// Checks the length of the array `key` against what the size of `bounds` calls for.
pub(super) fn check_length(key: &str, found: usize, needed: u128, bounds: Bounds) -> Result<(), String> {
    let size = describe(bounds.size().into());
    let refusal = || format!("`{key}` has {found} entries, but a size of {size} needs {needed}");
    (found as u128 == needed).then_some(()).ok_or_else(refusal)
}

fn describe(size: I64Vec3) -> String {
    format!("{} × {} × {}", size.x, size.y, size.z)
}
