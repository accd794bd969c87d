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
pub(super) fn gather(audited: Vec<AuditedWarning>, files: &[String]) -> Vec<CheckFinding> {
    let files: BTreeSet<_> = files.iter().map(String::as_str).collect();
    let mut faults = BTreeMap::<_, Vec<_>>::new();
    for occurrence in &audited {
        faults
            .entry((occurrence.warning.code, &occurrence.warning.message))
            .or_default()
            .push(occurrence);
    }
    let mut findings = Vec::new();
    for mut times in faults.into_values() {
        times
            .sort_by_key(|occurrence| (!occurrence.file_names_subject, occurrence.may_be_harmless));
        let severity = if times.iter().all(|occurrence| occurrence.may_be_harmless) {
            Severity::Warning
        } else {
            Severity::Error
        };
        // Something that is missing has no place but the files that name it.
        let count = match times[0].warning.fault.place() {
            Some(_) => 1,
            None => times
                .iter()
                .filter(|occurrence| occurrence.file_names_subject)
                .count()
                .max(1),
        };
        findings.extend(
            times[..count]
                .iter()
                .map(|occurrence| finding(occurrence, severity, &files)),
        );
    }
    findings
}

fn finding(
    occurrence: &AuditedWarning,
    severity: Severity,
    checked_files: &BTreeSet<&str>,
) -> CheckFinding {
    let mut fault = Fault::clone(&occurrence.warning.fault);
    let (file, line) = match fault.place() {
        Some(place) if checked_files.contains(place.file.as_str()) => {
            (place.file.clone(), place.line)
        }
        _ => (occurrence.checked_file.clone(), None),
    };
    if let Some(circumstance) = &occurrence.script_context {
        fault = fault.remarking(circumstance);
    }
    if fault.place().is_none() {
        fault = fault.at(&file);
    }
    CheckFinding {
        severity,
        warning: occurrence.warning.with_fault(fault),
        file: Some(file),
        line,
    }
}
