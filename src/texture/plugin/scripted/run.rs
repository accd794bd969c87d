//! Runs a scripted plugin on one texture: once for its settings, and then for each pixel.

use image::{Rgba, RgbaImage};

use super::color::{parse_hex, unpack};
use super::host::{PluginHost, SampledImages};
use super::{MetadataRequirement, ScriptedPlugin};
use crate::diagnostics::Fault;
use crate::expr::{self, Bytecode, Fuel, StackMachine, Value};
use crate::texture::metadata::MetadataValue;
use crate::texture::plugin::layer::PixelLayer;
use crate::texture::plugin::{
    MetadataSectionAnalysis, PluginContext, PluginLayer, PluginLayerAnimator, PluginLayerBuilder,
    SharedProperties, TexturePlugin,
};

/// For all of one texture's frames and ticks together.
const MAX_STEPS: usize = 40_000_000;

/// A plugin at work on one texture.
struct PluginInstance<'a> {
    plugin: &'a ScriptedPlugin,
    section: &'a MetadataValue,
    context: PluginContext<'a>,
    fuel: Fuel,
    images: SampledImages,
    timing: EffectTiming,
}

/// In ticks: the length of an effect, and the time between its changes.
struct EffectTiming {
    period: u64,
    step: u64,
}

impl TexturePlugin for ScriptedPlugin {
    fn analyze<'a>(
        &'a self,
        section: &'a MetadataValue,
        context: &mut PluginContext<'a>,
    ) -> Result<MetadataSectionAnalysis<'a>, Fault> {
        let mut instance = PluginInstance {
            plugin: self,
            section,
            context: PluginContext {
                remarks: Vec::new(),
                ..*context
            },
            fuel: Fuel::with_steps(MAX_STEPS),
            images: SampledImages::default(),
            timing: EffectTiming { period: 1, step: 1 },
        };
        let (properties, timing) = instance.run(None, |machine| {
            self.check_requirements(machine)?;
            Ok((self.properties(machine)?, self.timing(machine)?))
        })?;
        instance.timing = timing;
        Ok(MetadataSectionAnalysis {
            properties,
            overlay: None,
            builder: Some(Box::new(instance)),
        })
    }
}

impl ScriptedPlugin {
    fn check_requirements(&self, machine: &mut StackMachine) -> Result<(), Fault> {
        for MetadataRequirement { condition, message } in &self.requirements {
            let is_met = machine.run(condition)?.to_bool();
            if !is_met.map_err(|fault| condition.error_from(fault))? {
                let text = machine.run(message)?.to_text();
                return Err(Fault::new(text.map_err(|fault| message.error_from(fault))?));
            }
        }
        Ok(())
    }

    fn properties(&self, machine: &mut StackMachine) -> Result<SharedProperties, expr::ExprError> {
        Ok(SharedProperties {
            frame_width: int_setting(machine, &self.frame_width)?,
            frame_height: int_setting(machine, &self.frame_height)?,
            blur: int_setting(machine, &self.blur)?.map(|flag| flag > 0),
            clamp: int_setting(machine, &self.clamp)?.map(|flag| flag > 0),
        })
    }

    fn timing(&self, machine: &mut StackMachine) -> Result<EffectTiming, expr::ExprError> {
        let at_least_one = |ticks: Option<i64>| ticks.unwrap_or(1).max(1) as u64;
        Ok(EffectTiming {
            period: at_least_one(int_setting(machine, &self.period)?),
            step: at_least_one(int_setting(machine, &self.step)?),
        })
    }
}

impl PluginInstance<'_> {
    /// Runs `variables` and then `work`. Before there are frames, the size is the whole image's.
    fn run<T>(
        &self,
        below: Option<&RgbaImage>,
        work: impl FnOnce(&mut StackMachine) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let host = PluginHost {
            section: self.section,
            context: &self.context,
            images: &self.images,
            below,
        };
        let [width, height] = match below {
            Some(below) => below.dimensions().into(),
            None => self.context.image_size,
        };
        let mut machine = StackMachine::new(&self.plugin.program, &host, &self.fuel);
        machine.set(self.plugin.slots.width, Value::Int(width.into()));
        machine.set(self.plugin.slots.height, Value::Int(height.into()));
        for code in &self.plugin.variables {
            machine.run(code)?;
        }

        let result = work(&mut machine);
        match machine.take_notes().into_iter().next() {
            Some(failed_call) => Err(failed_call.into()),
            None => result,
        }
    }

    /// Runs `code` for each pixel. Null leaves the pixel as it is.
    fn paint(
        &self,
        code: &Bytecode,
        frame: usize,
        tick: u64,
        below: &RgbaImage,
        layer: &mut PixelLayer,
    ) -> Result<(), Fault> {
        let slots = &self.plugin.slots;
        self.run(Some(below), |machine| {
            for (x, y, _) in below.enumerate_pixels() {
                machine.set(slots.frame, Value::Int(frame as i64));
                machine.set(slots.tick, Value::Int(tick as i64));
                machine.set(slots.x, Value::Int(x.into()));
                machine.set(slots.y, Value::Int(y.into()));
                if let Some(color) = color_or_null(machine, code)? {
                    layer.write(x, y, color);
                }
            }
            Ok(())
        })
    }
}

impl<'a> PluginLayerBuilder<'a> for PluginInstance<'a> {
    fn build(self: Box<Self>, frames: &[RgbaImage]) -> Result<PluginLayer<'a>, Fault> {
        let mut painted = Vec::new();
        if let Some(code) = &self.plugin.build {
            for (index, frame) in frames.iter().enumerate() {
                let mut layer = PixelLayer::over(frame);
                self.paint(code, index, 0, frame, &mut layer)?;
                painted.push(layer);
            }
        }
        let is_animated = self.plugin.tick.is_some();
        Ok(PluginLayer {
            painted,
            animator: if is_animated { Some(self) } else { None },
        })
    }
}

impl PluginLayerAnimator for PluginInstance<'_> {
    fn period(&self) -> u64 {
        self.timing.period
    }

    fn changes_at(&self, tick: u64) -> bool {
        let EffectTiming { period, step } = self.timing;
        period > 1 && (tick % period).is_multiple_of(step)
    }

    fn tick(&self, tick: u64, below: &RgbaImage, layer: &mut PixelLayer) -> Result<(), Fault> {
        let Some(code) = &self.plugin.tick else {
            return Ok(());
        };
        let EffectTiming { period, step } = self.timing;
        let last_change = tick % period / step * step;
        self.paint(code, 0, last_change, below, layer)
    }
}

/// `None` if the plugin leaves the setting out, or if it comes to null.
fn int_setting(
    machine: &mut StackMachine,
    code: &Option<Bytecode>,
) -> Result<Option<i64>, expr::ExprError> {
    let Some(code) = code else { return Ok(None) };
    match machine.run(code)? {
        Value::Null => Ok(None),
        value => value
            .to_int()
            .map(Some)
            .map_err(|fault| code.error_from(fault)),
    }
}

fn color_or_null(
    machine: &mut StackMachine,
    code: &Bytecode,
) -> Result<Option<Rgba<u8>>, expr::ExprError> {
    let color = match machine.run(code)? {
        Value::Null => return Ok(None),
        Value::String(text) => parse_hex(&text).ok_or_else(|| {
            expr::RuntimeFault::invalid("expected a colour: 0xAARRGGBB or '#rrggbb'")
        }),
        value => value.to_int().map(unpack),
    };
    color.map(Some).map_err(|fault| code.error_from(fault))
}
