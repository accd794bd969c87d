//! What the output of each input is called.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::diagnostics::Fault;
use crate::file::path::absolute;

/// An input, with the values that it gives to the fields of a name's template.
pub(super) struct NamedInput {
    pub(super) path: PathBuf,
    /// Its folder, from the one that holds all the inputs.
    dir: PathBuf,
    /// Its name without the extension, unless another input in its folder would have the same.
    stem: String,
}

/// `inputs` has each path as it was found, by its absolute form. `root` holds them all.
pub(super) fn name_inputs(inputs: BTreeMap<PathBuf, PathBuf>, root: &Path) -> Vec<NamedInput> {
    let folded = |path: &Path| path.to_string_lossy().to_lowercase();
    let stems: Vec<_> = inputs
        .keys()
        .map(|whole| without_extension(whole))
        .collect();
    let mut uses = FxHashMap::<_, usize>::default();
    for stem in &stems {
        *uses.entry(folded(stem)).or_default() += 1;
    }
    let mut named = Vec::new();
    for ((whole, path), stem) in inputs.into_iter().zip(&stems) {
        let stem = if uses[&folded(stem)] > 1 {
            &whole
        } else {
            stem
        };
        let folder = whole.parent().unwrap_or(Path::new(""));
        let dir = plain_steps(folder.components().skip(root.components().count()));
        named.push(NamedInput {
            path,
            dir,
            stem: last_step(stem),
        });
    }
    named
}

fn without_extension(path: &Path) -> PathBuf {
    if path.is_dir() {
        path.into()
    } else {
        path.with_extension("")
    }
}

fn last_step(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}

/// Leaves out any root, drive or `.`.
fn plain_steps<'a>(steps: impl Iterator<Item = Component<'a>>) -> PathBuf {
    steps
        .filter(|step| matches!(step, Component::Normal(_)))
        .collect()
}

impl NamedInput {
    /// One input on its own.
    pub(super) fn alone(path: &Path) -> Self {
        let stem = last_step(&without_extension(&absolute(path)));
        Self {
            path: path.into(),
            dir: PathBuf::new(),
            stem,
        }
    }

    /// Where `template` puts this input's output, from the output folder.
    pub(super) fn output(&self, template: &str, format: &str) -> Result<PathBuf, Fault> {
        let mut name = self.fill(template, format)?;
        let has_extension = template.ends_with(".{format}")
            || template.to_lowercase().ends_with(&format!(".{format}"));
        if !has_extension {
            name = format!("{name}.{format}");
        }
        if Path::new(&name)
            .components()
            .any(|step| step == Component::ParentDir)
        {
            return Err(Fault::new(format!(
                "the name {name} leads out of the output folder"
            )));
        }
        Ok(plain_steps(Path::new(&name).components()))
    }

    fn fill(&self, template: &str, format: &str) -> Result<String, Fault> {
        let mut pieces = template.split('{');
        let mut name = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let Some((field, rest)) = piece.split_once('}') else {
                return Err(Fault::new("a `{` in the name is not closed"));
            };
            name += &self.field(field, format)?;
            name += rest;
        }
        Ok(name)
    }

    fn field<'a>(&'a self, field: &str, format: &'a str) -> Result<Cow<'a, str>, Fault> {
        match field {
            "dir" => Ok(self.dir.to_string_lossy()),
            "stem" => Ok(self.stem.as_str().into()),
            "ext" => Ok(self.path.extension().unwrap_or_default().to_string_lossy()),
            "format" => Ok(format.into()),
            _ => Err(Fault::new(format!(
                "a name may hold {{dir}}, {{stem}}, {{ext}} and {{format}}, but not {{{field}}}"
            ))),
        }
    }
}
