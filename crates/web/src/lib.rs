//! The calls of the library for JavaScript. Orders and results cross as JSON, whose types are in `web/package/types.ts`.

mod fields;
mod host;
mod regions;

use std::cell::RefCell;
use std::io::Read;
use std::ops::ControlFlow;

use fewest::calls::{Call, PuzzleName, Question, Request, judges};
use fewest_engine::Engine;
use fewest_formats::text::{Decoded, decode};
use fewest_interface::{CaseInput, Failure, NamedSource, Result, Start};
use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

/// A call that JavaScript makes.
#[derive(Deserialize)]
struct Order {
    #[serde(flatten)]
    task: Task,
    /// A name, or that of a file with the right extension.
    #[serde(default)]
    puzzle: String,
    definition: Option<String>,
    start: Option<String>,
    /// Each flag, with its value unless it is a switch.
    #[serde(default)]
    options: Vec<(String, Option<String>)>,
}

#[derive(Deserialize)]
#[serde(tag = "task", rename_all = "camelCase")]
enum Task {
    Solve,
    Solutions { most: usize },
    Explore,
    Generate,
    View { played: Vec<String> },
    JudgeInput { problem: String, seed: u64 },
    Regions(regions::Options),
    Constants,
    Decode { bytes: Vec<u8> },
}

/// Carries out an order, and gives `{"value": ...}` or `{"failure": ...}`.
#[wasm_bindgen]
pub fn call(order: &str) -> String {
    host::report_panics();
    let order = serde_json::from_str(order).map_err(Failure::usage);
    match order.and_then(|order: Order| order.carry_out()) {
        Ok(value) => json!({ "value": value }),
        Err(failure) => json!({ "failure": fields::failure(&failure) }),
    }
    .to_string()
}

impl Order {
    fn carry_out(&self) -> Result<Value> {
        let case = self.start.as_deref().map_or(CaseInput::Own, CaseInput::of_line);
        Ok(match &self.task {
            Task::Solve => {
                let call = self.open(Question::Solve)?;
                fields::record(call.record(&call.solve(case)?))
            }
            Task::Solutions { most } => {
                let (call, mut records) = (self.open(Question::Solutions)?, Vec::new());
                call.solutions(case, |solved| {
                    records.push(fields::record(call.record(solved)));
                    if records.len() < *most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
                })?;
                records.into()
            }
            Task::Explore => {
                fields::census(&self.open(Question::Explore)?.explore(Start::of_text(self.start.as_deref()))?)
            }
            Task::Generate => {
                let mut cases = Vec::new();
                self.open(Question::Generate)?.generate(&mut |line| {
                    cases.push(decode(line).into_owned());
                    Ok(())
                })?;
                cases.into()
            }
            Task::View { played } => {
                let call = self.open(Question::Solve)?;
                json!(call.puzzle.view(case, played, &call.engine)?)
            }
            Task::JudgeInput { problem, seed } => {
                let judge = judges().find(|judge| judge.name == problem);
                let judge = judge.ok_or_else(|| Failure::usage("no judge has that name"))?;
                judge.input(*seed, Some(1), &engine(&Request::default()))?.into()
            }
            Task::Regions(options) => regions::label(self.start.as_deref().unwrap_or_default(), options)?,
            Task::Constants => {
                json!(fewest_defined::constants(self.definition.as_deref().unwrap_or_default()))
            }
            Task::Decode { bytes } => {
                let mut text = Vec::new();
                Decoded::new(&bytes[..], None)
                    .read_to_end(&mut text)
                    .map_err(|error| Failure::unreadable("the file", error))?;
                decode(&text).into()
            }
        })
    }

    fn open(&self, question: Question) -> Result<Call> {
        let (name, mut request) =
            (PuzzleName::read(self.puzzle.as_ref())?, Request { question, ..Request::default() });
        self.options.iter().try_for_each(|(name, value)| request.set(name, value.as_deref()))?;
        request.wishes.pieces = self.start.clone().filter(|_| question == Question::Generate);
        let (definition, host) = (self.definition.as_deref().map(NamedSource::of_text), engine(&request));
        Ok(Call::open(&name, definition, request, &host)?.with(host::attend))
    }
}

/// The engine, which keeps its tables until a request names another allowance of memory.
fn engine(request: &Request) -> Engine {
    thread_local!(static ENGINE: RefCell<Option<(Option<u64>, Engine)>> = const { RefCell::new(None) });
    ENGINE.with_borrow_mut(|engine| {
        let memory = request.options.memory;
        engine.take_if(|(known, _)| *known != memory);
        engine.get_or_insert_with(|| (memory, Engine::new(request.host_settings()))).1.with(|_| {})
    })
}
