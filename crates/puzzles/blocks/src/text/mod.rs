//! Boards and moves as text.

mod draw;
mod picture;
mod read;
mod replay;

use std::fmt;
use std::io::Write;

use fewest_formats::cases::{read_line, split_at_arrow};
use fewest_formats::picture::Palette;
use fewest_formats::{Comments, Fault, Reading, Spelling, fault, two_parts};

use crate::board::{Board, EMPTY};
use crate::{Case, Position, Rules, Slide, plain};

/// The car that must get out.
const RED_CAR: char = 'A';

/// Reads and writes boards under one set of rules.
#[derive(Clone, Debug)]
pub struct BlocksText {
    rules: Rules,
    goal: Option<Board>,
    /// Whether a board that has no goal is refused.
    needs_goal: bool,
}

/// A move as people know it. It displays as `A:DDL`.
struct Named {
    slide: Slide,
    piece: char,
    /// The first of its shortest paths.
    steps: String,
}

impl fmt::Display for Named {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.piece, self.steps)
    }
}

fn named(case: &Case, moves: &[Slide]) -> Vec<Named> {
    let name = |board: &mut Board, &slide: &Slide| {
        let (from, to) = (usize::from(slide.from), usize::from(slide.to));
        let (_, steps) =
            plain::ways(board, from, case).into_iter().find(|way| way.0 == to).expect("the move is legal");
        let piece = board.cells[from];
        *board = board.after(slide);
        Some(Named { slide, piece, steps })
    };
    moves.iter().scan(case.start.clone(), name).collect()
}

impl BlocksText {
    /// Cases without a goal have `goal`.
    pub fn new(rules: Rules, goal: Option<&str>) -> Result<Self, Fault> {
        let text = Self { rules, goal: None, needs_goal: true };
        Ok(Self { goal: goal.map(|goal| text.goal_board(goal)).transpose()?, ..text })
    }

    fn goal_board(&self, text: &str) -> Result<Board, Fault> {
        read::board(text, self.rules.cars).map_err(|fault| fault.within("the goal"))
    }

    fn with_goal(&self, start: Board, goal: Option<&Board>) -> Result<Case, Fault> {
        let Some(goal) = goal.or(self.goal.as_ref()) else {
            if !self.needs_goal {
                return Case::without_goal(start, self.rules);
            }
            if !self.rules.cars {
                return Err(fault!("the board has no goal").fix(
                    "draw the pieces that matter in a second board, after -> or an empty line, or give --goal",
                ));
            }
            let case = Case::without_goal(start, self.rules)?;
            let exit = exit(&case.start)?;
            return case.with_goal(&exit);
        };
        Case::without_goal(start, self.rules)?.with_goal(goal)
    }
}

/// The board with the red car at the right edge.
fn exit(start: &Board) -> Result<Board, Fault> {
    let cells: Vec<usize> = start.cells_of(RED_CAR).collect();
    let [first, second, ..] = cells[..] else {
        return Err(fault!(
            "the board has no car {RED_CAR}; give that name to the car that must get out, or draw a goal"
        ));
    };
    if second != first + 1 || start.columns == 1 {
        return Err(fault!(
            "the car {RED_CAR} stands upright, so it cannot reach the right edge; draw a goal"
        ));
    }
    let (mut goal, end) = (start.emptied(), (first / start.columns + 1) * start.columns);
    goal.cells[end - cells.len()..end].fill(RED_CAR);
    Ok(goal)
}

/// The board in a line of Fogleman's database, `MOVES BOARD STATES`.
fn database_board(line: &str) -> Option<&str> {
    let words: Vec<&str> = line.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty()).collect();
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    match words[..] {
        [moves, board, states] if is_number(moves) && is_number(states) && board.len() > 16 => Some(board),
        [moves, board] if is_number(moves) && moves.len() < 4 && board.len() > 16 => Some(board),
        _ => None,
    }
}

/// Whether a line of a file stands between a start and a goal.
fn is_between(line: &str) -> bool {
    read::is_gap(line) || line.starts_with("```") || split_at_arrow(line) == Some(("", ""))
}

impl Spelling for BlocksText {
    type Case = Case;
    type Move = Slide;

    fn write_start(&self, case: &Case, out: &mut Vec<u8>) {
        let _ = write!(out, "{}", case.start);
    }

    fn write_goal(&self, case: &Case, out: &mut Vec<u8>) {
        let _ = write!(out, "{}", case.goal);
    }

    fn write_moves(&self, case: &Case, moves: &[Slide], out: &mut Vec<u8>) {
        out.extend(self.move_names(case, moves).join(" ").bytes());
    }

    fn move_names(&self, case: &Case, moves: &[Slide]) -> Vec<String> {
        named(case, moves).iter().map(Named::to_string).collect()
    }

    fn draw_case(&self, case: &Case) -> String {
        draw::ends(case)
    }

    fn draw_steps(&self, case: &Case, moves: &[Slide], palette: Palette) -> String {
        draw::steps(case, &named(case, moves), palette)
    }

    fn picture(&self, case: &Case, moves: &[Slide], caption: &str) -> Result<String, Fault> {
        Ok(picture::animation(case, &named(case, moves), caption))
    }
}

impl Reading for BlocksText {
    type Position = Position;

    const COMMENTS: Comments = Comments::AtLoneHash;
    const KEEPS_GAPS: bool = true;

    fn start_of(&self, case: Case) -> Position {
        case.into()
    }

    fn write_position(&self, position: &Position, out: &mut Vec<u8>) {
        self.write_start(&position.case, out);
    }

    fn write_target(&self, position: &Position, out: &mut Vec<u8>) {
        self.write_goal(&position.case, out);
    }

    fn position(&self, text: Option<&str>) -> Result<Position, Fault> {
        let board = match (text, &self.goal) {
            (Some(text), _) => read::board(
                database_board(text).filter(|_| self.rules.cars).unwrap_or(text),
                self.rules.cars,
            )?,
            (None, Some(goal)) => goal.clone(),
            (None, None) => return Err(fault!("no board is given; write one after the puzzle's name")),
        };
        let case = if self.goal.is_some() {
            self.with_goal(board, None)
        } else {
            Case::without_goal(board, self.rules)
        };
        case.map(Position::from)
    }

    fn for_lone_starts(&self) -> Option<Self> {
        Some(Self { needs_goal: false, ..self.clone() })
    }

    fn target_with_pieces(&self, pieces: &str) -> Result<Position, Fault> {
        read_line(self, pieces).case.map(Position::from)
    }

    fn case(&self, start: &str, goal: Option<&str>) -> Result<Case, Fault> {
        let start = read::board(start, self.rules.cars)?;
        self.with_goal(start, goal.map(|goal| self.goal_board(goal)).transpose()?.as_ref())
    }

    fn case_without_arrow(&self, text: &str) -> Result<Case, Fault> {
        if let Some(board) = database_board(text).filter(|_| self.rules.cars) {
            return self.case(board, None);
        }
        let text = text.trim_end_matches([',', ';']);
        let is_board = |part: &str| !part.starts_with('[') || part.ends_with(']');
        match two_parts(text).filter(|&(start, goal)| is_board(start) && is_board(goal)) {
            Some((start, goal)) => self.case(start, Some(goal)),
            None => self.case(text, None),
        }
    }

    fn case_in_lines(&self, lines: &[&str]) -> Result<Case, Fault> {
        let is_whole =
            |line: &&str| line.contains('/') || line.starts_with('[') && lines.len() <= 3 || line.len() == 36;
        let mut boards = Vec::new();
        for rows in lines.split(|line| is_between(line)).filter(|rows| !rows.is_empty()) {
            if rows.iter().all(|row| is_whole(row) && !row.contains(',')) {
                boards.extend(rows.chunks(1));
            } else {
                boards.push(rows);
            }
        }
        let read = |rows: &[&str]| match rows {
            [line] => read::board(line.trim_start_matches("->").trim_end_matches("->"), self.rules.cars),
            _ if rows[0].starts_with('[') => read::board(&rows.join(" "), self.rules.cars),
            _ => read::of_rows(rows, self.rules.cars),
        };
        match boards[..] {
            [[line]] => read_line(self, line).case,
            [start] => self.with_goal(read(start)?, None),
            [start, goal] => {
                self.with_goal(read(start)?, Some(&read(goal).map_err(|fault| fault.within("the goal"))?))
            }
            _ => Err(fault!(
                "the file holds {} boards, not a start and a goal; solve many cases with `fewest batch`",
                boards.len()
            )),
        }
    }

    fn line_at_fault(&self, lines: &[&str]) -> Option<usize> {
        let width = |line: &str| read::row_cells(line).ok().map(|cells| cells.len());
        let first = width(lines.iter().find(|line| !is_between(line))?);
        lines.iter().position(|line| !is_between(line) && (first.is_none() || width(line) != first))
    }

    fn doubt(&self, case: &Case, is_unsolvable: bool) -> Option<&'static str> {
        if self.rules.cars && case.start.cells.contains(&'x') {
            return Some("x is read as a car, since its cells make one; write walls as #");
        }
        (is_unsolvable && !case.start.cells.contains(&EMPTY)).then_some(
            "the board has no empty cell, since every other character is a piece; write an empty cell as .",
        )
    }

    fn replay(&self, case: &Case, moves: &str) -> Result<usize, Fault> {
        replay::replay(case, moves)
    }
}
