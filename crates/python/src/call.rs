//! A command line, and the calls that it makes.

use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use fewest_cli::embed::{self, Engines, Reply};
use fewest_interface::Failure;
use fewest_space::lock;
use numpy::{PyArray1, PyReadonlyArray3, PyUntypedArrayMethods};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::rows::{self, Rows};
use crate::watch::{Watch, exception};

/// The record, the moves and the picture.
type Parts = (String, Option<Vec<String>>, Option<String>);
type Progress<'a> = Option<Bound<'a, PyAny>>;

fn parts(Reply { record, moves, picture }: Reply) -> Parts {
    (record, moves, picture)
}

/// The engines of this process. A forked child has none of their threads, so it leaves them untouched.
fn engines() -> &'static Engines {
    static OWN: Mutex<Option<(u32, &Engines)>> = Mutex::new(None);
    let mut own = lock(&OWN);
    own.take_if(|(process, _)| *process != std::process::id());
    own.get_or_insert_with(|| (std::process::id(), Box::leak(Box::default()))).1
}

/// A puzzle and flags, as the command reads them.
#[pyclass(frozen, module = "fewest._native")]
pub(crate) struct Call(embed::Call);

impl Call {
    fn run<T: Send + 'static>(
        &self,
        python: Python<'_>,
        progress: Progress<'_>,
        work: impl FnOnce(&embed::Call) -> Result<T, Failure> + Send + 'static,
    ) -> PyResult<T> {
        let mut watch = Watch::start(&self.0, |call, give| work(call).map(|result| _ = give(result)))?;
        watch
            .next(python, progress.as_ref())?
            .ok_or_else(|| PyRuntimeError::new_err("the search gave no result"))
    }
}

#[pymethods]
impl Call {
    #[new]
    fn new(arguments: Vec<String>) -> PyResult<Self> {
        embed::Call::new(&arguments, engines()).map(Self).map_err(exception)
    }

    fn solve(&self, python: Python<'_>, start: String, progress: Progress<'_>) -> PyResult<Parts> {
        self.run(python, progress, move |call| call.solve(&start, true).map(parts))
    }

    /// Solves on every core. A case that cannot be read gives its message.
    fn solve_each(
        &self,
        python: Python<'_>,
        starts: Vec<String>,
        progress: Progress<'_>,
    ) -> PyResult<Vec<(Option<Parts>, String)>> {
        self.run(python, progress, move |call| {
            let (next, replies, settings) = (
                AtomicUsize::new(0),
                Mutex::new(vec![(None, String::new()); starts.len()]),
                call.engine().settings(),
            );
            let work = || {
                while let place = next.fetch_add(1, Relaxed)
                    && let Some(start) = starts.get(place)
                    && settings.stop.as_ref().is_none_or(|stop| !stop.is_stopped())
                {
                    let reply = call.solve(start, false).map_or_else(
                        |failure| (None, failure.to_string()),
                        |reply| (Some(parts(reply)), String::new()),
                    );
                    lock(&replies)[place] = reply;
                }
            };
            std::thread::scope(|scope| {
                (1..settings.threads.get().min(starts.len())).for_each(|_| drop(scope.spawn(work)));
                work();
            });
            Ok(std::mem::take(&mut *lock(&replies)))
        })
    }

    fn solutions(&self, start: String) -> PyResult<Solutions> {
        Ok(Solutions(Mutex::new(Watch::start(&self.0, move |call, give| {
            call.solutions(&start, &mut |reply| give(parts(reply)))
        })?)))
    }

    fn lengths<'p>(
        &self,
        python: Python<'p>,
        positions: PyReadonlyArray3<'_, u16>,
        progress: Progress<'_>,
    ) -> PyResult<Bound<'p, PyArray1<i64>>> {
        let (&[count, rows, columns], cells) = (positions.shape(), positions.as_slice()?.to_vec()) else {
            unreachable!("it has three axes")
        };
        let lengths = self.run(python, progress, move |call| {
            rows::lengths(call.batch(Box::new(Rows::new(&cells, rows, columns)), count as u64), count)
        })?;
        Ok(PyArray1::from_vec(python, lengths))
    }

    fn explore(&self, python: Python<'_>, start: Option<String>, progress: Progress<'_>) -> PyResult<String> {
        self.run(python, progress, move |call| call.explore(start.as_deref()))
    }

    fn estimate(&self, python: Python<'_>, start: String, progress: Progress<'_>) -> PyResult<String> {
        self.run(python, progress, move |call| call.estimate(&start))
    }

    fn generate(&self, python: Python<'_>, progress: Progress<'_>) -> PyResult<String> {
        self.run(python, progress, embed::Call::generate)
    }
}

/// The shortest solutions of a case, as they are found.
#[pyclass(module = "fewest._native")]
pub(crate) struct Solutions(Mutex<Watch<Parts>>);

#[pymethods]
impl Solutions {
    fn next(&mut self, python: Python<'_>, progress: Progress<'_>) -> PyResult<Option<Parts>> {
        lock(&self.0).next(python, progress.as_ref())
    }
}
