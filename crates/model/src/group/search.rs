//! The searches of an objective, as the engine asks for them.

use std::sync::Arc;

use fewest_best_first::Scored;
use fewest_engine::tables::{BuildError, TableInfo, build_ahead};
use fewest_engine::{Encoded, Engine, HeuristicOffer, Ida, Job, Key, Problem, Solvability, TooLarge};
use fewest_packed::{Route, census_by_key};
use fewest_space::{AnyOf, Approximator, Budget, Census, Outcome, Proof, Space};

use crate::group::analysis::Analysis;
use crate::group::builder::{FilterBuilder, Subject};
use crate::group::cells::Cells;
use crate::group::census::Numbering;
use crate::group::guide::Guide;
use crate::group::objective::Objective;
use crate::group::solver::ChainSolver;
use crate::group::stickers::Stickers;
use crate::group::walk::{Cursor, Walk};

/// Up to this many positions, a search from both ends needs no filters.
const FEW_POSITIONS: u64 = 1 << 14;
/// How many choices a position with repeated labels may try before its verdict is left open.
const TRIES: u32 = 1 << 14;

impl Objective {
    /// The iterations of IDA* from a legal start, until [`Ida::run`] returns. It must have filters.
    pub fn ida(&self, start: &[u8], ida: &mut Ida<'_, '_>) -> Option<Outcome<usize>> {
        let subject = Subject(Analysis::of(self, ida.job.engine), None);
        let (analysis, tier) = (&*subject.0, ida.tables::<FilterBuilder>(&subject));
        let outcome = with_wide!(start.len(), |N| {
            let walk = Walk::<N>::new(analysis, tier.as_ref().map_or(&[], |tier| &tier.tables));
            let root = Cursor(&walk, walk.node(start, 0));
            ida.run(
                |deepening, budget, counters| deepening.iterate_with(&walk, &root, budget, counters),
                |_| false,
            )
        });
        Some(outcome?.map(|step| analysis.numbers[step]))
    }

    /// Builds and stores the deepest filters that are worth having within the memory.
    pub fn build_tables(&self, engine: &Engine) -> Result<Vec<TableInfo>, BuildError> {
        self.has_filters().map_err(BuildError::Unsupported)?;
        build_ahead::<FilterBuilder>(
            engine,
            &Subject(Analysis::of(self, engine), self.group(engine, &engine.budget())?.order()),
        )
    }

    /// Whether moves lead from `start` to the goal if nothing is banned, where that is soon known.
    pub fn is_solvable(&self, start: &[u8], engine: &Engine, budget: &Budget<'_>) -> Option<bool> {
        let goal: Vec<Option<u8>> = self.goal.iter().copied().map(Some).collect();
        Some(self.group(engine, budget).ok()?.matching(start, &goal, &mut { TRIES })?.is_some())
    }

    /// One case. Its moves are numbered as the objective's.
    pub fn problem(self, start: Vec<u8>, is_known_solvable: bool, job: &Job<'_>) -> Encoded<'static, usize> {
        if start == self.goal {
            return Err(Outcome::solved(Vec::new()));
        }
        let is_solvable = if is_known_solvable {
            Some(true)
        } else {
            self.is_solvable(&start, job.engine, &job.budget.halved())
        };
        if is_solvable == Some(false) || !self.allows(|cell| self.goal[cell]) {
            return Err(Outcome::Unsolvable(if is_solvable == Some(false) {
                Proof::Group
            } else {
                Proof::Exhausted
            }));
        }
        let (filters, positions) = (*job
            .engine
            .cache()
            .get(&Key::new(self.clone()), || (self.has_filters(), self.arrangements() as u64)))
        .to_owned();
        let heuristic =
            filters.and(self.allows(|cell| start[cell]).then_some(()).ok_or("its start is illegal"));
        // Where many sequences lead to one position, a search that keeps its states may win, and so gets to race.
        let is_for_ida = is_solvable.is_some()
            && heuristic.is_ok()
            && !Analysis::of(&self, job.engine).pruning.misses_many;
        let blind = with_wide!(start.len(), |N| {
            let goal = AnyOf(vec![Cells::new(&self.goal)]);
            Route::new(Stickers::<N>::new(&self), Cells::new(&start), goal)
                .problem(Err("its tables are those of IDA*"))
        });
        // A filter says nothing of a position's distance unless it is asked for that depth, so there is no A*.
        let heuristic = heuristic.map(|()| HeuristicOffer {
            needed_above: FEW_POSITIONS,
            ida: Box::new(move |ida| self.ida(&start, ida)),
            a_star: None,
            races_a_star: false,
        });
        Ok(Problem {
            positions,
            heuristic,
            solvability: if is_for_ida { Solvability::Solvable } else { Solvability::Unknown },
            ..blind
        })
    }

    /// Counts the positions at each distance from the goal.
    pub fn census(&self, engine: &Engine, budget: &Budget<'_>) -> Result<Census<Vec<u8>>, TooLarge> {
        let hashed =
            || with_wide!(self.goal.len(), |N| census_by_key(&Stickers::<N>::new(self), &self.goal, budget));
        if !self.bans.is_empty() {
            return Ok(hashed());
        }
        let numbering = Numbering::new(&self.moves, &self.goal, budget.memory());
        if let Some(numbering) =
            numbering.filter(|numbering| numbering.bytes <= budget.memory().free().into())
        {
            return engine.dense_or_hashed(
                || numbering.census(budget),
                hashed,
                Some(numbering.size),
                Some(numbering.bytes),
                budget,
            );
        }
        if budget.max_length.is_none()
            && self.is_free()
            && let Ok(group) = self.group(engine, budget)
        {
            let bytes = group.order().and_then(|order| order.checked_mul(3 * self.goal.len() as u128));
            if bytes.is_none_or(|bytes| bytes > budget.memory().free().into()) {
                return Err(engine.too_large(group.order(), bytes));
            }
        }
        Ok(hashed())
    }

    /// Beams, and behind them the stabiliser chain.
    pub fn approximator<'a>(self, start: Vec<u8>, engine: &'a Engine) -> Box<dyn Approximator<usize> + 'a> {
        with_wide!(start.len(), |N| fewest_best_first::approximator(move || {
            let goal: Vec<Option<u8>> = self.goal.iter().copied().map(Some).collect();
            let chain = self.bans.is_empty().then(|| {
                engine.cache().get(&Key::new(self.moves.clone()), || ChainSolver::new(self.moves.to_vec()))
            });
            ShortSearch {
                space: Stickers::<N>::new(&self),
                start: Cells::new(&start),
                guide: Guide::new(&self.moves, &goal),
                goal,
                chain,
            }
        }))
    }
}

/// A case for a beam.
pub struct ShortSearch<S, const N: usize> {
    /// The moves.
    pub space: S,
    /// The start.
    pub start: Cells<N>,
    /// The label that each cell should hold, unless any will do.
    pub goal: Vec<Option<u8>>,
    /// What scores positions.
    pub guide: Guide,
    /// Moves that have conditions make no group.
    pub chain: Option<Arc<ChainSolver>>,
}

impl<S: Space<State = Cells<N>>, const N: usize> Scored for ShortSearch<S, N> {
    type Space = S;

    fn space(&self) -> &S {
        &self.space
    }

    fn origin(&self) -> Cells<N> {
        self.start
    }

    fn score(&self, cells: &Cells<N>) -> Option<i32> {
        Some(self.guide.score(cells.bytes()))
    }

    fn matches(&self, cells: &Cells<N>) -> bool {
        self.goal.iter().zip(cells.bytes()).all(|(wanted, &held)| wanted.is_none_or(|wanted| wanted == held))
    }

    fn way(&self, cells: &Cells<N>, budget: &Budget<'_>) -> Option<Vec<Cells<N>>> {
        let (chain, mut labels) = (self.chain.as_ref()?, cells.0[..self.goal.len()].to_vec());
        let moves = chain.solve(&labels, &self.goal, budget)?;
        let _lease = budget.memory().lease((moves.len() * N) as u64).ok()?;
        let play = |step: usize| {
            labels = chain.moves()[step].apply(&labels);
            Cells::new(&labels)
        };
        Some(moves.into_iter().map(play).collect())
    }
}
