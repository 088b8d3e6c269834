//! `fewest judge`.

use fewest_formats::ReadError;
use fewest_formats::cups::CupsText;
use fewest_formats::judge::{CupsCases, Format, GridCounts, GridFormat, TilesCases, write_route};
use fewest_formats::maze::{MazeFile, MazeText};
use fewest_formats::record::{Status, limit_reason, write_length};
use fewest_formats::text::{decode, printable};
use fewest_formats::tiles::TilesText;
use fewest_puzzles::maze::Sign;
use fewest_space::{Detail, Outcome};

use crate::args::Judge;
use crate::failure::{Exit, Failure, Result, located};
use crate::input::Input;
use crate::output::Output;
use crate::pipeline::{self, Block, Feeder, Results};
use crate::puzzle::Solvable;
use crate::{console, process};

/// The cases of a regular file go to the workers in blocks of about this many bytes.
const BLOCK_BYTES: usize = 64 << 10;

pub(super) fn run(args: &Judge) -> Result<Exit> {
    let input = Input::open(&args.file)?;
    let run = JudgeRun {
        args,
        name: input.name.clone(),
        may_wait: input.regular_file().is_none(),
        output: Output::standard(),
    };
    match args.problem.format {
        Format::Tiles(format) => {
            let mut cases = TilesCases::new(format, input);
            let read = move || Ok(cases.next_case()?.map(JudgeCase::unnamed));
            run.sit(&TilesText::default(), format.detail(), read, |position, _, outcome, out| {
                format.write_reply(position, outcome, out)
            })
        }
        Format::Cups => {
            let mut cases = CupsCases::new(input);
            let read = move || Ok(cases.next_case()?.map(JudgeCase::unnamed));
            run.sit(&CupsText::default(), Detail::Length, read, |_, _, outcome, out| {
                write_length(outcome, out)
            })
        }
        Format::Maze => {
            let (mut mazes, escapes_names) = (MazeFile::new(input), run.output.is_terminal());
            let read = move || {
                let Some(entry) = mazes.next_maze()? else { return Ok(None) };
                let maze = entry.maze.map_err(|(line, fault)| fault.at(line))?;
                let name = if escapes_names {
                    printable(&decode(&entry.name)).into_owned().into()
                } else {
                    entry.name
                };
                let heap_bytes = name.len() + maze.signs.capacity() * size_of::<Sign>();
                Ok(Some(JudgeCase { line: entry.line, name, case: maze, heap_bytes }))
            };
            run.sit(&MazeText, Detail::Canonical, read, |_, entry, outcome, out| {
                write_route(&entry.name, &entry.case, outcome, out)
            })
        }
        Format::Regions(format) => run.count_regions(format, input),
    }
}

/// One case of a judge's input.
struct JudgeCase<C> {
    line: u64,
    name: Vec<u8>,
    case: C,
    heap_bytes: usize,
}

impl<C> JudgeCase<C> {
    fn unnamed((line, case): (u64, C)) -> Self {
        Self { line, name: Vec::new(), case, heap_bytes: 0 }
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + self.heap_bytes
    }
}

impl<C: Send + Sync> Block for Vec<JudgeCase<C>> {
    fn cases(&self) -> usize {
        self.len()
    }

    fn bytes(&self) -> usize {
        self.iter().map(JudgeCase::bytes).sum()
    }
}

/// What every problem needs.
struct JudgeRun<'a> {
    args: &'a Judge,
    name: String,
    /// Whether the input may pause, in which case no answer may wait for the next case.
    may_wait: bool,
    output: Output,
}

impl JudgeRun<'_> {
    /// Answers each case that `read` gives. `reply` is told how many came before.
    fn sit<P: Solvable>(
        mut self,
        puzzle: &P,
        detail: Detail,
        mut read: impl FnMut() -> Result<Option<JudgeCase<P::Case>>, ReadError> + Send,
        reply: impl Fn(u64, &JudgeCase<P::Case>, &Outcome<P::Move>, &mut Vec<u8>) + Sync,
    ) -> Result<Exit> {
        let engine = process::engine(&self.args.limits, |settings| settings.detail = detail);
        let (name, reply) = (&self.name, &reply);
        let feed = |feeder: Feeder<'_, Vec<_>>| {
            let (mut block, mut bytes, mut cases) = (Vec::new(), 0, 0);
            loop {
                let next = read();
                let goes_on = matches!(next, Ok(Some(_)));
                let ending = next.map(|entry| {
                    bytes += entry.as_ref().map_or(0, JudgeCase::bytes);
                    block.extend(entry);
                });
                if !goes_on || self.may_wait || bytes >= BLOCK_BYTES {
                    cases += block.len() as u64;
                    engine.expect_cases(cases);
                    block.shrink_to_fit();
                    feeder.push(std::mem::take(&mut block));
                    bytes = 0;
                }
                if !goes_on {
                    return ending.map_err(|error| Failure::reading(name, error));
                }
            }
        };
        let tally = pipeline::run(engine.settings().threads, &mut self.output, feed, || {
            let mut solver = engine.solver();
            move |block: &Vec<JudgeCase<P::Case>>, index, results: &mut Results<'_, _>| {
                let entry = &block[index];
                if !puzzle.is_small(&entry.case) {
                    results.make_way();
                }
                let outcome = match puzzle.solve(&mut solver, &entry.case) {
                    Ok(answer) => answer.outcome,
                    Err(error) => return results.complain(Exit::BadInput, located(name, entry.line, error)),
                };
                results.count(Status::of(&outcome));
                reply(results.position(), entry, &outcome, results.records());
                if let Outcome::Stopped { limit, lower_bound } = outcome {
                    results
                        .complain(Exit::Limit, located(name, entry.line, limit_reason(limit, lower_bound)));
                }
            }
        });
        if tally.cases() == 0 && tally.exit() == Exit::Answered {
            console::hint(format_args!("{name} holds no case"));
        }
        Ok(tally.exit())
    }

    /// Counting keeps up with reading, so one thread does both.
    fn count_regions(mut self, format: GridFormat, input: Input) -> Result<Exit> {
        let (mut grids, mut answers) = (GridCounts::new(format, input), Vec::new());
        let ending = loop {
            match grids.next_count() {
                Ok(Some(count)) => answers.extend(format!("{count}\n").bytes()),
                Ok(None) => break Ok(Exit::Answered),
                Err(error) => break Err(Failure::reading(&self.name, error)),
            }
            if self.may_wait {
                self.output.write(&std::mem::take(&mut answers))?;
            }
            self.output.write_if_full(&mut answers)?;
        };
        self.output.write(&answers).and(ending)
    }
}
