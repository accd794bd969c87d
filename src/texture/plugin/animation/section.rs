//! Reads the `animation` section of a texture's metadata into sequences of frames.

use std::cmp::Reverse;

use image::RgbaImage;

use super::sequence::{FrameSequence, TimedFrame};
use crate::diagnostics::Fault;
use crate::texture::metadata::MetadataValue;
use crate::texture::plugin::PluginContext;
use crate::texture::plugin::frame_grid::{FrameGrid, FrameSize, cut_frames};
use crate::texture::png_codec::MAX_PIXELS;

const MAX_PARTS: usize = 256;

/// With neither side given, a square of the image's shorter side.
pub(super) fn frame_size(section: &MetadataValue, image_size: [u32; 2]) -> FrameSize {
    let [across, down] = image_size.map(i64::from);
    let width = section.get("width").and_then(MetadataValue::int);
    let height = section.get("height").and_then(MetadataValue::int);
    if width.is_none() && height.is_none() {
        let side = across.min(down);
        return FrameSize {
            width: side,
            height: side,
        };
    }
    FrameSize {
        width: width.unwrap_or(across),
        height: height.unwrap_or(down),
    }
}

/// Largest first, so that smaller parts end up on top.
pub(super) fn read_parts(
    parts: &MetadataValue,
    context: &mut PluginContext,
) -> Result<Vec<FrameSequence>, Fault> {
    let parts = parts.items();
    if parts.len() > MAX_PARTS {
        return Err(Fault::new(format!(
            "a texture may have {MAX_PARTS} parts at most"
        )));
    }
    let mut sequences = Vec::new();
    let mut total_pixels = 0;
    for part in parts.into_iter().filter(|part| part.is_container()) {
        let Some(texture) = part.get("texture").and_then(MetadataValue::string) else {
            return Err(Fault::new("a part needs a `texture`"));
        };
        let sheet = context.image(&texture)?;
        total_pixels += sheet.pixels().len() as u64;
        if total_pixels > MAX_PIXELS {
            return Err(Fault::new(
                "the parts together are past the limit of 2^26 pixels",
            ));
        }
        sequences.push(read_part(part, &sheet, context)?);
    }
    sequences.sort_by_key(|sequence| (Reverse(sequence.frames[0].len()), sequence.corner));
    Ok(sequences)
}

fn read_part(
    part: &MetadataValue,
    sheet: &RgbaImage,
    context: &mut PluginContext,
) -> Result<FrameSequence, Fault> {
    let sheet_size = sheet.dimensions().into();
    let size = frame_size(part, sheet_size);
    let sequence = read_sequence(part, sheet_size, size, context)?;
    let [across, down] = context.image_size.map(i64::from);
    let x = part_coordinate(part, "x", across - size.width, size)?;
    let y = part_coordinate(part, "y", down - size.height, size)?;
    Ok(FrameSequence {
        corner: [x, y],
        frames: cut_frames(sheet, size)?,
        is_part: true,
        ..sequence
    })
}

/// The part's `x` or `y`, which may be `max` at most.
fn part_coordinate(
    part: &MetadataValue,
    key: &str,
    max: i64,
    size: FrameSize,
) -> Result<u32, Fault> {
    let Some(value) = part.get(key).and_then(MetadataValue::int) else {
        return Err(Fault::new(format!(
            "a part needs a whole number for `{key}`"
        )));
    };
    if !(0..=max).contains(&value) {
        return Err(Fault::new(format!(
            "a part of {} × {} at `{key}` {value} does not fit in the texture",
            size.width, size.height
        )));
    }
    Ok(value as u32)
}

/// The timing of a sequence. It has no frames yet.
pub(super) fn read_sequence(
    section: &MetadataValue,
    image_size: [u32; 2],
    size: FrameSize,
    context: &mut PluginContext,
) -> Result<FrameSequence, Fault> {
    let grid = FrameGrid::new(image_size, size)?;
    let [across, down] = image_size.map(i64::from);
    let has_leftover_pixels = across % size.width != 0 || down % size.height != 0;
    if context.is_lenient && has_leftover_pixels {
        context.remarks.push(format!(
            "the image is not a whole number of {} × {} frames, so the game would not load it",
            size.width, size.height
        ));
    }

    let timeline = read_timeline(section, grid.frame_count() as usize, context)?;
    let skip = section
        .get("skip")
        .and_then(MetadataValue::int)
        .unwrap_or(0);
    let Ok(skipped_ticks) = u64::try_from(skip) else {
        return Err(Fault::new(format!(
            "`skip` is {skip}, but cannot be negative"
        )));
    };
    Ok(FrameSequence {
        frames: Vec::new(),
        corner: [0; 2],
        is_part: false,
        varies: Vec::new(),
        timeline,
        interpolate: section.flag("interpolate"),
        smooth_alpha: section.flag("smoothAlpha"),
        skipped_ticks,
        daytime: section.flag("daytimeSync").then_some(context.time_of_day),
    })
}

/// At least one entry.
fn read_timeline(
    section: &MetadataValue,
    frame_count: usize,
    context: &mut PluginContext,
) -> Result<Vec<TimedFrame>, Fault> {
    let mut last_remark = None;
    let usual_ticks = read_ticks(section, "frametime", 1, &mut last_remark)?;
    let items = section.get("frames").map(MetadataValue::items);

    let mut timeline = Vec::new();
    let mut has_dropped_items = false;
    for item in items.unwrap_or_default() {
        let Some(index) = listed_index(item)? else {
            continue;
        };
        if (0..frame_count as i64).contains(&index) {
            let ticks = read_ticks(item, "time", usual_ticks, &mut last_remark)?;
            append(&mut timeline, index as usize, ticks);
            continue;
        }
        let last = frame_count - 1;
        let problem =
            format!("`frames` lists frame {index}, but the image has only frames 0 to {last}");
        if !context.is_lenient {
            return Err(Fault::new(problem));
        }
        context.remarks.push(problem);
        has_dropped_items = true;
    }

    if timeline.is_empty() {
        // A list whose every item was dropped leaves a still.
        let shown = if has_dropped_items { 1 } else { frame_count };
        for index in 0..shown {
            append(&mut timeline, index, usual_ticks);
        }
    }
    // In MoreMcmeta's own files, a value that does not convert is absent by design.
    if context.is_lenient {
        context.remarks.extend(last_remark);
    }
    Ok(timeline)
}

fn append(timeline: &mut Vec<TimedFrame>, frame_index: usize, ticks: u64) {
    let start_tick = timeline.last().map_or(0, |last| last.end_tick);
    timeline.push(TimedFrame {
        frame_index,
        start_tick,
        end_tick: start_tick + ticks,
    });
}

/// An item of `frames` is a number, or an object with an `index`.
fn listed_index(item: &MetadataValue) -> Result<Option<i64>, Fault> {
    if !item.is_container() {
        return Ok(item.int());
    }
    match item.get("index").and_then(MetadataValue::int) {
        Some(index) => Ok(Some(index)),
        None => Err(Fault::new("an item of `frames` needs an `index`")),
    }
}

/// The duration under `key`. One that is not a number is `default`, and sets `remark`.
fn read_ticks(
    owner: &MetadataValue,
    key: &str,
    default: u64,
    remark: &mut Option<String>,
) -> Result<u64, Fault> {
    let Some(value) = owner.get(key) else {
        return Ok(default);
    };
    let Some(ticks) = value.float() else {
        *remark = Some(format!(
            "`{key}` is not a number, so it is taken as {default}"
        ));
        return Ok(default);
    };
    if ticks < 1.0 {
        return Err(Fault::new(format!(
            "`{key}` is {ticks}, but a frame lasts at least 1 tick"
        )));
    }
    Ok((ticks as u32).into())
}
