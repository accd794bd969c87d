//! Dividing an export into the files of `--split`, and those among shards.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::Options;
use crate::game::{BlockPos, Bounds, ChunkPos};
use crate::output::square_path;

/// What goes into one file.
pub(super) struct Part {
    pub(super) path: PathBuf,
    pub(super) area: Bounds,
    /// The whole square of the grid, if the export is split.
    pub(super) square: Option<Bounds>,
    pub(super) chunks: Vec<ChunkPos>,
}

#[derive(Default)]
pub(super) struct Parts {
    pub(super) own: Vec<Part>,
    pub(super) of_other_shards: BTreeSet<PathBuf>,
}

/// The squares lie on the world's own grid, so a file's name and content do not depend on the box.
pub(super) fn divide(options: &Options, area: Bounds, chunks: Vec<ChunkPos>) -> Parts {
    let mut parts = Parts::default();
    let Some(width) = options.split.map(|blocks| blocks as i32) else {
        parts.own.push(Part { path: options.output.clone(), area, square: None, chunks });
        return parts;
    };
    for (index, ((z, x), chunks)) in by_square(chunks, area, width).into_iter().enumerate() {
        let corner = BlockPos::new(x, 0, z) * width;
        let path = square_path(&options.output, corner.x, corner.z);
        let square = Bounds::new(corner, corner + (width - 1)).full_height();
        if options.shard.is_some_and(|shard| !shard.takes(index)) {
            parts.of_other_shards.insert(path);
        } else if let Some(area) = square.intersection(area) {
            parts.own.push(Part { path, area, square: Some(square), chunks });
        }
    }
    parts
}

/// The chunks that reach into each square, by its Z and X on the grid.
fn by_square(chunks: Vec<ChunkPos>, area: Bounds, width: i32) -> BTreeMap<(i32, i32), Vec<ChunkPos>> {
    let mut squares = BTreeMap::<_, Vec<_>>::new();
    for chunk in chunks {
        let Some(Bounds { min, max }) = chunk.bounds().intersection(area) else { continue };
        for z in min.z.div_euclid(width)..=max.z.div_euclid(width) {
            for x in min.x.div_euclid(width)..=max.x.div_euclid(width) {
                squares.entry((z, x)).or_default().push(chunk);
            }
        }
    }
    squares
}
