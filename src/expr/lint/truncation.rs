//! Finds arithmetic in which an int on the left drops a fraction on the right.

use super::number_type::{NumberType, VariableNumberTypes};
use super::{Lint, LintKind};
use crate::expr::error::Span;
use crate::expr::syntax::{
    ArithmeticOperator, Expr, InfixKind, InfixOperation, Literal, NodeKind, Operator, SyntaxNode,
};

pub(super) fn check(expr: &Expr, node: &SyntaxNode, types: &VariableNumberTypes) -> Option<Lint> {
    let span = truncated_operand(node, types)?;
    let message = "the left side is an int, so the fraction is dropped; \
                   make the left side a float, as in `2.0`";
    Some(Lint::new(LintKind::Truncation, message, expr, span))
}

/// The first operand of `node` that loses its fraction.
fn truncated_operand(node: &SyntaxNode, types: &VariableNumberTypes) -> Option<Span> {
    match &node.kind {
        NodeKind::Assign {
            target,
            operator: Some(operator),
            value,
        } if truncates(types.of(target), *operator, types.of(value)) => Some(value.span),
        NodeKind::Chain(first, operations) => truncated_in_chain(first, operations, types),
        _ => None,
    }
}

fn truncated_in_chain(
    first: &SyntaxNode,
    operations: &[InfixOperation],
    types: &VariableNumberTypes,
) -> Option<Span> {
    let mut left = types.of(first);
    // Only the first operation can have a literal as its left side.
    let mut left_literal = int_literal(first);
    for operation in operations {
        if let InfixKind::Binary(Operator::Arithmetic(operator), right) = &operation.kind {
            let is_truncated = match (left_literal, operator, int_literal(right)) {
                // `0 + x` is the way to make an int.
                (Some(0), ArithmeticOperator::Add, _) => false,
                (Some(dividend), ArithmeticOperator::Divide, Some(divisor)) => {
                    dividend.checked_rem(divisor).is_some_and(|rest| rest != 0)
                }
                _ => truncates(left, *operator, types.of(right)),
            };
            if is_truncated {
                return Some(right.span);
            }
        }
        left = types.after(left, operation);
        left_literal = None;
    }
    None
}

fn truncates(left: NumberType, operator: ArithmeticOperator, right: NumberType) -> bool {
    // Nobody writes `/ 2.0` to get a whole number.
    let is_meant_as_float = operator == ArithmeticOperator::Divide && right == NumberType::Float;
    left == NumberType::Int && (right == NumberType::Fraction || is_meant_as_float)
}

fn int_literal(node: &SyntaxNode) -> Option<i64> {
    match node.kind {
        NodeKind::Literal(Literal::Int(int)) => Some(int),
        _ => None,
    }
}
