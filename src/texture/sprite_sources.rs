//! An atlas's sources, by which a sprite that a model names need not be a file of that name.

use std::collections::BTreeMap;

use image::{Rgba, RgbaImage, imageops};
use serde::Deserialize;
use serde_json::Value as Json;

use crate::game::Id;
use crate::pack::{PackFile, PackStack};

/// Between the name of a recoloured texture and that of its colour.
const DEFAULT_SEPARATOR: &str = "_";

/// The sources of the block and item atlases, from all packs. Later ones win.
pub(super) struct SpriteSources(Vec<SpriteSource>);

#[derive(Deserialize)]
#[serde(tag = "type")]
enum SpriteSource {
    #[serde(rename = "directory", alias = "minecraft:directory")]
    Directory { source: String, prefix: String },
    #[serde(rename = "single", alias = "minecraft:single")]
    Single { resource: Id, sprite: Option<Id> },
    #[serde(rename = "unstitch", alias = "minecraft:unstitch")]
    Unstitch {
        resource: Id,
        divisor_x: Option<f64>,
        divisor_y: Option<f64>,
        regions: Vec<UnstitchRegion>,
    },
    #[serde(
        rename = "paletted_permutations",
        alias = "minecraft:paletted_permutations"
    )]
    Permutations {
        textures: Vec<Id>,
        palette_key: Id,
        permutations: BTreeMap<String, Id>,
        separator: Option<String>,
    },
}

#[derive(Deserialize)]
struct UnstitchRegion {
    sprite: Id,
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

/// How to make a sprite from image files.
#[derive(Clone)]
pub(super) enum SpriteOrigin {
    File(Id),
    Crop(Id, CropArea),
    /// Each colour of the image `from` becomes that of the same pixel in `to`.
    Recolor {
        base: Id,
        from: Id,
        to: Id,
    },
}

/// A rectangle, in shares of its image's size.
#[derive(Clone, Copy)]
pub(super) struct CropArea {
    left: f64,
    top: f64,
    width: f64,
    height: f64,
}

/// A sprite that an atlas makes by recolouring a texture.
pub(crate) struct RecoloredSprite<'a> {
    pub(crate) id: String,
    pub(crate) base: Id,
    pub(crate) atlas: PackFile<'a>,
}

/// Each with its atlas. Sources of other types, such as filters and those of mods, make no sprites.
fn read_sources(stack: &PackStack) -> Vec<(PackFile<'_>, SpriteSource)> {
    let mut sources = Vec::new();
    for atlas in ["blocks", "items"] {
        for file in stack.find_all(&format!("assets/minecraft/atlases/{atlas}.json")) {
            if let Ok(json) = file.json::<Json>()
                && let Some(listed) = json["sources"].as_array()
            {
                let known = listed.iter().flat_map(SpriteSource::deserialize);
                sources.extend(known.map(|source| (file, source)));
            }
        }
    }
    sources
}

pub(crate) fn recolored_sprites(stack: &PackStack) -> Vec<RecoloredSprite<'_>> {
    let mut sprites = Vec::new();
    for (atlas, source) in read_sources(stack) {
        let SpriteSource::Permutations {
            textures,
            permutations,
            separator,
            ..
        } = source
        else {
            continue;
        };
        let separator = separator.as_deref().unwrap_or(DEFAULT_SEPARATOR);
        for base in &textures {
            for color in permutations.keys() {
                let id = format!("{base}{separator}{color}");
                sprites.push(RecoloredSprite {
                    id,
                    base: base.clone(),
                    atlas,
                });
            }
        }
    }
    sprites
}

impl SpriteSources {
    pub(super) fn load(stack: &PackStack) -> Self {
        Self(
            read_sources(stack)
                .into_iter()
                .map(|(_, source)| source)
                .collect(),
        )
    }

    /// The ways of making `sprite`, best first. The last is the file of that name.
    pub(super) fn origins(&self, sprite: &Id) -> impl Iterator<Item = SpriteOrigin> {
        let latest_first = self.0.iter().rev();
        latest_first
            .filter_map(|source| source.origin(sprite))
            .chain([SpriteOrigin::File(sprite.clone())])
    }
}

impl SpriteSource {
    fn origin(&self, wanted: &Id) -> Option<SpriteOrigin> {
        match self {
            Self::Directory { source, prefix } => {
                let name = wanted.path().strip_prefix(prefix)?;
                let folder = source.trim_end_matches('/');
                let file = Id::new(&format!("{}:{folder}/{name}", wanted.namespace()));
                Some(SpriteOrigin::File(file))
            }
            Self::Single { resource, sprite } if sprite.as_ref() == Some(wanted) => {
                Some(SpriteOrigin::File(resource.clone()))
            }
            Self::Single { .. } => None,
            Self::Unstitch {
                resource,
                divisor_x,
                divisor_y,
                regions,
            } => {
                let region = regions.iter().find(|region| region.sprite == *wanted)?;
                let area = region.area(divisor_x.unwrap_or(1.0), divisor_y.unwrap_or(1.0));
                Some(SpriteOrigin::Crop(resource.clone(), area))
            }
            Self::Permutations {
                textures,
                palette_key,
                permutations,
                separator,
            } => {
                let separator = separator.as_deref().unwrap_or(DEFAULT_SEPARATOR);
                textures.iter().find_map(|base| {
                    let suffix = wanted.as_str().strip_prefix(base.as_str())?;
                    let palette = permutations.get(suffix.strip_prefix(separator)?)?;
                    Some(SpriteOrigin::Recolor {
                        base: base.clone(),
                        from: palette_key.clone(),
                        to: palette.clone(),
                    })
                })
            }
        }
    }
}

impl UnstitchRegion {
    fn area(&self, divisor_x: f64, divisor_y: f64) -> CropArea {
        CropArea {
            left: self.x / divisor_x,
            top: self.y / divisor_y,
            width: self.width / divisor_x,
            height: self.height / divisor_y,
        }
    }
}

impl SpriteOrigin {
    pub(super) fn base(&self) -> &Id {
        let (Self::File(base) | Self::Crop(base, _) | Self::Recolor { base, .. }) = self;
        base
    }
}

/// At least one pixel, and none from outside the image.
pub(super) fn crop(image: &RgbaImage, area: CropArea) -> RgbaImage {
    let pixels = |share: f64, size: u32| (share * f64::from(size) + 1e-6) as u32;
    let x = pixels(area.left, image.width()).min(image.width() - 1);
    let y = pixels(area.top, image.height()).min(image.height() - 1);
    let width = pixels(area.width, image.width()).max(1);
    let height = pixels(area.height, image.height()).max(1);
    imageops::crop_imm(image, x, y, width, height).to_image()
}

pub(super) fn recolor(mut image: RgbaImage, from: &RgbaImage, to: &RgbaImage) -> RgbaImage {
    let mut replacements = BTreeMap::new();
    for (old, new) in from.pixels().zip(to.pixels()) {
        if old[3] > 0 {
            replacements.insert(&old.0[..3], *new);
        }
    }
    for pixel in image.pixels_mut() {
        if let Some(&Rgba([red, green, blue, alpha])) = replacements.get(&pixel.0[..3]) {
            let alpha = u16::from(alpha) * u16::from(pixel[3]) / 255;
            *pixel = Rgba([red, green, blue, alpha as u8]);
        }
    }
    image
}
