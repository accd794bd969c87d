//! The simplex noise that puts dark patches on swamp grass. It is the same in every world.

use std::sync::LazyLock;

use glam::{DVec2, IVec2};

use super::random::JavaRandom;

const SEED: i64 = 2345;
/// From blocks to the noise's own units.
const SCALE: f64 = 0.0225;
const PATCH_BELOW: f64 = -0.1;

const GRADIENTS: [[i32; 2]; 12] = [
    [1, 1],
    [-1, 1],
    [1, -1],
    [-1, -1],
    [1, 0],
    [-1, 0],
    [1, 0],
    [-1, 0],
    [0, 1],
    [0, -1],
    [0, 1],
    [0, -1],
];

static PERMUTATION: LazyLock<[u8; 256]> = LazyLock::new(|| {
    let mut generator = JavaRandom::new(SEED);
    // The game draws three doubles for an offset that it does not use here.
    for _ in 0..6 {
        generator.next_bits(26);
    }
    let mut numbers = std::array::from_fn(|number| number as u8);
    for index in 0..256 {
        let other = index + generator.next_below(256 - index as u32) as usize;
        numbers.swap(index, other);
    }
    numbers
});

/// Whether the column at `x` and `z` is in a patch.
pub(crate) fn is_in_swamp_patch(x: i32, z: i32) -> bool {
    simplex(IVec2::new(x, z).as_dvec2() * SCALE) < PATCH_BELOW
}

fn simplex(point: DVec2) -> f64 {
    let skew = (3_f64.sqrt() - 1.0) / 2.0;
    let unskew = (3.0 - 3_f64.sqrt()) / 6.0;
    let cell = (point + point.element_sum() * skew).floor();
    let in_cell = point - (cell - cell.element_sum() * unskew);
    let middle_corner = if in_cell.x > in_cell.y {
        IVec2::X
    } else {
        IVec2::Y
    };

    let mut sum = 0.0;
    for corner in [IVec2::ZERO, middle_corner, IVec2::ONE] {
        let offset = in_cell - corner.as_dvec2() + f64::from(corner.element_sum()) * unskew;
        let weight = (0.5 - offset.length_squared()).max(0.0).powi(4);
        sum += weight * gradient(cell.as_ivec2() + corner).dot(offset);
    }
    70.0 * sum
}

fn gradient(corner: IVec2) -> DVec2 {
    let shuffled = |number: i32| i32::from(PERMUTATION[(number & 255) as usize]);
    let hash = shuffled(corner.x + shuffled(corner.y)) as usize;
    IVec2::from(GRADIENTS[hash % GRADIENTS.len()]).as_dvec2()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_noise_has_the_games_values() {
        let cases = [
            ([10, 10], 0.2992),
            ([20, -7], -0.3329),
            ([-50, 30], -0.4052),
            ([1000, 2000], -0.4488),
            ([-123_456, 654_321], 0.3864),
        ];
        for (column, expected) in cases {
            let noise = simplex(IVec2::from(column).as_dvec2() * SCALE);
            assert!((noise - expected).abs() < 1e-4, "{column:?} has {noise}");
        }
    }
}
