//! The lines that hang between posts.

use glam::Vec3;
use serde_json::{Value as Json, json};

use super::{Era, block, color, exports};
use crate::fixture::image::{self, WHITE};
use crate::reader::Mesh;

fn post(pos: [i32; 3], state: &str, far_end: Json) -> Json {
    let mut post = block(pos, state);
    post["data"] = json!({ "connections": [far_end] });
    post
}

/// Posts have no model here, so that all that is drawn is their spans.
fn spans(posts: [Json; 2]) -> [Mesh; 3] {
    let jar = Era::Classic
        .jar()
        .texture("morered:block/bundled_network_cable", image::solid(WHITE));
    let names = [
        "morered:redwire_post",
        "morered:bundled_cable_post",
        "morered:cable_relay",
    ];
    exports(
        names
            .into_iter()
            .fold(jar, |jar, name| jar.block(name, json!({ "elements": [] }))),
        posts,
    )
}

/// Whether the middle of some face's end is at `point`.
fn passes(mesh: &Mesh, point: [f32; 3]) -> bool {
    let mut middles = mesh
        .quads
        .iter()
        .flat_map(|quad| (0..4).map(|at| quad.corners[at].midpoint(quad.corners[(at + 1) % 4])));
    middles.any(|middle| middle.abs_diff_eq(Vec3::from(point), 1e-3))
}

#[test]
fn a_span_sags_towards_its_lower_end_in_the_colour_of_the_dimmer_post() {
    let posts = [
        post([0, 0, 0], "redwire_post[power=15]", json!([8, 4, 0])),
        post([8, 4, 0], "redwire_post[power=7]", json!([-8, -4, 0])),
    ];
    for mesh in spans(posts) {
        for point in [[0.5, 0.5, 0.5], [4.5, 1.538_204, 0.5], [8.5, 4.5, 0.5]] {
            assert!(passes(&mesh, point), "{point:?}\n{mesh}");
        }
        assert!(mesh.quads.iter().all(|quad| color(quad) == "#A40000"));
    }
}

#[test]
fn a_level_span_is_two_straight_ribbons_drawn_once() {
    for (name, width) in [
        ("redwire_post", 1.0 / 32.0),
        ("bundled_cable_post", 0.1),
        ("cable_relay", 0.1),
    ] {
        let [mesh, ..] = spans([
            post([0, 0, 0], name, json!([3, 0, -4])),
            post([3, 0, -4], name, json!([-3, 0, 4])),
        ]);
        assert!(
            (mesh.area() - 2.0 * 5.0 * width).abs() < 1e-3,
            "{name}: {}",
            mesh.area()
        );
        assert!(passes(&mesh, [2.0, 0.5, -1.5]));
        assert!(mesh.quads.iter().all(|quad| quad.material.double_sided));
    }
}

#[test]
fn far_ends_are_read_in_each_form_that_the_mod_has_saved() {
    let compound = |[x, y, z]: [i32; 3]| json!({ "X": x, "Y": y, "Z": z });
    let forms = [
        ("redwire_post", compound([28, 14, 30])),
        ("redwire_post[transform=identity]", compound([8, 4, 0])),
        ("redwire_post[transform=rot_90_y_neg]", compound([0, 4, -8])),
        ("redwire_post[transform=invert_x]", json!([-8, 4, 0])),
    ];
    for (state, far_end) in forms {
        let [mesh, ..] = spans([
            post([20, 10, 30], state, far_end),
            block([28, 14, 30], "redwire_post"),
        ]);
        assert!(passes(&mesh, [24.5, 11.538_204, 30.5]), "{state}");
    }
}

#[test]
fn a_span_that_only_its_upper_end_lists_has_the_same_shape() {
    let [mesh, ..] = spans([
        block([0, 0, 0], "redwire_post"),
        post([8, 4, 0], "redwire_post", json!([-8, -4, 0])),
    ]);
    assert!(passes(&mesh, [4.5, 1.538_204, 0.5]));
}

#[test]
fn no_span_leads_to_a_post_that_is_not_there() {
    let mut near = block([0, 0, 0], "redwire_post");
    near["data"] = json!({ "connections": [[4, 0, 0], [0, 0, 9], [50_000, 0, 0]] });
    let [mesh, ..] = spans([near, block([4, 0, 0], "redwire_post")]);
    assert!(mesh.bounds()[1][2] < 1.0 && mesh.bounds()[1][0] < 5.0);
}
