//! Tint functions: `builtins/<ns>/tints/*.json`.

use std::ops::RangeInclusive;

use super::{BiomeColors, Tint};
use crate::diagnostics::Fault;
use crate::expr::{self, Bytecode, LinkedProgram, StackMachine, Value, VariableSlot};
use crate::game::Id;
use crate::script::{self, MergedScript, ScriptHost};

pub(crate) struct TintFunction {
    pub(crate) is_location_dependent: bool,
    program: LinkedProgram,
    variables: Vec<Bytecode>,
    tint_index: VariableSlot,
    /// Narrowest first, so that an index beats a range and a range beats `*`.
    rules: Vec<TintRule>,
}

/// The expression that gives the tint of some tint indices.
struct TintRule {
    indices: RangeInclusive<u32>,
    code: Bytecode,
}

impl TintFunction {
    pub(crate) fn compile(document: &MergedScript) -> Result<Self, Fault> {
        let mut linker = document.linker(script::HOST_NAMES)?;
        let mut variables = Vec::new();
        for node in document.values_of("variables") {
            variables.extend(node.compile_items(&mut linker)?);
        }
        for node in document.values_of("tints") {
            node.object("expressions by tint index")?;
        }
        let mut rules = Vec::new();
        for (key, node) in document.entries_of("tints").iter().rev() {
            let indices = parse_indices(key).ok_or_else(|| {
                node.fault("expected a tint index, a range such as `2-6`, or `*`")
            })?;
            let code = node.compile(&mut linker)?;
            rules.push(TintRule { indices, code });
        }
        rules.sort_by_key(|rule| rule.indices.end() - rule.indices.start());
        let tint_index = linker.slot("tintIndex");
        Ok(Self {
            is_location_dependent: document.flag("isLocationDependent"),
            program: linker.finish(),
            variables,
            tint_index,
            rules,
        })
    }

    /// Runs `variables` once, and then the rule for each of `indices`. Failures that did not stop
    /// it are added to `notes`.
    pub(crate) fn run(
        &self,
        indices: &[u32],
        host: &ScriptHost,
        colors: &BiomeColors,
        notes: &mut Vec<expr::ExprError>,
    ) -> Result<Vec<Tint>, Fault> {
        let mut machine = StackMachine::new(&self.program, host, host.fuel);
        for code in &self.variables {
            machine.run(code)?;
        }
        let mut tints = Vec::with_capacity(indices.len());
        for &index in indices {
            tints.push(self.run_rule(index, &mut machine, colors)?);
        }
        notes.extend(machine.take_notes());
        Ok(tints)
    }

    fn run_rule(
        &self,
        index: u32,
        machine: &mut StackMachine,
        colors: &BiomeColors,
    ) -> Result<Tint, expr::ExprError> {
        let Some(rule) = self.rules.iter().find(|rule| rule.indices.contains(&index)) else {
            return Ok(Tint::NONE);
        };
        machine.set(self.tint_index, Value::Int(index.into()));
        let value = machine.run(&rule.code)?;
        to_tint(&value, colors).map_err(|fault| rule.code.error_from(fault))
    }
}

fn parse_indices(key: &str) -> Option<RangeInclusive<u32>> {
    if key.trim() == "*" {
        return Some(0..=u32::MAX);
    }
    let (first, last) = key.split_once('-').unwrap_or((key, key));
    let first: u32 = first.trim().parse().ok()?;
    let last: u32 = last.trim().parse().ok()?;
    (first <= last).then_some(first..=last)
}

fn to_tint(value: &Value, colors: &BiomeColors) -> Result<Tint, expr::RuntimeFault> {
    match value {
        Value::String(id) if !id.starts_with('#') => {
            let color = colors
                .named(&Id::new(id))
                .map_err(expr::RuntimeFault::invalid)?;
            Ok(Tint::of_biome(color))
        }
        _ => Ok(script::color(value)?.map_or(Tint::NONE, Tint::fixed)),
    }
}
