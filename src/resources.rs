//! What is read from the packs before any model is: scripts, tags, textures, biome colours and fluids.

use std::sync::Arc;

use crate::config::{Config, Tags};
use crate::fluid::Fluids;
use crate::game::Registry;
use crate::pack::Stack;
use crate::script::Sources;
use crate::texture::{Playback, Skins, Textures};
use crate::tint::BiomeColors;

/// The tables and caches that models, edits and meshes share. Files are read as they are needed.
pub(crate) struct PackResources {
    pub(crate) registry: Arc<Registry>,
    pub(crate) stack: Arc<Stack>,
    pub(crate) scripts: Arc<Sources>,
    pub(crate) tags: Arc<Tags>,
    pub(crate) textures: Arc<Textures>,
    pub(crate) biome_colors: Arc<BiomeColors>,
    pub(crate) fluids: Arc<Fluids>,
}

impl PackResources {
    pub(crate) fn load(
        stack: Arc<Stack>,
        registry: Arc<Registry>,
        skins: Skins,
        playback: Playback,
        settings: &mut Config,
    ) -> Self {
        let scripts = Arc::new(Sources::load(&stack));
        settings.warnings.note_all(&stack.warnings);
        settings.warnings.note_all(&scripts.warnings);
        let textures = Textures::new(Arc::clone(&stack), &scripts, skins, playback, &mut settings.warnings);
        let textures = Arc::new(textures);
        let biome_colors =
            BiomeColors::new(Arc::clone(&stack), Arc::clone(&textures), Arc::clone(&registry), settings);
        let fluids = Fluids::load(&scripts, Arc::clone(&registry), settings);
        Self {
            tags: Arc::clone(&settings.tags),
            biome_colors: Arc::new(biome_colors),
            fluids: Arc::new(fluids),
            registry,
            stack,
            scripts,
            textures,
        }
    }
}
