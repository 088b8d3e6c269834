//! Every fast path against a plain flood fill.

use std::fs::{self, File};
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};

use fewest_space::Memory;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::bits::words_for;
use crate::file::PlainGrid;
use crate::{Areas, Counter, FileCount, Labeller, Marks, Neighbours, RaggedRow, count_file, label_array};
use crate::{Cell, Row};

type Grid = Vec<Vec<u8>>;

pub(crate) const BOTH: [Neighbours; 2] = [Neighbours::Four, Neighbours::Eight];

pub(crate) fn seeded() -> ProptestConfig {
    ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(572),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn marks() -> Marks {
    Marks::new(b"@")
}

/// The labels and the areas.
fn flood(grid: &Grid, neighbours: Neighbours) -> (Vec<Vec<u64>>, Vec<u64>) {
    let steps = [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)];
    let steps = &steps[..if neighbours == Neighbours::Four { 4 } else { 8 }];
    let mut labels = vec![vec![0; grid[0].len()]; grid.len()];
    let mut areas = Vec::new();
    for first in (0..grid.len()).flat_map(|y| (0..grid[0].len()).map(move |x| (y, x))) {
        let (mut open, mut area) = (vec![first], 0);
        while let Some((y, x)) = open.pop() {
            if grid.get(y).and_then(|row| row.get(x)) == Some(&b'@') && labels[y][x] == 0 {
                labels[y][x] = areas.len() as u64 + 1;
                area += 1;
                open.extend(
                    steps
                        .iter()
                        .map(|&(down, right)| (y.wrapping_add_signed(down), x.wrapping_add_signed(right))),
                );
            }
        }
        areas.extend((area > 0).then_some(area));
    }
    (labels, areas)
}

fn draw(rows: usize, columns: usize, mut is_marked: impl FnMut(usize, usize) -> bool) -> Grid {
    (0..rows).map(|y| (0..columns).map(|x| if is_marked(y, x) { b'@' } else { b'*' }).collect()).collect()
}

fn with_file<T>(text: &[u8], work: impl FnOnce(&File) -> T) -> T {
    static FILES: AtomicUsize = AtomicUsize::new(0);
    let name = format!("fewest-regions-{}-{}", std::process::id(), FILES.fetch_add(1, Ordering::Relaxed));
    let path = std::env::temp_dir().join(name);
    fs::write(&path, text).unwrap();
    let result = work(&File::open(&path).unwrap());
    fs::remove_file(path).unwrap();
    result
}

fn count_text(text: &[u8], offset: u64) -> Option<FileCount> {
    with_file(text, |file| count_file(file, offset, &marks(), Neighbours::Eight, NonZeroUsize::MIN).unwrap())
}

fn check_array(grid: &Grid, neighbours: Neighbours, threads: NonZeroUsize, wanted: &[Vec<u64>]) {
    let cells = Vec::from_iter(grid.concat().iter().map(|&cell| if cell == b'@' { cell } else { 0 }));
    let (mut labels, wanted) = (vec![-1; cells.len()], wanted.concat());
    let count = label_array(&cells, grid[0].len(), neighbours, &mut labels, threads).unwrap();
    assert_eq!(Some(&count.into()), wanted.iter().max());
    assert!(labels.iter().map(|&label| label as u64).eq(wanted), "{threads} threads, {neighbours:?}");
}

fn check(grid: &Grid) {
    for neighbours in BOTH {
        let (labels, areas) = flood(grid, neighbours);
        let regions = areas.len() as u64;
        let mut counter = Counter::new(&marks(), neighbours);
        let mut measurer = Areas::new(&marks(), neighbours, &Memory::new(1 << 30));
        let mut labeller = Labeller::new(&marks(), neighbours, &Memory::new(1 << 30));
        for row in grid {
            counter.push_row(row).unwrap();
            measurer.push_row(Row::Bytes(row)).unwrap();
            labeller.push_row(Row::Bytes(row)).unwrap();
        }
        assert_eq!(counter.finish(), regions, "{neighbours:?}");
        assert_eq!(Vec::from_iter(measurer.finish().iter()), areas, "{neighbours:?}");
        let mut labelled = labeller.finish();
        assert_eq!(labelled.regions(), regions);
        for row in &labels {
            assert_eq!(labelled.next_row(), Some(&row[..]));
        }
        assert_eq!(labelled.next_row(), None);
        check_array(grid, neighbours, NonZeroUsize::MIN, &labels);

        let wanted = FileCount { regions, rows: grid.len() as u64, columns: grid[0].len() };
        with_file(&grid.join(&b'\n'), |file| {
            let plain = PlainGrid::measure(file, 0).unwrap().unwrap();
            let threads = fewest_space::ThreadLimit::new(3.try_into().unwrap());
            for strips in (1..=grid.len().min(7)).chain([grid.len()]) {
                let found = plain.count_in_strips(strips, &marks(), neighbours, &threads).unwrap();
                assert_eq!(found, Some(wanted), "{strips} strips, {neighbours:?}");
            }
        });
    }
}

/// Noise of any density, at times stretched so that runs and gaps span whole words.
fn grids() -> impl Strategy<Value = Grid> {
    let columns = prop_oneof![1..5usize, 62..67usize, 126..131usize, 1..400usize];
    let stretch = prop_oneof![4 => Just(1), 1 => 2..90usize];
    (1..40usize, columns, stretch, 0..=100u8).prop_flat_map(|(rows, columns, stretch, density)| {
        prop::collection::vec(0..100u8, rows * columns).prop_map(move |noise| {
            draw(rows, columns * stretch.min(5), |y, x| {
                noise[y * columns + (x + y) / stretch % columns] < density
            })
        })
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn random_grids_match_the_flood_fill(grid in grids()) {
        check(&grid);
    }

    #[test]
    fn both_packers_find_any_marks(
        bytes in prop_oneof![prop::collection::vec(any::<u8>(), 0..3), prop::collection::vec(any::<u8>(), 0..200)],
        row in prop::collection::vec(any::<u8>(), 0..300),
    ) {
        let mut wanted = vec![0; words_for(row.len())];
        for (x, cell) in row.iter().enumerate() {
            wanted[x / 64] |= u64::from(bytes.contains(cell)) << (x % 64);
        }
        for pack in [Marks::pack, Marks::pack_portably] {
            let mut bits = vec![u64::MAX; wanted.len()];
            pack(&Marks::new(&bytes), &row, &mut bits);
            prop_assert_eq!(&bits, &wanted);
        }
    }
}

#[test]
fn both_packers_notice_every_byte_that_is_not_visible() {
    for (byte, place) in (0..=255).flat_map(|byte| (0..70).map(move |place| (byte, place))) {
        let mut row = [b'*'; 70];
        row[place] = byte;
        for pack in [Marks::pack, Marks::pack_portably] {
            assert_eq!(pack(&marks(), &row, &mut [0; 2]), byte.is_ascii_graphic());
        }
    }
}

#[test]
fn one_counter_counts_every_small_grid() {
    for neighbours in BOTH {
        let mut counter = Counter::new(&marks(), neighbours);
        for (rows, columns) in [(4, 4), (5, 3), (3, 5)] {
            for cells in 0..1 << (rows * columns) {
                let grid = draw(rows, columns, |y, x| cells >> (y * columns + x) & 1 == 1);
                grid.iter().for_each(|row| counter.push_row(row).unwrap());
                assert_eq!(counter.finish(), flood(&grid, neighbours).1.len() as u64);
            }
        }
    }
}

#[test]
fn rings_spirals_combs_and_chessboards() {
    for side in [5, 63, 64, 65, 129, 200] {
        let ring = |y: usize, x: usize| y.min(x).min(side - 1 - y).min(side - 1 - x);
        check(&draw(side, side, |y, x| ring(y, x) % 2 == 0));
        // Cutting each ring, and bridging it to the next, makes a spiral.
        check(&draw(side, side, |y, x| (ring(y, x) % 2 == 0) != (y == x + 1 && y < side / 2)));
        check(&draw(side, side, |y, x| x % 2 == 0 || y == 0));
        check(&draw(side, side, |y, x| x % 2 == 0 || y == side - 1));
        check(&draw(side, side, |y, x| y % 2 == 0 || x == side - 1));
        check(&draw(side, side, |y, x| (x + y) % 2 == 0));
    }
}

#[test]
fn one_region_of_a_million_cells() {
    check(&draw(1000, 1000, |_, _| true));
}

#[test]
fn a_large_file_has_one_answer_on_any_number_of_threads() {
    let mut state = 1u64;
    let grid = draw(2501, 2100, |_, _| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        state >> 63 == 1
    });
    with_file(&grid.join(&b"\r\n"[..]), |file| {
        for neighbours in BOTH {
            let (labels, areas) = flood(&grid, neighbours);
            let regions = areas.len() as u64;
            for threads in (1..=6).filter_map(NonZeroUsize::new) {
                check_array(&grid, neighbours, threads, &labels);
                let found = count_file(file, 0, &marks(), neighbours, threads).unwrap();
                assert_eq!(found, Some(FileCount { regions, rows: 2501, columns: 2100 }));
            }
        }
    });
}

#[test]
fn plain_files_may_end_in_several_ways() {
    let wanted = Some(FileCount { regions: 2, rows: 2, columns: 3 });
    for text in ["@*@\n@**", "@*@\n@**\n", "@*@\n@**\n\n\n", "@*@\r\n@**", "@*@\r\n@**\r\n\r\n"] {
        assert_eq!(count_text(text.as_bytes(), 0), wanted, "{text:?}");
        assert_eq!(count_text(format!("2 3\n{text}").as_bytes(), 4), wanted, "{text:?}");
    }
    assert_eq!(count_text(b"***\r\n", 0), Some(FileCount { regions: 0, rows: 1, columns: 3 }));
}

#[test]
fn unusual_files_are_declined() {
    let ragged = ["@@\n@\n", "@@\n@\n@@@\n", "@@\n@@@@@\n", "@\n\n\n@\n", "\n@@\n", "@@\r\n@@@\n@@"];
    let odd = ["", "\n", "@ @\n", "@@\n@ \n", "@@\né\n", "@@\r@@\r", "@\r@@\r\n", "@@\n@\t", "\u{feff}@\n"];
    for text in ragged.into_iter().chain(odd) {
        assert_eq!(count_text(text.as_bytes(), 0), None, "{text:?}");
    }
    assert_eq!(count_text(b"@\n", 9), None);
}

#[test]
fn a_ragged_row_is_refused_and_left_out() {
    let mut counter = Counter::new(&marks(), Neighbours::Eight);
    assert_eq!(counter.finish(), 0);
    counter.push_row(b"@*@").unwrap();
    assert_eq!(counter.push_row(b"@@"), Err(RaggedRow { expected: 3, found: 2 }));
    assert_eq!(counter.finish(), 2);
}

proptest! {
/// The regions of equal cells are those of each value on its own.
#[test]
fn equal_cells_join_as_each_value_does_alone(columns in 1..9_usize, values in prop::collection::vec(0..4_i64, 8..80)) {
let (rows, memory) = (Vec::from_iter(values.chunks_exact(columns)), Memory::new(1 << 30));
for neighbours in BOTH {
let (mut areas, mut labeller) = (Areas::new(&marks(), neighbours, &memory), Labeller::new(&marks(), neighbours, &memory));
for row in &rows {
let cells = Vec::from_iter(row.iter().map(|&value| if value == 0 { Cell::Outside } else { Cell::Integer(value) }));
areas.push_row(Row::Cells(&cells)).unwrap();
labeller.push_row(Row::Cells(&cells)).unwrap();
}
let alone = [1, 2, 3].map(|wanted| flood(&rows.iter().map(|row| row.iter().map(|&value| if value == wanted { b'@' } else { b'.' }).collect()).collect(), neighbours).0);
let (mut labels, mut seen, mut sizes) = (labeller.finish(), Vec::new(), Vec::new());
for (index, row) in rows.iter().enumerate() {
for (column, &label) in labels.next_row().unwrap().iter().enumerate() {
let region = (row[column] > 0).then(|| (row[column], alone[row[column] as usize - 1][index][column]));
if region.is_some() && !seen.contains(&region) { seen.push(region); sizes.push(0); }
let place = seen.iter().position(|known| *known == region);
prop_assert_eq!(label, place.map_or(0, |place| place as u64 + 1));
place.into_iter().for_each(|place| sizes[place] += 1);
}
}
prop_assert_eq!(Vec::from_iter(areas.finish().iter()), sizes);
}
}
}
