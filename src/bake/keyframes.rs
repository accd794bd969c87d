//! The values that one property of a node goes through.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::Vec4;

/// One property's values over one period.
pub(crate) struct PropertyKeyframes {
    pub(crate) property: AnimatedProperty,
    /// Times in seconds from 0 to the period, each with a value of up to four numbers.
    pub(crate) keys: Vec<(f64, Vec4)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum AnimatedProperty {
    Translation,
    Rotation,
    Scale,
    /// A scale of 1 or 0, which holds until the next key.
    Shown,
    /// Which of this many morph targets is on, counting from 1.
    Morph(usize),
    /// A texture's offset, which holds until the next key.
    TextureOffset,
}

impl PropertyKeyframes {
    pub(super) fn new(
        property: AnimatedProperty,
        times: &[f64],
        values: impl IntoIterator<Item = Vec4>,
    ) -> Arc<Self> {
        Arc::new(Self {
            property,
            keys: times.iter().copied().zip(values).collect(),
        })
    }

    /// Shows or hides a node at each of `times`.
    pub(super) fn shown(times: &[f64], is_shown: impl Iterator<Item = bool>) -> Arc<Self> {
        let scales = is_shown.map(|is_shown| Vec4::splat(is_shown.into()));
        Self::new(AnimatedProperty::Shown, times, scales)
    }

    pub(crate) fn period(&self) -> f64 {
        self.keys.last().map_or(0.0, |(time, _)| *time)
    }

    pub(crate) fn hides_at_start(&self) -> bool {
        let (_, scale) = self.keys[0];
        self.property == AnimatedProperty::Shown && scale.x <= 0.0
    }
}

impl Hash for PropertyKeyframes {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.property.hash(state);
        for (time, value) in &self.keys {
            time.to_bits().hash(state);
            value.to_array().map(f32::to_bits).hash(state);
        }
    }
}
