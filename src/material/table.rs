//! The materials and images that one file uses, numbered and named in order of first use.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;

use super::image::ImageKey;
use super::{EncodedImage, FrameLayout, ImageChannels, MaterialKey, MaterialProperties, TintMode};
use crate::texture::Texture;

#[derive(Clone, Copy)]
pub(crate) struct MaterialOptions {
    /// How many times wider and taller than their own size textures are written.
    pub(crate) upscale: u32,
    /// Multiplies the glow of every material.
    pub(crate) glow_strength: f32,
}

pub(crate) struct MaterialTable {
    options: MaterialOptions,
    /// Each with the number of its image.
    materials: IndexMap<(MaterialKey, FrameLayout), usize>,
    /// In the order of `materials`.
    names: IndexSet<String>,
    images: IndexMap<ImageKey, Arc<Texture>>,
}

impl MaterialTable {
    pub(crate) fn new(options: MaterialOptions) -> Self {
        Self {
            options,
            materials: IndexMap::new(),
            names: IndexSet::new(),
            images: IndexMap::new(),
        }
    }

    /// The number of a material, which is added if it is new.
    pub(crate) fn number(&mut self, key: &MaterialKey, layout: FrameLayout) -> usize {
        let entry = (key.clone(), layout);
        if let Some(number) = self.materials.get_index_of(&entry) {
            return number;
        }
        let texture = &key.material.texture;
        let tint = match key.tint_mode {
            TintMode::InTexture(tint) => Some(tint),
            TintMode::Untinted | TintMode::VertexColors => None,
        };
        let image = ImageKey {
            texture: texture.id.clone(),
            tint,
            layout,
        };
        self.add_name(&image.name());
        let (image_number, _) = self.images.insert_full(image, Arc::clone(texture));
        let (number, _) = self.materials.insert_full(entry, image_number);
        number
    }

    fn add_name(&mut self, wanted: &str) {
        // OBJ ends a name at a space or a `#`.
        let ends_name =
            |letter: char| letter.is_whitespace() || letter.is_control() || "#\\".contains(letter);
        let stem = wanted.replace(ends_name, "_");
        let mut name = stem.clone();
        for count in 2.. {
            if self.names.insert(name) {
                break;
            }
            name = format!("{stem}.{count}");
        }
    }

    pub(crate) fn name(&self, material: usize) -> &str {
        &self.names[material]
    }

    pub(crate) fn material_count(&self) -> usize {
        self.materials.len()
    }

    pub(crate) fn materials(&self) -> impl Iterator<Item = MaterialProperties<'_>> {
        self.names
            .iter()
            .zip(&self.materials)
            .map(|(name, ((key, layout), image))| {
                MaterialProperties::new(name, key, *layout, *image, self.options.glow_strength)
            })
    }

    /// In order of their numbers.
    pub(crate) fn images(&self) -> Vec<EncodedImage> {
        let numbers = (0..self.images.len()).into_par_iter().with_max_len(4);
        numbers
            .map(|number| self.image(number, ImageChannels::Color))
            .collect()
    }

    pub(crate) fn image(&self, number: usize, channels: ImageChannels) -> EncodedImage {
        let (key, texture) = self
            .images
            .get_index(number)
            .expect("a material has given the number");
        key.encode(texture, channels, self.options.upscale)
    }
}
