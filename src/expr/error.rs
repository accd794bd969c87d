//! What went wrong, and where in which expression.

use std::fmt;
use std::sync::Arc;

use super::Value;
use crate::diagnostics::FaultPlace;

/// The text of one expression.
#[derive(Debug)]
pub(crate) struct SourceText {
    pub(crate) text: String,
    /// Where the text came from, in the caller's words: a file and a key, say.
    pub(crate) place: FaultPlace,
}

/// A range of bytes in a [`SourceText`]. It is empty where something is missing at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    pub(crate) start: usize,
    pub(crate) end: usize,
}

/// A syntax or run-time error. Inside a user function, it points into the function's own source.
#[derive(Clone, Debug)]
pub(crate) struct ExprError {
    /// Not a `String`, to keep small the results that fill the recursive parser's stack.
    pub(crate) message: Box<str>,
    pub(crate) source: Arc<SourceText>,
    pub(crate) span: Span,
    /// Whether it comes of a [`RuntimeFault::MissingValue`].
    pub(crate) is_missing_value: bool,
}

impl ExprError {
    pub(super) fn new(message: impl ToString, source: &Arc<SourceText>, span: Span) -> Self {
        Self {
            message: message.to_string().into(),
            source: Arc::clone(source),
            span,
            is_missing_value: false,
        }
    }

    pub(super) fn of_fault(fault: RuntimeFault, source: &Arc<SourceText>, span: Span) -> Self {
        Self {
            is_missing_value: matches!(fault, RuntimeFault::MissingValue(_)),
            ..Self::new(fault, source, span)
        }
    }
}

impl fmt::Display for ExprError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for ExprError {}

/// A failure that does not know its place yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum RuntimeFault {
    /// A value does not suit its use. A library call that fails this way only returns null.
    Invalid(String),
    /// The same, where the value is null. That may only be for lack of data.
    MissingValue(String),
    /// Something that always ends the evaluation, such as a limit being reached.
    Fatal(String),
}

impl RuntimeFault {
    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::Invalid(message.into())
    }

    /// `value` is the one that does not suit its use.
    pub(super) fn unsuitable(value: &Value, message: String) -> Self {
        if value.is_null() {
            Self::MissingValue(message)
        } else {
            Self::Invalid(message)
        }
    }

    pub(super) fn is_fatal(&self) -> bool {
        matches!(self, Self::Fatal(_))
    }
}

impl fmt::Display for RuntimeFault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (Self::Invalid(message) | Self::MissingValue(message) | Self::Fatal(message)) = self;
        f.write_str(message)
    }
}

impl std::error::Error for RuntimeFault {}
