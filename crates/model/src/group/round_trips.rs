//! Decides which starts can be solved, without searching, by the group of a puzzle's round trips.
//!
//! Only the pieces that conditions name decide which moves are legal. Call their places a setting; a sliding
//! puzzle has one for each cell of the blank, and a puzzle without conditions has just one. Fix a way from
//! each setting to the goal's. Any solution is then its start's way followed by round trips, one for each of
//! its moves: back along a way, the move, and home along the next way. So a start is unsolvable unless the
//! group of those trips finishes what its way begins. Where the goal's setting reaches all the others, every
//! element of the group can be played, and the converse holds too, unless there are bans, which play no part here.

use std::collections::BTreeSet;

use fewest_space::{Budget, Lease, Limit};
use foldhash::HashMap;

use crate::group::{Group, Permutation};
use crate::{Definition, Objective, PieceCounts};

/// The most cells in all settings together.
const MOST_SETTING_CELLS: usize = 1 << 18;
/// How many choices a start with repeated labels may try before its verdict is left open.
const TRIES: u32 = 1 << 14;

/// The kind on each cell, if a condition names it.
type Setting = Vec<Option<u8>>;

/// The round trips of the objectives that have one home.
#[derive(Debug)]
pub struct RoundTrips {
    /// The number of kinds that conditions name.
    guards: usize,
    numbers: HashMap<Setting, usize>,
    /// The effect of the way from each setting to the goal's, in the order found.
    ways: Vec<Permutation>,
    pub(crate) group: Group,
    /// Whether nothing is banned, and every setting is reached from the goal's.
    is_exact: bool,
    _lease: Lease,
}

/// Why there are no [`RoundTrips`].
enum Abandoned {
    TooHard,
    Stopped(Limit),
}

impl RoundTrips {
    /// `None` if the goal leaves the setting open, settings are too many, or more than `work` bytes would be
    /// shuffled.
    pub fn new(
        definition: &Definition,
        objective: &Objective,
        work: u64,
        budget: &Budget<'_>,
    ) -> Result<Option<Self>, Limit> {
        let mut products = work / definition.cells().max(32) as u64;
        let mut spend = || {
            products = products.checked_sub(1).ok_or(Abandoned::TooHard)?;
            if products.is_multiple_of(4096) {
                budget.check_time().map_err(Abandoned::Stopped)
            } else {
                Ok(())
            }
        };
        match Self::build(definition, objective, budget, &mut spend) {
            Ok(trips) => Ok(Some(trips)),
            Err(Abandoned::TooHard) => Ok(None),
            Err(Abandoned::Stopped(limit)) => Err(limit),
        }
    }

    fn build(
        definition: &Definition,
        objective: &Objective,
        budget: &Budget<'_>,
        spend: &mut impl FnMut() -> Result<(), Abandoned>,
    ) -> Result<Self, Abandoned> {
        let cells = definition.cells();
        let home = home(objective);
        let named: u16 = objective.guards().iter().map(|kind| kind.count).sum();
        if home.iter().flatten().count() < named.into() {
            return Err(Abandoned::TooHard);
        }
        let backwards: Vec<_> = (objective.pieces.conditions(definition).into_iter())
            .map(|(name, conditions)| {
                (definition.effect(name), definition.effect(name).inverse(), conditions)
            })
            .collect();
        let mut lease = budget.memory().empty_lease();
        let mut numbers = HashMap::from_iter([(home.clone(), 0)]);
        let (mut settings, mut ways) = (vec![home.clone()], vec![Permutation::identity(cells)]);
        let (mut trips, mut results) = (BTreeSet::new(), vec![Vec::new()]);
        let mut after = 0;
        while after < settings.len() {
            for (effect, undo, conditions) in &backwards {
                let holds =
                    |&(cell, kind): &(u8, u8)| settings[after][undo.source(cell.into())] == Some(kind);
                if !conditions.iter().all(holds) {
                    continue;
                }
                let way = effect.then(&ways[after]);
                let before = *numbers.entry(undo.apply(&settings[after])).or_insert_with_key(|setting| {
                    settings.push(setting.clone());
                    ways.push(way.clone());
                    results.push(Vec::new());
                    ways.len() - 1
                });
                results[before].push(after);
                // Named pieces of one kind may change places, which nobody can see.
                let trip = ways[before].inverse().then(&way);
                let visible =
                    (0..cells).map(|cell| if home[cell].is_some() { cell } else { trip.source(cell) });
                trips.insert(Permutation::from_sources(visible));
                spend()?;
            }
            if settings.len() * cells > MOST_SETTING_CELLS {
                return Err(Abandoned::TooHard);
            }
            let bytes = cells * cells * (cells + 64) + (settings.len() + trips.len()) * (5 * cells + 256);
            lease.grow_to(bytes as u64).map_err(Abandoned::Stopped)?;
            after += 1;
        }
        let trips: Vec<Permutation> = trips.into_iter().filter(|trip| !trip.is_identity()).collect();
        let group = Group::new(cells, &trips, spend)?;
        Ok(Self {
            guards: objective.guards().len(),
            numbers,
            ways,
            group,
            is_exact: definition.bans.is_empty() && first_reaches_all(&results),
            _lease: lease,
        })
    }

    /// Whether `start` can be made to match `goal`, where that is known.
    pub fn is_solvable(&self, start: &[u8], goal: &[Option<u8>]) -> Option<bool> {
        let Some(&number) = self.numbers.get(&setting(self.guards, start.iter().copied().map(Some))) else {
            return Some(false);
        };
        let can_match = self.group.matching(&self.ways[number].apply(start), goal, &mut { TRIES })?.is_some();
        (self.is_exact || !can_match).then_some(can_match)
    }

    /// The number of positions that the goal reaches, at least, if it is known; `u128::MAX` stands for more.
    pub(crate) fn positions(&self, pieces: &PieceCounts) -> Option<u128> {
        let all_differ = pieces.0.iter().all(|kind| kind.count == 1 || kind.guard.is_some());
        let count = self.group.order().and_then(|order| order.checked_mul(self.ways.len() as u128));
        (self.is_exact && all_differ).then(|| count.unwrap_or(u128::MAX))
    }

    /// Whether [`RoundTrips::scramble`] serves a goal without open cells.
    pub fn is_exact(&self) -> bool {
        self.is_exact
    }

    /// A start that is uniform over those that reach `goal`, if `below(n)` is uniform below `n`.
    pub fn scramble(&self, goal: &[u8], mut below: impl FnMut(usize) -> usize) -> Vec<u8> {
        let way = &self.ways[below(self.ways.len())];
        way.inverse().apply(&self.group.scramble(goal, &mut below))
    }
}

/// The setting of a goal.
pub(crate) fn home(objective: &Objective) -> Setting {
    setting(objective.guards().len(), objective.goal.iter().copied())
}

fn setting(guards: usize, kinds: impl Iterator<Item = Option<u8>>) -> Setting {
    kinds.map(|kind| kind.filter(|&kind| usize::from(kind) < guards)).collect()
}

fn first_reaches_all(results: &[Vec<usize>]) -> bool {
    let (mut is_reached, mut pending) = (vec![false; results.len()], vec![0]);
    while let Some(setting) = pending.pop() {
        if !std::mem::replace(&mut is_reached[setting], true) {
            pending.extend(&results[setting]);
        }
    }
    !is_reached.contains(&false)
}
