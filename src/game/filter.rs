//! Filter strings, which pick out blocks by what they are and what is around them: `stone|dirt,>air`.

use std::ops::Range;
use std::str::FromStr;

use glam::IVec3;

use super::{BlockPattern, BlockState, Bounds, Id, renames, vanilla};
use crate::diagnostics::{Error, ErrorKind, Fault, Result};

/// Picks out blocks by what they are and what is around them. Parse one from `"stone|dirt,>air"`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Filter {
    /// All must pass. No two have the same probe and sense.
    pub(crate) tests: Vec<Test>,
}

/// Passes if any of the probe's cells has any of the names, unless it is inverted.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Test {
    pub(crate) probe: Probe,
    pub(crate) is_inverted: bool,
    pub(crate) names: Vec<Name>,
}

/// Where a test looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Probe {
    At(IVec3),
    Beside,
    Around,
    /// The four corners of the plane that lies across this axis.
    Diagonals(usize),
    /// At no block, but at whether the position is selected.
    Selection,
}

const PREFIXES: [(&str, Probe); 12] = [
    (">", Probe::At(IVec3::Y)),
    ("<", Probe::At(IVec3::NEG_Y)),
    ("+n", Probe::At(IVec3::NEG_Z)),
    ("+e", Probe::At(IVec3::X)),
    ("+s", Probe::At(IVec3::Z)),
    ("+w", Probe::At(IVec3::NEG_X)),
    ("~", Probe::Beside),
    ("^", Probe::Around),
    ("%xy", Probe::Diagonals(2)),
    ("%xz", Probe::Diagonals(1)),
    ("%zy", Probe::Diagonals(0)),
    ("#", Probe::Selection),
];

impl Probe {
    pub(crate) fn offsets(self) -> Vec<IVec3> {
        let is_seen = |offset: &IVec3| match self {
            Self::At(only) => *offset == only,
            Self::Beside => offset.y == 0 && offset.length_squared() == 1,
            Self::Around => *offset != IVec3::ZERO,
            Self::Diagonals(axis) => offset[axis] == 0 && offset.length_squared() == 2,
            Self::Selection => false,
        };
        Bounds::new(IVec3::NEG_ONE, IVec3::ONE).positions().filter(is_seen).collect()
    }
}

/// Some blocks, as a filter or a mask names them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Name {
    /// Air of any kind.
    Air,
    /// Blocks that fit the pattern, or are soaked in a liquid that does.
    Like(BlockPattern),
    /// Cells that have just this solid and just this fluid.
    Pair { solid: Option<Id>, fluid: Option<Id> },
}

impl Name {
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let typed = BlockState::parse(text)?;
        // As in a list, only the game's own properties are folded to lower case.
        let state = match typed.name.vanilla() {
            Some("air" | "empty") => return Ok(Self::Air),
            Some(_) => renames::current(BlockState::parse(&text.to_lowercase())?),
            None => typed,
        };
        vanilla::check(state.clone())?;
        Ok(Self::Like(BlockPattern::of(state)))
    }
}

impl Filter {
    /// Whether it picks `state` out, given the right neighbours.
    pub(crate) fn can_match(&self, state: &BlockState) -> bool {
        let is_named = |name: &Name| matches!(name, Name::Like(pattern) if pattern.matches(state));
        let mut own_tests = self.tests.iter().filter(|test| test.probe == Probe::At(IVec3::ZERO));
        own_tests.all(|test| test.names.iter().any(is_named) != test.is_inverted)
    }
}

impl FromStr for Filter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut tests = Vec::<Test>::new();
        if ["", "-"].contains(&text.trim()) {
            return Ok(Self { tests });
        }
        for span in split(text, 0..text.len(), &[',', ';']) {
            let test = parse_test(text, span)?;
            let is_alike =
                |known: &&mut Test| (known.probe, known.is_inverted) == (test.probe, test.is_inverted);
            match tests.iter_mut().find(is_alike) {
                Some(known) => known.names.extend(test.names),
                None => tests.push(test),
            }
        }
        Ok(Self { tests })
    }
}

fn parse_test(text: &str, span: Range<usize>) -> Result<Test> {
    let whole = &text[span.clone()];
    if whole.is_empty() {
        return Err(mistake(text, span, "expected a filter, such as `stone` or `>air`"));
    }
    let body = whole.strip_prefix('!').unwrap_or(whole).trim_start();
    let prefixed = PREFIXES.iter().find_map(|&(prefix, probe)| {
        let (start, rest) = body.split_at_checked(prefix.len())?;
        start.eq_ignore_ascii_case(prefix).then_some((probe, rest.trim_start()))
    });
    let (probe, rest) = prefixed.unwrap_or((Probe::At(IVec3::ZERO), body));
    let span = span.end - rest.len()..span.end;
    let names = match probe {
        Probe::Selection if rest.is_empty() => Vec::new(),
        Probe::Selection => {
            return Err(mistake(text, span, "`#` is the selection, and takes no name or tag"));
        }
        _ if prefixed.is_none() && rest.starts_with(['+', '%']) => {
            return Err(mistake(text, span, "unknown prefix; expected +n, +e, +s, +w, %xy, %xz or %zy"));
        }
        _ => {
            split(text, span, &['|']).into_iter().map(|span| parse_name(text, span)).collect::<Result<_>>()?
        }
    };
    Ok(Test { probe, is_inverted: whole.starts_with('!'), names })
}

fn parse_name(text: &str, span: Range<usize>) -> Result<Name> {
    match &text[span.clone()] {
        "" => Err(mistake(text, span, "expected a block's name")),
        name if name.starts_with('!') => {
            Err(mistake(text, span, "`!` goes once, before the prefix and the names, as in `!>air|water`"))
        }
        name => Name::parse(name).map_err(|problem| mistake(text, span, &problem)),
    }
}

/// The trimmed pieces of `span` between those `separators` that are not in brackets.
fn split(text: &str, span: Range<usize>, separators: &[char]) -> Vec<Range<usize>> {
    let (mut start, mut is_bracketed) = (span.start, false);
    let pieces = text[span].split(|letter| {
        is_bracketed = letter == '[' || is_bracketed && letter != ']';
        !is_bracketed && separators.contains(&letter)
    });
    let place = |piece: &str| {
        let first = start + piece.len() - piece.trim_start().len();
        start += piece.len() + 1;
        first..first + piece.trim().len()
    };
    pieces.map(place).collect()
}

fn mistake(text: &str, span: Range<usize>, problem: &str) -> Error {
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
            assert!(message.contains(problem) && message.contains(&format!("column {column} ")), "{message}");
        }
    }

    #[test]
    fn tests_merge_however_far_apart_but_not_inside_brackets() {
        let filter: Filter = "a[b=1,c=2], >air ; !d, e | f".parse().unwrap();
        assert_eq!(filter.tests.iter().map(|test| test.names.len()).collect::<Vec<_>>(), [3, 1, 1]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_text_parses_or_is_refused(text in r"[!<>~^#%+|,;\[\]=*: xyné]{0,12}") {
            drop(text.parse::<Filter>());
        }
    }
}
