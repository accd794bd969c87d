//! The rules of the language, as tables of an expression and what it prints. Expected values follow
//! MiEx, except where it has a plain bug.

use super::host::RecordingState;
use super::*;
use crate::expr::error::Span;
use crate::game::{Compound, Nbt};

#[test]
fn chains_fold_left_to_right() {
    check(
        r"
        10 - 3 - 2 => 5
        2 + 3 * 4 => 20
        2 + (3 * 4) => 14
        true || false && false => false
        a = 1; b = 5; a == 1 && b == 2 => true
        'x' + 'abc'.substring(1) => 'xbc'
        !1 == 2 => false
        a = 3; -a + 1 => -2
        [-(1), -true, -'2.5'] => [-1, -1.0, -2.5]
        a = 5; [a -1, 5-1, 5--1] => [4, 4, 6]
    ",
    );
}

#[test]
fn assignment_takes_the_rest_of_the_chain() {
    check(
        r"
        x = 1 + 2; x => 3
        x = y = 3; [x, y] => [3, 3]
        x = 2; x *= 1 + 2 => 6
        x = 9; x -= 1; x /= 2; (x) += 0.5 => 4
        d = {}; i = 0; d[i] = i = 5; d => [5]
        d = {}; d.k = Dict.length(d) => 1
        d = [1]; d[i = 0 + i] += 1; d => [2]
        a = 1; b = a; b += 1; a => 1
        a = [1]; b = a; b[0] = 9; b = [7]; a => [9]
        1 = 2 => error
        a + b = 2 => error
        Math = 1 => error
        Math.sin = 1 => error
        global = 1 => error
        second = 1 => error
        second() = 1 => error
        thisBlock.name = 1 => error
    ",
    );
}

#[test]
fn only_the_needed_side_runs() {
    check(
        r"
        true ? 1 : 2 + 10 => 11
        true ? 1 : false ? 2 : 3 => 2
        [true ? 1 : (1 / 0), false ? (1 / 0) : 2] => [1, 2]
        false ? 5 => null
        x = true ? 5; (false ? 1) == null ? x => 5
        (a != null) && (a.b != null) => false
        [5 || (1 / 0), 0 || 5, 5 && 'yes', 5 && 0] => [true, true, true, false]
    ",
    );
}

#[test]
fn statements_run_until_one_returns() {
    assert_eq!(eval(" ").unwrap(), "null");
    check(
        r"
        1; 2 => 2
        ;1;; => 1
        return 1 + 2; 4 => 3
        (return 1) + (global.ran = 5); 4 => 1
        x = 1; true ? return [x] : 0; x = 2 => [1]
        [sign(-1), sign(1)] => ['minus', 'plus']
    ",
    );
}

#[test]
fn literals() {
    check(
        r#"
        [007, 0xFF, 0X1e-1, 0b101, -0xFF] => [7, 255, 29, 5, -255]
        [5., .25, -.5, 1.5e3, 1e3, 1e-07, 2E+1] => [5.0, 0.25, -0.5, 1500.0, 1000.0, 1.0E-7, 20.0]
        -9223372036854775808 => -9223372036854775808
        ['it\'s', "a\"b", 'a;b'] => ['it\'s', 'a"b', 'a;b']
        ['a\nb'.length(), 'a\"b'.length()] => [4, 4]
        t = 1; n = 2; tr = 3; trueish = 4; [t, n, tr, trueish, T] => [1, 2, 3, 4, null]
        [,1,,2,] => [1, 2]
        Math.max(,1,,2,) => 2
        {a: 1, 2.0: 2, -3: 3, true: 4, 'a': 5,} => {'a': 5, '2.0': 2, '-3': 3, 'true': 4}
        d = {'null': [[7]]}; d.null.0.0 => 7
    "#,
    );
}

#[test]
fn conversions() {
    check(
        r"
        [!null, !0, !-1, !0.49] => [true, true, true, true]
        [!'north', !'false', !'0.5', ![]] => [true, true, true, true]
        [!1, !0.5, !'top', !'Y', !'1x', !'0.6', ![0]] => [false, false, false, false, false, false, false]
        [!thisBlock, !second] => [false, false]
        [0 + null, 0 + true, 0 + -1.9, 0 + '2.9', 0 + 'x', 0 + '16777217'] => [0, 1, -1, 2, 0, 16777217]
        0 + 1e30 => 9223372036854775807
        [0.0 + ' 2.5 ', 0.0 + '1.5f', 0.0 + 'inf'] => [2.5, 1.5, 0.0]
        [0.0 + 'nan', 0.0 + '-Infinity'] => [0.0, -Infinity]
        '' + null + true + 1 + 3.0 => 'true13.0'
        [0.001, 0.0001, 9999999.0] => [0.001, 1.0E-4, 9999999.0]
        [2.5e7, 0.0 / 0, 1.0 / 0] => [2.5E7, NaN, Infinity]
        !Math => error
        !Math.abs => error
        !Block.at(0) => error
        1 + [1] => error
        '' + thisBlock => error
    ",
    );
}

#[test]
fn the_left_operand_decides_the_type() {
    check(
        r"
        [7 / 2.0, -7 / 2, 2 * 0.5, 0.5 * 2, '1' + 2] => [3, -3, 0, 1.0, '12']
        9223372036854775807 + 1 => -9223372036854775808
        -9223372036854775808 / -1 => -9223372036854775808
        [0.1 + 0.2 == 0.3, 16777216.0 + 1 == 16777216] => [true, true]
        [true + true, false + 0.5, true / 2] => [true, false, false]
        [1 == 1.9, 0 == 'north', 'true' == true, true == 2, null == null] => [true, true, true, true, true]
        [1.9 == 1, 'north' == 0, 0 == null, '' == null, null == 0] => [false, false, false, false, false]
        [1 < 1.5, null < 1, 1 > null, 'a' < null, 0 >= null] => [false, false, false, false, false]
        [1.0 < 1.5, false < 0.5, 3 > '2', '4' >= 4, null <= null] => [true, true, true, true, true]
        [{a: 1, b: [2]} == {b: ['2'], a: 1}, {a: 1} != {b: 1}] => [true, true]
        [[1] != [2], [1] != 1] => [true, true]
        [Math == Math, Math.sin != Math.cos, Block.at(0) != null] => [true, true, true]
        1 / 0.5 => error
        '4' * 2 => error
        '5' >= 4 => error
        null + 1 => error
        [1] + [2] => error
        [1] < [2] => error
    ",
    );
}

#[test]
fn members() {
    check(
        r"
        a = [10, 20]; [a[1], a['1'], a[1.0]] => [20, 20, null]
        d = {}; d.k; d => {'k': null}
        ['a'.nothing, Math.PI, Block.nothing, thisBlock.nothing] => [null, null, null, null]
        m = Math; f = m.abs; g = 'abc'['length']; [f(-2), g()] => [2, 3]
        d = {}; d.a.b = 1 => error
        (5).x => error
        [1].length() => error
        Math.random() => error
        thisBlock.x => error
    ",
    );
}

#[test]
fn library() {
    check(
        r"
        [Math.abs(-3), Math.abs('-3'), Math.max(1, 2.5)] => [3, 3.0, 2]
        [Math.min(3.0, 2), Math.max(-4)] => [2.0, 0]
        [Math.clamp(5, 10, 0), Math.clamp(5.0, 10, 0), Math.clamp(0, 1.5, 9)] => [0, 0.0, 1]
        [Math.floor(3), Math.ceil(2.1), Math.round(2.5), Math.round(-2.5)] => [3.0, 3.0, 3.0, -2.0]
        [Math.cos(), Math.signum(0)] => [1.0, 0.0]
        [Math.pow(2, 10), Math.toDegrees(Math.atan2(1, 0))] => [1024.0, 90.0]
        ['a'.equals('a'), 'aB'.equalsIgnoreCase('Ab'), 'aB'.containsIgnoreCase('b')] => [true, true, true]
        ['ab'.startsWith('a'), 'ab'.endsWith('a'), 'a1'.contains(1)] => [true, false, true]
        ['a.b.c'.replace('.', '/'), 'a_b'.replace('_'), 'ab'.replace('', '-')] => ['a/b/c', 'ab', '-a-b-']
        ['hello'.substring(1, 3), 'hello'.substring(5), 'aB'.toUpperCase()] => ['el', '', 'AB']
        s = '😀:é:'; [s.length(), s.indexOf(':'), s.lastIndexOf(':'), s.indexOf('z')] => [5, 2, 4, -1]
        '😀:é'.substring(2) => ':é'
        d = {z: 1, a: null}; [Dict.keys(d), Dict.hasKey(d, 'a')] => [['z', 'a'], true]
        d = {z: 1, a: null}; [Dict.hasKey(d, 'b')] => [false]
        t = Value.getType; [t(), t(2), t(2.0)] => ['null', 'int', 'float']
        t = Value.getType; [t(true), t(''), t([])] => ['bool', 'string', 'dict']
        t = Value.getType; [t(t), t(Block)] => ['function', 'class']
        t = Value.getType; [t(thisBlock), t(Block.at(0))] => ['thisBlock', 'block']
        [Block.at(3).y, Block.heightOf(Block.at(4))] => [3, 4]
    ",
    );
}

#[test]
fn a_failed_library_call_gives_null_and_one_note() {
    check(
        "['a'.substring(1, 0), Dict.length('a'), Math.sin([]), Block.heightOf(1)] => [null, null, null, null]",
    );

    let notes = |text| {
        run(&TestHost::default(), text, |_, machine| {
            Ok(machine.take_notes())
        })
        .unwrap()
    };
    let [note] = &notes("1 + 'abc'.substring(9)")[..] else {
        panic!("expected one note")
    };
    assert_eq!(
        &*note.message,
        "9 to 3 is not a range in a string of length 3"
    );
    assert_eq!(note.span, Span { start: 4, end: 22 });
    assert_eq!(notes("repeat(3, Dict.length)").len(), 1);
    assert_eq!(notes("thisBlock.state.missing = 1").len(), 1);
}

#[test]
fn nbt_is_a_read_only_view() {
    check(
        r"
        s = thisBlock.state; [22.5 * s.level, s.Pos[0], s.Pos[2], s.Pos.length()] => [90.0, 0.1, null, 2]
        s = thisBlock.state; [Value.getType(s), Value.getType(s.ab)] => ['dict', 'dict']
        s = thisBlock.state; [Value.getType(s.Pos)] => ['list']
        s = thisBlock.state; [Dict.keys(s.ba), Dict.keys(s.Pos)] => [['b', 'a'], ['0', '1']]
        s = thisBlock.state; [Dict.length(s)] => [5]
        s = thisBlock.state; s.missing = 1; [s.missing, Dict.hasKey(s, 'missing')] => [null, false]
        s = thisBlock.state; [s == s, s.ab == s.ba, s.Pos == s.Pos, !s.Empty] => [true, true, true, true]
        s = thisBlock.state; [s == s.ab, s.ab == {a: 1, b: 1}, s.Pos == [0.1, 2.0]] => [false, false, false]
        thisBlock.state.level = 1 => error
        thisBlock.state.Pos[0] = 1 => error
    ",
    );
}

#[test]
fn the_host_sees_what_is_read_of_a_lazy_compound() {
    for (text, expected) in [
        ("s != null; Value.getType(s); [s]", ""),
        ("s.level; s['ab'].a; Dict.hasKey(s, 'z')", "level ab z"),
        ("Dict.keys(s)", "*"),
        ("!s", "*"),
    ] {
        let host = TestHost::default();
        run(
            &host,
            &format!("s = thisBlock.state; {text}"),
            |_, _| Ok(()),
        )
        .unwrap();
        assert_eq!(host.0.reads.borrow().join(" "), expected, "{text}");
    }
}

#[test]
fn names_and_functions() {
    check(
        r"
        [THISBLOCK.state.level, thisentity.state.level, math] => ['4', '4', null]
        global.a = 1; GLOBALS.a += 1; Global => {'a': 2}
        [factorial(5), even(10), even(999), overridden()] => [120, true, false, 2]
        x = 1; [bump(x), bumpTwice(), x, arg0] => [2, 3, 1, null]
        arg1 = 5; [forward(1, 2), second(0, arg1), arg1] => [null, 5, 5]
        count(); count(); global.n => 2
        d = {}; fill(d); d => {'k': 1}
    ",
    );
}

#[test]
fn a_nested_scope_keeps_its_assignments_even_after_an_error() {
    let mut linker = linker();
    let [x, size, arg0] = ["x", "size", "arg0"].map(|name| linker.slot(name));
    let [read, write] =
        ["[x, size, arg0, global.g]", "x += size; broken()"].map(|text| linker.link(&parse(text)));
    let program = linker.finish();
    let host = TestHost::default();
    let fuel = Fuel::full();
    let mut machine = StackMachine::new(&program, &host, &fuel);
    let read = |machine: &mut StackMachine| show(&machine.run(&read).unwrap()).unwrap();

    machine.set(x, Value::Int(1));
    machine.set(arg0, Value::Int(7));
    machine.enter([(size, Value::Int(4))]);
    machine.global().insert("g", "kept".into());
    assert!(machine.run(&write).is_err());
    assert_eq!(read(&mut machine), "[5, 4, null, 'kept']");
    machine.leave();
    assert_eq!(read(&mut machine), "[1, null, 7, 'kept']");
}

#[test]
fn values_become_nbt() {
    let nbt = |text| {
        run(&TestHost::default(), text, |value, _| {
            value.to_nbt(&Fuel::full())
        })
    };
    let expected = [
        ("lit", Nbt::Int(1)),
        (
            "list",
            Nbt::List([Nbt::Float(0.5), Nbt::String("a".into())].into()),
        ),
        ("empty", Nbt::Compound(Compound::default())),
        ("state", Nbt::Compound(RecordingState::compound())),
    ];
    assert_eq!(
        nbt("{lit: true, gone: null, list: [0.5, 'a'], empty: {}, state: thisBlock.state}")
            .unwrap(),
        Some(Nbt::Compound(expected.into_iter().collect()))
    );
    assert_eq!(nbt("null").unwrap(), None);
    assert_eq!(
        &*nbt("[Math]").unwrap_err().message,
        "cannot use a class as NBT data"
    );
}

#[test]
fn errors_say_what_and_where() {
    // Each expression has «» around the span that its error should have.
    for (marked, message) in [
        ("a ? 1 «2»", "expected `:` to finish this `?`"),
        (
            "a ? 1 «+» 1 : 2",
            "expected `:` to finish this `?`; put a longer branch in brackets",
        ),
        ("1 «2»", "expected an operator or `;`"),
        ("1 +«»", "expected a value"),
        ("«+»1", "expected a value"),
        ("(1 + 2«»", "expected a closing `)`"),
        ("f(1,«»", "expected `,` or a closing `)`"),
        ("[1 «2»]", "expected `,` or a closing `]`"),
        ("1 + 2«)»", "this `)` closes nothing"),
        ("{'a' «1»}", "expected `:` after the key"),
        ("{«[»]: 1}", "expected a key, such as `'name'`"),
        ("a.«»", "expected a name after `.`"),
        ("'é' + «'abc»", "this string has no closing `'`"),
        ("1 «%» 2", "there is no `%` operator"),
        ("1 «|» 2", "there is no `|` operator; did you mean `||`?"),
        (
            "«#»up",
            "unexpected `#`; a string needs its own quotes, as in `'#side'`",
        ),
        ("«0b12»", "`0b12` is not a number"),
        (
            "«9223372036854775808»",
            "this number does not fit in a 64-bit int; add `.0` to make it a float",
        ),
        ("«1e39»", "this number does not fit in a 32-bit float"),
        ("a«.b».c", "null has no member `b`"),
        (
            "1 + «nothing(2)»",
            "expected a function to call, but this is null",
        ),
        (
            "'4' «*» 2",
            "cannot multiply a string; to use it as a number, write `0.0 + ` before it",
        ),
        ("1 «+» []", "cannot use a dict as a number"),
        (
            "«Math» = 1",
            "only a variable or an item of a dict can be assigned to",
        ),
    ] {
        let mut text = marked.replace('«', "");
        let span = Span {
            start: marked.find('«').unwrap(),
            end: text.find('»').unwrap(),
        };
        text.remove(span.end);
        let error = eval(&text).unwrap_err();
        assert_eq!((&*error.message, error.span), (message, span), "{marked}");
    }
}

#[test]
fn an_error_in_a_function_points_into_the_function() {
    let ExprError { source, span, .. } = eval("1 + broken()").unwrap_err();
    assert_eq!(
        (&*source.place.file, &source.text[span.start..]),
        ("broken", "/ 0")
    );
}

#[test]
fn parsed_and_linked_code_can_be_shared_between_threads() {
    fn shareable<T: Send + Sync>() {}
    shareable::<(Expr, Bytecode, LinkedProgram, ExprError)>();
}
