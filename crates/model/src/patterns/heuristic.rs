//! A position for IDA*, which knows its heuristic and the moves worth trying.

use fewest_space::{Goal, Informed, Length, Pages};

use super::Collection;
use super::mirror::Mirror;
use crate::sequences::Edge;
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
    sequences: &'a Sequences,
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
            sequences,
            goal,
            entries,
            views: &tables.views,
            is_sum: tables.is_sum,
        }
    }

    /// The position before any move.
    pub fn cursor(&self, cells: Cells<N>) -> Cursor<'_, N> {
        let (mut values, mut sums) = ([[0; N]; 2], [0; 2]);
        for (index, view) in self.views.iter().enumerate().filter(|_| self.is_sum) {
            for (table, value) in values[index][..self.entries.len()].iter_mut().enumerate() {
                *value = self.read(view, table, &cells.shuffled(self.moves.cpu, &view.sources));
                sums[index] += *value;
            }
        }
        Cursor { shared: self, cells, edges: self.sequences.after(0), values, sums }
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

    #[inline(always)]
    fn read(&self, view: &View<N>, table: usize, image: &Cells<N>) -> u32 {
        entry(self.entries[table], view.rankings[table].rank(image), !self.costs.is_empty())
    }
}

/// A position on the way. Its moves are numbered among those that may follow the ones before.
#[derive(Clone)]
pub struct Cursor<'a, const N: usize> {
    shared: &'a Heuristic<'a, N>,
    cells: Cells<N>,
    edges: &'a [Edge],
    /// In a sum, what each table adds in each view. A move changes at most one in each.
    values: [[u32; N]; 2],
    sums: [u32; 2],
}

/// What a move replaced.
pub struct Replaced<'a, const N: usize> {
    cells: Cells<N>,
    edges: &'a [Edge],
    sums: [u32; 2],
    tables: [Option<u8>; 2],
}

impl<'a, const N: usize> Informed for Cursor<'a, N> {
    type Undo = Replaced<'a, N>;

    #[inline(always)]
    fn heuristic(&self, enough: Length) -> Option<Length> {
        let (shared, mut most) = (self.shared, self.sums[0].max(self.sums[1]));
        if !shared.is_sum {
            'views: for view in shared.views {
                let image = self.cells.shuffled(shared.moves.cpu, &view.sources);
                for table in 0..shared.entries.len() {
                    most = most.max(shared.read(view, table, &image));
                    if Length::from(most) > enough {
                        break 'views;
                    }
                }
            }
        }
        (most < DEAD).then_some(most.into())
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

    fn has_costs(&self) -> bool {
        !self.shared.costs.is_empty()
    }

    #[inline(always)]
    fn cost(&self, number: usize) -> Length {
        let step = &self.shared.moves.steps[usize::from(self.edges[number].step)];
        self.shared.costs.get(step.name.index()).copied().unwrap_or(1)
    }

    #[inline(always)]
    fn apply(&mut self, number: usize) -> Replaced<'a, N> {
        let (shared, edge) = (self.shared, self.edges[number]);
        let step = &shared.moves.steps[usize::from(edge.step)];
        let mut replaced =
            Replaced { cells: self.cells, edges: self.edges, sums: self.sums, tables: [None; 2] };
        let (displaced, after) = (self.cells.get(step.loose_cell), shared.moves.play(&self.cells, step));
        (self.cells, self.edges) = (after, shared.sequences.after(edge.state));
        if shared.is_sum {
            for index in 0..2 {
                let Some(view) = shared.views.get(index) else { break };
                let Some(table) = view.table_of[usize::from(displaced)] else { continue };
                let value = shared.read(view, table.into(), &after.shuffled(shared.moves.cpu, &view.sources));
                let old = std::mem::replace(&mut self.values[index][usize::from(table) % N], value);
                self.sums[index] = self.sums[index] - old + value;
                replaced.tables[index] = Some(table);
            }
        }
        replaced
    }

    #[inline(always)]
    fn undo(&mut self, _: usize, replaced: Replaced<'a, N>) {
        for (index, table) in replaced.tables.into_iter().enumerate() {
            if let Some(table) = table {
                let value = &mut self.values[index][usize::from(table) % N];
                *value = *value + replaced.sums[index] - self.sums[index];
            }
        }
        (self.cells, self.edges, self.sums) = (replaced.cells, replaced.edges, replaced.sums);
    }
}
