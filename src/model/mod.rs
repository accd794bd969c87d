//! From a block, item or entity to plain quads. Parents, variants, scripts and tints all end here.

mod appearance;
mod audit;
mod block;
mod blockstate;
mod builtin;
mod choice;
mod cuboid;
mod element;
mod entity;
mod fluid;
mod inventory;
mod item;
mod java;
mod job;
mod language;
mod liquid;
mod loader;
mod picture;
mod quad;
mod resources;
mod text;
mod tinting;
mod traits;

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

pub(crate) use audit::Evidence;
pub(crate) use block::BlockModel;
pub(crate) use builtin::Timing;
pub(crate) use choice::Choice;
pub(crate) use entity::EntityModel;
pub(crate) use fluid::FluidLook;
pub(crate) use job::Varies;
pub(crate) use liquid::{Filling, Liquid, LiquidFace, Surroundings};
pub(crate) use quad::{Material, Quad};
pub(crate) use traits::{Culling, Traits};

use crate::config::{Config, Tags};
use crate::diagnostics::Warnings;
use crate::edit::{Fluids, Strata};
use crate::game::random::PickRule;
use crate::game::{Id, Registry};
use crate::memo::Memo;
use crate::pack::Stack;
use crate::script::{Library, Sources};
use crate::texture::{Playback, Skins, Textures};
use crate::tint::{BiomeColors, TintFunction, TintTable};
use blockstate::Blockstates;
use builtin::Builtin;
use item::Attachment;
use loader::Loader;

/// Everything that the packs say about how things look. Files are read as they are needed.
pub(crate) struct Models {
    pub(crate) registry: Arc<Registry>,
    pub(crate) biome_colors: Arc<BiomeColors>,
    pub(crate) fluids: Arc<Fluids>,
    pub(crate) strata: Arc<Strata>,
    pub(crate) pick_rule: PickRule,
    /// About the packs as a whole.
    pub(crate) warnings: Warnings,
    /// How often the packs would have animated builtins sampled, in a second.
    pub(crate) frame_rate: Option<f64>,
    pub(crate) stack: Arc<Stack>,
    sources: Arc<Sources>,
    tags: Arc<Tags>,
    textures: Arc<Textures>,
    builtins: Builtins,
    tint_table: TintTable,
    traits: traits::Rules,
    liquids: liquid::Liquids,
    items: item::Items,
    pictures: picture::Facts,
    sign_dyes: text::Dyes,
    pub(crate) blockstates: Arc<Blockstates>,
    java: java::Cache,
    fonts: Memo<Id, Arc<text::Font>>,
    translations: OnceLock<FxHashMap<String, String>>,
}

/// The folders under `builtins/<ns>/`.
struct Builtins {
    blocks: Library<Builtin>,
    entities: Library<Builtin>,
    attachments: Library<Attachment>,
    loaders: Library<Loader>,
    tints: Library<TintFunction>,
}

impl Models {
    pub(crate) fn new(stack: Stack, registry: Arc<Registry>, skins: Skins, playback: Playback) -> Self {
        let stack = Arc::new(stack);
        let mut config = Config::load(&stack);
        let sources = Arc::new(Sources::load(&stack));
        let textures =
            Arc::new(Textures::new(Arc::clone(&stack), &sources, skins, playback, &mut config.warnings));
        let biome_colors = Arc::new(BiomeColors::new(
            Arc::clone(&stack),
            Arc::clone(&textures),
            Arc::clone(&registry),
            &mut config,
        ));
        config.warnings.note_all(&stack.warnings);
        Self {
            frame_rate: config.value("animationFrameRate").filter(|rate| Timing::FPS.contains(rate)),
            pick_rule: PickRule::of_data_version(stack.data_version()),
            builtins: Builtins::load(&sources, &biome_colors, &mut config.warnings),
            tint_table: TintTable::load(&stack, &biome_colors, &mut config),
            traits: traits::Rules::load(&mut config),
            liquids: liquid::Liquids::load(&mut config),
            fluids: Arc::new(Fluids::load(&sources, Arc::clone(&registry), &mut config)),
            strata: Arc::new(Strata::load(&mut config, Arc::clone(&registry))),
            items: item::Items::load(&mut config),
            pictures: picture::Facts::load(&mut config),
            sign_dyes: config.table("signDyes"),
            blockstates: Arc::new(Blockstates::new(Arc::clone(&stack), &mut config)),
            java: java::Cache::default(),
            fonts: Memo::default(),
            translations: OnceLock::new(),
            tags: config.tags,
            warnings: config.warnings,
            stack,
            sources,
            registry,
            biome_colors,
            textures,
        }
    }

    /// The name of the assets, and those of the packs above them.
    pub(crate) fn pack_names(&self) -> (String, Vec<String>) {
        (self.stack.assets_name(), self.stack.pack_names())
    }
}

impl Builtins {
    fn load(sources: &Arc<Sources>, colors: &Arc<BiomeColors>, warnings: &mut Warnings) -> Self {
        warnings.note_all(&sources.warnings);
        let [a, b, c, d] = std::array::repeat(Arc::clone(colors));
        Self {
            blocks: Library::load(
                sources,
                ("blockstates", &["blocks"]),
                move |file| Builtin::compile(file, &a),
                warnings,
            ),
            entities: Library::load(
                sources,
                ("entities", &["entities"]),
                move |file| Builtin::compile(file, &b),
                warnings,
            ),
            attachments: Library::load(
                sources,
                ("attachments", &["attachments"]),
                move |file| Attachment::compile(file, &c),
                warnings,
            ),
            loaders: Library::load(
                sources,
                ("loaders", &["loaders"]),
                move |file| Loader::compile(file, &d),
                warnings,
            ),
            tints: Library::load(sources, ("tints", &["blocks", "items"]), TintFunction::compile, warnings),
        }
    }
}
