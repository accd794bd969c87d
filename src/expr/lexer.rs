//! Cuts the text of an expression into tokens.

use std::sync::Arc;

use super::error::{ExprError, SourceText, Span};
use super::syntax::{ArithmeticOperator, ComparisonOperator, Operator};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    /// Unsigned, because the smallest int is only in range once the parser has applied its sign.
    Int(u64),
    Float(f32),
    String(Arc<str>),
    /// Keywords too: after a dot, they are ordinary names.
    Name(&'a str),
    Operator(Operator),
    Assign(Option<ArithmeticOperator>),
    Punctuation(char),
    End,
}

pub(super) const MINUS: Token = Token::Operator(Operator::Arithmetic(ArithmeticOperator::Subtract));
pub(super) const INT_TOO_LARGE: &str =
    "this number does not fit in a 64-bit int; add `.0` to make it a float";

/// The tokens of `source`, of which the last is [`Token::End`].
pub(super) fn tokenize(source: &Arc<SourceText>) -> Result<Vec<(Token<'_>, Span)>, ExprError> {
    let mut lexer = Lexer {
        text: &source.text,
        position: 0,
        tokens: Vec::new(),
    };
    while !matches!(lexer.tokens.last(), Some((Token::End, _))) {
        lexer.take_while(char::is_whitespace);
        let start = lexer.position;
        let token = lexer.token();
        let span = Span {
            start,
            end: lexer.position,
        };
        let token = token.map_err(|message| ExprError::new(message, source, span))?;
        lexer.tokens.push((token, span));
    }
    Ok(lexer.tokens)
}

struct Lexer<'a> {
    text: &'a str,
    position: usize,
    tokens: Vec<(Token<'a>, Span)>,
}

impl<'a> Lexer<'a> {
    fn token(&mut self) -> Result<Token<'a>, String> {
        let Some(first) = self.rest().chars().next() else {
            return Ok(Token::End);
        };
        match first {
            '\'' | '"' => self.string(first),
            _ if self.at_number() => self.number(),
            _ if is_name_character(first) => Ok(Token::Name(self.take_while(is_name_character))),
            _ => self.symbol(first),
        }
    }

    /// Digits are also names, so `list.0` is a member rather than `list` and then `.0`.
    fn at_number(&self) -> bool {
        match self.rest().as_bytes() {
            [b'0'..=b'9', ..] => !matches!(self.tokens.last(), Some((Token::Punctuation('.'), _))),
            [b'.', b'0'..=b'9', ..] => !self.touches_previous_operand(),
            _ => false,
        }
    }

    /// Whether a name or a closing bracket ends exactly here.
    fn touches_previous_operand(&self) -> bool {
        match self.tokens.last() {
            Some((Token::Name(_) | Token::Punctuation(')' | ']' | '}'), span)) => {
                span.end == self.position
            }
            _ => false,
        }
    }

    fn number(&mut self) -> Result<Token<'a>, String> {
        let start = self.position;
        let in_number = |c| is_name_character(c) || c == '.';
        let head = self.take_while(in_number);
        let (radix, prefix_length) = match head.as_bytes() {
            [b'0', b'x' | b'X', ..] => (16, 2),
            [b'0', b'b' | b'B', ..] => (2, 2),
            _ => (10, 0),
        };
        if radix == 10 && head.ends_with(['e', 'E']) && (self.eat('-') || self.eat('+')) {
            self.take_while(in_number);
        }

        let text = &self.text[start..self.position];
        let digits = &text[prefix_length..];
        if !digits.is_empty() && digits.chars().all(|c| c.is_digit(radix)) {
            return u64::from_str_radix(digits, radix)
                .map(Token::Int)
                .map_err(|_| INT_TOO_LARGE.into());
        }
        match text.parse::<f32>() {
            Ok(float) if float.is_finite() => Ok(Token::Float(float)),
            Ok(_) => Err("this number does not fit in a 32-bit float".into()),
            Err(_) => Err(format!("`{text}` is not a number")),
        }
    }

    /// The only escape is a backslash before the enclosing quote. Other backslashes stay.
    fn string(&mut self, quote: char) -> Result<Token<'a>, String> {
        self.eat(quote);
        let mut string = String::new();
        loop {
            string += self.take_while(|c| c != quote && c != '\\');
            if self.eat('\\') {
                string.push(if self.eat(quote) { quote } else { '\\' });
            } else if self.eat(quote) {
                return Ok(Token::String(string.into()));
            } else {
                return Err(format!("this string has no closing `{quote}`"));
            }
        }
    }

    fn symbol(&mut self, first: char) -> Result<Token<'a>, String> {
        let compare = |comparison| Token::Operator(Operator::Comparison(comparison));
        self.eat(first);
        Ok(match first {
            '+' => self.arithmetic(ArithmeticOperator::Add),
            '-' => self.arithmetic(ArithmeticOperator::Subtract),
            '*' => self.arithmetic(ArithmeticOperator::Multiply),
            '/' => self.arithmetic(ArithmeticOperator::Divide),
            '=' if self.eat('=') => compare(ComparisonOperator::Equal),
            '!' if self.eat('=') => compare(ComparisonOperator::NotEqual),
            '<' if self.eat('=') => compare(ComparisonOperator::LessOrEqual),
            '>' if self.eat('=') => compare(ComparisonOperator::GreaterOrEqual),
            '<' => compare(ComparisonOperator::Less),
            '>' => compare(ComparisonOperator::Greater),
            '&' if self.eat('&') => Token::Operator(Operator::And),
            '|' if self.eat('|') => Token::Operator(Operator::Or),
            '=' => Token::Assign(None),
            '(' | ')' | '[' | ']' | '{' | '}' | ',' | '.' | ':' | ';' | '?' | '!' => {
                Token::Punctuation(first)
            }
            '&' | '|' => {
                return Err(format!(
                    "there is no `{first}` operator; did you mean `{first}{first}`?"
                ));
            }
            '%' | '^' => return Err(format!("there is no `{first}` operator")),
            '#' => {
                return Err(
                    "unexpected `#`; a string needs its own quotes, as in `'#side'`".into(),
                );
            }
            _ => return Err(format!("unexpected `{}`", first.escape_debug())),
        })
    }

    fn arithmetic(&mut self, operator: ArithmeticOperator) -> Token<'a> {
        if self.eat('=') {
            Token::Assign(Some(operator))
        } else {
            Token::Operator(Operator::Arithmetic(operator))
        }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    fn eat(&mut self, expected: char) -> bool {
        let found = self.rest().starts_with(expected);
        if found {
            self.position += expected.len_utf8();
        }
        found
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|c| !wanted(c)).unwrap_or(rest.len());
        self.position += length;
        &rest[..length]
    }
}

fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}
