//! No script runs for ever, overflows the stack or leaks.

use std::rc::Rc;
use std::thread;

use super::*;
use crate::expr::budget::{MAX_NESTING, MAX_STEPS};

#[track_caller]
fn check_stopped(text: &str, reason: &str) {
    let error = eval(text).unwrap_err();
    assert!(error.message.contains(reason), "{error}");
}

#[test]
fn runaway_scripts_are_stopped() {
    let doubled =
        |start: &str, statement: &str, times| format!("{start}; {}", statement.repeat(times));
    check_stopped("forever()", "calls are nested more than");
    check_stopped("repeat(60, count)", "gave up after");
    check_stopped("repeat(60, hoard)", "gave up after");
    check_stopped(&doubled("s = 'a'", "s += s;", 60), "string would be longer");
    check_stopped(
        &(doubled("s = 'a'", "s += s;", 16) + "s.replace('a', s)"),
        "string would be longer",
    );
    check_stopped(
        &(doubled("s = 'a'", "global.text = s += s;", 19) + "repeat(9, hoard)"),
        "gave up after",
    );
    check_stopped(&doubled("a = [1]", "a = [a, a];", 60), "gave up after");
}

#[test]
fn fuel_is_shared_and_stays_empty() {
    let mut linker = linker();
    let code = linker.link(&parse("1"));
    let program = linker.finish();
    let host = TestHost::default();
    let fuel = Fuel::full();
    fuel.charge(MAX_STEPS - 1).unwrap();
    let succeeds = || StackMachine::new(&program, &host, &fuel).run(&code).is_ok();
    assert!(succeeds());
    assert!(!succeeds());
    assert!(!succeeds());
}

#[test]
fn nothing_overflows_half_of_a_small_stack() {
    let test = || {
        let shapes = [
            ("(", ")"),
            ("[", "]"),
            ("{a: ", "}"),
            ("1 ? second(0, ", ")"),
            ("1 + global[", "]"),
            ("-", ""),
            ("x = ", ""),
            ("return ", ""),
        ];
        for (open, close) in shapes {
            let nested = |depth| format!("{}x{}", open.repeat(depth), close.repeat(depth));
            eval(&nested(MAX_NESTING)).unwrap();
            check_stopped(&nested(MAX_NESTING + 1), "nested more than");
        }
        assert_eq!(
            eval(&format!("0{}", " + 1".repeat(50_000))).unwrap(),
            "50000"
        );
        assert_eq!(
            eval(&format!("d = {{}}; d.d = d; !d{}", ".d".repeat(50_000))).unwrap(),
            "false"
        );
        check("repeat(15, wrap); global.deep[0] == global.deep => false");
        check_stopped("repeat(15, wrap); global.deep", "nested more than");
        check("a = {}; a.k = a; b = {k: {}}; b.k.k = b; a == b => true");
        check_stopped("d = {}; d.d = d", "contains itself");
    };
    thread::Builder::new()
        .stack_size(1 << 20)
        .spawn(test)
        .unwrap()
        .join()
        .unwrap();
}

#[test]
fn cycles_are_freed_with_the_machine_and_other_dicts_survive_it() {
    let host = TestHost::default();
    let text = "global.a = {b: [global], held: thisBlock}; kept = {}; kept.x = kept.y = [1]; kept";
    let kept = run(&host, text, |value, _| Ok(value)).unwrap();
    assert_eq!(Rc::strong_count(&host.0), 1);
    assert_eq!(show(&kept).unwrap(), "{'x': [1], 'y': [1]}");
}
