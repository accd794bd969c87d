//! What an item's model can ask about its stack.

use serde_json::Value as Json;

use crate::game::{BlockState, Compound, Id, Nbt, Srgb, vanilla};
use crate::script::ScriptSubject;

/// An item stack, and where it is shown.
#[derive(Clone, Copy)]
pub(super) struct DisplayedItem<'a> {
    pub(super) id: &'a Id,
    pub(super) stack: &'a Compound,
    /// Such as `fixed` or `ground`.
    pub(super) context: &'a str,
}

pub(super) fn component<'a>(stack: &'a Compound, name: &str) -> Option<&'a Nbt> {
    let components = stack.get("components")?;
    components
        .get(Id::new(name).as_str())
        .or(components.get(name))
}

pub(super) fn dye_color(stack: &Compound) -> Option<Srgb> {
    let dye = component(stack, "dyed_color")?;
    dye.get("rgb").unwrap_or(dye).int().map(Srgb::packed)
}

impl<'a> DisplayedItem<'a> {
    /// For scripts. An item has the properties of its block's default state.
    pub(super) fn subject(self, data: Compound) -> ScriptSubject {
        let state = vanilla::complete(BlockState::new(self.id.clone()));
        ScriptSubject::block(state, Some(data.into()))
    }

    pub(super) fn component(self, name: &str) -> Option<&'a Nbt> {
        component(self.stack, name)
    }

    pub(super) fn number(self, component: &str) -> Option<f64> {
        self.component(component)?.float()
    }

    /// The entry at `node`'s `index` in one of the lists in `custom_model_data`.
    pub(super) fn custom_model_data(self, list: &str, node: &Json) -> Option<&'a Nbt> {
        let data = self.component("custom_model_data")?;
        let index = node["index"].as_u64().unwrap_or(0) as usize;
        match data.get(list) {
            Some(list) => list.items().get(index),
            // Before 1.21.4 it was one number.
            None if list == "floats" && index == 0 => Some(data),
            None => None,
        }
    }

    /// From 0 when new to 1 when worn out, where the stack says what it can take.
    pub(super) fn wear(self) -> Option<f64> {
        Some(self.number("damage")? / self.number("max_damage")?)
    }

    /// `none`, `arrow` or `rocket`.
    pub(super) fn charge_type(self) -> &'static str {
        let projectiles = self.component("charged_projectiles");
        let Some(first) = projectiles.and_then(|list| list.items().first()) else {
            return "none";
        };
        match first.get("id").and_then(Nbt::str) {
            Some(id) if id.ends_with("firework_rocket") => "rocket",
            _ => "arrow",
        }
    }

    /// The block entity that placing the item would make.
    pub(super) fn placed_data(self) -> Compound {
        const COMPONENTS_BY_KEY: [(&str, &str); 3] = [
            ("patterns", "banner_patterns"),
            ("profile", "profile"),
            ("sherds", "pot_decorations"),
        ];
        let field = |(key, component)| Some((key, self.component(component)?.clone()));
        COMPONENTS_BY_KEY.into_iter().filter_map(field).collect()
    }
}
