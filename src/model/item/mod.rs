//! Items, from their definitions or older models, posed for where they are shown.

mod attachment;
mod definition;
mod display;
mod equipment;
mod overrides;
mod sprite;
mod tints;

use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Mat3, Vec3};
use indexmap::IndexMap;
use serde_json::Value as Json;

pub(super) use attachment::{Attachment, locations};
pub(super) use definition::leaves;
pub(super) use display::Displays;
pub(super) use overrides::Override;
pub(super) use sprite::extrude;

use super::java::JavaModel;
use super::job::Job;
use super::{Quad, cuboid};
use crate::config::Config;
use crate::diagnostics::{Code, Fault, Warning};
use crate::game::{BlockState, Compound, Id, Nbt, Srgb, renames, vanilla};
use crate::memo::Memo;
use crate::script::Subject;

pub(super) struct Items {
    definitions: Memo<Id, Option<Result<Arc<Json>, Warning>>>,
    /// Each item's tint sources, for assets that have no definitions.
    fallback_tints: OnceLock<IndexMap<Id, Json>>,
    /// The names of an armour's textures, where they are not its items' first word.
    equipment_assets: IndexMap<String, Vec<String>>,
    potion_colors: IndexMap<String, Srgb>,
}

impl Items {
    pub(super) fn load(config: &mut Config) -> Self {
        Self {
            definitions: Memo::default(),
            fallback_tints: OnceLock::new(),
            equipment_assets: config.table("equipmentAssets"),
            potion_colors: config.table("potionColors"),
        }
    }
}

/// An item stack, and where it is shown.
#[derive(Clone, Copy)]
struct Item<'a> {
    id: &'a Id,
    stack: &'a Compound,
    /// Such as `fixed` or `ground`.
    context: &'a str,
}

fn component<'a>(stack: &'a Compound, name: &str) -> Option<&'a Nbt> {
    let components = stack.get("components")?;
    components.get(Id::new(name).as_str()).or(components.get(name))
}

/// The `type` or `property` of a node, without the game's own namespace.
fn name_in<'a>(node: &'a Json, key: &str) -> &'a str {
    node[key].as_str().unwrap_or_default().trim_start_matches("minecraft:")
}

impl Item<'_> {
    /// For scripts. An item has the properties of its block's default state.
    fn subject(self, data: Compound) -> Subject {
        Subject::block(vanilla::complete(BlockState::new(self.id.clone())), Some(data.into()))
    }
}

impl Job<'_> {
    pub(super) fn item(&mut self, id: &Id, stack: &Compound, context: &str) -> Vec<Quad> {
        let item = Item { id, stack, context };
        let model = component(stack, "item_model").and_then(Nbt::str).map_or(id.clone(), Id::new);
        let mut quads = match self
            .named_item(item, &model)
            .or_else(|| self.named_item(item, &renames::former_name(&model)?))
        {
            Some(quads) => quads,
            None if BlockState::new(model.clone()).is_air() => Vec::new(),
            None => self.unknown_item(item, &model),
        };
        quads.iter_mut().for_each(|quad| quad.tint_index = None);
        quads
    }

    /// By the definition `name`, or else by the model that items had before 1.21.4.
    fn named_item(&mut self, item: Item, name: &Id) -> Option<Vec<Quad>> {
        let stack = &self.models.stack;
        let read = || {
            let file = stack.find(&name.file("assets", "items", ".json"))?;
            Some(file.json().map(Arc::new).map_err(|fault| fault.warning(Code::BadModel, name)))
        };
        if let Some(definition) = self.models.items.definitions.get(name, read) {
            let definition = self.warnings.ok(definition).unwrap_or_default();
            return Some(self.node(item, &definition["model"], Affine3A::IDENTITY));
        }
        let model = Id::new(&format!("{}:item/{}", name.namespace(), name.path()));
        stack.find(&model.file("assets", "models", ".json"))?;
        let model = self.overridden(item, &model);
        Some(self.posed(item, &model, self.models.fallback_tints(item.id), Affine3A::IDENTITY))
    }

    /// Assets may have a block or an attachment and no item for it, as `starter` does.
    fn unknown_item(&mut self, item: Item, name: &Id) -> Vec<Quad> {
        let models = self.models;
        let is_block = !models.blockstates.files(name).is_empty()
            || !models.builtins.blocks.claims("blocks", name).is_empty();
        let mut quads = if is_block || models.attachment_at(name, "none").is_some() {
            self.drawn_in_code(Item { id: name, ..item })
        } else {
            self.warnings.note(
                Fault::lacking(format!("a model for the item {name}")).warning(Code::UnknownItem, name),
            );
            models.placeholder_cube()
        };
        let size = display::usual_block_size(item.context);
        quads.iter_mut().for_each(|quad| {
            quad.transform(cuboid::about(cuboid::CENTER, Mat3::from_diagonal(Vec3::splat(size))))
        });
        quads
    }

    /// A model with its tints, moved by `transform` and then into its display pose.
    fn posed(&mut self, item: Item, model: &JavaModel, tints: &Json, transform: Affine3A) -> Vec<Quad> {
        let mut quads = if model.is_drawn_in_code { self.drawn_in_code(item) } else { model.quads.clone() };
        self.tint_item(item, tints, &mut quads.iter_mut().collect::<Vec<_>>());
        let transform = model.displays.transform(item.context) * transform;
        quads.iter_mut().for_each(|quad| quad.rotate(transform));
        quads
    }

    /// The item's attachment for `none`, or else its block, with the data that placing it would give.
    fn drawn_in_code(&mut self, item: Item) -> Vec<Quad> {
        self.worn(item.id, item.stack, "none").unwrap_or_else(|| {
            let placed =
                [("patterns", "banner_patterns"), ("profile", "profile"), ("sherds", "pot_decorations")];
            let data = placed
                .into_iter()
                .filter_map(|(key, name)| Some((key, component(item.stack, name)?.clone())));
            self.inner_block(&item.subject(data.collect()), false)
        })
    }
}
