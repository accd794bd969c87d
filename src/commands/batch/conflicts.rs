//! Refusing, before any work, jobs whose options make no sense or that would write the same file.

use std::path::Path;

use rustc_hash::FxHashMap;

use crate::diagnostics::{Error, ErrorKind, Result};
use crate::export::{self, ExportJob, Options};
use crate::file::path::comparison_key;
use crate::output;

/// The job that writes each file, by the file's [`comparison_key`].
type JobsByOutput<'a> = FxHashMap<String, &'a Options>;

pub(in crate::commands) fn refuse_conflicts(
    jobs: &[ExportJob],
    report: Option<&Path>,
) -> Result<()> {
    let mut by_output = JobsByOutput::default();
    for ExportJob { options, .. } in jobs {
        options
            .checked_format()
            .map_err(|error| in_job(error, options))?;
        for path in options.outputs() {
            if let Some(other) = by_output.insert(comparison_key(path), options) {
                let (first, second) = (for_input(other), for_input(options));
                let message = format!(
                    "two jobs would write {}: one{first} and one{second}",
                    path.display()
                );
                return Err(Error::usage(message));
            }
        }
        if let Some(report) = report {
            export::refuse_to_overwrite(report, options.paths_read())?;
        }
    }
    let mut outputs = jobs.iter().flat_map(|job| job.options.outputs());
    if let Some(path) = outputs.find(|path| could_be_square(path, &by_output)) {
        let message = format!(
            "two jobs could write {}, one as a part of its split",
            path.display()
        );
        return Err(Error::usage(message));
    }
    if let Some(report) = report
        && by_output.contains_key(&comparison_key(report))
    {
        return Err(Error::usage(format!(
            "a job would write {}, which is the report",
            report.display()
        )));
    }
    Ok(())
}

fn in_job(error: Error, options: &Options) -> Error {
    let job = format!("the job for {}", options.output.display());
    error.into_fault().at(job).error(ErrorKind::Usage)
}

fn for_input(options: &Options) -> String {
    match options.inputs.first() {
        Some(input) => format!(" for {}", input.display()),
        None => String::new(),
    }
}

fn could_be_square(path: &Path, by_output: &JobsByOutput) -> bool {
    let Some(whole) = output::unsplit(path) else {
        return false;
    };
    by_output
        .get(&comparison_key(&whole))
        .is_some_and(|options| options.split.is_some())
}
