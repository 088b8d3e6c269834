//! A caller's callables, with a check on all that they give. The thread stays attached, and the states are Python's own
//! objects, each hashed once.

use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyInt, PyList, PyTuple};

use crate::callback::{self, or_unwind};

/// Callables that are not Python code never look for Ctrl-C themselves.
const CALLS_PER_SIGNAL_CHECK: u32 = 1 << 10;

pub(crate) enum State {
    /// The one before all the starts, where there are several.
    Root,
    Own(Py<PyAny>, isize),
}

impl State {
    pub(crate) fn new(object: Bound<'_, PyAny>) -> PyResult<Self> {
        let hash = callback::hash(&object)?;
        Ok(Self::Own(object.unbind(), hash))
    }

    pub(crate) fn into_object(self) -> Option<Py<PyAny>> {
        if let Self::Own(object, _) = self { Some(object) } else { None }
    }
}

impl Clone for State {
    fn clone(&self) -> Self {
        match self {
            Self::Root => Self::Root,
            Self::Own(object, hash) => Self::Own(callback::attach(|python| object.clone_ref(python)), *hash),
        }
    }
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        let (Self::Own(one, hash), Self::Own(other, other_hash)) = (self, other) else {
            return matches!((self, other), (Self::Root, Self::Root));
        };
        hash == other_hash
            && or_unwind(callback::attach(|python| callback::are_equal(one.bind(python), other)))
    }
}

impl Eq for State {}

impl Hash for State {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_isize(if let Self::Own(_, hash) = self { *hash } else { -1 });
    }
}

/// A cost or an estimate.
pub(crate) trait Number: fewest::Cost + Default + for<'p> IntoPyObject<'p> {
    /// `None` unless it is plainly one.
    fn cost(object: &Bound<'_, PyAny>) -> Option<Self>;

    fn estimate(value: f64) -> Self;
}

impl Number for u64 {
    fn cost(object: &Bound<'_, PyAny>) -> Option<Self> {
        object.cast_exact::<PyInt>().ok()?.extract().ok()
    }

    fn estimate(value: f64) -> Self {
        value as Self
    }
}

impl Number for f64 {
    fn cost(object: &Bound<'_, PyAny>) -> Option<Self> {
        let is_plain = object.is_exact_instance_of::<PyFloat>() || object.is_exact_instance_of::<PyInt>();
        is_plain.then(|| object.extract().ok().filter(|&cost| cost >= 0.0))?
    }

    fn estimate(value: f64) -> Self {
        value
    }
}

/// What is not plainly right goes to the package's checks, which convert it or raise.
pub(crate) struct Callables {
    checks: Py<PyAny>,
    pub(crate) starts: Vec<State>,
    calls: AtomicU32,
    /// Set when a search in whole numbers has met a float, and ended.
    pub(crate) needs_floats: AtomicBool,
}

impl Callables {
    pub(crate) fn new(python: Python<'_>, starts: Vec<Bound<'_, PyAny>>) -> PyResult<Self> {
        let (checks, starts) =
            (python.import("fewest._checks")?, starts.into_iter().map(State::new).collect::<PyResult<_>>()?);
        Ok(Self { checks: checks.into_any().unbind(), starts, calls: 0.into(), needs_floats: false.into() })
    }

    pub(crate) fn start(&self) -> State {
        if let [only] = &self.starts[..] { only.clone() } else { State::Root }
    }

    fn check<'p>(
        &self,
        name: &str,
        state: &Py<PyAny>,
        given: &Bound<'p, PyAny>,
    ) -> PyResult<Bound<'p, PyAny>> {
        callback::call(&self.checks.bind(given.py()).getattr(name)?, (state, given))
    }

    fn list<T>(
        &self,
        function: &Py<PyAny>,
        state: &Py<PyAny>,
        item: impl Fn(Bound<'_, PyAny>) -> PyResult<T>,
    ) -> Vec<T> {
        or_unwind(callback::attach(|python| {
            let calls = self.calls.load(Relaxed).wrapping_add(1);
            self.calls.store(calls, Relaxed);
            if calls.is_multiple_of(CALLS_PER_SIGNAL_CHECK) {
                python.check_signals()?;
            }
            let list = match callback::call_with(function.bind(python), state)?.cast_into_exact::<PyList>() {
                Ok(list) => list,
                Err(other) => self.check("listed", state, &other.into_inner())?.cast_into()?,
            };
            let mut items = Vec::with_capacity(list.len());
            list.iter().try_for_each(|each| item(each).map(|each| items.push(each)))?;
            Ok(items)
        }))
    }

    pub(crate) fn neighbours(&self, function: &Py<PyAny>, state: &State) -> Vec<State> {
        let State::Own(state, _) = state else { return self.starts.clone() };
        self.list(function, state, State::new)
    }

    pub(crate) fn priced<C: Number>(&self, function: &Py<PyAny>, state: &State) -> Vec<(State, C)> {
        let State::Own(state, _) = state else {
            return self.starts.iter().map(|start| (start.clone(), C::default())).collect();
        };
        let plain = |pair: &Bound<'_, PyAny>| {
            let pair = pair.cast_exact::<PyTuple>().ok().filter(|pair| pair.len() == 2)?;
            let cost = C::cost(&*pair.get_borrowed_item(1).ok()?)?;
            Some(pair.get_item(0).and_then(State::new).map(|child| (child, cost)))
        };
        self.list(function, state, |pair| match plain(&pair) {
            Some(priced) => priced,
            None => plain(&self.check("priced", state, &pair)?).unwrap_or_else(|| {
                self.needs_floats.store(true, Relaxed);
                Err(PyOverflowError::new_err("a cost is no whole number"))
            }),
        })
    }

    pub(crate) fn is_goal(&self, function: &Py<PyAny>, state: &State) -> bool {
        let State::Own(state, _) = state else { return false };
        or_unwind(callback::attach(|python| {
            let verdict = callback::call_with(function.bind(python), state)?;
            match verdict.cast_exact::<PyBool>() {
                Ok(verdict) => Ok(verdict.is_true()),
                Err(_) => self.check("verdict", state, &verdict)?.is_truthy(),
            }
        }))
    }

    pub(crate) fn estimate<C: Number>(&self, function: &Py<PyAny>, state: &State) -> C {
        let State::Own(state, _) = state else { return C::default() };
        or_unwind(callback::attach(|python| {
            let given = callback::call_with(function.bind(python), state)?;
            if let Some(plain) = C::cost(&given) {
                return Ok(plain);
            }
            let value = match given.cast_exact::<PyFloat>().map(|float| float.value()) {
                Ok(value) if !value.is_nan() => value,
                _ => self.check("estimated", state, &given)?.extract()?,
            };
            Ok(C::estimate(value))
        }))
    }
}
