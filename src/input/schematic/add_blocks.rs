//! A `.schematic`'s `AddBlocks`: the high four bits of each id, two to a byte. Writers disagree on
//! which half of a byte comes first, and do not sign their files.

use std::cmp::Ordering;

use crate::input::nbt::NbtTag;
use crate::input::packing;

#[derive(Clone, Copy)]
pub(super) enum NibbleOrder {
    /// WorldEdit's, and that of the mods and plugins that follow it.
    LowFirst,
    /// MCEdit's and Schematica's.
    HighFirst,
}

impl NibbleOrder {
    /// The order of the file's writer, if it left its mark; else the one that gives likelier ids.
    pub(super) fn of(root: NbtTag, ids: &[u8], packed: &[u8]) -> Self {
        let [schematica, mcedit, world_edit] =
            root.pick(["SchematicaMapping", "BlockIDs", "WEOriginX"]);
        if schematica.is_some() || mcedit.is_some() {
            return Self::HighFirst;
        }
        // WorldEdit's array has a byte to spare when the blocks are even in number. Its tags alone
        // prove nothing, because MCEdit keeps them when it saves a file again.
        let has_world_edits_length = packed.len() == ids.len() / 2 + 1;
        if has_world_edits_length && (world_edit.is_some() || ids.len().is_multiple_of(2)) {
            return Self::LowFirst;
        }
        let low_first = Self::LowFirst.implausibility(ids, packed);
        let high_first = Self::HighFirst.implausibility(ids, packed);
        match low_first.cmp(&high_first) {
            Ordering::Less => Self::LowFirst,
            Ordering::Equal if world_edit.is_some() => Self::LowFirst,
            _ => Self::HighFirst,
        }
    }

    /// Past the end of `packed`, it is 0.
    pub(super) fn nibble(self, packed: &[u8], index: usize) -> u8 {
        match self {
            _ if index / 2 >= packed.len() => 0,
            Self::LowFirst => packing::nibble(packed, index),
            Self::HighFirst => packing::nibble(packed, index ^ 1),
        }
    }

    /// The wrong order gives each block its neighbour's high bits, which makes several ids out of
    /// one and blocks out of air. This counts the distinct ids, and then the cells that might be
    /// such air.
    fn implausibility(self, ids: &[u8], packed: &[u8]) -> (usize, usize) {
        let mut is_used = [false; 1 << 12];
        let mut changed_air = 0;
        for (index, &low) in ids.iter().enumerate() {
            let high = self.nibble(packed, index);
            is_used[usize::from(high) << 8 | usize::from(low)] = true;
            if low == 0 && high != 0 {
                changed_air += 1;
            }
        }
        let distinct_ids = is_used.iter().filter(|&&is_used| is_used).count();
        (distinct_ids, changed_air)
    }
}
