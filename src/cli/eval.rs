//! `blockbake eval`.

use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use clap::Args;
use serde_json::{Value as Json, json};

use super::console::{Console, print_to_stdout};
use crate::diagnostics::{self, Error, ErrorKind, Fault, WarningCode, printable};
use crate::export::LoadedPacks;
use crate::expr::{Expr, Fuel, Linker, StackMachine, ValueSnapshot};
use crate::game::{BlockState, Compound, Id, Nbt, Registry};
use crate::script::{self, ScriptHost, ScriptSubject};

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
        let subject = ScriptSubject::block(
            BlockState::new(Id::new(&self.name)),
            Some(self.state()?.into()),
        );
        let packs = LoadedPacks::without_assets(Arc::new(Registry::new()))?;
        let fuel = Fuel::full();
        let host = ScriptHost {
            subject: Rc::new(subject),
            place: None,
            resources: &*packs.models,
            fuel: &fuel,
        };
        let (kind, value) = self
            .evaluate(&host, &fuel, console)
            .map_err(|fault| fault.error(ErrorKind::BadInput))?;
        let text = match value {
            _ if self.json => json!({ "type": kind, "value": to_json(&value) }).to_string(),
            ValueSnapshot::String(text) => printable(&text),
            _ => printable(&value.to_string()),
        };
        Ok(print_to_stdout(text)?)
    }

    /// Returns the name of the value's type, and the value.
    fn evaluate(
        &self,
        host: &ScriptHost,
        fuel: &Fuel,
        console: Console,
    ) -> Result<(&'static str, ValueSnapshot), Fault> {
        let mut linker = Linker::new(script::HOST_NAMES, []);
        let code = linker.link(&Expr::parse(&*self.expression, "the expression")?);
        let program = linker.finish();
        let mut machine = StackMachine::new(&program, host, fuel);
        let value = machine.run(&code)?;
        let as_warning = |note| Fault::from(note).warning(WarningCode::BadBuiltin, &self.name);
        console.warnings(&Vec::from_iter(
            machine.take_notes().into_iter().map(as_warning),
        ));
        let snapshot = value
            .snapshot(fuel)
            .map_err(|fault| code.error_from(fault))?;
        Ok((value.type_name(), snapshot))
    }

    fn state(&self) -> diagnostics::Result<Compound> {
        let text = self.state.as_deref().unwrap_or("{}");
        let json = crate::json::parse(text.as_bytes(), "--state")
            .map_err(|fault| fault.error(ErrorKind::Usage))?;
        match Nbt::from_json(&json) {
            Some(Nbt::Compound(fields)) => Ok(fields),
            _ => Err(Error::usage("--state must be a JSON object")),
        }
    }
}

/// A float has its shortest digits, or is a string if JSON has no number for it.
fn to_json(value: &ValueSnapshot) -> Json {
    match value {
        ValueSnapshot::Null | ValueSnapshot::Opaque(_) => Json::Null,
        ValueSnapshot::Bool(value) => json!(value),
        ValueSnapshot::Int(value) => json!(value),
        ValueSnapshot::Float(_) => value
            .to_string()
            .parse()
            .unwrap_or_else(|_| json!(value.to_string())),
        ValueSnapshot::String(text) => json!(text),
        ValueSnapshot::List(items) => items.iter().map(to_json).collect(),
        ValueSnapshot::Dict(entries) => entries
            .iter()
            .map(|(key, item)| (key.to_string(), to_json(item)))
            .collect(),
    }
}
