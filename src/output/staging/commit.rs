//! Putting several files in place, all of them or none.

use std::collections::BTreeSet;
use std::io;
use std::path::PathBuf;

use tempfile::TempPath;

use super::destination::{WriteDestination, move_file};
use super::earlier::EarlierExport;
use super::{FolderCleanup, StagedFiles, file_size_or_zero};
use crate::diagnostics::Result;
use crate::file::path::folder_of;

/// Files that are in place, but can still be taken back. Dropping it does that.
pub(crate) struct OutputCommit<'a> {
    cleanup: &'a FolderCleanup,
    entries: Vec<CommittedFile>,
    /// The side files of all the entries.
    side_files: BTreeSet<PathBuf>,
}

struct CommittedFile {
    /// The file that the main file replaced, and what it named.
    backup: Option<TempPath>,
    earlier: Option<EarlierExport>,
    is_placed: bool,
    staged: StagedFiles,
}

impl<'a> OutputCommit<'a> {
    pub(crate) fn place(files: Vec<StagedFiles>, cleanup: &'a FolderCleanup) -> Result<Self> {
        let entries = files.into_iter().map(CommittedFile::new).collect();
        let mut commit = Self {
            cleanup,
            entries,
            side_files: BTreeSet::new(),
        };
        // No main file is replaced until all that any of them needs is there.
        let replaces = commit.entries.iter().any(|entry| entry.earlier.is_some());
        for CommittedFile { staged, .. } in &mut commit.entries {
            for (file, path) in std::mem::take(&mut staged.side_files) {
                place_side_file(file, &path, replaces).map_err(|error| staged.failure(error))?;
                commit.side_files.insert(path);
            }
        }
        for entry in &mut commit.entries {
            entry.place_main()?;
        }
        Ok(commit)
    }

    /// Makes it final, and removes the side files that only the replaced files needed.
    pub(crate) fn keep(mut self) {
        for entry in std::mem::take(&mut self.entries) {
            let Some(mut earlier) = entry.earlier.filter(|earlier| earlier.is_ours) else {
                continue;
            };
            earlier
                .own_side_file
                .take_if(|file| self.side_files.contains(file));
            earlier
                .textures
                .retain(|file| !self.side_files.contains(file));
            self.cleanup.remove_side_files(&entry.staged.path, earlier);
        }
    }
}

impl Drop for OutputCommit<'_> {
    fn drop(&mut self) {
        for entry in self.entries.drain(..).rev().filter(|entry| entry.is_placed) {
            entry.take_back(self.cleanup);
        }
    }
}

impl CommittedFile {
    fn new(staged: StagedFiles) -> Self {
        let earlier = staged
            .destination
            .existing_file()
            .map(|_| EarlierExport::read(&staged.path));
        Self {
            backup: None,
            earlier,
            is_placed: false,
            staged,
        }
    }

    fn place_main(&mut self) -> Result<()> {
        let StagedFiles {
            destination,
            folder,
            ..
        } = &self.staged;
        self.backup = destination
            .existing_file()
            .and_then(|file| folder.link_temporarily(file));
        self.staged.place_main()?;
        self.is_placed = true;
        Ok(())
    }

    fn take_back(self, cleanup: &FolderCleanup) {
        let WriteDestination::File(file) = &self.staged.destination else {
            return;
        };
        let mut placed = EarlierExport::read(&self.staged.path);
        let is_undone = match (self.backup, &self.earlier) {
            (Some(backup), _) => backup.persist(file).is_ok(),
            (None, None) => std::fs::remove_file(file).is_ok(),
            // With no backup, the new file is better than none.
            (None, Some(_)) => false,
        };
        if is_undone {
            let earlier_side_file = self.earlier.and_then(|earlier| earlier.own_side_file);
            placed
                .own_side_file
                .take_if(|file| Some(&*file) == earlier_side_file.as_ref());
            cleanup.remove_side_files(&self.staged.path, placed);
        }
    }
}

/// A side file's name has the hash of its content, so one that is there already is the same.
fn place_side_file(file: TempPath, path: &std::path::Path, flush: bool) -> io::Result<()> {
    if path
        .metadata()
        .is_ok_and(|there| there.len() == file_size_or_zero(&file))
    {
        return Ok(());
    }
    std::fs::create_dir_all(folder_of(path))?;
    move_file(file, path, flush)
}
