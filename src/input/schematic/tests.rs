//! Where the entities of each format end up, and that no damage makes a reader panic.

use fastnbt::{ByteArray, IntArray, LongArray, Value, nbt};
use glam::IVec3;
use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::scene::Chunk;

/// Each format, holding two blocks and a frame in the second whose other positions are all stale.
fn samples() -> [Value; 5] {
    let frame = |pos: [f64; 3]| nbt!({ "id": "item_frame", "Id": "item_frame", "Pos": pos, "TileX": 70, "TileY": 9, "TileZ": 57 });
    let here = [1.5, 0.5, 0.25];
    let in_world = [101.5, 64.5, -19.75];
    let bytes = |bytes: [i8; 2]| ByteArray::new(bytes.into());
    let ints = |ints: [i32; 3]| IntArray::new(ints.into());
    let numbered = nbt!({ "stone": 0, "chest": 1 });
    let listed = nbt!([{ "Name": "stone" }, { "Name": "chest" }]);
    let chest = nbt!([{ "Id": "chest", "Pos": ints([1, 0, 0]) }]);
    let games_chest = nbt!([{ "id": "Chest", "x": 1, "y": 0, "z": 0 }]);
    [
        nbt!({
            "Version": 2, "Width": 2_i16, "Height": 1_i16, "Length": 1_i16, "Offset": ints([100, 64, -20]),
            "Palette": numbered.clone(), "BlockData": bytes([0, 1]), "BlockEntities": chest.clone(),
            "Entities": [frame(in_world)],
        }),
        nbt!({ "Schematic": {
            "Version": 3, "Width": 2_i16, "Height": 1_i16, "Length": 1_i16,
            "Blocks": { "Palette": numbered, "Data": bytes([0, 1]), "BlockEntities": chest },
            "Biomes": { "Palette": { "desert": 0 }, "Data": bytes([0, 0]) },
            "Entities": [{ "Id": "item_frame", "Pos": here, "Data": frame(in_world) }],
        }}),
        nbt!({ "Version": 4, "Regions": { "main": {
            "Position": { "x": 1, "y": 0, "z": 0 }, "Size": { "x": -2, "y": 1, "z": 1 },
            "BlockStatePalette": listed.clone(), "BlockStates": LongArray::new(vec![0b0100]),
            "TileEntities": games_chest.clone(), "Entities": [frame([0.5, 0.5, 0.25])],
        }}}),
        nbt!({
            "DataVersion": 3465, "size": [2, 1, 1], "palette": listed,
            "blocks": [{ "pos": [0, 0, 0], "state": 0 }, { "pos": [1, 0, 0], "state": 1, "nbt": { "id": "chest" } }],
            "entities": [{ "pos": here, "nbt": frame(in_world) }],
        }),
        nbt!({
            "Width": 2_i16, "Height": 1_i16, "Length": 1_i16, "Blocks": bytes([1, 54]), "Data": bytes([0, 2]),
            "WEOriginX": 100, "WEOriginY": 64, "WEOriginZ": -20, "TileEntities": games_chest,
            "Entities": [frame(in_world)],
        }),
    ]
}

fn chunks(bytes: &[u8]) -> Option<Vec<Arc<Chunk>>> {
    let registry = Arc::new(Registry::new());
    let schematic =
        Schematic::read(NbtTag::root(bytes).ok()?, Path::new("sample"), &registry).ok()?;
    let layer = schematic.into_layer(true, registry);
    layer
        .chunks(Bounds::EVERYWHERE)
        .into_iter()
        .map(|pos| layer.chunk(pos).ok())
        .collect()
}

#[test]
fn entities_and_block_entities_say_where_they_are_in_the_scene() {
    for sample in samples() {
        let chunk = &chunks(&fastnbt::to_bytes(&sample).unwrap()).unwrap()[0];
        let frame = json!({ "id": "minecraft:item_frame", "Pos": [1.5, 0.5, 0.25], "block_pos": [1, 0, 0] });
        assert_eq!(json!(*chunk.entities[0].data), frame, "{sample:?}");
        let chest = json!(*chunk.block_entities[&IVec3::X]);
        assert_eq!(
            chest,
            json!({ "id": "minecraft:chest", "x": 1, "y": 0, "z": 0 }),
            "{sample:?}"
        );
    }
}

/// `value` with its `target`th number replaced. Keys are taken in order, so that a seed means one
/// case.
fn replace_number(value: &mut Value, target: &mut usize, number: i32) {
    let mut is_target = || {
        *target = target.wrapping_sub(1);
        *target == usize::MAX
    };
    match value {
        Value::Short(own) if is_target() => *own = number as i16,
        Value::Int(own) if is_target() => *own = number,
        Value::Double(own) if is_target() => *own = f64::from(number) * 1e3,
        Value::ByteArray(own) if is_target() => own[0] = number as i8,
        Value::IntArray(own) if is_target() => own[0] = number,
        Value::LongArray(own) if is_target() => own[0] = number.into(),
        Value::List(items) => {
            for item in items {
                replace_number(item, target, number);
            }
        }
        Value::Compound(fields) => {
            for field in BTreeMap::from_iter(fields).into_values() {
                replace_number(field, target, number);
            }
        }
        _ => {}
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_number_anywhere_is_read_or_refused(
        target in 0_usize..24,
        number in prop_oneof![-2..4, Just(i32::MIN), Just(i32::MAX), Just(0x7FFF), any::<i32>()],
    ) {
        for mut sample in samples() {
            replace_number(&mut sample, &mut { target }, number);
            for chunk in chunks(&fastnbt::to_bytes(&sample).unwrap()).unwrap_or_default() {
                prop_assert!(chunk.entities.iter().all(|entity| entity.data.get("block_pos").is_some()));
                prop_assert!(chunk.block_entities.values().all(|data| data.get("x").is_some()));
            }
        }
    }
}
