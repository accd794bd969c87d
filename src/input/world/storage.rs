//! Where a save's files are kept: on disk, or in a zip.

use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::file::{self, Limit, ReadLog};

pub(super) trait Storage: Send + Sync {
    /// The files and folders directly inside `folder`.
    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>>;

    fn is_folder(&self, path: &Path) -> bool;

    /// A file that is read once.
    fn read(&self, file: &Path) -> io::Result<Vec<u8>>;

    /// A file that is opened again and again, for a part at a time.
    fn open(&self, file: &Path) -> io::Result<Box<dyn Seekable>>;
}

pub(super) trait Seekable: Read + Seek {}

impl<T: Read + Seek> Seekable for T {}

pub(super) struct Disk(pub(super) Arc<ReadLog>);

impl Storage for Disk {
    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.0.note_folder(folder);
        let mut paths = Vec::new();
        for entry in std::fs::read_dir(folder)? {
            let entry = entry?;
            if !file::path::is_hidden(&entry.file_name()) {
                paths.push(entry.path());
            }
        }
        Ok(paths)
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.0.note_folder(path);
        path.is_dir()
    }

    fn read(&self, file: &Path) -> io::Result<Vec<u8>> {
        self.0.note_file(file);
        file::read(file, Limit::INPUT)
    }

    fn open(&self, file: &Path) -> io::Result<Box<dyn Seekable>> {
        self.0.note_file(file);
        Ok(Box::new(file::open(file)?))
    }
}
