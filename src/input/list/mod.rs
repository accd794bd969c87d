//! The block list: blockbake's own JSON format, read into entries that are not yet applied.

mod entry;
mod evidence;
mod mask;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::Read;
use std::path::{Path, PathBuf};

use glam::DVec3;
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};
use serde_json::Value as Json;

pub(crate) use entry::{Content, Entry};
pub(super) use evidence::is_evident;
pub(crate) use mask::{Exports, Mask, Materials};

use super::format::refuse_web_page;
use super::upgrade::{self, Version};
use super::{NamedBy, bad_input};
use crate::diagnostics::{Error, ErrorKind, Fault, Result, suggestion};
use crate::file::{self, Limit};
use crate::game::{Bounds, Compound, Id, Nbt};
use crate::json::outline::Step;
use crate::json::{self, Problem};
use crate::scene::Entity;

const VERSION: u32 = 1;

#[derive(Default)]
pub(crate) struct List {
    /// What messages call it.
    pub(crate) name: String,
    /// The file that it came from, which may be in a zip.
    pub(super) path: Option<PathBuf>,
    /// Its text, if it has files or masks. Their errors are found later, and quote it.
    source: Vec<u8>,
    /// Whether it is only an array of entries.
    is_bare: bool,
    pub(crate) biome: Option<Id>,
    /// Masks that are there to be imported.
    pub(crate) masks: Vec<Mask>,
    pub(crate) entries: Vec<Entry>,
    pub(crate) entities: Vec<Entity>,
}

impl List {
    pub(crate) fn read(source: impl Read, name: &str) -> Result<Self> {
        let bytes = file::read_stream(source, Limit::INPUT);
        Self::parse(&bytes.map_err(|error| Fault::new(error).at(name).error(ErrorKind::BadInput))?, name)
    }

    /// An error repeats nothing from a file that a list named, unless that is evidently a list too.
    pub(super) fn of_file(bytes: &[u8], path: &Path, named_by: NamedBy) -> Result<Self> {
        refuse_web_page(bytes).map_err(|problem| bad_input(path, problem))?;
        match Self::parse(bytes, &path.display().to_string()) {
            Ok(list) => Ok(Self { path: Some(path.into()), ..list }),
            Err(_) if named_by == NamedBy::List && !is_evident(bytes) => Err(bad_input(
                path,
                "this is not a schematic or a list; if it is meant to be one, `blockbake inspect` on it says more",
            )),
            Err(error) => Err(error),
        }
    }

    fn parse(bytes: &[u8], name: &str) -> Result<Self> {
        let list: Option<Self> =
            json::parse(bytes, name).map_err(|fault| fault.error(ErrorKind::BadInput))?;
        let Some(list) = list else {
            let fault = Fault::new("this is empty; expected a block list, a schematic or a region");
            return Err(fault.at(name).error(ErrorKind::BadInput));
        };
        let may_fail = |entry: &Entry| entry.mask.is_some() || matches!(entry.content, Content::File { .. });
        let keeps_source = !list.masks.is_empty() || list.entries.iter().any(may_fail);
        Ok(Self { name: name.into(), source: if keeps_source { bytes.into() } else { Vec::new() }, ..list })
    }

    /// The path of a `file` that it names. That is from its own folder, or else the working folder.
    pub(super) fn path_to(&self, file: &Path) -> PathBuf {
        self.path.as_deref().and_then(Path::parent).unwrap_or(Path::new("")).join(file)
    }

    /// An error that points at the key that `keys` lead to from the entry at `index`.
    pub(crate) fn error_in_entry(&self, message: impl Display, index: usize, keys: &[&str]) -> Error {
        self.error_in((!self.is_bare).then_some("blocks"), message, index, keys)
    }

    /// As [`Self::error_in_entry`], for one of its `masks`.
    pub(crate) fn error_in_mask(&self, message: impl Display, index: usize, keys: &[&str]) -> Error {
        self.error_in(Some("masks"), message, index, keys)
    }

    fn error_in(&self, array: Option<&str>, message: impl Display, index: usize, keys: &[&str]) -> Error {
        let mut path = Vec::from_iter(array.map(|key| Step::Key(key.into())));
        path.push(Step::Index(index));
        path.extend(keys.iter().map(|&key| Step::Key(key.into())));
        json::at_path(Fault::new(message), &self.source, &self.name, &path).error(ErrorKind::BadInput)
    }

    /// Where the entry at `index` was typed.
    pub(crate) fn place_of(&self, index: usize) -> String {
        format!("{} at {}[{index}]", self.name, if self.is_bare { "" } else { "blocks" })
    }

    /// Blocks in `/setblock` syntax, in a row along X with a gap between each two.
    pub(crate) fn of_blocks(blocks: &[String]) -> Result<Self> {
        let entry = |(index, block): (usize, &String)| {
            Entry::of_block(block, [2 * index as i32, 0, 0])
                .map_err(|problem| Fault::new(problem.message).at("--block").error(ErrorKind::BadInput))
        };
        Ok(Self {
            entries: blocks.iter().enumerate().map(entry).collect::<Result<_, Error>>()?,
            ..Self::default()
        })
    }
}

impl<'de> Deserialize<'de> for List {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl<'de> serde::de::Visitor<'de> for Visitor {
            type Value = List;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("a block list: an object, or an array of entries")
            }

            fn visit_seq<A: serde::de::SeqAccess<'de>>(self, entries: A) -> Result<List, A::Error> {
                let entries = Vec::deserialize(serde::de::value::SeqAccessDeserializer::new(entries))?;
                Ok(List { entries, is_bare: true, ..List::default() })
            }

            fn visit_map<A: serde::de::MapAccess<'de>>(self, fields: A) -> Result<List, A::Error> {
                let json = ListJson::deserialize(serde::de::value::MapAccessDeserializer::new(fields))?;
                json.others
                    .refuse(&["version", "biome", "masks", "blocks", "entities"])
                    .map_err(serde::de::Error::custom)?;
                let entities = json.entities.into_iter().map(|entity| entity.0).collect();
                Ok(List {
                    biome: json.biome,
                    masks: json.masks,
                    entries: json.blocks,
                    entities,
                    ..List::default()
                })
            }
        }

        deserializer.deserialize_any(Visitor)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ListJson {
    #[serde(rename = "version")]
    _version: Option<FormatVersion>,
    biome: Option<Id>,
    masks: Vec<Mask>,
    blocks: Vec<Entry>,
    entities: Vec<ListedEntity>,
    #[serde(flatten)]
    others: OtherKeys,
}

#[derive(Deserialize)]
#[serde(try_from = "f64")]
struct FormatVersion;

impl TryFrom<f64> for FormatVersion {
    type Error = String;

    fn try_from(version: f64) -> Result<Self, String> {
        let refusal =
            || format!("this list has version {version}, and this blockbake reads version {VERSION}");
        (version == f64::from(VERSION)).then_some(Self).ok_or_else(refusal)
    }
}

#[derive(Default, Deserialize)]
struct OtherKeys(BTreeMap<String, IgnoredAny>);

impl OtherKeys {
    fn refuse(&self, known: &[&str]) -> Result<(), Problem> {
        let Some(key) = self.0.keys().find(|key| !["$schema", "comment"].contains(&key.as_str())) else {
            return Ok(());
        };
        let hint = suggestion(key, known.iter().copied());
        Err(Problem::at(key, format!("unknown key `{key}` (the keys here are {}){hint}", known.join(", "))))
    }
}

/// The value of a `data` key.
fn compound(data: Option<&Json>) -> Result<Compound, Problem> {
    match data.and_then(Nbt::from_json) {
        None => Ok(Compound::default()),
        Some(Nbt::Compound(fields)) => Ok(fields),
        Some(Nbt::String(snbt)) => {
            Compound::parse_snbt(&snbt).map_err(|problem| Problem::at("data", problem))
        }
        Some(_) => Err(Problem::at("data", "`data` is an object, or a string of SNBT")),
    }
}

#[derive(Deserialize)]
#[serde(try_from = "EntityJson")]
struct ListedEntity(Entity);

#[derive(Deserialize)]
#[serde(expecting = "an entity such as {\"id\": \"armor_stand\", \"pos\": [0.5, 0, 0.5]}")]
struct EntityJson {
    id: Option<Id>,
    pos: Option<[f64; 3]>,
    /// Yaw and pitch.
    rotation: Option<[f64; 2]>,
    data: Option<Json>,
    #[serde(flatten)]
    others: OtherKeys,
}

impl TryFrom<EntityJson> for ListedEntity {
    type Error = Problem;

    fn try_from(json: EntityJson) -> Result<Self, Problem> {
        json.others.refuse(&["id", "pos", "rotation", "data"])?;
        let (id, pos) =
            json.id.zip(json.pos).ok_or_else(|| Problem::whole("an entity needs an `id` and a `pos`"))?;
        Bounds::admit(DVec3::from(pos).floor().as_ivec3()).map_err(|problem| Problem::at("pos", problem))?;
        let mut data = compound(json.data.as_ref())?;
        let id = upgrade::entity_id(id.as_str(), data.get("Type").and_then(Nbt::str));
        if let Some(rotation) = json.rotation {
            data.set("Rotation", rotation);
        }
        let data = upgrade::entity(data, &id, pos.into(), Version::TYPED);
        Ok(Self(Entity { id, pos: pos.into(), data: data.into() }))
    }
}
