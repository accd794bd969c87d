//! `blockbake completions` and `blockbake man`: the command line's description of itself.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Args, Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man as Page;

use super::Cli;
use super::console::{Console, counted, print_to_stdout};
use crate::diagnostics::{Error, suggestion};
use crate::output;

const COMPLETIONS_EXAMPLES: &str = "\
Examples:
  blockbake completions bash > ~/.local/share/bash-completion/completions/blockbake
  blockbake completions fish > ~/.config/fish/completions/blockbake.fish";

const MAN_EXAMPLES: &str = "\
Examples:
  blockbake man export | man -l -
  blockbake man --out-dir ~/.local/share/man/man1";

/// Print a script that lets a shell complete commands and flags
#[derive(Args)]
#[command(after_help = COMPLETIONS_EXAMPLES)]
pub(super) struct CompletionsCommand {
    /// The shell that will run it
    shell: Shell,
}

/// Print a man page, or write them all
#[derive(Args)]
#[command(after_help = MAN_EXAMPLES)]
pub(super) struct ManCommand {
    /// The command whose page to print [default: the program's own page]
    #[arg(value_name = "COMMAND")]
    words: Vec<String>,

    /// Write the page of every command to this folder
    #[arg(long, value_name = "DIR", conflicts_with = "words")]
    out_dir: Option<PathBuf>,
}

impl CompletionsCommand {
    pub(super) fn run(self) -> Result<()> {
        // The generator panics if it cannot write, as to a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "blockbake", &mut script);
        Ok(print_to_stdout(
            String::from_utf8_lossy(&script).trim_end(),
        )?)
    }
}

impl ManCommand {
    pub(super) fn run(self, console: Console) -> Result<()> {
        let mut program = Cli::command().disable_help_subcommand(true);
        program.build();
        if let Some(folder) = &self.out_dir {
            console.done("Wrote", &counted(write_pages(&program, folder)?, "page"));
            return Ok(());
        }
        let mut command = &program;
        for word in &self.words {
            command = command.find_subcommand(word).ok_or_else(|| {
                let hint = suggestion(word, command.get_subcommands().map(Command::get_name));
                Error::usage(format!("there is no command `{word}`{hint}"))
            })?;
        }
        let (_, text) = render(command);
        Ok(print_to_stdout(text.trim_end())?)
    }
}

/// Returns how many were written.
fn write_pages(command: &Command, folder: &Path) -> Result<u64> {
    let (name, text) = render(command);
    output::write_whole(&folder.join(name), text.as_bytes())?;
    let mut count = 1;
    for subcommand in command.get_subcommands() {
        count += write_pages(subcommand, folder)?;
    }
    Ok(count)
}

/// The page's file name and its text.
fn render(command: &Command) -> (String, String) {
    let page = Page::new(command.clone()).source(concat!("blockbake ", env!("CARGO_PKG_VERSION")));
    let mut text = Vec::new();
    page.render(&mut text)
        .expect("a vector takes all that is written");
    // All that follows a command's options is its examples, whose lines must stay apart.
    let text =
        String::from_utf8_lossy(&text).replace(".SH EXTRA\nExamples:\n", ".SH EXAMPLES\n.nf\n");
    (page.get_filename(), text)
}
