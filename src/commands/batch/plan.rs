//! From what `batch` was given to its jobs.

use std::path::{Path, PathBuf};

use clap::Args;

use super::manifest::{BatchManifest, ManifestJob};
use super::naming::NamedInput;
use super::{ExportFlags, drop_unusable_flags, in_formats, refuse_conflicts, search};
use crate::diagnostics::{Error, ErrorKind, Fault, Result};
use crate::export::{self, ExportJob, Options, Shard};
use crate::file::path::has_extension;
use crate::output::OutputFormat;

const DEFAULT_NAME: &str = "{dir}/{stem}";

#[derive(Args)]
pub(crate) struct BatchRequest {
    /// Files, worlds, folders to search and quoted globs; or one manifest, ending in .toml
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,

    /// The folder to write into [default for a manifest: its `out-dir`, else its folder]
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,

    /// What to write for each input, such as glb,png [default: glb]
    #[arg(long, value_enum, ignore_case = true, value_delimiter = ',')]
    format: Vec<OutputFormat>,

    /// Each output's path, made from {dir}, {stem}, {ext} and {format} [default: {dir}/{stem}]
    #[arg(long, value_name = "TEMPLATE")]
    name: Option<String>,

    /// Run only the I-th of N shares of the jobs
    #[arg(long = "shard", value_name = "I/N")]
    share: Option<Shard>,
}

pub(crate) struct BatchPlan {
    pub(crate) out_dir: PathBuf,
    /// This shard's.
    pub(crate) jobs: Vec<ExportJob>,
    /// Those of all the shards.
    pub(crate) outputs: Vec<PathBuf>,
}

/// Turns inputs, or the jobs of a manifest, into the options of each export.
struct JobPlanner<'a> {
    request: &'a BatchRequest,
    /// Those on the command line, which win over a manifest's.
    flags: &'a ExportFlags,
    out_dir: &'a Path,
    /// What searches pass over.
    ignored: Vec<&'a Path>,
}

impl BatchRequest {
    /// The arguments that stand for whatever inputs there are: folders, globs and manifests.
    pub(crate) fn searches(&self) -> Vec<PathBuf> {
        let is_search =
            |path: &&PathBuf| is_manifest(path) || path.is_dir() || search::is_glob(path);
        self.inputs.iter().filter(is_search).cloned().collect()
    }

    /// `report` is never taken for an input.
    pub(crate) fn plan(&self, flags: &ExportFlags, report: Option<&Path>) -> Result<BatchPlan> {
        let manifest = self.read_manifest()?;
        let manifest_dir = manifest.as_ref().map(|manifest| &manifest.out_dir);
        let Some(out_dir) = self.out_dir.as_ref().or(manifest_dir) else {
            return Err(Error::usage("give --out-dir, the folder to write into"));
        };
        let ignored = report.into_iter().chain([out_dir.as_path()]).collect();
        let planner = JobPlanner {
            request: self,
            flags,
            out_dir,
            ignored,
        };
        let mut all = match &manifest {
            Some(manifest) => planner.of_manifest(manifest)?,
            None => planner.of_arguments()?,
        };
        drop_unusable_flags(all.iter_mut().collect());

        let located = all
            .into_iter()
            .map(|options| options.locate().map(ExportJob::new));
        let jobs = located.collect::<Result<Vec<_>>>()?;
        refuse_conflicts(&jobs, report)?;
        if let Some(report) = report {
            export::refuse_to_overwrite(report, &self.inputs)?;
        }
        let outputs = jobs
            .iter()
            .flat_map(|job| job.options.outputs())
            .cloned()
            .collect();
        Ok(BatchPlan {
            out_dir: out_dir.clone(),
            jobs: self.own_share(jobs),
            outputs,
        })
    }

    fn read_manifest(&self) -> Result<Option<BatchManifest>> {
        match &self.inputs[..] {
            [path] if is_manifest(path) => BatchManifest::read(path).map(Some),
            inputs if inputs.iter().any(|path| is_manifest(path)) => {
                Err(Error::usage("a manifest must be the only input"))
            }
            _ => Ok(None),
        }
    }

    fn own_share(&self, jobs: Vec<ExportJob>) -> Vec<ExportJob> {
        let Some(share) = self.share else { return jobs };
        let own = jobs
            .into_iter()
            .enumerate()
            .filter(|(index, _)| share.takes(*index));
        own.map(|(_, job)| job).collect()
    }
}

fn is_manifest(path: &Path) -> bool {
    has_extension(path, &["toml"])
}

impl JobPlanner<'_> {
    fn of_arguments(&self) -> Result<Vec<Options>> {
        let inputs = search::find(&self.request.inputs, &self.ignored)?;
        let options = self.flags.options().map_err(Error::usage)?;
        let jobs = self.for_each_input(&inputs, &ManifestJob::default(), &options);
        jobs.map_err(|fault| fault.error(ErrorKind::Usage))
    }

    fn of_manifest(&self, manifest: &BatchManifest) -> Result<Vec<Options>> {
        let mut all = Vec::new();
        for job in &manifest.jobs {
            let in_manifest =
                |fault: Fault| fault.because_of(&job.place).error(ErrorKind::BadInput);
            all.extend(self.of_manifest_job(job).map_err(in_manifest)?);
        }
        Ok(all)
    }

    /// A job's inputs are layers of one scene, unless it has just one and names no output.
    fn of_manifest_job(&self, job: &ManifestJob) -> Result<Vec<Options>, Fault> {
        let mut options = job
            .flags
            .clone()
            .under(self.flags)
            .options()
            .map_err(Fault::new)?;
        options.preview = job.preview.as_ref().map(|path| self.out_dir.join(path));
        match (&job.inputs[..], &job.output) {
            ([], _) if options.blocks.is_empty() => {
                Err(Fault::new("a job needs an `input` or a `block`"))
            }
            ([], None) => Err(Fault::new("a job with no `input` needs an `output`")),
            (_, Some(output)) => self.with_output(job, output, options),
            ([_], None) => {
                let inputs = search::find(&job.inputs, &self.ignored).map_err(Error::into_fault)?;
                self.for_each_input(&inputs, job, &options)
            }
            ([first, ..], None) => {
                let mut exports =
                    self.for_each_input(&[NamedInput::alone(first)], job, &options)?;
                for export in &mut exports {
                    export.inputs = job.inputs.clone();
                }
                Ok(exports)
            }
        }
    }

    fn with_output(
        &self,
        job: &ManifestJob,
        output: &Path,
        mut options: Options,
    ) -> Result<Vec<Options>, Fault> {
        if job.inputs.iter().any(|input| search::is_glob(input)) {
            return Err(Fault::new(
                "a glob makes a job for each match, so it takes a `name` and no `output`",
            ));
        }
        options.inputs = job.inputs.clone();
        let output = self.out_dir.join(output);
        if OutputFormat::of(&output).is_ok() {
            return Ok(vec![Options { output, ..options }]);
        }
        if output.extension().is_some() {
            return Err(Fault::new(
                "an `output` ends in .glb, .gltf, .obj or .png, or has no extension and gets each `format`",
            ));
        }
        in_formats(&options, self.formats(job), |extension| {
            Ok(output.with_extension(extension))
        })
    }

    fn for_each_input(
        &self,
        inputs: &[NamedInput],
        job: &ManifestJob,
        options: &Options,
    ) -> Result<Vec<Options>, Fault> {
        let template = self
            .request
            .name
            .as_deref()
            .or(job.name.as_deref())
            .unwrap_or(DEFAULT_NAME);
        let mut exports = Vec::new();
        for input in inputs {
            let options = Options {
                inputs: vec![input.path.clone()],
                ..options.clone()
            };
            let path_for = |extension: &str| {
                input
                    .output(template, extension)
                    .map(|name| self.out_dir.join(name))
            };
            exports.extend(in_formats(&options, self.formats(job), path_for)?);
        }
        Ok(exports)
    }

    fn formats<'a>(&'a self, job: &'a ManifestJob) -> &'a [OutputFormat] {
        if self.request.format.is_empty() {
            &job.formats
        } else {
            &self.request.format
        }
    }
}
