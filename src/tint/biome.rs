//! The colours of a biome, from its file and the packs' colormaps.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use serde::Deserialize;
use serde_json::{Map, Value as Json};

use crate::config::Config;
use crate::diagnostics::{Code, Fault, Warnings};
use crate::game::{BiomeId, BlockPos, Id, Registry, Srgb, noise};
use crate::memo::DenseMemo;
use crate::pack::Stack;
use crate::texture::Textures;

/// One of the colours that every biome has, such as that of grass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BiomeColor(usize);

/// What a biome makes of one of those.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
pub(crate) struct GroundColor {
    color: Srgb,
    /// The colour where the game's noise is low. Outside swamps it is the same.
    patches: Srgb,
}

impl GroundColor {
    /// The colour, if it is the same everywhere.
    pub(crate) fn plain(self) -> Option<Srgb> {
        (self.color == self.patches).then_some(self.color)
    }

    pub(crate) fn at(self, pos: BlockPos) -> Srgb {
        if self.plain().is_none() && noise::is_in_patch(pos.x, pos.z) { self.patches } else { self.color }
    }
}

/// An entry of the `biomeColors` setting: how to work that colour out.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Recipe {
    /// The key in a biome's `effects` that states the colour outright.
    effect: String,
    colormap: Option<Id>,
    default: Srgb,
    /// The key in `effects` that names one of `modifiers`.
    modifier_effect: Option<String>,
    #[serde(default)]
    modifiers: BTreeMap<String, Modifier>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Modifier {
    ReplaceWith(Srgb),
    AverageWith(Srgb),
    ByNoise(GroundColor),
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Biome {
    /// Read as 32-bit floats, as in the game: doubles would pick other pixels.
    temperature: f32,
    downfall: f32,
    effects: Map<String, Json>,
}

/// A biome with its colours, which are each worked out when first needed.
pub(crate) struct BiomePalette {
    biome: Biome,
    colors: Vec<OnceLock<GroundColor>>,
    pub(crate) warnings: Warnings,
}

pub(crate) struct BiomeColors {
    stack: Arc<Stack>,
    textures: Arc<Textures>,
    registry: Arc<Registry>,
    recipes: Vec<(Id, Recipe)>,
    palettes: DenseMemo<BiomePalette>,
}

impl BiomeColors {
    pub(crate) fn new(
        stack: Arc<Stack>,
        textures: Arc<Textures>,
        registry: Arc<Registry>,
        config: &mut Config,
    ) -> Self {
        let recipes =
            config.table("biomeColors").into_iter().map(|(name, recipe)| (Id::new(&name), recipe)).collect();
        Self { stack, textures, registry, recipes, palettes: DenseMemo::default() }
    }

    pub(crate) fn named(&self, id: &Id) -> Result<BiomeColor, String> {
        self.recipes.iter().position(|(name, _)| name == id).map(BiomeColor).ok_or_else(|| {
            let known: Vec<_> = self.recipes.iter().map(|(name, _)| name.as_str()).collect();
            format!("`{id}` is not a biome colour; there are {}", known.join(", "))
        })
    }

    pub(crate) fn color(&self, biome: BiomeId, BiomeColor(index): BiomeColor) -> GroundColor {
        let palette = self.palette(biome);
        *palette.colors[index].get_or_init(|| self.work_out(&palette.biome, &self.recipes[index].1))
    }

    /// A biome that no pack describes has the colours of plains, and a warning.
    pub(crate) fn palette(&self, biome: BiomeId) -> &BiomePalette {
        self.palettes.get(biome.index(), || {
            let (id, mut warnings) = (self.registry.biome(biome), Warnings::default());
            let found = warnings.ok(self.read(id).map_err(|fault| fault.warning(Code::UnknownBiome, id)));
            let biome =
                found.or_else(|| self.read(self.registry.biome(BiomeId::PLAINS)).ok()).unwrap_or_default();
            BiomePalette { biome, colors: vec![OnceLock::new(); self.recipes.len()], warnings }
        })
    }

    /// Assets that lack a biome's own file fall back on a table of them all.
    fn read(&self, id: &Id) -> Result<Biome, Fault> {
        if let Some(file) = self.stack.find(&id.file("data", "worldgen/biome", ".json")) {
            return file.json();
        }
        for table in self.stack.all("fallback_biomes.json").rev() {
            if let Some(biome) = table.json::<BTreeMap<Id, Biome>>()?.remove(id) {
                return Ok(biome);
            }
        }
        Err(Fault::new(format!("no pack describes the biome {id}, so it has the colours of plains")))
    }

    fn work_out(&self, biome: &Biome, recipe: &Recipe) -> GroundColor {
        let stated = biome.effects.get(&recipe.effect).and_then(|color| Srgb::deserialize(color).ok());
        let mapped = || self.look_up(recipe.colormap.as_ref()?, biome.temperature, biome.downfall);
        let color = stated.or_else(mapped).unwrap_or(recipe.default);
        let modifier = recipe
            .modifier_effect
            .as_ref()
            .and_then(|key| recipe.modifiers.get(biome.effects.get(key)?.as_str()?));
        let color = match modifier {
            None => color,
            Some(Modifier::ReplaceWith(other)) => *other,
            Some(Modifier::AverageWith(other)) => {
                Srgb(std::array::from_fn(|channel| (color.0[channel] & 0xFE).midpoint(other.0[channel])))
            }
            Some(Modifier::ByNoise(colors)) => return *colors,
        };
        GroundColor { color, patches: color }
    }

    /// A colormap's pixel for a climate, if a pack has the colormap.
    pub(crate) fn look_up(&self, colormap: &Id, temperature: f32, downfall: f32) -> Option<Srgb> {
        let mut warnings = Warnings::default();
        let image = &self.textures.get(colormap, &mut warnings).image;
        let [temperature, downfall] = [temperature, downfall].map(|value| f64::from(value).clamp(0.0, 1.0));
        let [x, y] = [temperature, temperature * downfall].map(|value| ((1.0 - value) * 255.0) as u32);
        let [red, green, blue, _] = image.get_pixel(x * image.width() / 256, y * image.height() / 256).0;
        warnings.is_empty().then_some(Srgb([red, green, blue]))
    }
}
