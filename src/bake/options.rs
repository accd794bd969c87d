//! The options that change what is baked.

use xxhash_rust::xxh3::xxh3_64;

use crate::game::BlockPos;
use crate::model::AnimationTiming;

#[derive(Clone, Copy)]
pub(crate) struct BakeOptions {
    /// Whether faces stay exactly as their models define them.
    pub(crate) raw: bool,
    /// The moment of a still, in seconds. `None` keeps animation.
    pub(crate) still_at: Option<f64>,
    /// How often animations are sampled in a second, whatever they say.
    pub(crate) forced_fps: Option<f64>,
    /// The rate for those that do not say.
    pub(crate) default_fps: f64,
}

impl BakeOptions {
    pub(super) fn fps(self, timing: AnimationTiming) -> f64 {
        self.forced_fps.or(timing.fps).unwrap_or(self.default_fps)
    }

    /// How far into its animation the block at `pos` is at the start, in seconds. It is a whole
    /// number of frames.
    pub(crate) fn phase(self, timing: AnimationTiming, pos: BlockPos) -> f64 {
        if timing.phase_shifted_by == [false; 2] {
            return 0.0;
        }
        let [xz, y] = timing.phase_shifted_by.map(i32::from);
        let deciding = pos * BlockPos::new(xz, y, xz);
        // The game's own hash of a position hardly changes with Y alone.
        let hash = xxh3_64(deciding.to_array().map(i32::to_le_bytes).as_flattened());
        let share = (hash & 0xFFFF) as f64 / 65_536.0;
        let fps = self.fps(timing);
        (share * f64::from(timing.seconds) * fps).floor() / fps
    }
}
