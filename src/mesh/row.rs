//! Finding the cells of a row that may show, with a bit for each cell.

use crate::bake::CellClass;
use crate::game::Direction;

/// The 18 cells of a padded row.
const LANE: u32 = (1 << 18) - 1;
const WET_SHIFT: u32 = 20;
const ALWAYS_VISITED_SHIFT: u32 = 40;

/// The [`CellClass`] of each cell of a row along X: a lane of bits for each of its three fields.
#[derive(Clone, Copy)]
pub(super) struct RowClasses(pub(super) u64);

impl RowClasses {
    /// The bits of a row whose first cell has `class`.
    pub(super) fn bits_of(class: CellClass) -> u64 {
        u64::from(class.is_opaque)
            | u64::from(class.is_wet) << WET_SHIFT
            | u64::from(class.is_always_visited) << ALWAYS_VISITED_SHIFT
    }

    #[inline]
    fn opaque(self) -> u32 {
        self.0 as u32 & LANE
    }

    #[inline]
    fn wet(self) -> u32 {
        (self.0 >> WET_SHIFT) as u32 & LANE
    }

    #[inline]
    fn always_visited(self) -> u32 {
        (self.0 >> ALWAYS_VISITED_SHIFT) as u32
    }

    /// The row as the cells `step` along X from it see it.
    #[inline]
    pub(super) fn shifted(self, step: i32) -> Self {
        Self(self.0.rotate_right(step as u32))
    }
}

/// Which cells of a row may show, and on which sides.
pub(super) struct RowVisibility {
    /// The cells that are not air.
    filled: u32,
    visible: u32,
    /// The wet cells whose liquid may show.
    liquid: u32,
    /// For each direction, the cells whose neighbour there is no opaque cube.
    open: [u32; 6],
}

impl RowVisibility {
    /// `neighbours` are in the order of [`Direction::ALL`], and `wanted` has the cells to be drawn.
    #[inline]
    pub(super) fn new(
        row: RowClasses,
        neighbours: [RowClasses; 6],
        wanted: u32,
        has_one_liquid: bool,
    ) -> Self {
        let open = neighbours.map(|neighbour| !neighbour.opaque());
        let mut exposed = 0;
        let mut submerged = neighbours[Direction::Up as usize].wet();
        for neighbour in neighbours {
            exposed |= !neighbour.opaque();
            submerged &= neighbour.wet() | neighbour.opaque();
        }
        // Where two liquids meet, a wet neighbour does not always hide a wet cell.
        let liquid = if has_one_liquid {
            row.wet() & !submerged
        } else {
            row.wet()
        };
        Self {
            filled: (row.opaque() | row.wet() | row.always_visited()) & wanted,
            visible: (row.opaque() & exposed | liquid | row.always_visited()) & wanted,
            liquid,
            open,
        }
    }

    #[inline]
    pub(super) fn block_count(&self) -> u64 {
        self.filled.count_ones().into()
    }

    /// Their X in the section.
    #[inline]
    pub(super) fn visible_cells(&self) -> impl Iterator<Item = i32> + use<> {
        set_bits(self.visible).map(|bit| bit as i32 - 1)
    }

    #[inline]
    pub(super) fn may_show_liquid(&self, x: i32) -> bool {
        self.liquid >> (x + 1) & 1 == 1
    }

    /// The sides of a cell whose neighbours are not opaque cubes.
    #[inline]
    pub(super) fn open_sides(&self, x: i32) -> DirectionSet {
        let mut sides = 0;
        for (side, cells) in self.open.iter().enumerate() {
            sides |= (cells >> (x + 1) & 1) << side;
        }
        DirectionSet(sides)
    }
}

#[derive(Clone, Copy)]
pub(super) struct DirectionSet(u32);

impl DirectionSet {
    #[inline]
    pub(super) fn iter(self) -> impl Iterator<Item = Direction> {
        set_bits(self.0).map(|side| Direction::ALL[side as usize])
    }
}

/// The positions of the set bits, lowest first.
#[inline]
fn set_bits(mut bits: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        if bits == 0 {
            return None;
        }
        let lowest = bits.trailing_zeros();
        bits &= bits - 1;
        Some(lowest)
    })
}
