//! A `.schematic`'s `AddBlocks`: the high four bits of each id, two to a byte. Writers disagree on
//! which half of a byte comes first, and do not sign their files.

use crate::input::nbt::Tag;
use crate::input::packing;

#[derive(Clone, Copy)]
pub(super) enum Order {
    /// WorldEdit's, and that of the mods and plugins that follow it.
    LowFirst,
    /// MCEdit's and Schematica's.
    HighFirst,
}

impl Order {
    /// The order of the file's writer, if it left its mark; else the one that gives likelier ids.
    pub(super) fn of(root: Tag, ids: &[u8], packed: &[u8]) -> Self {
        let [schematica, mcedit, world_edit] =
            root.pick(["SchematicaMapping", "BlockIDs", "WEOriginX"]).map(|tag| tag.is_some());
        // WorldEdit's array has a byte to spare when the blocks are even in number. Its tags alone
        // prove nothing, because MCEdit keeps them when it saves a file again.
        let has_world_edits_length = packed.len() == ids.len() / 2 + 1;
        if schematica || mcedit {
            return Self::HighFirst;
        } else if has_world_edits_length && (world_edit || ids.len().is_multiple_of(2)) {
            return Self::LowFirst;
        }
        let (likely, other) =
            if world_edit { (Self::LowFirst, Self::HighFirst) } else { (Self::HighFirst, Self::LowFirst) };
        if other.oddness(ids, packed) < likely.oddness(ids, packed) { other } else { likely }
    }

    /// Past the end of `packed`, it is 0.
    pub(super) fn nibble(self, packed: &[u8], index: usize) -> u8 {
        match self {
            _ if index / 2 >= packed.len() => 0,
            Self::LowFirst => packing::nibble(packed, index),
            Self::HighFirst => packing::nibble(packed, index ^ 1),
        }
    }

    /// The wrong order gives each block its neighbour's high bits, which makes several ids out of one
    /// and blocks out of air. This counts the distinct ids, and then the cells that might be such air.
    fn oddness(self, ids: &[u8], packed: &[u8]) -> (usize, usize) {
        let (mut is_used, mut changed_air) = ([false; 1 << 12], 0);
        for (index, &low) in ids.iter().enumerate() {
            let high = self.nibble(packed, index);
            is_used[usize::from(high) << 8 | usize::from(low)] = true;
            if low == 0 && high != 0 {
                changed_air += 1;
            }
        }
        (is_used.iter().filter(|&&is_used| is_used).count(), changed_air)
    }
}
