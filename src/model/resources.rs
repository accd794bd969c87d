//! The answers that scripts get about the packs.

use super::Models;
use crate::game::{BlockState, Compound, Id, Nbt, Registry, Srgb};
use crate::script::Resources;

const DEFAULT_SKIN: &str = "minecraft:entity/player/wide/steve";

impl Resources for Models {
    fn registry(&self) -> &Registry {
        &self.registry
    }

    fn has_tag(&self, tag: &Id, block: &Id) -> bool {
        self.tags.has(tag, block)
    }

    fn soaking(&self, state: &BlockState) -> Option<&Id> {
        self.fluids.soaking(state)
    }

    fn is_opaque(&self, state: &BlockState) -> bool {
        Models::is_opaque(self, state)
    }

    fn has_texture(&self, id: &Id) -> bool {
        self.textures.exists(id)
    }

    fn has_attachment(&self, item: &Id, location: &str) -> bool {
        self.attachment_at(item, location).is_some()
    }

    fn skin(&self, profile: Option<&Nbt>) -> Id {
        profile.and_then(|profile| self.textures.skins.find(profile)).unwrap_or_else(|| Id::new(DEFAULT_SKIN))
    }

    fn equipment_layers(&self, item: &Compound, layer: &str) -> Vec<(Id, Option<Srgb>)> {
        self.armor_layers(item, layer)
    }
}
