//! NBT as commands spell it: `{Items: [{id: "stone", count: 2b}]}`.
//!
//! The crates for this refuse the spaces, trailing commas or mixed lists that the game accepts.

use super::{Compound, Nbt};

impl Compound {
    pub(crate) fn parse_snbt(text: &str) -> Result<Self, String> {
        let mut parser = SnbtParser { rest: text };
        parser.root().map_err(|expected| {
            let parsed = &text[..text.len() - parser.rest.len()];
            let column = parsed.chars().count() + 1;
            format!("expected {expected} at column {column} of the NBT")
        })
    }
}

/// Each method fails with what it expected to find at `rest`.
struct SnbtParser<'a> {
    rest: &'a str,
}

type ParseResult<T> = Result<T, &'static str>;

impl<'a> SnbtParser<'a> {
    fn root(&mut self) -> ParseResult<Compound> {
        let value = self.value(0)?;
        if !self.rest.trim().is_empty() {
            return Err("nothing after the closing `}`");
        }
        match value {
            Nbt::Compound(fields) => Ok(fields),
            _ => Err("a compound, `{…}`,"),
        }
    }

    /// Skips spaces, and then `prefix` if it is there.
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest = self.rest.trim_start();
        let Some(rest) = self.rest.strip_prefix(prefix) else {
            return false;
        };
        self.rest = rest;
        true
    }

    /// Typed arrays are read as lists.
    fn skip_array_type(&mut self) {
        for prefix in ["B;", "I;", "L;"] {
            if self.eat(prefix) {
                return;
            }
        }
    }

    fn value(&mut self, depth: usize) -> ParseResult<Nbt> {
        if depth > Nbt::MAX_DEPTH {
            Err("less nesting")
        } else if self.eat("{") {
            let fields = self.items("}", "`,` or `}`", |parser| parser.field(depth))?;
            Ok(Nbt::Compound(fields.into_iter().collect()))
        } else if self.eat("[") {
            self.skip_array_type();
            let items = self.items("]", "`,` or `]`", |parser| parser.value(depth + 1))?;
            Ok(Nbt::List(items.into()))
        } else if let Some(text) = self.quoted()? {
            Ok(text.as_str().into())
        } else {
            self.word().map(scalar).ok_or("a value")
        }
    }

    fn field(&mut self, depth: usize) -> ParseResult<(String, Nbt)> {
        let key = match self.quoted()? {
            Some(key) => key,
            None => self.word().ok_or("a key")?.to_owned(),
        };
        if !self.eat(":") {
            return Err("`:`");
        }
        Ok((key, self.value(depth + 1)?))
    }

    fn items<T>(
        &mut self,
        end: &str,
        expected: &'static str,
        item: impl Fn(&mut Self) -> ParseResult<T>,
    ) -> ParseResult<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(end) {
            items.push(item(self)?);
            if !self.eat(",") && !self.rest.starts_with(end) {
                return Err(expected);
            }
        }
        Ok(items)
    }

    fn word(&mut self) -> Option<&'a str> {
        let end = self
            .rest
            .find(|letter: char| !letter.is_alphanumeric() && !"_-.+".contains(letter));
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        if word.is_empty() { None } else { Some(word) }
    }

    fn quoted(&mut self) -> ParseResult<Option<String>> {
        let Some(quote) = ["\"", "'"].into_iter().find(|quote| self.eat(quote)) else {
            return Ok(None);
        };
        let mut text = String::new();
        loop {
            match self.letter().ok_or("a closing quote")? {
                '\\' => text.push(
                    self.escape()
                        .ok_or("an escape such as `\\n` or `\\u00e9`")?,
                ),
                letter if quote.starts_with(letter) => return Ok(Some(text)),
                letter => text.push(letter),
            }
        }
    }

    fn letter(&mut self) -> Option<char> {
        let letter = self.rest.chars().next()?;
        self.rest = &self.rest[letter.len_utf8()..];
        Some(letter)
    }

    fn escape(&mut self) -> Option<char> {
        match self.letter()? {
            'x' => self.code_point(2),
            'u' => self.code_point(4),
            'U' => self.code_point(8),
            'b' => Some('\u{8}'),
            'f' => Some('\u{c}'),
            'n' => Some('\n'),
            'r' => Some('\r'),
            's' => Some(' '),
            't' => Some('\t'),
            literal @ ('\\' | '"' | '\'') => Some(literal),
            _ => None,
        }
    }

    fn code_point(&mut self, hex_digits: usize) -> Option<char> {
        let (code, rest) = self.rest.split_at_checked(hex_digits)?;
        self.rest = rest;
        char::from_u32(u32::from_str_radix(code, 16).ok()?)
    }
}

/// An unquoted word is a boolean, a number with an optional suffix for its width, or else a string.
fn scalar(word: &str) -> Nbt {
    let lower = word.to_ascii_lowercase();
    if let Some(int) = parse_int(&lower) {
        Nbt::Int(int)
    } else if let Some(float) = parse_float(&lower) {
        Nbt::Float(float)
    } else {
        word.into()
    }
}

fn parse_int(word: &str) -> Option<i64> {
    match word {
        "true" => Some(1),
        "false" => Some(0),
        _ if let Some(hex) = word.strip_prefix("0x") => i64::from_str_radix(hex, 16).ok(),
        _ => {
            let digits = word.strip_suffix(['b', 's', 'i', 'l']).unwrap_or(word);
            digits.parse().ok()
        }
    }
}

fn parse_float(word: &str) -> Option<f64> {
    let digits = word.strip_suffix(['f', 'd']).unwrap_or(word);
    let value: f64 = digits.parse().ok()?;
    value.is_finite().then_some(value)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    #[test]
    fn commands_read_as_the_game_reads_them() {
        let text = r#"{ a: 1b, "b c": [I; 1, -2,], d: [1.5f, 2d, 'it\'s\n', inf, {}], e: true, f: 0xFF, }"#;
        let expected =
            json!({"a": 1, "b c": [1, -2], "d": [1.5, 2.0, "it's\n", "inf", {}], "e": 1, "f": 255});
        assert_eq!(json!(Compound::parse_snbt(text).unwrap()), expected);
    }

    #[test]
    fn a_mistake_gives_its_column() {
        assert_eq!(
            Compound::parse_snbt("{a: 1 b: 2}").unwrap_err(),
            "expected `,` or `}` at column 7 of the NBT"
        );
        assert!(
            Compound::parse_snbt(&"[".repeat(100_000))
                .unwrap_err()
                .contains("less nesting")
        );
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn only_text_in_braces_parses(text in r#"\{?[{}\[\]:,;'"\\ a1uIé.]{0,16}\}?"#) {
            let braced = text.trim().starts_with('{') && text.trim().ends_with('}');
            prop_assert!(Compound::parse_snbt(&text).is_err() || braced);
        }
    }
}
