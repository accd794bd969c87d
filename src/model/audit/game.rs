//! Mistakes that an export gets over, but for which the game refuses a pack or passes over a file.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::{Audit, Evidence, Trial, asset_id};
use crate::diagnostics::{Code, Fault, is_slip_for};
use crate::game::{Id, renames};
use crate::json;
use crate::pack::PackFile;

/// A pack that has one of these is a mod or the game, which need no `pack.mcmeta`.
const JAR_MARKS: [&str; 5] = ["meta-inf/", "fabric.mod.json", "quilt.mod.json", "mcmod.info", "version.json"];

impl Audit<'_> {
    /// `files` are those of the packs on trial.
    pub(super) fn as_the_game_reads(self, files: &[PackFile]) -> Vec<Evidence> {
        let mut found: Vec<_> = files.par_iter().flat_map_iter(|file| loose_json(*file)).collect();
        found.extend(missing_manifest(files));
        found.extend(self.misnamed_textures(files));
        found
    }

    /// Textures that replace none and that no model names, but that are nearly one of the game's.
    fn misnamed_textures(self, files: &[PackFile]) -> Vec<Evidence> {
        let texture_of = |file: &PackFile| asset_id(file.path, "textures", ".png");
        let lower = self.models.stack.under("assets/").filter(|file| file.level < self.level);
        let known: BTreeSet<Id> = lower.filter_map(|file| texture_of(&file)).collect();
        let outlines = self.ids("models").into_par_iter().filter_map(|id| self.models.outline(&id).ok());
        let named: BTreeSet<Id> = outlines.flat_map_iter(|outline| outline.own_textures).collect();

        let try_file = |file: &PackFile| {
            let id = texture_of(file).filter(|id| !known.contains(id) && !named.contains(id))?;
            let meant = meant_texture(&id, &known)?;
            // A pack for several versions has a texture under each of its names.
            if self
                .models
                .stack
                .find(&meant.file("assets", "textures", ".png"))
                .is_some_and(|file| self.owns(&file))
            {
                return None;
            }
            let mut trial = Trial::of(file.name());
            let fault = file
                .fault(format!("this texture replaces none, and no model names it; did you mean {meant}?"));
            trial.doubt(fault.warning(Code::UnusedFile, id));
            Some(trial.found)
        };
        files.par_iter().filter_map(try_file).flatten().collect()
    }
}

/// The texture that `id` is a slip or an old name for.
fn meant_texture<'a>(id: &Id, known: &'a BTreeSet<Id>) -> Option<&'a Id> {
    let (typed_folder, name) = id.as_str().rsplit_once('/')?;
    // Before 1.13 the folders were plural, and `oak_planks` was `planks_oak`.
    let folder = typed_folder.replace(":blocks", ":block").replace(":items", ":item");
    let current_name = renames::current_name(Id::new(name));
    let words = |name: &str| BTreeSet::from_iter(name.split('_').map(String::from));
    let is_meant = |other: &&Id| {
        let Some((other_folder, other_name)) = other.as_str().rsplit_once('/') else { return false };
        if other_folder != folder {
            return other_name == name && is_slip_for(typed_folder, other_folder);
        }
        other_name == current_name.path()
            || is_slip_for(name, other_name)
            || other_name.len() == name.len() && words(other_name) == words(name)
    };
    known.get(&Id::new(&format!("{folder}/{name}"))).or_else(|| known.iter().find(is_meant))
}

fn loose_json(file: PackFile) -> Vec<Evidence> {
    let is_the_games = file.path.ends_with(".mcmeta")
        || file.path.ends_with(".json")
            && (file.path.starts_with("assets/") || file.path.starts_with("data/"));
    let mut trial = Trial::of(file.name());
    if is_the_games
        && let Some(fault) = file.read().ok().and_then(|bytes| json::first_liberty(&bytes, &file.name()))
    {
        trial.doubt(fault.warning(Code::LooseJson, file.name()));
    }
    trial.found
}

fn missing_manifest(files: &[PackFile]) -> Vec<Evidence> {
    let has = |start: &str| files.iter().any(|file| file.path.starts_with(start));
    let Some(file) = files.first().filter(|_| has("assets/") && !has("pack.mcmeta")) else {
        return Vec::new();
    };
    let manifest = format!("{}pack.mcmeta", file.name().trim_end_matches(file.path));
    let mut trial = Trial::of(&manifest);
    if !JAR_MARKS.iter().any(|mark| has(mark)) {
        let fault = Fault::new("this file is missing, so the game will not list the pack");
        trial.doubt(fault.warning(Code::BadPack, manifest));
    }
    trial.found
}
