//! One entry of a list: a block to fill a box with or a file to place, and where it may go.

use std::collections::BTreeMap;
use std::path::PathBuf;

use glam::IVec3;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::Value as Json;

use super::MaskAsset;
use super::schema::{UnknownKeys, parse_data};
use crate::game::{BlockState, Bounds, Compound, Filter, Orientation, renames, vanilla};
use crate::input::upgrade::{self, DataVersion};
use crate::json::{ScalarText, ValidationError};
use crate::scene::LazyNbt;

/// The most columns and blocks that one entry may fill.
const MAX_FILL_AREA: i64 = 1 << 28;
const MAX_FILL_VOLUME: i64 = 1 << 33;

const NEEDS_CONTENT: &str = "an entry needs a `block` or a `file`, but not both";

#[derive(Deserialize)]
#[serde(try_from = "EntryJson")]
pub(crate) struct ListEntry {
    pub(crate) content: ListEntryContent,
    pub(crate) filter: Option<Filter>,
    pub(crate) mask: Option<Box<MaskAsset>>,
}

pub(crate) enum ListEntryContent {
    /// A box to fill with one block.
    Block {
        bounds: Bounds,
        state: BlockState,
        data: Option<LazyNbt>,
    },
    /// A schematic or list, whose lowest corner lands at `corner` once it is turned.
    File {
        path: PathBuf,
        corner: IVec3,
        orientation: Orientation,
    },
}

impl ListEntry {
    /// `block` is in `/setblock` syntax.
    pub(super) fn of_block(block: &str, pos: [i32; 3]) -> Result<Self, ValidationError> {
        Self::try_from(EntryJson {
            pos: Some(pos),
            block: Some(block.into()),
            ..Default::default()
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(expecting = "an entry such as {\"pos\": [0, 0, 0], \"block\": \"stone\"}")]
struct EntryJson {
    #[serde(default, deserialize_with = "position")]
    pos: Option<[i32; 3]>,
    #[serde(default, deserialize_with = "position")]
    from: Option<[i32; 3]>,
    #[serde(default, deserialize_with = "position")]
    to: Option<[i32; 3]>,
    block: Option<String>,
    #[serde(default)]
    properties: BTreeMap<String, ScalarText>,
    data: Option<Json>,
    file: Option<String>,
    rotate: Option<ScalarText>,
    mirror: Option<String>,
    #[serde(default, rename = "where", deserialize_with = "filter")]
    filter: Option<Filter>,
    mask: Option<Box<MaskAsset>>,
    #[serde(flatten)]
    others: UnknownKeys,
}

/// Three whole numbers, which scripts often write as `1.0`.
fn position<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<[i32; 3]>, D::Error> {
    match *Vec::<f64>::deserialize(deserializer)? {
        [x, y, z] if [x, y, z].iter().all(|number| number.fract() == 0.0) => {
            Ok(Some([x as i32, y as i32, z as i32]))
        }
        _ => Err(D::Error::custom("expected three whole numbers, [x, y, z]")),
    }
}

fn filter<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Filter>, D::Error> {
    match String::deserialize(deserializer)?.parse::<Filter>() {
        Ok(filter) => Ok(Some(filter)),
        Err(error) => Err(D::Error::custom(error.into_fault().message())),
    }
}

fn checked_position(key: &str, pos: [i32; 3]) -> Result<IVec3, ValidationError> {
    Bounds::check_position(pos.into()).map_err(|problem| ValidationError::at(key, problem))
}

/// `typed` with `overrides` over it, under today's name and with its defaults.
fn checked_state(
    typed: &BlockState,
    overrides: &BTreeMap<String, ScalarText>,
) -> Result<BlockState, String> {
    let mut state = BlockState::new(typed.name.clone());
    for (key, value) in typed.properties() {
        set_property(&mut state, key, value);
    }
    for (key, ScalarText(value)) in overrides {
        set_property(&mut state, key, value);
    }
    vanilla::check(renames::current(state))
}

/// Sets a property as it was typed.
fn set_property(state: &mut BlockState, key: &str, value: &str) {
    // A builtin may read any text from a mod's property, so only the game's own are folded.
    if state.name.vanilla().is_some() {
        state.set(&key.to_lowercase(), &value.to_lowercase());
    } else {
        state.set(key, value);
    }
}

impl EntryJson {
    /// An error at `from` or `to`, or in the whole entry if it has neither.
    fn box_error(&self, message: &str) -> ValidationError {
        match (self.from, self.to) {
            (Some(_), _) => ValidationError::at("from", message),
            (None, Some(_)) => ValidationError::at("to", message),
            (None, None) => ValidationError::whole(message),
        }
    }

    fn bounds(&self) -> Result<Bounds, ValidationError> {
        let bounds = match (self.pos, self.from, self.to) {
            (Some(pos), None, None) => {
                let pos = checked_position("pos", pos)?;
                Bounds::new(pos, pos)
            }
            (None, Some(from), Some(to)) => {
                Bounds::new(checked_position("from", from)?, checked_position("to", to)?)
            }
            _ => return Err(self.box_error("an entry needs either `pos`, or both `from` and `to`")),
        };
        let size = bounds.size().as_i64vec3();
        if size.x * size.z > MAX_FILL_AREA || size.element_product() > MAX_FILL_VOLUME {
            let IVec3 { x, y, z } = bounds.size();
            let message = format!(
                "a fill of {x} × {y} × {z} is past the limit of 2^28 columns or 2^33 blocks"
            );
            return Err(ValidationError::at("to", message));
        }
        Ok(bounds)
    }

    fn block(&self, block: &str) -> Result<ListEntryContent, ValidationError> {
        if self.rotate.is_some() || self.mirror.is_some() {
            let key = if self.rotate.is_some() {
                "rotate"
            } else {
                "mirror"
            };
            return Err(ValidationError::at(
                key,
                "`rotate` and `mirror` are for a `file`; a block turns by its properties",
            ));
        }
        let in_block = |problem| ValidationError::at("block", problem);
        let bounds = self.bounds()?;
        let (typed, snbt) = BlockState::parse_prefix(block).map_err(in_block)?;
        let data = self.block_entity(snbt)?;
        let state = self.state(&typed)?;
        Ok(ListEntryContent::Block {
            bounds,
            state,
            data,
        })
    }

    /// The `snbt` that was typed in `block`, with the entry's `data` over it.
    fn block_entity(&self, snbt: &str) -> Result<Option<LazyNbt>, ValidationError> {
        let mut fields = Compound::default();
        if !snbt.is_empty() {
            fields = Compound::parse_snbt(snbt)
                .map_err(|problem| ValidationError::at("block", problem))?;
        }
        for (key, value) in parse_data(self.data.as_ref())?.iter() {
            fields.set(key, value.clone());
        }
        if fields.is_empty() {
            return Ok(None);
        }
        let upgraded = upgrade::block_entity(fields, DataVersion::TYPED);
        Ok(Some(upgraded.into()))
    }

    /// The state that was `typed` in `block`, with the entry's `properties` over it.
    fn state(&self, typed: &BlockState) -> Result<BlockState, ValidationError> {
        checked_state(typed, &self.properties).map_err(|problem| {
            let without_properties = checked_state(typed, &BTreeMap::new());
            let is_in_block = without_properties.is_err_and(|own| own == problem);
            let key = if is_in_block { "block" } else { "properties" };
            ValidationError::at(key, problem)
        })
    }

    fn file(&self, path: &str) -> Result<ListEntryContent, ValidationError> {
        let (Some(pos), None, None) = (self.pos, self.from, self.to) else {
            let message = "a `file` needs a `pos` for its lowest corner, and no `from` or `to`";
            return Err(self.box_error(message));
        };
        if self.data.is_some() || !self.properties.is_empty() {
            let key = if self.data.is_some() {
                "data"
            } else {
                "properties"
            };
            return Err(ValidationError::at(
                key,
                "`properties` and `data` are for a `block`, not a `file`",
            ));
        }
        Ok(ListEntryContent::File {
            // A list that was typed on Windows works everywhere.
            path: path.replace('\\', "/").into(),
            orientation: self.orientation()?,
            corner: checked_position("pos", pos)?,
        })
    }

    fn orientation(&self) -> Result<Orientation, ValidationError> {
        let mirror = self.mirror.as_deref().unwrap_or("none").to_lowercase();
        let mirrored = match mirror.as_str() {
            "none" => Orientation::default(),
            "x" => Orientation {
                is_mirrored: true,
                quarters: 0,
            },
            "z" => Orientation {
                is_mirrored: true,
                quarters: 2,
            },
            _ => {
                let message =
                    "`mirror` is \"x\" to swap east and west, or \"z\" to swap north and south";
                return Err(ValidationError::at("mirror", message));
            }
        };
        Ok(mirrored.turned(self.quarter_turns()?))
    }

    fn quarter_turns(&self) -> Result<i64, ValidationError> {
        let Some(ScalarText(text)) = &self.rotate else {
            return Ok(0);
        };
        match text.parse::<f64>() {
            Ok(degrees) if degrees % 90.0 == 0.0 => Ok((degrees % 360.0 / 90.0) as i64),
            _ => {
                let message = "`rotate` is a multiple of 90: degrees clockwise, as seen from above";
                Err(ValidationError::at("rotate", message))
            }
        }
    }
}

impl TryFrom<EntryJson> for ListEntry {
    type Error = ValidationError;

    fn try_from(json: EntryJson) -> Result<Self, ValidationError> {
        json.others.refuse(&[
            "pos",
            "from",
            "to",
            "block",
            "properties",
            "data",
            "file",
            "rotate",
            "mirror",
            "where",
            "mask",
        ])?;
        let content = match (&json.block, &json.file) {
            (Some(block), None) => json.block(block)?,
            (None, Some(path)) => json.file(path)?,
            (Some(_), Some(_)) => return Err(ValidationError::at("file", NEEDS_CONTENT)),
            (None, None) => return Err(ValidationError::whole(NEEDS_CONTENT)),
        };
        Ok(Self {
            content,
            filter: json.filter,
            mask: json.mask,
        })
    }
}
