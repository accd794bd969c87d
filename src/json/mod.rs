//! JSON as people type it: with a byte-order mark, comments, trailing commas or unquoted keys.

mod blame;
pub(crate) mod outline;

use std::marker::PhantomData;

use jsonc_parser::ParseOptions;
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{DeserializeOwned, Error as _, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

pub(crate) use blame::{Problem, at_path};

use crate::diagnostics::Fault;

/// Parses a file that holds exactly one value. `file` names it in messages.
pub(crate) fn parse<T: DeserializeOwned>(bytes: &[u8], file: &str) -> Result<T, Fault> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    read(&text).map_err(|error| blame::at_key::<T>(&error, &text, file))
}

/// Parses as the game does in packs: what follows the first value is ignored, and of a key that is
/// given twice, the last wins.
pub(crate) fn parse_first<T: DeserializeOwned>(bytes: &[u8], file: &str) -> Result<T, Fault> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.trim().is_empty() {
        return Err(Fault::new("this is empty").at(file));
    }
    let error = match read_first(&text) {
        Ok(value) => return Ok(value),
        Err(error) => error,
    };
    // Serde refuses a repeated field, so only a file that has failed is searched for one.
    match outline::without_overridden(&text) {
        Some(text) => read_first(&text).map_err(|error| blame::at_token::<T>(&error, &text, file)),
        None => Err(blame::at_token::<T>(&error, &text, file)),
    }
}

/// The first thing in a file that we accept and that JSON's standard does not, such as a comment.
pub(crate) fn first_liberty(bytes: &[u8], file: &str) -> Option<Fault> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let options = ParseOptions {
        allow_comments: false,
        allow_trailing_commas: false,
        allow_loose_object_property_names: false,
        allow_single_quoted_strings: false,
        ..Default::default()
    };
    let error = jsonc_parser::parse_to_serde_value::<serde::de::IgnoredAny>(&text, &options).err()?;
    let is_ours_alone = read::<serde::de::IgnoredAny>(&text).is_ok();
    let fault =
        Fault::new(format!("the game may refuse this file: {}", error.kind().to_string().to_lowercase()));
    let place = format!("{file}:{}:{}", error.line_display(), error.column_display());
    is_ours_alone.then(|| fault.at(place).quoting(&text, error.range().start..error.range().end))
}

fn read_first<T: DeserializeOwned>(text: &str) -> Result<T, ParseError> {
    read(text).or_else(|error| match error.kind() {
        ParseErrorKind::MultipleRootJsonValues => read(&text[..error.range().start]),
        _ => Err(error),
    })
}

fn read<T: DeserializeOwned>(text: &str) -> Result<T, ParseError> {
    // A missing comma is as likely to be a missing value, so it stays an error.
    let options =
        ParseOptions { allow_missing_commas: false, allow_non_finite_numbers: false, ..Default::default() };
    jsonc_parser::parse_to_serde_value(text, &options)
}

/// One value or an array of them, which many of the game's formats treat alike.
#[derive(Clone, Debug)]
pub(crate) struct OneOrMany<T>(pub(crate) Vec<T>);

impl<T> Default for OneOrMany<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for OneOrMany<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Written out, as `serde_untagged` would lose the place of an error inside.
        struct Either<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Either<T> {
            type Value = Vec<T>;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("a string, an object or an array")
            }

            fn visit_str<E: serde::de::Error>(self, text: &str) -> Result<Vec<T>, E> {
                T::deserialize(text.into_deserializer()).map(|one| vec![one])
            }

            fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Vec<T>, A::Error> {
                T::deserialize(MapAccessDeserializer::new(fields)).map(|one| vec![one])
            }

            fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Vec<T>, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(items))
            }
        }

        deserializer.deserialize_any(Either(PhantomData)).map(Self)
    }
}

/// A boolean, which the game also takes in quotes.
pub(crate) fn flag<'de, D: Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
    let Scalar(text) = Scalar::deserialize(deserializer)?;
    text.to_lowercase().parse().map_err(|_| D::Error::custom(format!("expected true or false, not `{text}`")))
}

/// A number, which the game also takes in quotes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Number(pub(crate) f32);

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let quoted = |text: &str| {
            let number = text.trim().parse().ok().filter(|number: &f32| number.is_finite());
            number.ok_or_else(|| serde::de::Error::custom(format!("expected a number, not `{text}`")))
        };
        serde_untagged::UntaggedEnumVisitor::new()
            .expecting("a number")
            .string(quoted)
            .i64(|value| Ok(value as f32))
            .f64(|value| Ok(value as f32))
            .deserialize(deserializer)
            .map(Self)
    }
}

pub(crate) fn number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f32, D::Error> {
    Number::deserialize(deserializer).map(|Number(number)| number)
}

/// A string, number or boolean as text: `4` and `"4"` are the same property value.
#[derive(Clone, Debug)]
pub(crate) struct Scalar(pub(crate) String);

impl<'de> Deserialize<'de> for Scalar {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        serde_untagged::UntaggedEnumVisitor::new()
            .string(|text| Ok(text.to_owned()))
            .bool(|value| Ok(value.to_string()))
            .i64(|value| Ok(value.to_string()))
            .f64(|value| Ok(format!("{value:?}")))
            .deserialize(deserializer)
            .map(Self)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    type Table = BTreeMap<String, Vec<i32>>;

    #[test]
    fn files_as_people_save_them_read_like_clean_ones() {
        let clean: Table = parse(br#"{"a": [1, 2]}"#, "f").unwrap();
        let messy = "\u{feff}{ // note\r\n a: [1, /* and */ 2,],\r\n}";
        let utf16: Vec<u8> = messy.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(parse::<Table>(messy.as_bytes(), "f").unwrap(), clean);
        assert_eq!(parse::<Table>(&utf16, "f").unwrap(), clean);
    }

    #[test]
    fn an_error_gives_the_line_and_the_path() {
        let message = parse::<Table>(b"{\n \"a\": [1, true]}", "f.json").unwrap_err().to_string();
        assert!(message.contains("--> f.json:2:11 at a[1]"), "{message}");
    }

    #[derive(Debug, PartialEq, Deserialize)]
    struct Node {
        size: i32,
        #[serde(default)]
        children: Vec<Node>,
    }

    #[test]
    fn in_a_pack_the_last_of_a_repeated_key_wins_at_any_depth() {
        let text = r#"{"size": "é", children: [{"size": 1}], 'size': 2, // "size": 3
            "children": [{"size": {"size": 4, "size": 5}, "\u0073ize": 6}, {"size": 7,},]} junk"#;
        let leaf = |size| Node { size, children: Vec::new() };
        assert_eq!(parse_first(text.as_bytes(), "f"), Ok(Node { size: 2, children: vec![leaf(6), leaf(7)] }));
    }

    #[test]
    fn an_error_after_a_repeated_key_keeps_its_place() {
        let message = parse_first::<Node>(b"{\"size\":\n 1,\n \"size\": true}", "f").unwrap_err().to_string();
        assert!(message.contains("boolean") && message.contains("--> f:3:10 at size"), "{message}");
    }

    #[test]
    fn only_packs_may_have_text_after_their_value() {
        assert!(parse::<Table>(b"{} }", "f").is_err());
        assert!(parse_first::<Table>(b"{} }", "f").is_ok());
    }
}
