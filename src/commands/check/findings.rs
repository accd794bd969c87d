//! From all the times that a fault was met to one finding for each file that has it.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use serde::Serialize;

use crate::diagnostics::{Fault, Warning};
use crate::model::AuditedWarning;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    Warning,
    Error,
}

#[derive(PartialEq, Serialize)]
pub(crate) struct CheckFinding {
    pub(crate) severity: Severity,
    #[serde(flatten)]
    pub(crate) warning: Warning,
    file: Option<String>,
    line: Option<usize>,
}

impl CheckFinding {
    /// A warning about no one file.
    pub(super) fn general(warning: Warning) -> Self {
        Self {
            severity: Severity::Warning,
            warning,
            file: None,
            line: None,
        }
    }

    pub(super) fn rank(&self) -> impl Ord {
        (
            self.severity,
            self.warning.code,
            &self.file,
            self.line,
            &self.warning.message,
        )
    }
}

/// One warning for each cause, which names the first file that has it and counts the others.
pub(crate) fn by_cause<'a>(findings: impl Iterator<Item = &'a CheckFinding>) -> Vec<Warning> {
    let mut causes = IndexMap::<_, Vec<&Warning>>::new();
    for CheckFinding { warning, .. } in findings {
        let problem = warning.fault.message();
        causes
            .entry((warning.code, &warning.subject, problem))
            .or_default()
            .push(warning);
    }
    causes.values().map(|warnings| first_of(warnings)).collect()
}

fn first_of(warnings: &[&Warning]) -> Warning {
    let mut first = warnings[0].clone();
    match warnings.len() - 1 {
        0 => {}
        1 => first.message += "\n  and 1 other place",
        others => first.message += &format!("\n  and {others} other places"),
    }
    first
}

/// `files` are the names of those that were checked.
pub(super) fn gather(evidence: Vec<AuditedWarning>, files: &[String]) -> Vec<CheckFinding> {
    let files: BTreeSet<_> = files.iter().map(String::as_str).collect();
    let mut faults = BTreeMap::<_, Vec<_>>::new();
    for met in &evidence {
        faults
            .entry((met.warning.code, &met.warning.message))
            .or_default()
            .push(met);
    }
    let mut findings = Vec::new();
    for mut times in faults.into_values() {
        times.sort_by_key(|met| (!met.file_names_subject, met.may_be_harmless));
        let severity = if times.iter().all(|met| met.may_be_harmless) {
            Severity::Warning
        } else {
            Severity::Error
        };
        // Something that is missing has no place but the files that name it.
        let count = match times[0].warning.fault.place() {
            Some(_) => 1,
            None => times
                .iter()
                .filter(|met| met.file_names_subject)
                .count()
                .max(1),
        };
        findings.extend(
            times[..count]
                .iter()
                .map(|met| finding(met, severity, &files)),
        );
    }
    findings
}

fn finding(
    met: &AuditedWarning,
    severity: Severity,
    checked_files: &BTreeSet<&str>,
) -> CheckFinding {
    let mut fault = Fault::clone(&met.warning.fault);
    let (file, line) = match fault.place() {
        Some(place) if checked_files.contains(place.file.as_str()) => {
            (place.file.clone(), place.line)
        }
        _ => (met.checked_file.clone(), None),
    };
    if let Some(circumstance) = &met.script_context {
        fault = fault.remarking(circumstance);
    }
    if fault.place().is_none() {
        fault = fault.at(&file);
    }
    CheckFinding {
        severity,
        warning: met.warning.with_fault(fault),
        file: Some(file),
        line,
    }
}
