//! The bytes of a table file, as docs/tables.md gives them.

use std::io::{self, Read};

use crc32fast::Hasher;

pub(super) const VERSION: u32 = 1;
const MAGIC: [u8; 8] = *b"FEWESTTB";
const FIXED_BYTES: usize = 28;
/// The checksum covers all that follows it.
const CHECKED_FROM: usize = 16;
const LONGEST_PARAMETERS: u32 = 1 << 24;

/// Why a table file is not believed.
#[derive(Debug, thiserror::Error)]
pub enum TableFault {
    /// The file could not be read.
    #[error("it cannot be read: {0}")]
    Io(io::Error),
    /// It does not begin as a table does.
    #[error("it is not a table file")]
    Foreign,
    /// Another release wrote it.
    #[error("it has format version {0}, not {VERSION}")]
    Version(u32),
    /// It is shorter or longer than its header says.
    #[error("it is cut short, or has bytes to spare")]
    Length,
    /// It is not the table that its name promises.
    #[error("it holds another table than its name says")]
    Parameters,
    /// Its content has changed.
    #[error("its checksum is wrong")]
    Checksum,
}

impl From<io::Error> for TableFault {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::UnexpectedEof { Self::Length } else { Self::Io(error) }
    }
}

/// All that comes before the words.
#[derive(Debug)]
pub(super) struct Header {
    pub(super) parameters: String,
    pub(super) words: u64,
    checksum: u32,
}

impl Header {
    pub(super) fn describing(parameters: &str, words: &[u64]) -> Self {
        let mut header = Self { parameters: parameters.into(), words: words.len() as u64, checksum: 0 };
        let mut hasher = header.hasher();
        hasher.update(bytemuck::cast_slice(words));
        header.checksum = hasher.finalize();
        header
    }

    pub(super) fn read(file: &mut impl Read) -> Result<Self, TableFault> {
        if field(file)? != MAGIC {
            return Err(TableFault::Foreign);
        }
        let version = u32::from_le_bytes(field(file)?);
        if version != VERSION {
            return Err(TableFault::Version(version));
        }
        let checksum = u32::from_le_bytes(field(file)?);
        let words = u64::from_le_bytes(field(file)?);
        let length = u32::from_le_bytes(field(file)?);
        let mut parameters = Vec::new();
        if file.take(length.min(LONGEST_PARAMETERS).into()).read_to_end(&mut parameters)? != length as usize {
            return Err(TableFault::Length);
        }
        Ok(Self {
            parameters: String::from_utf8(parameters).map_err(|_| TableFault::Foreign)?,
            words,
            checksum,
        })
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let fields: [&[u8]; _] = [
            &MAGIC,
            &VERSION.to_le_bytes(),
            &self.checksum.to_le_bytes(),
            &self.words.to_le_bytes(),
            &(self.parameters.len() as u32).to_le_bytes(),
            self.parameters.as_bytes(),
        ];
        fields.concat()
    }

    pub(super) fn bytes(&self) -> u64 {
        (FIXED_BYTES + self.parameters.len()) as u64
    }

    pub(super) fn check_length(&self, file_bytes: u64) -> Result<(), TableFault> {
        let wanted = self.words.checked_mul(8).and_then(|bytes| bytes.checked_add(self.bytes()));
        if wanted == Some(file_bytes) { Ok(()) } else { Err(TableFault::Length) }
    }

    /// The checksum so far, which the words go on to.
    pub(super) fn hasher(&self) -> Hasher {
        let mut hasher = Hasher::new();
        hasher.update(&self.to_bytes()[CHECKED_FROM..]);
        hasher
    }

    pub(super) fn check_sum(&self, whole: Hasher) -> Result<(), TableFault> {
        if whole.finalize() == self.checksum { Ok(()) } else { Err(TableFault::Checksum) }
    }
}

fn field<const BYTES: usize>(file: &mut impl Read) -> io::Result<[u8; BYTES]> {
    let mut bytes = [0; BYTES];
    file.read_exact(&mut bytes).map(|()| bytes)
}

/// Reads a whole table file in little memory, and returns its parameters if it is sound.
pub fn verify(mut file: impl Read) -> Result<String, TableFault> {
    let header = Header::read(&mut file)?;
    let (mut hasher, mut bytes, mut buffer) = (header.hasher(), header.bytes(), vec![0; 1 << 16]);
    while let count @ 1.. = file.read(&mut buffer)? {
        hasher.update(&buffer[..count]);
        bytes += count as u64;
    }
    header.check_length(bytes)?;
    header.check_sum(hasher)?;
    Ok(header.parameters)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> Vec<u8> {
        let words = [1, u64::MAX, 3];
        [&Header::describing("three words", &words).to_bytes(), bytemuck::cast_slice(&words)].concat()
    }

    #[test]
    fn the_header_of_version_one_is_pinned() {
        let file = sample();
        assert_eq!(file[..12], *b"FEWESTTB\x01\0\0\0");
        assert_eq!(file[12..16], crc32fast::hash(&file[16..]).to_le_bytes());
        assert_eq!(file[16..39], *b"\x03\0\0\0\0\0\0\0\x0b\0\0\0three words");
        assert_eq!(verify(&file[..]).unwrap(), "three words");
    }

    #[test]
    fn every_flipped_bit_and_every_other_length_is_noticed() {
        for bit in 0..sample().len() * 8 {
            let mut file = sample();
            file[bit / 8] ^= 1 << (bit % 8);
            assert!(verify(&file[..]).is_err(), "bit {bit}");
            assert!(verify(&sample()[..bit / 8]).is_err(), "{} bytes", bit / 8);
        }
        assert!(verify(&[sample(), vec![0]].concat()[..]).is_err());
    }
}
