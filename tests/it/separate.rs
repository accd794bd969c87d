//! `--separate`.

use glam::Vec3;
use serde_json::{Value as Json, json};

use crate::reader::Mesh;
use crate::sandbox::Sandbox;

fn node<'a>(mesh: &'a Mesh, name: &str) -> &'a Json {
    let nodes = mesh.json["nodes"].as_array().unwrap();
    nodes
        .iter()
        .find(|node| node["name"] == name)
        .unwrap_or_else(|| panic!("no {name} in {nodes:?}"))
}

/// Two logs stand on a floor, on either side of a chunk's border.
fn logs(flags: &str) -> Mesh {
    let list = json!([
        { "from": [14, 0, 0], "to": [17, 0, 0], "block": "oak_planks" },
        { "from": [15, 1, 0], "to": [16, 1, 0], "block": "oak_log" },
        { "pos": [17, 1, 0], "block": "oak_log[axis=x]" },
    ]);
    Sandbox::new()
        .export_list(list, &format!("--assets starter {flags}"))
        .clean()
}

#[test]
fn a_block_is_a_named_node_with_its_pivot_and_state() {
    let mesh = logs("--separate *_log");
    let [first, second, lying] =
        [15, 16, 17].map(|x| node(&mesh, &format!("minecraft:oak_log_{x}_1_0")));
    assert_eq!(first["translation"], json!([15.5, 1.0, 0.5]));
    assert_eq!(
        lying["extras"],
        json!({ "id": "minecraft:oak_log", "properties": { "axis": "x" }, "pos": [17.0, 1.0, 0.0] })
    );
    assert!(first["mesh"] == second["mesh"] && first["mesh"] != lying["mesh"]);
}

#[test]
fn a_block_can_be_taken_away_and_leave_no_hole() {
    for output in ["out.glb", "out.obj"] {
        let mesh = logs(&format!("--separate oak_log[axis=y] -o {output}"));
        let log = mesh.filter(|quad| quad.node.ends_with("oak_log_16_1_0"));
        assert_eq!(
            (log.quads.len(), log.bounds()),
            (6, [[16.0, 1.0, 0.0], [17.0, 2.0, 1.0]])
        );
        let rest = mesh.filter(|quad| quad.node.starts_with("tile"));
        assert_eq!(rest.area(), logs("--exclude oak_log[axis=y]").area());
        mesh.assert_no_coincident_faces();
    }
}

#[test]
fn water_stays_in_the_tile_and_the_count_is_unchanged() {
    let export =
        Sandbox::new().export("--block oak_fence[waterlogged=true] --assets starter --separate *");
    assert_eq!(export.report["blocks"], 1);
    assert!(
        export
            .mesh
            .quads
            .iter()
            .all(|quad| quad.node.starts_with("tile") == quad.material.texture.contains("water"))
    );
}

#[test]
fn a_moving_block_takes_its_limbs_along() {
    let centers = |flags: &str| {
        let mesh = Sandbox::new()
            .export(&format!(
                "--block enchanting_table --assets starter {flags}"
            ))
            .clean();
        (
            mesh.quads.iter().map(|quad| quad.center()).sum::<Vec3>() / mesh.quads.len() as f32,
            mesh,
        )
    };
    let ((together, plain), (apart, mesh)) = (centers(""), centers("--separate enchanting_table"));
    assert!(together.abs_diff_eq(apart, 0.001));
    assert!(
        mesh.quads
            .iter()
            .all(|quad| quad.node.starts_with("minecraft:enchanting_table_0_0_0"))
    );
    let channels = |mesh: &Mesh| {
        mesh.json["animations"][0]["channels"]
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!(channels(&mesh), channels(&plain));
}

#[test]
fn entities_in_one_block_are_numbered_and_share_a_mesh() {
    let stand = |x| json!({ "id": "armor_stand", "pos": [x, 1, 0.5] });
    let list = json!({ "entities": [stand(2.46875), stand(2.53125), { "id": "minecart", "pos": [5, 1, 0] }] });
    let mesh = Sandbox::new()
        .export_list(list, "--assets starter --separate armor_stand")
        .clean();
    let [first, second] =
        ["", "_2"].map(|suffix| node(&mesh, &format!("minecraft:armor_stand_2_1_0{suffix}")));
    assert_eq!(
        [&second["translation"], &second["extras"]["pos"]],
        [&json!([2.53125, 1.0, 0.5]); 2]
    );
    assert_eq!(first["mesh"], second["mesh"]);
    assert!(
        mesh.textured("minecart")
            .quads
            .iter()
            .all(|quad| quad.node.starts_with("tile"))
    );
}

#[test]
fn a_mistyped_name_gets_a_suggestion() {
    Sandbox::new()
        .run("export --block stone --assets starter --separate armour_stand -o out.glb")
        .succeeds()
        .says("`armor_stand`");
}
