//! Checking JSON models: each file by itself, and then in full those that are shown.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde_json::Value as Json;

use super::auditor::{PackAuditor, asset_id};
use super::log::{AuditedWarning, FileWarnings};
use crate::diagnostics::{WarningCode, Warnings, is_slip_for};
use crate::game::{Direction, Id};
use crate::model::geometry::Quad;
use crate::model::item::models_in_definition;
use crate::pack::PackFile;

/// The game makes this one itself.
const BLANK_SPRITE: &str = "minecraft:missingno";
/// The data version of 1.21.4, from which the game takes no notice of a model's `overrides`.
const OVERRIDES_IGNORED_SINCE: i32 = 4189;

/// What is wrong with a model even if it is only a parent.
pub(super) fn check_file(auditor: PackAuditor, file: PackFile, id: &Id, log: &mut FileWarnings) {
    check_references(auditor, id, log);
    check_cullfaces(file, id, log);
}

fn check_references(auditor: PackAuditor, id: &Id, log: &mut FileWarnings) {
    let json_models = &auditor.models.json_models;
    let chain = match json_models.parent_chain(id) {
        Ok(chain) => chain,
        Err(warning) => {
            log.add(warning);
            return;
        }
    };
    if let Some(cycle) = chain.variable_cycle() {
        log.add(cycle.warning(WarningCode::BadModel, id));
    }
    for texture in chain.own_textures() {
        check_named_texture(auditor, &texture, log);
    }
    let mut own_warnings = Warnings::default();
    let model = json_models.get(id, &mut own_warnings);
    if auditor.stack.data_version() < Some(OVERRIDES_IGNORED_SINCE) {
        for entry in &model.overrides {
            let mut warnings = Warnings::default();
            json_models.get(&entry.model, &mut warnings);
            log.add_all(&warnings);
        }
    }
    for warning in own_warnings.iter() {
        if warning.is(WarningCode::UnknownLoader) {
            log.add(warning.clone());
        }
    }
}

/// A texture that a model names may be one that no face shows.
fn check_named_texture(auditor: PackAuditor, texture: &Id, log: &mut FileWarnings) {
    if texture.as_str() == BLANK_SPRITE {
        return;
    }
    let mut warnings = Warnings::default();
    auditor.textures.get(texture, &mut warnings);
    for warning in warnings.iter() {
        log.add_harmless(warning.clone());
    }
}

/// Packs write all sorts of words for "none", so only one that is nearly a side is reported.
fn check_cullfaces(file: PackFile, model: &Id, log: &mut FileWarnings) {
    let json: Json = file.json().unwrap_or_default();
    for element in json["elements"].as_array().into_iter().flatten() {
        let Some(faces) = element["faces"].as_object() else {
            continue;
        };
        for typed in faces.values().filter_map(|face| face["cullface"].as_str()) {
            if let Some(meant) = misspelt_side(typed) {
                let message =
                    format!("the `cullface` `{typed}` is ignored; did you mean `{meant}`?");
                log.add_harmless(file.fault(message).warning(WarningCode::Misspelling, model));
            }
        }
    }
}

fn misspelt_side(typed: &str) -> Option<&'static str> {
    if Direction::named(typed).is_some() {
        return None;
    }
    let mut names = Direction::ALL.into_iter().map(Direction::name);
    names.find(|name| is_slip_for(typed.trim(), name))
}

/// Adds to `found` what is wrong with the models in use, and excuses what is in no use.
pub(super) fn check_in_use(
    auditor: PackAuditor,
    files: &[PackFile],
    found: &mut Vec<AuditedWarning>,
) {
    if !files.iter().any(|file| model_id(file).is_some()) {
        return;
    }
    let shown = shown_models(auditor);
    found.extend(check_complete_models(auditor, &shown));
    // Only the game's own blockstates and items can tell that a model is never shown.
    if auditor.stack.data_version().is_some() {
        excuse_unused_models(files, &used_models(auditor, shown), found);
    }
}

fn model_id(file: &PackFile) -> Option<Id> {
    asset_id(file.path, "models", ".json")
}

/// The models that a blockstate or an item's definition names.
fn shown_models(auditor: PackAuditor) -> BTreeSet<Id> {
    let of_block = |block: Id| {
        let Some(file) = auditor.models.blockstates.highest(&block) else {
            return Vec::new();
        };
        file.all_variants()
            .filter_map(|variant| variant.model.clone())
            .collect()
    };
    let of_item = |item: Id| models_in_definition(auditor.stack, &item);
    let blocks = auditor.ids_in("blockstates").into_par_iter();
    let items = auditor.ids_in("items").into_par_iter();
    let mut shown = BTreeSet::new();
    shown.par_extend(blocks.flat_map_iter(of_block));
    shown.par_extend(items.flat_map_iter(of_item));
    shown
}

/// The `shown` models and their parents, and where items have no definitions, their models too.
fn used_models(auditor: PackAuditor, shown: BTreeSet<Id>) -> BTreeSet<Id> {
    let json_models = &auditor.models.json_models;
    let has_definitions = !auditor.ids_in("items").is_empty();
    let mut pending = Vec::from_iter(shown);
    if !has_definitions {
        let models = auditor.ids_in("models").into_iter();
        pending.extend(models.filter(|id| id.path().starts_with("item/")));
    }
    let mut used = BTreeSet::new();
    while let Some(id) = pending.pop() {
        if !used.insert(id.clone()) {
            continue;
        }
        pending.extend(json_models.parent_of(&id));
        if !has_definitions {
            pending.extend(json_models.overrides_of(&id));
        }
    }
    used
}

/// The game takes no notice of a model that nothing shows, such as one for another version. So
/// what it lacks may be harmless.
fn excuse_unused_models(files: &[PackFile], used: &BTreeSet<Id>, found: &mut [AuditedWarning]) {
    let is_unused = |file: &&PackFile| model_id(file).is_some_and(|id| !used.contains(&id));
    let unused: BTreeSet<_> = files.iter().filter(is_unused).map(PackFile::name).collect();
    for audited in found {
        if unused.contains(&audited.checked_file) && audited.warning.is_lack() {
            audited.may_be_harmless = true;
        }
    }
}

/// Builds each model, of any pack, that is made with an audited file and is no mere parent.
fn check_complete_models(auditor: PackAuditor, shown: &BTreeSet<Id>) -> Vec<AuditedWarning> {
    let json_models = &auditor.models.json_models;
    let with_parents = |id: Id| {
        let chain = json_models.parent_chain(&id).ok()?;
        Some(Vec::from_iter(
            std::iter::once(id).chain(chain.parent_ids()),
        ))
    };
    let models = auditor.ids_in("models").into_par_iter();
    let chains: Vec<Vec<Id>> = models.filter_map(with_parents).collect();
    let parents: BTreeSet<_> = chains.iter().flat_map(|chain| &chain[1..]).collect();
    let items = auditor.ids_in("items");
    let with_definitions: BTreeSet<_> = items.iter().map(Id::namespace).collect();

    let check_chain = |chain: &Vec<Id>| {
        let mut files = chain.iter().filter_map(|id| json_models.pack_file(id));
        let Some(blamed) = files.find(|file| auditor.is_audited(file)) else {
            return Vec::new();
        };
        let id = &chain[0];
        let is_parent = parents.contains(id);
        // Before there were definitions, an item showed the model of its name.
        let is_older_item =
            id.path().starts_with("item/") && !with_definitions.contains(id.namespace());

        let mut log = FileWarnings::new(blamed.name());
        let mut warnings = Warnings::default();
        let model = json_models.get(id, &mut warnings);
        if shown.contains(id) || (is_older_item && !is_parent) {
            log.add_all(&warnings);
        } else if !is_parent {
            // It may be a template for other packs, but the textures that it draws must exist.
            check_drawn_textures(auditor, &model.quads, &mut log);
        }
        log.found
    };
    chains.par_iter().flat_map_iter(check_chain).collect()
}

fn check_drawn_textures(auditor: PackAuditor, quads: &[Quad], log: &mut FileWarnings) {
    let mut drawn: BTreeSet<_> = quads.iter().map(|quad| &quad.material.texture.id).collect();
    drawn.remove(&auditor.textures.placeholder.id);
    for texture in drawn {
        auditor.check_texture(texture, log);
    }
}
