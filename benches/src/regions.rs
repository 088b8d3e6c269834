//! The 8-connected regions of a random grid, half of it marked, read from a file.

use std::cell::LazyCell;
use std::io::Write;

use fewest_regions::{Marks, Neighbours, count_file};
use tempfile::NamedTempFile;

use crate::random::Random;
use crate::suite::Suite;

const SIDE: usize = 4000;
const MARK: u8 = b'@';

pub(crate) fn bench(suite: &mut Suite) {
    let (file, marks) = (LazyCell::new(grid_file), Marks::new(&[MARK]));
    let by_flood = || flood(std::fs::read(file.path()).unwrap());
    let regions = LazyCell::new(by_flood);
    let mut group = suite.group("regions 4000x4000", (SIDE * SIDE) as u64, || *regions);
    group.time("baseline", by_flood);
    group.time_threaded(
        "bit rows",
        |threads| threads,
        |&threads| {
            count_file(file.as_file(), 0, &marks, Neighbours::Eight, threads).unwrap().unwrap().regions
        },
    );
}

fn grid_file() -> NamedTempFile {
    let (mut file, mut random) = (NamedTempFile::new().unwrap(), Random::new());
    for _ in 0..SIDE {
        let row: Vec<u8> = (0..SIDE).map(|_| [MARK, b'*'][random.below(2)]).chain(*b"\n").collect();
        file.write_all(&row).unwrap();
    }
    file
}

/// A flood fill with a stack. The line ends keep a region from wrapping round.
fn flood(mut text: Vec<u8>) -> u64 {
    const LINE: isize = SIDE as isize + 1;
    const STEPS: [isize; 8] = [-LINE - 1, -LINE, 1 - LINE, -1, 1, LINE - 1, LINE, LINE + 1];
    let mut take =
        |cell: usize| text.get_mut(cell).filter(|byte| **byte == MARK).map(std::mem::take).is_some();
    let (mut regions, mut pending) = (0, Vec::new());
    for first in 0..SIDE * (SIDE + 1) {
        if take(first) {
            regions += 1;
            pending.push(first);
        }
        while let Some(cell) = pending.pop() {
            pending.extend(
                STEPS.map(|step| cell.wrapping_add_signed(step)).into_iter().filter(|&next| take(next)),
            );
        }
    }
    regions
}
