//! `blockbake batch`, and what `catalog` shares with it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::{ArgMatches, Args};
use serde_json::json;

use super::console::{Console, counted, write_json};
use crate::batch::{self, Flags, Outcome, Plan, Planned, Records, Tally, Task};
use crate::diagnostics::{Error, ErrorKind, Result, Warning};
use crate::export::Workshop;

/// The flags of `export` that name one job's own files.
const NOT_SHARED: [&str; 4] = ["output", "block", "preview", "shard"];

const EXAMPLES: &str = "\
Examples:
  blockbake batch 'builds/*.schem' --out-dir dist
  blockbake batch builds --out-dir dist --format glb,png --name '{format}/{stem}'
  blockbake batch jobs.toml --report report.json";

/// Export many inputs, skipping those that have not changed
#[derive(Args)]
#[command(after_help = EXAMPLES, args = Flags::args(|name| !NOT_SHARED.contains(&name)))]
pub(super) struct Batch {
    #[command(flatten)]
    plan: Plan,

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

impl Batch {
    pub(super) fn run(self, matches: &ArgMatches, console: Console) -> Result<()> {
        let started = Instant::now();
        let Planned { out_dir, tasks, outputs } =
            self.plan.tasks(&Flags::typed(matches), self.report.as_deref())?;
        let (workshop, records) =
            (super::workshop(), Records::new(out_dir.clone(), &self.plan.searches(), self.force));
        let outcomes = run_all(&tasks, workshop, &records, console);
        let removed =
            if self.keep_orphans { Vec::new() } else { records.remove_orphans(&outputs, &workshop.cleanup) };
        workshop.cleanup.finish();
        for path in &removed {
            console.done("Removed", &format!("{}, whose input is gone", path.display()));
        }
        if let Some(path) = &self.report {
            write_json(path, &batch::report(&tasks, &outcomes, &removed))?;
        }
        conclude(&Vec::from_iter(tasks.iter().zip(outcomes)), &out_dir, started, console)
    }
}

pub(super) fn run_all(
    tasks: &[Task],
    workshop: &Workshop,
    records: &Records,
    console: Console,
) -> Vec<Outcome> {
    let bar = console.progress_bar("jobs");
    bar.set_length(tasks.len() as u64);
    let outcomes = batch::run(tasks, workshop, records, || bar.inc(1));
    bar.finish_and_clear();
    outcomes
}

/// Prints each warning once, then each failure, then the totals. Fails if any job did.
pub(super) fn conclude(
    results: &[(&Task, Outcome)],
    out_dir: &Path,
    started: Instant,
    console: Console,
) -> Result<()> {
    let mut warnings = BTreeMap::<_, (Warning, Vec<&Task>)>::new();
    for (task, outcome) in results {
        if let Outcome::Built(report) | Outcome::Failed(report, _) = outcome {
            for warning in &report.warnings {
                let (known, tasks) = warnings
                    .entry((warning.code, &warning.subject))
                    .or_insert_with(|| (Warning { count: 0, ..warning.clone() }, Vec::new()));
                known.count += warning.count;
                tasks.push(task);
            }
        }
    }
    let with_jobs = |(warning, tasks): (Warning, Vec<&Task>)| {
        let others = if tasks.len() > 1 {
            format!(" and {}", counted(tasks.len() as u64 - 1, "other job"))
        } else {
            String::new()
        };
        Warning {
            message: format!(
                "{}\n  in {}{others}",
                warning.message,
                crate::diagnostics::printable(&tasks[0].label())
            ),
            ..warning
        }
    };
    let Tally { built, skipped, failed } = Tally::of(results.iter().map(|(_, outcome)| outcome));
    (if failed > 0 { console.insisting() } else { console })
        .warnings(&Vec::from_iter(warnings.into_values().map(with_jobs)));
    for (task, outcome) in results {
        match outcome {
            Outcome::Failed(_, error) => {
                console.failure(&task.label(), json!(error.kind()).as_str().unwrap_or_default(), error)
            }
            Outcome::Built(_) if console.verbose => {
                console.done("Wrote", &task.options.output.to_string_lossy())
            }
            Outcome::Skipped(_) if console.verbose => {
                console.done("Skipped", &task.options.output.to_string_lossy())
            }
            _ => {}
        }
    }
    let place = if out_dir.as_os_str().is_empty() { Path::new(".") } else { out_dir }.display();
    let (jobs, seconds) = (counted(results.len() as u64, "job"), started.elapsed().as_secs_f32());
    console.done(
        "Finished",
        &format!("{jobs} in {seconds:.2} s, in {place}: {built} built, {skipped} unchanged, {failed} failed"),
    );
    if failed > 0 {
        Err(Error::new(ErrorKind::BadInput, format!("{failed} of {jobs} failed")))
    } else {
        Ok(())
    }
}
