//! `blockbake inspect`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use indicatif::HumanCount;

use super::console::{Console, answer, coordinates, counted, to_json};
use crate::compose::{Inputs, compose};
use crate::diagnostics::{Result, printable};
use crate::export::Point;
use crate::game::{Bounds, Id, Registry};
use crate::inspect::{self, Inspection, Probe};

/// How many kinds of block and of entity are listed without `-v`.
const KINDS_SHOWN: usize = 10;

const EXAMPLES: &str = "\
Examples:
  blockbake inspect castle.litematic
  blockbake inspect saves/Survival --dimension nether
  blockbake inspect saves/Survival --at 10,64,-20 --json";

/// Show what an input holds; needs no assets
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Inspect {
    /// A block list, a schematic, a world's folder or zip, or a region file; `-` is a list on standard input
    input: PathBuf,

    /// Print JSON
    #[arg(long)]
    json: bool,

    /// Show only the block at this position
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, conflicts_with = "from")]
    at: Option<Point>,

    /// One corner of the box to count in; X,Z means its full height
    #[arg(long, value_name = "X,Y,Z", requires = "to", allow_hyphen_values = true)]
    from: Option<Point>,

    /// The opposite corner; both are included
    #[arg(long, value_name = "X,Y,Z", requires = "from", allow_hyphen_values = true)]
    to: Option<Point>,

    /// overworld, nether, end or an id [default: the overworld, else the only one]
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    dimension: Option<String>,

    /// Skip damaged chunks with a warning, instead of failing
    #[arg(long)]
    keep_going: bool,
}

impl Inspect {
    pub(super) fn run(self, console: Console) -> Result<()> {
        let area = Point::between(self.from, self.to)?.unwrap_or(Bounds::EVERYWHERE);
        let registry = Arc::new(Registry::new());
        let sources = Inputs {
            files: &[crate::export::locate_input(&self.input)?],
            blocks: &[],
            list: None,
            dimension: self.dimension.as_deref(),
            biome: None,
            with_entities: true,
        };
        let composition = compose(&sources, &registry, &Arc::default())?;
        if let Some(at) = self.at {
            let probe = inspect::probe(&composition, &registry, at.block()?)?;
            return answer(if self.json { to_json(&probe) } else { table(&describe_block(&probe)) });
        }
        let inspection = inspect::inspect(&composition, &registry, area, self.keep_going)?;
        console.warnings(&inspection.warnings);
        answer(if self.json { to_json(&inspection) } else { table(&describe(&inspection, console.verbose)) })
    }
}

type Rows = Vec<(&'static str, String)>;

fn table(rows: &Rows) -> String {
    rows.iter()
        .map(|(label, value)| format!("{label:<15} {}", printable(value)))
        .collect::<Vec<_>>()
        .join("\n")
}

fn describe_block(probe: &Probe) -> Rows {
    let mut rows = vec![("block", probe.block.clone()), ("biome", probe.biome.to_string())];
    rows.extend(probe.data.as_ref().map(|data| ("data", serde_json::json!(data).to_string())));
    rows
}

fn describe(inspection: &Inspection, list_all: bool) -> Rows {
    let mut rows = vec![("kind", inspection.kind.into())];
    if let Some(world) = &inspection.world {
        let others: Vec<_> =
            world.dimensions.iter().filter(|other| **other != world.dimension).map(Id::as_str).collect();
        rows.push(("dimension", world.dimension.to_string()));
        rows.extend((!others.is_empty()).then(|| ("also has", others.join(", "))));
        rows.push((
            "chunks",
            format!(
                "{} finished, {} unfinished",
                HumanCount(world.chunks),
                HumanCount(world.unfinished_chunks)
            ),
        ));
        rows.extend(world.spawn.map(|spawn| ("spawn", coordinates(spawn))));
        let player = world.player.zip(world.player_dimension.as_ref());
        rows.extend(
            player.map(|(pos, dimension)| ("player", format!("{} in {dimension}", coordinates(pos)))),
        );
    }
    rows.extend(
        inspection
            .bounds
            .map(|[min, max]| ("bounds", format!("{} to {}", coordinates(min), coordinates(max)))),
    );
    rows.push(("blocks", HumanCount(inspection.blocks).to_string()));
    rows.extend(commonest(&inspection.counts, list_all));
    rows.push(("block entities", HumanCount(inspection.block_entities).to_string()));
    rows.push(("entities", HumanCount(inspection.entities).to_string()));
    rows.extend(commonest(&inspection.entity_counts, list_all));
    rows
}

fn commonest(counts: &BTreeMap<Id, u64>, list_all: bool) -> Rows {
    let mut counts: Vec<_> = counts.iter().collect();
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
    let (shown, rest) = counts.split_at(if list_all { counts.len() } else { counts.len().min(KINDS_SHOWN) });
    let mut rows: Rows = shown
        .iter()
        .map(|(name, count)| ("", format!("{:>12}  {name}", HumanCount(**count).to_string())))
        .collect();
    rows.extend(
        (!rest.is_empty()).then(|| {
            ("", format!("{:>12}  {}; -v lists them", "and", counted(rest.len() as u64, "more kind")))
        }),
    );
    rows
}
