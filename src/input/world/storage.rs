//! Where a save's files are kept: on disk, or in a zip.

use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use crate::file::{self, Limit};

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

pub(super) struct Disk;

impl Storage for Disk {
    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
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
        path.is_dir()
    }

    fn read(&self, file: &Path) -> io::Result<Vec<u8>> {
        file::read(file, Limit::INPUT)
    }

    fn open(&self, file: &Path) -> io::Result<Box<dyn Seekable>> {
        Ok(Box::new(file::open(file)?))
    }
}
