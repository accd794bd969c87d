//! A set of the cells of one section.

use crate::game::{BlockPos, Bounds, StateId};
use crate::scene::{PalettedArray, cell_index};

/// A row of bits along X for each Y and Z, in the order of [`cell_index`].
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct CellSet(pub(crate) [u16; 256]);

impl CellSet {
    pub(crate) const NONE: Self = Self([0; 256]);
    pub(crate) const ALL: Self = Self([u16::MAX; 256]);

    /// `part` lies within one section.
    pub(crate) fn within(part: Bounds) -> Self {
        let mut cells = Self::NONE;
        for y in part.min.y..=part.max.y {
            let first = row_index(part.min.with_y(y));
            let last = row_index(part.max.with_y(y));
            cells.0[first..=last].fill(row_mask(part));
        }
        cells
    }

    /// Those whose block passes `test`.
    pub(super) fn matching(
        blocks: &PalettedArray<StateId, 4096>,
        test: impl Fn(StateId) -> bool,
    ) -> Self {
        let matches = PaletteMatches::new(blocks.palette(), test);
        if !matches.any() {
            return Self::NONE;
        }
        if matches.all() {
            return Self::ALL;
        }
        let (rows, _) = blocks.cells().as_chunks::<16>();
        Self(std::array::from_fn(|row| matches.row_bits(&rows[row])))
    }

    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::NONE
    }

    pub(crate) fn contains(&self, pos: BlockPos) -> bool {
        let row = self.0[row_index(pos)];
        (row >> (pos.x & 15)) & 1 == 1
    }

    /// Each as its [`cell_index`].
    pub(crate) fn iter(&self) -> impl Iterator<Item = usize> {
        let rows = self.0.iter().enumerate();
        rows.flat_map(|(row, &bits)| set_bits(bits).map(move |x| (row << 4) | x))
    }

    pub(crate) fn retain(&mut self, mut is_kept: impl FnMut(usize) -> bool) {
        for (row, bits) in self.0.iter_mut().enumerate() {
            for x in set_bits(*bits) {
                if !is_kept((row << 4) | x) {
                    *bits &= !(1 << x);
                }
            }
        }
    }

    pub(super) fn intersection(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|row| self.0[row] & other.0[row]))
    }

    pub(crate) fn union(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|row| self.0[row] | other.0[row]))
    }

    pub(crate) fn without(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|row| self.0[row] & !other.0[row]))
    }
}

/// For each entry of a palette, 1 if it passes some test and 0 if not.
pub(super) struct PaletteMatches(Vec<u16>);

impl PaletteMatches {
    pub(super) fn new(palette: &[StateId], test: impl Fn(StateId) -> bool) -> Self {
        let bits = palette.iter().map(|&state| u16::from(test(state)));
        Self(bits.collect())
    }

    pub(super) fn any(&self) -> bool {
        self.0.contains(&1)
    }

    pub(super) fn all(&self) -> bool {
        !self.0.contains(&0)
    }

    /// A bit for each of a row's palette indices, with the first lowest.
    #[inline]
    pub(super) fn row_bits(&self, row: &[u16]) -> u16 {
        let mut bits = 0;
        for &index in row.iter().rev() {
            bits = (bits << 1) | self.0[usize::from(index)];
        }
        bits
    }
}

/// The positions of the bits that are set, lowest first.
fn set_bits(mut bits: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if bits == 0 {
            return None;
        }
        let lowest = bits.trailing_zeros();
        bits &= bits - 1;
        Some(lowest as usize)
    })
}

/// Which of its section's 256 rows holds `pos`.
pub(super) fn row_index(pos: BlockPos) -> usize {
    cell_index(pos) >> 4
}

/// The bits of a row that `part`, which lies within one chunk, spans along X.
pub(super) fn row_mask(part: Bounds) -> u16 {
    (u16::MAX >> (16 - part.size().x)) << (part.min.x & 15)
}

/// The western end of each row of a box.
pub(super) fn row_starts(Bounds { min, max }: Bounds) -> impl Iterator<Item = BlockPos> {
    (min.y..max.y + 1)
        .flat_map(move |y| (min.z..max.z + 1).map(move |z| BlockPos::new(min.x, y, z)))
}
