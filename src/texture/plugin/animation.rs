//! The `animation` plugin: frames in turn, over the whole picture or over parts of it.

use std::cmp::Reverse;

use image::RgbaImage;

use super::layer::{Layer, fade};
use super::stack::{cut_frames, grid};
use super::{Analysis, Builder, Built, Component, Context, Opinions, Plugin};
use crate::diagnostics::Fault;
use crate::texture::codec::MAX_PIXELS;
use crate::texture::flipbook::lcm;
use crate::texture::metadata::View;

const TICKS_PER_DAY: u64 = 24_000;
const MAX_PARTS: usize = 256;

pub(super) struct Animation;

/// One sequence of frames, at a place in the picture.
struct Reel {
    /// Empty until built, for the reel that uses the texture's own frames.
    frames: Vec<RgbaImage>,
    corner: [u32; 2],
    /// Whether its frames are a sheet of their own, and not the texture's.
    is_part: bool,
    /// For each pixel, whether the frames differ there in a way that shows.
    varies: Vec<bool>,
    /// Each entry's frame, and the tick at which it ends.
    entries: Vec<(usize, u64)>,
    interpolate: bool,
    smooth_alpha: bool,
    skip: u64,
    /// The time of day at tick 0, if the reel follows the day.
    daytime: Option<u64>,
}

struct Reels(Vec<Reel>);

impl Plugin for Animation {
    fn analyze<'a>(&'a self, section: &'a View, context: &mut Context<'a>) -> Result<Analysis<'a>, Fault> {
        let ([width, height], reels) = match section.get("parts").filter(|parts| parts.is_view()) {
            Some(parts) => (context.image_size.map(i64::from), read_parts(parts, context)?),
            None => {
                let size = frame_size(section, context.image_size);
                (size, vec![Reel::read(section, context.image_size, size, context)?])
            }
        };
        let opinions =
            Opinions { frame_width: Some(width), frame_height: Some(height), ..Opinions::default() };
        Ok(Analysis { opinions, overlay: None, builder: Some(Box::new(Reels(reels))) })
    }
}

/// With neither side given, a square of the image's shorter side.
fn frame_size(section: &View, image_size: [u32; 2]) -> [i64; 2] {
    let [across, down] = image_size.map(i64::from);
    match ["width", "height"].map(|key| section.get(key).and_then(View::int)) {
        [None, None] => [across.min(down); 2],
        [width, height] => [width.unwrap_or(across), height.unwrap_or(down)],
    }
}

/// Largest first, so that smaller parts end up on top.
fn read_parts(parts: &View, context: &mut Context) -> Result<Vec<Reel>, Fault> {
    let parts = parts.items();
    if parts.len() > MAX_PARTS {
        return Err(Fault::new(format!("a texture may have {MAX_PARTS} parts at most")));
    }
    let mut pixels = 0;
    let mut read = |part: &View| {
        let sheet = context.image(
            &part.get("texture").and_then(View::string).ok_or(Fault::new("a part needs a `texture`"))?,
        )?;
        pixels += sheet.pixels().len() as u64;
        if pixels > MAX_PIXELS {
            return Err(Fault::new("the parts together are past the limit of 2^26 pixels"));
        }
        let size = frame_size(part, sheet.dimensions().into());
        let reel = Reel::read(part, sheet.dimensions().into(), size, context)?;
        let coordinate = |axis: usize| {
            let (key, room) = (["x", "y"][axis], i64::from(context.image_size[axis]) - size[axis]);
            let value = part
                .get(key)
                .and_then(View::int)
                .ok_or(Fault::new(format!("a part needs a whole number for `{key}`")))?;
            let refusal = || {
                Fault::new(format!(
                    "a part of {} × {} at `{key}` {value} does not fit in the texture",
                    size[0], size[1]
                ))
            };
            (0..=room).contains(&value).then_some(value as u32).ok_or_else(refusal)
        };
        Ok(Reel {
            corner: [coordinate(0)?, coordinate(1)?],
            frames: cut_frames(&sheet, size)?,
            is_part: true,
            ..reel
        })
    };
    let mut reels =
        parts.into_iter().filter(|part| part.is_view()).map(&mut read).collect::<Result<Vec<_>, Fault>>()?;
    reels.sort_by_key(|reel| (Reverse(reel.frames[0].len()), reel.corner));
    Ok(reels)
}

impl Reel {
    fn read(
        section: &View,
        image_size: [u32; 2],
        size: [i64; 2],
        context: &mut Context,
    ) -> Result<Self, Fault> {
        let [columns, rows] = grid(image_size, size)?;
        if context.is_lenient
            && [i64::from(columns) * size[0], i64::from(rows) * size[1]] != image_size.map(i64::from)
        {
            context.remarks.push(format!(
                "the image is not a whole number of {} × {} frames, so the game would not load it",
                size[0], size[1]
            ));
        }
        let flag = |key| section.get(key).and_then(View::bool).unwrap_or(false);
        let skip = section.get("skip").and_then(View::int).unwrap_or(0);
        Ok(Self {
            frames: Vec::new(),
            corner: [0; 2],
            is_part: false,
            varies: Vec::new(),
            entries: entries(section, (columns * rows) as usize, context)?,
            interpolate: flag("interpolate"),
            smooth_alpha: flag("smoothAlpha"),
            skip: skip
                .try_into()
                .map_err(|_| Fault::new(format!("`skip` is {skip}, but cannot be negative")))?,
            daytime: flag("daytimeSync").then_some(context.time_of_day),
        })
    }

    fn length(&self) -> u64 {
        self.entries[self.entries.len() - 1].1
    }

    fn period(&self) -> u64 {
        if self.daytime.is_none() || TICKS_PER_DAY.is_multiple_of(self.length()) {
            self.length()
        } else {
            TICKS_PER_DAY
        }
    }

    /// The entry that shows at `tick`, how long it has, and how long it lasts.
    fn entry_at(&self, tick: u64) -> (usize, u64, u64) {
        let tick = self.daytime.map_or(tick, |start| (start + tick) % TICKS_PER_DAY);
        let tick = (tick % self.length() + self.skip % self.length()) % self.length();
        let entry = self.entries.partition_point(|(_, end)| *end <= tick);
        let start = entry.checked_sub(1).map_or(0, |before| self.entries[before].1);
        (entry, tick - start, self.entries[entry].1 - start)
    }

    fn paint(&self, tick: u64, layer: &mut Layer) {
        let (entry, spent, length) = self.entry_at(tick);
        let [current, next] =
            [entry, entry + 1].map(|entry| &self.frames[self.entries[entry % self.entries.len()].0]);
        for (((x, y, &from), &to), varies) in current.enumerate_pixels().zip(next.pixels()).zip(&self.varies)
        {
            if !varies {
                // The layer below shows through, but a part replaces all that it lies on.
                if self.is_part {
                    layer.write(self.corner[0] + x, self.corner[1] + y, *self.frames[0].get_pixel(x, y));
                }
                continue;
            }
            let mut color =
                if self.interpolate { fade(from, to, spent as f64 / length as f64) } else { from };
            // Truncation must not make an opaque texture translucent.
            color[3] = if self.smooth_alpha && from[3] != to[3] { color[3] } else { from[3] };
            layer.write(self.corner[0] + x, self.corner[1] + y, color);
        }
    }
}

/// At least one entry.
fn entries(section: &View, frame_count: usize, context: &mut Context) -> Result<Vec<(usize, u64)>, Fault> {
    let mut ignored = Vec::new();
    let mut ticks = |holder: &View, key: &str, default: u64| match holder.get(key).and_then(View::float) {
        None if holder.get(key).is_some() => {
            ignored.push(format!("`{key}` is not a number, so it is taken as {default}"));
            Ok(default)
        }
        Some(ticks) if ticks < 1.0 => {
            Err(Fault::new(format!("`{key}` is {ticks}, but a frame lasts at least 1 tick")))
        }
        ticks => Ok(ticks.map_or(default, |ticks| (ticks as u32).into())),
    };
    let (usual, mut listed) = (ticks(section, "frametime", 1)?, Vec::new());
    let remarks_before = context.remarks.len();
    for item in section.get("frames").map(View::items).unwrap_or_default() {
        let index = if item.is_view() {
            Some(
                item.get("index")
                    .and_then(View::int)
                    .ok_or(Fault::new("an item of `frames` needs an `index`"))?,
            )
        } else {
            item.int()
        };
        let Some(index) = index else { continue };
        let complaint = || {
            format!("`frames` lists frame {index}, but the image has only frames 0 to {}", frame_count - 1)
        };
        match usize::try_from(index).ok().filter(|&index| index < frame_count) {
            Some(index) => listed.push((index, ticks(item, "time", usual)?)),
            None if context.is_lenient => context.remarks.push(complaint()),
            None => return Err(Fault::new(complaint())),
        }
    }
    if listed.is_empty() {
        // A list whose every entry was dropped leaves a still.
        let shown = if context.remarks.len() > remarks_before { 1 } else { frame_count };
        listed.extend((0..shown).map(|index| (index, usual)));
    }
    let mut end = 0;
    for (_, ticks) in &mut listed {
        end += *ticks;
        *ticks = end;
    }
    // In MoreMcmeta's own files, a value that does not convert is absent by design.
    context.remarks.extend(ignored.pop().filter(|_| context.is_lenient));
    Ok(listed)
}

impl<'a> Builder<'a> for Reels {
    fn build(mut self: Box<Self>, frames: &[RgbaImage]) -> Result<Built<'a>, Fault> {
        for reel in &mut self.0 {
            if !reel.is_part {
                reel.frames = frames.into();
            }
            reel.varies = vec![false; reel.frames[0].pixels().len()];
            for frame in &reel.frames[1..] {
                for ((varies, pixel), first) in
                    reel.varies.iter_mut().zip(frame.pixels()).zip(reel.frames[0].pixels())
                {
                    *varies |= pixel != first && (pixel[3], first[3]) != (0, 0);
                }
            }
        }
        Ok(Built { painted: Vec::new(), component: Some(self) })
    }
}

impl Component for Reels {
    fn period(&self) -> u64 {
        self.0.iter().map(Reel::period).fold(1, lcm)
    }

    fn changes_at(&self, tick: u64) -> bool {
        let dawns =
            |reel: &Reel| reel.daytime.is_some_and(|start| (start + tick).is_multiple_of(TICKS_PER_DAY));
        self.0.iter().any(|reel| reel.interpolate || reel.entry_at(tick).1 == 0 || dawns(reel))
    }

    fn tick(&self, tick: u64, _: &RgbaImage, layer: &mut Layer) -> Result<(), Fault> {
        self.0.iter().for_each(|reel| reel.paint(tick, layer));
        Ok(())
    }
}
