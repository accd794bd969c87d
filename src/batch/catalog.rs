//! A file for each block or item of a pack stack, and an index of them.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use serde_json::{Value as Json, json};

use super::planning::{drop_needless, in_formats};
use super::{Outcome, Task, vet};
use crate::diagnostics::{Error, ErrorKind, Result, suggestion};
use crate::export::{Options, Size, View, Workshop};
use crate::game::{BlockPattern, BlockState, Id, vanilla};
use crate::model::Models;
use crate::output::{self, Format, Scale};
use crate::pack::AssetsHint;

const ICON_SIZE: Size = Size([128; 2]);
/// Isometric, but from the north-east, as most blocks face north by default.
const ICON_VIEW: View = View::From([135.0, 35.264_39]);
/// How many blocks an icon spans: enough for a door or a bed, from any side.
const ICON_SCALE: Scale = Scale::Spanning(2.5);

#[derive(Args)]
#[group(skip)]
pub(crate) struct Catalog {
    /// The blocks to write, such as '*_stairs' or 'create:*' [default: all, unless --items is given]
    #[arg(long = "blocks", value_name = "PATTERN", value_parser = pattern)]
    block_patterns: Vec<(String, BlockPattern)>,

    /// The items to write [default: all, unless --blocks is given]
    #[arg(long = "items", value_name = "PATTERN", value_parser = pattern)]
    item_patterns: Vec<(String, BlockPattern)>,

    /// Which states of each block
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    states: States,

    /// Only those that look different with the -p packs than without
    #[arg(long, requires = "packs")]
    changed: bool,

    /// The folder to write into
    #[arg(long, value_name = "DIR")]
    pub(crate) out_dir: PathBuf,

    /// What to write for each, such as glb,png [default: glb]
    #[arg(long, value_enum, ignore_case = true, value_delimiter = ',')]
    format: Vec<Format>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum States {
    /// The default one, with any properties that the pattern gives
    #[default]
    Default,
    /// Every one that the pattern matches
    All,
}

/// A block's state or an item, and how many of the tasks, in order, are for it.
pub(crate) struct Exhibit {
    kind: &'static str,
    entry: Json,
    tasks: usize,
}

/// A pattern that names no namespace matches in all of them.
fn pattern(text: &str) -> Result<(String, BlockPattern), String> {
    let has_namespace = text.split('[').next().is_some_and(|name| name.contains(':'));
    vanilla::check(BlockPattern::parse(text)?.wanted().clone())?;
    Ok((
        text.into(),
        BlockPattern::parse(&if has_namespace { text.into() } else { format!("*:{}", text.trim()) })?,
    ))
}

impl Catalog {
    pub(crate) fn tasks(&self, options: &Options, workshop: &Workshop) -> Result<(Vec<Exhibit>, Vec<Task>)> {
        let assets = workshop.assets(options, &AssetsHint::default())?;
        let format = self.format.iter().copied().min().unwrap_or(Format::Glb);
        let bakery = workshop.bakery(&assets, options, format)?;
        let without_packs = Options { packs: Vec::new(), ..options.clone() };
        let unchanged = self.changed.then(|| workshop.bakery(&assets, &without_packs, format)).transpose()?;
        let is_wanted = |look: &dyn Fn(&Models) -> u64| {
            unchanged.as_ref().is_none_or(|unchanged| look(&unchanged.models) != look(&bakery.models))
        };
        let (models, mut exhibits, mut tasks) = (&bakery.models, Vec::new(), Vec::new());
        let mut add = |kind, state: &BlockState, own: Vec<Task>| {
            let mut entry = json!({ "id": state.name, "name": models.display_name(kind, &state.name) });
            if kind == "block" {
                entry["properties"] = state.properties().collect();
            }
            exhibits.push(Exhibit { kind, entry, tasks: own.len() });
            tasks.extend(own);
        };

        let all = [pattern("*").expect("it is valid")];
        let neither = self.block_patterns.is_empty() && self.item_patterns.is_empty();
        let [blocks, items] = [&self.block_patterns, &self.item_patterns]
            .map(|patterns| if neither { &all[..] } else { patterns });
        let states = matching("block", blocks, &models.block_names(), |name, pattern| {
            let states = models.states(name).filter(|state| pattern.matches(state));
            states.take(if self.states == States::All { usize::MAX } else { 1 }).collect()
        });
        for state in states.or_else(|error| if neither { Ok(Vec::new()) } else { Err(error) })? {
            if is_wanted(&|models| models.block_appearance(&state)) {
                add("block", &state, self.of_block(&state, models, options)?);
            }
        }
        let names =
            matching("item", items, &models.item_names(), |name, _| vec![BlockState::new(name.clone())]);
        for item in names.or_else(|error| if neither { Ok(Vec::new()) } else { Err(error) })? {
            if is_wanted(&|models| models.item_appearance(&item.name)) {
                add("item", &item, self.of_item(&item, options)?);
            }
        }
        if tasks.is_empty() {
            return Err(Error::new(
                ErrorKind::NothingToDraw,
                if self.changed {
                    "the packs change no block or item"
                } else {
                    "the packs have no blocks or items"
                },
            ));
        }
        drop_needless(tasks.iter_mut().map(|task| &mut task.options).collect());
        vet(&tasks, None)?;
        Ok((exhibits, tasks))
    }

    fn of_block(&self, state: &BlockState, models: &Models, options: &Options) -> Result<Vec<Task>> {
        let parts = models
            .whole(state)
            .into_iter()
            .map(|(pos, part)| json!({ "pos": pos.to_array(), "block": part.to_string() }));
        let list = Json::from_iter(parts).to_string();
        let jobs = self.jobs("block", state, options, &self.format)?;
        // Coral is waterlogged by default, but its water is shown only if that state was asked for.
        let is_asked_for =
            |(text, pattern): &(String, BlockPattern)| text.contains("waterlogged") && pattern.matches(state);
        let shows_held_liquid = state.get("waterlogged").is_some()
            && (self.states == States::All || self.block_patterns.iter().any(is_asked_for));
        Ok(jobs
            .into_iter()
            .map(|options| Task { options, list: Some(list.clone()), scale: ICON_SCALE, shows_held_liquid })
            .collect())
    }

    /// An item's icon shows it as the inventory does, and its model as its file defines it.
    fn of_item(&self, item: &BlockState, options: &Options) -> Result<Vec<Task>> {
        let (icons, others): (Vec<_>, Vec<_>) = self
            .format
            .iter()
            .partition(|format| **format == Format::Png && options.view.is_none_or(|view| view == View::Gui));
        let task = |options, context: &str, scale| {
            let data = json!({ "item": { "id": item.name }, "item_display": context });
            let entity =
                json!({ "id": "item_display", "pos": [0.5, 0.5, 0.5], "rotation": [180, 0], "data": data });
            Task {
                options,
                list: Some(json!({ "entities": [entity] }).to_string()),
                scale,
                shows_held_liquid: false,
            }
        };
        let mut tasks = Vec::new();
        if !others.is_empty() || icons.is_empty() {
            tasks.extend(
                self.jobs("item", item, options, &others)?
                    .into_iter()
                    .map(|options| task(options, "none", ICON_SCALE)),
            );
        }
        if !icons.is_empty() {
            let jobs =
                self.jobs("item", item, &Options { view: Some(View::Gui), ..options.clone() }, &icons)?;
            tasks.extend(jobs.into_iter().map(|options| task(options, "gui", Scale::Slot)));
        }
        Ok(tasks)
    }

    /// The file is `<kind>/<name>`, in a folder for its namespace if that is a mod's.
    fn jobs(
        &self,
        kind: &str,
        state: &BlockState,
        options: &Options,
        formats: &[Format],
    ) -> Result<Vec<Options>> {
        let is_named_by_state = self.states == States::All
            || self.block_patterns.iter().any(|(text, pattern)| text.contains('=') && pattern.matches(state));
        let properties =
            state.properties().filter(|_| is_named_by_state).map(|(key, value)| format!(".{key}-{value}"));
        let stem = output::safe_name(&format!("{}{}", state.name.path(), String::from_iter(properties)));
        let folder = self.out_dir.join(kind).join(if state.name.vanilla().is_some() {
            String::new()
        } else {
            output::safe_name(state.name.namespace())
        });
        let draws = formats.contains(&Format::Png);
        let (size, view) =
            (options.size.or(draws.then_some(ICON_SIZE)), options.view.or(draws.then_some(ICON_VIEW)));
        in_formats(&Options { size, view, ..options.clone() }, formats, |format| {
            Ok(folder.join(format!("{stem}.{format}")))
        })
        .map_err(Error::usage)
    }

    /// What has nothing to draw, such as air, is listed with no files.
    pub(crate) fn index(&self, exhibits: &[Exhibit], tasks: &[Task], outcomes: &[Outcome]) -> Json {
        let (mut index, mut results) =
            (json!({ "version": 1, "blocks": [], "items": [] }), tasks.iter().zip(outcomes));
        for Exhibit { kind, entry, tasks } in exhibits {
            let built =
                results.by_ref().take(*tasks).filter(|(_, outcome)| !matches!(outcome, Outcome::Failed(..)));
            let file = |path: &Path| {
                let from_index =
                    path.strip_prefix(&self.out_dir).unwrap_or(path).to_string_lossy().replace('\\', "/");
                (path.extension().unwrap_or_default().to_string_lossy().into_owned(), from_index)
            };
            let mut entry = entry.clone();
            entry["files"] = built.flat_map(|(task, _)| task.outputs()).map(|path| file(path)).collect();
            index[format!("{kind}s")].as_array_mut().expect("it was made an array").push(entry);
        }
        index
    }
}

/// What `pick` takes of each name that a pattern matches. A pattern that gets nothing is an error.
fn matching(
    kind: &str,
    patterns: &[(String, BlockPattern)],
    names: &[Id],
    pick: impl Fn(&Id, &BlockPattern) -> Vec<BlockState>,
) -> Result<Vec<BlockState>> {
    let mut found = indexmap::IndexSet::new();
    for (text, pattern) in patterns {
        let own: Vec<_> = names
            .iter()
            .filter(|name| pattern.matches_name(name))
            .flat_map(|name| pick(name, pattern))
            .collect();
        if own.is_empty() {
            let hint =
                if text.contains('[') { String::new() } else { suggestion(text, names.iter().map(Id::path)) };
            return Err(Error::new(
                ErrorKind::NothingToDraw,
                format!("no {kind} in the packs matches `{text}`{hint}"),
            ));
        }
        found.extend(own);
    }
    found.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(found.into_iter().collect())
}
