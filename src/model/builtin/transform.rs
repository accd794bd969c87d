//! Applying a part's `transform`: scale, rotate, quaternion, axisAngle, translate, then matrix.

use glam::{Affine3A, Mat3, Mat4, Quat, Vec3, Vec4};

use super::interpreter::BuiltinInterpreter;
use super::tree::{PartTransform, VectorExpressions};
use super::uv;
use crate::expr::{Bytecode, ExprError, RuntimeFault};
use crate::model::geometry::cuboid::{self, CENTER};

impl BuiltinInterpreter<'_, '_> {
    /// Applies to the faces from `first_face` on.
    pub(super) fn apply_transform(
        &mut self,
        transform: &PartTransform,
        first_face: usize,
    ) -> Result<(), ExprError> {
        self.charge(1 + self.faces.len() - first_face, &transform.label)?;
        let pivot = self.point(transform.pivot.as_ref(), CENTER)?;
        let scale = Vec3::from(self.numbers_or(transform.scale.as_ref(), 1.0)?);
        let degrees = Vec3::from(self.numbers_or(transform.rotate.as_ref(), 0.0)?);
        let quaternion = self.quaternion(transform.quaternion.as_ref())?;
        let axis_angle = self.axis_angle(transform.axis_angle.as_ref())?;
        let translation = self.point(transform.translate.as_ref(), Vec3::ZERO)?;
        let matrix = self.matrix(transform.matrix.as_ref())?;

        // `rotate` is left-handed about X and Y.
        let euler = if transform.mc_rotation_mode {
            cuboid::about(CENTER, cuboid::rotation(-degrees.with_z(0.0)))
        } else {
            let right_handed = degrees * Vec3::new(-1.0, -1.0, 1.0);
            cuboid::about(pivot, cuboid::rotation(right_handed))
        };
        let rotation = cuboid::about(pivot, Mat3::from_quat(axis_angle * quaternion)) * euler;
        let scaling = cuboid::about(pivot, Mat3::from_diagonal(scale));
        let combined = matrix * Affine3A::from_translation(translation) * rotation * scaling;

        let is_rotated = rotation.matrix3 != Affine3A::IDENTITY.matrix3;
        for face in &mut self.faces[first_face..] {
            if transform.mc_rotation_mode && transform.uv_lock {
                uv::lock_uvs(&mut face.quad, degrees.x, degrees.y);
            }
            if is_rotated {
                face.quad.rotate(combined);
            } else {
                face.quad.transform(combined);
            }
        }
        Ok(())
    }

    fn numbers_or<const N: usize>(
        &mut self,
        vector: Option<&VectorExpressions<N>>,
        default: f32,
    ) -> Result<[f32; N], ExprError> {
        match vector {
            Some(vector) => self.numbers(vector),
            None => Ok([default; N]),
        }
    }

    fn quaternion(&mut self, vector: Option<&VectorExpressions<4>>) -> Result<Quat, ExprError> {
        let unit = Vec4::from(self.numbers_or(vector, 0.0)?).try_normalize();
        Ok(unit.map_or(Quat::IDENTITY, Quat::from_vec4))
    }

    fn axis_angle(&mut self, vector: Option<&VectorExpressions<4>>) -> Result<Quat, ExprError> {
        let [x, y, z, radians] = self.numbers_or(vector, 0.0)?;
        let axis = Vec3::new(x, y, z).try_normalize();
        Ok(axis.map_or(Quat::IDENTITY, |axis| Quat::from_axis_angle(axis, radians)))
    }

    /// Sixteen numbers row by row, in blocks, or null.
    fn matrix(&mut self, code: Option<&Bytecode>) -> Result<Affine3A, ExprError> {
        let Some(code) = code else {
            return Ok(Affine3A::IDENTITY);
        };
        let value = self.machine.run(code)?;
        if value.is_null() {
            return Ok(Affine3A::IDENTITY);
        }
        let entries = value.entries().unwrap_or_default();
        let numbers: Vec<_> = entries
            .iter()
            .filter_map(|(_, number)| number.to_float().ok())
            .collect();
        if numbers.len() != 16 {
            return Err(code.error_from(RuntimeFault::invalid("expected a list of 16 numbers")));
        }
        Ok(Affine3A::from_mat4(
            Mat4::from_cols_slice(&numbers).transpose(),
        ))
    }
}
