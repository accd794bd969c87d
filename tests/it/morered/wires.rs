//! The lines and edges of wires and cables.

use glam::{IVec3, Vec3};
use serde_json::{Value as Json, json};

use super::{EDGES, Era, SIDES, beside, block, color, export, exports, place, power_on};
use crate::fixture::image::{self, WHITE};
use crate::fixture::{Pack, cuboid};
use crate::reader::Mesh;
use crate::sandbox::Sandbox;

/// A jar in which `wires` are built as the mod's are, but for their elbows.
fn jar(era: Era, wires: &[&str]) -> Pack {
    let parts = [
        ("node", [7, 0, 7], [9, 2, 9], 1),
        ("line", [7, 0, 0], [9, 2, 7], 1),
        ("edge", [0, 0, 7], [2, 2, 9], 9),
    ];
    let jar = parts
        .into_iter()
        .fold(era.jar(), |jar, (name, from, to, tint_index)| {
            let (id, mut element) = (format!("morered:block/{name}"), cuboid(from, to));
            for face in element["faces"].as_object_mut().unwrap().values_mut() {
                *face = json!({ "texture": "#all", "tintindex": tint_index });
            }
            let model =
                era.rotate_tints(json!({ "textures": { "all": id }, "elements": [element] }));
            jar.model(&id, model).texture(&id, image::solid(WHITE))
        });
    let [line, edge] = ["morered:block/line", "morered:block/edge"];
    let inline = json!({ "loader": "morered:wire_parts", "line": { "parent": line }, "edge": { "parent": edge } });
    let parts = era.pick(
        json!({ "model": "morered:block/parts" }),
        json!({ "type": "morered:wire_parts", "line": line, "edge": edge }),
    );
    let turns = [[0, 0], [180, 0], [90, 180], [90, 0], [90, 90], [90, 270]];
    let nodes = SIDES.iter().zip(turns).map(|((side, _), [x, y])| {
        json!({ "when": { *side: "true" }, "apply": { "model": "morered:block/node", "x": x, "y": y } })
    });
    let multipart = Json::from_iter([json!({ "apply": parts })].into_iter().chain(nodes));
    wires
        .iter()
        .fold(jar.model("morered:block/parts", inline), |jar, name| {
            jar.blockstate(
                &format!("morered:{name}"),
                json!({ "multipart": multipart }),
            )
        })
}

fn red_alloy(era: Era, list: impl IntoIterator<Item = Json>) -> [Mesh; 3] {
    exports(jar(era, &["red_alloy_wire"]), list)
}

/// The box around the faces of one `part` of the block at `pos`, in pixels, and their one colour.
fn part(mesh: &Mesh, pos: [i32; 3], part: &str) -> Option<([[i32; 3]; 2], String)> {
    let mesh = mesh
        .in_block(pos)
        .filter(|quad| quad.material.texture.contains(part));
    let first = color(mesh.quads.first()?);
    assert!(mesh.quads.iter().all(|quad| color(quad) == first), "{mesh}");
    let pixels = |corner| {
        ((Vec3::from(corner) - IVec3::from(pos).as_vec3()) * 16.0)
            .round()
            .as_ivec3()
            .into()
    };
    Some((mesh.bounds().map(pixels), first))
}

/// A box two pixels thick about the middle, but for `depth` pixels in from each of two sides.
fn reaching(sides: [(usize, i32); 2]) -> [[i32; 3]; 2] {
    let mut bounds = [[7; 3], [9; 3]];
    for (side, depth) in sides {
        let axis = [1, 2, 0][side / 2];
        [bounds[0][axis], bounds[1][axis]] = if side % 2 == 0 {
            [0, depth]
        } else {
            [16 - depth, 16]
        };
    }
    bounds
}

/// Each face with each side off its axis, in the order of their bits in `connections`.
fn lines() -> impl Iterator<Item = (usize, [usize; 2])> {
    let pairs = (0..6).flat_map(|face| (0..6).map(move |towards| [face, towards]));
    pairs
        .filter(|[face, towards]| face / 2 != towards / 2)
        .enumerate()
}

fn lying_on(side: usize) -> String {
    format!("{}=true", SIDES[side].0)
}

fn with_connections(mut wire: Json, bits: i64) -> Json {
    wire["data"]["connections"] = bits.into();
    wire
}

#[test]
fn a_line_runs_on_any_face_towards_a_wire_on_that_face() {
    for era in Era::BOTH {
        let list = lines().flat_map(|(case, [face, towards])| {
            [place(case), beside(place(case), towards)]
                .map(|pos| era.wire(pos, &lying_on(face), &power_on(face, 15)))
        });
        for mesh in red_alloy(era, list) {
            for (case, [face, towards]) in lines() {
                let expected = (
                    reaching([(face, 2), (towards, 7)]),
                    era.pick("#A50000", "#FF0000").into(),
                );
                assert_eq!(
                    part(&mesh, place(case), "line"),
                    Some(expected),
                    "{era:?} {face} {towards}"
                );
            }
        }
    }
}

#[test]
fn an_edge_fills_any_outside_corner() {
    for era in Era::BOTH {
        let list = EDGES.into_iter().enumerate().flat_map(|(case, [a, b])| {
            let arm = |side, face| {
                era.wire(
                    beside(place(case), side),
                    &lying_on(face),
                    &power_on(face, 15),
                )
            };
            [era.wire(place(case), "", &[0; 6]), arm(a, b), arm(b, a)]
        });
        for mesh in red_alloy(era, list) {
            for (case, [a, b]) in EDGES.into_iter().enumerate() {
                let expected = (
                    reaching([(a, 2), (b, 2)]),
                    era.pick("#A50000", "#FF0000").into(),
                );
                assert_eq!(
                    part(&mesh, place(case), "edge"),
                    Some(expected),
                    "{era:?} {a} {b}"
                );
            }
        }
    }
}

#[test]
fn each_bit_of_connections_draws_its_part_whatever_the_neighbours() {
    let list = (0..36)
        .map(|case| with_connections(Era::Modern.wire(place(case), "", &[0; 6]), 1 << (6 + case)));
    let [mesh, ..] = red_alloy(Era::Modern, list);
    let lines = lines().map(|(_, [face, towards])| reaching([(face, 2), (towards, 7)]));
    for (case, bounds) in lines
        .chain(EDGES.map(|[a, b]| reaching([(a, 2), (b, 2)])))
        .enumerate()
    {
        assert_eq!(
            part(&mesh, place(case), "").unwrap().0,
            bounds,
            "bit {}",
            6 + case
        );
    }
}

#[test]
fn connections_follow_the_transform_and_overrule_the_neighbours() {
    let wire = |pos, bits| {
        with_connections(
            Era::Modern.wire(pos, "down=true,transform=rot_90_y_neg", &[0; 6]),
            bits,
        )
    };
    // Saved as the floor, its line to the north, and the edge at down and west.
    let [mesh, ..] = red_alloy(
        Era::Modern,
        [wire([0, 0, 0], 1 | 1 << 6 | 1 << 32), wire([0, 0, 1], 1)],
    );
    assert_eq!(
        part(&mesh, [0, 0, 0], "line").unwrap().0,
        [[9, 0, 7], [16, 2, 9]]
    );
    assert_eq!(
        part(&mesh, [0, 0, 0], "edge").unwrap().0,
        [[7, 0, 0], [9, 2, 2]]
    );
    assert_eq!(part(&mesh, [0, 0, 1], "line"), None);
}

#[test]
fn two_wires_on_the_floor_have_a_node_and_one_line_each() {
    let pair = |era: Era| [0, 1].map(|x| era.wire([x, 0, 0], "down=true", &[0; 6]));
    let [west, east] = pair(Era::Modern);
    let saved = red_alloy(Era::Modern, [with_connections(west, 513), east]);
    for mesh in red_alloy(Era::Classic, pair(Era::Classic))
        .iter()
        .chain(&saved)
    {
        assert_eq!(
            part(mesh, [0, 0, 0], "node"),
            Some(([[7, 0, 7], [9, 2, 9]], "#560000".into()))
        );
        assert_eq!(
            part(mesh, [0, 0, 0], "line"),
            Some(([[9, 0, 7], [16, 2, 9]], "#560000".into()))
        );
    }
}

#[test]
fn a_wire_goes_over_the_edge_of_a_block() {
    let list = [
        Era::Classic.wire([0, 1, 0], "down=true", &[29, 0, 0, 0, 0, 0]),
        Era::Classic.wire([1, 0, 0], "west=true", &[0, 0, 0, 0, 28, 0]),
        Era::Classic.wire([1, 1, 0], "", &[0; 6]),
    ];
    for mesh in red_alloy(Era::Classic, list) {
        assert_eq!(
            part(&mesh, [0, 1, 0], "line"),
            Some(([[9, 0, 7], [16, 2, 9]], "#EF0000".into()))
        );
        assert_eq!(
            part(&mesh, [1, 0, 0], "line"),
            Some(([[0, 9, 7], [2, 16, 9]], "#E90000".into()))
        );
        assert_eq!(
            part(&mesh, [1, 1, 0], ""),
            Some(([[0, 0, 7], [2, 2, 9]], "#EC0000".into()))
        );
    }
}

#[test]
fn no_line_runs_where_an_elbow_does() {
    let list = [
        block([0, 0, 0], "red_alloy_wire[down=true,east=true]"),
        block([1, 0, 0], "red_alloy_wire[down=true]"),
    ];
    assert_eq!(
        part(&red_alloy(Era::Classic, list)[0], [0, 0, 0], "line"),
        None
    );
}

/// For each `other` block, puts `wire` on `face` all round it, and checks the initials of the sides
/// from which a line reaches it.
#[track_caller]
fn assert_reached(wire: &str, face: usize, cases: &[(&str, &str)]) {
    let (mut jar, mut list) = (jar(Era::Classic, &[wire]), Vec::new());
    let sides = || (0..6).filter(|side| side / 2 != face / 2);
    for (case, (other, _)) in cases.iter().enumerate() {
        list.push(block(place(case), other));
        let id = list.last().unwrap()["block"]
            .as_str()
            .unwrap()
            .split('[')
            .next()
            .unwrap();
        if id != format!("morered:{wire}") {
            jar = jar.block(id, json!({ "elements": [] }));
        }
        list.extend(sides().map(|side| {
            block(
                beside(place(case), side),
                &format!("{wire}[{}]", lying_on(face)),
            )
        }));
    }
    let mesh = export(jar, list, "");
    for (case, (other, expected)) in cases.iter().enumerate() {
        let reached =
            sides().filter(|&side| part(&mesh, beside(place(case), side), "line").is_some());
        assert_eq!(
            String::from_iter(reached.map(|side| &SIDES[side].0[..1])),
            *expected,
            "{wire} to {other}"
        );
    }
}

#[test]
fn a_wire_reaches_only_the_output_and_inputs_of_a_plate() {
    let floor = [
        ("and_2_gate[facing=down,rotation=0]", "nwe"),
        ("two_input_nand_gate[facing=down,rotation=1]", "nse"),
        ("xor_gate[facing=down,rotation=2]", "swe"),
        ("diode[facing=down,rotation=3]", "we"),
        ("pulse_gate[facing=down,rotation=0]", "ns"),
        ("latch[facing=down,rotation=0]", "nswe"),
        ("nor_gate[facing=down,rotation=0]", "nswe"),
        ("nor_gate[facing=up,rotation=0]", ""),
        ("stone_plate[facing=down,rotation=0]", ""),
    ];
    assert_reached("red_alloy_wire", 0, &floor);
    for (face, expected) in [(1, "nsw"), (2, "due"), (3, "duw"), (4, "dun"), (5, "dus")] {
        let plate = format!("xor_gate[facing={},rotation=1]", SIDES[face].0);
        assert_reached("red_alloy_wire", face, &[(&plate, expected)]);
    }
}

#[test]
fn wires_and_cables_reach_what_carries_their_kind_of_signal() {
    // The sides from which red alloy, a coloured cable and a bundled cable reach it.
    let all = "nswe";
    let table = [
        ("red_alloy_wire[down=true]", [all, all, ""]),
        ("red_alloy_wire[up=true]", ["", "", ""]),
        ("lime_cable[down=true]", [all, all, all]),
        ("pink_cable[down=true]", [all, "", all]),
        ("bundled_cable[down=true]", ["", all, all]),
        ("bundled_network_cable[down=true]", ["", all, ""]),
        ("not_gate[facing=down,rotation=0]", ["ns", "ns", ""]),
        ("bitwise_not_gate[facing=down,rotation=0]", ["", "ns", "ns"]),
        (
            "bitwise_or_gate[facing=down,rotation=0]",
            ["", "nwe", "nwe"],
        ),
        ("redwire_post_relay_plate[facing=down]", [all, all, ""]),
        ("redwire_junction[facing=down]", [all, all, ""]),
        ("redwire_post_plate[facing=down]", ["", "", ""]),
        ("redwire_relay[facing=down]", ["", "", ""]),
        ("bundled_cable_relay_plate[facing=down]", ["", all, all]),
        ("cable_junction[facing=down]", ["", all, all]),
        ("cable_relay[facing=down]", ["", "", ""]),
        ("minecraft:redstone_block", [all, all, ""]),
    ];
    for (column, wire) in ["red_alloy_wire", "lime_cable", "bundled_cable"]
        .iter()
        .enumerate()
    {
        assert_reached(wire, 0, &table.map(|(other, sides)| (other, sides[column])));
    }
}

#[test]
fn a_wire_reaches_the_games_blocks_where_they_take_redstone() {
    // From the floor, and from the north wall.
    let table = [
        ("minecraft:redstone_wire", ["nswe", ""]),
        ("minecraft:oak_pressure_plate", ["nswe", ""]),
        ("minecraft:comparator", ["nswe", ""]),
        ("minecraft:repeater[facing=east]", ["we", ""]),
        ("minecraft:lever[face=floor]", ["nswe", ""]),
        (
            "minecraft:stone_button[face=wall,facing=south]",
            ["", "duwe"],
        ),
        ("minecraft:observer[facing=east]", ["w", "w"]),
        ("minecraft:target", ["nswe", "duwe"]),
        ("minecraft:stone", ["", ""]),
    ];
    for (column, face) in [0, 2].into_iter().enumerate() {
        assert_reached(
            "red_alloy_wire",
            face,
            &table.map(|(other, sides)| (other, sides[column])),
        );
    }
}

#[test]
fn a_wire_that_names_no_side_lies_on_the_floor() {
    let wires = || jar(Era::Modern, &["red_alloy_wire", "white_cable"]);
    let list = [
        block(place(0), "red_alloy_wire"),
        block(beside(place(0), 5), "red_alloy_wire"),
        block(place(1), "white_cable"),
        block(place(2), "red_alloy_wire[up=true]"),
        block(place(3), "red_alloy_wire[north=false]"),
    ];
    let mesh = export(wires(), list, "");
    let bounds = |case, name| part(&mesh, place(case), name).map(|(bounds, _)| bounds);
    assert_eq!(bounds(0, "node"), Some(reaching([(0, 2); 2])));
    assert_eq!(bounds(0, "line"), Some(reaching([(0, 2), (5, 7)])));
    assert_eq!(bounds(1, "node"), Some(reaching([(0, 2); 2])));
    assert_eq!(bounds(2, "node"), Some(reaching([(1, 2); 2])));
    assert_eq!(bounds(3, "node"), None);

    let sandbox = Sandbox::with("mod.jar", wires());
    sandbox
        .run("catalog --assets none -p mod.jar --blocks morered:*wire --out-dir out --format png")
        .succeeds();
    assert!(
        sandbox
            .path("out/block/morered/red_alloy_wire.png")
            .exists()
    );
}
