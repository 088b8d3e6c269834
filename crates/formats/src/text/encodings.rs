//! From bytes to UTF-8. The two guesses here were released, and no more will be added.

use super::quoted;
use crate::{Fault, fault};
use std::borrow::Cow;
use std::fmt;
use std::io::{self, BufRead, BufReader, Read};
use std::str::FromStr;

use encoding_rs::{GBK, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// The most bytes that one read asks for.
pub(super) const READ_SIZE: usize = 128 << 10;

pub(super) type Utf8Source<R> = DecodeReaderBytes<BufReader<R>, Vec<u8>>;

/// The source with UTF-16 turned into UTF-8, and without a byte-order mark. Other bytes pass unchanged.
/// With it comes the number of bytes that it holds already.
pub(super) fn open<R: Read>(source: R) -> io::Result<(Utf8Source<R>, usize)> {
    let mut source = BufReader::with_capacity(READ_SIZE, source);
    let unmarked = match source.fill_buf()? {
        [1..=0x7F, 0, 1..=0x7F, 0, ..] => Some(UTF_16LE),
        [0, 1..=0x7F, 0, 1..=0x7F, ..] => Some(UTF_16BE),
        _ => None,
    };
    let (mut decoder, held) = (DecodeReaderBytesBuilder::new(), source.buffer().len());
    decoder.encoding(unmarked).utf8_passthru(true).strip_bom(true);
    Ok((decoder.build_with_buffer(source, vec![0; READ_SIZE])?, held))
}

/// Reads a line as UTF-8 or, failing that, as the likelier of Windows' Chinese and Western encodings.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| guess(bytes).1, Cow::Borrowed)
}

pub(super) fn guess(bytes: &[u8]) -> (&'static str, Cow<'_, str>) {
    let in_pairs = bytes.split(u8::is_ascii).all(|run| run.len() % 2 == 0 && !run.starts_with(&[0xA0]));
    match in_pairs.then(|| GBK.decode_without_bom_handling_and_without_replacement(bytes)).flatten() {
        Some(chinese) => (GBK.name(), chinese),
        None => (WINDOWS_1252.name(), WINDOWS_1252.decode_without_bom_handling(bytes).0),
    }
}

/// An encoding that the user named. It displays as its standard name.
#[derive(Clone, Copy, Debug)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Encoding {
    /// The source as UTF-8. A byte-order mark overrules the name.
    pub fn read(self, source: impl Read) -> impl Read {
        DecodeReaderBytesBuilder::new().encoding(Some(self.0)).bom_override(true).build(source)
    }
}

impl FromStr for Encoding {
    type Err = Fault;

    fn from_str(label: &str) -> Result<Self, Fault> {
        let known = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        known.map(Self).ok_or_else(|| {
            fault!(
                "{} is no known encoding; write one such as utf-8, big5, gbk, shift_jis or windows-1252",
                quoted(label)
            )
        })
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.0.name())
    }
}
