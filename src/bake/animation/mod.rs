//! Baking an animated block. Its model is built once for each frame, and the samples are compared.

mod parts;
mod rigid;

use std::sync::Arc;

use super::baker::ModelBaker;
use super::{BakedModel, NodeModel};
use crate::game::Id;
use crate::model::{AnimationTiming, Quad, UnbakedBlock, Weighted};
use parts::MovingPartFinder;

/// An animation is sampled at most this often, and until it has made about this many quads.
const MAX_SAMPLES: usize = 1440;
const MAX_SAMPLED_QUADS: usize = 1 << 20;

/// `model` is the block at the start, and `model_at` builds it at a time in seconds.
pub(super) fn bake(
    baker: ModelBaker,
    name: &Id,
    mut model: UnbakedBlock,
    timing: AnimationTiming,
    fps: f64,
    model_at: impl Fn(f64) -> UnbakedBlock,
) -> BakedModel {
    let first = take_animated_quads(&mut model);
    let max_samples = MAX_SAMPLES.min(MAX_SAMPLED_QUADS / first.len().max(1));
    let times = sample_times(timing, fps, max_samples);
    let mut samples = vec![first];
    let mut quad_count = 0;
    for &seconds in &times[1..] {
        // A model that grows past the limit is left out from then on.
        if quad_count >= 2 * MAX_SAMPLED_QUADS {
            samples.push(Vec::new());
            continue;
        }
        let mut later = model_at(seconds);
        model.depends_on = model.depends_on.max(later.depends_on);
        model.warnings.note_all(&later.warnings);
        let quads = take_animated_quads(&mut later);
        quad_count += quads.len();
        samples.push(quads);
    }

    let mut finder = MovingPartFinder {
        baker,
        times: &times,
        samples: &samples,
        warnings: &mut model.warnings,
    };
    let (still, parts) = finder.still_quads_and_parts();
    model.geometry.parts.push(Weighted::only(still));
    let mut baked = baker.bake(model);
    baked.moving = NodeModel::new(name.to_string(), parts).map(Arc::new);
    baked.class.is_always_visited |= baked.moving.is_some();
    baked
}

/// Only an ordinary model has variants, and it does not move. So the parts that have any are left.
fn take_animated_quads(model: &mut UnbakedBlock) -> Vec<Quad> {
    let parts = model
        .geometry
        .parts
        .extract_if(.., |part| !part.has_choice());
    parts
        .flat_map(Weighted::into_first)
        .filter(Quad::is_drawable)
        .collect()
}

/// The moments at which an animation is sampled, in seconds. The last is its end.
fn sample_times(timing: AnimationTiming, fps: f64, max_samples: usize) -> Vec<f64> {
    let seconds = (f64::from(timing.seconds) * 1000.0).round() / 1000.0;
    let fps = fps.min(max_samples as f64 / seconds);
    let frames = (seconds * fps - 1e-3).ceil().max(1.0) as usize;
    let starts = (0..frames).map(|frame| frame as f64 / fps);
    starts.chain([seconds]).collect()
}
