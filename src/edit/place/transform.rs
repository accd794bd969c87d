//! Where a structure lands, and which way it faces.

use glam::{DVec3, IVec3};

use crate::game::{BlockPos, Bounds, Orientation};

/// A turn about the middle of the block at 0,0,0, and then a translation.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct StructureTransform {
    pub(super) orientation: Orientation,
    translation: IVec3,
}

impl StructureTransform {
    /// The transform that brings the lowest corner of `bounds`, once turned, to `corner`.
    pub(super) fn to_corner(bounds: Bounds, orientation: Orientation, corner: BlockPos) -> Self {
        let turn = Self {
            orientation,
            translation: IVec3::ZERO,
        };
        Self {
            orientation,
            translation: corner - turn.apply_to_bounds(bounds).min,
        }
    }

    pub(super) fn is_identity(self) -> bool {
        self == Self::default()
    }

    pub(super) fn inverse(self) -> Self {
        let orientation = self.orientation.inverse();
        Self {
            orientation,
            translation: -orientation.apply_to_offset(self.translation),
        }
    }

    pub(super) fn apply_to_block(self, pos: BlockPos) -> BlockPos {
        self.orientation.apply_to_offset(pos) + self.translation
    }

    pub(super) fn apply_to_bounds(self, bounds: Bounds) -> Bounds {
        Bounds::new(
            self.apply_to_block(bounds.min),
            self.apply_to_block(bounds.max),
        )
    }

    pub(super) fn apply_to_point(self, point: DVec3) -> DVec3 {
        let middle = DVec3::new(0.5, 0.0, 0.5);
        self.orientation.apply_to_vector(point - middle) + middle + self.translation.as_dvec3()
    }
}
