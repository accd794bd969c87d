//! The `.dat` files of a save: what `level.dat` says, and the pictures on maps.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::layout::dimension_id;
use super::storage::Storage;
use crate::game::{Compound, Id, Nbt};
use crate::input::compression::Compression;
use crate::input::nbt::Tag;
use crate::scene::Maps;

/// What `level.dat` says. Blocks do not depend on it, so a save can do without.
#[derive(Default)]
pub(crate) struct Level {
    pub(crate) data_version: Option<i32>,
    /// What the game's list of worlds calls it.
    pub(crate) name: Option<String>,
    pub(crate) seed: Option<i64>,
    pub(crate) spawn: Option<Landmark>,
    pub(crate) player: Option<Landmark>,
}

#[derive(Clone, Serialize)]
pub(crate) struct Landmark {
    pub(crate) pos: [i32; 3],
    pub(crate) dimension: Id,
}

impl Level {
    pub(super) fn read(storage: &dyn Storage, save: &Path) -> Option<Self> {
        let fields = |tag: Tag| Nbt::Compound(Compound::clone(&tag.keep(|fields| fields)));
        let data = &read_dat(storage, &save.join("level.dat"), |root| root.get("Data").map(fields))??;
        let old_spawn = || {
            let [x, y, z] = ["SpawnX", "SpawnY", "SpawnZ"].map(|key| data.get(key)?.float());
            Landmark::new(Some(&[x?, y?, z?].into()), None)
        };
        let player =
            data.get("Player").cloned().or_else(|| read_dat(storage, &player_file(save, data)?, fields));
        // The seed has moved twice: in 1.16, and to a file of its own in 26.1.
        let seed =
            data.get("WorldGenSettings").and_then(|settings| settings.get("seed")).or(data.get("RandomSeed"));
        let moved_seed = || {
            let settings = read_dat(storage, &save.join("data/minecraft/world_gen_settings.dat"), fields)?;
            settings.get("data")?.get("seed")?.int()
        };
        Some(Self {
            name: data.get("LevelName").and_then(Nbt::str).map(String::from),
            seed: seed.and_then(Nbt::int).or_else(moved_seed),
            data_version: data.get("DataVersion").and_then(Nbt::float).map(|version| version as i32),
            spawn: data
                .get("spawn")
                .and_then(|spawn| Landmark::new(spawn.get("pos"), spawn.get("dimension")))
                .or_else(old_spawn),
            player: player.and_then(|player| Landmark::new(player.get("Pos"), player.get("Dimension"))),
        })
    }
}

/// From 26.1, `level.dat` only names the player's own file.
fn player_file(save: &Path, data: &Nbt) -> Option<PathBuf> {
    let hex: String =
        data.get("singleplayer_uuid")?.floats::<4>()?.map(|word| format!("{:08x}", word as i32)).concat();
    let uuid = [0..8, 8..12, 12..16, 16..20, 20..32].map(|part| &hex[part]).join("-");
    Some(save.join(format!("players/data/{uuid}.dat")))
}

fn read_dat<T>(storage: &dyn Storage, file: &Path, read: impl FnOnce(Tag) -> T) -> Option<T> {
    Compression::Gzip.inflate(&storage.read(file).ok()?, |bytes| Ok(read(Tag::root(bytes)?))).ok()
}

impl Landmark {
    fn new(pos: Option<&Nbt>, dimension: Option<&Nbt>) -> Option<Self> {
        let dimension = match dimension {
            Some(Nbt::String(name)) => dimension_id(name),
            Some(Nbt::Int(number)) => dimension_id(&number.to_string()),
            _ => dimension_id("overworld"),
        };
        Some(Self { pos: pos?.floats()?.map(|coordinate| coordinate.floor() as i32), dimension })
    }
}

pub(super) struct MapFiles {
    pub(super) storage: Arc<dyn Storage>,
    pub(super) save: PathBuf,
}

impl Maps for MapFiles {
    fn colors(&self, id: i64) -> Option<Vec<u8>> {
        let colors = |root: Tag| Some(root.get("data")?.get("colors")?.byte_array()?.to_vec());
        let names = [format!("data/minecraft/maps/{id}.dat"), format!("data/map_{id}.dat")];
        let found = names.iter().find_map(|name| read_dat(&*self.storage, &self.save.join(name), colors)?);
        found.filter(|colors| colors.len() == 128 * 128)
    }
}
