//! Infers, without running anything, whether an expression gives an int or a float.

use rustc_hash::FxHashMap;

use super::ScriptExpr;
use super::walk::{name_of, nodes_of};
use crate::expr::syntax::{
    ArithmeticOperator, InfixKind, InfixOperation, Literal, NodeKind, Operator, PathSuffix,
    SuffixKind, SyntaxNode,
};

/// How often the types of variables are passed on to the variables that are made from them.
const MAX_ROUNDS: usize = 32;

/// What is known of a value without running anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NumberType {
    /// That of a variable whose assignments have not been reached yet.
    Pending,
    Int,
    /// A float with no sign of a fraction in it.
    Float,
    Fraction,
    Unknown,
}

impl NumberType {
    fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Pending, one) | (one, Self::Pending) => one,
            _ if self == other => self,
            (Self::Float | Self::Fraction, Self::Float | Self::Fraction) => Self::Fraction,
            _ => Self::Unknown,
        }
    }

    fn after(self, operator: ArithmeticOperator, right: Self) -> Self {
        let makes_fraction = operator == ArithmeticOperator::Divide || right == Self::Fraction;
        if self == Self::Float && makes_fraction {
            Self::Fraction
        } else {
            self
        }
    }
}

/// `variable = value`, or `variable += value` and the like.
struct Assignment<'a> {
    variable: &'a str,
    operator: Option<ArithmeticOperator>,
    value: &'a SyntaxNode,
}

fn assignments<'a>(script: &[ScriptExpr<'a>]) -> Vec<Assignment<'a>> {
    let mut assignments = Vec::new();
    for item in script {
        if let Some(variable) = item.assigned_to
            && let Some(value) = item.expr.statements.last()
        {
            assignments.push(Assignment {
                variable,
                operator: None,
                value,
            });
        }
    }
    for node in script.iter().flat_map(|item| nodes_of(item.expr)) {
        if let NodeKind::Assign {
            target,
            operator,
            value,
        } = &node.kind
            && let Some(variable) = name_of(target)
        {
            assignments.push(Assignment {
                variable,
                operator: *operator,
                value,
            });
        }
    }
    assignments
}

/// The types of a script's variables, from which those of its expressions follow.
pub(super) struct VariableNumberTypes<'a> {
    variables: FxHashMap<&'a str, NumberType>,
    host_type: fn(&str) -> NumberType,
}

impl<'a> VariableNumberTypes<'a> {
    /// A variable has a type only if every assignment gives it that type.
    pub(super) fn new(script: &[ScriptExpr<'a>], host_type: fn(&str) -> NumberType) -> Self {
        let assignments = assignments(script);
        let mut types = Self {
            variables: FxHashMap::default(),
            host_type,
        };
        for assignment in &assignments {
            types
                .variables
                .insert(assignment.variable, NumberType::Pending);
        }
        for _ in 0..MAX_ROUNDS {
            let before = types.variables.clone();
            for assignment in &assignments {
                types.assign(assignment);
            }
            if types.variables == before {
                return types;
            }
        }
        // Types that have not settled cannot be trusted.
        types.variables.clear();
        types
    }

    fn assign(&mut self, assignment: &Assignment<'a>) {
        let old = self.variables[assignment.variable];
        let value = self.of(assignment.value);
        let new = match assignment.operator {
            Some(operator) => old.after(operator, value),
            None => value,
        };
        self.variables.insert(assignment.variable, old.or(new));
    }

    pub(super) fn of(&self, node: &SyntaxNode) -> NumberType {
        match &node.kind {
            NodeKind::Literal(Literal::Int(_)) => NumberType::Int,
            NodeKind::Literal(Literal::Float(float)) if float.fract() == 0.0 => NumberType::Float,
            NodeKind::Literal(Literal::Float(_)) => NumberType::Fraction,
            NodeKind::Name(name) => match self.variables.get(&**name) {
                Some(known) => *known,
                None => (self.host_type)(name),
            },
            NodeKind::Brackets(inner) | NodeKind::Negate(inner) => self.of(inner),
            NodeKind::Chain(first, operations) => {
                let mut left = self.of(first);
                for operation in operations {
                    left = self.after(left, operation);
                }
                left
            }
            NodeKind::Path(base, suffixes) => self.of_path(base, suffixes),
            _ => NumberType::Unknown,
        }
    }

    fn of_path(&self, base: &SyntaxNode, suffixes: &[PathSuffix]) -> NumberType {
        let kinds: Vec<_> = suffixes.iter().map(|suffix| &suffix.kind).collect();
        match (name_of(base), &kinds[..]) {
            (Some("Math"), [SuffixKind::Member(function), SuffixKind::Call(arguments)]) => {
                self.of_math_call(function, arguments)
            }
            (Some(owner), [SuffixKind::Member(name)]) => {
                (self.host_type)(&format!("{owner}.{name}"))
            }
            _ => NumberType::Unknown,
        }
    }

    fn of_math_call(&self, function: &str, arguments: &[SyntaxNode]) -> NumberType {
        match function {
            "abs" | "min" | "max" | "clamp" => match arguments.first() {
                Some(first) => self.of(first),
                None => NumberType::Unknown,
            },
            "floor" | "ceil" | "round" | "signum" | "pow" => NumberType::Float,
            _ => NumberType::Fraction,
        }
    }

    /// The type that `operation` gives when its left side is a `left`.
    pub(super) fn after(&self, left: NumberType, operation: &InfixOperation) -> NumberType {
        match &operation.kind {
            InfixKind::Binary(Operator::Arithmetic(operator), right) => {
                left.after(*operator, self.of(right))
            }
            InfixKind::Ternary {
                then,
                otherwise: Some(otherwise),
            } => self.of(then).or(self.of(otherwise)),
            _ => NumberType::Unknown,
        }
    }
}
