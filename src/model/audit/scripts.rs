//! Running the files under `builtins/` on all that they list.

use std::collections::BTreeSet;

use glam::DVec3;
use rayon::prelude::*;
use wildmatch::WildMatch;

use super::{Audit, Evidence, Trial, states};
use crate::diagnostics::{Code, Fault, Warning, suggestion};
use crate::game::{BlockState, Compound, Id, renames, vanilla};
use crate::model::item;
use crate::script::Subject;

type Run<'a> = fn(Audit<'a>, &Id, &mut Trial);

impl<'a> Audit<'a> {
    pub(super) fn scripts(self) -> Vec<Evidence> {
        let builtins = &self.models.builtins;
        let (with_files, level) = (self.ids("blockstates"), self.level);
        let blocks: BTreeSet<_> = vanilla::names().map(Id::new).chain(with_files.iter().cloned()).collect();
        let items: BTreeSet<_> = self.ids("items").into_iter().collect();
        let none = BTreeSet::new();
        let kinds: [(_, _, Run<'a>); 5] = [
            (builtins.blocks.listed("blocks", level), &blocks, Self::listed_block),
            (builtins.tints.listed("blocks", level), &blocks, Self::listed_block),
            (builtins.tints.listed("items", level), &items, Self::run_item),
            (builtins.entities.listed("entities", level), &none, Self::run_entity),
            (builtins.attachments.listed("attachments", level), &items, Self::run_attachment),
        ];
        let mut runs = Vec::new();
        for (listed, known, run) in kinds {
            for (file, name) in listed {
                runs.extend(matching(&name, known).into_iter().map(|name| (file, name, run)));
            }
        }
        // A script may serve more versions of the game than the one at hand.
        if self.models.stack.data_version().is_some() {
            runs.retain(|(_, name, _)| {
                vanilla::properties(name).is_none() || !self.models.blockstates.files(name).is_empty()
            });
        }
        let fluids = self.models.fluids.listed(level).into_iter();
        runs.extend(fluids.map(|(file, name)| (file, name, Self::fluid as Run<'a>)));
        // Only a mod's blocks name loaders, and those of this pack have been run with their files.
        if let Some((file, _)) = builtins.loaders.listed("loaders", level).first() {
            let modded = with_files.into_iter().filter(|block| block.vanilla().is_none());
            runs.extend(modded.map(|block| (*file, block, Self::run_loaders as Run<'a>)));
        }
        let try_one = |(file, name, run): (&str, Id, Run<'a>)| {
            let mut trial = Trial::of(file);
            run(self, &name, &mut trial);
            trial.found
        };
        runs.into_par_iter().flat_map_iter(try_one).collect()
    }

    fn listed_block(self, block: &Id, trial: &mut Trial) {
        let is_known = vanilla::properties(&renames::current_name(block.clone())).is_some();
        let has_file = !self.models.blockstates.files(block).is_empty();
        let hint = block.vanilla().filter(|_| !is_known).map(|name| suggestion(name, vanilla::names()));
        match hint.filter(|hint| !hint.is_empty() && !has_file) {
            Some(hint) => trial.doubt(
                Fault::new(format!("the game has no block {block}{hint}")).warning(Code::UnknownBlock, block),
            ),
            None => self.run_block(block, trial),
        }
        trial.found.retain(|evidence| {
            !(is_known
                && evidence.warning.is(Code::UnknownBlock)
                && evidence.warning.subject == block.as_str())
        });
    }

    fn fluid(self, block: &Id, trial: &mut Trial) {
        if let Some(cell) = self.models.fluids.read(&BlockState::new(block.clone())) {
            self.texture(&cell.fluid.texture, trial);
        }
    }

    fn run_loaders(self, block: &Id, trial: &mut Trial) {
        self.run_block(block, trial);
        trial.found.retain(|evidence| evidence.warning.is(Code::BadBuiltin));
    }

    /// Draws each state, with no block entity, up to the first that runs out of budget.
    pub(super) fn run_block(self, block: &Id, trial: &mut Trial) {
        let mut seen = BTreeSet::new();
        for state in states::of(self.models, block) {
            let (mut subject, mut is_spent) = (Subject::block(state.clone(), None), false);
            subject.position = Some(DVec3::ZERO);
            let warnings = self.job(|job| {
                let timing = job.block(&subject, &self.models.traits.of(&state)).timing;
                if let Some(timing) = timing {
                    subject.time = timing.seconds / 2.0;
                    job.block(&subject, &self.models.traits.of(&state));
                }
                self.models.liquids.has(&state).then(|| job.filling(&state));
                is_spent = job.is_spent;
            });
            for warning in warnings.iter().filter(|warning| seen.insert(warning.message.clone())) {
                add_run(trial, warning, &state, subject.wanted_data());
            }
            if is_spent {
                break;
            }
        }
    }

    fn run_item(self, id: &Id, trial: &mut Trial) {
        let warnings = self.job(|job| job.item(id, &Compound::default(), "fixed"));
        warnings.iter().for_each(|warning| add_run(trial, warning, &BlockState::new(id.clone()), true));
    }

    fn run_entity(self, id: &Id, trial: &mut Trial) {
        let warnings = self.job(|job| job.inner_entity(id.clone(), Compound::default(), Some(DVec3::ZERO)));
        warnings.iter().for_each(|warning| add_run(trial, warning, &BlockState::new(id.clone()), true));
        // Unlike a block or an item, an entity is never without its data.
        trial.found.retain(|evidence| !evidence.is_doubt);
    }

    fn run_attachment(self, id: &Id, trial: &mut Trial) {
        for location in item::locations() {
            let warnings = self.job(|job| job.attachment(id, &Compound::default(), location));
            warnings.iter().for_each(|warning| add_run(trial, warning, &BlockState::new(id.clone()), true));
        }
    }
}

/// A script that asked for data, or for a property that no file tells of, was given null. What
/// comes of that may never happen in a world, so it is only a doubt.
fn add_run(trial: &mut Trial, warning: &Warning, state: &BlockState, lacked_data: bool) {
    if warning.is(Code::UnknownLoader) {
        return; // That is reported with the model that names it.
    }
    let problem = warning.message.lines().next().unwrap_or_default();
    let is_from_null = problem.contains("null")
        || problem.contains(" has no `variant`")
        || warning.subject.ends_with(['/', '_', ':']);
    let is_unlisted = [Code::UnknownBlock, Code::UnknownItem].iter().any(|&code| warning.is(code))
        && warning.subject == state.name.as_str();
    let evidence = trial.found.push_mut(Evidence::new(warning.clone(), trial.file.clone()));
    evidence.is_doubt |= is_unlisted || lacked_data && is_from_null;
    evidence.is_direct = false;
    if warning.is(Code::BadBuiltin) {
        let lack = if evidence.is_doubt { ", with no data" } else { "" };
        evidence.circumstance = Some(format!("for {state}{lack}"));
    }
}

/// `name` itself, or if it is a pattern, those of `known` that it matches.
fn matching(name: &Id, known: &BTreeSet<Id>) -> Vec<Id> {
    if !name.as_str().contains('*') {
        return vec![name.clone()];
    }
    let pattern = WildMatch::new(name.as_str());
    known.iter().filter(|id| pattern.matches(id.as_str())).cloned().collect()
}
