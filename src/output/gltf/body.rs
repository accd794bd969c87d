//! The binary buffer of a glTF file, streamed to disk, and the two ways of wrapping it.

use std::io::{self, Read, Seek, SeekFrom, Write};

use tempfile::NamedTempFile;
use xxhash_rust::xxh3::Xxh3Default;

use super::schema::BufferView;
use crate::output::Staged;

/// The file's header, and those of its two chunks.
const GLB_HEADER_BYTES: u64 = 12 + 8 + 8;
/// Small enough to stay in the processor's cache between being filled and being written.
const PENDING_BYTES: usize = 256 << 10;

pub(super) struct Body {
    file: NamedTempFile,
    /// Bytes that are not in the file yet. Append to it, and call [`Self::drain_if_full`] often.
    pub(super) pending: Vec<u8>,
    written: u64,
    container: Container,
}

enum Container {
    /// The JSON must come first but is known last, so room is left for it.
    Glb {
        room: u64,
    },
    Separate {
        hash: Box<Xxh3Default>,
    },
}

impl Body {
    pub(super) fn in_glb(staged: &Staged, room: u64) -> io::Result<Self> {
        let mut body = Self::new(staged, Container::Glb { room })?;
        body.file.seek(SeekFrom::Start(GLB_HEADER_BYTES + room))?;
        Ok(body)
    }

    pub(super) fn separate(staged: &Staged) -> io::Result<Self> {
        Self::new(staged, Container::Separate { hash: Box::default() })
    }

    fn new(staged: &Staged, container: Container) -> io::Result<Self> {
        Ok(Self { file: staged.temporary()?, pending: Vec::new(), written: 0, container })
    }

    pub(super) fn is_in_glb(&self) -> bool {
        matches!(self.container, Container::Glb { .. })
    }

    pub(super) fn len(&self) -> u64 {
        self.written + self.pending.len() as u64
    }

    /// A view of whatever `fill` appends, which is then padded to four bytes.
    pub(super) fn view(&mut self, fill: impl FnOnce(&mut Self) -> io::Result<()>) -> io::Result<BufferView> {
        let byte_offset = self.len();
        fill(self)?;
        let byte_length = self.len() - byte_offset;
        self.pending.extend(std::iter::repeat_n(0, (byte_length.next_multiple_of(4) - byte_length) as usize));
        self.drain_if_full()?;
        Ok(BufferView { byte_offset, byte_length, ..BufferView::default() })
    }

    pub(super) fn view_of(&mut self, bytes: impl IntoIterator<Item = u8>) -> io::Result<BufferView> {
        self.view(|body| {
            body.pending.extend(bytes);
            Ok(())
        })
    }

    pub(super) fn drain_if_full(&mut self) -> io::Result<()> {
        if self.pending.len() < PENDING_BYTES { Ok(()) } else { self.drain() }
    }

    fn drain(&mut self) -> io::Result<()> {
        match &mut self.container {
            Container::Glb { .. } => drop(glb_length(0, self.written + self.pending.len() as u64)?),
            Container::Separate { hash } => hash.update(&self.pending),
        }
        self.file.write_all(&self.pending)?;
        self.written += self.pending.len() as u64;
        self.pending.clear();
        Ok(())
    }

    /// Stages the finished files. `json` is given the body's file name, if it has one of its own.
    pub(super) fn finish(
        mut self,
        staged: &mut Staged,
        json: impl FnOnce(Option<&str>) -> io::Result<Vec<u8>>,
    ) -> io::Result<()> {
        self.drain()?;
        let main = match self.container {
            Container::Glb { room } => wrap_in_glb(self.file, room, self.written, json(None)?, staged)?,
            Container::Separate { hash } => {
                let name = staged.own_side_file_name(hash.digest(), "bin");
                staged.add_side_file(self.file, &name);
                let mut main = staged.temporary()?;
                main.write_all(&json(Some(&name))?)?;
                main
            }
        };
        staged.set_main(main);
        Ok(())
    }
}

/// The body is copied only if the JSON does not fit, or if the padding would be a large share.
fn wrap_in_glb(
    mut file: NamedTempFile,
    room: u64,
    body_bytes: u64,
    json: Vec<u8>,
    staged: &Staged,
) -> io::Result<NamedTempFile> {
    let needed = json.len().next_multiple_of(4) as u64;
    let stays = room.checked_sub(needed).is_some_and(|padding| padding <= body_bytes / 50);
    let padded = if stays { room } else { needed };
    let lengths = [glb_length(padded, body_bytes)?, padded as u32, body_bytes as u32];
    let [total, json_length, body_length] = lengths.map(u32::to_le_bytes);
    let write_head = |file: &mut NamedTempFile| {
        file.write_all([*b"glTF", 2_u32.to_le_bytes(), total, json_length, *b"JSON"].as_flattened())?;
        file.write_all(&json)?;
        io::copy(&mut io::repeat(b' ').take(padded - json.len() as u64), file)?;
        file.write_all([body_length, *b"BIN\0"].as_flattened())
    };
    if stays {
        file.rewind()?;
        write_head(&mut file)?;
        return Ok(file);
    }
    let mut copy = staged.temporary()?;
    write_head(&mut copy)?;
    file.seek(SeekFrom::Start(GLB_HEADER_BYTES + room))?;
    io::copy(file.as_file_mut(), copy.as_file_mut())?;
    Ok(copy)
}

fn glb_length(json_bytes: u64, body_bytes: u64) -> io::Result<u32> {
    let refusal = "a .glb holds 4 GiB at most; use --split 256 to write it in tiles, or export a smaller box";
    (GLB_HEADER_BYTES + json_bytes + body_bytes)
        .try_into()
        .map_err(|_| io::Error::new(io::ErrorKind::FileTooLarge, refusal))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_glb_past_four_gibibytes_is_refused_with_a_way_out() {
        let json = 1 << 20;
        let longest_body = u64::from(u32::MAX) - GLB_HEADER_BYTES - json;
        assert_eq!(glb_length(json, longest_body).unwrap(), u32::MAX);
        let refusal = glb_length(json, longest_body + 1).unwrap_err().to_string();
        assert!(refusal.contains("4 GiB") && refusal.contains("--split"), "{refusal}");
    }
}
