//! Litematica's `.litematic`: any number of regions, placed around the schematic's origin.

use glam::I64Vec3;

use super::grid::{self, Cells, Grid};
use super::{Schematic, palette};
use crate::game::Registry;
use crate::input::nbt::{self, Tag};
use crate::input::upgrade::Version;
use crate::input::{packing, stored};

pub(super) fn read(root: Tag, registry: &Registry) -> Result<Schematic, String> {
    let [format, stamp, regions] = root.pick(["Version", "MinecraftDataVersion", "Regions"]);
    let assumed = match format.and_then(Tag::int) {
        Some(..=1) => return Err("Litematica's first format is not supported; save it again".into()),
        Some(2..=4) => Version::UNSTAMPED,
        _ => Version::FLATTENING,
    };
    let mut schematic = Schematic::new("litematic", stored::version(stamp).unwrap_or(assumed));
    for (name, region) in regions.iter().flat_map(|regions| regions.fields()) {
        add_region(&mut schematic, region, registry)
            .map_err(|problem| format!("in the region `{}`, {problem}", nbt::text(name)))?;
    }
    Ok(schematic)
}

fn add_region(schematic: &mut Schematic, region: Tag, registry: &Registry) -> Result<(), String> {
    let [position, size, entries, states, block_entities, entities] =
        region.pick(["Position", "Size", "BlockStatePalette", "BlockStates", "TileEntities", "Entities"]);
    let [Some(position), Some(size)] = [position, size].map(|tag| stored::xyz(tag?).map(I64Vec3::from))
    else {
        return Err("`Position` or `Size` is missing or malformed".into());
    };
    // A negative size reaches back from the position. Blocks still count from the lowest corner.
    let min = position + (size + 1).min(I64Vec3::ZERO);
    if let Some(bounds) = grid::sized(min, size.abs())? {
        let palette = palette(entries, schematic.version, registry)?;
        let bits = packing::index_bits(palette.len(), 2);
        let words = states.and_then(Tag::longs).unwrap_or_default();
        let needed = (grid::volume(bounds) * bits as u128).div_ceil(64);
        // Some writers round up a length that is whole already.
        if words.len() as u128 != needed + 1 {
            grid::check_length("BlockStates", words.len(), needed, bounds)?;
        }
        let cells = Cells::Spanning { words: words.into(), bits };
        schematic.add_region(Grid { bounds, palette: palette.into_iter().map(Some).collect(), cells })?;
        schematic.add_block_entities(block_entities, bounds)?;
    }
    stored::records(entities, "entities")?.try_for_each(|fields| {
        let [id, pos] = fields.pick(["id", "Pos"]);
        schematic.add_entity(fields, id, stored::point(pos).map(|pos| pos + position.as_dvec3()))
    })
}
