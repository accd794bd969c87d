//! The input is a block's builtin, and then any of the other [`FILES`], with a zero byte between
//! each two. They go through a whole export.
#![no_main]

use std::path::Path;

const FILES: [&str; 7] = [
    "builtins/minecraft/blockstates/input.json",
    "builtins/demo/tints/thing.json",
    "assets/demo/blockstates/thing.json",
    "assets/demo/models/thing.json",
    "assets/demo/textures/thing.png.mcmeta",
    "builtins/demo/texture_plugins/thing.json",
    "builtins/demo/loaders/thing.json",
];

/// Makes the input draw `demo:thing`, whichever blocks it lists.
const CLAIM: &str = r#"{"include": ["minecraft:input"], "blocks": ["demo:thing"], "mode": "add"}"#;
const IMAGE: &[u8] =
    include_bytes!("../../resourcepacks/starter/assets/minecraft/textures/block/glass.png");
const BLOCK: &str = "demo:thing[facing=east,rotation=3,type=left,part=head,lit=true]\
                     {front_text: {messages: ['a']}, Items: [{id: 'demo:thing'}]}";

fn put(path: &Path, bytes: &[u8]) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, bytes).unwrap();
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let pack = folder.path().join("pack");
    put(
        &pack.join("builtins/demo/blockstates/thing.json"),
        CLAIM.as_bytes(),
    );
    put(&pack.join("assets/demo/textures/thing.png"), IMAGE);
    FILES
        .iter()
        .zip(bytes.split(|&byte| byte == 0))
        .for_each(|(name, bytes)| put(&pack.join(name), bytes));

    let mut options = blockbake::Options::new(folder.path().join("out.glb"));
    (options.assets, options.packs, options.blocks) =
        (Some("none".into()), vec![pack], vec![BLOCK.into()]);
    options.fps = Some(1.0);
    let _ = blockbake::export(&options);
});
