//! Short solutions by Kociemba's two phases.
//!
//! The first phase untwists every piece and brings the middle edges into their slice. From there U, D and half turns
//! solve the cube. Ever longer first phases are tried, each with only the second phases that would beat the best
//! solution, for the cube and its inverse along each of three axes.

use fewest_engine::{Engine, Key};
use fewest_model::Move;

use fewest_model::group::Permutation;
use fewest_space::{Approximator, Budget, Counters, Length, Limit, Solution};

use super::phases::{PhaseSearch, QUICK_LENGTH, Tables};
use super::{FACES, TURNS, turns_every_face};
use crate::case::Case;
use crate::rules::Rules;

const NODES_PER_WIDTH: u64 = 100;
/// Each depth is searched in pieces: a first turn, a second one, and one of six views.
const PIECES: usize = TURNS * TURNS * 6;

struct TwoPhase<'a> {
    rules: &'a Rules,
    engine: &'a Engine,
    cube: Permutation,
    /// The pieces that are done, of all depths.
    done: usize,
    /// The turns of the best solution, and what the best that was given counts as.
    fewest_turns: usize,
    length: Length,
    /// A solution of this length ends the search.
    enough: Length,
}

/// The search, if the rules are those of the whole cube.
pub(crate) fn approximator<'a>(
    rules: &'a Rules,
    case: &Case,
    engine: &'a Engine,
) -> Option<Box<dyn Approximator<Move> + 'a>> {
    (turns_every_face(rules) && case.is_whole()).then(|| {
        let cube = Permutation::from_sources(
            rules.stickers.labels(&case.start, &case.goal).into_iter().map(usize::from),
        );
        Box::new(TwoPhase {
            rules,
            engine,
            cube,
            done: 0,
            fewest_turns: usize::MAX,
            length: Length::MAX,
            enough: 0,
        }) as _
    })
}

impl Approximator<Move> for TwoPhase<'_> {
    /// Every cube soon gives such a solution, so no longer one is sought first.
    fn aim(&mut self, enough: Length) {
        self.enough = enough;
        if self.rules.moves.len() >= TURNS && (QUICK_LENGTH..40).contains(&enough) {
            self.fewest_turns = enough as usize + 1;
        }
    }

    fn construct(&mut self, budget: &Budget<'_>) -> Option<Solution<Move>> {
        self.run(budget, &mut Counters::default(), |search, _| search.length == Length::MAX).ok()?
    }

    fn search(
        &mut self,
        width: usize,
        budget: &Budget<'_>,
        counters: &mut Counters,
    ) -> Result<Option<Solution<Move>>, Limit> {
        if self.done / PIECES >= self.fewest_turns {
            return Err(Limit::Memory);
        }
        self.run(budget, counters, |_, nodes| nodes / NODES_PER_WIDTH < width as u64)
    }
}

impl TwoPhase<'_> {
    fn run(
        &mut self,
        budget: &Budget<'_>,
        counters: &mut Counters,
        goes_on: impl Fn(&Self, u64) -> bool,
    ) -> Result<Option<Solution<Move>>, Limit> {
        // The tables take a moment that no deadline should split, or a case with little time would never have them.
        let patient = Budget { deadline: None, stop: None, ..*budget };
        let tables = self
            .engine
            .cache()
            .entry::<_, ()>(&Key::new(()))
            .get_or_build(&patient, |_| Tables::new(self.rules, &patient))?;
        let views = [0, 1, 2, 3, 4, 5].map(|view| {
            let cube =
                tables.rotated(&if view < 3 { self.cube.clone() } else { self.cube.inverse() }, view % 3);
            (tables.early_numbers(&cube), cube)
        });
        let (mut nodes, mut best) = (0, None);
        while goes_on(self, nodes) && self.length > self.enough && self.done / PIECES < self.fewest_turns {
            let (depth, view, opening) =
                (self.done / PIECES, self.done % 6, [self.done / 6 / TURNS % TURNS, self.done / 6 % TURNS]);
            if self.done.is_multiple_of(PIECES)
                && !views.iter().any(|view| tables.early_fits(view.0, depth as u8))
            {
                self.done += PIECES;
                continue;
            }
            let mut phases = PhaseSearch {
                tables: &tables,
                cube: &views[view].1,
                opening,
                turns: Vec::new(),
                most: self.fewest_turns - 1,
                enough: if self.rules.moves.len() < TURNS { 0 } else { self.enough.min(40) as usize },
                found: None,
                nodes: 1,
                budget,
            };
            let ending = if opening[depth.min(2)..].iter().all(|&turn| turn == 0) {
                phases.early(views[view].0, depth as u8)
            } else {
                Ok(())
            };
            nodes += phases.nodes;
            if let Some(turns) = phases.found {
                self.fewest_turns = turns.len();
                best = Some(self.solution(&tables, view, turns))
                    .filter(|solution| solution.length < self.length)
                    .inspect(|solution| self.length = solution.length)
                    .or(best);
            }
            if ending.is_err() || self.length < Length::MAX && budget.check_time().is_err() {
                break;
            }
            self.done += 1;
        }
        counters.generated += nodes;
        Ok(best)
    }

    /// The moves of the rules that some turns in a view stand for.
    fn solution(&self, tables: &Tables, view: usize, mut turns: Vec<usize>) -> Solution<Move> {
        if view >= 3 {
            turns = turns.iter().rev().map(|turn| turn / 3 * 3 + 2 - turn % 3).collect();
        }
        let original = |turn: usize| tables.originals[view % 3][turn];
        let step = |turn: usize| {
            let wanted = format!("{}{}", FACES[turn / 3], ["", "2", "'"][turn % 3]);
            self.rules.moves.iter().position(|(name, _)| *name == wanted)
        };
        Solution::of(
            turns
                .into_iter()
                .map(original)
                .flat_map(|turn| step(turn).map_or_else(|| [step(turn - 1); 2], |step| [Some(step), None]))
                .flatten()
                .map(|step| Move(step as u16))
                .collect(),
        )
    }
}
