//! Turns the syntax trees of one script into [`Bytecode`], settling what each name means.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::bytecode::{Bytecode, ControlInstruction, Instruction, LinkedProgram};
use super::error::Span;
use super::host::HostNames;
use super::library::{ExprClass, ExprFunction, StringMethod};
use super::scope::VariableSlot;
use super::syntax::{
    ArithmeticOperator, Expr, InfixKind, InfixOperation, Literal, NodeKind, Operator, PathSuffix,
    SuffixKind, SyntaxNode,
};

const GLOBAL_NAMES: [&str; 2] = ["global", "globals"];

pub(crate) struct Linker {
    host: HostNames,
    functions: FxHashMap<Arc<str>, usize>,
    variables: FxHashMap<Arc<str>, VariableSlot>,
    program: LinkedProgram,
    /// The expression being linked.
    instructions: Vec<(Instruction, Span)>,
}

impl Linker {
    /// Starts a script whose `functions` may all call each other. Of two with one name, the later
    /// wins.
    pub(crate) fn new<'a>(
        host: HostNames,
        functions: impl IntoIterator<Item = (&'a str, &'a Expr)>,
    ) -> Self {
        let (names, bodies): (Vec<&str>, Vec<&Expr>) = functions.into_iter().unzip();
        let mut linker = Self {
            host,
            functions: names.into_iter().map(Arc::from).zip(0..).collect(),
            variables: FxHashMap::default(),
            program: LinkedProgram::default(),
            instructions: Vec::new(),
        };
        linker.program.functions = bodies.into_iter().map(|body| linker.link(body)).collect();
        linker
    }

    /// Linking cannot fail: an unknown name is a new variable.
    pub(crate) fn link(&mut self, expr: &Expr) -> Bytecode {
        self.statements(&expr.statements);
        Bytecode {
            source: Arc::clone(&expr.source),
            instructions: self.instructions.drain(..).collect(),
        }
    }

    fn statements(&mut self, statements: &[SyntaxNode]) {
        let Some((last, earlier)) = statements.split_last() else {
            self.emit(
                Instruction::Literal(Literal::Null),
                Span { start: 0, end: 0 },
            );
            return;
        };
        for statement in earlier {
            self.node(statement);
            self.emit_control(ControlInstruction::NextStatement, statement.span);
        }
        self.node(last);
    }

    /// Where the variable `name` is kept.
    pub(crate) fn slot(&mut self, name: &str) -> VariableSlot {
        if let Some(&slot) = self.variables.get(name) {
            return slot;
        }
        let position = argument_position(name);
        let slot = VariableSlot {
            index: self.variables.len(),
            inherited: position.is_none(),
        };
        self.variables.insert(name.into(), slot);
        if let Some(position) = position {
            self.program.argument_slots.insert(position, slot);
        }
        slot
    }

    pub(crate) fn finish(self) -> LinkedProgram {
        LinkedProgram {
            variable_count: self.variables.len(),
            ..self.program
        }
    }

    /// The instruction that reads `name`. Earlier kinds of name hide later ones.
    fn resolve(&mut self, name: &str) -> Instruction {
        let is_among =
            |aliases: &[&str]| aliases.iter().any(|alias| alias.eq_ignore_ascii_case(name));
        if let Some(aliases) = self.host.objects.iter().find(|aliases| is_among(aliases)) {
            Instruction::HostObject(aliases[0])
        } else if is_among(&GLOBAL_NAMES) {
            Instruction::Global
        } else if let Some(class) = ExprClass::named(name, self.host) {
            Instruction::Class(class)
        } else if let Some(&index) = self.functions.get(name) {
            Instruction::Function(ExprFunction::User(index))
        } else {
            Instruction::Load(self.slot(name))
        }
    }

    fn node(&mut self, node: &SyntaxNode) {
        let span = node.span;
        match &node.kind {
            NodeKind::Literal(literal) => self.emit(Instruction::Literal(literal.clone()), span),
            NodeKind::Name(name) => {
                let read = self.resolve(name);
                self.emit(read, span);
            }
            NodeKind::Brackets(inner) => self.node(inner),
            NodeKind::Array(items) => {
                for item in items {
                    self.node(item);
                }
                self.emit(Instruction::Array(items.len()), span);
            }
            NodeKind::Dict(entries) => {
                let mut keys = Vec::with_capacity(entries.len());
                for (key, value) in entries {
                    keys.push(Arc::clone(key));
                    self.node(value);
                }
                self.emit(Instruction::Dict(keys.into()), span);
            }
            NodeKind::Not(operand) => self.emit_after_operand(Instruction::Not, operand, span),
            NodeKind::Negate(operand) => {
                self.emit_after_operand(Instruction::Negate, operand, span)
            }
            NodeKind::Return(value) => {
                self.node(value);
                self.emit_control(ControlInstruction::Return, span);
            }
            NodeKind::Path(base, suffixes) => self.path(base, suffixes),
            NodeKind::Chain(first, operations) => {
                self.node(first);
                for operation in operations {
                    self.infix_operation(operation);
                }
            }
            NodeKind::Assign {
                target,
                operator,
                value,
            } => self.assignment(target, *operator, value),
        }
    }

    fn path(&mut self, base: &SyntaxNode, mut suffixes: &[PathSuffix]) {
        match self.class_function(base, suffixes) {
            Some(function) => {
                self.emit(Instruction::Function(function), base.span);
                suffixes = &suffixes[1..];
            }
            None => self.node(base),
        }
        for PathSuffix { kind, span } in suffixes {
            match kind {
                SuffixKind::Member(name) => {
                    let method = StringMethod::named(name);
                    self.emit(Instruction::Member(Arc::clone(name), method), *span);
                }
                SuffixKind::Index(key) => self.emit_after_operand(Instruction::Index, key, *span),
                SuffixKind::Call(arguments) => {
                    for argument in arguments {
                        self.node(argument);
                    }
                    let whole_call = Span {
                        start: base.span.start,
                        end: span.end,
                    };
                    self.emit(Instruction::Call(arguments.len()), whole_call);
                }
            }
        }
    }

    /// The function that a path such as `Math.sin` starts with, so that it is not looked up on
    /// every run.
    fn class_function(
        &mut self,
        base: &SyntaxNode,
        suffixes: &[PathSuffix],
    ) -> Option<ExprFunction> {
        let NodeKind::Name(name) = &base.kind else {
            return None;
        };
        let Instruction::Class(class) = self.resolve(name) else {
            return None;
        };
        let SuffixKind::Member(member) = &suffixes.first()?.kind else {
            return None;
        };
        class.function(member)
    }

    fn infix_operation(&mut self, operation: &InfixOperation) {
        let span = operation.span;
        match &operation.kind {
            InfixKind::Binary(operator, right) => self.binary(*operator, right, span),
            InfixKind::Ternary { then, otherwise } => self.ternary(then, otherwise.as_ref(), span),
        }
    }

    fn binary(&mut self, operator: Operator, right: &SyntaxNode, span: Span) {
        match operator {
            Operator::Arithmetic(operator) => {
                self.emit_after_operand(Instruction::Arithmetic(operator), right, span)
            }
            Operator::Comparison(operator) => {
                self.emit_after_operand(Instruction::Compare(operator), right, span)
            }
            Operator::And | Operator::Or => {
                let on = operator == Operator::Or;
                let skip_right = self.reserve_jump(span);
                self.emit_after_operand(Instruction::ToBool, right, right.span);
                self.patch_jump(skip_right, |to| ControlInstruction::ShortCircuit { on, to });
            }
        }
    }

    fn ternary(&mut self, then: &SyntaxNode, otherwise: Option<&SyntaxNode>, span: Span) {
        let skip_then = self.reserve_jump(span);
        self.node(then);
        let skip_otherwise = self.reserve_jump(span);
        self.patch_jump(skip_then, ControlInstruction::JumpUnless);
        match otherwise {
            Some(otherwise) => self.node(otherwise),
            None => self.emit(Instruction::Literal(Literal::Null), span),
        }
        self.patch_jump(skip_otherwise, ControlInstruction::Jump);
    }

    /// Even a plain `=` reads its target first, which creates a missing key before the value can
    /// count it.
    fn assignment(
        &mut self,
        target: &SyntaxNode,
        operator: Option<ArithmeticOperator>,
        value: &SyntaxNode,
    ) {
        let Some(store) = self.assignment_target(target.without_brackets()) else {
            return self.emit(Instruction::RefuseStore, target.span);
        };
        match operator {
            Some(operator) => {
                self.emit_after_operand(Instruction::Arithmetic(operator), value, target.span)
            }
            None => {
                self.emit_control(ControlInstruction::Discard, target.span);
                self.node(value);
            }
        }
        self.emit(store, target.span);
    }

    /// Reads the target of an assignment, and returns the instruction that writes to it, if any
    /// can.
    fn assignment_target(&mut self, target: &SyntaxNode) -> Option<Instruction> {
        match &target.kind {
            NodeKind::Name(name) => {
                let Instruction::Load(slot) = self.resolve(name) else {
                    return None;
                };
                self.emit(Instruction::Load(slot), target.span);
                Some(Instruction::Store(slot))
            }
            NodeKind::Path(base, suffixes) => {
                let (PathSuffix { kind, span }, owner) = suffixes.split_last()?;
                self.path(base, owner);
                match kind {
                    SuffixKind::Member(name) => {
                        let key = Literal::String(Arc::clone(name));
                        self.emit(Instruction::Literal(key), *span);
                    }
                    SuffixKind::Index(key) => self.node(key),
                    SuffixKind::Call(_) => return None,
                }
                self.emit(Instruction::PeekIndex, *span);
                Some(Instruction::StoreIndex)
            }
            _ => None,
        }
    }

    /// Emits `operand`, then the instruction that consumes it.
    fn emit_after_operand(&mut self, instruction: Instruction, operand: &SyntaxNode, span: Span) {
        self.node(operand);
        self.emit(instruction, span);
    }

    fn emit(&mut self, instruction: Instruction, span: Span) {
        self.instructions.push((instruction, span));
    }

    fn emit_control(&mut self, control: ControlInstruction, span: Span) {
        self.emit(Instruction::Control(control), span);
    }

    /// Leaves room for a jump whose destination is not known yet.
    fn reserve_jump(&mut self, span: Span) -> usize {
        self.emit_control(ControlInstruction::Jump(usize::MAX), span);
        self.instructions.len() - 1
    }

    /// Fills in a reserved jump, so that it leads to whatever is emitted next.
    fn patch_jump(&mut self, reserved: usize, jump: impl FnOnce(usize) -> ControlInstruction) {
        let destination = self.instructions.len();
        let (instruction, _) = &mut self.instructions[reserved];
        *instruction = Instruction::Control(jump(destination));
    }
}

/// The N of `argN`. `arg01` and `arg+1` are ordinary names.
fn argument_position(name: &str) -> Option<usize> {
    let digits = name.strip_prefix("arg")?;
    let position: usize = digits.parse().ok()?;
    (position.to_string() == digits).then_some(position)
}
