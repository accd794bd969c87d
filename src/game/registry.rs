//! Small numbers for block states and biomes, so that inner loops see only integers.
//!
//! The numbers depend on thread timing: compare them for equality, but never order output by them.

use super::{BlockState, Id};
use crate::memo::Interner;

/// These get the first numbers.
const AIRS: [&str; 3] = ["air", "void_air", "cave_air"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct StateId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BiomeId(u32);

impl StateId {
    pub(crate) const AIR: Self = Self(0);
    /// `void_air`, which stands for the cells that a schematic says nothing about.
    pub(crate) const VOID: Self = Self(1);

    pub(crate) fn is_air(self) -> bool {
        self.index() < AIRS.len()
    }

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl BiomeId {
    pub(crate) const PLAINS: Self = Self(0);

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

pub(crate) struct Registry {
    states: Interner<BlockState>,
    biomes: Interner<Id>,
}

impl Registry {
    pub(crate) fn new() -> Self {
        let registry = Self {
            states: Interner::default(),
            biomes: Interner::default(),
        };
        for air in AIRS {
            registry.state_id(BlockState::new(Id::new(air)));
        }
        registry.biome_id(Id::new("plains"));
        registry
    }

    pub(crate) fn state_id(&self, state: BlockState) -> StateId {
        StateId(self.states.intern(state))
    }

    pub(crate) fn state(&self, id: StateId) -> &BlockState {
        self.states.value(id.0)
    }

    pub(crate) fn biome_id(&self, biome: Id) -> BiomeId {
        BiomeId(self.biomes.intern(biome))
    }

    pub(crate) fn biome(&self, id: BiomeId) -> &Id {
        self.biomes.value(id.0)
    }
}
