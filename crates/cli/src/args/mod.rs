//! The commands and their flags.

mod examples;
mod options;
mod puzzle;
mod short_help;

use std::ffi::OsString;
use std::num::{NonZeroU64, NonZeroUsize};

use std::path::PathBuf;

use self::options::{choice, format, picture_file};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};
use fewest::calls::{PuzzleName, judges, values};
use fewest_formats::record::Format;
use fewest_formats::text::Encoding;
use fewest_interface::{CaseInput, Failure, Lengths};
use fewest_regions::Neighbours;
use fewest_space::Part;

use crate::input::Input;

pub(crate) use options::{Limits, SearchArgs};
pub(crate) use puzzle::PuzzleArgs;

const ENCODING_HELP: &str =
    "The encoding of the input, such as big5 or windows-1252 [default: by a byte-order mark, else UTF-8]";

/// Finds the fewest moves that solve a puzzle, and proves that none are fewer
#[derive(Parser)]
#[command(name = "fewest", version, max_term_width = 110, after_help = examples::FEWEST)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
}

impl Arguments {
    /// Reads a command line, or ends the process with help or a complaint.
    pub(crate) fn read(words: impl IntoIterator<Item = OsString>) -> Self {
        let mut command = Self::command().mut_subcommands(short_help::shortened);
        let matches = command.try_get_matches_from_mut(words);
        let read = matches
            .and_then(|matches| Self::from_arg_matches(&matches).map_err(|error| error.format(&mut command)));
        read.unwrap_or_else(|error| error.exit())
    }
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Solve one case
    #[command(after_help = examples::SOLVE)]
    Solve(Solve),
    /// Solve a case a line, and write a record for each, in input order
    #[command(after_help = examples::BATCH)]
    Batch(Batch),
    /// Predict the nodes and the time that one case needs
    #[command(after_help = examples::ESTIMATE)]
    Estimate(Estimate),
    /// Answer an online judge's problem, in its exact format
    #[command(after_help = examples::JUDGE)]
    Judge(Judge),
    /// Count the connected regions of a grid
    #[command(after_help = examples::REGIONS)]
    Regions(Regions),
    /// Count the positions at each distance from a start
    #[command(after_help = examples::EXPLORE)]
    Explore(Explore),
    /// Write seeded random cases, as a case file
    #[command(after_help = examples::GENERATE)]
    Generate(Generate),
    /// Replay the JSON Lines records that batch wrote
    #[command(after_help = examples::VERIFY)]
    Verify(Verify),
    /// Join the results of all shards of a batch, or of all parts of a case
    #[command(after_help = examples::MERGE)]
    Merge(Merge),
    /// Build, list, check or remove the tables on disk
    #[command(subcommand, after_help = examples::TABLES)]
    Tables(Tables),
    /// Print a script that completes commands and flags in a shell
    #[command(after_help = examples::COMPLETIONS)]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

const SCRATCH_HELP: &str = "Keep in this folder what a breadth-first search cannot hold in memory, and go on from what it left there";

#[derive(Args)]
pub(crate) struct Solve {
    /// Give every shortest solution, in move order
    #[arg(long, conflicts_with = "svg", help_heading = "Questions")]
    pub(crate) all: bool,
    /// Show each position in turn
    #[arg(long)]
    pub(crate) show: bool,
    /// Draw the solution as an animated picture
    #[arg(long, value_name = "FILE", value_parser = picture_file())]
    pub(crate) svg: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) case: CaseArgs,
    #[command(flatten)]
    pub(crate) search: SearchArgs,
    /// Go on from this file, and keep the search's place in it
    #[arg(long, value_name = "FILE", help_heading = "Long searches")]
    pub(crate) checkpoint: Option<PathBuf>,
    #[arg(long, value_name = "DIR", help = SCRATCH_HELP, help_heading = "Long searches")]
    pub(crate) scratch: Option<PathBuf>,
    /// Search only this share of the tree, and `fewest merge` joins all N; with --scratch, this share of the next step
    #[arg(long, value_name = "I/N", value_parser = values::part, help_heading = "Long searches")]
    pub(crate) part: Option<(NonZeroU64, NonZeroU64)>,
}

/// A puzzle and one case of it.
#[derive(Args)]
pub(crate) struct CaseArgs {
    #[command(flatten)]
    pub(crate) puzzle: PuzzleArgs,
    /// The start, and perhaps the goal [default: a definition's own]
    #[arg(value_names = ["START", "GOAL"], num_args = 1..)]
    case: Vec<String>,
    /// Read the case from a file, or from standard input for -
    #[arg(long, conflicts_with = "case")]
    pub(crate) file: Option<PathBuf>,
}

impl CaseArgs {
    /// Gives the case to `take`, however it was given.
    pub(crate) fn read<R>(
        &self,
        take: impl FnOnce(CaseInput<'_>) -> Result<R, Failure>,
    ) -> Result<R, Failure> {
        let line = self.case.join(" ");
        take(match (&self.file, self.case.as_slice()) {
            (Some(path), _) => CaseInput::File(Input::open(path)?.named(self.puzzle.encoding)),
            (None, []) => CaseInput::Own,
            (None, [start, goal]) => CaseInput::Words(start, goal),
            // A board that was typed without quotes arrives as many words.
            (None, _) => CaseInput::Line(&line),
        })
    }
}

#[derive(Args)]
pub(crate) struct Estimate {
    #[command(flatten)]
    pub(crate) case: CaseArgs,
    /// Predict up to this length [default: that of a solution which is found first]
    #[arg(long, value_name = "N")]
    pub(crate) max_length: Option<u64>,
    /// How to print the prediction
    #[arg(long, default_value = "text", value_parser = choice([Format::Text, Format::Jsonl, Format::Csv].map(|format| (format.name(), format))))]
    pub(crate) format: Format,
    #[command(flatten)]
    pub(crate) limits: Limits,
}

#[derive(Args)]
pub(crate) struct Batch {
    #[command(flatten)]
    pub(crate) puzzle: PuzzleArgs,
    /// Case files; - is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    pub(crate) files: Vec<PathBuf>,
    /// Read each case as a start line and then a goal line
    #[arg(long)]
    pub(crate) pairs: bool,
    /// Write the records to FILE, and what they are for to FILE.run
    #[arg(long, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
    /// Go on from the whole records that the output already holds
    #[arg(long, requires = "output")]
    pub(crate) resume: bool,
    /// Overwrite an output that holds something
    #[arg(long, requires = "output", conflicts_with = "resume")]
    pub(crate) force: bool,
    /// Solve only cases I, I+N, I+2N... counting from 1
    #[arg(long, value_name = "I/N", default_value = "1/1", hide_default_value = true)]
    pub(crate) shard: Part,
    #[command(flatten)]
    pub(crate) search: SearchArgs,
}

#[derive(Args)]
pub(crate) struct Judge {
    /// The problem
    #[arg(value_parser = problem(), ignore_case = true)]
    pub(crate) problem: &'static fewest_interface::Judge,
    /// Its input; - is standard input
    #[arg(default_value = "-")]
    pub(crate) file: PathBuf,
    /// Judge a contestant's output for that input, and name the first wrong case
    #[arg(long, value_name = "OUTPUT")]
    pub(crate) check: Option<PathBuf>,
    /// Write an input that keeps the problem's limits
    #[arg(long, conflicts_with_all = ["file", "check"])]
    pub(crate) generate: bool,
    /// The same seed gives the same input [default: 0]
    #[arg(long, requires = "generate")]
    pub(crate) seed: Option<u64>,
    /// How many cases it has [default: 1 where the statement has one, else 12]
    #[arg(long, value_name = "N", requires = "generate")]
    pub(crate) count: Option<usize>,
    #[arg(long, value_name = "LABEL", help = ENCODING_HELP)]
    pub(crate) encoding: Option<Encoding>,
    #[command(flatten)]
    pub(crate) limits: Limits,
}

fn problem() -> impl TypedValueParser<Value = &'static fewest_interface::Judge> {
    let names = judges().map(|problem| {
        let help = match problem.aliases {
            [] => problem.about.to_owned(),
            aliases => format!("{} (also {})", problem.about, aliases.join(", ")),
        };
        PossibleValue::new(problem.name).aliases(problem.aliases).help(help)
    });
    PossibleValuesParser::new(names).try_map(|name| {
        let is_it = |known: &&str| known.eq_ignore_ascii_case(&name);
        judges()
            .find(|problem| is_it(&problem.name) || problem.aliases.iter().any(is_it))
            .ok_or("no such problem")
    })
}

#[derive(Args)]
pub(crate) struct Regions {
    /// A grid of characters or values, or an array, perhaps under a line ROWS COLUMNS; - is standard input
    #[arg(default_value = "-")]
    pub(crate) file: PathBuf,
    /// The characters, or the values apart by commas, that belong to regions [default: @]
    #[arg(long, value_name = "CHARS|VALUES", allow_hyphen_values = true)]
    pub(crate) mark: Option<String>,
    /// The characters or values that do not, so that all others do
    #[arg(long, value_name = "CHARS|VALUES", allow_hyphen_values = true, conflicts_with = "mark")]
    pub(crate) background: Option<String>,
    /// Join only cells that are equal; without --mark or --background, count them all
    #[arg(long)]
    pub(crate) equal: bool,
    /// How many cells touch a cell: 8 with corners, or 4 without
    #[arg(long, visible_alias = "neighbors", value_name = "N", default_value = "8")]
    #[arg(value_parser = choice([("4", Neighbours::Four), ("8", Neighbours::Eight)]))]
    pub(crate) neighbours: Neighbours,
    /// How to print the result
    #[arg(long, value_enum, default_value_t = RegionsFormat::Text)]
    pub(crate) format: RegionsFormat,
    /// Add the area of each region, in the order that their first cells are read
    #[arg(long)]
    pub(crate) areas: bool,
    /// Print the grid as region numbers from 1, and 0 elsewhere
    #[arg(long)]
    pub(crate) labels: bool,
    /// Draw the regions in colour
    #[arg(long, value_name = "FILE", value_parser = picture_file())]
    pub(crate) svg: Option<PathBuf>,
    /// The number of threads [default: every core]
    #[arg(long, value_name = "N", value_parser = values::threads)]
    pub(crate) threads: Option<NonZeroUsize>,
    /// Memory for areas, labels and pictures, such as 512M or 4G [default: three quarters of what is available]
    #[arg(long, value_name = "SIZE", value_parser = values::memory)]
    pub(crate) memory: Option<u64>,
    #[arg(long, value_name = "LABEL", help = ENCODING_HELP)]
    pub(crate) encoding: Option<Encoding>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum RegionsFormat {
    Text,
    Jsonl,
}

#[derive(Args)]
pub(crate) struct Explore {
    #[command(flatten)]
    pub(crate) puzzle: PuzzleArgs,
    /// Where to start [default: a definition's own start, else the goal]
    pub(crate) start: Option<String>,
    /// Read the start, or a maze, from a file
    #[arg(long, conflicts_with = "start")]
    pub(crate) file: Option<PathBuf>,
    /// Count positions by the length of their shortest solution: those that START reaches, or else all
    #[arg(long)]
    pub(crate) to_goal: bool,
    #[arg(long, value_name = "DIR", help = SCRATCH_HELP, help_heading = "Long searches")]
    pub(crate) scratch: Option<PathBuf>,
    /// With --scratch: do only this share of the next step
    #[arg(long, value_name = "I/N", value_parser = values::part, help_heading = "Long searches")]
    pub(crate) part: Option<(NonZeroU64, NonZeroU64)>,
    /// Stop after this depth
    #[arg(long, value_name = "N")]
    pub(crate) max_length: Option<u64>,
    /// How to print the counts
    #[arg(long, default_value = "text", value_parser = format())]
    pub(crate) format: Format,
    /// Plot the layers
    #[arg(long, value_name = "FILE", value_parser = picture_file())]
    pub(crate) svg: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) limits: Limits,
}

#[derive(Args)]
pub(crate) struct Generate {
    #[command(flatten)]
    pub(crate) puzzle: PuzzleArgs,
    /// A position that has the pieces, where the goal does not draw them all
    pub(crate) pieces: Option<String>,
    /// How many cases
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(crate) count: usize,
    /// The same seed gives the same cases on every machine [default: 0, or a new one for scrambles]
    #[arg(long)]
    pub(crate) seed: Option<u64>,
    /// Make each case need exactly this many moves, from A to B, or the most that any does [default: uniform over the solvable starts]
    #[arg(long, value_name = "MOVES|A..B|max", value_parser = values::lengths)]
    pub(crate) length: Option<Lengths>,
    /// Make only cases that have one shortest solution
    #[arg(long)]
    pub(crate) unique: bool,
    /// With --unique: solutions that differ only in the order of independent moves are one
    #[arg(long)]
    pub(crate) up_to_order: bool,
    /// Twisty: write each as a scramble
    #[arg(long)]
    pub(crate) scrambles: bool,
    /// Make no start twice
    #[arg(long)]
    pub(crate) distinct: bool,
    /// Make only cases that have no solution
    #[arg(long)]
    pub(crate) unsolvable: bool,
    #[command(flatten)]
    pub(crate) limits: Limits,
}

#[derive(Args)]
pub(crate) struct Verify {
    #[command(flatten)]
    pub(crate) puzzle: PuzzleArgs,
    /// Records as JSON Lines; - is standard input
    #[arg(default_value = "-")]
    pub(crate) file: PathBuf,
    /// Also solve each case again, and compare
    #[arg(long)]
    pub(crate) optimal: bool,
    #[command(flatten)]
    pub(crate) limits: Limits,
}

#[derive(Args)]
pub(crate) struct Merge {
    /// The outputs of all shards, in any order, each with its .run file beside it; or those of all parts
    #[arg(value_name = "FILE", required = true)]
    pub(crate) files: Vec<PathBuf>,
}

#[derive(Subcommand)]
pub(crate) enum Tables {
    /// Build the strongest tables worth having within --memory, ahead of time
    #[command(after_help = examples::TABLES)]
    Build(Box<BuildTables>),
    /// List the tables and their sizes
    List,
    /// Read every table in full, and fail if one is damaged
    Check,
    /// Delete the tables, and no other file
    Remove {
        /// Delete only those of this puzzle, whatever their goal or rules
        #[arg(value_parser = puzzle::NameParser, hide_possible_values = true)]
        puzzle: Option<PuzzleName>,
    },
}

#[derive(Args)]
pub(crate) struct BuildTables {
    #[command(flatten)]
    pub(crate) puzzle: PuzzleArgs,
    #[command(flatten)]
    pub(crate) limits: Limits,
}
