//! A saved game, as a folder, a zip or a lone region file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::dimension::Dimension;
use super::layout::{self, dimension_id};
use super::level::{Level, MapFiles};
use super::storage::{Disk, Storage};
use super::zip::Zip;
use crate::diagnostics::Result;
use crate::file::ReadLog;
use crate::game::{Id, Registry};
use crate::input::{bad_input, bedrock};
use crate::scene::Maps;

pub(crate) struct Save {
    storage: Arc<dyn Storage>,
    pub(crate) path: PathBuf,
    /// The `region` folder of each dimension, or the one file of a lone region.
    dimensions: BTreeMap<Id, PathBuf>,
    pub(crate) level: Level,
}

impl Save {
    /// Opens a world's folder, or the folder of one dimension, or its `region` folder.
    pub(in crate::input) fn of_folder(path: &Path, log: &Arc<ReadLog>) -> Result<Self> {
        Self::open(Arc::new(Disk(Arc::clone(log))), path)
    }

    /// `folder` is a path into `zip`, or that of the zip itself.
    pub(in crate::input) fn of_zip(zip: Zip, folder: &Path) -> Result<Self> {
        Self::open(Arc::new(zip), folder)
    }

    pub(in crate::input) fn of_region(path: &Path, log: &Arc<ReadLog>) -> Self {
        Self::lone_region(Arc::new(Disk(Arc::clone(log))), path)
    }

    pub(in crate::input) fn of_zipped_region(zip: Zip, path: &Path) -> Self {
        Self::lone_region(Arc::new(zip), path)
    }

    fn lone_region(storage: Arc<dyn Storage>, path: &Path) -> Self {
        let dimensions = [(dimension_id("overworld"), path.into())].into();
        Self { storage, path: path.into(), dimensions, level: Level::default() }
    }

    fn open(storage: Arc<dyn Storage>, path: &Path) -> Result<Self> {
        let dimensions = layout::dimensions(&*storage, path);
        if dimensions.is_empty() {
            return Err(bad_input(path, why_no_world(&*storage, path)));
        }
        let level = Level::read(&*storage, path).unwrap_or_default();
        Ok(Self { storage, path: path.into(), dimensions, level })
    }

    /// What the game's list of worlds calls the save in `folder`.
    pub(crate) fn name_of(folder: &Path) -> Option<String> {
        Level::read(&Disk(Arc::default()), folder)?.name
    }

    pub(in crate::input) fn kind(&self) -> &'static str {
        if self.storage.is_folder(&self.path) { "world" } else { "region" }
    }

    pub(crate) fn dimensions(&self) -> impl Iterator<Item = &Id> {
        self.dimensions.keys()
    }

    /// The dimension called `wanted`, else the overworld, else the only one.
    pub(crate) fn choose(&self, wanted: Option<&str>) -> Result<Id> {
        let only = self.dimensions().next().filter(|_| self.dimensions.len() == 1 && wanted.is_none());
        let id = only.cloned().unwrap_or_else(|| dimension_id(wanted.unwrap_or("overworld")));
        if self.dimensions.contains_key(&id) {
            return Ok(id);
        }
        let known: Vec<_> = self.dimensions().map(Id::as_str).collect();
        Err(bad_input(
            &self.path,
            format!("there is no dimension {id}; give --dimension one of {}", known.join(", ")),
        ))
    }

    /// Opens a dimension that [`Self::choose`] gave.
    pub(crate) fn dimension(
        &self,
        id: &Id,
        with_entities: bool,
        registry: Arc<Registry>,
    ) -> Result<Dimension> {
        Dimension::open(&self.storage, &self.dimensions[id], with_entities, registry)
    }

    pub(crate) fn maps(&self) -> Arc<dyn Maps> {
        Arc::new(MapFiles { storage: Arc::clone(&self.storage), save: self.path.clone() })
    }
}

fn why_no_world(storage: &dyn Storage, folder: &Path) -> String {
    let inside = |folder: &Path| storage.list(folder).unwrap_or_default();
    if storage.is_folder(&folder.join("db")) {
        return bedrock("world");
    }
    if inside(&folder.join("region")).iter().any(|file| file.extension().is_some_and(|end| end == "mcr")) {
        return super::MCREGION.into();
    }
    let is_world = |inner: &PathBuf| inside(inner).iter().any(|file| file.ends_with("level.dat"));
    let hint = inside(folder).into_iter().filter(is_world).min();
    let hint = hint.map(|inner| format!("; did you mean {}?", inner.display())).unwrap_or_default();
    format!("this folder is not a world, as it has no region files{hint}")
}
