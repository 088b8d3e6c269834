//! Short solutions for boards of any size.

mod lines;
mod patterned;
mod scorer;
mod walk;

use std::ops::RangeInclusive;

use fewest_encoding::permutation::takes_odd_exchanges;
use fewest_space::{Approximator, Budget, ColdSort, Counters, Length, Limit, Solution};

use crate::{Case, Direction};
pub(crate) use patterned::solution_within;
use scorer::Scorer;

/// On boards of these sizes a narrow beam over the whole board gets lost. Up to this width, each tile gets a beam instead.
const WALKED_CELLS: RangeInclusive<usize> = 122..=4096;
const WIDEST_WALK: usize = 1 << 12;

/// Makes a solution of the blank's steps, in some metric.
pub(crate) type Spell<M> = fn(&Case, &[Direction]) -> Solution<M>;

/// Beams as far as their tables are small, and behind them the solution line by line.
pub(crate) fn approximator<'a, M: 'a>(case: &'a Case, spell: Spell<M>) -> Box<dyn Approximator<M> + 'a> {
    // The beams are compiled once for all metrics, so they keep the blank's steps and are only told their length.
    let beams = beams(case, Box::new(move |steps| spell(case, steps).length));
    Box::new(Spelled { case, spell, beams, best: Length::MAX })
}

/// The length of the blank's steps in some metric.
type StepsLength<'a> = Box<dyn Fn(&[Direction]) -> Length + Sync + 'a>;

fn beams<'a>(case: &'a Case, measure: StepsLength<'a>) -> Option<Box<dyn Approximator<Direction> + 'a>> {
    Some(match case.shape().cells() {
        _ if case.shape().is_line() => return None,
        ..=49 => fewest_best_first::approximator(move || Scorer::<u8, 49>::new(case, measure)),
        50..=241 => fewest_best_first::approximator(move || Scorer::<u8, 241>::new(case, measure)),
        242..=900 => fewest_best_first::approximator(move || Scorer::<u16, 900>::new(case, measure)),
        _ => return None,
    })
}

struct Spelled<'a, M> {
    case: &'a Case,
    spell: Spell<M>,
    beams: Option<Box<dyn Approximator<Direction> + 'a>>,
    best: Length,
}

impl<M> Spelled<'_, M> {
    fn if_better(&mut self, steps: &[Direction]) -> Option<Solution<M>> {
        let solution = Some((self.spell)(self.case, steps)).filter(|solution| solution.length < self.best)?;
        self.best = solution.length;
        Some(solution)
    }
}

impl<M> Approximator<M> for Spelled<'_, M> {
    fn construct(&mut self, budget: &Budget<'_>) -> Option<Solution<M>> {
        if let Some(beams) = &mut self.beams {
            let steps = beams.construct(budget)?.moves;
            return self.if_better(&steps);
        }
        let shape = self.case.shape();
        // The moves, and then their letters, are each copied as they grow.
        let _lease = budget
            .memory()
            .lease((shape.cells() * (shape.rows() + shape.columns()) * 4 * (2 + size_of::<M>())) as u64)
            .ok()?;
        self.if_better(&lines::solve(shape, homes(self.case), self.case.goal().blank()))
    }

    fn search(
        &mut self,
        width: usize,
        budget: &Budget<'_>,
        counters: &mut Counters,
    ) -> Result<Option<Solution<M>>, Limit> {
        let shape = self.case.shape();
        if WALKED_CELLS.contains(&shape.cells()) && !shape.is_line() && width <= WIDEST_WALK {
            // Once the time is up, the tiles that are left walk unplanned.
            let plan = &mut |walk: &walk::Walk<'_>| {
                fewest_best_first::nearest(walk, width, budget, counters).unwrap_or_default()
            };
            return Ok(self.if_better(&lines::solve_with(
                shape,
                homes(self.case),
                self.case.goal().blank(),
                plan,
            )));
        }
        let found = self.beams.as_mut().ok_or(Limit::Memory)?.search(width, budget, counters)?;
        Ok(found.and_then(|steps| self.if_better(&steps.moves)))
    }
}

/// The goal cell of what is on each cell. Like tiles are given homes near them, of a parity that can be solved.
fn homes(case: &Case) -> Vec<usize> {
    let (shape, start) = (case.shape(), case.start().tiles());
    let [from, to] = [start, case.goal().tiles()].map(|tiles| {
        let mut cells: Vec<usize> = (0..tiles.len()).collect();
        cells.cold_sort_by_key(|&cell| tiles[cell]);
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
