//! IDA* in turns with searches that keep their states.
//!
//! None is best for every puzzle. IDA* meets a state again by every path that leads there, and never sees that
//! a space with cycles is exhausted. A* may not fit, and a weak heuristic loses to a blind search from both
//! ends. So each gets turns that grow, and the longer turns go to whichever has proved the higher bound.

use std::ops::ControlFlow::{self, Break, Continue};

use fewest_space::{Length, Limit, Outcome};

use crate::planner::Search;
use crate::{Algorithm, Blind, Ida, Job, Problem};

/// While another search has proved more, the blind one gets a state for this many nodes of IDA*.
const NODES_PER_TRAILING_STATE: u64 = 64;
/// Above this share of known children, paths meet too often for IDA* to keep up with A*.
const MOST_TRANSPOSITIONS: f64 = 0.25;
/// The nodes that IDA* gets on each thread for one of A*, until it falls behind. They take about as long.
const IDA_SHARE: f64 = 5.0;

/// In a duel, the states of the blind search's first turn, and how many take as long as a node of A*.
const FIRST_DUEL_STATES: u64 = 1 << 22;
const STATES_PER_NODE: u64 = 256;

/// A search that races IDA*.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rival {
    pub(crate) search: Search,
    /// The states of its last turn or, for A*, of all of them.
    pub(crate) states: u64,
    pub(crate) lower_bound: Length,
}

impl Rival {
    /// An A* that has had no try must first derive its heuristic, which counts as this many states of work.
    pub(crate) fn or_credited(self) -> Self {
        Self { states: if self.states == 0 { 1 << 17 } else { self.states }, ..self }
    }

    /// Searches on, and breaks unless memory runs out.
    fn finish<M>(&mut self, problem: &mut Problem<'_, M>, job: &mut Job<'_>) -> ControlFlow<Outcome<M>> {
        job.algorithm = self.search.into();
        let outcome = problem.search(self.search, job);
        let Outcome::Stopped { limit: Limit::Memory, lower_bound } = outcome else { return Break(outcome) };
        self.lower_bound = lower_bound.max(self.lower_bound);
        Continue(())
    }

    /// Searches within `states`, and breaks if that ends the case. Tells whether the search could use them.
    pub(crate) fn turn<M>(
        &mut self,
        states: u64,
        problem: &mut Problem<'_, M>,
        job: &mut Job<'_>,
    ) -> ControlFlow<Outcome<M>, bool> {
        let (asked, before) =
            (std::mem::replace(&mut job.algorithm, self.search.into()), job.counters.generated);
        job.budget.most_states = Some(states);
        let outcome = problem.search(self.search, job);
        job.budget.most_states = None;
        let Outcome::Stopped { limit: Limit::Memory, lower_bound } = outcome else { return Break(outcome) };
        self.states = states + if self.search == Search::AStar { self.states } else { 0 };
        (self.lower_bound, job.algorithm) = (lower_bound.max(self.lower_bound), asked);
        Continue(job.counters.generated - before >= states)
    }
}

pub(crate) fn run<M>(
    problem: &mut Problem<'_, M>,
    blind: Rival,
    a_star: Option<Rival>,
    job: &mut Job<'_>,
) -> Outcome<M> {
    job.algorithm = Algorithm::Ida;
    let most_blind_states = job.budget.memory().total() / (4 * problem.state_bytes.max(1) as u64);
    let ida_share = IDA_SHARE * job.budget.threads().count() as f64;
    let a_star_fits = a_star.is_some();
    let mut race =
        Race { problem, ida: Ida::new(job, true), blind, most_blind_states, a_star, a_star_fits, ida_share };
    loop {
        if let Break(outcome) = race.round() {
            return outcome.at_least(race.informed_bound().max(race.blind.lower_bound));
        }
    }
}

/// A blind search and a far slower A* in turns. The one that has proved less gets an eighth of the time. The blind one
/// starts afresh at each turn, so once it leads it runs to its end.
pub(crate) fn duel<M>(problem: &mut Problem<'_, M>, mut blind: Rival, job: &mut Job<'_>) -> Outcome<M> {
    let mut a_star = Rival { search: Search::AStar, states: 0, lower_bound: 0 };
    let mut turns = || {
        let (mut states, mut nodes) = (FIRST_DUEL_STATES, FIRST_DUEL_STATES / STATES_PER_NODE);
        let mut blind_fits = blind.states >= states || blind.turn(states, problem, job)?;
        while blind_fits && a_star.turn(nodes, problem, job)? && a_star.lower_bound > blind.lower_bound {
            if nodes >= 8 * (4 * states / STATES_PER_NODE) {
                states *= 4;
                blind_fits = blind.turn(states, problem, job)?;
            }
            nodes *= 2;
        }
        if blind_fits {
            blind.finish(problem, job)?;
        }
        a_star.finish(problem, job)
    };
    let outcome = turns().break_value().unwrap_or(Outcome::stopped(Limit::Memory));
    outcome.at_least(blind.lower_bound.max(a_star.lower_bound))
}

struct Race<'p, 'a, 'j, 'e, M> {
    problem: &'p mut Problem<'a, M>,
    ida: Ida<'j, 'e>,
    blind: Rival,
    most_blind_states: u64,
    a_star: Option<Rival>,
    a_star_fits: bool,
    ida_share: f64,
}

impl<M> Race<'_, '_, '_, '_, M> {
    fn informed_bound(&self) -> Length {
        self.ida.deepening.threshold().max(self.a_star.map_or(0, |a_star| a_star.lower_bound))
    }

    fn round(&mut self) -> ControlFlow<Outcome<M>> {
        match self.a_star {
            Some(a_star) => self.informed_turns(a_star)?,
            None => self.problem.ida(&mut self.ida).map_or(Continue(()), Break)?,
        }
        self.blind_turn()
    }

    /// An iteration of IDA* may be a thousand times the last, so beside A* each has a most of nodes.
    fn informed_turns(&mut self, mut a_star: Rival) -> ControlFlow<Outcome<M>> {
        let (threshold, nodes) = (self.ida.deepening.threshold(), self.ida.nodes);
        let earned = ((a_star.states as f64 * self.ida_share) as u64).saturating_sub(nodes);
        let foreseen = 4 * self.ida.deepening.forecast() + nodes;
        let most_nodes = match self.a_star_fits {
            false => foreseen.max(a_star.states),
            true if self.ida.job.transposition_rate > MOST_TRANSPOSITIONS => 0,
            true if a_star.lower_bound > threshold => earned,
            // With costs the threshold leaps ahead of what is proved cheaply, so a lead earns nothing more.
            true if self.problem.best_blind == Blind::Dijkstra => earned,
            true => earned.max(foreseen),
        };
        if most_nodes > 0 {
            self.ida.deepening.most_nodes = Some(most_nodes);
            self.problem.ida(&mut self.ida).map_or(Continue(()), Break)?;
        }
        let mut states = ((self.ida.nodes as f64 / self.ida_share) as u64).saturating_sub(a_star.states);
        if self.ida.deepening.threshold() == threshold {
            states = a_star.states;
            if most_nodes > 0 && a_star.lower_bound > threshold {
                self.ida_share /= 4.0;
            }
        }
        if self.a_star_fits && states > 0 {
            self.a_star_fits = a_star.turn(states, self.problem, self.ida.job)?;
            self.a_star = Some(a_star);
        }
        Continue(())
    }

    /// The blind search starts afresh, so it waits for a turn that is well above its last.
    fn blind_turn(&mut self) -> ControlFlow<Outcome<M>> {
        let (ida_nodes, a_star_nodes) =
            (self.ida.nodes + self.ida.deepening.forecast(), self.a_star.map_or(0, |a_star| a_star.states));
        // From one end it cannot lead A*, and is there for when A* does not fit.
        let states = match (self.blind.search, self.blind.lower_bound >= self.informed_bound()) {
            (Search::Blind(Blind::Bidirectional), true) => ida_nodes + 2 * a_star_nodes,
            (Search::Blind(Blind::Bidirectional), false) => {
                ida_nodes / NODES_PER_TRAILING_STATE + a_star_nodes / 16
            }
            _ if self.a_star_fits => 0,
            (_, true) => ida_nodes + a_star_nodes,
            (_, false) => ida_nodes / NODES_PER_TRAILING_STATE + a_star_nodes,
        };
        let is_idle = self.blind.search == Search::Blind(Blind::Dijkstra) && self.a_star.is_some();
        if !is_idle
            && states > 0
            && states / 4 >= self.blind.states
            && self.blind.states <= self.most_blind_states
        {
            self.blind.turn(states, self.problem, self.ida.job)?;
        }
        Continue(())
    }
}
