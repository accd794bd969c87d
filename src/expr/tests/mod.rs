//! Runs the tests' expressions, with a few functions for them to call.

mod host;
mod limits;
mod properties;
mod rules;

use self::host::{NAMES, TestHost};
use super::*;

const FUNCTIONS: &[(&str, &str)] = &[
    ("second", "arg1"),
    ("factorial", "arg0 <= 1 ? 1 : (arg0 * factorial(arg0 - 1))"),
    ("even", "arg0 == 0 ? true : odd(arg0 - 1)"),
    ("odd", "arg0 == 0 ? false : even(arg0 - 1)"),
    ("bump", "x += 1; arg0 = 9; x"),
    ("bumpTwice", "x += 1; bump()"),
    ("forward", "second()"),
    ("count", "global.n = 1 + global.n"),
    ("fill", "arg0.k = 1"),
    ("sign", "arg0 < 0 ? return 'minus' : null; 'plus'"),
    ("broken", "x = 2; x / 0"),
    ("overridden", "1"),
    ("overridden", "2"),
    ("forever", "forever()"),
    // Runs arg1 2^arg0 times, without going deep.
    (
        "repeat",
        "arg0 == 0 ? arg1() : (repeat(arg0 - 1, arg1) == repeat(arg0 - 1, arg1))",
    ),
    (
        "hoard",
        "global[Dict.length(global)] = ['!' + global.text]; null",
    ),
    ("wrap", "global.deep = [global.deep]; null"),
];

fn parse(text: &str) -> Expr {
    Expr::parse(text, "test").unwrap()
}

fn linker() -> Linker {
    let functions: Vec<_> = FUNCTIONS
        .iter()
        .map(|&(name, text)| (name, Expr::parse(text, name).unwrap()))
        .collect();
    Linker::new(NAMES, functions.iter().map(|(name, body)| (*name, body)))
}

/// Runs `text` on a fresh machine, and hands the result to `then` while the machine lives.
fn run<T>(
    host: &TestHost,
    text: &str,
    then: impl FnOnce(Value, &mut StackMachine) -> Result<T, RuntimeFault>,
) -> Result<T, ExprError> {
    let mut linker = linker();
    let code = linker.link(&Expr::parse(text, "test")?);
    let program = linker.finish();
    let fuel = Fuel::full();
    let mut machine = StackMachine::new(&program, host, &fuel);
    let value = machine.run(&code)?;
    then(value, &mut machine).map_err(|fault| code.error_from(fault))
}

fn show(value: &Value) -> Result<String, RuntimeFault> {
    Ok(value.snapshot(&Fuel::full())?.to_string())
}

fn eval(text: &str) -> Result<String, ExprError> {
    run(&TestHost::default(), text, |value, _| show(&value))
}

/// Checks lines of the form `expression => printed value`, or `expression => error`.
#[track_caller]
fn check(table: &str) {
    for line in table.trim().lines() {
        let (text, expected) = line.trim().split_once(" => ").unwrap();
        let result = eval(text);
        assert_eq!(
            result.as_deref().unwrap_or("error"),
            expected,
            "`{text}` gave {result:?}"
        );
    }
}
