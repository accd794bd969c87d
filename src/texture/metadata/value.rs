//! One way of reading metadata, whether it was JSON or `.properties`.
//!
//! A value converts only if nothing is lost. One that does not is absent, as if it were not there.

use std::collections::{BTreeMap, btree_map};

use serde_json::Value as Json;

#[derive(Clone, Debug)]
pub(in crate::texture) enum MetadataValue {
    /// A string, number or boolean.
    Json(Json),
    /// From a `.properties` file, where everything is text.
    Text(String),
    Object(BTreeMap<String, MetadataValue>),
    Array(Vec<MetadataValue>),
}

impl MetadataValue {
    /// Nulls are left out, so later items of an array move up.
    pub(in crate::texture) fn of_json(json: &Json) -> Self {
        match json {
            Json::Array(items) => {
                let present = items.iter().filter(|item| !item.is_null());
                Self::Array(present.map(Self::of_json).collect())
            }
            Json::Object(fields) => fields
                .iter()
                .filter(|(_, value)| !value.is_null())
                .map(|(key, value)| (key.as_str(), Self::of_json(value)))
                .collect(),
            scalar => Self::Json(scalar.clone()),
        }
    }

    /// Arrays answer to the keys `0`, `1` and so on.
    pub(in crate::texture) fn get(&self, key: &str) -> Option<&Self> {
        match self {
            Self::Object(fields) => fields.get(key),
            Self::Array(items) => items.get(key.parse::<usize>().ok()?),
            _ => None,
        }
    }

    /// The items of an array, or the values of an object in the order of their keys.
    pub(in crate::texture) fn items(&self) -> Vec<&Self> {
        match self {
            Self::Object(fields) => fields.values().collect(),
            Self::Array(items) => items.iter().collect(),
            _ => Vec::new(),
        }
    }

    pub(in crate::texture) fn fields(&self) -> impl Iterator<Item = (&str, &Self)> {
        let fields = match self {
            Self::Object(fields) => fields.iter(),
            _ => btree_map::Iter::default(),
        };
        fields.map(|(key, value)| (key.as_str(), value))
    }

    pub(in crate::texture) fn is_container(&self) -> bool {
        matches!(self, Self::Object(_) | Self::Array(_))
    }

    pub(in crate::texture) fn string(&self) -> Option<String> {
        match self {
            Self::Json(Json::String(text)) | Self::Text(text) => Some(text.clone()),
            Self::Json(scalar) => Some(scalar.to_string()),
            _ => None,
        }
    }

    pub(in crate::texture) fn int(&self) -> Option<i64> {
        match self {
            Self::Text(text) => text.parse().ok(),
            Self::Json(json) => json.as_i64().or_else(|| exact_int(json.as_f64()?)),
            _ => None,
        }
    }

    pub(in crate::texture) fn float(&self) -> Option<f64> {
        match self {
            Self::Text(text) => text.parse().ok().filter(|number: &f64| number.is_finite()),
            Self::Json(json) => json.as_f64(),
            _ => None,
        }
    }

    /// Any scalar but "true" is false.
    pub(in crate::texture) fn bool(&self) -> Option<bool> {
        self.string().map(|text| text.eq_ignore_ascii_case("true"))
    }

    /// Whether the field `key` is there and true.
    pub(in crate::texture) fn flag(&self, key: &str) -> bool {
        self.get(key).and_then(Self::bool).unwrap_or(false)
    }
}

fn exact_int(number: f64) -> Option<i64> {
    let is_exact = number.fract() == 0.0 && number.abs() < 9e18;
    is_exact.then_some(number as i64)
}

impl<'a> FromIterator<(&'a str, MetadataValue)> for MetadataValue {
    fn from_iter<I: IntoIterator<Item = (&'a str, MetadataValue)>>(fields: I) -> Self {
        Self::Object(
            fields
                .into_iter()
                .map(|(key, value)| (key.into(), value))
                .collect(),
        )
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn json_converts_only_without_loss() {
        let value = |json| MetadataValue::of_json(&json);
        assert_eq!(
            [json!(2.0), json!(1e2), json!(2.5), json!("2")].map(|json| value(json).int()),
            [Some(2), Some(100), None, None]
        );
        assert_eq!(
            [json!(5), json!(true)].map(|json| value(json).string().unwrap()),
            ["5", "true"]
        );
        assert_eq!(
            [json!("TRUE"), json!(1), json!("yes"), json!([])].map(|json| value(json).bool()),
            [Some(true), Some(false), Some(false), None]
        );
        assert_eq!(value(json!("1.5")).float(), None);
    }

    #[test]
    fn text_is_a_whole_number_only_if_plain() {
        assert_eq!(
            ["-2", "2.0"].map(|text| MetadataValue::Text(text.into()).int()),
            [Some(-2), None]
        );
        assert_eq!(
            ["2.5", "inf"].map(|text| MetadataValue::Text(text.into()).float()),
            [Some(2.5), None]
        );
    }

    #[test]
    fn arrays_and_objects_are_read_alike() {
        let array = MetadataValue::of_json(&json!([7, null, 8]));
        let object = MetadataValue::of_json(&json!({"b": 8, "a": 7, "c": null}));
        assert_eq!(array.get("1").and_then(MetadataValue::int), Some(8));
        assert_eq!(
            object
                .items()
                .into_iter()
                .filter_map(MetadataValue::int)
                .collect::<Vec<_>>(),
            [7, 8]
        );
    }
}
