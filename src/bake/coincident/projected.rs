//! A quad as seen along the normal that it shares with the quads parallel to it.

use glam::{Vec2, Vec3};

use super::{GAP, LiftedQuad};
use crate::texture::Opacity;

/// Faces nearer than this count as being in one plane.
pub(super) const NEAR: f32 = 0.9 * GAP;
/// An overlap narrower than this is a shared edge.
pub(super) const MARGIN: f32 = 1e-5;

#[derive(Clone)]
pub(super) struct ProjectedQuad {
    pub(super) lifted: LiftedQuad,
    /// Its place among the model's quads.
    pub(super) order: usize,
    /// 1 if it faces along the shared normal, and −1 if against.
    pub(super) facing: f32,
    pub(super) depth: f32,
    pub(super) area: f32,
    outline: [Vec2; 4],
    pub(super) min: Vec2,
    pub(super) max: Vec2,
}

impl ProjectedQuad {
    pub(super) fn new(lifted: LiftedQuad, order: usize, normal: Vec3) -> Self {
        let (across, along) = normal.any_orthonormal_pair();
        let corners = lifted.quad.corners;
        let signed_area = lifted.quad.area_vector().dot(normal);
        let outline @ [a, b, c, d] =
            corners.map(|corner| Vec2::new(corner.dot(across), corner.dot(along)));
        Self {
            lifted,
            order,
            facing: signed_area.signum(),
            depth: corners[0].dot(normal),
            area: signed_area.abs(),
            outline,
            min: a.min(b).min(c).min(d),
            max: a.max(b).max(c).max(d),
        }
    }

    pub(super) fn is_double_sided(&self) -> bool {
        self.lifted.quad.material.double_sided
    }

    pub(super) fn is_level_with(&self, other: &Self) -> bool {
        (self.depth - other.depth).abs() < NEAR
    }

    /// Whether the two can show together, and share some area.
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        let shared_bounds = self.max.min(other.max) - self.min.max(other.min);
        if !self.lifted.variant.can_show_with(other.lifted.variant)
            || shared_bounds.min_element() < MARGIN
        {
            return false;
        }
        let separates = |axis: Vec2| {
            let (own_start, own_end) = self.span_along(axis);
            let (other_start, other_end) = other.span_along(axis);
            own_end.min(other_end) - own_start.max(other_start) < MARGIN
        };
        !self
            .edge_normals()
            .chain(other.edge_normals())
            .any(separates)
    }

    fn span_along(&self, axis: Vec2) -> (f32, f32) {
        let [a, b, c, d] = self.outline.map(|point| point.dot(axis));
        (a.min(b).min(c).min(d), a.max(b).max(c).max(d))
    }

    fn edge_normals(&self) -> impl Iterator<Item = Vec2> {
        let edges = (0..4).map(|corner| self.outline[(corner + 1) % 4] - self.outline[corner]);
        edges.filter_map(|edge| edge.perp().try_normalize())
    }

    /// Whether `other` is this quad's other side. A mirrored picture counts if it has holes, as
    /// through them a path tracer would show both pictures at once.
    pub(super) fn has_as_back(&self, other: &Self) -> bool {
        let (front, back) = (&self.lifted.quad, &other.lifted.quad);
        let is_candidate = self.facing != other.facing
            && self.is_level_with(other)
            && self.lifted.variant == other.lifted.variant
            && front.material == back.material
            && front.tint == back.tint;
        if !is_candidate {
            return false;
        }
        let twin_of = |corner: Vec3| {
            back.corners
                .iter()
                .position(|twin| corner.abs_diff_eq(*twin, NEAR))
        };
        let [Some(a), Some(b), Some(c), Some(d)] = front.corners.map(twin_of) else {
            return false;
        };
        let twins = [a, b, c, d];
        let has_same_uv =
            |own: usize, theirs: usize| front.uvs[own].abs_diff_eq(back.uvs[theirs], 1e-4);
        let is_same_picture = (0..4).all(|corner| has_same_uv(corner, twins[corner]));
        let has_same_texels = || (0..4).all(|own| (0..4).any(|theirs| has_same_uv(own, theirs)));
        is_same_picture || has_same_texels() && front.opacity() != Opacity::Opaque
    }
}
