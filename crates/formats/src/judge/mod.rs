//! The exact input and output of online judges.

mod cups;
mod grids;
mod maze;
mod tiles;

pub use cups::CupsCases;
use fewest_puzzles::tiles::Direction;
use fewest_puzzles::tiles::Direction::{Down, Left, Right, Up};
pub use grids::{GridCounts, GridFormat};
pub use maze::write_route;
pub use tiles::{TilesCases, TilesFormat};

use self::tiles::{Boards, Goal, Reply};

/// A problem of an online judge.
#[derive(Clone, Copy, Debug)]
pub struct Problem {
    /// What `fewest judge` calls it.
    pub name: &'static str,
    /// Its other names.
    pub aliases: &'static [&'static str],
    /// What it asks, in a line.
    pub about: &'static str,
    /// How it is read and answered.
    pub format: Format,
}

/// The kinds of problem.
#[derive(Clone, Copy, Debug)]
pub enum Format {
    /// Sliding tiles: see [`TilesCases`].
    Tiles(TilesFormat),
    /// Jumping frogs: see [`CupsCases`] and [`write_length`](crate::record::write_length).
    Cups,
    /// Arrow mazes: see [`MazeFile`](crate::maze::MazeFile) and [`write_route`].
    Maze,
    /// Regions of a grid: see [`GridCounts`].
    Regions(GridFormat),
}

const PAIRS: TilesFormat = TilesFormat {
    counted: false,
    boards: Boards::Side(3),
    goal: Goal::Given,
    reply: Reply::Length,
    order: Direction::ALL,
};
const ORDERED: TilesFormat = TilesFormat { goal: Goal::Ordered, ..PAIRS };
const EIGHT: TilesFormat =
    TilesFormat { order: [Up, Down, Left, Right], reply: Reply::LowerCase { apart: false }, ..ORDERED };

/// Every problem, the five founding ones first.
pub const PROBLEMS: [Problem; 13] = [
    Problem {
        name: "nine-grid",
        aliases: &[],
        about: "Lanqiao: 3x3 start and goal, a word each",
        format: Format::Tiles(PAIRS),
    },
    Problem {
        name: "frog-cups",
        aliases: &[],
        about: "Lanqiao: frogs that jump between cups",
        format: Format::Cups,
    },
    Problem {
        name: "eight-puzzle",
        aliases: &[],
        about: "3x3 start and goal, nine integers each",
        format: Format::Tiles(PAIRS),
    },
    Problem {
        name: "oil-deposits",
        aliases: &["uva572", "hdu1241"],
        about: "UVa 572: regions of @",
        format: Format::Regions(GridFormat { mark: b'@', other: b'*' }),
    },
    Problem { name: "abbott", aliases: &["uva816"], about: "UVa 816: arrow mazes", format: Format::Maze },
    Problem {
        name: "poj1077",
        aliases: &["hdu1043"],
        about: "3x3 boards, answered with moves",
        format: Format::Tiles(EIGHT),
    },
    Problem {
        name: "uva652",
        aliases: &[],
        about: "the same after a count",
        format: Format::Tiles(TilesFormat {
            counted: true,
            reply: Reply::LowerCase { apart: true },
            ..EIGHT
        }),
    },
    Problem {
        name: "hdu3567",
        aliases: &[],
        about: "a count, then 3x3 starts and goals, answered with moves",
        format: Format::Tiles(TilesFormat { counted: true, reply: Reply::Numbered, ..PAIRS }),
    },
    Problem {
        name: "luogu1379",
        aliases: &[],
        about: "nine digits; the goal is 123804765",
        format: Format::Tiles(TilesFormat { goal: Goal::Snail, ..PAIRS }),
    },
    Problem {
        name: "uva10181",
        aliases: &[],
        about: "a count, then 4x4 boards, answered with moves",
        format: Format::Tiles(TilesFormat {
            counted: true,
            boards: Boards::Side(4),
            reply: Reply::UpperCase,
            ..ORDERED
        }),
    },
    Problem {
        name: "alds1-13",
        aliases: &[],
        about: "AOJ: a 3x3 or 4x4 board, a row a line",
        format: Format::Tiles(TilesFormat { boards: Boards::RowALine, ..ORDERED }),
    },
    Problem {
        name: "leetcode773",
        aliases: &[],
        about: "a board in brackets",
        format: Format::Tiles(TilesFormat { boards: Boards::Brackets, ..ORDERED }),
    },
    Problem {
        name: "poj2386",
        aliases: &[],
        about: "regions of W",
        format: Format::Regions(GridFormat { mark: b'W', other: b'.' }),
    },
];

impl Problem {
    /// The problem with this name or alias.
    pub fn named(name: &str) -> Option<Self> {
        let is_it = |known: &&str| known.eq_ignore_ascii_case(name);
        PROBLEMS.into_iter().find(|problem| is_it(&problem.name) || problem.aliases.iter().any(is_it))
    }
}
