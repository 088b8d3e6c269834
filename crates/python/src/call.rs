//! A puzzle under keywords, and the calls that it makes.

use std::ffi::OsString;
use std::fs::File;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;

use fewest::calls::{Call, PuzzleName, Question, Request};
use fewest_interface::{CaseInput, Failure, NamedSource, PositionArray, RowLength, Start};
use fewest_space::{StopToken, lock};
use numpy::{PyArray1, PyReadonlyArray1, PyReadonlyArray3, PyUntypedArrayMethods};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

use crate::callback;
use crate::engines::engine;
use crate::fields::{AnswerFields, CensusFields};
use crate::watch::{Watch, exception};

const UNSOLVABLE: i64 = -1;
const AT_A_LIMIT: i64 = -2;

type Progress<'a> = Option<Bound<'a, PyAny>>;

/// A name, and its value unless it is a switch.
type Keyword = (String, Option<String>);

fn open(
    question: &str,
    (puzzle, text): (OsString, Option<String>),
    options: &[Keyword],
    pieces: Option<String>,
) -> Result<Call, Failure> {
    let question = match question {
        "solve" => Question::Solve,
        "solutions" => Question::Solutions,
        "batch" => Question::Batch,
        "lengths" => Question::Lengths,
        "estimate" => Question::Estimate,
        "explore" => Question::Explore,
        "generate" => Question::Generate,
        other => return Err(Failure::usage(format_args!("no call is named {other}"))),
    };
    let (name, mut request) = (PuzzleName::read(&puzzle)?, Request { question, ..Request::default() });
    options.iter().try_for_each(|(name, value)| request.set(name, value.as_deref()))?;
    request.wishes.pieces = pieces;
    let given = text
        .as_deref()
        .map(|text| Ok(NamedSource { name: "the definition".into(), ..NamedSource::of_text(text) }));
    let (definition, host) =
        (given.or_else(|| name.definition.as_deref().map(read)).transpose()?, engine(&mut request)?);
    Call::open(&name, definition, request, &host)
}

fn read(path: &Path) -> Result<NamedSource<'static>, Failure> {
    let name = path.display().to_string();
    let file = File::open(path).map_err(|error| Failure::unreadable(&name, error))?;
    Ok(NamedSource { name, source: Box::new(file), may_wait: false })
}

/// What a guide makes of some positions, given their numbers in a row.
fn scores(guide: &Py<PyAny>, numbers: &[i64], count: usize) -> PyResult<Vec<f32>> {
    callback::attach(|python| {
        let scores = callback::call(guide.bind(python), (PyArray1::from_slice(python, numbers), count))?;
        Ok(scores.extract::<PyReadonlyArray1<'_, f32>>()?.as_slice()?.to_vec())
    })
}

fn case(start: &Option<String>) -> CaseInput<'_> {
    start.as_deref().map_or(CaseInput::Own, CaseInput::of_line)
}

/// A puzzle and its options, ready for any number of cases.
#[pyclass(frozen, name = "Call", module = "fewest._native")]
pub(crate) struct PyCall(Call);

impl PyCall {
    fn run<T: Send + 'static>(
        &self,
        python: Python<'_>,
        progress: Progress<'_>,
        work: impl FnOnce(&Call) -> Result<T, Failure> + Send + 'static,
    ) -> PyResult<T> {
        let mut watch = Watch::start(&self.0, |call, give| work(call).map(|result| _ = give(result)))?;
        watch
            .next(python, progress.as_ref())?
            .ok_or_else(|| PyRuntimeError::new_err("the search gave no result"))
    }
}

#[pymethods]
impl PyCall {
    /// `puzzle` is a name or a path, and perhaps the text that stands for that file.
    #[new]
    #[pyo3(signature = (question, puzzle, options, pieces))]
    fn new(
        question: &str,
        puzzle: (OsString, Option<String>),
        options: Vec<Keyword>,
        pieces: Option<String>,
    ) -> PyResult<Self> {
        open(question, puzzle, &options, pieces).map(Self).map_err(exception)
    }

    fn solve(
        &self,
        python: Python<'_>,
        start: Option<String>,
        guide: Option<Py<PyAny>>,
        progress: Progress<'_>,
    ) -> PyResult<AnswerFields> {
        self.run(python, progress, move |call| {
            let raised = Mutex::new(None);
            let solved = match guide {
                None => call.solve(case(&start))?,
                Some(guide) => call.puzzle.solve_guided(
                    case(&start),
                    &|numbers, count| {
                        scores(&guide, numbers, count).unwrap_or_else(|error| {
                            lock(&raised).get_or_insert(error);
                            call.engine.settings().stop.iter().for_each(StopToken::stop);
                            Vec::new()
                        })
                    },
                    &call.engine,
                )?,
            };
            Ok(lock(&raised)
                .take()
                .map_or_else(|| Ok(AnswerFields::of(&solved, call).with_picture(&solved)), Err))
        })?
    }

    /// Solves on every core. It gives the answers up to the first case that has none, and why that is.
    fn solve_each(
        &self,
        python: Python<'_>,
        starts: Vec<String>,
        progress: Progress<'_>,
    ) -> PyResult<(Vec<AnswerFields>, Option<String>)> {
        self.run(python, progress, move |call| {
            let (mut answers, rules) = (Vec::new(), call.puzzle.rules_checksum());
            for record in call.records(&starts) {
                match record {
                    Ok(record) => answers.push(AnswerFields::new(record, rules)),
                    Err(failure) => return Ok((answers, Some(failure.message))),
                }
            }
            Ok((answers, None))
        })
    }

    fn solutions(&self, start: Option<String>) -> PyResult<Solutions> {
        let watch = Watch::start(&self.0, move |call, give| {
            call.solutions(case(&start), |solved| give(AnswerFields::of(solved, call)))
        })?;
        Ok(Solutions(Mutex::new(watch)))
    }

    fn lengths<'p>(
        &self,
        python: Python<'p>,
        positions: PyReadonlyArray3<'_, u16>,
        progress: Progress<'_>,
    ) -> PyResult<Bound<'p, PyArray1<i64>>> {
        // Another thread may change the array, and the search may outlast an interrupted call.
        let (shape, numbers) = (positions.shape(), positions.as_slice()?.to_vec());
        let (count, shape) =
            (shape[0], NonZeroUsize::new(shape[1] * shape[2]).zip(NonZeroUsize::new(shape[2])));
        let (cells, columns) = shape.ok_or_else(|| PyValueError::new_err("a position has no cells"))?;
        let lengths = self.run(python, progress, move |call| {
            let lengths: Vec<_> = (0..count).map(|_| AtomicI64::new(AT_A_LIMIT)).collect();
            let take = |row: usize, length| match length {
                RowLength::Solved(length) => {
                    lengths[row].store(length.try_into().unwrap_or(AT_A_LIMIT), Relaxed)
                }
                RowLength::Unsolvable => lengths[row].store(UNSOLVABLE, Relaxed),
                RowLength::Stopped => {}
            };
            call.lengths(PositionArray { numbers: &numbers, cells, columns }, &take)
                .map_err(|(row, failure)| Failure::new(failure.exit, format_args!("row {row}: {failure}")))?;
            Ok(lengths.into_iter().map(AtomicI64::into_inner).collect())
        })?;
        Ok(PyArray1::from_vec(python, lengths))
    }

    fn explore(
        &self,
        python: Python<'_>,
        start: Option<String>,
        progress: Progress<'_>,
    ) -> PyResult<CensusFields> {
        self.run(python, progress, move |call| call.explore(Start::of_text(start.as_deref())).map(Into::into))
    }

    /// Each bound, with its nodes and its seconds.
    fn estimate(
        &self,
        python: Python<'_>,
        start: Option<String>,
        progress: Progress<'_>,
    ) -> PyResult<Vec<(u64, f64, f64)>> {
        let estimate = self.run(python, progress, move |call| call.estimate(case(&start)))?;
        Ok(estimate
            .bounds
            .iter()
            .map(|each| (each.bound, each.nodes.min(f64::MAX), each.seconds.min(f64::MAX)))
            .collect())
    }

    fn generate(&self, python: Python<'_>, progress: Progress<'_>) -> PyResult<Vec<String>> {
        self.run(python, progress, |call| {
            let mut cases = Vec::new();
            call.generate(&mut |line| {
                cases.push(String::from_utf8_lossy(line).into_owned());
                Ok(())
            })?;
            Ok(cases)
        })
    }
}

/// The shortest solutions of a case, as they are found.
#[pyclass(module = "fewest._native")]
pub(crate) struct Solutions(Mutex<Watch<AnswerFields>>);

#[pymethods]
impl Solutions {
    fn next(&mut self, python: Python<'_>, progress: Progress<'_>) -> PyResult<Option<AnswerFields>> {
        lock(&self.0).next(python, progress.as_ref())
    }
}
