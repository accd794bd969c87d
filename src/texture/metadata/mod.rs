//! Finding a texture's metadata: `.moremcmeta`, OptiFine's `.properties`, or the game's `.mcmeta`.

mod optifine;
mod value;

pub(super) use value::MetadataValue;

use crate::diagnostics::{Fault, Warnings};
use crate::pack::{PackFile, PackStack};
use optifine::OptiFineFiles;

pub(super) struct TextureMetadata {
    /// The file, for messages.
    pub(super) file: String,
    /// An object with a key for each section.
    pub(super) sections: MetadataValue,
    /// Whether it is the game's own format, in which mistakes spoil as little as they can.
    pub(super) is_lenient: bool,
}

pub(super) struct MetadataFinder(OptiFineFiles);

impl MetadataFinder {
    pub(super) fn new(stack: &PackStack, warnings: &mut Warnings) -> Self {
        Self(OptiFineFiles::load(stack, warnings))
    }

    pub(super) fn animated_by(&self, name: &str) -> Option<&str> {
        self.0.target_of(name)
    }

    /// The metadata of the image `file`, best first. If one cannot be applied, the next is tried.
    pub(super) fn candidates(
        &self,
        stack: &PackStack,
        file: PackFile,
    ) -> Vec<Result<TextureMetadata, Fault>> {
        let own = beside(stack, file, "mcmeta").map(|found| read_json(found, true));
        let vanilla_sections = match &own {
            Some(Ok(metadata)) => Some(&metadata.sections),
            _ => None,
        };
        let optifine = self.0.metadata(stack, file, vanilla_sections);
        let extended = match (beside(stack, file, "moremcmeta"), optifine) {
            (Some(json), Some(_)) => Some(Err(json.fault(
                "an OptiFine .properties file describes this texture too, so neither applies",
            ))),
            (Some(json), None) => Some(read_json(json, false)),
            (None, optifine) => optifine,
        };
        extended.into_iter().chain(own).collect()
    }
}

/// A pack that replaces an image drops the metadata below it.
pub(super) fn beside<'a>(
    stack: &'a PackStack,
    image: PackFile,
    extension: &str,
) -> Option<PackFile<'a>> {
    stack
        .find(&format!("{}.{extension}", image.path))
        .filter(|found| found.level >= image.level)
}

fn read_json(file: PackFile, is_lenient: bool) -> Result<TextureMetadata, Fault> {
    let json: serde_json::Map<_, _> = file.json()?;
    Ok(TextureMetadata {
        file: file.name(),
        sections: MetadataValue::of_json(&json.into()),
        is_lenient,
    })
}
