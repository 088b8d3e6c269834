//! Runs a search on a thread of its own, while the caller's thread hears of signals and of progress.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::time::Duration;

use fewest::calls::Call;
use fewest_interface::{Exit, Failure};
use fewest_space::platform::STACK_BYTES;
use fewest_space::{Event, Observer, StopToken};
use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

use crate::callback;

const TICK: Duration = Duration::from_millis(20);

pyo3::create_exception!(
    fewest,
    LimitError,
    PyRuntimeError,
    "Time or memory ran out in a call that has no answer to say so."
);

pub(crate) fn exception(failure: Failure) -> PyErr {
    let (exit, message) = (failure.exit, failure.to_string());
    match exit {
        Exit::Limit => LimitError::new_err(message),
        Exit::Fault => PyOSError::new_err(message),
        Exit::BadInput | Exit::Answered => PyValueError::new_err(message),
    }
}

enum Message<T> {
    /// What is at work, how much of it is done, and of how much.
    Progress(String, u64, Option<u64>),
    Warning(String),
    Result(Result<T, Failure>),
}

struct Listener<T>(SyncSender<Message<T>>);

impl<T: Send> Observer for Listener<T> {
    fn notify(&self, event: Event<'_>) {
        let message = match event {
            Event::Planned(_) | Event::OutOfReach => return,
            Event::Warning(text) | Event::Hint(text) => {
                return drop(self.0.send(Message::Warning(text.into())));
            }
            Event::Layer { depth, states, total } => {
                Message::Progress(format!("depth {depth}"), states, total)
            }
            Event::OnDisk { depth, states, .. } => Message::Progress(format!("depth {depth}"), states, None),
            Event::Iteration { threshold, nodes, outlook, .. } => Message::Progress(
                format!("length {threshold}"),
                nodes,
                outlook.map(|(share, _)| (nodes as f64 / share) as u64),
            ),
            Event::Bounds { lower, upper } => Message::Progress("bounds".into(), lower, Some(upper)),
            Event::Building { table, done, total } => {
                Message::Progress(format!("building {table}"), done, Some(total))
            }
        };
        // Progress that the caller is too busy for is dropped.
        let _ = self.0.try_send(message);
    }
}

/// Work under way. Dropping it stops the work.
pub(crate) struct Watch<T> {
    messages: Receiver<Message<T>>,
    stop: StopToken,
}

impl<T: Send + 'static> Watch<T> {
    /// `work` gives each result to a function, which breaks once nobody listens.
    pub(crate) fn start(
        call: &Call,
        work: impl FnOnce(&Call, &mut dyn FnMut(T) -> ControlFlow<()>) -> Result<(), Failure> + Send + 'static,
    ) -> PyResult<Self> {
        let ((sender, messages), stop) = (sync_channel(64), StopToken::default());
        let call = call.with(|settings| {
            settings.stop = Some(stop.clone());
            settings.observer = Some(Arc::new(Listener(sender.clone())));
        });
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let run = std::panic::AssertUnwindSafe(|| {
                work(&call, &mut |result| {
                    sender
                        .send(Message::Result(Ok(result)))
                        .map_or(ControlFlow::Break(()), ControlFlow::Continue)
                })
            });
            if let Err(failure) = std::panic::catch_unwind(run)
                .unwrap_or_else(|_| Err(Failure::new(Exit::Fault, "a bug in fewest ended the search")))
            {
                let _ = sender.send(Message::Result(Err(failure)));
            }
        })?;
        Ok(Self { messages, stop })
    }

    /// The next result, or `None` after the last.
    pub(crate) fn next(
        &mut self,
        python: Python<'_>,
        progress: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Option<T>> {
        loop {
            let messages = &mut self.messages;
            match python.detach(move || messages.recv_timeout(TICK)) {
                Ok(Message::Result(result)) => return result.map(Some).map_err(exception),
                Ok(Message::Progress(stage, done, total)) => drop(
                    progress.map(|progress| callback::call(progress, (stage, done, total))).transpose()?,
                ),
                Ok(Message::Warning(text)) => drop(callback::call(
                    &python.import("warnings")?.getattr("warn")?,
                    (text, python.None(), 2),
                )?),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
            }
            python.check_signals()?;
        }
    }
}

impl<T> Drop for Watch<T> {
    fn drop(&mut self) {
        self.stop.stop();
    }
}
