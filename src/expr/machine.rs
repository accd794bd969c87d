//! Runs linked code. User functions get frames on the heap, so no script can deepen the thread's
//! stack.

use std::mem;
use std::sync::Arc;

use super::budget::{Fuel, check_call_depth};
use super::bytecode::{Bytecode, ControlInstruction, Instruction, LinkedProgram};
use super::dict::{Dict, DictCycleBreaker};
use super::error::{ExprError, RuntimeFault};
use super::host::ExprHost;
use super::library::{CallArguments, ExprFunction};
use super::members::{index, member};
use super::operators::negate;
use super::scope::{VariableScopes, VariableSlot};
use super::value::Value;

/// More would not tell the reader anything new.
const MAX_NOTES: usize = 32;

/// One evaluation of a script: its variables and its `global`, which last from one expression to
/// the next.
pub(crate) struct StackMachine<'a> {
    program: &'a LinkedProgram,
    host: &'a dyn ExprHost,
    fuel: &'a Fuel,
    scopes: VariableScopes,
    global: Dict,
    stack: Vec<Value>,
    notes: Vec<ExprError>,
    /// Last, so that it only has to search what dropping the other fields did not free.
    cycle_breaker: DictCycleBreaker,
}

/// An expression or user function in progress.
struct CallFrame<'c> {
    code: &'c Bytecode,
    /// The index of the instruction to run next.
    next: usize,
    /// What a `return` gave, until its statement has ended.
    returned: Option<Value>,
}

impl<'c> CallFrame<'c> {
    fn new(code: &'c Bytecode) -> Self {
        Self {
            code,
            next: 0,
            returned: None,
        }
    }

    /// Places `fault` at the instruction that is running.
    fn error(&self, fault: RuntimeFault) -> ExprError {
        let (_, span) = self.code.instructions[self.next - 1];
        ExprError::of_fault(fault, &self.code.source, span)
    }
}

impl<'a> StackMachine<'a> {
    pub(crate) fn new(program: &'a LinkedProgram, host: &'a dyn ExprHost, fuel: &'a Fuel) -> Self {
        Self {
            program,
            host,
            fuel,
            scopes: VariableScopes::new(program.variable_count),
            global: Dict::default(),
            stack: Vec::new(),
            notes: Vec::new(),
            cycle_breaker: DictCycleBreaker::default(),
        }
    }

    /// Runs `code` in the current scope. After an error, what it had assigned there stays assigned.
    pub(crate) fn run(&mut self, code: &Bytecode) -> Result<Value, ExprError> {
        let notes_before = self.notes.len();
        let mut frame = CallFrame::new(code);
        let mut callers = Vec::new();
        loop {
            while let Some((instruction, _)) = frame.code.instructions.get(frame.next) {
                frame.next += 1;
                if let Err(fault) = self.execute(instruction, &mut frame, &mut callers) {
                    self.unwind(callers.len());
                    return Err(self.likeliest_cause(fault, &frame, notes_before));
                }
            }
            let last = self.pop();
            let result = frame.returned.unwrap_or(last);
            let Some(caller) = callers.pop() else {
                return Ok(result);
            };
            self.scopes.leave();
            self.stack.push(result);
            frame = caller;
        }
    }

    /// Abandons the calls that were in progress when an instruction failed.
    fn unwind(&mut self, call_depth: usize) {
        for _ in 0..call_depth {
            self.scopes.leave();
        }
        self.stack.clear();
    }

    /// If a call in this run failed and gave null, that explains an unsuitable value better than
    /// the place where it was used.
    fn likeliest_cause(
        &self,
        fault: RuntimeFault,
        frame: &CallFrame,
        notes_before: usize,
    ) -> ExprError {
        match self.notes.get(notes_before) {
            Some(failed_call) if !fault.is_fatal() => failed_call.clone(),
            _ => frame.error(fault),
        }
    }

    pub(crate) fn set(&mut self, slot: VariableSlot, value: Value) {
        self.scopes.set(slot, value);
    }

    pub(crate) fn global(&self) -> &Dict {
        &self.global
    }

    /// Starts a scope that sees the variables so far, except `argN`, and keeps its assignments to
    /// itself.
    pub(crate) fn enter(&mut self, arguments: impl IntoIterator<Item = (VariableSlot, Value)>) {
        self.scopes.enter();
        for (slot, value) in arguments {
            self.scopes.set(slot, value);
        }
    }

    /// Ends the scope that [`Self::enter`] started last.
    pub(crate) fn leave(&mut self) {
        self.scopes.leave();
    }

    /// The failures that did not stop the script, such as library calls that gave null. One for
    /// each place.
    pub(crate) fn take_notes(&mut self) -> Vec<ExprError> {
        mem::take(&mut self.notes)
    }

    #[inline(always)]
    fn execute<'c>(
        &mut self,
        instruction: &Instruction,
        frame: &mut CallFrame<'c>,
        callers: &mut Vec<CallFrame<'c>>,
    ) -> Result<(), RuntimeFault>
    where
        'a: 'c,
    {
        self.fuel.charge(1)?;
        let result = match instruction {
            Instruction::Literal(literal) => literal.into(),
            Instruction::Class(class) => Value::Class(*class),
            Instruction::Function(function) => Value::Function(function.clone()),
            Instruction::HostObject(name) => self.host.object(name),
            Instruction::Global => Value::Dict(self.global.clone()),
            Instruction::Dict(keys) => self.build_dict(keys)?,
            Instruction::Array(length) => self.build_array(*length)?,

            Instruction::Load(slot) => self.scopes.get(*slot),
            Instruction::Store(slot) => {
                let value = self.pop();
                self.scopes.set(*slot, value.clone());
                value
            }
            Instruction::Member(name, method) => {
                let owner = self.pop();
                let found = member(&owner, name, *method, self.fuel)?;
                if let (Value::Class(class), Value::Null) = (owner, &found) {
                    self.note(frame.error(class.no_such_function(name)))?;
                }
                found
            }
            Instruction::Index => {
                let (owner, key) = self.pop_pair();
                index(&owner, &key, self.fuel)?
            }
            Instruction::PeekIndex => {
                let [owner, key] = self
                    .stack
                    .last_chunk()
                    .expect("the linker balances the stack");
                index(owner, key, self.fuel)?
            }
            Instruction::StoreIndex => self.store_index(frame)?,
            Instruction::RefuseStore => {
                return Err(RuntimeFault::invalid(
                    "only a variable or an item of a dict can be assigned to",
                ));
            }

            Instruction::Not => Value::Bool(!self.pop().to_bool()?),
            Instruction::Negate => negate(&self.pop())?,
            Instruction::ToBool => Value::Bool(self.pop().to_bool()?),
            Instruction::Arithmetic(operator) => {
                let (left, right) = self.pop_pair();
                operator.apply(&left, &right)?
            }
            Instruction::Compare(comparison) => {
                let (left, right) = self.pop_pair();
                Value::Bool(comparison.apply(&left, &right, self.fuel)?)
            }
            Instruction::Call(argument_count) => return self.call(*argument_count, frame, callers),
            Instruction::Control(control) => return self.control_flow(*control, frame),
        };
        self.push(result)
    }

    fn control_flow(
        &mut self,
        control: ControlInstruction,
        frame: &mut CallFrame,
    ) -> Result<(), RuntimeFault> {
        match control {
            ControlInstruction::Jump(to) => frame.next = to,
            ControlInstruction::JumpUnless(to) => {
                if !self.pop().to_bool()? {
                    frame.next = to;
                }
            }
            ControlInstruction::ShortCircuit { on, to } => {
                if self.pop().to_bool()? == on {
                    self.stack.push(Value::Bool(on));
                    frame.next = to;
                }
            }
            ControlInstruction::Return => frame.returned = self.stack.last().cloned(),
            ControlInstruction::NextStatement if frame.returned.is_some() => {
                frame.next = frame.code.instructions.len()
            }
            ControlInstruction::NextStatement | ControlInstruction::Discard => drop(self.pop()),
        }
        Ok(())
    }

    fn call<'c>(
        &mut self,
        argument_count: usize,
        frame: &mut CallFrame<'c>,
        callers: &mut Vec<CallFrame<'c>>,
    ) -> Result<(), RuntimeFault>
    where
        'a: 'c,
    {
        let base = self.stack.len() - argument_count - 1;
        let arguments = CallArguments(&self.stack[base + 1..]);
        let outcome = match &self.stack[base] {
            Value::Function(ExprFunction::Library(function)) => function.call(arguments, self.fuel),
            Value::Function(ExprFunction::Method(text, method)) => method.call(text, arguments),
            Value::Function(ExprFunction::ListLength(length)) => Ok(Value::from_count(*length)),
            Value::Function(ExprFunction::Host(class, name)) => {
                self.host.call(class.name, name, arguments)
            }
            &Value::Function(ExprFunction::User(index)) => {
                check_call_depth(callers.len())?;
                self.bind_arguments(base);
                let callee = CallFrame::new(&self.program.functions[index]);
                callers.push(mem::replace(frame, callee));
                return Ok(());
            }
            other => {
                return Err(RuntimeFault::unsuitable(
                    other,
                    format!(
                        "expected a function to call, but this is {}",
                        other.type_with_article()
                    ),
                ));
            }
        };
        self.stack.truncate(base);
        let result = match outcome {
            Err(fault) if !fault.is_fatal() => {
                self.note(frame.error(fault))?;
                Value::Null
            }
            outcome => outcome?,
        };
        self.push(result)
    }

    /// Pops the user function at `base`, and moves the values above it into a new scope as `arg0`,
    /// `arg1`...
    fn bind_arguments(&mut self, base: usize) {
        self.scopes.enter();
        for (position, value) in self.stack.drain(base..).skip(1).enumerate() {
            if let Some(&slot) = self.program.argument_slots.get(&position) {
                self.scopes.set(slot, value);
            }
        }
    }

    fn build_array(&mut self, length: usize) -> Result<Value, RuntimeFault> {
        // One more than its items, for the array itself.
        for _ in 0..=length {
            self.fuel.charge_entry("")?;
        }
        let items = self.stack.split_off(self.stack.len() - length);
        Ok(Value::Dict(Dict::of_items(items)))
    }

    fn build_dict(&mut self, keys: &[Arc<str>]) -> Result<Value, RuntimeFault> {
        // The dictionary itself takes about as much room as an entry.
        self.fuel.charge_entry("")?;
        for key in keys {
            self.fuel.charge_entry(key)?;
        }
        let values = self.stack.drain(self.stack.len() - keys.len()..);
        Ok(Value::Dict(keys.iter().cloned().zip(values).collect()))
    }

    fn store_index(&mut self, frame: &CallFrame) -> Result<Value, RuntimeFault> {
        let value = self.pop();
        let (owner, key) = self.pop_pair();
        let key = key.to_text()?;
        match &owner {
            Value::Dict(dict) => {
                if let Value::Dict(_) = value {
                    self.cycle_breaker.watch(dict);
                }
                dict.insert(key, value.clone());
            }
            Value::List(_) | Value::Compound(_) | Value::Lazy(_) => {
                let fault =
                    RuntimeFault::invalid(format!("cannot set `{key}`: NBT data is read-only"));
                // MiEx objects only if the member exists. Otherwise the value just goes nowhere.
                if owner.get(&key).is_some() {
                    return Err(fault);
                }
                self.note(frame.error(fault))?;
            }
            _ => {
                return Err(RuntimeFault::unsuitable(
                    &owner,
                    format!("cannot set `{key}` on {}", owner.type_with_article()),
                ));
            }
        }
        Ok(value)
    }

    fn note(&mut self, note: ExprError) -> Result<(), RuntimeFault> {
        self.fuel.charge_entry(&note.message)?;
        let same_place =
            |other: &ExprError| other.span == note.span && Arc::ptr_eq(&other.source, &note.source);
        if self.notes.len() < MAX_NOTES && !self.notes.iter().any(same_place) {
            self.notes.push(note);
        }
        Ok(())
    }

    /// Every operand and result passes through here, so this is where strings are paid for.
    #[inline(always)]
    fn push(&mut self, value: Value) -> Result<(), RuntimeFault> {
        value.charge_for_reading(self.fuel)?;
        self.stack.push(value);
        Ok(())
    }

    fn pop(&mut self) -> Value {
        self.stack.pop().expect("the linker balances the stack")
    }

    /// The top two values, in the order they were pushed.
    fn pop_pair(&mut self) -> (Value, Value) {
        let second = self.pop();
        (self.pop(), second)
    }
}
