//! A model's `display`: how it is posed in a hand, in a frame, on the ground and so on.

use glam::{Affine3A, Mat3, Vec3};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value as Json;

use crate::json::LenientNumber;
use crate::model::geometry::cuboid::{self, CENTER, PIXELS_PER_BLOCK};

const MAX_SCALE: Vec3 = Vec3::splat(4.0);
/// In blocks.
const MAX_TRANSLATION: Vec3 = Vec3::splat(5.0);

/// By display context.
#[derive(Clone, Default, Deserialize)]
#[serde(from = "Json")]
pub(in crate::model) struct DisplayTransforms(IndexMap<String, DisplayTransform>);

#[derive(Clone, Copy)]
struct DisplayTransform {
    degrees: Vec3,
    /// In pixels.
    translation: Vec3,
    scale: Vec3,
}

/// Editors leave all sorts of things here, and the game passes over what it does not know.
impl From<Json> for DisplayTransforms {
    fn from(json: Json) -> Self {
        let mut transforms = IndexMap::new();
        for (context, entry) in json.as_object().into_iter().flatten() {
            if !entry.is_object() {
                continue;
            }
            let transform = DisplayTransform {
                degrees: vector(&entry["rotation"]).unwrap_or_default(),
                translation: vector(&entry["translation"]).unwrap_or_default(),
                scale: vector(&entry["scale"]).unwrap_or(Vec3::ONE),
            };
            transforms.insert(context.clone(), transform);
        }
        Self(transforms)
    }
}

fn vector(json: &Json) -> Option<Vec3> {
    let [x, y, z] = <[LenientNumber; 3]>::deserialize(json).ok()?;
    Some(Vec3::new(x.0, y.0, z.0))
}

impl DisplayTransforms {
    /// Takes from `parent` the contexts that this lacks.
    pub(super) fn inherit(&mut self, parent: &Self) {
        for (context, transform) in &parent.0 {
            self.0.entry(context.clone()).or_insert(*transform);
        }
    }

    pub(in crate::model) fn for_context(&self, context: &str) -> Affine3A {
        let of_other_hand = || self.0.get(&context.replace("lefthand", "righthand"));
        let Some(stated) = self.0.get(context).or_else(of_other_hand) else {
            return Affine3A::IDENTITY;
        };
        // The left hand mirrors the pose, but not the model.
        let sign = if context.ends_with("lefthand") {
            -1.0
        } else {
            1.0
        };
        let mirror = Vec3::new(sign, 1.0, 1.0);
        let degrees = stated.degrees * mirror * sign;
        let about = |axis: Vec3| cuboid::rotation(axis * degrees);
        let rotation = about(Vec3::X) * about(Vec3::Y) * about(Vec3::Z);
        let scale = Mat3::from_diagonal(stated.scale.clamp(-MAX_SCALE, MAX_SCALE));
        let blocks = stated.translation / PIXELS_PER_BLOCK;
        let translation = blocks.clamp(-MAX_TRANSLATION, MAX_TRANSLATION) * mirror;
        Affine3A::from_translation(translation) * cuboid::about(CENTER, rotation * scale)
    }
}
