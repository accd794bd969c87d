//! Items, from their definitions or older models, posed for where they are shown.

mod attachment;
mod definition;
mod equipment;
mod models;
mod overrides;
mod stack;
mod tints;

pub(super) use attachment::{ATTACHMENT_LOCATIONS, Attachments};
pub(super) use definition::{leaves, models_in_definition};
pub(super) use equipment::ArmorTextures;
pub(super) use models::{ItemModels, older_model_id};
pub(super) use tints::ItemTints;
