//! OBJ files that are right in readers that disagree.

use glam::Vec3;
use serde_json::json;

use crate::fixture::Pack;
use crate::fixture::image::{cutout, solid};
use crate::sandbox::Sandbox;

#[test]
fn a_plant_has_a_face_towards_each_side_and_none_on_top_of_another() {
    let mesh = Sandbox::new()
        .export("--block poppy --assets starter -o out.obj")
        .clean();
    for (x, z) in [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)] {
        let towards = Vec3::new(x, 0.0, z).normalize();
        let [front, back] = [towards, -towards].map(|side| mesh.facing(side).only());
        // In one plane they would be black in Cycles.
        assert!(
            (front.center() - back.center()).dot(towards) > 0.0004,
            "{x}, {z}"
        );
    }
}

#[test]
fn an_opacity_map_says_the_same_by_its_brightness_and_by_its_alpha() {
    let mut leaves = solid([10, 60, 10, 255]);
    leaves
        .pixels_mut()
        .zip(cutout().pixels())
        .for_each(|(pixel, hole)| pixel[3] = hole[3]);
    let sandbox = Sandbox::with("pack", Pack::new().cube("demo:leaves", leaves));
    let list = json!([{ "pos": [0, 0, 0], "block": "demo:leaves" }]);
    let mesh = sandbox
        .export_list(list, "--assets pack -o out.obj")
        .clean();
    let map = mesh.quads[0].material.opacity_map.as_ref().unwrap();
    assert_eq!([map[(0, 0)].0, map[(1, 0)].0], [[255; 4], [0; 4]]);
}
