//! Water and lava, whose shape the game works out from the cells around them.

use std::sync::{Arc, OnceLock};

use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};
use indexmap::IndexMap;
use serde::Deserialize;

use super::job::Job;
use super::{Quad, cuboid};
use crate::config::Config;
use crate::diagnostics::Warnings;
use crate::game::{BlockState, Direction, Id};
use crate::script::Subject;
use crate::texture::Texture;
use crate::tint::Tint;

/// The height of a source, in blocks.
const SOURCE_HEIGHT: f32 = 8.0 / 9.0;

/// The entries of the `liquids` setting, each loaded when first met.
pub(super) struct Liquids {
    known: Vec<(Id, TextureIds, OnceLock<Loaded>)>,
}

type Loaded = (Arc<Liquid>, Warnings);

#[derive(Deserialize)]
struct TextureIds {
    still: Id,
    flow: Id,
    overlay: Option<Id>,
}

pub(crate) struct Liquid {
    /// Tells liquids apart.
    pub(crate) number: usize,
    still: Arc<Texture>,
    flow: Arc<Texture>,
    overlay: Option<Arc<Texture>>,
    tint: Tint,
    emission: u8,
}

/// The liquid in one cell.
#[derive(Clone)]
pub(crate) struct LiquidLevel {
    pub(crate) liquid: Arc<Liquid>,
    /// In blocks, before its neighbours pull on it.
    pub(crate) height: f32,
}

impl Liquids {
    pub(super) fn load(config: &mut Config) -> Self {
        let mut known = config
            .table::<TextureIds>("liquids")
            .into_iter()
            .map(|(block, ids)| (Id::new(&block), ids))
            .collect::<IndexMap<_, _>>();
        // MiEx only lists its liquids, and names their textures after them.
        for (block, is_added) in config.edits::<Id>("liquid") {
            let texture = |kind| Id::new(&format!("{}:block/{}_{kind}", block.namespace(), block.path()));
            let ids = TextureIds { still: texture("still"), flow: texture("flow"), overlay: None };
            if is_added {
                known.entry(block).or_insert(ids);
            } else {
                known.shift_remove(&block);
            }
        }
        Self { known: known.into_iter().map(|(block, ids)| (block, ids, OnceLock::new())).collect() }
    }

    pub(super) fn has(&self, state: &BlockState) -> bool {
        self.number(&state.name).is_some()
    }

    fn number(&self, block: &Id) -> Option<usize> {
        self.known.iter().position(|(known, ..)| known == block)
    }
}

impl Job<'_> {
    pub(super) fn filling(&mut self, state: &BlockState) -> Option<LiquidLevel> {
        let liquids = &self.models.liquids;
        let (number, level) = match liquids.number(&state.name) {
            Some(number) => (number, state.get("level").and_then(|level| level.parse().ok()).unwrap_or(0_u8)),
            None => (liquids.number(self.models.fluids.soaking(state)?)?, 0),
        };
        let (liquid, warnings) = liquids.known[number].2.get_or_init(|| {
            let fuel = crate::expr::Fuel::full();
            let mut job = Job::new(self.models, None, &fuel);
            (Arc::new(job.liquid(number)), job.warnings)
        });
        self.warnings.note_all(warnings);
        // Levels from 8 are falling.
        let height = if level < 8 { f32::from(8 - level) / 9.0 } else { SOURCE_HEIGHT };
        Some(LiquidLevel { liquid: Arc::clone(liquid), height })
    }

    /// A liquid has its block's tint 0.
    fn liquid(&mut self, number: usize) -> Liquid {
        let (textures, (block, ids, _)) = (&self.models.textures, &self.models.liquids.known[number]);
        let mut texture = |id| textures.get(id, &mut self.warnings);
        let (still, flow) = (texture(&ids.still), texture(&ids.flow));
        let overlay = ids.overlay.as_ref().filter(|id| textures.exists(id)).map(texture);
        let mut sample = Quad {
            tint_index: Some(0),
            ..Quad::new(Direction::Up, [Vec3::ZERO; 4], [Vec2::ZERO; 4], Arc::clone(&still))
        };
        self.finish_block(&Subject::block(BlockState::new(block.clone()), None), None, vec![&mut sample]);
        Liquid { number, still, flow, overlay, tint: sample.tint, emission: sample.material.emission }
    }
}

/// What a cell of liquid can see, by offset from itself.
pub(crate) trait Surroundings {
    /// The [`LiquidLevel::height`] there, if it is of the same liquid.
    fn height(&self, offset: IVec3) -> Option<f32>;

    /// Whether the cell is left out of the mean height of a corner: it is solid, or not known.
    fn holds_level(&self, offset: IVec3) -> bool;

    /// Whether nothing flows towards the cell.
    fn blocks_flow(&self, offset: IVec3) -> bool;

    /// The heights of the north-west, south-west, south-east and north-east corners.
    fn corner_heights(&self) -> [f32; 4] {
        let sample = |x, z| match self.height(IVec3::new(x, 0, z)) {
            Some(_) if self.height(IVec3::new(x, 1, z)).is_some() => Some(1.0),
            None if !self.holds_level(IVec3::new(x, 0, z)) => Some(0.0),
            height => height,
        };
        CORNERS.map(|[x, z]| {
            let beside = [sample(x, 0), sample(0, z)];
            let diagonal =
                if beside.iter().flatten().any(|&height| height > 0.0) { sample(x, z) } else { None };
            let samples = [sample(0, 0), beside[0], beside[1], diagonal];
            if samples.contains(&Some(1.0)) {
                return 1.0;
            }
            let weight = |height: f32| if height >= 0.8 { 10.0 } else { 1.0 };
            let weighted =
                samples.iter().flatten().map(|&height| glam::DVec2::new(height.into(), 1.0) * weight(height));
            // In doubles the mean of equal heights is exact, which lets a calm surface merge.
            let sum: glam::DVec2 = weighted.sum();
            (sum.x / sum.y) as f32
        })
    }

    /// Which way the surface runs in X and Z: a unit vector, or zero.
    fn flow(&self) -> Vec2 {
        let own = self.height(IVec3::ZERO).unwrap_or(SOURCE_HEIGHT);
        let pull = |side: Direction| {
            let step = side.step();
            let below =
                || Some(self.height(step - IVec3::Y).filter(|_| !self.blocks_flow(step))? - SOURCE_HEIGHT);
            Some(side.normal().xz() * (own - self.height(step).or_else(below)?))
        };
        let sum: Vec2 = Direction::HORIZONTAL.into_iter().filter_map(pull).sum();
        if sum.length() < 1e-4 { Vec2::ZERO } else { sum.normalize() }
    }
}

/// The signs of X and Z at each corner, in the order of [`Surroundings::corner_heights`].
const CORNERS: [[i32; 2]; 4] = [[-1, -1], [-1, 1], [1, 1], [1, -1]];

/// Everything that decides one face of a cell of liquid.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct LiquidFace {
    pub(crate) side: Direction,
    pub(crate) heights: [f32; 4],
    /// Matters only for the top.
    pub(crate) flow: Vec2,
    /// Matters only for the four sides.
    pub(crate) against_overlay: bool,
}

impl Liquid {
    /// The face, moved into its cell by `inset` blocks.
    pub(crate) fn quad(&self, face: LiquidFace, inset: f32) -> Quad {
        let LiquidFace { side, heights, flow, against_overlay } = face;
        let height = |corner: Vec3| heights[[[0, 1], [3, 2]][corner.x as usize][corner.z as usize]];
        let mut corners = cuboid::corners(side, Vec3::ZERO, Vec3::ONE)
            .map(|corner| corner.with_y(corner.y * height(corner)));
        if side == Direction::Up {
            // The game splits the top from north-west to south-east.
            corners.rotate_right(1);
        }
        let flat = corners.map(|corner| cuboid::project(side, corner));
        let overlay = self.overlay.as_ref().filter(|_| against_overlay);
        // A face shows only a quarter of the flow texture.
        let (texture, uvs) = match side {
            Direction::Down => (&self.still, flat),
            Direction::Up if flow == Vec2::ZERO => (&self.still, flat),
            Direction::Up => (
                &self.flow,
                flat.map(|uv| Vec2::new((uv - 0.5).perp_dot(flow), (uv - 0.5).dot(flow)) / 2.0 + 0.5),
            ),
            _ => (overlay.unwrap_or(&self.flow), flat.map(|uv| uv / 2.0)),
        };
        let mut quad =
            Quad::new(side, corners.map(|corner| corner - side.normal() * inset), uvs, Arc::clone(texture));
        (quad.tint, quad.material.emission) = (self.tint, self.emission);
        quad.material.double_sided = side == Direction::Up || side != Direction::Down && overlay.is_none();
        quad
    }
}
