//! Text components, flattened into styled letters.

use serde_json::Value as Json;

use super::translations::Translations;
use crate::game::{Id, Nbt, Srgb};
use crate::json;

/// Letters and components beyond this many in one text are left out.
const MAX_PIECES: usize = 1 << 15;

/// In the order of their `§` codes, 0 to f.
const COLORS: [(&str, i64); 16] = [
    ("black", 0x000000),
    ("dark_blue", 0x0000AA),
    ("dark_green", 0x00AA00),
    ("dark_aqua", 0x00AAAA),
    ("dark_red", 0xAA0000),
    ("dark_purple", 0xAA00AA),
    ("gold", 0xFFAA00),
    ("gray", 0xAAAAAA),
    ("dark_gray", 0x555555),
    ("blue", 0x5555FF),
    ("green", 0x55FF55),
    ("aqua", 0x55FFFF),
    ("red", 0xFF5555),
    ("light_purple", 0xFF55FF),
    ("yellow", 0xFFFF55),
    ("white", 0xFFFFFF),
];

#[derive(Clone, Default)]
pub(super) struct TextStyle {
    pub(super) color: Option<Srgb>,
    pub(super) font: Option<Id>,
    pub(super) bold: bool,
    pub(super) italic: bool,
    pub(super) underlined: bool,
    pub(super) strikethrough: bool,
}

impl TextStyle {
    /// This style, with what `component` says for itself.
    fn within(&self, component: &Nbt) -> Self {
        let text = |key| component.get(key).and_then(Nbt::str);
        let flag = |key, inherited| match component.get(key) {
            Some(value) => value.int() == Some(1) || value.str() == Some("true"),
            None => inherited,
        };
        Self {
            color: text("color").and_then(parse_color).or(self.color),
            font: text("font").map(Id::new).or(self.font.clone()),
            bold: flag("bold", self.bold),
            italic: flag("italic", self.italic),
            underlined: flag("underlined", self.underlined),
            strikethrough: flag("strikethrough", self.strikethrough),
        }
    }

    /// Applies the letter after a `§`.
    fn apply_code(&mut self, code: char, outer: &Self) {
        if let Some(index) = code.to_digit(16) {
            let (_, color) = COLORS[index as usize];
            *self = Self {
                color: Some(Srgb::packed(color)),
                font: outer.font.clone(),
                ..Self::default()
            };
            return;
        }
        match code.to_ascii_lowercase() {
            'l' => self.bold = true,
            'm' => self.strikethrough = true,
            'n' => self.underlined = true,
            'o' => self.italic = true,
            'r' => *self = outer.clone(),
            _ => {}
        }
    }
}

/// A name or `#rrggbb`.
fn parse_color(text: &str) -> Option<Srgb> {
    match COLORS
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(text))
    {
        Some(&(_, color)) => Some(Srgb::packed(color)),
        None => Srgb::hex(text),
    }
}

pub(super) fn flatten(text: &Nbt, translations: &Translations) -> Vec<(char, TextStyle)> {
    let decoded = text.str().and_then(decode_json);
    let mut flattener = ComponentFlattener {
        translations,
        letters: Vec::new(),
        visits: 0,
    };
    flattener.component(decoded.as_ref().unwrap_or(text), &TextStyle::default());
    flattener.letters
}

/// A string is literal, unless it is a JSON object, array or quoted string.
fn decode_json(text: &str) -> Option<Nbt> {
    if text.trim_start().starts_with(['{', '[', '"'])
        && let Ok(json) = serde_json::from_str::<Json>(text)
    {
        return Nbt::from_json(&json);
    }
    // What people type may have unquoted keys, but `[Shop]` is no JSON.
    let lenient = json::parse(text.as_bytes(), "")
        .ok()
        .filter(Json::is_object)?;
    Nbt::from_json(&lenient)
}

struct ComponentFlattener<'a> {
    translations: &'a Translations,
    letters: Vec<(char, TextStyle)>,
    visits: usize,
}

impl ComponentFlattener<'_> {
    /// Counts a component or a `%`. False once there have been too many.
    fn visit(&mut self) -> bool {
        self.visits += 1;
        self.visits <= MAX_PIECES
    }

    fn component(&mut self, component: &Nbt, outer: &TextStyle) {
        if !self.visit() {
            return;
        }
        match component {
            Nbt::String(text) => self.literal(text, outer),
            Nbt::Int(number) => self.literal(&number.to_string(), outer),
            Nbt::Float(number) => self.literal(&number.to_string(), outer),
            // The rest of a list take the style of its first.
            Nbt::List(items) => {
                if let Some((first, rest)) = items.split_first() {
                    self.component(first, outer);
                    self.components(rest, &outer.within(first));
                }
            }
            Nbt::Compound(fields) => {
                let style = outer.within(component);
                if let Some(text) = fields.get("text").or(fields.get("")) {
                    self.component(text, &style);
                } else if let Some(key) = fields.get("translate").and_then(Nbt::str) {
                    self.translation(key, component, &style);
                }
                if let Some(extra) = fields.get("extra") {
                    self.components(extra.items(), &style);
                }
            }
        }
    }

    fn components(&mut self, components: &[Nbt], style: &TextStyle) {
        for component in components {
            self.component(component, style);
        }
    }

    fn literal(&mut self, text: &str, outer: &TextStyle) {
        let mut style = outer.clone();
        let mut letters = text.chars();
        while let Some(letter) = letters.next() {
            if self.letters.len() >= MAX_PIECES || self.visits > MAX_PIECES {
                return;
            }
            if letter == '§' {
                self.visits += 1;
                style.apply_code(letters.next().unwrap_or('r'), outer);
            } else {
                self.letters.push((letter, style.clone()));
            }
        }
    }

    /// English, with `%s` and `%1$s` standing for the items of `with`.
    fn translation(&mut self, key: &str, component: &Nbt, style: &TextStyle) {
        let fallback = component.get("fallback").and_then(Nbt::str);
        let arguments = component.get("with").map(Nbt::items).unwrap_or_default();
        let mut rest = self.translations.get(key).or(fallback).unwrap_or(key);
        let mut next_index = 0;
        while let Some((before, after)) = rest.split_once('%')
            && self.visit()
        {
            self.literal(before, style);
            let Some((index, tail)) = parse_placeholder(after, &mut next_index) else {
                self.literal("%", style);
                rest = after.strip_prefix('%').unwrap_or(after);
                continue;
            };
            if let Some(argument) = arguments.get(index) {
                self.component(argument, style);
            }
            rest = tail;
        }
        self.literal(rest, style);
    }
}

/// The index of the argument that the `s` or `1$s` after a `%` stands for, and the text after it.
fn parse_placeholder<'a>(text: &'a str, next_index: &mut usize) -> Option<(usize, &'a str)> {
    if let Some(tail) = text.strip_prefix('s') {
        let index = *next_index;
        *next_index += 1;
        return Some((index, tail));
    }
    let digits = text.bytes().take(9).take_while(u8::is_ascii_digit).count();
    let (number, tail) = text.split_at(digits);
    let number: usize = number.parse().ok()?;
    Some((number.checked_sub(1)?, tail.strip_prefix("$s")?))
}
