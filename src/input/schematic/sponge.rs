//! The Sponge `.schem` that WorldEdit writes, in its versions 1 to 3.

use glam::DVec3;

use super::grid::{self, Cells, Grid};
use super::{PAST_PALETTE, Schematic};
use crate::game::{BiomeId, BlockState, Bounds, Compound, Id, Registry};
use crate::input::nbt::{self, Tag};
use crate::input::upgrade::{self, Version};
use crate::input::{packing, stored};
use crate::scene::Data;

const MAX_PALETTE: usize = 1 << 16;

/// A palette and the name and value of the array that indexes it.
type Paired<'a> = (Option<Tag<'a>>, &'static str, Option<Tag<'a>>);

pub(super) fn read(root: Tag, registry: &Registry) -> Result<Schematic, String> {
    let [format, stamp, blocks] = root.pick(["Version", "DataVersion", "Blocks"]);
    let format = format.and_then(Tag::int).unwrap_or(1);
    if format > 3 {
        return Err(format!("this is a Sponge schematic of version {format}; versions 1 to 3 are supported"));
    }
    // Version 3 moved the blocks and biomes into compounds of their own, and made both optional.
    let [palette, data, old_data, block_entities, old_block_entities] =
        blocks.unwrap_or(root).pick(["Palette", "Data", "BlockData", "BlockEntities", "TileEntities"]);
    let version = stored::version(stamp).unwrap_or_else(|| assumed_version(palette));
    let mut schematic = Schematic::new("sponge", version);
    let Some(bounds) = grid::declared(root)? else { return Ok(schematic) };
    schematic.bounds = Some(bounds);

    if format < 3 || blocks.is_some() {
        let paired =
            if blocks.is_some() { (palette, "Data", data) } else { (palette, "BlockData", old_data) };
        let state = |text: &str| Ok(registry.state_id(upgrade::block(BlockState::parse(text)?, version)));
        schematic.add_region(grid(bounds, paired, state)?)?;
    }
    match biomes(root, bounds, version, registry) {
        Ok(biomes) => schematic.biomes = biomes,
        Err(problem) => schematic.omission = Some(format!("the biomes are left out: {problem}")),
    }

    for entry in stored::records(block_entities.or(old_block_entities), "block entities")? {
        let pos = stored::point(entry.get("Pos")).map(|pos| pos.as_ivec3());
        if let Some(pos) = pos.filter(|&pos| bounds.contains(pos)) {
            let data = stored::block_entity(own_fields(entry, format), pos, version);
            schematic.add_block_entity(pos, with_id(data, entry));
        }
    }
    let entities = stored::records(root.get("Entities"), "entities")?;
    let shift = if format < 3 { entity_shift(root, bounds) } else { DVec3::ZERO };
    for entry in entities {
        let [id, pos] = entry.pick(["Id", "Pos"]);
        schematic.add_entity(own_fields(entry, format), id, stored::point(pos).map(|pos| pos + shift))?;
    }
    Ok(schematic)
}

/// Version 3 has a biome for each block, and version 2 one for each column.
fn biomes(
    root: Tag,
    bounds: Bounds,
    version: Version,
    registry: &Registry,
) -> Result<Option<Grid<BiomeId>>, String> {
    let biome = |name: &str| Ok(registry.biome_id(upgrade::biome(Id::new(name), version)));
    let biomes = match root.pick(["Biomes", "BiomePalette", "BiomeData"]) {
        [Some(biomes), ..] => {
            let [palette, data] = biomes.pick(["Palette", "Data"]);
            grid(bounds, (palette, "Biomes.Data", data), biome)?
        }
        [None, palette, data @ Some(_)] => {
            let columns = Bounds::new(bounds.min, bounds.max.with_y(0));
            grid(columns, (palette, "BiomeData", data), biome)?
        }
        [None, _, None] => return Ok(None),
    };
    if biomes.is_within_palette() { Ok(Some(biomes)) } else { Err(PAST_PALETTE.into()) }
}

/// Version 1 has no data version. It was in use for 1.13, and for 1.12, whose blocks had variants.
fn assumed_version(palette: Option<Tag>) -> Version {
    let mut states = palette.iter().flat_map(|palette| palette.fields()).take(MAX_PALETTE);
    let has_variants = states.any(|(state, _)| nbt::text(state).contains("variant="));
    if has_variants { Version::UNSTAMPED } else { Version::FLATTENING }
}

fn grid<T: Copy>(
    bounds: Bounds,
    (entries, key, data): Paired,
    value: impl Fn(&str) -> Result<T, String>,
) -> Result<Grid<T>, String> {
    let bytes = data.and_then(Tag::byte_array).ok_or(format!("`{key}` is missing"))?;
    let count = packing::count_varints(bytes).map_err(|problem| format!("`{key}` {problem}"))?;
    grid::check_length(key, count, grid::volume(bounds), bounds)?;
    if entries.is_some_and(|entries| entries.fields().nth(MAX_PALETTE).is_some()) {
        return Err(format!("a palette may have {MAX_PALETTE} entries at most"));
    }
    let cells = packing::varints(bytes).map_err(|problem| format!("`{key}` {problem}"))?;
    let mut palette = Vec::new();
    for (name, index) in entries.iter().flat_map(|entries| entries.fields()) {
        let name = nbt::text(name);
        let index = index.int().and_then(|index| u16::try_from(index).ok());
        let index =
            usize::from(index.ok_or_else(|| format!("the palette's index for `{name}` is out of range"))?);
        palette.resize(palette.len().max(index + 1), None);
        palette[index] = Some(value(&name).map_err(|problem| format!("in the palette, {problem}"))?);
    }
    Ok(Grid { bounds, palette, cells: Cells::Plain(cells) })
}

/// Version 3 keeps the game's fields under `Data`, though some writers leave them beside `Id`.
fn own_fields(entry: Tag, format: i64) -> Tag {
    entry.get("Data").filter(|data| format >= 3 && data.is_compound()).unwrap_or(entry)
}

/// Gives a block entity the id of its `entry`, and takes the format's `Pos` away.
fn with_id(data: Data, entry: Tag) -> Data {
    let id = entry.get("Id").and_then(Tag::str).map(|id| Id::new(&id));
    Data::lazy(move || {
        let mut fields = Compound::clone(&data);
        fields.remove("Pos");
        if let (None, Some(id)) = (fields.get("id"), id) {
            fields.set("id", id.as_str());
        }
        fields
    })
}

/// Before version 3, WorldEdit left entities at their positions in the world, where `Offset` is the
/// lowest corner. Other writers count from that corner, as the format asks.
fn entity_shift(root: Tag, bounds: Bounds) -> DVec3 {
    let [offset, metadata, entities] = root.pick(["Offset", "Metadata", "Entities"]);
    let shift = -stored::point(offset).unwrap_or_default();
    let inside = |shift: DVec3| {
        let positions = stored::items(entities).filter_map(|entry| stored::point(entry.get("Pos")));
        positions.filter(|pos| bounds.contains((*pos + shift).floor().as_ivec3())).count()
    };
    let is_world_edit = metadata.is_some_and(|metadata| metadata.get("WEOffsetX").is_some());
    if (inside(shift), is_world_edit) > (inside(DVec3::ZERO), false) { shift } else { DVec3::ZERO }
}
