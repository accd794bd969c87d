//! Namespaced ids, such as `minecraft:block/stone`.

use std::fmt::{self, Display};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// An id in lower case, with its namespace.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
#[serde(from = "String")]
pub(crate) struct Id(Arc<str>);

impl Id {
    /// Reads an id as people type it: in any case, and in `minecraft` if it names no namespace.
    pub(crate) fn new(text: &str) -> Self {
        let text = text.trim().to_lowercase();
        match text.find(':') {
            Some(0) => Self(format!("minecraft{text}").into()),
            Some(_) => Self(text.into()),
            None => Self(format!("minecraft:{text}").into()),
        }
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    pub(crate) fn namespace(&self) -> &str {
        self.0
            .split_once(':')
            .map_or("", |(namespace, _)| namespace)
    }

    pub(crate) fn path(&self) -> &str {
        self.0.split_once(':').map_or("", |(_, path)| path)
    }

    /// The path, if the id is in the `minecraft` namespace.
    pub(crate) fn vanilla(&self) -> Option<&str> {
        self.0.strip_prefix("minecraft:")
    }

    /// Where a pack keeps this id: `file("assets", "models", ".json")`.
    pub(crate) fn file(&self, root: &str, folder: &str, extension: &str) -> String {
        format!(
            "{root}/{}/{folder}/{}{extension}",
            self.namespace(),
            self.path()
        )
    }
}

impl From<String> for Id {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
