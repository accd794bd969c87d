//! One entry of a list: a block to fill a box with or a file to place, and where it may go.

use std::collections::BTreeMap;
use std::path::PathBuf;

use glam::IVec3;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::Value as Json;

use super::{Mask, OtherKeys, compound};
use crate::game::{BlockState, Bounds, Compound, Filter, Orientation, renames, vanilla};
use crate::input::upgrade::{self, Version};
use crate::json::{Problem, Scalar};
use crate::scene::Data;

/// The most columns and blocks that one entry may fill.
const MAX_FILL_AREA: i64 = 1 << 28;
const MAX_FILL_VOLUME: i64 = 1 << 33;

const NEEDS_CONTENT: &str = "an entry needs a `block` or a `file`, but not both";

#[derive(Deserialize)]
#[serde(try_from = "EntryJson")]
pub(crate) struct Entry {
    pub(crate) content: Content,
    pub(crate) filter: Option<Filter>,
    pub(crate) mask: Option<Box<Mask>>,
}

pub(crate) enum Content {
    /// A box to fill with one block.
    Block { bounds: Bounds, state: BlockState, data: Option<Data> },
    /// A schematic or list, whose lowest corner lands at `corner` once it is turned.
    File { path: PathBuf, corner: IVec3, orientation: Orientation },
}

impl Entry {
    /// `block` is in `/setblock` syntax.
    pub(super) fn of_block(block: &str, pos: [i32; 3]) -> Result<Self, Problem> {
        EntryJson { pos: Some(pos), block: Some(block.into()), ..Default::default() }.try_into()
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
    properties: BTreeMap<String, Scalar>,
    data: Option<Json>,
    file: Option<String>,
    rotate: Option<Scalar>,
    mirror: Option<String>,
    #[serde(default, rename = "where", deserialize_with = "filter")]
    filter: Option<Filter>,
    mask: Option<Box<Mask>>,
    #[serde(flatten)]
    others: OtherKeys,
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
    let parsed = String::deserialize(deserializer)?.parse::<Filter>();
    parsed.map(Some).map_err(|error| D::Error::custom(error.into_fault().message()))
}

fn corner(key: &str, pos: [i32; 3]) -> Result<IVec3, Problem> {
    Bounds::admit(pos.into()).map_err(|problem| Problem::at(key, problem))
}

/// Sets a property as it was typed.
fn set(state: &mut BlockState, key: &str, value: &str) {
    // A builtin may read any text from a mod's property, so only the game's own are folded.
    if state.name.vanilla().is_some() {
        state.set(&key.to_lowercase(), &value.to_lowercase());
    } else {
        state.set(key, value);
    }
}

impl EntryJson {
    /// Blames `from` or `to`, or the whole entry if it has neither.
    fn blame_box(&self, message: &str) -> Problem {
        match (self.from, self.to) {
            (Some(_), _) => Problem::at("from", message),
            (None, Some(_)) => Problem::at("to", message),
            (None, None) => Problem::whole(message),
        }
    }

    fn bounds(&self) -> Result<Bounds, Problem> {
        let bounds = match (self.pos, self.from, self.to) {
            (Some(pos), None, None) => corner("pos", pos).map(|pos| Bounds::new(pos, pos))?,
            (None, Some(from), Some(to)) => Bounds::new(corner("from", from)?, corner("to", to)?),
            _ => return Err(self.blame_box("an entry needs either `pos`, or both `from` and `to`")),
        };
        let size = bounds.size().as_i64vec3();
        if size.x * size.z > MAX_FILL_AREA || size.element_product() > MAX_FILL_VOLUME {
            let IVec3 { x, y, z } = bounds.size();
            let message =
                format!("a fill of {x} × {y} × {z} is past the limit of 2^28 columns or 2^33 blocks");
            return Err(Problem::at("to", message));
        }
        Ok(bounds)
    }

    fn block(&self, block: &str) -> Result<Content, Problem> {
        if self.rotate.is_some() || self.mirror.is_some() {
            let key = if self.rotate.is_some() { "rotate" } else { "mirror" };
            return Err(Problem::at(
                key,
                "`rotate` and `mirror` are for a `file`; a block turns by its properties",
            ));
        }
        let in_block = |problem| Problem::at("block", problem);
        let bounds = self.bounds()?;
        let (typed, snbt) = BlockState::parse_prefix(block).map_err(in_block)?;
        let mut data = if snbt.is_empty() {
            Compound::default()
        } else {
            Compound::parse_snbt(snbt).map_err(in_block)?
        };
        compound(self.data.as_ref())?.iter().for_each(|(key, value)| data.set(key, value.clone()));
        let data = (!data.is_empty()).then(|| upgrade::block_entity(data, Version::TYPED).into());
        Ok(Content::Block { bounds, state: self.state(&typed)?, data })
    }

    /// The state that was `typed` in `block`, with the entry's `properties` over it.
    fn state(&self, typed: &BlockState) -> Result<BlockState, Problem> {
        let checked = |properties: &BTreeMap<String, Scalar>| {
            let mut state = BlockState::new(typed.name.clone());
            for (key, value) in typed.properties() {
                set(&mut state, key, value);
            }
            for (key, value) in properties {
                set(&mut state, key, &value.0);
            }
            vanilla::check(renames::current(state))
        };
        checked(&self.properties).map_err(|problem| {
            let is_in_block = checked(&BTreeMap::new()).is_err_and(|own| own == problem);
            Problem::at(if is_in_block { "block" } else { "properties" }, problem)
        })
    }

    fn file(&self, path: &str) -> Result<Content, Problem> {
        let (Some(pos), None, None) = (self.pos, self.from, self.to) else {
            return Err(self.blame_box("a `file` needs a `pos` for its lowest corner, and no `from` or `to`"));
        };
        if self.data.is_some() || !self.properties.is_empty() {
            let key = if self.data.is_some() { "data" } else { "properties" };
            return Err(Problem::at(key, "`properties` and `data` are for a `block`, not a `file`"));
        }
        Ok(Content::File {
            // A list that was typed on Windows works everywhere.
            path: path.replace('\\', "/").into(),
            orientation: self.orientation()?,
            corner: corner("pos", pos)?,
        })
    }

    fn orientation(&self) -> Result<Orientation, Problem> {
        let mirrored = match self.mirror.as_deref().unwrap_or("none").to_lowercase().as_str() {
            "none" => Orientation::default(),
            "x" => Orientation { is_mirrored: true, quarters: 0 },
            "z" => Orientation { is_mirrored: true, quarters: 2 },
            _ => {
                let message = "`mirror` is \"x\" to swap east and west, or \"z\" to swap north and south";
                return Err(Problem::at("mirror", message));
            }
        };
        let degrees = self.rotate.as_ref().map_or(Some(0.0), |degrees| degrees.0.parse::<f64>().ok());
        let Some(degrees) = degrees.filter(|degrees| degrees % 90.0 == 0.0) else {
            let message = "`rotate` is a multiple of 90: degrees clockwise, as seen from above";
            return Err(Problem::at("rotate", message));
        };
        Ok(mirrored.turned((degrees % 360.0 / 90.0) as i64))
    }
}

impl TryFrom<EntryJson> for Entry {
    type Error = Problem;

    fn try_from(json: EntryJson) -> Result<Self, Problem> {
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
            (Some(_), Some(_)) => return Err(Problem::at("file", NEEDS_CONTENT)),
            (None, None) => return Err(Problem::whole(NEEDS_CONTENT)),
        };
        Ok(Self { content, filter: json.filter, mask: json.mask })
    }
}
