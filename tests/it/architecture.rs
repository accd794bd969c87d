//! The code is laid out as `docs/architecture.md` says.

use std::collections::BTreeSet;
use std::path::Path;

use crate::fixture::Files;

/// The crate's roots, and its entry points for fuzzing.
const NOT_MODULES: [&str; 3] = ["lib", "main", "fuzzing"];

/// Those of the page's table, in order.
fn listed_modules() -> Vec<&'static str> {
    let page = include_str!("../../docs/architecture.md");
    let section = page
        .split("\n## ")
        .find(|section| section.starts_with("Modules"))
        .unwrap();
    section
        .lines()
        .filter_map(|row| row.strip_prefix("| `")?.split('`').next())
        .collect()
}

fn sources() -> Files {
    Files::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"))
}

fn module_of(path: &str) -> &str {
    path.split(['/', '.']).next().unwrap()
}

#[test]
fn the_table_lists_every_module() {
    let sources = sources();
    let mut modules: BTreeSet<_> = sources.names().into_iter().map(module_of).collect();
    modules.retain(|module| !NOT_MODULES.contains(module));
    assert_eq!(modules, BTreeSet::from_iter(listed_modules()));
}

#[test]
fn a_module_uses_only_those_above_it() {
    let order = listed_modules();
    for (path, bytes) in sources().iter() {
        let Some(own_place) = order.iter().position(|module| *module == module_of(path)) else {
            continue;
        };
        let text = String::from_utf8_lossy(bytes);
        for later in &order[own_place + 1..] {
            assert!(
                !text.contains(&format!("crate::{later}::")),
                "{path} uses {later}"
            );
        }
    }
}
