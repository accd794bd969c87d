//! Turns tokens into a syntax tree, by recursive descent.
//!
//! ```text
//! expr    := chain { ';' chain }
//! chain   := operand { binop operand | '?' operand [ ':' operand ] } [ assignop chain ]
//! operand := ('!' | '-') operand | 'return' chain | path
//! path    := primary { '.' name | '[' chain ']' | '(' chain, ... ')' }
//! primary := literal | name | '(' chain ')' | '[' chain, ... ']' | '{' key ':' chain, ... '}'
//! ```

use std::sync::Arc;

use super::budget::MAX_NESTING;
use super::error::{ExprError, SourceText, Span};
use super::lexer::{INT_TOO_LARGE, MINUS, Token, tokenize};
use super::syntax::{
    ArithmeticOperator, Expr, InfixKind, InfixOperation, Literal, NodeKind, PathSuffix, SuffixKind,
    SyntaxNode,
};
use super::value::Value;
use crate::diagnostics::FaultPlace;

impl Expr {
    /// Parses `text`. Every error about it, now or when it runs, carries `place`.
    pub(crate) fn parse(
        text: impl Into<String>,
        place: impl Into<FaultPlace>,
    ) -> Result<Self, ExprError> {
        let source = Arc::new(SourceText {
            text: text.into(),
            place: place.into(),
        });
        let mut parser = Parser {
            source: &source,
            tokens: tokenize(&source)?,
            next: 0,
            depth: 0,
        };
        let statements = parser.statements()?.into();
        Ok(Self { source, statements })
    }
}

struct Parser<'a> {
    source: &'a Arc<SourceText>,
    tokens: Vec<(Token<'a>, Span)>,
    next: usize,
    depth: usize,
}

type ParseFn<P, T> = fn(&mut P) -> Result<T, ExprError>;

impl<'a> Parser<'a> {
    fn statements(&mut self) -> Result<Vec<SyntaxNode>, ExprError> {
        let mut statements = Vec::new();
        loop {
            while self.eat(';') {}
            if *self.peek() == Token::End {
                return Ok(statements);
            }
            statements.push(self.chain()?);
            match self.peek() {
                Token::End | Token::Punctuation(';') => {}
                Token::Punctuation(bracket @ (')' | ']' | '}')) => {
                    return Err(self.error(format!("this `{bracket}` closes nothing")));
                }
                _ => return Err(self.error("expected an operator or `;`")),
            }
        }
    }

    fn chain(&mut self) -> Result<SyntaxNode, ExprError> {
        let mut node = self.operand()?;
        let start = node.span.start;
        let mut operations = Vec::new();
        while let Some(operation) = self.infix_operation()? {
            operations.push(operation);
        }
        if !operations.is_empty() {
            node = self.node(start, NodeKind::Chain(Box::new(node), operations));
        }
        match *self.peek() {
            Token::Assign(operator) => self.assignment(node, operator),
            _ => Ok(node),
        }
    }

    fn infix_operation(&mut self) -> Result<Option<InfixOperation>, ExprError> {
        let span = self.span();
        let kind = match *self.peek() {
            Token::Operator(operator) => InfixKind::Binary(operator, self.skip().operand()?),
            Token::Punctuation('?') => self.skip().ternary_branches()?,
            _ => return Ok(None),
        };
        Ok(Some(InfixOperation { kind, span }))
    }

    fn ternary_branches(&mut self) -> Result<InfixKind, ExprError> {
        let then = self.operand()?;
        let otherwise = match self.peek() {
            Token::Punctuation(':') => Some(self.skip().operand()?),
            Token::Punctuation(';' | ',' | ')' | ']' | '}') | Token::End => None,
            Token::Operator(_) | Token::Assign(_) | Token::Punctuation('?') => {
                return Err(
                    self.error("expected `:` to finish this `?`; put a longer branch in brackets")
                );
            }
            _ => return Err(self.error("expected `:` to finish this `?`")),
        };
        Ok(InfixKind::Ternary { then, otherwise })
    }

    fn assignment(
        &mut self,
        target: SyntaxNode,
        operator: Option<ArithmeticOperator>,
    ) -> Result<SyntaxNode, ExprError> {
        let value = self.nested(Self::chain)?;
        let start = target.span.start;
        let kind = NodeKind::Assign {
            target: Box::new(target),
            operator,
            value,
        };
        Ok(self.node(start, kind))
    }

    fn operand(&mut self) -> Result<SyntaxNode, ExprError> {
        let start = self.span().start;
        let kind = match *self.peek() {
            Token::Punctuation('!') => NodeKind::Not(self.nested(Self::operand)?),
            MINUS if !self.at_negative_number() => NodeKind::Negate(self.nested(Self::operand)?),
            Token::Name("return") => NodeKind::Return(self.nested(Self::chain)?),
            _ => return self.path(),
        };
        Ok(self.node(start, kind))
    }

    fn path(&mut self) -> Result<SyntaxNode, ExprError> {
        let base = self.primary()?;
        let mut suffixes = Vec::new();
        while let Some(suffix) = self.suffix()? {
            suffixes.push(suffix);
        }
        if suffixes.is_empty() {
            return Ok(base);
        }
        Ok(self.node(base.span.start, NodeKind::Path(Box::new(base), suffixes)))
    }

    fn suffix(&mut self) -> Result<Option<PathSuffix>, ExprError> {
        let start = self.span().start;
        let kind = match self.peek() {
            Token::Punctuation('.') => SuffixKind::Member(self.skip().name("a name after `.`")?),
            Token::Punctuation('[') => SuffixKind::Index(*self.bracketed(']')?),
            Token::Punctuation('(') => SuffixKind::Call(self.list(')', Self::chain)?),
            _ => return Ok(None),
        };
        Ok(Some(PathSuffix {
            kind,
            span: self.span_from(start),
        }))
    }

    fn primary(&mut self) -> Result<SyntaxNode, ExprError> {
        let start = self.span().start;
        let kind = match self.peek() {
            Token::Punctuation('(') => NodeKind::Brackets(self.bracketed(')')?),
            Token::Punctuation('[') => NodeKind::Array(self.list(']', Self::chain)?),
            Token::Punctuation('{') => NodeKind::Dict(self.list('}', Self::entry)?),
            _ => match self.literal()? {
                Some(literal) => NodeKind::Literal(literal),
                None => NodeKind::Name(self.name("a value")?),
            },
        };
        Ok(self.node(start, kind))
    }

    fn entry(&mut self) -> Result<(Arc<str>, SyntaxNode), ExprError> {
        let key = match self.literal()? {
            Some(literal) => Value::from(&literal)
                .to_text()
                .map_err(|fault| self.error(fault))?,
            None => self.name("a key, such as `'name'`")?,
        };
        if !self.eat(':') {
            return Err(self.error("expected `:` after the key"));
        }
        Ok((key, self.chain()?))
    }

    fn literal(&mut self) -> Result<Option<Literal>, ExprError> {
        let negative = self.at_negative_number();
        if negative {
            self.skip();
        }
        let literal = match *self.peek() {
            Token::Int(magnitude) => {
                let int = if negative {
                    -i128::from(magnitude)
                } else {
                    i128::from(magnitude)
                };
                Literal::Int(int.try_into().map_err(|_| self.error(INT_TOO_LARGE))?)
            }
            Token::Float(magnitude) => {
                Literal::Float(if negative { -magnitude } else { magnitude })
            }
            Token::String(ref string) => Literal::String(Arc::clone(string)),
            Token::Name("true") => Literal::Bool(true),
            Token::Name("false") => Literal::Bool(false),
            Token::Name("null") => Literal::Null,
            _ => return Ok(None),
        };
        self.skip();
        Ok(Some(literal))
    }

    fn name(&mut self, expected: &str) -> Result<Arc<str>, ExprError> {
        let Token::Name(name) = *self.peek() else {
            return Err(self.error(format!("expected {expected}")));
        };
        self.skip();
        Ok(name.into())
    }

    fn bracketed(&mut self, close: char) -> Result<Box<SyntaxNode>, ExprError> {
        let node = self.nested(Self::chain)?;
        if self.eat(close) {
            Ok(node)
        } else {
            Err(self.error(format!("expected a closing `{close}`")))
        }
    }

    /// The items from an opening bracket to `close`. Spare commas are skipped.
    fn list<T>(&mut self, close: char, item: ParseFn<Self, T>) -> Result<Vec<T>, ExprError> {
        self.descend()?;
        let mut items = Vec::new();
        let mut separated = true;
        while !self.eat(close) {
            if self.eat(',') {
                separated = true;
            } else if separated && *self.peek() != Token::End {
                items.push(item(self)?);
                separated = false;
            } else {
                return Err(self.error(format!("expected `,` or a closing `{close}`")));
            }
        }
        self.depth -= 1;
        Ok(items)
    }

    /// What follows a prefix or an opening bracket.
    fn nested(&mut self, parse: ParseFn<Self, SyntaxNode>) -> Result<Box<SyntaxNode>, ExprError> {
        self.descend()?;
        let node = parse(self)?;
        self.depth -= 1;
        Ok(Box::new(node))
    }

    /// Steps past a token that opens a level of nesting. All recursion passes through here.
    fn descend(&mut self) -> Result<(), ExprError> {
        if self.depth == MAX_NESTING {
            return Err(self.error(format!(
                "nested more than {MAX_NESTING} deep; move a part into a variable"
            )));
        }
        self.depth += 1;
        self.skip();
        Ok(())
    }

    fn at_negative_number(&self) -> bool {
        matches!(
            self.tokens[self.next..],
            [(MINUS, _), (Token::Int(_) | Token::Float(_), _), ..]
        )
    }

    fn peek(&self) -> &Token<'a> {
        &self.tokens[self.next].0
    }

    fn skip(&mut self) -> &mut Self {
        self.next += 1;
        self
    }

    fn eat(&mut self, punctuation: char) -> bool {
        let found = *self.peek() == Token::Punctuation(punctuation);
        if found {
            self.skip();
        }
        found
    }

    fn span(&self) -> Span {
        self.tokens[self.next].1
    }

    /// From `start` to the end of the last token taken.
    fn span_from(&self, start: usize) -> Span {
        Span {
            start,
            end: self.tokens[self.next - 1].1.end,
        }
    }

    fn node(&self, start: usize, kind: NodeKind) -> SyntaxNode {
        SyntaxNode {
            kind,
            span: self.span_from(start),
        }
    }

    fn error(&self, message: impl ToString) -> ExprError {
        ExprError::new(message, self.source, self.span())
    }
}
