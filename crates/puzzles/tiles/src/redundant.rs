//! Finds the sequences of moves that no first shortest solution contains (Taylor and Korf's method).
//!
//! Sequences are tried on an open board, shortest first and then in move order. One is redundant if an
//! earlier one moves the same tiles to the same cells, and stays within its bounding box, so that it is
//! legal wherever the later one is. Where tiles have costs, it must also move no tile more often.

use super::{Direction, MoveOrder, Shape};

/// Sequences that span more rows or columns than this are not examined, for few of them are redundant.
const WIDEST: usize = 5;
const SIDE: usize = 2 * WIDEST + 1;
const CELLS: usize = SIDE * SIDE;

/// Two bits a move, the last lowest, under a leading 1. So they sort by length, and then in move order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Sequence(u32);

impl Sequence {
    const EMPTY: Self = Self(1);

    fn len(self) -> u32 {
        self.0.ilog2() / 2
    }

    fn then(self, step: usize) -> Self {
        Self(self.0 << 2 | step as u32)
    }

    fn without_first(self) -> Self {
        let lead = 1 << (2 * (self.len() - 1));
        Self(self.0 & (lead - 1) | lead)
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

fn scatter(tile: u8, cell: usize) -> u64 {
    let mixed = (u64::from(tile) << 8 | cell as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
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

    /// The sequences that contain no other, as places in the move order.
    pub fn sequences(self) -> Vec<Vec<usize>> {
        // The sequences that were tried, of even and of odd length, under the hashes of their effects.
        let mut tried = [vec![(0, Sequence::EMPTY)], Vec::new()];
        let (mut layer, mut redundant) = (vec![Sequence::EMPTY], Vec::new());
        for length in 1..=self.longest {
            let tried = &mut tried[length as usize % 2];
            self.extend(&layer, tried);
            tried.sort_unstable();
            layer.clear();
            for alike in tried.chunk_by(|one, other| one.0 == other.0) {
                for (place, &(_, sequence)) in
                    alike.iter().enumerate().filter(|(_, (_, new))| new.len() == length)
                {
                    if alike[..place].iter().any(|&(_, earlier)| self.replaces(earlier, sequence)) {
                        redundant.push(sequence);
                    } else {
                        layer.push(sequence);
                    }
                }
            }
            layer.sort_unstable();
        }
        redundant.sort_unstable();
        redundant.into_iter().map(|sequence| sequence.steps().collect()).collect()
    }

    /// Lists the sequences of one more move that fit the board, and whose last moves are in `layer` too.
    fn extend(self, layer: &[Sequence], longer: &mut Vec<(u64, Sequence)>) {
        for &parent in layer {
            let before = Effect::of(parent, self.order);
            let tails = &layer[layer.partition_point(|&other| other < parent.then(0).without_first())..];
            let has_tail =
                |&step: &usize| tails.iter().take(4).any(|&tail| tail == parent.then(step).without_first());
            for step in (0..4).filter(has_tail) {
                let mut effect = before.clone();
                effect.slide(self.order[step]);
                if (effect.span as u16).count_ones() <= self.sides[0]
                    && (effect.span >> 16).count_ones() <= self.sides[1]
                {
                    longer.push((effect.hash, parent.then(step)));
                }
            }
        }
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
        let sequences = Redundancy::new(Shape::new(4, 4).unwrap(), Direction::ALL, 6).sequences();
        assert_eq!(sequences[..4], [[0, 3], [1, 2], [2, 1], [3, 0]]);
        assert_eq!(sequences[4..].iter().map(Vec::len).collect::<Vec<_>>(), [6; 4]);
    }

    #[test]
    fn costs_spare_some_sequences_but_not_the_turns_round_a_square() {
        let counts = |longest| {
            let plain = Redundancy::new(Shape::new(4, 4).unwrap(), Direction::ALL, longest);
            [plain, plain.with_costs()].map(|redundancy| redundancy.sequences())
        };
        assert_eq!(counts(6)[0], counts(6)[1]);
        let [plain, with_costs] = counts(12);
        assert!(plain.iter().any(|sequence| !with_costs.contains(sequence)));
    }
}
