//! Saying where in a JSON text an error is.

use std::fmt::{self, Display, Write};
use std::marker::PhantomData;
use std::ops::Range;

use jsonc_parser::errors::{ParseError, ParseErrorKind};
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};
use serde_path_to_error::Segment;

use super::outline::{self, Step};
use super::read;
use crate::diagnostics::Fault;

/// Serde's errors are only text, so a [`Problem`] is written as this mark and then itself in JSON.
const PROBLEM_MARK: char = '\0';

/// What is wrong with an object that has been read whole, and which of its keys is to blame.
pub(crate) struct Problem {
    key: Option<String>,
    pub(crate) message: String,
}

impl Problem {
    pub(crate) fn at(key: &str, message: impl Display) -> Self {
        Self { key: Some(key.into()), message: message.to_string() }
    }

    /// One that no single key is to blame for.
    pub(crate) fn whole(message: impl Display) -> Self {
        Self { key: None, message: message.to_string() }
    }

    fn of(error: &ParseError) -> Self {
        let text = error.kind().to_string().replace("invalid type: unit value", "invalid type: null");
        // An error that has passed through `serde_untagged` ends in a place, often a false one.
        if let Some(json) = text.strip_prefix(PROBLEM_MARK)
            && let Some(Ok((key, message))) = serde_json::Deserializer::from_str(json).into_iter().next()
        {
            return Self { key, message };
        }
        Self::whole(text.trim_end_matches(" on line 1 column 1"))
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{PROBLEM_MARK}{}", serde_json::json!([self.key, self.message]))
    }
}

/// Points at the token where the parser stopped.
pub(super) fn at_token<T: DeserializeOwned>(error: &ParseError, text: &str, file: &str) -> Fault {
    let path = path_of::<T>(error, text);
    placed(Fault::new(Problem::of(error).message), text, file, &path, error.range().start..error.range().end)
}

/// Points at the key whose value is wrong, if the text is JSON as far as that.
pub(super) fn at_key<T: DeserializeOwned>(error: &ParseError, text: &str, file: &str) -> Fault {
    if !matches!(error.kind(), ParseErrorKind::Custom(_)) {
        return at_token::<T>(error, text, file);
    }
    let Problem { key, message } = Problem::of(error);
    let repeated = message.strip_prefix("duplicate field `").and_then(|rest| rest.strip_suffix('`'));
    let mut path = path_of::<T>(error, text);
    path.extend(key.or(repeated.map(String::from)).map(Step::Key));
    let span = outline::spans(text, &path).into_iter().nth(usize::from(repeated.is_some()));
    placed(Fault::new(message), text, file, &path, span.unwrap_or(error.range().start..error.range().end))
}

/// Places a fault, which was found after `bytes` were parsed, at the key or item at `path`.
pub(crate) fn at_path(fault: Fault, bytes: &[u8], file: &str, path: &[Step]) -> Fault {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    match outline::spans(&text, path).pop() {
        Some(span) => placed(fault, &text, file, path, span),
        None => fault.at(spell(path)).at(file),
    }
}

fn placed(mut fault: Fault, text: &str, file: &str, path: &[Step], span: Range<usize>) -> Fault {
    if !path.is_empty() {
        fault = fault.at(spell(path));
    }
    let before = &text[..text.floor_char_boundary(span.start)];
    let line = before.matches('\n').count() + 1;
    let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
    fault.at(format!("{file}:{line}:{column}")).quoting(text, span)
}

/// Such as `blocks[2].pos`.
fn spell(path: &[Step]) -> String {
    let mut text = String::new();
    for step in path {
        let _ = match step {
            Step::Index(index) => write!(text, "[{index}]"),
            Step::Key(key) if text.is_empty() => write!(text, "{key}"),
            Step::Key(key) => write!(text, ".{key}"),
        };
    }
    text
}

/// Tracking the path costs time, so only a text that has failed is read again to find it.
fn path_of<T: DeserializeOwned>(error: &ParseError, text: &str) -> Vec<Step> {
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
            Segment::Seq { index } => Step::Index(*index),
            other => Step::Key(other.to_string()),
        };
        let path: Vec<_> = error.path().iter().map(step).collect();
        Err(D::Error::custom(serde_json::json!(path)))
    }
}
