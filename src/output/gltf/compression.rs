//! Quantized vertices under `EXT_meshopt_compression`.
//!
//! Sixteen bits cannot hold both a tile's height and the gaps that part its faces. So positions and
//! UVs stay floats, stored as integers with an exponent: the coarsest that loses nothing, for most
//! primitives whole blocks.

use std::io;

use super::Document;
use super::schema::{self, Accessor, Attributes, BufferView, Meshopt, ViewExtensions, push};
use crate::mesh::Polygon;

/// The finest steps are 2⁻¹² blocks, and 2⁻¹⁸ of a texture, which may be a strip of 8,192 rows.
const MAX_BITS: [i32; 5] = [12, 12, 12, 14, 18];
/// The buffer that readers decompress into. It is declared, but not stored.
const FALLBACK_BUFFER: usize = 1;

impl Document {
    pub(super) fn compressed_vertices(
        &mut self,
        polygons: &[Polygon],
        has_colors: bool,
    ) -> io::Result<Attributes> {
        let (mut vertices, mut normals, mut colors) = (Vec::new(), Vec::new(), Vec::new());
        for polygon in polygons {
            polygon.for_each_vertex(|at, uv| vertices.push([at.x, at.y, at.z, uv.x, uv.y]));
            let normal = (polygon.normal * 127.0).round().extend(0.0).to_array().map(|part| part as i8);
            normals.resize(vertices.len(), normal);
            if has_colors {
                let [red, green, blue] = polygon.color.to_u16().map(u16::to_le);
                colors.resize(vertices.len(), [red, green, blue, u16::MAX]);
            }
        }
        let bits: [i32; 5] = std::array::from_fn(|column| quantize(&mut vertices, column));
        let encode =
            |number: f32, bits: i32| ((number * 2_f32.powi(bits)) as i32 & 0xFF_FFFF | -bits << 24).to_le();
        let words: Vec<[i32; 5]> = vertices
            .iter()
            .map(|vertex| std::array::from_fn(|column| encode(vertex[column], bits[column])))
            .collect();
        let places = self.attribute_view(&words, "EXPONENTIAL")?;

        let (normals, colors) = (
            self.attribute_view(&normals, "NONE")?,
            has_colors.then(|| self.attribute_view(&colors, "NONE")).transpose()?,
        );

        let accessor = |view, component_type, shape| Accessor {
            buffer_view: Some(view),
            component_type,
            normalized: component_type != schema::FLOAT,
            count: vertices.len(),
            shape,
            ..Accessor::default()
        };
        let bound = |pick: fn(f32, f32) -> f32| {
            (0..3).filter_map(|column| vertices.iter().map(|vertex| vertex[column]).reduce(pick)).collect()
        };
        let mut add = |accessor| push(&mut self.root.accessors, accessor);
        Ok(Attributes {
            position: add(Accessor {
                min: bound(f32::min),
                max: bound(f32::max),
                ..accessor(places, schema::FLOAT, "VEC3")
            }),
            normal: add(accessor(normals, schema::BYTE, "VEC3")),
            texcoord_0: add(Accessor { byte_offset: 12, ..accessor(places, schema::FLOAT, "VEC2") }),
            color_0: colors.map(|colors| add(accessor(colors, schema::UNSIGNED_SHORT, "VEC4"))),
        })
    }

    pub(super) fn compressed_indices(&mut self, indices: &[u32], width: usize) -> io::Result<BufferView> {
        let bytes = meshopt::encode_index_buffer(indices, indices.len()).map_err(io::Error::other)?;
        self.compressed_view(bytes, indices.len(), width, "TRIANGLES", "NONE")
    }

    fn attribute_view<T>(&mut self, items: &[T], filter: &'static str) -> io::Result<usize> {
        // The extension knows only version 0 of the encoding.
        let bytes = meshopt::encode_vertex_buffer_level(items, 2, Some(0)).map_err(io::Error::other)?;
        let view = self.compressed_view(bytes, items.len(), size_of::<T>(), "ATTRIBUTES", filter)?;
        Ok(push(
            &mut self.root.buffer_views,
            BufferView { byte_stride: Some(size_of::<T>()), target: Some(schema::ARRAY_BUFFER), ..view },
        ))
    }

    fn compressed_view(
        &mut self,
        bytes: Vec<u8>,
        count: usize,
        byte_stride: usize,
        mode: &'static str,
        filter: &'static str,
    ) -> io::Result<BufferView> {
        let BufferView { buffer, byte_offset, byte_length, .. } = self.body.view_of(bytes)?;
        let meshopt = Meshopt { buffer, byte_offset, byte_length, byte_stride, count, mode, filter };
        let (byte_offset, byte_length) = (self.decompressed_bytes, (count * byte_stride) as u64);
        self.decompressed_bytes += byte_length.next_multiple_of(4);
        Ok(BufferView {
            buffer: FALLBACK_BUFFER,
            byte_offset,
            byte_length,
            extensions: Some(Box::new(ViewExtensions { meshopt })),
            ..BufferView::default()
        })
    }
}

/// Rounds one column to as few bits after the point as it needs, and returns that number.
fn quantize(vertices: &mut [[f32; 5]], column: usize) -> i32 {
    let largest = vertices.iter().fold(1.0, |largest, vertex| vertex[column].abs().max(largest));
    // The integer has 23 bits and a sign.
    let bits = MAX_BITS[column].min(21 - largest.log2() as i32);
    let (scale, mut used) = (2_f32.powi(bits), 0);
    for vertex in vertices {
        let steps = (vertex[column] * scale).round();
        (vertex[column], used) = (steps / scale, used | steps as i32);
    }
    (bits - used.trailing_zeros() as i32).max(bits.min(0))
}
