//! Guessing what a mistyped word was meant to be.

/// "; did you mean `x`?" if one of `known` is close to `word`, else nothing.
pub(crate) fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let word = word.chars().take(100).collect::<String>().to_lowercase();
    let distance = |candidate: &str| strsim::damerau_levenshtein(&word, &candidate.to_lowercase());
    let is_close = |candidate: &&str| {
        distance(candidate) <= (word.len() / 3).max(1) || word.starts_with(candidate)
    };
    let nearest = known
        .into_iter()
        .filter(is_close)
        .min_by_key(|candidate| distance(candidate));
    nearest
        .map(|nearest| format!("; did you mean `{nearest}`?"))
        .unwrap_or_default()
}

/// Whether `typed` differs from `meant` only in letter case, or by one letter that is not a digit.
/// Short words are too much alike to tell.
pub(crate) fn is_slip_for(typed: &str, meant: &str) -> bool {
    let is_comparable =
        typed != meant && typed.len().abs_diff(meant.len()) <= 1 && (4..100).contains(&meant.len());
    let letters = |word: &str| {
        word.to_lowercase()
            .replace(|letter: char| letter.is_ascii_digit(), "")
    };
    is_comparable
        && (typed.eq_ignore_ascii_case(meant)
            || strsim::damerau_levenshtein(&letters(typed), &letters(meant)) == 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_near_words_are_suggested() {
        assert_eq!(
            suggestion("blcok", ["pos", "block"]),
            "; did you mean `block`?"
        );
        assert_eq!(
            suggestion("position", ["pos", "block"]),
            "; did you mean `pos`?"
        );
        assert_eq!(suggestion("zebra", ["pos", "block"]), "");
    }
}
