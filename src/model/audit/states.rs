//! The states on which a block is tried.

use std::collections::{BTreeMap, BTreeSet};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::game::{BlockState, Id, vanilla};
use crate::model::Models;
use crate::model::blockstate::BlockstateFile;

/// Of a block that has more, this many are picked. The game's largest has 1,296.
const MAX_STATES: usize = 2048;

/// Those of the game's block, or else those that the block's blockstate file tells apart.
pub(super) fn of(models: &Models, block: &Id) -> Vec<BlockState> {
    let owned =
        |(key, values): (&str, Vec<&str>)| (key.into(), values.into_iter().map(String::from).collect());
    let properties: Vec<(String, Vec<String>)> = match vanilla::properties(block) {
        Some(known) => known.into_iter().map(owned).collect(),
        None => {
            mentioned(models, block).into_iter().map(|(key, values)| (key, Vec::from_iter(values))).collect()
        }
    };
    let count = properties.iter().fold(1, |count: usize, (_, values)| count.saturating_mul(values.len()));
    let state = |index: usize| {
        let (mut state, mut rest) = (BlockState::new(block.clone()), index);
        for (key, values) in &properties {
            let pick = if count <= MAX_STATES {
                rest
            } else {
                xxh3_64_with_seed(key.as_bytes(), index as u64) as usize
            };
            state.set(key, &values[pick % values.len()]);
            rest /= values.len();
        }
        state
    };
    (0..count.min(MAX_STATES)).map(state).collect()
}

fn mentioned(models: &Models, block: &Id) -> BTreeMap<String, BTreeSet<String>> {
    let file = models.blockstates.files(block).first().and_then(|file| BlockstateFile::read(file).ok());
    let mut properties = BTreeMap::<_, BTreeSet<_>>::new();
    for (key, value) in file.iter().flat_map(BlockstateFile::tests) {
        let values = if ["true", "false"].contains(&&*value) {
            vec!["true".into(), "false".into()]
        } else {
            vec![value]
        };
        properties.entry(key).or_default().extend(values);
    }
    properties
}
