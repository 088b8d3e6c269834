//! Records for people.

use std::io::Write;

use fewest_space::{Ending, Length, Limit, Outcome, Part};

use super::{Origin, Searched, Stats, Status};
use crate::picture::Palette;
use crate::text::{counted, grouped, printable};
use crate::units::spell_duration;
use crate::{Fault, Measure, Spelling};

/// Why a search stopped, and what it had proved by then.
pub fn limit_reason(limit: Limit, lower_bound: Length, measure: Measure) -> String {
    let cause = match limit {
        Limit::Time => "Time ran out",
        Limit::Memory => "Memory ran out",
        Limit::Length => "The search went as deep as allowed",
    };
    format!("{cause}; no solution is shorter than {}.", measure.of(lower_bound))
}

/// Why a case lacks its length, or the answer to another question, if it does.
pub fn reason<P: Spelling>(puzzle: &P, searched: &Searched<'_, P>) -> Option<String> {
    let Outcome::Stopped { limit, lower_bound } = *searched.outcome else {
        let cause = match (searched.findings?.unanswered?, searched.findings?.ending) {
            (Limit::Time, Ending::Interrupted) => "the search was interrupted".into(),
            (limit, _) => format!("{} ran out", limit.name()),
        };
        return Some(format!("The length is proved, but {cause} before the count or the hints were whole."));
    };
    let least = puzzle.measure().of(lower_bound);
    Some(match searched.findings.map_or(Ending::Limit, |findings| findings.ending) {
        Ending::Interrupted if limit == Limit::Time => {
            format!("The search was interrupted; no solution is shorter than {least}.")
        }
        Ending::Limit | Ending::Interrupted => limit_reason(limit, lower_bound, puzzle.measure()),
        Ending::Bounded => format!("No solution is shorter than {least}."),
        Ending::Part(part) if lower_bound == Part::NO_SOLUTION => {
            format!("Part {part} holds no solution; merge all parts for the answer.")
        }
        Ending::Part(part) => {
            format!("Part {part} holds no solution shorter than {least}; merge all parts for the answer.")
        }
    })
}

/// What follows the proof that a case is unsolvable, which is mostly nothing.
pub(super) fn advice<P: Spelling>(puzzle: &P, case: &P::Case) -> String {
    puzzle.unsolvable_advice(case).map_or_else(String::new, |advice| format!(" {advice}"))
}

/// Each first move by its name, with the length after it or -1.
pub fn named_hints<P: Spelling>(
    puzzle: &P,
    case: &P::Case,
    hints: &[(P::Move, Option<Length>)],
) -> Vec<(String, i128)> {
    let name = |step| puzzle.move_names(case, std::slice::from_ref(step)).concat();
    hints.iter().map(|(step, left)| (name(step), left.map_or(-1, i128::from))).collect()
}

/// The answers to the other questions, each as a phrase.
fn other_answers<P: Spelling>(puzzle: &P, searched: &Searched<'_, P>) -> Vec<String> {
    let Some(findings) = searched.findings else { return Vec::new() };
    let hints = findings.hints.as_ref().map(|hints| {
        let left = |(name, left): &(String, i128)| {
            if *left < 0 { format!("{name} no way") } else { format!("{name} {left}") }
        };
        format!(
            "left after each first move: {}",
            named_hints(puzzle, searched.case, hints).iter().map(left).collect::<Vec<_>>().join(", ")
        )
    });
    let count = findings.solutions.as_ref().map(|count| counted(count, "shortest solution"));
    [count, hints, findings.unanswered.and_then(|_| reason(puzzle, searched))].into_iter().flatten().collect()
}

/// A length in words, which names moves only where it counts them.
fn amount(length: Length, moves: usize) -> String {
    if length as usize == moves {
        counted(length, "move")
    } else {
        format!("{} that cost {}", counted(moves, "move"), grouped(length))
    }
}

/// A result in a few words.
pub fn headline<P: Spelling>(puzzle: &P, searched: &Searched<'_, P>) -> String {
    match (searched.outcome, searched.best()) {
        (Outcome::Solved { length, moves: Some(moves) }, _) if *length as usize != moves.len() => {
            format!("{}, the least possible", amount(*length, moves.len()))
        }
        (Outcome::Solved { length, .. }, _) => format!("{}, the fewest possible", counted(length, "move")),
        (Outcome::Unsolvable(_), _) => "unsolvable".into(),
        (Outcome::Stopped { .. }, best) if searched.status() == Status::Part => best
            .map_or("one part of a search".into(), |best| {
                format!("{}, not proved shortest", amount(best.length, best.moves.len()))
            }),
        (Outcome::Stopped { lower_bound, .. }, Some(best)) => format!(
            "{}, not proved shortest (at least {})",
            amount(best.length, best.moves.len()),
            grouped(lower_bound)
        ),
        (Outcome::Stopped { lower_bound, .. }, None) => {
            format!("not solved: at least {}", puzzle.measure().of(*lower_bound))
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

fn cost(Stats { algorithm, heuristic, counters, elapsed }: Stats) -> String {
    let algorithm = heuristic.map_or(algorithm.into(), |heuristic| format!("{algorithm} with {heuristic}"));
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
    let status = searched.status().name();
    let _ = match *searched.outcome {
        Outcome::Solved { length: 0, .. } => write!(out, "   0 moves"),
        Outcome::Solved { length, moves: Some(ref moves) } if length as usize != moves.len() => {
            write!(out, "cost {length:>5}  ")
        }
        Outcome::Solved { length: 1, .. } => write!(out, "   1 move   "),
        Outcome::Solved { length, .. } => write!(out, "{length:>4} moves  "),
        Outcome::Unsolvable(proof) => write!(out, "{status:>10}  {proof}{}", advice(puzzle, searched.case)),
        Outcome::Stopped { .. } => {
            let best = searched
                .best()
                .map(|best| format!(" The best found has {}: ", amount(best.length, best.moves.len())));
            write!(
                out,
                "{status:>10}  {}{}",
                reason(puzzle, &searched).unwrap_or_default(),
                best.unwrap_or_default()
            )
        }
    };
    puzzle.write_moves(searched.case, searched.moves().unwrap_or_default(), out);
    other_answers(puzzle, &searched).iter().for_each(|answer| out.extend(format!("  ({answer})").bytes()));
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
    let Searched { case, outcome, stats, .. } = searched;
    if let Some(id) = id {
        let _ = writeln!(out, "{}", printable(id));
    }
    let drawing = match steps.zip(searched.moves()) {
        Some((palette, moves)) => {
            let drawn = drawn_moves(puzzle, case, moves);
            let rest = (drawn.len() < moves.len())
                .then(|| format!("\n...and {} more\n", counted(moves.len() - drawn.len(), "move")));
            puzzle.draw_steps(case, drawn, palette) + &rest.unwrap_or_default()
        }
        None => puzzle.draw_case(case),
    };
    let legend = puzzle.legend().map(|legend| format!("{legend}\n")).unwrap_or_default();
    let _ = match *outcome {
        Outcome::Solved { length: 0, .. } => write!(out, "{drawing}\n0 moves: the start is the goal."),
        Outcome::Solved { .. } => write!(out, "{drawing}\n{legend}{}: ", headline(puzzle, &searched)),
        Outcome::Unsolvable(proof) => {
            write!(out, "{drawing}\nProved unsolvable. {proof}{}", advice(puzzle, case))
        }
        Outcome::Stopped { .. } => {
            let stopped = if searched.status() == Status::Limit { "Stopped at a limit. " } else { "" };

            let best = searched.best().map(|_| format!("\n{legend}{}: ", headline(puzzle, &searched)));
            write!(
                out,
                "{drawing}\n{stopped}{}{}",
                reason(puzzle, &searched).unwrap_or_default(),
                best.unwrap_or_default()
            )
        }
    };
    puzzle.write_moves(case, searched.moves().unwrap_or_default(), out);
    out.push(b'\n');
    other_answers(puzzle, &searched).iter().for_each(|answer| _ = writeln!(out, "{answer}"));
    if let Some(stats) = stats {
        let _ = writeln!(out, "{}", cost(stats));
    }
}

/// As many of the first moves as can be drawn in a few megabytes.
pub fn drawn_moves<'a, P: Spelling>(puzzle: &P, case: &P::Case, moves: &'a [P::Move]) -> &'a [P::Move] {
    const MOST_BYTES: usize = 4 << 20;
    let mut start = Vec::new();
    puzzle.write_start(case, &mut start);
    &moves[..moves.len().min(MOST_BYTES / (start.len() + 64))]
}
