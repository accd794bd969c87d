//! Printing. Standard output carries only what was asked for; the rest goes to standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use anstyle::{AnsiColor, Style};
use clap::Args;
use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::diagnostics::{Error, ErrorKind, Result, Warning, printable};

const ERROR: Style = AnsiColor::Red.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();
const DONE: Style = AnsiColor::Green.on_default().bold();
/// How many warnings of one code are printed without `-v`.
const WARNINGS_SHOWN: usize = 10;

#[derive(Args, Clone, Copy)]
pub(super) struct Console {
    /// Print only errors
    #[arg(short, long, global = true, conflicts_with = "verbose", help_heading = "General")]
    quiet: bool,

    /// Print every warning, file and count
    #[arg(short, long, global = true, help_heading = "General")]
    pub(super) verbose: bool,
}

impl Console {
    /// The same console, but never quiet: for what explains a failure.
    pub(super) fn insisting(self) -> Self {
        Self { quiet: false, ..self }
    }

    fn say(self, line: impl Display) {
        if !self.quiet {
            // With standard error gone there is nobody left to tell.
            let _ = writeln!(anstream::stderr(), "{line}");
        }
    }

    pub(super) fn error(self, error: &anyhow::Error) {
        let is_damage = super::kind_of(error) == Some(ErrorKind::DamagedChunk);
        let help = if is_damage { "\n  --keep-going skips damaged chunks" } else { "" };
        self.insisting().say(format_args!("{ERROR}error:{ERROR:#} {error:#}{help}"));
    }

    /// The error of one job among many.
    pub(super) fn failure(self, job: &str, error: &Error) {
        let code = serde_json::json!(error.kind());
        let code = code.as_str().unwrap_or_default();
        self.insisting().say(format_args!("{ERROR}error[{code}]:{ERROR:#} {}: {error}", printable(job)));
    }

    pub(super) fn warnings(self, warnings: &[Warning]) {
        self.list(WARNING, "warning", warnings);
    }

    /// Faults that fail a check.
    pub(super) fn errors(self, errors: &[Warning]) {
        Self { quiet: false, verbose: true }.list(ERROR, "error", errors);
    }

    fn list(self, style: Style, kind: &str, warnings: &[Warning]) {
        for group in warnings.chunk_by(|a, b| a.code == b.code) {
            let limit = if self.verbose { usize::MAX } else { WARNINGS_SHOWN };
            let (shown, rest) = group.split_at(group.len().min(limit));
            for Warning { code, count, message, .. } in shown {
                let times = if *count > 1 { format!(" ({} times)", HumanCount(*count)) } else { String::new() };
                let (first_line, other_lines) = message.split_at(message.find('\n').unwrap_or(message.len()));
                self.say(format_args!("{style}{kind}[{code}]:{style:#} {first_line}{times}{other_lines}"));
            }
            if let [Warning { code, .. }, ..] = rest {
                self.say(format_args!(
                    "{style}{kind}[{code}]:{style:#} and {} more; -v lists them",
                    rest.len()
                ));
            }
        }
    }

    pub(super) fn done(self, verb: &str, what: &str) {
        self.say(format_args!("{DONE}{verb}{DONE:#} {}", printable(what)));
    }

    pub(super) fn detail(self, line: &str) {
        self.say(format_args!("  {}", printable(line)));
    }

    /// A bar that is drawn only on a terminal, and disappears when dropped.
    pub(super) fn progress_bar(self, unit: &str) -> ProgressBar {
        let target = if self.quiet { ProgressDrawTarget::hidden() } else { ProgressDrawTarget::stderr() };
        let style = ProgressStyle::with_template(&format!(
            "{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left"
        ));
        ProgressBar::with_draw_target(None, target).with_style(style.expect("the template is valid"))
    }
}

/// Writes a line to standard output. A reader that has had enough, such as `head`, is no error.
pub(super) fn answer(text: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(ErrorKind::CannotWrite, format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// `-` is standard output.
pub(super) fn write_json(path: &Path, value: &impl serde::Serialize) -> Result<()> {
    if path == Path::new("-") {
        answer(to_json(value))
    } else {
        crate::output::write_whole(path, (to_json(value) + "\n").as_bytes())
    }
}

pub(super) fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("our types have only strings as keys")
}

/// "1 block", "2,048 blocks".
pub(super) fn counted(count: u64, noun: &str) -> String {
    match (count, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{} {stem}ies", HumanCount(count)),
        (_, None) => format!("{} {noun}s", HumanCount(count)),
    }
}

pub(super) fn coordinates([x, y, z]: [i32; 3]) -> String {
    format!("{x},{y},{z}")
}
