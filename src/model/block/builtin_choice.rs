//! Which builtins list a block, and which of them stands in for its JSON models.

use crate::diagnostics::Warnings;
use crate::game::Id;
use crate::model::builtin::{BuiltinMode, CompiledBuiltin};
use crate::pack::PackFile;
use crate::script::{Script, ScriptIndex};

#[derive(Clone, Copy)]
pub(super) struct BlockBuiltin<'a> {
    pub(super) script: &'a Script<CompiledBuiltin>,
    pub(super) builtin: &'a CompiledBuiltin,
}

/// Best first. A file hides those of the same id in lower packs.
pub(super) fn builtins_of<'a>(
    block: &Id,
    library: &'a ScriptIndex<CompiledBuiltin>,
    warnings: &mut Warnings,
) -> Vec<BlockBuiltin<'a>> {
    let mut found = Vec::<BlockBuiltin>::new();
    for script in library.scripts_for("blocks", block) {
        if found.iter().any(|higher| higher.script.id == script.id) {
            continue;
        }
        if let Some(builtin) = warnings.ok(library.compiled(script)) {
            found.push(BlockBuiltin { script, builtin });
        }
    }
    found
}

/// The builtin that may be drawn in the place of the models in the blockstate `files`.
pub(super) fn main_builtin<'a>(
    builtins: &[BlockBuiltin<'a>],
    files: &[PackFile],
) -> Option<BlockBuiltin<'a>> {
    let file_level = files.first().map_or(0, |file| file.level);
    let is_main = |candidate: &BlockBuiltin| match candidate.builtin.mode {
        BuiltinMode::Replace => candidate.script.level >= file_level,
        BuiltinMode::Fallback => true,
        BuiltinMode::Add => false,
    };
    builtins.iter().copied().find(is_main)
}
