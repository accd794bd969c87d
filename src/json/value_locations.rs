//! Where each value is in a JSON text, found without building any. It is for texts that have failed
//! to parse, so it goes as far as it can and reports no errors.

use std::ops::Range;

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// The parser goes no deeper either.
const MAX_DEPTH: usize = 512;

/// A part of the path to a value.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum PathSegment {
    Key(String),
    Index(usize),
}

pub(crate) struct ValueLocation<'a> {
    pub(crate) path: &'a [PathSegment],
    /// The bytes of the value's key, or of its first token if it has no key.
    pub(crate) span: Range<usize>,
    pub(crate) is_array: bool,
}

/// Visits the text's first value and all that is in it, in order.
pub(crate) fn walk(text: &str, mut visit: impl FnMut(ValueLocation)) {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let mut path = Vec::new();
    let mut key_span = None;
    while let Ok(Some(token)) = scanner.scan() {
        let span = scanner.token_start()..scanner.token_end();
        match (&token, path.last_mut()) {
            (Token::CommentLine(_) | Token::CommentBlock(_) | Token::Colon, _) => continue,
            (Token::Comma, Some(PathSegment::Index(index))) => *index += 1,
            (Token::Comma, _) => {}
            (Token::CloseBrace | Token::CloseBracket, _) => _ = path.pop(),
            (_, Some(PathSegment::Key(key))) if key_span.is_none() => {
                *key = match &token {
                    Token::String(quoted) => quoted.to_string(),
                    _ => text[span.clone()].to_owned(),
                };
                key_span = Some(span);
            }
            _ => {
                let is_array = token == Token::OpenBracket;
                let span = key_span.take().unwrap_or(span);
                visit(ValueLocation {
                    path: &path,
                    span,
                    is_array,
                });
                if is_array {
                    path.push(PathSegment::Index(0));
                } else if token == Token::OpenBrace {
                    path.push(PathSegment::Key(String::new()));
                }
            }
        }
        if path.is_empty() || path.len() > MAX_DEPTH {
            return;
        }
    }
}

/// The span of each value at `path`. There are several if a key is given twice.
pub(super) fn spans(text: &str, path: &[PathSegment]) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    walk(text, |location| {
        if location.path == path {
            spans.push(location.span);
        }
    });
    spans
}

/// The fields so far of one object.
#[derive(Default)]
struct SeenJsonKeys {
    /// Where each starts in the text.
    starts: Vec<usize>,
    /// Each key's latest index in `starts`.
    latest: FxHashMap<String, usize>,
}

/// `text` with spaces in place of each field whose key comes again in its object, if there are any.
/// What is left keeps its place.
pub(super) fn without_overridden(text: &str) -> Option<String> {
    let mut bytes = text.as_bytes().to_vec();
    let mut enclosing = Vec::<SeenJsonKeys>::new();
    walk(text, |location| {
        enclosing.truncate(location.path.len());
        if let (Some(PathSegment::Key(key)), Some(fields)) =
            (location.path.last(), enclosing.last_mut())
        {
            let earlier = fields.latest.insert(key.clone(), fields.starts.len());
            fields.starts.push(location.span.start);
            if let Some(index) = earlier {
                blank(&mut bytes[fields.starts[index]..fields.starts[index + 1]]);
            }
        }
        enclosing.push(SeenJsonKeys::default());
    });
    String::from_utf8(bytes)
        .ok()
        .filter(|blanked| blanked != text)
}

fn blank(bytes: &mut [u8]) {
    for byte in bytes {
        if *byte != b'\n' {
            *byte = b' ';
        }
    }
}
