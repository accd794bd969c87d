//! The `.nbt` of the game's structure blocks, which lists its blocks one by one.

use glam::{I64Vec3, IVec3};

use super::{PAST_PALETTE, Schematic, grid, read_palette};
use crate::game::{Id, Registry, StateId};
use crate::input::nbt::NbtTag;
use crate::input::nbt_records;
use crate::input::upgrade::{self, DataVersion};

pub(super) fn read(root: NbtTag, registry: &Registry) -> Result<Schematic, String> {
    let [data_version, size, only, alternatives, blocks, entities] = root.pick([
        "DataVersion",
        "size",
        "palette",
        "palettes",
        "blocks",
        "entities",
    ]);
    // The game picks one of the alternatives at random.
    let entries = only.or_else(|| nbt_records::items(alternatives).next());
    let version = nbt_records::version(data_version).unwrap_or_else(|| assumed_version(entries));
    let mut schematic = Schematic::new("structure", version);
    let size = nbt_records::point(size)
        .ok_or("`size` is not three numbers")?
        .as_ivec3();
    schematic.bounds = grid::bounds_from_size(I64Vec3::ZERO, size.into())?;
    let palette = read_palette(entries, version, registry)?;

    for block in blocks.ok_or("`blocks` is missing")?.items() {
        add_block(&mut schematic, block, &palette, size)?;
    }
    for entity in nbt_records::limited_items(entities, "entities")? {
        // The `Pos` among its fields is where it was in the world.
        if let [pos, Some(fields)] = entity.pick(["pos", "nbt"]) {
            schematic.add_entity(fields, fields.get("id"), nbt_records::point(pos))?;
        }
    }
    Ok(schematic)
}

fn add_block(
    schematic: &mut Schematic,
    block: NbtTag,
    palette: &[StateId],
    size: IVec3,
) -> Result<(), String> {
    let [pos, index, fields] = block.pick(["pos", "state", "nbt"]);
    let pos = nbt_records::point(pos)
        .ok_or("a block has no `pos`")?
        .as_ivec3();
    if !schematic.bounds.is_some_and(|bounds| bounds.contains(pos)) {
        return Err(format!(
            "the block at {pos} is outside the `size` of {size}"
        ));
    }
    schematic.add_block(pos, palette_entry(palette, index).ok_or(PAST_PALETTE)?);
    if let Some(fields) = fields {
        let data = nbt_records::block_entity(fields, pos, schematic.version);
        schematic.add_block_entity(pos, data);
    }
    Ok(())
}

fn palette_entry(palette: &[StateId], index: Option<NbtTag>) -> Option<StateId> {
    let index = usize::try_from(index?.int()?).ok()?;
    palette.get(index).copied()
}

/// The first structures had no data version, and scripts that write today's names often leave it
/// out.
fn assumed_version(palette: Option<NbtTag>) -> DataVersion {
    let mut names = nbt_records::items(palette).filter_map(|entry| entry.get("Name")?.str());
    if names.any(|name| upgrade::is_flattened(&Id::new(&name))) {
        DataVersion::TYPED
    } else {
        DataVersion::UNSTAMPED
    }
}
