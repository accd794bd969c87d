//! Whether an export may go ahead, go on and be kept.

use std::path::{Path, PathBuf};

use super::{Options, Report};
use crate::compose::Composition;
use crate::diagnostics::{Code, Error, ErrorKind, Fault, Result, Warning};
use crate::file::path::is_same_file;
use crate::game::Bounds;
use crate::mesh::Census;
use crate::pack::{HOW_TO_SUPPLY_ASSETS, Stack};
use crate::scene::Layer;

pub(super) struct Judge<'a> {
    pub(super) options: &'a Options,
    /// Whether `starter` is standing in for a game that was not found.
    pub(super) has_no_game: bool,
    pub(super) packs: &'a Stack,
}

impl Judge<'_> {
    /// Stops an export that is already lost.
    pub(super) fn so_far(&self, census: &Census) -> Result<()> {
        self.packs.check_memory()?;
        if let Some(most) = self.options.max_triangles.filter(|&most| census.triangles > most) {
            return Err(Error::new(
                ErrorKind::TooLarge,
                format!("the export has more than {most} triangles (--max-triangles)"),
            ));
        }
        let needs_game = |warning: &&Warning| {
            [Code::UnknownBlock, Code::UnknownItem, Code::MissingTexture].iter().any(|&code| warning.is(code))
                && !self.allows(warning)
        };
        match census.warnings.iter().find(needs_game).filter(|_| self.has_no_game) {
            Some(Warning { subject, .. }) => Err(Error::new(
                ErrorKind::NoAssets,
                format!(
                    "no Minecraft installation was found, and the starter art has nothing for {subject}; \
                     {HOW_TO_SUPPLY_ASSETS}; `--assets starter` accepts placeholders"
                ),
            )),
            None => Ok(()),
        }
    }

    /// Puts the census in the report, and fails if the export should not be kept.
    pub(super) fn conclude(
        &self,
        census: &Census,
        composition: &Composition,
        asked: Option<Bounds>,
        report: &mut Report,
    ) -> Result<()> {
        let mut warnings = census.warnings.clone();
        warnings.note_all(&census.notes);
        if self.has_no_game {
            let message = format!(
                "no Minecraft installation was found, so the starter art is used; for the game's look, {HOW_TO_SUPPLY_ASSETS}"
            );
            warnings.note(Fault::new(message).warning(Code::NoGameAssets, "starter"));
        }
        report.warnings = warnings.iter().filter(|warning| !self.allows(warning)).cloned().collect();
        report.blocks = census.blocks;
        report.entities = census.entities;
        report.undrawn_entities = census.undrawn_entities;
        report.unfinished_chunks = census.unfinished_chunks;
        report.triangles = census.triangles;

        // With many shards, some may get only empty squares.
        if census.triangles == 0 && self.options.shard.is_none() {
            Err(Error::new(
                ErrorKind::NothingToDraw,
                format!("there is nothing to draw: {}", why_empty(census, composition, asked, self.options)),
            ))
        } else if self.options.strict && !report.warnings.is_empty() {
            Err(Error::new(
                ErrorKind::Strict,
                "there were warnings, and --strict is set; --allow CODE drops one that you expect",
            ))
        } else {
            Ok(())
        }
    }

    fn allows(&self, warning: &Warning) -> bool {
        self.options.allow.iter().any(|allowance| allowance.covers(warning))
    }
}

fn why_empty(census: &Census, composition: &Composition, asked: Option<Bounds>, options: &Options) -> String {
    let place = asked.map_or("the input".into(), |asked| format!("the box {asked}"));
    if census.blocks + census.entities == 0 && census.undrawn_entities > 0 {
        return format!("{place} holds only entities that have no model, such as mobs");
    }
    if census.blocks + census.entities > 0 {
        return format!("all that is in {place} is hidden or has no faces");
    }
    if !options.masks.is_empty() || !options.exclusions.is_empty() {
        return format!("--mask and --exclude leave no blocks in {place}");
    }
    let unfinished = if census.unfinished_chunks > 0 {
        ", only chunks that the game has not finished generating"
    } else {
        ""
    };
    let stored = || {
        composition
            .scene
            .layers
            .chunks(Bounds::EVERYWHERE)
            .iter()
            .map(|chunk| chunk.bounds())
            .reduce(Bounds::union)
    };
    let extent = asked.and_then(|asked| {
        Some((asked, if composition.world.is_some() { stored() } else { composition.scene.placed }?))
    });
    let hint = match extent {
        Some((_, extent)) if composition.world.is_none() => format!("; the input spans {extent}"),
        Some((asked, extent)) if asked.intersection(extent).is_none() => {
            format!("; the input's chunks span X,Z {extent}")
        }
        Some((_, extent)) => {
            format!("; the input's chunks span X,Z {extent}, and `blockbake inspect` gives its heights")
        }
        None => String::new(),
    };
    format!("{place} holds no blocks{unfinished}{hint}")
}

pub(crate) fn refuse_to_overwrite<'a>(
    target: &Path,
    read: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    if target.exists() && read.into_iter().any(|path| is_same_file(path, target)) {
        let fault = Fault::new("this is an input, and will not be overwritten");
        return Err(fault.in_file(target).error(ErrorKind::Usage));
    }
    Ok(())
}
