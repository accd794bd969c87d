//! One dimension of a world, or a lone region file, as a layer of a scene.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::chunk::{self, Decoder};
use super::region::{self, Region, RegionPos};
use super::storage::Storage;
use crate::diagnostics::{ErrorKind, Fault, Result};
use crate::game::{Bounds, ChunkPos, Registry};
use crate::input::bad_input;
use crate::input::nbt::Tag;
use crate::input::upgrade::Joined;
use crate::scene::{Chunk, Layer, Omission, Status};

pub(crate) struct Dimension {
    terrain: Regions,
    entities: Regions,
    decoder: Decoder,
    registry: Arc<Registry>,
}

impl Dimension {
    /// `terrain` is a `region` folder or one file. Entities are looked for beside that folder.
    pub(super) fn open(
        storage: &Arc<dyn Storage>,
        terrain: &Path,
        with_entities: bool,
        registry: Arc<Registry>,
    ) -> Result<Self> {
        let is_folder = storage.is_folder(terrain);
        let entities = entities_folder(terrain, is_folder);
        let entities = entities.filter(|folder| with_entities && storage.is_folder(folder));
        Ok(Self {
            terrain: if is_folder {
                Regions::in_folder(storage, terrain)?
            } else {
                Regions::of_file(storage, terrain)
            },
            entities: entities
                .map(|folder| Regions::in_folder(storage, &folder))
                .transpose()?
                .unwrap_or_default(),
            decoder: Decoder::new(Arc::clone(&registry), with_entities),
            registry,
        })
    }

    pub(crate) fn into_layer(self) -> Box<dyn Layer> {
        let registry = Arc::clone(&self.registry);
        Box::new(Joined::new(Box::new(self), registry))
    }

    /// The version of the game that saved one of the chunks.
    pub(crate) fn data_version(&self) -> Option<i32> {
        self.terrain.0.values().find_map(|file| first_label(file.region().ok()?).1)
    }

    fn read(&self, pos: ChunkPos) -> Result<Chunk, Fault> {
        let Some(mut chunk) = self.terrain.read(pos, |root, expected| self.decoder.chunk(root, expected))?
        else {
            let omission = self.terrain.stray_entry(pos).map(Omission::Absent);
            return Ok(Chunk { omission, ..Chunk::empty(Status::Missing) });
        };
        if chunk.status == Status::Finished {
            match self.entities.read(pos, chunk::entities) {
                Ok(Some(entities)) => chunk.entities.extend(entities),
                Ok(None) => {
                    let fault = self.entities.stray_entry(pos);
                    chunk.omission = fault.map(|fault| Omission::Absent(fault.within("entities")));
                }
                Err(damage) => chunk.omission = Some(Omission::Damaged(damage.within("entities"))),
            }
        }
        Ok(chunk)
    }
}

/// The folder beside the `region` folder that `terrain` is, or is in.
fn entities_folder(terrain: &Path, is_folder: bool) -> Option<PathBuf> {
    let beside_region = |path: &Path| {
        let folder = path.ancestors().nth(usize::from(!is_folder))?;
        folder.ends_with("region").then(|| folder.with_file_name("entities"))
    };
    // A path such as `.` or `r.0.0.mca` does not say what its folder is called.
    beside_region(terrain)
        .or_else(|| beside_region(&std::path::absolute(terrain).ok().filter(|full| full.exists())?))
}

impl Layer for Dimension {
    fn chunks(&self, area: Bounds) -> Vec<ChunkPos> {
        let mut chunks = Vec::new();
        for (pos, file) in &self.terrain.0 {
            let Some(part) = pos.bounds().intersection(area) else { continue };
            match file.region() {
                Ok(region) => chunks.extend(part.chunks().filter(|&chunk| region.lists(chunk))),
                // Reading any one of its chunks will report what is wrong with the file.
                Err(_) => chunks.push(ChunkPos::of(part.min)),
            }
        }
        chunks.sort_unstable();
        chunks
    }

    fn chunk(&self, pos: ChunkPos) -> Result<Arc<Chunk>> {
        self.read(pos).map(Arc::new).map_err(|fault| fault.error(ErrorKind::DamagedChunk))
    }
}

#[derive(Default)]
struct Regions(BTreeMap<RegionPos, RegionFile>);

impl Regions {
    fn in_folder(storage: &Arc<dyn Storage>, folder: &Path) -> Result<Self> {
        let paths = storage.list(folder).map_err(|error| bad_input(folder, error))?;
        let placed = |path: PathBuf| Some((region::position(&path)?, RegionFile::new(storage, path)));
        Ok(Self(paths.into_iter().filter_map(placed).collect()))
    }

    /// A file that has been renamed is placed by what its chunks say.
    fn of_file(storage: &Arc<dyn Storage>, path: &Path) -> Self {
        let file = RegionFile::new(storage, path.into());
        let pos = region::position(path).or_else(|| first_label(file.region().ok()?).0.map(RegionPos::of));
        Self([(pos.unwrap_or(RegionPos::ORIGIN), file)].into())
    }

    fn read<T>(
        &self,
        pos: ChunkPos,
        decode: impl Fn(Tag, Option<ChunkPos>) -> Result<T, String>,
    ) -> Result<Option<T>, Fault> {
        self.0.get(&RegionPos::of(pos)).map_or(Ok(None), |file| file.region()?.read(pos, decode))
    }

    fn stray_entry(&self, pos: ChunkPos) -> Option<Fault> {
        self.0.get(&RegionPos::of(pos))?.region().ok()?.stray_entry(pos)
    }
}

/// A region whose table is read when first needed.
struct RegionFile {
    storage: Arc<dyn Storage>,
    path: PathBuf,
    region: OnceLock<Result<Region, Fault>>,
}

impl RegionFile {
    fn new(storage: &Arc<dyn Storage>, path: PathBuf) -> Self {
        Self { storage: Arc::clone(storage), path, region: OnceLock::new() }
    }

    fn region(&self) -> Result<&Region, Fault> {
        self.region.get_or_init(|| Region::open(&self.storage, &self.path)).as_ref().map_err(Clone::clone)
    }
}

/// The position and data version in a region's first readable chunk.
fn first_label(region: &Region) -> (Option<ChunkPos>, Option<i32>) {
    let label = |chunk| region.read(chunk, |root, _| Ok(chunk::label(root))).ok()?;
    RegionPos::ORIGIN.bounds().chunks().find_map(label).unwrap_or_default()
}
