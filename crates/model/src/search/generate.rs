//! Seeded starts.
//!
//! What a seed gives may never change. So where twisty puzzles and the others could draw alike but never have, each
//! keeps its way.

use std::cell::OnceCell;
use std::sync::Arc;

use fewest_engine::{
    COUNTABLE, Engine, GenerateError, Recipe, Sampler, SeededRandom, Solver, Starts, starts,
};
use fewest_space::{
    Budget, Census, Direction, FARTHEST_KEPT, Goal, Lease, Length, Limit, Outcome, Reversible,
};
use foldhash::HashSet;

use super::explore::Count;
use super::{Defined, ObjectiveKey};
use crate::definition::task;
use crate::group::Pieces;
use crate::space::moves::{self, Listed};
use crate::{Case, Cells, Label, Move, Position, RoundTrips, Task, Wanted, with_width};

/// Where positions are banned there is no group to draw from, and a start is the end of a walk of this many steps.
const WALK_STEPS: usize = 20_000;
/// The solvable starts are listed if they have no more cells than this in all. Seeds depend on it.
const MOST_LISTED_CELLS: usize = 1 << 23;

impl Defined {
    /// An endless run of starts. A spare piece on an open cell can only shorten a solution, unless a condition names it. So where
    /// the usual filling of those cells has no start of some length, fillings with fewer spare pieces are tried.
    pub fn seeded_starts<'a>(
        &self,
        goal: &Position,
        recipe: Recipe,
        engine: &'a Engine,
    ) -> Starts<'a, Position> {
        let (domain, definition) = (self.clone(), &*self.0);
        let is_named = |label| definition.guards().iter().any(|&(_, named)| named == label);
        let mut fillings = vec![
            Case::filled_with(definition, goal, |_| false),
            Case::filled_with(definition, goal, is_named),
            Case::solved(definition, goal),
        ];
        fillings.dedup();
        let is_partial = goal.cells.contains(&Label::ANY) && !definition.guards().is_empty();
        let mut next_filling = move || {
            let sampler = Arrangements::new(&domain, fillings.pop()?, engine);
            let (task, solved, budget) = (sampler.task.clone(), sampler.solved.start.clone(), sampler.budget);
            Some(
                starts(sampler, recipe, budget)
                    .map(move |kinds| kinds.map(|kinds| task.position(&solved, &kinds))),
            )
        };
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
}

/// The positions, as kinds, that have the pieces of a solved case.
struct Arrangements<'a> {
    solver: Solver<'a>,
    budget: Budget<'a>,
    solved: Case,
    task: Task,
    key: ObjectiveKey,
    steps_back: Vec<Listed>,
    bans: Vec<(u8, u8)>,
    listing: OnceCell<Result<Option<Listing>, Limit>>,
}

/// Every solvable start, nearest first.
struct Listing {
    /// The kinds of each in turn.
    starts: Vec<u8>,
    layers: Vec<u64>,
    _lease: Lease,
}

impl<'a> Arrangements<'a> {
    fn new(Defined(definition): &Defined, solved: Case, engine: &'a Engine) -> Self {
        let task = Task::unmerged(definition, &solved).expect("a solved case has its pieces");
        let pieces = &task.objective.pieces;
        let steps_back = if definition.is_twisty {
            // Each move is undone by another. Those that move no cell count too.
            let listed =
                |name| Listed { name, effect: definition.effect(name).clone(), conditions: Vec::new() };
            (0..definition.rules().len() as u16).map(Move).map(listed).collect()
        } else {
            moves::list(definition, pieces, Direction::Backward)
        };
        Self {
            solver: engine.solver(),
            budget: engine.generating_budget(),
            solved,
            key: ObjectiveKey(definition.clone(), task.objective.clone()),
            steps_back,
            bans: pieces.bans(definition),
            listing: OnceCell::new(),
            task,
        }
    }

    fn case(&self, kinds: &[u8], is_known_solvable: bool) -> (Defined, Case) {
        let (start, goal) = (self.task.position(&self.solved.start, kinds), self.solved.goal.clone());
        (Defined(self.key.0.clone()), Case { start, goal, is_known_solvable })
    }

    fn step_back(&self, step: usize, after: &[u8]) -> Option<Vec<u8>> {
        let Listed { effect: undo, conditions, .. } = self.steps_back.get(step)?;
        let before = |cell: usize| after[undo.source(cell)];
        let is_legal = conditions.iter().all(|&(cell, kind)| after[usize::from(cell)] == kind)
            && task::allows(&self.bans, before)
            && task::allows(&self.bans, |cell| after[cell]);
        is_legal.then(|| undo.apply(after))
    }

    fn round_trips(&self) -> Result<Arc<Option<RoundTrips>>, Limit> {
        self.key.round_trips(u64::MAX, self.solver.engine(), &self.budget)
    }

    fn listing(&self) -> Result<Option<&Listing>, Limit> {
        let list = || with_width!(self.task.start.len(), |N| self.list::<N>());
        self.listing.get_or_init(list).as_ref().map(Option::as_ref).map_err(|&limit| limit)
    }

    fn list<const N: usize>(&self) -> Result<Option<Listing>, Limit> {
        let (most, goal) = (MOST_LISTED_CELLS / N, Wanted::<N>::new(&self.key.0, &self.key.1));
        if goal.count() > most as u64 {
            return Ok(None);
        }
        let (space, mut lease) =
            (self.key.packed::<N>(self.solver.engine()), self.budget.memory().empty_lease());
        lease.cover_table::<[Cells<N>; 2]>(goal.count() as usize, 0)?;
        let mut starts: Vec<Cells<N>> = goal.states().collect();
        let (mut seen, mut layers, mut done) = (HashSet::from_iter(starts.clone()), Vec::new(), 0);
        while done < starts.len() {
            layers.push((starts.len() - done) as u64);
            for place in std::mem::replace(&mut done, starts.len())..done {
                self.budget.check_time()?;
                let position = starts[place];
                space.predecessors(&position, |before| starts.extend(seen.insert(before).then_some(before)));
                lease.cover_table::<[Cells<N>; 2]>(starts.len(), 0)?;
                if starts.len() > most {
                    return Ok(None);
                }
            }
        }
        drop(seen);
        let starts = starts.iter().flat_map(|cells| &cells.0[..self.task.start.len()]).copied().collect();
        Ok(Some(Listing { starts, layers, _lease: lease }))
    }

    fn listed_census(&self, listing: &Listing, depth: Length) -> Census<Vec<u8>> {
        let layers: Vec<u64> = listing.layers.iter().copied().take(depth as usize + 1).collect();
        let (nearer, last) = (layers[..layers.len() - 1].iter().sum::<u64>(), layers[layers.len() - 1]);
        let farthest = listing.starts.chunks(self.task.start.len()).skip(nearer as usize);
        Census {
            farthest: farthest.take(FARTHEST_KEPT.min(last as usize)).map(Vec::from).collect(),
            layers,
            stopped: None,
        }
    }
}

impl Sampler for Arrangements<'_> {
    type Position = Vec<u8>;

    /// By the puzzle's group where that is exact, else from a list, else by trying arrangements.
    fn uniform(&mut self, random: &mut SeededRandom) -> Result<Vec<u8>, Limit> {
        if !self.key.0.bans.is_empty() {
            // A walk that stays put at an illegal move, and now and then anyway, tends to the uniform distribution.
            let step = |here: Vec<u8>, _| {
                self.step_back(random.below(self.steps_back.len() + 1), &here).unwrap_or(here)
            };
            return Ok((0..WALK_STEPS).fold(self.goal(), step));
        }
        let ObjectiveKey(definition, objective) = &self.key;
        if let Some(goal) = objective.exact_goal()
            && let Some(round_trips) = &*self.round_trips()?
        {
            if definition.is_twisty {
                return Ok(round_trips.group.scramble(&goal, &mut |bound| random.below(bound)));
            } else if round_trips.is_exact() {
                return Ok(round_trips.scramble(&goal, |bound| random.below(bound)));
            }
        }
        if let Some(Listing { starts, .. }) = self.listing()? {
            let cells = definition.cells();
            return Ok(starts[random.below(starts.len() / cells) * cells..][..cells].to_vec());
        }
        let round_trips = self.round_trips()?;
        loop {
            self.budget.check_time()?;
            let kinds = definition.shuffled(&self.task.start, |orbit| random.shuffle(orbit));
            match Option::as_ref(&round_trips).and_then(|trips| trips.is_solvable(&kinds, &objective.goal)) {
                Some(true) => return Ok(kinds),
                Some(false) => continue,
                None => {}
            }
            let (domain, case) = self.case(&kinds, false);
            match self.solver.solve_within(&domain, &case, self.budget) {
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
        (0..self.steps_back.len()).filter_map(|step| self.step_back(step, position)).collect()
    }

    fn distance(&mut self, position: &Vec<u8>) -> Result<Length, Limit> {
        let (domain, case) = self.case(position, true);
        self.solver.length(&domain, &case, self.budget)
    }

    fn greatest_cost(&self) -> Length {
        self.key.0.greatest_cost()
    }

    fn census(&self, depth: Length) -> Option<Result<Census<Vec<u8>>, Limit>> {
        let ObjectiveKey(definition, objective) = &self.key;
        if !definition.is_twisty
            && !definition.has_costs()
            && let Some(listing) = self.listing().transpose()
        {
            return Some(listing.map(|listing| self.listed_census(listing, depth)));
        }
        let (start, budget) = (&objective.exact_goal()?, &Budget { max_length: Some(depth), ..self.budget });
        let count = Count { key: &self.key, start, engine: self.solver.engine(), budget };
        let census = if definition.is_twisty {
            (Pieces::new(&definition.effects()).arrangements(start) <= 64.0 * COUNTABLE as f64)
                .then(|| count.by_pieces().unwrap_or_else(|| Ok(count.hashed(budget))))
        } else {
            let size = self
                .round_trips()
                .ok()
                .and_then(|trips| Option::as_ref(&trips)?.positions(&objective.pieces));
            (size.unwrap_or(objective.pieces.arrangements().into()) <= COUNTABLE).then(|| count.backwards())
        };
        Some(census?.map_err(|_| Limit::Memory))
    }
}
