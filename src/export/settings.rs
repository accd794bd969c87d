//! The options, as each stage of the pipeline wants them.

use std::path::PathBuf;

use super::parts::Part;
use super::{Animation, Around, Options, Origin, Point, Sides, Tints, Variants, View, refuse_to_overwrite};
use crate::compose::{Composition, Inputs};
use crate::diagnostics::{Error, ErrorKind, Result};
use crate::file::path::identity;
use crate::game::{BlockPos, BlockState, Bounds, ChunkPos, Id};
use crate::output::{Format, Framing, Lighting, LoopLength, Scale};
use crate::scene::Layer;
use crate::texture::Playback;
use crate::{mesh, output};

const DEFAULT_RADIUS: u32 = 64;
const DEFAULT_PICTURE_SIZE: [u32; 2] = [1024; 2];
/// The lowest and highest block of the game's own worlds.
const USUAL_HEIGHTS: [i32; 2] = [-64, 319];
const DEFAULT_FPS: f64 = 24.0;
/// The most frames of one texture: in a strip, and where each needs a mesh and a material.
const MAX_STRIP_FRAMES: usize = 512;
const MAX_SWITCHED_FRAMES: usize = 64;

impl Options {
    /// Refuses options that make no sense together, and gives the output's format.
    pub(crate) fn check(&self) -> Result<Format> {
        let format = Format::of(&self.output)?;
        self.check_ranges()?;
        Point::between(self.from, self.to)?;
        self.outputs().try_for_each(|path| refuse_to_overwrite(path, self.paths_read()))?;
        let has_picture = format == Format::Png || self.preview.is_some();
        let mistakes = [
            (
                self.record_flow && self.still_at(format).is_some() && self.time.is_none(),
                "--record-flow needs an animated .glb or .gltf, or a --time to take a still at",
            ),
            (
                self.preview.as_ref().is_some_and(|path| Format::of(path).ok() != Some(Format::Png)),
                "--preview must end in .png",
            ),
            (self.around.is_some() && self.from.is_some(), "--around and --from each give the box; use one"),
            (
                self.shard.is_some() && self.preview.is_some(),
                "a shard has only part of the scene, so it cannot draw a --preview",
            ),
            (
                self.time.is_some_and(|seconds| seconds > 0.0) && self.still_at(format).is_none(),
                "--time picks the moment of a still, but --animation asks for motion",
            ),
            (
                self.preview.as_deref().map(identity) == Some(identity(&self.output)),
                "--preview and --output name the same file",
            ),
            (
                self.heights.is_some() && self.from.is_some_and(|corner| corner.block().is_ok()),
                "--heights and --from X,Y,Z each give the box's heights; use one",
            ),
            (
                !has_picture && self.background.is_some(),
                "--background needs a picture: --preview, or an output ending in .png",
            ),
            (
                !has_picture && (self.view.is_some() || self.size.is_some()),
                "--view and --size need a picture: --preview, or an output ending in .png",
            ),
            (
                self.shard.is_some() && self.split.is_none(),
                "--shard divides the files of --split, which is not set",
            ),
            (
                self.compress && !matches!(format, Format::Glb | Format::Gltf),
                "--compress is only for .glb and .gltf",
            ),
        ];
        mistakes
            .into_iter()
            .find(|(is_made, _)| *is_made)
            .map_or(Ok(format), |(_, message)| Err(Error::usage(message)))
    }

    pub(crate) fn outputs(&self) -> impl Iterator<Item = &PathBuf> {
        std::iter::once(&self.output).chain(&self.preview)
    }

    /// The paths that the options name for reading.
    pub(crate) fn paths_read(&self) -> impl Iterator<Item = &PathBuf> {
        self.inputs.iter().chain(&self.packs).chain(&self.assets)
    }

    /// The box that was asked for, if any.
    pub(super) fn area(&self, composition: &Composition) -> Result<Option<Bounds>> {
        let columns = self.columns(composition)?;
        let Some(heights) = self.heights else { return Ok(columns) };
        let everything = || composition.extent(&composition.scene.layers.chunks(Bounds::EVERYWHERE));
        Ok(columns.or_else(everything).map(|columns| heights.of(columns)))
    }

    /// Whether the output is a picture, and nothing says which heights or blocks are to be seen in it.
    pub(super) fn shows_only_surface(&self, format: Format, area: Bounds) -> bool {
        let is_from_below = matches!(self.view, Some(View::From([_, pitch])) if pitch < 0.0);
        let stone = BlockState::new(Id::new("stone"));
        let excludes_rock = self.exclusions.iter().any(|filter| filter.can_match(&stone));
        let is_filtered = !self.masks.is_empty() || excludes_rock;
        format == Format::Png && area == area.full_height() && !is_from_below && !is_filtered
    }

    /// The box, before `--heights`.
    fn columns(&self, composition: &Composition) -> Result<Option<Bounds>> {
        let level = composition.world.as_ref().map(|(save, _)| &save.level);
        let (name, landmark) = match self.around {
            None => return Point::between(self.from, self.to),
            Some(Around::At(point)) => return Ok(Some(self.square(point.column()))),
            Some(Around::Player) => ("player", level.and_then(|level| level.player.as_ref())),
            Some(Around::Spawn) => ("spawn", level.and_then(|level| level.spawn.as_ref())),
        };
        let refuse = |message| Err(Error::new(ErrorKind::BadInput, message));
        match landmark.zip(composition.world.as_ref()) {
            None => refuse(format!("the input does not say where the {name} is; give --around X,Z")),
            Some((landmark, (_, dimension))) if landmark.dimension != *dimension => {
                refuse(format!("the {name} is in another dimension; add --dimension {}", landmark.dimension))
            }
            Some((landmark, _)) => {
                Ok(Some(self.square(
                    BlockPos::from(landmark.pos).clamp(Bounds::EVERYWHERE.min, Bounds::EVERYWHERE.max),
                )))
            }
        }
    }

    /// The point that becomes 0,0,0. It is known before any chunk is read, so that it is the same
    /// however the work is divided.
    pub(super) fn origin(
        &self,
        composition: &Composition,
        asked: Option<Bounds>,
        chunks: &[ChunkPos],
    ) -> BlockPos {
        let extent = composition.extent(chunks);
        let Some(Bounds { min, max }) = asked.or(extent) else { return BlockPos::ZERO };
        let floor = [Some(min.y), extent.map(|extent| extent.min.y)]
            .into_iter()
            .flatten()
            .find(|&y| y != Bounds::EVERYWHERE.min.y);
        match self.origin.or(composition.world.as_ref().map(|_| Origin::Center)) {
            Some(Origin::Center) => ((min + max + 1) >> 1_i32).with_y(0),
            Some(Origin::Min) => min.with_y(floor.unwrap_or(0)),
            Some(Origin::At(pos)) => pos.into(),
            None => BlockPos::ZERO,
        }
    }

    fn square(&self, middle: BlockPos) -> Bounds {
        let radius = self.radius.unwrap_or(DEFAULT_RADIUS) as i32;
        Bounds::new(middle - radius, middle + radius).full_height()
    }

    /// Asking for a moment asks for a still, and OBJ and PNG can hold nothing else.
    fn animation(&self, format: Format) -> Animation {
        let default = if self.time.is_some() { Animation::None } else { Animation::Uv };
        if matches!(format, Format::Obj | Format::Png) {
            Animation::None
        } else {
            self.animation.unwrap_or(default)
        }
    }

    pub(super) fn still_at(&self, format: Format) -> Option<f64> {
        (self.animation(format) == Animation::None).then(|| self.time.unwrap_or(0.0))
    }

    pub(super) fn inputs<'a>(&'a self, list: Option<&'a str>) -> Inputs<'a> {
        Inputs {
            files: &self.inputs,
            blocks: &self.blocks,
            list,
            dimension: self.dimension.as_deref(),
            biome: self.biome.as_deref(),
            with_entities: !self.no_entities,
        }
    }

    pub(super) fn playback(&self, format: Format) -> Playback {
        let max_frames = match self.animation(format) {
            Animation::Uv => Some(MAX_STRIP_FRAMES),
            Animation::Frames => Some(MAX_SWITCHED_FRAMES),
            Animation::None => None,
        };
        Playback {
            max_frames,
            seconds: self.still_at(format).unwrap_or(0.0),
            time_of_day: self.daytime.into(),
        }
    }

    pub(super) fn style(&self, format: Format, packs_fps: Option<f64>) -> mesh::Style {
        mesh::Style {
            raw: self.raw,
            still_at: self.still_at(format),
            fps: self.fps,
            usual_fps: packs_fps.unwrap_or(DEFAULT_FPS),
        }
    }

    /// The boxes are those of one file, of the whole export, and of what the export holds.
    pub(super) fn meshing(
        &self,
        format: Format,
        [area, whole, extent]: [Bounds; 3],
        shows_held_liquid: bool,
    ) -> mesh::Settings {
        mesh::Settings {
            area,
            known: if self.sides == Sides::Closed { whole } else { Bounds::EVERYWHERE },
            extent,
            shows_held_liquid,
            merge: !self.no_merge && !self.raw,
            uses_strips: self.animation(format) == Animation::Uv,
            vary: self.variants == Variants::Game,
            blend_radius: self.biome_blend,
            bake_tints: self.tints == Tints::Texture || format == Format::Obj,
            keep_going: self.keep_going,
        }
    }

    pub(super) fn writing(
        &self,
        format: Format,
        origin: BlockPos,
        part: Option<&Part>,
        extent: Bounds,
        scale: Scale,
    ) -> output::Settings {
        let square = part.and_then(|part| part.square);
        let usual_view = if square.is_some() { View::TOP } else { View::ISOMETRIC };
        let ([yaw, pitch], lighting) = match self.view.unwrap_or(usual_view) {
            View::Gui if scale == Scale::Slot => ([0.0; 2], Lighting::Frontal),
            View::Gui => ([135.0, 30.0], Lighting::Frontal),
            View::From(angles) => (angles, Lighting::Daylight),
        };
        let loop_length = match (self.loop_seconds, self.split) {
            (Some(seconds), _) => LoopLength::Given(seconds),
            (None, Some(_)) => LoopLength::InStep,
            (None, None) => LoopLength::Fitted,
        };
        let scale = square.map_or(scale, |square| Scale::Covering(with_heights_of(square, extent)));
        output::Settings {
            origin,
            chunks: part.map_or(0, |part| part.chunks.len()),
            upscale: self.upscale,
            emission: self.emission as f32,
            switches_frames: self.animation(format) == Animation::Frames,
            loop_length,
            compress: self.compress,
            is_square: square.is_some(),
            framing: Framing {
                yaw,
                pitch,
                size: self.size.map_or(DEFAULT_PICTURE_SIZE, |size| size.0),
                scale,
                lighting,
                background: self.background.map(|color| color.0),
            },
        }
    }
}

/// A world's chunks do not say how tall they are until they are read.
fn with_heights_of(square: Bounds, extent: Bounds) -> Bounds {
    let low = if extent.min.y == Bounds::EVERYWHERE.min.y { USUAL_HEIGHTS[0] } else { extent.min.y };
    let high = if extent.max.y == Bounds::EVERYWHERE.max.y { USUAL_HEIGHTS[1] } else { extent.max.y };
    Bounds::new(square.min.with_y(low), square.max.with_y(high))
}
