//! Telling a block list, even a faulty one, from any other text.

use crate::json::outline::{self, Step};

/// Whether the text has, where a list would, both a position and something to put there, or else a
/// mask. Keys such as `version` or `blocks` alone are in too many other files.
pub(in crate::input) fn is_evident(bytes: &[u8]) -> bool {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let (mut has_position, mut has_content, mut has_mask) = (false, false, false);
    outline::walk(&text, |place| {
        let (array, key) = match place.path {
            [Step::Index(_), Step::Key(key)] => ("blocks", key.as_str()),
            [Step::Key(array), Step::Index(_), Step::Key(key)] => (array.as_str(), key.as_str()),
            _ => return,
        };
        match (array, key) {
            ("blocks", "pos" | "from") | ("entities", "pos") => has_position |= place.is_array,
            ("blocks", "block" | "file") | ("entities", "id") => has_content = true,
            ("masks", "ExportAs") => has_mask = true,
            _ => {}
        }
    });
    has_position && has_content || has_mask
}
