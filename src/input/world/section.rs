//! The blocks and biomes of a chunk's sections: numeric ids until 1.12, and palettes since.

use std::array;
use std::collections::BTreeMap;
use std::sync::Arc;

use crate::game::{BiomeId, Id, Registry, StateId};
use crate::input::nbt::Tag;
use crate::input::packing::{self, Packing};
use crate::input::stored;
use crate::input::upgrade::{self, Version};
use crate::memo::Memo;
use crate::scene::{Paletted, Section};

type Sections = BTreeMap<i32, Section>;

/// What the chunks of one version mean by their entries and numbers. A world repeats a few hundred
/// of them in every chunk, so each is worked out once, and an entry is known again by its bytes.
pub(super) struct Palettes {
    registry: Arc<Registry>,
    version: Version,
    states: Memo<Vec<u8>, Option<StateId>>,
    biomes: Memo<Vec<u8>, Option<BiomeId>>,
    numbered_states: Memo<u16, StateId>,
    numbered_biomes: Memo<i64, BiomeId>,
}

impl Palettes {
    pub(super) fn new(registry: Arc<Registry>, version: Version) -> Self {
        let (states, biomes, numbered_states, numbered_biomes) = Default::default();
        Self { registry, version, states, biomes, numbered_states, numbered_biomes }
    }

    pub(super) fn sections<'a>(&self, stored: impl Iterator<Item = Tag<'a>>) -> Result<Sections, String> {
        let mut sections = Sections::new();
        for section in stored {
            let [y, states, biomes, palette, indices, ids, high_ids, data] = section.pick([
                "Y",
                "block_states",
                "biomes",
                "Palette",
                "BlockStates",
                "Blocks",
                "Add",
                "Data",
            ]);
            let blocks = match (states, palette, ids) {
                (Some(states), ..) => self.blocks(states.pick(["palette", "data"])),
                (_, Some(_), _) => self.blocks([palette, indices]),
                (.., Some(ids)) => self.numbered_blocks(ids, high_ids, data),
                _ => continue, // Some sections hold only light.
            };
            let y = y.and_then(|y| i8::try_from(y.int()?).ok()).ok_or("a section's `Y` is not a byte")?;
            let locate = |problem| format!("in section {y}, {problem}");
            let biomes = biomes.map(|biomes| self.biomes(biomes)).transpose();
            sections.insert(
                y.into(),
                Section { blocks: blocks.map_err(locate)?, biomes: biomes.map_err(locate)? },
            );
        }
        Ok(sections)
    }

    fn blocks(&self, container: [Option<Tag>; 2]) -> Result<Paletted<StateId, 4096>, String> {
        self.paletted(container, 4, |entry| {
            self.states
                .get(entry.bytes(), || Some(self.registry.state_id(stored::state(entry, self.version)?)))
        })
    }

    fn biomes(&self, container: Tag) -> Result<Paletted<BiomeId, 64>, String> {
        self.paletted(container.pick(["palette", "data"]), 1, |entry| {
            let name = || Some(upgrade::biome(Id::new(&entry.str()?), self.version));
            self.biomes.get(entry.bytes(), || Some(self.registry.biome_id(name()?)))
        })
    }

    fn paletted<T: Copy + PartialEq, const CELLS: usize>(
        &self,
        [palette, data]: [Option<Tag>; 2],
        least_bits: u32,
        value: impl Fn(Tag) -> Option<T>,
    ) -> Result<Paletted<T, CELLS>, String> {
        let entries = stored::items(palette).take(2 * CELLS + 1);
        let palette: Vec<T> =
            entries.map(value).collect::<Option<_>>().ok_or("a palette entry is malformed")?;
        match palette.len() {
            1 => return Ok(Paletted::filled(palette[0])),
            length if length == 0 || length > 2 * CELLS => {
                return Err("a palette is empty or too long".into());
            }
            _ => {}
        }
        let bits = packing::index_bits(palette.len(), least_bits);
        let usual = Packing { bits, is_padded: self.version >= Version::PADDED };
        let words = data.and_then(Tag::longs).unwrap_or_default();
        let mut packings = usual.fitting(CELLS, words.len());
        let Some(packing) = packings.next() else {
            let (length, needed, found) = (palette.len(), usual.words(CELLS), words.len());
            return Err(format!("a palette of {length} needs {needed} longs of data, not {found}"));
        };
        let mut cells = Box::new([0; CELLS]);
        packing.unpack(words, &mut *cells);
        // With padding, several widths can give one length.
        for other in packings {
            if cells.iter().max().is_some_and(|&highest| usize::from(highest) >= palette.len()) {
                other.unpack(words, &mut *cells);
            }
        }
        Paletted::new(palette, cells).ok_or("a cell points past the end of its palette".into())
    }

    fn numbered_blocks(
        &self,
        ids: Tag,
        high_ids: Option<Tag>,
        data: Option<Tag>,
    ) -> Result<Paletted<StateId, 4096>, String> {
        let ids = byte_array(Some(ids), "Blocks", 4096)?;
        let data = byte_array(data, "Data", 2048)?;
        let high_ids = high_ids.map_or(Ok(&[0; 2048][..]), |tag| byte_array(Some(tag), "Add", 2048))?;
        let codes = array::from_fn(|cell| {
            let [high, data] = [high_ids, data].map(|nibbles| u16::from(packing::nibble(nibbles, cell)));
            high << 12 | u16::from(ids[cell]) << 4 | data
        });
        let state = |code: u16| self.registry.state_id(upgrade::numbered_block(code >> 4, code as u8 & 15));
        Ok(Paletted::of(&codes).map(|code| self.numbered_states.get(&code, || state(code))))
    }

    /// Until 1.17 a chunk had one array of biomes: a number for each column, or from 1.15 for each
    /// 4³ blocks up from the bottom of the world.
    pub(super) fn add_numbered_biomes(&self, numbers: Tag, sections: &mut Sections) -> Result<(), String> {
        // There are 256 heights that a section can have.
        if numbers.length() > 256 * 64 {
            return Err(format!("`Biomes` cannot hold {} numbers", numbers.length()));
        }
        let numbers: Vec<i64> = match numbers.byte_array() {
            Some(bytes) => bytes.iter().map(|&byte| byte.into()).collect(),
            None => numbers.items().filter_map(Tag::int).collect(),
        };
        let is_by_column = numbers.len() == 256 && self.version < Version::BIOME_CELLS;
        let bottom = match numbers.len() {
            0 => return Ok(()),
            length if length % 64 != 0 => return Err(format!("`Biomes` cannot hold {length} numbers")),
            256 | 1024 => 0,
            // The tall worlds of 1.17 do not say where they start. That of the game's own pack is known.
            1536 => -4,
            _ => sections.keys().next().map_or(0, |&lowest| lowest.min(0)),
        };
        // Even a chunk of air colours the edge of its neighbour.
        sections.entry(bottom).or_default();
        for (y, section) in sections {
            let first = ((y - bottom).max(0) as usize * 64).min(numbers.len() - 64);
            let middle_column = |cell: usize| (cell / 4 % 4 * 4 + 2) * 16 + cell % 4 * 4 + 2;
            let cells =
                array::from_fn(|cell| numbers[if is_by_column { middle_column(cell) } else { first + cell }]);
            let biome = |number| self.registry.biome_id(upgrade::numbered_biome(number));
            section.biomes =
                Some(Paletted::of(&cells).map(|number| self.numbered_biomes.get(&number, || biome(number))));
        }
        Ok(())
    }
}

fn byte_array<'a>(array: Option<Tag<'a>>, key: &str, length: usize) -> Result<&'a [u8], String> {
    let bytes = array.and_then(Tag::byte_array).unwrap_or_default();
    let refusal = || format!("`{key}` has {} bytes, not {length}", bytes.len());
    (bytes.len() == length).then_some(bytes).ok_or_else(refusal)
}
