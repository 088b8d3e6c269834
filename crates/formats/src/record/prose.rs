//! Records for people.

use std::io::Write;

use fewest_space::{Ending, Length, Limit, Outcome, Part, Wanted};

use super::{Origin, Searched, Stats, Status};
use crate::picture::Palette;
use crate::text::{counted, grouped, printable};
use crate::units::spell_duration;
use crate::{Fault, Measure};

/// Why a search stopped, and what it had proved by then.
pub fn limit_reason(limit: Limit, lower_bound: Length, measure: Measure) -> String {
    let cause = match limit {
        Limit::Time => "Time ran out",
        Limit::Memory => "Memory ran out",
        Limit::Length => "The search went as deep as allowed",
        Limit::Disk => "The scratch folder ran out of room, or could not be used",
        Limit::Share => "This part has done its share of a step",
    };
    format!("{cause}; no solution is shorter than {}.", measure.of(lower_bound))
}

/// Why a case lacks its length, or the answer to another question, if it does.
pub(super) fn reason(searched: &Searched<'_>) -> Option<String> {
    let (limit, lower_bound) = match searched.outcome {
        Outcome::Stopped { limit, lower_bound } => (limit, lower_bound),
        Outcome::Unsolvable(proof) => return Some(format!("{proof}{}", advice(searched))),
        Outcome::Solved { .. } => {
            let cause = match (searched.unanswered()?, searched.ending()) {
                (Limit::Time, Ending::Interrupted) => "the search was interrupted".into(),
                (limit, _) => format!("{} ran out", limit.name()),
            };
            return Some(format!(
                "The length is proved, but {cause} before the count or the hints were whole."
            ));
        }
    };
    let least = searched.puzzle.measure().of(lower_bound);
    Some(match searched.ending() {
        Ending::Interrupted if limit == Limit::Time => {
            format!("The search was interrupted; no solution is shorter than {least}.")
        }
        Ending::Limit | Ending::Interrupted => limit_reason(limit, lower_bound, searched.puzzle.measure()),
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
pub(super) fn advice(searched: &Searched<'_>) -> String {
    searched.puzzle.unsolvable_advice(searched.case).map_or_else(String::new, |advice| format!(" {advice}"))
}

/// The answers to the other questions, each as a phrase.
fn other_answers(searched: &Searched<'_>) -> Vec<String> {
    let Some(findings) = &searched.findings else { return Vec::new() };
    let hints = searched.hints.as_ref().map(|hints| {
        let left = |(name, left): &(String, Option<Length>)| {
            left.map_or_else(|| format!("{name} no way"), |left| format!("{name} {left}"))
        };
        format!("left after each first move: {}", hints.iter().map(left).collect::<Vec<_>>().join(", "))
    });
    let Wanted { extra, up_to_order } = findings.counted;
    let count = findings.solutions.as_ref().map(|count| {
        let longer = |extra| format!("{} at most {extra} above the shortest", counted(count, "solution"));
        extra.map_or_else(|| counted(count, "shortest solution"), longer)
            + if up_to_order { ", up to order" } else { "" }
    });
    [count, hints, findings.unanswered.and_then(|_| reason(searched))].into_iter().flatten().collect()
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
pub(super) fn headline(searched: &Searched<'_>) -> String {
    match (&searched.outcome, searched.best()) {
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
            format!("not solved: at least {}", searched.puzzle.measure().of(*lower_bound))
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
pub(super) fn write_line(origin: Origin<'_>, result: Result<&Searched<'_>, &Fault>, out: &mut Vec<u8>) {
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
    let _ = match searched.outcome {
        Outcome::Solved { length: 0, .. } => write!(out, "   0 moves"),
        Outcome::Solved { length, moves: Some(ref moves) } if length as usize != moves.len() => {
            write!(out, "cost {length:>5}  ")
        }
        Outcome::Solved { length: 1, .. } => write!(out, "   1 move   "),
        Outcome::Solved { length, .. } => write!(out, "{length:>4} moves  "),
        Outcome::Unsolvable(proof) => write!(out, "{status:>10}  {proof}{}", advice(searched)),
        Outcome::Stopped { .. } => {
            let best = searched
                .best()
                .map(|best| format!(" The best found has {}: ", amount(best.length, best.moves.len())));
            write!(out, "{status:>10}  {}{}", reason(searched).unwrap_or_default(), best.unwrap_or_default())
        }
    };
    searched.write_moves(out);
    other_answers(searched).iter().for_each(|answer| out.extend(format!("  ({answer})").bytes()));
    if let Some(stats) = searched.stats {
        out.extend(format!("  ({})", cost(stats)).bytes());
    }
    out.push(b'\n');
}

/// Appends the answer to a single case: its start and goal or, with a palette, every step, and then the result.
pub fn write_answer(id: Option<&str>, searched: &Searched<'_>, steps: Option<Palette>, out: &mut Vec<u8>) {
    let Searched { puzzle, case, ref outcome, stats, .. } = *searched;
    if let Some(id) = id {
        let _ = writeln!(out, "{}", printable(id));
    }
    let drawing = match steps.and_then(|palette| searched.draw_steps(palette)) {
        Some((drawing, 0)) => drawing,
        Some((drawing, rest)) => format!("{drawing}\n...and {} more\n", counted(rest, "move")),
        None => puzzle.draw_case(case),
    };
    let legend = puzzle.legend().map(|legend| format!("{legend}\n")).unwrap_or_default();
    let _ = match *outcome {
        Outcome::Solved { length: 0, .. } => write!(out, "{drawing}\n0 moves: the start is the goal."),
        Outcome::Solved { .. } => write!(out, "{drawing}\n{legend}{}: ", headline(searched)),
        Outcome::Unsolvable(proof) => {
            write!(out, "{drawing}\nProved unsolvable. {proof}{}", advice(searched))
        }
        Outcome::Stopped { .. } => {
            let stopped = if searched.status() == Status::Limit { "Stopped at a limit. " } else { "" };

            let best = searched.best().map(|_| format!("\n{legend}{}: ", headline(searched)));
            write!(
                out,
                "{drawing}\n{stopped}{}{}",
                reason(searched).unwrap_or_default(),
                best.unwrap_or_default()
            )
        }
    };
    searched.write_moves(out);
    out.push(b'\n');
    other_answers(searched).iter().for_each(|answer| _ = writeln!(out, "{answer}"));
    if let Some(stats) = stats {
        let _ = writeln!(out, "{}", cost(stats));
    }
}
