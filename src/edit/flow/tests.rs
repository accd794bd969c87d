//! The rules of flow, against counts done by hand and against a plain simulation.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use proptest::prelude::*;

use super::*;
use crate::game::{BlockState, ChunkPos, Registry};
use crate::pack::settings::PackSettings;
use crate::pack::{GameAssets, PackStack};
use crate::scene::{Chunk, ChunkStatus, SceneLayer, cell_index};
use crate::script::ScriptFiles;

/// Blocks in air without end.
struct SparseLayer(Vec<(BlockPos, StateId)>);

impl SceneLayer for SparseLayer {
    fn chunks(&self, _: Bounds) -> Vec<ChunkPos> {
        Vec::from_iter(std::collections::BTreeSet::from_iter(
            self.0.iter().map(|(pos, _)| ChunkPos::of(*pos)),
        ))
    }

    fn chunk(&self, wanted: ChunkPos) -> Result<Arc<Chunk>> {
        let mut chunk = Chunk::empty(ChunkStatus::Finished);
        for &(pos, state) in self
            .0
            .iter()
            .filter(|(pos, _)| ChunkPos::of(*pos) == wanted)
        {
            chunk
                .sections
                .entry(pos.y >> 4)
                .or_default()
                .blocks
                .fill([cell_index(pos)], state);
        }
        Ok(Arc::new(chunk))
    }
}

/// Every block of the namespace `f` is a fluid.
pub(in crate::edit) static FLUIDS: std::sync::LazyLock<Arc<Fluids>> =
    std::sync::LazyLock::new(|| {
        let pack = tempfile::tempdir().unwrap();
        let folder = pack.path().join("builtins/f/fluids");
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(
            folder.join("all.json"),
            r#"{"blocks": ["f:*"], "texture": "f:all"}"#,
        )
        .unwrap();
        let stack = Arc::new(PackStack::open(&GameAssets::None, &[pack.path().into()]).unwrap());
        Arc::new(Fluids::load(
            &Arc::new(ScriptFiles::load(&stack)),
            Arc::new(Registry::new()),
            &mut PackSettings::load(&stack),
        ))
    });

type WetCells = BTreeMap<[i32; 3], BlockState>;

/// The walls of `area` are solid. A recording must end as a plain run does.
fn flow(area: [[i32; 3]; 2], blocks: &[([i32; 3], &str)], steps: u32) -> WetCells {
    let registry = &FLUIDS.registry;
    let blocks = blocks.iter().map(|&(pos, block)| {
        (
            pos.into(),
            registry.state_id(BlockState::parse(block).unwrap()),
        )
    });
    let layer = CachedLayer::new(Box::new(SparseLayer(blocks.collect())));
    let area = Bounds::new(area[0].into(), area[1].into());
    let run = |records| {
        let history = FluidSimulation::new(&layer, area, false, &FLUIDS)
            .unwrap()
            .run(steps, records)
            .unwrap();
        let cells = history.chunks().flat_map(|chunk| history.cells(chunk));
        let states = cells.map(|pos| {
            (
                pos.into(),
                registry.state(history.state(pos, history.length)).clone(),
            )
        });
        states
            .filter(|(_, state)| !state.is_air())
            .collect::<WetCells>()
    };
    let plain = run(false);
    assert_eq!(plain, run(true));
    plain
}

fn values<'a>(wet: &'a WetCells, key: &str) -> Vec<&'a str> {
    wet.values().map(|state| state.get(key).unwrap()).collect()
}

const FLOOR: [[i32; 3]; 2] = [[-20, 0, -20], [20, 9, 20]];

#[test]
fn a_source_on_a_floor_spreads_seven_steps() {
    let after = |steps| flow(FLOOR, &[([0, 0, 0], "f:a")], steps);
    assert_eq!(
        [1, 2, 3, 4, 5, 6, 7, u32::MAX].map(|steps| after(steps).len()),
        [5, 13, 25, 41, 61, 85, 113, 113]
    );
    let pool = after(u32::MAX);
    for ([x, _, z], state) in &pool {
        assert_eq!(
            state.get("depth").unwrap(),
            (7 - x.abs() - z.abs()).to_string()
        );
    }
    assert_eq!(
        pool[&[2, 0, 1]].to_string(),
        "f:a[depth=4,fluidMode=dormant,fluid_state=flowing_2,slope=none]"
    );
}

#[test]
fn only_the_rim_of_a_pool_slopes() {
    let pool = flow(FLOOR, &[([0, 0, 0], "f:a")], u32::MAX);
    let count = |slope| {
        values(&pool, "slope")
            .iter()
            .filter(|own| **own == slope)
            .count()
    };
    assert_eq!(
        ["none", "ne", "nw", "se", "sw"].map(count),
        [85, 6, 6, 6, 6]
    );
    let places = [[3, 0, -4], [-7, 0, 0], [7, 0, 0], [0, 0, -7], [0, 0, 7]];
    assert_eq!(
        places.map(|pos| pool[&pos].get("slope").unwrap()),
        ["ne", "n", "e", "e", "e"]
    );
}

#[test]
fn a_source_in_the_air_falls_and_then_spreads() {
    let after = |steps| flow(FLOOR, &[([0, 3, 0], "f:a")], steps);
    assert_eq!(
        Vec::from_iter((1..=11).map(|steps| after(steps).len())),
        [2, 3, 4, 8, 16, 28, 44, 64, 88, 116, 116]
    );
    let mut column = after(u32::MAX);
    column.retain(|[x, _, z], _| (*x, *z) == (0, 0));
    assert_eq!(values(&column, "depth"), ["7"; 4]);
    assert_eq!(
        values(&column, "fluidMode"),
        ["dormant", "active", "active", "active"]
    );
}

#[test]
fn a_fall_keeps_its_depth() {
    let blocks = [
        ([0, 2, 0], "f:a"),
        ([0, 1, 0], "stone"),
        ([1, 1, 0], "stone"),
        ([0, 0, 0], "stone"),
        ([1, 0, 0], "stone"),
    ];
    let after = |steps| flow([[0, 0, 0], [20, 2, 0]], &blocks, steps);
    let wet = after(u32::MAX);
    assert!(after(8) != wet && after(9) == wet);
    // By X, then by Y.
    assert_eq!(
        values(&wet, "depth"),
        ["7", "6", "5", "5", "5", "4", "3", "2", "1", "0"]
    );
    let falling = wet
        .iter()
        .filter(|(_, state)| state.get("fluidMode") == Some("active"));
    let falling: Vec<_> = falling
        .map(|(pos, state)| (*pos, state.get("slope").unwrap()))
        .collect();
    assert_eq!(falling, [([2, 1, 0], "e"), ([2, 2, 0], "e")]);
}

#[test]
fn two_sources_make_no_third_and_fluid_without_one_dries() {
    let wet = flow(
        [[0, 0, 0], [5, 0, 0]],
        &[([0, 0, 0], "f:a"), ([5, 0, 0], "f:a")],
        u32::MAX,
    );
    assert_eq!(values(&wet, "depth"), ["7", "6", "5", "5", "6", "7"]);
    let blocks = [
        ([0, 0, 0], "f:a[depth=6]"),
        ([1, 0, 0], "f:a[depth=5]"),
        ([2, 0, 0], "f:a[depth=4]"),
    ];
    assert_eq!(
        [1, 2, 3].map(|steps| flow([[0, 0, 0], [2, 0, 0]], &blocks, steps).len()),
        [2, 1, 0]
    );
}

#[test]
fn a_tie_goes_to_the_smaller_id() {
    for ends in [["f:a", "f:b"], ["f:b", "f:a"]] {
        let wet = flow(
            [[0, 0, 0], [2, 0, 0]],
            &[([0, 0, 0], ends[0]), ([2, 0, 0], ends[1])],
            1,
        );
        assert_eq!(wet[&[1, 0, 0]].name.as_str(), "f:a");
    }
}

#[test]
fn a_step_reads_only_the_chunks_that_the_front_reaches() {
    let layer = CachedLayer::new(Box::new(SparseLayer(vec![(
        IVec3::splat(8),
        FLUIDS.registry.state_id(BlockState::parse("f:a").unwrap()),
    )])));
    let area = Bounds {
        min: Bounds::EVERYWHERE.min.with_y(8),
        ..Bounds::EVERYWHERE
    };
    let mut flow = FluidSimulation::new(&layer, area, false, &FLUIDS).unwrap();
    assert_eq!(flow.step([IVec3::splat(8)].into_iter()).len(), 4);
    assert_eq!(flow.obstacles.solid.len(), 1);
}

/// `None` is solid, and air is absent.
type FluidGrid = HashMap<IVec3, Option<(&'static str, u8)>>;

/// The rule applied to every cell at once.
fn plain_step(grid: &FluidGrid, area: Bounds) -> FluidGrid {
    let sides = Direction::HORIZONTAL.map(Direction::step);
    let fluid = |pos| grid.get(&pos).copied().flatten();
    let is_air = |pos| area.contains(pos) && !grid.contains_key(&pos);
    let survivor = |pos: IVec3| {
        let (name, depth) = fluid(pos)?;
        let same = |step: IVec3| {
            fluid(pos + step)
                .filter(|other| other.0 == name)
                .map(|other| other.1)
        };
        let survives = depth == 7
            || same(IVec3::Y).is_some()
            || sides.iter().any(|&step| same(step) > Some(depth));
        let is_falling = is_air(pos - IVec3::Y) || same(IVec3::NEG_Y).is_some();
        survives.then_some((name, depth, is_falling))
    };
    let best_offer = |pos: IVec3| {
        let mut offers = Vec::new();
        for step in sides {
            if let Some((name, depth, is_falling)) = survivor(pos + step)
                && !is_falling
                && depth > 0
            {
                offers.push((name, depth - 1));
            }
        }
        if let Some((name, depth, _)) = survivor(pos + IVec3::Y) {
            offers.push((name, depth));
        }
        offers
            .into_iter()
            .max_by_key(|&(name, depth)| (depth, Reverse(name)))
    };
    let next = |pos: IVec3| match grid.get(&pos) {
        Some(None) => Some(None),
        Some(&cell) => survivor(pos).map(|_| cell),
        None => best_offer(pos).map(Some),
    };
    area.positions()
        .filter_map(|pos| Some((pos, next(pos)?)))
        .collect()
}

/// Of the numbers below 80, a fifth are fluid, a fifth solid, and the rest air.
fn grid_from_numbers(area: Bounds, numbers: Vec<u8>) -> FluidGrid {
    let mut grid = FluidGrid::new();
    for (pos, number) in area.positions().zip(numbers) {
        let cell = match number {
            0..8 => Some(("f:a", number)),
            8..16 => Some(("f:b", number - 8)),
            16..32 => None,
            _ => continue,
        };
        grid.insert(pos, cell);
    }
    grid
}

fn spell(cell: Option<(&str, u8)>) -> String {
    match cell {
        Some((name, depth)) => format!("{name}[depth={depth}]"),
        None => "stone".into(),
    }
}

/// The real flow from `grid`, with no property but the depth.
fn flow_depths(grid: &FluidGrid, area: Bounds, steps: u32) -> WetCells {
    let spelled: Vec<_> = grid
        .iter()
        .map(|(pos, cell)| (pos.to_array(), spell(*cell)))
        .collect();
    let blocks: Vec<_> = spelled
        .iter()
        .map(|(pos, block)| (*pos, block.as_str()))
        .collect();
    let mut wet = flow([area.min.into(), area.max.into()], &blocks, steps);
    for state in wet.values_mut() {
        state.retain(|key| key == "depth");
    }
    wet
}

fn plain_flow(mut grid: FluidGrid, area: Bounds, steps: u32) -> WetCells {
    for _ in 0..steps {
        grid = plain_step(&grid, area);
    }
    let mut wet = WetCells::new();
    for (pos, cell) in grid {
        if cell.is_some() {
            wet.insert(pos.into(), BlockState::parse(&spell(cell)).unwrap());
        }
    }
    wet
}

proptest! {
    #![proptest_config(proptest::test_runner::Config { cases: 48, ..crate::seeded() })]

    #[test]
    fn following_the_front_agrees_with_visiting_every_cell(
        cells in prop::collection::vec(0..80_u8, 75),
        steps in 0..12_u32,
    ) {
        let area = Bounds::new(IVec3::new(-2, 0, -2), IVec3::splat(2));
        let grid = grid_from_numbers(area, cells);
        let found = flow_depths(&grid, area, steps);
        prop_assert_eq!(found, plain_flow(grid, area, steps));
    }
}
