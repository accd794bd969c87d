//! Many exports in one run, which share their packs and baked states, and fail one by one.

mod catalog;
mod finding;
mod flags;
mod manifest;
mod planning;
mod record;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::{Value as Json, json};

pub(crate) use catalog::Catalog;
pub(crate) use flags::Flags;
pub(crate) use planning::{Plan, Planned};
pub(crate) use record::Records;

use crate::diagnostics::{Error, ErrorKind, Result};
use crate::export::{self, Job, Options, Report, Workshop};
use crate::file::path::identity;
use crate::output::{self, Scale};

/// An export that has yet to run.
pub(crate) struct Task {
    pub(crate) options: Options,
    /// As in [`Job`].
    list: Option<String>,
    scale: Scale,
    shows_held_liquid: bool,
}

pub(crate) enum Outcome {
    Built(Report),
    /// Nothing has changed since the run that gave this report.
    Skipped(Json),
    Failed(Report, Error),
}

/// How many tasks had each outcome.
#[derive(Default, Serialize)]
pub(crate) struct Tally {
    pub(crate) built: u64,
    pub(crate) skipped: u64,
    pub(crate) failed: u64,
}

impl Task {
    fn new(options: Options) -> Self {
        Self { options, list: None, scale: Scale::Fitted, shows_held_liquid: true }
    }

    /// What messages call it.
    pub(crate) fn label(&self) -> String {
        self.options.inputs.first().unwrap_or(&self.options.output).display().to_string()
    }

    fn outputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.options.outputs()
    }

    fn run(&self, workshop: &Workshop, records: &Records) -> Outcome {
        if let Some(report) = records.current(self, workshop) {
            return Outcome::Skipped(report);
        }
        let mut job = Job::new(&self.options);
        job.list = self.list.as_deref();
        job.scale = self.scale;
        job.shows_held_liquid = self.shows_held_liquid;
        job.log = records.start_log(&self.options, workshop);
        match job.run(workshop).and_then(|()| records.keep(self, &job, workshop)) {
            Ok(()) => Outcome::Built(job.report),
            Err(error) => Outcome::Failed(job.report, error),
        }
    }
}

/// Refuses, before any work, tasks whose options make no sense or that would write the same file.
fn vet(tasks: &[Task], report: Option<&Path>) -> Result<()> {
    let mut writers = FxHashMap::default();
    for task in tasks {
        task.options.check().map_err(|error| {
            error
                .into_fault()
                .at(format!("the job for {}", task.options.output.display()))
                .error(ErrorKind::Usage)
        })?;
        for path in task.outputs() {
            if let Some(other) = writers.insert(identity(path), task) {
                let inputs = |task: &Task| {
                    task.options
                        .inputs
                        .first()
                        .map(|input| format!(" for {}", input.display()))
                        .unwrap_or_default()
                };
                let message = format!(
                    "two jobs would write {}: one{} and one{}",
                    path.display(),
                    inputs(other),
                    inputs(task)
                );
                return Err(Error::usage(message));
            }
        }
        report
            .into_iter()
            .try_for_each(|report| export::refuse_to_overwrite(report, task.options.paths_read()))?;
    }
    let is_split =
        |whole: PathBuf| writers.get(&identity(&whole)).is_some_and(|task| task.options.split.is_some());
    if let Some(path) =
        tasks.iter().flat_map(Task::outputs).find(|path| output::unsplit(path).is_some_and(is_split))
    {
        return Err(Error::usage(format!(
            "two jobs could write {}, one as a part of its split",
            path.display()
        )));
    }
    match report.filter(|report| writers.contains_key(&identity(report))) {
        Some(report) => {
            Err(Error::usage(format!("a job would write {}, which is the report", report.display())))
        }
        None => Ok(()),
    }
}

/// Gives each task's outcome, in order. `done` is called as each one ends.
pub(crate) fn run(
    tasks: &[Task],
    workshop: &Workshop,
    records: &Records,
    done: impl Fn() + Sync,
) -> Vec<Outcome> {
    // A job that fails removes the folders that it made, which another may be about to use. One
    // that cannot be made is reported by the jobs that need it.
    let folders: BTreeSet<_> = tasks
        .iter()
        .flat_map(Task::outputs)
        .filter_map(|path| path.parent())
        .chain([records.folder()])
        .collect();
    folders.into_iter().for_each(|folder| drop(std::fs::create_dir_all(folder)));

    // A thread that waits inside one job would take up another, so only one for each thread is on offer.
    let next = AtomicUsize::new(0);
    let work = |_| {
        let claimed = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        claimed.map_while(|index| Some((index, tasks.get(index)?.run(workshop, records)))).inspect(|_| done())
    };
    let mut outcomes: Vec<_> =
        (0..rayon::current_num_threads()).into_par_iter().flat_map_iter(work).collect();
    outcomes.sort_by_key(|(index, _)| *index);
    outcomes.into_iter().map(|(_, outcome)| outcome).collect()
}

impl Tally {
    pub(crate) fn of<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>) -> Self {
        let mut tally = Self::default();
        for outcome in outcomes {
            *match outcome {
                Outcome::Built(_) => &mut tally.built,
                Outcome::Skipped(_) => &mut tally.skipped,
                Outcome::Failed(..) => &mut tally.failed,
            } += 1;
        }
        tally
    }
}

/// The JSON of `--report`.
pub(crate) fn report(tasks: &[Task], outcomes: &[Outcome], removed: &[PathBuf]) -> Json {
    let job = |(task, outcome): (&Task, &Outcome)| {
        let (status, report) = match outcome {
            Outcome::Built(report) => ("built", report.with_error(None)),
            Outcome::Skipped(report) => ("skipped", report.clone()),
            Outcome::Failed(report, error) => ("failed", report.with_error(Some(error))),
        };
        let inputs: Vec<_> = task.options.inputs.iter().map(|path| path.to_string_lossy()).collect();
        let mut job =
            json!({ "inputs": inputs, "output": task.options.output.to_string_lossy(), "status": status });
        report
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(key, _)| *key != "version")
            .for_each(|(key, value)| job[key] = value.clone());
        job
    };
    let Tally { built, skipped, failed } = Tally::of(outcomes);
    let removed: Vec<_> = removed.iter().map(|path| path.to_string_lossy()).collect();
    json!({ "version": 1, "built": built, "skipped": skipped, "failed": failed, "removed": removed, "jobs": Vec::from_iter(tasks.iter().zip(outcomes).map(job)) })
}
