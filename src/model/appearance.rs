//! Hashes of how blocks and items look, by which two stacks of packs can be compared.

use std::hash::{Hash, Hasher};

use glam::Vec2;
use xxhash_rust::xxh3::Xxh3Default;

use super::job::Job;
use super::{Weighted, LiquidFace, Models, Quad};
use crate::diagnostics::Warnings;
use crate::expr::Fuel;
use crate::game::{BiomeId, BlockPos, BlockState, Compound, Direction, Id};
use crate::scene::Scene;
use crate::script::Place;

impl Models {
    pub(crate) fn block_appearance(&self, state: &BlockState) -> u64 {
        let mut quads = Vec::new();
        for (pos, half) in self.whole(state) {
            let model = self.block(&half, None, Some(Place { scene: &Scene::empty(), pos }), 0.0);
            quads.extend(model.shape.parts.iter().flat_map(Weighted::variants).flatten().cloned());
            if let Some(filling) = model.liquid.filter(|_| model.shape.parts.is_empty()) {
                let face =
                    |side| LiquidFace { side, heights: [1.0; 4], flow: Vec2::ZERO, against_overlay: false };
                quads.extend(Direction::ALL.map(|side| filling.liquid.quad(face(side), 0.0)));
            }
        }
        self.hash_quads(&quads)
    }

    pub(crate) fn item_appearance(&self, item: &Id) -> u64 {
        let fuel = Fuel::full();
        let mut job = Job::new(self, None, &fuel);
        self.hash_quads(
            &["none", "gui"].map(|context| job.item(item, &Compound::default(), context)).concat(),
        )
    }

    fn hash_quads(&self, quads: &[Quad]) -> u64 {
        let mut hasher = Xxh3Default::new();
        let overlays: Vec<_> =
            quads.iter().filter_map(|quad| self.overlay(quad, &mut Warnings::default())).collect();
        let mut previous_material = None;
        for quad in quads.iter().chain(&overlays) {
            hasher.write(bytemuck::cast_slice(&quad.corners.map(|corner| corner.to_array())));
            hasher.write(bytemuck::cast_slice(&quad.uvs.map(|uv| uv.to_array())));
            let biome_color =
                quad.tint.biome.map(|kind| self.biome_colors.color(BiomeId::PLAINS, kind).at(BlockPos::ZERO));
            (&quad.material, quad.tint.color.srgb(), biome_color).hash(&mut hasher);
            if previous_material.replace(&quad.material) != Some(&quad.material) {
                let texture = &quad.material.texture;
                (texture.frames(), texture.flipbook.as_ref().map(|flipbook| &flipbook.keys))
                    .hash(&mut hasher);
            }
        }
        hasher.finish()
    }
}
