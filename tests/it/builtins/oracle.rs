//! What MiEx itself gives, from `tests/oracle`.

use glam::{Vec2, Vec3};
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use crate::reader::Quad;
use crate::sandbox::Sandbox;

const PACK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/oracle/builtins/pack");
const TOLERANCE: f32 = 1e-4;

fn is_close(actual: &Json, expected: &Json) -> bool {
    match (actual, expected) {
        (Json::Object(actual), Json::Object(expected)) => {
            actual.len() == expected.len()
                && expected
                    .iter()
                    .all(|(key, item)| actual.get(key).is_some_and(|own| is_close(own, item)))
        }
        _ if actual.is_f64() && expected.is_f64() => {
            (actual.as_f64().unwrap() as f32 - expected.as_f64().unwrap() as f32).abs() <= TOLERANCE
        }
        _ => actual == expected,
    }
}

#[test]
fn expressions_have_the_values_that_miex_gives() {
    let sandbox = Sandbox::new();
    include_str!("../../oracle/expressions.jsonl")
        .par_lines()
        .for_each(|line| {
            let case: Json = serde_json::from_str(line).unwrap();
            let state = case.get("state").unwrap_or(&json!({})).to_string();
            let arguments = [case["expr"].as_str().unwrap(), "--state", &state, "--json"];
            let run = sandbox.run_with("eval", |command| command.args(arguments));
            if case["error"] == true {
                assert_eq!(run.stdout, "", "{line}");
                run.fails(1, "error");
            } else {
                assert_ne!(run.stdout, "", "{line}\n{}", run.stderr);
                let expected = json!({ "type": case["type"], "value": case["value"] });
                assert!(
                    is_close(&run.succeeds().json(), &expected),
                    "{line}\n{}",
                    run.stdout
                );
            }
        });
}

#[derive(Deserialize)]
struct Case {
    block: String,
    #[serde(default)]
    state: Map<String, Json>,
    quads: Vec<Expected>,
}

#[derive(Debug, Deserialize)]
struct Expected {
    texture: String,
    positions: [[f32; 3]; 4],
    uvs: [[f32; 2]; 4],
    color: Option<[f32; 3]>,
}

impl Expected {
    /// From any corner, but with the same winding.
    fn matches(&self, quad: &Quad) -> bool {
        let starts_at = |first: usize| {
            (0..4).all(|at| {
                quad.corners[(first + at) % 4]
                    .abs_diff_eq(Vec3::from(self.positions[at]), TOLERANCE)
                    && quad.uvs[(first + at) % 4].abs_diff_eq(Vec2::from(self.uvs[at]), TOLERANCE)
            })
        };
        quad.material.texture == self.texture
            && quad
                .color
                .abs_diff_eq(self.color.map_or(Vec3::ONE, Vec3::from), TOLERANCE)
            && (0..4).any(starts_at)
    }
}

#[test]
fn builtins_have_the_faces_that_miex_gives() {
    let cases: Vec<Case> =
        serde_json::from_str(include_str!("../../oracle/builtins/expected.json")).unwrap();
    cases.into_par_iter().for_each(|Case { block, state, quads }| {
        let (properties, data): (Map<_, _>, Map<_, _>) =
            state.into_iter().partition(|(_, value)| value.is_string());
        let list = json!([{ "pos": [0, 0, 0], "block": block, "properties": properties, "data": data }]);
        let (sandbox, line) = (Sandbox::new(), format!("list.json --raw --assets none -p '{PACK}'"));
        sandbox.write("list.json", list.to_string());
        if quads.is_empty() {
            sandbox.run(&format!("export {line} -o out.glb")).fails(1, "nothing to draw");
            return;
        }
        let mut mesh = sandbox.export(&line).mesh;
        for expected in quads {
            let found = mesh.quads.iter().position(|quad| expected.matches(quad));
            mesh.quads.remove(found.unwrap_or_else(|| panic!("{list} lacks {expected:?}, and has\n{mesh}")));
        }
        assert!(mesh.quads.is_empty(), "{list} also has\n{mesh}");
    });
}
