//! Chest textures from packs for 1.14 and earlier, rearranged as they have been since.
//!
//! The old model was drawn upside down, and a double chest was one model with one texture.

use std::ops::Range;

use image::{RgbaImage, imageops};

use super::read_image;
use crate::diagnostics::Fault;
use crate::game::Id;
use crate::pack::PackStack;

/// The pack format of 1.15.
const NEW_LAYOUT_SINCE: u64 = 5;
/// The height of a chest texture, in model pixels.
const SHEET_PIXELS: u32 = 64;

/// A box of the model: where its unfolded sides start down the texture, and its size.
struct ChestCuboid {
    top: u32,
    width: u32,
    height: u32,
    depth: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum ChestHalf {
    Left,
    Right,
}

/// The image for `id`, if it is a chest's and the highest pack with that chest has the old layout.
pub(super) fn convert(stack: &PackStack, id: &Id) -> Option<Result<RgbaImage, Fault>> {
    let name = id.vanilla()?.strip_prefix("entity/chest/")?;
    let (kind, half) = match name.rsplit_once('_') {
        Some((kind, "left")) => (kind, Some(ChestHalf::Left)),
        Some((kind, "right")) => (kind, Some(ChestHalf::Right)),
        _ => (name, None),
    };
    let find = |name: &str| {
        stack.find(&format!(
            "assets/minecraft/textures/entity/chest/{name}.png"
        ))
    };
    let old = if half.is_some() {
        find(&format!("{kind}_double"))?
    } else {
        find(kind)?
    };
    // Only the new layout has halves, whatever format a pack says that it has.
    let has_halves = find(&format!("{kind}_left")).is_some_and(|file| file.level >= old.level);
    if has_halves || stack.format_of(old.level)? >= NEW_LAYOUT_SINCE {
        return None;
    }
    Some(read_image(old).map(|image| rearrange(&image, half)))
}

fn rearrange(old: &RgbaImage, half: Option<ChestHalf>) -> RgbaImage {
    let width = if half.is_some() { 30 } else { 14 };
    let lid = ChestCuboid {
        top: 0,
        width,
        height: 5,
        depth: 14,
    };
    let base = ChestCuboid {
        top: 19,
        width,
        height: 10,
        depth: 14,
    };
    let lock = ChestCuboid {
        top: 0,
        width: 2,
        height: 4,
        depth: 1,
    };

    let mut new = RgbaImage::new(old.height(), old.height());
    for cuboid in [lid, base, lock] {
        let kept = match half {
            None => 0..cuboid.width,
            Some(ChestHalf::Right) => 0..cuboid.width / 2,
            Some(ChestHalf::Left) => cuboid.width / 2..cuboid.width,
        };
        copy_cuboid(old, &mut new, &cuboid, kept);
    }
    new
}

/// Copies the part of a box that `kept` spans along X, turned over about that axis.
fn copy_cuboid(old: &RgbaImage, new: &mut RgbaImage, cuboid: &ChestCuboid, kept: Range<u32>) {
    let ChestCuboid {
        top,
        width,
        height,
        depth,
    } = *cuboid;
    let new_width = kept.len() as u32;
    let scaled = |pixels: u32| pixels * old.height() / SHEET_PIXELS;
    let cut = |x, y, width, height| {
        imageops::crop_imm(old, scaled(x), scaled(y), scaled(width), scaled(height)).to_image()
    };
    let mut paste =
        |face: RgbaImage, x, y| imageops::replace(new, &face, scaled(x).into(), scaled(y).into());

    // The top and the bottom change places.
    for (from, to) in [(depth, depth + new_width), (depth + width, depth)] {
        let face = cut(from + kept.start, top, new_width, depth);
        paste(imageops::flip_vertical(&face), to, top);
    }
    // So do the front and the back, while the two ends stay.
    let sides = [
        (0, depth, 0),
        (depth + kept.start, new_width, 2 * depth + new_width),
        (depth + width, depth, depth + new_width),
        (2 * depth + 2 * width - kept.end, new_width, depth),
    ];
    for (from, side_width, to) in sides {
        let face = cut(from, top + depth, side_width, height);
        paste(imageops::rotate180(&face), to, top + depth);
    }
}
