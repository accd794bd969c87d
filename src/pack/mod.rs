//! The stack of resource packs: which file wins, and finding the game's own assets.
//!
//! Opening a pack lists its files. Nothing is read until a block needs it.

mod assets;
mod budget;
mod cache;
mod launchers;
mod manifest;
mod source;
mod stack;

pub(crate) use assets::{Assets, AssetsHint, HOW_TO_SUPPLY_ASSETS, installed};
pub(crate) use budget::Use;
pub(crate) use cache::cached_jar;
pub(crate) use launchers::game_folders;
pub(crate) use stack::{PackFile, Stack, content_hash};
