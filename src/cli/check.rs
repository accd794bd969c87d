//! `blockbake check`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use super::console::{Console, counted, print_to_stdout, to_json};
use super::export::any_path;
use crate::commands::check::{self, CheckReport, CheckRequest, Severity};
use crate::diagnostics::{self, Warning, printable};
use crate::export::{Allowance, locate_pack};

const EXAMPLES: &str = "\
Examples:
  blockbake check my_pack
  blockbake check my_pack.zip --assets 26.2 --strict --allow unused-file
  blockbake check mod_support -p mod.jar --json";

/// Find the faults in resource packs and their builtins
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct CheckCommand {
    /// Folders, zips or jars; each is checked on top of those before it
    #[arg(required = true, value_name = "PACK")]
    checked: Vec<PathBuf>,

    /// The game's assets: a client jar, zip or folder, an installed or fetched version, `starter`
    /// or `none` [default: the newest release at hand]
    #[arg(long, env = "BLOCKBAKE_ASSETS", value_parser = any_path())]
    assets: Option<PathBuf>,

    /// A pack or mod that those depend on, which is not checked
    #[arg(short, long = "pack", value_name = "PATH")]
    packs: Vec<PathBuf>,

    /// Fail if there is any warning
    #[arg(long)]
    strict: bool,

    /// Drop the findings with this code, or only those about one subject
    #[arg(long, value_name = "CODE[:SUBJECT]")]
    allow: Vec<Allowance>,

    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
}

impl CheckCommand {
    pub(super) fn run(self, console: Console) -> Result<()> {
        let report = check::check(&CheckRequest {
            packs: &locate(&self.checked)?,
            below: &locate(&self.packs)?,
            assets: self.assets.as_deref(),
            allow: &self.allow,
        })?;
        let errors = shown(&report, Severity::Error, console);
        let warnings = shown(&report, Severity::Warning, console);
        if self.json {
            print_to_stdout(to_json(&report))?;
        } else {
            let for_warnings = if self.strict {
                console.never_quiet()
            } else {
                console
            };
            for_warnings.warnings(&warnings);
            console.errors(&errors);
        }
        let summary = format!(
            "{} against the assets {}: {}, {}",
            counted(report.files, "file"),
            report.assets,
            counted(errors.len() as u64, "error"),
            counted(warnings.len() as u64, "warning"),
        );
        ensure!(report.errors == 0, "checked {}", printable(&summary));
        ensure!(
            !self.strict || report.warnings == 0,
            "checked {}, and --strict is set",
            printable(&summary)
        );
        console.done("Checked", &summary);
        Ok(())
    }
}

fn locate(packs: &[PathBuf]) -> diagnostics::Result<Vec<PathBuf>> {
    packs.iter().map(|pack| locate_pack(pack)).collect()
}

/// One for each cause, or with `-v` one for each file.
fn shown(report: &CheckReport, severity: Severity, console: Console) -> Vec<Warning> {
    let findings = report
        .findings
        .iter()
        .filter(|finding| finding.severity == severity);
    if console.verbose {
        findings.map(|finding| finding.warning.clone()).collect()
    } else {
        check::by_cause(findings)
    }
}
