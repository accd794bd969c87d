//! An export that has been meshed and written, but under temporary names.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::parts::{Part, Parts};
use super::verdict::Judge;
use super::{Options, Report, WrittenFile};
use crate::diagnostics::Result;
use crate::game::Bounds;
use crate::mesh::{self, Census, Mesher, Tile};
use crate::output::{self, Cleanup, Commit, Staged, Writer};

/// Dropping it removes its files.
pub(crate) struct Draft {
    pub(super) census: Census,
    files: Vec<Staged>,
    /// The most that one file has.
    materials: usize,
    preview: Option<Box<dyn Writer>>,
    output: PathBuf,
    of_other_shards: BTreeSet<PathBuf>,
    /// Holds the folders that were made. It comes last, so that they are empty when it is dropped.
    _folders: Staged,
}

impl Draft {
    /// `mesher` is given each part's area, and `settings` the part, or `None` for the preview.
    pub(super) fn write<'a>(
        options: &Options,
        Parts { own: parts, of_other_shards }: Parts,
        mesher: impl Fn(Bounds) -> Mesher<'a>,
        settings: impl Fn(Option<&Part>) -> output::Settings,
        judge: &Judge,
        progress: &dyn Fn(usize, usize),
    ) -> Result<Self> {
        let (mut done, total) = (0, parts.iter().map(|part| part.chunks.len()).sum());
        progress(done, total);
        let _folders = Staged::new(&options.output)?;
        let preview =
            options.preview.as_ref().map(|path| output::writer(path, settings(None))).transpose()?;
        let mut draft = Self {
            census: Census::default(),
            files: Vec::new(),
            materials: 0,
            preview,
            output: options.output.clone(),
            of_other_shards,
            _folders,
        };
        for part in &parts {
            let mut main = output::writer(&part.path, settings(Some(part)))?;
            let (triangles_before, writers) =
                (draft.census.triangles, [Some(&mut main), draft.preview.as_mut()]);
            stream(&mesher(part.area), &mesh::plan(&part.chunks), writers, |plan, tile| {
                done += plan.chunks.len();
                progress(done, total);
                draft.census.add(&tile.census);
                judge.so_far(&draft.census)
            })?;
            if draft.census.triangles > triangles_before {
                let (staged, materials) = main.finish()?;
                draft.files.push(staged);
                draft.materials = draft.materials.max(materials);
            }
        }
        Ok(draft)
    }

    /// Draws the preview, and tells the report of all the files.
    pub(super) fn finish(&mut self, report: &mut Report) -> Result<()> {
        if let Some(preview) = self.preview.take().filter(|_| self.census.triangles > 0) {
            self.files.push(preview.finish()?.0);
        }
        let side_files: BTreeSet<_> = self.files.iter().flat_map(Staged::side_files).collect();
        let files = self.files.iter().map(Staged::main_file).chain(side_files);
        report.files = files.map(|(path, bytes)| WrittenFile { path, bytes }).collect();
        report.materials = self.materials as u64;
        Ok(())
    }

    /// Puts the files in place, with `others`. If `conclude` then fails, they are taken back. Otherwise
    /// what earlier exports to this name wrote, and this one has not, is removed.
    pub(crate) fn commit(
        mut self,
        others: Vec<Staged>,
        cleanup: &Cleanup,
        conclude: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let mut files = std::mem::take(&mut self.files);
        files.extend(others);
        let written: BTreeSet<_> = files.iter().map(|staged| staged.main_file().0).collect();
        let is_outdated = |path: &Path| !written.contains(path) && !self.of_other_shards.contains(path);
        let outdated = cleanup.earlier_exports(&self.output, is_outdated);

        let commit = Commit::place(files, cleanup)?;
        conclude()?;
        commit.keep();
        for path in outdated {
            cleanup.remove_export(&path);
        }
        Ok(())
    }
}

/// Meshes each tile while the one before it is written, so that only two are ever in memory.
fn stream(
    mesher: &Mesher,
    plans: &[mesh::TilePlan],
    mut writers: [Option<&mut Box<dyn Writer>>; 2],
    mut accept: impl FnMut(&mesh::TilePlan, &Tile) -> Result<()>,
) -> Result<()> {
    let mut write = |tile: Option<Tile>| {
        let Some(tile) = tile.filter(|tile| tile.census.triangles > 0).map(Arc::new) else { return Ok(()) };
        writers.iter_mut().flatten().try_for_each(|writer| writer.tile(&tile))
    };
    let mut waiting = None;
    for plan in plans {
        let (written, tile) = rayon::join(|| write(waiting.take()), || mesher.tile(plan));
        let tile = written.and(tile)?;
        accept(plan, &tile)?;
        waiting = Some(tile);
    }
    write(waiting)
}
