//! Rows of any colours, gaps and rules, packed in bit planes.

use fewest_encoding::{Multiset, low_bits, ones};
use fewest_space::{Code, Goal, Ranks, Reversible, Space};

use super::{Jump, Row, Rules};
use fewest_space::Encodes;

/// A state is `N` planes of bits in `WORDS` words. Bit `c` of each spells the label of cup `c`, and label 0 is an empty cup.
#[derive(Clone, Debug)]
pub struct Planes<const N: usize, const WORDS: usize> {
    sample: Row,
    contents: Vec<(u8, usize)>,
    all_cups: u64,
    over_empty: bool,
    /// For each cup, those within reach going up, and going down.
    within: Vec<[u64; 2]>,
}

impl<const N: usize, const WORDS: usize> Planes<N, WORDS> {
    const PLANE_BITS: usize = 64 * WORDS / N;
    /// The first bit of each plane of a word.
    const FIRST_BITS: u64 = u64::MAX / (u64::MAX >> (64 - Self::PLANE_BITS));

    /// The space of the rows with `sample`'s frogs, unless `N` bits cannot tell them apart or a plane is too short.
    pub fn new(sample: &Row, rules: Rules) -> Option<Self> {
        let cups = sample.cups().len();
        let within = |cup: usize, stride: isize| {
            let targets = (1..=rules.reach.min(cups - 1) as isize).map(|span| cup as isize + span * stride);
            let on_row = targets.filter(|target| rules.ring || (0..cups as isize).contains(target));
            on_row.fold(0, |mask, target| mask | 1 << target.rem_euclid(cups as isize))
        };
        Some(sample.contents()).filter(|contents| contents.len() <= 1 << N && cups <= Self::PLANE_BITS).map(
            |contents| Self {
                sample: sample.clone(),
                contents,
                all_cups: low_bits(cups),
                over_empty: rules.over_empty,
                within: (0..cups).map(|cup| [within(cup, 1), within(cup, -1)]).collect(),
            },
        )
    }

    /// The word of a plane, and its first bit there. Earlier planes lie higher, so they count for more in any width.
    #[inline(always)]
    fn place_of(plane: usize) -> (usize, usize) {
        (plane * Self::PLANE_BITS / 64, 64 - Self::PLANE_BITS - plane * Self::PLANE_BITS % 64)
    }

    /// A plane in the low bits, and above it perhaps others.
    #[inline(always)]
    fn plane(state: &[u64; WORDS], plane: usize) -> u64 {
        let (word, shift) = Self::place_of(plane);
        state[word] >> shift
    }

    #[inline]
    fn fill(state: &mut [u64; WORDS], label: usize, cups: u64) {
        for plane in 0..N {
            let (word, shift) = Self::place_of(plane);
            state[word] |= (cups * (label as u64 >> plane & 1)) << shift;
        }
    }

    #[inline(always)]
    fn cups_with(&self, state: &[u64; WORDS], label: usize) -> u64 {
        let matching = |bit: usize| {
            if label >> bit & 1 == 1 { Self::plane(state, bit) } else { !Self::plane(state, bit) }
        };
        (0..N).fold(self.all_cups, |cups, bit| cups & matching(bit))
    }

    /// The empty cups that the frog in `from` can land in.
    #[inline(always)]
    fn landings(&self, from: usize, empty: u64) -> u64 {
        let [up, down] = self.within[from].map(|within| within & empty);
        if self.over_empty {
            return up | down;
        }
        // Turned so that the frog is at bit 0, the nearest cups are the lowest and the highest, ring or not.
        let [up, down] = [up, down].map(|cups| cups.rotate_right(from as u32));
        let nearest = up & up.wrapping_neg() | down.checked_ilog2().map_or(0, |bit| 1 << bit);
        nearest.rotate_left(from as u32)
    }
}

impl<const N: usize, const WORDS: usize> Space for Planes<N, WORDS> {
    type State = [u64; WORDS];
    type Move = Jump;

    #[inline(always)]
    fn successors(&self, state: &[u64; WORDS], mut visit: impl FnMut(Jump, [u64; WORDS])) {
        let empty = self.cups_with(state, 0);
        let near_a_gap = ones(empty).fold(0, |near, gap| near | self.within[gap][0] | self.within[gap][1]);
        for from in ones(near_a_gap & !empty) {
            for to in ones(self.landings(from, empty)) {
                let after =
                    state.map(|word| word ^ ((word >> from & Self::FIRST_BITS) * (1 << from | 1 << to)));
                visit(Jump { from: from as u8, to: to as u8 }, after);
            }
        }
    }
}

impl<const N: usize, const WORDS: usize> Encodes<Row> for Planes<N, WORDS> {
    fn encode(&self, row: &Row) -> [u64; WORDS] {
        let mut state = [0; WORDS];
        for (cup, &character) in row.cups().iter().enumerate() {
            Self::fill(&mut state, self.contents.partition_point(|&(other, _)| other < character), 1 << cup);
        }
        state
    }

    fn decode(&self, state: &[u64; WORDS]) -> Row {
        let label =
            |cup: usize| (0..N).fold(0, |label, bit| label | (Self::plane(state, bit) >> cup & 1) << bit);
        self.sample.refilled(|cup| self.contents[label(cup) as usize].0)
    }
}

impl<const N: usize, const WORDS: usize> Reversible for Planes<N, WORDS> {
    fewest_space::undoable_moves!();

    fn ranks<'a>(&'a self, goal: &'a dyn Goal<[u64; WORDS]>) -> Option<Ranks<'a, [u64; WORDS]>> {
        let multiset = Multiset::new(&self.contents.iter().map(|&(_, count)| count).collect::<Vec<_>>())?;
        Some(Ranks::new(self, goal, multiset.size(), RankedRows { planes: self, multiset }))
    }
}

struct RankedRows<'a, const N: usize, const WORDS: usize> {
    planes: &'a Planes<N, WORDS>,
    multiset: Multiset,
}

impl<const N: usize, const WORDS: usize> Code<[u64; WORDS]> for RankedRows<'_, N, WORDS> {
    type Key = u64;

    #[inline(always)]
    fn key(&self, state: [u64; WORDS]) -> u64 {
        self.multiset.rank(|label| self.planes.cups_with(&state, label))
    }

    #[inline]
    fn state(&self, &rank: &u64) -> [u64; WORDS] {
        let mut state = [0; WORDS];
        self.multiset.unrank(rank, |label, cups| Planes::<N, WORDS>::fill(&mut state, label, cups));
        state
    }
}
