//! Seeded starts for a defined puzzle.

use std::cell::OnceCell;
use std::sync::Arc;

use fewest_engine::{
    COUNTABLE, Engine, GenerateError, Recipe, Sampler, SeededRandom, Solver, Starts, starts,
};
use fewest_space::{Budget, Census, Encodes, FARTHEST_KEPT, Goal, Lease, Length, Limit, Outcome, Reversible};
use foldhash::HashSet;

use super::Defined;
use super::explore::census_packed;
use crate::{Case, Cells, Label, Packed, Position, RoundTrips, Task, Wanted, with_width};

/// The solvable starts are listed if they have no more cells than this in all. Seeds depend on it.
const MOST_LISTED_CELLS: usize = 1 << 23;

/// A spare piece on an open cell can only shorten a solution, unless a condition names it. So where the usual
/// filling of those cells has no start of some length, fillings with fewer spare pieces are tried.
pub(super) fn positions<'a>(
    domain: &Defined,
    goal: &'a Position,
    recipe: Recipe,
    engine: &'a Engine,
) -> Starts<'a, Position> {
    let (domain, definition) = (domain.clone(), &*domain.0);
    let is_named = |label| definition.guards().iter().any(|&(_, named)| named == label);
    let mut fillings = vec![
        Case::filled_with(definition, goal, |_| false),
        Case::filled_with(definition, goal, is_named),
        Case::solved(definition, goal),
    ];
    fillings.dedup();
    let is_partial = goal.cells.contains(&Label::ANY) && !definition.guards().is_empty();
    let mut next_filling = move || Some(arrangements(&domain, &fillings.pop()?, goal, recipe, engine));
    let (mut starts, mut farthest) = (next_filling(), 0);
    Box::new(std::iter::from_fn(move || {
        loop {
            let next = starts.as_mut()?.next();
            let Some(Err(GenerateError::NoSuchLength { length, most })) = next else { return next };
            farthest = most.max(farthest);
            starts = next_filling();
            if starts.is_none() {
                return Some(Err(if is_partial {
                    GenerateError::NoneFound { length, most: farthest }
                } else {
                    GenerateError::NoSuchLength { length, most: farthest }
                }));
            }
        }
    }))
}

/// The starts that have the pieces of a solved case.
fn arrangements<'a>(
    domain: &Defined,
    case: &Case,
    goal: &'a Position,
    recipe: Recipe,
    engine: &'a Engine,
) -> Starts<'a, Position> {
    let definition = &*domain.0;
    let task = Task::unmerged(definition, case).expect("a solved case has its pieces");
    let (solved, budget) = (case.start().clone(), engine.generating_budget());
    let made = with_width!(definition.cells(), |N| {
        let sampler = Arrangements::<N> {
            solver: engine.solver(),
            budget,
            domain: domain.clone(),
            goal,
            solved: solved.clone(),
            task: task.clone(),
            space: domain.packed(&task.objective.pieces, engine),
            round_trips: OnceCell::new(),
            listing: OnceCell::new(),
        };
        starts(sampler, recipe, budget)
    });
    Box::new(made.map(move |kinds| Ok(task.position(&solved, &kinds?))))
}

/// The positions, as kinds, that may be asked to reach one goal.
struct Arrangements<'a, const N: usize> {
    solver: Solver<'a>,
    budget: Budget<'a>,
    domain: Defined,
    goal: &'a Position,
    solved: Position,
    task: Task,
    space: Arc<Packed<N>>,
    round_trips: OnceCell<Result<Option<RoundTrips>, Limit>>,
    listing: OnceCell<Result<Option<Listing<N>>, Limit>>,
}

/// Every solvable start, nearest first.
struct Listing<const N: usize> {
    starts: Vec<Cells<N>>,
    layers: Vec<u64>,
    _lease: Lease,
}

impl<const N: usize> Arrangements<'_, N> {
    fn case(&self, kinds: &[u8]) -> Case {
        Case::new(&self.domain.0, self.task.position(&self.solved, kinds), self.goal)
            .expect("moves keep the labels")
    }

    fn round_trips(&self) -> Result<Option<&RoundTrips>, Limit> {
        let find = || RoundTrips::new(&self.domain.0, &self.task.objective, u64::MAX, &self.budget);
        self.round_trips.get_or_init(find).as_ref().map(Option::as_ref).map_err(|&limit| limit)
    }

    fn listing(&self) -> Result<Option<&Listing<N>>, Limit> {
        self.listing.get_or_init(|| self.list()).as_ref().map(Option::as_ref).map_err(|&limit| limit)
    }

    fn list(&self) -> Result<Option<Listing<N>>, Limit> {
        let (most, goal) = (MOST_LISTED_CELLS / N, Wanted::<N>::new(&self.domain.0, &self.task.objective));
        if goal.count() > most as u64 {
            return Ok(None);
        }
        let mut lease = self.budget.memory().empty_lease();
        lease.cover_table::<[Cells<N>; 2]>(goal.count() as usize, 0)?;
        let mut starts: Vec<Cells<N>> = goal.states().collect();
        let (mut seen, mut layers, mut done) = (HashSet::from_iter(starts.clone()), Vec::new(), 0);
        while done < starts.len() {
            layers.push((starts.len() - done) as u64);
            for place in std::mem::replace(&mut done, starts.len())..done {
                self.budget.check_time()?;
                let position = starts[place];
                self.space
                    .predecessors(&position, |before| starts.extend(seen.insert(before).then_some(before)));
                lease.cover_table::<[Cells<N>; 2]>(starts.len(), 0)?;
                if starts.len() > most {
                    return Ok(None);
                }
            }
        }
        Ok(Some(Listing { starts, layers, _lease: lease }))
    }

    fn listed_census(&self, listing: &Listing<N>, depth: Length) -> Census<Vec<u8>> {
        let layers: Vec<u64> = listing.layers.iter().copied().take(depth as usize + 1).collect();
        let nearer = layers[..layers.len() - 1].iter().sum::<u64>() as usize;
        let last = listing.starts[nearer..][..layers[layers.len() - 1] as usize].iter().take(FARTHEST_KEPT);
        Census { layers, farthest: last.map(|cells| self.space.decode(cells)).collect(), stopped: None }
    }
}

impl<const N: usize> Sampler for Arrangements<'_, N>
where
    Cells<N>: fewest_packed::Pack,
{
    type Position = Vec<u8>;

    /// By the puzzle's group where that is exact, else from a list, else by trying arrangements.
    fn uniform(&mut self, random: &mut SeededRandom) -> Result<Vec<u8>, Limit> {
        let (definition, objective) = (&self.domain.0.clone(), &self.task.objective);
        if let Some(goal) = objective.exact_goal()
            && let Some(round_trips) = self.round_trips()?.filter(|round_trips| round_trips.is_exact())
        {
            return Ok(round_trips.scramble(&goal, |bound| random.below(bound)));
        }
        if let Some(listing) = self.listing()? {
            return Ok(self.space.decode(&listing.starts[random.below(listing.starts.len())]));
        }
        loop {
            self.budget.check_time()?;
            let kinds = definition.shuffled(&self.task.start, |orbit| random.shuffle(orbit));
            match self.round_trips()?.and_then(|round_trips| round_trips.is_solvable(&kinds)) {
                Some(true) => return Ok(kinds),
                Some(false) => continue,
                None => {}
            }
            match self.solver.solve_within(&self.domain, &self.case(&kinds), self.budget) {
                Outcome::Solved { .. } => return Ok(kinds),
                Outcome::Stopped { limit, .. } => return Err(limit),
                Outcome::Unsolvable(_) => {}
            }
        }
    }

    fn goal(&self) -> Vec<u8> {
        self.task.start.clone()
    }

    fn before(&self, position: &Vec<u8>) -> Vec<Vec<u8>> {
        let mut positions = Vec::new();
        self.space.predecessors(&Cells::new(position), |cells| positions.push(self.space.decode(&cells)));
        positions
    }

    fn distance(&mut self, position: &Vec<u8>) -> Result<Length, Limit> {
        let case = self.case(position);
        self.solver.length(&self.domain, &case, self.budget)
    }

    fn greatest_cost(&self) -> Length {
        self.domain.0.greatest_cost()
    }

    fn census(&self, depth: Length) -> Option<Result<Census<Vec<u8>>, Limit>> {
        if self.greatest_cost() == 1
            && let Some(listing) = self.listing().transpose()
        {
            return Some(listing.map(|listing| self.listed_census(listing, depth)));
        }
        let goal = self.task.objective.exact_goal()?;
        let size = self.round_trips().ok().flatten().and_then(RoundTrips::positions);
        (size.unwrap_or(self.task.objective.pieces.arrangements().into()) <= COUNTABLE).then(|| {
            let budget = Budget { max_length: Some(depth), ..self.budget };
            census_packed(&self.space.reversed(), &goal, &|| None, self.solver.engine(), &budget)
                .map_err(|_| Limit::Memory)
        })
    }
}
