//! The linter: packs in, findings out. The loaders that an export uses do the finding.

mod findings;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

pub(crate) use findings::{Finding, Severity, by_cause};

use crate::diagnostics::{Code, Fault, Result, Warning};
use crate::export::Allowance;
use crate::game::{Id, Registry};
use crate::model::Evidence;
use crate::pack::{Assets, AssetsHint, HOW_TO_SUPPLY_ASSETS, Stack};
use crate::texture::{Playback, Skins};

/// Enough to run every plugin through its animation, and more than any real texture has.
const MAX_FRAMES: usize = 4096;

pub(crate) struct Request<'a> {
    /// Each is checked on top of those before it.
    pub(crate) packs: &'a [PathBuf],
    /// Packs below those, which are not checked.
    pub(crate) below: &'a [PathBuf],
    pub(crate) assets: Option<&'a Path>,
    pub(crate) allow: &'a [Allowance],
}

/// It serialises to the JSON of `check --json`.
#[derive(Serialize)]
pub(crate) struct Outcome {
    version: u32,
    pub(crate) assets: String,
    pub(crate) files: u64,
    pub(crate) errors: u64,
    pub(crate) warnings: u64,
    /// Warnings and then errors, each by code and file.
    pub(crate) findings: Vec<Finding>,
}

pub(crate) fn check(request: &Request) -> Result<Outcome> {
    let assets = Assets::choose(request.assets, &AssetsHint::default())?;
    let open = |count: usize| {
        let stack = Stack::open(&assets, &[request.below, &request.packs[..count]].concat())?;
        let (height, absent_mods) = (stack.height(), stack.absent_mods());
        let playback = Playback { max_frames: Some(MAX_FRAMES), ..Playback::default() };
        Result::<_>::Ok((
            height,
            absent_mods,
            crate::export::LoadedPacks::new(stack, Arc::new(Registry::new()), Skins::default(), playback),
        ))
    };
    let (mut level, _, mut lower) = open(0)?;
    let (mut files, mut findings, mut unjudged) = (0, Vec::new(), BTreeMap::<_, BTreeSet<_>>::new());
    for (index, pack) in request.packs.iter().enumerate() {
        let (height, mut absent, models) = open(index + 1)?;
        absent.extend((assets == Assets::NotFound).then_some("minecraft"));
        let (names, mut evidence) = models.models.audit(level);
        models.resources.stack.check_memory()?;
        let new = models.warnings.iter().filter(|warning| !lower.warnings.iter().any(|old| old == *warning));
        evidence.extend(new.map(|warning| Evidence::new(warning.clone(), pack.display().to_string())));
        evidence.retain(|Evidence { warning, .. }| {
            let namespace = absent.iter().find(|namespace| is_lack_in(namespace, warning));
            namespace
                .inspect(|namespace| {
                    _ = unjudged.entry(**namespace).or_default().insert(warning.subject.clone())
                })
                .is_none()
        });
        findings.extend(findings::gather(evidence, &names));
        (files, level, lower) = (files + names.len() as u64, height, models);
    }
    findings.extend(unjudged.iter().map(|(namespace, ids)| unjudged_references(namespace, ids)));
    findings.retain(|finding| !request.allow.iter().any(|allowance| allowance.covers(&finding.warning)));
    findings.sort_by(|a, b| a.rank().cmp(&b.rank()));
    findings.dedup();
    let count = |severity| findings.iter().filter(|finding| finding.severity == severity).count() as u64;
    let (errors, warnings) = (count(Severity::Error), count(Severity::Warning));
    Ok(Outcome { version: 1, assets: lower.resources.stack.assets_name(), files, errors, warnings, findings })
}

/// Whether `warning` says that something of `namespace` is in no pack.
fn is_lack_in(namespace: &str, warning: &Warning) -> bool {
    warning.is_lack() && Id::new(&warning.subject).namespace() == namespace
}

/// What belongs to a game or a mod that is not at hand may exist or not.
fn unjudged_references(namespace: &str, ids: &BTreeSet<String>) -> Finding {
    let more = if ids.len() > 1 { format!(" and {} more", ids.len() - 1) } else { String::new() };
    let lack = format!("so references to {}{more} are not checked", ids.first().map_or("", String::as_str));
    Finding::general(if namespace == "minecraft" {
        Fault::new(format!("no Minecraft installation was found, {lack}; {HOW_TO_SUPPLY_ASSETS}"))
            .warning(Code::NoGameAssets, "starter")
    } else {
        Fault::new(format!("no pack has the mod `{namespace}`, {lack}; add its jar with -p"))
            .warning(Code::UnknownBlock, format!("{namespace}:*"))
    })
}
