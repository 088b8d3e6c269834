//! Straight rows of two colours and one gap, moved a word at a time.
//!
//! A state is the gap's cup and the colours of the frogs, read without the gap. A step of one cup leaves the
//! colours alone, and a jump of `d` cups rotates `d` of them, which changes nothing if those are alike. So a
//! word holds every gap of one colour string, and many of its moves are a single shift.

use fewest_encoding::combination::{self, SplitRank, binomial};
use fewest_encoding::{low_bits, ones};
use fewest_space::{Code, Goal, Laned, Ranks, Reversible, Space, Word};

use super::{Jump, Row, Rules};
use fewest_space::Encodes;

/// A position of [`OneGap`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GapState {
    colours: u32,
    gap: u32,
}

fewest_packed::packs_as!(
    GapState,
    [u64; 1],
    |state| [u64::from(state.colours) << 32 | u64::from(state.gap)],
    |key| GapState { colours: (key[0] >> 32) as u32, gap: key[0] as u32 }
);

/// The space of such rows, up to 32 cups.
#[derive(Clone, Debug)]
pub struct OneGap {
    sample: Row,
    /// The characters of colours 0 and 1.
    frogs: [u8; 2],
    cups: u32,
    /// The number of frogs of colour 1.
    ones: usize,
    reach: u32,
    strings: SplitRank,
}

impl OneGap {
    /// The space of the rows with `sample`'s frogs, if they are of this kind.
    pub fn new(sample: &Row, rules: Rules) -> Option<Self> {
        let cups = sample.cups().len();
        let [(_, 1), (first, _), (second, ones)] = sample.contents()[..] else { return None };
        (cups <= 32 && !rules.ring && rules.reach > 0).then(|| Self {
            sample: sample.clone(),
            frogs: [first, second],
            cups: cups as u32,
            ones,
            reach: rules.reach.min(cups - 1) as u32,
            strings: SplitRank::new(cups - 1, ones),
        })
    }

    #[inline(always)]
    fn frog_count(&self) -> usize {
        self.cups as usize - 1
    }

    /// A child for each jump that changes the colours, and one for all the rest.
    #[inline(always)]
    fn spread_by_jumps(&self, Word { key, lanes }: Word, mut put: impl FnMut(Word)) -> u32 {
        let (mut same_colours, mut moves) = (0, 0);
        // Bit `f`: the `span` frogs from `f` on exist, and they are not all alike.
        let (mut exist, mut mixed) = (low_bits(self.frog_count()) as u32, 0);
        for span in 1..=self.reach {
            let (gap_before, gap_after) = (lanes & exist, lanes >> span & exist);
            moves += gap_before.count_ones() + gap_after.count_ones();
            same_colours |= (gap_before & !mixed) << span | gap_after & !mixed;
            for first in ones((gap_before & mixed).into()) {
                put(Word { key: last_to_front(key, first as u32, span), lanes: 1 << first << span });
            }
            for first in ones((gap_after & mixed).into()) {
                put(Word { key: first_to_back(key, first as u32, span), lanes: 1 << first });
            }
            exist >>= 1;
            mixed |= key ^ key >> span;
        }
        put(Word { key, lanes: same_colours });
        moves
    }

    /// The same for a reach of 3, in fewer children. Rotating two or three frogs of two colours exchanges
    /// just two of them, either neighbours or the ends, and up to six jumps make the same exchange.
    #[inline(always)]
    fn spread_by_exchanges(&self, Word { key, lanes }: Word, mut put: impl FnMut(Word)) -> u32 {
        // Bit `f` of each mask is about the frogs from `f` on.
        let exist = low_bits(self.frog_count()) as u32;
        let [(before_one, after_one), (before_two, after_two), (before, after)] =
            [1, 2, 3].map(|span| (lanes & exist >> (span - 1), lanes >> span & exist >> (span - 1)));
        let (first_differs, last_differs) = (key ^ key >> 1, key >> 1 ^ key >> 2);
        let (aaa, aab) = (!first_differs & !last_differs, !first_differs & last_differs);
        let (abb, aba) = (first_differs & !last_differs, first_differs & last_differs);

        // Bit `f`: exchanging frogs `f` and `f + 1` can leave the gap so many cups from `f`.
        let (one_back, level) = ((after & aab) << 1, after_two & first_differs | after & aba);
        let (two_on, three_on) = (before_two & first_differs | (before & aba) << 1, before & abb);
        for frog in ones((one_back | level | two_on | three_on).into()).map(|place| 1 << place) {
            let lanes = (one_back & frog) >> 1 | level & frog | (two_on & frog) << 2 | (three_on & frog) << 3;
            put(Word { key: key ^ (3 * frog), lanes });
        }
        let (level, three_on) = (after & abb, before & aab);
        for frog in ones((level | three_on).into()).map(|place| 1 << place) {
            put(Word { key: key ^ (5 * frog), lanes: level & frog | (three_on & frog) << 3 });
        }
        let forward = before_one << 1 | (before_two & !first_differs) << 2 | (before & aaa) << 3;
        put(Word { key, lanes: forward | after_one | after_two & !first_differs | after & aaa });
        [before_one, after_one, before_two, after_two, before, after].map(u32::count_ones).iter().sum()
    }
}

/// The colours after the last of `span` frogs from `first` on jumps to their front.
#[inline(always)]
fn last_to_front(colours: u32, first: u32, span: u32) -> u32 {
    let window = (1 << span) - 1;
    let frogs = colours >> first & window;
    colours ^ (frogs ^ (frogs << 1 & window | frogs >> (span - 1))) << first
}

/// The colours after the first of `span` frogs from `first` on jumps to their back.
#[inline(always)]
fn first_to_back(colours: u32, first: u32, span: u32) -> u32 {
    let frogs = colours >> first & ((1 << span) - 1);
    colours ^ (frogs ^ (frogs >> 1 | (frogs & 1) << (span - 1))) << first
}

impl Space for OneGap {
    type State = GapState;
    type Move = Jump;

    #[inline(always)]
    fn successors(&self, &GapState { colours, gap }: &GapState, mut visit: impl FnMut(Jump, GapState)) {
        let jump = |from: u32| Jump { from: from as u8, to: gap as u8 };
        for from in gap.saturating_sub(self.reach)..gap {
            visit(jump(from), GapState { colours: first_to_back(colours, from, gap - from), gap: from });
        }
        for from in gap + 1..self.cups.min(gap + self.reach + 1) {
            visit(jump(from), GapState { colours: last_to_front(colours, gap, from - gap), gap: from });
        }
    }
}

impl Reversible for OneGap {
    fewest_space::undoable_moves!();

    fn ranks<'a>(&'a self, goal: &'a dyn Goal<GapState>) -> Option<Ranks<'a, GapState>> {
        Some(Ranks::new(self, goal, self.keys() * u64::from(self.cups), self))
    }
}

impl Code<GapState> for &OneGap {
    type Key = u64;

    #[inline(always)]
    fn key(&self, state: GapState) -> u64 {
        u64::from(self.strings.rank(state.colours)) * u64::from(self.cups) + u64::from(state.gap)
    }

    #[inline(always)]
    fn state(&self, rank: &u64) -> GapState {
        let colours = combination::unrank(rank / u64::from(self.cups), self.frog_count(), self.ones);
        GapState { colours: colours as u32, gap: (rank % u64::from(self.cups)) as u32 }
    }
}

impl Laned for OneGap {
    fn keys(&self) -> u64 {
        binomial(self.frog_count(), self.ones)
    }

    #[inline(always)]
    fn index(&self, key: u32) -> usize {
        self.strings.rank(key) as usize
    }

    fn word_of(&self, state: GapState) -> Word {
        Word { key: state.colours, lanes: 1 << state.gap }
    }

    fn state_at(&self, key: u32, lane: usize) -> GapState {
        GapState { colours: key, gap: lane as u32 }
    }

    #[inline(always)]
    fn spread(&self, word: Word, put: impl FnMut(Word)) -> u32 {
        if self.reach == 3 { self.spread_by_exchanges(word, put) } else { self.spread_by_jumps(word, put) }
    }

    fn symmetry(&self, start: GapState, goal: GapState) -> Option<impl Fn(Word) -> Word + Sync> {
        let (unused, every_frog) = (32 - self.cups, low_bits(self.frog_count()) as u32);
        let image = move |(mirrored, recoloured): (bool, u32)| {
            move |Word { key, lanes }| match mirrored {
                true => Word {
                    key: key.reverse_bits() >> (unused + 1) ^ recoloured,
                    lanes: lanes.reverse_bits() >> unused,
                },
                false => Word { key: key ^ recoloured, lanes },
            }
        };
        let symmetries = [(true, 0), (false, every_frog), (true, every_frog)];
        symmetries.into_iter().map(image).find(|image| image(self.word_of(start)) == self.word_of(goal))
    }
}

impl Encodes<Row> for OneGap {
    fn encode(&self, row: &Row) -> GapState {
        let frogs = row.cups().iter().filter(|&&cup| cup != Row::EMPTY);
        GapState {
            colours: frogs.rev().fold(0, |colours, &frog| colours << 1 | u32::from(frog == self.frogs[1])),
            gap: row.cups().iter().take_while(|&&cup| cup != Row::EMPTY).count() as u32,
        }
    }

    fn decode(&self, &GapState { colours, gap }: &GapState) -> Row {
        let frog = |cup: usize| self.frogs[(colours >> (cup - usize::from(cup > gap as usize)) & 1) as usize];
        self.sample.refilled(|cup| if cup == gap as usize { Row::EMPTY } else { frog(cup) })
    }
}
