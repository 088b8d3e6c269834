//! The tables and the inner loops of the two phases.
//!
//! Each node looks up all its children without a branch, so that the reads overlap.

use fewest_encoding::ones;
use fewest_model::census::{Coordinate, distances};
use fewest_model::group::Permutation;
use fewest_space::{Budget, Length, Limit, Pages};

use super::{EDGES, SLOTS, TURNS, locate, turn};
use crate::rules::Rules;

/// A cube takes a few milliseconds at most for a solution of this length.
pub(super) const QUICK_LENGTH: Length = 21;
/// The turns of the second phase. A turn's number is three times its face, plus its quarters, less one.
const LATE_TURNS: [usize; 10] = [0, 1, 2, 4, 7, 9, 10, 11, 13, 16];
/// Longer second phases are slower to find than another first phase.
const LONGEST_LATE: usize = 12;

fn is_middle(cell: u8) -> bool {
    usize::from(cell) < 2 * EDGES.end && locate(SLOTS[usize::from(cell / 2)][0])[0][1] == 0
}

fn is_upper(cell: u8) -> u8 {
    let slot = if cell < 24 { cell / 2 } else { 12 + (cell - 24) / 3 };
    (SLOTS[usize::from(slot)][0] < 9).into()
}

/// What each coordinate sees of a sticker. The first phase has the twists, the flips as F and B make them, the places of
/// the middle edges, and the flips as R and L make them.
const EARLY: [fn(u8) -> u8; 4] = [
    |label| label % 3,
    |label| label % 2,
    |label| is_middle(label).into(),
    |label| (label % 2) ^ u8::from(is_middle(label)),
];
/// The second has the order of the corners, of the outer edges and of the middle ones, and which of the first two are above.
const LATE: [fn(u8) -> u8; 5] = [|label| label, |label| label, |label| label, is_upper, is_upper];

/// The coordinates of a phase, and the distances of some pairs of them. The first two pairs are asked first.
struct Phase<const N: usize> {
    coordinates: [Coordinate; N],
    pairs: [(usize, usize, Pages<u8>); 4],
}

impl<const N: usize> Phase<N> {
    fn new(
        cells: [Vec<usize>; N],
        aspects: [fn(u8) -> u8; N],
        (turns, pairs): (&[Permutation], [(usize, usize); 4]),
        budget: &Budget<'_>,
    ) -> Result<Self, Limit> {
        let coordinates: [_; N] = std::array::from_fn(|place| {
            let labels: Vec<u8> = (0..48).map(aspects[place]).collect();
            Coordinate::new(cells[place].clone(), &labels, turns, usize::MAX).expect("no limit is set")
        });
        let [one, two, three, four] = pairs.map(|(row, column)| {
            Ok((row, column, distances(&coordinates[row], &coordinates[column], budget)?))
        });
        Ok(Self { pairs: [one?, two?, three?, four?], coordinates })
    }

    fn numbers(&self, aspects: [fn(u8) -> u8; N], label: impl Fn(usize) -> u8) -> [u32; N] {
        std::array::from_fn(|place| {
            self.coordinates[place].number(|cell| aspects[place](label(cell))).expect("the cube is possible")
        })
    }

    fn distance(&self, here: [u32; N]) -> u8 {
        let of = |(row, column, table): &(usize, usize, Pages<u8>)| {
            table[here[*row] as usize * self.coordinates[*column].size() + here[*column] as usize]
        };
        self.pairs.iter().map(of).fold(0, u8::max)
    }

    /// Of some turns, by their places, those after which the goal may be `left` away.
    #[inline(always)]
    fn fitting(&self, after: &[&[u32]; N], mut turns: u64, left: u8) -> u64 {
        for pairs in self.pairs.chunks(2) {
            let [one, other] = [&pairs[0], &pairs[1]].map(|(row, column, table)| {
                let (rows, columns, width, table) =
                    (after[*row], after[*column], self.coordinates[*column].size(), &table[..]);
                move |turn: usize| table[rows[turn] as usize * width + columns[turn] as usize]
            });
            turns = ones(turns)
                .fold(0, |fitting, turn| fitting | u64::from(one(turn).max(other(turn)) <= left) << turn);
        }
        turns
    }
}

pub(super) struct Tables {
    turns: Vec<Permutation>,
    /// A rotation that takes each axis to the next.
    rotation: Permutation,
    /// The turn that each stands for after so many rotations.
    pub(super) originals: [[usize; TURNS]; 3],
    early: Phase<4>,
    late: Phase<5>,
    /// For each face, and last for none, the places of the turns of each phase that may follow it.
    following: [[u64; 2]; 7],
}

impl Tables {
    pub(super) fn new(rules: &Rules, budget: &Budget<'_>) -> Result<Self, Limit> {
        let turns: Vec<Permutation> = (0..TURNS)
            .map(|number| rules.stickers.permutation(&turn(number / 3, 1..=1).power(number as i64 % 3 + 1)))
            .collect();
        let (edges, corners) = (Vec::from_iter(0..24), Vec::from_iter(24..48));
        let (middle, outer): (Vec<_>, Vec<_>) = (0..24).step_by(2).partition(|&cell| is_middle(cell as u8));
        let (tops, late_turns) =
            (Vec::from_iter((24..48).step_by(3)), LATE_TURNS.map(|number| turns[number].clone()));
        let early = Phase::new(
            [corners, edges.clone(), edges.clone(), edges],
            EARLY,
            (&turns, [(0, 2), (1, 2), (0, 1), (0, 3)]),
            budget,
        )?;
        let late = Phase::new(
            [tops.clone(), outer.clone(), middle, tops, outer],
            LATE,
            (&late_turns, [(2, 0), (3, 1), (2, 1), (4, 0)]),
            budget,
        )?;
        // Not the same face, and opposite faces in one order.
        let following = std::array::from_fn(|face| {
            let bit = |(place, turn): (usize, usize)| {
                u64::from(face == 6 || face != turn / 3 && face != turn / 3 + 3) << place
            };
            [(0..TURNS).enumerate().map(bit).sum(), LATE_TURNS.into_iter().enumerate().map(bit).sum()]
        });
        let rotation = rules.stickers.permutation(&turn(1, -1..=1).then(&turn(0, -1..=1)));
        let mut tables = Self { turns, rotation, originals: [[0; TURNS]; 3], early, late, following };
        for (times, turn) in (0..3).flat_map(|times| (0..TURNS).map(move |turn| (times, turn))) {
            let rotated = tables.rotated(&tables.turns[turn], times);
            tables.originals[times][tables.turns.iter().take_while(|&other| *other != rotated).count()] =
                turn;
        }
        Ok(tables)
    }

    pub(super) fn early_numbers(&self, cube: &Permutation) -> [u32; 4] {
        self.early.numbers(EARLY, |cell| cube.sources()[cell])
    }

    pub(super) fn early_fits(&self, here: [u32; 4], left: u8) -> bool {
        self.early.distance(here) <= left
    }

    /// A permutation as it looks after some rotations.
    pub(super) fn rotated(&self, effect: &Permutation, times: usize) -> Permutation {
        (0..times)
            .fold(effect.clone(), |effect, _| self.rotation.inverse().then(&effect).then(&self.rotation))
    }
}

/// The search of one piece.
pub(super) struct PhaseSearch<'a> {
    pub(super) tables: &'a Tables,
    pub(super) cube: &'a Permutation,
    pub(super) opening: [usize; 2],
    pub(super) turns: Vec<usize>,
    /// The most turns of a solution that is of use, and of one that ends the search.
    pub(super) most: usize,
    pub(super) enough: usize,
    pub(super) found: Option<Vec<usize>>,
    pub(super) nodes: u64,
    pub(super) budget: &'a Budget<'a>,
}

impl PhaseSearch<'_> {
    fn following(&self, phase: usize) -> u64 {
        self.tables.following[self.turns.last().map_or(6, |last| last / 3)][phase]
    }

    /// It fails once the search should end.
    pub(super) fn early(&mut self, here: [u32; 4], left: u8) -> Result<(), Limit> {
        if left == 0 {
            // A first phase that ends in a turn of the second was tried as a shorter one.
            if here == [0; 4] && self.turns.last().is_none_or(|last| !LATE_TURNS.contains(last)) {
                self.finish();
            }
            return if self.found.is_some() && self.most < self.enough { Err(Limit::Length) } else { Ok(()) };
        }
        // Such a first phase is done before its end, and nothing so short leaves that and comes back.
        if left < 5 && here == [0; 4] {
            return Ok(());
        }
        if left >= 7 && self.most < QUICK_LENGTH as usize {
            self.budget.check_time()?;
        }
        let phase = &self.tables.early;
        let after = [0, 1, 2, 3].map(|aspect| phase.coordinates[aspect].after(here[aspect]));
        let turns =
            self.following(0) & self.opening.get(self.turns.len()).map_or(u64::MAX, |&turn| 1 << turn);
        self.nodes += u64::from(turns.count_ones());
        for turn in ones(phase.fitting(&after, turns, left - 1)) {
            self.turns.push(turn);
            self.early(after.map(|after| after[turn]), left - 1)?;
            self.turns.pop();
        }
        Ok(())
    }

    fn finish(&mut self) {
        let (tables, depth) = (self.tables, self.turns.len());
        let Some(room) = self.most.checked_sub(depth) else { return };
        let cube = self.turns.iter().fold(self.cube.clone(), |cube, &turn| cube.then(&tables.turns[turn]));
        let here = tables.late.numbers(LATE, |cell| cube.sources()[cell]);
        let inverse = cube.inverse();
        let least = tables
            .late
            .distance(here)
            .max(tables.late.distance(tables.late.numbers(LATE, |cell| inverse.sources()[cell])));
        if (least..=room.min(LONGEST_LATE) as u8).any(|length| self.late(here, length)) {
            (self.most, self.found) = (self.turns.len().saturating_sub(1), Some(self.turns.clone()));
            self.turns.truncate(depth);
        }
    }

    /// Appends a second phase of `left` turns, if there is one. The tables allow one.
    fn late(&mut self, here: [u32; 5], left: u8) -> bool {
        let phase = &self.tables.late;
        let after = [0, 1, 2, 3, 4].map(|aspect| phase.coordinates[aspect].after(here[aspect]));
        self.nodes += LATE_TURNS.len() as u64;
        left == 0
            || ones(phase.fitting(&after, self.following(1), left - 1)).any(|place| {
                self.turns.push(LATE_TURNS[place]);
                self.late(after.map(|after| after[place]), left - 1) || self.turns.pop().is_none()
            })
    }
}
