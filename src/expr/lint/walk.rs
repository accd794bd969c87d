//! Going through the syntax of expressions, for the linter.

use crate::expr::syntax::{Expr, InfixKind, NodeKind, SuffixKind, SyntaxNode};

pub(super) fn name_of(node: &SyntaxNode) -> Option<&str> {
    if let NodeKind::Name(name) = &node.without_brackets().kind {
        Some(name)
    } else {
        None
    }
}

/// Every node of `expr`, outermost first.
pub(super) fn nodes_of(expr: &Expr) -> Vec<&SyntaxNode> {
    let mut nodes: Vec<&SyntaxNode> = expr.statements.iter().collect();
    let mut next = 0;
    while let Some(&node) = nodes.get(next) {
        push_children(node, &mut nodes);
        next += 1;
    }
    nodes
}

fn push_children<'a>(node: &'a SyntaxNode, nodes: &mut Vec<&'a SyntaxNode>) {
    match &node.kind {
        NodeKind::Literal(_) | NodeKind::Name(_) => {}
        NodeKind::Brackets(inner)
        | NodeKind::Not(inner)
        | NodeKind::Negate(inner)
        | NodeKind::Return(inner) => nodes.push(inner),
        NodeKind::Array(items) => nodes.extend(items),
        NodeKind::Dict(entries) => nodes.extend(entries.iter().map(|(_, value)| value)),
        NodeKind::Assign { target, value, .. } => {
            nodes.push(target);
            nodes.push(value);
        }
        NodeKind::Path(base, suffixes) => {
            nodes.push(base);
            for suffix in suffixes {
                match &suffix.kind {
                    SuffixKind::Member(_) => {}
                    SuffixKind::Index(key) => nodes.push(key),
                    SuffixKind::Call(arguments) => nodes.extend(arguments),
                }
            }
        }
        NodeKind::Chain(first, operations) => {
            nodes.push(first);
            for operation in operations {
                match &operation.kind {
                    InfixKind::Binary(_, right) => nodes.push(right),
                    InfixKind::Ternary { then, otherwise } => {
                        nodes.push(then);
                        nodes.extend(otherwise);
                    }
                }
            }
        }
    }
}
