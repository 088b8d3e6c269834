//! Bounds by counting: what is missing, over the most that a move mends for its cost.
//!
//! Two things are counted: the cells that lack what the goal wants, and how many cells of a family hold a code.

use fewest_space::Length;
use foldhash::HashMap;

use crate::Cell;
use crate::operators::{Conserved, Operator, Pattern, Piece};

/// So much of a count changes at so much cost.
#[derive(Clone, Copy, PartialEq)]
struct Rate {
    amount: u64,
    cost: Length,
}

impl Rate {
    /// The most for its cost, unless nothing changes.
    fn best(rates: impl Iterator<Item = Self>) -> Option<Self> {
        let cross = |one: &Self, other: &Self| u128::from(one.amount) * u128::from(other.cost);
        rates.filter(|rate| rate.amount > 0).max_by(|one, other| cross(one, other).cmp(&cross(other, one)))
    }

    /// The least that `amount` costs at a best rate, unless it cannot be had.
    fn cost_of(best: Option<Self>, amount: u64) -> Option<Length> {
        let cost = |rate: Self| amount.saturating_mul(rate.cost).div_ceil(rate.amount);
        if amount == 0 { Some(0) } else { best.map(cost) }
    }
}

/// What the moves do to the number of one piece.
struct Flow {
    piece: Piece,
    gain: Option<Rate>,
    loss: Option<Rate>,
    /// Whether every move changes it alike, so that it tells the length of every solution.
    is_clock: bool,
}

/// One pattern of goals.
struct Wanted {
    pattern: Pattern,
    mending: Option<Rate>,
    /// For each flow, the fewest and the most of its piece.
    counts: Vec<[u64; 2]>,
}

pub(crate) struct Counting {
    families: Vec<usize>,
    flows: Vec<Flow>,
    goals: Vec<Wanted>,
}

impl Counting {
    pub(crate) fn new(
        operators: &[Operator],
        conserved: &Conserved,
        cells: &[Cell],
        goals: &[Pattern],
    ) -> Self {
        let flow = |(&piece, changes): (&Piece, &Vec<(i64, Length)>)| {
            let best = |sign: i64| {
                Rate::best(
                    changes
                        .iter()
                        .map(|&(change, cost)| Rate { amount: (sign * change).max(0) as u64, cost }),
                )
            };
            let is_clock =
                changes.len() == operators.len() && changes.iter().all(|&change| change == changes[0]);
            Flow { piece, gain: best(1), loss: best(-1), is_clock }
        };
        let flows = Vec::from_iter(conserved.changes.iter().map(flow));
        let wanted = |pattern: &Pattern| {
            let mended = |operator: &Operator| {
                let amount =
                    operator.writes.iter().filter(|(cell, _)| pattern.contains_key(cell)).count() as u64;
                Rate { amount, cost: operator.cost }
            };
            let counts = |&Flow { piece: (family, code), .. }: &Flow| {
                let tests = (0..cells.len())
                    .filter(|&cell| cells[cell].family == family)
                    .map(|cell| pattern.get(&cell));
                let must = tests.clone().flatten().filter(|codes| ***codes == [code]).count();
                [must, tests.filter(|test| test.is_none_or(|codes| codes.contains(&code))).count()]
                    .map(|count| count as u64)
            };
            Wanted {
                pattern: pattern.clone(),
                mending: Rate::best(operators.iter().map(mended)),
                counts: flows.iter().map(counts).collect(),
            }
        };
        let goals = goals.iter().map(wanted).collect();
        Self { families: cells.iter().map(|cell| cell.family).collect(), flows, goals }
    }

    fn held(&self, codes: &[u32]) -> Vec<u64> {
        let mut held = HashMap::<Piece, u64>::default();
        self.families
            .iter()
            .zip(codes)
            .for_each(|(&family, &code)| *held.entry((family, code.into())).or_default() += 1);
        self.flows.iter().map(|flow| held.get(&flow.piece).copied().unwrap_or(0)).collect()
    }

    /// A length that no solution is shorter than, unless there is none.
    pub(crate) fn bound(&self, codes: &[u32]) -> Option<Length> {
        let held = self.held(codes);
        let bound = |goal: &Wanted| {
            let wrong =
                goal.pattern.iter().filter(|&(&cell, wanted)| !wanted.contains(&codes[cell].into())).count();
            let mut counted = self.flows.iter().zip(&goal.counts).zip(&held);
            counted.try_fold(
                Rate::cost_of(goal.mending, wrong as u64)?,
                |bound, ((flow, &[fewest, most]), &held)| {
                    let (gaining, losing) = (fewest.saturating_sub(held), held.saturating_sub(most));
                    Some(bound.max(Rate::cost_of(flow.gain, gaining)?).max(Rate::cost_of(flow.loss, losing)?))
                },
            )
        };
        self.goals.iter().filter_map(bound).min()
    }

    /// The length that every solution has, if a count tells it.
    pub(crate) fn only_length(&self, codes: &[u32]) -> Option<Length> {
        let mut counted =
            self.flows.iter().zip(self.held(codes)).enumerate().filter(|(_, (flow, _))| flow.is_clock);
        counted.find_map(|(place, (flow, held))| {
            let [wanted, _] = self.goals.first()?.counts[place];
            self.goals.iter().all(|goal| goal.counts[place] == [wanted; 2]).then_some(())?;
            Rate::cost_of(flow.gain.or(flow.loss), held.abs_diff(wanted))
        })
    }
}
