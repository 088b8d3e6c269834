//! A file of bins of words, which are written in any order and checked as they are read.

use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use bytemuck::{cast_slice, cast_slice_mut};
use fewest_space::platform::fs::{self, File};

const MAGIC: u64 = u64::from_le_bytes(*b"FEWESTSC");
pub(super) const VERSION: u64 = 1;
const TRAILER_WORDS: usize = 5;
pub(super) const BUFFER_BYTES: usize = 256 << 10;
/// The words of a chunk: the least that a read is worth, and the most that it gains from.
pub(super) const CHUNK_WORDS: (usize, usize) = (1 << 8, 1 << 13);

/// The place of a chunk in words, and its length above its checksum. A length of zero is no chunk.
pub(super) type Link = [u64; 2];

pub(super) fn checksum(before: u32, words: &[u64]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(before);
    hasher.update(cast_slice(words));
    hasher.finalize()
}

/// Where a file is, and a number that a copy of another file would not have.
pub(super) struct Label {
    pub(super) path: PathBuf,
    pub(super) seed: u32,
}

/// A file under way. Unless it is finished, it is deleted.
pub(super) struct BinWriter {
    out: BufWriter<File>,
    words: u64,
    last_chunks: Vec<Link>,
    label: Label,
    partial: PathBuf,
}

impl BinWriter {
    pub(super) fn create(label: Label, partial: PathBuf, bins: usize) -> io::Result<Self> {
        let out = BufWriter::with_capacity(BUFFER_BYTES, File::create(&partial)?);
        Ok(Self { out, words: 0, last_chunks: vec![[0; 2]; bins], label, partial })
    }

    /// Adds a chunk, which ends with the link to the one before it in its bin.
    pub(super) fn add(&mut self, bin: usize, words: &[u64]) -> io::Result<()> {
        if words.is_empty() {
            return Ok(());
        }
        let (before, length) = (self.last_chunks[bin], words.len() as u64 + 2);
        self.last_chunks[bin] = [self.words, length << 32 | u64::from(checksum(checksum(0, words), &before))];
        self.words += length;
        self.out.write_all(cast_slice(words))?;
        self.out.write_all(cast_slice(&before))
    }

    pub(super) fn finish(mut self, notes: &[u64]) -> io::Result<()> {
        let mut end = [self.last_chunks.as_flattened(), notes].concat();
        end.extend([MAGIC, VERSION, self.last_chunks.len() as u64, notes.len() as u64]);
        end.push(checksum(self.label.seed, &end).into());
        self.out.write_all(cast_slice(&end))?;
        self.out.flush()?;
        fs::rename(&self.partial, &self.label.path)
    }
}

impl Drop for BinWriter {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.partial);
    }
}

/// A finished file whose end has been checked. It holds no descriptor, since a search may have thousands.
pub(super) struct BinFile {
    path: PathBuf,
    last_chunks: Vec<Link>,
    pub(super) notes: Vec<u64>,
}

impl BinFile {
    pub(super) fn open(Label { path, seed }: Label) -> io::Result<Self> {
        let (mut file, mut trailer) = (File::open(&path)?, [0; TRAILER_WORDS]);
        let length = file.metadata()?.len() / 8;
        read_at(&mut file, length.saturating_sub(TRAILER_WORDS as u64), &mut trailer)?;
        let [MAGIC, VERSION, bins, notes, sum] = trailer else {
            return Err(io::ErrorKind::InvalidData.into());
        };
        let count = bins.saturating_mul(2).saturating_add(notes).saturating_add(TRAILER_WORDS as u64);
        let first = length.checked_sub(count).ok_or(io::ErrorKind::InvalidData)?;
        let mut end = vec![0; count as usize - 1];
        read_at(&mut file, first, &mut end)?;
        if u64::from(checksum(seed, &end)) != sum {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let (links, rest) = end.split_at(2 * bins as usize);
        Ok(Self { path, last_chunks: links.as_chunks().0.to_vec(), notes: rest[..notes as usize].to_vec() })
    }

    /// The chunks of a bin, last first.
    pub(super) fn chunks(&self, bin: usize) -> Chunks<'_> {
        Chunks { of: self, file: None, link: self.last_chunk(bin) }
    }

    pub(super) fn last_chunk(&self, bin: usize) -> Link {
        self.last_chunks[bin]
    }

    /// Reads a chunk, and moves `link` to the one before. `file` is opened if it must be.
    pub(super) fn read<'b>(
        &self,
        link: &mut Link,
        file: &mut Option<File>,
        buffer: &'b mut Vec<u64>,
    ) -> io::Result<Option<&'b [u64]>> {
        let (first, length, sum) = (link[0], (link[1] >> 32) as usize, link[1] as u32);
        if length == 0 {
            return Ok(None);
        }
        let file = match file {
            Some(file) => file,
            none => none.insert(File::open(&self.path)?),
        };
        buffer.resize(buffer.len().max(length), 0);
        read_at(file, first, &mut buffer[..length])?;
        if checksum(0, &buffer[..length]) != sum {
            return Err(io::ErrorKind::InvalidData.into());
        }
        *link = [buffer[length - 2], buffer[length - 1]];
        Ok(Some(&buffer[..length - 2]))
    }
}

pub(super) struct Chunks<'a> {
    of: &'a BinFile,
    file: Option<File>,
    link: Link,
}

impl Chunks<'_> {
    pub(super) fn next<'b>(&mut self, buffer: &'b mut Vec<u64>) -> io::Result<Option<&'b [u64]>> {
        self.of.read(&mut self.link, &mut self.file, buffer)
    }
}

fn read_at(file: &mut File, first: u64, words: &mut [u64]) -> io::Result<()> {
    file.seek(SeekFrom::Start(8 * first))?;
    file.read_exact(cast_slice_mut(words))
}
