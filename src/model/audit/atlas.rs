//! Tracing the sprites that an atlas recolours back to the one texture that they are made from.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value as Json;

use super::auditor::PackAuditor;
use super::log::AuditedWarning;
use crate::diagnostics::{Fault, WarningCode};
use crate::game::Id;
use crate::pack::PackFile;

const ATLASES: [&str; 2] = [
    "assets/minecraft/atlases/blocks.json",
    "assets/minecraft/atlases/items.json",
];

/// A source of the type `paletted_permutations`, which alone has these keys.
#[derive(Deserialize)]
struct PalettedSource {
    textures: Vec<Id>,
    permutations: BTreeMap<String, Id>,
    separator: Option<String>,
}

/// A texture that an atlas recolours, but that no pack has.
struct MissingAtlasTexture<'a> {
    texture: Id,
    atlas: PackFile<'a>,
}

/// Turns the warnings about each colour of a missing texture into the same one, about that texture.
pub(super) fn merge_missing_colors(auditor: PackAuditor, found: &mut [AuditedWarning]) {
    let by_sprite = missing_bases(auditor);
    for audited in found {
        if !audited.warning.is(WarningCode::MissingTexture) {
            continue;
        }
        let Some(MissingAtlasTexture { texture, atlas }) = by_sprite.get(&audited.warning.subject)
        else {
            continue;
        };
        let fault = Fault::lacking(format!("the texture {texture}, which an atlas recolours"));
        audited.warning = fault.warning(WarningCode::MissingTexture, texture);
        // The models name only its colours, so they do not each get a finding.
        audited.file_names_subject = false;
        if auditor.is_audited(atlas) {
            audited.checked_file = atlas.name();
        }
    }
}

/// By the id of each sprite that cannot be made without it.
fn missing_bases(auditor: PackAuditor<'_>) -> BTreeMap<String, MissingAtlasTexture<'_>> {
    let mut by_sprite = BTreeMap::new();
    for path in ATLASES {
        for atlas in auditor.stack.find_all(path) {
            for source in paletted_sources(atlas) {
                for texture in &source.textures {
                    if auditor.textures.exists(texture) {
                        continue;
                    }
                    for sprite in source.sprites_of(texture) {
                        let texture = texture.clone();
                        by_sprite.insert(sprite, MissingAtlasTexture { texture, atlas });
                    }
                }
            }
        }
    }
    by_sprite
}

fn paletted_sources(atlas: PackFile) -> Vec<PalettedSource> {
    let json: Json = atlas.json().unwrap_or_default();
    let sources = json["sources"].as_array().into_iter().flatten();
    sources
        .filter_map(|source| PalettedSource::deserialize(source).ok())
        .collect()
}

impl PalettedSource {
    fn sprites_of(&self, texture: &Id) -> impl Iterator<Item = String> {
        let separator = self.separator.as_deref().unwrap_or("_");
        let colors = self.permutations.keys();
        colors.map(move |color| format!("{texture}{separator}{color}"))
    }
}
