//! Moves as the metrics count them.

use fewest_space::{Encodes, Goal, Length, Ranks, Reversible, Solution, Space};

use crate::{Board, Case, Direction, MoveOrder, Packed, Packing, Tiles};

/// What counts as a move, and for how much.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Metric {
    /// Each tile that slides.
    #[default]
    Single,
    /// Each run of tiles in a line.
    Multi,
    /// Each tile that slides, for its number.
    Heavy,
}

/// Steps of the blank in one direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub(crate) direction: Direction,
    pub(crate) steps: u8,
    pub(crate) cost: u16,
}

impl Metric {
    pub(crate) const NAMES: [(&str, Self); 3] =
        [("single", Self::Single), ("multi", Self::Multi), ("heavy", Self::Heavy)];

    pub(crate) fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    #[inline(always)]
    pub(crate) fn cost(self, tile: u16) -> u32 {
        if self == Self::Heavy { tile.into() } else { 1 }
    }

    #[inline(always)]
    pub(crate) fn longest_run(self) -> u8 {
        if self == Self::Multi { u8::MAX } else { 1 }
    }

    /// The moves from a board in move order, by the plain rules: by direction, and then by length.
    pub(crate) fn runs(self, board: &Board, order: MoveOrder) -> impl Iterator<Item = (Run, Board)> {
        order.into_iter().flat_map(move |direction| {
            let boards = std::iter::successors(board.after(direction), move |board| board.after(direction));
            (1..=self.longest_run()).zip(boards).map(move |(steps, after)| {
                (Run { direction, steps, cost: self.cost(after.tiles()[board.blank()]) as u16 }, after)
            })
        })
    }

    /// The blank's steps as moves.
    pub(crate) fn solution(self, case: &Case, steps: &[Direction]) -> Solution<Run> {
        let (mut tiles, mut blank, mut moves) =
            (case.start().tiles().to_vec(), case.start().blank(), Vec::<Run>::new());
        for &direction in steps {
            let from = case.shape().step(blank, direction).expect("a solution stays on the board");
            match moves.last_mut().filter(|run| self == Self::Multi && run.direction == direction) {
                Some(run) => run.steps += 1,
                None => moves.push(Run { direction, steps: 1, cost: self.cost(tiles[from]) as u16 }),
            }
            tiles.swap(std::mem::replace(&mut blank, from), from);
        }
        Solution { length: moves.iter().fold(0, |sum, run| sum.saturating_add(run.cost.into())), moves }
    }
}

/// A space of boards under a metric.
pub(super) struct Runs<P>(pub(super) Packed<P>, pub(super) Metric);

impl<P: Packing> Space for Runs<P> {
    type State = P;
    type Move = Run;

    #[inline(always)]
    fn successors(&self, board: &P, mut visit: impl FnMut(Run, P)) {
        self.0.slides(
            board,
            self.1.longest_run(),
            #[inline(always)]
            |direction, steps, tile, after| {
                visit(Run { direction, steps, cost: self.1.cost(tile) as u16 }, after)
            },
        );
    }

    fn cost(&self, run: &Run) -> Length {
        run.cost.into()
    }

    fn has_costs(&self) -> bool {
        self.1 == Metric::Heavy
    }

    fn heap_bytes(&self) -> usize {
        self.0.heap_bytes()
    }
}

impl<P: Packing> Reversible for Runs<P> {
    fewest_space::undoable_moves!();

    fn ranks<'a>(&'a self, goal: &'a dyn Goal<P>) -> Option<Ranks<'a, P>> {
        self.0.ranks_in(self, goal)
    }
}

impl<P: Packing> Encodes<Board> for Runs<P> {
    fn encode(&self, board: &Board) -> P {
        self.0.encode(board)
    }

    fn decode(&self, board: &P) -> Board {
        self.0.decode(board)
    }
}

/// The same for the baseline, on the tiles themselves.
pub(super) struct PlainRuns<'a>(pub(super) &'a Case, pub(super) Metric);

impl Space for PlainRuns<'_> {
    type State = Tiles;
    type Move = Run;

    fn successors(&self, tiles: &Tiles, mut visit: impl FnMut(Run, Tiles)) {
        let board = Board::new(self.0.shape(), tiles.clone()).expect("moves keep the blank");
        self.1.runs(&board, self.0.order()).for_each(|(run, after)| visit(run, after.tiles().into()));
    }

    fn cost(&self, run: &Run) -> Length {
        run.cost.into()
    }

    fn heap_bytes(&self) -> usize {
        2 * self.0.shape().cells()
    }
}
