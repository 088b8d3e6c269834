//! Boards for the terminal.

use fewest_formats::picture::Palette;
use fewest_formats::text::{padding, width};

use super::Named;
use crate::Case;
use crate::board::Board;

const LINE_WIDTH: usize = 80;

fn cell_width(board: &Board) -> usize {
    board.cells.iter().map(|cell| width(&cell.to_string())).max().unwrap_or(1)
}

/// The rows of a board, equally wide. Brackets round the piece that moved take the place of spaces.
fn rows(board: &Board, cell_width: usize, moved: Option<char>, palette: Palette) -> Vec<String> {
    let [open, close] = palette.brackets();
    let row = |cells: &[char]| {
        let (mut row, mut is_inside) = (String::new(), false);
        for cell in cells.iter().copied().map(Some).chain([None]) {
            let has_moved = cell.is_some() && cell == moved;
            row += match (std::mem::replace(&mut is_inside, has_moved), has_moved) {
                (false, true) => open,
                (true, false) => close,
                _ => " ",
            };
            row.extend(cell.map(String::from).map(|label| padding(&label, cell_width) + &label));
        }
        row
    };
    board.cells.chunks(board.columns).map(row).collect()
}

/// The start and the goal, side by side.
pub(super) fn ends(case: &Case) -> String {
    let [start, goal] =
        [&case.start, &case.goal].map(|board| rows(board, cell_width(&case.start), None, Palette::Plain));
    let arrow = |row| if row == (start.len() - 1) / 2 { "->" } else { "  " };
    (0..start.len()).map(|row| format!("{} {} {}\n", start[row], arrow(row), goal[row].trim_end())).collect()
}

/// Each position in turn, in bands as wide as a terminal.
pub(super) fn steps(case: &Case, moves: &[Named], palette: Palette) -> String {
    let (mut board, cell_width) = (case.start.clone(), cell_width(&case.start));
    let mut frames = vec![("start".to_owned(), rows(&board, cell_width, None, palette))];
    for (number, step) in (1..).zip(moves) {
        board = board.after(step.slide);
        frames.push((format!("{number}: {step}"), rows(&board, cell_width, Some(step.piece), palette)));
    }
    let frame_width = board.columns * (cell_width + 1) + 1;
    let pitch = frames.iter().map(|(label, _)| width(label) + 1).fold(frame_width, usize::max) + 3;
    let gap = " ".repeat(pitch - frame_width);
    let band = |band: &[(String, Vec<String>)]| {
        let labels = band.iter().map(|(label, _)| format!(" {label}{}", padding(label, pitch - 1))).collect();
        let rows =
            (0..board.rows()).map(|row| band.iter().map(|(_, rows)| format!("{}{gap}", rows[row])).collect());
        std::iter::once(labels)
            .chain(rows)
            .map(|line: String| format!("{}\n", line.trim_end()))
            .collect::<String>()
    };
    frames.chunks((LINE_WIDTH / pitch).max(1)).map(band).collect::<Vec<_>>().join("\n")
}
