//! What holds for any text.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::eval;
use crate::expr::ExprError;

fn words(list: &'static str) -> impl Strategy<Value = String> + Clone {
    select(list.split(' ').collect::<Vec<_>>()).prop_map(String::from)
}

/// Text that nearly always parses, so that it reaches the machine.
fn plausible_expression() -> impl Strategy<Value = String> {
    let leaves = "x d d.a global null true 0 -1 -9223372036854775808 1e38 'é😀' '' \
                  thisBlock.state.Pos Math.clamp Math.abs Dict.keys 'é😀'.substring \
                  'aa'.replace factorial second Block.at";
    let shapes = "A+B A-B A*B A/B A==B A<=B A&&B A||B (A)?(B):x (A)?(B) (A=B) (A/=B) (d[A]=B) \
                  !A -A (return(A)) (A)[B] A(B) A(B,B) [A,B] {a:A}";
    words(leaves).prop_recursive(4, 24, 2, move |inner| {
        (words(shapes), inner.clone(), inner).prop_map(|(shape, a, b)| fill_in(&shape, &a, &b))
    })
}

/// `shape`, with `a` for each `A` and `b` for each `B`.
fn fill_in(shape: &str, a: &str, b: &str) -> String {
    let mut text = String::new();
    for letter in shape.chars() {
        match letter {
            'A' => text.push_str(a),
            'B' => text.push_str(b),
            _ => text.push(letter),
        }
    }
    text
}

proptest! {
    #![proptest_config(Config {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn errors_point_inside_the_text(text in r#"[-+*/=!<>&|?:;,.(){}\[\]'"\\ 019abexé😀]{0,12}"#) {
        if let Err(ExprError { source, span, .. }) = eval(&text) {
            prop_assert!(source.text.get(span.start..span.end).is_some());
        }
    }

    #[test]
    fn the_machine_never_panics(first in plausible_expression(), second in plausible_expression()) {
        let text = format!("x = 2; d = {{a: [1]}}; {first}; {second}");
        match eval(&text) {
            Ok(printed) => {
                prop_assert!(!printed.is_empty());
                // Nothing of one evaluation reaches the next.
                prop_assert_eq!(eval(&text).ok(), Some(printed));
            }
            Err(ExprError { message, source, span, .. }) => {
                prop_assert!(!message.is_empty());
                prop_assert!(source.text.get(span.start..span.end).is_some());
            }
        }
    }
}
