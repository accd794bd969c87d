//! Layers that change the scene below them. None ever changes a file.

mod caves;
mod cell_set;
mod compose;
mod context;
mod filter_matcher;
mod flow;
mod mask;
mod place;

pub(crate) use caves::{CaveRules, Caveless};
pub(crate) use compose::{InputRequest, LoadedScene, OpenedInputs, WorldInput};
pub(crate) use context::Context;
pub(crate) use filter_matcher::Matcher;
pub(crate) use flow::{Flow, Flowed};
pub(crate) use mask::Masked;
