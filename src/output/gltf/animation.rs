//! The one animation of a file: every track, repeated to fill a seamless loop.

use std::collections::hash_map::Entry;
use std::hash::BuildHasher;
use std::io;
use std::sync::Arc;

use glam::Vec4;
use rustc_hash::FxHashMap;

use super::Document;
use super::schema::{Animation, AnimationSampler, Channel, Pointer, Target, TargetExtensions, push};
use crate::mesh::{Clip, Property};

/// A track's end and its next start are this far apart where it jumps between them.
const JUMP_SECONDS: f64 = 1e-3;
/// A track is never repeated more often than fits this many keys.
const MAX_KEYS: usize = 1 << 20;

/// A clip, playing on a node or on a material's texture.
pub(super) struct Track {
    /// The index of the material for [`Property::TextureOffset`], else that of the node.
    pub(super) target: usize,
    pub(super) clip: Arc<Clip>,
    /// In seconds.
    pub(super) phase: f64,
}

/// The index of the key that holds at `phase`.
fn key_at(clip: &Clip, phase: f64) -> usize {
    clip.keys.partition_point(|(time, _)| *time <= phase + 1e-9).clamp(1, clip.keys.len() - 1) - 1
}

pub(super) fn starting_value(clip: &Clip, phase: f64) -> Vec4 {
    clip.keys[key_at(clip, phase)].1
}

/// The clip's keys from `phase` on, repeated every `cycle_seconds` to fill `length`.
fn looped(clip: &Clip, phase: f64, cycle_seconds: f64, length: f64) -> Vec<(f32, Vec4)> {
    let (keys, first, period) = (&clip.keys, key_at(clip, phase), clip.period());
    let cycle_seconds = cycle_seconds.max(length / (MAX_KEYS / keys.len()) as f64);
    let cycles = (length / cycle_seconds - 1e-6).ceil() as usize;
    let (per_cycle, stretch) = (keys.len() - 1, cycle_seconds / period);
    // A whole turn ends on the negative of its first quaternion, so the next goes on from there.
    let flips = clip.property == Property::Rotation && keys[0].1.dot(keys[per_cycle].1) < 0.0;
    let sign = |cycle: usize| if flips && cycle % 2 == 1 { -1.0 } else { 1.0 };
    let jumps = !is_stepped(clip.property) && !(keys[0].1 * sign(1)).abs_diff_eq(keys[per_cycle].1, 1e-4);

    let mut looped = Vec::new();
    for number in first..=first + cycles * per_cycle {
        let ((time, value), cycle) = (keys[number % per_cycle], number / per_cycle);
        let value = value * sign(cycle);
        let time = (cycle as f64 * period + time - keys[first].0) * stretch;
        if jumps && number > first && number.is_multiple_of(per_cycle) {
            looped.push(((time - JUMP_SECONDS) as f32, keys[per_cycle].1 * sign(cycle - 1)));
        }
        let repeats = is_stepped(clip.property) && looped.last().is_some_and(|(_, held)| *held == value);
        if !repeats || number == first + cycles * per_cycle {
            looped.push((time as f32, value));
        }
    }
    // A player that does not loop is left on the clip's own last key.
    if let Some((_, value)) = looped.last_mut().filter(|_| is_stepped(clip.property) && first == 0) {
        *value = keys[per_cycle].1;
    }
    // Times must rise, even where 32 bits cannot tell two apart.
    looped.dedup_by(|later, earlier| later.0 <= earlier.0);
    cut(&mut looped, clip.property, length as f32);
    looped
}

/// Ends the keys at `length`, with the value that they have then.
fn cut(keys: &mut Vec<(f32, Vec4)>, property: Property, length: f32) {
    let kept = keys.partition_point(|(time, _)| *time < length);
    let Some(&(next_time, next_value)) = keys.get(kept) else { return };
    let (time, value) = keys[kept - 1];
    let between = value.lerp(next_value, (length - time) / (next_time - time));
    let last = match property {
        _ if next_time == length => next_value,
        Property::Translation | Property::Scale => between,
        Property::Rotation => between.normalize(),
        Property::Shown | Property::TextureOffset | Property::Morph(_) => value,
    };
    keys.truncate(kept);
    keys.push((length, last));
}

fn is_stepped(property: Property) -> bool {
    matches!(property, Property::Shown | Property::TextureOffset)
}

impl Document {
    /// Blender and Babylon start only a file's first animation, and Godot repeats one called `…loop`.
    pub(super) fn write_animation(&mut self) -> io::Result<()> {
        let tracks = std::mem::take(&mut self.tracks);
        if tracks.is_empty() {
            return Ok(());
        }
        let periods: Vec<_> = tracks.iter().map(|track| track.clip.period()).collect();
        let length = self.settings.loop_length.seconds(&periods);
        let mut animation = Animation { name: "blockbake-loop", channels: Vec::new(), samplers: Vec::new() };
        let (mut samplers, mut inputs) = (FxHashMap::default(), FxHashMap::default());
        for Track { target, clip, phase } in tracks {
            let key = (xxhash_rust::xxh3::Xxh3DefaultBuilder::new().hash_one(&*clip), key_at(&clip, phase));
            if let Entry::Vacant(entry) = samplers.entry(key) {
                let cycle_seconds = self.settings.loop_length.cycle_seconds(clip.period(), length);
                let keys = looped(&clip, phase, cycle_seconds, length);
                let sampler = self.sampler(clip.property, &keys, &mut inputs)?;
                entry.insert(push(&mut animation.samplers, sampler));
            }
            animation
                .channels
                .push(Channel { sampler: samplers[&key], target: channel_target(clip.property, target) });
        }
        self.root.animations.push(animation);
        Ok(())
    }

    /// `inputs` has the accessors of the lists of times written so far.
    fn sampler(
        &mut self,
        property: Property,
        keys: &[(f32, Vec4)],
        inputs: &mut FxHashMap<Vec<u32>, usize>,
    ) -> io::Result<AnimationSampler> {
        let times: Vec<_> = keys.iter().map(|(time, _)| *time).collect();
        let bits: Vec<_> = times.iter().map(|time| time.to_bits()).collect();
        let input = match inputs.get(&bits) {
            Some(&input) => input,
            None => *inputs.entry(bits).or_insert(self.floats(&times, 1, None)?),
        };
        let values = |width: usize| {
            keys.iter().flat_map(|(_, value)| value.to_array().into_iter().take(width)).collect::<Vec<_>>()
        };
        let output = match property {
            Property::TextureOffset => self.floats(&values(2), 2, None)?,
            Property::Translation | Property::Scale | Property::Shown => self.floats(&values(3), 3, None)?,
            Property::Rotation => self.floats(&values(4), 4, None)?,
            Property::Morph(targets) => {
                let ones = keys
                    .iter()
                    .enumerate()
                    .filter_map(|(key, (_, on))| Some(key * targets + (on.x as usize).checked_sub(1)?));
                self.ones(&ones.collect::<Vec<_>>(), keys.len() * targets)?
            }
        };
        Ok(AnimationSampler {
            input,
            output,
            interpolation: if is_stepped(property) { "STEP" } else { "LINEAR" },
        })
    }
}

fn channel_target(property: Property, index: usize) -> Target {
    let path = match property {
        Property::Translation => "translation",
        Property::Rotation => "rotation",
        Property::Scale | Property::Shown => "scale",
        Property::Morph(_) => "weights",
        Property::TextureOffset => {
            let pointer = format!(
                "/materials/{index}/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/offset"
            );
            return Target {
                node: None,
                path: "pointer",
                extensions: Some(TargetExtensions { pointer: Pointer { pointer } }),
            };
        }
    };
    Target { node: Some(index), path, extensions: None }
}
