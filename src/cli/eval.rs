//! `blockbake eval`.

use std::rc::Rc;
use std::sync::Arc;

use clap::Args;
use serde_json::{Value as Json, json};

use super::console::{Console, answer};
use crate::diagnostics::{Code, ErrorKind, Fault, Result, printable};
use crate::expr::{Expr, Fuel, Linker, Machine, Snapshot};
use crate::game::{BlockState, Compound, Id, Nbt, Registry};
use crate::export::LoadedPacks;
use crate::pack::{Assets, Stack};
use crate::script::{self, Environment, Subject};
use crate::texture::{Playback, Skins};

const EXAMPLES: &str = r#"Examples:
  blockbake eval "'a' + (1 + 2)"
  blockbake eval '22.5 * thisBlock.state.rotation' --state '{"rotation": "4"}' --json"#;

/// Run an expression of the built-in format
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Eval {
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

impl Eval {
    pub(super) fn run(self, console: Console) -> Result<()> {
        let subject = Subject::block(BlockState::new(Id::new(&self.name)), Some(self.state()?.into()));
        let models = LoadedPacks::new(
            Stack::open(&Assets::None, &[])?,
            Arc::new(Registry::new()),
            Skins::default(),
            Playback::default(),
        );
        let fuel = Fuel::full();
        let host = Environment { subject: Rc::new(subject), place: None, resources: &*models.models, fuel: &fuel };
        let evaluate = || {
            let mut linker = Linker::new(script::NAMES, []);
            let code = linker.link(&Expr::parse(&*self.expression, "the expression")?);
            let program = linker.finish();
            let mut machine = Machine::new(&program, &host, &fuel);
            let value = machine.run(&code)?;
            let notes = machine
                .take_notes()
                .into_iter()
                .map(|note| Fault::from(note).warning(Code::BadBuiltin, &self.name));
            console.warnings(&notes.collect::<Vec<_>>());
            Ok((value.type_name(), value.snapshot(&fuel).map_err(|fault| code.blame(fault))?))
        };
        let (kind, value) = evaluate().map_err(|fault: Fault| fault.error(ErrorKind::BadInput))?;
        match value {
            _ if self.json => answer(json!({ "type": kind, "value": to_json(&value) })),
            Snapshot::String(text) => answer(printable(&text)),
            _ => answer(printable(&value.to_string())),
        }
    }

    fn state(&self) -> Result<Compound> {
        let json = crate::json::parse(self.state.as_deref().unwrap_or("{}").as_bytes(), "--state");
        let fields = json.and_then(|json| {
            Nbt::from_json(&json)
                .and_then(|nbt| nbt.compound().cloned())
                .ok_or(Fault::new("--state must be a JSON object"))
        });
        fields.map_err(|fault| fault.error(ErrorKind::Usage))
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
