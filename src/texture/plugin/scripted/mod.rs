//! Plugins that packs write in the expression language: `builtins/<ns>/texture_plugins/*.json`.
//! This module compiles them.

mod color;
mod host;
mod run;

use crate::diagnostics::Fault;
use crate::expr::{Code, Linker, Program, Slot};
use crate::script::Document;

pub(super) struct ScriptedPlugin {
    program: Program,
    variables: Vec<Code>,
    requirements: Vec<MetadataRequirement>,
    frame_width: Option<Code>,
    frame_height: Option<Code>,
    blur: Option<Code>,
    clamp: Option<Code>,
    period: Option<Code>,
    step: Option<Code>,
    build: Option<Code>,
    tick: Option<Code>,
    slots: InputSlots,
}

/// A condition that the metadata must meet, and what to say if it does not.
struct MetadataRequirement {
    condition: Code,
    message: Code,
}

/// The variables that are set for a script.
struct InputSlots {
    width: Slot,
    height: Slot,
    frame: Slot,
    tick: Slot,
    x: Slot,
    y: Slot,
}

impl ScriptedPlugin {
    pub(super) fn compile(document: &Document) -> Result<Self, Fault> {
        let mut linker = document.linker(host::NAMES)?;
        let mut variables = Vec::new();
        for node in document.each("variables") {
            variables.extend(node.codes(&mut linker)?);
        }
        let requirements = compile_requirements(document, &mut linker)?;
        let mut code = |key| match document.get(key) {
            Some(node) => node.lines(&mut linker).map(Some),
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
            slots: InputSlots {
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
    document: &Document,
    linker: &mut Linker,
) -> Result<Vec<MetadataRequirement>, Fault> {
    let Some(list) = document.get("require") else {
        return Ok(Vec::new());
    };
    let mut requirements = Vec::new();
    for item in list.items() {
        let condition = item.code_at("condition", linker)?;
        let message = item.code_at("message", linker)?;
        let (Some(condition), Some(message)) = (condition, message) else {
            return Err(item.fault("a requirement needs a `condition` and a `message`"));
        };
        requirements.push(MetadataRequirement { condition, message });
    }
    Ok(requirements)
}
