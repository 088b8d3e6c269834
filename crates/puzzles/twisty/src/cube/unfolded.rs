//! Reads the cube from a net: U above, then L F R B side by side, then D.

use fewest_formats::{Fault, fault};

use super::facelets;

use crate::definition::Position;
use crate::solid::CUBE;

const LAYOUT: &str = "a net has U above, then L F R B side by side, then D below";

/// The facelets in a line, if it has nothing else but borders and spaces.
pub(crate) fn row(line: &str) -> Option<Vec<char>> {
    let cells: Vec<char> = line.chars().filter(|mark| !" \t|+-_=.,*[]\"".contains(*mark)).collect();
    let letters = cells.iter().filter(|cell| cell.is_alphabetic()).count();
    // One cell may be mistyped, though not as a move's amount or prime.
    let is_row = letters == cells.len()
        || cells.iter().all(char::is_ascii_digit)
        || letters + 1 == cells.len() && cells.iter().any(|cell| "0?".contains(*cell));
    is_row.then_some(cells)
}

/// How many rows of these widths, from the first, make a net of any size or a near miss of one.
pub(crate) fn rows_of_net(widths: &[usize]) -> Option<usize> {
    let side = *widths.first()?;
    let top = widths.iter().take_while(|&&width| width.abs_diff(side) <= 1).count();
    let band = widths[top..].iter().take_while(|&&width| width > 2 * side + 1).count();
    let bottom = widths[top + band..].iter().take_while(|&&width| width.abs_diff(side) <= 1).count();
    // A net that is shaped like a cross has two faces below its band.
    let most = if widths.get(top).is_some_and(|&width| width == 3 * side) { 2 * band } else { band };
    (side >= 2 && (2..=side + 1).contains(&top) && band >= 2 && bottom >= 1)
        .then(|| top + band + bottom.min(most))
}

pub(crate) fn read(rows: &[Vec<char>]) -> Result<Position, Fault> {
    let count: usize = rows.iter().map(Vec::len).sum();
    if let Some(side) = (2..=9).find(|&side| side != 3 && count == 6 * side * side && rows.len() == 3 * side)
    {
        return Err(fault!(
            "the net has the {count} facelets of a {side}x{side}x{side}, which needs a definition file"
        ));
    }
    if rows.len() != 9 {
        return Err(fault!("the net has {} rows of facelets, and not 9", rows.len()).fix(LAYOUT));
    }
    let mut marks = [' '; 54];
    for (number, row) in rows.iter().enumerate() {
        let places: Vec<usize> = (0..12).filter_map(|column| CUBE.facelet_at(number, 2 * column)).collect();
        if row.len() != places.len() {
            return Err(fault!(
                "row {} of the net has {} facelets, and not {}",
                number + 1,
                row.len(),
                places.len()
            )
            .fix(LAYOUT));
        }
        places.into_iter().zip(row).for_each(|(facelet, &mark)| marks[facelet] = mark);
    }
    facelets::position(&marks).map_err(|fault| fault.within("the net").fix(LAYOUT))
}
