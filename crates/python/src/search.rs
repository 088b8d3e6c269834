//! A state space of the caller's. Python numbers its states and moves, so the engine sees only numbers.

use std::num::{NonZeroU64, NonZeroUsize};
use std::time::Duration;

use fewest::{BigUint, Estimate, Limit, Options, Outcome, Puzzle, Solver};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::callback;

struct Space {
    moves: Py<PyAny>,
    is_goal: Py<PyAny>,
    heuristic: Option<Py<PyAny>>,
}

fn ask<T: for<'p> FromPyObjectOwned<'p>>(function: &Py<PyAny>, state: u32) -> T {
    callback::or_unwind(callback::attach(|python| {
        callback::call(function.bind(python), (state,))?.extract().map_err(Into::into)
    }))
}

impl Puzzle for Space {
    type State = u32;
    /// The number of its name, and its cost.
    type Move = (u32, NonZeroU64);

    fn moves(&self, &state: &u32, mut visit: impl FnMut(Self::Move, u32)) {
        ask::<Vec<(u32, u32, NonZeroU64)>>(&self.moves, state)
            .into_iter()
            .for_each(|(name, child, cost)| visit((name, cost), child));
    }

    fn is_goal(&self, &state: &u32) -> bool {
        ask(&self.is_goal, state)
    }

    fn cost(&self, &(_, cost): &Self::Move) -> NonZeroU64 {
        cost
    }

    fn with_estimate(&self) -> Option<&impl Estimate<u32>> {
        self.heuristic.as_ref().map(|_| self)
    }

    /// Roughly what Python holds for a state and its moves.
    fn heap_bytes(&self) -> usize {
        400
    }
}

impl Estimate<u32> for Space {
    fn estimate(&self, &state: &u32) -> u64 {
        self.heuristic.as_ref().map_or(0, |heuristic| ask(heuristic, state))
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Choices {
    timeout: Option<f64>,
    memory: Option<u64>,
    max_length: Option<u64>,
    canonical: bool,
    quick: bool,
    within: Option<f64>,
    enough: Option<u64>,
    extra: Option<u64>,
    up_to_order: bool,
    count: bool,
    hints: bool,
}

/// Searches from state 0, and gives the fields of a record, with moves by number.
#[pyfunction]
pub(crate) fn search(
    python: Python<'_>,
    moves: Py<PyAny>,
    is_goal: Py<PyAny>,
    heuristic: Option<Py<PyAny>>,
    choices: Choices,
) -> PyResult<Bound<'_, PyDict>> {
    let (mut options, space) = (Options::default(), Space { moves, is_goal, heuristic });
    options.timeout = choices
        .timeout
        .map(Duration::try_from_secs_f64)
        .transpose()
        .map_err(|error| PyValueError::new_err(error.to_string()))?;
    // The interpreter runs one callback at a time.
    (options.threads, options.memory, options.max_length) =
        (Some(NonZeroUsize::MIN), choices.memory, choices.max_length);
    Choices {
        canonical: options.canonical,
        quick: options.quick,
        within: options.within,
        enough: options.enough,
        extra: options.extra,
        up_to_order: options.up_to_order,
        count: options.count,
        hints: options.hints,
        ..
    } = choices;
    let answer = python.detach(|| callback::catching(|| Solver::new(options).answer(&space, &0)))?;
    let (status, limit, lower_bound) = match answer.outcome {
        Outcome::Solved(_) => ("solved", None, None),
        Outcome::Unsolvable => ("unsolvable", None, None),
        // Python checks the heuristic along the best moves, and names the state.
        Outcome::Fault(_) => ("bounded", None, Some(0)),
        Outcome::Bounded { lower_bound, .. } => ("bounded", None, Some(lower_bound)),
        Outcome::Stopped { limit: Limit::Memory, lower_bound, .. } => {
            ("limit", Some("memory"), Some(lower_bound))
        }
        Outcome::Stopped { limit: Limit::Length, lower_bound, .. } => {
            ("limit", Some("length"), Some(lower_bound))
        }
        Outcome::Stopped { lower_bound, .. } => ("limit", Some("time"), Some(lower_bound)),
        _ => unreachable!("no part is asked for"),
    };
    let (fields, names) = (PyDict::new(python), |moves: &[(u32, NonZeroU64)]| {
        moves.iter().map(|&(name, _)| name).collect::<Vec<_>>()
    });
    for (key, text) in [("status", Some(status)), ("limit", limit), ("algorithm", Some(answer.algorithm))] {
        fields.set_item(key, text)?;
    }
    for (key, number) in
        [("length", answer.length), ("lower_bound", lower_bound), ("upper_bound", answer.upper_bound)]
    {
        fields.set_item(key, number)?;
    }
    fields.set_item("expanded", answer.expanded)?;
    fields.set_item("generated", answer.generated)?;
    fields.set_item("moves", answer.outcome.moves().map(names))?;
    fields.set_item("best_moves", answer.best_moves.as_deref().map(names))?;
    fields.set_item("solutions", answer.solutions.as_ref().map(BigUint::to_bytes_le))?;
    fields.set_item(
        "hints",
        answer.hints.map(|hints| {
            hints.into_iter().map(|((name, _), left)| (name, left.map_or(-1, i128::from))).collect::<Vec<_>>()
        }),
    )?;
    Ok(fields)
}
