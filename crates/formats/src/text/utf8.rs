//! Byte-order marks and UTF-16.

use std::io::{self, Read};

use encoding_rs::{Decoder, Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// The most bytes that one read asks for.
const READ_SIZE: usize = 128 << 10;

/// A source whose UTF-16 is turned into UTF-8. Other bytes pass unchanged, less a byte-order mark.
pub(super) struct Utf8Source<R> {
    source: R,
    raw: Vec<u8>,
    state: State,
}

enum State {
    Unread,
    Bytes,
    Utf16(Decoder),
}

impl<R: Read> Utf8Source<R> {
    pub(super) fn new(source: R) -> Self {
        Self { source, raw: vec![0; READ_SIZE], state: State::Unread }
    }

    /// Appends what one read brings, and tells whether more may follow.
    pub(super) fn append_to(&mut self, text: &mut Vec<u8>) -> io::Result<bool> {
        let mut end = self.read(0)?;
        let more = end > 0;
        let mut start = 0;
        if matches!(self.state, State::Unread) {
            while (1..3).contains(&end) && self.raw[0] >= 0xEF {
                match self.read(end)? {
                    0 => break,
                    count => end += count,
                }
            }
            let encoding;
            (encoding, start) = recognise(&self.raw[..end]);
            self.state = if encoding == UTF_8 {
                State::Bytes
            } else {
                State::Utf16(encoding.new_decoder_without_bom_handling())
            };
        }
        let raw = &self.raw[start..end];
        if let State::Utf16(decoder) = &mut self.state {
            let held = text.len();
            text.resize(held + 2 * raw.len() + 16, 0);
            let (_, _, written, _) = decoder.decode_to_utf8(raw, &mut text[held..], !more);
            text.truncate(held + written);
        } else {
            text.extend_from_slice(raw);
        }
        Ok(more)
    }

    fn read(&mut self, from: usize) -> io::Result<usize> {
        loop {
            match self.source.read(&mut self.raw[from..]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => return result,
            }
        }
    }
}

/// The encoding of text that begins so, and the length of its byte-order mark.
fn recognise(opening: &[u8]) -> (&'static Encoding, usize) {
    Encoding::for_bom(opening).unwrap_or(match opening {
        [1..=0x7F, 0, 1..=0x7F, 0, ..] => (UTF_16LE, 0),
        [0, 1..=0x7F, 0, 1..=0x7F, ..] => (UTF_16BE, 0),
        _ => (UTF_8, 0),
    })
}
