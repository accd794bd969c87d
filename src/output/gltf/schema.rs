//! The part of glTF 2.0's JSON that blockbake writes.
//!
//! The `gltf-json` crate cannot express animation pointers, and writes nulls that are not valid.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

pub(super) const BYTE: u32 = 5120;
pub(super) const FLOAT: u32 = 5126;
pub(super) const UNSIGNED_SHORT: u32 = 5123;
pub(super) const UNSIGNED_INT: u32 = 5125;
pub(super) const ARRAY_BUFFER: u32 = 34962;
pub(super) const ELEMENT_ARRAY_BUFFER: u32 = 34963;
pub(super) const NEAREST: u32 = 9728;
pub(super) const LINEAR: u32 = 9729;
pub(super) const NEAREST_MIPMAP_LINEAR: u32 = 9986;
pub(super) const LINEAR_MIPMAP_LINEAR: u32 = 9987;
pub(super) const REPEAT: u32 = 10497;
pub(super) const CLAMP_TO_EDGE: u32 = 33071;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Appends an item, and returns its index.
pub(super) fn push<T>(items: &mut Vec<T>, item: T) -> usize {
    items.push(item);
    items.len() - 1
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Root {
    pub(super) asset: Asset,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) extensions_used: BTreeSet<&'static str>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) extensions_required: BTreeSet<&'static str>,
    pub(super) scene: usize,
    pub(super) scenes: [Scene; 1],
    pub(super) nodes: Vec<Node>,
    pub(super) meshes: Vec<Mesh>,
    pub(super) materials: Vec<Material>,
    pub(super) textures: Vec<Texture>,
    pub(super) images: Vec<Image>,
    pub(super) samplers: Vec<Sampler>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) animations: Vec<Animation>,
    pub(super) accessors: Vec<Accessor>,
    pub(super) buffer_views: Vec<BufferView>,
    pub(super) buffers: Vec<Buffer>,
}

#[derive(Serialize)]
pub(super) struct Asset {
    pub(super) version: &'static str,
    pub(super) generator: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) extras: Option<AssetExtras>,
}

#[derive(Serialize)]
pub(super) struct AssetExtras {
    pub(super) square: String,
}

impl Default for Asset {
    fn default() -> Self {
        Self { version: "2.0", generator: crate::output::staging::GENERATOR, extras: None }
    }
}

#[derive(Default, Serialize)]
pub(super) struct Scene {
    pub(super) nodes: Vec<usize>,
}

#[derive(Default, Serialize)]
pub(super) struct Node {
    pub(super) name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) mesh: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) children: Vec<usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) translation: [f64; 3],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) rotation: Option<[f32; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) scale: Option<[f32; 3]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) weights: Vec<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) extras: Option<NodeExtras>,
}

#[derive(Serialize)]
pub(super) struct NodeExtras {
    pub(super) id: String,
    pub(super) properties: BTreeMap<String, String>,
    pub(super) pos: [f64; 3],
}

impl Node {
    pub(super) fn named(name: String) -> Self {
        Self { name, ..Self::default() }
    }
}

#[derive(Serialize)]
pub(super) struct Mesh {
    pub(super) name: String,
    pub(super) primitives: Vec<Primitive>,
}

#[derive(Clone, Serialize)]
pub(super) struct Primitive {
    pub(super) attributes: Attributes,
    pub(super) indices: usize,
    pub(super) material: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) targets: Vec<MorphTarget>,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) struct MorphTarget {
    pub(super) position: usize,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub(super) struct Attributes {
    pub(super) position: usize,
    pub(super) normal: usize,
    pub(super) texcoord_0: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) color_0: Option<usize>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Material {
    pub(super) name: String,
    pub(super) pbr_metallic_roughness: Pbr,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) emissive_texture: Option<TextureInfo>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) emissive_factor: [f32; 3],
    pub(super) alpha_mode: &'static str,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) double_sided: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) extensions: MaterialExtensions,
    pub(super) extras: MaterialExtras,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Pbr {
    pub(super) base_color_texture: TextureInfo,
    pub(super) metallic_factor: f32,
}

#[derive(Serialize)]
pub(super) struct TextureInfo {
    pub(super) index: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) extensions: Option<TextureExtensions>,
}

#[derive(Default, Serialize)]
pub(super) struct TextureExtensions {
    #[serde(rename = "KHR_texture_transform")]
    transform: TextureTransform,
}

#[derive(Default, Serialize)]
struct TextureTransform {
    offset: [f32; 2],
}

#[derive(Default, PartialEq, Serialize)]
pub(super) struct MaterialExtensions {
    #[serde(rename = "KHR_materials_unlit", skip_serializing_if = "Option::is_none")]
    pub(super) unlit: Option<Empty>,
    #[serde(rename = "KHR_materials_emissive_strength", skip_serializing_if = "Option::is_none")]
    pub(super) emissive_strength: Option<Strength>,
}

#[derive(PartialEq, Serialize)]
pub(super) struct Empty {}

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Strength {
    pub(super) emissive_strength: f32,
}

#[derive(Serialize)]
pub(super) struct MaterialExtras {
    pub(super) texture: String,
    #[serde(rename = "shadingMode", skip_serializing_if = "Option::is_none")]
    pub(super) shading_mode: Option<String>,
}

#[derive(Serialize)]
pub(super) struct Texture {
    pub(super) source: usize,
    pub(super) sampler: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Image {
    pub(super) name: String,
    pub(super) mime_type: &'static str,
    #[serde(flatten)]
    pub(super) source: ImageSource,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum ImageSource {
    BufferView(usize),
    Uri(String),
}

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Sampler {
    pub(super) mag_filter: u32,
    pub(super) min_filter: u32,
    pub(super) wrap_s: u32,
    pub(super) wrap_t: u32,
}

/// Accessors and views are kept until the end and grow with the world, so their rare parts are boxed.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) buffer_view: Option<usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) byte_offset: usize,
    pub(super) component_type: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) normalized: bool,
    pub(super) count: usize,
    #[serde(rename = "type")]
    pub(super) shape: &'static str,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub(super) min: Box<[f32]>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub(super) max: Box<[f32]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) sparse: Option<Box<Sparse>>,
}

#[derive(Serialize)]
pub(super) struct Sparse {
    pub(super) count: usize,
    pub(super) indices: SparsePart,
    pub(super) values: SparsePart,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparsePart {
    pub(super) buffer_view: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) component_type: Option<u32>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct BufferView {
    pub(super) buffer: usize,
    pub(super) byte_offset: u64,
    pub(super) byte_length: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) byte_stride: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) target: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) extensions: Option<Box<ViewExtensions>>,
}

#[derive(Serialize)]
pub(super) struct ViewExtensions {
    #[serde(rename = "EXT_meshopt_compression")]
    pub(super) meshopt: Meshopt,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Meshopt {
    pub(super) buffer: usize,
    pub(super) byte_offset: u64,
    pub(super) byte_length: u64,
    pub(super) byte_stride: usize,
    pub(super) count: usize,
    pub(super) mode: &'static str,
    pub(super) filter: &'static str,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Buffer {
    pub(super) byte_length: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) uri: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) extensions: Option<serde_json::Value>,
}

impl Buffer {
    pub(super) fn fallback(byte_length: u64) -> Self {
        Self {
            byte_length,
            uri: None,
            extensions: Some(serde_json::json!({ "EXT_meshopt_compression": { "fallback": true } })),
        }
    }
}

#[derive(Serialize)]
pub(super) struct Animation {
    pub(super) name: &'static str,
    pub(super) channels: Vec<Channel>,
    pub(super) samplers: Vec<AnimationSampler>,
}

#[derive(Serialize)]
pub(super) struct Channel {
    pub(super) sampler: usize,
    pub(super) target: Target,
}

#[derive(Serialize)]
pub(super) struct Target {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) node: Option<usize>,
    pub(super) path: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) extensions: Option<TargetExtensions>,
}

#[derive(Serialize)]
pub(super) struct TargetExtensions {
    #[serde(rename = "KHR_animation_pointer")]
    pub(super) pointer: Pointer,
}

#[derive(Serialize)]
pub(super) struct Pointer {
    pub(super) pointer: String,
}

#[derive(Serialize)]
pub(super) struct AnimationSampler {
    pub(super) input: usize,
    pub(super) output: usize,
    pub(super) interpolation: &'static str,
}
