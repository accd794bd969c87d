//! The NBT of a chunk, from 1.8 on. Each is read by the tags that it has, since the game upgrades
//! only the chunks that a player visits.

use std::sync::Arc;

use super::section::Palettes;
use crate::game::{ChunkPos, Registry};
use crate::input::nbt::Tag;
use crate::input::stored;
use crate::input::upgrade::Version;
use crate::memo::Memo;
use crate::scene::{Chunk, Entity, Status};

/// The statuses from `light` on, under their names since 1.14 and in 1.13. A chunk is lit only when
/// its neighbours have placed their trees and ores, so its blocks no longer change.
const FINAL_STATUSES: [&str; 9] = [
    "light",
    "spawn",
    "heightmaps",
    "full",
    "lighted",
    "mobs_spawned",
    "finalized",
    "fullchunk",
    "postprocessed",
];
/// What an upgrade calls a chunk of 1.12 that had all its blocks, but no light yet.
const UNLIT_STATUSES: [&str; 2] = ["features", "decorated"];

pub(super) struct Decoder {
    registry: Arc<Registry>,
    with_entities: bool,
    palettes: Memo<Version, Arc<Palettes>>,
}

/// The tags of a chunk that matter here, under their names of any version.
#[derive(Default)]
struct Parts<'a> {
    stamp: Option<Tag<'a>>,
    x: Option<Tag<'a>>,
    z: Option<Tag<'a>>,
    status: Option<Tag<'a>>,
    retrogen: Option<Tag<'a>>,
    unfinished_upgrade: Option<Tag<'a>>,
    sections: Option<Tag<'a>>,
    biomes: Option<Tag<'a>>,
    block_entities: Option<Tag<'a>>,
    entities: Option<Tag<'a>>,
    /// Until 1.17, all but the data version is inside `Level`.
    has_level: bool,
    is_mcregion: bool,
    /// Whether it was upgraded from 1.12 or earlier, and has not been visited since.
    is_legacy: bool,
}

impl<'a> Parts<'a> {
    fn gather(mut self, compound: Tag<'a>) -> Self {
        for (name, tag) in compound.fields() {
            match name {
                b"DataVersion" => self.stamp = Some(tag),
                b"xPos" => self.x = Some(tag),
                b"zPos" => self.z = Some(tag),
                b"Position" => (self.x, self.z) = (tag.items().next(), tag.items().nth(1)),
                b"hasLegacyStructureData" => self.is_legacy = tag.int() == Some(1),
                b"Status" => self.status = Some(tag),
                b"below_zero_retrogen" => self.retrogen = Some(tag),
                b"UpgradeData" => self.unfinished_upgrade = Some(tag),
                b"sections" | b"Sections" => self.sections = Some(tag),
                b"Biomes" => self.biomes = Some(tag),
                b"block_entities" | b"TileEntities" => self.block_entities = Some(tag),
                b"entities" | b"Entities" => self.entities = Some(tag),
                b"Blocks" => self.is_mcregion = true,
                b"Level" => self = Self { has_level: true, ..self }.gather(tag),
                _ => {}
            }
        }
        self
    }

    fn version(&self) -> Version {
        stored::version(self.stamp).unwrap_or(Version::UNSTAMPED)
    }

    /// Only the place within the region counts, since people move whole regions by renaming them.
    fn check_place(&self, expected: Option<ChunkPos>) -> Result<(), String> {
        let Some(wanted) = expected else { return Ok(()) };
        let [Some(x), Some(z)] = [self.x, self.z].map(|tag| tag?.i32()) else { return Ok(()) };
        if (x & 31, z & 31) == (wanted.x & 31, wanted.z & 31) {
            Ok(())
        } else {
            Err(format!("its place in the region holds {}", ChunkPos { x, z }))
        }
    }

    /// A chunk from before 1.18 that is waiting to be extended downwards is whole as far as it goes.
    fn is_finished(&self) -> Result<bool, String> {
        let is = |tag: Tag, names: &[&str]| {
            tag.str().is_some_and(|name| names.contains(&name.trim_start_matches("minecraft:")))
        };
        let target = self.retrogen.and_then(|tag| tag.get("target_status"));
        match self.status {
            _ if self.is_mcregion => Err(super::MCREGION.into()),
            Some(status) => Ok(is(status, &FINAL_STATUSES)
                || self.is_legacy && is(status, &UNLIT_STATUSES)
                || target.is_some_and(|target| is(target, &FINAL_STATUSES))),
            None if self.has_level => Ok(true),
            None => Err("it has no `Status`, so it is not terrain".into()),
        }
    }

    /// Upgrading a whole world from 1.12 leaves each chunk to be joined when it is first visited.
    fn needs_joining(&self) -> bool {
        let [inner, sides] = self.unfinished_upgrade.map_or([None; 2], |tag| tag.pick(["Indices", "Sides"]));
        self.version() < Version::FLATTENING
            || inner.is_some_and(|by_section| by_section.fields().next().is_some())
            || sides.and_then(Tag::int).is_some_and(|mask| mask != 0)
    }

    fn entities(&self) -> Result<Vec<Entity>, String> {
        let entity = |fields: Tag| {
            let [id, pos] = fields.pick(["id", "Pos"]);
            Some(stored::entity(fields, &id?.str()?, stored::point(pos)?, self.version()))
        };
        Ok(stored::records(self.entities, "entities")?.filter_map(entity).collect())
    }
}

impl Decoder {
    pub(super) fn new(registry: Arc<Registry>, with_entities: bool) -> Self {
        Self { registry, with_entities, palettes: Memo::default() }
    }

    pub(super) fn chunk(&self, root: Tag, expected: Option<ChunkPos>) -> Result<Chunk, String> {
        let parts = Parts::default().gather(root);
        parts.check_place(expected)?;
        if !parts.is_finished()? {
            return Ok(Chunk::empty(Status::Unfinished));
        }
        let version = parts.version();
        let palettes =
            self.palettes.get(&version, || Arc::new(Palettes::new(Arc::clone(&self.registry), version)));
        let mut chunk = Chunk { needs_joining: parts.needs_joining(), ..Chunk::empty(Status::Finished) };
        chunk.sections = palettes.sections(stored::records(parts.sections, "sections")?)?;
        if let Some(numbers) = parts.biomes {
            palettes.add_numbered_biomes(numbers, &mut chunk.sections)?;
        }
        for fields in stored::records(parts.block_entities, "block entities")? {
            if let Some(pos) = stored::xyz(fields) {
                chunk.block_entities.insert(pos, stored::block_entity(fields, pos, version));
            }
        }
        if self.with_entities {
            chunk.entities = parts.entities()?;
        }
        Ok(chunk)
    }
}

/// The contents of a chunk in the `entities` folder, where they have been since 1.17.
pub(super) fn entities(root: Tag, expected: Option<ChunkPos>) -> Result<Vec<Entity>, String> {
    let parts = Parts::default().gather(root);
    parts.check_place(expected)?;
    parts.entities()
}

/// Where a chunk says that it is, and the version of the game that saved it.
pub(super) fn label(root: Tag) -> (Option<ChunkPos>, Option<i32>) {
    let [level, version] = root.pick(["Level", "DataVersion"]);
    let [x, z] = level.unwrap_or(root).pick(["xPos", "zPos"]).map(|tag| tag?.i32());
    let pos = x.zip(z).filter(|(x, z)| x.unsigned_abs().max(z.unsigned_abs()) < 1 << 21);
    (pos.map(|(x, z)| ChunkPos { x, z }), version.and_then(Tag::i32))
}
