//! Checksums of a finished result file, stretch by stretch, which tell a cut from an edit and say where that is.

use std::io::{self, BufRead};
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::Fingerprint;

const MOST_STRETCHES: u64 = 256;

/// A CRC-32 for each run of so many lines. The last run may be shorter.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Checksums {
    lines: u64,
    crc32: Vec<u32>,
}

/// What has become of a file.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Condition {
    /// These first lines are as they were written. All that follows is less than one stretch.
    Sound(u64),
    /// Something in these lines has changed.
    Changed(RangeInclusive<u64>),
}

/// The CRC-32 of the next `most` whole lines, and how many there are.
fn stretch(file: &mut impl BufRead, most: u64, whole: &mut Fingerprint) -> io::Result<(u32, u64)> {
    let (mut hasher, mut lines) = (crc32fast::Hasher::new(), 0);
    while lines < most {
        let bytes = file.fill_buf()?;
        let ends =
            memchr::memchr_iter(b'\n', bytes).take((most - lines) as usize).inspect(|_| lines += 1).last();
        let taken = ends.filter(|_| lines == most).map_or(bytes.len(), |end| end + 1);
        if taken == 0 {
            break;
        }
        hasher.update(&bytes[..taken]);
        whole.add(&bytes[..taken]);
        file.consume(taken);
    }
    Ok((hasher.finalize(), lines))
}

impl Checksums {
    /// Those of a file of about this many lines, and the fingerprint of all of it.
    pub(super) fn of(mut file: impl BufRead, lines: u64) -> io::Result<(Self, Fingerprint)> {
        let (mut sums, mut whole) = (
            Self { lines: lines.div_ceil(MOST_STRETCHES).max(1), crc32: Vec::new() },
            Fingerprint::default(),
        );
        while let (sum, 1..) = stretch(&mut file, sums.lines, &mut whole)? {
            sums.crc32.push(sum);
        }
        Ok((sums, whole))
    }

    pub(super) fn stretches(&self) -> u64 {
        self.crc32.len() as u64
    }

    /// Holds a file that had `lines` lines against them.
    pub(super) fn check(&self, mut file: impl BufRead, lines: u64) -> io::Result<Condition> {
        let mut sound = 0;
        for &wanted in &self.crc32 {
            let due = self.lines.min(lines.saturating_sub(sound));
            match stretch(&mut file, due, &mut Fingerprint::default())? {
                (_, found) if found < due => return Ok(Condition::Sound(sound)),
                (sum, _) if sum != wanted => return Ok(Condition::Changed(sound + 1..=sound + due)),
                _ => sound += due,
            }
        }
        Ok(if file.fill_buf()?.is_empty() {
            Condition::Sound(sound)
        } else {
            Condition::Changed(sound + 1..=sound + 1)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_keeps_whole_stretches_and_an_edit_is_placed() {
        let text: String = (0..1001).map(|line| format!("{line:04}\n")).collect();
        let (sums, whole) = Checksums::of(text.as_bytes(), 1001).unwrap();
        assert_eq!(whole, Fingerprint::of(text.as_bytes()).unwrap());
        let check = |text: &str| sums.check(io::BufReader::with_capacity(7, text.as_bytes()), 1001).unwrap();
        assert_eq!(check(&text), Condition::Sound(1001));
        assert_eq!(check(&text[..52]), Condition::Sound(8));
        assert_eq!(check(&text.replace("0005", "0006")[..52]), Condition::Changed(5..=8));
        assert_eq!(check(&(text + "more")), Condition::Changed(1002..=1002));
    }
}
