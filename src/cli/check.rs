//! `blockbake check`.

use std::path::PathBuf;

use clap::Args;

use super::console::{Console, answer, counted, to_json};
use super::export::any_path;
use crate::check::{self, Request, Severity};
use crate::diagnostics::{Error, ErrorKind, Result};
use crate::export::{Allowance, locate_pack};

const EXAMPLES: &str = "\
Examples:
  blockbake check my_pack
  blockbake check my_pack.zip --assets 26.2 --strict --allow unused-file
  blockbake check mod_support -p mod.jar --json";

/// Find the faults in resource packs and their builtins
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Check {
    /// Folders, zips or jars; each is checked on top of those before it
    #[arg(required = true, value_name = "PACK")]
    checked: Vec<PathBuf>,

    /// The game's assets: a client jar, zip or folder, an installed or fetched version, `starter` or
    /// `none` [default: the newest release at hand]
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

impl Check {
    pub(super) fn run(self, console: Console) -> Result<()> {
        let locate =
            |packs: &[PathBuf]| packs.iter().map(|pack| locate_pack(pack)).collect::<Result<Vec<_>>>();
        let request = Request {
            packs: &locate(&self.checked)?,
            below: &locate(&self.packs)?,
            assets: self.assets.as_deref(),
            allow: &self.allow,
        };
        let outcome = check::check(&request)?;
        let [errors, warnings] = [Severity::Error, Severity::Warning].map(|severity| {
            let findings = outcome.findings.iter().filter(|finding| finding.severity == severity);
            if console.verbose {
                findings.map(|finding| finding.warning.clone()).collect()
            } else {
                check::by_cause(findings)
            }
        });
        if self.json {
            answer(to_json(&outcome))?;
        } else {
            if self.strict { console.insisting() } else { console }.warnings(&warnings);
            console.errors(&errors);
        }
        let files = counted(outcome.files, "file");
        let (errors, warnings) =
            (counted(errors.len() as u64, "error"), counted(warnings.len() as u64, "warning"));
        let summary = format!("{files} against the assets {}: {errors}, {warnings}", outcome.assets);
        if outcome.errors > 0 {
            Err(Error::new(ErrorKind::BadPack, format!("checked {summary}")))
        } else if self.strict && outcome.warnings > 0 {
            Err(Error::new(ErrorKind::Strict, format!("checked {summary}, and --strict is set")))
        } else {
            console.done("Checked", &summary);
            Ok(())
        }
    }
}
