//! A maze as its author writes it.

/// A compass direction. North is towards row 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Heading {
    /// To the previous row.
    North,
    /// To the next column.
    East,
    /// To the next row.
    South,
    /// To the previous column.
    West,
}

impl Heading {
    /// Every heading, clockwise.
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// `N`, `E`, `S` or `W`.
    pub fn letter(self) -> char {
        b"NESW"[self as usize] as char
    }

    /// The heading after a turn.
    #[inline]
    pub fn turned(self, turn: Turn) -> Self {
        let quarters = match turn {
            Turn::Forward => 0,
            Turn::Left => 3,
            Turn::Right => 1,
        };
        Self::ALL[(self as usize + quarters) % 4]
    }
}

/// A way to leave a crossing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Turn {
    /// Straight on.
    Forward,
    /// A quarter turn anticlockwise.
    Left,
    /// A quarter turn clockwise.
    Right,
}

impl Turn {
    /// Every turn, in the puzzle's move order.
    pub const ALL: [Self; 3] = [Self::Forward, Self::Left, Self::Right];
}

/// A crossing. The top left is (1, 1).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Crossing {
    /// From 1.
    pub row: u16,
    /// From 1.
    pub column: u16,
}

impl Crossing {
    /// The next crossing along a heading, unless a coordinate would leave 1 to 65,535.
    #[inline]
    pub fn step(self, heading: Heading) -> Option<Self> {
        let (down, right) = [(-1, 0), (0, 1), (1, 0), (0, -1)][heading as usize];
        let (row, column) = (self.row.checked_add_signed(down)?, self.column.checked_add_signed(right)?);
        (row > 0 && column > 0).then_some(Self { row, column })
    }
}

/// Where the walker stands, and its heading there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Walker {
    /// The crossing.
    pub at: Crossing,
    /// The heading.
    pub heading: Heading,
}

/// One turn that is allowed on one arrival. `2 2 NLF` makes two of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sign {
    /// The crossing, and the heading on arrival.
    pub arrival: Walker,
    /// The turn allowed.
    pub turn: Turn,
}

/// A whole maze.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Maze {
    /// The entrance, and the heading of the forced first step.
    pub entrance: Walker,
    /// The crossing to reach, in any heading, after at least one step.
    pub goal: Crossing,
    /// The signs, in any order. Repeats do no harm.
    pub signs: Vec<Sign>,
    /// Whether there were more signs than memory allows, so that none were kept and no search can answer.
    pub is_too_large: bool,
}
