//! Counts, areas and labels of regions against a flood fill.

#![no_main]

use std::io::Write;
use std::num::NonZeroUsize;

use fewest_fuzz::Choices;
use fewest_regions::{Areas, Counter, Labeller, Marks, Neighbours, Row, count_file, label_array};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let choices = &mut Choices::new(input);
    let neighbours = choices.pick(&[Neighbours::Four, Neighbours::Eight]);
    let marked: Vec<u8> = (0..=choices.below(3)).map(|_| choices.byte()).collect();
    let line_end = choices.pick(&[None, None, None, Some("\n"), Some("\r\n")]);
    let width = 1 + choices.below(256) + 256 * choices.below(3);
    let cells = cells(marked[0], choices);
    let rows: Vec<&[u8]> = cells.chunks_exact(width).collect();
    let (labels, areas) = flood(&rows, &marked, neighbours);

    let (marks, memory) = (Marks::new(&marked), fewest_space::Memory::new(1 << 30));
    let mut counter = Counter::new(&marks, neighbours);
    let (mut measurer, mut labeller) =
        (Areas::new(&marks, neighbours, &memory), Labeller::new(&marks, neighbours, &memory));
    for row in &rows {
        counter.push_row(row).unwrap();
        measurer.push_row(Row::Bytes(row)).unwrap();
        labeller.push_row(Row::Bytes(row)).unwrap();
    }
    assert_eq!(counter.finish(), areas.len() as u64);
    assert_eq!(Vec::from_iter(measurer.finish().iter()), areas);
    let mut labelled = labeller.finish();
    assert_eq!(labelled.regions(), areas.len() as u64);
    labels.iter().for_each(|row| assert_eq!(labelled.next_row(), Some(&row[..])));
    assert_eq!(labelled.next_row(), None);

    let array = Vec::from_iter(rows.concat().iter().map(|cell| u8::from(marked.contains(cell))));
    let mut numbers = vec![-1; array.len()];
    assert_eq!(
        label_array(&array, width, neighbours, &mut numbers, NonZeroUsize::MIN),
        Ok(areas.len() as u32)
    );
    assert!(numbers.iter().map(|&number| number as u64).eq(labels.concat()));

    rows.iter().rev().for_each(|row| counter.push_row(row).unwrap());
    assert_eq!(counter.finish(), areas.len() as u64, "a used counter, upside down");

    if let Some(line_end) = line_end.filter(|_| !rows.is_empty() && cells.iter().all(u8::is_ascii_graphic)) {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(&rows.join(line_end.as_bytes())).unwrap();
        let count = count_file(&file, 0, &marks, neighbours, NonZeroUsize::MIN).unwrap().unwrap();
        assert_eq!(
            (count.regions, count.rows, count.columns),
            (areas.len() as u64, rows.len() as u64, width)
        );
    }
});

/// The rest of the input as raw cells, as a cell for each bit, or as the lengths of runs.
fn cells(mark: u8, choices: &mut Choices<'_>) -> Vec<u8> {
    const MOST_CELLS: usize = 4096;
    let cell = |bit: usize| if bit % 2 == 1 { mark } else { b'.' };
    let (style, bytes) = (choices.below(3), choices.rest().iter().map(|&byte| usize::from(byte)));
    match style {
        0 => bytes.map(|byte| byte as u8).collect(),
        1 => bytes.flat_map(|byte| (0..8).map(move |bit| cell(byte >> bit))).take(MOST_CELLS).collect(),
        _ => bytes.enumerate().flat_map(|(run, length)| vec![cell(run); length]).take(MOST_CELLS).collect(),
    }
}

/// The label of each cell and the area of each region, numbered in reading order.
fn flood(rows: &[&[u8]], marked: &[u8], neighbours: Neighbours) -> (Vec<Vec<u64>>, Vec<u64>) {
    const STEPS: [(isize, isize); 8] = [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)];
    let steps = &STEPS[..if neighbours == Neighbours::Four { 4 } else { 8 }];
    let mut labels: Vec<_> = rows.iter().map(|row| vec![0; row.len()]).collect();
    let (mut areas, mut pending) = (Vec::new(), Vec::new());
    for first in (0..rows.len()).flat_map(|row| (0..rows[row].len()).map(move |column| (row, column))) {
        let mut area = 0;
        pending.push(first);
        while let Some((row, column)) = pending.pop() {
            let cell = rows.get(row).and_then(|cells| cells.get(column));
            if cell.is_some_and(|cell| marked.contains(cell)) && labels[row][column] == 0 {
                labels[row][column] = areas.len() as u64 + 1;
                area += 1;
                let step =
                    |&(down, right)| (row.wrapping_add_signed(down), column.wrapping_add_signed(right));
                pending.extend(steps.iter().map(step));
            }
        }
        areas.extend((area > 0).then_some(area));
    }
    (labels, areas)
}
