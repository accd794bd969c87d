//! A texture's plugins, stacked in order over its image.

use image::RgbaImage;

use super::frame_grid::{FrameSize, cut_frames};
use super::layer::PixelLayer;
use super::{
    MetadataSectionAnalysis, PluginContext, PluginLayer, PluginLayerAnimator, PluginRegistry,
    SharedProperties,
};
use crate::diagnostics::Fault;
use crate::texture::OverlayTexture;
use crate::texture::flipbook::lcm;
use crate::texture::metadata::MetadataValue;

const MAX_SECTIONS: usize = 100;

pub(in crate::texture) struct LayerStack<'a> {
    /// The first frame of the image.
    base: RgbaImage,
    /// Lowest first: what each plugin painted on that frame, and what paints at each tick.
    layers: Vec<PluginLayer<'a>>,
    pub(in crate::texture) blur: bool,
    pub(in crate::texture) clamp: bool,
    pub(in crate::texture) overlay: Option<OverlayTexture>,
}

impl<'a> LayerStack<'a> {
    pub(in crate::texture) fn new(
        plugins: &'a PluginRegistry,
        sections: &'a MetadataValue,
        image: &RgbaImage,
        context: &mut PluginContext<'a>,
    ) -> Result<Self, Fault> {
        let analyses = analyze(plugins, sections, context)?;
        let properties = shared_properties(&analyses)?;
        let size = FrameSize {
            width: properties.frame_width.unwrap_or(image.width().into()),
            height: properties.frame_height.unwrap_or(image.height().into()),
        };
        let mut frames = cut_frames(image, size)?;
        let mut stack = Self {
            base: frames[0].clone(),
            layers: Vec::new(),
            blur: properties.blur.unwrap_or(false),
            clamp: properties.clamp.unwrap_or(false),
            overlay: None,
        };
        for (name, analysis) in analyses {
            stack.overlay = analysis.overlay.or(stack.overlay);
            let Some(builder) = analysis.builder else {
                continue;
            };
            let mut layer = builder.build(&frames).map_err(|fault| fault.within(name))?;
            for (painted, frame) in layer.painted.iter().zip(&mut frames) {
                painted.cover(frame);
            }
            layer.painted.truncate(1);
            stack.layers.push(layer);
        }
        Ok(stack)
    }

    fn animators(&self) -> impl Iterator<Item = &(dyn PluginLayerAnimator + 'a)> {
        self.layers
            .iter()
            .filter_map(|layer| layer.animator.as_deref())
    }

    /// In ticks.
    pub(in crate::texture) fn period(&self) -> u64 {
        self.animators()
            .map(PluginLayerAnimator::period)
            .fold(1, lcm)
    }

    pub(in crate::texture) fn changes_at(&self, tick: u64) -> bool {
        self.animators().any(|animator| animator.changes_at(tick))
    }

    pub(in crate::texture) fn picture(&self, tick: u64) -> Result<RgbaImage, Fault> {
        let mut picture = self.base.clone();
        for PluginLayer { painted, animator } in &self.layers {
            let mut layer = match painted.first() {
                Some(first) => first.clone(),
                None => PixelLayer::over(&picture),
            };
            if let Some(animator) = animator {
                animator.tick(tick, &picture, &mut layer)?;
            }
            layer.cover(&mut picture);
        }
        Ok(picture)
    }
}

/// Sections go by their `layer` and then by name. One with no plugin is skipped.
fn analyze<'a>(
    plugins: &'a PluginRegistry,
    sections: &'a MetadataValue,
    context: &mut PluginContext<'a>,
) -> Result<Vec<(&'a str, MetadataSectionAnalysis<'a>)>, Fault> {
    let mut sections: Vec<_> = sections.fields().collect();
    sections.sort_by_key(|(_, section)| {
        section
            .get("layer")
            .and_then(MetadataValue::int)
            .unwrap_or(0)
    });
    let mut analyses = Vec::new();
    for (name, section) in sections {
        let plugin = plugins.find(name)?;
        if !section.is_container() {
            if plugin.is_some() || !context.is_lenient {
                let remark = format!("`{name}` is not an object in braces, so it is ignored");
                context.remarks.push(remark);
            }
            continue;
        }
        let Some(plugin) = plugin else { continue };
        if analyses.len() == MAX_SECTIONS {
            return Err(Fault::new(format!(
                "a texture may have {MAX_SECTIONS} sections at most"
            )));
        }
        let analysis = plugin
            .analyze(section, context)
            .map_err(|fault| fault.within(name))?;
        analyses.push((name, analysis));
    }
    Ok(analyses)
}

fn shared_properties(
    analyses: &[(&str, MetadataSectionAnalysis)],
) -> Result<SharedProperties, Fault> {
    Ok(SharedProperties {
        frame_width: agreed_value(analyses, "the frame's width", |given| given.frame_width)?,
        frame_height: agreed_value(analyses, "the frame's height", |given| given.frame_height)?,
        blur: agreed_value(analyses, "blur", |given| given.blur)?,
        clamp: agreed_value(analyses, "clamp", |given| given.clamp)?,
    })
}

/// The value that the sections give one property. It is an error if two differ.
fn agreed_value<T: PartialEq + std::fmt::Display>(
    analyses: &[(&str, MetadataSectionAnalysis)],
    what: &str,
    property: fn(SharedProperties) -> Option<T>,
) -> Result<Option<T>, Fault> {
    let mut agreed = None;
    for (name, analysis) in analyses {
        let Some(value) = property(analysis.properties) else {
            continue;
        };
        match &agreed {
            None => agreed = Some((name, value)),
            Some((first_name, first_value)) if *first_value != value => {
                return Err(Fault::new(format!(
                    "`{first_name}` and `{name}` conflict over {what}: \
                     {first_value} against {value}"
                )));
            }
            Some(_) => {}
        }
    }
    Ok(agreed.map(|(_, value)| value))
}
