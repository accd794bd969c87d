//! The command that would have worked, for one that is nearly right.

use std::ffi::OsString;
use std::path::Path;

use clap::error::{ContextKind, ContextValue, ErrorKind};

use crate::diagnostics::printable;
use crate::file::path::absolute;
use crate::output::OutputFormat;

/// What people type for `export`.
const EXPORT_VERBS: [&str; 6] = ["export", "convert", "render", "bake", "build", "run"];

/// Adds a tip to the error for a command line that lacks `export`, or lacks `-o`.
pub(super) fn with_hint(mut error: clap::Error, arguments: &[OsString]) -> clap::Error {
    let words: Vec<_> = arguments
        .iter()
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    if let Some(command) = corrected_command(error.kind(), &words) {
        error.remove(ContextKind::SuggestedSubcommand);
        let tip = format!("to export it, run: {}", printable(&command));
        error.insert(
            ContextKind::Suggested,
            ContextValue::StyledStrs(vec![tip.into()]),
        );
    }
    error
}

fn corrected_command(kind: ErrorKind, words: &[String]) -> Option<String> {
    let (first, rest) = words.split_first()?;
    let has_verb = EXPORT_VERBS.contains(&first.as_str());
    let names_file = first.contains(['.', '/', ' ']) || Path::new(first).exists();
    let is_meant_as_export = match kind {
        ErrorKind::InvalidSubcommand => has_verb || names_file,
        ErrorKind::MissingRequiredArgument => has_verb && !has_output(words),
        _ => false,
    };
    if !is_meant_as_export {
        return None;
    }
    let arguments = if has_verb { rest } else { words };
    export_command(arguments.to_vec())
}

fn has_output(words: &[String]) -> bool {
    words
        .iter()
        .any(|word| word.starts_with("-o") || word.starts_with("--output"))
}

fn export_command(mut words: Vec<String>) -> Option<String> {
    let first = words.first()?.clone();
    if !has_output(&words) {
        match find_output_file(&words) {
            Some(at) => words.insert(at, "-o".into()),
            None => words.extend(["-o".into(), default_output_name(&first)]),
        }
    }
    let quoted: Vec<_> = words.iter().map(|word| shell_quote(word)).collect();
    Some(format!("blockbake export {}", quoted.join(" ")))
}

/// The index of the first word, after the input, that looks like the file to write.
fn find_output_file(words: &[String]) -> Option<usize> {
    (1..words.len()).find(|&at| {
        let is_preview = words[at - 1] == "--preview";
        !is_preview && OutputFormat::of(Path::new(&words[at])).is_ok()
    })
}

fn default_output_name(input: &str) -> String {
    match absolute(Path::new(input)).file_stem() {
        Some(stem) if !input.starts_with('-') => format!("{}.glb", stem.to_string_lossy()),
        _ => "model.glb".into(),
    }
}

fn shell_quote(word: &str) -> String {
    let is_plain = word
        .chars()
        .all(|letter| letter.is_alphanumeric() || "-_./,:=\\".contains(letter));
    if is_plain {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
