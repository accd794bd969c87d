//! The Sponge `.schem` that WorldEdit writes, in its versions 1 to 3.

use glam::DVec3;

use super::grid::{self, PaletteGrid, PaletteIndices};
use super::{PAST_PALETTE, Schematic};
use crate::game::{BiomeId, BlockState, Bounds, Compound, Id, Registry};
use crate::input::nbt::{self, NbtTag};
use crate::input::upgrade::{self, DataVersion};
use crate::input::{nbt_records, packing};
use crate::scene::LazyNbt;

const MAX_PALETTE: usize = 1 << 16;

/// The tags that hold blocks or biomes: a palette, and an array of indices into it.
struct PalettedTags<'a> {
    palette: Option<NbtTag<'a>>,
    indices: Option<NbtTag<'a>>,
    /// What messages call `indices`.
    indices_key: &'static str,
}

pub(super) fn read(root: NbtTag, registry: &Registry) -> Result<Schematic, String> {
    let [format, data_version, blocks] = root.pick(["Version", "DataVersion", "Blocks"]);
    let format = format.and_then(NbtTag::int).unwrap_or(1);
    if format > 3 {
        return Err(format!(
            "this is a Sponge schematic of version {format}; versions 1 to 3 are supported"
        ));
    }
    // Version 3 moved the blocks and biomes into compounds of their own, and made both optional.
    let [palette, data, old_data, block_entities, old_block_entities] =
        blocks.unwrap_or(root).pick([
            "Palette",
            "Data",
            "BlockData",
            "BlockEntities",
            "TileEntities",
        ]);
    let version = nbt_records::version(data_version).unwrap_or_else(|| assumed_version(palette));
    let mut schematic = Schematic::new("sponge", version);
    let Some(bounds) = grid::declared_bounds(root)? else {
        return Ok(schematic);
    };
    schematic.bounds = Some(bounds);

    if format < 3 || blocks.is_some() {
        let tags = if blocks.is_some() {
            PalettedTags {
                palette,
                indices: data,
                indices_key: "Data",
            }
        } else {
            PalettedTags {
                palette,
                indices: old_data,
                indices_key: "BlockData",
            }
        };
        let state = |text: &str| {
            let state = upgrade::block(BlockState::parse(text)?, version);
            Ok(registry.state_id(state))
        };
        schematic.add_region(read_grid(bounds, tags, state)?)?;
    }
    match biomes(root, bounds, version, registry) {
        Ok(biomes) => schematic.biomes = biomes,
        Err(problem) => {
            schematic.partial_read_warning = Some(format!("the biomes are left out: {problem}"))
        }
    }

    add_block_entities(
        &mut schematic,
        block_entities.or(old_block_entities),
        bounds,
        format,
    )?;
    add_entities(&mut schematic, root, bounds, format)?;
    Ok(schematic)
}

fn add_block_entities(
    schematic: &mut Schematic,
    list: Option<NbtTag>,
    bounds: Bounds,
    format: i64,
) -> Result<(), String> {
    for entry in nbt_records::limited_items(list, "block entities")? {
        let Some(pos) = nbt_records::point(entry.get("Pos")) else {
            continue;
        };
        let pos = pos.as_ivec3();
        if bounds.contains(pos) {
            let data =
                nbt_records::block_entity(game_fields(entry, format), pos, schematic.version);
            schematic.add_block_entity(pos, with_id(data, entry));
        }
    }
    Ok(())
}

fn add_entities(
    schematic: &mut Schematic,
    root: NbtTag,
    bounds: Bounds,
    format: i64,
) -> Result<(), String> {
    let entities = nbt_records::limited_items(root.get("Entities"), "entities")?;
    let shift = if format < 3 {
        entity_shift(root, bounds)
    } else {
        DVec3::ZERO
    };
    for entry in entities {
        let [id, pos] = entry.pick(["Id", "Pos"]);
        let pos = nbt_records::point(pos).map(|pos| pos + shift);
        schematic.add_entity(game_fields(entry, format), id, pos)?;
    }
    Ok(())
}

/// Version 3 has a biome for each block, and version 2 one for each column.
fn biomes(
    root: NbtTag,
    bounds: Bounds,
    version: DataVersion,
    registry: &Registry,
) -> Result<Option<PaletteGrid<BiomeId>>, String> {
    let biome = |name: &str| Ok(registry.biome_id(upgrade::biome(Id::new(name), version)));
    let [by_block, column_palette, by_column] = root.pick(["Biomes", "BiomePalette", "BiomeData"]);
    let biomes = if let Some(by_block) = by_block {
        let [palette, indices] = by_block.pick(["Palette", "Data"]);
        let tags = PalettedTags {
            palette,
            indices,
            indices_key: "Biomes.Data",
        };
        read_grid(bounds, tags, biome)?
    } else if by_column.is_some() {
        let columns = Bounds::new(bounds.min, bounds.max.with_y(0));
        let tags = PalettedTags {
            palette: column_palette,
            indices: by_column,
            indices_key: "BiomeData",
        };
        read_grid(columns, tags, biome)?
    } else {
        return Ok(None);
    };
    if biomes.is_within_palette() {
        Ok(Some(biomes))
    } else {
        Err(PAST_PALETTE.into())
    }
}

/// Version 1 has no data version. It was in use for 1.13, and for 1.12, whose blocks had variants.
fn assumed_version(palette: Option<NbtTag>) -> DataVersion {
    let mut states = nbt_records::fields(palette).take(MAX_PALETTE);
    let has_variants = states.any(|(state, _)| nbt::text(state).contains("variant="));
    if has_variants {
        DataVersion::UNSTAMPED
    } else {
        DataVersion::FLATTENING
    }
}

fn read_grid<T: Copy>(
    bounds: Bounds,
    tags: PalettedTags,
    parse_entry: impl Fn(&str) -> Result<T, String>,
) -> Result<PaletteGrid<T>, String> {
    let key = tags.indices_key;
    let Some(bytes) = tags.indices.and_then(NbtTag::byte_array) else {
        return Err(format!("`{key}` is missing"));
    };
    let in_indices = |problem| format!("`{key}` {problem}");
    let count = packing::count_varints(bytes).map_err(in_indices)?;
    grid::check_length(key, count, grid::volume(bounds), bounds)?;
    if nbt_records::fields(tags.palette).nth(MAX_PALETTE).is_some() {
        return Err(format!("a palette may have {MAX_PALETTE} entries at most"));
    }
    let cells = PaletteIndices::Plain(packing::varints(bytes).map_err(in_indices)?);
    let palette = read_palette(tags.palette, parse_entry)?;
    Ok(PaletteGrid {
        bounds,
        palette,
        cells,
    })
}

/// Each key is an entry, and its value is the entry's index.
fn read_palette<T: Copy>(
    entries: Option<NbtTag>,
    parse_entry: impl Fn(&str) -> Result<T, String>,
) -> Result<Vec<Option<T>>, String> {
    let mut palette = Vec::new();
    for (name, index) in nbt_records::fields(entries) {
        let name = nbt::text(name);
        let Some(index @ 0..=0xFFFF) = index.int() else {
            return Err(format!("the palette's index for `{name}` is out of range"));
        };
        let index = index as usize;
        if palette.len() <= index {
            palette.resize(index + 1, None);
        }
        let entry = parse_entry(&name).map_err(|problem| format!("in the palette, {problem}"))?;
        palette[index] = Some(entry);
    }
    Ok(palette)
}

/// Version 3 keeps the game's fields under `Data`, though some writers leave them beside `Id`.
fn game_fields(entry: NbtTag, format: i64) -> NbtTag {
    match entry.get("Data") {
        Some(data) if format >= 3 && data.is_compound() => data,
        _ => entry,
    }
}

/// Gives a block entity the id of its `entry`, and takes the format's `Pos` away.
fn with_id(data: LazyNbt, entry: NbtTag) -> LazyNbt {
    let id = entry.get("Id").and_then(NbtTag::str).map(|id| Id::new(&id));
    LazyNbt::lazy(move || {
        let mut fields = Compound::clone(&data);
        fields.remove("Pos");
        if let Some(id) = id
            && fields.get("id").is_none()
        {
            fields.set("id", id.as_str());
        }
        fields
    })
}

/// Before version 3, WorldEdit left entities at their positions in the world, where `Offset` is the
/// lowest corner. Other writers count from that corner, as the format asks.
fn entity_shift(root: NbtTag, bounds: Bounds) -> DVec3 {
    let [offset, metadata, entities] = root.pick(["Offset", "Metadata", "Entities"]);
    let shift = -nbt_records::point(offset).unwrap_or_default();
    let count_inside = |shift: DVec3| {
        let positions =
            nbt_records::items(entities).filter_map(|entry| nbt_records::point(entry.get("Pos")));
        positions
            .filter(|pos| bounds.contains((*pos + shift).floor().as_ivec3()))
            .count()
    };
    let is_world_edit = metadata.is_some_and(|metadata| metadata.get("WEOffsetX").is_some());
    let shifted = count_inside(shift);
    let unshifted = count_inside(DVec3::ZERO);
    if shifted > unshifted || (shifted == unshifted && is_world_edit) {
        shift
    } else {
        DVec3::ZERO
    }
}
