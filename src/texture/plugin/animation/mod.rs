//! The `animation` plugin: frames in turn, over the whole picture or over parts of it.

mod section;
mod sequence;

use image::RgbaImage;

use super::frame_grid::FrameSize;
use super::layer::PixelLayer;
use super::{
    MetadataSectionAnalysis, PluginContext, PluginLayer, PluginLayerAnimator, PluginLayerBuilder,
    SharedProperties, TexturePlugin,
};
use crate::diagnostics::Fault;
use crate::texture::flipbook::lcm;
use crate::texture::metadata::MetadataValue;
use section::{frame_size, read_parts, read_sequence};
use sequence::FrameSequence;

pub(super) struct AnimationPlugin;

/// Plays a texture's sequences together, the lowest first.
struct SequencePlayer {
    sequences: Vec<FrameSequence>,
}

impl TexturePlugin for AnimationPlugin {
    fn analyze<'a>(
        &'a self,
        section: &'a MetadataValue,
        context: &mut PluginContext<'a>,
    ) -> Result<MetadataSectionAnalysis<'a>, Fault> {
        let (size, sequences) = match section.get("parts") {
            Some(parts) if parts.is_container() => {
                let [width, height] = context.image_size.map(i64::from);
                (FrameSize { width, height }, read_parts(parts, context)?)
            }
            _ => {
                let size = frame_size(section, context.image_size);
                let sequence = read_sequence(section, context.image_size, size, context)?;
                (size, vec![sequence])
            }
        };
        Ok(MetadataSectionAnalysis {
            properties: SharedProperties {
                frame_width: Some(size.width),
                frame_height: Some(size.height),
                ..SharedProperties::default()
            },
            overlay: None,
            builder: Some(Box::new(SequencePlayer { sequences })),
        })
    }
}

impl<'a> PluginLayerBuilder<'a> for SequencePlayer {
    fn build(mut self: Box<Self>, frames: &[RgbaImage]) -> Result<PluginLayer<'a>, Fault> {
        for sequence in &mut self.sequences {
            if !sequence.is_part {
                sequence.frames = frames.into();
            }
            sequence.find_varying_pixels();
        }
        Ok(PluginLayer {
            painted: Vec::new(),
            animator: Some(self),
        })
    }
}

impl PluginLayerAnimator for SequencePlayer {
    fn period(&self) -> u64 {
        self.sequences
            .iter()
            .map(FrameSequence::period)
            .fold(1, lcm)
    }

    fn changes_at(&self, tick: u64) -> bool {
        self.sequences
            .iter()
            .any(|sequence| sequence.changes_at(tick))
    }

    fn tick(&self, tick: u64, _: &RgbaImage, layer: &mut PixelLayer) -> Result<(), Fault> {
        for sequence in &self.sequences {
            sequence.paint(tick, layer);
        }
        Ok(())
    }
}
