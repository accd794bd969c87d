//! Putting files in place so that a failure, at any moment, leaves earlier output whole.
//!
//! Everything is written under temporary names. Side files, such as textures, have a hash of their
//! content in their names, so they replace nothing that an earlier export needs. Main files are
//! renamed last, and what the earlier export no longer needs is removed after that.

mod cleanup;
mod commit;
mod destination;
mod earlier;
mod names;
mod temporary;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::{NamedTempFile, TempPath};

pub(crate) use cleanup::Cleanup;
pub(crate) use commit::Commit;
pub(super) use earlier::{GENERATOR, OBJ_FIRST_LINE, OBJ_SQUARE, PNG_GENERATOR, PNG_SQUARE};
pub(super) use names::{hashed_name, square_mark};
pub(crate) use names::{safe_name, square_path, unsplit};
pub(crate) use temporary::remove_all_temporary_files;

use crate::diagnostics::{Error, ErrorKind, Fault, Result};
use destination::Destination;
use temporary::FolderInUse;

/// One main file and its side files, under temporary names. Dropping it removes them.
pub(crate) struct Staged {
    path: PathBuf,
    destination: Destination,
    main: Option<TempPath>,
    /// Each with its final path.
    side_files: Vec<(TempPath, PathBuf)>,
    folder: Arc<FolderInUse>,
    /// It comes last, so that the folders are empty by the time that it is dropped.
    _new_folders: NewFolders,
}

impl Staged {
    pub(crate) fn new(path: &Path) -> Result<Self> {
        let prepare = || {
            let destination = Destination::of(path)?;
            let folder = destination.folder_for_temporary_files();
            let new_folders = NewFolders::create(&folder)?;
            Ok(Self {
                path: path.into(),
                destination,
                main: None,
                side_files: Vec::new(),
                folder: FolderInUse::of(&folder),
                _new_folders: new_folders,
            })
        };
        prepare().map_err(|error| write_failure(path, error))
    }

    /// One file that is complete already.
    pub(crate) fn with_bytes(path: &Path, bytes: &[u8]) -> Result<Self> {
        let mut staged = Self::new(path)?;
        staged.write_main(bytes)?;
        Ok(staged)
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn failure(&self, error: io::Error) -> Error {
        write_failure(&self.path, error)
    }

    pub(super) fn temporary(&self) -> io::Result<NamedTempFile> {
        self.folder.create_temporary_file()
    }

    /// The name of the side file that belongs to this main file alone, such as its `.bin`.
    pub(super) fn own_side_file_name(&self, content_hash: u64, extension: &str) -> String {
        names::own_side_file(&self.path, content_hash, extension)
    }

    /// `name` is relative to the main file.
    pub(super) fn add_side_file(&mut self, file: NamedTempFile, name: &str) {
        self.side_files.push((file.into_temp_path(), self.path.with_file_name(name)));
    }

    pub(super) fn write_side_file(&mut self, bytes: &[u8], name: &str) -> io::Result<()> {
        let mut file = self.temporary()?;
        file.write_all(bytes)?;
        self.add_side_file(file, name);
        Ok(())
    }

    pub(super) fn set_main(&mut self, file: NamedTempFile) {
        self.main = Some(file.into_temp_path());
    }

    pub(super) fn write_main(&mut self, bytes: &[u8]) -> Result<()> {
        let mut file = self.temporary().map_err(|error| self.failure(error))?;
        file.write_all(bytes).map_err(|error| self.failure(error))?;
        self.set_main(file);
        Ok(())
    }

    /// The main file's final path, and its size in bytes.
    pub(crate) fn main_file(&self) -> (PathBuf, u64) {
        (self.path.clone(), self.main.as_deref().map_or(0, size))
    }

    /// The same for each side file.
    pub(crate) fn side_files(&self) -> impl Iterator<Item = (PathBuf, u64)> {
        self.side_files.iter().map(|(temporary, path)| (path.clone(), size(temporary)))
    }

    fn place_main(&mut self) -> Result<()> {
        let main = self.main.take().expect("a writer has finished the file");
        self.destination.receive(main).map_err(|error| self.failure(error))
    }
}

/// Writes one file, whole or not at all.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    Staged::with_bytes(path, bytes)?.place_main()
}

fn size(path: &Path) -> u64 {
    path.metadata().map_or(0, |file| file.len())
}

fn write_failure(path: &Path, error: io::Error) -> Error {
    // The temporary file's name would only confuse.
    let message = error.to_string();
    let cause = message.split(" at path ").next().unwrap_or_default();
    let kind = match error.kind() {
        io::ErrorKind::FileTooLarge => ErrorKind::TooLarge,
        _ => ErrorKind::CannotWrite,
    };
    Fault::new(format!("cannot write the output: {cause}")).in_file(path).error(kind)
}

/// Folders that were made for an output, innermost first. Dropping it removes those that are empty.
struct NewFolders(Vec<PathBuf>);

impl NewFolders {
    fn create(folder: &Path) -> io::Result<Self> {
        let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
        let missing = Self(folder.ancestors().take_while(is_missing).map(PathBuf::from).collect());
        if !missing.0.is_empty() {
            std::fs::create_dir_all(folder)?;
        }
        Ok(missing)
    }
}

impl Drop for NewFolders {
    fn drop(&mut self) {
        for folder in &self.0 {
            _ = std::fs::remove_dir(folder);
        }
    }
}
