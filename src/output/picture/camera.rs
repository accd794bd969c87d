//! An orthographic camera, and how brightly it sees each face.

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};

use crate::game::{BlockPos, Bounds, Srgb};

/// The share of the picture that a fitted model takes up.
const FILL: f32 = 0.96;
/// Enough for a door or a bed, from any side.
const ICON_BLOCKS: f32 = 2.5;

#[derive(Clone, Copy, Debug)]
pub(crate) struct PictureOptions {
    /// Where the camera stands, in degrees: from south towards east, and above the horizon.
    pub(crate) yaw: f32,
    pub(crate) pitch: f32,
    /// In pixels.
    pub(crate) size: [u32; 2],
    pub(crate) scale: PictureScale,
    pub(crate) shading: PictureLighting,
    /// Without one, it is clear.
    pub(crate) background: Option<Srgb>,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub(crate) enum PictureScale {
    /// The model just fits.
    Fitted,
    /// The picture's shorter side spans [`ICON_BLOCKS`].
    Icon,
    /// It spans the first block, in which the model has been posed for a slot of the inventory.
    Slot,
    /// These blocks just fit, whatever is drawn of them, so that pictures of equal boxes join up.
    Covering(Bounds),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum PictureLighting {
    /// By the way a face points in the world, as the game shades blocks.
    Daylight,
    /// From the camera's upper left, so that a face turned to it shows its own colours.
    Frontal,
}

pub(super) struct OrthographicCamera {
    /// To the camera's own axes: right, up and towards it.
    turn: Mat3,
    center: Vec2,
    /// Samples to a block, and the middle of the picture in samples.
    scale: f32,
    middle: Vec2,
    shading: PictureLighting,
}

impl OrthographicCamera {
    /// `corners`, like all points that the camera is given, are relative to `origin`.
    pub(super) fn new(
        options: PictureOptions,
        grid: u32,
        origin: BlockPos,
        corners: impl Iterator<Item = Vec3>,
    ) -> Self {
        let turn = Mat3::from_rotation_x(options.pitch.to_radians())
            * Mat3::from_rotation_y(-options.yaw.to_radians());
        let (min, max) = match options.scale {
            PictureScale::Covering(bounds) => outline(turn, box_corners(bounds, origin)),
            _ => outline(turn, corners),
        };
        let size = (glam::UVec2::from(options.size) * grid).as_vec2();
        let fitted = (size / (max - min).max(Vec2::splat(1e-3))).min_element();
        let (scale, center) = match options.scale {
            PictureScale::Fitted => (FILL * fitted, min.midpoint(max)),
            PictureScale::Covering(_) => (fitted, min.midpoint(max)),
            PictureScale::Icon => (size.min_element() / ICON_BLOCKS, min.midpoint(max)),
            PictureScale::Slot => (size.min_element(), (turn * Vec3::splat(0.5)).xy()),
        };
        Self {
            turn,
            center,
            scale,
            middle: size / 2.0,
            shading: options.shading,
        }
    }

    /// X and Y in samples from the top left, and Z in blocks towards the camera.
    pub(super) fn project(&self, point: Vec3) -> Vec3 {
        let seen = self.turn * point;
        (self.middle + (seen.xy() - self.center) * Vec2::new(self.scale, -self.scale))
            .extend(seen.z)
    }

    /// Above 0 if the camera sees the front of a face.
    pub(super) fn facing(&self, normal: Vec3) -> f32 {
        self.turn.row(2).dot(normal)
    }

    pub(super) fn shade(&self, normal: Vec3) -> f32 {
        match self.shading {
            PictureLighting::Daylight => {
                (normal * normal).dot(Vec3::new(0.6, if normal.y > 0.0 { 1.0 } else { 0.5 }, 0.8))
            }
            PictureLighting::Frontal => {
                (0.45 + (self.turn * normal).dot(Vec3::new(-0.13, 0.35, 0.55))).clamp(0.3, 1.0)
            }
        }
    }
}

/// The lowest and highest of some points, along the camera's right and up.
fn outline(turn: Mat3, points: impl Iterator<Item = Vec3>) -> (Vec2, Vec2) {
    let seen = points.map(|point| (turn * point).xy());
    seen.fold((Vec2::MAX, Vec2::MIN), |(min, max), at| {
        (min.min(at), max.max(at))
    })
}

fn box_corners(bounds: Bounds, origin: BlockPos) -> impl Iterator<Item = Vec3> {
    let ends = Bounds::new(BlockPos::ZERO, BlockPos::ONE).positions();
    ends.map(move |end| (bounds.min - origin + end * bounds.size()).as_vec3())
}
