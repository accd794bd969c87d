//! Finds chains of operators that would mean something else in a language with precedence.

use super::{Lint, LintKind};
use crate::expr::error::Span;
use crate::expr::syntax::{
    ArithmeticOperator, Expr, InfixKind, InfixOperation, NodeKind, Operator, SyntaxNode,
};

const TERNARY_PRECEDENCE: u8 = 0;

pub(super) fn check(expr: &Expr, node: &SyntaxNode) -> Option<Lint> {
    let NodeKind::Chain(_, operations) = &node.kind else {
        return None;
    };
    let [earlier, later] = operations
        .array_windows()
        .find(|[earlier, later]| seems_to_bind_first(later, earlier))?;
    let text = |span: Span| &expr.source.text[span.start..span.end];
    let operator = text(later.span);
    let before = text(earlier.span);
    let message = format!(
        "operators have no precedence, so this `{operator}` applies to all that is before it, \
         the `{before}` included; add brackets to say what is meant"
    );
    Some(Lint::new(LintKind::Precedence, message, expr, later.span))
}

/// Whether other languages would apply `later` before the operation that it follows.
fn seems_to_bind_first(later: &InfixOperation, earlier: &InfixOperation) -> bool {
    let earlier = usual_precedence(earlier);
    earlier == TERNARY_PRECEDENCE || usual_precedence(later) > earlier
}

fn usual_precedence(operation: &InfixOperation) -> u8 {
    let InfixKind::Binary(operator, _) = operation.kind else {
        return TERNARY_PRECEDENCE;
    };
    match operator {
        Operator::Or => 1,
        Operator::And => 2,
        Operator::Comparison(_) => 3,
        Operator::Arithmetic(ArithmeticOperator::Add | ArithmeticOperator::Subtract) => 4,
        Operator::Arithmetic(ArithmeticOperator::Multiply | ArithmeticOperator::Divide) => 5,
    }
}
