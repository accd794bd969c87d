//! Plugins that packs write in the expression language: `builtins/<ns>/texture_plugins/*.json`.
//! This module compiles them.

mod color;
mod host;
mod run;

use crate::diagnostics::Fault;
use crate::expr::{Bytecode, LinkedProgram, Linker, VariableSlot};
use crate::script::MergedScript;

pub(super) struct ScriptedPlugin {
    program: LinkedProgram,
    variables: Vec<Bytecode>,
    requirements: Vec<MetadataRequirement>,
    frame_width: Option<Bytecode>,
    frame_height: Option<Bytecode>,
    blur: Option<Bytecode>,
    clamp: Option<Bytecode>,
    period: Option<Bytecode>,
    step: Option<Bytecode>,
    build: Option<Bytecode>,
    tick: Option<Bytecode>,
    slots: PluginVariableSlots,
}

/// A condition that the metadata must meet, and what to say if it does not.
struct MetadataRequirement {
    condition: Bytecode,
    message: Bytecode,
}

/// The variables that are set for a script.
struct PluginVariableSlots {
    width: VariableSlot,
    height: VariableSlot,
    frame: VariableSlot,
    tick: VariableSlot,
    x: VariableSlot,
    y: VariableSlot,
}

impl ScriptedPlugin {
    pub(super) fn compile(document: &MergedScript) -> Result<Self, Fault> {
        let mut linker = document.linker(host::NAMES)?;
        let mut variables = Vec::new();
        for node in document.values_of("variables") {
            variables.extend(node.compile_items(&mut linker)?);
        }
        let requirements = compile_requirements(document, &mut linker)?;
        let mut code = |key| match document.get(key) {
            Some(node) => node.compile_lines(&mut linker).map(Some),
            None => Ok(None),
        };
        Ok(Self {
            frame_width: code("frameWidth")?,
            frame_height: code("frameHeight")?,
            blur: code("blur")?,
            clamp: code("clamp")?,
            period: code("period")?,
            step: code("step")?,
            build: code("build")?,
            tick: code("tick")?,
            slots: PluginVariableSlots {
                width: linker.slot("width"),
                height: linker.slot("height"),
                frame: linker.slot("frame"),
                tick: linker.slot("tick"),
                x: linker.slot("x"),
                y: linker.slot("y"),
            },
            program: linker.finish(),
            variables,
            requirements,
        })
    }
}

fn compile_requirements(
    document: &MergedScript,
    linker: &mut Linker,
) -> Result<Vec<MetadataRequirement>, Fault> {
    let Some(list) = document.get("require") else {
        return Ok(Vec::new());
    };
    let mut requirements = Vec::new();
    for item in list.items() {
        let condition = item.compile_field("condition", linker)?;
        let message = item.compile_field("message", linker)?;
        let (Some(condition), Some(message)) = (condition, message) else {
            return Err(item.fault("a requirement needs a `condition` and a `message`"));
        };
        requirements.push(MetadataRequirement { condition, message });
    }
    Ok(requirements)
}
