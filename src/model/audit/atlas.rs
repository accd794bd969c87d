//! Tracing the sprites that an atlas recolours back to the one texture that they are made from.

use std::collections::BTreeMap;

use super::auditor::PackAuditor;
use super::log::AuditedWarning;
use crate::diagnostics::{Fault, WarningCode};
use crate::texture::{RecoloredSprite, recolored_sprites};

/// Turns the warnings about each colour of a missing texture into the same one, about that texture.
pub(super) fn merge_missing_colors(auditor: PackAuditor, found: &mut [AuditedWarning]) {
    let by_sprite = sprites_without_base(auditor);
    for audited in found {
        if !audited.warning.is(WarningCode::MissingTexture) {
            continue;
        }
        let Some(RecoloredSprite { base, atlas, .. }) = by_sprite.get(&audited.warning.subject)
        else {
            continue;
        };
        let fault = Fault::lacking(format!("the texture {base}, which an atlas recolours"));
        audited.warning = fault.warning(WarningCode::MissingTexture, base);
        // The models name only its colours, so they do not each get a finding.
        audited.file_names_subject = false;
        if auditor.is_audited(atlas) {
            audited.checked_file = atlas.name();
        }
    }
}

/// Those whose texture no pack has, by their ids.
fn sprites_without_base(auditor: PackAuditor<'_>) -> BTreeMap<String, RecoloredSprite<'_>> {
    let mut sprites = recolored_sprites(auditor.stack);
    sprites.retain(|sprite| !auditor.textures.exists(&sprite.base));
    sprites
        .into_iter()
        .map(|sprite| (sprite.id.clone(), sprite))
        .collect()
}
