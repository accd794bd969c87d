//! Loading and running all of a pack's files as an export would, to see what goes wrong.

mod assets;
mod game;
mod scripts;
mod states;

use rayon::prelude::*;

use super::Models;
use super::job::Job;
use crate::diagnostics::{Code, Warning, Warnings};
use crate::expr::Fuel;
use crate::game::Id;
use crate::pack::PackFile;
use crate::scene::Scene;

/// A warning, and how it was come upon. One fault may be met through many files.
pub(crate) struct Evidence {
    pub(crate) warning: Warning,
    /// The file that was being tried.
    pub(crate) file: String,
    /// Whether that file itself names the warning's subject.
    pub(crate) is_direct: bool,
    /// Whether an export may well be right all the same.
    pub(crate) is_doubt: bool,
    /// What a script was run for.
    pub(crate) circumstance: Option<String>,
}

impl Evidence {
    pub(crate) fn new(warning: Warning, file: String) -> Self {
        // A model that is missing has no file of its own to blame, and a mod's loader may add nothing.
        let (is_direct, is_doubt) = (warning.is(Code::BadModel), warning.is(Code::UnknownLoader));
        Self { warning, file, is_direct, is_doubt, circumstance: None }
    }
}

/// The trial of the packs from one level up.
#[derive(Clone, Copy)]
struct Audit<'a> {
    models: &'a Models,
    level: usize,
    /// Air all round, for scripts that look at their neighbours.
    scene: &'a Scene,
}

/// What is found while one file is tried.
struct Trial {
    file: String,
    found: Vec<Evidence>,
}

impl Models {
    /// The names of the files in the packs from `level` up, and what is wrong with them.
    pub(crate) fn audit(&self, level: usize) -> (Vec<String>, Vec<Evidence>) {
        let scene = Scene::empty();
        let audit = Audit { models: self, level, scene: &scene };
        let mut files: Vec<_> = self.stack.under("").filter(|file| audit.owns(file)).collect();
        files.sort_by_key(|file| (file.path, file.level));
        let mut found: Vec<_> = files.par_iter().flat_map_iter(|file| audit.file(*file)).collect();
        if files.iter().any(|file| asset_id(file.path, "models", ".json").is_some()) {
            let shown = audit.shown_models();
            found.extend(audit.models_in_use(&shown));
            // Only the game's own blockstates and items can tell that a model is never shown.
            if self.stack.data_version().is_some() {
                audit.excuse_unshown_models(&shown, &files, &mut found);
            }
        }
        found.extend(audit.as_the_game_reads(&files));
        found.extend(audit.scripts());
        for evidence in found.iter_mut().filter(|evidence| evidence.warning.is(Code::BadMetadata)) {
            evidence.is_doubt |= self.textures.has_only_lapses(&Id::new(&evidence.warning.subject));
        }
        (files.iter().map(PackFile::name).collect(), found)
    }
}

impl Audit<'_> {
    fn owns(self, file: &PackFile) -> bool {
        file.level >= self.level && !file.is_embedded()
    }

    /// The warnings of some work on models.
    fn job<T>(self, work: impl FnOnce(&mut Job) -> T) -> Warnings {
        let fuel = Fuel::full();
        let mut job = Job::new(self.models, Some(self.scene), &fuel);
        work(&mut job);
        job.warnings
    }

    /// The ids of the files in a folder of `assets/<ns>`, in all the packs.
    fn ids(self, folder: &str) -> Vec<Id> {
        let files = self.models.stack.under("assets/");
        let mut ids: Vec<_> = files.filter_map(|file| asset_id(file.path, folder, ".json")).collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    }
}

impl Trial {
    fn of(file: impl Into<String>) -> Self {
        Self { file: file.into(), found: Vec::new() }
    }

    fn add(&mut self, warning: Warning) {
        self.found.push(Evidence::new(warning, self.file.clone()));
    }

    fn add_all(&mut self, warnings: &Warnings) {
        for warning in warnings.iter() {
            self.add(warning.clone());
        }
    }

    fn doubt(&mut self, warning: Warning) {
        self.found.push(Evidence {
            is_direct: true,
            is_doubt: true,
            ..Evidence::new(warning, self.file.clone())
        });
    }
}

/// The id of `assets/<ns>/<folder>/<path><ending>`.
fn asset_id(path: &str, folder: &str, ending: &str) -> Option<Id> {
    let (namespace, inner) = path.strip_prefix("assets/")?.split_once('/')?;
    let name = inner.strip_prefix(folder)?.strip_prefix('/')?.strip_suffix(ending)?;
    Some(Id::new(&format!("{namespace}:{name}")))
}
