//! Which packs are audited, and the steps that the checks share.

use super::log::FileWarnings;
use crate::diagnostics::Warnings;
use crate::expr::Fuel;
use crate::game::Id;
use crate::model::Models;
use crate::model::builder::ModelBuilder;
use crate::model::names::asset_name;
use crate::pack::{PackFile, PackStack};
use crate::scene::Scene;
use crate::texture::TextureCache;

/// Checks the packs from `level` up.
#[derive(Clone, Copy)]
pub(super) struct PackAuditor<'a> {
    pub(super) models: &'a Models,
    pub(super) stack: &'a PackStack,
    pub(super) textures: &'a TextureCache,
    pub(super) level: usize,
    /// Air all round, for scripts that look at their neighbours.
    scene: &'a Scene,
}

impl<'a> PackAuditor<'a> {
    pub(super) fn new(models: &'a Models, level: usize, scene: &'a Scene) -> Self {
        Self {
            models,
            stack: &models.resources.stack,
            textures: &models.resources.textures,
            level,
            scene,
        }
    }

    pub(super) fn is_audited(self, file: &PackFile) -> bool {
        file.level >= self.level && !file.is_embedded()
    }

    pub(super) fn audited_files(self) -> Vec<PackFile<'a>> {
        let mut files: Vec<_> = self.stack.files_under("").collect();
        files.retain(|file| self.is_audited(file));
        files.sort_by_key(|file| (file.path, file.level));
        files
    }

    /// The ids of the files in a folder of `assets/<ns>`, in all the packs.
    pub(super) fn ids_in(self, folder: &str) -> Vec<Id> {
        let files = self.stack.files_under("assets/");
        let mut ids: Vec<_> = files
            .filter_map(|file| asset_id(file.path, folder, ".json"))
            .collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// The warnings that come of building a model.
    pub(super) fn warnings_of<T>(self, build: impl FnOnce(&mut ModelBuilder) -> T) -> Warnings {
        let fuel = Fuel::full();
        let mut builder = ModelBuilder::new(self.models, Some(self.scene), &fuel);
        build(&mut builder);
        builder.warnings
    }

    /// Loads a texture and its overlay.
    pub(super) fn check_texture(self, id: &Id, log: &mut FileWarnings) {
        let mut warnings = Warnings::default();
        if let Some(overlay) = &self.textures.get(id, &mut warnings).overlay {
            self.textures.get(&overlay.texture, &mut warnings);
        }
        log.add_all(&warnings);
    }
}

/// The id of `assets/<ns>/<folder>/<path><ending>`.
pub(super) fn asset_id(path: &str, folder: &str, ending: &str) -> Option<Id> {
    asset_name(path, folder, ending).map(|name| Id::new(&name))
}
