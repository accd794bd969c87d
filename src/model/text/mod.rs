//! Text as quads, one for each glyph, and the fonts and translations that it takes.

mod component;
mod font;
mod glyph;
mod layout;
mod letter;
mod options;
mod sign;
mod translations;
mod unihex;

pub(super) use layout::{Typesetter, placement};
pub(super) use options::{DEFAULT_GLOW, TextAlign, TextOptions};
pub(super) use sign::SignLayout;
