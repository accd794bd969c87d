//! Colours as plugin scripts write them: an int `0xAARRGGBB`, or `'#rrggbb'`.

use image::Rgba;

use crate::expr::Value;
use crate::game::Srgb;

pub(super) fn parse_hex(hex: &str) -> Option<Rgba<u8>> {
    Srgb::hex(hex).map(|Srgb([red, green, blue])| Rgba([red, green, blue, 255]))
}

/// Rounded, so that a channel which both colours share is kept.
pub(super) fn mix(from: Rgba<u8>, to: Rgba<u8>, share: f32) -> Rgba<u8> {
    Rgba(std::array::from_fn(|channel| {
        let start = f32::from(from[channel]);
        let end = f32::from(to[channel]);
        (start + share * (end - start)).round() as u8
    }))
}

pub(super) fn pack(Rgba([red, green, blue, alpha]): Rgba<u8>) -> Value {
    Value::Int(u32::from_be_bytes([alpha, red, green, blue]).into())
}

pub(super) fn unpack(color: i64) -> Rgba<u8> {
    let [alpha, red, green, blue] = (color as u32).to_be_bytes();
    Rgba([red, green, blue, alpha])
}
