//! The files under a pack's `builtins/` folder: finding them, merging their `include`s, and the
//! objects that their expressions can see.

mod document;
mod host;
mod library;
mod lint;
mod node;
mod subject;

pub(crate) use document::{Document, Sources};
pub(crate) use host::{Environment, NAMES, Place, Resources, color, text_color};
pub(crate) use library::{Library, Script};
pub(crate) use node::Node;
pub(crate) use subject::Subject;

use crate::diagnostics::Fault;
use crate::expr;

impl From<expr::Error> for Fault {
    fn from(error: expr::Error) -> Self {
        let (place, text) = (&error.source.place, &error.source.text);
        let before = &text[..text.floor_char_boundary(error.span.start)];
        let column = before.chars().rev().take_while(|&letter| letter != '\n').count() + 1;
        let line = text.contains('\n').then(|| format!(", line {}", before.matches('\n').count() + 1));
        Self::new(&error.message)
            .at(format!("{place}{}, column {column}", line.unwrap_or_default()))
            .quoting(text, error.span.start..error.span.end)
    }
}
