//! A clip's keys, repeated to fill a seamless loop.

use std::sync::Arc;

use glam::Vec4;

use crate::bake::{AnimatedProperty, PropertyKeyframes};
use crate::texture::{Flipbook, TICKS_PER_SECOND};

/// A clip's end and its next start are this far apart where it jumps between them.
const JUMP_SECONDS: f64 = 1e-3;
/// A clip is never repeated more often than fits this many keys.
const MAX_KEYS: usize = 1 << 20;

/// A time in seconds, and a value.
pub(super) type Keyframe = (f32, Vec4);

/// A stepped clip with the `value` of each frame as it comes on.
pub(super) fn flipbook_clip(
    flipbook: &Flipbook,
    property: AnimatedProperty,
    value: impl Fn(usize) -> Vec4,
) -> Arc<PropertyKeyframes> {
    let frames = flipbook.keys.iter().copied().chain([(flipbook.period, 0)]);
    let keys = frames.map(|(tick, frame)| (tick as f64 / TICKS_PER_SECOND, value(frame)));
    Arc::new(PropertyKeyframes {
        property,
        keys: keys.collect(),
    })
}

/// The index of the key that holds at `phase`.
pub(super) fn key_at(clip: &PropertyKeyframes, phase: f64) -> usize {
    let passed = clip.keys.partition_point(|(time, _)| *time <= phase + 1e-9);
    passed.clamp(1, clip.keys.len() - 1) - 1
}

pub(super) fn starting_value(clip: &PropertyKeyframes, phase: f64) -> Vec4 {
    let (_, value) = clip.keys[key_at(clip, phase)];
    value
}

/// The clip's keys from the one at `first` on, repeated every `cycle_seconds` to fill `length`.
pub(super) fn looped(
    clip: &PropertyKeyframes,
    first: usize,
    cycle_seconds: f64,
    length: f64,
) -> Vec<Keyframe> {
    let max_cycles = MAX_KEYS / clip.keys.len();
    let cycle_seconds = cycle_seconds.max(length / max_cycles as f64);
    let cycles = (length / cycle_seconds - 1e-6).ceil() as usize;
    let mut keys = repeated(clip, first, cycles, cycle_seconds / clip.period());
    // A player that does not loop is left on the clip's own last key.
    if is_stepped(clip.property)
        && first == 0
        && let (Some((_, value)), Some((_, own_last))) = (keys.last_mut(), clip.keys.last())
    {
        *value = *own_last;
    }
    // Times must rise, even where 32 bits cannot tell two apart.
    keys.dedup_by(|(later, _), (earlier, _)| later <= earlier);
    cut(&mut keys, clip.property, length as f32);
    keys
}

/// Whole cycles of the clip from the key at `first`, with their times multiplied by `stretch`.
fn repeated(clip: &PropertyKeyframes, first: usize, cycles: usize, stretch: f64) -> Vec<Keyframe> {
    let keys_per_cycle = clip.keys.len() - 1;
    let (_, start_value) = clip.keys[0];
    let (_, end_value) = clip.keys[keys_per_cycle];
    let (first_time, _) = clip.keys[first];
    // A whole turn ends on the negative of its first quaternion, so the next goes on from there.
    let flips = clip.property == AnimatedProperty::Rotation && start_value.dot(end_value) < 0.0;
    let sign = |cycle: usize| if flips && cycle % 2 == 1 { -1.0 } else { 1.0 };
    let is_stepped = is_stepped(clip.property);
    let jumps = !is_stepped && !(start_value * sign(1)).abs_diff_eq(end_value, 1e-4);

    let mut keys = Vec::new();
    let last = first + cycles * keys_per_cycle;
    for number in first..=last {
        let cycle = number / keys_per_cycle;
        let (time, value) = clip.keys[number % keys_per_cycle];
        let value = value * sign(cycle);
        let time = (cycle as f64 * clip.period() + time - first_time) * stretch;
        if jumps && number > first && number.is_multiple_of(keys_per_cycle) {
            keys.push(((time - JUMP_SECONDS) as f32, end_value * sign(cycle - 1)));
        }
        let is_held_already = is_stepped && keys.last().is_some_and(|(_, held)| *held == value);
        if !is_held_already || number == last {
            keys.push((time as f32, value));
        }
    }
    keys
}

/// Ends the keys at `length`, with the value that they have then.
fn cut(keys: &mut Vec<Keyframe>, property: AnimatedProperty, length: f32) {
    let kept = keys.partition_point(|(time, _)| *time < length);
    let Some(&(next_time, next_value)) = keys.get(kept) else {
        return;
    };
    let (time, value) = keys[kept - 1];
    let between = value.lerp(next_value, (length - time) / (next_time - time));
    let last = match property {
        _ if next_time == length => next_value,
        AnimatedProperty::Translation | AnimatedProperty::Scale => between,
        AnimatedProperty::Rotation => between.normalize(),
        AnimatedProperty::Shown | AnimatedProperty::TextureOffset | AnimatedProperty::Morph(_) => {
            value
        }
    };
    keys.truncate(kept);
    keys.push((length, last));
}

pub(super) fn is_stepped(property: AnimatedProperty) -> bool {
    matches!(
        property,
        AnimatedProperty::Shown | AnimatedProperty::TextureOffset
    )
}
