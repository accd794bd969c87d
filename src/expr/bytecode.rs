//! Linked code: flat instructions for a stack machine, with every name resolved.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::error::{ExprError, RuntimeFault, SourceText, Span};
use super::library::{ExprClass, ExprFunction, StringMethod};
use super::scope::VariableSlot;
use super::syntax::{ArithmeticOperator, ComparisonOperator, Literal};

/// What the expressions of one script share.
#[derive(Debug, Default)]
pub(crate) struct LinkedProgram {
    pub(super) functions: Vec<Bytecode>,
    pub(super) variable_count: usize,
    /// The slot of each `argN` that is mentioned anywhere, by N.
    pub(super) argument_slots: FxHashMap<usize, VariableSlot>,
}

/// One expression, ready to run on a machine for the [`LinkedProgram`] it was linked into.
#[derive(Clone, Debug)]
pub(crate) struct Bytecode {
    pub(super) source: Arc<SourceText>,
    pub(super) instructions: Box<[(Instruction, Span)]>,
}

impl Bytecode {
    /// An error about the expression as a whole, such as a result of the wrong type.
    pub(crate) fn error_from(&self, fault: RuntimeFault) -> ExprError {
        let whole_text = Span {
            start: 0,
            end: self.source.text.len(),
        };
        ExprError::of_fault(fault, &self.source, whole_text)
    }
}

/// An instruction pops its operands and pushes its result, unless it says otherwise.
#[derive(Clone, Debug)]
pub(super) enum Instruction {
    Literal(Literal),
    Class(ExprClass),
    Function(ExprFunction),
    HostObject(&'static str),
    Global,
    /// Makes a dictionary, from one value for each key.
    Dict(Box<[Arc<str>]>),
    /// Takes this many values.
    Array(usize),

    Load(VariableSlot),
    /// Assigns the top value and leaves it there.
    Store(VariableSlot),
    /// `owner.name`, with the method it means if the owner turns out to be a string.
    Member(Arc<str>, Option<StringMethod>),
    /// `owner[key]`
    Index,
    /// `owner[key]`, leaving both in place for [`Self::StoreIndex`].
    PeekIndex,
    /// `owner[key] = value`
    StoreIndex,
    /// Stands for an assignment to something that cannot take one.
    RefuseStore,

    Not,
    Negate,
    ToBool,
    Arithmetic(ArithmeticOperator),
    Compare(ComparisonOperator),
    /// Calls the function that lies below this many arguments.
    Call(usize),
    Control(ControlInstruction),
}

/// The instructions that compute nothing. Jumps lead to an index in the same [`Bytecode`].
#[derive(Clone, Copy, Debug)]
pub(super) enum ControlInstruction {
    Discard,
    Jump(usize),
    JumpUnless(usize),
    /// If the operand's truth is `on`, that is the result, and the right side is skipped.
    ShortCircuit {
        on: bool,
        to: usize,
    },
    /// Marks the top value as the result. The statement still runs to its end.
    Return,
    /// Between statements: stops if one has returned, and otherwise discards its value.
    NextStatement,
}
