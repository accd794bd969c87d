//! From input files to one scene.

use std::path::PathBuf;
use std::sync::Arc;

use crate::diagnostics::{Error, ErrorKind, Fault, Result, Warnings};
use crate::edit::{Assembly, Context};
use crate::file::ReadLog;
use crate::game::{BiomeId, BiomeZoom, Bounds, ChunkPos, Id, Registry};
use crate::input::{Input, List, Nest, Piece, Save};
use crate::pack::AssetsHint;
use crate::scene::{Air, Cached, Layer, Maps, Scene};

/// Which inputs to read, and how much of them.
pub(crate) struct Inputs<'a> {
    pub(crate) files: &'a [PathBuf],
    pub(crate) blocks: &'a [String],
    /// A list in JSON that no file holds.
    pub(crate) list: Option<&'a str>,
    pub(crate) dimension: Option<&'a str>,
    pub(crate) biome: Option<&'a str>,
    pub(crate) with_entities: bool,
}

pub(crate) struct Composition {
    pub(crate) scene: Scene,
    /// The world at the bottom of the scene, and the dimension of it.
    pub(crate) world: Option<(Save, Id)>,
    pub(crate) hint: AssetsHint,
    /// What the first input is.
    pub(crate) kind: &'static str,
    /// What filters are compiled in.
    pub(crate) context: Arc<Context>,
    pub(crate) warnings: Warnings,
}

impl Composition {
    /// Around `chunks` of a world, or else around all that is placed.
    pub(crate) fn extent(&self, chunks: &[ChunkPos]) -> Option<Bounds> {
        match self.world {
            Some(_) => chunks.iter().map(|chunk| chunk.bounds()).reduce(Bounds::union),
            None => self.scene.placed,
        }
    }
}

/// The scene is lazy, so `log` goes on growing for as long as it is read.
pub(crate) fn compose(wanted: &Inputs, registry: &Arc<Registry>, log: &Arc<ReadLog>) -> Result<Composition> {
    let mut ground: Box<dyn Layer> = Box::new(Air);
    let (mut world, mut hint, mut biome, mut kind) = (None, AssetsHint::default(), None, None);
    let (mut nest, mut placed) = (Nest::new(registry, log), Vec::new());
    let typed = (!wanted.blocks.is_empty()).then(|| List::of_blocks(wanted.blocks).map(Input::List));
    let inputs = wanted.files.iter().map(|path| Input::open(path, registry, log)).chain(typed);
    let inputs = inputs.chain(wanted.list.map(|json| List::read(json.as_bytes(), "a list").map(Input::List)));
    for (index, input) in inputs.enumerate() {
        let input = input?;
        kind.get_or_insert(input.kind());
        match input {
            Input::List(mut list) => {
                biome = list.biome.take().or(biome);
                placed.push(nest.add_list(list)?);
            }
            Input::Schematic(schematic) => placed.push(nest.add_schematic(schematic)),
            Input::Save(save) if index == 0 => {
                let id = save.choose(wanted.dimension)?;
                let dimension = save.dimension(&id, wanted.with_entities, Arc::clone(registry))?;
                let data_version = save.level.data_version.or_else(|| dimension.data_version());
                hint = AssetsHint { save: Some(save.path.clone()), data_version };
                (ground, world) = (dimension.into_layer(), Some((save, id)));
            }
            Input::Save(save) => {
                return Err(Fault::new("a world must be the first input")
                    .in_file(&save.path)
                    .error(ErrorKind::Usage));
            }
        }
    }
    if wanted.dimension.is_some() && world.is_none() {
        return Err(Error::usage("--dimension needs a world among the inputs"));
    }
    hint.data_version = nest.pieces.iter().map(Piece::data_version).fold(hint.data_version, Ord::max);
    let context = Context::new(Arc::clone(registry));
    let Assembly { layer, bounds, warnings } =
        Assembly::new(nest.pieces, &placed, ground, wanted.with_entities, &context)?;
    let scene = Scene {
        layers: Cached::new(layer),
        biome_zoom: world.as_ref().and_then(|(save, _)| save.level.seed).map(BiomeZoom::new),
        placed: bounds,
        ceiling: Bounds::EVERYWHERE.max.y,
        history: None,
        maps: world.as_ref().map_or(Arc::new(Air) as Arc<dyn Maps>, |(save, _)| save.maps()),
        forced_biome: wanted.biome.map(|biome| registry.biome_id(Id::new(biome))),
        default_biome: biome.map_or(BiomeId::PLAINS, |biome| registry.biome_id(biome)),
    };

    Ok(Composition { scene, world, hint, kind: kind.unwrap_or("list"), context, warnings })
}
