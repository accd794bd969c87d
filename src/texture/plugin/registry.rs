//! Which plugin owns a section of metadata: one that is built in, or one from a pack.

use std::sync::Arc;

use super::TexturePlugin;
use super::animation::AnimationPlugin;
use super::properties_only::{GuiPlugin, OverlayPlugin, SamplingPlugin};
use super::scripted::ScriptedPlugin;
use crate::diagnostics::{Fault, WarningCode, Warnings};
use crate::game::Id;
use crate::script::{ScriptFiles, ScriptIndex};

struct NativePluginEntry {
    section: &'static str,
    plugin: &'static dyn TexturePlugin,
    /// Whether it gives way to a pack's plugin for the same section.
    is_replaceable: bool,
}

const BUILT_IN: [NativePluginEntry; 4] = [
    NativePluginEntry {
        section: "animation",
        plugin: &AnimationPlugin,
        is_replaceable: true,
    },
    NativePluginEntry {
        section: "texture",
        plugin: &SamplingPlugin,
        is_replaceable: true,
    },
    NativePluginEntry {
        section: "gui",
        plugin: &GuiPlugin,
        is_replaceable: true,
    },
    NativePluginEntry {
        section: "overlay",
        plugin: &OverlayPlugin,
        is_replaceable: false,
    },
];

pub(in crate::texture) struct PluginRegistry {
    scripts: ScriptIndex<ScriptedPlugin>,
}

impl PluginRegistry {
    pub(in crate::texture) fn load(sources: &Arc<ScriptFiles>, warnings: &mut Warnings) -> Self {
        let scripts = ScriptIndex::load(
            sources,
            ("texture_plugins", &["section"]),
            ScriptedPlugin::compile,
            warnings,
        );
        let registry = Self { scripts };
        for name in registry.scripts.names() {
            let section = name.trim_start_matches("minecraft:");
            if let Err(conflict) = registry.find(section) {
                warnings.note(conflict.warning(WarningCode::BadBuiltin, section));
            }
        }
        registry
    }

    /// The plugin that owns `section`, if one does. It is an error if two do.
    pub(super) fn find(&self, section: &str) -> Result<Option<&dyn TexturePlugin>, Fault> {
        let built_in = BUILT_IN.iter().find(|entry| entry.section == section);
        let scripts = self.scripts.scripts_for("section", &Id::new(section));
        let Some(script) = scripts.first() else {
            return Ok(built_in.map(|entry| entry.plugin));
        };

        let conflict = |rival: &str| {
            Fault::new(format!(
                "two texture plugins claim the section `{section}`: {} and {rival}",
                script.id
            ))
        };
        // The same file in a higher pack replaces the lower one.
        if let Some(rival) = scripts.iter().find(|other| other.id != script.id) {
            return Err(conflict(&rival.id.to_string()));
        }
        if built_in.is_some_and(|entry| !entry.is_replaceable) {
            return Err(conflict("one that is built in"));
        }
        match self.scripts.compiled(script) {
            Ok(plugin) => Ok(Some(plugin)),
            Err(_) => Ok(None),
        }
    }
}
