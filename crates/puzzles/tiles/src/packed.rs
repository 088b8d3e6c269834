//! Boards of any shape and tiles, packed as tightly as their size allows.

use std::marker::PhantomData;

use fewest_encoding::permutation::{self, factorial};
use fewest_encoding::{Multiset, ones};
use fewest_space::{Code, Encodes, Goal, Ranks, Reversible, Space};

use super::solvable::{is_odd, order_parity_flips, tile_counts};
use super::{Board, Direction, MoveOrder, Packing, Shape};

/// The boards that have one sample's shape and tiles.
#[derive(Clone, Debug)]
pub struct Packed<P> {
    sample: Board,
    /// The tile and the count of each label.
    labels: Vec<(u16, usize)>,
    /// For each blank cell, its moves in order.
    steps: Vec<[Option<(Direction, u16)>; 4]>,
    packing: PhantomData<P>,
}

impl<P: Packing> Packed<P> {
    /// `None` if the board is too large for this packing.
    pub fn new(sample: &Board, order: MoveOrder) -> Option<Self> {
        let shape = sample.shape();
        let steps = |blank| order.map(|direction| Some((direction, shape.step(blank, direction)? as u16)));
        (shape.cells() <= P::MOST_CELLS).then(|| Self {
            sample: sample.clone(),
            labels: tile_counts(sample),
            steps: (0..shape.cells()).map(steps).collect(),
            packing: PhantomData,
        })
    }

    /// A perfect hash of the boards that the sample can reach, under the moves of `space`.
    pub(crate) fn ranks_in<'a>(
        &'a self,
        space: &'a impl Reversible<State = P>,
        goal: &'a dyn Goal<P>,
    ) -> Option<Ranks<'a, P>> {
        let shape = self.shape();
        let ranking = if shape.is_line() {
            RankMethod::Blank
        } else if self.labels.len() < shape.cells() {
            RankMethod::Multiset(Multiset::new(
                &self.labels.iter().map(|&(_, count)| count).collect::<Vec<_>>(),
            )?)
        } else if shape.cells() <= permutation::LONGEST {
            RankMethod::Halved {
                orders: factorial(shape.cells() - 1) / 2,
                sample_is_odd: is_odd(&self.sample),
            }
        } else {
            return None;
        };
        let size = match &ranking {
            RankMethod::Blank => shape.cells() as u64,
            RankMethod::Halved { orders, .. } => shape.cells() as u64 * orders,
            RankMethod::Multiset(multiset) => multiset.size(),
        };
        Some(Ranks::new(space, goal, size, RankedBoards { packed: self, ranking }))
    }

    #[inline(always)]
    fn shape(&self) -> Shape {
        self.sample.shape()
    }

    /// Calls `visit` with each direction, each number of steps that the blank can take along it up to `most`, the
    /// last tile that moved, and the result.
    #[inline(always)]
    pub(crate) fn slides(&self, board: &P, most: u8, mut visit: impl FnMut(Direction, u8, u16, P)) {
        for place in 0..4 {
            let (mut board, mut blank, mut count) = (board.clone(), board.blank(), 0);
            while let Some((direction, from)) = self.steps[blank][place].filter(|_| count < most) {
                let tile = self.labels[usize::from(board.label(from.into()))].0;
                (board, blank, count) = (board.slid(from.into(), blank), from.into(), count + 1);
                visit(direction, count, tile, board.clone());
            }
        }
    }
}

impl<P: Packing> Space for Packed<P> {
    type State = P;
    type Move = Direction;

    #[inline(always)]
    fn successors(&self, board: &P, mut visit: impl FnMut(Direction, P)) {
        let blank = board.blank();
        for &(direction, from) in self.steps[blank].iter().flatten() {
            visit(direction, board.slid(from.into(), blank));
        }
    }

    fn heap_bytes(&self) -> usize {
        P::HEAP_BYTES_PER_CELL * self.shape().cells()
    }
}

impl<P: Packing> Reversible for Packed<P> {
    fewest_space::undoable_moves!();

    fn ranks<'a>(&'a self, goal: &'a dyn Goal<P>) -> Option<Ranks<'a, P>> {
        self.ranks_in(self, goal)
    }
}

impl<P: Packing> Encodes<Board> for Packed<P> {
    fn encode(&self, board: &Board) -> P {
        P::pack(
            board.tiles().iter().map(|&tile| self.labels.partition_point(|&(other, _)| other < tile) as u16),
        )
    }

    fn decode(&self, board: &P) -> Board {
        self.sample.refilled(board.blank(), |cell| self.labels[usize::from(board.label(cell))].0)
    }
}

struct RankedBoards<'a, P> {
    packed: &'a Packed<P>,
    ranking: RankMethod,
}

enum RankMethod {
    /// In a line only the blank's cell changes.
    Blank,
    /// The blank's cell, and the rank of the tiles without it, halved by parity.
    Halved { orders: u64, sample_is_odd: bool },
    /// Repeated tiles reach every arrangement.
    Multiset(Multiset),
}

impl<P: Packing> Code<P> for RankedBoards<'_, P> {
    type Key = u64;

    #[inline(always)]
    fn key(&self, board: P) -> u64 {
        let (cells, blank) = (self.packed.shape().cells(), board.blank());
        match &self.ranking {
            RankMethod::Blank => blank as u64,
            RankMethod::Halved { orders, .. } => {
                let order = &mut [0; permutation::LONGEST][..cells - 1];
                for (place, tile) in order.iter_mut().enumerate() {
                    *tile = board.label(place + usize::from(place >= blank)) as u8 - 1;
                }
                blank as u64 * orders + permutation::rank(order) / 2
            }
            RankMethod::Multiset(multiset) => {
                let mut cells_of = [0; 32];
                // At most 20 labels have a rank.
                (0..cells).for_each(|cell| cells_of[usize::from(board.label(cell)) % 32] |= 1 << cell);
                multiset.rank(|label| cells_of[label])
            }
        }
    }

    fn state(&self, &rank: &u64) -> P {
        let Packed { sample, .. } = self.packed;
        let cells = sample.shape().cells();
        let around = |blank: usize, tile: &dyn Fn(usize) -> u16| {
            P::pack(
                (0..cells).map(|cell| if cell == blank { 0 } else { tile(cell - usize::from(cell > blank)) }),
            )
        };
        match &self.ranking {
            RankMethod::Blank => {
                let line = self.packed.encode(sample);
                around(rank as usize, &|place| line.label(place + usize::from(place >= sample.blank())))
            }
            RankMethod::Halved { orders, sample_is_odd } => {
                let (blank, order) = ((rank / orders) as usize, &mut [0; permutation::LONGEST][..cells - 1]);
                let odd = sample_is_odd ^ order_parity_flips(sample.shape(), sample.blank(), blank);
                permutation::unrank_halved(rank % orders, odd, order);
                around(blank, &|place| u16::from(order[place]) + 1)
            }
            RankMethod::Multiset(multiset) => {
                let mut labels = [0; 64];
                multiset
                    .unrank(rank, |label, cells| ones(cells).for_each(|cell| labels[cell] = label as u16));
                P::pack(labels[..cells].iter().copied())
            }
        }
    }
}
