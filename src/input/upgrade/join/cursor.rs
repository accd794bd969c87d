//! A block as it was stored, from which its neighbours can be reached across the edges of chunks.

use std::cell::OnceCell;
use std::sync::Arc;

use crate::game::{BlockPos, BlockState, ChunkPos, Direction, Registry, StateId};
use crate::input::upgrade::table::TextTable;
use crate::scene::{Chunk, SceneLayer};

/// The blocks that fill their whole cube, each marked `opaque` or `clear`.
static CUBES: TextTable = TextTable::new(include_str!("../tables/cubes.txt"));

/// A chunk and the eight around it, each read only if a block looks into it.
pub(super) struct ChunkNeighbours<'a> {
    layer: &'a dyn SceneLayer,
    registry: &'a Registry,
    chunks: [LazyChunk; 9],
}

struct LazyChunk {
    pos: ChunkPos,
    /// `None` if it is damaged.
    chunk: OnceCell<Option<Arc<Chunk>>>,
}

impl<'a> ChunkNeighbours<'a> {
    pub(super) fn new(layer: &'a dyn SceneLayer, center: ChunkPos, registry: &'a Registry) -> Self {
        let unread = |pos| LazyChunk {
            pos,
            chunk: OnceCell::new(),
        };
        Self {
            layer,
            registry,
            chunks: center.around().map(unread),
        }
    }

    /// A damaged neighbour counts as air. It is reported if it is itself asked for.
    fn state(&self, pos: BlockPos) -> &'a BlockState {
        let id = match self.chunk(ChunkPos::of(pos)) {
            Some(chunk) => chunk.state(pos),
            None => StateId::AIR,
        };
        self.registry.state(id)
    }

    fn chunk(&self, pos: ChunkPos) -> Option<&Chunk> {
        let lazy = self.chunks.iter().find(|lazy| lazy.pos == pos)?;
        lazy.chunk
            .get_or_init(|| self.layer.chunk(pos).ok())
            .as_deref()
    }
}

/// A block's position and saved state, and a way to step to the blocks beside it.
#[derive(Clone, Copy)]
pub(super) struct BlockCursor<'a> {
    neighbours: &'a ChunkNeighbours<'a>,
    pos: BlockPos,
    pub(super) state: &'a BlockState,
}

/// How stairs turn, and the way that the stairs that they turn into face.
pub(super) enum StairCorner {
    Outer(Direction),
    Inner(Direction),
}

impl<'a> BlockCursor<'a> {
    pub(super) fn new(neighbours: &'a ChunkNeighbours<'a>, pos: BlockPos) -> Self {
        Self {
            neighbours,
            pos,
            state: neighbours.state(pos),
        }
    }

    pub(super) fn neighbour(self, side: Direction) -> Self {
        Self::new(self.neighbours, self.pos + side.step())
    }

    /// Empty for a mod's block.
    pub(super) fn name(self) -> &'a str {
        self.state.name.vanilla().unwrap_or_default()
    }

    pub(super) fn has(self, key: &str, value: &str) -> bool {
        self.state.get(key) == Some(value)
    }

    pub(super) fn facing(self) -> Direction {
        let facing = self.state.get("facing").and_then(Direction::named);
        facing.unwrap_or(Direction::North)
    }

    /// The corner that these stairs make with those in front of or behind them.
    pub(super) fn stair_corner(self) -> Option<StairCorner> {
        let facing = self.facing();
        // A corner is not made where it would break a straight run.
        let continues_run = |side| self.facing_of_stairs_at(side) == Some(facing);
        if let Some(turn) = self.facing_of_stairs_at(facing)
            && turn.axis() != facing.axis()
            && !continues_run(turn.opposite())
        {
            return Some(StairCorner::Outer(turn));
        }
        if let Some(turn) = self.facing_of_stairs_at(facing.opposite())
            && turn.axis() != facing.axis()
            && !continues_run(turn)
        {
            return Some(StairCorner::Inner(turn));
        }
        None
    }

    /// `None` unless the neighbour is stairs the same way up as these.
    fn facing_of_stairs_at(self, side: Direction) -> Option<Direction> {
        let other = self.neighbour(side);
        let is_alike =
            other.name().ends_with("_stairs") && other.state.get("half") == self.state.get("half");
        is_alike.then(|| other.facing())
    }

    /// Whether these stairs reach their full height all along `side`.
    fn is_back_of_stairs(self, side: Direction) -> bool {
        match self.stair_corner() {
            Some(StairCorner::Outer(_)) => false,
            Some(StairCorner::Inner(turn)) => side == self.facing() || side == turn,
            None => side == self.facing(),
        }
    }

    /// Whether the block fills the whole of one of its faces.
    pub(super) fn covers(self, side: Direction) -> bool {
        let half = match side {
            Direction::Up => "top",
            Direction::Down => "bottom",
            _ => "",
        };
        match self.name() {
            name if name.ends_with("_slab") => self.has("type", "double") || self.has("type", half),
            name if name.ends_with("_stairs") => {
                self.has("half", half) || self.is_back_of_stairs(side)
            }
            "piston" | "sticky_piston" => {
                self.has("extended", "false") || self.facing() == side.opposite()
            }
            "soul_sand" => true,
            name => CUBES.get(name).is_some(),
        }
    }

    /// Whether redstone wire is cut by it.
    pub(super) fn is_opaque(self) -> bool {
        self.has("type", "double") || CUBES.get(self.name()) == Some("opaque")
    }
}
