//! `fewest._native`: the library's calls for the Python package, whose own source is in `python/fewest`.

mod allocator;
mod call;
mod callables;
mod callback;
mod closures;
mod engines;
mod fields;
mod search;
mod watch;

use std::ffi::OsString;

use fewest_regions::{Neighbours, label_array};
use fewest_space::platform::every_core;
use numpy::{PyReadonlyArray2, PyReadwriteArray2, PyUntypedArrayMethods};
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;

/// Runs the command as the whole process, and gives its exit code.
#[pyfunction]
fn main(python: Python<'_>, arguments: Vec<OsString>) -> u8 {
    python.detach(|| fewest_cli::main(arguments, allocator::SYSTEM))
}

/// Fills `labels`, and gives the number of regions.
#[pyfunction]
fn label(
    python: Python<'_>,
    cells: PyReadonlyArray2<'_, u8>,
    mut labels: PyReadwriteArray2<'_, i32>,
    corners: bool,
) -> PyResult<u32> {
    if cells.shape() != labels.shape() || cells.len() > i32::MAX as usize {
        return Err(PyValueError::new_err("a grid has fewer than 2**31 cells"));
    }
    let (columns, cells, labels) = (cells.shape()[1], cells.as_slice()?, labels.as_slice_mut()?);
    let (neighbours, threads) = (if corners { Neighbours::Eight } else { Neighbours::Four }, every_core());
    python
        .detach(|| label_array(cells, columns, neighbours, labels, threads))
        .map_err(|_| PyMemoryError::new_err(()))
}

#[pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use super::{
        call::PyCall, call::Solutions, closures::bfs, closures::cheapest, closures::distances, label, main,
        search::search, watch::LimitError,
    };

    /// Without unwinding, an exception in a callback would end the interpreter.
    #[pymodule_init]
    fn require_unwinding(_module: &super::Bound<'_, super::PyModule>) -> super::PyResult<()> {
        let refusal = || {
            pyo3::exceptions::PyImportError::new_err("this build cannot unwind; build it with pip or maturin")
        };
        cfg!(panic = "unwind").then_some(()).ok_or_else(refusal)
    }
}
