//! The states that a block can have, and which two of them make one door, bed or tall plant.

use indexmap::{IndexMap, IndexSet};

use crate::game::{BlockPos, BlockState, Id, vanilla};
use crate::model::json::Blockstates;
use crate::model::rules::BlockSettings;

/// The game's own blocks have at most 1,296 states.
const MAX_STATES: usize = 1 << 16;

/// The default comes first. A mod's states are those that its blockstate file tells apart.
pub(in crate::model) fn all_states(
    block: &Id,
    blockstates: &Blockstates,
) -> impl Iterator<Item = BlockState> {
    let implied = blockstates.implied_state(block);
    let first = implied.clone().into_iter();
    let combinations = combinations(block, properties_of(block, blockstates));
    first.chain(combinations.filter(move |state| implied.as_ref() != Some(state)))
}

/// The last property changes fastest.
fn combinations(
    block: &Id,
    properties: IndexMap<String, IndexSet<String>>,
) -> impl Iterator<Item = BlockState> {
    let value_counts = properties.values().map(IndexSet::len);
    let count = value_counts.fold(1, usize::saturating_mul);
    (0..count.min(MAX_STATES)).map(move |mut number| {
        let mut state = BlockState::new(block.clone());
        for (key, values) in properties.iter().rev() {
            state.set(key, &values[number % values.len()]);
            number /= values.len();
        }
        state
    })
}

fn properties_of(block: &Id, blockstates: &Blockstates) -> IndexMap<String, IndexSet<String>> {
    let Some(known) = vanilla::properties(block) else {
        return blockstates.mentioned_properties(block);
    };
    let mut properties = IndexMap::new();
    for (key, values) in known {
        properties.insert(key.into(), values.into_iter().map(String::from).collect());
    }
    properties
}

/// `state` and its other half, if it has one, with the lower corner of the two at 0,0,0.
pub(in crate::model) fn with_other_half(
    state: &BlockState,
    settings: &BlockSettings,
    blockstates: &Blockstates,
) -> Vec<(BlockPos, BlockState)> {
    let Some((step, other)) = other_half(state, settings, blockstates) else {
        return vec![(BlockPos::ZERO, state.clone())];
    };
    let own_pos = -step.min(BlockPos::ZERO);
    vec![(own_pos, state.clone()), (own_pos + step, other)]
}

/// The step to it, and its state. Only one half is anchored, so the other has to be searched for.
fn other_half(
    state: &BlockState,
    settings: &BlockSettings,
    blockstates: &Blockstates,
) -> Option<(BlockPos, BlockState)> {
    if let Some(anchor) = settings.anchor_of(state) {
        return Some(anchor);
    }
    for other in all_states(&state.name, blockstates) {
        if differ_in_one_property(&other, state)
            && let Some((step, anchor)) = settings.anchor_of(&other)
            && anchor == *state
        {
            return Some((-step, other));
        }
    }
    None
}

fn differ_in_one_property(first: &BlockState, second: &BlockState) -> bool {
    let pairs = first.properties().zip(second.properties());
    pairs.filter(|(a, b)| a != b).count() == 1
}
