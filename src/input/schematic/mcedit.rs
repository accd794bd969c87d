//! The `.schematic` of MCEdit, Schematica and WorldEdit up to 1.12, which holds numeric ids.

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::Schematic;
use super::add_blocks::Order;
use super::grid::{self, Cells, Grid};
use crate::game::{Bounds, Id, Registry, StateId};
use crate::input::nbt::{self, Tag};
use crate::input::upgrade::{self, Version};
use crate::input::{bedrock, stored};

pub(super) fn read(root: Tag, registry: &Registry) -> Result<Schematic, String> {
    let [materials, block_entities, entities] = root.pick(["Materials", "TileEntities", "Entities"]);
    if materials.and_then(Tag::str).as_deref() == Some("Pocket") {
        return Err(bedrock("schematic"));
    }
    let mut schematic = Schematic::new("legacy-schematic", Version::UNSTAMPED);
    let Some(bounds) = grid::declared(root)? else { return Ok(schematic) };
    let codes = codes(root, bounds)?;
    schematic.add_region(Grid {
        bounds,
        palette: palette(root, &codes, registry),
        cells: Cells::Plain(codes),
    })?;
    schematic.add_block_entities(block_entities, bounds)?;

    // WorldEdit leaves entities at their positions in the world, and says where the corner was.
    let corner = root.pick(["WEOriginX", "WEOriginY", "WEOriginZ"]).map(|tag| tag.and_then(Tag::i32));
    let corner = DVec3::from(corner.map(|coordinate| coordinate.unwrap_or(0).into()));
    for fields in stored::records(entities, "entities")? {
        let [id, pos] = fields.pick(["id", "Pos"]);
        schematic.add_entity(fields, id, stored::point(pos).map(|pos| pos - corner))?;
    }
    Ok(schematic)
}

/// Each block as `id << 4 | data`.
fn codes(root: Tag, bounds: Bounds) -> Result<Vec<u16>, String> {
    let array = |key| root.get(key).and_then(Tag::byte_array).unwrap_or_default();
    let (ids, data, packed, whole) = (array("Blocks"), array("Data"), array("AddBlocks"), array("Add"));
    let volume = grid::volume(bounds);
    grid::check_length("Blocks", ids.len(), volume, bounds)?;
    grid::check_length("Data", data.len(), volume, bounds)?;
    let mut codes: Vec<_> =
        ids.iter().zip(data).map(|(&id, data)| u16::from(id) << 4 | u16::from(data & 15)).collect();

    if !whole.is_empty() {
        grid::check_length("Add", whole.len(), volume, bounds)?;
        codes.iter_mut().zip(whole).for_each(|(code, &high)| *code |= u16::from(high) << 12);
    } else if !packed.is_empty() {
        let order = Order::of(root, ids, packed);
        for (index, code) in codes.iter_mut().enumerate() {
            *code |= u16::from(order.nibble(packed, index)) << 12;
        }
    }
    Ok(codes)
}

/// The state for each code that is in use.
fn palette(root: Tag, codes: &[u16], registry: &Registry) -> Vec<Option<StateId>> {
    let names = names(root);
    let mut palette = vec![None; codes.iter().max().map_or(0, |&highest| usize::from(highest) + 1)];
    for &code in codes {
        palette[usize::from(code)].get_or_insert_with(|| {
            let (id, data) = (code >> 4, code as u8 & 15);
            registry.state_id(match names.get(&id.into()) {
                Some(name) => upgrade::named_block(name, data),
                None => upgrade::numbered_block(id, data),
            })
        });
    }
    palette
}

/// Mods number their blocks anew in each world, so some writers say what the ids stood for.
fn names(root: Tag) -> FxHashMap<i64, Id> {
    let [by_name, by_id] =
        root.pick(["SchematicaMapping", "BlockIDs"]).map(|tag| tag.into_iter().flat_map(Tag::fields));
    let by_name = by_name.filter_map(|(name, id)| Some((id.int()?, Id::new(&nbt::text(name)))));
    let by_id = by_id.filter_map(|(id, name)| Some((nbt::text(id).parse().ok()?, Id::new(&name.str()?))));
    // The format has room for no more ids than this.
    by_name.take(1 << 16).chain(by_id.take(1 << 16)).collect()
}
