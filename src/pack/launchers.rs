//! Where launchers keep the game's jars.

use std::path::{Path, PathBuf};

use crate::file::path::{has_extension, visible_children};
use crate::file::{self, Limit};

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

/// Where, in a launcher's folder, there is a folder for each instance: Prism's and MultiMC's, Modrinth's
/// and CurseForge's.
const INSTANCE_FOLDERS: [&str; 3] = ["instances", "profiles", "Instances"];

fn launcher_folders() -> impl Iterator<Item = PathBuf> {
    let inside = |base: Option<PathBuf>, names: &'static [&str]| {
        base.into_iter().flat_map(move |base| names.iter().map(move |name| base.join(name)))
    };
    inside(dirs::data_dir(), &IN_APPLICATION_DATA).chain(inside(dirs::home_dir(), &IN_HOME))
}

/// Every folder that may hold `saves` and `resourcepacks`.
pub(crate) fn game_folders() -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for launcher in launcher_folders() {
        for instance in INSTANCE_FOLDERS.iter().flat_map(|name| visible_children(&launcher.join(name))) {
            folders.extend([instance.join(".minecraft"), instance.join("minecraft"), instance]);
        }
        folders.push(launcher);
    }
    folders
}

/// The file that the launcher of `jar` has downloaded as `name`, such as `minecraft/font/unifont.zip`.
pub(super) fn asset_object(jar: &Path, name: &str) -> Option<PathBuf> {
    let jar = jar.canonicalize().ok()?;
    let assets =
        jar.ancestors().map(|folder| folder.join("assets")).find(|assets| assets.join("indexes").is_dir())?;
    // Indexes are numbered, and the newest is the likeliest to have it.
    let mut indexes = visible_children(&assets.join("indexes"));
    indexes.sort_by_key(|index| index.file_stem().and_then(|number| number.to_str()?.parse::<u32>().ok()));
    indexes.iter().rev().find_map(|index| {
        let index: serde_json::Value =
            serde_json::from_slice(&file::read(index, Limit::PACK_TEXT).ok()?).ok()?;
        let hash = index["objects"][name]["hash"]
            .as_str()
            .filter(|hash| hash.bytes().all(|digit| digit.is_ascii_hexdigit()))?;
        Some(assets.join("objects").join(hash.get(..2)?).join(hash)).filter(|object| object.is_file())
    })
}

/// Every jar that may be the game's. Those of a launcher that holds `save` come first, and
/// fetched ones last.
pub(super) fn client_jars(save: Option<&Path>) -> Vec<PathBuf> {
    let save = save.and_then(|save| save.canonicalize().ok());
    let around_save = save.iter().flat_map(|save| save.ancestors().map(PathBuf::from));
    let launchers = around_save.chain(launcher_folders()).chain(super::cache::folder());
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
