//! Chooses the searches for a case, from what the case can do. Nothing else chooses.

use std::fmt;

use smallvec::SmallVec;

use crate::Algorithm;

/// A search of fewer positions than this costs less than a proof may.
const DEAR_POSITIONS: u64 = 1 << 20;
/// The states of a first try, which ends easy cases before anything is derived for a race or for a proof.
const STATES_BEFORE_RACE: u64 = 1 << 12;
const STATES_BEFORE_PROOF: u64 = 1 << 16;

/// What a case offers. Where an offer is missing, the `Err` says why, for a user who asks for it.
#[derive(Clone, Copy, Debug)]
pub struct Capabilities {
    /// At least the positions that the start reaches, or `u64::MAX`.
    pub positions: u64,
    /// The memory that a search takes for each state, roughly.
    pub state_bytes: u64,
    /// Whether moves can be listed backwards from the goals.
    pub is_reversible: bool,
    /// Whether moves differ in cost, which only A* and IDA* allow for.
    pub has_costs: bool,
    /// A table of all distances to the goal.
    pub table: Result<TableOffer, &'static str>,
    /// An admissible heuristic.
    pub heuristic: Result<HeuristicOffer, &'static str>,
    /// What is known, or can be, without a search.
    pub solvability: Solvability,
}

/// What a table of all distances costs.
#[derive(Clone, Copy, Debug)]
pub struct TableOffer {
    /// The memory of its build.
    pub bytes: u64,
    /// The time of its build, in states expanded.
    pub price: u64,
    /// What a case costs without it, where that is known before any is searched.
    pub case_cost: Option<u64>,
}

/// Where a heuristic helps.
#[derive(Clone, Copy, Debug)]
pub struct HeuristicOffer {
    /// Up to this many positions, breadth-first search is the faster.
    pub needed_above: u64,
    /// Whether it values a state afresh so quickly that A* is worth a trial.
    pub serves_a_star: bool,
}

/// Whether a case is known to have a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solvability {
    /// It has one, so IDA* will end.
    Solvable,
    /// A proof may rule it out, after some work that the cases of one goal share.
    Provable {
        /// Whether that work is done.
        is_ready: bool,
    },
    /// Only a search can tell.
    Unknown,
}

/// A search that keeps its states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Search {
    /// Breadth-first from the start.
    Bfs,
    /// Breadth-first from both ends.
    Bidirectional,
    /// A look-up in a table of all distances, which is built first if need be.
    Table,
    /// A*.
    AStar,
    /// A* without a heuristic.
    Dijkstra,
}

impl From<Search> for Algorithm {
    fn from(search: Search) -> Self {
        match search {
            Search::Bfs => Self::Bfs,
            Search::Bidirectional => Self::Bidirectional,
            Search::Table => Self::Table,
            Search::AStar | Search::Dijkstra => Self::AStar,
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
    Run(Search),
    Ida,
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
}

/// What a plan may count on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Means {
    pub(crate) memory: u64,
    /// The states that cases with this goal have expanded, or plainly will.
    pub(crate) demand: u64,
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

pub(crate) fn plan(can: &Capabilities, algorithm: Algorithm, means: Means) -> Result<Plan, Unsupported> {
    let blind = match can {
        Capabilities { has_costs: true, .. } => Search::Dijkstra,
        Capabilities { is_reversible: true, .. } => Search::Bidirectional,
        _ => Search::Bfs,
    };
    let refuse = |reason| Unsupported { algorithm, reason, instead: blind.into() };
    let asked = match algorithm {
        Algorithm::Auto => return Ok(choose(can, blind, means)),
        Algorithm::Bfs | Algorithm::Bidirectional | Algorithm::Table if can.has_costs => {
            return Err(refuse("its moves differ in cost"));
        }
        Algorithm::Baseline | Algorithm::Bfs => Stage::Run(Search::Bfs),
        Algorithm::Bidirectional if can.is_reversible => Stage::Run(Search::Bidirectional),
        Algorithm::Bidirectional => return Err(refuse("its moves cannot be listed backwards")),
        Algorithm::Table => can.table.map(|_| Stage::Run(Search::Table)).map_err(refuse)?,
        Algorithm::Ida => can.heuristic.map(|_| Stage::Ida).map_err(refuse)?,
        Algorithm::AStar => Stage::Run(if can.heuristic.is_ok() { Search::AStar } else { Search::Dijkstra }),
    };
    let is_dear = asked == Stage::Ida || can.positions > DEAR_POSITIONS;
    let proof = (is_dear && matches!(can.solvability, Solvability::Provable { .. })).then_some(Stage::Prove);
    Ok(Plan { stages: proof.into_iter().chain([asked]).collect(), reason: "it was asked for" })
}

fn choose(can: &Capabilities, blind: Search, means: Means) -> Plan {
    let is_provable = matches!(can.solvability, Solvability::Provable { .. });
    let is_solvable = can.solvability == Solvability::Solvable;
    let plan = |stages: &[Option<Stage>], reason| Plan {
        stages: stages.iter().flatten().copied().collect(),
        reason,
    };
    match can.heuristic.ok().filter(|heuristic| can.positions > heuristic.needed_above) {
        Some(_) if is_solvable => {
            plan(&[Some(Stage::Ida)], "the space is large, and the case has a solution")
        }
        Some(HeuristicOffer { serves_a_star, .. }) => {
            // A heuristic that is derived has a price, as a proof has, and an easy case should pay neither.
            let first = if serves_a_star && !is_provable { Search::AStar } else { blind };
            let first = Stage::Try(first, STATES_BEFORE_RACE);
            let race = Stage::Race { blind, with_a_star: serves_a_star };
            plan(
                &[Some(first), is_provable.then_some(Stage::Prove), Some(race)],
                "the space is large, and only a trial tells which search suits it",
            )
        }
        None => {
            let has_paid = can.table.is_ok_and(|table| {
                !can.has_costs && table.bytes <= means.memory / 4 && pays(means.demand, table.price)
            });
            let proves = is_provable && can.positions > DEAR_POSITIONS;
            let tries = proves && can.solvability == Solvability::Provable { is_ready: false };
            let stages = [
                has_paid.then_some(Stage::TableInTime),
                tries.then_some(Stage::Try(blind, STATES_BEFORE_PROOF)),
                proves.then_some(Stage::Prove),
                Some(Stage::Run(blind)),
                (can.heuristic.is_ok() && is_solvable).then_some(Stage::Ida),
            ];
            plan(
                &stages,
                match can.heuristic {
                    _ if has_paid => "the cases of this goal have paid for its table",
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
                Stage::Ida => write!(out, "ida"),
                Stage::Race { blind, with_a_star: false } => write!(out, "ida and {} in turns", name(blind)),
                Stage::Race { blind: Search::Dijkstra, with_a_star: true } => {
                    write!(out, "astar and ida in turns")
                }
                Stage::Race { blind, with_a_star: true } => {
                    write!(out, "astar, ida and {} in turns", name(blind))
                }
            }?;
        }
        write!(out, ", since {}", self.reason)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_case_gets_its_plan() {
        use Algorithm::{AStar, Auto, Bidirectional, Ida, Table};
        let table = Ok(TableOffer { bytes: 1000, price: 500, case_cost: None });
        let heuristic = |needed_above, serves_a_star| Ok(HeuristicOffer { needed_above, serves_a_star });
        let plain = Capabilities {
            has_costs: false,
            positions: 1 << 24,
            state_bytes: 8,
            is_reversible: true,
            table,
            heuristic: Err("none"),
            solvability: Solvability::Unknown,
        };
        let one_way = Capabilities { is_reversible: false, table: Err("no rank"), ..plain };
        let small = Capabilities {
            heuristic: heuristic(1 << 30, false),
            solvability: Solvability::Solvable,
            ..plain
        };
        let large = Capabilities { positions: 1 << 40, ..small };
        let provable =
            |is_ready, can| Capabilities { solvability: Solvability::Provable { is_ready }, ..can };
        let guided = Capabilities { heuristic: heuristic(0, true), ..one_way };
        let proof = "a proof that there is no solution";
        for (can, algorithm, memory, demand, wanted) in [
            (plain, Auto, 4000, 499, "bidirectional"),
            (plain, Auto, 4000, 500, "table, else bidirectional"),
            (plain, Auto, 3999, 500, "bidirectional"),
            (one_way, Auto, 4000, 500, "bfs"),
            (small, Auto, 4000, 0, "bidirectional, else ida"),
            (large, Auto, 4000, 500, "ida"),
            (provable(true, small), Auto, 0, 0, "PROOF, else bidirectional"),
            (
                provable(false, small),
                Auto,
                0,
                0,
                "bidirectional up to 65536 states, else PROOF, else bidirectional",
            ),
            (
                provable(true, large),
                Auto,
                0,
                0,
                "bidirectional up to 4096 states, else PROOF, else ida and bidirectional in turns",
            ),
            (provable(false, small), Ida, 0, 0, "PROOF, else ida"),
            (guided, Auto, 0, 0, "astar up to 4096 states, else astar, ida and bfs in turns"),
            (guided, AStar, 0, 0, "astar"),
            (plain, Ida, 0, 0, "refused: none"),
            (one_way, Table, 0, 0, "refused: no rank"),
            (one_way, Bidirectional, 0, 0, "refused: its moves cannot be listed backwards"),
        ] {
            let found = plan(&can, algorithm, Means { memory, demand });
            let found =
                found.map_or_else(|error| format!("refused: {}", error.reason), |plan| plan.to_string());
            assert_eq!(found.split(", since").next().unwrap().replace(proof, "PROOF"), wanted);
        }
    }
}
