//! Variables. A function or generator sees its caller's, but what it assigns is undone when it
//! ends.
//!
//! Each variable has one cell, however deep the calls go, so reading costs an index and entering a
//! scope costs nothing.

use std::mem;

use super::value::Value;

/// A variable of one [`LinkedProgram`](super::LinkedProgram).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct VariableSlot {
    pub(super) index: usize,
    /// Whether inner scopes see it. They see everything but `argN`.
    pub(super) inherited: bool,
}

#[derive(Clone, Default)]
struct VariableBinding {
    value: Value,
    /// The depth of the scope that assigned it.
    depth: usize,
}

pub(super) struct VariableScopes {
    bindings: Vec<VariableBinding>,
    /// The outer bindings that inner scopes have replaced, by slot index.
    shadowed: Vec<(usize, VariableBinding)>,
    /// Where each inner scope's share of `shadowed` scope_starts.
    scope_starts: Vec<usize>,
}

impl VariableScopes {
    pub(super) fn new(variable_count: usize) -> Self {
        Self {
            bindings: vec![VariableBinding::default(); variable_count],
            shadowed: Vec::new(),
            scope_starts: Vec::new(),
        }
    }

    pub(super) fn get(&self, slot: VariableSlot) -> Value {
        let binding = &self.bindings[slot.index];
        if slot.inherited || binding.depth == self.scope_starts.len() {
            binding.value.clone()
        } else {
            Value::Null
        }
    }

    pub(super) fn set(&mut self, slot: VariableSlot, value: Value) {
        let depth = self.scope_starts.len();
        let previous = mem::replace(
            &mut self.bindings[slot.index],
            VariableBinding { value, depth },
        );
        if previous.depth != depth {
            self.shadowed.push((slot.index, previous));
        }
    }

    pub(super) fn enter(&mut self) {
        self.scope_starts.push(self.shadowed.len());
    }

    pub(super) fn leave(&mut self) {
        let start = self
            .scope_starts
            .pop()
            .expect("a scope is entered before it is left");
        for (index, binding) in self.shadowed.drain(start..) {
            self.bindings[index] = binding;
        }
    }
}
