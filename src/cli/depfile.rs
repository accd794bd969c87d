//! `--depfile`: what an export read, as a rule for Make or Ninja.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::export::{Options, Report};
use crate::file::ReadDependency;
use crate::file::path::{folder_of, is_same_file};

/// `beside` are the other files that the command writes.
pub(super) fn rule(
    options: &Options,
    report: &Report,
    read: &[ReadDependency],
    beside: &[&PathBuf],
) -> String {
    let mut prerequisites: BTreeSet<_> = read.iter().filter_map(prerequisite).collect();
    // Writing into a folder changes it, which would leave the target for ever out of date.
    let written_into: Vec<_> = options
        .outputs()
        .chain(beside.iter().copied())
        .map(|path| folder_of(path))
        .collect();
    prerequisites.retain(|path| !written_into.iter().any(|folder| is_same_file(folder, path)));

    let mut text = format!("{}:", targets(options, report).join(" "));
    for path in &prerequisites {
        text += &format!(" \\\n  {}", word(path));
    }
    text += "\n";
    // With a rule of its own, a file that has since been removed does not stop Make.
    for path in &prerequisites {
        text += &format!("{}:\n", word(path));
    }
    text
}

/// A split export has no file of the output's own name, so each of its squares is a target.
fn targets(options: &Options, report: &Report) -> Vec<String> {
    let textures = options.output.with_file_name("textures");
    let is_main = |path: &&PathBuf| {
        path.extension() == options.output.extension() && !path.starts_with(&textures)
    };
    let main_files = report.files.iter().map(|file| &file.path).filter(is_main);
    let count = if options.split.is_some() {
        usize::MAX
    } else {
        1
    };
    main_files.take(count).map(|path| word(path)).collect()
}

/// A folder changes when a file is added to it, so it stands for those that were not there.
fn prerequisite(dependency: &ReadDependency) -> Option<&Path> {
    let (ReadDependency::File(path) | ReadDependency::Folder(path)) = dependency else {
        return None;
    };
    [path, folder_of(path)]
        .into_iter()
        .find(|path| path.exists())
}

fn word(path: &Path) -> String {
    let mut text = path.to_string_lossy();
    // To Make, a name that ends in a bracket is a member of an archive.
    if let Some(start) = text.strip_suffix(')') {
        text = if path.is_dir() {
            format!("{start})/.")
        } else {
            format!("{start}?")
        }
        .into();
    }
    text.replace('$', "$$")
        .replace('#', "\\#")
        .replace(' ', "\\ ")
        .replace(':', "\\:")
        // Make has no escape for these, but takes `?` for any letter.
        .replace(['\n', '\r', ';', '|', '%', '='], "?")
}
