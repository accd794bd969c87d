//! The game's randomness by position, which picks model variants and shifts plants.

use glam::Vec3;
use serde::Deserialize;

use super::BlockPos;

/// The seed of the block at `pos`. The X product alone wraps at 32 bits.
pub(crate) fn seed(pos: BlockPos) -> i64 {
    let x = i64::from(pos.x.wrapping_mul(3_129_871));
    let z = i64::from(pos.z) * 116_129_781;
    let mixed = x ^ z ^ i64::from(pos.y);
    let square_term = mixed.wrapping_mul(mixed).wrapping_mul(42_317_861);
    square_term.wrapping_add(mixed.wrapping_mul(11)) >> 16
}

/// The seed that every part of a multipart model picks with.
pub(crate) fn multipart_seed(seed: i64) -> i64 {
    let mut generator = JavaRandom::new(seed);
    let high = i64::from(generator.next_bits(32));
    let low = i64::from(generator.next_bits(32));
    (high << 32).wrapping_add(low)
}

/// How a seed picks among weighted variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum VariantPickAlgorithm {
    Before1_21_2,
    Since1_21_2,
}

impl VariantPickAlgorithm {
    pub(crate) fn of_data_version(version: Option<i32>) -> Self {
        match version {
            Some(..4080) => Self::Before1_21_2,
            _ => Self::Since1_21_2,
        }
    }

    /// A number below `total_weight`, which is from 1 to 2³¹ − 1.
    pub(crate) fn pick(self, seed: i64, total_weight: u32) -> u32 {
        let mut generator = JavaRandom::new(seed);
        if self == Self::Before1_21_2 {
            generator.next_bits(32);
            return generator.next_bits(32).unsigned_abs() % total_weight;
        }
        generator.next_below(total_weight)
    }
}

/// How far a plant may stand from its block's centre, in blocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub(crate) struct RandomOffsetRange {
    pub(crate) sideways: f32,
    pub(crate) down: f32,
}

impl RandomOffsetRange {
    /// The shift at `pos`. A whole column moves together.
    pub(crate) fn at(self, pos: BlockPos) -> Vec3 {
        let seed = seed(pos.with_y(0));
        let share_at = |shift: u32| ((seed >> shift) & 15) as f32 / 15.0;
        let sideways = |share: f32| ((share - 0.5) / 2.0).min(self.sideways).max(-self.sideways);
        let x = sideways(share_at(0));
        let y = (share_at(4) - 1.0) * self.down;
        let z = sideways(share_at(8));
        Vec3::new(x, y, z)
    }
}

/// Java's linear congruential generator.
pub(super) struct JavaRandom(u64);

impl JavaRandom {
    const MULTIPLIER: u64 = 0x5_DEEC_E66D;
    const MASK: u64 = (1 << 48) - 1;

    pub(super) fn new(seed: i64) -> Self {
        Self((seed as u64 ^ Self::MULTIPLIER) & Self::MASK)
    }

    /// As `nextInt`, for a bound from 1 to 2³¹ − 1.
    pub(super) fn next_below(&mut self, bound: u32) -> u32 {
        loop {
            let drawn = self.next_bits(31) as u32;
            if bound.is_power_of_two() {
                return ((u64::from(bound) * u64::from(drawn)) >> 31) as u32;
            }
            let pick = drawn % bound;
            if drawn - pick + bound - 1 < 1 << 31 {
                return pick;
            }
        }
    }

    pub(super) fn next_bits(&mut self, bits: u32) -> i32 {
        self.0 = self.0.wrapping_mul(Self::MULTIPLIER).wrapping_add(11) & Self::MASK;
        (self.0 >> (48 - bits)) as i32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn picks_and_offsets_match_the_game() {
        // Position, seed, picks by the older and newer rule (of 4, of 7, multipart of 4), offset.
        let cases = [
            ([0, 0, 0], 0, [0, 2, 0, 5, 3, 1], [-0.25, -0.2, -0.25]),
            (
                [1, 0, 0],
                133076631897947,
                [1, 0, 5, 6, 3, 1],
                [0.116667, -0.133333, -0.016667],
            ),
            (
                [10, 64, -20],
                -62212282568415,
                [2, 0, 3, 0, 3, 0],
                [0.216667, -0.12, -0.116667],
            ),
            (
                [1000, 64, 1000],
                -123694771139591,
                [2, 2, 6, 0, 0, 3],
                [0.25, -0.2, -0.05],
            ),
            (
                [-123456, -60, 654321],
                -99209700535530,
                [2, 1, 0, 3, 2, 1],
                [0.25, 0.0, 0.116667],
            ),
        ];
        for (pos, expected, picks, offset) in cases {
            assert_eq!(seed(pos.into()), expected);
            let rules = [
                VariantPickAlgorithm::Before1_21_2,
                VariantPickAlgorithm::Since1_21_2,
            ];
            let draws = [(expected, 4), (expected, 7), (multipart_seed(expected), 4)];
            assert_eq!(
                draws
                    .map(|(seed, total)| rules.map(|rule| rule.pick(seed, total)))
                    .concat(),
                picks
            );
            assert!(
                RandomOffsetRange {
                    sideways: 0.25,
                    down: 0.2
                }
                .at(pos.into())
                .abs_diff_eq(offset.into(), 1e-5)
            );
        }
    }
}
