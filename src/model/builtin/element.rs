//! Evaluating a builtin's boxes into faces.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::interpreter::BuiltinInterpreter;
use super::texture_variables::{FaceAwaitingTexture, TextureReference};
use super::tree::{
    BuiltinElement, BuiltinFace, ElementRotation, MaterialExpressions, VectorExpressions,
};
use super::uv;
use crate::expr::ExprError;
use crate::game::Direction;
use crate::model::geometry::Quad;
use crate::model::geometry::cuboid::{self, CENTER, PIXELS_PER_BLOCK};
use crate::script;
use crate::tint::Tint;

impl<'r> BuiltinInterpreter<'r, '_> {
    pub(super) fn run_element(&mut self, element: &'r BuiltinElement) -> Result<(), ExprError> {
        let from = self.point(element.from.as_ref(), Vec3::ZERO)?;
        let to = self.point(element.to.as_ref(), Vec3::ZERO)?;
        let sheet = self.uv_rectangle(element.entity_uvs.as_ref())?;
        let rotation = self.element_rotation(element.rotation.as_ref())?;
        let mut template = self.untextured_face(element);
        self.apply_material(&element.material, &mut template)?;

        for &(side, ref face) in &element.faces {
            let mut pending = template.clone();
            self.apply_material(&face.material, &mut pending)?;
            if pending.lacks_texture() {
                let side = side.name();
                let message = format!("the {side} face has no `texture`, so it is left out");
                self.note(&element.label, &message);
                continue;
            }
            let rectangle = match (self.uv_rectangle(face.uv.as_ref())?, sheet) {
                (Some(stated), _) => stated,
                (None, Some(sheet)) => uv::unfolded_rectangle(side, (to - from).abs(), sheet),
                (None, None) => uv::default_rectangle(side, from, to),
            };
            let quad = &mut pending.quad;
            quad.side = side;
            quad.corners = cuboid::corners(side, from, to);
            quad.uvs = self.face_uvs(face, rectangle)?;
            if let Some(index) = &face.tint_index {
                quad.tint_index = u32::try_from(self.number(index)? as i64).ok();
            }
            if let Some(rotation) = rotation {
                quad.rotate(rotation);
            }
            self.add_face(pending, &element.label)?;
        }
        Ok(())
    }

    fn untextured_face(&self, element: &'r BuiltinElement) -> FaceAwaitingTexture<'r> {
        let placeholder = Arc::clone(&self.sources.textures.placeholder);
        FaceAwaitingTexture {
            quad: Quad::new(Direction::Up, [Vec3::ZERO; 4], [Vec2::ZERO; 4], placeholder),
            texture: Some(TextureReference {
                variable: "".into(),
                named_by: &element.label,
            }),
        }
    }

    fn apply_material(
        &mut self,
        material: &'r MaterialExpressions,
        face: &mut FaceAwaitingTexture<'r>,
    ) -> Result<(), ExprError> {
        if let Some(code) = &material.texture {
            face.texture = Some(TextureReference {
                variable: self.text(code)?.trim_start_matches('#').into(),
                named_by: code,
            });
        } else if let Some(code) = &material.texture_id {
            let id = self.text(code)?;
            face.quad.material.texture = self.texture_by_id(id);
            face.texture = None;
        }
        if let Some(code) = &material.shading_mode {
            face.quad.material.set_shading(self.text(code)?);
        }
        if let Some(code) = &material.tint_color {
            let value = self.machine.run(code)?;
            let color = script::color(&value).map_err(|fault| code.error_from(fault))?;
            face.quad.tint = color.map_or(Tint::NONE, Tint::fixed);
        }
        Ok(())
    }

    fn face_uvs(&mut self, face: &BuiltinFace, rectangle: Vec4) -> Result<[Vec2; 4], ExprError> {
        let mut uvs = cuboid::rectangle_uvs(rectangle);
        let degrees = match &face.rotation {
            Some(code) => self.number(code)?.trunc(),
            None => 0.0,
        };
        if face.affine_rotation {
            uvs = uv::turn_uvs(uvs, uvs[0].midpoint(uvs[2]), degrees);
        } else {
            uvs.rotate_left(uv::quarter_turns(degrees) % 4);
        }
        Ok(uvs)
    }

    fn uv_rectangle(
        &mut self,
        pixels: Option<&VectorExpressions<4>>,
    ) -> Result<Option<Vec4>, ExprError> {
        let Some(pixels) = pixels else {
            return Ok(None);
        };
        Ok(Some(Vec4::from(self.numbers(pixels)?) / PIXELS_PER_BLOCK))
    }

    fn element_rotation(
        &mut self,
        rotation: Option<&ElementRotation>,
    ) -> Result<Option<Affine3A>, ExprError> {
        let Some(rotation) = rotation else {
            return Ok(None);
        };
        let mut matrix = cuboid::rotation(rotation.axis * self.number(&rotation.angle)?);
        if rotation.rescale {
            matrix = cuboid::rescaled(matrix);
        }
        let origin = self.point(rotation.origin.as_ref(), CENTER)?;
        Ok(Some(cuboid::about(origin, matrix)))
    }
}
