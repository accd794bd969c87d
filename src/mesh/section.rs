//! The inner loop: which blocks of a section may show, and which of their faces do.

use std::rc::Rc;
use std::sync::Arc;

use glam::{IVec3, Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::Mesher;
use super::bake::{Baked, Faces};
use super::blend::Blender;
use super::coincident::GAP;
use super::face::Face;
use super::footprint::Footprint;
use super::instance::Cast;
use super::merge::{Contact, Merger, Shown};
use super::neighbourhood::{Neighbourhood, Surround};
use super::tile::Census;
use crate::game::random::{self, Scatter};
use crate::game::{BlockPos, Bounds, Direction, SectionPos, Srgb};
use crate::model::{Culling, EntityModel, LiquidLevel, Liquid, LiquidFace, Surroundings};

pub(super) struct Painter<'a> {
    mesher: &'a Mesher<'a>,
    tile_origin: BlockPos,
    pub(super) merger: Merger,
    pub(super) blender: Blender<'a>,
    pub(super) cast: Cast<'a>,
    liquid_faces: FxHashMap<LiquidKey, Rc<[Face]>>,
}

/// A liquid's number, and the bits of a [`LiquidFace`].
type LiquidKey = (usize, Direction, bool, [u32; 4], [u32; 2]);

/// A block that may show.
#[derive(Clone, Copy)]
struct Site<'a> {
    cells: &'a Neighbourhood<'a>,
    block: &'a Baked,
    /// In the section.
    cell: IVec3,
    /// In the world, after following the block's anchor.
    pos: BlockPos,
}

impl<'a> Painter<'a> {
    pub(super) fn new(mesher: &'a Mesher, surround: &'a Surround, tile_origin: BlockPos) -> Self {
        let (merger, blender) = (Merger::new(mesher.settings), Blender::new(mesher, surround));
        Self {
            mesher,
            tile_origin,
            merger,
            blender,
            cast: Cast::new(mesher),
            liquid_faces: FxHashMap::default(),
        }
    }

    pub(super) fn section(&mut self, cells: &Neighbourhood, pos: SectionPos, census: &mut Census) {
        let corner = pos.corner();
        let Some(part) = pos.bounds().intersection(self.mesher.settings.area) else { return };
        let part = Bounds::new(part.min - corner, part.max - corner);
        if cells.palette().any(|block| !block.warnings.is_empty()) {
            cells.tally(part).for_each(|(block, count)| census.warnings.count(&block.warnings, count));
        }
        // Where two liquids meet, a wet neighbour does not always hide a wet cell.
        let mut liquids = cells.palette().filter_map(|block| Some(block.liquid.as_ref()?.liquid.number));
        let one_liquid = liquids.next().is_none_or(|first| liquids.all(|other| other == first));

        self.merger.start_section(corner - self.tile_origin);
        let inside = ((1 << part.size().x) - 1) << (part.min.x + 1);
        for y in part.min.y..=part.max.y {
            for z in part.min.z..=part.max.z {
                let row = cells.row(y, z);
                let around = [
                    cells.row(y - 1, z),
                    cells.row(y + 1, z),
                    cells.row(y, z - 1),
                    cells.row(y, z + 1),
                    row.shifted(-1),
                    row.shifted(1),
                ];
                let open = around.map(|other| !other.opaque());
                let exposed = open.iter().fold(0, |any, side| any | side);
                let submerged = around.iter().fold(around[Direction::Up as usize].wet(), |all, other| {
                    all & (other.wet() | other.opaque())
                });
                let surface = row.wet() & if one_liquid { !submerged } else { u32::MAX };

                census.blocks += u64::from(((row.opaque() | row.wet() | row.always()) & inside).count_ones());
                for bit in set_bits((row.opaque() & exposed | surface | row.always()) & inside) {
                    let cell = IVec3::new(bit as i32 - 1, y, z);
                    let block = cells.get(cell);
                    let site = Site { cells, block, cell, pos: block.anchor(corner + cell) };
                    self.block(site, open.iter().rev().fold(0, |sides, side| sides << 1 | side >> bit & 1));
                    let shows_liquid = surface >> bit & 1 == 1
                        && (self.mesher.settings.shows_held_liquid || !block.has_faces());
                    if let Some(filling) = block.liquid.as_ref().filter(|_| shows_liquid) {
                        self.liquid(Site { pos: corner + cell, ..site }, filling);
                    }
                }
            }
        }
    }

    pub(super) fn entity(&mut self, entity: EntityModel, chunk: Bounds, census: &mut Census) {
        census.warnings.count(&entity.warnings, 1);
        let Some(quads) = entity.quads else { return census.undrawn_entities += 1 };
        census.entities += 1;
        let block = entity.position.floor().as_ivec3();
        // A builtin may put its entity anywhere, but only the biomes nearby are at hand.
        let anchor = block.clamp(chunk.min, chunk.max);
        if self.mesher.is_separate_entity(&entity.id) {
            return self.cast.add_entity(entity.id, quads, entity.position, anchor, &mut self.blender);
        }
        self.merger.start_section(block - self.tile_origin);
        for face in quads.into_iter().map(|quad| Face::new(quad, None)) {
            let biome_color = face.biome.map_or(Srgb::WHITE, |kind| self.blender.color(kind, anchor));
            self.merger.add_alone(
                Shown { face: &face, biome_color, contact: Contact::None },
                entity.position.fract_gl().as_vec3(),
            );
        }
    }

    /// `open_sides` has a bit for each side whose neighbour is not an opaque cube.
    fn block(&mut self, site: Site, open_sides: u32) {
        let (block, vary) = (site.block, self.mesher.settings.vary);
        let shift = block
            .rules
            .scatter
            .filter(|_| vary)
            .map(|scatter| site.shift(scatter, self.mesher.bakery.style.raw));
        if let Some((figure, timing)) = block.figure.as_ref().zip(block.timing) {
            let pos = site.pos - block.rules.anchor.map_or(IVec3::ZERO, Direction::step);
            let instance = self.cast.add(Arc::clone(figure), [pos, site.pos], &mut self.blender);
            instance.shift = shift.unwrap_or_default();
            instance.phase = self.mesher.bakery.style.phase(timing, pos);
        }
        for faces in self.mesher.variant(block, site.pos) {
            for side in set_bits(open_sides).map(|side| Direction::ALL[side as usize]) {
                for face in &faces.cullable[side as usize] {
                    if let Some(contact) = site.meet(face, side, self.mesher.bakery.style.raw) {
                        self.show(site, face, contact, shift);
                    }
                }
            }
            for face in &faces.others {
                self.show(site, face, site.contact(face, self.mesher.bakery.style.raw), shift);
            }
        }
    }

    #[inline]
    fn show(&mut self, site: Site, face: &Face, contact: Contact, shift: Option<Vec3>) {
        let biome_color = face.biome.map_or(Srgb::WHITE, |kind| self.blender.color(kind, site.pos));
        let shown = Shown { face, biome_color, contact };
        match shift {
            Some(shift) => self.merger.add_alone(shown, site.cell.as_vec3() + shift),
            None => self.merger.add(shown, site.cell),
        }
    }

    fn liquid(&mut self, site: Site, filling: &LiquidLevel) {
        let mut heights = None;
        for side in Direction::ALL {
            let neighbour = site.neighbour(side);
            let is_walled =
                |block: &Baked, side: Direction| block.sides[side as usize].opaque == Footprint::FULL;
            // The top is below the top of its cell, so it shows even under a block.
            let is_hidden = side != Direction::Up
                && (is_walled(neighbour, side.opposite()) || is_walled(site.block, side));
            if is_hidden || site.height(side.step()).is_some() {
                continue;
            }
            let heights = *heights.get_or_insert_with(|| site.corner_heights());
            let flow = if side == Direction::Up { site.flow() } else { Vec2::ZERO };
            let faces = self.liquid_faces(
                &filling.liquid,
                LiquidFace { side, heights, flow, against_overlay: neighbour.rules.shows_liquid_overlay },
            );
            faces.iter().for_each(|face| self.show(site, face, Contact::None, None));
        }
    }

    /// The face, and its texture's overlay if it has one.
    fn liquid_faces(&mut self, liquid: &Liquid, face: LiquidFace) -> Rc<[Face]> {
        let key = (
            liquid.number,
            face.side,
            face.against_overlay,
            face.heights.map(f32::to_bits),
            face.flow.to_array().map(f32::to_bits),
        );
        let inset = if self.mesher.bakery.style.raw { 0.0 } else { GAP };
        let make = || {
            let (base, over) = (liquid.quad(face, inset), liquid.quad(face, inset - GAP / 2.0));
            let overlay = self.mesher.bakery.models.overlay(&over, &mut self.blender.notes);
            std::iter::once(base).chain(overlay).map(|quad| Face::new(quad, None)).collect()
        };
        Rc::clone(self.liquid_faces.entry(key).or_insert_with(make))
    }
}

impl Mesher<'_> {
    /// The faces of each of a block's parts, as the game picks them at `anchor`.
    #[inline]
    pub(super) fn variant<'a>(
        &'a self,
        block: &'a Baked,
        anchor: BlockPos,
    ) -> impl Iterator<Item = &'a Faces> {
        let draw = move |total_weight| {
            let seed = random::seed(anchor);
            let seed = if block.is_multipart { random::multipart_seed(seed) } else { seed };
            if self.settings.vary { self.bakery.models.pick_rule.pick(seed, total_weight) } else { 0 }
        };
        block.parts.iter().map(move |part| part.pick(draw))
    }
}

impl Site<'_> {
    fn neighbour(&self, side: Direction) -> &Baked {
        self.cells.get(self.cell + side.step())
    }

    /// What becomes of a face that the neighbour on `side` can hide. `None` if it is hidden.
    #[inline]
    fn meet(&self, face: &Face, side: Direction, raw: bool) -> Option<Contact> {
        let neighbour = self.neighbour(side);
        if neighbour.parts.is_empty() {
            return Some(Contact::None);
        }
        let (own, theirs) = (&self.block.sides[side as usize], &neighbour.sides[side.opposite() as usize]);
        let wall = face.wall.as_ref().filter(|wall| wall.side == side && !wall.touched.is_empty());
        let needed = wall.map_or(Footprint::FULL, |wall| wall.touched);
        let is_kin = self.block.rules.culling == neighbour.rules.culling;
        match self.block.rules.culling {
            _ if theirs.opaque.covers(needed) => None,
            Culling::OwnKind(_) | Culling::SeeThrough if is_kin && theirs.covered.covers(needed) => None,
            Culling::Leaves(_)
                if is_kin
                    && !raw
                    && wall.is_some()
                    && own.covered.intersection(theirs.covered) == Footprint::FULL =>
            {
                side.is_positive().then_some(Contact::Shared)
            }
            _ => Some(self.contact(face, raw)),
        }
    }

    /// Of two faces in one wall, that of an opaque cube stays where it is.
    fn contact(&self, face: &Face, raw: bool) -> Contact {
        let Some(wall) = face.wall.as_ref().filter(|_| !raw && !self.block.class.opaque) else {
            return Contact::None;
        };
        let theirs = self.neighbour(wall.side).sides[wall.side.opposite() as usize].touched;
        if theirs.intersection(wall.touched).is_empty() { Contact::None } else { Contact::Inset }
    }

    /// A plant's offset. Two on a diagonal can slide into one plane, and then one steps aside.
    fn shift(&self, scatter: Scatter, raw: bool) -> Vec3 {
        let own = scatter.at(self.pos);
        let shares_plane = |step: IVec3| {
            let apart = |theirs: Scatter| theirs.at(self.pos + step) - own;
            self.cells
                .get(self.cell + step)
                .rules
                .scatter
                .map(apart)
                .is_some_and(|apart| apart.cross(step.as_vec3()).y.abs() < GAP)
        };
        let diagonals = [[1, 0, 1], [1, 0, -1], [-1, 0, 1], [-1, 0, -1]].map(IVec3::from);
        let steps_aside = !raw && self.pos.x & 1 == 1 && diagonals.into_iter().any(shares_plane);
        if steps_aside { own + Vec3::X * 1.5 * GAP } else { own }
    }
}

impl Surroundings for Site<'_> {
    fn height(&self, offset: IVec3) -> Option<f32> {
        let (own, theirs) =
            (self.block.liquid.as_ref()?, self.cells.get(self.cell + offset).liquid.as_ref()?);
        (own.liquid.number == theirs.liquid.number).then_some(theirs.height)
    }

    fn holds_level(&self, offset: IVec3) -> bool {
        self.cells.get(self.cell + offset).holds_liquid_level
    }

    fn blocks_flow(&self, offset: IVec3) -> bool {
        self.cells.get(self.cell + offset).blocks_flow
    }
}

/// The positions of the set bits, lowest first.
fn set_bits(mut bits: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(lowest)
    })
}
