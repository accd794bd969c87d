//! How an item chose among models before 1.21.4.

use serde_json::Value as Json;

use super::stack::DisplayedItem;
use crate::game::Id;
use crate::model::json::ItemOverride;
use crate::pack::PackStack;

/// The model of the last override whose values are all reached.
pub(super) fn chosen_model<'o>(
    overrides: &'o [ItemOverride],
    item: DisplayedItem,
    packs: &PackStack,
) -> Option<&'o Id> {
    let is_reached = |(name, least): (&Id, &f32)| {
        let value = predicate_value(name.path(), item, packs).unwrap_or(0.0);
        value as f32 >= *least
    };
    let chosen = overrides
        .iter()
        .rfind(|entry| entry.predicate.iter().all(is_reached))?;
    Some(&chosen.model)
}

fn predicate_value(name: &str, item: DisplayedItem, packs: &PackStack) -> Option<f64> {
    match name {
        "custom_model_data" => item.custom_model_data("floats", &Json::Null)?.float(),
        "damage" => item.wear(),
        "damaged" => Some(item.number("damage")?.min(1.0)),
        "charged" => Some((item.charge_type() != "none").into()),
        "firework" => Some((item.charge_type() == "rocket").into()),
        "trim_type" => {
            let material = Id::new(item.component("trim")?.get("material")?.str()?);
            let file = packs.find(&material.file("data", "trim_material", ".json"))?;
            file.json::<Json>().ok()?["item_model_index"].as_f64()
        }
        _ => None,
    }
}
