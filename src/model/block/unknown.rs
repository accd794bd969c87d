//! What to tell the user about a block that no pack has a model for.

use crate::diagnostics::{Fault, Warning, WarningCode, suggestion};
use crate::fluid::Fluids;
use crate::game::{Id, vanilla};
use crate::model::builtin::CompiledBuiltin;
use crate::script::ScriptIndex;

pub(super) fn unknown_block(
    name: &Id,
    builtins: &ScriptIndex<CompiledBuiltin>,
    fluids: &Fluids,
) -> Warning {
    let hint = match name.vanilla() {
        Some(_) if vanilla::properties(name).is_some() => "; it needs other assets".into(),
        Some(path) => suggestion(path, vanilla::names()),
        None => hint_for_modded(name, &[builtins.names(), fluids.names()].concat()),
    };
    let fault = Fault::lacking(format!("a model for the block {name}{hint}"));
    fault.warning(WarningCode::UnknownBlock, name)
}

/// `scripted` are the blocks that builtins and custom fluids list.
fn hint_for_modded(name: &Id, scripted: &[&str]) -> String {
    let prefix = format!("{}:", name.namespace());
    let same_mod = scripted.iter().filter_map(|id| id.strip_prefix(&prefix));
    let known = Vec::from_iter(same_mod);
    if known.contains(&name.path()) {
        "; its builtin could not be used".into()
    } else if known.is_empty() {
        "; add its mod's jar with -p".into()
    } else {
        suggestion(name.path(), known)
    }
}
