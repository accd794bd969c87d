//! Texture plugins. Each owns a section of a texture's metadata, and a layer of its pixels.
//!
//! A [`TexturePlugin`] analyses its section into a [`PluginLayerBuilder`], which may paint on every
//! frame and gives a [`PluginLayerAnimator`], which paints again at each tick.

mod animation;
mod frame_grid;
mod layer;
mod layer_stack;
mod properties_only;
mod registry;
mod scripted;

use image::RgbaImage;

pub(super) use layer_stack::LayerStack;
pub(super) use registry::PluginRegistry;

use super::OverlayTexture;
use super::metadata::MetadataValue;
use crate::diagnostics::Fault;
use crate::pack::PackStack;
use layer::PixelLayer;

trait TexturePlugin: Sync {
    /// Fails with a message for the pack's artist.
    fn analyze<'a>(
        &'a self,
        section: &'a MetadataValue,
        context: &mut PluginContext<'a>,
    ) -> Result<MetadataSectionAnalysis<'a>, Fault>;
}

trait PluginLayerBuilder<'a> {
    /// `frames` are as the layers below leave them.
    fn build(self: Box<Self>, frames: &[RgbaImage]) -> Result<PluginLayer<'a>, Fault>;
}

trait PluginLayerAnimator {
    /// In ticks.
    fn period(&self) -> u64;

    /// Whether it may paint differently at `tick` than at the tick before.
    fn changes_at(&self, tick: u64) -> bool;

    fn tick(&self, tick: u64, below: &RgbaImage, layer: &mut PixelLayer) -> Result<(), Fault>;
}

/// What a plugin may know besides its section.
pub(super) struct PluginContext<'a> {
    pub(super) stack: &'a PackStack,
    pub(super) image_size: [u32; 2],
    pub(super) is_lenient: bool,
    /// In ticks.
    pub(super) time_of_day: u64,
    /// Mistakes that spoil only a part of the metadata.
    pub(super) remarks: Vec<String>,
}

/// What a plugin makes of its section, before the image is cut into frames.
#[derive(Default)]
struct MetadataSectionAnalysis<'a> {
    properties: SharedProperties,
    overlay: Option<OverlayTexture>,
    builder: Option<Box<dyn PluginLayerBuilder<'a> + 'a>>,
}

/// Plugins that give one of these must agree on it.
#[derive(Clone, Copy, Default)]
struct SharedProperties {
    frame_width: Option<i64>,
    frame_height: Option<i64>,
    blur: Option<bool>,
    clamp: Option<bool>,
}

/// What one plugin adds to a texture's pixels.
struct PluginLayer<'a> {
    /// A layer for each frame, or none.
    painted: Vec<PixelLayer>,
    animator: Option<Box<dyn PluginLayerAnimator + 'a>>,
}

impl PluginContext<'_> {
    /// The image that metadata names: a texture's id, the same with `textures/` and `.png`, or a
    /// path in a pack.
    fn image(&self, name: &str) -> Result<RgbaImage, Fault> {
        let path = super::image_id(name).file("assets", "textures", ".png");
        let file = self.stack.find(&path).or_else(|| self.stack.find(name));
        let Some(file) = file else {
            return Err(Fault::lacking(format!("the image `{name}`")));
        };
        super::read_image(file)
    }
}
