//! Packs in order: the game's assets, then `base`, then the user's. The highest file wins.

use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use include_dir::{Dir, include_dir};
use serde::de::DeserializeOwned;

use super::budget::{self, MemoryBudget, Use};
use super::manifest::{Format, GameVersion, Manifest};
use super::source::{self, Entry, Files};
use super::{Assets, launchers};
use crate::diagnostics::{Code, Error, ErrorKind, Fault, Result, Warnings};
use crate::file::path::{has_extension, visible_children};
use crate::file::{Limit, ReadLog};
use crate::json;

static BASE: Dir = include_dir!("$CARGO_MANIFEST_DIR/resourcepacks/base");
static STARTER: Dir = include_dir!("$CARGO_MANIFEST_DIR/resourcepacks/starter");

/// Packs for mods, each of which goes directly above the first pack with blocks in its namespace.
static MOD_PACKS: [(&str, Dir); 1] = [("morered", include_dir!("$CARGO_MANIFEST_DIR/resourcepacks/morered"))];

/// The format of 1.13, in which nearly every texture and model got a new name.
const FLATTENED_FORMAT: u64 = 4;

/// The format that overlays are chosen by when the assets do not say: that of 26.2.
const DEFAULT_FORMAT: Format = (88, 0);

pub(crate) struct Stack {
    /// Lowest first. The first is the assets, even if they are empty.
    packs: Vec<Pack>,
    version: Option<GameVersion>,
    budget: Arc<MemoryBudget>,
    pub(crate) log: ReadLog,
    pub(crate) warnings: Warnings,
}

struct Pack {
    /// As the user gave it, for messages.
    path: PathBuf,
    files: Files,
    /// The newest format that it says it is for.
    format: Option<u64>,
    budget: Arc<MemoryBudget>,
}

/// A file in one of the stack's packs.
#[derive(Clone, Copy)]
pub(crate) struct PackFile<'a> {
    /// The pack's place in the stack, from 0 at the bottom.
    pub(crate) level: usize,
    pub(crate) path: &'a str,
    pack: &'a Pack,
    entry: &'a Entry,
}

impl Stack {
    pub(crate) fn open(assets: &Assets, user_packs: &[PathBuf]) -> Result<Self> {
        let (log, mut warnings) = (ReadLog::default(), Warnings::default());
        let game = match assets {
            Assets::Game(path) => Pack::open(path, true, &log, &mut warnings)?,
            Assets::Starter | Assets::NotFound => Pack::embedded("starter", &STARTER),
            Assets::None => Pack::new("none".into(), Files::default()),
        };
        let version = game.file(0, "version.json").and_then(|file| file.json().ok());
        let mut stack = Self { packs: Vec::new(), version, budget: Arc::default(), log, warnings };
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
        let manifest =
            pack.file(0, "pack.mcmeta").and_then(|file| self.warnings.ok(file.json_or_warn(Code::BadPack)));
        let manifest: Manifest = manifest.unwrap_or_default();
        let game_format = self.version.as_ref().and_then(GameVersion::format).map(|(major, _)| major);
        pack.format = if self.packs.is_empty() { game_format } else { manifest.format() };
        if !self.packs.is_empty() && pack.has_only_old_names() {
            self.leave_out_vanilla_files(&mut pack);
        }
        for folder in
            manifest.overlays(self.version.as_ref().and_then(GameVersion::format).unwrap_or(DEFAULT_FORMAT))
        {
            let prefix = format!("{}/", folder.to_lowercase());
            let inside = pack
                .files
                .iter()
                .filter_map(|(path, entry)| Some((path.strip_prefix(&prefix)?.into(), entry.clone())));
            pack.files.extend(inside.collect::<Vec<_>>());
        }
        if manifest.has_filter() {
            self.packs.iter_mut().for_each(|lower| lower.files.retain(|path, _| !manifest.hides(path)));
        }
        let is_wanted =
            |(namespace, _): &&(&str, Dir)| pack.has_blocks(namespace) && !self.has_blocks(namespace);
        let companions: Vec<_> =
            MOD_PACKS.iter().filter(is_wanted).map(|(name, folder)| Pack::embedded(name, folder)).collect();
        self.packs.push(pack);
        self.packs.extend(companions);
    }

    /// Of such a pack, some files would be passed over and others would break the blocks that they name.
    fn leave_out_vanilla_files(&mut self, pack: &mut Pack) {
        pack.files.retain(|path, _| !path.starts_with("assets/minecraft/"));
        let fault = Fault::new(
            "this pack is too old: it is for 1.12 or earlier, when textures had other names, so it changes \
             nothing of the game's; use a version of it for 1.13 or later",
        );
        self.warnings.note(fault.in_file(&pack.path).warning(Code::BadPack, pack.path.display()));
    }

    /// A file of the game's that is not in its jar, since launchers download it apart.
    pub(crate) fn launcher_asset(&self, name: &str) -> Option<Vec<u8>> {
        let path = launchers::asset_object(&self.packs[0].path, name)?;
        self.log.note_file(&path);
        crate::file::read(&path, Limit::HEX_FONT).ok()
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
    pub(crate) fn height(&self) -> usize {
        self.packs.len()
    }

    /// The game's version if the assets state one, else their file name.
    pub(crate) fn assets_name(&self) -> String {
        self.version.as_ref().map_or_else(|| self.packs[0].name(), |version| version.name.clone())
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
        self.all(path).next_back()
    }

    /// Every file whose path starts with `prefix`, in no order.
    pub(crate) fn under(&self, prefix: &str) -> impl Iterator<Item = PackFile<'_>> {
        self.packs.iter().enumerate().flat_map(move |(level, pack)| {
            pack.files
                .keys()
                .filter(move |path| path.starts_with(prefix))
                .filter_map(move |path| pack.file(level, path))
        })
    }

    /// Each pack's file at `path`, lowest first.
    pub(crate) fn all(&self, path: &str) -> impl DoubleEndedIterator<Item = PackFile<'_>> {
        self.packs.iter().enumerate().filter_map(move |(level, pack)| pack.file(level, path))
    }
}

/// The jars in a folder of mods, by name. `None` if `path` is anything else.
fn jars_in(path: &Path) -> Option<Vec<PathBuf>> {
    let mut jars = visible_children(path);
    jars.retain(|file| has_extension(file, &["jar"]));
    (!jars.is_empty() && !path.join("assets").is_dir()).then_some(jars)
}

/// A hash of all that an export could read of the pack, or the folder of mods, at `path`.
pub(crate) fn content_hash(path: &Path) -> Result<u128> {
    let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
    for pack in Pack::open_all(path, &ReadLog::default(), &mut Warnings::default())? {
        let mut files = Vec::from_iter(pack.files.iter().filter(|(path, _)| source::is_content(path)));
        files.sort_unstable_by_key(|(path, _)| *path);
        // The report has the name.
        (pack.name(), files.len()).hash(&mut hasher);
        for (path, entry) in files {
            (path, entry.content_hash()).hash(&mut hasher);
        }
    }
    Ok(hasher.digest128())
}

impl Pack {
    /// The pack at `path`, or the mods in it if it is a folder of jars.
    fn open_all(path: &Path, log: &ReadLog, warnings: &mut Warnings) -> Result<Vec<Self>> {
        let Some(jars) = jars_in(path) else { return Ok(vec![Self::open(path, true, log, warnings)?]) };
        log.note_folder(path);
        jars.iter().map(|jar| Self::open(jar, false, log, warnings)).collect()
    }

    /// A mod may be code alone, but a path that the user named must have something to offer.
    fn open(path: &Path, must_have_content: bool, log: &ReadLog, warnings: &mut Warnings) -> Result<Self> {
        let refuse =
            |message: String| -> Error { Fault::new(message).in_file(path).error(ErrorKind::BadPack) };
        let files = source::open(path, log, warnings).map_err(refuse)?;
        let scripts = files.iter().filter(|(path, _)| path.contains("builtins/") && path.ends_with(".json"));
        source::admit_together(scripts.map(|(_, entry)| entry), Limit::BUILTINS)
            .map_err(|error| refuse(error.to_string()))?;
        let is_mod = files.contains_key("meta-inf/manifest.mf");
        if must_have_content && !is_mod && !source::is_pack(&files) {
            return Err(refuse("this is not a pack: it has no `assets`, `data` or `builtins` folder".into()));
        }
        Ok(Self::new(path.into(), files))
    }

    fn new(path: PathBuf, files: Files) -> Self {
        Self { path, files, format: None, budget: Arc::default() }
    }

    fn has_only_old_names(&self) -> bool {
        let has_textures_in = |folders: [&str; 2]| {
            let mut textures =
                self.files.keys().filter_map(|path| path.strip_prefix("assets/minecraft/textures/"));
            textures.any(|path| folders.iter().any(|folder| path.starts_with(folder)))
        };
        self.format.is_some_and(|format| format < FLATTENED_FORMAT)
            && has_textures_in(["blocks/", "items/"])
            && !has_textures_in(["block/", "item/"])
    }

    fn embedded(name: &str, folder: &'static Dir) -> Self {
        Self::new(name.into(), source::embedded(folder))
    }

    fn has_blocks(&self, namespace: &str) -> bool {
        let prefix = format!("assets/{namespace}/blockstates/");
        self.files.keys().any(|path| path.starts_with(&prefix))
    }

    fn name(&self) -> String {
        self.path.file_name().unwrap_or(self.path.as_os_str()).to_string_lossy().into()
    }

    fn file(&self, level: usize, path: &str) -> Option<PackFile<'_>> {
        self.files.get_key_value(path).map(|(path, entry)| PackFile { level, path, pack: self, entry })
    }
}

impl PackFile<'_> {
    /// The pack and the path in it, for messages.
    pub(crate) fn name(&self) -> String {
        format!("{}/{}", self.pack.path.display().to_string().trim_end_matches('/'), self.path)
    }

    /// Whether it is one of our own, built into the program.
    pub(crate) fn is_embedded(&self) -> bool {
        matches!(self.entry, Entry::Embedded(_))
    }

    pub(crate) fn fault(&self, message: impl std::fmt::Display) -> Fault {
        Fault::new(message).at(self.name())
    }

    pub(crate) fn read(&self) -> Result<Vec<u8>, Fault> {
        let limit = if self.path.ends_with(".png") {
            Limit::IMAGE
        } else if self.path.ends_with(".zip") {
            Limit::HEX_FONT
        } else {
            Limit::PACK_TEXT
        };
        self.entry.read(limit).map_err(|error| self.fault(error))
    }

    pub(crate) fn json<T: DeserializeOwned>(&self) -> Result<T, Fault> {
        let text = self.read()?;
        self.reserve(Use::ParsedText, budget::parsed_bytes(&text)).map_err(|refusal| self.fault(refusal))?;
        json::parse_first(&text, &self.name())
    }

    /// Counts `bytes` of memory against what the packs may take.
    pub(crate) fn reserve(&self, purpose: Use, bytes: u64) -> Result<(), String> {
        // Nothing this small can add up to much, and most files need no more.
        const NEGLIGIBLE_BYTES: u64 = 16 << 10;
        if bytes <= NEGLIGIBLE_BYTES {
            return Ok(());
        }
        self.pack.budget.reserve(|| self.name(), self.entry.stored_size(), purpose, bytes)
    }

    /// As [`Self::json`], failing with a warning about this file.
    pub(crate) fn json_or_warn<T: DeserializeOwned>(
        &self,
        code: Code,
    ) -> Result<T, crate::diagnostics::Warning> {
        self.json().map_err(|fault| fault.warning(code, self.name()))
    }
}
