//! What `-h` leaves to `--help`.

use clap::{Arg, Command};

/// The flags that most people need, of the commands that search.
const COMMON: [&str; 22] = [
    "all",
    "count",
    "distinct",
    "file",
    "format",
    "goal",
    "length",
    "max-length",
    "memory",
    "moves",
    "output",
    "optimal",
    "quick",
    "resume",
    "scrambles",
    "seed",
    "show",
    "size",
    "svg",
    "timeout",
    "to-goal",
    "unique",
];

pub(super) fn shortened(command: Command) -> Command {
    if command.get_arguments().all(|argument| argument.get_id() != "goal") {
        return command.mut_subcommands(shortened);
    }
    let is_rare = |argument: &Arg| argument.get_long().is_some_and(|flag| !COMMON.contains(&flag));
    let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    command
        .mut_args(|argument| if is_rare(&argument) { argument.hide_short_help(true) } else { argument })
        .after_help(format!("{examples}\n\n--help lists every flag."))
        .after_long_help(examples)
}
