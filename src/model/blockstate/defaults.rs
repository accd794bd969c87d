//! Values for the properties that a mod's block is given without. Its true defaults are in the mod's
//! code, so they are guessed from its blockstate file.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde::Deserialize;

use super::{BlockstateFile, property, tests_in};
use crate::config::{Config, Selector, Tags};
use crate::game::BlockState;

/// What the game's own blocks have by default, most telling first.
const USUAL_DEFAULTS: [&str; 12] = [
    "false", "none", "identity", "normal", "single", "straight", "bottom", "lower", "foot", "north", "y", "0",
];

impl BlockstateFile {
    /// The values of each property, with its likeliest default first.
    pub(super) fn mentioned_properties(&self) -> IndexMap<String, IndexSet<String>> {
        let is_word = |text: &str| {
            !text.is_empty() && text.chars().all(|letter| letter.is_alphanumeric() || "_-.".contains(letter))
        };
        let mut properties = IndexMap::<String, IndexSet<String>>::new();
        self.each_test(&mut |key, value| {
            let (key, value) = (key.trim(), value.trim());
            if is_word(key) && is_word(value) {
                let values =
                    if ["true", "false"].contains(&value) { &["false", "true"][..] } else { &[value] };
                properties.entry(key.into()).or_default().extend(values.iter().map(|&value| value.into()));
            }
        });
        for values in properties.values_mut() {
            if let Some(index) = USUAL_DEFAULTS.iter().find_map(|usual| values.get_index_of(*usual)) {
                values.move_index(index, 0);
            }
        }
        properties
    }

    pub(super) fn complete(&self, state: &mut BlockState) {
        let given = state.clone();
        for (key, values) in self.mentioned_properties() {
            // A multipart file seldom names the value for which nothing is drawn, such as a wall's `none`.
            let is_known_default = self.multipart.is_none() || USUAL_DEFAULTS.contains(&values[0].as_str());
            if is_known_default && property(&given, &key).is_none() {
                state.set(&key, &values[0]);
            }
        }
        if !self.draws(state) {
            *state = self.first_that_draws(&given).unwrap_or(given);
        }
    }

    fn draws(&self, state: &BlockState) -> bool {
        self.select(state).is_some_and(|selection| !selection.parts.is_empty())
    }

    /// `given`, with the values that the first variant or case to agree with it asks for.
    fn first_that_draws(&self, given: &BlockState) -> Option<BlockState> {
        let add = |state: &mut BlockState, key: &str, value: &str| {
            if property(state, key).is_none() {
                state.set(key, value);
            }
        };
        let of_variants = self.variants.keys().map(|tests| {
            let mut state = given.clone();
            tests_in(tests).for_each(|(key, value)| add(&mut state, key, value));
            state
        });
        let of_cases = self.multipart.iter().flatten().flat_map(|case| &case.when).map(|condition| {
            let mut state = given.clone();
            condition.mention(&mut |key, value| add(&mut state, key, value));
            state
        });
        of_variants.chain(of_cases).find(|state| self.draws(state))
    }
}

/// The `defaultProperties` setting.
pub(super) struct DeclaredDefaults {
    entries: Vec<Entry>,
    tags: Arc<Tags>,
}

#[derive(Deserialize)]
struct Entry {
    blocks: Vec<Selector>,
    properties: BTreeMap<String, String>,
}

impl DeclaredDefaults {
    pub(super) fn load(config: &mut Config) -> Self {
        Self {
            entries: config.table("defaultProperties").into_values().collect(),
            tags: Arc::clone(&config.tags),
        }
    }

    pub(super) fn complete(&self, mut state: BlockState) -> BlockState {
        for entry in self.entries.iter().rev() {
            if !entry.blocks.iter().any(|selector| selector.matches(&state, &self.tags)) {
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
