//! `blockbake export`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use indicatif::HumanBytes;

use super::console::{Console, coordinates, counted, write_json};
use super::depfile;
use crate::diagnostics::{Error, Result};
use crate::export::{self, Draft, Job, Options, Report, Workshop};
use crate::file::path::identity;
use crate::game::Bounds;
use crate::output::Staged;

/// An export of this many chunks says so before it starts.
const MANY_CHUNKS: usize = 1024;
const COMPRESSED: &str = "compressed: three.js, Babylon and model-viewer need their meshopt decoder; Godot, assimp and Blender before 5.2 refuse it";

const EXAMPLES: &str = "\
Examples:
  blockbake export village.json -o village.glb
  blockbake export castle.litematic -o castle.glb
  blockbake export saves/Survival --from -128,-64,-128 --to 127,319,127 -p faithful.zip -o spawn.glb
  blockbake export --block 'oak_stairs[facing=east]' -o stairs.obj";

/// Export a block list, a schematic, a world or single blocks
#[derive(Args)]
#[command(allow_negative_numbers = true, after_help = EXAMPLES, mut_arg("assets", |assets| assets.env("BLOCKBAKE_ASSETS").value_parser(any_path())))]
pub(super) struct Export {
    #[command(flatten)]
    options: Options,

    /// Write the report as JSON; `-` is standard output
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    report: Option<PathBuf>,

    /// List every file and folder that was read, for Make or Ninja
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    depfile: Option<PathBuf>,
}

/// Unlike clap's own parser for paths, this takes an empty variable, which means that none is set.
pub(super) fn any_path() -> impl clap::builder::TypedValueParser<Value = PathBuf> {
    clap::builder::TypedValueParser::map(clap::builder::OsStringValueParser::new(), PathBuf::from)
}

impl Export {
    pub(super) fn run(mut self, console: Console) -> Result<()> {
        self.options = self.options.locate()?;
        let mut written = Vec::from_iter(self.options.outputs().map(|path| identity(path)));
        for path in self.report.iter().chain(&self.depfile) {
            export::refuse_to_overwrite(path, self.options.paths_read())?;
            if written.contains(&identity(path)) {
                return Err(Error::usage("--report and --depfile need files of their own"));
            }
            written.push(identity(path));
        }
        let (started, bar, workshop) = (Instant::now(), console.progress_bar("chunks"), super::workshop());
        let mut job = Job::new(&self.options);
        let progress = |done: usize, total: usize| {
            if done == 0 && total >= MANY_CHUNKS {
                console.done("Exporting", &counted(total as u64, "chunk"));
            }
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        };
        job.progress = &progress;
        let draft = job.prepare(workshop);
        bar.finish_and_clear();
        // Only now is all that the inputs lead to known.
        for path in self.report.iter().chain(&self.depfile) {
            export::refuse_to_overwrite(path, &job.log.files())?;
        }
        let result = draft.and_then(|draft| self.commit(draft, &job, workshop));
        workshop.cleanup.finish();

        if let Err(error) = &result {
            console.insisting().warnings(&job.report.warnings);
            job.report.files.clear();
            // The export's own error is the one to tell of.
            _ = self.write_report(&job.report, Some(error));
            return result;
        }
        console.warnings(&job.report.warnings);
        summarise(console, &job.report, started.elapsed());
        if self.options.compress {
            console.detail(COMPRESSED);
        }
        Ok(())
    }

    /// The report and the depfile are part of the output: if they cannot be written, nothing is.
    fn commit(&self, draft: Draft, job: &Job, workshop: &Workshop) -> Result<()> {
        let mut others = Vec::new();
        if let Some(path) = &self.depfile {
            let beside: Vec<_> = self.report.iter().chain([path]).collect();
            let rule = depfile::rule(&self.options, &job.report, &job.dependencies(workshop)?, &beside);
            others.push(Staged::with_bytes(path, rule.as_bytes())?);
        }
        draft.commit(others, &workshop.cleanup, || self.write_report(&job.report, None))
    }

    fn write_report(&self, report: &Report, error: Option<&Error>) -> Result<()> {
        self.report.as_ref().map_or(Ok(()), |path| write_json(path, &report.with_error(error)))
    }
}

fn summarise(console: Console, report: &Report, elapsed: Duration) {
    let [main, beside @ ..] = &report.files[..] else {
        return console.done("Done:", "this shard has nothing to draw");
    };
    let others = if beside.is_empty() {
        String::new()
    } else {
        format!(" and {}", counted(beside.len() as u64, "other file"))
    };
    let bytes = HumanBytes(report.files.iter().map(|file| file.bytes).sum());
    console.done(
        "Wrote",
        &format!("{}{others} ({bytes}) in {:.2} s", main.path.display(), elapsed.as_secs_f32()),
    );
    if console.verbose {
        beside.iter().for_each(|file| {
            console.detail(&format!("{} ({})", file.path.display(), HumanBytes(file.bytes)))
        });
    }
    let list = |counts: &[(u64, &str)]| {
        counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, noun)| counted(*count, noun))
            .collect::<Vec<_>>()
            .join(", ")
    };
    console.detail(&list(&[
        (report.blocks, "block"),
        (report.entities, "entity"),
        (report.triangles, "triangle"),
        (report.materials, "material"),
    ]));
    console.detail(&format!(
        "assets {}; packs {}; origin {}",
        report.assets,
        report.packs.join(", "),
        coordinates(report.origin)
    ));
    match report.heights {
        Some([_, top]) if top < Bounds::EVERYWHERE.max.y => {
            console.detail(&format!("cut open at height {top}; --heights LOW,HIGH shows others"))
        }
        Some([bottom, _]) => {
            console.detail(&format!("the surface, down to height {bottom}; --heights LOW,HIGH shows others"))
        }
        None => {}
    }
    let left_out = list(&[
        (report.unfinished_chunks, "unfinished chunk"),
        (report.undrawn_entities, "unmodelled entity"),
    ]);
    if !left_out.is_empty() {
        console.detail(&format!("left out: {left_out}"));
    }
}
