//! Block tags, merged across the packs' `data` folders.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde_json::Value as Json;

use crate::game::Id;
use crate::memo::Memo;
use crate::pack::{PackFile, PackStack};

pub(crate) struct BlockTags {
    stack: Arc<PackStack>,
    members: Memo<Id, Arc<FxHashSet<Id>>>,
}

#[derive(Deserialize)]
struct TagFile {
    #[serde(default)]
    replace: bool,
    values: Vec<Json>,
}

impl BlockTags {
    pub(super) fn new(stack: Arc<PackStack>) -> Self {
        Self {
            stack,
            members: Memo::default(),
        }
    }

    /// MiEx names a tag with its folder, `minecraft:block/walls`, and the game without. Both work.
    pub(crate) fn has(&self, tag: &Id, block: &Id) -> bool {
        self.members
            .get(tag, || Arc::new(self.collect_members(tag)))
            .contains(block)
    }

    /// The blocks of `tag`, and of the tags that it lists.
    fn collect_members(&self, tag: &Id) -> FxHashSet<Id> {
        let mut blocks = FxHashSet::default();
        let mut seen_tags = FxHashSet::default();
        let mut pending = vec![tag.clone()];
        while let Some(tag) = pending.pop() {
            for value in self.values(&tag) {
                let Some(inner) = value.strip_prefix('#').map(Id::new) else {
                    blocks.insert(Id::new(&value));
                    continue;
                };
                if seen_tags.insert(inner.clone()) {
                    pending.push(inner);
                }
            }
        }
        blocks
    }

    /// What the files of `tag` list.
    fn values(&self, tag: &Id) -> Vec<String> {
        let mut values = Vec::new();
        for file in self.files(tag) {
            let Ok(file) = file.json::<TagFile>() else {
                continue;
            };
            if file.replace {
                values.clear();
            }
            for value in &file.values {
                if let Some(id) = value.as_str().or(value["id"].as_str()) {
                    values.push(id.into());
                }
            }
        }
        values
    }

    /// Lowest first.
    fn files(&self, tag: &Id) -> Vec<PackFile<'_>> {
        let path = tag.path();
        let name = path
            .strip_prefix("block/")
            .or(path.strip_prefix("blocks/"))
            .unwrap_or(path);
        let mut files = Vec::new();
        // The folder lost its plural in 1.21.
        for folder in ["blocks", "block"] {
            let path = format!("data/{}/tags/{folder}/{name}.json", tag.namespace());
            files.extend(self.stack.find_all(&path));
        }
        files.sort_by_key(|file| file.level);
        files
    }
}
