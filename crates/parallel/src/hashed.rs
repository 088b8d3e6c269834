//! The layers of states that cannot be packed, beside a concurrent hash set of them all.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fewest_space::{Budget, Counters, Direction, Lease, Length, Limit, lock};

use crate::shared_set::SharedSet;
use crate::{Growth, Layers, Sieve, State, Until};

/// About this many children are looked up together, and as many states make one piece of a layer.
const BATCH: usize = 4096;

/// Some states of a layer, which are one thread's task.
type Piece<K> = (Vec<K>, Lease);

/// A store for states of any type.
pub struct Hashed<K> {
    ends: Vec<End<K>>,
}

struct End<K> {
    seen: SharedSet<K>,
    layers: Vec<Vec<Piece<K>>>,
    /// How many states are seen, and the memory for them.
    tally: Mutex<(usize, Lease)>,
}

/// A sieve for states of any type, each of which owns `heap_bytes`.
pub fn hashed_sieve<K: State + 'static>(heap_bytes: usize) -> Sieve<K> {
    let (seen, mut states, mut lease) = (SharedSet::new(1), 0, None);
    Box::new(move |mut pieces, budget| {
        for piece in &mut pieces {
            let lease = lease.get_or_insert_with(|| budget.memory().empty_lease());
            seen.cover(states + piece.len(), heap_bytes, lease)?;
            seen.keep_fresh(piece);
            states += piece.len();
        }
        Ok(pieces)
    })
}

impl<K> Default for Hashed<K> {
    fn default() -> Self {
        Self { ends: Vec::new() }
    }
}

impl<K: State> Hashed<K> {
    fn last(&self, end: Direction) -> &[Piece<K>] {
        self.ends[end as usize].layers.last().map_or(&[], Vec::as_slice)
    }

    /// One thread's pieces of the next layer, and what it found there.
    fn expand<'p>(
        &self,
        growth: &Growth<'_, K>,
        pieces: impl Iterator<Item = &'p Piece<K>>,
        is_done: &AtomicBool,
        counters: &mut Counters,
    ) -> Result<(Vec<Piece<K>>, Vec<K>), Limit>
    where
        K: 'p,
    {
        let (End { seen, tally, .. }, budget) = (&self.ends[growth.direction as usize], growth.budget);
        let (heap_bytes, threads) = (growth.graph.heap_bytes(), budget.threads().count());
        // Wide states make short pieces, so that one without a lease stays small.
        let state_bytes = size_of::<K>() + heap_bytes;
        let enough = BATCH.min(BATCH * 64 / state_bytes.max(1) + 1);
        let (mut made, mut found, mut batch, mut piece) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut tasks = pieces.flat_map(|(states, _)| states.chunks(enough.div_ceil(256))).peekable();
        while tasks.peek().is_some() && !is_done.load(Relaxed) {
            while let Some(parents) = tasks.next_if(|_| batch.len() < enough) {
                *counters += growth.expand(parents, &mut batch, &mut found);
            }
            budget.check_time()?;
            seen.keep_fresh(&mut batch);
            match growth.until {
                Until::Meeting => {
                    let other = &self.ends[growth.direction.opposite() as usize].seen;
                    found.extend(batch.iter().filter(|state| other.contains(state)).cloned());
                }
                Until::Anything => found.extend(batch.first().cloned()),
                Until::End | Until::Goal => {}
            }
            if !found.is_empty() && growth.until != Until::Goal && !growth.wants_all() {
                is_done.store(true, Relaxed);
            }
            piece.append(&mut batch);
            if piece.len() >= enough || tasks.peek().is_none() && !piece.is_empty() {
                let (states, lease) = &mut *lock(tally);
                *states += piece.len();
                budget.check_states(*states as u64)?;
                seen.cover(*states + piece.len() * threads, heap_bytes, lease)?;
                let lease = budget.memory().lease((piece.len() * state_bytes * 5 / 4) as u64)?;
                piece.shrink_to_fit();
                made.push((std::mem::take(&mut piece), lease));
            }
        }
        Ok((made, found))
    }
}

impl<K: State> Layers<K> for Hashed<K> {
    fn seed(&mut self, _: Direction, mut states: Vec<K>, budget: &Budget<'_>) -> Result<(), Limit> {
        let (seen, lease) = (SharedSet::new(budget.threads().count()), || budget.memory().empty_lease());
        seen.keep_fresh(&mut states);
        self.ends.push(End {
            seen,
            tally: (states.len(), lease()).into(),
            layers: vec![vec![(states, lease())]],
        });
        Ok(())
    }

    fn width(&self, end: Direction) -> usize {
        self.last(end).iter().map(|(states, _)| states.len()).sum()
    }

    fn grow(&mut self, growth: &Growth<'_, K>, counters: &mut Counters) -> Result<Vec<K>, Limit> {
        let is_done = AtomicBool::new(false);
        let shares = growth.budget.threads().share(self.last(growth.direction).iter(), |pieces| {
            let mut counters = Counters::default();
            (self.expand(growth, pieces, &is_done, &mut counters), counters)
        });
        shares.iter().for_each(|(_, share)| *counters += *share);
        let (mut next, mut found) = (Vec::new(), Vec::new());
        for (share, _) in shares {
            let (mut pieces, mut more) = share?;
            next.append(&mut pieces);
            found.append(&mut more);
        }
        let layers = &mut self.ends[growth.direction as usize].layers;
        layers
            .last_mut()
            .filter(|_| !growth.budget.wants_moves())
            .into_iter()
            .for_each(|done| *done = Vec::new());
        layers.push(next);
        Ok(found)
    }

    fn layer(&self, end: Direction, depth: Length) -> Option<Vec<&[K]>> {
        Some(self.ends[end as usize].layers[depth as usize].iter().map(|(states, _)| &states[..]).collect())
    }
}
