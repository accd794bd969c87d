//! Blocks and items whose old and new forms can both be told from the state alone, so that they can
//! be turned either way: forwards when reading, and backwards for older assets.

use super::{BlockState, Id};

/// The old name and today's.
const NAMES: &[(&str, &str)] = &[
    ("sign", "oak_sign"),
    ("wall_sign", "oak_wall_sign"),
    ("grass_path", "dirt_path"),
    ("grass", "short_grass"),
    ("chain", "iron_chain"),
    ("cactus_green", "green_dye"),
    ("dandelion_yellow", "yellow_dye"),
    ("pottery_shard_archer", "archer_pottery_sherd"),
    ("pottery_shard_arms_up", "arms_up_pottery_sherd"),
    ("pottery_shard_prize", "prize_pottery_sherd"),
    ("pottery_shard_skull", "skull_pottery_sherd"),
    ("rose_red", "red_dye"),
    ("scute", "turtle_scute"),
    ("zombie_pigman_spawn_egg", "zombified_piglin_spawn_egg"),
];

/// `state` as today's game writes it.
pub(crate) fn current(mut state: BlockState) -> BlockState {
    state.name = current_name(state.name);
    if state.name.vanilla() == Some("creaking_heart")
        && let Some(active) = state.remove("active")
    {
        let heart = if &*active == "true" {
            "awake"
        } else {
            "uprooted"
        };
        state.set("creaking_heart_state", heart);
    }
    state
}

/// What the block or item `name` is called today.
pub(crate) fn current_name(name: Id) -> Id {
    match NAMES.iter().find(|(old, _)| name.vanilla() == Some(old)) {
        Some((_, new)) => Id::new(new),
        None => name,
    }
}

/// What the block or item `name` used to be called.
pub(crate) fn former_name(name: &Id) -> Option<Id> {
    let (old, _) = NAMES.iter().find(|(_, new)| name.vanilla() == Some(new))?;
    Some(Id::new(old))
}

/// The value that `state` has for a property that it has since lost.
pub(crate) fn former_property(state: &BlockState, key: &str) -> Option<&'static str> {
    if key != "active" {
        return None;
    }
    let heart = state.get("creaking_heart_state")?;
    Some(if heart == "awake" { "true" } else { "false" })
}
