//! From what `batch` was given to its tasks.

use std::path::{Path, PathBuf};

use clap::Args;

use super::finding::{self, Found};
use super::manifest::{Entry, Manifest};
use super::{Flags, Task, vet};
use crate::diagnostics::{Error, ErrorKind, Fault, Result};
use crate::export::{self, Options, Shard};
use crate::file::path::has_extension;
use crate::output::Format;

const DEFAULT_NAME: &str = "{dir}/{stem}";

#[derive(Args)]
pub(crate) struct Plan {
    /// Files, worlds, folders to search and quoted globs; or one manifest, ending in .toml
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,

    /// The folder to write into [default for a manifest: its `out-dir`, else its folder]
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,

    /// What to write for each input, such as glb,png [default: glb]
    #[arg(long, value_enum, ignore_case = true, value_delimiter = ',')]
    format: Vec<Format>,

    /// Each output's path, made from {dir}, {stem}, {ext} and {format} [default: {dir}/{stem}]
    #[arg(long, value_name = "TEMPLATE")]
    name: Option<String>,

    /// Run only the I-th of N shares of the jobs
    #[arg(long = "shard", value_name = "I/N")]
    share: Option<Shard>,
}

pub(crate) struct Planned {
    pub(crate) out_dir: PathBuf,
    /// This shard's.
    pub(crate) tasks: Vec<Task>,
    /// Those of all the shards.
    pub(crate) outputs: Vec<PathBuf>,
}

impl Plan {
    /// The arguments that stand for whatever inputs there are: folders, globs and manifests.
    pub(crate) fn searches(&self) -> Vec<PathBuf> {
        let is_search =
            |path: &&PathBuf| has_extension(path, &["toml"]) || path.is_dir() || finding::is_glob(path);
        self.inputs.iter().filter(is_search).cloned().collect()
    }

    /// `report` is never taken for an input.
    pub(crate) fn tasks(&self, typed: &Flags, report: Option<&Path>) -> Result<Planned> {
        let is_manifest = |path: &PathBuf| has_extension(path, &["toml"]);
        let (out_dir, entries) = match &self.inputs[..] {
            [path] if is_manifest(path) => {
                let manifest = Manifest::read(path)?;
                (self.out_dir.clone().unwrap_or(manifest.out_dir), manifest.jobs)
            }
            inputs if inputs.iter().any(is_manifest) => {
                return Err(Error::usage("a manifest must be the only input"));
            }
            _ => (
                self.out_dir
                    .clone()
                    .ok_or_else(|| Error::usage("give --out-dir, the folder to write into"))?,
                Vec::new(),
            ),
        };
        let ignored: Vec<_> = report.into_iter().chain([&*out_dir]).collect();
        let mut all = Vec::new();
        if entries.is_empty() {
            let found = finding::find(&self.inputs, &ignored)?;
            all = self
                .for_each_input(&found, &Entry::default(), &typed.options().map_err(Error::usage)?, &out_dir)
                .map_err(Error::usage)?;
        }
        for entry in &entries {
            let jobs = self.of_entry(entry, typed, &out_dir, &ignored);
            all.extend(jobs.map_err(|fault| fault.because_of(&entry.place).error(ErrorKind::BadInput))?);
        }
        drop_needless(all.iter_mut().collect());
        let tasks: Vec<_> =
            all.into_iter().map(|options| options.locate().map(Task::new)).collect::<Result<_>>()?;
        let outputs = tasks.iter().flat_map(Task::outputs).cloned().collect();
        vet(&tasks, report)?;
        report.into_iter().try_for_each(|report| export::refuse_to_overwrite(report, &self.inputs))?;
        let ours = tasks
            .into_iter()
            .enumerate()
            .filter(|(index, _)| self.share.is_none_or(|share| share.takes(*index)));
        Ok(Planned { out_dir, tasks: ours.map(|(_, task)| task).collect(), outputs })
    }

    /// An entry's inputs are layers of one scene, unless it has just one and names no output.
    fn of_entry(
        &self,
        entry: &Entry,
        typed: &Flags,
        out_dir: &Path,
        ignored: &[&Path],
    ) -> Result<Vec<Options>, Fault> {
        let mut options = entry.flags.clone().under(typed).options().map_err(Fault::new)?;
        options.preview = entry.preview.as_ref().map(|path| out_dir.join(path));
        match (&entry.inputs[..], &entry.output) {
            ([], _) if options.blocks.is_empty() => Err(Fault::new("a job needs an `input` or a `block`")),
            ([], None) => Err(Fault::new("a job with no `input` needs an `output`")),
            (inputs, Some(_)) if inputs.iter().any(|input| finding::is_glob(input)) => {
                Err(Fault::new("a glob makes a job for each match, so it takes a `name` and no `output`"))
            }
            (inputs, Some(output)) => {
                options.inputs = inputs.into();
                let output = out_dir.join(output);
                if Format::of(&output).is_ok() {
                    return Ok(vec![Options { output, ..options }]);
                }
                let stem = output.extension().is_none().then_some(&output).ok_or_else(|| Fault::new("an `output` ends in .glb, .gltf, .obj or .png, or has no extension and gets each `format`"))?;
                in_formats(&options, self.formats(entry), |format| Ok(stem.with_extension(format)))
                    .map_err(Fault::new)
            }
            ([_], None) => {
                let found = finding::find(&entry.inputs, ignored).map_err(Error::into_fault)?;
                self.for_each_input(&found, entry, &options, out_dir).map_err(Fault::new)
            }
            (inputs @ [first, ..], None) => {
                let jobs = self
                    .for_each_input(&[Found::alone(first)], entry, &options, out_dir)
                    .map_err(Fault::new)?;
                Ok(jobs.into_iter().map(|job| Options { inputs: inputs.into(), ..job }).collect())
            }
        }
    }

    fn for_each_input(
        &self,
        found: &[Found],
        entry: &Entry,
        options: &Options,
        out_dir: &Path,
    ) -> Result<Vec<Options>, String> {
        let (template, mut jobs) =
            (self.name.as_deref().or(entry.name.as_deref()).unwrap_or(DEFAULT_NAME), Vec::new());
        for input in found {
            let options = Options { inputs: vec![input.path.clone()], ..options.clone() };
            jobs.extend(in_formats(&options, self.formats(entry), |format| {
                Ok(out_dir.join(input.output(template, format)?))
            })?);
        }
        Ok(jobs)
    }

    fn formats<'a>(&'a self, entry: &'a Entry) -> &'a [Format] {
        if self.format.is_empty() { &entry.formats } else { &self.format }
    }
}

/// A job for each format, or for GLB if there are none. A picture is the first model's preview, so
/// that one meshing gives both. `path` is given each extension.
pub(super) fn in_formats(
    options: &Options,
    formats: &[Format],
    path: impl Fn(&str) -> Result<PathBuf, String>,
) -> Result<Vec<Options>, String> {
    let mut formats = if formats.is_empty() { vec![Format::Glb] } else { formats.to_vec() };
    formats.sort();
    formats.dedup();
    let (mut jobs, mut preview) = (Vec::<Options>::new(), options.preview.clone());
    for format in formats {
        let output = path(format.extension())?;
        match jobs.first_mut().filter(|first| format == Format::Png && first.preview.is_none()) {
            Some(first) => first.preview = Some(output),
            None => jobs.push(Options { output, preview: preview.take(), ..options.clone() }),
        }
    }
    Ok(jobs)
}

/// A flag for pictures, or for glTF, is a mistake only if no job at all can use it.
pub(super) fn drop_needless(jobs: Vec<&mut Options>) {
    let is =
        |job: &Options, formats: &[Format]| Format::of(&job.output).is_ok_and(|own| formats.contains(&own));
    let (draws, is_gltf) = (
        |job: &Options| job.preview.is_some() || is(job, &[Format::Png]),
        |job: &Options| is(job, &[Format::Glb, Format::Gltf]),
    );
    let (any_draws, any_gltf) = (jobs.iter().any(|job| draws(job)), jobs.iter().any(|job| is_gltf(job)));
    for job in jobs {
        if any_draws && !draws(job) {
            (job.view, job.size, job.background) = (None, None, None);
        }
        job.compress &= !any_gltf || is_gltf(job);
    }
}
