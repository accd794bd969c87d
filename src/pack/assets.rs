//! Choosing the game's assets: the bottom of the stack.

use std::path::{Path, PathBuf};

use super::manifest::GameVersion;
use super::{cache, launchers, source};
use crate::diagnostics::{Error, ErrorKind, Result};
use crate::json;

pub(crate) const HOW_TO_SUPPLY_ASSETS: &str = "give --assets the game's jar (versions/<version>/<version>.jar in its folder), \
     or download it with `blockbake assets fetch latest --accept-eula`";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Assets {
    /// A client jar, or a zip or folder laid out like one.
    Game(PathBuf),
    Starter,
    /// No game is installed, so `starter` stands in as far as it can.
    NotFound,
    None,
}

/// What the input says about which game suits it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct AssetsHint {
    /// A launcher's folders may be among the ancestors of this one.
    pub(crate) save: Option<PathBuf>,
    pub(crate) data_version: Option<i32>,
}

/// A client jar that a launcher has installed, or that has been fetched.
pub(crate) struct Installed {
    pub(crate) jar: PathBuf,
    version: GameVersion,
}

impl Installed {
    pub(crate) fn name(&self) -> &str {
        &self.version.name
    }

    pub(crate) fn is_fetched(&self) -> bool {
        cache::folder().is_some_and(|folder| self.jar.starts_with(folder))
    }
}

impl Assets {
    /// `wanted` is a path, an installed version, `starter` or `none`.
    pub(crate) fn choose(wanted: Option<&Path>, hint: &AssetsHint) -> Result<Self> {
        let Some(wanted) = wanted.filter(|wanted| !wanted.as_os_str().is_empty()) else {
            return Ok(best_fit(installed(hint), hint.data_version).map_or(Self::NotFound, Self::Game));
        };
        let is = |word: &str| wanted.as_os_str().eq_ignore_ascii_case(word);
        match wanted {
            _ if is("starter") => return Ok(Self::Starter),
            _ if is("none") => return Ok(Self::None),
            path if path.exists() => return Ok(Self::Game(path.into())),
            _ => {}
        }
        let games = installed(hint);
        if let Some(game) = games
            .iter()
            .find(|game| is(&game.version.name) || game.jar.file_stem() == Some(wanted.as_os_str()))
        {
            return Ok(Self::Game(game.jar.clone()));
        }
        // A jar from before 1.14 does not say which version it is.
        if let Some(jar) = cache::cached_jar(&wanted.to_string_lossy()).ok().filter(|jar| jar.is_file()) {
            return Ok(Self::Game(jar));
        }
        let mut names: Vec<_> = games.iter().map(|game| game.version.name.as_str()).collect();
        names.dedup();
        let found = if names.is_empty() {
            "no game was found".into()
        } else {
            format!("installed: {}", names.join(", "))
        };
        let message = format!(
            "the assets `{}` are neither a file, a folder nor an installed version ({found}); \
             `blockbake assets fetch VERSION --accept-eula` downloads one",
            wanted.display()
        );
        Err(Error::new(ErrorKind::NoAssets, message))
    }
}

/// Oldest first.
pub(crate) fn installed(hint: &AssetsHint) -> Vec<Installed> {
    let read = |jar: PathBuf| {
        let version =
            json::parse_first(&source::read_from_zip(&jar, "version.json")?, "version.json").ok()?;
        Some(Installed { jar, version })
    };
    let mut games: Vec<_> =
        launchers::client_jars(hint.save.as_deref()).into_iter().filter_map(read).collect();
    games.sort_by_key(|game| game.version.world_version);
    games
}

/// The oldest game that is as new as the input, else the newest. Where the input has no version,
/// the newest release.
fn best_fit(games: Vec<Installed>, data_version: Option<i32>) -> Option<PathBuf> {
    let fitting = match data_version {
        Some(needed) => games.iter().find(|game| game.version.world_version >= needed),
        None => games.iter().rfind(|game| game.version.stable),
    };
    fitting.or(games.last()).map(|game| game.jar.clone())
}
