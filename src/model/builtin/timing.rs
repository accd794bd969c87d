//! What a builtin says about its animation.

use std::ops::RangeInclusive;

use crate::diagnostics::Fault;
use crate::script::MergedScript;

const DURATION_SECONDS: RangeInclusive<f32> = 0.001..=86_400.0;

/// When an animated builtin repeats, and whether its blocks are out of step.
#[derive(Clone, Copy)]
pub(crate) struct AnimationTiming {
    pub(crate) seconds: f32,
    /// How often it needs sampling in a second, if it says.
    pub(crate) fps: Option<f64>,
    /// Whether X and Z shift the phase, and whether Y does.
    pub(crate) phase_shifted_by: [bool; 2],
}

impl AnimationTiming {
    pub(crate) const FPS: RangeInclusive<f64> = 0.1..=240.0;

    /// `None` unless the builtin is animated.
    pub(super) fn parse(document: &MergedScript) -> Result<Option<Self>, Fault> {
        let is_animated = document.flag("isAnimated");
        let seconds = document.parse("animationDuration")?.unwrap_or(1.0);
        if is_animated
            && !DURATION_SECONDS.contains(&seconds)
            && let Some(node) = document.get("animationDuration")
        {
            return Err(node.fault("an animation lasts from 0.001 to 86,400 seconds"));
        }
        let fps = document.parse("animationFrameRate")?;
        if fps.is_some_and(|fps| !Self::FPS.contains(&fps))
            && let Some(node) = document.get("animationFrameRate")
        {
            return Err(node.fault("a frame rate is from 0.1 to 240"));
        }
        if !is_animated {
            return Ok(None);
        }
        let shifted_by = [
            document.flag("animationRandomOffsetXZ"),
            document.flag("animationRandomOffsetY"),
        ];
        Ok(Some(Self {
            seconds,
            fps,
            phase_shifted_by: shifted_by,
        }))
    }

    /// The last sample of an animation is at its very end, not back at its start.
    pub(super) fn time_in_loop(self, seconds: f32) -> f32 {
        if seconds > self.seconds {
            seconds % self.seconds
        } else {
            seconds
        }
    }
}
