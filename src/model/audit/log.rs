//! The warnings that an audit meets, each with how it was met.

use crate::diagnostics::{Code, Warning, Warnings};

/// A warning, and how it was come upon. One fault may be met through many files.
pub(crate) struct Evidence {
    pub(crate) warning: Warning,
    /// The file that was being checked.
    pub(crate) file: String,
    /// Whether that file itself names the warning's subject.
    pub(crate) is_direct: bool,
    /// Whether an export may well be right all the same.
    pub(crate) is_doubt: bool,
    /// What a script was run for.
    pub(crate) circumstance: Option<String>,
}

impl Evidence {
    pub(crate) fn new(warning: Warning, file: String) -> Self {
        Self {
            // A model that is missing has no file of its own to blame.
            is_direct: warning.is(Code::BadModel),
            // A mod's loader may add nothing.
            is_doubt: warning.is(Code::UnknownLoader),
            circumstance: None,
            warning,
            file,
        }
    }
}

/// What is found while one file is checked.
pub(super) struct FileWarnings {
    file: String,
    pub(super) found: Vec<Evidence>,
}

impl FileWarnings {
    pub(super) fn new(file: impl Into<String>) -> Self {
        Self {
            file: file.into(),
            found: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, warning: Warning) -> &mut Evidence {
        self.found
            .push_mut(Evidence::new(warning, self.file.clone()))
    }

    pub(super) fn add_all(&mut self, warnings: &Warnings) {
        for warning in warnings.iter() {
            self.add(warning.clone());
        }
    }

    /// A mistake in the file itself, in spite of which an export may well be right.
    pub(super) fn add_harmless(&mut self, warning: Warning) {
        let added = self.add(warning);
        added.is_direct = true;
        added.is_doubt = true;
    }
}
