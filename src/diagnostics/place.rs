//! Where a fault is, and the line of source that shows it.

use std::fmt::{self, Display};
use std::ops::Range;

use super::printable;

/// How many bytes of a long line are quoted on each side of a fault.
const CONTEXT_BYTES: usize = 50;

/// Such as `pack/a.json:3:7 at variants.lit`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FaultPlace {
    /// The widest part: a file, or a flag or chunk where there is none.
    pub(crate) file: String,
    pub(crate) line: Option<usize>,
    pub(crate) column: Option<usize>,
    /// The narrower part, such as the path to a key.
    pub(crate) within: Option<String>,
}

impl<T: Into<String>> From<T> for FaultPlace {
    fn from(file: T) -> Self {
        Self {
            file: file.into(),
            line: None,
            column: None,
            within: None,
        }
    }
}

impl FaultPlace {
    /// The same, narrowed further by `detail`.
    pub(crate) fn and(&self, detail: impl Display) -> Self {
        let mut narrowed = self.clone();
        let narrowest = narrowed.within.as_mut().unwrap_or(&mut narrowed.file);
        *narrowest = format!("{narrowest}, {detail}");
        narrowed
    }
}

impl Display for FaultPlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        for number in self.line.iter().chain(&self.column) {
            write!(f, ":{number}")?;
        }
        match &self.within {
            Some(within) => write!(f, " at {within}"),
            None => Ok(()),
        }
    }
}

/// A line of source, and the carets that go under it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SourceExcerpt {
    line: String,
    carets: String,
}

impl SourceExcerpt {
    /// The line of `source` that holds the bytes `span`.
    pub(super) fn of(source: &str, span: Range<usize>) -> Self {
        let (before, after) = source.split_at(source.floor_char_boundary(span.start));
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let context_start = before.ceil_char_boundary(before.len().saturating_sub(CONTEXT_BYTES));
        let before = before[line_start.max(context_start)..].trim_start();
        let after = after.lines().next().unwrap_or_default();
        let after = &after[..after.floor_char_boundary(CONTEXT_BYTES)];

        let shown = |text: &str| printable(&text.replace('\t', " "));
        let indent = shown(before).chars().count();
        let width = after[..after.floor_char_boundary(span.len())]
            .chars()
            .count()
            .max(1);
        Self {
            line: shown(before) + &shown(after),
            carets: " ".repeat(indent) + &"^".repeat(width),
        }
    }
}

impl Display for SourceExcerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "   | {}\n   | {}", self.line, self.carets)
    }
}
