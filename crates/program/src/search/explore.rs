//! Chooses how to count the positions of a program.

use fewest_engine::{Engine, Positions, Scope, TooLarge, Uncountable};
use fewest_model::Position;
use fewest_packed::Width;
use fewest_parallel::Key;
use fewest_space::{Budget, Census, Direction, Limit, Reversal, Space};

use super::graphs::{Keyed, Ranked};
use super::objective::Objective;
use super::{Case, Programmed, Target};

/// Keys that are their own ranks are counted in two bits each, up to this many.
const MOST_RANKS_SCANNED: u64 = 1 << 30;
/// Where moves cannot be turned round, every position is tried, if there are at most this many.
const MOST_POSITIONS_TRIED: u64 = 1 << 26;

type Counted = Census<Vec<u32>>;

fn codes(position: Position) -> Vec<u32> {
    position.numbers().into_iter().map(u32::from).collect()
}

impl Programmed {
    pub(super) fn count_from(
        &self,
        start: &[u32],
        engine: &Engine,
        budget: &Budget<'_>,
    ) -> Result<Counted, TooLarge> {
        if let Some(permuting) = &self.0.permuting
            && let Some(start) = permuting.position(start)
        {
            return Ok(permuting.domain.census(&start, engine, budget)?.map(codes));
        }
        let objective = Objective::new(self, &Target::Own);
        Ok(self.count(Keyed::new(&objective), &self.0.evaluator.layout.pack(start), engine, budget))
    }

    /// All that can reach a goal, by the length of their shortest solution.
    pub(super) fn count_all_to(&self, goal: &Target, engine: &Engine) -> Result<Counted, Uncountable> {
        let (objective, layout) = (Objective::new(self, goal), &self.0.evaluator.layout);
        if let Some(permuting) = &self.0.permuting
            && let Some(only) = objective.list(None, 1).filter(|goals| !goals.is_empty())
            && let Some(goal) = permuting.position(&layout.unpack(&only))
        {
            return Ok(permuting.domain.census_to_goal(Scope::Goal(&goal), engine)?.map(codes));
        }
        engine.on_one_core(|budget| {
            if self.0.evaluator.reversal != Reversal::Unknown && objective.patterns().is_some() {
                let graph = Keyed { objective: &objective, forward: Direction::Backward };
                let goals = objective.list(None, budget.memory().free() as usize / (64 * layout.words));
                return Ok(goals.map_or(Census::empty(Some(Limit::Memory)), |goals| {
                    self.count(graph, &goals, engine, budget)
                }));
            }
            let positions = self.0.program.positions();
            if positions > MOST_POSITIONS_TRIED {
                return Err(Uncountable::NeedsStart("the moves cannot be followed backwards from the goal"));
            }
            let Ok(_lease) = budget.memory().lease(positions * 32 * layout.words as u64) else {
                return Ok(Census::empty(Some(Limit::Memory)));
            };
            let anything = Objective::new(self, &Target::Codes(vec![None; layout.fields.len()].into()));
            Ok(self.count_among(&objective, &anything.list(None, usize::MAX).unwrap_or_default(), budget))
        })
    }

    /// Those that the start reaches, by the length of their shortest solution.
    pub(super) fn count_reached(&self, case: &Case, budget: &Budget<'_>) -> Counted {
        self.count_among(
            &Objective::new(self, &case.goal),
            &self.0.evaluator.layout.pack(&case.start),
            budget,
        )
    }

    fn count_among(&self, objective: &Objective, origins: &[u64], budget: &Budget<'_>) -> Counted {
        let layout = &self.0.evaluator.layout;
        with_words!(layout.words, |N| Keyed::new(objective).with_spread::<N, _>(origins, |spread, goals| {
            let component = (Key::searches().component)(spread, goals, budget);
            let census = component.map_or_else(|limit| Census::empty(Some(limit)), |all| all.census(budget));
            census.map(|key| layout.unpack(&key))
        }))
    }

    fn count(&self, graph: Keyed<'_>, origins: &[u64], engine: &Engine, budget: &Budget<'_>) -> Counted {
        let (evaluator, ranks) = (&self.0.evaluator, self.0.program.positions());
        let layout = &evaluator.layout;
        let by_rank = || {
            (!evaluator.has_costs() && origins.len() == layout.words && ranks < u64::MAX).then_some(())?;
            let census =
                fewest_parallel::census_ranked(&Ranked(graph), ranks, layout.rank(origins), budget).ok()?;
            Some(census.map(|rank| {
                let mut key = Vec::new();
                layout.unrank(rank, &mut key);
                layout.unpack(&key)
            }))
        };
        let by_key = |budget: &Budget<'_>| {
            with_words!(layout.words, |N| match evaluator.has_costs() {
                true => graph.with_spread::<N, _>(origins, |spread, _| (Key::searches().census_by_cost)(
                    spread, budget
                )),
                false => Key::<N>::searches().census(&graph, origins.as_chunks().0.to_vec(), budget),
            }
            .map(|key| layout.unpack(&key)))
        };
        let is_scanned = layout.is_dense() && ranks <= MOST_RANKS_SCANNED;
        if is_scanned && budget.scratch.is_some() && !evaluator.has_costs() {
            let (dense, size) = (&|| by_rank().ok_or(Limit::Memory), u128::from(ranks));
            if let Ok(census) = engine.dense_or_hashed(dense, &by_key, Some(size), Some(size / 4), budget) {
                return census;
            }
        }
        match is_scanned.then(by_rank).flatten().unwrap_or_else(|| by_key(budget)) {
            partial @ Census { stopped: Some(Limit::Memory), .. } => by_rank().unwrap_or(partial),
            census => census,
        }
    }
}
