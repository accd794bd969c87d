//! glTF materials, with their textures, images and samplers.

use std::io;

use glam::Vec4;
use percent_encoding::{CONTROLS, utf8_percent_encode};

use super::animation::Track;
use super::schema::{
    self, Empty, Image, ImageSource, Material, MaterialExtensions, MaterialExtras, Pbr, Sampler, Strength,
    TextureExtensions, TextureInfo, push,
};
use super::{Document, nodes};
use crate::mesh::{Property, Surface};
use crate::output::Staged;
use crate::output::library::{Entry, Picture};
use crate::texture::{Opacity, Texture};

impl Document {
    /// Each image gets a texture of the same number.
    pub(super) fn write_images(&mut self, staged: &mut Staged) -> io::Result<()> {
        let root = &mut self.root;
        for image in self.library.images(self.settings.upscale) {
            let source = match self.body.is_in_glb() && !self.settings.is_square {
                true => ImageSource::BufferView(push(
                    &mut root.buffer_views,
                    self.body.view_of(image.png.iter().copied())?,
                )),
                false => ImageSource::Uri(uri(&image.write(staged)?)),
            };
            let sampler = sampler(&image.texture, image.picture);
            let sampler = root
                .samplers
                .iter()
                .position(|known| *known == sampler)
                .unwrap_or_else(|| push(&mut root.samplers, sampler));
            let source = push(&mut root.images, Image { name: image.name, mime_type: "image/png", source });
            root.textures.push(schema::Texture { source, sampler });
        }
        Ok(())
    }

    pub(super) fn add_materials(&mut self) {
        for entry in self.library.materials() {
            let material = material(&entry, self.settings.emission);
            let used = &mut self.root.extensions_used;
            used.extend(material.extensions.unlit.as_ref().map(|_| "KHR_materials_unlit"));
            used.extend(
                material.extensions.emissive_strength.as_ref().map(|_| "KHR_materials_emissive_strength"),
            );
            let target = push(&mut self.root.materials, material);
            if let (Picture::Strip { .. }, Some(flipbook)) =
                (entry.picture, &entry.surface.material.texture.flipbook)
            {
                used.extend(["KHR_animation_pointer", "KHR_texture_transform"]);
                let offset = |frame| Vec4::Y * frame as f32 / flipbook.frames.len() as f32;
                self.tracks.push(Track {
                    target,
                    clip: nodes::clip(flipbook, Property::TextureOffset, offset),
                    phase: 0.0,
                });
            }
        }
    }
}

fn material(&Entry { name, surface, picture, image: index }: &Entry, emission: f32) -> Material {
    let (Surface { material, .. }, is_strip) = (surface, matches!(picture, Picture::Strip { .. }));
    // Blender before 5.2 cannot import an emissive texture that moves. One that hardly changes can
    // glow with its first frame; any other is shown at full brightness instead, and lights nothing.
    let is_unlit = is_strip
        && material.emission > 0
        && emission > 0.0
        && material.texture.flipbook.as_ref().is_some_and(|frames| !frames.is_mostly_still());
    let glow = surface.glow().map(|level| if is_unlit { 0.0 } else { level * emission });
    let strength = glow.into_iter().fold(1.0, f32::max);
    Material {
        name: name.into(),
        pbr_metallic_roughness: Pbr {
            base_color_texture: TextureInfo { index, extensions: is_strip.then(TextureExtensions::default) },
            metallic_factor: 0.0,
        },
        emissive_texture: (glow != [0.0; 3]).then_some(TextureInfo { index, extensions: None }),
        emissive_factor: glow.map(|level| level / strength),
        alpha_mode: match material.opacity() {
            Opacity::Opaque => "OPAQUE",
            Opacity::Cutout | Opacity::Clear => "MASK",
            Opacity::Translucent => "BLEND",
        },
        double_sided: material.double_sided,
        extensions: MaterialExtensions {
            unlit: is_unlit.then_some(Empty {}),
            emissive_strength: (strength > 1.0).then_some(Strength { emissive_strength: strength }),
        },
        extras: MaterialExtras {
            texture: material.texture.id.to_string(),
            shading_mode: material.shading.as_deref().map(String::from),
        },
    }
}

/// Blender and Godot blur a texture unless both filters are of the nearest kind. Mip levels would
/// mix the pictures of a sheet or strip.
fn sampler(texture: &Texture, picture: Picture) -> Sampler {
    let (mag_filter, min_filter) = match (texture.blur, texture.is_sheet() || picture.rows(texture) > 1) {
        (false, false) => (schema::NEAREST, schema::NEAREST_MIPMAP_LINEAR),
        (false, true) => (schema::NEAREST, schema::NEAREST),
        (true, false) => (schema::LINEAR, schema::LINEAR_MIPMAP_LINEAR),
        (true, true) => (schema::LINEAR, schema::LINEAR),
    };
    let wrap = if texture.clamp { schema::CLAMP_TO_EDGE } else { schema::REPEAT };
    Sampler { mag_filter, min_filter, wrap_s: wrap, wrap_t: wrap }
}

/// Staged names hold no punctuation, so only letters beyond ASCII need escaping.
pub(super) fn uri(path: &str) -> String {
    utf8_percent_encode(path, CONTROLS).to_string()
}
