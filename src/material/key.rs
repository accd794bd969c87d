//! What decides whether two faces can share a material.

use crate::game::{LinearRgb, Srgb};
use crate::model::FaceMaterial;

const MAX_LIGHT_LEVEL: f32 = 15.0;

/// Faces with equal keys get one material in the output.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct MaterialKey {
    pub(crate) material: FaceMaterial,
    pub(crate) tint_mode: TintMode,
    /// The tint of its glow, which in glTF takes no notice of vertex colours.
    glow_tint: Srgb,
}

/// Where a material's tint is stored.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum TintMode {
    Untinted,
    VertexColors,
    /// The colour is multiplied into a copy of the texture.
    InTexture(Srgb),
}

impl MaterialKey {
    /// For a face whose tint is `color`, times `biome_color` if it has one.
    pub(crate) fn new(
        material: FaceMaterial,
        color: LinearRgb,
        biome_color: Option<Srgb>,
        tints_textures: bool,
    ) -> Self {
        let mut key = Self {
            material,
            tint_mode: TintMode::Untinted,
            glow_tint: Srgb::WHITE,
        };
        if biome_color.is_none() && color == LinearRgb::WHITE {
            return key;
        }
        let tint = || {
            biome_color
                .map_or(color, |biome| color * biome.linear())
                .srgb()
        };
        if tints_textures {
            key.tint_mode = TintMode::InTexture(tint());
        } else {
            key.tint_mode = TintMode::VertexColors;
            if key.material.emission > 0 {
                key.glow_tint = tint();
            }
        }
        key
    }

    /// How bright it is where no light falls on it, from 0 to 1.
    pub(crate) fn least_brightness(&self) -> f32 {
        f32::from(self.material.emission) / MAX_LIGHT_LEVEL
    }

    /// What its texture is multiplied by to give the light that it emits.
    pub(super) fn glow(&self) -> [f32; 3] {
        let light_level = f32::from(self.material.emission);
        self.glow_tint
            .linear()
            .0
            .map(|channel| channel * light_level / MAX_LIGHT_LEVEL)
    }
}
