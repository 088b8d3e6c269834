//! Chooses, by sampling, the end that a hard 5x5 board is searched from and the two views that guide it.
//!
//! A case and its inverse have one length, but their trees may differ tenfold, and so may those of two partitions.

use std::collections::{BTreeSet, HashSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use fewest_engine::tables::{BuildError, TableBuilder, TableInfo, build_ahead};
use fewest_engine::{Engine, Ida};
use fewest_ida::{StagedPosition, sample};
use fewest_space::{Length, Outcome};

use crate::case::Case;
use crate::frame::{Frame, Placement, Symmetry, Target};
use crate::patterns::{Database, PatternLayout, PatternSpace};
use crate::search::builder::{Partitions, TileBuilder};
use crate::search::ida::Equipment;
use crate::shape::Direction;
use crate::short::solution_within;

/// Choosing begins before an iteration of this many nodes, and pairs views of different partitions from that many.
const FIRST_CHOICE: u64 = 1 << 23;
const MIXED_VIEWS: u64 = 1 << 27;
/// A change loses the fringe, so the present choice counts as this much of its nodes.
const HANDICAP: f64 = 0.85;
const PARTS: usize = 4;
/// Before an iteration, a beam from each end gets a unit of width for this many of its nodes, which takes about
/// a thirtieth of its time. Narrower beams go first, and the narrowest seldom find the optimum.
const NODES_PER_WIDTH: u64 = 1 << 15;
const WIDTHS: RangeInclusive<u64> = 1 << 10..=1 << 20;

/// Whether some tables are those that have a choice.
pub(super) fn is_for(target: Target, tables: &Partitions) -> bool {
    target.shape.cells() == Target::MOST_CELLS && tables[0].len() == PARTS
}

/// One end of a case as the start, in standard form.
struct End {
    frame: Frame,
    start: Placement,
    tables: Partitions,
    is_backwards: bool,
}

/// A partition, and the symmetry through which it sees the board.
type View = (usize, Symmetry);

impl End {
    /// An outcome of this end in standard form, as one of the case.
    fn restore(&self, outcome: Outcome<Direction>) -> Outcome<Direction> {
        let mut outcome = outcome.map(self.frame.restore());
        if self.is_backwards
            && let Outcome::Solved { moves: Some(moves), .. } = &mut outcome
        {
            *moves = moves.iter().rev().map(|step| step.opposite()).collect();
        }
        outcome
    }

    /// Each view that groups the tiles in its own way.
    fn views(&self) -> Vec<View> {
        let (target, mut seen) = (self.frame.target(), HashSet::new());
        let all = self.tables.iter().enumerate().flat_map(|(partition, tables)| {
            target.symmetries_to(Database::goal_of(tables).blank).map(move |symmetry| (partition, symmetry))
        });
        let groups = |&(partition, symmetry): &View| -> BTreeSet<Vec<usize>> {
            let cells = |homes: u32| {
                (0..target.shape.cells())
                    .filter(|&cell| homes >> symmetry.cell(target.shape, cell) & 1 == 1)
                    .collect()
            };
            self.tables[partition].iter().map(|table| cells(table.pattern.homes)).collect()
        };
        all.filter(|view| seen.insert(groups(view))).collect()
    }
}

#[derive(Clone)]
struct Choice {
    end: Arc<End>,
    views: [View; 2],
}

impl PartialEq for Choice {
    fn eq(&self, other: &Self) -> bool {
        (self.end.is_backwards, self.views) == (other.end.is_backwards, other.views)
    }
}

impl Choice {
    /// The first two views of an end.
    fn first(end: &Arc<End>) -> Self {
        let views = end.views();
        Self { end: end.clone(), views: [views[0], views[1 % views.len()]] }
    }

    fn space(&self, equipment: &Equipment) -> PatternSpace<'_, PARTS, 2> {
        let views = self.views.map(|(partition, symmetry)| {
            (self.end.tables[partition][..].try_into().expect("these tables have a choice"), symmetry)
        });
        PatternSpace::with_views(self.end.frame.target(), views, equipment.order)
    }
}

/// What one case has chosen, and for which threshold.
#[derive(Default)]
pub(super) struct Chooser {
    ends: Vec<Arc<End>>,
    chosen: Option<(Length, Choice)>,
    /// The last threshold at which beams have looked for a solution.
    beamed: Option<Length>,
}

impl Chooser {
    /// Runs iterations for as long as the choice and the equipment stand.
    pub(super) fn run(
        &mut self,
        case: &Case,
        (frame, start, tables): (&Frame, Placement, &Partitions),
        equipment: &Equipment,
        ida: &mut Ida<'_, '_>,
    ) -> Option<Outcome<Direction>> {
        if self.ends.first().is_none_or(|end| end.tables.len() != tables.len()) {
            *self = Self {
                ends: vec![Arc::new(End {
                    frame: frame.clone(),
                    start,
                    tables: tables.clone(),
                    is_backwards: false,
                })],
                ..Self::default()
            };
        }
        let choice = self.choose(case, equipment, ida);
        let mut found = self.beams(&choice, equipment, ida);
        if found.is_some() {
            return found;
        }
        ida.deepening.is_backwards = choice.end.is_backwards;
        let space = choice.space(equipment);
        let outcome = ida.run_from(
            &StagedPosition::new(&space, space.node(&choice.end.start)),
            &equipment.automaton,
            |ida| {
                let stands = equipment.is_still_best(ida) && self.choose(case, equipment, ida) == choice;
                found = stands.then(|| self.beams(&choice, equipment, ida)).flatten();
                stands && found.is_none()
            },
        );
        found.or_else(|| Some(choice.end.restore(outcome?.map(|step| equipment.order[step]))))
    }

    /// Looks for a solution at the threshold, once for each.
    fn beams(
        &mut self,
        choice: &Choice,
        equipment: &Equipment,
        ida: &Ida<'_, '_>,
    ) -> Option<Outcome<Direction>> {
        let threshold = ida.deepening.threshold();
        if !ida.wants_a_guess() || self.beamed.replace(threshold) == Some(threshold) {
            return None;
        }
        let widest = (ida.deepening.forecast() / NODES_PER_WIDTH).min(*WIDTHS.end());
        let other =
            self.ends.iter().find(|end| end.is_backwards != choice.end.is_backwards).map(Choice::first);
        let widths = [widest / 8, widest].into_iter().filter(|width| WIDTHS.contains(width));
        widths
            .flat_map(|width| std::iter::once(choice).chain(&other).map(move |choice| (width, choice)))
            .find_map(|(width, choice)| {
                let (End { frame, start, .. }, budget) = (&*choice.end, ida.job.budget.halved());
                let moves = solution_within(
                    (frame.target(), start),
                    &choice.space(equipment),
                    (threshold as u32, width as usize),
                    &budget,
                )?;
                Some(choice.end.restore(Outcome::solved(moves)))
            })
    }

    fn choose(&mut self, case: &Case, equipment: &Equipment, ida: &Ida<'_, '_>) -> Choice {
        let (threshold, forecast, budget) =
            (ida.deepening.threshold(), ida.deepening.forecast(), &ida.job.budget);
        let is_due = forecast >= FIRST_CHOICE && budget.check_length(threshold).is_ok() && !ida.is_settled();
        let present = match &self.chosen {
            Some((at, choice)) if !is_due || *at == threshold => return choice.clone(),
            chosen => chosen.as_ref().map(|(_, choice)| choice.clone()),
        };
        if is_due && self.ends.len() == 1 && ida.may_reverse() {
            self.ends.extend(backward_end(case, &self.ends[0], ida).map(Arc::new));
        }
        let mut choices = Vec::new();
        for end in self.ends.iter().filter(|end| {
            self.ends.len() == 1
                || ida.deepening.begun_direction().is_none_or(|begun| begun == end.is_backwards)
        }) {
            let views = end.views();
            let pairs =
                (1..views.len()).flat_map(|gap| (gap..views.len()).map(move |second| [second - gap, second]));
            let pairs = pairs
                .filter(|&[first, second]| forecast >= MIXED_VIEWS || first % 2 == 0 && second == first + 1);
            choices
                .extend(pairs.map(|pair| Choice { end: end.clone(), views: pair.map(|place| views[place]) }));
        }
        if choices.is_empty() {
            choices.push(Choice::first(&self.ends[0]));
        }
        choices.truncate(if is_due { usize::MAX } else { 1 });
        let nodes = |place: usize, width| {
            let (choice, space) = (&choices[place], choices[place].space(equipment));
            let root = StagedPosition::new(&space, space.node(&choice.end.start));
            let nodes = sample(&root, &equipment.automaton, threshold, width, budget)
                .map_or(f64::MAX, |sample| sample.nodes);
            nodes * if present.as_ref() == Some(choice) { HANDICAP } else { 1.0 }
        };
        let choice = choices[ida.cheapest(choices.len(), &nodes)].clone();
        self.chosen.insert((threshold, choice)).1.clone()
    }
}

fn backward_end(case: &Case, forward: &End, ida: &Ida<'_, '_>) -> Option<End> {
    let inverse = Case::new(case.goal().clone(), case.start().clone()).ok()?;
    let frame = Frame::new(inverse.shape(), inverse.goal().blank())?;
    let tables = match frame.target() {
        target if target == forward.frame.target() => forward.tables.clone(),
        target => {
            (*ida.spare_tables::<TileBuilder>(&target, TileBuilder::designs(&target, false).pop()?)?).clone()
        }
    };
    Some(End { start: frame.place(&inverse)?, frame, tables, is_backwards: true })
}

/// Builds the tables with which a 5x5 board is searched backwards, for each cell of its blank, as far as they fit.
pub(super) fn build_backward_tables(
    forward: Target,
    engine: &Engine,
    tables: &mut Vec<TableInfo>,
) -> Result<(), BuildError> {
    let blanks = (0..Target::MOST_CELLS).filter(|_| forward.shape.cells() == Target::MOST_CELLS);
    for target in blanks.filter_map(|blank| {
        Frame::new(forward.shape, blank)
            .map(|frame| frame.target())
            .filter(|target| target.blank == blank && *target != forward)
    }) {
        let both = [forward, target]
            .map(|target| TileBuilder::designs(&target, true).pop().unwrap_or_default().concat());
        let words = both
            .iter()
            .map(|patterns| patterns.iter().map(|pattern| pattern.homes).collect::<HashSet<_>>().len() as u64)
            .sum::<u64>()
            * PatternLayout::rough_size(target.shape, both[0][0].tiles()).1;
        if 10 * words <= engine.budget().memory().total() {
            let mut built = build_ahead::<TileBuilder>(engine, &target)?;
            built.retain(|table| tables.iter().all(|known| known.path != table.path));
            tables.append(&mut built);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use fewest_engine::tables::fixed;
    use fewest_engine::{Recipe, Settings};

    use super::*;
    use crate::{Shape, SlidingTiles};

    #[test]
    fn a_beam_on_pattern_databases_meets_the_optimum_and_never_beats_it() {
        let engine = Engine::new(Settings { tables: None, ..Settings::default() });
        let (target, budget) = (Target { shape: Shape::new(4, 4).unwrap(), blank: 0 }, engine.budget());
        let tables =
            fixed::<TileBuilder>(&engine, &target, TileBuilder::designs(&target, false).remove(0), &budget)
                .unwrap();
        let space = PatternSpace::<3, 2>::new(tables[0][..].try_into().unwrap(), Direction::ALL);
        let (goal, frame) =
            (target.case(&target.solved()).goal().clone(), Frame::new(target.shape, 0).unwrap());
        for start in engine.generate(&SlidingTiles, &goal, Recipe { seed: 1, length: None }).take(4) {
            let case = Case::new(start.unwrap(), goal.clone()).unwrap();
            let length = engine.solver().solve(&SlidingTiles, &case).unwrap().outcome.length().unwrap();
            let beam = |length| {
                solution_within((target, &frame.place(&case).unwrap()), &space, (length, 1 << 14), &budget)
            };
            assert_eq!(beam(length as u32 - 2), None);
            let moves: Vec<_> = beam(length as u32).unwrap().into_iter().map(frame.restore()).collect();
            assert_eq!(moves.len(), length as usize);
            assert_eq!(
                moves.into_iter().try_fold(case.start().clone(), |board, way| board.after(way)),
                Some(goal.clone())
            );
        }
    }
}
