//! How long the loop is, and how each track is fitted into it.

use crate::texture::lcm;

/// The length of the loop wherever the tracks allow, in seconds.
const USUAL_SECONDS: f64 = 60.0;
const MAX_SECONDS: f64 = 3600.0;
/// By how much a track may be slowed down or sped up.
const MAX_PACE_CHANGE: f64 = 0.05;

/// What decides the length of the loop.
#[derive(Clone, Copy)]
pub(crate) enum LoopLength {
    /// The tracks of this file.
    Fitted,
    /// The same, but each track has the pace that it has in any other file, so that they stay in
    /// step.
    InStep,
    /// The user, in seconds.
    Given(f64),
}

impl LoopLength {
    /// For tracks with these periods. All times are in seconds.
    pub(super) fn seconds(self, periods: &[f64]) -> f64 {
        match self {
            Self::Given(seconds) => seconds,
            Self::Fitted => fitted_length(periods),
            Self::InStep => {
                let minutes = periods
                    .iter()
                    .map(|&period| whole_minutes(period).unwrap_or(u64::MAX));
                MAX_SECONDS.min(minutes.fold(1, lcm) as f64 * USUAL_SECONDS)
            }
        }
    }

    /// How long one cycle of a track takes in a loop of `length`. Unless whole cycles fill the
    /// loop, the last is cut short.
    pub(super) fn cycle_seconds(self, period: f64, length: f64) -> f64 {
        let cycle = match self {
            // Whoever names a length wants no seam there, as far as the track can be had whole.
            Self::Given(_) if period <= length => Some(nearest_cycle(period, length)),
            Self::Given(_) | Self::Fitted => cycle_at_pace(period, length),
            Self::InStep => whole_minutes(period)
                .map(|minutes| nearest_cycle(period, minutes as f64 * USUAL_SECONDS)),
        };
        cycle.unwrap_or(period)
    }
}

/// The tracks' common period if it is short. Else the first length into which all of them fit.
fn fitted_length(periods: &[f64]) -> f64 {
    let milliseconds = periods
        .iter()
        .map(|period| ((period * 1000.0).round() as u64).max(1));
    let common_period = milliseconds.fold(1, lcm) as f64 / 1000.0;
    if common_period <= USUAL_SECONDS {
        return common_period;
    }
    // Any track fits ten of the longest, as it is then off by at most half of one cycle in ten.
    let longest = periods.iter().copied().fold(0.0, f64::max);
    let multiples = (1..=10).map(|times| f64::from(times) * longest);
    let mut lengths = [USUAL_SECONDS]
        .into_iter()
        .chain(multiples)
        .filter(|&length| length <= MAX_SECONDS);
    let fits_all = |&length: &f64| {
        periods
            .iter()
            .all(|&period| cycle_at_pace(period, length).is_some())
    };
    lengths.find(fits_all).unwrap_or(longest.min(MAX_SECONDS))
}

/// The fewest minutes that hold whole cycles of a track.
fn whole_minutes(period: f64) -> Option<u64> {
    let most = (MAX_SECONDS / USUAL_SECONDS) as u64;
    (1..=most).find(|&minutes| cycle_at_pace(period, minutes as f64 * USUAL_SECONDS).is_some())
}

/// The nearest cycle, if it keeps the track's pace.
fn cycle_at_pace(period: f64, length: f64) -> Option<f64> {
    let cycle = nearest_cycle(period, length);
    let change = (period / cycle).max(cycle / period) - 1.0;
    (change <= MAX_PACE_CHANGE + 1e-9).then_some(cycle)
}

/// The cycle nearest to `period` of which a whole number fill `length`.
fn nearest_cycle(period: f64, length: f64) -> f64 {
    length / (length / period).round().max(1.0)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn every_track_keeps_its_pace(ticks in prop::collection::vec(1..72_000_u32, 1..6), is_split: bool) {
            let periods: Vec<_> = ticks.iter().map(|&ticks| f64::from(ticks) / 20.0).collect();
            let rule = if is_split { LoopLength::InStep } else { LoopLength::Fitted };
            let length = rule.seconds(&periods);
            for period in periods {
                prop_assert!((rule.cycle_seconds(period, length) / period - 1.0).abs() < 0.0501);
            }
        }

        #[test]
        fn tracks_of_up_to_six_minutes_have_no_seam(ticks in prop::collection::vec(1..7200_u32, 1..6)) {
            let periods: Vec<_> = ticks.iter().map(|&ticks| f64::from(ticks) / 20.0).collect();
            let length = LoopLength::Fitted.seconds(&periods);
            for period in periods {
                let cycles = length / LoopLength::Fitted.cycle_seconds(period, length);
                prop_assert!((cycles - cycles.round()).abs() < 1e-6);
            }
        }
    }
}
