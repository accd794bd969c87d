//! A plugin's own pixels.

use image::{Rgba, RgbaImage};

/// Where nothing has been written, the layers below show.
#[derive(Clone)]
pub(super) struct PixelLayer {
    width: u32,
    pixels: Vec<Option<Rgba<u8>>>,
}

impl PixelLayer {
    pub(super) fn over(below: &RgbaImage) -> Self {
        Self {
            width: below.width(),
            pixels: vec![None; below.pixels().len()],
        }
    }

    pub(super) fn write(&mut self, x: u32, y: u32, color: Rgba<u8>) {
        self.pixels[(y * self.width + x) as usize] = Some(color);
    }

    /// What is written replaces what is below, alpha and all, so that a plugin can erase.
    pub(super) fn cover(&self, below: &mut RgbaImage) {
        for (pixel, written) in below.pixels_mut().zip(&self.pixels) {
            *pixel = written.unwrap_or(*pixel);
        }
    }
}

/// Source-over with a gamma of 2.2, truncated as MoreMcmeta truncates it.
pub(super) fn alpha_blend(top: Rgba<u8>, bottom: Rgba<u8>) -> Rgba<u8> {
    let gamma = f64::from(2.2_f32);
    let top_alpha = f32::from(top[3]) / 255.0;
    let bottom_alpha = f32::from(bottom[3]) / 255.0;
    let alpha = top_alpha + bottom_alpha * (1.0 - top_alpha);
    if alpha == 0.0 {
        return Rgba([0; 4]);
    }
    let linear = |level: u8| f64::from(f32::from(level) / 255.0).powf(gamma) as f32;
    let blend = |channel: usize| {
        let from_top = linear(top[channel]) * top_alpha;
        let from_bottom = linear(bottom[channel]) * bottom_alpha * (1.0 - top_alpha);
        let mixed = (from_top + from_bottom) / alpha;
        (255.0 * f64::from(mixed).powf(1.0 / gamma)) as u8
    };
    Rgba([blend(0), blend(1), blend(2), (255.0 * alpha) as u8])
}

/// `from` faded towards `to`, of which there is a `share`. The order of operations decides the
/// rounding.
pub(super) fn fade(from: Rgba<u8>, to: Rgba<u8>, share: f64) -> Rgba<u8> {
    let kept = 1.0 - share;
    Rgba(std::array::from_fn(|channel| {
        (kept * f64::from(from[channel]) + (1.0 - kept) * f64::from(to[channel])) as u8
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blending_matches_moremcmeta() {
        let cases = [
            ([255, 0, 0, 128], [0, 0, 255, 255], [186, 0, 185, 255]),
            ([255, 0, 0, 128], [0, 255, 0, 128], [212, 154, 0, 191]),
            ([200, 100, 50, 255], [1, 2, 3, 4], [200, 99, 50, 255]),
            ([18, 14, 92, 105], [108, 254, 90, 28], [45, 102, 91, 121]),
            ([9, 9, 9, 0], [9, 9, 9, 0], [0, 0, 0, 0]),
        ];
        for (top, bottom, expected) in cases {
            assert_eq!(alpha_blend(Rgba(top), Rgba(bottom)), Rgba(expected));
        }
    }

    #[test]
    fn fading_truncates() {
        assert_eq!(
            [1.0, 2.0].map(|tick| fade(Rgba([0; 4]), Rgba([255; 4]), tick / 3.0)[0]),
            [84, 170]
        );
    }
}
