//! From a texture's id to the texture, once.

use std::sync::Arc;

use image::{Rgba, RgbaImage, imageops};

use super::atlas::{self, Atlas, Recipe};
use super::metadata::{self, Finder, Metadata};
use super::old_chest;
use super::plugin::{Context, LayerStack, Plugins};
use super::{Flipbook, Opacity, Skins, TICKS_PER_SECOND, Texture, read_image};
use crate::diagnostics::{Code, Fault, Warning, Warnings};
use crate::game::Id;
use crate::memo::Memo;
use crate::pack::{PackFile, Stack, Use};
use crate::script::Sources;

/// About how many copies of an image its plugins have at once.
const LAYER_COPIES: usize = 3;

/// What is wanted of animated textures.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Playback {
    /// The most frames that one may have. `None` asks for a still.
    pub(crate) max_frames: Option<usize>,
    /// The moment of a still.
    pub(crate) seconds: f64,
    /// In ticks, at the start.
    pub(crate) time_of_day: u64,
}

pub(crate) struct Textures {
    stack: Arc<Stack>,
    atlas: Atlas,
    finder: Finder,
    plugins: Plugins,
    playback: Playback,
    pub(crate) skins: Skins,
    loaded: Memo<Id, (Arc<Texture>, Option<Warning>)>,
    replacing_opaque: Memo<Id, bool>,
    /// For whatever has no texture to name.
    pub(crate) placeholder: Arc<Texture>,
}

impl Textures {
    /// A white pixel, for faces that have only a colour.
    pub(crate) const WHITE: &str = "blockbake:white";

    pub(crate) fn new(
        stack: Arc<Stack>,
        sources: &Arc<Sources>,
        skins: Skins,
        playback: Playback,
        warnings: &mut Warnings,
    ) -> Self {
        Self {
            atlas: Atlas::load(&stack),
            finder: Finder::new(&stack, warnings),
            plugins: Plugins::load(sources, warnings),
            loaded: Memo::default(),
            replacing_opaque: Memo::default(),
            placeholder: Arc::new(Texture::placeholder(Id::new("blockbake:missing"))),
            stack,
            playback,
            skins,
        }
    }

    /// The texture `id`, or a placeholder and a warning.
    pub(crate) fn get(&self, id: &Id, warnings: &mut Warnings) -> Arc<Texture> {
        let (texture, warning) = self.remember(id, || self.load(id));
        warning.into_iter().for_each(|warning| warnings.note(warning));
        texture
    }

    /// Makes `id` stand for `base` with the colours of the palette `from` swapped for those of `to`.
    pub(crate) fn define_recolored(&self, id: &Id, [base, from, to]: [Id; 3]) {
        self.remember(id, || self.make(id, &Recipe::Recolor { base, from, to }));
    }

    pub(crate) fn exists(&self, id: &Id) -> bool {
        self.recipe(id).is_some()
    }

    /// Whether `id` is a block texture that is opaque in the game's own assets, and that a pack replaces.
    pub(crate) fn replaces_opaque(&self, id: &Id) -> bool {
        let is_replaced_and_opaque = || {
            let path = id.file("assets", "textures", ".png");
            let mut files = self.stack.all(&path);
            let own = files.next().filter(|file| file.level == 0 && files.next().is_some());
            own.and_then(|file| read_image(file).ok())
                .is_some_and(|image| Opacity::of(image.pixels()) == Opacity::Opaque)
        };
        id.path().starts_with("block/") && self.replacing_opaque.get(id, is_replaced_and_opaque)
    }

    /// Whether the texture's `.mcmeta` applies in spite of what is wrong with it, as it does in the game.
    pub(crate) fn has_only_lapses(&self, id: &Id) -> bool {
        let Ok((image, file)) = self.image(id) else { return false };
        let best = self.finder.candidates(&self.stack, file).into_iter().next();
        let lenient = best.and_then(Result::ok).filter(|metadata| metadata.is_lenient);
        lenient.is_some_and(|metadata| self.apply(&metadata, id, (&image, file), &mut Vec::new()).is_ok())
    }

    /// The path of the image that the OptiFine file called `name` animates.
    pub(crate) fn animated_by(&self, name: &str) -> Option<&str> {
        self.finder.animated_by(name)
    }

    fn remember(&self, id: &Id, load: impl FnOnce() -> Loaded) -> (Arc<Texture>, Option<Warning>) {
        self.loaded.get(id, || match load() {
            Ok((texture, warning)) => (Arc::new(texture), warning),
            Err(fault) => {
                (Arc::new(Texture::placeholder(id.clone())), Some(fault.warning(Code::MissingTexture, id)))
            }
        })
    }

    fn file(&self, id: &Id) -> Option<PackFile<'_>> {
        self.stack.find(&id.file("assets", "textures", ".png"))
    }

    fn recipe(&self, id: &Id) -> Option<Recipe> {
        self.atlas.recipes(id).find(|recipe| self.file(recipe.base()).is_some())
    }

    fn load(&self, id: &Id) -> Loaded {
        let white = (id.as_str() == Self::WHITE).then(|| Ok(RgbaImage::from_pixel(1, 1, Rgba([255; 4]))));
        match white.or_else(|| self.skins.image(id)).or_else(|| old_chest::convert(&self.stack, id)) {
            Some(image) => Ok((Texture::still(id.clone(), image?), None)),
            None => self.make(id, &self.recipe(id).unwrap_or(Recipe::File(id.clone()))),
        }
    }

    fn image(&self, id: &Id) -> Result<(RgbaImage, PackFile<'_>), Fault> {
        let file = self.file(id).ok_or_else(|| Fault::lacking(format!("the texture {id}")))?;
        Ok((read_image(file)?, file))
    }

    /// From 26.3, palettes have a folder of their own, which their ids leave out.
    fn palette(&self, id: &Id) -> Result<RgbaImage, Fault> {
        let moved = Id::new(&format!("{}:palettes/{}", id.namespace(), id.path()));
        Ok(self.image(if self.file(id).is_some() { id } else { &moved })?.0)
    }

    fn make(&self, id: &Id, recipe: &Recipe) -> Loaded {
        let (image, file) = self.image(recipe.base())?;
        let image = match recipe {
            Recipe::File(_) => return Ok(self.with_metadata(id, image, file)),
            Recipe::Crop(_, area) => atlas::crop(&image, *area),
            Recipe::Recolor { from, to, .. } => {
                atlas::recolor(image, &self.palette(from)?, &self.palette(to)?)
            }
        };
        Ok((Texture::still(id.clone(), image), None))
    }

    /// Metadata that fails is dropped for the next best, and the first problem is reported.
    fn with_metadata(&self, id: &Id, mut image: RgbaImage, file: PackFile) -> (Texture, Option<Warning>) {
        let (mut faults, has_mcmeta) = (Vec::new(), metadata::beside(&self.stack, file, "mcmeta").is_some());
        let texture = self.finder.candidates(&self.stack, file).into_iter().find_map(|metadata| {
            metadata
                .and_then(|metadata| self.apply(&metadata, id, (&image, file), &mut faults))
                .map_err(|fault| faults.push(fault))
                .ok()
        });
        let texture = texture.unwrap_or_else(|| {
            // A tall image whose .mcmeta is broken was most likely meant as frames.
            if has_mcmeta && image.height().is_multiple_of(image.width()) {
                image = imageops::crop_imm(&image, 0, 0, image.width(), image.width()).to_image();
            }
            Texture::still(id.clone(), image)
        });
        (texture, faults.into_iter().next().map(|fault| fault.warning(Code::BadMetadata, id)))
    }

    fn apply(
        &self,
        metadata: &Metadata,
        id: &Id,
        (image, file): (&RgbaImage, PackFile),
        remarks: &mut Vec<Fault>,
    ) -> Result<Texture, Fault> {
        let reserve = |purpose, bytes: usize| {
            file.reserve(purpose, bytes as u64).map_err(|refusal| file.fault(refusal))
        };
        reserve(Use::Layers, LAYER_COPIES * image.len())?;
        let Playback { max_frames, seconds, time_of_day } = self.playback;
        let mut context = Context {
            stack: &self.stack,
            image_size: image.dimensions().into(),
            is_lenient: metadata.is_lenient,
            time_of_day,
            remarks: Vec::new(),
        };
        let mut make = || {
            let layers = LayerStack::new(&self.plugins, &metadata.sections, image, &mut context)?;
            // A hair is added so that 0.15 s is tick 3.
            let image = layers.picture((seconds * TICKS_PER_SECOND + 1e-6) as u64)?;
            let flipbook = max_frames
                .map_or(Ok(None), |most| Flipbook::record(&layers, &image, most, &mut context.remarks))?;
            reserve(
                Use::Frames,
                flipbook.as_ref().map_or(0, |flipbook| flipbook.frames.len() * image.len()),
            )?;
            let texture = Texture {
                flipbook,
                blur: layers.blur,
                clamp: layers.clamp,
                overlay: layers.overlay.clone(),
                ..Texture::still(id.clone(), image)
            };
            Ok(Texture {
                opacity: Opacity::of(texture.frames().iter().flat_map(RgbaImage::pixels)),
                ..texture
            })
        };
        let texture = make().map_err(|fault: Fault| fault.because_of(&metadata.file))?;
        remarks.extend(context.remarks.into_iter().map(|remark| Fault::new(remark).at(&metadata.file)));
        Ok(texture)
    }
}

/// A texture and what was wrong with its metadata, or why there is none.
type Loaded = Result<(Texture, Option<Warning>), Fault>;
