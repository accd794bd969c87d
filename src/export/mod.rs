//! The pipeline: compose a scene, open the packs, mesh and write. Options in, report out.

mod draft;
mod dress;
mod locate;
mod options;
mod packs;
mod parts;
mod report;
mod settings;
mod surface;
mod values;
mod verdict;
mod workshop;

use std::sync::Arc;

pub(crate) use draft::Draft;
pub(crate) use locate::{locate_input, locate_pack};
pub use options::Options;
pub(crate) use packs::LoadedPacks;
pub use report::{Report, WrittenFile};
pub use values::{
    Allowance, Animation, Around, Color, Heights, Origin, Point, Shard, Sides, Size, Steps, Tints, Variants,
    View,
};
pub(crate) use verdict::refuse_to_overwrite;
pub(crate) use workshop::Workshop;

use crate::compose::compose;
use crate::diagnostics::Result;
use crate::file::{Dependency, ReadLog};
use crate::game::Bounds;
use crate::mesh::Mesher;
use crate::output::Scale;
use crate::pack::{Assets, AssetsHint};
use crate::scene::Layer;
use verdict::Judge;

/// Exports a scene, on the threads of the current rayon pool.
///
/// # Errors
///
/// Fails with an [`Error`](crate::Error) that says why, leaving any earlier output untouched.
pub fn export(options: &Options) -> Result<Report> {
    let (options, workshop) = (options.clone().locate()?, Workshop::new());
    let mut job = Job::new(&options);
    let result = job.run(&workshop);
    workshop.cleanup.finish();
    result.map(|()| job.report)
}

/// One export, and what is known of it as far as it has got.
pub(crate) struct Job<'a> {
    options: &'a Options,
    /// A list in JSON, placed over the inputs.
    pub(crate) list: Option<&'a str>,
    /// How large a picture shows the model.
    pub(crate) scale: Scale,
    /// Is told how many chunks are done, and how many there are.
    pub(crate) progress: &'a (dyn Fn(usize, usize) + Sync),
    pub(crate) report: Report,
    /// Whether a waterlogged block shows its water.
    pub(crate) shows_held_liquid: bool,
    /// What the readers of the inputs have opened and listed.
    pub(crate) log: Arc<ReadLog>,
    pub(crate) hint: AssetsHint,
}

impl<'a> Job<'a> {
    pub(crate) fn new(options: &'a Options) -> Self {
        Self {
            options,
            list: None,
            scale: Scale::Fitted,
            progress: &|_, _| {},
            report: Report::new(),
            shows_held_liquid: true,
            log: Arc::default(),
            hint: AssetsHint::default(),
        }
    }

    pub(crate) fn run(&mut self, workshop: &Workshop) -> Result<()> {
        self.prepare(workshop)?.commit(Vec::new(), &workshop.cleanup, || Ok(()))
    }

    /// All that the export has read, or looked for, of its inputs, packs and skins.
    pub(crate) fn dependencies(&self, workshop: &Workshop) -> Result<Vec<Dependency>> {
        let assets = workshop.assets(self.options, &self.hint)?;
        let bakery = workshop.bakery(&assets, self.options, self.options.check()?)?;
        Ok([self.log.dependencies(), bakery.resources.stack.log.dependencies()].concat())
    }

    /// Does all but put the files in place.
    pub(crate) fn prepare(&mut self, workshop: &Workshop) -> Result<Draft> {
        let options = self.options;
        let format = options.check()?;

        let inputs = options.inputs(self.list);
        let (composition, ()) = rayon::join(
            || compose(&inputs, &workshop.registry, &self.log),
            || workshop.open_early(options, format),
        );
        let mut composition = composition?;
        options.outputs().try_for_each(|path| refuse_to_overwrite(path, &self.log.files()))?;
        let asked = options.area(&composition)?;
        self.hint = composition.hint.clone();

        let assets = workshop.assets(options, &self.hint)?;
        let bakery = workshop.bakery(&assets, options, format)?;
        (self.report.assets, self.report.packs) = (bakery.resources.stack.assets_name(), bakery.resources.stack.pack_names());
        let separate = composition.dress(options, format, asked, &bakery.packs)?;

        let (scene, mut area) = (&composition.scene, asked.unwrap_or(Bounds::EVERYWHERE));
        if let Some((_, dimension)) =
            composition.world.as_ref().filter(|_| options.shows_only_surface(format, area))
        {
            self.report.heights = surface::cut_to_surface(scene, dimension, &bakery.packs.caves, &mut area);
        }
        let chunks = scene.layers.chunks(area);
        let origin = options.origin(&composition, asked, &chunks);
        self.report.origin = origin.into();
        let extent = composition.extent(&chunks).and_then(|extent| extent.intersection(area)).unwrap_or(area);
        let parts = parts::divide(options, area, chunks);

        let judge = Judge { options, has_no_game: assets == Assets::NotFound, packs: &bakery.resources.stack };
        let mesher = |part_area| Mesher {
            scene,
            bakery: &bakery,
            separate: &separate,
            settings: options.meshing(format, [part_area, area, extent], self.shows_held_liquid),
        };
        let settings = |part: Option<&_>| options.writing(format, origin, part, extent, self.scale);
        let mut draft = Draft::write(options, parts, mesher, settings, &judge, self.progress)?;

        draft.census.notes.note_all(&bakery.packs.warnings);
        draft.census.notes.note_all(&composition.warnings);
        judge.conclude(&draft.census, &composition, asked, &mut self.report)?;
        draft.finish(&mut self.report)?;
        Ok(draft)
    }
}
