//! From a block, item or entity to plain quads. Parents, variants, scripts and tints all end here.

mod appearance;
mod audit;
mod block;
mod blockstate;
mod builtin;
mod weighted;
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
pub(crate) use weighted::{Weighted, WeightedVariant};
pub(crate) use entity::EntityModel;
pub(crate) use fluid::FluidLook;
pub(crate) use job::Varies;
pub(crate) use liquid::{LiquidLevel, Liquid, LiquidFace, Surroundings};
pub(crate) use quad::{Material, Quad};
pub(crate) use traits::{Culling, BlockRules};

use crate::config::{Config, Tags};
use crate::diagnostics::Warnings;
use crate::fluid::Fluids;
use crate::resources::PackResources;
use crate::game::random::PickRule;
use crate::game::{Id, Registry};
use crate::memo::Memo;
use crate::pack::Stack;
use crate::script::{Library, Sources};
use crate::texture::Textures;
use crate::tint::{BiomeColors, TintFunction, TintTable};
use blockstate::Blockstates;
use builtin::Builtin;
use item::Attachment;
use loader::Loader;

/// Everything that the packs say about how things look. Files are read as they are needed.
pub(crate) struct Models {
    pub(crate) pick_rule: PickRule,
    registry: Arc<Registry>,
    biome_colors: Arc<BiomeColors>,
    fluids: Arc<Fluids>,
    stack: Arc<Stack>,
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
    pub(crate) fn new(resources: Arc<PackResources>, config: &mut Config) -> Self {
        let PackResources { registry, stack, scripts, tags, textures, biome_colors, fluids } = &*resources;
        Self {
            pick_rule: PickRule::of_data_version(stack.data_version()),
            builtins: Builtins::load(scripts, biome_colors, &mut config.warnings),
            tint_table: TintTable::load(stack, biome_colors, config),
            traits: traits::Rules::load(config),
            liquids: liquid::Liquids::load(config),
            items: item::Items::load(config),
            pictures: picture::Facts::load(config),
            sign_dyes: config.table("signDyes"),
            blockstates: Arc::new(Blockstates::new(Arc::clone(stack), config)),
            java: java::Cache::default(),
            fonts: Memo::default(),
            translations: OnceLock::new(),
            registry: Arc::clone(registry),
            stack: Arc::clone(stack),
            sources: Arc::clone(scripts),
            tags: Arc::clone(tags),
            textures: Arc::clone(textures),
            biome_colors: Arc::clone(biome_colors),
            fluids: Arc::clone(fluids),
        }
    }
}

impl Builtins {
    fn load(sources: &Arc<Sources>, colors: &Arc<BiomeColors>, warnings: &mut Warnings) -> Self {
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
