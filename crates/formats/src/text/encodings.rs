//! From bytes to UTF-8. The two guesses here were released, and no more will be added.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{GBK, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// The most bytes that one read asks for.
pub(super) const READ_SIZE: usize = 128 << 10;

pub(super) type Utf8Source<R> = DecodeReaderBytes<BufReader<R>, Vec<u8>>;

/// The source with UTF-16 turned into UTF-8, and without a byte-order mark. Other bytes pass unchanged.
pub(super) fn open<R: Read>(source: R) -> io::Result<Utf8Source<R>> {
    let mut source = BufReader::with_capacity(READ_SIZE, source);
    let unmarked = match source.fill_buf()? {
        [1..=0x7F, 0, 1..=0x7F, 0, ..] => Some(UTF_16LE),
        [0, 1..=0x7F, 0, 1..=0x7F, ..] => Some(UTF_16BE),
        _ => None,
    };
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder
        .encoding(unmarked)
        .utf8_passthru(true)
        .strip_bom(true)
        .build_with_buffer(source, vec![0; READ_SIZE])
}

/// Reads a line as UTF-8 or, failing that, as the likelier of Windows' Chinese and Western encodings.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = std::str::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    let in_pairs = bytes.split(u8::is_ascii).all(|run| run.len() % 2 == 0 && !run.starts_with(&[0xA0]));
    let chinese = in_pairs.then(|| GBK.decode_without_bom_handling_and_without_replacement(bytes)).flatten();
    chinese.unwrap_or_else(|| WINDOWS_1252.decode_without_bom_handling(bytes).0)
}
