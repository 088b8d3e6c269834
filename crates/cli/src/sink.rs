//! The end of the pipeline: records to the output, and messages and progress to the terminal.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use fewest_engine::Engine;
use fewest_formats::text::{counted, grouped};
use fewest_formats::units::spell_duration;
use fewest_interface::pipeline::{self, Feeder, Sink, Tally};
use fewest_interface::{Failure, Result};

use crate::output::Output;
use crate::{console, process};

/// Answers the cases that `read` feeds, and writes their records in order.
pub(crate) fn run<'p>(
    engine: &Engine,
    output: Output,
    read: impl FnOnce(Feeder<'_, 'p>) -> Result<()> + Send,
) -> Tally {
    let tally =
        pipeline::run(engine, &mut Printer { output, began: Instant::now(), shown: Instant::now() }, read);
    console::clear();
    tally
}

struct Printer {
    output: Output,
    began: Instant,
    shown: Instant,
}

impl Sink for Printer {
    fn write(&mut self, records: &[u8]) -> Result<()> {
        self.output.write(records)
    }

    fn complain(&mut self, message: &str) {
        console::error(message);
    }

    fn give_up(&mut self, failure: Failure) -> ! {
        process::quit(console::report(failure).code())
    }

    fn progress(&mut self, done: u64, all: Option<u64>) {
        if !console::is_terminal() || self.shown.elapsed() < Duration::from_millis(100) {
            return;
        }
        self.shown = Instant::now();
        console::show_cases(match (done, all) {
            (0, Some(all)) => format!("0 of {}", counted(all, "case")),
            (done, Some(all)) => {
                let seconds = self.began.elapsed().as_secs_f64() * (all - done) as f64 / done as f64;
                let left = if seconds < 60.0 {
                    format!("{seconds:.0} s")
                } else {
                    spell_duration(Duration::from_secs(seconds as u64))
                };
                format!("{} of {}, about {left} left", grouped(done), counted(all, "case"))
            }
            // A pipe may be a person who is typing, and a line of progress would be in the way.
            (done, None) if io::stdin().is_terminal() || done == 0 => return,
            (done, None) => counted(done, "case"),
        });
    }
}
