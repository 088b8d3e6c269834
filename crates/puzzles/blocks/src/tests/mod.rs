//! Every fast path is held against the rules on strings.

mod searches;
mod spellings;
mod text;

use fewest_engine::SeededRandom;
use fewest_formats::cases::read_line;

use crate::board::{Board, EMPTY, STEPS, WALL};
use crate::{BlocksText, Case, Metric, Rules, plain};

pub(crate) const KLOTSKI: &str = "BAAC/BAAC/DEEF/DGHF/I..J -> ..../..../..../.AA./.AA.";

pub(crate) fn text(metric: Metric, cars: bool) -> BlocksText {
    BlocksText::new(Rules { metric, cars }, None).unwrap()
}

pub(crate) fn case(line: &str, metric: Metric) -> Case {
    read_line(&text(metric, false), line).case.unwrap()
}

/// A box with sides of up to `side`, in any metric, whose goal may or may not be within reach.
pub(crate) fn random_case(side: usize, random: &mut SeededRandom) -> Case {
    loop {
        let rules = Rules { metric: Metric::ALL[random.below(3)], cars: random.below(4) == 0 };
        let (rows, columns) = (1 + random.below(side), 1 + random.below(side));
        let mut board = Board { columns, cells: vec![EMPTY; rows * columns] };
        let (largest, tries) = (1 + random.below(6), 1 + random.below(2 * rows * columns));
        for name in ('\u{100}'..).take(tries) {
            let (mut cell, name) =
                (random.below(rows * columns), if random.below(16) == 0 { WALL } else { name });
            let mut step = STEPS[random.below(4)];
            for _ in 0..=random.below(largest) {
                if board.cells[cell] == EMPTY {
                    board.cells[cell] = name;
                }
                step = if rules.cars { step } else { STEPS[random.below(4)] };
                let next = board.beside(cell, step.1, step.2).filter(|&next| board.cells[next] == EMPTY);
                cell = next.filter(|_| board.cells[cell] == name).unwrap_or(cell);
            }
            if rules.cars && name != WALL && board.cells_of(name).count() == 1 {
                board.cells.iter_mut().filter(|cell| **cell == name).for_each(|cell| *cell = EMPTY);
            }
        }
        let (case, names) = (Case::without_goal(board.clone(), rules).unwrap(), board.names());
        if names.is_empty() {
            continue;
        }
        let mut goal = wander(&case, 60, random);
        let (wanted, share) = (names[random.below(names.len())], random.below(4));
        for &name in names.iter().filter(|&&name| name != wanted && random.below(3) >= share) {
            goal.cells.iter_mut().filter(|cell| **cell == name).for_each(|cell| *cell = EMPTY);
        }
        if random.below(4) == 0 {
            goal.cells.rotate_left(random.below(rows * columns));
            goal.cells.iter_mut().filter(|cell| **cell == WALL).for_each(|cell| *cell = EMPTY);
        }
        if let Ok(case) = case.with_goal(&goal) {
            return case;
        }
    }
}

/// The board after some tries to move a random piece.
pub(crate) fn wander(case: &Case, tries: usize, random: &mut SeededRandom) -> Board {
    let (mut board, names) = (case.start.clone(), case.start.names());
    for _ in 0..tries {
        let from = board.cells_of(names[random.below(names.len())]).next().unwrap();
        let ways = plain::ways(&board, from, case);
        if !ways.is_empty() {
            board =
                board.after(crate::Slide { from: from as u8, to: ways[random.below(ways.len())].0 as u8 });
        }
    }
    board
}
