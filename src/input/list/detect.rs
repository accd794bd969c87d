//! Telling a block list, even a faulty one, from any other text.

use crate::json::value_locations::{self, PathSegment};

/// Whether the text has, where a list would, both a position and something to put there, or else a
/// mask. Keys such as `version` or `blocks` alone are in too many other files.
pub(in crate::input) fn looks_like_list(bytes: &[u8]) -> bool {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let mut has_position = false;
    let mut has_content = false;
    let mut has_mask = false;
    value_locations::walk(&text, |location| {
        let (array, key) = match location.path {
            [PathSegment::Index(_), PathSegment::Key(key)] => ("blocks", key.as_str()),
            [
                PathSegment::Key(array),
                PathSegment::Index(_),
                PathSegment::Key(key),
            ] => (array.as_str(), key.as_str()),
            _ => return,
        };
        match (array, key) {
            ("blocks", "pos" | "from") | ("entities", "pos") => has_position |= location.is_array,
            ("blocks", "block" | "file") | ("entities", "id") => has_content = true,
            ("masks", "ExportAs") => has_mask = true,
            _ => {}
        }
    });
    (has_position && has_content) || has_mask
}
