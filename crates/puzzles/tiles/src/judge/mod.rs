//! The judges of sliding tiles, which differ only in a few choices.

mod check;
mod generate;
use std::io::Read;

use fewest_formats::record::write_length;
use fewest_formats::text::{Words, counted, quoted};
use fewest_formats::{Entry, Fault, ReadError, Source, fault};
use fewest_interface::{Check, Judge, JudgeRun, MOST_CASES};
use fewest_space::{Detail, Outcome};

use crate::Direction::{Down, Left, Right, Up};
use crate::text::cells::{Cells, cell_of_word, no_tile};
use crate::{Board, Case, Direction, MoveOrder, NamedGoal, Shape, SlidingTiles, Tiles};

const PAIRS: TilesFormat = TilesFormat {
    counted: false,
    boards: Boards::Side(3),
    goal: Goal::Given,
    reply: Reply::Length,
    order: Direction::ALL,
    is_always_solvable: false,
    style: Style::Numbers("0"),
};
const ORDERED: TilesFormat = TilesFormat { goal: Goal::Ordered, ..PAIRS };
const EIGHT: TilesFormat = TilesFormat {
    order: [Up, Down, Left, Right],
    reply: Reply::LowerCase { apart: false },
    style: Style::Numbers("x"),
    ..ORDERED
};

macro_rules! judge {
    ($name:literal, $aliases:expr, $about:literal, $format:expr) => {
        Judge {
            name: $name,
            aliases: &$aliases,
            about: $about,
            detail: $format.detail(),
            read: |source, run| $format.read(source, run),
            check: match $format.reply {
                Reply::Length => Check::LINES,
                Reply::Numbered => Check::Exact(|line| line.starts_with("Case")),
                Reply::LowerCase { .. } | Reply::UpperCase => {
                    Check::Any(|source, lines| $format.check(source, lines))
                }
            },
            cases: match $format.reply {
                Reply::Numbered => (12, 200),
                _ => (if $format.counted { 12 } else { 1 }, MOST_CASES),
            },
            generate: |edges, random, engine| $format.generate(edges, random, engine),
        }
    };
}

pub(crate) const JUDGES: [Judge; 9] = [
    judge!(
        "nine-grid",
        [],
        "Lanqiao: 3x3 start and goal, a word each",
        TilesFormat { style: Style::Word('.'), ..PAIRS }
    ),
    judge!("eight-puzzle", [], "3x3 start and goal, nine integers each", PAIRS),
    judge!("poj1077", ["hdu1043"], "3x3 boards, answered with moves", EIGHT),
    judge!(
        "uva652",
        [],
        "the same after a count",
        TilesFormat { counted: true, reply: Reply::LowerCase { apart: true }, ..EIGHT }
    ),
    judge!(
        "hdu3567",
        [],
        "a count, then 3x3 starts and goals, answered with moves",
        TilesFormat {
            counted: true,
            style: Style::Word('X'),
            reply: Reply::Numbered,
            is_always_solvable: true,
            ..PAIRS
        }
    ),
    judge!(
        "luogu1379",
        [],
        "nine digits; the goal is 123804765",
        TilesFormat { style: Style::Word('0'), goal: Goal::Snail, is_always_solvable: true, ..PAIRS }
    ),
    judge!(
        "uva10181",
        [],
        "a count, then 4x4 boards, answered with moves",
        TilesFormat { counted: true, boards: Boards::Side(4), reply: Reply::UpperCase, ..ORDERED }
    ),
    judge!(
        "alds1-13",
        [],
        "AOJ: a 3x3 or 4x4 board, a row a line",
        TilesFormat { boards: Boards::RowALine, is_always_solvable: true, ..ORDERED }
    ),
    judge!("leetcode773", [], "a board in brackets", TilesFormat { boards: Boards::Brackets, ..ORDERED }),
];

/// One judge's choices.
#[derive(Clone, Copy, Debug)]
struct TilesFormat {
    /// Whether the number of cases comes first.
    counted: bool,
    boards: Boards,
    goal: Goal,
    reply: Reply,
    order: MoveOrder,
    /// Whether the statement promises a solution.
    is_always_solvable: bool,
    style: Style,
}

#[derive(Clone, Copy, Debug)]
enum Boards {
    /// A square of numbers with this side and any spacing, or any square as one word.
    Side(usize),
    /// A square as wide as its first line.
    RowALine,
    Brackets,
}

/// How the statement writes a 3x3 board, and its blank.
#[derive(Clone, Copy, Debug)]
enum Style {
    Word(char),
    Numbers(&'static str),
}

#[derive(Clone, Copy, Debug)]
enum Goal {
    Given,
    Ordered,
    Snail,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Reply {
    Length,
    /// The moves or `unsolvable`, perhaps with an empty line between answers.
    LowerCase {
        apart: bool,
    },
    /// The moves or a sentence.
    UpperCase,
    /// `Case 1: LENGTH`, then the moves.
    Numbered,
}

impl TilesFormat {
    const fn detail(self) -> Detail {
        if matches!(self.reply, Reply::Length) { Detail::Length } else { Detail::Canonical }
    }

    fn read(self, source: Source<'_>, run: JudgeRun<'_, '_>) -> Result<(), ReadError> {
        let mut cases = TilesCases::new(self, source);
        let read = || Ok(cases.next_case()?.map(Entry::anonymous));
        run.solve_each(SlidingTiles, read, move |index, _, _, outcome, out| {
            self.write_reply(index, outcome, out)
        })
    }

    /// Appends the answer to the case with this index, counted from 0.
    fn write_reply(self, index: u64, outcome: &Outcome<Direction>, out: &mut Vec<u8>) {
        let unsolvable = match self.reply {
            Reply::Length => return write_length(outcome, out),
            Reply::LowerCase { apart } => {
                out.extend((apart && index > 0).then_some(b'\n'));
                "unsolvable"
            }
            Reply::UpperCase => "This puzzle is not solvable.",
            Reply::Numbered => {
                out.extend(format!("Case {}: ", index + 1).bytes());
                write_length(outcome, out);
                ""
            }
        };
        let letters = outcome.moves().unwrap_or_default().iter().map(|direction| direction.letter() as u8);
        match outcome {
            Outcome::Solved { .. } if self.reply == Reply::UpperCase => out.extend(letters),
            Outcome::Solved { .. } => out.extend(letters.map(|letter| letter.to_ascii_lowercase())),
            Outcome::Unsolvable(_) => out.extend(unsolvable.bytes()),
            Outcome::Stopped { .. } => out.push(b'?'),
        }
        out.push(b'\n');
    }
}

/// Reads the cases of a judge of sliding tiles.
struct TilesCases<R> {
    format: TilesFormat,
    words: Words<R>,
    promised: Option<u64>,
    read: u64,
}

impl<R: Read> TilesCases<R> {
    /// Reads nothing yet.
    fn new(format: TilesFormat, source: R) -> Self {
        Self { format, words: Words::new(source), promised: None, read: 0 }
    }

    /// The next case, and the line on which it begins.
    fn next_case(&mut self) -> Result<Option<(u64, Case)>, ReadError> {
        if self.format.counted && self.promised.is_none() {
            let word = self.words.word("the count of cases")?;
            let count = word
                .parse()
                .map_err(|_| fault!("{} is not the count of cases, which comes first", quoted(word)));
            self.promised = Some(count.map_err(|fault| self.here(fault))?);
        }
        match (self.words.any_left()?, self.promised) {
            (false, Some(promised)) if self.read < promised => {
                return Err(self.here(fault!(
                    "the count promises {}, but the input ends after {}",
                    counted(promised, "case"),
                    self.read
                )));
            }
            (true, Some(promised)) if self.read == promised => {
                return Err(self
                    .here(fault!("more follows the {} that the count promises", counted(promised, "case"))));
            }
            (false, _) => return Ok(None),
            (true, _) => self.read += 1,
        }
        let line = self.words.line_number();
        let start = self.board("the board")?;
        let goal = match self.format.goal {
            Goal::Given => self.board("the goal")?,
            Goal::Ordered => NamedGoal::Ordered.board(start.shape()),
            Goal::Snail => NamedGoal::Snail.board(start.shape()),
        };
        match Case::new(start, goal) {
            Ok(case) if case.has_distinct_tiles() => Ok(Some((line, case.with_order(self.format.order)))),
            Ok(_) => Err(fault!("a tile repeats; this problem has each tile once").at(line)),
            Err(error) => Err(Fault::new(error).at(line)),
        }
    }

    fn here(&self, fault: Fault) -> ReadError {
        fault.at(self.words.line_number())
    }

    fn board(&mut self, what: &str) -> Result<Board, ReadError> {
        let board = match self.format.boards {
            Boards::Side(side) => {
                let word = self.words.word(what)?;
                match cell_of_word(word).filter(|_| word.len() < 3) {
                    Some(first) => self.numbers(side, first, what)?,
                    None if word.len() < 3 => Err(no_tile(word)),
                    None if word.len() > side * side && word.len().isqrt().pow(2) == word.len() => {
                        whole(word, None)
                    }
                    None => whole(word, Shape::new(side, side).ok()),
                }
            }
            Boards::RowALine => {
                let mut text = self.words.rest_of_line(what)?.to_owned();
                let side = text.split_ascii_whitespace().count();
                match whole(&text, None) {
                    Ok(board) if board.shape().cells() >= 9 => Ok(board),
                    _ if side > Shape::LONGEST_SIDE => {
                        Shape::new(side, side).map_err(Fault::new).and_then(|_| whole(&text, None))
                    }
                    _ => {
                        for _ in 1..side {
                            let row = self.words.rest_of_line(what)?;
                            let cells = row.split_ascii_whitespace().count();
                            if cells != side || row.len() > 1 << 16 {
                                return Err(self.here(fault!(
                                    "this row has {}, but the first has {side}",
                                    counted(cells, "cell")
                                )));
                            }
                            text.extend(["\n", row]);
                        }
                        whole(&text, None)
                    }
                }
            }
            Boards::Brackets => self.brackets(what)?,
        };
        board.map_err(|fault| self.here(fault))
    }

    fn numbers(&mut self, side: usize, first: u16, what: &str) -> Result<Result<Board, Fault>, ReadError> {
        let mut tiles = Tiles::from_slice(&[first]);
        while tiles.len() < side * side {
            let word = self.words.word(what)?;
            match cell_of_word(word) {
                Some(tile) if usize::from(tile) < side * side => tiles.push(tile),
                _ => return Ok(Err(fault!("{} is not a tile of a {side}x{side} board", quoted(word)))),
            }
        }
        Ok(Shape::new(side, side)
            .map_err(Fault::new)
            .and_then(|shape| Board::new(shape, tiles).map_err(Fault::new)))
    }

    /// A board in brackets, perhaps over several lines, perhaps after `board =` as in the problem's statement.
    fn brackets(&mut self, what: &str) -> Result<Result<Board, Fault>, ReadError> {
        let line = self.words.rest_of_line(what)?;
        let mut text = line.split_once('=').map_or(line, |(_, board)| board).trim_ascii().to_owned();
        if !text.starts_with('[') {
            return Ok(Err(fault!(
                "{} is not a board in brackets, such as [[1,2,3],[4,0,5]]",
                quoted(&text)
            )));
        }
        let depth_of = |text: &str| text.matches('[').count() as i64 - text.matches(']').count() as i64;
        let mut depth = depth_of(&text);
        while depth > 0 && text.len() < 1 << 20 {
            let line = self.words.rest_of_line(what)?;
            depth += depth_of(line);
            text.extend([" ", line]);
        }
        Ok(whole(&text, None))
    }
}

fn whole(text: &str, size: Option<Shape>) -> Result<Board, Fault> {
    Cells::read(text)?.board(size, None)
}
