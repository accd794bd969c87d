//! Text components: strings of JSON until 1.21.4, and NBT since.

use super::DataVersion;
use super::edits::compound;
use crate::game::Nbt;

/// The result is a string only if it cannot be mistaken for JSON.
pub(super) fn component(text: &Nbt, version: DataVersion) -> Nbt {
    let Some(line) = text.str() else {
        return text.clone();
    };
    // 1.8 wrote this for an empty line of a sign.
    if line == "null" && version < DataVersion::FLATTENING {
        return "".into();
    }
    let decoded = decode_json(line, version).unwrap_or_else(|| text.clone());
    if decoded.str().is_some_and(looks_like_json) {
        compound([("text", decoded)])
    } else {
        decoded
    }
}

fn decode_json(line: &str, version: DataVersion) -> Option<Nbt> {
    let may_be_json = version < DataVersion::NBT_TEXT || version == DataVersion::TYPED;
    if !may_be_json || !looks_like_json(line) {
        return None;
    }
    Nbt::from_json(&serde_json::from_str(line).ok()?)
}

/// A bare number or word is taken literally, as on signs from before there was JSON.
fn looks_like_json(line: &str) -> bool {
    line.trim_start().starts_with(['{', '[', '"'])
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_version_decides_what_is_json() {
        let (old, new) = (DataVersion(3465), DataVersion(4671));
        let cases = [
            (
                r#"{"text":"a","bold":true}"#,
                old,
                json!({"text": "a", "bold": 1}),
            ),
            (r#""a""#, old, json!("a")),
            (r#""[a]""#, old, json!({"text": "[a]"})),
            (r#"{"text":"a"}"#, new, json!({"text": r#"{"text":"a"}"#})),
            (r#"["a"]"#, DataVersion::TYPED, json!(["a"])),
            ("[Shop]", DataVersion::TYPED, json!({"text": "[Shop]"})),
            ("12", DataVersion::TYPED, json!("12")),
            ("null", DataVersion::TYPED, json!("null")),
            ("null", DataVersion::UNSTAMPED, json!("")),
        ];
        for (line, version, expected) in cases {
            assert_eq!(json!(component(&line.into(), version)), expected, "{line}");
        }
    }
}
