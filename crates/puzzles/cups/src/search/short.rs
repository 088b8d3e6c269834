//! Short solutions for long rows.

use fewest_best_first::Scored;
use fewest_space::{Budget, ColdSort, Encodes, Length};

use crate::{Case, Planes, Row};

/// Scores a row by the pairs of frogs that must still pass each other, and by how far each is from its cup.
pub(super) struct RowGuide<'a> {
    space: Planes<6, 6>,
    case: &'a Case,
    wanted: Vec<Vec<(usize, usize)>>,
    goal: [u64; 6],
}

impl<'a> RowGuide<'a> {
    pub(super) fn new(case: &'a Case) -> Self {
        let space = Planes::<6, 6>::new(case.goal(), case.rules()).expect("there are 36 kinds of frogs");
        let mut wanted = vec![Vec::new(); 128];
        frogs(case.goal())
            .enumerate()
            .for_each(|(place, (cup, frog))| wanted[usize::from(frog)].push((place, cup)));
        Self { goal: space.encode(case.goal()), space, case, wanted }
    }

    /// For each frog its cup, and its place among the frogs and its cup in the goal. Like frogs keep their order.
    fn homes(&self, row: &Row) -> impl Iterator<Item = (usize, (usize, usize))> {
        let mut taken = [0_u8; 128];
        frogs(row).map(move |(cup, frog)| {
            taken[usize::from(frog)] += 1;
            (cup, self.wanted[usize::from(frog)][usize::from(taken[usize::from(frog)] - 1)])
        })
    }
}

fn frogs(row: &Row) -> impl Iterator<Item = (usize, u8)> {
    row.cups().iter().copied().enumerate().filter(|&(_, cup)| cup != Row::EMPTY)
}

/// The cheapest way to take like frogs to their cups pairs them in order, and a jump covers at most its reach.
pub(super) fn lower_bound(case: &Case) -> Length {
    let sorted = |row| {
        let mut frogs: Vec<(u8, usize)> = frogs(row).map(|(cup, frog)| (frog, cup)).collect();
        frogs.cold_sort();
        frogs
    };
    let distance: usize = sorted(case.start())
        .into_iter()
        .zip(sorted(case.goal()))
        .map(|((_, from), (_, to))| from.abs_diff(to))
        .sum();
    if case.rules().ring { 0 } else { distance.div_ceil(case.rules().reach.max(1)) as Length }
}

/// A row that is being rearranged, and the rows that it has been.
struct Way(Vec<Row>);

impl Way {
    fn row(&self) -> &Row {
        &self.0[self.0.len() - 1]
    }

    fn jump(&mut self, from: usize, to: usize) {
        self.0.push(self.row().swapped(from, to));
    }

    /// Brings the frogs to the first cups.
    fn pack(&mut self) {
        for (place, (cup, _)) in frogs(&self.row().clone()).enumerate() {
            (place..cup).rev().for_each(|to| self.jump(to + 1, to));
        }
    }
}

impl Scored for RowGuide<'_> {
    type Space = Planes<6, 6>;

    fn space(&self) -> &Planes<6, 6> {
        &self.space
    }

    fn origin(&self) -> [u64; 6] {
        self.space.encode(self.case.start())
    }

    fn score(&self, state: &[u64; 6]) -> Option<i32> {
        let (mut passed, mut score) = (0_u64, 0);
        for (cup, (place, home)) in self.homes(&self.space.decode(state)) {
            score += 16 * (passed >> place).count_ones() as i32 + cup.abs_diff(home) as i32;
            passed |= 1 << place;
        }
        Some(score)
    }

    fn matches(&self, state: &[u64; 6]) -> bool {
        *state == self.goal
    }

    /// Packs the frogs, sorts them by sweeps of one empty cup, and spreads them out.
    fn way(&self, state: &[u64; 6], _: &Budget<'_>) -> Option<Vec<[u64; 6]>> {
        let [mut way, mut back] =
            [self.space.decode(state), self.case.goal().clone()].map(|row| Way(vec![row]));
        way.pack();
        back.pack();
        let (count, cups) = (frogs(way.row()).count(), way.row().cups().len());
        for _ in 0..count {
            if way.row() == back.row() || count == cups {
                break;
            }
            if self.case.rules().reach == 1 {
                // On a ring the last frog goes round to the front, through cups that the others have left.
                (0..count).rev().for_each(|cup| way.jump(cup, cup + 1));
                (count..cups).for_each(|cup| way.jump(cup, (cup + 1) % cups));
                continue;
            }
            let mut gap = count;
            while gap > 0 {
                let places: Vec<usize> = self.homes(way.row()).map(|(_, (place, _))| place).collect();
                let span = if gap > 1 && places[gap - 2] > places[gap - 1] { 2 } else { 1 };
                way.jump(gap - span, gap);
                if span == 2 {
                    way.jump(gap - 1, gap - 2);
                }
                gap -= 1;
            }
            way.pack();
        }
        (way.row() == back.row())
            .then(|| way.0[1..].iter().chain(back.0.iter().rev()).map(|row| self.space.encode(row)).collect())
    }
}
