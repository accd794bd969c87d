//! A small host for the tests.

use std::cell::RefCell;
use std::rc::Rc;

use crate::expr::*;
use crate::game::{Compound, Nbt};

pub(super) const NAMES: HostNames = HostNames {
    objects: &[&["thisBlock", "thisEntity"]],
    classes: &[HostClass {
        name: "Block",
        functions: &["at", "heightOf"],
    }],
};

/// Stands for `thisBlock.state`, and records what is read of it.
#[derive(Default)]
pub(super) struct RecordingState {
    pub(super) reads: RefCell<Vec<String>>,
}

impl RecordingState {
    pub(super) fn compound() -> Compound {
        let pair = |a, b| Nbt::Compound([(a, Nbt::Int(1)), (b, Nbt::Int(1))].into_iter().collect());
        let entries = [
            ("level", Nbt::String("4".into())),
            ("Pos", Nbt::List([Nbt::Float(0.1), Nbt::Float(2.0)].into())),
            ("ab", pair("a", "b")),
            ("ba", pair("b", "a")),
            ("Empty", Nbt::List([].into())),
        ];
        entries.into_iter().collect()
    }
}

impl LazyCompound for RecordingState {
    fn get(&self, key: &str) -> Option<Nbt> {
        self.reads.borrow_mut().push(key.into());
        Self::compound().get(key).cloned()
    }

    fn whole(&self) -> Compound {
        self.reads.borrow_mut().push("*".into());
        Self::compound()
    }
}

struct ThisBlock(Rc<RecordingState>);

impl HostObject for ThisBlock {
    fn type_name(&self) -> &'static str {
        "thisBlock"
    }

    fn member(&self, name: &str) -> Result<Value, RuntimeFault> {
        match name {
            "state" => Ok(Value::Lazy(self.0.clone())),
            "x" => Err(RuntimeFault::invalid("needs `isLocationDependent`")),
            _ => Ok(Value::Null),
        }
    }

    fn truth(&self) -> Option<bool> {
        Some(true)
    }
}

struct Neighbour(i64);

impl HostObject for Neighbour {
    fn type_name(&self) -> &'static str {
        "block"
    }

    fn member(&self, _: &str) -> Result<Value, RuntimeFault> {
        Ok(Value::Int(self.0))
    }
}

#[derive(Default)]
pub(super) struct TestHost(pub(super) Rc<RecordingState>);

impl ExprHost for TestHost {
    fn object(&self, _: &str) -> Value {
        Value::Object(Rc::new(ThisBlock(Rc::clone(&self.0))))
    }

    fn call(
        &self,
        _: &str,
        function: &str,
        arguments: CallArguments,
    ) -> Result<Value, RuntimeFault> {
        if function == "at" {
            return Ok(Value::Object(Rc::new(Neighbour(arguments.int(0)?))));
        }
        let block = arguments
            .get(0)
            .as_object::<Neighbour>()
            .ok_or_else(|| RuntimeFault::invalid("not a block"))?;
        Ok(Value::Int(block.0))
    }
}
