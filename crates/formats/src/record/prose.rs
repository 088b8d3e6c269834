//! Records for people.

use std::io::Write;

use fewest_space::{Limit, Outcome};

use super::{Origin, Searched, Stats, Status};
use crate::picture::Palette;
use crate::text::{counted, grouped, printable};
use crate::units::spell_duration;
use crate::{Fault, Spelling};

/// Why a search stopped, and what it had proved by then.
pub fn limit_reason(limit: Limit, lower_bound: u32) -> String {
    let cause = match limit {
        Limit::Time => "Time ran out",
        Limit::Memory => "Memory ran out",
        Limit::Length => "The search went as deep as allowed",
    };
    format!("{cause}; no solution is shorter than {}.", counted(lower_bound, "move"))
}

/// An outcome in a few words.
pub fn headline<M>(outcome: &Outcome<M>) -> String {
    match *outcome {
        Outcome::Solved { length, .. } => format!("{}, the fewest possible", counted(length, "move")),
        Outcome::Unsolvable(_) => "unsolvable".into(),
        Outcome::Stopped { lower_bound, .. } => {
            format!("not solved: at least {}", counted(lower_bound, "move"))
        }
    }
}

pub(super) fn sentence(fault: &Fault) -> String {
    let mut text = format!("{fault}.");
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}

fn cost(Stats { algorithm, counters, elapsed }: Stats) -> String {
    let (expanded, generated) = (grouped(counters.expanded), grouped(counters.generated));
    format!("{algorithm}: {expanded} expanded, {generated} generated, {}", spell_duration(elapsed))
}

/// Appends one line of a batch: the case's name, the result, and the moves or the reason.
pub(super) fn write_line<P: Spelling>(
    puzzle: &P,
    origin: Origin<'_>,
    result: Result<Searched<'_, P>, &Fault>,
    out: &mut Vec<u8>,
) {
    const NAME_WIDTH: usize = 14;
    if let Some(file) = origin.file {
        out.extend(printable(file).bytes().chain(*b": "));
    }
    let start = out.len();
    match (origin.id, origin.line) {
        (Some(id), _) => out.extend(printable(id).bytes()),
        (None, Some(line)) => out.extend("line ".bytes().chain(itoa::Buffer::new().format(line).bytes())),
        (None, None) => {}
    }
    let width = std::str::from_utf8(&out[start..]).map_or(0, crate::text::width);
    out.resize(out.len() + NAME_WIDTH.saturating_sub(width) + 1, b' ');
    let searched = match result {
        Ok(searched) => searched,
        Err(fault) => return drop(writeln!(out, "{:>10}  {}", Status::Invalid.name(), sentence(fault))),
    };
    let status = Status::of(searched.outcome).name();
    let _ = match *searched.outcome {
        Outcome::Solved { length: 0, .. } => write!(out, "   0 moves"),
        Outcome::Solved { length: 1, .. } => write!(out, "   1 move   "),
        Outcome::Solved { length, .. } => write!(out, "{length:>4} moves  "),
        Outcome::Unsolvable(proof) => write!(out, "{status:>10}  {proof}"),
        Outcome::Stopped { limit, lower_bound } => {
            write!(out, "{status:>10}  {}", limit_reason(limit, lower_bound))
        }
    };
    puzzle.write_moves(searched.outcome.moves().unwrap_or_default(), out);
    if let Some(stats) = searched.stats {
        out.extend(format!("  ({})", cost(stats)).bytes());
    }
    out.push(b'\n');
}

/// Appends the answer to a single case: its start and goal or, with a palette, every step, and then the result.
pub fn write_answer<P: Spelling>(
    puzzle: &P,
    id: Option<&str>,
    searched: Searched<'_, P>,
    steps: Option<Palette>,
    out: &mut Vec<u8>,
) {
    let Searched { case, outcome, stats } = searched;
    if let Some(id) = id {
        let _ = writeln!(out, "{}", printable(id));
    }
    let drawing = match steps.zip(outcome.moves()) {
        Some((palette, moves)) => puzzle.draw_steps(case, moves, palette),
        None => puzzle.draw_case(case),
    };
    let _ = match *outcome {
        Outcome::Solved { length: 0, .. } => write!(out, "{drawing}\n0 moves: the start is the goal."),
        Outcome::Solved { .. } => write!(
            out,
            "{drawing}\n{}{}: ",
            puzzle.legend().map(|legend| format!("{legend}\n")).unwrap_or_default(),
            headline(outcome)
        ),
        Outcome::Unsolvable(proof) => write!(out, "{drawing}\nProved unsolvable. {proof}"),
        Outcome::Stopped { limit, lower_bound } => {
            write!(out, "{drawing}\nStopped at a limit. {}", limit_reason(limit, lower_bound))
        }
    };
    puzzle.write_moves(outcome.moves().unwrap_or_default(), out);
    out.push(b'\n');
    if let Some(stats) = stats {
        let _ = writeln!(out, "{}", cost(stats));
    }
}
