//! The `Math` class. Angles are in radians. Results are computed in 64 bits and stored in 32.

use super::{CallArguments, LibraryFn, NamedFunction, named};
use crate::expr::{RuntimeFault, Value};

pub(super) const MATH: &[NamedFunction<LibraryFn>] = &[
    // These four stay in ints when their first argument is one. All the others give floats.
    named("abs", |args, _| match args.get(0) {
        Value::Int(int) => Ok(Value::Int(int.wrapping_abs())),
        _ => unary(args, f64::abs),
    }),
    named("min", |args, _| match args.get(0) {
        Value::Int(int) => Ok(Value::Int(args.int(1)?.min(*int))),
        _ => binary(args, f64::min),
    }),
    named("max", |args, _| match args.get(0) {
        Value::Int(int) => Ok(Value::Int(args.int(1)?.max(*int))),
        _ => binary(args, f64::max),
    }),
    // Not Rust's `clamp`, which panics when the bounds cross. Here the maximum wins.
    named("clamp", |args, _| match args.get(0) {
        Value::Int(int) => Ok(Value::Int(args.int(1)?.max(*int).min(args.int(2)?))),
        _ => {
            let raised = args.float(0)?.max(args.float(1)?);
            Ok(Value::Float(raised.min(args.float(2)?)))
        }
    }),
    named("floor", |args, _| unary(args, f64::floor)),
    named("ceil", |args, _| unary(args, f64::ceil)),
    // Unlike Rust's, `round` takes halves up, and the `signum` of zero is zero.
    named("round", |args, _| unary(args, |x| (x + 0.5).floor())),
    named("signum", |args, _| {
        unary(args, |x| if x == 0.0 { x } else { x.signum() })
    }),
    named("sqrt", |args, _| unary(args, f64::sqrt)),
    named("pow", |args, _| binary(args, f64::powf)),
    named("exp", |args, _| unary(args, f64::exp)),
    named("log", |args, _| unary(args, f64::ln)),
    named("log10", |args, _| unary(args, f64::log10)),
    named("sin", |args, _| unary(args, f64::sin)),
    named("cos", |args, _| unary(args, f64::cos)),
    named("tan", |args, _| unary(args, f64::tan)),
    named("asin", |args, _| unary(args, f64::asin)),
    named("acos", |args, _| unary(args, f64::acos)),
    named("atan", |args, _| unary(args, f64::atan)),
    named("atan2", |args, _| binary(args, f64::atan2)),
    named("sinh", |args, _| unary(args, f64::sinh)),
    named("cosh", |args, _| unary(args, f64::cosh)),
    named("tanh", |args, _| unary(args, f64::tanh)),
    named("toDegrees", |args, _| unary(args, f64::to_degrees)),
    named("toRadians", |args, _| unary(args, f64::to_radians)),
];

fn unary(args: CallArguments, function: fn(f64) -> f64) -> Result<Value, RuntimeFault> {
    Ok(Value::Float(function(args.float(0)?.into()) as f32))
}

fn binary(args: CallArguments, function: fn(f64, f64) -> f64) -> Result<Value, RuntimeFault> {
    let result = function(args.float(0)?.into(), args.float(1)?.into());
    Ok(Value::Float(result as f32))
}
