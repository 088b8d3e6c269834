//! Chooses among gaps, filters and pattern databases, and sets up the searches that they guide.

use std::sync::Arc;

use fewest_engine::tables::{BuildError, TableInfo, build_ahead, fixed};
use fewest_engine::{Engine, Ida, Job, Key};
use fewest_ida::Automaton;
use fewest_packed::StateValue;
use fewest_space::{Limit, Outcome, Proof};

use super::ObjectiveKey;
use crate::filters::analysis::Analysis;
use crate::filters::axes::AxisPosition;
use crate::filters::builder::{FilterBuilder, FilterSubject};
use crate::filters::walk::{DEEPEST, FilterKernel, Filtered};
use crate::gaps::{GapKernel, Gaps};
use crate::patterns::CollectionBuilder;
use crate::{Cells, Collection, Heuristic, Move, Tables, Wanted, with_width};

/// The states of each table that guides A*, which cannot change its heuristic on the way.
const STATES_FOR_A_STAR: u64 = 1 << 20;

/// Iterations of IDA*, on the terms of [`fewest_engine::IdaRun`].
pub(super) fn ida(key: &ObjectiveKey, start: &[u8], ida: &mut Ida<'_, '_>) -> Option<Outcome<Move>> {
    if let Some(gaps) = key.gaps(ida.job.engine) {
        return with_width!(gaps.width(), |N| by_gaps::<N>(key, &gaps, start, ida));
    }
    match key.analysis(ida.job.engine) {
        Ok(analysis) => by_filters(&analysis, start, ida),
        Err(_) => with_width!(start.len(), |N| by_patterns::<N>(key, start, ida)),
    }
}

fn by_gaps<const N: usize>(
    key: &ObjectiveKey,
    gaps: &Arc<Gaps>,
    start: &[u8],
    ida: &mut Ida<'_, '_>,
) -> Option<Outcome<Move>> {
    let make = || GapKernel::<N>::new(gaps.clone());
    let kernel = ida.job.engine.cache().get_counted(&Key::new(key.clone()), make, GapKernel::bytes);
    Some(ida.run_from(&kernel.start(start), &gaps.automaton, |_| true)?.map(|step| gaps.names[step]))
}

fn by_filters(analysis: &Arc<Analysis>, start: &[u8], ida: &mut Ida<'_, '_>) -> Option<Outcome<Move>> {
    let Some(start) = analysis.relabel(start) else { return Some(Outcome::Unsolvable(Proof::Group)) };
    if ida.deepening.threshold() > DEEPEST {
        return Some(Outcome::Stopped { limit: Limit::Memory, lower_bound: ida.deepening.threshold() });
    }
    let tier = ida.tables::<FilterBuilder>(&FilterSubject(analysis.clone(), None));
    let (filters, automaton) =
        (tier.as_ref().map_or(&[][..], |tier| &tier.tables), &analysis.pruning.automaton);
    let outcome = match &analysis.axes {
        Some(axes) => ida.run_from(
            &AxisPosition { analysis, axes, filters, cells: Cells::new(&start) },
            automaton,
            |_| false,
        ),
        None => with_wide!(start.len(), |N| {
            let walk = FilterKernel::<N>::new(analysis, filters);
            ida.run_from(&Filtered(&walk, walk.node(&start, automaton.start())), automaton, |_| false)
        }),
    };
    Some(outcome?.map(|step| analysis.names[step]))
}

fn by_patterns<const N: usize>(
    key: &ObjectiveKey,
    start: &[u8],
    ida: &mut Ida<'_, '_>,
) -> Option<Outcome<Move>> {
    let (space, goal) = (key.packed::<N>(ida.job.engine), Wanted::new(&key.0, &key.1));
    let sequences = key.sequences(ida.job.engine, &ida.job.budget);
    let tier = ida.tables::<CollectionBuilder<N>>(key);
    let tables = if let Some(tier) = &tier { &tier.tables } else { &no_tables(key) };
    let heuristic = Heuristic::new(&space, &sequences, &goal, tables);
    let outcome = ida.run_from(&heuristic.start(Cells::new(start)), &Automaton::default(), |_| false);
    Some(outcome?.map(heuristic.moves()))
}

fn no_tables<const N: usize>(ObjectiveKey(definition, objective): &ObjectiveKey) -> Tables<N> {
    Tables::new(definition, objective, &Collection::default(), Vec::new())
}

/// The heuristic of A*.
pub(super) fn value<const N: usize>(
    key: &ObjectiveKey,
    job: &Job<'_>,
) -> Result<StateValue<'static, Cells<N>>, Limit> {
    let (collection, has_costs) = (Collection::new(&key.0, &key.1, STATES_FOR_A_STAR), key.0.has_costs());
    let tables = match fixed::<CollectionBuilder<N>>(job.engine, key, collection, &job.budget) {
        Err(Limit::Memory) => no_tables(key).into(),
        tables => tables?,
    };
    Ok(Box::new(move |cells| tables.value(cells, has_costs)))
}

/// Builds and stores the strongest tables that are worth having within the memory.
pub(super) fn build_tables(key: &ObjectiveKey, engine: &Engine) -> Result<Vec<TableInfo>, BuildError> {
    if let Some((grid, goal)) = key.grid(engine).zip(key.1.exact_goal())
        && let Some(built) = grid.search.build_tables(&grid.slides(&goal), engine)
    {
        return built;
    }
    match key.analysis(engine) {
        Ok(analysis) => {
            let round_trips = key.round_trips(u64::MAX, engine, &engine.budget())?;
            let order = Option::as_ref(&round_trips).and_then(|trips| trips.group.order());
            build_ahead::<FilterBuilder>(engine, &FilterSubject(analysis, order))
        }
        Err(reason) if key.0.is_twisty || !key.0.bans.is_empty() => Err(BuildError::Unsupported(reason)),
        Err(_) => with_width!(key.0.cells(), |N| build_ahead::<CollectionBuilder<N>>(engine, key)),
    }
}
