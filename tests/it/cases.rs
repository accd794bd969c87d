//! Each `tests/cases/<area>/<feature>.json` is exported and compared with the `.snap` beside it.
//!
//! `INSTA_UPDATE=always cargo test cases` writes the snapshots. Read one before committing it.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Value as Json, json};
use walkdir::WalkDir;

use crate::fixture::{Pack, image};
use crate::sandbox::Sandbox;

/// The assets hold the textures `demo:a`, `demo:b` (opaque), `demo:holes` and `demo:misty`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    /// What the snapshot should show.
    comment: String,
    /// The model `demo:case`.
    model: Option<Json>,
    /// The blockstate of the block `demo:case`. By default it shows the model.
    blockstate: Option<Json>,
    /// Further JSON files of the assets, by path.
    #[serde(default)]
    files: BTreeMap<String, Json>,
    /// The list to export. By default, `demo:case` at 0,0,0.
    list: Option<Json>,
    #[serde(default)]
    args: String,
}

impl Case {
    fn listing(self) -> String {
        let mut pack = Pack::new()
            .texture("demo:a", image::coordinates(16))
            .texture("demo:b", image::coordinates(16))
            .texture("demo:holes", image::cutout())
            .texture("demo:misty", image::translucent())
            .model("demo:case", self.model.unwrap_or(json!({})))
            .blockstate(
                "demo:case",
                self.blockstate
                    .unwrap_or(json!({ "variants": { "": { "model": "demo:case" } } })),
            );
        for (path, file) in self.files {
            pack = pack.json(&path, file);
        }
        let list = self
            .list
            .unwrap_or(json!([{ "pos": [0, 0, 0], "block": "demo:case" }]));
        let export =
            Sandbox::with("pack", pack).export_list(list, &format!("--assets pack {}", self.args));
        let warnings: String = export
            .warnings()
            .iter()
            .map(|warning| format!("warning: {warning}\n"))
            .collect();
        warnings + &export.mesh.to_string()
    }
}

#[test]
fn each_case_matches_its_snapshot() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let paths = WalkDir::new(root)
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let paths: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|end| end == "json"))
        .collect();
    let failed: Vec<_> = paths
        .iter()
        .filter(|path| std::panic::catch_unwind(|| check(path)).is_err())
        .collect();
    assert!(
        !paths.is_empty() && failed.is_empty(),
        "these cases failed: {failed:#?}"
    );
}

fn check(path: &Path) {
    let case: Case = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(path.parent().unwrap());
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.set_description(&case.comment);
    let listing = case.listing();
    settings.bind(|| insta::assert_snapshot!(path.file_stem().unwrap().to_str().unwrap(), listing));
}
