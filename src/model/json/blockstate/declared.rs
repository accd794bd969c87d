//! The settings that give values to the properties that a mod's block is given without.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;

use crate::game::BlockState;
use crate::pack::settings::{BlockSelector, BlockTags, PackSettings};

/// The entries of `defaultProperties`, or those of `impliedProperties`.
pub(super) struct PropertyDefaultsSetting {
    entries: Vec<PropertiesEntry>,
    tags: Arc<BlockTags>,
}

#[derive(Deserialize)]
struct PropertiesEntry {
    blocks: Vec<BlockSelector>,
    /// A state that has any of these properties is left as it is.
    #[serde(default, rename = "unlessGiven")]
    unless_given: Vec<String>,
    properties: BTreeMap<String, String>,
}

impl PropertyDefaultsSetting {
    pub(super) fn load(config: &mut PackSettings, setting: &str) -> Self {
        Self {
            entries: config.table(setting).into_values().collect(),
            tags: Arc::clone(&config.tags),
        }
    }

    pub(super) fn complete(&self, mut state: BlockState) -> BlockState {
        for entry in self.entries.iter().rev() {
            if !entry.applies_to(&state, &self.tags) {
                continue;
            }
            for (key, value) in &entry.properties {
                if state.get(key).is_none() {
                    state.set(key, value);
                }
            }
        }
        state
    }
}

impl PropertiesEntry {
    fn applies_to(&self, state: &BlockState, tags: &BlockTags) -> bool {
        let selects = |selector: &BlockSelector| selector.matches(state, tags);
        let is_given = |key: &String| state.get(key).is_some();
        self.blocks.iter().any(selects) && !self.unless_given.iter().any(is_given)
    }
}
