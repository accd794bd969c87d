//! Baking: all the work on a block's model that does not depend on its neighbours.

use std::sync::Arc;

use super::coincident::{self, GAP, Member};
use super::face::{Face, Wall};
use super::figure::Figure;
use super::footprint::Footprint;
use super::layers;
use crate::diagnostics::Warnings;
use crate::game::{BlockPos, Direction};
use crate::model::{BlockModel, Weighted, Culling, LiquidLevel, Models, Quad, Timing, BlockRules, Varies};
use crate::texture::Opacity;

#[derive(Default)]
pub(super) struct Baked {
    pub(super) parts: Vec<Weighted<Faces>>,
    pub(super) is_multipart: bool,
    /// The faces that move, which `parts` leaves out.
    pub(super) figure: Option<Arc<Figure>>,
    /// If the block is animated, even if only a still was wanted.
    pub(super) timing: Option<Timing>,
    pub(super) rules: BlockRules,
    pub(super) liquid: Option<LiquidLevel>,
    pub(super) sides: [Side; 6],
    pub(super) class: Class,
    /// Whether liquids flow round it.
    pub(super) blocks_flow: bool,
    /// Whether a liquid's surface stays level beside it.
    pub(super) holds_liquid_level: bool,
    /// When a block of this state must be baked for itself.
    pub(super) varies: Varies,
    pub(super) warnings: Warnings,
}

impl Baked {
    /// Where the block at `pos` takes its variant and biome colour from.
    pub(super) fn anchor(&self, pos: BlockPos) -> BlockPos {
        self.rules.anchor.map_or(pos, |side| pos + side.step())
    }

    pub(super) fn has_faces(&self) -> bool {
        !self.parts.is_empty() || self.figure.is_some()
    }

    /// What stays in the cell when the block is drawn apart: its water, and its place in the count.
    pub(super) fn remainder(&self) -> Self {
        let class = Class { opaque: false, wet: self.class.wet, always: true };
        let Self { blocks_flow, holds_liquid_level, .. } = *self;
        let (liquid, warnings) = (self.liquid.clone(), self.warnings.clone());
        Self { class, liquid, warnings, blocks_flow, holds_liquid_level, ..Self::default() }
    }
}

/// What the scan for visible blocks needs to know. Air is none of these.
#[derive(Clone, Copy, Default)]
pub(super) struct Class {
    /// It hides all that it touches.
    pub(super) opaque: bool,
    pub(super) wet: bool,
    /// It must be visited even if it is buried.
    pub(super) always: bool,
}

#[derive(Default)]
pub(super) struct Faces {
    /// By the side whose neighbour can hide them.
    pub(super) cullable: [Vec<Face>; 6],
    pub(super) others: Vec<Face>,
}

impl Faces {
    pub(super) fn all(&self) -> impl Iterator<Item = &Face> {
        self.cullable.iter().flatten().chain(&self.others)
    }
}

/// What a block presents to one neighbour.
#[derive(Clone, Copy, Default)]
pub(super) struct Side {
    /// Covered by opaque faces, whichever variant is picked.
    pub(super) opaque: Footprint,
    /// Covered by any faces, whichever variant is picked.
    pub(super) covered: Footprint,
    /// Reached by a face of some variant.
    pub(super) touched: Footprint,
}

#[derive(Clone, Copy)]
pub(super) struct Oven<'a> {
    pub(super) models: &'a Models,
    pub(super) raw: bool,
}

impl Oven<'_> {
    pub(super) fn bake(self, model: BlockModel) -> Baked {
        let BlockModel { shape, mut rules, liquid, varies, mut warnings } = model;
        let mut parts = shape.parts;
        parts
            .iter_mut()
            .flat_map(Weighted::variants_mut)
            .for_each(|quads| quads.retain(|quad| self.shows(quad)));
        parts.retain(|choice| choice.variants().any(|quads| !quads.is_empty()));
        rules.keeps_faces |= shape.timing.is_some();

        // A block that moves or stands off centre cannot be trusted to cover anything.
        let is_steady = rules.scatter.is_none() && shape.timing.is_none();
        let is_seen_through = matches!(rules.culling, Culling::Leaves(_) | Culling::SeeThrough);
        let sides = sides(&parts).map(|side| Side {
            opaque: if is_steady && !is_seen_through { side.opaque } else { Footprint::default() },
            covered: if is_steady { side.covered } else { Footprint::default() },
            ..side
        });
        if shape.timing.is_none() && !self.raw {
            coincident::draw_back(parts.iter_mut().flat_map(Weighted::variants_mut).flatten().collect());
        }
        let parts = self.faces(parts, &rules, liquid.is_some(), &mut warnings);
        let opaque = sides.iter().all(|side| side.opaque == Footprint::FULL);
        let is_plain = match opaque {
            true => parts.iter().flat_map(Weighted::variants).all(|faces| faces.others.is_empty()),
            false => liquid.is_some() && parts.is_empty(),
        };
        let is_cube = sides.iter().all(|side| side.covered == Footprint::FULL);
        let blocks_flow = rules.blocks_flow.unwrap_or(is_cube);
        Baked {
            class: Class { opaque, wet: liquid.is_some(), always: !is_plain },
            blocks_flow,
            holds_liquid_level: blocks_flow || rules.holds_liquid_level,
            is_multipart: shape.is_multipart,
            timing: shape.timing,
            figure: None,
            parts,
            rules,
            liquid,
            sides,
            varies,
            warnings,
        }
    }

    /// The quads to draw for something that stands in no cell, such as an entity.
    pub(super) fn loose(self, mut quads: Vec<Quad>, warnings: &mut Warnings) -> Vec<Quad> {
        quads.retain(|quad| self.shows(quad));
        let members = quads.into_iter().map(|quad| Member::new(quad, (0, 0)));
        self.parted(members.collect(), warnings).into_iter().map(Member::lifted).collect()
    }

    fn shows(self, quad: &Quad) -> bool {
        quad.is_drawable()
            && (self.raw || quad.material.texture.overlay.is_some() || quad.opacity() != Opacity::Clear)
    }

    /// Adds the textures' overlays, and parts whatever coincides.
    fn parted(self, mut members: Vec<Member>, warnings: &mut Warnings) -> Vec<Member> {
        let lift = if self.raw { GAP } else { 0.0 };
        let overlay = |member: &Member| {
            Some(Member { lift, ..Member::new(self.models.overlay(&member.quad, warnings)?, member.origin) })
        };
        let overlays: Vec<_> = members.iter().filter_map(overlay).collect();
        members.extend(overlays.into_iter().filter(|member| self.shows(&member.quad)));
        if self.raw { members } else { layers::finish(coincident::part(members)) }
    }

    /// Sorts quads by what can hide them.
    fn faces(
        self,
        mut parts: Vec<Weighted<Vec<Quad>>>,
        rules: &BlockRules,
        is_wet: bool,
        warnings: &mut Warnings,
    ) -> Vec<Weighted<Faces>> {
        let mut members = Vec::new();
        for (part, choice) in parts.iter_mut().enumerate() {
            for (option, quads) in choice.variants_mut().enumerate() {
                members.extend(quads.drain(..).map(|quad| Member::new(quad, (part, option))));
            }
        }
        let mut parts: Vec<_> = parts.into_iter().map(|choice| choice.map(|_| Faces::default())).collect();
        for mut member in self.parted(members, warnings) {
            let (quad, (part, option)) = (&member.quad, member.origin);
            // A block that stands off centre leaves its side walls.
            let wall = Wall::of(quad).filter(|wall| rules.scatter.is_none() || wall.side.axis() == 1);
            // A face against an opaque neighbour cannot be seen, whether or not its model says so.
            let unseen = wall.filter(|wall| {
                wall.is_outer && !quad.material.double_sided && !self.raw && rules.scatter.is_none()
            });
            let side = quad.cull.or(unseen.map(|wall| wall.side)).filter(|_| !rules.keeps_faces);
            if is_wet && member.lift > 0.0 && wall.is_some_and(|wall| !wall.is_outer) {
                member.lift += GAP; // It would land on the liquid's face.
            }
            let faces = parts[part].variant_mut(option);
            side.map_or(&mut faces.others, |side| &mut faces.cullable[side as usize])
                .push(Face::new(member.lifted(), wall));
        }
        parts
    }
}

fn sides(parts: &[Weighted<Vec<Quad>>]) -> [Side; 6] {
    let combine = |a: [Side; 6], b: [Side; 6], cover: fn(Footprint, Footprint) -> Footprint| {
        Direction::ALL.map(|side| (a[side as usize], b[side as usize])).map(|(a, b)| Side {
            opaque: cover(a.opaque, b.opaque),
            covered: cover(a.covered, b.covered),
            touched: a.touched.union(b.touched),
        })
    };
    let of_part = |choice: &Weighted<Vec<Quad>>| {
        choice.variants().map(|quads| sides_of(quads)).reduce(|a, b| combine(a, b, Footprint::intersection))
    };
    parts.iter().filter_map(of_part).fold(Default::default(), |a, b| combine(a, b, Footprint::union))
}

fn sides_of(quads: &[Quad]) -> [Side; 6] {
    let mut sides = [Side::default(); 6];
    for (quad, wall) in quads.iter().filter_map(|quad| Some((quad, Wall::of(quad)?))) {
        let side = &mut sides[wall.side as usize];
        side.touched = side.touched.union(wall.touched);
        if wall.is_outer {
            let covered = Footprint::covered(wall.side, &quad.corners, quad.area_vector().length());
            side.covered = side.covered.union(covered);
            if quad.opacity() == Opacity::Opaque {
                side.opaque = side.opaque.union(covered);
            }
        }
    }
    sides
}
