//! Litematica's `.litematic`: any number of regions, placed around the schematic's origin.

use glam::I64Vec3;

use super::grid::{self, PaletteGrid, PaletteIndices};
use super::{Schematic, read_palette};
use crate::game::{Bounds, Registry, StateId};
use crate::input::nbt::{self, NbtTag};
use crate::input::upgrade::DataVersion;
use crate::input::{nbt_records, packing};

pub(super) fn read(root: NbtTag, registry: &Registry) -> Result<Schematic, String> {
    let [format, data_version, regions] = root.pick(["Version", "MinecraftDataVersion", "Regions"]);
    let assumed = match format.and_then(NbtTag::int) {
        Some(..=1) => {
            return Err("Litematica's first format is not supported; save it again".into());
        }
        Some(2..=4) => DataVersion::UNSTAMPED,
        _ => DataVersion::FLATTENING,
    };
    let mut schematic = Schematic::new(
        "litematic",
        nbt_records::version(data_version).unwrap_or(assumed),
    );
    for (name, region) in nbt_records::fields(regions) {
        add_region(&mut schematic, region, registry)
            .map_err(|problem| format!("in the region `{}`, {problem}", nbt::text(name)))?;
    }
    Ok(schematic)
}

fn add_region(
    schematic: &mut Schematic,
    region: NbtTag,
    registry: &Registry,
) -> Result<(), String> {
    let [position, size, entries, states, block_entities, entities] = region.pick([
        "Position",
        "Size",
        "BlockStatePalette",
        "BlockStates",
        "TileEntities",
        "Entities",
    ]);
    let (Some(position), Some(size)) = (
        position.and_then(nbt_records::xyz),
        size.and_then(nbt_records::xyz),
    ) else {
        return Err("`Position` or `Size` is missing or malformed".into());
    };
    // A negative size reaches back from the position. Blocks still count from the lowest corner.
    let size = size.as_i64vec3();
    let min = position.as_i64vec3() + (size + 1).min(I64Vec3::ZERO);
    if let Some(bounds) = grid::bounds_from_size(min, size.abs())? {
        let palette = read_palette(entries, schematic.version, registry)?;
        schematic.add_region(block_grid(bounds, palette, states)?)?;
        schematic.add_block_entities(block_entities, bounds)?;
    }
    for fields in nbt_records::limited_items(entities, "entities")? {
        let [id, pos] = fields.pick(["id", "Pos"]);
        let pos = nbt_records::point(pos).map(|pos| pos + position.as_dvec3());
        schematic.add_entity(fields, id, pos)?;
    }
    Ok(())
}

fn block_grid(
    bounds: Bounds,
    palette: Vec<StateId>,
    states: Option<NbtTag>,
) -> Result<PaletteGrid<StateId>, String> {
    let bits = packing::index_bits(palette.len(), 2);
    let words = states.and_then(NbtTag::longs).unwrap_or_default();
    let needed = (grid::volume(bounds) * bits as u128).div_ceil(64);
    // Some writers round up a length that is whole already.
    if words.len() as u128 != needed + 1 {
        grid::check_length("BlockStates", words.len(), needed, bounds)?;
    }
    Ok(PaletteGrid {
        bounds,
        palette: palette.into_iter().map(Some).collect(),
        cells: PaletteIndices::Spanning {
            words: words.into(),
            bits,
        },
    })
}
