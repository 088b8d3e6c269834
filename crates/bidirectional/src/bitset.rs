//! The layers of a space that has a rank, beside two bits for each rank.

use bitvec::vec::BitVec;
use fewest_parallel::{Growth, Layers, State, Until};
use fewest_space::{Budget, ColdSort, Counters, Direction, Lease, Length, Limit, Memory};

const WORD: usize = usize::BITS as usize;
/// Children of this many parents are listed and then marked, which lets their reads overlap.
const BATCH: usize = 96;
/// A layer of at least this many batches for each thread is shared, in rounds of that size.
const BATCHES_PER_THREAD: usize = 64;

/// Appends the rank of each state.
pub type RankAll<'a, K> = &'a (dyn Fn(&[K], &mut Vec<u64>) + Sync);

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
    pub fn marking<'a, K>(&'a mut self, ranks: u64, rank: RankAll<'a, K>) -> Result<Marked<'a, K>, Limit> {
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
        Ok(Marked { words, rank, ends: Vec::new(), batch: Vec::with_capacity(4 * BATCH), ranks: Vec::new() })
    }
}

/// The states of one end in the order of their discovery, and where each layer begins.
struct End<K> {
    states: Vec<K>,
    starts: Vec<usize>,
    lease: Lease,
}

/// A store of states that have ranks.
pub struct Marked<'a, K> {
    words: &'a mut [usize],
    rank: RankAll<'a, K>,
    ends: Vec<End<K>>,
    batch: Vec<K>,
    ranks: Vec<u64>,
}

impl<K: State> Marked<'_, K> {
    /// Empties the batch into the last layer of an end, less the states that it has seen. Those that the other end
    /// has seen go to `met`.
    fn admit(&mut self, end: Direction, heap_bytes: usize, met: &mut Vec<K>) -> Result<(), Limit> {
        let (End { states, lease, .. }, words) = (&mut self.ends[end as usize], &mut *self.words);
        // Room comes first: a state that is marked but not listed would never be forgotten.
        lease.reserve(states, self.batch.len(), heap_bytes)?;
        self.ranks.clear();
        (self.rank)(&self.batch, &mut self.ranks);
        let (batch, mut kept, mut seers) = (self.batch.as_mut_slice(), 0, 0);
        // No branch on freshness, which is a coin toss.
        for (place, &rank) in self.ranks.iter().enumerate() {
            let bit = rank as usize * 2;
            let before = words[bit / WORD] >> (bit % WORD);
            words[bit / WORD] |= 1 << (end as usize) << (bit % WORD);
            // A swap would wait for the last state's store, and a copy does not.
            match std::mem::needs_drop::<K>() {
                true => batch.swap(kept, place),
                false => batch[kept] = batch[place].clone(),
            }
            kept += !before >> end as usize & 1;
            seers |= before;
        }
        self.batch.truncate(kept);
        if seers >> end.opposite() as usize & 1 == 1 {
            self.ranks.clear();
            (self.rank)(&self.batch, &mut self.ranks);
            let fresh = self.batch.iter().zip(&self.ranks);
            met.extend(
                fresh
                    .filter(|&(_, &rank)| has_seen(words, end.opposite(), rank))
                    .map(|(state, _)| state.clone()),
            );
        }
        states.append(&mut self.batch);
        Ok(())
    }

    /// Threads make the children of many parents, and drop those that are marked, while nothing is written.
    fn expand_shared(
        &mut self,
        growth: &Growth<'_, K>,
        parents: std::ops::Range<usize>,
        goals: &mut Vec<K>,
    ) -> Counters {
        let (parents, words, rank) =
            (&self.ends[growth.direction as usize].states[parents], &*self.words, self.rank);
        let shares = growth.budget.threads().share(parents.chunks(BATCH).enumerate(), |tasks| {
            let expand = |(place, parents)| {
                let (mut children, mut goals, mut ranks) = (Vec::new(), Vec::new(), Vec::new());
                let counters = growth.expand(parents, &mut children, &mut goals);
                rank(&children, &mut ranks);
                let mut ranks = ranks.into_iter();
                children
                    .retain(|_| ranks.next().is_some_and(|rank| !has_seen(words, growth.direction, rank)));
                (place, children, goals, counters)
            };
            tasks.map(expand).collect::<Vec<_>>()
        });
        let (mut lots, mut counters): (Vec<_>, _) =
            (shares.into_iter().flatten().collect(), Counters::default());
        lots.cold_sort_by_key(|&(place, ..)| place);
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

impl<K: State> Layers<K> for Marked<'_, K> {
    fn seed(&mut self, end: Direction, states: Vec<K>, budget: &Budget<'_>) -> Result<(), Limit> {
        let (starts, lease) = (Vec::with_capacity(32), budget.memory().empty_lease());
        self.ends.push_mut(End { states: Vec::new(), starts, lease }).starts.push(0);
        self.batch.extend(states);
        self.admit(end, 0, &mut Vec::new())
    }

    fn width(&self, end: Direction) -> usize {
        let End { states, starts, .. } = &self.ends[end as usize];
        states.len() - starts[starts.len() - 1]
    }

    fn grow(&mut self, growth: &Growth<'_, K>, counters: &mut Counters) -> Result<Vec<K>, Limit> {
        let (end, budget, mut found) = (growth.direction as usize, growth.budget, Vec::new());
        let (last, heap_bytes) = (self.ends[end].states.len(), growth.graph.heap_bytes());
        let (mut next, round) =
            (last - self.width(growth.direction), BATCH * BATCHES_PER_THREAD * budget.threads().count());
        self.ends[end].starts.push(last);
        while next < last && (found.is_empty() || growth.wants_all()) {
            budget.check_time()?;
            budget.check_states(self.ends.iter().map(|end| end.states.len() as u64).sum())?;
            let is_shared = last - next >= round && budget.threads().has_idle_core();
            let parents = next..last.min(next + if is_shared { round } else { BATCH });
            next = parents.end;
            *counters += match is_shared {
                true => self.expand_shared(growth, parents, &mut found),
                false => growth.expand(&self.ends[end].states[parents], &mut self.batch, &mut found),
            };
            self.admit(growth.direction, heap_bytes, &mut found)?;
            found
                .extend(self.ends[end].states.get(last).filter(|_| growth.until == Until::Anything).cloned());
        }
        Ok(found)
    }

    fn layer(&self, end: Direction, depth: Length) -> Option<Vec<&[K]>> {
        let (End { states, starts, .. }, depth) = (&self.ends[end as usize], depth as usize);
        Some(vec![&states[starts[depth]..starts.get(depth + 1).copied().unwrap_or(states.len())]])
    }
}

impl<K> Drop for Marked<'_, K> {
    /// Clears the marks, by whichever way costs less. After a panic a caller's rank may not be called again.
    fn drop(&mut self) {
        if self.words.len() < 64 * self.ends.iter().map(|end| end.states.len()).sum::<usize>()
            || std::thread::panicking()
        {
            return self.words.fill(0);
        }
        self.ranks.clear();
        self.ends.iter().for_each(|end| (self.rank)(&end.states, &mut self.ranks));
        self.ranks.iter().for_each(|&rank| self.words[rank as usize * 2 / WORD] = 0);
    }
}
