//! Collecting a chunk's visible faces, and joining equal neighbours greedily.

use glam::{IVec3, Vec3};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Settings;
use super::coincident::INSET;
use super::face::{Face, Merging};
use super::tile::{Batch, Shape, Stamp, Surface};
use crate::game::Srgb;
use crate::model::Material;

/// What a neighbour does to a face that it does not hide.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Contact {
    None,
    /// The neighbour has a face in the same wall, so this one steps back.
    Inset,
    /// This face also stands for the neighbour's, from behind.
    Shared,
}

/// A face with the colour and contact that it has in some cell.
#[derive(Clone, Copy)]
pub(super) struct Shown<'a> {
    pub(super) face: &'a Face,
    pub(super) biome_color: Srgb,
    pub(super) contact: Contact,
}

pub(super) struct Merger {
    settings: Settings,
    /// The corner of the current section, in the tile.
    corner: Vec3,
    /// The current section's faces that may yet merge, in the order that they were first met.
    sheets: IndexMap<(u64, u32), Sheet, FxBuildHasher>,
    batches: IndexMap<Surface, Batch, FxBuildHasher>,
    slots: FxHashMap<(u64, Option<Srgb>, bool), Slot>,
}

/// Where a shape is among the batches.
#[derive(Clone, Copy)]
struct Slot {
    batch: usize,
    shape: u32,
}

/// The cells in one layer of a section that show one face.
struct Sheet {
    slot: Slot,
    merging: Merging,
    at: Vec3,
    biome_color: Srgb,
    /// A row for each step along the face's second axis, and in it a bit for each along its first.
    rows: [u16; 16],
}

impl Merger {
    pub(super) fn new(settings: Settings) -> Self {
        Self {
            settings,
            corner: Vec3::ZERO,
            sheets: IndexMap::default(),
            batches: IndexMap::default(),
            slots: FxHashMap::default(),
        }
    }

    pub(super) fn start_section(&mut self, corner: IVec3) {
        self.flush();
        self.corner = corner.as_vec3();
    }

    /// Adds a face in `cell` of the current section.
    #[inline]
    pub(super) fn add(&mut self, shown: Shown, cell: IVec3) {
        let Some(merging) = shown.face.merging.filter(|_| self.settings.merge) else {
            return self.add_alone(shown, cell.as_vec3());
        };
        let [column, row, layer] = merging.axes.map(|axis| cell.to_array()[axis] as usize & 15);
        let [red, green, blue] = shown.biome_color.0;
        let key = (
            shown.face.look,
            u32::from_le_bytes([red, green, blue, layer as u8 | (shown.contact as u8) << 4]),
        );
        let index = self.sheets.get_index_of(&key).unwrap_or_else(|| {
            let at = self.corner + Vec3::AXES[merging.axes[2]] * layer as f32 + shown.inset();
            let sheet =
                Sheet { slot: self.slot(shown), merging, at, biome_color: shown.biome_color, rows: [0; 16] };
            self.sheets.insert_full(key, sheet).0
        });
        self.sheets[index].rows[row] |= 1 << column;
    }

    /// Adds a face that will not merge, anywhere relative to the current section.
    pub(super) fn add_alone(&mut self, shown: Shown, at: Vec3) {
        let Slot { batch, shape } = self.slot(shown);
        let stamp = Stamp::new(shape, self.corner + at + shown.inset(), shown.biome_color);
        self.batches[batch].stamps.push(stamp);
    }

    pub(super) fn finish(mut self) -> Vec<(Surface, Batch)> {
        self.flush();
        self.batches.into_iter().collect()
    }

    fn slot(&mut self, Shown { face, biome_color, contact }: Shown) -> Slot {
        let (is_shared, bakes_tints) = (contact == Contact::Shared, self.settings.bake_tints);
        // Only then does the biome's colour decide the surface.
        let telling_color = (bakes_tints || face.material.emission > 0).then_some(biome_color);
        *self.slots.entry((face.look, telling_color, is_shared)).or_insert_with(|| {
            let material =
                Material { double_sided: face.material.double_sided || is_shared, ..face.material.clone() };
            let entry = self.batches.entry(Surface::new(
                material,
                face.shape.color,
                face.biome.map(|_| biome_color),
                bakes_tints,
            ));
            let (batch, shapes) = (entry.index(), &mut entry.or_default().shapes);
            shapes.push(Shape { polygon: face.shape, shell: face.shell });
            Slot { batch, shape: shapes.len() as u32 - 1 }
        })
    }

    fn flush(&mut self) {
        for (_, Sheet { slot, merging, at, biome_color, rows }) in self.sheets.drain(..) {
            let [across, along, _] = merging.axes.map(|axis| Vec3::AXES[axis]);
            let stamps = &mut self.batches[slot.batch].stamps;
            let reach = if self.settings.uses_strips { merging.reach_in_strip } else { merging.reach };
            rectangles(rows, reach, |[column, row], size| {
                let at = at + across * f32::from(column) + along * f32::from(row);
                stamps.push(Stamp {
                    extra: size.map(|cells| cells - 1),
                    ..Stamp::new(slot.shape, at, biome_color)
                });
            });
        }
    }
}

impl Shown<'_> {
    fn inset(self) -> Vec3 {
        match (self.contact, &self.face.wall) {
            (Contact::Inset, Some(wall)) => wall.side.normal() * -INSET,
            _ => Vec3::ZERO,
        }
    }
}

/// Covers the set bits with rectangles of at most `reach`, passing each one's corner and size.
fn rectangles(mut rows: [u16; 16], reach: [u8; 2], mut found: impl FnMut([u8; 2], [u8; 2])) {
    for row in 0..16 {
        while rows[row] != 0 {
            let column = rows[row].trailing_zeros();
            let width = (rows[row] >> column).trailing_ones().min(reach[0].into());
            let run = (((1_u32 << width) - 1) << column) as u16;
            let mut depth = 0;
            for below in rows[row..].iter_mut().take(reach[1].into()).take_while(|below| **below & run == run)
            {
                *below &= !run;
                depth += 1;
            }
            found([column as u8, row as u8], [width as u8, depth]);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn rectangles_cover_each_cell_once(rows: [u16; 16], reach in [1..=16_u8, 1..=16_u8]) {
            let mut left = rows;
            rectangles(rows, reach, |[column, row], [width, depth]| {
                assert!(width <= reach[0] && depth <= reach[1]);
                for (x, y) in (column..column + width).flat_map(|x| (row..row + depth).map(move |y| (x, usize::from(y)))) {
                    assert!(left[y] & 1 << x != 0);
                    left[y] ^= 1 << x;
                }
            });
            prop_assert_eq!(left, [0; 16]);
        }
    }
}
