//! The work of each command other than `export`. Nothing here prints.

pub(crate) mod batch;
pub(crate) mod catalog;
pub(crate) mod check;
pub(crate) mod fetch;
pub(crate) mod inspect;
