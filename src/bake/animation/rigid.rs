//! Finding the turn, shift and scale that carry a quad through its samples.

use glam::{Affine3A, DMat3, DVec3, Mat3, Quat, Vec3, Vec4};

use crate::bake::AnimatedProperty;

/// How far from where it was sampled a corner may end up, in blocks.
const TOLERANCE: f32 = 1e-4;

/// For each sample, the transform from the first.
pub(super) struct RigidMotion(Vec<Affine3A>);

impl RigidMotion {
    /// `path` has a quad's corners in each sample. `None` if the quad changes its shape.
    pub(super) fn fit(path: &[[Vec3; 4]]) -> Option<Self> {
        let from_start = local_axes(*path.first()?)?.inverse();
        let transforms = path
            .iter()
            .map(|&corners| Some(local_axes(corners)? * from_start));
        let motion = Self(transforms.collect::<Option<_>>()?);
        motion.carries(path).then_some(motion)
    }

    pub(super) fn carries(&self, path: &[[Vec3; 4]]) -> bool {
        self.0.iter().zip(path).all(|(transform, sampled)| {
            let moved = path[0].map(|corner| transform.transform_point3(corner));
            (0..4).all(|corner| moved[corner].abs_diff_eq(sampled[corner], TOLERANCE))
        })
    }

    /// The point that moves least, such as one on a hinge; of several, the nearest to `center`.
    /// With its origin there, a node also turns truly between two keys.
    pub(super) fn pivot(&self, center: Vec3) -> Vec3 {
        let (mut normal, mut target) = (DMat3::IDENTITY * 1e-6, DVec3::ZERO);
        for transform in &self.0 {
            let stretch = Mat3::from(transform.matrix3).as_dmat3() - DMat3::IDENTITY;
            normal += stretch.transpose() * stretch;
            target +=
                stretch.transpose() * (center - transform.transform_point3(center)).as_dvec3();
        }
        let shift = (normal.inverse() * target).as_vec3();
        // Something that drifts and barely turns has no hinge nearby.
        if shift.length() < 16.0 {
            center + shift
        } else {
            center
        }
    }

    /// The values of a node whose origin is at `pivot` to begin with.
    pub(super) fn about(&self, pivot: Vec3) -> [(AnimatedProperty, Vec<Vec4>); 3] {
        let (mut rotations, mut translations, mut scales) = (Vec::new(), Vec::new(), Vec::new());
        let mut previous = Quat::IDENTITY;
        for transform in &self.0 {
            let (_, rotation, _) = transform.to_scale_rotation_translation();
            let rotation = rotation.normalize();
            // Of a rotation's two quaternions, the nearer makes the short way round.
            previous = if rotation.dot(previous) < 0.0 {
                -rotation
            } else {
                rotation
            };
            rotations.push(Vec4::from(previous));
            translations.push(transform.transform_point3(pivot).extend(0.0));
            scales.push(Vec4::splat(transform.x_axis.length()));
        }
        [
            (AnimatedProperty::Rotation, rotations),
            (AnimatedProperty::Translation, translations),
            (AnimatedProperty::Scale, scales),
        ]
    }
}

/// Axes that are fixed to the quad, as long as its diagonal.
fn local_axes([a, b, c, d]: [Vec3; 4]) -> Option<Affine3A> {
    let along = (c - a).try_normalize()?;
    let normal = (c - a).cross(d - b).try_normalize()?;
    let axes = Mat3::from_cols(along, normal.cross(along), normal);
    Some(Affine3A::from_mat3_translation(axes * a.distance(c), a))
}
