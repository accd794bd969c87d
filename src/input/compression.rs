//! The compressions that saves use, with a limit on what they may inflate to.

use std::io;

use flate2::bufread::GzDecoder;
use libdeflater::{DecompressionError, Decompressor};
use parking_lot::Mutex;

/// Real chunks reach 325 MB.
const MAX_BYTES: usize = 512 << 20;
/// Data larger than this is inflated by one thread at a time.
const LARGE_BYTES: usize = 16 << 20;
static LARGE_TURN: Mutex<()> = Mutex::new(());

pub(super) const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Compression {
    Gzip,
    Zlib,
    None,
    Lz4,
}

enum Problem {
    NeedsRoom,
    Damaged(&'static str),
}

impl Compression {
    /// Passes the inflated `bytes` to `read`.
    pub(super) fn inflate<T>(
        self,
        bytes: &[u8],
        read: impl FnOnce(&[u8]) -> Result<T, String>,
    ) -> Result<T, String> {
        // Only gzip stores the size. For the rest, start with room for most chunks: untouched room
        // costs nothing.
        let stated =
            bytes.last_chunk().filter(|_| matches!(self, Self::Gzip)).map(|&size| u32::from_le_bytes(size));
        let mut room = stated.map_or(bytes.len() * 12, |size| size as usize).clamp(1 << 16, LARGE_BYTES);
        let mut _turn = None;
        loop {
            let mut inflated = vec![0; room];
            let result = match self {
                Self::None => return read(bytes),
                Self::Gzip => gzip(bytes, &mut inflated),
                Self::Zlib => {
                    Decompressor::new().zlib_decompress(bytes, &mut inflated).map_err(Problem::from)
                }
                Self::Lz4 => lz4_block_stream(bytes, &mut inflated),
            };
            match result {
                Ok(length) => return read(&inflated[..length]),
                Err(Problem::Damaged(problem)) => return Err(format!("the compressed data {problem}")),
                Err(Problem::NeedsRoom) if room < LARGE_BYTES => room = (room * 8).min(LARGE_BYTES),
                Err(Problem::NeedsRoom) if room < MAX_BYTES => {
                    (_turn, room) = (Some(LARGE_TURN.lock()), MAX_BYTES)
                }
                Err(Problem::NeedsRoom) => {
                    return Err(format!("it inflates to over {} MiB", MAX_BYTES >> 20));
                }
            }
        }
    }
}

impl From<DecompressionError> for Problem {
    fn from(error: DecompressionError) -> Self {
        match error {
            DecompressionError::InsufficientSpace => Self::NeedsRoom,
            DecompressionError::BadData => Self::Damaged("is corrupt or cut short"),
        }
    }
}

/// libdeflate is the faster, but stops after a file's first member and does not say where.
fn gzip(bytes: &[u8], inflated: &mut [u8]) -> Result<usize, Problem> {
    let length = Decompressor::new().gzip_decompress(bytes, inflated)?;
    let trailer = [libdeflater::crc32(&inflated[..length]), length as u32].map(u32::to_le_bytes);
    if bytes.ends_with(trailer.as_flattened()) { Ok(length) } else { gzip_members(bytes, inflated) }
}

/// As in Java, whatever follows the last member is ignored.
fn gzip_members(mut bytes: &[u8], mut room: &mut [u8]) -> Result<usize, Problem> {
    let mut length = 0;
    while bytes.starts_with(GZIP_MAGIC) {
        match io::copy(&mut GzDecoder::new(&mut bytes), &mut room) {
            Ok(copied) => length += copied as usize,
            Err(error) if error.kind() == io::ErrorKind::WriteZero => return Err(Problem::NeedsRoom),
            Err(_) => return Err(DecompressionError::BadData.into()),
        }
    }
    Ok(length)
}

/// The game writes lz4-java's own framing, not the LZ4 frame format.
fn lz4_block_stream(mut bytes: &[u8], inflated: &mut [u8]) -> Result<usize, Problem> {
    const CORRUPT: Problem = Problem::Damaged("is corrupt");
    let mut length = 0;
    loop {
        let header = bytes.split_off(..21).ok_or(Problem::Damaged("is cut short"))?;
        let (&token, numbers) =
            header.strip_prefix(b"LZ4Block").and_then(<[u8]>::split_first).ok_or(CORRUPT)?;
        let [stored, original, checksum] =
            [0, 1, 2].map(|index| u32::from_le_bytes(numbers.as_chunks().0[index]));
        if stored == 0 && original == 0 {
            return Ok(length);
        }
        let block = bytes.split_off(..stored as usize).ok_or(Problem::Damaged("is cut short"))?;
        let target = inflated[length..].get_mut(..original as usize).ok_or(Problem::NeedsRoom)?;
        match token & 0xF0 {
            0x10 if stored == original => target.copy_from_slice(block),
            0x20 if lz4_flex::block::decompress_into(block, target)
                .is_ok_and(|size| size == target.len()) => {}
            _ => return Err(CORRUPT),
        }
        if xxhash_rust::xxh32::xxh32(target, 0x9747_b28c) & 0x0FFF_FFFF != checksum {
            return Err(Problem::Damaged("fails its checksum"));
        }
        length += target.len();
    }
}
