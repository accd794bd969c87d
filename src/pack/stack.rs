//! Packs in order: the game's assets, then `base`, then the user's. The highest file wins.

use std::path::PathBuf;
use std::sync::Arc;

use include_dir::{Dir, include_dir};

use super::budget::MemoryBudget;
use super::files::{self, PackFiles};
use super::mcmeta::PackMcmeta;
use super::open::Pack;
use super::version::{GameVersion, PackFormat};
use super::{GameAssets, PackFile, launchers};
use crate::diagnostics::{Fault, Result, WarningCode, Warnings};
use crate::file::{FileSizeLimit, ReadLog};

static BASE: Dir = include_dir!("$CARGO_MANIFEST_DIR/resourcepacks/base");
static STARTER: Dir = include_dir!("$CARGO_MANIFEST_DIR/resourcepacks/starter");

/// Packs for mods, each of which goes directly above the first pack with blocks in its namespace.
static MOD_PACKS: [(&str, Dir); 1] = [(
    "morered",
    include_dir!("$CARGO_MANIFEST_DIR/resourcepacks/morered"),
)];

/// The format that overlays are chosen by when the assets do not say: that of 26.2.
const DEFAULT_FORMAT: PackFormat = PackFormat {
    major: 88,
    minor: 0,
};

pub(crate) struct PackStack {
    /// Lowest first. The first is the assets, even if they are empty.
    packs: Vec<Pack>,
    version: Option<GameVersion>,
    budget: Arc<MemoryBudget>,
    pub(crate) log: ReadLog,
    pub(crate) warnings: Warnings,
}

impl PackStack {
    pub(crate) fn open(assets: &GameAssets, user_packs: &[PathBuf]) -> Result<Self> {
        let log = ReadLog::default();
        let mut warnings = Warnings::default();
        let game = match assets {
            GameAssets::Game(path) => Pack::open(path, true, &log, &mut warnings)?,
            GameAssets::Starter | GameAssets::NotFound => Pack::embedded("starter", &STARTER),
            GameAssets::None => Pack::new("none".into(), PackFiles::default()),
        };
        let version = game
            .file(0, "version.json")
            .and_then(|file| file.json().ok());
        let mut stack = Self {
            packs: Vec::new(),
            version,
            budget: Arc::default(),
            log,
            warnings,
        };
        stack.push(game);
        stack.push(Pack::embedded("base", &BASE));
        for path in user_packs {
            for pack in Pack::open_all(path, &stack.log, &mut stack.warnings)? {
                stack.push(pack);
            }
        }
        Ok(stack)
    }

    /// Adds a pack on top, with its overlays laid over it and its filter applied to those below.
    fn push(&mut self, mut pack: Pack) {
        pack.budget = Arc::clone(&self.budget);
        let mcmeta = self.read_mcmeta(&pack);
        let game_format = self.version.as_ref().and_then(GameVersion::format);
        let is_game_assets = self.packs.is_empty();
        if is_game_assets {
            pack.format = game_format.map(|format| format.major);
        } else {
            pack.format = mcmeta.format();
            if pack.has_only_old_names() {
                self.leave_out_vanilla_files(&mut pack);
            }
        }

        for folder in mcmeta.overlays(game_format.unwrap_or(DEFAULT_FORMAT)) {
            let prefix = format!("{}/", folder.to_lowercase());
            let overlay: Vec<_> = files::inside(&pack.files, &prefix).collect();
            pack.files.extend(overlay);
        }
        if mcmeta.has_filter() {
            for lower in &mut self.packs {
                lower.files.retain(|path, _| !mcmeta.hides(path));
            }
        }

        let mod_packs = self.mod_packs_for(&pack);
        self.packs.push(pack);
        self.packs.extend(mod_packs);
    }

    fn read_mcmeta(&mut self, pack: &Pack) -> PackMcmeta {
        let Some(file) = pack.file(0, "pack.mcmeta") else {
            return PackMcmeta::default();
        };
        let mcmeta = file.json_or_warn(WarningCode::BadPack);
        self.warnings.ok(mcmeta).unwrap_or_default()
    }

    /// Our packs for the mods whose blocks `pack` is the first to have.
    fn mod_packs_for(&self, pack: &Pack) -> Vec<Pack> {
        let mut packs = Vec::new();
        for (namespace, folder) in &MOD_PACKS {
            if pack.has_blocks(namespace) && !self.has_blocks(namespace) {
                packs.push(Pack::embedded(namespace, folder));
            }
        }
        packs
    }

    /// Of such a pack, some files would be passed over and others would break the blocks that they
    /// name.
    fn leave_out_vanilla_files(&mut self, pack: &mut Pack) {
        pack.files
            .retain(|path, _| !path.starts_with("assets/minecraft/"));
        let fault = Fault::new(
            "this pack is too old: it is for 1.12 or earlier, when textures had other names, \
             so it changes nothing of the game's; use a version of it for 1.13 or later",
        );
        let fault = fault.in_file(&pack.path);
        self.warnings
            .note(fault.warning(WarningCode::BadPack, pack.path.display()));
    }

    /// A file of the game's that is not in its jar, since launchers download it apart.
    pub(crate) fn launcher_asset(&self, name: &str) -> Option<Vec<u8>> {
        let path = launchers::asset_object(&self.packs[0].path, name)?;
        self.log.note_file(&path);
        crate::file::read(&path, FileSizeLimit::HEX_FONT).ok()
    }

    /// The newest pack format that the pack at `level` says it is for.
    pub(crate) fn format_of(&self, level: usize) -> Option<u64> {
        self.packs[level].format
    }

    /// Fails if the files that were read need more memory than packs may have.
    pub(crate) fn check_memory(&self) -> Result<()> {
        self.budget.check()
    }

    fn has_blocks(&self, namespace: &str) -> bool {
        self.packs.iter().any(|pack| pack.has_blocks(namespace))
    }

    /// The namespaces of the mods that we have a pack for, and whose jar is not here.
    pub(crate) fn absent_mods(&self) -> Vec<&'static str> {
        MOD_PACKS
            .iter()
            .map(|(namespace, _)| *namespace)
            .filter(|namespace| !self.has_blocks(namespace))
            .collect()
    }

    /// The level that one more pack would have.
    pub(crate) fn pack_count(&self) -> usize {
        self.packs.len()
    }

    /// The game's version if the assets state one, else their file name.
    pub(crate) fn assets_name(&self) -> String {
        match &self.version {
            Some(version) => version.name.clone(),
            None => self.packs[0].name(),
        }
    }

    /// The names of the packs above the assets.
    pub(crate) fn pack_names(&self) -> Vec<String> {
        self.packs[1..].iter().map(Pack::name).collect()
    }

    pub(crate) fn data_version(&self) -> Option<i32> {
        self.version.as_ref().map(|version| version.world_version)
    }

    /// The highest file at `path`, which is in lower case.
    pub(crate) fn find(&self, path: &str) -> Option<PackFile<'_>> {
        self.find_all(path).next_back()
    }

    /// Every file whose path starts with `prefix`, in no order.
    pub(crate) fn files_under(&self, prefix: &str) -> impl Iterator<Item = PackFile<'_>> {
        let packs = self.packs.iter().enumerate();
        packs.flat_map(move |(level, pack)| pack.files_under(level, prefix))
    }

    /// Each pack's file at `path`, lowest first.
    pub(crate) fn find_all(&self, path: &str) -> impl DoubleEndedIterator<Item = PackFile<'_>> {
        self.packs
            .iter()
            .enumerate()
            .filter_map(move |(level, pack)| pack.file(level, path))
    }
}
