//! A full disk or a read-only folder leaves earlier output whole.
#![cfg(target_os = "linux")]

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::fixture::Files;
use crate::sandbox::Sandbox;

const OUTPUTS: [&str; 6] = [
    "a.glb",
    "a.gltf",
    "a.obj",
    "a.glb --split 16",
    "a.gltf --split 16",
    "a.obj --split 16",
];

/// A write that takes a file past 256 KiB fails, as on a full disk.
const FULL_DISK: &str = "ulimit -f 512";
/// Root may write anywhere, unless it gives that up.
const WITHOUT_PRIVILEGE: &str =
    r#"[ "$(id -u)" != 0 ] || set -- setpriv --bounding-set=-dac_override "$@""#;

/// An earlier export in `out`, its files, and the command that would replace it. When that is
/// split, its first file is small and its second is large.
fn earlier(output: &str) -> (Sandbox, Files, String) {
    let sandbox = Sandbox::new();
    sandbox
        .export_list(
            json!([{ "from": [0, 0, 0], "to": [16, 0, 0], "block": "stone" }]),
            &format!("--assets starter -o out/{output}"),
        )
        .clean();
    let list = json!([{ "pos": [0, 0, 0], "block": "dirt" }, { "from": [16, 0, 0], "to": [31, 29, 15], "block": "oak_fence" }]);
    let before = sandbox.write("list.json", list.to_string()).files("out");
    (
        sandbox,
        before,
        format!("export list.json --assets starter -o out/{output}"),
    )
}

#[test]
fn a_full_disk_changes_no_file() {
    for output in OUTPUTS {
        let (sandbox, before, line) = earlier(output);
        sandbox
            .run_after(FULL_DISK, &line)
            .fails(1, "cannot write the output")
            .says("out/a");
        assert_eq!(sandbox.files("out"), before, "{output}");
    }
}

#[test]
fn a_read_only_folder_changes_no_file() {
    let cases = OUTPUTS.map(|output| (output, "out")).into_iter();
    for (output, folder) in cases.chain([
        ("a.gltf", "out/textures"),
        ("a.obj --split 16", "out/textures"),
    ]) {
        let (sandbox, before, line) = earlier(output);
        let set_mode = |mode| {
            std::fs::set_permissions(sandbox.path(folder), Permissions::from_mode(mode)).unwrap()
        };
        set_mode(0o555);
        let run = sandbox.run_after(WITHOUT_PRIVILEGE, &line);
        set_mode(0o755);
        run.fails(1, "cannot write the output: Permission denied");
        assert_eq!(sandbox.files("out"), before, "{output}");
    }
}

#[test]
fn no_part_is_replaced_if_a_file_beside_a_later_one_cannot_be_placed() {
    let (sandbox, before, line) = earlier("a.obj --split 16");
    sandbox.run(&line.replace("out/", "trial/")).succeeds();
    let trial = sandbox.files("trial");
    let library = trial
        .names()
        .into_iter()
        .rfind(|name| name.ends_with(".mtl"))
        .unwrap();
    sandbox
        .write(&format!("out/{library}/in the way"), "")
        .run(&line)
        .fails(1, "cannot write");
    assert!(
        before
            .iter()
            .all(|(name, bytes)| sandbox.read(&format!("out/{name}")) == bytes)
    );
}
