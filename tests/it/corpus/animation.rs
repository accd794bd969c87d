//! The game's own animated textures.

use super::vanilla;
use crate::reader::gltf::Gltf;
use crate::sandbox::Sandbox;

#[test]
#[ignore = "needs BLOCKBAKE_CORPUS"]
fn textures_loop_in_the_games_number_of_ticks() {
    let periods = [
        ("water_still", 64),
        ("water_flow", 32),
        ("lava_still", 76),
        ("lava_flow", 48),
        ("magma", 24),
        ("prismarine", 6600),
    ];
    for (texture, ticks) in periods {
        let model = serde_json::json!({ "parent": "block/cube_all", "textures": { "all": format!("block/{texture}") } });
        let sandbox = Sandbox::with(
            "pack",
            crate::fixture::Pack::new().block("demo:cube", model),
        );
        let line = format!("--block demo:cube -p pack {}", vanilla("26.2"));
        let seconds = f64::from(ticks) / 20.0;
        let picture = |time: f64| {
            sandbox
                .export(&format!("{line} --time {time}"))
                .clean()
                .quads[0]
                .material
                .image
                .clone()
        };
        assert!(
            picture(0.4) == picture(0.4 + seconds) && picture(0.4) != picture(0.4 + 0.3 * seconds),
            "{texture}"
        );
        sandbox.export(&line).clean();
        assert_eq!(
            Gltf::open(&sandbox.path("out.glb")).seconds(),
            seconds as f32,
            "{texture}"
        );
    }
}
