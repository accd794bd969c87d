//! The tint functions, against `tests/oracle/morered-tints.json`.

use glam::Vec2;
use serde_json::{Value as Json, json};

use super::{EDGES, Era, beside, block, color, exports, place, power_on};
use crate::fixture::Pack;
use crate::reader::Mesh;

const LIT: &str = "#FFFFFF";
const UNLIT: &str = "#560000";

fn oracle(pointer: &str) -> Vec<Json> {
    let all: Json = serde_json::from_str(include_str!("../../oracle/morered-tints.json")).unwrap();
    all.pointer(pointer).unwrap().as_array().unwrap().clone()
}

/// One face for each tint index from -1 to 22. Each shows its own cell of the texture, six to a
/// row.
fn probe() -> Json {
    let face = |cell: i32| {
        let [x, z] = [cell % 6 * 2, cell / 6 * 2];
        let up = json!({ "texture": "#all", "uv": [x, z, x + 2, z + 2], "tintindex": cell - 1 });
        json!({ "from": [x + 1, 8, z + 1], "to": [x + 2, 8, z + 2], "faces": { "up": up } })
    };
    json!({ "textures": { "all": "morered:block/white" }, "elements": Json::from_iter((0..24).map(face)) })
}

/// A jar in which these blocks, and their items, are probes.
fn probes(era: Era, names: &[&str]) -> Pack {
    names.iter().fold(era.jar(), |jar, name| {
        let jar = jar.block(&format!("morered:{name}"), probe());
        let node =
            json!({ "type": "morered:logic_gate", "model": format!("morered:block/{name}") });
        match era {
            Era::Classic => jar.model(&format!("morered:item/{name}"), probe()),
            Era::Modern => jar.json(
                &format!("assets/morered/items/{name}.json"),
                json!({ "model": node }),
            ),
        }
    })
}

/// The colours of the probe in the place of `case`, from index -1.
fn colors(mesh: &Mesh, case: usize) -> Vec<String> {
    let mut quads = mesh.in_block(place(case)).quads;
    quads.sort_by_key(|quad| {
        let cell = (quad.uvs.iter().sum::<Vec2>() * 2.0).as_ivec2();
        (cell.y, cell.x)
    });
    assert_eq!(quads.len(), 24);
    quads.iter().map(color).collect()
}

fn color_of(mesh: &Mesh, case: usize, tint_index: usize) -> String {
    colors(mesh, case).swap_remove(tint_index + 1)
}

/// Checks each of `names` in each state of the oracle's `table`.
fn assert_plates(table: &str, names: &[&str]) {
    let rows = oracle(table);
    let cases: Vec<_> = names
        .iter()
        .flat_map(|name| rows.iter().map(move |row| (name, row)))
        .collect();
    let list = cases.iter().enumerate().map(|(case, (name, row))| {
        let mut plate = block(place(case), name);
        plate["properties"] = (*row).clone();
        plate["properties"].as_object_mut().unwrap().remove("tints");
        plate
    });
    for mesh in exports(probes(Era::Classic, names), list) {
        for (case, (name, row)) in cases.iter().enumerate() {
            assert_eq!(json!(colors(&mesh, case)), row["tints"], "{name} {row}");
        }
    }
}

#[test]
fn logic_plates_light_the_functions_that_are_true() {
    let names = "diode not_gate and_gate nand_gate or_gate nor_gate multiplexer xor_gate xnor_gate \
                 and_2_gate nand_2_gate two_input_and_gate two_input_nand_gate";
    assert_plates("/logic_plate", &Vec::from_iter(names.split(' ')));
}

#[test]
fn a_latch_also_shows_what_it_holds() {
    assert_plates("/latch", &["latch"]);
}

#[test]
fn a_pulse_gate_also_shows_its_pulse() {
    assert_plates("/pulse_gate", &["pulse_gate"]);
}

#[test]
fn an_input_that_a_plate_lacks_is_false() {
    let cases: [(&str, &[usize], &[usize]); 5] = [
        ("diode[input_b=false]", &[7], &[4]),
        ("diode[input_b=true]", &[4], &[7]),
        (
            "xor_gate[input_a=true,input_c=false]",
            &[3, 13, 17],
            &[5, 12, 16],
        ),
        (
            "latch[input_a=false,input_c=false,powered=true]",
            &[18],
            &[19],
        ),
        (
            "and_gate[input_a=true,input_b=true,input_c=true]",
            &[0, 9],
            &[10, 18, 22],
        ),
    ];
    let list = cases
        .iter()
        .enumerate()
        .map(|(case, (state, ..))| block(place(case), state));
    for mesh in exports(
        probes(Era::Classic, &["diode", "xor_gate", "latch", "and_gate"]),
        list,
    ) {
        for (case, (state, lit, unlit)) in cases.iter().enumerate() {
            for (indices, expected) in [(lit, LIT), (unlit, UNLIT)] {
                assert!(
                    indices
                        .iter()
                        .all(|&index| color_of(&mesh, case, index) == expected),
                    "{state}"
                );
            }
        }
    }
}

#[test]
fn bitwise_plates_have_no_tints() {
    for mesh in exports(
        probes(Era::Classic, &["bitwise_and_gate"]),
        [block(place(0), "bitwise_and_gate")],
    ) {
        assert_eq!(colors(&mesh, 0), [LIT; 24]);
    }
}

#[test]
fn an_alternator_lights_the_side_that_its_axle_is_at() {
    let list = (0..4).map(|turn| block(place(turn), &format!("alternator[axle_rotation={turn}]")));
    for mesh in exports(probes(Era::Modern, &["alternator"]), list) {
        for turn in 0..4 {
            let expected = [0, 1, 2, 3].map(|side| if side == turn { LIT } else { UNLIT });
            assert_eq!(colors(&mesh, turn)[1..5], expected);
        }
    }
}

#[test]
fn items_are_unpowered() {
    let names = [
        "and_gate",
        "latch",
        "pulse_gate",
        "redwire_post",
        "red_alloy_wire",
    ];
    let list = || {
        names.iter().enumerate().map(|(case, name)| {
        json!({ "pos": place(case), "block": "demo:stand", "data": { "item": { "id": format!("morered:{name}") } } })
    })
    };
    for mesh in Era::BOTH
        .into_iter()
        .flat_map(|era| exports(probes(era, &names).item_stand(), list()))
    {
        for (case, table) in [
            "logic_plate",
            "latch",
            "pulse_gate",
            "post",
            "red_alloy_wire",
        ]
        .iter()
        .enumerate()
        {
            assert_eq!(
                oracle(&format!("/items/{table}")),
                colors(&mesh, case),
                "{table}"
            );
        }
    }
}

fn by_era(era: Era, table: &str) -> Vec<Json> {
    oracle(&format!("/{}/{table}", era.pick("classic", "modern")))
}

#[test]
fn only_the_rod_of_a_post_brightens_with_power() {
    for era in Era::BOTH {
        let names = era.pick(
            [
                "redwire_post",
                "redwire_post_plate",
                "redwire_post_relay_plate",
            ],
            ["redwire_post", "redwire_relay", "redwire_junction"],
        );
        let list = (0..48).map(|case| {
            block(
                place(case),
                &format!("{}[power={}]", names[case / 16], case % 16),
            )
        });
        let table = by_era(era, "post_by_power");
        for mesh in exports(probes(era, &names), list) {
            for case in 0..48 {
                let mut expected = [LIT; 24];
                expected[2] = table[case % 16].as_str().unwrap();
                assert_eq!(colors(&mesh, case), expected, "{era:?}");
            }
        }
    }
}

#[test]
fn each_face_of_a_wire_has_the_colour_of_its_own_power() {
    for era in Era::BOTH {
        let table = by_era(era, "wire_face_by_power");
        let list = (0..table.len())
            .map(|power| era.wire(place(power), "", &power_on(power % 6, power as i32)));
        for mesh in exports(probes(era, &["red_alloy_wire"]), list) {
            for (power, color) in table.iter().enumerate() {
                let mut expected = [LIT; 24];
                expected[1..20].fill(UNLIT);
                expected[2 + power % 6] = color.as_str().unwrap();
                assert_eq!(colors(&mesh, power), expected, "{era:?} {power}");
            }
        }
    }
}

#[test]
fn an_edge_has_the_mean_of_the_two_wires_that_it_joins() {
    for era in Era::BOTH {
        let table = by_era(era, "wire_edge_by_power_sum");
        let list = (0..table.len()).flat_map(|sum| {
            let ([a, b], half) = (EDGES[sum % 12], sum as i32 / 2);
            [
                era.wire(place(sum), "", &[0; 6]),
                era.wire(beside(place(sum), a), "", &power_on(b, half)),
                era.wire(beside(place(sum), b), "", &power_on(a, sum as i32 - half)),
            ]
        });
        for mesh in exports(probes(era, &["red_alloy_wire"]), list) {
            for (sum, color) in table.iter().enumerate() {
                assert_eq!(color_of(&mesh, sum, 7 + sum % 12), *color, "{era:?} {sum}");
            }
        }
    }
}

#[test]
fn power_that_is_missing_or_out_of_range_is_clamped() {
    let list = [
        block(place(0), "red_alloy_wire"),
        Era::Classic.wire(place(1), "", &[29, 29]),
        Era::Classic.wire(place(2), "", &[-5; 6]),
        Era::Classic.wire(place(3), "", &[99; 6]),
        Era::Modern.wire(place(4), "", &[99; 6]),
    ];
    for mesh in exports(probes(Era::Classic, &["red_alloy_wire"]), list) {
        assert_eq!(
            [0, 1, 2, 3, 4].map(|case| color_of(&mesh, case, 1)),
            [UNLIT, UNLIT, UNLIT, "#F90000", "#FF0000"]
        );
    }
}

#[test]
fn saved_power_follows_the_transform() {
    // Where north, south, west and east go.
    let cases = [
        ("identity", [2, 3, 4, 5]),
        ("rot_90_y_neg", [5, 4, 2, 3]),
        ("rot_90_y_pos", [4, 5, 3, 2]),
        ("rot_180_face_xz", [3, 2, 5, 4]),
        ("invert_x", [2, 3, 5, 4]),
        ("invert_z", [3, 2, 4, 5]),
        ("swap_xz", [4, 5, 2, 3]),
        ("swap_neg_xz", [5, 4, 3, 2]),
    ];
    let list = cases.iter().enumerate().map(|(case, (name, _))| {
        Era::Classic.wire(
            place(case),
            &format!("transform={name}"),
            &[16, 0, 20, 28, 29, 31],
        )
    });
    for mesh in exports(probes(Era::Classic, &["red_alloy_wire"]), list) {
        for (case, (name, sides)) in cases.iter().enumerate() {
            assert_eq!(color_of(&mesh, case, 1), "#AA0000");
            let seen = sides.map(|side| color_of(&mesh, case, 1 + side));
            assert_eq!(seen, ["#BF0000", "#E90000", "#EF0000", "#F90000"], "{name}");
        }
    }
}

#[test]
fn tint_indices_turn_with_the_model_in_both_spellings() {
    let rows = oracle("/rotate_tints");
    let variants = rows.iter().enumerate().map(|(case, row)| {
        (
            format!("case={case}"),
            json!({ "model": "morered:block/probe", "x": row["x"], "y": row["y"] }),
        )
    });
    let blockstate = json!({ "variants": Json::from_iter(variants) });
    let shown = |index: &Json| match index.as_i64().unwrap() {
        -1 => LIT.into(),
        index => format!("#{:06X}", 10 * index),
    };
    for era in Era::BOTH {
        let jar = (era.jar().blockstate("morered:probe", blockstate.clone()))
            .model("morered:block/probe", era.rotate_tints(probe()))
            .script(
                "tints/probe",
                json!({ "blocks": ["morered:probe"], "tints": { "*": "10 * tintIndex" } }),
            );
        for mesh in exports(
            jar,
            (0..rows.len()).map(|case| block(place(case), &format!("probe[case={case}]"))),
        ) {
            for (case, row) in rows.iter().enumerate() {
                let expected: Vec<String> = row["becomes"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(shown)
                    .collect();
                assert_eq!(colors(&mesh, case), expected, "{era:?} {row}");
            }
        }
    }
}

#[test]
fn the_power_of_a_wire_with_no_transform_turns_with_it() {
    let wire = Era::Classic.wire([0; 3], "down=true", &[16, 0, 20, 28, 29, 31]);
    let sandbox =
        crate::sandbox::Sandbox::with("mod.jar", probes(Era::Classic, &["red_alloy_wire"]));
    sandbox.write("wire.json", json!([wire]).to_string());
    let list = json!([{ "pos": place(0), "file": "wire.json", "rotate": 180 }]);
    let mesh = sandbox
        .export_list(list, "--assets none -p mod.jar")
        .clean();
    // What was saved for the north is now in the south.
    assert_eq!(color_of(&mesh, 0, 4), "#BF0000");
}
