//! Projections that add up, by saturated cost partitioning (Seipp, Keller and Helmert, 2020).
//!
//! Each projection in turn keeps as much of each operator's cost as its distances need, and leaves the rest to the next.
//! The sum depends on their order, so a few orders are tried on a sample of positions.

use std::collections::BTreeSet;

use fewest_space::{Budget, ColdSort, Lease, Length, Limit};

use super::projection::{DEAD_END, Projection};
use crate::Cell;
use crate::kernel::{Field, Layout};
use crate::operators::{Operator, Pattern, Write};

/// Each cell of the goal gets a projection of up to each of these sizes, as long as there is room.
const SIZES: [u64; 4] = [1 << 4, 1 << 8, 1 << 12, 1 << 16];
const MOST_TRANSITIONS: usize = 1 << 22;
const BYTES_PER_TRANSITION: usize = 16;
const MOST_PROJECTIONS: usize = 256;

struct Table {
    digits: Vec<(Field, u32)>,
    distances: Vec<u32>,
}

impl Table {
    #[inline(always)]
    fn value(&self, key: &[u64]) -> Option<Length> {
        let state: u32 = self.digits.iter().map(|&(field, weight)| field.get(key) * weight).sum();
        Some(self.distances[state as usize]).filter(|&distance| distance != DEAD_END).map(Length::from)
    }
}

pub(crate) struct Partitioning {
    tables: Vec<Table>,
    _lease: Lease,
}

impl Partitioning {
    /// The projections onto some sets of cells, in the order that is best on the keys of `sample`.
    pub(crate) fn new(
        (cells, layout): (&[Cell], &Layout),
        operators: &[Operator],
        goals: &[Pattern],
        (sets, sample): (Vec<Vec<usize>>, &[u64]),
        budget: &Budget<'_>,
    ) -> Result<Self, Limit> {
        let mut room = MOST_TRANSITIONS.min(budget.memory().free() as usize / 4 / BYTES_PER_TRANSITION);
        let _lease = budget.memory().lease((room * BYTES_PER_TRANSITION) as u64)?;
        let mut projections = Vec::new();
        for kept in sets {
            budget.check_time()?;
            projections.extend(Projection::new(&kept, cells, operators, goals, &mut room));
        }
        let whole = Vec::from_iter(operators.iter().map(|operator| operator.cost));
        let table = |projection: &Projection, costs: &[Length]| {
            let distances = projection.distances(costs);
            let digits =
                projection.digits.iter().map(|&(cell, weight)| (layout.fields[cell], weight)).collect();
            (projection.saturated(&distances, costs.len()), Table { digits, distances })
        };
        // A dead end counts as a long way.
        let mean = |tables: &[Table]| {
            sample.chunks(layout.words).map(|key| sum(tables, key).unwrap_or(1 << 20) as f64).sum::<f64>()
        };
        let alone = Vec::from_iter(projections.iter().map(|projection| {
            let (needed, table) = table(projection, &whole);
            (mean(&[table]), needed.iter().map(|&cost| cost as f64).sum::<f64>().max(1.0))
        }));
        // What a projection gives for what it takes, what it gives, and the smallest first.
        let merits: [&dyn Fn(usize) -> f64; 3] =
            [&|place| alone[place].0 / alone[place].1, &|place| alone[place].0, &|place| -(place as f64)];
        let mut best = (0.0, Vec::new());
        for merit in merits {
            let (mut order, mut costs, mut tables) =
                (Vec::from_iter(0..projections.len()), whole.clone(), Vec::new());
            order.cold_sort_by(|&one, &other| merit(other).total_cmp(&merit(one)).then(one.cmp(&other)));
            for place in order {
                budget.check_time()?;
                let (needed, table) = table(&projections[place], &costs);
                costs.iter_mut().zip(needed).for_each(|(cost, needed)| *cost -= needed);
                tables.extend(table.distances.iter().any(|&distance| distance > 0).then_some(table));
            }
            if mean(&tables) > best.0 {
                best = (mean(&tables), tables);
            }
        }
        let bytes = best.1.iter().map(|table| 4 * table.distances.len() as u64).sum();
        Ok(Self { tables: best.1, _lease: budget.memory().lease(bytes)? })
    }

    /// A length that no solution is shorter than, unless there is none.
    pub(crate) fn bound(&self, key: &[u64]) -> Option<Length> {
        sum(&self.tables, key)
    }
}

fn sum(tables: &[Table], key: &[u64]) -> Option<Length> {
    tables.iter().map(|table| table.value(key)).sum()
}

/// Sets of cells, the small ones first. Each grows from a cell of the goal, by the cell that most changes of it read.
pub(crate) fn candidates(cells: &[Cell], operators: &[Operator], goals: &[Pattern]) -> Vec<Vec<usize>> {
    let mut reads = vec![vec![0_u32; cells.len()]; cells.len()];
    for Operator { tests, writes, .. } in operators {
        for (cell, write) in writes {
            let source = if let Write::Moved { source, .. } = write { Some(source) } else { None };
            tests.keys().chain(source).for_each(|&read| reads[*cell][read] += 1);
        }
    }
    let grow = |first: usize, most: u64| {
        let (mut kept, mut size, mut pulls) =
            (vec![first], u64::from(cells[first].codes), reads[first].clone());
        while let Some(next) = (0..cells.len())
            .filter(|&cell| {
                pulls[cell] > 0
                    && cells[cell].codes > 1
                    && size * u64::from(cells[cell].codes) <= most
                    && !kept.contains(&cell)
            })
            .max_by_key(|&cell| (pulls[cell], usize::MAX - cell.abs_diff(first)))
        {
            kept.push(next);
            size *= u64::from(cells[next].codes);
            pulls.iter_mut().zip(&reads[next]).for_each(|(pull, more)| *pull += more);
        }
        kept.cold_sort();
        (size <= most).then_some(kept)
    };
    let (wanted, mut seen) = (BTreeSet::from_iter(goals.iter().flat_map(Pattern::keys)), BTreeSet::new());
    let all = SIZES.iter().flat_map(|&most| wanted.iter().map(move |&&cell| (cell, most)));
    all.filter_map(|(cell, most)| grow(cell, most))
        .filter(|kept| seen.insert(kept.clone()))
        .take(MOST_PROJECTIONS)
        .collect()
}
