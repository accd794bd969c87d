//! `blockbake catalog`.

use std::time::Instant;

use clap::{ArgMatches, Args};

use super::batch::{conclude, run_all};
use super::console::{Console, counted, write_json};
use crate::batch::{self, Flags, Outcome, Records};
use crate::diagnostics::{Error, ErrorKind, Result};

/// The flags of `export` that mean something for one block.
const SHARED: [&str; 19] = [
    "assets",
    "pack",
    "biome",
    "variants",
    "emission",
    "animation",
    "time",
    "fps",
    "loop",
    "daytime",
    "tints",
    "upscale",
    "raw",
    "compress",
    "view",
    "size",
    "background",
    "strict",
    "allow",
];

const EXAMPLES: &str = "\
Examples:
  blockbake catalog --blocks '*_stairs' --items 'diamond_*' --out-dir icons --format png
  blockbake catalog --blocks 'create:*' --states all -p create.jar --out-dir models";

/// Write a model or an icon for each block and item, with an index
#[derive(Args)]
#[command(after_help = EXAMPLES, args = Flags::args(|name| SHARED.contains(&name)).map(centred))]
pub(super) struct Catalog {
    #[command(flatten)]
    wanted: batch::Catalog,

    /// Write every file, even if nothing has changed
    #[arg(long)]
    force: bool,
}

impl Catalog {
    pub(super) fn run(self, matches: &ArgMatches, console: Console) -> Result<()> {
        let (started, workshop) = (Instant::now(), super::workshop());
        let mut options = Flags::typed(matches).options().map_err(Error::usage)?.locate()?;
        options.variants = matches.get_one("variants").copied().unwrap_or_default();
        let (exhibits, tasks) = self.wanted.tasks(&options, workshop)?;
        let records = Records::new(self.wanted.out_dir.clone(), &[], self.force);
        let outcomes = run_all(&tasks, workshop, &records, console);
        workshop.cleanup.finish();
        write_json(
            &self.wanted.out_dir.join("index.json"),
            &self.wanted.index(&exhibits, &tasks, &outcomes),
        )?;

        let is_blank = |outcome: &Outcome| matches!(outcome, Outcome::Failed(report, error) if error.kind() == ErrorKind::NothingToDraw && report.warnings.is_empty());
        let (blank, results): (Vec<_>, Vec<_>) =
            tasks.iter().zip(outcomes).partition(|(_, outcome)| is_blank(outcome));
        conclude(&results, &self.wanted.out_dir, started, console)?;
        if !blank.is_empty() {
            console
                .detail(&format!("left out, with nothing to draw: {}", counted(blank.len() as u64, "job")));
        }
        Ok(())
    }
}

/// Makes the first variant the default, so that a plant stands in the middle of its block.
fn centred(arg: clap::Arg) -> clap::Arg {
    if arg.get_id() == "variants" { arg.default_value("first") } else { arg }
}
