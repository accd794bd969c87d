//! Which blocks, states, items and entities the packs have.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};

use serde_json::Value as Json;

use super::blockstate::Variant;
use super::{Models, item};
use crate::game::{BlockPos, BlockState, Id, renames, vanilla};

/// The game's own blocks have at most 1,296 states.
const MAX_STATES: usize = 1 << 16;

impl Models {
    /// Under today's names, in order.
    pub(crate) fn block_names(&self) -> Vec<Id> {
        // Old assets keep the models of item frames among the blocks.
        let is_block = |name: &Id| {
            vanilla::properties(name).is_some() || self.builtins.entities.claims("entities", name).is_empty()
        };
        let is_template = |name: &Id| name.vanilla().is_none() && self.shows_only_templates(name);
        let with_files = self.ids_in("blockstates").map(renames::current_name).filter(is_block);
        let with_files = with_files.filter(|name| !is_template(name));
        let scripted =
            self.builtins.blocks.users_names().cloned().chain(self.fluids.names().into_iter().map(Id::new));
        Vec::from_iter(BTreeSet::from_iter(with_files.chain(scripted)))
    }

    fn shows_only_templates(&self, block: &Id) -> bool {
        let file = self.blockstates.highest(block);
        let mut variants = file.iter().flat_map(|file| file.all_variants()).peekable();
        let is_template = |variant: &Variant| {
            variant.others.is_empty() && variant.model.as_ref().is_some_and(|model| self.is_template(model))
        };
        variants.peek().is_some() && variants.all(is_template)
    }

    /// Those that a builtin draws.
    pub(crate) fn entity_names(&self) -> Vec<Id> {
        self.builtins.entities.names().into_iter().map(Id::new).collect()
    }

    pub(crate) fn item_names(&self) -> Vec<Id> {
        let defined = BTreeSet::from_iter(self.ids_in("items"));
        let names = defined.iter().cloned().chain(self.items_without_definitions(&defined));
        Vec::from_iter(BTreeSet::from_iter(names.map(renames::current_name)))
    }

    /// Before 1.21.4 an item is a model in `models/item`. Many of those are only parts of others.
    fn items_without_definitions(&self, defined: &BTreeSet<Id>) -> Vec<Id> {
        let namespaces =
            |ids: &mut dyn Iterator<Item = &Id>| BTreeSet::from_iter(ids.map(|id| id.namespace().to_owned()));
        let with_definitions = namespaces(&mut defined.iter());
        let mut models = BTreeSet::from_iter(self.ids_in("models/item"));
        models.retain(|name| !with_definitions.contains(name.namespace()));

        let is_named = |name: &Id| self.translation("item", name).is_some();
        let with_names = namespaces(&mut models.iter().filter(|name| is_named(name)));
        let parts = LazyCell::new(|| self.models_that_others_use());
        let is_item = |name: &Id| {
            if with_names.contains(name.namespace()) {
                return is_named(name);
            }
            let model = Id::new(&format!("{}:item/{}", name.namespace(), name.path()));
            !self.blockstates.files(name).is_empty() || !parts.contains(&model) && !self.is_template(&model)
        };
        models.iter().filter(|name| is_item(name)).cloned().collect()
    }

    /// Those that are a parent or an override of an item's model, or that an item's definition names.
    fn models_that_others_use(&self) -> BTreeSet<Id> {
        let mut used = BTreeSet::new();
        for item in self.ids_in("models/item") {
            let model = Id::new(&format!("{}:item/{}", item.namespace(), item.path()));
            let (parent, overrides) = self.models_named_by(&model);
            used.extend(parent.into_iter().chain(overrides));
        }
        for item in self.ids_in("items") {
            used.extend(self.models_in_definition(&item));
        }
        used
    }

    /// The models in any branch of an item's definition.
    pub(super) fn models_in_definition(&self, item: &Id) -> Vec<Id> {
        let file = self.stack.find(&item.file("assets", "items", ".json"));
        let definition: Json = file.and_then(|file| file.json().ok()).unwrap_or_default();
        let leaves = item::leaves(&definition["model"]).into_iter();
        leaves.filter_map(|leaf| leaf["model"].as_str().or(leaf["base"].as_str())).map(Id::new).collect()
    }

    fn is_template(&self, model: &Id) -> bool {
        self.outline(model).is_ok_and(|outline| outline.is_template)
    }

    /// The folders are `assets/<ns>/<folder>`.
    fn ids_in(&self, folder: &str) -> impl Iterator<Item = Id> {
        self.stack.under("assets/").filter_map(move |file| {
            let (namespace, rest) = file.path.strip_prefix("assets/")?.split_once('/')?;
            let name = format!(
                "{namespace}:{}",
                rest.strip_prefix(folder)?.strip_prefix('/')?.strip_suffix(".json")?
            );
            BlockState::parse(&name).ok().map(|state| state.name)
        })
    }

    /// Every state of a block, the default first. A mod's are those that its blockstate file tells apart.
    pub(crate) fn states(&self, name: &Id) -> impl Iterator<Item = BlockState> {
        let owned =
            |(key, values): (&str, Vec<&str>)| (key.into(), values.into_iter().map(String::from).collect());
        let properties: IndexMap<String, IndexSet<String>> = match vanilla::properties(name) {
            Some(known) => known.into_iter().map(owned).collect(),
            None => self.blockstates.mentioned_properties(name),
        };
        let count = properties.values().fold(1_usize, |count, values| count.saturating_mul(values.len()));
        (0..count.min(MAX_STATES)).map(move |mut number| {
            let mut state = BlockState::new(name.clone());
            for (key, values) in properties.iter().rev() {
                state.set(key, &values[number % values.len()]);
                number /= values.len();
            }
            state
        })
    }

    /// A state at 0,0,0, with its other half if it is a door, a bed or a tall plant.
    pub(crate) fn whole(&self, state: &BlockState) -> Vec<(BlockPos, BlockState)> {
        let from_anchor = |other: BlockState| {
            let (step, anchor) = self.traits.anchor_of(&other)?;
            (anchor == *state).then_some((-step, other))
        };
        // Only a state that differs in one property can be the other half.
        let is_near = |other: &BlockState| {
            other.properties().zip(state.properties()).filter(|(a, b)| a != b).count() == 1
        };
        let other = self
            .traits
            .anchor_of(state)
            .or_else(|| self.states(&state.name).filter(is_near).find_map(from_anchor));
        let lowest = other.as_ref().map_or(BlockPos::ZERO, |(step, _)| step.min(BlockPos::ZERO));
        [(BlockPos::ZERO, state.clone())]
            .into_iter()
            .chain(other)
            .map(|(pos, part)| (pos - lowest, part))
            .collect()
    }
}
