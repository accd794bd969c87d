//! How a material is to be drawn, in terms that every format can follow.

use super::{FrameLayout, MaterialKey};
use crate::texture::{Flipbook, Opacity, Texture};

pub(crate) struct MaterialProperties<'a> {
    pub(crate) name: &'a str,
    pub(crate) texture: &'a Texture,
    /// The number of its image in the table.
    pub(crate) image: usize,
    /// The frames that its image slides through, if that is a strip.
    pub(crate) strip: Option<&'a Flipbook>,
    pub(crate) opacity: Opacity,
    pub(crate) is_double_sided: bool,
    /// What its image is multiplied by to give the light that it emits, if it emits any.
    pub(crate) emission: Option<[f32; 3]>,
    /// Whether it is shown at full brightness, whatever light falls on it.
    pub(crate) is_unlit: bool,
    /// A builtin's `shadingMode`.
    pub(crate) shading_mode: Option<&'a str>,
}

impl<'a> MaterialProperties<'a> {
    pub(super) fn new(
        name: &'a str,
        key: &'a MaterialKey,
        layout: FrameLayout,
        image: usize,
        glow_strength: f32,
    ) -> Self {
        let material = &key.material;
        let strip = match layout {
            FrameLayout::Strip { .. } => material.texture.flipbook.as_ref(),
            FrameLayout::Frame(_) => None,
        };
        // Blender before 5.2 cannot import an emissive texture that moves. One that hardly changes
        // can glow with its first frame; any other is shown at full brightness instead, and lights
        // nothing.
        let glows = material.emission > 0 && glow_strength > 0.0;
        let is_unlit = glows && strip.is_some_and(|frames| !frames.is_mostly_still());
        let glow = key.glow().map(|channel| channel * glow_strength);
        Self {
            name,
            texture: &material.texture,
            image,
            strip,
            opacity: material.opacity(),
            is_double_sided: material.double_sided,
            emission: (!is_unlit && glow != [0.0; 3]).then_some(glow),
            is_unlit,
            shading_mode: material.shading.as_deref(),
        }
    }
}

/// How an image is filtered and wrapped.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct TextureSampling {
    pub(crate) is_blurred: bool,
    pub(crate) has_mipmaps: bool,
    pub(crate) is_clamped: bool,
}

impl TextureSampling {
    pub(super) fn of(texture: &Texture, layout: FrameLayout) -> Self {
        Self {
            is_blurred: texture.blur,
            // They would mix the pictures of a sheet or strip.
            has_mipmaps: !texture.is_sheet() && layout.rows(texture) == 1,
            is_clamped: texture.clamp,
        }
    }
}
