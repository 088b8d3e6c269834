//! Sliding-tile puzzles as text.

pub(crate) mod cells;
mod doubts;
mod drawn;
mod file;
mod plain;
mod replay;

use std::borrow::Cow;
use std::sync::OnceLock;

use fewest_formats::picture::still::Still;
use fewest_formats::picture::{Look, Palette, Scene};
use fewest_formats::text::{quoted, tidy};
use fewest_formats::{Fault, Reading, Spelling, fault, two_parts, unquoted};
use fewest_space::Length;

use self::cells::{Cells, cell_of_word};
use crate::{BLANK, Board, Case, CaseError, Direction, Metric, NamedGoal, Shape};

/// Whose way the letters of a solution tell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Notation {
    /// The way the blank goes.
    #[default]
    Blank,
    /// The way the tile goes.
    Tile,
}

/// Reads and writes boards under one set of flags.
#[derive(Clone, Debug, Default)]
pub struct TilesText {
    size: Option<Shape>,
    notation: Notation,
    pub(crate) metric: Metric,
    goal: Goal,
    is_goal_given: bool,
    /// The named goal of each small shape, by rows and columns, since most lines of a file share one.
    named_boards: [[OnceLock<Board>; 6]; 6],
}

#[derive(Clone, Debug)]
enum Goal {
    Named(NamedGoal),
    Board(Board),
}

impl Default for Goal {
    fn default() -> Self {
        Self::Named(NamedGoal::Ordered)
    }
}

/// Reads `ROWSxCOLUMNS`, or the side of a square.
pub fn read_size(text: &str) -> Result<Shape, Fault> {
    let text = tidy(text);
    let (rows, columns) = text.split_once(['x', 'X', '*']).unwrap_or((&text, &text));
    match (rows.trim().parse(), columns.trim().parse()) {
        (Ok(rows), Ok(columns)) => Shape::new(rows, columns).map_err(Fault::new),
        _ => Err(fault!("{} is not a size; write ROWSxCOLUMNS, such as 3x4", quoted(&text))),
    }
}

fn named_goal(text: &str) -> Option<NamedGoal> {
    const NAMES: [(&str, NamedGoal); 5] = [
        ("ordered", NamedGoal::Ordered),
        ("blank-first", NamedGoal::BlankFirst),
        ("blank_first", NamedGoal::BlankFirst),
        ("blank first", NamedGoal::BlankFirst),
        ("snail", NamedGoal::Snail),
    ];
    let text = unquoted(text);
    NAMES.into_iter().find_map(|(name, goal)| name.eq_ignore_ascii_case(text).then_some(goal))
}

fn goal_cells(text: &str) -> Result<Cells, Fault> {
    if text.len() > 3 && text.chars().all(|letter| matches!(letter, 'a'..='w' | 'y' | 'z' | '-')) {
        return Err(fault!("{} is not a goal; write a board, ordered, blank-first or snail", quoted(text)));
    }
    Cells::read(text).map_err(in_goal)
}

fn in_goal(fault: Fault) -> Fault {
    fault.within("the goal")
}

impl TilesText {
    /// Boards without rows have `size`, and cases without a goal have `goal`, a board or a name.
    pub fn new(size: Option<Shape>, notation: Notation, goal: Option<&str>) -> Result<Self, Fault> {
        let is_goal_given = goal.is_some();
        let goal = match goal {
            None => Goal::default(),
            Some(text) => match named_goal(text) {
                Some(name) => Goal::Named(name),
                None => Goal::Board(goal_cells(text)?.board(size, None).map_err(in_goal)?),
            },
        };
        Ok(Self {
            size,
            notation,
            metric: Metric::Single,
            goal,
            is_goal_given,
            named_boards: Default::default(),
        })
    }

    #[inline(always)]
    fn default_goal(&self, shape: Shape) -> Cow<'_, Board> {
        match &self.goal {
            Goal::Board(board) => Cow::Borrowed(board),
            Goal::Named(name) => {
                match self.named_boards.get(shape.rows()).and_then(|row| row.get(shape.columns())) {
                    Some(kept) => Cow::Borrowed(kept.get_or_init(|| name.board(shape))),
                    None => Cow::Owned(name.board(shape)),
                }
            }
        }
    }

    fn case_of_size(&self, start: &str, goal: Option<&str>, size: Option<Shape>) -> Result<Case, Fault> {
        let start = Cells::read(start)?;
        let name = goal.and_then(named_goal);
        if let (Some(goal), None) = (goal, name) {
            let goal = goal_cells(goal)?;
            let start = start.board(size, goal.shape)?;
            let goal = goal.board(size, Some(start.shape())).map_err(in_goal)?;
            return Case::new(start, goal).map_err(|error| mismatch(error, "both must hold the same tiles"));
        }
        let (partner, advice) = match (&self.goal, name) {
            (Goal::Board(goal), None) => (Some(goal.shape()), "both must hold the same tiles"),
            _ => (None, "number the tiles from 1, each once, or give a goal that holds the same tiles"),
        };
        let start = start.board(size, partner)?;
        let goal = name
            .map_or_else(|| self.default_goal(start.shape()).into_owned(), |name| name.board(start.shape()));
        Case::new(start, goal).map_err(|error| mismatch(error, advice))
    }

    fn letter(&self, direction: Direction) -> char {
        match self.notation {
            Notation::Blank => direction.letter(),
            Notation::Tile => direction.opposite().letter(),
        }
    }

    fn scene(&self, case: &Case, moves: &[Direction]) -> Scene {
        let pieces = |board: &Board| {
            board.tiles().iter().map(|&tile| (tile != BLANK).then(|| tile.to_string())).collect()
        };
        let mut scene =
            Scene::new(Look::Squares, case.shape().columns(), pieces(case.start()), pieces(case.goal()));
        let mut blank = case.start().blank();
        for &direction in moves {
            let Some(tile) = case.shape().step(blank, direction) else { break };
            scene.push_step(self.letter(direction).into(), tile, blank);
            blank = tile;
        }
        scene
    }
}

fn mismatch(error: CaseError, advice: &str) -> Fault {
    match error {
        CaseError::Shapes(..) => Fault::new(error),
        CaseError::Tiles { .. } => Fault::new(error).fix(advice),
    }
}

impl Spelling for TilesText {
    type Case = Case;
    type Move = Direction;

    fn write_start(&self, case: &Case, out: &mut Vec<u8>) {
        self.write_position(case.start(), out);
    }

    fn write_goal(&self, case: &Case, out: &mut Vec<u8>) {
        self.write_position(case.goal(), out);
    }

    fn write_moves(&self, _: &Case, moves: &[Direction], out: &mut Vec<u8>) {
        out.extend(moves.iter().map(|&direction| self.letter(direction) as u8));
    }

    fn legend(&self) -> Option<&'static str> {
        Some(match self.notation {
            Notation::Blank => "Each letter is the way that the blank goes.",
            Notation::Tile => "Each letter is the way that a tile goes.",
        })
    }

    fn draw_case(&self, case: &Case) -> String {
        self.scene(case, &[]).draw_ends()
    }

    fn draw_steps(&self, case: &Case, moves: &[Direction], palette: Palette) -> String {
        self.scene(case, moves).draw_steps(palette)
    }

    fn still(&self, case: &Case) -> Result<Still, Fault> {
        Ok(self.scene(case, &[]).still())
    }

    fn picture(&self, case: &Case, moves: &[Direction], caption: &str) -> Result<String, Fault> {
        Ok(self.scene(case, moves).animation(caption))
    }
}

impl Reading for TilesText {
    type Position = Board;

    fn start_of(&self, case: Case) -> Board {
        case.start().clone()
    }

    fn write_position(&self, board: &Board, out: &mut Vec<u8>) {
        if let &[a, b, c, d, e, f, g, h, i] = board.tiles()
            && board.shape().columns() == 3
            && board.tiles().iter().all(|&tile| tile < 10)
        {
            let [a, b, c, d, e, f, g, h, i] = [a, b, c, d, e, f, g, h, i].map(|tile| b'0' + tile as u8);
            return out.extend([a, b' ', b, b' ', c, b'/', d, b' ', e, b' ', f, b'/', g, b' ', h, b' ', i]);
        }
        // With slashes a single row would read back as a square, and a spreadsheet takes `1/2/0` for a date.
        let [open, between_cells, between_rows, close] =
            if board.shape().is_line() { ["[[", ",", "],[", "]]"] } else { ["", " ", "/", ""] };
        for (row, tiles) in board.tiles().chunks(board.shape().columns()).enumerate() {
            out.extend(if row == 0 { open } else { between_rows }.bytes());
            for (column, &tile) in tiles.iter().enumerate() {
                out.extend(if column == 0 { "" } else { between_cells }.bytes());
                out.extend(itoa::Buffer::new().format(tile).bytes());
            }
        }
        out.extend(close.bytes());
    }

    fn position(&self, text: Option<&str>) -> Result<Board, Fault> {
        let size =
            || self.size.ok_or_else(|| fault!("no board is given; write one, or a size such as --size 3x3"));
        match (text.map(|text| (text, named_goal(text))), &self.goal) {
            (Some((_, Some(name))), _) => Ok(name.board(size()?)),
            (Some((text, None)), _) => Cells::read(text)?.board(self.size, None),
            (None, Goal::Named(name)) => Ok(name.board(size()?)),
            (None, Goal::Board(board)) => Ok(board.clone()),
        }
    }

    fn case(&self, start: &str, goal: Option<&str>) -> Result<Case, Fault> {
        self.case_of_size(start, goal, self.size)
    }

    fn case_without_arrow(&self, text: &str) -> Result<Case, Fault> {
        // One board has one blank and two have two, so at most one reading succeeds.
        let has_blank = |part: &str| part.contains(['0', '.', '_', '*', 'x', 'X']) || part.contains("-1");
        match two_parts(text) {
            Some((start, goal)) => self.case(start, Some(goal)).or_else(|as_pair| {
                let is_pair = has_blank(start) && has_blank(goal) || !text.contains([',', ';', '/']);
                self.case(text, None).map_err(|as_board| if is_pair { as_pair } else { as_board })
            }),
            None => self.case(text, None),
        }
    }

    fn running_number<'a>(&self, start: &'a str) -> Option<(&'a str, &'a str)> {
        let (first, rest) = start.split_once([' ', '\t', ','])?;
        let number = first.strip_suffix(['.', ')']).unwrap_or(first);
        if !(1..8).contains(&number.len()) || !number.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let words = || rest.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        let count = words().count();
        let is_numbered =
            if count <= 2 && words().next()?.len() >= first.len() + 3 && words().next()?.len() >= 9 {
                !rest.contains(['/', ';', '|']) || first != number
            } else if first != number {
                count > 3
            } else {
                self.size.map_or(count >= 16 && count.isqrt().pow(2) == count, |size| size.cells() == count)
                    && words().all(|word| cell_of_word(word).is_some())
            };
        // A length after the board is not read as a number before another.
        let is_followed = || {
            words().next_back() != Some(number)
                && doubts::numbers(start).is_some_and(|numbers| cells::ends_in_length(&numbers))
        };
        (is_numbered && !is_followed()).then_some((number, rest))
    }

    #[inline(always)]
    fn plain_case(&self, line: &[u8]) -> Option<Case> {
        plain::case(self, line)
    }

    #[inline(always)]
    fn plain_cells(&self, cells: fewest_formats::CellNumbers<'_>) -> Option<Case> {
        plain::of_cells(self, cells)
    }

    fn case_in_lines(&self, lines: &[&str]) -> Result<Case, Fault> {
        file::read(self, lines)
    }

    fn line_at_fault(&self, lines: &[&str]) -> Option<usize> {
        file::line_at_fault(lines)
    }

    fn doubt_about_lines(&self, lines: &[&str]) -> Option<&'static str> {
        doubts::about_lines(self, lines)
    }

    #[inline(always)]
    fn doubt(&self, case: &Case, is_unsolvable: bool) -> Option<&'static str> {
        (is_unsolvable && case.shape().columns() != 3).then(|| doubts::about_unsolvable(self, case))?
    }

    fn replay(&self, case: &Case, moves: &str) -> Result<Length, Fault> {
        replay::replay(case, moves, self.notation, self.metric)
    }
}
