//! Chooses the searches for a case, from what the case can do. Nothing else chooses.

use std::fmt;
use std::time::Duration;

use smallvec::SmallVec;

use crate::{Algorithm, Blind, HeuristicOffer, Problem, Solvability, TableOffer, Trial};

/// A search of fewer positions than this costs less than a proof may.
const DEAR_POSITIONS: u64 = 1 << 20;
/// The states of a first try, which ends easy cases before anything is derived for a race or for a proof.
const STATES_BEFORE_RACE: u64 = 1 << 12;
const STATES_BEFORE_PROOF: u64 = 1 << 16;

/// Where any solution is a shortest one, a blind search of so many states and beams of about its time take turns.
const GUESSES: [(u64, Duration); 2] =
    [(1 << 18, Duration::from_millis(50)), (1 << 23, Duration::from_secs(2))];

/// One hard case speaks for a batch of at least and at most this many.
const FEWEST_SHARING: u64 = 4;
const MOST_SHARING: u64 = 16;

/// A search that keeps its states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Search {
    Blind(Blind),
    /// A look-up in a table of all distances, which is built first if need be.
    Table,
    AStar,
}

impl From<Search> for Algorithm {
    fn from(search: Search) -> Self {
        match search {
            Search::Blind(Blind::Bfs) => Self::Bfs,
            Search::Blind(Blind::Bidirectional) => Self::Bidirectional,
            Search::Table => Self::Table,
            Search::AStar | Search::Blind(Blind::Dijkstra) => Self::AStar,
        }
    }
}

/// One step of a [`Plan`]. The next follows if this one runs out of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// A search of at most this many states.
    Try(Search, u64),
    /// The proof that there is no solution, if it holds.
    Prove,
    /// The table, if it is ready within half of the time.
    TableInTime,
    /// Beams for this long, whose solution would need no proof.
    Guess(Duration),
    Run(Search),
    /// A breadth-first search that has the scratch folder.
    OnDisk(Blind),
    Ida,
    /// A blind search and A*, in turns.
    Duel(Search),
    /// IDA*, a blind search and perhaps A*, in turns.
    Race {
        blind: Search,
        with_a_star: bool,
    },
}

/// The stages of one case. It displays as a sentence.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub(crate) stages: SmallVec<[Stage; 5]>,
    reason: &'static str,
    derived: Option<&'static str>,
}

impl Plan {
    /// A scratch folder asks for a breadth-first search, unless IDA* is known to serve without memory.
    pub(crate) fn prefer_disk(&mut self, best: Blind) {
        for stage in self.stages.iter_mut().filter(|_| best != Blind::Dijkstra) {
            match *stage {
                Stage::Run(Search::Blind(blind @ (Blind::Bfs | Blind::Bidirectional))) => {
                    *stage = Stage::OnDisk(blind)
                }
                Stage::Duel(_) | Stage::Race { .. } => {
                    (*stage, self.reason) = (Stage::OnDisk(best), "a scratch folder is given")
                }
                _ => {}
            }
        }
    }
}

/// What a plan may count on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Means {
    pub(crate) memory: u64,
    /// The states that cases with this goal have expanded, or plainly will.
    pub(crate) demand: u64,
    /// The cases that are still to come.
    pub(crate) coming: u64,
}

/// The chosen algorithm cannot serve the puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unsupported {
    /// The algorithm chosen.
    pub algorithm: Algorithm,
    /// Why it cannot serve.
    pub reason: &'static str,
    /// One that can.
    pub instead: Algorithm,
}

impl std::fmt::Display for Unsupported {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { algorithm, reason, instead } = self;
        write!(out, "the algorithm {algorithm} cannot serve this puzzle: {reason}; use {instead}")
    }
}

impl std::error::Error for Unsupported {}

/// The one rule for when a table pays: what it saves of `work` by dividing that by `gain`, less its `price`.
///
/// Nobody knows what searches will cost, so this is the rule of ski rental: buy once the rent, paid or plainly
/// coming, is as much as the price. Costs are in nodes, so the choice does not depend on the clock.
pub(crate) fn saving(work: f64, gain: f64, price: f64) -> Option<f64> {
    Some(work - work / gain - price).filter(|&saving| saving >= 0.0)
}

/// Whether `work` has paid for something that leaves next to none of it.
pub fn pays(work: u64, price: u64) -> bool {
    saving(work as f64, f64::INFINITY, price as f64).is_some()
}

pub(crate) fn plan<M>(can: &Problem<'_, M>, algorithm: Algorithm, means: Means) -> Result<Plan, Unsupported> {
    let blind = Search::Blind(can.best_blind);
    let refuse = |reason| Unsupported { algorithm, reason, instead: blind.into() };
    let asked = match (algorithm, can.best_blind) {
        (Algorithm::Auto, _) => return Ok(choose(can, blind, means)),
        (Algorithm::Bfs | Algorithm::Bidirectional | Algorithm::Table, Blind::Dijkstra) => {
            return Err(refuse("its moves differ in cost"));
        }
        (Algorithm::Baseline | Algorithm::Bfs, _) => Stage::Run(Search::Blind(Blind::Bfs)),
        (Algorithm::Bidirectional, Blind::Bidirectional) => Stage::Run(blind),
        (Algorithm::Bidirectional, _) => return Err(refuse("its moves cannot be listed backwards")),
        (Algorithm::Table, _) => {
            can.table.as_ref().map(|_| Stage::Run(Search::Table)).map_err(|why| refuse(why))?
        }
        (Algorithm::Ida, _) => can.heuristic.as_ref().map(|_| Stage::Ida).map_err(|why| refuse(why))?,
        (Algorithm::AStar, _) => Stage::Run(match can.heuristic {
            Ok(HeuristicOffer { a_star: Some(_), .. }) => Search::AStar,
            _ => Search::Blind(Blind::Dijkstra),
        }),
    };
    let is_dear = asked == Stage::Ida || can.positions > DEAR_POSITIONS;
    let proof = (is_dear && matches!(can.solvability, Solvability::Provable { .. })).then_some(Stage::Prove);
    Ok(Plan {
        stages: proof.into_iter().chain([asked]).collect(),
        reason: "it was asked for",
        derived: can.derived,
    })
}

fn choose<M>(can: &Problem<'_, M>, blind: Search, means: Means) -> Plan {
    let is_provable = matches!(can.solvability, Solvability::Provable { .. });
    let is_solvable = matches!(can.solvability, Solvability::Solvable);
    let plan = |stages: &[Option<Stage>], reason| Plan {
        stages: stages.iter().flatten().copied().collect(),
        reason,
        derived: can.derived,
    };
    let table = can.table.as_ref().ok().map(|TableOffer { cost, .. }| cost).filter(|cost| {
        (cost.allows_costs || can.best_blind != Blind::Dijkstra) && cost.bytes <= means.memory / 4
    });
    let has_paid = table.is_some_and(|cost| pays(means.demand, cost.price));
    let trial = can.heuristic.as_ref().map_or(Trial::Never, |heuristic| heuristic.trial);
    // With costs even a small space needs a heuristic, until its table has paid.
    let is_tabled = has_paid && can.best_blind == Blind::Dijkstra;
    let is_large = can.heuristic.as_ref().is_ok_and(|heuristic| can.positions > heuristic.needed_above);
    match is_large && !is_tabled && trial != Trial::AfterBlind {
        true if is_solvable => plan(&[Some(Stage::Ida)], "the space is large, and the case has a solution"),
        true => {
            let races_a_star = trial == Trial::BesideIda;
            // A heuristic that is derived has a price, as a proof has, and an easy case should pay neither.
            let first = if races_a_star && !is_provable { Search::AStar } else { blind };
            let first = Stage::Try(first, STATES_BEFORE_RACE);
            let race = Stage::Race { blind, with_a_star: races_a_star };
            plan(
                &[Some(first), is_provable.then_some(Stage::Prove), Some(race)],
                "the space is large, and only a trial tells which search suits it",
            )
        }
        false => {
            // If those to come are as hard, a case that takes more than its share of the price has paid for the table.
            let share = table
                .filter(|cost| !has_paid && cost.case_cost.is_none() && means.coming >= FEWEST_SHARING)
                .map(|cost| cost.price / means.coming.min(MOST_SHARING))
                .filter(|&share| share >= STATES_BEFORE_PROOF);
            let proves = is_provable && can.positions > DEAR_POSITIONS;
            let tries = proves && matches!(can.solvability, Solvability::Provable { is_ready: false, .. });
            let guesses = can.only_length.filter(|_| can.positions > GUESSES[0].0).map(|_| GUESSES);
            let duels = is_large && trial == Trial::AfterBlind;
            let stages = [
                has_paid.then_some(Stage::TableInTime),
                tries.then_some(Stage::Try(blind, STATES_BEFORE_PROOF)),
                proves.then_some(Stage::Prove),
                guesses.map(|[first, _]| Stage::Try(blind, first.0)),
                guesses.map(|[first, _]| Stage::Guess(first.1)),
                guesses.map(|[_, second]| Stage::Try(blind, second.0)),
                guesses.map(|[_, second]| Stage::Guess(second.1)),
                share.map(|share| Stage::Try(blind, share)),
                share.map(|_| Stage::TableInTime),
                Some(if duels { Stage::Duel(blind) } else { Stage::Run(blind) }),
                (can.heuristic.is_ok() && is_solvable).then_some(Stage::Ida),
            ];
            plan(
                &stages,
                match can.heuristic {
                    _ if has_paid => "the cases of this goal have paid for its table",
                    Ok(_) if duels => "the space is large, and only a trial tells which search suits it",
                    Ok(_) => "the space is small",
                    Err(reason) => reason,
                },
            )
        }
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |search| Algorithm::from(search).name();
        for (place, stage) in self.stages.iter().enumerate() {
            out.write_str(if place == 0 { "" } else { ", else " })?;
            match *stage {
                Stage::Try(search, states) => write!(out, "{} up to {states} states", name(search)),
                Stage::Prove => write!(out, "a proof that there is no solution"),
                Stage::TableInTime => write!(out, "table"),
                Stage::Run(search) => write!(out, "{}", name(search)),
                Stage::OnDisk(blind) => write!(out, "{} in memory or on disk", name(Search::Blind(blind))),
                Stage::Ida => write!(out, "ida"),
                Stage::Guess(_) => write!(out, "beams"),
                Stage::Duel(blind) => write!(out, "{} and guided astar in turns", name(blind)),
                Stage::Race { blind, with_a_star: false } => write!(out, "ida and {} in turns", name(blind)),
                Stage::Race { blind: Search::Blind(Blind::Dijkstra), with_a_star: true } => {
                    write!(out, "astar and ida in turns")
                }
                Stage::Race { blind, with_a_star: true } => {
                    write!(out, "astar, ida and {} in turns", name(blind))
                }
            }?;
        }
        write!(out, ", since {}", self.reason)?;
        self.derived.map_or(Ok(()), |derived| write!(out, "; {derived}"))
    }
}

#[cfg(test)]
mod tests {
    use fewest_space::Outcome;

    use super::*;
    use crate::{Key, TableCost};

    type Case = Problem<'static, ()>;

    fn plain() -> Case {
        let table = TableOffer {
            key: Key::new(()),
            cost: TableCost { bytes: 1000, price: 500, ..TableCost::default() },
            look_up: Box::new(|_| Outcome::solved(Vec::new())),
        };
        let blind = Problem::new(8, Blind::Bidirectional, Box::new(|_, _| Outcome::solved(Vec::new())));
        Problem { positions: 1 << 24, table: Ok(table), heuristic: Err("none"), ..blind }
    }

    fn one_way() -> Case {
        Problem { best_blind: Blind::Bfs, table: Err("no rank"), ..plain() }
    }

    fn informed(needed_above: u64, trial: Trial, case: Case) -> Case {
        let a_star = Some(Box::new(|_: &mut crate::Job<'_>| Outcome::solved(Vec::new())) as _);
        Problem {
            heuristic: Ok(HeuristicOffer { needed_above, ida: Box::new(|_| None), a_star, trial }),
            ..case
        }
    }

    #[test]
    fn each_kind_of_case_gets_its_plan() {
        use Algorithm::{AStar, Auto, Bidirectional, Ida, Table};
        let small =
            || Problem { solvability: Solvability::Solvable, ..informed(1 << 30, Trial::Never, plain()) };
        let large = || Problem { positions: 1 << 40, ..small() };
        let provable = |is_ready, case| Problem {
            solvability: Solvability::Provable { is_ready, prove: Box::new(|_| None) },
            ..case
        };
        let guided = || informed(0, Trial::BesideIda, one_way());
        let proof = "a proof that there is no solution";
        for (case, algorithm, memory, demand, wanted) in [
            (plain(), Auto, 4000, 499, "bidirectional"),
            (plain(), Auto, 4000, 500, "table, else bidirectional"),
            (plain(), Auto, 3999, 500, "bidirectional"),
            (one_way(), Auto, 4000, 500, "bfs"),
            (small(), Auto, 4000, 0, "bidirectional, else ida"),
            (large(), Auto, 4000, 500, "ida"),
            (provable(true, small()), Auto, 0, 0, "PROOF, else bidirectional"),
            (
                provable(false, small()),
                Auto,
                0,
                0,
                "bidirectional up to 65536 states, else PROOF, else bidirectional",
            ),
            (
                provable(true, large()),
                Auto,
                0,
                0,
                "bidirectional up to 4096 states, else PROOF, else ida and bidirectional in turns",
            ),
            (provable(false, small()), Ida, 0, 0, "PROOF, else ida"),
            (guided(), Auto, 0, 0, "astar up to 4096 states, else astar, ida and bfs in turns"),
            (guided(), AStar, 0, 0, "astar"),
            (informed(0, Trial::AfterBlind, one_way()), Auto, 0, 0, "bfs and guided astar in turns"),
            (
                Problem { only_length: Some(9), ..one_way() },
                Auto,
                0,
                0,
                "bfs up to 262144 states, else beams, else bfs up to 8388608 states, else beams, else bfs",
            ),
            (plain(), Ida, 0, 0, "refused: none"),
            (one_way(), Table, 0, 0, "refused: no rank"),
            (one_way(), Bidirectional, 0, 0, "refused: its moves cannot be listed backwards"),
        ] {
            let found = plan(&case, algorithm, Means { memory, demand, coming: 0 });
            let found =
                found.map_or_else(|error| format!("refused: {}", error.reason), |plan| plan.to_string());
            assert_eq!(found.split(", since").next().unwrap().replace(proof, "PROOF"), wanted);
        }
    }
}
