//! `miex_block_tints.json`: which blocks have which tints.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value as Json;

use super::{BiomeColors, Tint};
use crate::diagnostics::WarningCode;
use crate::game::{BlockState, Id, Srgb};
use crate::pack::PackStack;
use crate::pack::settings::{BlockSelector, BlockTags, PackSettings};

pub(crate) struct TintTable {
    /// Lowest pack first.
    entries: Vec<TintTableEntry>,
    tags: Arc<BlockTags>,
}

struct TintTableEntry {
    blocks: BlockSelector,
    pack_level: usize,
    tints: TintsByState,
}

impl TintTable {
    pub(crate) fn load(stack: &PackStack, colors: &BiomeColors, config: &mut PackSettings) -> Self {
        let mut entries = Vec::new();
        for file in stack.find_all("miex_block_tints.json") {
            let table: Option<IndexMap<String, Json>> =
                config.warnings.ok(file.json_or_warn(WarningCode::BadPack));
            for (key, json) in table.unwrap_or_default() {
                match TintTableEntry::parse(&key, &json, file.level, colors) {
                    Ok(entry) => entries.push(entry),
                    Err(problem) => {
                        let fault = file.fault(format!("in `{key}`, {problem}"));
                        config
                            .warnings
                            .note(fault.warning(WarningCode::BadPack, file.name()));
                    }
                }
            }
        }
        Self {
            entries,
            tags: Arc::clone(&config.tags),
        }
    }

    /// The highest entry for `state`, and its pack's level.
    pub(crate) fn find(&self, state: &BlockState) -> Option<(usize, &TintsByState)> {
        let entry = self
            .entries
            .iter()
            .rfind(|entry| entry.blocks.matches(state, &self.tags))?;
        Some((entry.pack_level, &entry.tints))
    }
}

impl TintTableEntry {
    fn parse(
        key: &str,
        json: &Json,
        pack_level: usize,
        colors: &BiomeColors,
    ) -> Result<Self, String> {
        Ok(Self {
            blocks: BlockSelector::try_from(key.to_owned())?,
            pack_level,
            tints: TintsByState::parse(json, colors)?,
        })
    }
}

/// `{"tint": layers, "states": {condition: layers}}`.
pub(crate) struct TintsByState {
    base: Option<TintsByIndex>,
    states: Vec<(String, TintsByIndex)>,
}

impl TintsByState {
    pub(crate) fn parse(json: &Json, colors: &BiomeColors) -> Result<Self, String> {
        let fields = json
            .as_object()
            .ok_or("expected an object with `tint` or `states`")?;
        let base = match fields.get("tint") {
            Some(tints) => Some(TintsByIndex::parse(tints, colors)?),
            None => None,
        };
        let mut states = Vec::new();
        if let Some(Json::Object(by_condition)) = fields.get("states") {
            for (condition, tints) in by_condition {
                states.push((condition.clone(), TintsByIndex::parse(tints, colors)?));
            }
        }
        Ok(Self { base, states })
    }

    /// The tint of `index` by the first of `objects` to have a matching state, else by the first
    /// to have a base colour.
    pub(crate) fn tint(objects: [Option<&Self>; 2], state: &BlockState, index: u32) -> Tint {
        for object in objects.iter().flatten() {
            for (condition, tints) in &object.states {
                if condition_holds(condition, state) {
                    return tints.get(index);
                }
            }
        }
        for object in objects.iter().flatten() {
            if let Some(tints) = &object.base {
                return tints.get(index);
            }
        }
        Tint::NONE
    }
}

/// `a=1,b=2||c=3`. A property that the block lacks counts as matching.
fn condition_holds(condition: &str, state: &BlockState) -> bool {
    condition
        .split("||")
        .any(|alternative| all_tests_pass(alternative, state))
}

fn all_tests_pass(tests: &str, state: &BlockState) -> bool {
    for test in tests.split(',') {
        if let Some((key, wanted)) = test.split_once('=')
            && let Some(value) = state.get(key.trim())
            && bool_as_digit(value) != bool_as_digit(wanted)
        {
            return false;
        }
    }
    true
}

fn bool_as_digit(value: &str) -> &str {
    match value.trim() {
        "true" => "1",
        "false" => "0",
        other => other,
    }
}

/// Tints by tint index; `None` is the key `*`.
struct TintsByIndex(Vec<(Option<u32>, Tint)>);

impl TintsByIndex {
    fn parse(json: &Json, colors: &BiomeColors) -> Result<Self, String> {
        let Json::Object(fields) = json else {
            return Ok(Self(vec![(None, parse_tint(json, colors)?)]));
        };
        let mut tints = Vec::new();
        for (key, json) in fields {
            let index = key.parse().ok();
            if index.is_none() && key != "*" {
                return Err(format!("`{key}` is neither a tint index nor `*`"));
            }
            tints.push((index, parse_tint(json, colors)?));
        }
        Ok(Self(tints))
    }

    /// An index that is not listed takes the tint of `*`, else of 0, else the first.
    fn get(&self, index: u32) -> Tint {
        for wanted in [Some(index), None, Some(0)] {
            if let Some((_, tint)) = self.0.iter().find(|(key, _)| *key == wanted) {
                return *tint;
            }
        }
        self.0.first().map_or(Tint::NONE, |(_, tint)| *tint)
    }
}

fn parse_tint(json: &Json, colors: &BiomeColors) -> Result<Tint, String> {
    match json {
        Json::Null => Ok(Tint::NONE),
        Json::String(id) if id.contains(':') => Ok(Tint::of_biome(colors.named(&Id::new(id))?)),
        _ => {
            let color = Srgb::deserialize(json).map_err(|error| error.to_string())?;
            Ok(Tint::fixed(color.linear()))
        }
    }
}
