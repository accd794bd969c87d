//! Temporary files, and telling those of a process that has died from those of one that is running.
//!
//! A process holds a shared lock on a folder for as long as it has temporary files there. So one
//! that gets the exclusive lock knows that nothing on its machine is writing into the folder.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::{File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use tempfile::{NamedTempFile, TempPath};
use xxhash_rust::xxh3::xxh3_64;

use crate::file::path::children;

const PREFIX: &str = ".blockbake-";
/// After this long, a temporary file is taken to be abandoned even where no lock can say so.
const MAX_AGE: Duration = Duration::from_secs(24 * 60 * 60);
/// How long to wait for another process's clean-up.
const LOCK_ATTEMPTS: u32 = 50;
const LOCK_PAUSE: Duration = Duration::from_millis(10);

/// Shared by the processes that see each other's locks. On a network drive, those of another
/// machine may not.
static MACHINE_PREFIX: LazyLock<String> = LazyLock::new(|| {
    let boot = std::fs::read("/proc/sys/kernel/random/boot_id").unwrap_or_default();
    format!("{PREFIX}{:08x}-", xxh3_64(&boot) as u32)
});

/// Random, since shards in containers can have one folder and one process id.
static PROCESS_PREFIX: LazyLock<String> =
    LazyLock::new(|| format!("{}{:x}-", *MACHINE_PREFIX, RandomState::new().hash_one(())));

/// It is locked while a temporary file is made.
static FOLDERS: Mutex<BTreeMap<PathBuf, Weak<FolderInUse>>> = Mutex::new(BTreeMap::new());

/// Its two halves are kept apart, since `tempfile` would add the temporary name to every error.
pub(in crate::output) struct TemporaryFile {
    pub(in crate::output) file: File,
    /// Dropping it removes the file.
    pub(super) path: TempPath,
}

/// A folder in which this process may have temporary files.
pub(super) struct FolderInUse {
    path: PathBuf,
    _shared_lock: Option<File>,
}

impl FolderInUse {
    pub(super) fn of(path: &Path) -> Arc<Self> {
        let mut folders = FOLDERS.lock();
        if let Some(known) = folders.get(path).and_then(Weak::upgrade) {
            return known;
        }
        let folder = Arc::new(Self {
            path: path.into(),
            _shared_lock: lock_shared(path),
        });
        folders.insert(path.into(), Arc::downgrade(&folder));
        folder
    }

    pub(super) fn create_temporary_file(&self) -> io::Result<TemporaryFile> {
        let _no_interruption = FOLDERS.lock();
        let made = tempfile::Builder::new()
            .prefix(&*PROCESS_PREFIX)
            .make_in(&self.path, |path| File::create_new(path))?;
        let (file, path) = made.into_parts();
        Ok(TemporaryFile { file, path })
    }

    /// A second name for `file`, by which it outlives being replaced. Some file systems have none
    /// to give.
    pub(super) fn link_temporarily(&self, file: &Path) -> Option<TempPath> {
        let _no_interruption = FOLDERS.lock();
        let link = |name: &Path| std::fs::hard_link(file, name);
        let made = tempfile::Builder::new()
            .prefix(&*PROCESS_PREFIX)
            .make_in(&self.path, link);
        made.ok().map(NamedTempFile::into_temp_path)
    }
}

/// Gives up after a while, since `flock DIR blockbake …` would otherwise wait for itself.
fn lock_shared(folder: &Path) -> Option<File> {
    let handle = File::open(folder).ok()?;
    for _ in 0..LOCK_ATTEMPTS {
        match handle.try_lock_shared() {
            Ok(()) => return Some(handle),
            Err(TryLockError::WouldBlock) => std::thread::sleep(LOCK_PAUSE),
            Err(TryLockError::Error(_)) => break,
        }
    }
    None
}

/// While the result is held, no export on this machine is writing into `folder`.
pub(super) fn lock_if_idle(folder: &Path) -> Option<File> {
    let handle = File::open(folder).ok()?;
    handle.try_lock().ok()?;
    Some(handle)
}

pub(super) fn is_temporary(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(PREFIX.as_bytes())
}

/// Whether the process that made a temporary file has ended without removing it.
pub(super) fn is_abandoned(file: &Path, is_folder_idle: bool) -> bool {
    let age = || file.metadata().ok()?.modified().ok()?.elapsed().ok();
    is_folder_idle && has_prefix(file, &MACHINE_PREFIX) || age().is_some_and(|age| age > MAX_AGE)
}

/// Removes this process's temporary files and lets no more be made, as it is about to end.
pub(crate) fn remove_all_temporary_files() {
    let folders = parking_lot::MutexGuard::leak(FOLDERS.lock());
    for file in folders.keys().flat_map(|folder| children(folder)) {
        if has_prefix(&file, &PROCESS_PREFIX) {
            _ = std::fs::remove_file(file);
        }
    }
}

fn has_prefix(file: &Path, prefix: &str) -> bool {
    file.file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(prefix.as_bytes()))
}
