//! What a mod's model loader changes about how a model's JSON is read and turned.

use std::collections::BTreeMap;

use glam::Mat3;

use crate::diagnostics::Fault;
use crate::game::Direction;
use crate::script::MergedScript;

pub(in crate::model) struct LoaderFormat {
    /// The key under which the ordinary model may be nested.
    pub(super) nested_under: Option<String>,
    /// Keys that hold further models, which the handler is given as ids.
    pub(super) model_keys: Vec<String>,
    /// Tint indices that stand for sides of the block, and so change when the model is turned.
    turning_tints: BTreeMap<u32, Vec<Direction>>,
}

impl LoaderFormat {
    pub(in crate::model) fn parse(document: &MergedScript) -> Result<Self, Fault> {
        Ok(Self {
            nested_under: document.parse("nestedUnder")?,
            model_keys: document.parse("modelKeys")?.unwrap_or_default(),
            turning_tints: document.parse("turningTints")?.unwrap_or_default(),
        })
    }

    pub(super) fn turn_tint_index(&self, index: u32, rotation: Mat3) -> u32 {
        let Some(sides) = self.turning_tints.get(&index) else {
            return index;
        };
        let turn = |side: &Direction| Direction::nearest(rotation * side.normal());
        let turned: Vec<_> = sides.iter().map(turn).collect();
        for (&other_index, others) in &self.turning_tints {
            if others.len() == turned.len() && others.iter().all(|side| turned.contains(side)) {
                return other_index;
            }
        }
        index
    }
}
