//! The colours of a biome, from its file and the packs' colormaps.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use serde::Deserialize;
use serde_json::{Map, Value as Json};

use crate::diagnostics::{Fault, WarningCode, Warnings};
use crate::game::{BiomeId, BlockPos, Id, Registry, Srgb, noise};
use crate::memo::DenseMemo;
use crate::pack::PackStack;
use crate::pack::settings::PackSettings;
use crate::texture::TextureCache;

/// One of the colours that every biome has, such as that of grass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BiomeColorId(usize);

/// What a biome makes of one of those.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(expecting = "a colour")]
pub(crate) struct BiomeColorValue {
    color: Srgb,
    /// The colour where the game's noise is low. Outside swamps it is the same.
    patches: Srgb,
}

impl BiomeColorValue {
    fn uniform(color: Srgb) -> Self {
        Self {
            color,
            patches: color,
        }
    }

    /// The colour, if it is the same everywhere.
    pub(crate) fn if_uniform(self) -> Option<Srgb> {
        (self.color == self.patches).then_some(self.color)
    }

    pub(crate) fn at(self, pos: BlockPos) -> Srgb {
        if self.if_uniform().is_none() && noise::is_in_swamp_patch(pos.x, pos.z) {
            self.patches
        } else {
            self.color
        }
    }
}

/// An entry of the `biomeColors` setting: how to work that colour out.
#[derive(Deserialize)]
#[serde(
    rename_all = "camelCase",
    expecting = "an object that says how a biome's colour is made"
)]
struct BiomeColorDefinition {
    /// The key in a biome's `effects` that states the colour outright.
    effect: String,
    colormap: Option<Id>,
    default: Srgb,
    /// The key in `effects` that names one of `modifiers`.
    modifier_effect: Option<String>,
    #[serde(default)]
    modifiers: BTreeMap<String, ColorModifier>,
}

impl BiomeColorDefinition {
    fn modifier_for(&self, biome: &BiomeFile) -> Option<&ColorModifier> {
        let key = self.modifier_effect.as_ref()?;
        let name = biome.effects.get(key)?.as_str()?;
        self.modifiers.get(name)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a modifier of a biome's colour")]
enum ColorModifier {
    ReplaceWith(Srgb),
    AverageWith(Srgb),
    ByNoise(BiomeColorValue),
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, expecting = "a biome, as an object")]
struct BiomeFile {
    /// Read as 32-bit floats, as in the game: doubles would pick other pixels.
    temperature: f32,
    downfall: f32,
    effects: Map<String, Json>,
}

/// A biome with its colours, which are each worked out when first needed.
pub(crate) struct BiomePalette {
    biome: BiomeFile,
    colors: Vec<OnceLock<BiomeColorValue>>,
    pub(crate) warnings: Warnings,
}

pub(crate) struct BiomeColors {
    stack: Arc<PackStack>,
    textures: Arc<TextureCache>,
    registry: Arc<Registry>,
    definitions: Vec<(Id, BiomeColorDefinition)>,
    palettes: DenseMemo<BiomePalette>,
}

impl BiomeColors {
    pub(crate) fn new(
        stack: Arc<PackStack>,
        textures: Arc<TextureCache>,
        registry: Arc<Registry>,
        config: &mut PackSettings,
    ) -> Self {
        let definitions = config
            .table("biomeColors")
            .into_iter()
            .map(|(name, definition)| (Id::new(&name), definition))
            .collect();
        Self {
            stack,
            textures,
            registry,
            definitions,
            palettes: DenseMemo::default(),
        }
    }

    pub(crate) fn named(&self, id: &Id) -> Result<BiomeColorId, String> {
        let names = || self.definitions.iter().map(|(name, _)| name);
        if let Some(index) = names().position(|name| name == id) {
            return Ok(BiomeColorId(index));
        }
        let known: Vec<_> = names().map(Id::as_str).collect();
        Err(format!(
            "`{id}` is not a biome colour; there are {}",
            known.join(", ")
        ))
    }

    pub(crate) fn color(
        &self,
        biome: BiomeId,
        BiomeColorId(index): BiomeColorId,
    ) -> BiomeColorValue {
        let palette = self.palette(biome);
        *palette.colors[index].get_or_init(|| {
            let (_, definition) = &self.definitions[index];
            self.compute_color(&palette.biome, definition)
        })
    }

    pub(crate) fn palette(&self, biome: BiomeId) -> &BiomePalette {
        self.palettes
            .get(biome.index(), || self.load_palette(biome))
    }

    /// A biome that no pack describes has the colours of plains, and a warning.
    fn load_palette(&self, biome: BiomeId) -> BiomePalette {
        let id = self.registry.biome(biome);
        let mut warnings = Warnings::default();
        let biome = match self.read(id) {
            Ok(biome) => biome,
            Err(fault) => {
                warnings.note(fault.warning(WarningCode::UnknownBiome, id));
                let plains = self.registry.biome(BiomeId::PLAINS);
                self.read(plains).unwrap_or_default()
            }
        };
        BiomePalette {
            biome,
            colors: vec![OnceLock::new(); self.definitions.len()],
            warnings,
        }
    }

    /// Assets that lack a biome's own file fall back on a table of them all.
    fn read(&self, id: &Id) -> Result<BiomeFile, Fault> {
        if let Some(file) = self.stack.find(&id.file("data", "worldgen/biome", ".json")) {
            return file.json();
        }
        for table in self.stack.find_all("fallback_biomes.json").rev() {
            if let Some(biome) = table.json::<BTreeMap<Id, BiomeFile>>()?.remove(id) {
                return Ok(biome);
            }
        }
        Err(Fault::new(format!(
            "no pack describes the biome {id}, so it has the colours of plains"
        )))
    }

    fn compute_color(
        &self,
        biome: &BiomeFile,
        definition: &BiomeColorDefinition,
    ) -> BiomeColorValue {
        let color = self
            .unmodified_color(biome, definition)
            .unwrap_or(definition.default);
        match definition.modifier_for(biome) {
            None => BiomeColorValue::uniform(color),
            Some(ColorModifier::ReplaceWith(other)) => BiomeColorValue::uniform(*other),
            Some(ColorModifier::AverageWith(other)) => {
                BiomeColorValue::uniform(average(color, *other))
            }
            Some(ColorModifier::ByNoise(colors)) => *colors,
        }
    }

    /// The colour that the biome states, or else the colormap's for its climate.
    fn unmodified_color(
        &self,
        biome: &BiomeFile,
        definition: &BiomeColorDefinition,
    ) -> Option<Srgb> {
        if let Some(stated) = biome.effects.get(&definition.effect)
            && let Ok(color) = Srgb::deserialize(stated)
        {
            return Some(color);
        }
        let colormap = definition.colormap.as_ref()?;
        self.look_up(colormap, biome.temperature, biome.downfall)
    }

    /// A colormap's pixel for a climate, if a pack has the colormap.
    pub(crate) fn look_up(&self, colormap: &Id, temperature: f32, downfall: f32) -> Option<Srgb> {
        let mut warnings = Warnings::default();
        let image = &self.textures.get(colormap, &mut warnings).image;
        let temperature = f64::from(temperature).clamp(0.0, 1.0);
        let downfall = f64::from(downfall).clamp(0.0, 1.0);
        let x = ((1.0 - temperature) * 255.0) as u32;
        let y = ((1.0 - temperature * downfall) * 255.0) as u32;
        let pixel = image.get_pixel(x * image.width() / 256, y * image.height() / 256);
        let [red, green, blue, _] = pixel.0;
        warnings.is_empty().then_some(Srgb([red, green, blue]))
    }
}

/// As in the game, `color` loses the lowest bit of each channel first.
fn average(color: Srgb, other: Srgb) -> Srgb {
    Srgb(std::array::from_fn(|channel| {
        (color.0[channel] & 0xFE).midpoint(other.0[channel])
    }))
}
