//! A model's `display`: how it is posed in a hand, in a frame, on the ground and so on.

use glam::{Affine3A, Mat3, Vec3};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value as Json;

use crate::json::Number;
use crate::model::cuboid::{self, CENTER, PIXELS_PER_BLOCK};

/// Poses by context.
#[derive(Clone, Default, Deserialize)]
#[serde(from = "Json")]
pub(in crate::model) struct Displays(IndexMap<String, Pose>);

#[derive(Clone, Copy)]
struct Pose {
    rotation: [f32; 3],
    translation: [f32; 3],
    scale: Option<[f32; 3]>,
}

/// Editors leave all sorts of things here, and the game passes over what it does not know.
impl From<Json> for Displays {
    fn from(json: Json) -> Self {
        let vector = |json: &Json| Some(<[Number; 3]>::deserialize(json).ok()?.map(|number| number.0));
        let pose = |json: &Json| Pose {
            rotation: vector(&json["rotation"]).unwrap_or_default(),
            translation: vector(&json["translation"]).unwrap_or_default(),
            scale: vector(&json["scale"]),
        };
        let entries = json.as_object().into_iter().flatten().filter(|(_, value)| value.is_object());
        Self(entries.map(|(context, value)| (context.clone(), pose(value))).collect())
    }
}

impl Displays {
    /// Takes from `parent` the poses that this lacks.
    pub(in crate::model) fn inherit(mut self, parent: &Self) -> Self {
        for (context, pose) in &parent.0 {
            self.0.entry(context.clone()).or_insert(*pose);
        }
        self
    }

    pub(super) fn transform(&self, context: &str) -> Affine3A {
        let Some(pose) =
            self.0.get(context).or_else(|| self.0.get(&context.replace("lefthand", "righthand")))
        else {
            return Affine3A::IDENTITY;
        };
        // The left hand mirrors the pose, but not the model.
        let mirror = Vec3::new(if context.ends_with("lefthand") { -1.0 } else { 1.0 }, 1.0, 1.0);
        let degrees = Vec3::from(pose.rotation) * mirror * mirror.x;
        let [x, y, z] = Vec3::AXES.map(|axis| cuboid::rotation(axis * degrees));
        let scale = pose.scale.map_or(Vec3::ONE, Vec3::from).clamp(Vec3::splat(-4.0), Vec3::splat(4.0));
        let shift = (Vec3::from(pose.translation) / PIXELS_PER_BLOCK)
            .clamp(Vec3::splat(-5.0), Vec3::splat(5.0))
            * mirror;
        Affine3A::from_translation(shift) * cuboid::about(CENTER, x * y * z * Mat3::from_diagonal(scale))
    }
}

/// The scale at which the game shows most blocks, for one that has no model to say.
pub(super) fn usual_block_size(context: &str) -> f32 {
    match context {
        "" | "none" | "head" | "on_shelf" => 1.0,
        "ground" => 0.25,
        "fixed" | "gui" => 0.5,
        _ => 0.375,
    }
}
