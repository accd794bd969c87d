//! The JSON of a glTF file, made of the types of `gltf-json`.

use std::marker::PhantomData;

use gltf_json::buffer::View;
use gltf_json::{Accessor, Asset, Buffer, Extras, Index, Mesh, Node, Root, Scene};
use percent_encoding::{CONTROLS, utf8_percent_encode};
use serde::Serialize;
use serde_json::json;
use serde_json::value::{RawValue, to_raw_value};

use super::animation::Animation;
use crate::output::staging::GENERATOR;

/// The lists beside `root` take the place of its own, which stay empty.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct GltfJson {
    #[serde(flatten)]
    pub(super) root: Root,
    pub(super) nodes: Vec<ExactNode>,
    pub(super) meshes: PreserializedJsonArray<Mesh>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) animations: Vec<Animation>,
    pub(super) accessors: PreserializedJsonArray<Accessor>,
    pub(super) buffer_views: PreserializedJsonArray<View>,
}

/// A node whose translation has 64 bits. In 32, a door far from the origin would leave its frame.
#[derive(Serialize)]
pub(super) struct ExactNode {
    #[serde(flatten)]
    pub(super) node: Node,
    #[serde(skip_serializing_if = "is_zero")]
    pub(super) translation: [f64; 3],
}

fn is_zero(translation: &[f64; 3]) -> bool {
    *translation == [0.0; 3]
}

/// A list that grows with the world. Its items are kept as text, which takes a fifth of the memory.
#[derive(Serialize)]
#[serde(transparent)]
pub(super) struct PreserializedJsonArray<T> {
    items: Vec<Box<RawValue>>,
    #[serde(skip)]
    item_type: PhantomData<T>,
}

impl<T: Serialize> PreserializedJsonArray<T> {
    fn new() -> Self {
        Self {
            items: Vec::new(),
            item_type: PhantomData,
        }
    }

    pub(super) fn push(&mut self, item: &T) -> Index<T> {
        self.items.push(serialized(item));
        Index::new(self.items.len() as u32 - 1)
    }

    /// The index for an item that is not known yet, and must be [set](Self::set).
    pub(super) fn reserve(&mut self) -> Index<T> {
        self.items.push(RawValue::NULL.to_owned());
        Index::new(self.items.len() as u32 - 1)
    }

    pub(super) fn set(&mut self, index: Index<T>, item: &T) {
        self.items[index.value()] = serialized(item);
    }
}

impl GltfJson {
    pub(super) fn new(square_mark: Option<String>) -> Self {
        let asset = Asset {
            generator: Some(GENERATOR.into()),
            extras: square_mark.and_then(|mark| extras(&json!({ "square": mark }))),
            ..Asset::default()
        };
        let mut root = Root {
            asset,
            ..Root::default()
        };
        root.scene = Some(root.push(Scene {
            nodes: Vec::new(),
            name: None,
            extensions: None,
            extras: None,
        }));
        Self {
            root,
            nodes: Vec::new(),
            meshes: PreserializedJsonArray::new(),
            animations: Vec::new(),
            accessors: PreserializedJsonArray::new(),
            buffer_views: PreserializedJsonArray::new(),
        }
    }

    pub(super) fn add_node(&mut self, name: String) -> Index<Node> {
        let node = Node {
            name: Some(name),
            ..Node::default()
        };
        self.nodes.push(ExactNode {
            node,
            translation: [0.0; 3],
        });
        Index::new(self.nodes.len() as u32 - 1)
    }

    pub(super) fn node_mut(&mut self, index: Index<Node>) -> &mut ExactNode {
        &mut self.nodes[index.value()]
    }

    pub(super) fn add_child(&mut self, parent: Index<Node>, child: Index<Node>) {
        self.node_mut(parent)
            .node
            .children
            .get_or_insert_default()
            .push(child);
    }

    pub(super) fn add_to_scene(&mut self, node: Index<Node>) {
        self.root.scenes[0].nodes.push(node);
    }

    pub(super) fn use_extension(&mut self, name: &str) {
        let used = &mut self.root.extensions_used;
        if let Err(place) = used.binary_search_by(|known| known.as_str().cmp(name)) {
            used.insert(place, name.into());
        }
    }
}

fn serialized(value: &impl Serialize) -> Box<RawValue> {
    to_raw_value(value).expect("glTF has only strings as keys")
}

pub(super) fn extras(value: &impl Serialize) -> Extras {
    Some(serialized(value))
}

pub(super) fn buffer(bytes: u64) -> Buffer {
    Buffer {
        byte_length: bytes.into(),
        uri: None,
        name: None,
        extensions: None,
        extras: None,
    }
}

pub(super) fn view(buffer: Index<Buffer>, offset: u64, bytes: u64) -> View {
    View {
        buffer,
        byte_offset: Some(offset.into()),
        byte_length: bytes.into(),
        byte_stride: None,
        target: None,
        name: None,
        extensions: None,
        extras: None,
    }
}

/// The names of side files hold no punctuation, so only letters beyond ASCII need escaping.
pub(super) fn uri(path: &str) -> String {
    utf8_percent_encode(path, CONTROLS).to_string()
}
