//! What the mesher makes. A tile stores each distinct shape once, with the places where it is
//! stamped: a sixth of the size of the vertices, which are made only as they are written.

use std::collections::BTreeMap;

use glam::Vec3;

use super::Instance;
use super::junctions::Shell;
use super::polygon::{EdgeVertices, Polygon};
use crate::diagnostics::Warnings;
use crate::game::{BlockPos, LinearRgb, Srgb};
use crate::model::Material;

pub(crate) struct Tile {
    /// Positions in the tile are relative to this.
    pub(crate) origin: BlockPos,
    /// In order of their surfaces.
    pub(crate) primitives: Vec<Primitive>,
    pub(crate) instances: Vec<Instance>,
    pub(crate) census: Census,
}

/// The part of a tile that one chunk gives.
#[derive(Default)]
pub(super) struct Piece {
    pub(super) batches: Vec<(Surface, Batch)>,
    pub(super) instances: Vec<Instance>,
    pub(super) census: Census,
}

impl Tile {
    pub(crate) fn name(&self) -> String {
        format!("tile_{}_{}", self.origin.x, self.origin.z)
    }

    pub(super) fn assemble(origin: BlockPos, pieces: Vec<Piece>) -> Self {
        let (mut by_surface, mut census) = (BTreeMap::<_, Vec<_>>::new(), Census::default());
        let mut instances = Vec::new();
        for piece in pieces {
            instances.extend(piece.instances);
            census.add(&piece.census);
            piece
                .batches
                .into_iter()
                .for_each(|(surface, batch)| by_surface.entry(surface).or_default().push(batch));
        }
        let primitives =
            by_surface.into_iter().map(|(surface, batches)| Primitive { surface, batches }).collect();
        Self { origin, primitives, instances, census }
    }
}

/// What was met while meshing.
#[derive(Default)]
pub(crate) struct Census {
    pub(crate) blocks: u64,
    pub(crate) entities: u64,
    pub(crate) triangles: u64,
    /// Entities that have no model.
    pub(crate) undrawn_entities: u64,
    pub(crate) unfinished_chunks: u64,
    pub(crate) warnings: Warnings,
    /// Warnings that count once, however often they are met.
    pub(crate) notes: Warnings,
}

impl Census {
    pub(crate) fn add(&mut self, other: &Self) {
        self.blocks += other.blocks;
        self.entities += other.entities;
        self.triangles += other.triangles;
        self.undrawn_entities += other.undrawn_entities;
        self.unfinished_chunks += other.unfinished_chunks;
        self.warnings.count(&other.warnings, 1);
        self.notes.note_all(&other.notes);
    }
}

/// What one material of the output needs to know.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Surface {
    pub(crate) material: Material,
    pub(crate) finish: Finish,
    /// The tint of its glow, which in glTF takes no notice of vertex colours.
    glow_tint: Srgb,
}

impl Surface {
    /// For a face whose tint is `color`, times `biome_color` if it has one.
    pub(super) fn new(
        material: Material,
        color: LinearRgb,
        biome_color: Option<Srgb>,
        bakes_tints: bool,
    ) -> Self {
        let tint = || biome_color.map_or(color, |biome| color * biome.linear()).srgb();
        let (finish, glow_tint) = match (biome_color, color) {
            (None, LinearRgb::WHITE) => (Finish::Untinted, Srgb::WHITE),
            _ if bakes_tints => (Finish::Baked(tint()), Srgb::WHITE),
            _ => (Finish::VertexColors, if material.emission > 0 { tint() } else { Srgb::WHITE }),
        };
        Self { material, finish, glow_tint }
    }

    /// What its texture is multiplied by to give the light that it emits.
    pub(crate) fn glow(&self) -> [f32; 3] {
        self.glow_tint.linear().0.map(|level| level * f32::from(self.material.emission) / 15.0)
    }
}

/// How a surface gets its tint.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Finish {
    Untinted,
    VertexColors,
    /// The colour is multiplied into a copy of the texture.
    Baked(Srgb),
}

/// All of a tile's quads that have one surface.
pub(crate) struct Primitive {
    pub(crate) surface: Surface,
    pub(crate) batches: Vec<Batch>,
}

impl Primitive {
    pub(crate) fn polygons(&self) -> impl Iterator<Item = Polygon> {
        self.batches.iter().flat_map(Batch::polygons)
    }

    pub(crate) fn polygon_count(&self) -> usize {
        self.batches.iter().map(Batch::len).sum()
    }

    pub(crate) fn vertex_count(&self) -> usize {
        self.batches.iter().map(Batch::vertex_count).sum()
    }

    /// Three for each triangle, into the vertices of all the polygons in order.
    pub(crate) fn indices(&self) -> Vec<u32> {
        let mut indices = Vec::with_capacity(3 * self.triangle_count());
        let mut first = 0;
        for stamp in self.batches.iter().flat_map(|batch| &batch.stamps) {
            stamp
                .edge_vertices
                .for_each_triangle(|triangle| indices.extend(triangle.map(|vertex| first + vertex)));
            first += 4 + stamp.edge_vertices.count() as u32;
        }
        indices
    }

    pub(crate) fn triangle_count(&self) -> usize {
        self.vertex_count() - 2 * self.polygon_count()
    }
}

#[derive(Default)]
pub(crate) struct Batch {
    pub(super) shapes: Vec<Shape>,
    pub(super) stamps: Vec<Stamp>,
    /// How many vertices the stamps have beyond their corners.
    pub(super) edge_vertices: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub(super) polygon: Polygon,
    pub(super) shell: Option<Shell>,
}

pub(super) struct Stamp {
    pub(super) shape: u32,
    pub(super) at: Vec3,
    /// How many more times the shape repeats, from its first corner to its second and to its fourth.
    pub(super) extra: [u8; 2],
    pub(super) biome_color: Srgb,
    pub(super) edge_vertices: EdgeVertices,
}

impl Stamp {
    pub(super) fn new(shape: u32, at: Vec3, biome_color: Srgb) -> Self {
        Self { shape, at, extra: [0; 2], biome_color, edge_vertices: EdgeVertices::default() }
    }

    #[inline]
    pub(super) fn corners(&self, shape: &Shape) -> [Vec3; 4] {
        stretch(shape.polygon.corners, self.extra.map(f32::from)).map(|corner| corner + self.at)
    }
}

impl Batch {
    /// Each polygon once, where it is, with its biome's colour.
    pub(super) fn of(polygons: impl Iterator<Item = (Polygon, Srgb)>) -> Self {
        let stamped = (0..).zip(polygons).map(|(shape, (polygon, biome_color))| {
            (Shape { polygon, shell: None }, Stamp::new(shape, Vec3::ZERO, biome_color))
        });
        let (shapes, stamps) = stamped.unzip();
        Self { shapes, stamps, edge_vertices: 0 }
    }

    pub(crate) fn len(&self) -> usize {
        self.stamps.len()
    }

    pub(crate) fn vertex_count(&self) -> usize {
        4 * self.len() + self.edge_vertices
    }

    #[inline]
    pub(crate) fn polygons(&self) -> impl Iterator<Item = Polygon> {
        self.stamps.iter().map(|stamp| {
            let whole_shape = &self.shapes[stamp.shape as usize];
            let shape = &whole_shape.polygon;
            Polygon {
                corners: stamp.corners(whole_shape),
                uvs: stretch(shape.uvs, stamp.extra.map(f32::from)),
                edge_vertices: stamp.edge_vertices,
                normal: shape.normal,
                color: if stamp.biome_color == Srgb::WHITE {
                    shape.color
                } else {
                    shape.color * stamp.biome_color.linear()
                },
            }
        })
    }
}

fn stretch<V>([a, b, c, d]: [V; 4], [wider, deeper]: [f32; 2]) -> [V; 4]
where
    V: Copy + std::ops::Add<Output = V> + std::ops::Sub<Output = V> + std::ops::Mul<f32, Output = V>,
{
    let (across, along) = ((b - a) * wider, (d - a) * deeper);
    [a, b + across, c + across + along, d + along]
}
