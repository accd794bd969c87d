//! Frames, paintings and leash knots, which belong to a block.
//!
//! Schematics move an entity's `Pos` but leave the block that it names as it was in the world, so
//! the block is worked out from `Pos`.

use glam::{DVec3, IVec3};

use super::DataVersion;
use super::edits::{EditField, snake_case};
use crate::game::Direction::{self, South};
use crate::game::{BlockPos, Compound, Id, Nbt};

pub(super) fn upgrade(fields: &mut Compound, id: &Id, pos: DVec3, version: DataVersion) {
    let own_block = pos.floor().as_ivec3();
    let derived = match id.vanilla() {
        Some("painting") => {
            fields.rename("Facing", "facing");
            fields.rename("Direction", "facing");
            let variant = |name: &Nbt| snake_case(name.str().unwrap_or_default()).as_str().into();
            fields.convert("Motive", "variant", variant);
            painting_block(pos, fields.get("facing").map_or(South, wall_direction))
        }
        Some("item_frame" | "glow_item_frame") => {
            if version < DataVersion::FLATTENING {
                fields.rename("Direction", "Facing");
                fields.update("Facing", |old| Nbt::Int(wall_direction(old) as i64));
            }
            own_block
        }
        Some("leash_knot") => own_block,
        _ => return,
    };
    let is_near = |block: &BlockPos| block.chebyshev_distance(own_block) <= 1;
    let stated = take_stated_block(fields).filter(is_near);
    let block = if version == DataVersion::TYPED {
        stated.unwrap_or(own_block)
    } else {
        derived
    };
    fields.set("block_pos", block);
}

fn wall_direction(number: &Nbt) -> Direction {
    Direction::WALLS[number.int().unwrap_or_default() as usize & 3]
}

fn take_stated_block(fields: &mut Compound) -> Option<BlockPos> {
    let [x, y, z] = ["TileX", "TileY", "TileZ"].map(|key| fields.remove(key)?.float());
    let block = match fields.get("block_pos").and_then(Nbt::floats) {
        Some(block) => block,
        None => [x?, y?, z?],
    };
    Some(DVec3::from(block).as_ivec3())
}

/// The block of a painting whose picture is centred on `pos`. Where its width or height is even,
/// the centre is on that block's edge: the upper one, and the right one as seen from the front.
fn painting_block(pos: DVec3, facing: Direction) -> BlockPos {
    // A centre is never on a whole number along `facing`. Some servers save the block's corner.
    if pos == pos.floor() {
        return pos.as_ivec3();
    }
    let right = IVec3::Y.cross(facing.step());
    (pos - (right + IVec3::Y).as_dvec3() / 4.0)
        .floor()
        .as_ivec3()
}
