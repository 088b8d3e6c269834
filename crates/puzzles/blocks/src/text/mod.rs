//! Boards and moves as text.

mod draw;
mod exit;
mod fogleman;
mod lines;
mod marks;
mod picture;
mod read;
mod replay;

use std::fmt;
use std::io::Write;

use fewest_formats::cases::read_line;
use fewest_formats::picture::Palette;
use fewest_formats::picture::still::Still;
use fewest_formats::{Comments, Fault, Reading, Spelling, fault, two_parts};
use fewest_space::Length;

use crate::board::{Board, EMPTY};
use crate::{Case, Position, Rules, Slide, plain};
use read::Drawn;

/// Reads and writes boards under one set of rules.
#[derive(Clone, Debug)]
pub struct BlocksText {
    rules: Rules,
    goal: Option<Drawn>,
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

    fn goal_board(&self, text: &str) -> Result<Drawn, Fault> {
        read::board(text, self.rules.cars).map_err(|fault| fault.within("the goal"))
    }

    /// The case of two drawings. With `needs_goal`, a start alone must be one of Rush Hour.
    fn with_goal(&self, start: Drawn, goal: Option<&Drawn>, needs_goal: bool) -> Result<Case, Fault> {
        let (goal, cars) = (goal.or(self.goal.as_ref()).map(|goal| &goal.board), self.rules.cars);
        let case = Case::without_goal(marks::start(start, goal, cars)?, self.rules)?;
        let goal = match goal {
            Some(goal) => Some(marks::goal(goal.clone(), &case.start, cars)),
            None if !needs_goal => None,
            None if cars => Some(exit::exit(&case.start)?),
            None => {
                return Err(fault!("the board has no goal").fix(
                    "draw the pieces that matter in a second board, after -> or an empty line, or give --goal",
                ));
            }
        };
        // A box that is solved as it stands has the same answer whichever cells are empty.
        if !case.start.cells.contains(&EMPTY) && !goal.as_ref().is_some_and(|goal| case.start.meets(goal)) {
            return Err(fault!("the board has no empty cell, so nothing could move")
                .fix("write an empty cell as . since other characters are pieces"));
        }
        match goal {
            Some(goal) => case.with_goal(&goal),
            None => Ok(case),
        }
    }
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

    fn still(&self, case: &Case) -> Result<Still, Fault> {
        Ok(picture::still(case))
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
                fogleman::database_board(text).filter(|_| self.rules.cars).unwrap_or(text),
                self.rules.cars,
            )?,
            (None, Some(goal)) => goal.clone(),
            (None, None) => return Err(fault!("no board is given; write one after the puzzle's name")),
        };
        self.with_goal(board, None, false).map(Position::from)
    }

    fn for_lone_starts(&self) -> Option<Self> {
        Some(Self { needs_goal: false, ..self.clone() })
    }

    fn target_with_pieces(&self, pieces: &str) -> Result<Position, Fault> {
        read_line(self, pieces).case.map(Position::from)
    }

    fn case(&self, start: &str, goal: Option<&str>) -> Result<Case, Fault> {
        let start = read::board(start, self.rules.cars)?;
        self.with_goal(start, goal.map(|goal| self.goal_board(goal)).transpose()?.as_ref(), self.needs_goal)
    }

    fn case_without_arrow(&self, text: &str) -> Result<Case, Fault> {
        if let Some(board) = fogleman::database_board(text).filter(|_| self.rules.cars) {
            return self.case(board, None);
        }
        let text = text.trim_end_matches([',', ';']);
        let is_board = |part: &str| part.matches('[').count() == part.matches(']').count();
        match two_parts(text).filter(|&(start, goal)| is_board(start) && is_board(goal)) {
            Some((start, goal)) => self.case(start, Some(goal)),
            None => self.case(text, None),
        }
    }

    fn row_without_comment<'a>(&self, line: &'a str) -> &'a str {
        lines::spaced_cells(line).unwrap_or_else(|| Self::COMMENTS.strip(line))
    }

    fn case_in_lines(&self, lines: &[&str]) -> Result<Case, Fault> {
        let lines = &lines::without_comments(lines);
        let (boards, cars) = (lines::paragraphs(lines)?, self.rules.cars);
        match &boards[..] {
            [lines::Paragraph { size, rows: [line] }] => {
                let case = read_line(self, line).case?;
                size.map_or(Ok(()), |size| size.check(&case.start)).map(|()| case)
            }
            [start] => self.with_goal(start.read(cars)?, None, self.needs_goal),
            [start, goal] => {
                let (start, goal) =
                    (start.read(cars)?, goal.read(cars).map_err(|fault| fault.within("the goal"))?);
                self.with_goal(start, Some(&goal), self.needs_goal)
            }
            _ => Err(fault!(
                "the file holds {} boards, not a start and a goal; solve many cases with `fewest batch`",
                boards.len()
            )),
        }
    }

    fn line_at_fault(&self, lines: &[&str]) -> Option<usize> {
        lines::line_at_fault(lines)
    }

    fn replay(&self, case: &Case, moves: &str) -> Result<Length, Fault> {
        replay::replay(case, moves)
    }
}
