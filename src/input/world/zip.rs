//! A zip, read in place as if it were a folder: `map.zip/World/level.dat` is a path in it.

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::storage::{Seekable, Storage};
use crate::file::Limit;
use crate::file::zip::{self, Member};

/// Enough for the terrain and entities of the four regions that meet at a corner, twice over.
const KEPT_FILES: usize = 16;
const KEPT_BYTES: u64 = 384 << 20;

type Slot = Arc<OnceLock<Result<Inflated, String>>>;

#[derive(Clone)]
struct Inflated(Arc<Vec<u8>>);

impl AsRef<[u8]> for Inflated {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

pub(in crate::input) struct Zip {
    entries: BTreeMap<PathBuf, Member>,
    /// Deflated data cannot be read in part, so the files last opened are kept whole, newest first.
    kept: Mutex<VecDeque<(PathBuf, Slot)>>,
}

impl Zip {
    pub(in crate::input) fn new(path: &Path) -> io::Result<Self> {
        let mut entries = BTreeMap::new();
        zip::list(path, |name, member| {
            let parts = name.split('/').filter(|part| !["", ".", ".."].contains(part));
            entries.insert(path.join(PathBuf::from_iter(parts)), member);
        })?;
        Ok(Self { entries, kept: Mutex::default() })
    }

    /// The files at any depth under `folder`, in order.
    pub(in crate::input) fn files_under<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a Path> {
        let following = self.entries.range(folder.to_owned()..).map(|(path, _)| path.as_path());
        following.take_while(move |path| path.starts_with(folder)).filter(move |path| *path != folder)
    }

    pub(in crate::input) fn member(&self, file: &Path) -> Option<&Member> {
        self.entries.get(file)
    }

    fn slot(&self, file: &Path) -> Slot {
        let mut kept = self.kept.lock();
        let known = kept.iter().position(|(path, _)| path == file).and_then(|index| kept.remove(index));
        let (path, slot) = known.unwrap_or_else(|| (file.into(), Slot::default()));
        kept.push_front((path, Arc::clone(&slot)));
        let bytes = |(path, slot): &(PathBuf, Slot)| match slot.get() {
            Some(Ok(inflated)) => inflated.0.len() as u64,
            _ => self.member(path).map_or(0, Member::stated_size),
        };
        while kept.len() > KEPT_FILES
            || kept.len() > 1 && kept.iter().map(bytes).fold(0, u64::saturating_add) > KEPT_BYTES
        {
            kept.pop_back();
        }
        slot
    }
}

impl Storage for Zip {
    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let child = |file: &Path| Some(folder.join(file.strip_prefix(folder).ok()?.iter().next()?));
        let mut children: Vec<_> = self.files_under(folder).filter_map(child).collect();
        children.dedup();
        Ok(children)
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.files_under(path).next().is_some()
    }

    fn read(&self, file: &Path) -> io::Result<Vec<u8>> {
        self.member(file).ok_or(io::ErrorKind::NotFound)?.read_checked(Limit::INPUT)
    }

    fn open(&self, file: &Path) -> io::Result<Box<dyn Seekable>> {
        let inflate =
            || self.read(file).map(|bytes| Inflated(bytes.into())).map_err(|error| error.to_string());
        let bytes = self.slot(file).get_or_init(inflate).clone().map_err(io::Error::other)?;
        Ok(Box::new(Cursor::new(bytes)))
    }
}
