//! Counts the regions of a plain file, in strips across threads.
//!
//! The first row and the file's length say where every row must lie. Each strip checks its own rows
//! against that, so a count is returned only if every byte was a cell or a line end in its place.

use std::io;
use std::num::NonZeroUsize;
use std::ops::Range;

use fewest_space::ThreadLimit;
use fewest_space::platform::fs::File;

use crate::bits::words_for;
use crate::seams::{Strip, count_joined};
use crate::sweep::Sweep;
use crate::{Marks, Neighbours};

/// Small enough to be still in the core's cache when it is packed.
const READ_BYTES: usize = 128 << 10;
/// How much is read at a time while looking for a line end.
const PROBE_BYTES: usize = 4 << 10;
/// Less than this does not pay for a thread.
const LEAST_STRIP_BYTES: u64 = 1 << 20;
/// Keeps the edges of the strips small beside the file.
const LEAST_STRIP_ROWS: u64 = 64;
/// Spare strips let the other threads make up for a slow one.
const STRIPS_PER_THREAD: u64 = 8;

/// What [`count_file`] found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileCount {
    /// The number of regions, which is zero only if no cell is marked.
    pub regions: u64,
    /// The number of rows.
    pub rows: u64,
    /// The number of cells in each row.
    pub columns: usize,
}

/// Counts the regions of the grid that runs from byte `offset` to the end of `file`, on up to
/// `threads` threads, in memory that depends only on the width and the threads.
///
/// Returns `None` unless this is a regular file that holds a plain grid: at least one row, all of
/// one width, of visible ASCII, and all ending in LF or all in CRLF. The last line end may be
/// missing, or be followed by empty lines.
///
/// On Windows this moves the cursor of a regular file, so seek before reading it again.
pub fn count_file(
    file: &File,
    offset: u64,
    marks: &Marks,
    neighbours: Neighbours,
    threads: NonZeroUsize,
) -> io::Result<Option<FileCount>> {
    let Some(grid) = PlainGrid::measure(file, offset)? else { return Ok(None) };
    let worthwhile = ((grid.bytes.end - offset) / LEAST_STRIP_BYTES).min(grid.rows / LEAST_STRIP_ROWS);
    let threads = threads.get().min(usize::try_from(worthwhile).unwrap_or(usize::MAX));
    let threads = ThreadLimit::new(NonZeroUsize::new(threads).unwrap_or(NonZeroUsize::MIN));
    if threads.count() == 1 {
        let strip = grid.count_strip(0..grid.rows, marks, neighbours)?;
        return Ok(strip.map(|strip| grid.with_count(strip.regions)));
    }
    let strips = worthwhile.min(threads.count() as u64 * STRIPS_PER_THREAD);
    grid.count_in_strips(strips as usize, marks, neighbours, &threads)
}

/// Where the rows lie, if the file is as plain as its two ends suggest.
pub(crate) struct PlainGrid<'a> {
    file: &'a File,
    /// From the first cell to the last.
    bytes: Range<u64>,
    line_end: &'static [u8],
    rows: u64,
    columns: usize,
}

impl<'a> PlainGrid<'a> {
    pub(crate) fn measure(file: &'a File, offset: u64) -> io::Result<Option<Self>> {
        let metadata = file.metadata()?;
        if !cfg!(any(unix, windows)) || !metadata.is_file() || metadata.len() <= offset {
            return Ok(None);
        }
        let bytes = offset..end_of_last_line(file, offset..metadata.len())?;
        let (width, stop) = first_row(file, bytes.clone())?;
        let line_end: &[u8] = match stop {
            Some(b'\n') | None => b"\n",
            Some(b'\r') => b"\r\n",
            Some(_) => return Ok(None),
        };
        let stride = width + line_end.len() as u64;
        let length = bytes.end - offset + line_end.len() as u64;
        if width == 0 || isize::try_from(stride).is_err() || !length.is_multiple_of(stride) {
            return Ok(None);
        }
        Ok(Some(Self { file, bytes, line_end, rows: length / stride, columns: width as usize }))
    }

    fn with_count(&self, regions: u64) -> FileCount {
        FileCount { regions, rows: self.rows, columns: self.columns }
    }

    /// There must be no more strips than rows.
    pub(crate) fn count_in_strips(
        &self,
        strips: usize,
        marks: &Marks,
        neighbours: Neighbours,
        threads: &ThreadLimit,
    ) -> io::Result<Option<FileCount>> {
        let first_row = |strip: usize| (u128::from(self.rows) * strip as u128 / strips as u128) as u64;
        let mut counted: Vec<_> = (0..strips).map(|_| Ok(None)).collect();
        let _permit = threads.permit();
        threads.share(counted.iter_mut().enumerate(), |mut share| {
            while let Some((strip, count)) = share.next() {
                *count = self.count_strip(first_row(strip)..first_row(strip + 1), marks, neighbours);
                if !matches!(count, Ok(Some(_))) {
                    // The other strips are of no use now.
                    return share.for_each(drop);
                }
            }
        });
        let strips: io::Result<Option<Vec<Strip>>> = counted.into_iter().collect();
        Ok(strips?.map(|strips| self.with_count(count_joined(strips))))
    }

    /// Returns `None` at the first row that is not plain.
    fn count_strip(
        &self,
        rows: Range<u64>,
        marks: &Marks,
        neighbours: Neighbours,
    ) -> io::Result<Option<Strip>> {
        let stride = self.columns + self.line_end.len();
        let rows_per_read = (READ_BYTES / stride).max(1);
        let mut buffer = vec![0; rows_per_read * stride];
        let mut bits = vec![0; words_for(self.columns)];
        let mut sweep = None;
        let position = |row: u64| (self.bytes.start + row * stride as u64).min(self.bytes.end);
        for row in rows.clone().step_by(rows_per_read) {
            let bytes = position(row)..position(rows.end.min(row + rows_per_read as u64));
            for line in read(self.file, bytes, &mut buffer)?.chunks(stride) {
                // Only the grid's last row is read without its line end.
                let (cells, line_end) = line.split_at(self.columns);
                if !marks.pack(cells, &mut bits)
                    || line_end.iter().zip(self.line_end).any(|(found, due)| found != due)
                {
                    return Ok(None);
                }
                sweep.get_or_insert_with(|| Sweep::anchored(neighbours, &bits)).push_row(&bits);
            }
        }
        Ok(sweep.map(Sweep::into_strip))
    }
}

/// The end of `bytes` less its final line ends. If they fill a probe, some remain to be declined.
fn end_of_last_line(file: &File, bytes: Range<u64>) -> io::Result<u64> {
    let start = bytes.end.saturating_sub(PROBE_BYTES as u64).max(bytes.start);
    let mut buffer = [0; PROBE_BYTES];
    let mut tail = read(file, start..bytes.end, &mut buffer)?;
    while let Some(rest) = tail.strip_suffix(b"\r\n").or_else(|| tail.strip_suffix(b"\n")) {
        tail = rest;
    }
    Ok(start + tail.len() as u64)
}

/// The number of visible bytes at the start of `bytes`, and the byte that follows them.
fn first_row(file: &File, bytes: Range<u64>) -> io::Result<(u64, Option<u8>)> {
    let mut buffer = [0; PROBE_BYTES];
    for start in bytes.clone().step_by(PROBE_BYTES) {
        let probe = read(file, start..bytes.end.min(start + PROBE_BYTES as u64), &mut buffer)?;
        if let Some(place) = probe.iter().position(|byte| !byte.is_ascii_graphic()) {
            return Ok((start - bytes.start + place as u64, Some(probe[place])));
        }
    }
    Ok((bytes.end - bytes.start, None))
}

/// Reads all of `bytes` into the start of `buffer`. Many threads may do so at once.
fn read<'b>(file: &File, bytes: Range<u64>, buffer: &'b mut [u8]) -> io::Result<&'b [u8]> {
    let buffer = &mut buffer[..(bytes.end - bytes.start) as usize];
    let mut filled = 0;
    while filled < buffer.len() {
        match read_at(file, &mut buffer[filled..], bytes.start + filled as u64) {
            Ok(0) => {
                return Err(io::Error::new(
                    io::ErrorKind::UnexpectedEof,
                    "the file shrank while it was read",
                ));
            }
            Ok(count) => filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(buffer)
}

#[cfg_attr(not(any(unix, windows)), expect(unused_variables))]
fn read_at(file: &File, buffer: &mut [u8], position: u64) -> io::Result<usize> {
    cfg_select! {
        unix => { std::os::unix::fs::FileExt::read_at(file, buffer, position) }
        windows => { std::os::windows::fs::FileExt::seek_read(file, buffer, position) }
        _ => { Err(io::ErrorKind::Unsupported.into()) }
    }
}
