//! `blockbake eval`.

use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use clap::Args;
use serde_json::{Value as Json, json};

use super::console::{Console, answer};
use crate::diagnostics::{self, Code, Error, ErrorKind, Fault, printable};
use crate::expr::{Expr, Fuel, Linker, Machine, Snapshot};
use crate::game::{BlockState, Compound, Id, Nbt, Registry};
use crate::export::LoadedPacks;
use crate::script::{self, Environment, Subject};

const EXAMPLES: &str = r#"Examples:
  blockbake eval "'a' + (1 + 2)"
  blockbake eval '22.5 * thisBlock.state.rotation' --state '{"rotation": "4"}' --json"#;

/// Run an expression of the built-in format
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct EvalCommand {
    /// The expression; it may begin with `-`
    #[arg(allow_hyphen_values = true)]
    expression: String,

    /// What `thisBlock.state` holds: an object of properties, as strings, and block-entity data
    #[arg(long, value_name = "JSON")]
    state: Option<String>,

    /// What `thisBlock.name` is
    #[arg(long, value_name = "ID", default_value = "case:probe")]
    name: String,

    /// Print the type and the value as JSON
    #[arg(long)]
    json: bool,
}

impl EvalCommand {
    pub(super) fn run(self, console: Console) -> Result<()> {
        let subject = Subject::block(BlockState::new(Id::new(&self.name)), Some(self.state()?.into()));
        let packs = LoadedPacks::without_assets(Arc::new(Registry::new()))?;
        let fuel = Fuel::full();
        let host = Environment { subject: Rc::new(subject), place: None, resources: &*packs.models, fuel: &fuel };
        let (kind, value) = self.evaluate(&host, &fuel, console).map_err(|fault| fault.error(ErrorKind::BadInput))?;
        let text = match value {
            _ if self.json => json!({ "type": kind, "value": to_json(&value) }).to_string(),
            Snapshot::String(text) => printable(&text),
            _ => printable(&value.to_string()),
        };
        Ok(answer(text)?)
    }

    /// Returns the name of the value's type, and the value.
    fn evaluate(&self, host: &Environment, fuel: &Fuel, console: Console) -> Result<(&'static str, Snapshot), Fault> {
        let mut linker = Linker::new(script::NAMES, []);
        let code = linker.link(&Expr::parse(&*self.expression, "the expression")?);
        let program = linker.finish();
        let mut machine = Machine::new(&program, host, fuel);
        let value = machine.run(&code)?;
        let as_warning = |note| Fault::from(note).warning(Code::BadBuiltin, &self.name);
        console.warnings(&Vec::from_iter(machine.take_notes().into_iter().map(as_warning)));
        let snapshot = value.snapshot(fuel).map_err(|fault| code.blame(fault))?;
        Ok((value.type_name(), snapshot))
    }

    fn state(&self) -> diagnostics::Result<Compound> {
        let text = self.state.as_deref().unwrap_or("{}");
        let json = crate::json::parse(text.as_bytes(), "--state").map_err(|fault| fault.error(ErrorKind::Usage))?;
        match Nbt::from_json(&json) {
            Some(Nbt::Compound(fields)) => Ok(fields),
            _ => Err(Error::usage("--state must be a JSON object")),
        }
    }
}

/// A float has its shortest digits, or is a string if JSON has no number for it.
fn to_json(value: &Snapshot) -> Json {
    match value {
        Snapshot::Null | Snapshot::Opaque(_) => Json::Null,
        Snapshot::Bool(value) => json!(value),
        Snapshot::Int(value) => json!(value),
        Snapshot::Float(_) => value.to_string().parse().unwrap_or_else(|_| json!(value.to_string())),
        Snapshot::String(text) => json!(text),
        Snapshot::List(items) => items.iter().map(to_json).collect(),
        Snapshot::Dict(entries) => {
            entries.iter().map(|(key, item)| (key.to_string(), to_json(item))).collect()
        }
    }
}
