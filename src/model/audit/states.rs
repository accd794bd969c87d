//! The states on which a block is tried.

use std::collections::{BTreeMap, BTreeSet};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::game::{BlockState, Id, vanilla};
use crate::model::json::{BlockstateFile, Blockstates};

/// Of a block that has more, this many are picked. The game's largest has 1,296.
const MAX_STATES: usize = 2048;

struct BlockProperty {
    name: String,
    values: Vec<String>,
}

/// Those of the game's block, or else those that the block's blockstate file tells apart.
pub(super) fn states_to_try(block: &Id, blockstates: &Blockstates) -> Vec<BlockState> {
    let properties =
        vanilla_properties(block).unwrap_or_else(|| tested_properties(block, blockstates));
    let value_counts = properties.iter().map(|property| property.values.len());
    let count = value_counts.fold(1, usize::saturating_mul);
    let mut states = Vec::new();
    for index in 0..count.min(MAX_STATES) {
        let mut state = BlockState::new(block.clone());
        let mut rest = index;
        for BlockProperty { name, values } in &properties {
            let pick = if count <= MAX_STATES {
                rest
            } else {
                xxh3_64_with_seed(name.as_bytes(), index as u64) as usize
            };
            state.set(name, &values[pick % values.len()]);
            rest /= values.len();
        }
        states.push(state);
    }
    states
}

fn vanilla_properties(block: &Id) -> Option<Vec<BlockProperty>> {
    let mut properties = Vec::new();
    for (name, values) in vanilla::properties(block)? {
        properties.push(BlockProperty {
            name: name.into(),
            values: values.into_iter().map(String::from).collect(),
        });
    }
    Some(properties)
}

fn tested_properties(block: &Id, blockstates: &Blockstates) -> Vec<BlockProperty> {
    let files = blockstates.files(block);
    let Some(Ok(file)) = files.first().map(BlockstateFile::read) else {
        return Vec::new();
    };
    let mut tested = BTreeMap::<_, BTreeSet<_>>::new();
    for (name, value) in file.tests() {
        let values = tested.entry(name).or_default();
        if value == "true" || value == "false" {
            values.extend(["true".into(), "false".into()]);
        } else {
            values.insert(value);
        }
    }
    let property = |(name, values)| BlockProperty {
        name,
        values: Vec::from_iter(values),
    };
    tested.into_iter().map(property).collect()
}
