//! What a block's neighbours do to its faces.

use glam::{IVec3, Vec3};

use super::padded_section::PaddedSection;
use crate::bake::{BakedFace, BakedModel, GAP, OcclusionMask};
use crate::game::random::RandomOffsetRange;
use crate::game::{BlockPos, Direction};
use crate::model::CullingRule;

const DIAGONALS: [IVec3; 4] = [
    IVec3::new(1, 0, 1),
    IVec3::new(1, 0, -1),
    IVec3::new(-1, 0, 1),
    IVec3::new(-1, 0, -1),
];

/// What a neighbour does to a face that it does not hide.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum NeighbourContact {
    None,
    /// The neighbour has a face in the same wall, so this one steps back.
    Inset,
    /// This face also stands for the neighbour's, from behind.
    Shared,
}

/// A block that may show, among its neighbours.
#[derive(Clone, Copy)]
pub(super) struct BlockInSection<'a> {
    pub(super) section: &'a PaddedSection<'a>,
    pub(super) model: &'a BakedModel,
    /// In the section.
    pub(super) cell: IVec3,
    /// The position in the world that decides its variant and biome colour.
    pub(super) anchor: BlockPos,
}

impl BlockInSection<'_> {
    #[inline]
    pub(super) fn model_at(&self, step: IVec3) -> &BakedModel {
        self.section.get(self.cell + step)
    }

    /// What becomes of a face that the neighbour on `side` can hide. `None` if it is hidden.
    #[inline]
    pub(super) fn cull(
        &self,
        face: &BakedFace,
        side: Direction,
        raw: bool,
    ) -> Option<NeighbourContact> {
        let neighbour = self.model_at(side.step());
        if neighbour.parts.is_empty() {
            return Some(NeighbourContact::None);
        }
        let theirs = neighbour.side(side.opposite());
        let wall = face
            .wall
            .as_ref()
            .filter(|wall| wall.side == side && !wall.touched.is_empty());
        let pixels = wall.map_or(OcclusionMask::FULL, |wall| wall.touched);
        if theirs.opaque.covers(pixels) {
            return None;
        }
        if self.model.rules.culling == neighbour.rules.culling {
            let are_both_whole = || {
                self.model.side(side).covered.intersection(theirs.covered) == OcclusionMask::FULL
            };
            match self.model.rules.culling {
                CullingRule::OwnKind(_) | CullingRule::SeeThrough
                    if theirs.covered.covers(pixels) =>
                {
                    return None;
                }
                CullingRule::Leaves(_) if !raw && wall.is_some() && are_both_whole() => {
                    return side.is_positive().then_some(NeighbourContact::Shared);
                }
                _ => {}
            }
        }
        Some(self.contact(face, raw))
    }

    /// Of two faces in one wall, that of an opaque cube stays where it is.
    #[inline]
    pub(super) fn contact(&self, face: &BakedFace, raw: bool) -> NeighbourContact {
        let Some(wall) = &face.wall else {
            return NeighbourContact::None;
        };
        if raw || self.model.class.is_opaque {
            return NeighbourContact::None;
        }
        let theirs = self.model_at(wall.side.step()).side(wall.side.opposite());
        if theirs.touched.intersection(wall.touched).is_empty() {
            NeighbourContact::None
        } else {
            NeighbourContact::Inset
        }
    }

    /// Two plants on a diagonal can slide into one plane, and then one steps aside.
    pub(super) fn plant_offset(&self, range: RandomOffsetRange, raw: bool) -> Vec3 {
        let own = range.at(self.anchor);
        let shares_plane = |step: IVec3| {
            let Some(theirs) = self.model_at(step).rules.random_offset else {
                return false;
            };
            let apart = theirs.at(self.anchor + step) - own;
            apart.cross(step.as_vec3()).y.abs() < GAP
        };
        let steps_aside = !raw && self.anchor.x & 1 == 1 && DIAGONALS.into_iter().any(shares_plane);
        if steps_aside {
            own + Vec3::X * 1.5 * GAP
        } else {
            own
        }
    }
}
