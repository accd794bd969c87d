//! `blockbake batch`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use clap::{ArgMatches, Args};

use super::console::{Console, write_json};
use super::jobs::{conclude, merged_warnings, run_with_progress};
use crate::commands::batch::{self, BatchPlan, BatchRequest, BuildRecords, ExportFlags};

/// The flags of `export` that name one job's own files.
const NOT_SHARED: [&str; 4] = ["output", "block", "preview", "shard"];

const EXAMPLES: &str = "\
Examples:
  blockbake batch 'builds/*.schem' --out-dir dist
  blockbake batch builds --out-dir dist --format glb,png --name '{format}/{stem}'
  blockbake batch jobs.toml --report report.json";

/// Export many inputs, skipping those that have not changed
#[derive(Args)]
#[command(after_help = EXAMPLES, args = ExportFlags::args(|name| !NOT_SHARED.contains(&name)))]
pub(super) struct BatchCommand {
    #[command(flatten)]
    request: BatchRequest,

    /// Run every job, even if nothing has changed
    #[arg(long)]
    force: bool,

    /// Keep the outputs of inputs that have been deleted
    #[arg(long)]
    keep_orphans: bool,

    /// Write each job's report as JSON; `-` is standard output
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
}

impl BatchCommand {
    pub(super) fn run(self, matches: &ArgMatches, console: Console) -> Result<()> {
        let started = Instant::now();
        let BatchPlan {
            out_dir,
            jobs,
            outputs,
        } = self
            .request
            .plan(&ExportFlags::typed(matches), self.report.as_deref())?;
        let cache = super::export_cache();
        let records = BuildRecords::new(out_dir.clone(), &self.request.searches(), self.force);
        let outcomes = run_with_progress(&jobs, cache, &records, console);

        let removed = if self.keep_orphans {
            Vec::new()
        } else {
            records.remove_orphans(&outputs, &cache.cleanup)
        };
        cache.cleanup.finish();
        for path in &removed {
            console.done(
                "Removed",
                &format!("{}, whose input is gone", path.display()),
            );
        }
        if let Some(path) = &self.report {
            write_json(path, &batch::report(&jobs, &outcomes, &removed))?;
        }
        let results: Vec<_> = jobs.iter().zip(&outcomes).collect();
        conclude(
            &results,
            &merged_warnings(&results),
            &out_dir,
            started,
            console,
        )
    }
}
