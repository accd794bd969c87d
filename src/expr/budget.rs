//! The limits that keep any script from hanging, filling memory or overflowing the stack.

use std::cell::Cell;

use super::error::RuntimeFault;

/// The steps that an evaluation starts with. A step is one instruction, or about eight bytes read
/// or allocated.
pub(super) const MAX_STEPS: usize = 5_000_000;
pub(super) const MAX_STRING_BYTES: usize = 1 << 20;
/// User functions calling each other. Their frames live on the heap.
const MAX_CALL_DEPTH: usize = 1000;
/// Brackets within brackets, and dictionaries within dictionaries when they are copied out. Only
/// these recurse on the thread's stack.
pub(super) const MAX_NESTING: usize = 128;

const BYTES_PER_STEP: usize = 8;
/// Roughly what a dictionary entry occupies, with its share of the table.
const BYTES_PER_ENTRY: usize = 128;

/// The work an evaluation may still do. Nested evaluations share one, so that it bounds them all.
#[derive(Debug)]
pub(crate) struct Fuel {
    steps: usize,
    steps_left: Cell<usize>,
}

impl Fuel {
    pub(crate) fn full() -> Self {
        Self::with_steps(MAX_STEPS)
    }

    pub(crate) fn with_steps(steps: usize) -> Self {
        Self {
            steps,
            steps_left: Cell::new(steps),
        }
    }

    pub(crate) fn charge(&self, steps: usize) -> Result<(), RuntimeFault> {
        let Some(left) = self.steps_left.get().checked_sub(steps) else {
            self.steps_left.set(0);
            return Err(out_of_fuel(self.steps));
        };
        self.steps_left.set(left);
        Ok(())
    }

    pub(super) fn charge_text(&self, text: &str) -> Result<(), RuntimeFault> {
        self.charge(text.len() / BYTES_PER_STEP)
    }

    /// Pays for making or visiting the dictionary entry named `key`.
    pub(super) fn charge_entry(&self, key: &str) -> Result<(), RuntimeFault> {
        self.charge((BYTES_PER_ENTRY + key.len()) / BYTES_PER_STEP)
    }
}

#[cold]
fn out_of_fuel(steps: usize) -> RuntimeFault {
    RuntimeFault::Fatal(format!(
        "gave up after {steps} steps; look for a loop or recursion that never ends"
    ))
}

pub(super) fn check_string_size(bytes: usize) -> Result<(), RuntimeFault> {
    if bytes > MAX_STRING_BYTES {
        return Err(RuntimeFault::Fatal(format!(
            "this string would be longer than {MAX_STRING_BYTES} bytes"
        )));
    }
    Ok(())
}

/// Fails if no call may be added to the `depth` that are in progress.
pub(super) fn check_call_depth(depth: usize) -> Result<(), RuntimeFault> {
    if depth == MAX_CALL_DEPTH {
        return Err(RuntimeFault::Fatal(format!(
            "calls are nested more than {MAX_CALL_DEPTH} deep; look for recursion that never ends"
        )));
    }
    Ok(())
}
