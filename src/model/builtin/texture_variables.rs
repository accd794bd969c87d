//! A builtin's texture variables, which may be set after the faces that name them.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::expr::Bytecode;
use crate::game::Id;
use crate::model::geometry::Quad;

/// The last value given to each: an id, or `#` and another variable.
#[derive(Default)]
pub(super) struct TextureVariables(FxHashMap<Arc<str>, Arc<str>>);

impl TextureVariables {
    pub(super) fn set(&mut self, variable: Arc<str>, value: Arc<str>) {
        self.0.insert(variable, value);
    }

    /// Follows aliases. A cycle runs out of variables to visit.
    pub(super) fn resolve(&self, variable: &str) -> Option<Id> {
        let mut name = variable;
        for _ in 0..self.0.len() {
            let value = self.0.get(name)?;
            match value.strip_prefix('#') {
                Some(alias) => name = alias,
                None if value.is_empty() => return None,
                None => return Some(Id::new(value)),
            }
        }
        None
    }
}

/// A face whose texture may not be known until the end.
#[derive(Clone)]
pub(super) struct FaceAwaitingTexture<'r> {
    pub(super) quad: Quad,
    /// `None` if the quad has its texture already.
    pub(super) texture: Option<TextureReference<'r>>,
}

#[derive(Clone)]
pub(super) struct TextureReference<'r> {
    pub(super) variable: Arc<str>,
    pub(super) named_by: &'r Bytecode,
}

impl FaceAwaitingTexture<'_> {
    pub(super) fn lacks_texture(&self) -> bool {
        self.texture
            .as_ref()
            .is_some_and(|texture| texture.variable.is_empty())
    }
}
