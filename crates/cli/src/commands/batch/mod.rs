//! `fewest batch`.

mod feed;
mod output_file;
mod sources;

use std::time::Instant;

use fewest_engine::Solver;
use fewest_formats::maze::MazeText;
use fewest_formats::record::{Origin, Recorder, Status};
use fewest_formats::text::counted;
use fewest_formats::units::spell_duration;
use fewest_formats::{Fault, Spelling};

use self::feed::{Feed, Portion};

use self::sources::{Cases, Mazes, Source};
use crate::args::{Batch, PuzzleArgs};
use crate::console;
use crate::failure::{Exit, Failure, Result, located};
use crate::pipeline::{self, Results, Tally};
use crate::puzzle::{Puzzle, PuzzleCommand, Solvable, searched};

impl PuzzleCommand for Batch {
    fn puzzle_args(&self) -> &PuzzleArgs {
        &self.puzzle
    }

    fn run_on<P: Puzzle>(&self, puzzle: &P) -> Result<Exit> {
        self.solve_all(&Cases { puzzle, pairs: self.pairs, has_goal: self.puzzle.goal.is_some() })
    }

    fn run_on_mazes(&self) -> Result<Exit> {
        if self.pairs {
            return Err(Failure::usage("--pairs does not apply to mazes; leave it out"));
        }
        self.solve_all(&Mazes(MazeText))
    }
}

impl Batch {
    fn recorder(&self) -> Recorder {
        Recorder {
            format: self.search.format,
            with_file: self.files.len() > 1,
            with_stats: self.search.stats,
        }
    }

    fn solve_all<S: Source>(&self, source: &S) -> Result<Exit> {
        let began = Instant::now();
        let mut feed = Feed::new(source, &self.files, self.shard);
        let mut tally = Tally::default();
        let (results, mut output) = output_file::open(self, source, &mut feed, &mut tally)?;
        let (engine, recorder, kept) = (self.search.engine(false), self.recorder(), tally.cases());

        let read = |feeder: pipeline::Feeder<'_, _>| {
            while let Some(portion) = feed.next_portion() {
                engine.expect_cases(feed.estimate().unwrap_or(feed.taken()).saturating_sub(kept));
                if let Some(cases) = feed.estimate() {
                    feeder.expect(cases.saturating_sub(kept));
                }
                feeder.push(portion);
            }
            Ok(())
        };
        tally += pipeline::run(engine.settings().threads, &mut output, read, || {
            let (mut solver, mut scratch) = (engine.solver(), S::Scratch::default());
            #[inline(always)]
            move |portion: &Portion<S::Entries>, index, results: &mut Results<'_, _>| {
                source.visit(
                    &mut scratch,
                    &portion.entries,
                    index,
                    #[inline(always)]
                    |entry| {
                        let origin = portion.origin(recorder, entry.line, entry.id);
                        let unanswered = match entry.case {
                            Ok(case) => answer(source.puzzle(), &mut solver, recorder, origin, case, results)
                                .err()
                                .map(|fault| (entry.line, fault)),
                            Err((line, fault)) => Some((line, fault.clone())),
                        };
                        if let Some((line, fault)) = unanswered {
                            recorder.write(source.puzzle(), origin, Err(&fault), results.records());
                            results.count(Status::Invalid);
                            results.complain(Exit::BadInput, located(&portion.file, line, fault));
                        }
                    },
                );
            }
        });

        tally.raise(feed.worst_error());
        if let Some(results) = results.filter(|_| feed.worst_error() == Exit::Answered) {
            results.finish(feed.cases_in_all_shards(), feed.fingerprints())?;
        }
        if feed.cases_in_all_shards() == 0 && feed.worst_error() == Exit::Answered {
            console::hint("the input holds no case");
        } else if console::is_terminal() {
            let kept = if kept > 0 { format!(" ({kept} from before)") } else { String::new() };
            let (cases, time) = (counted(tally.cases(), "case"), spell_duration(began.elapsed()));
            console::print(&format!("{cases}{kept} in {time}: {tally}\n"));
        }
        Ok(tally.exit())
    }
}

/// Solves a case and writes its record, unless the chosen algorithm cannot serve it.
#[inline(always)]
fn answer<P: Solvable, B: pipeline::Block>(
    puzzle: &P,
    solver: &mut Solver<'_>,
    recorder: Recorder,
    origin: Origin<'_>,
    case: &<P as Spelling>::Case,
    results: &mut Results<'_, B>,
) -> Result<(), Fault> {
    if !puzzle.is_small(case) {
        results.make_way();
    }
    let began = recorder.with_stats.then(Instant::now);
    let result = puzzle.solve(solver, case);
    let answer = result.as_ref().map_err(Fault::new)?;
    results.count(Status::of(&answer.outcome));
    recorder.write(puzzle, origin, Ok(searched(case, answer, began)), results.records());
    Ok(())
}
