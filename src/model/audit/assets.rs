//! The game's own kinds of file: blockstates, models, items, textures and their metadata.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde_json::Value as Json;

use super::{Audit, Evidence, Trial, asset_id, states};
use crate::diagnostics::{Code, Warnings, is_slip_for};
use crate::game::{BlockState, Direction, Id, renames, vanilla};
use crate::model::blockstate::BlockstateFile;
use crate::model::item;
use crate::pack::PackFile;

/// Folders whose files an export skips in silence if they are not JSON.
const PLAIN_JSON: [&str; 6] =
    ["atlases/", "equipment/", "lang/en_us.", "tags/block", "worldgen/biome/", "painting_variant/"];

/// The game makes this one itself.
const BLANK_SPRITE: &str = "minecraft:missingno";

impl Audit<'_> {
    pub(super) fn file(self, file: PackFile) -> Vec<Evidence> {
        let (mut trial, id) = (Trial::of(file.name()), |folder, ending| asset_id(file.path, folder, ending));
        if let Some(block) = id("blockstates", ".json") {
            self.blockstate(file, &block, &mut trial);
        } else if let Some(model) = id("models", ".json") {
            self.model(&model, &mut trial);
            cullfaces(file, &model, &mut trial);
        } else if let Some(item) = id("items", ".json") {
            self.item(file, &item, &mut trial);
        } else if let Some(texture) = id("textures", ".png") {
            self.texture(&texture, &mut trial);
        } else if let Some(texture) = id("textures", ".png.mcmeta").or(id("textures", ".png.moremcmeta")) {
            self.metadata(file, &texture, &mut trial);
        } else if let Some(font) = id("font", ".json") {
            // A font of TrueType providers has no glyphs for us, and is no fault.
            for warning in
                self.models.font(&font).warnings.iter().filter(|warning| warning.subject != font.as_str())
            {
                trial.add(warning.clone());
            }
        } else if file.path.ends_with(".properties") {
            let animated = self
                .models
                .textures
                .animated_by(&file.name())
                .and_then(|path| asset_id(path, "textures", ".png"));
            animated.inspect(|texture| self.texture(texture, &mut trial));
        } else if file.path.starts_with("builtins/") {
            self.models.sources.lint(&file.name()).into_iter().for_each(|warning| trial.doubt(warning));
        } else if ["blockbake.json", "miex_config.json"].contains(&file.path) {
            self.liquids(file, &mut trial);
        } else if is_plain_json(file.path)
            && let Err(warning) = file.json_or_warn::<serde_json::Map<_, _>>(Code::BadPack)
        {
            trial.add(warning);
        }
        trial.found
    }

    fn blockstate(self, file: PackFile, block: &Id, trial: &mut Trial) {
        let parsed = match BlockstateFile::read(&file) {
            Ok(parsed) => parsed,
            Err(fault) => return trial.add(fault.warning(Code::BadModel, block)),
        };
        let mut has_loader = false;
        for variant in parsed.all_variants() {
            if variant.degrees() % 90.0 != glam::Vec3::ZERO {
                trial.doubt(
                    file.fault("the game turns a variant only by multiples of 90°")
                        .warning(Code::BadModel, block),
                );
            }
            trial.add_all(&self.job(|job| {
                let model = variant.model.as_ref().map(|id| job.java_model(id));
                variant.loader.as_ref().map(|id| self.models.loader(id, &mut job.warnings));
                has_loader |= variant.loader.is_some() || model.is_some_and(|model| model.loader().is_some());
            }));
        }
        for (key, value) in BTreeSet::from_iter(parsed.tests()) {
            let mut state = BlockState::new(block.clone());
            state.set(&key, &value);
            if let Err(problem) = vanilla::check(renames::current(state)) {
                trial.doubt(file.fault(problem).warning(Code::BadModel, block));
            }
        }
        let (files, mut warnings) = (self.models.blockstates.files(block), Warnings::default());
        let states = states::of(self.models, block);
        if !states.iter().all(|state| self.models.blockstates.select(state, &files, &mut warnings).is_some())
        {
            trial.add_all(&warnings);
        } else if has_loader {
            self.run_block(block, trial);
        }
    }

    /// What is wrong with a model even if it is only a parent.
    fn model(self, id: &Id, trial: &mut Trial) {
        let outline = match self.models.outline(id) {
            Ok(outline) => outline,
            Err(warning) => return trial.add(warning),
        };
        outline.cycle.into_iter().for_each(|cycle| trial.add(cycle.warning(Code::BadModel, id)));
        for texture in outline.own_textures.iter().filter(|texture| texture.as_str() != BLANK_SPRITE) {
            let warnings = self.job(|job| self.models.textures.get(texture, &mut job.warnings));
            warnings.iter().for_each(|warning| trial.doubt(warning.clone()));
        }
        let warnings = self.job(|job| {
            for entry in &job.java_model(id).overrides {
                trial.add_all(&self.job(|job| job.java_model(&entry.model)));
            }
        });
        warnings
            .iter()
            .filter(|warning| warning.is(Code::UnknownLoader))
            .for_each(|warning| trial.add(warning.clone()));
    }

    /// The models that a blockstate or an item's definition names.
    pub(super) fn shown_models(self) -> BTreeSet<Id> {
        let of_block = |block: &Id| {
            let parsed = self.models.blockstates.highest(block)?;
            Some(Vec::from_iter(parsed.all_variants().filter_map(|variant| variant.model.clone())))
        };
        let mut shown: BTreeSet<Id> =
            self.ids("blockstates").par_iter().filter_map(of_block).flatten().collect();
        shown
            .par_extend(self.ids("items").par_iter().flat_map(|item| self.models.models_in_definition(item)));
        shown
    }

    /// The game takes no notice of a model that nothing shows, such as one for another version. So
    /// what is wrong with it is only a doubt.
    pub(super) fn excuse_unshown_models(
        self,
        shown: &BTreeSet<Id>,
        files: &[PackFile],
        found: &mut [Evidence],
    ) {
        let mut pending = Vec::from_iter(shown.iter().cloned());
        let has_definitions = !self.ids("items").is_empty();
        if !has_definitions {
            pending.extend(self.ids("models").into_iter().filter(|id| id.path().starts_with("item/")));
        }
        let mut reached = BTreeSet::new();
        while let Some(id) = pending.pop() {
            if reached.insert(id.clone()) {
                let (parent, overrides) = self.models.models_named_by(&id);
                pending.extend(parent.into_iter().chain(overrides.into_iter().filter(|_| !has_definitions)));
            }
        }
        let is_unshown = |file: &&PackFile| {
            asset_id(file.path, "models", ".json").is_some_and(|id| !reached.contains(&id))
        };
        let unshown: BTreeSet<_> = files.iter().filter(is_unshown).map(PackFile::name).collect();
        for evidence in found.iter_mut().filter(|evidence| unshown.contains(&evidence.file)) {
            evidence.is_doubt |= evidence.warning.is_lack();
        }
    }

    /// Tries in full each model, of any pack, that is made with a file of this one and is no mere parent.
    pub(super) fn models_in_use(self, shown: &BTreeSet<Id>) -> Vec<Evidence> {
        let (models, items) = (self.models, self.ids("items"));
        let all: Vec<_> = self
            .ids("models")
            .into_par_iter()
            .filter_map(|id| Some(models.outline(&id).ok()?.lineage))
            .collect();
        let parents: BTreeSet<_> = all.iter().flat_map(|lineage| &lineage[1..]).collect();
        let defined: BTreeSet<_> = items.iter().map(Id::namespace).collect();
        let try_model = |lineage: &Vec<Id>| {
            let mut files =
                lineage.iter().filter_map(|id| models.stack.find(&id.file("assets", "models", ".json")));
            let (id, mut trial) = (&lineage[0], Trial::of(files.find(|file| self.owns(file))?.name()));
            // Before there were definitions, an item showed the model of its name.
            let is_older_item = id.path().starts_with("item/") && !defined.contains(id.namespace());
            let mut drawn = BTreeSet::new();
            let warnings = self.job(|job| {
                drawn.extend(job.java_model(id).quads.iter().map(|quad| quad.material.texture.id.clone()))
            });
            if shown.contains(id) || is_older_item && !parents.contains(id) {
                trial.add_all(&warnings);
            } else if !parents.contains(id) {
                // It may be a template for other packs, but the textures that it draws must exist.
                drawn.remove(&models.textures.placeholder.id);
                drawn.iter().for_each(|texture| self.texture(texture, &mut trial));
            }
            Some(trial.found)
        };
        all.par_iter().filter_map(try_model).flatten().collect()
    }

    fn item(self, file: PackFile, id: &Id, trial: &mut Trial) {
        match file.json::<Json>() {
            Ok(definition) if definition["model"].is_object() => {
                for leaf in item::leaves(&definition["model"]) {
                    trial.add_all(&self.job(|job| job.leaf(id, leaf)));
                }
            }
            Ok(_) => trial.add(file.fault("expected an object under `model`").warning(Code::BadModel, id)),
            Err(fault) => trial.add(fault.warning(Code::BadModel, id)),
        }
    }

    pub(super) fn texture(self, id: &Id, trial: &mut Trial) {
        let textures = &self.models.textures;
        trial.add_all(&self.job(|job| {
            let overlay = textures.get(id, &mut job.warnings).overlay.clone();
            overlay.map(|overlay| textures.get(&overlay.texture, &mut job.warnings))
        }));
    }

    /// The textures of the liquids that a file of settings adds. Its other faults are met on loading.
    fn liquids(self, file: PackFile, trial: &mut Trial) {
        let settings: Json = file.json().unwrap_or_default();
        let described =
            settings["liquids"].as_object().into_iter().flat_map(|table| table.keys().map(String::as_str));
        let listed =
            ["liquid", "liquid.add"].into_iter().filter_map(|key| settings[key].as_array()).flatten();
        for block in described.chain(listed.filter_map(Json::as_str)) {
            trial.add_all(&self.job(|job| job.filling(&BlockState::new(Id::new(block)))));
        }
    }

    fn metadata(self, file: PackFile, texture: &Id, trial: &mut Trial) {
        if self.models.textures.exists(texture) {
            self.texture(texture, trial);
            for evidence in &mut trial.found {
                evidence.is_direct = true;
            }
        } else if let Err(fault) = file.json::<Json>() {
            trial.add(fault.warning(Code::BadMetadata, texture));
        } else if ["block/", "item/", "entity/"].iter().any(|folder| texture.path().starts_with(folder)) {
            let fault = file.fault(format!("this file has no effect, as no pack has the texture {texture}"));
            trial.doubt(fault.warning(Code::UnusedFile, texture));
        }
    }
}

/// Packs write all sorts of words for "none", so only one that is nearly a side is doubted.
fn cullfaces(file: PackFile, model: &Id, trial: &mut Trial) {
    let json: Json = file.json().unwrap_or_default();
    let elements = json["elements"].as_array().into_iter().flatten();
    let faces = elements.filter_map(|element| element["faces"].as_object()).flat_map(|faces| faces.values());
    for typed in
        faces.filter_map(|face| face["cullface"].as_str()).filter(|typed| Direction::named(typed).is_none())
    {
        if let Some(meant) =
            Direction::ALL.map(Direction::name).into_iter().find(|name| is_slip_for(typed.trim(), name))
        {
            let fault = file.fault(format!("the `cullface` `{typed}` is ignored; did you mean `{meant}`?"));
            trial.doubt(fault.warning(Code::Misspelling, model));
        }
    }
}

fn is_plain_json(path: &str) -> bool {
    let inner =
        path.splitn(3, '/').nth(2).filter(|_| path.starts_with("assets/") || path.starts_with("data/"));
    let is_read = inner.is_some_and(|inner| PLAIN_JSON.iter().any(|folder| inner.starts_with(folder)));
    path.ends_with(".json") && (is_read || path.starts_with("fallback_"))
}
