//! A position for IDA*, which knows its heuristic and the moves worth trying.

use fewest_encoding::cpu::prefetch;
use fewest_ida::{Continuation, Continuations, Ended, Informed, Searcher, Subtree, in_batches};
use fewest_space::{Goal, Length, Pages};

use super::Collection;
use super::mirror::Mirror;
use crate::space::moves::Moves;
use crate::space::ranking::Ranking;
use crate::{Cells, Definition, Move, Objective, Packed, Sequences, Wanted};

/// What stands for the value of an entry from which no goal can be reached. No sum of others comes near it.
const DEAD: u32 = 1 << 24;

/// The tables as they see a position, or its mirror image.
#[derive(Debug)]
struct View<const N: usize> {
    sources: Cells<N>,
    rankings: Vec<Ranking<N>>,
    /// In a sum, the table that counts each kind.
    table_of: [Option<u8>; 256],
}

/// The finished tables of a collection.
#[derive(Debug)]
pub struct Tables<const N: usize> {
    entries: Vec<Pages<u64>>,
    views: Vec<View<N>>,
    is_sum: bool,
}

impl<const N: usize> Tables<N> {
    /// `entries` has what a [`PatternBuild`](super::PatternBuild) gave for each pattern of `collection`.
    pub fn new(
        definition: &Definition,
        objective: &Objective,
        collection: &Collection,
        entries: Vec<Pages<u64>>,
    ) -> Self {
        let view = |sources: &[u8], original: &dyn Fn(u8) -> u8| {
            let mut view = View { sources: Cells::new(sources), rankings: Vec::new(), table_of: [None; 256] };
            for (table, pattern) in collection.patterns.iter().enumerate() {
                let ranking =
                    Ranking::new(definition, &objective.pieces, &objective.pieces.counts(&pattern.counted));
                view.rankings.push(ranking.expect("its table was built").renamed(original));
                pattern
                    .counted
                    .iter()
                    .for_each(|&kind| view.table_of[usize::from(original(kind))] = Some(table as u8));
            }
            view
        };
        let mut views = vec![view(&[], &|kind| kind)];
        if let Some(mirror) = Mirror::new(definition, objective, collection) {
            views.push(view(mirror.sources.sources(), &|kind| mirror.originals[usize::from(kind)]));
        }
        Self { entries, views, is_sum: collection.is_sum() }
    }

    /// The heuristic of any position, unless it cannot reach a goal.
    pub(crate) fn value(&self, cells: &Cells<N>, has_costs: bool) -> Option<Length> {
        let of_view = |view: &View<N>| {
            let image = cells.shuffled(None, &view.sources);
            let tables = self.entries.iter().zip(&view.rankings);
            let values = tables
                .map(|(words, ranking)| entry(bytemuck::cast_slice(words), ranking.rank(&image), has_costs));
            if self.is_sum { values.fold(0, u32::saturating_add) } else { values.max().unwrap_or(0) }
        };
        self.views.iter().map(of_view).max().filter(|&most| most < DEAD).map(Length::from)
    }
}

#[inline(always)]
fn entry(entries: &[u8], rank: u64, has_costs: bool) -> u32 {
    let rank = rank as usize;
    let entry = if has_costs {
        u16::from_ne_bytes([entries[2 * rank], entries[2 * rank + 1]])
    } else {
        entries[rank].into()
    };
    u32::from(entry).wrapping_sub(1).min(DEAD)
}

/// All that the positions of one search share.
pub struct Heuristic<'a, const N: usize> {
    moves: &'a Moves<N>,
    /// By move, if they differ. Entries then have 16 bits.
    costs: &'a [Length],
    sequences: &'a Continuations,
    goal: &'a Wanted<N>,
    entries: Vec<&'a [u8]>,
    views: &'a [View<N>],
    is_sum: bool,
}

impl<'a, const N: usize> Heuristic<'a, N> {
    /// The parts must have been made for one objective.
    pub fn new(
        space: &'a Packed<N>,
        sequences: &'a Sequences,
        goal: &'a Wanted<N>,
        tables: &'a Tables<N>,
    ) -> Self {
        let entries = tables.entries.iter().map(|words| bytemuck::cast_slice(words)).collect();
        Self {
            moves: &space.forward,
            costs: &space.costs,
            sequences: &sequences.0,
            goal,
            entries,
            views: &tables.views,
            is_sum: tables.is_sum,
        }
    }

    /// The position before any move.
    pub fn start(&self, cells: Cells<N>) -> Estimated<'_, N> {
        let (edges, values, sums) = (self.sequences.after(0), [[0; N]; 2], [0; 2]);
        let mut start =
            Estimated { shared: self, cells, edges, values, sums, most: 0, displaced: 0, read: None };
        for (index, view) in self.views.iter().enumerate() {
            let image = cells.shuffled(self.moves.cpu, &view.sources);
            for (table, ranking) in view.rankings.iter().enumerate() {
                start.enter(PendingEntry {
                    view: index as u8,
                    table: table as u8,
                    rank: ranking.rank(&image),
                });
            }
        }
        start
    }

    /// Turns the numbers of a solution, in their order, into moves.
    pub fn moves(&self) -> impl FnMut(usize) -> Move {
        let mut state = 0;
        move |number| {
            let edge = self.sequences.after(state)[number];
            state = edge.state;
            self.moves.steps[usize::from(edge.step)].name
        }
    }
}

/// An entry that is on its way from memory.
#[derive(Clone, Copy)]
struct PendingEntry {
    view: u8,
    table: u8,
    rank: u64,
}

/// A position on the way. Its moves are numbered among those that may follow the ones before.
#[derive(Clone, Copy)]
pub struct Estimated<'a, const N: usize> {
    shared: &'a Heuristic<'a, N>,
    cells: Cells<N>,
    edges: &'a [Continuation],
    /// In a sum, what each table adds in each view. A move changes at most one in each.
    values: [[u16; N]; 2],
    sums: [u32; 2],
    /// The heuristic, by the entries read so far.
    most: u32,
    /// The kind that the last move displaced.
    displaced: u8,
    read: Option<PendingEntry>,
}

impl<const N: usize> Estimated<'_, N> {
    /// Asks for the first entry, from this view and table on, that the last move may have changed.
    #[inline(always)]
    fn ask(&mut self, first_view: usize, table: usize) {
        let shared = self.shared;
        self.read = None;
        for (index, view) in shared.views.iter().enumerate().skip(first_view) {
            let table = match shared.is_sum {
                true => view.table_of[usize::from(self.displaced)].map(usize::from),
                false => (table < shared.entries.len()).then_some(table),
            };
            let Some(table) = table else {
                self.most = self.most.max(self.sums[index % 2]);
                continue;
            };
            let rank = view.rankings[table].rank(&self.cells.shuffled(shared.moves.cpu, &view.sources));
            prefetch(shared.entries[table], (rank as usize) << usize::from(self.has_costs()));
            self.read = Some(PendingEntry { view: index as u8, table: table as u8, rank });
            return;
        }
    }

    #[inline(always)]
    fn enter(&mut self, PendingEntry { view, table, rank }: PendingEntry) {
        let (view, table) = (usize::from(view) % 2, usize::from(table));
        let mut value = entry(self.shared.entries[table], rank, self.has_costs());
        if self.shared.is_sum {
            // A dead end has no children, so its value is never taken off again.
            let old = std::mem::replace(&mut self.values[view][table % N], value as u16);
            value = (self.sums[view] - u32::from(old)).saturating_add(value);
            self.sums[view] = value;
        }
        self.most = self.most.max(value);
    }
}

impl<const N: usize> Informed for Estimated<'_, N> {
    type Undo = Self;

    #[inline(always)]
    fn heuristic(&self, _: Length) -> Option<Length> {
        (self.most < DEAD).then_some(self.most.into())
    }

    #[inline(always)]
    fn is_goal(&self) -> bool {
        self.shared.goal.matches(&self.cells)
    }

    #[inline(always)]
    fn next_move(&self, from: usize) -> Option<usize> {
        let steps = &self.shared.moves.steps;
        (from..self.edges.len()).find(|&number| {
            let edge = self.edges[number];
            edge.is_sure || steps[usize::from(edge.step)].is_legal(&self.cells)
        })
    }

    #[inline(always)]
    fn name(&self, number: usize) -> u32 {
        self.edges[number].step.into()
    }

    #[inline(always)]
    fn has_costs(&self) -> bool {
        !self.shared.costs.is_empty()
    }

    #[inline(always)]
    fn cost(&self, number: usize) -> Length {
        let step = &self.shared.moves.steps[usize::from(self.edges[number].step)];
        self.shared.costs.get(step.name.index()).copied().unwrap_or(1)
    }

    #[inline(always)]
    fn apply(&mut self, number: usize) -> Self {
        let (before, shared, edge) = (*self, self.shared, self.edges[number]);
        let step = &shared.moves.steps[usize::from(edge.step)];
        (self.displaced, self.most) = (self.cells.get(step.loose_cell), 0);
        (self.cells, self.edges) = (shared.moves.play(&self.cells, step), shared.sequences.after(edge.state));
        self.ask(0, 0);
        before
    }

    #[inline(always)]
    fn look_up(&mut self, enough: Length) -> bool {
        let Some(read) = self.read else { return false };
        self.enter(read);
        if Length::from(self.most) > enough {
            return false;
        }
        let (view, table) = (usize::from(read.view), usize::from(read.table) + 1);
        let is_view_done = self.shared.is_sum || table == self.shared.entries.len();
        self.ask(view + usize::from(is_view_done), if is_view_done { 0 } else { table });
        self.read.is_some()
    }

    #[inline(always)]
    fn undo(&mut self, _: usize, before: Self) {
        *self = before;
    }

    fn search(&mut self, subtree: &Subtree<'_>, searcher: &mut Searcher<'_>) -> Result<(), Ended> {
        in_batches(self, subtree, searcher)
    }
}
