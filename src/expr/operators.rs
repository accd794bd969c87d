//! Arithmetic and comparison. The left operand's type decides everything: the right is converted to
//! it.

use std::cmp::Ordering;

use super::budget::{Fuel, check_string_size};
use super::equality::are_equal;
use super::error::RuntimeFault;
use super::syntax::{ArithmeticOperator, ComparisonOperator};
use super::value::Value;

pub(super) fn negate(operand: &Value) -> Result<Value, RuntimeFault> {
    match operand {
        Value::Int(int) => Ok(Value::Int(int.wrapping_neg())),
        _ => Ok(Value::Float(-operand.to_float()?)),
    }
}

impl ArithmeticOperator {
    pub(super) fn apply(self, left: &Value, right: &Value) -> Result<Value, RuntimeFault> {
        match left {
            Value::Int(left) => self.on_ints(*left, right.to_int()?).map(Value::Int),
            Value::Float(left) => Ok(Value::Float(self.on_floats(*left, right.to_float()?))),
            Value::Bool(left) => {
                let number = self.on_floats(f32::from(*left), right.to_float()?);
                Ok(Value::Bool(number > 0.5))
            }
            Value::String(left) if self == Self::Add => {
                let right = right.to_text()?;
                check_string_size(left.len() + right.len())?;
                Ok(Value::String([&**left, &right].concat().into()))
            }
            _ => Err(unsupported(self.verb(), left)),
        }
    }

    fn on_ints(self, left: i64, right: i64) -> Result<i64, RuntimeFault> {
        match self {
            Self::Add => Ok(left.wrapping_add(right)),
            Self::Subtract => Ok(left.wrapping_sub(right)),
            Self::Multiply => Ok(left.wrapping_mul(right)),
            Self::Divide if right == 0 => Err(RuntimeFault::invalid(
                "division by zero; an int on the left makes the right side an int too",
            )),
            Self::Divide => Ok(left.wrapping_div(right)),
        }
    }

    fn on_floats(self, left: f32, right: f32) -> f32 {
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
        }
    }

    fn verb(self) -> &'static str {
        match self {
            Self::Add => "add to",
            Self::Subtract => "subtract from",
            Self::Multiply => "multiply",
            Self::Divide => "divide",
        }
    }
}

impl ComparisonOperator {
    pub(super) fn apply(
        self,
        left: &Value,
        right: &Value,
        fuel: &Fuel,
    ) -> Result<bool, RuntimeFault> {
        let equal = || are_equal(left, right, fuel);
        let is = |wanted| Ok::<_, RuntimeFault>(order(left, right)? == Some(wanted));
        Ok(match self {
            Self::Equal => equal()?,
            Self::NotEqual => !equal()?,
            Self::Less => is(Ordering::Less)?,
            Self::Greater => is(Ordering::Greater)?,
            // Equality goes first, so `'4' >= 4` holds although strings have no order.
            Self::LessOrEqual => equal()? || is(Ordering::Less)?,
            Self::GreaterOrEqual => equal()? || is(Ordering::Greater)?,
        })
    }
}

fn order(left: &Value, right: &Value) -> Result<Option<Ordering>, RuntimeFault> {
    use Value::{Bool, Float, Int, Null, String};
    match (left, right) {
        (Null, _) | (Bool(_) | Int(_) | Float(_) | String(_), Null) => Ok(None),
        (Int(left), _) => Ok(Some(left.cmp(&right.to_int()?))),
        (Float(_) | Bool(_), _) => Ok(left.to_float()?.partial_cmp(&right.to_float()?)),
        _ => Err(unsupported("compare the size of", left)),
    }
}

fn unsupported(verb: &str, left: &Value) -> RuntimeFault {
    // Block properties are strings even when they look like numbers, which makes this the usual
    // mistake.
    let advice = if let Value::String(_) = left {
        "; to use it as a number, write `0.0 + ` before it"
    } else {
        ""
    };
    RuntimeFault::unsuitable(
        left,
        format!("cannot {verb} {}{advice}", left.type_with_article()),
    )
}
