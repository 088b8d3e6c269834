//! Calls into Python from a thread that the interpreter may end.
//!
//! Before 3.14, an exiting interpreter unwinds each daemon thread that asks for its lock, and that aborts the process
//! in Rust's frames. pyo3 makes such a thread wait for ever where Rust asks for the lock, as Python 3.14 does. Here the
//! same is done where Python code that Rust has called asks for it.

use std::ffi::c_int;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

type Object = *mut ffi::PyObject;

/// The process is about to end, and this thread must not touch the interpreter again.
fn wait_for_the_end() -> ! {
    loop {
        std::thread::park();
    }
}

struct WaitsIfUnwound;

impl Drop for WaitsIfUnwound {
    fn drop(&mut self) {
        wait_for_the_end()
    }
}

/// Like [`Python::attach`], which would panic once the interpreter is exiting.
pub(crate) fn attach<T>(work: impl FnOnce(Python<'_>) -> T) -> T {
    Python::try_attach(work).unwrap_or_else(|| wait_for_the_end())
}

/// Evaluates a call of the C API that may run Python code.
macro_rules! guarded {
    ($function:ident as fn $parameters:tt -> $result:ty, $($argument:expr),*) => {{
        // The two ABIs differ only in whether the callee may unwind, which this one does. The compiler must not see
        // pyo3's declaration, or it would drop the guard's clean-up.
        let function = std::hint::black_box(std::mem::transmute::<*const (), unsafe extern "C-unwind" fn $parameters -> $result>(ffi::$function as _));
        let guard = WaitsIfUnwound;
        let result = function($($argument),*);
        std::mem::forget(guard);
        result
    }};
}

/// Calls `function`.
pub(crate) fn call<'p>(
    function: &Bound<'p, PyAny>,
    arguments: impl IntoPyObject<'p, Target = PyTuple, Output = Bound<'p, PyTuple>, Error = PyErr>,
) -> PyResult<Bound<'p, PyAny>> {
    let arguments = arguments.into_pyobject(function.py())?;
    // SAFETY: the thread is attached, and both objects are alive. The result is a new reference, or null with an
    // exception set.
    unsafe {
        let result = guarded!(
            PyObject_CallObject as fn(Object, Object) -> Object,
            function.as_ptr(),
            arguments.as_ptr()
        );
        Bound::from_owned_ptr_or_err(function.py(), result)
    }
}

/// The same with one argument, and no tuple to make.
pub(crate) fn call_with<'p>(function: &Bound<'p, PyAny>, argument: &Py<PyAny>) -> PyResult<Bound<'p, PyAny>> {
    let end: Object = std::ptr::null_mut();
    // SAFETY: as for `call`, and the arguments end with a null.
    unsafe {
        let result = guarded!(
            PyObject_CallFunctionObjArgs as fn(Object, ...) -> Object,
            function.as_ptr(),
            argument.as_ptr(),
            end
        );
        Bound::from_owned_ptr_or_err(function.py(), result)
    }
}

pub(crate) fn hash(object: &Bound<'_, PyAny>) -> PyResult<isize> {
    // SAFETY: the thread is attached, and the object is alive.
    let hash = unsafe { guarded!(PyObject_Hash as fn(Object) -> isize, object.as_ptr()) };
    if hash == -1 { Err(PyErr::fetch(object.py())) } else { Ok(hash) }
}

/// Whether two objects are one key of a dict.
pub(crate) fn are_equal(one: &Bound<'_, PyAny>, other: &Py<PyAny>) -> PyResult<bool> {
    // SAFETY: the thread is attached, and both objects are alive.
    let truth = unsafe {
        guarded!(
            PyObject_RichCompareBool as fn(Object, Object, c_int) -> c_int,
            one.as_ptr(),
            other.as_ptr(),
            ffi::Py_EQ
        )
    };
    if truth == -1 { Err(PyErr::fetch(one.py())) } else { Ok(truth == 1) }
}

/// Ends a search with an exception. It unwinds, which prints nothing, as far as [`catching`].
pub(crate) fn or_unwind<T>(result: PyResult<T>) -> T {
    result.unwrap_or_else(|error| resume_unwind(Box::new(error)))
}

/// Runs a search whose callbacks may raise.
pub(crate) fn catching<T>(search: impl FnOnce() -> T) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(search)).map_err(|payload| {
        payload.downcast::<PyErr>().map_or_else(|payload| resume_unwind(payload), |error| *error)
    })
}
