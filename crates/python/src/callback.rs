//! Calls into Python from a thread that the interpreter may end.
//!
//! Before 3.14, an exiting interpreter unwinds each daemon thread that asks for its lock, and that aborts the process
//! in Rust's frames. pyo3 makes such a thread wait for ever where Rust asks for the lock, as Python 3.14 does. Here the
//! same is done where Python code that Rust has called asks for it.

use pyo3::ffi::PyObject;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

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

/// Calls `function`.
pub(crate) fn call<'p>(
    function: &Bound<'p, PyAny>,
    arguments: impl IntoPyObject<'p, Target = PyTuple, Output = Bound<'p, PyTuple>, Error = PyErr>,
) -> PyResult<Bound<'p, PyAny>> {
    type MayUnwind = unsafe extern "C-unwind" fn(*mut PyObject, *mut PyObject) -> *mut PyObject;
    let arguments = arguments.into_pyobject(function.py())?;
    // SAFETY: the two ABIs differ only in whether the callee may unwind, which this one does. The compiler must not
    // see pyo3's declaration, or it would drop the guard's clean-up.
    let call_object = std::hint::black_box(unsafe {
        std::mem::transmute::<*const (), MayUnwind>(pyo3::ffi::PyObject_CallObject as _)
    });
    let guard = WaitsIfUnwound;
    // SAFETY: the thread is attached, and both objects are alive.
    let result = unsafe { call_object(function.as_ptr(), arguments.as_ptr()) };
    std::mem::forget(guard);
    // SAFETY: the result is a new reference, or null with an exception set.
    unsafe { Bound::from_owned_ptr_or_err(function.py(), result) }
}
