//! The library's searches of closures, for Python's callables.

use std::num::NonZeroUsize;
use std::sync::LazyLock;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use fewest::{Cancel, Limit, Options, Outcome, Path, Progress, Puzzle, Reverse, Solver, Stopped};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::callables::{Callables, Number, State};
use crate::callback::{self, catching, or_unwind};
use crate::watch::LimitError;

/// The states and the length of a solution, or else the limit that was met, if any.
type Ending = (Option<(Vec<Py<PyAny>>, Py<PyAny>)>, Option<&'static str>);

/// The timeout, the memory, the greatest length, and who hears of progress.
#[derive(FromPyObject)]
pub(crate) struct Limits(Option<f64>, Option<u64>, Option<u64>, Option<Py<PyAny>>);

impl Limits {
    /// A solver of one thread, since the interpreter runs one callback at a time. `more` moves are not the caller's.
    ///
    /// A search through the planner may wait for others on its solver, which may in turn wait for the interpreter. So
    /// that `is_alone`.
    fn solver(self, more: usize, is_alone: bool) -> PyResult<Solver> {
        static UNLIMITED: LazyLock<Solver> = LazyLock::new(|| Solver::new(one_thread()));
        let (Self(timeout, memory, max_length, progress), mut options) = (self, one_thread());
        options.timeout = timeout
            .map(Duration::try_from_secs_f64)
            .transpose()
            .map_err(|error| PyValueError::new_err(error.to_string()))?;
        (options.memory, options.max_length) =
            (memory, max_length.map(|most| most.saturating_add(more as u64)));
        let solver = match (timeout, memory, max_length) {
            (None, None, None) if !is_alone => UNLIMITED.with_cancel(&Cancel::new()),
            _ => Solver::new(options),
        };
        let Some(progress) = progress else { return Ok(solver) };
        Ok(solver.with_progress(move |news| {
            let (stage, done) = match news {
                Progress::Layer { depth, states, .. } => (format!("depth {}", depth - more as u64), states),
                Progress::Threshold { length, nodes, .. } => (format!("length {length}"), nodes),
                _ => return,
            };
            or_unwind(callback::attach(|python| {
                callback::call(progress.bind(python), (stage, done, None::<u64>)).map(drop)
            }));
        }))
    }
}

fn one_thread() -> Options {
    let mut options = Options::default();
    options.threads = Some(NonZeroUsize::MIN);
    options
}

fn ending<'p>(
    python: Python<'p>,
    found: Result<Option<Path<State, impl IntoPyObject<'p>>>, Stopped>,
) -> PyResult<Ending> {
    let limit = match found {
        Ok(Some(Path { states, cost })) => {
            return Ok((
                Some((
                    states.into_iter().filter_map(State::into_object).collect(),
                    cost.into_py_any(python)?,
                )),
                None,
            ));
        }
        Ok(None) => None,
        Err(Stopped::Limit(Limit::Memory)) => Some("memory"),
        Err(Stopped::Limit(Limit::Length)) => Some("length"),
        Err(Stopped::Limit(_)) => Some("time"),
        Err(fault) => return Err(PyValueError::new_err(fault.to_string())),
    };
    Ok((None, limit))
}

/// A search from both ends. A move is the state that it leads to.
struct TwoEnded<'a> {
    callables: &'a Callables,
    successors: &'a Py<PyAny>,
    before: Py<PyAny>,
    goal: State,
}

impl Puzzle for TwoEnded<'_> {
    type State = State;
    type Move = State;

    fn moves(&self, state: &State, mut visit: impl FnMut(State, State)) {
        self.callables
            .neighbours(self.successors, state)
            .into_iter()
            .for_each(|child| visit(child.clone(), child));
    }

    fn is_goal(&self, state: &State) -> bool {
        *state == self.goal
    }

    fn with_reverse(&self) -> Option<&impl Reverse<State>> {
        Some(self)
    }

    fn heap_bytes(&self) -> usize {
        64
    }
}

impl Reverse<State> for TwoEnded<'_> {
    fn goals(&self) -> Vec<State> {
        vec![self.goal.clone()]
    }

    fn before(&self, state: &State, mut visit: impl FnMut(State)) {
        if let State::Own(..) = state {
            self.callables.neighbours(&self.before, state).into_iter().for_each(&mut visit);
            if self.callables.starts.len() > 1 && self.callables.starts.contains(state) {
                visit(State::Root);
            }
        }
    }
}

/// `goal` is a test or, if the moves `before` a state are given, the one goal.
#[pyfunction]
pub(crate) fn bfs<'p>(
    python: Python<'p>,
    starts: Vec<Bound<'p, PyAny>>,
    successors: Py<PyAny>,
    goal: Bound<'p, PyAny>,
    before: Option<Py<PyAny>>,
    limits: Limits,
) -> PyResult<Ending> {
    let (more, callables) = (usize::from(starts.len() != 1), &Callables::new(python, starts)?);
    let (solver, start) = (limits.solver(more, before.is_some())?, callables.start());
    let found = if let Some(before) = before {
        let puzzle = TwoEnded { callables, successors: &successors, before, goal: State::new(goal)? };
        match catching(|| solver.solve(&puzzle, &start))? {
            Outcome::Solved(later) => {
                Ok(Some(Path { cost: later.len(), states: std::iter::once(start).chain(later).collect() }))
            }
            Outcome::Stopped { limit, .. } => Err(Stopped::Limit(limit)),
            _ => Ok(None),
        }
    } else {
        let is_goal = goal.unbind();
        catching(|| {
            solver.bfs(
                &start,
                |state| callables.neighbours(&successors, state),
                |state| callables.is_goal(&is_goal, state),
            )
        })?
    };
    ending(python, found.map(|path| path.map(|path| Path { cost: path.cost - more, ..path })))
}

#[pyfunction]
pub(crate) fn distances<'p>(
    python: Python<'p>,
    starts: Vec<Bound<'p, PyAny>>,
    successors: Py<PyAny>,
    limits: Limits,
) -> PyResult<Bound<'p, PyDict>> {
    let (more, callables) = (usize::from(starts.len() != 1), Callables::new(python, starts)?);
    let (solver, all) = (limits.solver(more, false)?, PyDict::new(python));
    let reached =
        catching(|| solver.reach(&callables.start(), |state| callables.neighbours(&successors, state)))?;
    for (state, distance) in reached.map_err(|stopped| LimitError::new_err(stopped.to_string()))? {
        state.into_object().map(|state| all.set_item(state, distance - more)).transpose()?;
    }
    Ok(all)
}

/// A*, or without a heuristic Dijkstra's method. It counts in whole numbers, and starts again at the first float.
#[pyfunction]
pub(crate) fn cheapest<'p>(
    python: Python<'p>,
    starts: Vec<Bound<'p, PyAny>>,
    functions: (Py<PyAny>, Option<Py<PyAny>>, Py<PyAny>),
    limits: Limits,
) -> PyResult<Ending> {
    fn run<C: Number>(
        python: Python<'_>,
        solver: &Solver,
        callables: &Callables,
        (successors, heuristic, is_goal): &(Py<PyAny>, Option<Py<PyAny>>, Py<PyAny>),
    ) -> PyResult<Ending> {
        let estimate = |state: &State| {
            heuristic.as_ref().map_or(C::default(), |heuristic| callables.estimate(heuristic, state))
        };
        let (priced, is_goal) = (
            |state: &State| callables.priced(successors, state),
            |state: &State| callables.is_goal(is_goal, state),
        );
        ending(python, catching(|| solver.astar(&callables.start(), priced, estimate, is_goal))?)
    }
    let (solver, callables) = (limits.solver(0, false)?, Callables::new(python, starts)?);
    let whole = run::<u64>(python, &solver, &callables, &functions);
    if callables.needs_floats.load(Relaxed) {
        run::<f64>(python, &solver, &callables, &functions)
    } else {
        whole
    }
}
