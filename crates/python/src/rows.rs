//! An array of positions as a case file, and the lengths that come back.

use std::io::{self, Read};
use std::slice::Chunks;

use fewest_interface::Failure;
use fewest_interface::pipeline::Collector;

const UNSOLVABLE: i64 = -1;
const AT_A_LIMIT: i64 = -2;
const BYTES_AT_ONCE: usize = 1 << 17;

/// Writes a line for each position, as it is read.
pub(crate) struct Rows<'a> {
    positions: Chunks<'a, u16>,
    /// What follows each cell.
    gaps: Vec<u8>,
    text: io::Cursor<Vec<u8>>,
}

impl<'a> Rows<'a> {
    pub(crate) fn new(cells: &'a [u16], rows: usize, columns: usize) -> Self {
        let gap = |cells: usize| {
            if cells == rows * columns {
                b'\n'
            } else if cells.is_multiple_of(columns) {
                b'/'
            } else {
                b' '
            }
        };
        Self {
            positions: cells.chunks((rows * columns).max(1)),
            gaps: (1..=rows * columns).map(gap).collect(),
            text: io::Cursor::default(),
        }
    }
}

impl Read for Rows<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.text.position() == self.text.get_ref().len() as u64 {
            self.text.set_position(0);
            let text = self.text.get_mut();
            text.clear();
            while text.len() < BYTES_AT_ONCE
                && let Some(cells) = self.positions.next()
            {
                if cells.iter().fold(0, |most, &cell| cell.max(most)) < 10 {
                    text.extend(
                        cells.iter().zip(&self.gaps).flat_map(|(&cell, &gap)| [b'0' + cell as u8, gap]),
                    );
                    continue;
                }
                for (&cell, &gap) in cells.iter().zip(&self.gaps) {
                    text.extend_from_slice(itoa::Buffer::new().format(cell).as_bytes());
                    text.push(gap);
                }
            }
        }
        self.text.read(buffer)
    }
}

pub(crate) fn lengths(results: Collector, count: usize) -> Result<Vec<i64>, Failure> {
    if let Some(complaint) = results.complaints.first() {
        let place = complaint
            .strip_prefix("line ")
            .and_then(|rest| rest.split_once(':'))
            .and_then(|(line, rest)| Some((line.parse::<usize>().ok()? - 1, rest)));
        return Err(Failure::usage(
            place.map_or_else(|| complaint.clone(), |(row, rest)| format!("row {row}:{rest}")),
        ));
    }
    let length = |line: &[u8]| match line {
        b"-1" => UNSOLVABLE,
        _ => line
            .iter()
            .try_fold(0_i64, |length, &digit| {
                length.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)? as i64)
            })
            .unwrap_or(AT_A_LIMIT),
    };
    let mut lengths = Vec::with_capacity(count);
    lengths.extend(results.records.split(|&byte| byte == b'\n').filter(|line| !line.is_empty()).map(length));
    (lengths.len() == count)
        .then_some(lengths)
        .ok_or_else(|| Failure::usage("the rows are no positions of this puzzle"))
}
