//! Short solutions for boards of any size.

mod guide;
mod lines;
mod patterned;

use fewest_encoding::permutation::takes_odd_exchanges;
use fewest_space::{Approximator, Budget, Counters, Limit, Solution};

use crate::{Case, Direction};
use guide::Guide;
pub(crate) use patterned::solution_within;

/// Makes a solution of the blank's steps, in some metric.
pub(crate) type Spell<M> = fn(&Case, &[Direction]) -> Solution<M>;

/// Beams as far as their tables are small, and behind them the solution line by line.
pub(crate) fn approximator<'a, M: 'a>(case: &'a Case, spell: Spell<M>) -> Box<dyn Approximator<M> + 'a> {
    match case.shape().cells() {
        _ if case.shape().is_line() => Box::new(LinesAlone { case, spell }),
        ..=49 => fewest_best_first::approximator(move || Guide::<u8, 49, M>::new(case, spell)),
        50..=241 => fewest_best_first::approximator(move || Guide::<u8, 241, M>::new(case, spell)),
        242..=900 => fewest_best_first::approximator(move || Guide::<u16, 900, M>::new(case, spell)),
        _ => Box::new(LinesAlone { case, spell }),
    }
}

struct LinesAlone<'a, M> {
    case: &'a Case,
    spell: Spell<M>,
}

impl<M> Approximator<M> for LinesAlone<'_, M> {
    fn construct(&mut self, budget: &Budget<'_>) -> Option<Solution<M>> {
        let shape = self.case.shape();
        // The moves, and then their letters, are each copied as they grow.
        let _lease = budget
            .memory()
            .lease((shape.cells() * (shape.rows() + shape.columns()) * 4 * (2 + size_of::<M>())) as u64)
            .ok()?;
        Some((self.spell)(self.case, &lines::solve(shape, homes(self.case), self.case.goal().blank())))
    }

    fn search(&mut self, _: usize, _: &Budget<'_>, _: &mut Counters) -> Result<Option<Solution<M>>, Limit> {
        Err(Limit::Memory)
    }
}

/// The goal cell of what is on each cell. Like tiles are given homes near them, of a parity that can be solved.
fn homes(case: &Case) -> Vec<usize> {
    let (shape, start) = (case.shape(), case.start().tiles());
    let [from, to] = [start, case.goal().tiles()].map(|tiles| {
        let mut cells: Vec<usize> = (0..tiles.len()).collect();
        cells.sort_by_key(|&cell| tiles[cell]);
        cells
    });
    let mut homes = vec![0; from.len()];
    from.iter().zip(to).for_each(|(&cell, home)| homes[cell] = home);
    if shape.is_line() {
        return homes;
    }
    let twins = from.chunk_by(|&one, &other| start[one] == start[other]).filter(|twins| twins.len() > 1);
    let pairs = twins.flat_map(|twins| {
        (0..twins.len()).flat_map(move |place| {
            twins[place + 1..].iter().take(4 * shape.columns()).map(move |&other| (twins[place], other))
        })
    });
    let loss = |homes: &[usize], (one, other): (usize, usize)| {
        let squared = |cell, home| shape.distance(cell, home).pow(2) as i64;
        squared(one, homes[other]) + squared(other, homes[one])
            - squared(one, homes[one])
            - squared(other, homes[other])
    };
    for (one, other) in pairs.clone().chain(pairs.clone()) {
        if loss(&homes, (one, other)) < 0 {
            homes.swap(one, other);
        }
    }
    let is_blank_odd = shape.distance(case.start().blank(), case.goal().blank()) % 2 == 1;
    if takes_odd_exchanges(homes.iter().copied()) != is_blank_odd
        && let Some((one, other)) = pairs.min_by_key(|&pair| loss(&homes, pair))
    {
        homes.swap(one, other);
    }
    homes
}
