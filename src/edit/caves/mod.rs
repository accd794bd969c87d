//! A layer that fills deep caves with rock.
//!
//! Nearly all caves connect to the sky, so connection says nothing. Instead a cell is deep if it
//! lies well below the ground over it, and below all the ground near it. It stays even so if
//! something has been placed nearby.

mod rules;

use std::sync::Arc;

use glam::{IVec2, IVec3};
use rustc_hash::FxHashMap;

pub(crate) use rules::CaveRules;

use super::cells::Cells;
use crate::diagnostics::Result;
use crate::game::{Bounds, ChunkPos};
use crate::scene::{Cached, Chunk, Layer};

/// How far below the ground caves are kept, in blocks.
const KEPT_DEPTH: i32 = 8;
/// The ground is measured in patches of 4 × 4 columns. A patch looks this many others far.
const GROUND_REACH: i32 = 3;
/// All is kept within this many cells of 4³ blocks of something placed, which is further than a torch lights.
const PLACED_REACH: i32 = 4;

pub(crate) struct Caveless {
    pub(crate) below: Cached,
    pub(crate) strata: Arc<CaveRules>,
    /// The top of the export. What it cuts open counts as outdoors.
    pub(crate) ceiling: i32,
}

/// Where in one chunk caves are filled.
struct DeepCells {
    /// For each patch, by Z and X, the height below which they are.
    limits: [[i32; 4]; 4],
    /// For each height in cells of 4³ blocks, the patches near something placed, by Z and X.
    inhabited: FxHashMap<i32, [[bool; 4]; 4]>,
}

impl Caveless {
    fn deep_cells(&self, pos: ChunkPos) -> DeepCells {
        let mut grounds = [[i32::MAX; 12]; 12];
        let mut deep = DeepCells { limits: [[0; 4]; 4], inhabited: FxHashMap::default() };
        for (number, near) in pos.around().into_iter().enumerate() {
            let Some(chunk) = self.below.finished(near) else { continue };
            let ground = self.strata.ground(&chunk, self.ceiling);
            for (z, row) in ground.iter().enumerate() {
                grounds[number / 3 * 4 + z][number % 3 * 4..][..4].copy_from_slice(row);
            }
            for cell in self.strata.placed_cells(&chunk) {
                deep.keep_around(cell + (near.corner() - pos.corner()) / 4);
            }
        }
        deep.limits = [4, 5, 6, 7].map(|z| [4, 5, 6, 7].map(|x| limit(&grounds, IVec2::new(x, z))));
        deep
    }
}

/// The height below which the caves of `patch` are filled. `grounds` are those of nine chunks.
fn limit(grounds: &[[i32; 12]; 12], patch: IVec2) -> i32 {
    let ground = |step: IVec2| grounds[(patch.y + step.y) as usize][(patch.x + step.x) as usize];
    let mut limit = ground(IVec2::ZERO).saturating_sub(KEPT_DEPTH);
    for z in -GROUND_REACH..=GROUND_REACH {
        for x in -GROUND_REACH..=GROUND_REACH {
            if x * x + z * z <= GROUND_REACH * GROUND_REACH {
                limit = limit.min(ground(IVec2::new(x, z)));
            }
        }
    }
    limit
}

impl DeepCells {
    fn keep_around(&mut self, cell: IVec3) {
        let reach = |middle: i32| (middle - PLACED_REACH).max(0)..=(middle + PLACED_REACH).min(3);
        for y in cell.y - PLACED_REACH..=cell.y + PLACED_REACH {
            let patches = self.inhabited.entry(y).or_default();
            for z in reach(cell.z) {
                reach(cell.x).for_each(|x| patches[z as usize][x as usize] = true);
            }
        }
    }

    /// A bit for each block along X.
    fn row(&self, y: i32, z: usize) -> u16 {
        let inhabited = self.inhabited.get(&(y >> 2)).map_or([false; 4], |patches| patches[z / 4]);
        let is_deep = |x: &usize| y < self.limits[z / 4][*x] && !inhabited[*x];
        (0..4).filter(is_deep).map(|x| 0b1111 << (4 * x)).sum()
    }
}

impl Layer for Caveless {
    fn chunks(&self, area: Bounds) -> Vec<ChunkPos> {
        self.below.chunks(area)
    }

    fn chunk(&self, pos: ChunkPos) -> Result<Arc<Chunk>> {
        let own = self.below.chunk(pos)?;
        let Some(&bottom) = own.sections.keys().next() else { return Ok(own) };
        let deep = self.deep_cells(pos);
        let top = deep.limits.as_flattened().iter().copied().fold(i32::MIN, i32::max);

        let mut chunk = Chunk::clone(&own);
        // What has no rock under it is not a cave, but the sky under an island.
        let (mut floored, mut filler) = ([0; 16], None);
        for y in bottom..=top >> 4 {
            let section = chunk.sections.entry(y).or_default();
            let (rock, mut hollow) = (self.strata.rock(section), Cells::NONE);
            for row in 0..256 {
                let (z, block_y) = (row % 16, 16 * y + row as i32 / 16);
                floored[z] |= rock.0[row];
                hollow.0[row] = floored[z] & !rock.0[row] & deep.row(block_y, z);
            }
            filler = self.strata.commonest_rock(section).or(filler);
            if let Some(filler) = filler.filter(|_| hollow != Cells::NONE) {
                section.blocks.fill(hollow.iter(), filler);
            }
        }
        let stands = |block: IVec3| chunk.state(block) == own.state(block);
        let block_entities = own.block_entities.iter().filter(|(block, _)| stands(**block));
        let block_entities = block_entities.map(|(&block, data)| (block, data.clone())).collect();
        let entities = own.entities.iter().filter(|entity| stands(entity.block())).cloned().collect();
        Ok(Arc::new(Chunk { block_entities, entities, ..chunk }))
    }
}
