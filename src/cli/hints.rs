//! The command that would have worked, for one that is nearly right.

use std::ffi::OsString;
use std::path::Path;

use clap::error::{ContextKind, ContextValue, ErrorKind};

use crate::diagnostics::printable;
use crate::file::path::absolute;
use crate::output::OutputFormat;

/// What people type for `export`.
const VERBS: [&str; 6] = ["export", "convert", "render", "bake", "build", "run"];

/// Adds a tip to the error for a command line that lacks `export`, or lacks `-o`.
pub(super) fn with_hint(mut error: clap::Error, arguments: &[OsString]) -> clap::Error {
    let words: Vec<_> = arguments.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let has_verb = words.first().is_some_and(|first| VERBS.contains(&first.as_str()));
    let names_file =
        words.first().is_some_and(|first| first.contains(['.', '/', ' ']) || Path::new(first).exists());
    let applies = match error.kind() {
        ErrorKind::InvalidSubcommand => has_verb || names_file,
        ErrorKind::MissingRequiredArgument => has_verb && !has_output(&words),
        _ => false,
    };
    if applies && let Some(command) = export_command(words[usize::from(has_verb)..].to_vec()) {
        error.remove(ContextKind::SuggestedSubcommand);
        let tip = format!("to export it, run: {}", printable(&command));
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

fn has_output(words: &[String]) -> bool {
    words.iter().any(|word| word.starts_with("-o") || word.starts_with("--output"))
}

fn export_command(mut words: Vec<String>) -> Option<String> {
    let first = words.first()?.clone();
    if !has_output(&words) {
        let is_output =
            |at: &usize| OutputFormat::of(Path::new(&words[*at])).is_ok() && words[at - 1] != "--preview";
        match (1..words.len()).find(is_output) {
            Some(at) => words.insert(at, "-o".into()),
            None => words.extend(["-o".into(), output_for(&first)]),
        }
    }
    let quoted: Vec<_> = words.iter().map(|word| quote(word)).collect();
    Some(format!("blockbake export {}", quoted.join(" ")))
}

fn output_for(input: &str) -> String {
    let path = absolute(Path::new(input));
    let stem = path.file_stem().filter(|_| !input.starts_with('-'));
    format!("{}.glb", stem.map_or("model".into(), |stem| stem.to_string_lossy()))
}

fn quote(word: &str) -> String {
    let is_plain = word.chars().all(|letter| letter.is_alphanumeric() || "-_./,:=\\".contains(letter));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
