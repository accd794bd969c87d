//! The materials and images that an export uses, numbered and named in order of first use.

use std::borrow::Cow;
use std::io;
use std::sync::Arc;

use image::RgbaImage;
use image::imageops::{self, FilterType};
use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;

use super::staging::{Staged, hashed_name, safe_name};
use crate::game::{Id, Srgb};
use crate::mesh::{Finish, Surface};
use crate::texture::{self, Texture};

/// Upscaling stops at images this wide or tall.
const MAX_UPSCALED_PIXELS: u32 = 8192;

#[derive(Default)]
pub(super) struct Library {
    /// Each with the number of its image.
    materials: IndexMap<(Surface, Picture), usize>,
    /// In the order of `materials`.
    names: IndexSet<String>,
    images: IndexMap<ImageKey, Arc<Texture>>,
}

/// What an image shows of its texture.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Picture {
    /// A still texture is its frame 0.
    Frame(usize),
    /// All frames from top to bottom, each this many times.
    Strip { repeats: u8 },
}

#[derive(PartialEq, Eq, Hash)]
struct ImageKey {
    texture: Id,
    tint: Option<Srgb>,
    picture: Picture,
}

/// What an image holds of its texture's pixels.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Channels {
    Color,
    /// The alpha, in every channel.
    Alpha,
}

/// One material.
pub(super) struct Entry<'a> {
    pub(super) name: &'a str,
    pub(super) surface: &'a Surface,
    pub(super) picture: Picture,
    pub(super) image: usize,
}

pub(super) struct Image {
    pub(super) name: String,
    pub(super) texture: Arc<Texture>,
    pub(super) picture: Picture,
    pub(super) png: Vec<u8>,
}

impl Library {
    /// The number of the material that shows `picture` on `surface`.
    pub(super) fn material(&mut self, surface: &Surface, picture: Picture) -> usize {
        let key = (surface.clone(), picture);
        self.materials.get_index_of(&key).unwrap_or_else(|| {
            let texture = &surface.material.texture;
            let tint = if let Finish::Baked(tint) = surface.finish { Some(tint) } else { None };
            let image = ImageKey { texture: texture.id.clone(), tint, picture };
            // OBJ ends a name at a space or a `#`.
            let name = image.name().replace(
                |letter: char| letter.is_whitespace() || letter.is_control() || "#\\".contains(letter),
                "_",
            );
            let mut candidates =
                std::iter::once(name.clone()).chain((2..).map(|number| format!("{name}.{number}")));
            candidates.find(|candidate| self.names.insert(candidate.clone()));
            self.materials.insert_full(key, self.images.insert_full(image, Arc::clone(texture)).0).0
        })
    }

    pub(super) fn name(&self, material: usize) -> &str {
        &self.names[material]
    }

    pub(super) fn materials(&self) -> impl ExactSizeIterator<Item = Entry<'_>> {
        self.names.iter().zip(&self.materials).map(|(name, ((surface, picture), image))| Entry {
            name,
            surface,
            picture: *picture,
            image: *image,
        })
    }

    pub(super) fn images(&self, upscale: u32) -> Vec<Image> {
        let numbers = (0..self.images.len()).into_par_iter().with_max_len(4);
        numbers.map(|number| self.image(number, upscale, Channels::Color)).collect()
    }

    pub(super) fn image(&self, number: usize, upscale: u32, channels: Channels) -> Image {
        let (key, texture) = self.images.get_index(number).expect("a material has given the number");
        let mut pixels = match (key.picture, &texture.flipbook) {
            (Picture::Strip { repeats }, Some(flipbook)) => Cow::Owned(flipbook.strip(repeats)),
            (Picture::Frame(frame), _) => Cow::Borrowed(&texture.frames()[frame]),
            (Picture::Strip { .. }, None) => Cow::Borrowed(&texture.image),
        };
        match (channels, key.tint) {
            (Channels::Alpha, _) => pixels.to_mut().pixels_mut().for_each(|pixel| pixel.0 = [pixel[3]; 4]),
            (Channels::Color, Some(tint)) => texture::tint(pixels.to_mut(), tint),
            (Channels::Color, None) => {}
        }
        Image {
            name: if channels == Channels::Alpha { format!("{}.alpha", key.texture) } else { key.name() },
            texture: Arc::clone(texture),
            picture: key.picture,
            png: texture::encode_png(&enlarged(pixels, upscale), &[]),
        }
    }
}

fn enlarged(image: Cow<RgbaImage>, upscale: u32) -> Cow<RgbaImage> {
    let (width, height) = image.dimensions();
    match upscale.min(MAX_UPSCALED_PIXELS / width.max(height)) {
        0 | 1 => image,
        factor => Cow::Owned(imageops::resize(&*image, width * factor, height * factor, FilterType::Nearest)),
    }
}

impl Picture {
    /// How many frames tall the image is.
    pub(super) fn rows(self, texture: &Texture) -> usize {
        if let Self::Strip { repeats } = self { texture.frames().len() * usize::from(repeats) } else { 1 }
    }
}

impl ImageKey {
    fn name(&self) -> String {
        let tint = self.tint.map(|tint| format!(".{tint:x}")).unwrap_or_default();
        match self.picture {
            Picture::Frame(0) | Picture::Strip { repeats: 1 } => format!("{}{tint}", self.texture),
            Picture::Frame(frame) => format!("{}{tint}.frame{frame}", self.texture),
            Picture::Strip { repeats } => format!("{}{tint}.x{repeats}", self.texture),
        }
    }
}

impl Image {
    /// Stages the image in the `textures` folder, and returns its path from the main file.
    pub(super) fn write(&self, staged: &mut Staged) -> io::Result<String> {
        let last_step = self.name.rsplit(['/', ':']).next().unwrap_or_default();
        let hash = xxhash_rust::xxh3::xxh3_64(&self.png);
        let path = format!("textures/{}", hashed_name(&safe_name(last_step), hash, "png"));
        staged.write_side_file(&self.png, &path)?;
        Ok(path)
    }
}
