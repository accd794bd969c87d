//! `pack.mcmeta`, with its overlays and filters, and the `version.json` of a client jar.

use regex_lite::{Regex, RegexBuilder};
use serde::{Deserialize, Deserializer};
use serde_json::Value as Json;

/// Each overlay, and each pattern of a filter, costs a pass over all files.
const MAX_ENTRIES: usize = 1024;
/// Of a compiled pattern: enough for about two thousand letters.
const MAX_PATTERN_BYTES: usize = 64 << 10;

/// A resource pack format: major, then minor.
pub(super) type Format = (u64, u64);

#[derive(Clone, Deserialize)]
pub(super) struct GameVersion {
    pub(super) name: String,
    pub(super) world_version: i32,
    #[serde(default)]
    pub(super) stable: bool,
    #[serde(default)]
    pack_version: Json,
}

impl GameVersion {
    pub(super) fn format(&self) -> Option<Format> {
        let version = &self.pack_version;
        let major =
            [version, &version["resource"], &version["resource_major"]].into_iter().find_map(Json::as_u64)?;
        Some((major, version["resource_minor"].as_u64().unwrap_or(0)))
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Manifest {
    pack: Json,
    overlays: Overlays,
    filter: Filter,
}

fn limited<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    let entries = Vec::<Json>::deserialize(deserializer)?;
    if entries.len() > MAX_ENTRIES {
        return Err(serde::de::Error::custom(format!("there may be {MAX_ENTRIES} of these at most")));
    }
    entries.into_iter().map(|entry| T::deserialize(entry).map_err(serde::de::Error::custom)).collect()
}

#[derive(Default, Deserialize)]
struct Overlays {
    #[serde(deserialize_with = "limited")]
    entries: Vec<Overlay>,
}

#[derive(Deserialize)]
struct Overlay {
    directory: String,
    #[serde(default)]
    formats: Json,
    #[serde(default)]
    min_format: Json,
    #[serde(default)]
    max_format: Json,
}

impl Overlay {
    /// The lowest and highest format. A pair under `formats` is a range, but under the newer keys
    /// it is one version.
    fn range(&self) -> Option<(Format, Format)> {
        let version = |json: &Json, minor| {
            Some((json.as_u64().or(json[0].as_u64())?, json[1].as_u64().unwrap_or(minor)))
        };
        let end = |index: usize, key: &str| {
            [&self.formats, &self.formats[index], &self.formats[key]].into_iter().find_map(Json::as_u64)
        };
        let older = || Some(((end(0, "min_inclusive")?, 0), (end(1, "max_inclusive")?, u64::MAX)));
        version(&self.min_format, 0).zip(version(&self.max_format, u64::MAX)).or_else(older)
    }
}

#[derive(Default, Deserialize)]
struct Filter {
    #[serde(deserialize_with = "limited")]
    block: Vec<Blocked>,
}

#[derive(Deserialize)]
struct Blocked {
    namespace: Option<Pattern>,
    path: Option<Pattern>,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Pattern(Regex);

impl TryFrom<String> for Pattern {
    type Error = regex_lite::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        RegexBuilder::new(&text).size_limit(MAX_PATTERN_BYTES).build().map(Self)
    }
}

impl Manifest {
    /// The folders that apply to a game of `format`, lowest first.
    pub(super) fn overlays(&self, format: Format) -> impl Iterator<Item = &str> {
        let applies = move |overlay: &&Overlay| {
            overlay.range().is_some_and(|(low, high)| (low..=high).contains(&format))
        };
        self.overlays.entries.iter().filter(applies).map(|overlay| overlay.directory.as_str())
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
        let Some((namespace, path)) = inner.and_then(|inner| inner.split_once('/')) else { return false };
        let finds =
            |pattern: &Option<Pattern>, text| pattern.as_ref().is_none_or(|pattern| pattern.0.is_match(text));
        self.filter
            .block
            .iter()
            .any(|blocked| finds(&blocked.namespace, namespace) && finds(&blocked.path, path))
    }
}
