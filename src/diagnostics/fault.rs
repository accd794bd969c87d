//! A problem and its place, before it is judged to be an error or a warning.

use std::fmt::{self, Display};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::place::SourceExcerpt;
use super::{Error, ErrorKind, FaultPlace, Warning, WarningCode, printable};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Fault {
    message: String,
    /// These two are boxed, to keep every `Result` small.
    place: Option<Box<FaultPlace>>,
    excerpt: Option<Box<SourceExcerpt>>,
    cause: FaultCause,
}

/// The kinds of problem that `check` weighs differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FaultCause {
    /// Something that was asked for is in no pack.
    NotInPacks,
    /// A script needed a value, and had none.
    MissingValue,
    Other,
}

impl Fault {
    pub(crate) fn new(message: impl Display) -> Self {
        Self {
            message: shortened(message.to_string()),
            place: None,
            excerpt: None,
            cause: FaultCause::Other,
        }
    }

    /// Something that was asked for is in no pack.
    pub(crate) fn lacking(what: impl Display) -> Self {
        Self {
            cause: FaultCause::NotInPacks,
            ..Self::new(format!("no pack has {what}"))
        }
    }

    /// Names the place. Each call adds a wider one, so go from a key out to its file.
    pub(crate) fn at(self, place: impl Display) -> Self {
        self.at_place(place.to_string().into())
    }

    pub(crate) fn at_place(mut self, mut place: FaultPlace) -> Self {
        if let Some(narrower) = self.place {
            place.within = Some(narrower.to_string());
        }
        self.place = Some(Box::new(place));
        self
    }

    pub(crate) fn in_file(self, path: &Path) -> Self {
        self.at(path.display())
    }

    /// Says which section of a file the problem is in, for a fault that may have a place already.
    pub(crate) fn within(self, section: &str) -> Self {
        Self {
            message: format!("in `{section}`, {}", self.message),
            cause: FaultCause::Other,
            ..self
        }
    }

    /// Adds `remark` in brackets.
    pub(crate) fn remarking(self, remark: impl Display) -> Self {
        Self {
            message: format!("{} ({remark})", self.message),
            ..self
        }
    }

    /// Names the file that led to a problem, which may lie in another.
    pub(crate) fn because_of(self, file: &str) -> Self {
        match self.place {
            Some(_) => self.remarking(format_args!("for {file}")),
            None => self.at(file),
        }
    }

    /// Quotes the line of `source` that holds the bytes `span`, with carets under them.
    pub(crate) fn quoting(self, source: &str, span: Range<usize>) -> Self {
        Self {
            excerpt: Some(Box::new(SourceExcerpt::of(source, span))),
            ..self
        }
    }

    /// The problem alone, without its place.
    pub(crate) fn message(&self) -> &str {
        &self.message
    }

    pub(crate) fn place(&self) -> Option<&FaultPlace> {
        self.place.as_deref()
    }

    pub(crate) fn cause(&self) -> FaultCause {
        self.cause
    }

    pub(crate) fn caused_by(self, cause: FaultCause) -> Self {
        Self { cause, ..self }
    }

    pub(crate) fn error(self, kind: ErrorKind) -> Error {
        Error { kind, fault: self }
    }

    pub(crate) fn warning(self, code: WarningCode, subject: impl Display) -> Warning {
        Warning {
            code: code.name(),
            subject: subject.to_string(),
            count: 1,
            message: self.to_string(),
            fault: Arc::new(self),
        }
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.message))?;
        if let Some(place) = &self.place {
            write!(f, "\n  --> {}", printable(&place.to_string()))?;
        }
        match &self.excerpt {
            Some(excerpt) => write!(f, "\n{excerpt}"),
            None => Ok(()),
        }
    }
}

/// Cuts the middle out of a message that quotes a very long text.
fn shortened(mut text: String) -> String {
    const HALF: usize = 2000;
    if text.len() > 2 * HALF + 8 {
        text.replace_range(
            text.floor_char_boundary(HALF)..text.ceil_char_boundary(text.len() - HALF),
            "…",
        );
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn carets_stand_under_the_span() {
        let fault = Fault::new("no")
            .at("key")
            .at("a.json")
            .quoting("first\n\té = bad + 1\nlast", 12..15);
        assert_eq!(
            fault.to_string(),
            "no\n  --> a.json at key\n   | é = bad + 1\n   |     ^^^"
        );
    }

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(Fault::new("a\u{1b}[2J\nb").to_string(), "a\\u{1b}[2J\\nb");
    }
}
