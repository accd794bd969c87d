//! Values for the properties that a mod's block is given without. Its true defaults are in the
//! mod's code, so they are guessed from its blockstate file.

use indexmap::{IndexMap, IndexSet};

use super::BlockstateFile;
use super::condition::{property, tests_in};
use crate::game::BlockState;

/// What the game's own blocks have by default, most telling first.
const USUAL_DEFAULTS: [&str; 12] = [
    "false", "none", "identity", "normal", "single", "straight", "bottom", "lower", "foot",
    "north", "y", "0",
];

/// The values of each property, with its likeliest default first.
pub(super) type PropertyValues = IndexMap<String, IndexSet<String>>;

impl BlockstateFile {
    pub(super) fn mentioned_properties(&self) -> PropertyValues {
        let mut properties = PropertyValues::new();
        self.visit_tests(&mut |key, value| {
            let key = key.trim();
            let value = value.trim();
            if !is_word(key) || !is_word(value) {
                return;
            }
            let values = properties.entry(key.into()).or_default();
            if matches!(value, "true" | "false") {
                values.extend(["false".into(), "true".into()]);
            } else {
                values.insert(value.into());
            }
        });
        for values in properties.values_mut() {
            let mut usual = USUAL_DEFAULTS.into_iter();
            if let Some(index) = usual.find_map(|value| values.get_index_of(value)) {
                values.move_index(index, 0);
            }
        }
        properties
    }

    pub(super) fn complete(&self, state: &mut BlockState) {
        let given = state.clone();
        for (key, values) in self.mentioned_properties() {
            // A multipart file seldom names the value for which nothing is drawn, such as a wall's
            // `none`.
            let is_known_default =
                self.multipart.is_none() || USUAL_DEFAULTS.contains(&values[0].as_str());
            if is_known_default && property(&given, &key).is_none() {
                state.set(&key, &values[0]);
            }
        }
        if !self.draws(state) {
            *state = self.first_that_draws(&given).unwrap_or(given);
        }
    }

    fn draws(&self, state: &BlockState) -> bool {
        self.select(state)
            .is_some_and(|selection| !selection.parts.is_empty())
    }

    /// `given`, with the values that the first variant or case to agree with it asks for.
    fn first_that_draws(&self, given: &BlockState) -> Option<BlockState> {
        for variant_key in self.variants.keys() {
            let mut state = given.clone();
            for (key, value) in tests_in(variant_key) {
                set_if_lacking(&mut state, key, value);
            }
            if self.draws(&state) {
                return Some(state);
            }
        }
        for condition in self.conditions() {
            let mut state = given.clone();
            condition.visit_tests(&mut |key, value| set_if_lacking(&mut state, key, value));
            if self.draws(&state) {
                return Some(state);
            }
        }
        None
    }
}

fn is_word(text: &str) -> bool {
    let is_allowed = |letter: char| letter.is_alphanumeric() || "_-.".contains(letter);
    !text.is_empty() && text.chars().all(is_allowed)
}

fn set_if_lacking(state: &mut BlockState, key: &str, value: &str) {
    if property(state, key).is_none() {
        state.set(key, value);
    }
}
