//! The layers of a space that has a rank, beside two bits for each rank.

use bitvec::vec::BitVec;
use fewest_parallel::{Growth, Layers, Until};
use fewest_space::{Budget, Counters, Direction, Lease, Length, Limit, Memory};

const WORD: usize = usize::BITS as usize;
/// Children of this many parents are listed and then marked, which lets their reads overlap.
const BATCH: usize = 96;
/// A layer of at least this many batches for each thread is shared, in rounds of that size.
const BATCHES_PER_THREAD: usize = 64;

/// A bit for each rank and each end, side by side so that one read serves both. Keep it between searches: each
/// leaves it clear.
#[derive(Debug)]
pub struct Bitset {
    bits: BitVec<usize>,
    lease: Lease,
}

impl Bitset {
    /// A bitset of no ranks, which grows as searches need.
    pub fn new(memory: &Memory) -> Self {
        Self { bits: BitVec::new(), lease: memory.empty_lease() }
    }

    /// An empty store for a space of so many ranks.
    pub fn marking(&mut self, ranks: u64) -> Result<Marked<'_>, Limit> {
        let bits = usize::try_from(ranks.saturating_mul(2)).map_err(|_| Limit::Memory)?;
        if bits > self.bits.len() {
            self.lease.grow_to(ranks / 4)?;
            let mut words = Vec::new();
            words.try_reserve_exact(bits.div_ceil(WORD)).map_err(|_| Limit::Memory)?;
            words.resize(bits.div_ceil(WORD), 0);
            self.bits = BitVec::try_from_vec(words).map_err(|_| Limit::Memory)?;
        }
        // Raw words: bitvec's own test-and-set is slower by half.
        let words = &mut self.bits.as_raw_mut_slice()[..bits.div_ceil(WORD)];
        Ok(Marked { words, ends: Vec::new(), batch: Vec::with_capacity(4 * BATCH) })
    }
}

/// The ranks of one end in the order of their discovery, and where each layer begins.
struct End {
    ranks: Vec<u64>,
    starts: Vec<usize>,
    lease: Lease,
}

/// A store of ranks.
pub struct Marked<'a> {
    words: &'a mut [usize],
    ends: Vec<End>,
    batch: Vec<u64>,
}

impl Marked<'_> {
    /// Empties the batch into the last layer of an end, less the ranks that it has seen. Those that the other end
    /// has seen go to `met`.
    fn admit(&mut self, end: Direction, met: &mut Vec<u64>) -> Result<(), Limit> {
        let (End { ranks, lease, .. }, words) = (&mut self.ends[end as usize], &mut *self.words);
        // Room comes first: a rank that is marked but not listed would never be forgotten.
        lease.reserve(ranks, self.batch.len(), 0)?;
        let (batch, mut kept, mut seers) = (self.batch.as_mut_slice(), 0, 0);
        // No branch on freshness, which is a coin toss.
        for place in 0..batch.len() {
            let (rank, bit) = (batch[place], batch[place] as usize * 2);
            let before = words[bit / WORD] >> (bit % WORD);
            words[bit / WORD] |= 1 << (end as usize) << (bit % WORD);
            batch[kept] = rank;
            kept += !before >> end as usize & 1;
            seers |= before;
        }
        ranks.extend_from_slice(&batch[..kept]);
        if seers >> end.opposite() as usize & 1 == 1 {
            met.extend(batch[..kept].iter().filter(|&&rank| has_seen(words, end.opposite(), rank)));
        }
        self.batch.clear();
        Ok(())
    }

    /// Threads make the children of many parents, and drop those that are marked, while nothing is written.
    fn expand_shared(
        &mut self,
        growth: &Growth<'_, u64>,
        parents: std::ops::Range<usize>,
        goals: &mut Vec<u64>,
    ) -> Counters {
        let (parents, words) = (&self.ends[growth.direction as usize].ranks[parents], &*self.words);
        let shares = growth.budget.threads().share(parents.chunks(BATCH).enumerate(), |tasks| {
            let expand = |(place, parents)| {
                let (mut children, mut goals) = (Vec::new(), Vec::new());
                let counters = growth.expand(parents, &mut children, &mut goals);
                children.retain(|&rank| !has_seen(words, growth.direction, rank));
                (place, children, goals, counters)
            };
            tasks.map(expand).collect::<Vec<_>>()
        });
        let (mut lots, mut counters): (Vec<_>, _) =
            (shares.into_iter().flatten().collect(), Counters::default());
        lots.sort_unstable_by_key(|&(place, ..)| place);
        for (_, children, more, work) in lots {
            self.batch.extend(children);
            goals.extend(more);
            counters += work;
        }
        counters
    }
}

fn has_seen(words: &[usize], end: Direction, rank: u64) -> bool {
    let bit = rank as usize * 2 + end as usize;
    words[bit / WORD] >> (bit % WORD) & 1 == 1
}

impl Layers<u64> for Marked<'_> {
    fn seed(&mut self, end: Direction, ranks: Vec<u64>, budget: &Budget<'_>) -> Result<(), Limit> {
        let starts = Vec::with_capacity(32);
        self.ends
            .push_mut(End { ranks: Vec::new(), starts, lease: budget.memory().empty_lease() })
            .starts
            .push(0);
        self.batch.extend(ranks);
        self.admit(end, &mut Vec::new())
    }

    fn width(&self, end: Direction) -> usize {
        let End { ranks, starts, .. } = &self.ends[end as usize];
        ranks.len() - starts[starts.len() - 1]
    }

    fn grow(&mut self, growth: &Growth<'_, u64>, counters: &mut Counters) -> Result<Vec<u64>, Limit> {
        let (end, budget, mut found) = (growth.direction as usize, growth.budget, Vec::new());
        let last = self.ends[end].ranks.len();
        let (mut next, round) =
            (last - self.width(growth.direction), BATCH * BATCHES_PER_THREAD * budget.threads().count());
        self.ends[end].starts.push(last);
        while next < last && (found.is_empty() || growth.wants_all()) {
            budget.check_time()?;
            budget.check_states(self.ends.iter().map(|end| end.ranks.len() as u64).sum())?;
            let is_shared = last - next >= round && budget.threads().has_idle_core();
            let parents = next..last.min(next + if is_shared { round } else { BATCH });
            next = parents.end;
            *counters += match is_shared {
                true => self.expand_shared(growth, parents, &mut found),
                false => growth.expand(&self.ends[end].ranks[parents], &mut self.batch, &mut found),
            };
            self.admit(growth.direction, &mut found)?;
            found.extend(self.ends[end].ranks.get(last).filter(|_| growth.until == Until::Anything));
        }
        Ok(found)
    }

    fn layer(&self, end: Direction, depth: Length) -> Option<Vec<&[u64]>> {
        let (End { ranks, starts, .. }, depth) = (&self.ends[end as usize], depth as usize);
        Some(vec![&ranks[starts[depth]..starts.get(depth + 1).copied().unwrap_or(ranks.len())]])
    }
}

impl Drop for Marked<'_> {
    /// Clears the marks, by whichever way writes less.
    fn drop(&mut self) {
        if self.words.len() < 16 * self.ends.iter().map(|end| end.ranks.len()).sum::<usize>() {
            return self.words.fill(0);
        }
        self.ends
            .iter()
            .flat_map(|end| &end.ranks)
            .for_each(|&rank| self.words[rank as usize * 2 / WORD] = 0);
    }
}
