//! Mods' model loaders, described by packs in `builtins/<ns>/loaders/`.
//!
//! A model names a loader under `loader`; a blockstate's variant or an item's node, under `type`.

use std::sync::Arc;

use serde_json::{Map, Value as Json};

use super::{BuiltinRunner, CompiledBuiltin, load_library};
use crate::diagnostics::{Fault, WarningCode, Warnings};
use crate::expr::Value;
use crate::game::{Id, Nbt};
use crate::model::builder::ModelBuilder;
use crate::model::geometry::Quad;
use crate::model::json::LoaderFormat;
use crate::resources::PackResources;
use crate::script::{MergedScript, Script, ScriptIndex, ScriptSubject};
use crate::tint::BiomeColors;

pub(in crate::model) struct ModelLoaders {
    pub(in crate::model) library: ScriptIndex<ModelLoader>,
}

pub(in crate::model) struct ModelLoader {
    format: Arc<LoaderFormat>,
    builtin: CompiledBuiltin,
}

impl ModelLoader {
    fn compile(document: &MergedScript, colors: &BiomeColors) -> Result<Self, Fault> {
        Ok(Self {
            format: Arc::new(LoaderFormat::parse(document)?),
            builtin: CompiledBuiltin::compile(document, colors)?,
        })
    }
}

impl ModelLoaders {
    pub(in crate::model) fn load(resources: &PackResources, warnings: &mut Warnings) -> Self {
        let compile = ModelLoader::compile;
        let library = load_library(resources, "loaders", "loaders", compile, warnings);
        Self { library }
    }

    pub(in crate::model) fn format(
        &self,
        id: &Id,
        warnings: &mut Warnings,
    ) -> Option<Arc<LoaderFormat>> {
        let (_, loader) = self.find(id, warnings)?;
        Some(Arc::clone(&loader.format))
    }

    pub(in crate::model) fn warn_if_unusable(&self, id: &Id, warnings: &mut Warnings) {
        self.find(id, warnings);
    }

    /// What the loader `id` adds to the model that `json` describes.
    pub(in crate::model) fn draw(
        &self,
        builder: &mut ModelBuilder,
        runner: &BuiltinRunner,
        id: &Id,
        json: &Map<String, Json>,
        subject: &ScriptSubject,
    ) -> Vec<Quad> {
        let Some((script, loader)) = self.find(id, &mut builder.warnings) else {
            return Vec::new();
        };
        if loader.builtin.handlers.is_empty() {
            return Vec::new();
        }
        let fields = json
            .iter()
            .filter_map(|(key, value)| Some((key.as_str(), Nbt::from_json(value)?)));
        let model_json = Value::Compound(fields.collect());
        runner.draw_for_loader(builder, script, &loader.builtin, subject, model_json)
    }

    /// One that no pack describes gets a warning.
    fn find(
        &self,
        id: &Id,
        warnings: &mut Warnings,
    ) -> Option<(&Script<ModelLoader>, &ModelLoader)> {
        let Some(&script) = self.library.scripts_for("loaders", id).first() else {
            let message = format!(
                "no pack describes the model loader {id}, so only what its JSON gives is drawn"
            );
            warnings.note(Fault::new(message).warning(WarningCode::UnknownLoader, id));
            return None;
        };
        let loader = warnings.ok(self.library.compiled(script))?;
        Some((script, loader))
    }
}
