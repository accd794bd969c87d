//! Cuts an image into frames of one size.

use image::{RgbaImage, imageops};

use crate::diagnostics::Fault;

const MAX_FRAMES: u32 = 65_536;

/// In pixels, as metadata gives it: it may not fit in any image.
#[derive(Clone, Copy)]
pub(super) struct FrameSize {
    pub(super) width: i64,
    pub(super) height: i64,
}

/// The columns and rows of frames that an image holds.
pub(super) struct FrameGrid {
    columns: u32,
    rows: u32,
}

impl FrameGrid {
    pub(super) fn new(
        [across, down]: [u32; 2],
        FrameSize { width, height }: FrameSize,
    ) -> Result<Self, Fault> {
        if !(1..=across.into()).contains(&width) || !(1..=down.into()).contains(&height) {
            return Err(Fault::new(format!(
                "a frame of {width} × {height} does not fit in the image, \
                 which is {across} × {down}"
            )));
        }
        let grid = Self {
            columns: across / width as u32,
            rows: down / height as u32,
        };
        if grid.frame_count() > MAX_FRAMES {
            return Err(Fault::new(format!(
                "an image may have {MAX_FRAMES} frames at most"
            )));
        }
        Ok(grid)
    }

    pub(super) fn frame_count(&self) -> u32 {
        self.columns * self.rows
    }
}

/// Row by row. Pixels left over at the right and bottom are dropped.
pub(super) fn cut_frames(image: &RgbaImage, size: FrameSize) -> Result<Vec<RgbaImage>, Fault> {
    let grid = FrameGrid::new(image.dimensions().into(), size)?;
    let width = size.width as u32;
    let height = size.height as u32;
    let mut frames = Vec::new();
    for row in 0..grid.rows {
        for column in 0..grid.columns {
            let frame = imageops::crop_imm(image, column * width, row * height, width, height);
            frames.push(frame.to_image());
        }
    }
    Ok(frames)
}
