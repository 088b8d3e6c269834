//! Short solutions by Kociemba's two phases.
//!
//! The first phase untwists every piece and brings the middle edges into their slice. From there U, D and half turns
//! solve the cube. Ever longer first phases are tried, each with only the second phases that would beat the best
//! solution, for the cube and its inverse along each of three axes.

use fewest_engine::{Engine, Key};
use fewest_model::Move;
use fewest_model::census::{Coordinate, distances};
use fewest_model::group::Permutation;
use fewest_space::{Approximator, Budget, Counters, Length, Limit, Pages, Solution};

use super::{EDGES, FACES, SLOTS, TURNS, locate, turn, turns_every_face};
use crate::rules::{Case, Rules};

/// The turns of the second phase. A turn's number is three times its face, plus its quarters, less one.
const LATE_TURNS: [usize; 10] = [0, 1, 2, 4, 7, 9, 10, 11, 13, 16];
/// Longer second phases are slower to find than another first phase.
const LONGEST_LATE: u8 = 11;
const NODES_PER_WIDTH: u64 = 100;
/// Each depth is searched in pieces: a first turn, a second one, and one of six views.
const PIECES: usize = TURNS * TURNS * 6;

struct Tables {
    turns: Vec<Permutation>,
    /// A rotation that takes each axis to the next.
    rotation: Permutation,
    /// Twists, flips and the places of the middle edges; and the distances of each two.
    early: ([Coordinate; 3], [Pages<u8>; 3]),
    /// The order of the corners, of the outer edges and of the middle edges; and the distances of each with the last.
    late: ([Coordinate; 3], [Pages<u8>; 2]),
}

fn is_middle(cell: usize) -> bool {
    cell < 2 * EDGES.end && locate(SLOTS[cell / 2][0])[0][1] == 0
}

/// What each coordinate of the first phase sees of a sticker.
const ASPECTS: [fn(u8) -> u8; 3] =
    [|label| label % 3, |label| label % 2, |label| is_middle(label.into()).into()];

impl Tables {
    fn new(rules: &Rules, budget: &Budget<'_>) -> Result<Self, Limit> {
        let turns: Vec<Permutation> = (0..TURNS)
            .map(|number| rules.stickers.permutation(&turn(number / 3, 1..=1).power(number as i64 % 3 + 1)))
            .collect();
        let (late_turns, solved) = (LATE_TURNS.map(|number| turns[number].clone()), Vec::from_iter(0..54));
        let list = |cells: Vec<usize>, labels: &[u8], turns: &[Permutation]| {
            Coordinate::new(cells, labels, turns, usize::MAX).expect("no limit is set")
        };
        let early = [(24..48, 0), (0..24, 1), (0..24, 2)].map(|(cells, aspect)| {
            list(cells.collect(), &solved.iter().copied().map(ASPECTS[aspect]).collect::<Vec<_>>(), &turns)
        });
        let (middle, outer) = (0..24).step_by(2).partition(|&cell| is_middle(cell));
        let late =
            [(24..48).step_by(3).collect(), outer, middle].map(|cells| list(cells, &solved, &late_turns));
        let early_distances = [
            distances(&early[0], &early[1], budget)?,
            distances(&early[0], &early[2], budget)?,
            distances(&early[1], &early[2], budget)?,
        ];
        let late_distances = [distances(&late[2], &late[0], budget)?, distances(&late[2], &late[1], budget)?];
        Ok(Self {
            turns,
            rotation: rules.stickers.permutation(&turn(1, -1..=1).then(&turn(0, -1..=1))),
            early: (early, early_distances),
            late: (late, late_distances),
        })
    }

    fn early_fits(&self, [twists, flips, middle]: [u32; 3], left: u8) -> bool {
        let (coordinates, distances) = &self.early;
        let fits = |table: usize, row: u32, column: u32, columns: usize| {
            distances[table][row as usize * coordinates[columns].size() + column as usize] <= left
        };
        fits(1, twists, middle, 2) && fits(2, flips, middle, 2) && fits(0, twists, flips, 1)
    }

    fn late_distance(&self, [corners, edges, middle]: [u32; 3]) -> u8 {
        let (coordinates, distances) = &self.late;
        let row = middle as usize * coordinates[0].size();
        distances[0][row + corners as usize].max(distances[1][row + edges as usize])
    }

    /// A permutation as it looks after some rotations.
    fn rotated(&self, effect: &Permutation, times: usize) -> Permutation {
        (0..times)
            .fold(effect.clone(), |effect, _| self.rotation.inverse().then(&effect).then(&self.rotation))
    }
}

/// Whether a turn may follow another: not of the same face, and of opposite faces in one order.
fn may_follow(last: Option<&usize>, turn: usize) -> bool {
    last.is_none_or(|last| last / 3 != turn / 3 && last / 3 != turn / 3 + 3)
}

struct TwoPhase<'a> {
    rules: &'a Rules,
    engine: &'a Engine,
    cube: Permutation,
    /// The pieces that are done, of all depths.
    done: usize,
    /// The turns of the best solution, and what the best that was given counts as.
    fewest_turns: usize,
    length: Length,
}

/// The search, if the rules are those of the whole cube.
pub(crate) fn approximator<'a>(
    rules: &'a Rules,
    case: &Case,
    engine: &'a Engine,
) -> Option<Box<dyn Approximator<Move> + 'a>> {
    turns_every_face(rules).then(|| {
        let cube = Permutation::from_sources(
            rules.stickers.labels(&case.start, &case.goal).into_iter().map(usize::from),
        );
        Box::new(TwoPhase { rules, engine, cube, done: 0, fewest_turns: usize::MAX, length: Length::MAX })
            as _
    })
}

impl Approximator<Move> for TwoPhase<'_> {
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
            (
                [0, 1, 2].map(|aspect| {
                    tables.early.0[aspect]
                        .number(|cell| ASPECTS[aspect](cube.sources()[cell]))
                        .expect("the cube is possible")
                }),
                cube,
            )
        });
        let (mut nodes, mut best) = (0, None);
        while goes_on(self, nodes) && self.done / PIECES < self.fewest_turns {
            let (depth, view, opening) =
                (self.done / PIECES, self.done % 6, [self.done / 6 / TURNS % TURNS, self.done / 6 % TURNS]);
            let mut phases = PhaseSearch {
                tables: &tables,
                cube: &views[view].1,
                opening,
                turns: Vec::new(),
                most: self.fewest_turns - 1,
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
        let original = |turn: usize| {
            (0..TURNS)
                .take_while(|&other| tables.rotated(&tables.turns[other], view % 3) != tables.turns[turn])
                .count()
        };
        let step = |turn: usize| {
            self.rules
                .moves
                .iter()
                .position(|(name, _)| *name == format!("{}{}", FACES[turn / 3], ["", "2", "'"][turn % 3]))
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

/// The search of one piece.
struct PhaseSearch<'a> {
    tables: &'a Tables,
    cube: &'a Permutation,
    opening: [usize; 2],
    turns: Vec<usize>,
    /// The most turns of a solution that is of use.
    most: usize,
    found: Option<Vec<usize>>,
    nodes: u64,
    budget: &'a Budget<'a>,
}

impl PhaseSearch<'_> {
    fn early(&mut self, here: [u32; 3], left: u8) -> Result<(), Limit> {
        if left == 0 {
            // A first phase that ends in a turn of the second was tried as a shorter one.
            if here == [0; 3] && self.turns.last().is_none_or(|last| !LATE_TURNS.contains(last)) {
                self.finish();
            }
            return Ok(());
        }
        if left >= 7 && self.most < usize::MAX - 1 {
            self.budget.check_time()?;
        }
        let after = [0, 1, 2].map(|aspect| self.tables.early.0[aspect].after(here[aspect]));
        for turn in self.opening.get(self.turns.len()).map_or(0..TURNS, |&turn| turn..turn + 1) {
            self.nodes += 1;
            if may_follow(self.turns.last(), turn)
                && let next = after.map(|after| after[turn])
                && self.tables.early_fits(next, left - 1)
            {
                self.turns.push(turn);
                self.early(next, left - 1)?;
                self.turns.pop();
            }
        }
        Ok(())
    }

    fn finish(&mut self) {
        let (tables, depth) = (self.tables, self.turns.len());
        let label = |cell: usize| {
            self.cube.sources()
                [self.turns.iter().rev().fold(cell, |cell, &turn| tables.turns[turn].source(cell))]
        };
        let here = tables
            .late
            .0
            .each_ref()
            .map(|coordinate| coordinate.number(label).expect("the first phase is done"));
        let Some(room) = self.most.checked_sub(depth) else { return };
        if (tables.late_distance(here)..=room.min(LONGEST_LATE.into()) as u8)
            .any(|length| self.late(here, length))
        {
            (self.most, self.found) = (self.turns.len().saturating_sub(1), Some(self.turns.clone()));
            self.turns.truncate(depth);
        }
    }

    /// Appends a second phase of `left` turns, if there is one. The tables allow one.
    fn late(&mut self, here: [u32; 3], left: u8) -> bool {
        let after = [0, 1, 2].map(|aspect| self.tables.late.0[aspect].after(here[aspect]));
        left == 0
            || LATE_TURNS.into_iter().enumerate().any(|(place, turn)| {
                let next = after.map(|after| after[place]);
                self.nodes += 1;
                may_follow(self.turns.last(), turn) && self.tables.late_distance(next) < left && {
                    self.turns.push(turn);
                    self.late(next, left - 1) || self.turns.pop().is_none()
                }
            })
    }
}
