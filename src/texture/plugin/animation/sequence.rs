//! Which frame of an animation shows at a tick, and painting it.

use image::{Rgba, RgbaImage};

use crate::texture::plugin::layer::{PixelLayer, fade};

const TICKS_PER_DAY: u64 = 24_000;

/// Frames in order, at a place in the picture.
pub(super) struct FrameSequence {
    /// Empty until built, for the sequence that uses the texture's own frames.
    pub(super) frames: Vec<RgbaImage>,
    /// Its top left pixel in the picture.
    pub(super) corner: [u32; 2],
    /// Whether its frames are a sheet of their own, and not the texture's.
    pub(super) is_part: bool,
    /// For each pixel, whether the frames differ there in a way that shows.
    pub(super) varies: Vec<bool>,
    /// At least one, each starting where the last ends.
    pub(super) timeline: Vec<TimedFrame>,
    pub(super) interpolate: bool,
    pub(super) smooth_alpha: bool,
    /// How far into the timeline it starts.
    pub(super) skipped_ticks: u64,
    /// The time of day at tick 0, if the sequence follows the day.
    pub(super) daytime: Option<u64>,
}

/// One showing of a frame.
pub(super) struct TimedFrame {
    pub(super) frame_index: usize,
    pub(super) start_tick: u64,
    pub(super) end_tick: u64,
}

/// A moment in a sequence's timeline.
struct TimelinePosition {
    entry_index: usize,
    ticks_into_entry: u64,
}

impl FrameSequence {
    pub(super) fn find_varying_pixels(&mut self) {
        let first_frame = &self.frames[0];
        self.varies = vec![false; first_frame.pixels().len()];
        for frame in &self.frames[1..] {
            let pairs = frame.pixels().zip(first_frame.pixels());
            for (varies, (pixel, first)) in self.varies.iter_mut().zip(pairs) {
                let is_visible = pixel[3] > 0 || first[3] > 0;
                *varies |= is_visible && pixel != first;
            }
        }
    }

    fn total_ticks(&self) -> u64 {
        self.timeline[self.timeline.len() - 1].end_tick
    }

    pub(super) fn period(&self) -> u64 {
        if self.daytime.is_none() || TICKS_PER_DAY.is_multiple_of(self.total_ticks()) {
            self.total_ticks()
        } else {
            TICKS_PER_DAY
        }
    }

    pub(super) fn changes_at(&self, tick: u64) -> bool {
        let starts_day = |start: u64| (start + tick).is_multiple_of(TICKS_PER_DAY);
        self.interpolate
            || self.position_at(tick).ticks_into_entry == 0
            || self.daytime.is_some_and(starts_day)
    }

    fn position_at(&self, tick: u64) -> TimelinePosition {
        let tick = match self.daytime {
            Some(start) => (start + tick) % TICKS_PER_DAY,
            None => tick,
        };
        let total = self.total_ticks();
        let tick = (tick % total + self.skipped_ticks % total) % total;
        let entry_index = self
            .timeline
            .partition_point(|entry| entry.end_tick <= tick);
        TimelinePosition {
            entry_index,
            ticks_into_entry: tick - self.timeline[entry_index].start_tick,
        }
    }

    pub(super) fn paint(&self, tick: u64, layer: &mut PixelLayer) {
        let position = self.position_at(tick);
        let entry = &self.timeline[position.entry_index];
        let next_entry = &self.timeline[(position.entry_index + 1) % self.timeline.len()];
        let progress =
            position.ticks_into_entry as f64 / (entry.end_tick - entry.start_tick) as f64;

        let current = &self.frames[entry.frame_index];
        let next = &self.frames[next_entry.frame_index];
        let [left, top] = self.corner;
        let pairs = current.enumerate_pixels().zip(next.pixels());
        for (((x, y, &from), &to), &varies) in pairs.zip(&self.varies) {
            if varies {
                layer.write(left + x, top + y, self.color_between(from, to, progress));
            } else if self.is_part {
                // Elsewhere the layer below shows through, but a part replaces all that it lies on.
                layer.write(left + x, top + y, *self.frames[0].get_pixel(x, y));
            }
        }
    }

    fn color_between(&self, from: Rgba<u8>, to: Rgba<u8>, progress: f64) -> Rgba<u8> {
        if !self.interpolate {
            return from;
        }
        let mut color = fade(from, to, progress);
        // Truncation must not make an opaque texture translucent.
        if !self.smooth_alpha || from[3] == to[3] {
            color[3] = from[3];
        }
        color
    }
}
