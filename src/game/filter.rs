//! Filter strings, which pick out blocks by what they are and what is around them:
//! `stone|dirt,>air`.

use std::ops::Range;
use std::str::FromStr;

use glam::IVec3;

use super::{BlockPattern, BlockState, Bounds, Id, renames, vanilla};
use crate::diagnostics::{Error, ErrorKind, Fault, Result};

/// Picks out blocks by what they are and what is around them. Parse one from `"stone|dirt,>air"`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Filter {
    /// All must pass. No two have the same target and sense.
    pub(crate) conditions: Vec<FilterCondition>,
}

/// Passes if any of the target's cells fits any of the patterns, unless it is inverted.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FilterCondition {
    pub(crate) target: FilterTarget,
    pub(crate) is_inverted: bool,
    pub(crate) patterns: Vec<BlockOrFluidPattern>,
}

/// Where a condition looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FilterTarget {
    At(IVec3),
    Beside,
    Around,
    /// The four corners of the plane that lies across this axis.
    Diagonals(usize),
    /// At no block, but at whether the position is selected.
    Selection,
}

const PREFIXES: [(&str, FilterTarget); 12] = [
    (">", FilterTarget::At(IVec3::Y)),
    ("<", FilterTarget::At(IVec3::NEG_Y)),
    ("+n", FilterTarget::At(IVec3::NEG_Z)),
    ("+e", FilterTarget::At(IVec3::X)),
    ("+s", FilterTarget::At(IVec3::Z)),
    ("+w", FilterTarget::At(IVec3::NEG_X)),
    ("~", FilterTarget::Beside),
    ("^", FilterTarget::Around),
    ("%xy", FilterTarget::Diagonals(2)),
    ("%xz", FilterTarget::Diagonals(1)),
    ("%zy", FilterTarget::Diagonals(0)),
    ("#", FilterTarget::Selection),
];

impl FilterTarget {
    const OWN_BLOCK: Self = Self::At(IVec3::ZERO);

    pub(crate) fn offsets(self) -> Vec<IVec3> {
        let is_seen = |offset: &IVec3| match self {
            Self::At(only) => *offset == only,
            Self::Beside => offset.y == 0 && offset.length_squared() == 1,
            Self::Around => *offset != IVec3::ZERO,
            Self::Diagonals(axis) => offset[axis] == 0 && offset.length_squared() == 2,
            Self::Selection => false,
        };
        Bounds::new(IVec3::NEG_ONE, IVec3::ONE)
            .positions()
            .filter(is_seen)
            .collect()
    }
}

/// Some blocks, as a filter or a mask names them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BlockOrFluidPattern {
    /// Air of any kind.
    Air,
    /// Blocks that fit the pattern, or are soaked in a liquid that does.
    Block(BlockPattern),
    /// Cells that have just this solid and just this fluid.
    SolidAndFluid {
        solid: Option<Id>,
        fluid: Option<Id>,
    },
}

impl BlockOrFluidPattern {
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let typed = BlockState::parse(text)?;
        // As in a list, only the game's own properties are folded to lower case.
        let state = match typed.name.vanilla() {
            Some("air" | "empty") => return Ok(Self::Air),
            Some(_) => renames::current(BlockState::parse(&text.to_lowercase())?),
            None => typed,
        };
        vanilla::check(state.clone())?;
        Ok(Self::Block(BlockPattern::of(state)))
    }
}

impl Filter {
    /// Whether it picks `state` out, given the right neighbours.
    pub(crate) fn can_match(&self, state: &BlockState) -> bool {
        let is_named = |name: &BlockOrFluidPattern| matches!(name, BlockOrFluidPattern::Block(pattern) if pattern.matches(state));
        for condition in &self.conditions {
            if condition.target != FilterTarget::OWN_BLOCK {
                continue;
            }
            let is_match = condition.patterns.iter().any(is_named);
            if is_match == condition.is_inverted {
                return false;
            }
        }
        true
    }

    /// Adds the condition's patterns to one with the same target and sense, if there is one.
    fn add(&mut self, condition: FilterCondition) {
        for known in &mut self.conditions {
            if known.target == condition.target && known.is_inverted == condition.is_inverted {
                known.patterns.extend(condition.patterns);
                return;
            }
        }
        self.conditions.push(condition);
    }
}

impl FromStr for Filter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut filter = Self {
            conditions: Vec::new(),
        };
        if matches!(text.trim(), "" | "-") {
            return Ok(filter);
        }
        for span in split_outside_brackets(text, 0..text.len(), &[',', ';']) {
            filter.add(parse_condition(text, span)?);
        }
        Ok(filter)
    }
}

fn parse_condition(text: &str, span: Range<usize>) -> Result<FilterCondition> {
    let whole = &text[span.clone()];
    if whole.is_empty() {
        return Err(syntax_error(
            text,
            span,
            "expected a filter, such as `stone` or `>air`",
        ));
    }
    let is_inverted = whole.starts_with('!');
    let body = whole.strip_prefix('!').unwrap_or(whole).trim_start();
    let (probe, rest) = strip_target_prefix(body);
    let span = span.end - rest.len()..span.end;
    if probe == FilterTarget::OWN_BLOCK && rest.starts_with(['+', '%']) {
        return Err(syntax_error(
            text,
            span,
            "unknown prefix; expected +n, +e, +s, +w, %xy, %xz or %zy",
        ));
    }

    let mut names = Vec::new();
    if probe != FilterTarget::Selection {
        for span in split_outside_brackets(text, span, &['|']) {
            names.push(parse_pattern(text, span)?);
        }
    } else if !rest.is_empty() {
        return Err(syntax_error(
            text,
            span,
            "`#` is the selection, and takes no name or tag",
        ));
    }
    Ok(FilterCondition {
        target: probe,
        is_inverted,
        patterns: names,
    })
}

/// Where a condition looks, and the text after the prefix that says so.
fn strip_target_prefix(text: &str) -> (FilterTarget, &str) {
    for (prefix, probe) in PREFIXES {
        if let Some((start, rest)) = text.split_at_checked(prefix.len())
            && start.eq_ignore_ascii_case(prefix)
        {
            return (probe, rest.trim_start());
        }
    }
    (FilterTarget::OWN_BLOCK, text)
}

fn parse_pattern(text: &str, span: Range<usize>) -> Result<BlockOrFluidPattern> {
    match &text[span.clone()] {
        "" => Err(syntax_error(text, span, "expected a block's name")),
        name if name.starts_with('!') => Err(syntax_error(
            text,
            span,
            "`!` goes once, before the prefix and the names, as in `!>air|water`",
        )),
        name => {
            BlockOrFluidPattern::parse(name).map_err(|problem| syntax_error(text, span, &problem))
        }
    }
}

/// The trimmed pieces of `span` between those `separators` that are not in brackets.
fn split_outside_brackets(
    text: &str,
    span: Range<usize>,
    separators: &[char],
) -> Vec<Range<usize>> {
    let mut pieces = Vec::new();
    let mut start = span.start;
    let mut is_bracketed = false;
    for (offset, letter) in text[span.clone()].char_indices() {
        match letter {
            '[' => is_bracketed = true,
            ']' => is_bracketed = false,
            _ if !is_bracketed && separators.contains(&letter) => {
                let end = span.start + offset;
                pieces.push(trim_span(text, start..end));
                start = end + letter.len_utf8();
            }
            _ => {}
        }
    }
    pieces.push(trim_span(text, start..span.end));
    pieces
}

fn trim_span(text: &str, span: Range<usize>) -> Range<usize> {
    let piece = &text[span.clone()];
    let start = span.end - piece.trim_start().len();
    start..start + piece.trim().len()
}

fn syntax_error(text: &str, span: Range<usize>, problem: &str) -> Error {
    let column = text[..span.start].chars().count() + 1;
    Fault::new(format!("{problem} (column {column} of the filter)"))
        .quoting(text, span)
        .error(ErrorKind::Usage)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_mistake_is_named_with_its_column() {
        let cases = [
            ("stone,,dirt", "expected a filter", 7),
            ("stone|", "expected a block's name", 7),
            ("é, >", "expected a block's name", 5),
            (">!air", "`!` goes once", 2),
            ("!!air", "`!` goes once", 2),
            ("a;+xstone", "unknown prefix", 3),
            ("!%yzstone", "unknown prefix", 2),
            ("#logs", "takes no name", 2),
            ("a,b[c=d,e", "expected `]`", 3),
            ("a|oak_log[axis=w]", "it is one of x, y, z", 3),
        ];
        for (text, problem, column) in cases {
            let message = text.parse::<Filter>().unwrap_err().to_string();
            assert!(
                message.contains(problem) && message.contains(&format!("column {column} ")),
                "{message}"
            );
        }
    }

    #[test]
    fn tests_merge_however_far_apart_but_not_inside_brackets() {
        let filter: Filter = "a[b=1,c=2], >air ; !d, e | f".parse().unwrap();
        assert_eq!(
            filter
                .conditions
                .iter()
                .map(|condition| condition.patterns.len())
                .collect::<Vec<_>>(),
            [3, 1, 1]
        );
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_text_parses_or_is_refused(text in r"[!<>~^#%+|,;\[\]=*: xyné]{0,12}") {
            match text.parse::<Filter>() {
                // Only a filter that says nothing has no conditions.
                Ok(filter) => prop_assert_eq!(filter.conditions.is_empty(), ["", "-"].contains(&text.trim())),
                Err(error) => prop_assert_eq!(error.kind(), ErrorKind::Usage),
            }
        }
    }
}
