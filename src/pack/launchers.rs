//! Where launchers keep the game's jars.

use std::path::{Path, PathBuf};

use crate::file::path::{has_extension, visible_children};

/// Launchers' folders inside the system's folder for application data: `~/.local/share` on Linux,
/// `~/Library/Application Support` on macOS and `%APPDATA%` on Windows.
const IN_APPLICATION_DATA: [&str; 8] = [
    ".minecraft",
    "minecraft",
    "PrismLauncher",
    "PolyMC",
    "multimc",
    "MultiMC",
    "ModrinthApp",
    "com.modrinth.theseus",
];

const IN_HOME: [&str; 9] = [
    ".minecraft",
    "MultiMC",
    ".config/ModrinthApp",
    ".config/com.modrinth.theseus",
    "curseforge/minecraft",
    "Documents/curseforge/minecraft",
    ".var/app/com.mojang.Minecraft/.minecraft",
    ".var/app/org.prismlauncher.PrismLauncher/data/PrismLauncher",
    ".var/app/com.modrinth.ModrinthApp/data/ModrinthApp",
];

/// Where, in a launcher's folder, there is a folder for each version: that of the official
/// launcher, of Prism and MultiMC, of Modrinth and of CurseForge.
const VERSION_FOLDERS: [&str; 4] =
    ["versions", "libraries/com/mojang/minecraft", "meta/versions", "Install/versions"];

/// Every jar that may be the game's. Those of a launcher that holds `save` come first, and
/// fetched ones last.
pub(super) fn client_jars(save: Option<&Path>) -> Vec<PathBuf> {
    let save = save.and_then(|save| save.canonicalize().ok());
    let inside = |base: Option<PathBuf>, names: &'static [&str]| {
        base.into_iter().flat_map(move |base| names.iter().map(move |name| base.join(name)))
    };
    let launchers = (save.iter().flat_map(|save| save.ancestors().map(PathBuf::from)))
        .chain(inside(dirs::data_dir(), &IN_APPLICATION_DATA))
        .chain(inside(dirs::home_dir(), &IN_HOME))
        .chain(super::cache::folder());
    let versions = launchers
        .flat_map(|launcher| VERSION_FOLDERS.map(|name| launcher.join(name)))
        .flat_map(|folder| visible_children(&folder));
    let is_jar = |path: &PathBuf| has_extension(path, &["jar"]);
    // A server keeps its own jar, which has no assets, in the same kind of place.
    let is_client = |path: &PathBuf| {
        !path.ancestors().nth(3).is_some_and(|folder| folder.join("server.properties").exists())
    };
    versions.flat_map(|folder| visible_children(&folder)).filter(is_jar).filter(is_client).collect()
}
