//! Vertices, indices and other accessors. The primitives that are plain quads share one index
//! buffer.

use std::io;

use glam::{Vec2, Vec3, Vec3A};

use super::Document;
use super::body::Body;
use super::schema::{self, Accessor, Attributes, BufferView, MorphTarget, Sparse, SparsePart, push};
use crate::mesh::{Finish, Polygon, Primitive};
use crate::output::library::Picture;

/// The index buffer is written last, when its length is known, but its view is the first.
const INDEX_VIEW: usize = 0;

impl Document {
    pub(super) fn primitive(
        &mut self,
        primitive: &Primitive,
        targets: &[Vec<Vec3>],
        picture: Picture,
        material: usize,
    ) -> io::Result<schema::Primitive> {
        let has_colors = primitive.surface.finish == Finish::VertexColors;
        let strip_rows = picture.rows(&primitive.surface.material.texture);
        let attributes = if self.settings.compress {
            self.compressed_vertices(
                &primitive.polygons().map(|polygon| in_strip(polygon, strip_rows)).collect::<Vec<_>>(),
                has_colors,
            )?
        } else {
            self.interleaved_vertices(primitive, strip_rows, has_colors)?
        };
        let indices = self.indices(primitive)?;
        let target = |shifts: &Vec<Vec3>| {
            let numbers: Vec<_> = shifts.iter().flat_map(Vec3::to_array).collect();
            Ok(MorphTarget { position: self.floats(&numbers, 3, Some(schema::ARRAY_BUFFER))? })
        };
        Ok(schema::Primitive {
            attributes,
            indices,
            material,
            targets: targets.iter().map(target).collect::<io::Result<_>>()?,
        })
    }

    fn interleaved_vertices(
        &mut self,
        primitive: &Primitive,
        strip_rows: usize,
        has_colors: bool,
    ) -> io::Result<Attributes> {
        let (mut min, mut max) = (Vec3A::MAX, Vec3A::MIN);
        let view = self.body.view(|body| {
            for batch in &primitive.batches {
                for polygon in batch.polygons() {
                    let ([a, b, c, d], polygon) =
                        (polygon.corners.map(Vec3A::from), in_strip(polygon, strip_rows));
                    (min, max) = (min.min(a.min(b).min(c.min(d))), max.max(a.max(b).max(c.max(d))));
                    if has_colors { append::<10>(body, &polygon) } else { append::<8>(body, &polygon) }
                }
                body.drain_if_full()?;
            }
            Ok(())
        })?;
        let view = BufferView {
            byte_stride: Some(if has_colors { 40 } else { 32 }),
            target: Some(schema::ARRAY_BUFFER),
            ..view
        };
        let (buffer_view, count) = (Some(push(&mut self.root.buffer_views, view)), primitive.vertex_count());
        let floats = |byte_offset, shape| Accessor {
            buffer_view,
            byte_offset,
            shape,
            component_type: schema::FLOAT,
            count,
            ..Accessor::default()
        };
        let mut add = |accessor| push(&mut self.root.accessors, accessor);
        Ok(Attributes {
            position: add(Accessor {
                min: min.to_array().into(),
                max: max.to_array().into(),
                ..floats(0, "VEC3")
            }),
            normal: add(floats(12, "VEC3")),
            texcoord_0: add(floats(24, "VEC2")),
            color_0: has_colors.then(|| {
                add(Accessor {
                    component_type: schema::UNSIGNED_SHORT,
                    normalized: true,
                    ..floats(32, "VEC4")
                })
            }),
        })
    }

    fn indices(&mut self, primitive: &Primitive) -> io::Result<usize> {
        let mut accessor = Accessor {
            buffer_view: Some(INDEX_VIEW),
            shape: "SCALAR",
            count: 3 * primitive.triangle_count(),
            ..Accessor::default()
        };
        if primitive.vertex_count() > 4 * primitive.polygon_count() {
            let (view, component_type) = self.index_view(&primitive.indices(), primitive.vertex_count())?;
            accessor.buffer_view = Some(push(&mut self.root.buffer_views, view));
            accessor.component_type = component_type;
        }
        Ok(push(&mut self.root.accessors, accessor))
    }

    /// Writes indices in 16 bits if they fit. Returns their view and their component type.
    fn index_view(&mut self, indices: &[u32], vertex_count: usize) -> io::Result<(BufferView, u32)> {
        // The highest 16-bit index is reserved.
        let is_short = vertex_count <= 0xFFFF;
        let view = match (self.settings.compress, is_short) {
            (true, _) => self.compressed_indices(indices, if is_short { 2 } else { 4 }),
            (false, true) => {
                self.body.view_of(indices.iter().flat_map(|&index| (index as u16).to_le_bytes()))
            }
            (false, false) => self.body.view_of(indices.iter().flat_map(|index| index.to_le_bytes())),
        };
        let component_type = if is_short { schema::UNSIGNED_SHORT } else { schema::UNSIGNED_INT };
        Ok((BufferView { target: Some(schema::ELEMENT_ARRAY_BUFFER), ..view? }, component_type))
    }

    /// Writes the shared indices: as many as the largest primitive of plain quads needs.
    pub(super) fn write_quad_indices(&mut self) -> io::Result<()> {
        let is_user = |accessor: &Accessor| accessor.buffer_view == Some(INDEX_VIEW);
        let users = self.root.accessors.iter().filter(|accessor| is_user(accessor));
        // A view cannot be empty.
        let quads = users.map(|accessor| accessor.count / 6).max().unwrap_or(1);
        let of_quad = |quad: u32| [0, 1, 2, 0, 2, 3].map(|corner| 4 * quad + corner);
        let indices: Vec<_> = (0..quads as u32).flat_map(of_quad).collect();
        let (view, component_type) = self.index_view(&indices, 4 * quads)?;
        self.root.buffer_views[INDEX_VIEW] = view;
        for accessor in self.root.accessors.iter_mut().filter(|accessor| is_user(accessor)) {
            accessor.component_type = component_type;
        }
        Ok(())
    }

    /// An accessor of items that are `width` numbers each, with its bounds.
    pub(super) fn floats(&mut self, numbers: &[f32], width: usize, target: Option<u32>) -> io::Result<usize> {
        let view = BufferView {
            target,
            ..self.body.view_of(numbers.iter().flat_map(|number| number.to_le_bytes()))?
        };
        let bound = |pick: fn(f32, f32) -> f32| {
            (0..width)
                .filter_map(|column| numbers.iter().copied().skip(column).step_by(width).reduce(pick))
                .collect()
        };
        let accessor = Accessor {
            buffer_view: Some(push(&mut self.root.buffer_views, view)),
            component_type: schema::FLOAT,
            count: numbers.len() / width,
            shape: ["SCALAR", "VEC2", "VEC3", "VEC4"][width - 1],
            min: bound(f32::min),
            max: bound(f32::max),
            ..Accessor::default()
        };
        Ok(push(&mut self.root.accessors, accessor))
    }

    /// An accessor of `count` floats, which are 1 at `places` and 0 elsewhere.
    pub(super) fn ones(&mut self, places: &[usize], count: usize) -> io::Result<usize> {
        let mut accessor =
            Accessor { component_type: schema::FLOAT, count, shape: "SCALAR", ..Accessor::default() };
        if !places.is_empty() {
            let indices = self.body.view_of(places.iter().flat_map(|&place| (place as u32).to_le_bytes()))?;
            let values = self.body.view_of(places.iter().flat_map(|_| 1_f32.to_le_bytes()))?;
            let mut part = |view, component_type| SparsePart {
                buffer_view: push(&mut self.root.buffer_views, view),
                component_type,
            };
            accessor.sparse = Some(Box::new(Sparse {
                count: places.len(),
                indices: part(indices, Some(schema::UNSIGNED_INT)),
                values: part(values, None),
            }));
        }
        Ok(push(&mut self.root.accessors, accessor))
    }
}

/// With UVs for a strip that is `rows` frames tall.
#[inline(always)]
fn in_strip(polygon: Polygon, rows: usize) -> Polygon {
    if rows == 1 {
        polygon
    } else {
        Polygon { uvs: from_first_row(polygon.uvs).map(|uv| uv.with_y(uv.y / rows as f32)), ..polygon }
    }
}

/// Moves UVs by whole repeats, so that they start in the first row of a strip.
pub(super) fn from_first_row(uvs: [Vec2; 4]) -> [Vec2; 4] {
    let top = uvs.iter().fold(f32::MAX, |top, uv| top.min(uv.y));
    uvs.map(|uv| uv - Vec2::Y * (top + 0.001).floor())
}

/// Appends the first `WORDS` four-byte words of each vertex: 8 without its colour, or 10 with.
#[inline(always)]
fn append<const WORDS: usize>(body: &mut Body, polygon: &Polygon) {
    let [red, green, blue] = polygon.color.to_u16().map(u32::from);
    let (color, normal) = ([red | green << 16, blue | 0xFFFF << 16].map(f32::from_bits), polygon.normal);
    let vertex = |at: Vec3, uv: Vec2| -> [u32; WORDS] {
        let words = [at.x, at.y, at.z, normal.x, normal.y, normal.z, uv.x, uv.y, color[0], color[1]];
        std::array::from_fn(|word| words[word].to_bits().to_le())
    };
    let corners: [_; 4] = std::array::from_fn(|corner| vertex(polygon.corners[corner], polygon.uvs[corner]));
    body.pending.extend_from_slice(bytemuck::cast_slice(corners.as_flattened()));
    if !polygon.edge_vertices.is_empty() {
        polygon.for_each_edge_vertex(|at, uv| {
            body.pending.extend_from_slice(bytemuck::cast_slice(&vertex(at, uv)))
        });
    }
}
