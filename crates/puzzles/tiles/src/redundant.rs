//! What sequences of moves do, for finding the redundant ones.
//!
//! They are tried on an open board. One is redundant if an earlier one moves the same tiles to the same cells, and stays
//! within its bounding box, so that it is legal wherever the later one is. Where tiles have costs, it must also move no
//! tile more often.

use fewest_ida::{Automaton, Extension, Finder};

use super::{Direction, MoveOrder, Shape};

/// Sequences that span more rows or columns than this are not examined, for few of them are redundant.
const WIDEST: usize = 5;
const SIDE: usize = 2 * WIDEST + 1;
const CELLS: usize = SIDE * SIDE;

/// Two bits a move, the last lowest, under a leading 1.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Sequence(u32);

impl Sequence {
    const EMPTY: Self = Self(1);

    fn len(self) -> u32 {
        self.0.ilog2() / 2
    }

    fn then(self, step: usize) -> Self {
        Self(self.0 << 2 | step as u32)
    }

    fn steps(self) -> impl Iterator<Item = usize> {
        (0..self.len()).rev().map(move |place| (self.0 >> (2 * place) & 3) as usize)
    }
}

/// An open board after some moves.
#[derive(Clone)]
struct Effect {
    origins: [u8; CELLS],
    blank: usize,
    /// A bit for each row that the blank was in, and above them one for each column.
    span: u32,
    hash: u64,
}

impl Effect {
    fn of(sequence: Sequence, order: MoveOrder) -> Self {
        let mut effect =
            Self { origins: const { identity() }, blank: CELLS / 2, span: span_of(CELLS / 2), hash: 0 };
        sequence.steps().for_each(|step| effect.slide(order[step]));
        effect
    }

    fn slide(&mut self, direction: Direction) {
        let from = [self.blank + SIDE, self.blank - 1, self.blank + 1, self.blank - SIDE][direction as usize];
        let tile = self.origins[from];
        self.hash ^= scatter(tile, from) ^ scatter(tile, self.blank);
        self.origins.swap(from, self.blank);
        self.blank = from;
        self.span |= span_of(from);
    }
}

const fn identity() -> [u8; CELLS] {
    let (mut origins, mut cell) = ([0; CELLS], 0);
    while cell < CELLS {
        origins[cell] = cell as u8;
        cell += 1;
    }
    origins
}

fn span_of(cell: usize) -> u32 {
    1 << (cell / SIDE) | 1 << (16 + cell % SIDE)
}

/// A term of a board's hash.
pub(crate) fn scatter(tile: impl Into<u64>, cell: usize) -> u64 {
    let mixed = (tile.into() << 16 | cell as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

/// The redundant sequences of boards of some shape, up to a length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Redundancy {
    sides: [u32; 2],
    order: MoveOrder,
    longest: u32,
    has_costs: bool,
}

impl Redundancy {
    /// Sequences of up to `longest` moves, at most 15. Equal values give equal sequences.
    pub fn new(shape: Shape, order: MoveOrder, longest: u32) -> Self {
        let sides = [shape.rows(), shape.columns()].map(|side| side.min(WIDEST) as u32);
        Self { sides, order, longest: longest.min(15), has_costs: false }
    }

    /// Only those that are redundant whatever each tile costs.
    pub(crate) fn with_costs(self) -> Self {
        Self { has_costs: true, ..self }
    }

    /// More than the memory that finding them and making their automaton take, with the buffers that those outgrow.
    pub fn bytes(self) -> u64 {
        (1280.0 * 2.3_f64.powi(self.longest as i32)) as u64
    }

    /// What refuses them.
    pub fn automaton(self) -> Automaton {
        Automaton::new(4, self.finder().redundant())
    }

    fn finder(self) -> Finder<Sequence> {
        let (mut finder, mut last) =
            (Finder::new(4, Sequence::EMPTY, 0), (Sequence::EMPTY, Effect::of(Sequence::EMPTY, self.order)));
        let mut then = |&parent: &Sequence, step| {
            if last.0 != parent {
                last = (parent, Effect::of(parent, self.order));
            }
            let mut effect = last.1.clone();
            effect.slide(self.order[step]);
            let fits = (effect.span as u16).count_ones() <= self.sides[0]
                && (effect.span >> 16).count_ones() <= self.sides[1];
            fits.then(|| Extension { sequence: parent.then(step), hash: effect.hash, is_sure: false })
        };
        for _ in 0..self.longest {
            finder.extend(finder.waiting(), &mut then, |&earlier, &later| self.replaces(earlier, later));
        }
        finder
    }

    fn replaces(self, earlier: Sequence, later: Sequence) -> bool {
        let is_dearer =
            || self.slides(earlier).iter().zip(self.slides(later)).any(|(&one, other)| one > other);
        let [one, other] = [earlier, later].map(|sequence| Effect::of(sequence, self.order));
        one.origins == other.origins && one.span & !other.span == 0 && !(self.has_costs && is_dearer())
    }

    /// How often each tile moves.
    fn slides(self, sequence: Sequence) -> [u8; CELLS] {
        let (mut effect, mut slides) = (Effect::of(Sequence::EMPTY, self.order), [0; CELLS]);
        for step in sequence.steps() {
            let to = effect.blank;
            effect.slide(self.order[step]);
            slides[usize::from(effect.origins[to])] += 1;
        }
        slides
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shortest_are_undoing_and_half_of_each_turn_round_a_square() {
        let sequences = Redundancy::new(Shape::new(4, 4).unwrap(), Direction::ALL, 6)
            .finder()
            .redundant()
            .collect::<Vec<_>>();
        assert_eq!(sequences[..4], [[0, 3], [1, 2], [2, 1], [3, 0]]);
        assert_eq!(sequences[4..].iter().map(Vec::len).collect::<Vec<_>>(), [6; 4]);
    }

    #[test]
    fn costs_spare_some_sequences_but_not_the_turns_round_a_square() {
        let counts = |longest| {
            let plain = Redundancy::new(Shape::new(4, 4).unwrap(), Direction::ALL, longest);
            [plain, plain.with_costs()].map(|redundancy| redundancy.finder().redundant().collect::<Vec<_>>())
        };
        assert_eq!(counts(6)[0], counts(6)[1]);
        let [plain, with_costs] = counts(12);
        assert!(plain.iter().any(|sequence| !with_costs.contains(sequence)));
    }
}
