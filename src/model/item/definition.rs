//! `items/*.json`: a tree of choices that ends in models.
//!
//! An exported item is held by nobody, at noon in the overworld, on no special date.

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use serde::Deserialize;
use serde_json::Value as Json;

use super::stack::DisplayedItem;
use crate::game::{Id, Nbt};
use crate::pack::PackStack;

/// The `type` or `property` of a node, without the game's own namespace.
pub(super) fn name_in<'a>(node: &'a Json, key: &str) -> &'a str {
    without_namespace(node[key].as_str().unwrap_or_default())
}

fn without_namespace(name: &str) -> &str {
    name.trim_start_matches("minecraft:")
}

/// An array's items, or else the one value.
pub(super) fn as_list(json: &Json) -> &[Json] {
    json.as_array()
        .map_or(std::slice::from_ref(json), Vec::as_slice)
}

/// The nodes under `node` that choose no further.
pub(in crate::model) fn leaves(node: &Json) -> Vec<&Json> {
    let cases_and_fallback = |key: &str| {
        let cases = as_list(&node[key]).iter().map(|case| &case["model"]);
        cases.chain([&node["fallback"]]).collect()
    };
    let branches: Vec<_> = match name_in(node, "type") {
        "composite" => as_list(&node["models"]).iter().collect(),
        "condition" => vec![&node["on_true"], &node["on_false"]],
        "select" => cases_and_fallback("cases"),
        "range_dispatch" => cases_and_fallback("entries"),
        _ => return vec![node],
    };
    branches.into_iter().flat_map(leaves).collect()
}

/// The models in any branch of an item's definition.
pub(in crate::model) fn models_in_definition(packs: &PackStack, item: &Id) -> Vec<Id> {
    let file = packs.find(&item.file("assets", "items", ".json"));
    let definition: Json = file.and_then(|file| file.json().ok()).unwrap_or_default();
    let mut models = Vec::new();
    for leaf in leaves(&definition["model"]) {
        if let Some(model) = leaf["model"].as_str().or(leaf["base"].as_str()) {
            models.push(Id::new(model));
        }
    }
    models
}

/// The branch that `node` takes for `item`. `None` if it is no kind of choice.
pub(super) fn chosen_branch<'j>(node: &'j Json, item: DisplayedItem) -> Option<&'j Json> {
    Some(match name_in(node, "type") {
        "condition" if condition_holds(node, item) => &node["on_true"],
        "condition" => &node["on_false"],
        "select" => selected_case(node, item).unwrap_or(&node["fallback"]),
        "range_dispatch" => reached_entry(node, item).unwrap_or(&node["fallback"]),
        _ => return None,
    })
}

fn condition_holds(node: &Json, item: DisplayedItem) -> bool {
    match name_in(node, "property") {
        "has_component" => {
            let name = node["component"].as_str();
            name.is_some_and(|name| item.component(name).is_some())
        }
        "custom_model_data" => item.custom_model_data("flags", node).and_then(Nbt::int) == Some(1),
        "damaged" => item.number("damage").is_some_and(|damage| damage > 0.0),
        "broken" => match (item.number("damage"), item.number("max_damage")) {
            (Some(damage), Some(max_damage)) => damage + 1.0 >= max_damage,
            _ => false,
        },
        _ => false,
    }
}

fn selected_case<'j>(node: &'j Json, item: DisplayedItem) -> Option<&'j Json> {
    let value = select_property(node, item)?;
    let is_value = |when: &Json| match (when.as_str(), value.str()) {
        (Some(when), Some(value)) => without_namespace(when) == without_namespace(value),
        _ => Nbt::from_json(when).as_ref() == Some(&value),
    };
    let mut cases = as_list(&node["cases"]).iter();
    let case = cases.find(|case| as_list(&case["when"]).iter().any(is_value))?;
    Some(&case["model"])
}

fn select_property(node: &Json, item: DisplayedItem) -> Option<Nbt> {
    Some(match name_in(node, "property") {
        "display_context" if item.context.is_empty() => "none".into(),
        "display_context" => item.context.into(),
        "main_hand" => "right".into(),
        "context_dimension" => "overworld".into(),
        "charge_type" => item.charge_type().into(),
        "trim_material" => item.component("trim")?.get("material")?.clone(),
        "block_state" => {
            let property = node["block_state_property"].as_str()?;
            item.component("block_state")?.get(property)?.clone()
        }
        "custom_model_data" => item.custom_model_data("strings", node)?.clone(),
        "component" => item.component(node["component"].as_str()?)?.clone(),
        _ => return None,
    })
}

/// The last entry with the highest threshold that is not above the value.
fn reached_entry<'j>(node: &'j Json, item: DisplayedItem) -> Option<&'j Json> {
    let scale = node["scale"].as_f64().unwrap_or(1.0);
    let value = (range_property(node, item).unwrap_or(0.0) * scale) as f32;
    let mut highest = f32::NEG_INFINITY;
    let mut reached = None;
    for entry in as_list(&node["entries"]) {
        let Some(threshold) = entry["threshold"].as_f64() else {
            continue;
        };
        let threshold = threshold as f32;
        if threshold <= value && threshold.total_cmp(&highest).is_ge() {
            highest = threshold;
            reached = Some(&entry["model"]);
        }
    }
    reached
}

fn range_property(node: &Json, item: DisplayedItem) -> Option<f64> {
    let count = item.stack.get("count").and_then(Nbt::float).unwrap_or(1.0);
    let is_normalized = node["normalize"] != false;
    match name_in(node, "property") {
        "custom_model_data" => item.custom_model_data("floats", node)?.float(),
        "count" if is_normalized => Some(count / item.number("max_stack_size").unwrap_or(64.0)),
        "count" => Some(count),
        "damage" if is_normalized => item.wear(),
        "damage" => item.number("damage"),
        _ => None,
    }
}

/// A node's own, which is as a display entity's: sixteen numbers row by row, or in parts.
pub(super) fn transformation(node: &Json) -> Affine3A {
    let json = &node["transformation"];
    if let Ok(rows) = <[f32; 16]>::deserialize(json) {
        return Affine3A::from_mat4(Mat4::from_cols_array(&rows).transpose());
    }
    if !json.is_object() {
        return Affine3A::IDENTITY;
    }
    let scale = vector(&json["scale"]).unwrap_or(Vec3::ONE);
    let translation = vector(&json["translation"]).unwrap_or_default();
    let left = rotation(&json["left_rotation"]).unwrap_or_default();
    let right = rotation(&json["right_rotation"]).unwrap_or_default();
    Affine3A::from_scale_rotation_translation(scale, left, translation) * Affine3A::from_quat(right)
}

fn vector(json: &Json) -> Option<Vec3> {
    <[f32; 3]>::deserialize(json).ok().map(Vec3::from)
}

/// A quaternion, or an axis and an angle.
fn rotation(json: &Json) -> Option<Quat> {
    if let Ok(parts) = <[f32; 4]>::deserialize(json) {
        return Vec4::from(parts).try_normalize().map(Quat::from_vec4);
    }
    let axis = vector(&json["axis"])?.try_normalize()?;
    Some(Quat::from_axis_angle(axis, json["angle"].as_f64()? as f32))
}
