//! From bytes to UTF-8. No encoding is guessed: it is that of a byte-order mark, else the named one, else UTF-8.

use super::quoted;
use crate::{Fault, fault};
use std::borrow::Cow;
use std::fmt;
use std::io::{self, BufRead, BufReader, Read};
use std::str::FromStr;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// The most bytes that one read asks for.
pub(super) const READ_SIZE: usize = 128 << 10;

/// A source as UTF-8, without its byte-order mark. What cannot be decoded stays in sight for [`check_decoded`].
pub struct Decoded<R> {
    unopened: Option<BufReader<R>>,
    encoding: Option<Encoding>,
    decoder: Option<DecodeReaderBytes<BufReader<R>, Vec<u8>>>,
}

impl<R: Read> Decoded<R> {
    /// Reads nothing yet.
    pub fn new(source: R, encoding: Option<Encoding>) -> Self {
        Self { unopened: Some(BufReader::with_capacity(READ_SIZE, source)), encoding, decoder: None }
    }
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let held = self.unopened.as_mut().map_or(Ok(0), |source| source.fill_buf().map(<[u8]>::len))?;
        if let Some(source) = self.unopened.take() {
            let named = self.encoding.map(|encoding| encoding.0);
            let mut builder = DecodeReaderBytesBuilder::new();
            // Bytes that are taken for UTF-8 pass unchecked, since only what is outside comments must be text.
            builder.encoding(named).bom_override(true).utf8_passthru(named.is_none()).strip_bom(true);
            self.decoder = Some(builder.build_with_buffer(source, vec![0; READ_SIZE])?);
        }
        let Some(decoder) = &mut self.decoder else { return Ok(0) };
        let first = decoder.read(buffer)?;
        // The decoder gives out by themselves the three bytes that might have been a byte-order mark. They say too
        // little of what a file is, so more is read where that cannot wait.
        Ok(first + if first <= 7 && held > 18 { decoder.read(&mut buffer[first..])? } else { 0 })
    }
}

/// A line as text, with U+FFFD for bytes that are not UTF-8.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    // The strict test is the faster one.
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

/// Whether text is free of U+FFFD, and of the NULs that UTF-16 has when it is taken for UTF-8.
#[inline]
pub fn is_decoded(text: &str) -> bool {
    memchr::memchr2(0, 0xEF, text.as_bytes()).is_none() || !text.contains(['\0', char::REPLACEMENT_CHARACTER])
}

/// Fails unless text, which is a line less its comment, [`is_decoded`].
#[inline]
pub fn check_decoded(text: &str) -> Result<(), Fault> {
    if is_decoded(text) {
        return Ok(());
    }
    let examples = if text.contains('\0') { "utf-16le" } else { "gbk or --encoding windows-1252" };
    Err(fault!("the line has bytes that cannot be decoded")
        .fix(format_args!("save the file as UTF-8, or name its encoding, as in --encoding {examples}")))
}

/// An encoding that the user named. It displays as its standard name.
#[derive(Clone, Copy, Debug)]
pub struct Encoding(&'static encoding_rs::Encoding);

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
