//! The plugins that paint nothing: `texture`, `gui` and `overlay`.

use super::{MetadataSectionAnalysis, PluginContext, SharedProperties, TexturePlugin};
use crate::diagnostics::Fault;
use crate::texture::metadata::MetadataValue;
use crate::texture::{OverlayTexture, image_id};

pub(super) struct SamplingPlugin;

impl TexturePlugin for SamplingPlugin {
    fn analyze<'a>(
        &'a self,
        section: &'a MetadataValue,
        _: &mut PluginContext<'a>,
    ) -> Result<MetadataSectionAnalysis<'a>, Fault> {
        let properties = SharedProperties {
            blur: section.get("blur").and_then(MetadataValue::bool),
            clamp: section.get("clamp").and_then(MetadataValue::bool),
            ..SharedProperties::default()
        };
        Ok(MetadataSectionAnalysis {
            properties,
            ..MetadataSectionAnalysis::default()
        })
    }
}

/// Only the frame size that it gives matters to an export.
pub(super) struct GuiPlugin;

impl TexturePlugin for GuiPlugin {
    fn analyze<'a>(
        &'a self,
        section: &'a MetadataValue,
        context: &mut PluginContext<'a>,
    ) -> Result<MetadataSectionAnalysis<'a>, Fault> {
        // To the game itself, the section says nothing about frames.
        if context.is_lenient {
            return Ok(MetadataSectionAnalysis::default());
        }
        let Some(scaling) = section.get("scaling") else {
            return Ok(MetadataSectionAnalysis::default());
        };
        let side = |key: &str| match scaling.get(key).and_then(MetadataValue::int) {
            Some(pixels) if pixels > 0 => Ok(pixels),
            _ => Err(Fault::new(format!(
                "`scaling` needs a `{key}` of 1 or more"
            ))),
        };
        let properties = match scaling
            .get("type")
            .and_then(MetadataValue::string)
            .as_deref()
        {
            Some("stretch") => SharedProperties::default(),
            Some("tile" | "nine_slice") => SharedProperties {
                frame_width: Some(side("width")?),
                frame_height: Some(side("height")?),
                ..SharedProperties::default()
            },
            _ => {
                return Err(Fault::new(
                    "`scaling` needs a `type`: stretch, tile or nine_slice",
                ));
            }
        };
        Ok(MetadataSectionAnalysis {
            properties,
            ..MetadataSectionAnalysis::default()
        })
    }
}

pub(super) struct OverlayPlugin;

impl TexturePlugin for OverlayPlugin {
    fn analyze<'a>(
        &'a self,
        section: &'a MetadataValue,
        _: &mut PluginContext<'a>,
    ) -> Result<MetadataSectionAnalysis<'a>, Fault> {
        let text = |key| section.get(key).and_then(MetadataValue::string);
        let Some(texture) = text("texture") else {
            return Err(Fault::new(
                "an overlay needs a `texture`, such as \"minecraft:block/ore_glow\"",
            ));
        };
        let is_translucent = match text("transparency").as_deref() {
            None | Some("auto") => false,
            Some("translucent") => true,
            Some(other) => {
                return Err(Fault::new(format!(
                    "`transparency` is \"auto\" or \"translucent\", not \"{other}\""
                )));
            }
        };
        let overlay = OverlayTexture {
            texture: image_id(&texture),
            is_emissive: section.flag("emissive"),
            is_translucent,
        };
        Ok(MetadataSectionAnalysis {
            overlay: Some(overlay),
            ..MetadataSectionAnalysis::default()
        })
    }
}
