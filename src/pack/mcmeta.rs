//! `pack.mcmeta`, with its overlays and filters.

use std::ops::RangeInclusive;

use regex_lite::{Regex, RegexBuilder};
use serde::{Deserialize, Deserializer};
use serde_json::Value as Json;

use super::version::PackFormat;

/// Each overlay, and each pattern of a filter, costs a pass over all files.
const MAX_ENTRIES: usize = 1024;
/// Of a compiled pattern: enough for about two thousand letters.
const MAX_PATTERN_BYTES: usize = 64 << 10;

#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object with the key `pack`")]
pub(super) struct PackMcmeta {
    pack: Json,
    overlays: McmetaOverlays,
    filter: McmetaFilter,
}

fn deserialize_limited_list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    let entries = Vec::<Json>::deserialize(deserializer)?;
    if entries.len() > MAX_ENTRIES {
        return Err(serde::de::Error::custom(format!(
            "there may be {MAX_ENTRIES} of these at most"
        )));
    }
    entries
        .into_iter()
        .map(|entry| T::deserialize(entry).map_err(serde::de::Error::custom))
        .collect()
}

#[derive(Default, Deserialize)]
struct McmetaOverlays {
    #[serde(deserialize_with = "deserialize_limited_list")]
    entries: Vec<McmetaOverlay>,
}

#[derive(Deserialize)]
struct McmetaOverlay {
    directory: String,
    #[serde(default)]
    formats: Json,
    #[serde(default)]
    min_format: Json,
    #[serde(default)]
    max_format: Json,
}

impl McmetaOverlay {
    fn applies_to(&self, format: PackFormat) -> bool {
        let range = self.min_to_max_format().or_else(|| self.older_formats());
        range.is_some_and(|range| range.contains(&format))
    }

    /// The newer keys, under each of which a pair is one version.
    fn min_to_max_format(&self) -> Option<RangeInclusive<PackFormat>> {
        let format = |json: &Json, default_minor| {
            let major = json.as_u64().or(json[0].as_u64())?;
            let minor = json[1].as_u64().unwrap_or(default_minor);
            Some(PackFormat { major, minor })
        };
        Some(format(&self.min_format, 0)?..=format(&self.max_format, u64::MAX)?)
    }

    /// `formats`, which is one number, a pair that is a range, or an object with both ends.
    fn older_formats(&self) -> Option<RangeInclusive<PackFormat>> {
        let formats = &self.formats;
        let end = |index: usize, key: &str, minor| {
            let major = formats
                .as_u64()
                .or(formats[index].as_u64())
                .or(formats[key].as_u64())?;
            Some(PackFormat { major, minor })
        };
        Some(end(0, "min_inclusive", 0)?..=end(1, "max_inclusive", u64::MAX)?)
    }
}

#[derive(Default, Deserialize)]
struct McmetaFilter {
    #[serde(deserialize_with = "deserialize_limited_list")]
    block: Vec<FilterRule>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with a `namespace` or a `path`")]
struct FilterRule {
    namespace: Option<FilterPattern>,
    path: Option<FilterPattern>,
}

impl FilterRule {
    /// A pattern that is left out matches anything.
    fn matches(&self, namespace: &str, path: &str) -> bool {
        let is_match = |pattern: &Option<FilterPattern>, text| match pattern {
            Some(FilterPattern(regex)) => regex.is_match(text),
            None => true,
        };
        is_match(&self.namespace, namespace) && is_match(&self.path, path)
    }
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct FilterPattern(Regex);

impl TryFrom<String> for FilterPattern {
    type Error = regex_lite::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        RegexBuilder::new(&text)
            .size_limit(MAX_PATTERN_BYTES)
            .build()
            .map(Self)
    }
}

impl PackMcmeta {
    /// The folders that apply to a game of `format`, lowest first.
    pub(super) fn overlays(&self, format: PackFormat) -> impl Iterator<Item = &str> {
        self.overlays
            .entries
            .iter()
            .filter(move |overlay| overlay.applies_to(format))
            .map(|overlay| overlay.directory.as_str())
    }

    /// The newest format that the pack says it is for.
    pub(super) fn format(&self) -> Option<u64> {
        let supported = &self.pack["supported_formats"];
        let newest = &self.pack["max_format"];
        let stated = [
            &self.pack["pack_format"],
            supported,
            &supported[1],
            &supported["max_inclusive"],
            newest,
            &newest[0],
        ];
        stated.into_iter().filter_map(Json::as_u64).max()
    }

    pub(super) fn has_filter(&self) -> bool {
        !self.filter.block.is_empty()
    }

    /// Whether the pack hides the file at `path` in the packs below it.
    pub(super) fn hides(&self, path: &str) -> bool {
        let inner = path.strip_prefix("assets/").or(path.strip_prefix("data/"));
        let Some((namespace, path)) = inner.and_then(|inner| inner.split_once('/')) else {
            return false;
        };
        let mut rules = self.filter.block.iter();
        rules.any(|rule| rule.matches(namespace, path))
    }
}
