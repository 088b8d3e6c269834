//! Builds one pattern database, backwards from every goal of the abstraction.
//!
//! Each state has two bits. The free kinds are the lightest
//! digits of a rank, so a free move stays within the block of states that share an entry. The thread that
//! owns a block closes it over free moves as it expands it, and the first layer to reach a block gives its
//! entry.

use fewest_best_first::CostTable;
use fewest_encoding::cpu::accelerated;
use fewest_encoding::two_bit::{DONE, Marks, RANKS_PER_WORD, code_at, locate, ranks_in};
use fewest_engine::resume;
use fewest_space::{Budget, Direction, Event, Goal, Limit, Memory, Pages, ResumePoint};

use super::Pattern;
use crate::space::moves::{self, Moves};
use crate::space::ranking::Ranking;
use crate::{Cells, Definition, Objective, Wanted};

const STATES_PER_TASK: u64 = 1 << 16;
/// Ranks are computed this many at a time and then claimed, which lets their reads overlap.
const BATCH: usize = 64;

/// The abstraction of one pattern.
struct Abstraction<const N: usize> {
    backward: Moves<N>,
    ranking: Ranking<N>,
    /// The digits of a rank that choose the entry.
    counted_digits: usize,
    /// The states that share an entry.
    block: u64,
    /// Whether displacing a piece of each kind costs a move.
    costs: [bool; 256],
}

impl<const N: usize> Abstraction<N> {
    /// The abstraction, and its goals.
    fn new(
        definition: &Definition,
        objective: &Objective,
        pattern: &Pattern,
    ) -> Result<(Self, Wanted<N>), Limit> {
        let pieces = &objective.pieces;
        let (merged, kinds) = pattern.merging(pieces);
        let ranking = Ranking::new(definition, pieces, &kinds).ok_or(Limit::Memory)?;
        let (mut backward, mut counts) =
            (moves::list(definition, pieces, Direction::Backward), vec![0; merged.len()]);
        for (_, kind) in backward.iter_mut().flat_map(|step| &mut step.conditions) {
            *kind = merged[usize::from(*kind)];
        }
        kinds.iter().for_each(|&(kind, count)| counts[usize::from(kind)] = count);
        let abstraction = Abstraction {
            backward: Moves::new(backward, &counts),
            counted_digits: ranking.digits_of(&pattern.counted),
            block: ranking.size() / pattern.entries(objective),
            costs: std::array::from_fn(|kind| {
                pattern.free.is_empty() || pattern.counted.contains(&(kind as u8))
            }),
            ranking,
        };
        let goals = Wanted::merged(definition, objective, &|kind| merged[usize::from(kind)]);
        Ok((abstraction, goals))
    }
}

/// The table of a pattern whose moves have costs, from where `paused` left off.
pub(super) fn build_with_costs<const N: usize>(
    definition: &Definition,
    objective: &Objective,
    pattern: &Pattern,
    paused: &mut Option<CostTable>,
    budget: &Budget<'_>,
) -> Result<Pages<u64>, Limit> {
    let (Abstraction::<N> { backward, ranking, block, costs, .. }, goals) =
        Abstraction::new(definition, objective, pattern)?;
    let before = |rank: u64, parents: &mut Vec<(u64, u32)>| {
        let cells = ranking.unrank(rank);
        backward.for_each_legal(&cells, |step| {
            let is_paid = costs[usize::from(cells.get(step.loose_cell))];
            parents.push((
                ranking.rank(&backward.play(&cells, step)),
                definition.cost(step.name) as u32 * u32::from(is_paid),
            ));
        });
    };
    let begin = || {
        CostTable::new(ranking.size(), block, goals.states().map(|goal| ranking.rank(&goal)), budget.memory())
    };
    resume(paused, begin, |table| table.run(budget, before)).map(CostTable::finish)
}

/// A table in the making, which can be left at a deadline and taken up again.
///
/// An entry is a byte: one more than the heuristic, or 0 where no goal can be reached.
pub struct PatternBuild<const N: usize> {
    abstraction: Abstraction<N>,
    goals: Wanted<N>,
    /// The first goal that is not yet marked.
    next_goal: Option<Cells<N>>,
    states: Pages<u64>,
    entries: Pages<u64>,
    depth: u8,
    expanded: u64,
    /// What `expanded` was when the current layer began.
    expanded_before: u64,
    resume_point: ResumePoint,
}

impl<const N: usize> PatternBuild<N> {
    /// Sets aside the table, and two bits for each of its states.
    pub fn new(
        definition: &Definition,
        objective: &Objective,
        pattern: &Pattern,
        memory: &Memory,
    ) -> Result<Self, Limit> {
        let (abstraction, goals) = Abstraction::new(definition, objective, pattern)?;
        let next_goal = goals.states().next();
        Ok(Self {
            next_goal,
            goals,
            states: Pages::zeroed(memory, abstraction.ranking.size().div_ceil(RANKS_PER_WORD))?,
            entries: Pages::zeroed(memory, pattern.entries(objective).div_ceil(8))?,
            abstraction,
            depth: 0,
            expanded: 0,
            expanded_before: 0,
            resume_point: ResumePoint::default(),
        })
    }

    /// Goes on to the end or to a limit. `name` is what progress calls the table.
    pub fn run(&mut self, name: &str, budget: &Budget<'_>) -> Result<(), Limit> {
        self.seed(budget)?;
        let total = self.abstraction.ranking.size();
        while self.depth < u8::MAX - 1 {
            self.expand_layer(budget)?;
            if std::mem::replace(&mut self.expanded_before, self.expanded) == self.expanded {
                return Ok(());
            }
            self.depth += 1;
            if total >= 1 << 20 {
                budget.report(Event::Building { table: name, done: self.expanded, total });
            }
        }
        // All that is left lies at least as deep as a byte can say.
        let entries: &mut [u8] = bytemuck::cast_slice_mut(&mut self.entries);
        entries.iter_mut().filter(|entry| **entry == 0).for_each(|entry| *entry = u8::MAX);
        Ok(())
    }

    /// The entries, eight to a word in the machine's byte order, once [`PatternBuild::run`] has succeeded.
    pub fn finish(self) -> Pages<u64> {
        self.entries
    }

    fn seed(&mut self, budget: &Budget<'_>) -> Result<(), Limit> {
        let mut marked = 0_u64;
        while let Some(goal) = self.next_goal {
            let (place, bit) = locate(self.abstraction.ranking.rank(&goal), code_at(0));
            self.states[place] |= bit;
            (self.next_goal, marked) = (self.goals.after(goal), marked + 1);
            if marked.is_multiple_of(4096) {
                budget.check_time()?;
            }
        }
        Ok(())
    }

    fn expand_layer(&mut self, budget: &Budget<'_>) -> Result<(), Limit> {
        let (abstraction, states, depth) = (&self.abstraction, Marks(self.states.atomic()), self.depth);
        // A whole number of words, so that no two tasks scan the same one.
        let entries_per_task = (STATES_PER_TASK / abstraction.block).max(1).next_multiple_of(RANKS_PER_WORD);
        let entries: &mut [u8] = bytemuck::cast_slice_mut(&mut self.entries);
        let tasks = entries.chunks_mut(entries_per_task as usize).enumerate();
        let (shares, ending) = self.resume_point.share(tasks, budget, |tasks| {
            let mut expansion =
                Expansion { abstraction, states, depth, pending: Vec::new(), batch: Vec::new(), expanded: 0 };
            for (index, entries) in tasks {
                accelerated(
                    #[inline(always)]
                    || expansion.expand_blocks(index as u64 * entries_per_task, entries),
                );
            }
            expansion.expanded
        });
        self.expanded += shares.iter().sum::<u64>();
        ending
    }
}

/// One thread's part of a layer.
struct Expansion<'a, const N: usize> {
    abstraction: &'a Abstraction<N>,
    states: Marks<'a>,
    depth: u8,
    /// States of the block at hand that are marked done but not yet expanded.
    pending: Vec<Cells<N>>,
    /// Ranks that belong in the next layer unless they have been seen.
    batch: Vec<u64>,
    expanded: u64,
}

impl<const N: usize> Expansion<'_, N> {
    #[inline(always)]
    fn expand_blocks(&mut self, first_entry: u64, entries: &mut [u8]) {
        let block = self.abstraction.block;
        let first_word = (first_entry * block / RANKS_PER_WORD) as usize;
        let words = (entries.len() as u64 * block).div_ceil(RANKS_PER_WORD) as usize;
        for word in first_word..self.states.0.len().min(first_word + words) {
            // A closure may finish other states of the word, so it is read again each time.
            while let Some(rank) = ranks_in(word, self.states.having(word, code_at(self.depth.into()))).next()
            {
                let entry = &mut entries[(rank / block - first_entry) as usize];
                *entry = if *entry == 0 { self.depth + 1 } else { *entry };
                self.close(rank, rank - rank % block);
            }
        }
        self.claim_batch();
    }

    /// Expands a state, and every unfinished one that reaches it for free.
    #[inline(always)]
    fn close(&mut self, rank: u64, block_start: u64) {
        let Abstraction { backward, ranking, counted_digits, costs, .. } = self.abstraction;
        let mut cells = ranking.unrank(rank);
        let taken = ranking.taken_by(*counted_digits, &cells);
        self.states.mark(rank, DONE);
        loop {
            self.expanded += 1;
            backward.for_each_legal(
                &cells,
                #[inline(always)]
                |step| {
                    let before = backward.play(&cells, step);
                    if costs[usize::from(cells.get(step.loose_cell))] {
                        let rank = ranking.rank(&before);
                        self.states.prefetch(rank);
                        self.batch.push(rank);
                    } else {
                        let rank = block_start + ranking.rank_after(*counted_digits, taken, &before);
                        if self.states.code(rank) != DONE {
                            self.states.mark(rank, DONE);
                            self.pending.push(before);
                        }
                    }
                },
            );
            let Some(next) = self.pending.pop() else { break };
            cells = next;
        }
        if self.batch.len() >= BATCH {
            self.claim_batch();
        }
    }

    #[inline(always)]
    fn claim_batch(&mut self) {
        self.states.keep_unseen(&mut self.batch);
        // A state that its owner has finished meanwhile stays finished.
        for rank in self.batch.drain(..) {
            self.states.mark(rank, DONE ^ code_at(self.depth.into()));
        }
    }
}
