//! The content of a schematic or list, ready to be pasted.

use crate::game::{Bounds, StateId};
use crate::scene::{CachedLayer, SceneLayer, Section};

/// A file's content in its own coordinates, shared by all the entries that name it.
pub(super) struct Structure {
    pub(super) layer: CachedLayer,
    /// Around its blocks, air included.
    pub(super) bounds: Bounds,
    pub(super) bounds_with_entities: Bounds,
}

impl Structure {
    /// Whether it has air where `earlier` has a block, if both lie where their own coordinates say.
    pub(super) fn erases(&self, earlier: &Self) -> bool {
        let Some(shared) = self.bounds.intersection(earlier.bounds) else {
            return false;
        };
        for pos in earlier.layer.chunks(shared) {
            let (Ok(own), Ok(theirs)) = (self.layer.chunk(pos), earlier.layer.chunk(pos)) else {
                continue;
            };
            for (y, section) in &own.sections {
                if let Some(earlier_section) = theirs.sections.get(y)
                    && has_air_over_block(section, earlier_section)
                {
                    return true;
                }
            }
        }
        false
    }
}

fn has_air_over_block(later: &Section, earlier: &Section) -> bool {
    (0..4096)
        .any(|cell| later.blocks.get(cell) == StateId::AIR && !earlier.blocks.get(cell).is_air())
}
