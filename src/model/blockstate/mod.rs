//! Blockstate files: which models a state shows, and how they are turned.

mod defaults;

use std::sync::Arc;

use glam::Vec3;
use indexmap::{IndexMap, IndexSet};
use serde::Deserialize;
use serde::de::{MapAccess, Visitor};

use crate::config::Config;
use crate::diagnostics::{Code, Fault, Warning, Warnings};
use crate::game::{BlockState, Id, renames};
use crate::json::{OneOrMany, Scalar};
use crate::memo::Memo;
use crate::pack::{PackFile, Stack};
use defaults::DeclaredDefaults;

/// The packs' blockstate files, each parsed once.
pub(crate) struct Blockstates {
    stack: Arc<Stack>,
    /// By their pack's level and their block.
    parsed: Memo<(usize, Id), Result<Arc<BlockstateFile>, Warning>>,
    declared_defaults: DeclaredDefaults,
}

#[derive(Deserialize)]
pub(super) struct BlockstateFile {
    #[serde(default)]
    variants: IndexMap<String, OneOrMany<Variant>>,
    multipart: Option<Vec<Case>>,
}

#[derive(Deserialize)]
struct Case {
    when: Option<Condition>,
    apply: OneOrMany<Variant>,
}

#[derive(Clone, Deserialize)]
pub(super) struct Variant {
    pub(super) model: Option<Id>,
    /// A mod's own kind of variant.
    #[serde(rename = "type")]
    pub(super) loader: Option<Id>,
    #[serde(default, deserialize_with = "crate::json::number")]
    x: f32,
    #[serde(default, deserialize_with = "crate::json::number")]
    y: f32,
    #[serde(default, deserialize_with = "crate::json::number")]
    z: f32,
    #[serde(default, deserialize_with = "crate::json::flag")]
    pub(super) uvlock: bool,
    #[serde(default, deserialize_with = "crate::json::number")]
    weight: f32,
    #[serde(flatten)]
    pub(super) others: serde_json::Map<String, serde_json::Value>,
}

impl Variant {
    pub(super) fn degrees(&self) -> Vec3 {
        Vec3::new(self.x, self.y, self.z)
    }

    pub(super) fn weight(&self) -> u32 {
        (self.weight as u32).max(1)
    }
}

/// What a blockstate file chose for one state.
pub(super) struct Selection {
    /// From each of these, one variant is picked by weight.
    pub(super) parts: Vec<Vec<Variant>>,
    pub(super) is_multipart: bool,
}

enum Condition {
    All(Vec<Condition>),
    Any(Vec<Condition>),
    /// A property, and values joined by `|`, each or all of which may be negated by `!`.
    Is(String, String),
}

impl Condition {
    fn mention(&self, found: &mut dyn FnMut(&str, &str)) {
        match self {
            Self::All(conditions) | Self::Any(conditions) => {
                conditions.iter().for_each(|condition| condition.mention(found))
            }
            Self::Is(key, values) => {
                values.split('|').for_each(|value| found(key, value.trim_start_matches('!')))
            }
        }
    }

    fn holds(&self, state: &BlockState) -> bool {
        match self {
            Self::All(conditions) => conditions.iter().all(|condition| condition.holds(state)),
            Self::Any(conditions) => conditions.iter().any(|condition| condition.holds(state)),
            Self::Is(key, values) => {
                // A mod's block may lack a property, and most of those are false by default.
                let value = property(state, key).unwrap_or("false");
                let negated = values.strip_prefix('!');
                negated
                    .unwrap_or(values)
                    .split('|')
                    .any(|wanted| wanted.trim().trim_start_matches('!').eq_ignore_ascii_case(value))
                    != negated.is_some()
            }
        }
    }
}

impl<'de> Deserialize<'de> for Condition {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Fields;

        impl<'de> Visitor<'de> for Fields {
            type Value = Condition;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("an object of properties and their values")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Condition, A::Error> {
                // Of a key that is given twice, the last wins.
                let mut all = IndexMap::new();
                while let Some(key) = fields.next_key::<String>()? {
                    let condition = match key.as_str() {
                        "OR" => Condition::Any(fields.next_value()?),
                        "AND" => Condition::All(fields.next_value()?),
                        _ => Condition::Is(key.clone(), fields.next_value::<Scalar>()?.0),
                    };
                    all.insert(key, condition);
                }
                Ok(Condition::All(all.into_values().collect()))
            }
        }

        deserializer.deserialize_map(Fields)
    }
}

fn property<'a>(state: &'a BlockState, key: &str) -> Option<&'a str> {
    state
        .properties()
        .find(|(known, _)| known.eq_ignore_ascii_case(key))
        .map(|(_, value)| value)
        .or_else(|| renames::former_property(state, key))
}

/// The properties and values in a variant's key.
fn tests_in(key: &str) -> impl Iterator<Item = (&str, &str)> {
    key.split(',').filter_map(|test| test.split_once('=')).map(|(key, value)| (key.trim(), value.trim()))
}

impl BlockstateFile {
    pub(super) fn read(file: &PackFile) -> Result<Self, Fault> {
        let parsed: Self = file.json()?;
        if parsed.lists().any(|list| {
            list.0.is_empty()
                || list.0.iter().any(|variant| variant.model.is_none() && variant.loader.is_none())
        }) {
            return Err(file.fault("a variant names no `model`"));
        }
        Ok(parsed)
    }

    fn lists(&self) -> impl Iterator<Item = &OneOrMany<Variant>> {
        self.variants.values().chain(self.multipart.iter().flatten().map(|case| &case.apply))
    }

    pub(super) fn all_variants(&self) -> impl Iterator<Item = &Variant> {
        self.lists().flat_map(|list| &list.0)
    }

    /// Each property that the file looks at, with each value that it looks for.
    pub(super) fn tests(&self) -> Vec<(String, String)> {
        let mut tests = Vec::new();
        self.each_test(&mut |key, value| tests.push((key.to_lowercase(), value.to_lowercase())));
        tests
    }

    fn each_test(&self, found: &mut dyn FnMut(&str, &str)) {
        self.variants.keys().flat_map(|key| tests_in(key)).for_each(|(key, value)| found(key, value));
        self.multipart.iter().flatten().flat_map(|case| &case.when).for_each(|when| when.mention(found));
    }

    fn select(&self, state: &BlockState) -> Option<Selection> {
        // A property that the state lacks can be anything, but is false if there is a choice.
        let matches = |key: &str, lacking: &dyn Fn(&str) -> bool| {
            tests_in(key).all(|(key, wanted)| {
                property(state, key)
                    .map_or_else(|| lacking(wanted), |value| value.eq_ignore_ascii_case(wanted))
            })
        };
        let find = |lacking| self.variants.iter().find(|(key, _)| matches(key, lacking));
        if let Some((_, variants)) = find(&|wanted| wanted != "true").or_else(|| find(&|_| true)) {
            return Some(Selection { parts: vec![variants.0.clone()], is_multipart: false });
        }
        let cases = self
            .multipart
            .as_ref()?
            .iter()
            .filter(|case| case.when.as_ref().is_none_or(|when| when.holds(state)));
        Some(Selection { parts: cases.map(|case| case.apply.0.clone()).collect(), is_multipart: true })
    }
}

impl Blockstates {
    pub(super) fn new(stack: Arc<Stack>, config: &mut Config) -> Self {
        Self { stack, parsed: Memo::default(), declared_defaults: DeclaredDefaults::load(config) }
    }

    /// The blockstate files for `block`, highest first. Older assets may know it by another name.
    pub(super) fn files(&self, block: &Id) -> Vec<PackFile<'_>> {
        let files_of =
            |name: &Id| Vec::from_iter(self.stack.all(&name.file("assets", "blockstates", ".json")).rev());
        let files = files_of(block);
        match renames::former_name(block) {
            Some(former_name) if files.is_empty() => files_of(&former_name),
            _ => files,
        }
    }

    fn parse(&self, block: &Id, file: &PackFile) -> Result<Arc<BlockstateFile>, Warning> {
        let read =
            || BlockstateFile::read(file).map(Arc::new).map_err(|fault| fault.warning(Code::BadModel, block));
        self.parsed.get(&(file.level, block.clone()), read)
    }

    /// The highest of a block's files that can be read.
    pub(super) fn highest(&self, block: &Id) -> Option<Arc<BlockstateFile>> {
        self.files(block).iter().find_map(|file| self.parse(block, file).ok())
    }

    /// Each property that the block's highest file tests, with the values that it tests for. A flag has
    /// both of its values, `false` first.
    pub(super) fn mentioned_properties(&self, block: &Id) -> IndexMap<String, IndexSet<String>> {
        self.highest(block).map(|file| file.mentioned_properties()).unwrap_or_default()
    }

    /// Gives a mod's block the properties that it lacks, as far as its blockstate file tells what they
    /// should be. The game's own blocks are complete already.
    pub(crate) fn complete(&self, mut state: BlockState) -> BlockState {
        if state.name.vanilla().is_none()
            && let Some(file) = self.highest(&state.name)
        {
            file.complete(&mut state);
        }
        state
    }

    /// The same, with what the settings say of properties that no file tests but a turn changes.
    pub(crate) fn complete_for_turning(&self, state: BlockState) -> BlockState {
        self.complete(self.declared_defaults.complete(state))
    }

    /// As in the game, a state that one pack's file does not cover falls to the pack below.
    pub(super) fn select(
        &self,
        state: &BlockState,
        files: &[PackFile],
        warnings: &mut Warnings,
    ) -> Option<Selection> {
        let mut uncovered = None;
        for file in files {
            let Some(parsed) = warnings.ok(self.parse(&state.name, file)) else { continue };
            match parsed.select(state) {
                Some(selection) => return Some(selection),
                None => uncovered = uncovered.or(Some(file)),
            }
        }
        let fault = uncovered?.fault(format!("no variant matches {state}"));
        warnings.note(fault.warning(Code::BadModel, &state.name));
        None
    }
}
