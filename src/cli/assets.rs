//! `blockbake assets`.

use std::time::Duration;

use anyhow::Result;
use clap::{Args, Subcommand};
use serde::Serialize;

use super::console::{Console, print_to_stdout, to_json};
use crate::commands::fetch::{self, FetchRequest};
use crate::diagnostics::{Error, printable};
use crate::pack::{self, AssetsHint, GameAssets, HOW_TO_SUPPLY_ASSETS};

const EXAMPLES: &str = "\
Examples:
  blockbake assets list
  blockbake assets fetch 26.2 --accept-eula";

const LIST_EXAMPLES: &str = "\
Examples:
  blockbake assets list
  blockbake assets list --json";

const FETCH_EXAMPLES: &str = "\
Examples:
  blockbake assets fetch 26.2 --accept-eula
  blockbake assets fetch latest --accept-eula --timeout 120";

/// List the games at hand, or download one's assets
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct AssetsCommand {
    #[command(subcommand)]
    action: AssetsAction,
}

#[derive(Subcommand)]
enum AssetsAction {
    /// List the installed and fetched versions that --assets can name
    #[command(after_help = LIST_EXAMPLES)]
    List {
        /// Print the list as JSON
        #[arg(long)]
        json: bool,
    },
    Fetch(FetchCommand),
}

/// Download a version's client jar from Mojang to the cache folder, and print its path
#[derive(Args)]
#[command(after_help = FETCH_EXAMPLES)]
struct FetchCommand {
    /// A version such as 26.2, `latest` for the newest release, or `snapshot`
    #[arg(value_name = "VERSION")]
    wanted: String,

    /// Say that you own the game and accept its licence, at minecraft.net/eula
    #[arg(long)]
    accept_eula: bool,

    /// The version manifest, for a mirror
    #[arg(long, value_name = "URL", env = "BLOCKBAKE_MANIFEST_URL")]
    #[arg(hide_env_values = true, default_value = fetch::MANIFEST_URL)]
    manifest_url: String,

    /// How long a server may be silent
    #[arg(long, value_name = "SECONDS", default_value_t = 30)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=3600))]
    timeout: u64,
}

impl AssetsCommand {
    pub(super) fn run(self, console: Console) -> Result<()> {
        match self.action {
            AssetsAction::List { json } => list(console, json),
            AssetsAction::Fetch(fetch) => fetch.run(console),
        }
    }
}

/// A line of `assets list`.
#[derive(Serialize)]
struct ListedGame {
    version: String,
    source: &'static str,
    path: String,
    default: bool,
}

fn list(console: Console, as_json: bool) -> Result<()> {
    let games = games_at_hand()?;
    if as_json {
        return Ok(print_to_stdout(to_json(&games))?);
    }
    if games.is_empty() {
        console.done("No game", &format!("was found; {HOW_TO_SUPPLY_ASSETS}"));
    }
    let width = games
        .iter()
        .map(|game| game.version.len())
        .max()
        .unwrap_or(0);
    for ListedGame {
        version,
        source,
        path,
        default,
    } in games
    {
        let mark = if default { "  (default)" } else { "" };
        print_to_stdout(printable(&format!(
            "{version:width$}  {source:9}  {path}{mark}"
        )))?;
    }
    Ok(())
}

fn games_at_hand() -> Result<Vec<ListedGame>> {
    let hint = AssetsHint::default();
    let default = GameAssets::choose(None, &hint)?;
    let mut games = Vec::new();
    for game in pack::installed_games(&hint) {
        games.push(ListedGame {
            version: game.name().to_string(),
            source: if game.is_fetched() {
                "fetched"
            } else {
                "installed"
            },
            path: game.jar.display().to_string(),
            default: default == GameAssets::Game(game.jar),
        });
    }
    Ok(games)
}

impl FetchCommand {
    fn run(self, console: Console) -> Result<()> {
        if !self.accept_eula {
            let message = "the game's files are Mojang's, under the licence at https://www.minecraft.net/eula; \
                           add --accept-eula if you own the game and accept it";
            return Err(Error::usage(message).into());
        }
        let bar = console.progress_bar("KiB");
        let progress = |done: u64, total: u64| {
            bar.set_length(total >> 10);
            bar.set_position(done >> 10);
        };
        let timeout = Duration::from_secs(self.timeout);
        let result = fetch::fetch(&FetchRequest {
            version: &self.wanted,
            manifest_url: &self.manifest_url,
            timeout,
            progress: &progress,
        });
        bar.finish_and_clear();
        let fetched = result?;
        console.done(
            if fetched.was_cached {
                "Already fetched"
            } else {
                "Fetched"
            },
            &fetched.version,
        );
        Ok(print_to_stdout(fetched.jar.display())?)
    }
}
