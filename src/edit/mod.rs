//! Layers that change the scene below them. None ever changes a file.

mod assemble;
mod caves;
mod cells;
mod compose;
mod context;
mod flow;
mod gate;
mod mask;
mod matcher;
mod paste;
mod place;
mod plan;
mod pose;

pub(crate) use caves::{Caveless, CaveRules};
pub(crate) use compose::{InputRequest, LoadedScene, OpenedInputs, WorldInput};
pub(crate) use context::Context;
pub(crate) use flow::{Flow, Flowed};
pub(crate) use mask::Masked;
pub(crate) use matcher::Matcher;
