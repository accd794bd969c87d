//! A bound on the memory that all of a stack's files take together.
//!
//! Each file has a limit of its own, but a few kilobytes of zip can hold many files that reach it.
//! So a file may take a multiple of its size on disk freely, and all that they take beyond that is
//! added up.

use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use crate::diagnostics::{ErrorKind, Fault, Result};

const FREE_MULTIPLE: u64 = 128;
const MAX_EXCESS_MEBIBYTES: u64 = 512;
/// About what a value of JSON takes once it is parsed, in bytes.
const VALUE_BYTES: u64 = 64;

/// What a file takes memory for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum MemoryPurpose {
    ParsedText,
    Pixels,
    /// The copies that a texture's plugins work on.
    Layers,
    Frames,
    /// The faces of a model, or those of one state of a block, by a hash of that state.
    Faces(u64),
}

#[derive(Default)]
pub(super) struct MemoryBudget(Mutex<ReservedPackMemory>);

#[derive(Default)]
struct ReservedPackMemory {
    /// Reading a file again costs nothing more.
    counted: FxHashSet<(String, MemoryPurpose)>,
    excess_bytes: u64,
    /// The file that passed the limit.
    first_refused_file: Option<String>,
}

impl MemoryBudget {
    /// Says whether a file of `stored_bytes` may take `bytes` of memory.
    pub(super) fn reserve(
        &self,
        file: impl FnOnce() -> String,
        stored_bytes: u64,
        purpose: MemoryPurpose,
        bytes: u64,
    ) -> Result<(), String> {
        let excess = bytes.saturating_sub(stored_bytes.saturating_mul(FREE_MULTIPLE));
        if excess == 0 {
            return Ok(());
        }
        let file = file();
        let mut usage = self.0.lock();
        if usage.counted.insert((file.clone(), purpose)) {
            usage.excess_bytes += excess;
        }
        if usage.excess_bytes <= MAX_EXCESS_MEBIBYTES << 20 {
            return Ok(());
        }
        usage.first_refused_file.get_or_insert(file);
        Err(refusal())
    }

    /// Fails once the limit has been passed. Which files were refused depends on timing, so no
    /// export can go on without them.
    pub(super) fn check(&self) -> Result<()> {
        match &self.0.lock().first_refused_file {
            Some(file) => Err(Fault::new(refusal()).at(file).error(ErrorKind::BadPack)),
            None => Ok(()),
        }
    }
}

fn refusal() -> String {
    format!(
        "the packs need too much memory: beyond {FREE_MULTIPLE} times their size on disk, \
         their files may take {MAX_EXCESS_MEBIBYTES} MiB in all"
    )
}

/// About how much memory some JSON takes once it is parsed.
pub(super) fn parsed_bytes(text: &[u8]) -> u64 {
    let values = text.iter().filter(|byte| b",[{".contains(byte)).count();
    text.len() as u64 + VALUE_BYTES * values as u64
}
