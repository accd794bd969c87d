//! The syntax tree: an expression as it was written, brackets included.
//!
//! Runs of operators and of suffixes are lists, so the tree is only as deep as the text is nested.

use std::sync::Arc;

use super::error::{SourceText, Span};

/// A parsed expression: statements separated by `;`.
#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub(super) source: Arc<SourceText>,
    pub(super) statements: Arc<[SyntaxNode]>,
}

#[derive(Debug)]
pub(super) struct SyntaxNode {
    pub(super) kind: NodeKind,
    pub(super) span: Span,
}

#[derive(Debug)]
pub(super) enum NodeKind {
    Literal(Literal),
    Name(Arc<str>),
    Brackets(Box<SyntaxNode>),
    Array(Vec<SyntaxNode>),
    Dict(Vec<(Arc<str>, SyntaxNode)>),
    Not(Box<SyntaxNode>),
    Negate(Box<SyntaxNode>),
    Return(Box<SyntaxNode>),
    /// `a.b[c](d)`
    Path(Box<SyntaxNode>, Vec<PathSuffix>),
    /// `a + b * c`, folded left to right.
    Chain(Box<SyntaxNode>, Vec<InfixOperation>),
    /// `target = value`, or `target += value` and the like.
    Assign {
        target: Box<SyntaxNode>,
        operator: Option<ArithmeticOperator>,
        value: Box<SyntaxNode>,
    },
}

impl SyntaxNode {
    pub(super) fn without_brackets(&self) -> &Self {
        match &self.kind {
            NodeKind::Brackets(inner) => inner.without_brackets(),
            _ => self,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Literal {
    Null,
    Bool(bool),
    Int(i64),
    Float(f32),
    String(Arc<str>),
}

#[derive(Debug)]
pub(super) struct PathSuffix {
    pub(super) kind: SuffixKind,
    pub(super) span: Span,
}

#[derive(Debug)]
pub(super) enum SuffixKind {
    Member(Arc<str>),
    Index(SyntaxNode),
    Call(Vec<SyntaxNode>),
}

/// An operator and its right side. Its left side is everything before it in the chain.
#[derive(Debug)]
pub(super) struct InfixOperation {
    pub(super) kind: InfixKind,
    /// The operator alone.
    pub(super) span: Span,
}

#[derive(Debug)]
pub(super) enum InfixKind {
    Binary(Operator, SyntaxNode),
    Ternary {
        then: SyntaxNode,
        otherwise: Option<SyntaxNode>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Operator {
    Arithmetic(ArithmeticOperator),
    Comparison(ComparisonOperator),
    And,
    Or,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ArithmeticOperator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ComparisonOperator {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}
