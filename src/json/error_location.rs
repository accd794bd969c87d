//! Saying where in a JSON text an error is.

use std::fmt::{self, Display, Write};
use std::marker::PhantomData;
use std::ops::Range;

use jsonc_parser::errors::{ParseError, ParseErrorKind};
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};
use serde_path_to_error::Segment;

use super::read;
use super::value_locations::{self, PathSegment};
use crate::diagnostics::{Fault, FaultPlace};

/// Serde's errors are only text, so a [`ValidationError`] is written as this mark and then itself
/// in JSON.
const VALIDATION_MARK: char = '\0';

/// What is wrong with an object that has been read whole, and at which of its keys.
pub(crate) struct ValidationError {
    key: Option<String>,
    pub(crate) message: String,
}

impl ValidationError {
    pub(crate) fn at(key: &str, message: impl Display) -> Self {
        Self {
            key: Some(key.into()),
            message: message.to_string(),
        }
    }

    /// An error in the object as a whole, and not at one key.
    pub(crate) fn whole(message: impl Display) -> Self {
        Self {
            key: None,
            message: message.to_string(),
        }
    }

    fn from_parse_error(error: &ParseError) -> Self {
        let text = error
            .kind()
            .to_string()
            .replace("invalid type: unit value", "invalid type: null");
        // An error that has passed through `serde_untagged` ends in a place, often a false one.
        if let Some(json) = text.strip_prefix(VALIDATION_MARK)
            && let Some(Ok((key, message))) =
                serde_json::Deserializer::from_str(json).into_iter().next()
        {
            return Self { key, message };
        }
        Self::whole(text.trim_end_matches(" on line 1 column 1"))
    }
}

impl Display for ValidationError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "{VALIDATION_MARK}{}",
            serde_json::json!([self.key, self.message])
        )
    }
}

/// Points at the token where the parser stopped.
pub(super) fn at_token<T: DeserializeOwned>(error: &ParseError, text: &str, file: &str) -> Fault {
    let path = path_of::<T>(error, text);
    let fault = Fault::new(ValidationError::from_parse_error(error).message);
    at_span(fault, text, file, &path, span_of(error))
}

pub(super) fn span_of(error: &ParseError) -> Range<usize> {
    error.range().start..error.range().end
}

/// Points at the key whose value is wrong, if the text is JSON as far as that.
pub(super) fn at_key<T: DeserializeOwned>(error: &ParseError, text: &str, file: &str) -> Fault {
    if !matches!(error.kind(), ParseErrorKind::Custom(_)) {
        return at_token::<T>(error, text, file);
    }
    let ValidationError { key, message } = ValidationError::from_parse_error(error);
    let duplicate = duplicate_key(&message);
    // A key that is given twice is wrong the second time.
    let occurrence = if duplicate.is_some() { 1 } else { 0 };
    let mut path = path_of::<T>(error, text);
    if let Some(key) = key.or(duplicate) {
        path.push(PathSegment::Key(key));
    }
    let spans = value_locations::spans(text, &path);
    let span = spans.get(occurrence).cloned().unwrap_or(span_of(error));
    at_span(Fault::new(message), text, file, &path, span)
}

/// The key that serde's `message` says was given twice.
fn duplicate_key(message: &str) -> Option<String> {
    let key = message
        .strip_prefix("duplicate field `")?
        .strip_suffix('`')?;
    Some(key.into())
}

/// Places a fault, which was found after `bytes` were parsed, at the key or item at `path`.
pub(crate) fn at_path(fault: Fault, bytes: &[u8], file: &str, path: &[PathSegment]) -> Fault {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    match value_locations::spans(&text, path).pop() {
        Some(span) => at_span(fault, &text, file, path, span),
        None => fault.at(format_path(path)).at(file),
    }
}

fn at_span(
    mut fault: Fault,
    text: &str,
    file: &str,
    path: &[PathSegment],
    span: Range<usize>,
) -> Fault {
    if !path.is_empty() {
        fault = fault.at(format_path(path));
    }
    let before = &text[..text.floor_char_boundary(span.start)];
    let line = before.matches('\n').count() + 1;
    let start_of_line = before.rsplit('\n').next().unwrap_or_default();
    let column = start_of_line.chars().count() + 1;
    let place = FaultPlace {
        line: Some(line),
        column: Some(column),
        ..file.into()
    };
    fault.at_place(place).quoting(text, span)
}

/// Such as `blocks[2].pos`.
fn format_path(path: &[PathSegment]) -> String {
    let mut text = String::new();
    for step in path {
        let _ = match step {
            PathSegment::Index(index) => write!(text, "[{index}]"),
            PathSegment::Key(key) if text.is_empty() => write!(text, "{key}"),
            PathSegment::Key(key) => write!(text, ".{key}"),
        };
    }
    text
}

/// Tracking the path costs time, so only a text that has failed is read again to find it.
fn path_of<T: DeserializeOwned>(error: &ParseError, text: &str) -> Vec<PathSegment> {
    if let ParseErrorKind::Custom(_) = error.kind()
        && let Err(second) = read::<PathOfError<T>>(text)
        && let ParseErrorKind::Custom(path) = second.kind()
    {
        return serde_json::from_str(path).unwrap_or_default();
    }
    Vec::new()
}

/// Fails where `T` fails, with the path to that place, in JSON, as its message.
struct PathOfError<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for PathOfError<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Err(error) = serde_path_to_error::deserialize::<D, T>(deserializer) else {
            return Ok(Self(PhantomData));
        };
        let step = |segment: &Segment| match segment {
            Segment::Seq { index } => PathSegment::Index(*index),
            other => PathSegment::Key(other.to_string()),
        };
        let path: Vec<_> = error.path().iter().map(step).collect();
        Err(D::Error::custom(serde_json::json!(path)))
    }
}
