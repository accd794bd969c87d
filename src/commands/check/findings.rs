//! From all the times that a fault was met to one finding for each file that has it.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use serde::Serialize;

use crate::diagnostics::{ARROW, Warning, printable};
use crate::model::Evidence;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    Warning,
    Error,
}

#[derive(PartialEq, Serialize)]
pub(crate) struct Finding {
    pub(crate) severity: Severity,
    #[serde(flatten)]
    pub(crate) warning: Warning,
    file: Option<String>,
    line: Option<u64>,
}

impl Finding {
    /// A warning about no one file.
    pub(super) fn general(warning: Warning) -> Self {
        Self { severity: Severity::Warning, warning, file: None, line: None }
    }

    pub(super) fn rank(&self) -> impl Ord {
        (self.severity, self.warning.code, &self.file, self.line, &self.warning.message)
    }
}

/// One warning for each cause, which names the first file that has it and counts the others.
pub(crate) fn by_cause<'a>(findings: impl Iterator<Item = &'a Finding>) -> Vec<Warning> {
    let mut causes = IndexMap::<_, Vec<&Warning>>::new();
    for Finding { warning, .. } in findings {
        let problem = warning.message.lines().next();
        causes.entry((warning.code, &warning.subject, problem)).or_default().push(warning);
    }
    let summarise = |warnings: Vec<&Warning>| {
        let mut first = warnings[0].clone();
        match warnings.len() - 1 {
            0 => {}
            1 => first.message += "\n  and 1 other place",
            others => first.message += &format!("\n  and {others} other places"),
        }
        first
    };
    causes.into_values().map(summarise).collect()
}

/// `files` are the names of those that were checked.
pub(super) fn gather(evidence: Vec<Evidence>, files: &[String]) -> Vec<Finding> {
    let files: BTreeSet<_> = files.iter().map(String::as_str).collect();
    let mut faults = BTreeMap::<_, Vec<_>>::new();
    for met in &evidence {
        faults.entry((met.warning.code, &met.warning.message)).or_default().push(met);
    }
    let mut findings = Vec::new();
    for ((_, message), mut times) in faults {
        times.sort_by_key(|met| (!met.is_direct, met.is_doubt));
        let severity = if times.iter().all(|met| met.is_doubt) { Severity::Warning } else { Severity::Error };
        let (problem, place) =
            message.split_once(ARROW).map_or((&**message, None), |(problem, place)| (problem, Some(place)));
        // Something that is missing has no place but the files that name it.
        let blamed =
            if place.is_some() { 1 } else { times.iter().filter(|met| met.is_direct).count().max(1) };
        for met in &times[..blamed] {
            let (file, line) = place.and_then(|place| locate(place, &files)).unwrap_or((&met.file, None));
            let circumstance =
                met.circumstance.as_ref().map(|words| format!(" ({})", printable(words))).unwrap_or_default();
            let message =
                format!("{problem}{circumstance}{ARROW}{}", place.map_or(printable(file), String::from));
            findings.push(Finding {
                severity,
                warning: Warning { message, ..met.warning.clone() },
                file: Some(file.into()),
                line,
            });
        }
    }
    findings
}

/// The file and the line in a place such as `pack/a.json:3:7 at key`.
fn locate<'a>(place: &'a str, files: &BTreeSet<&str>) -> Option<(&'a str, Option<u64>)> {
    let ends = place.match_indices([':', ' ', '\n']).map(|(at, _)| at).chain([place.len()]);
    let (file, rest) = ends.map(|end| place.split_at(end)).find(|(file, _)| files.contains(file))?;
    Some((file, rest.strip_prefix(':').and_then(|rest| rest.split(':').next()?.parse().ok())))
}
