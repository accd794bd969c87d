//! The warnings that an audit meets, each with how it was met.

use crate::diagnostics::{Warning, WarningCode, Warnings};

/// A warning, and how it was come upon. One fault may be met through many files.
pub(crate) struct AuditedWarning {
    pub(crate) warning: Warning,
    /// The file that was being checked.
    pub(crate) checked_file: String,
    /// Whether that file itself names the warning's subject.
    pub(crate) file_names_subject: bool,
    /// Whether an export may well be right all the same.
    pub(crate) may_be_harmless: bool,
    /// What a script was run for.
    pub(crate) script_context: Option<String>,
}

impl AuditedWarning {
    pub(crate) fn new(warning: Warning, file: String) -> Self {
        Self {
            // A model that is missing has no file of its own to blame.
            file_names_subject: warning.is(WarningCode::BadModel),
            // A mod's loader may add nothing.
            may_be_harmless: warning.is(WarningCode::UnknownLoader),
            script_context: None,
            warning,
            checked_file: file,
        }
    }
}

/// What is found while one file is checked.
pub(super) struct FileWarnings {
    file: String,
    pub(super) found: Vec<AuditedWarning>,
}

impl FileWarnings {
    pub(super) fn new(file: impl Into<String>) -> Self {
        Self {
            file: file.into(),
            found: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, warning: Warning) -> &mut AuditedWarning {
        self.found
            .push_mut(AuditedWarning::new(warning, self.file.clone()))
    }

    pub(super) fn add_all(&mut self, warnings: &Warnings) {
        for warning in warnings.iter() {
            self.add(warning.clone());
        }
    }

    /// A mistake in the file itself, in spite of which an export may well be right.
    pub(super) fn add_harmless(&mut self, warning: Warning) {
        let added = self.add(warning);
        added.file_names_subject = true;
        added.may_be_harmless = true;
    }
}
