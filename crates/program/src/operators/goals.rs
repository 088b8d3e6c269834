//! Lists the goals that a start might reach.
//!
//! A goal of Sokoban says nothing of most cells, so 2^50 positions may match it. But no move changes the number of boxes,
//! and none puts the player on a wall. That leaves one goal for each place of the player.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use fewest_space::{ColdSort, Length};
use foldhash::{HashMap, HashSet};

use super::{Codes, Operator, Write};
use crate::Cell;

/// The codes, ascending, that some cells must hold. No cell has all of its codes here.
pub(crate) type Pattern = BTreeMap<usize, Codes>;

/// Nothing is derived for cells of more codes than this.
const MOST_CODES: u32 = 1 << 12;

/// A family and a code.
pub(crate) type Piece = (usize, i64);

/// What no move changes.
#[derive(Debug)]
pub(crate) struct Conserved {
    /// The pieces whose number in their family some move may change.
    varying: HashSet<Piece>,
    /// Those of them that each operator changes by a known number, with each such change and its cost.
    pub(crate) changes: HashMap<Piece, Vec<(i64, Length)>>,
}

/// What is known of all the positions that a start reaches.
pub(crate) struct Reachable {
    /// The codes that each cell may hold.
    codes: Pattern,
    /// How many there are of each piece whose number is conserved, if there are any.
    counts: HashMap<Piece, usize>,
    varying: HashSet<Piece>,
}

impl Conserved {
    pub(crate) fn new(operators: &[Operator], cells: &[Cell]) -> Option<Self> {
        cells.iter().all(|cell| cell.codes <= MOST_CODES).then_some(())?;
        let (mut varying, mut all_changes) = (HashSet::default(), HashMap::<Piece, Vec<_>>::default());
        for operator in operators {
            let mut changes = HashMap::<Piece, i64>::default();
            for (cell, write) in &operator.writes {
                match write {
                    Write::Code(code) => *changes.entry((cells[*cell].family, *code)).or_default() += 1,
                    Write::Moved { source, from, to } => {
                        let ways = from.iter().zip(&**to);
                        let ways = ways
                            .map(|(&from, &to)| [(cells[*source].family, from), (cells[*cell].family, to)]);
                        varying.extend(ways.filter(|[before, after]| before != after).flatten());
                    }
                }
            }
            for cell in operator.overwritten() {
                let Cell { codes, family } = cells[cell];
                match operator.tests.get(&cell).map(|codes| &**codes) {
                    Some(&[only]) => *changes.entry((family, only)).or_default() -= 1,
                    Some(codes) => varying.extend(codes.iter().map(|&code| (family, code))),
                    None => varying.extend((0..codes.into()).map(|code| (family, code))),
                }
            }
            for (piece, change) in changes.into_iter().filter(|&(_, change)| change != 0) {
                all_changes.entry(piece).or_default().push((change, operator.cost));
            }
        }
        all_changes.retain(|&piece, _| varying.insert(piece));
        Some(Self { varying, changes: all_changes })
    }

    /// The codes are those that come up if each cell may hold all of its codes so far at once.
    pub(crate) fn reachable(&self, start: &[u32], operators: &[Operator], cells: &[Cell]) -> Reachable {
        let only = |(cell, &code): (&Cell, &u32)| Vec::from_iter((0..cell.codes).map(|other| other == code));
        let mut may_hold: Vec<Vec<bool>> = cells.iter().zip(start).map(only).collect();
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for Operator { tests, writes, .. } in operators {
                if !tests.iter().all(|(&cell, codes)| codes.iter().any(|&code| may_hold[cell][code as usize]))
                {
                    continue;
                }
                for (cell, write) in writes {
                    let codes = match write {
                        Write::Code(code) => vec![*code],
                        Write::Moved { source, from, to } => {
                            let ways =
                                from.iter().zip(&**to).filter(|(from, _)| may_hold[*source][**from as usize]);
                            ways.map(|(_, &to)| to).collect()
                        }
                    };
                    for code in codes {
                        has_grown |= !std::mem::replace(&mut may_hold[*cell][code as usize], true);
                    }
                }
            }
        }
        let listed =
            |codes: &Vec<bool>| (0..).zip(codes).filter(|(_, may)| **may).map(|(code, _)| code).collect();
        let mut counts = HashMap::default();
        let pieces = cells.iter().zip(start).map(|(cell, &code)| (cell.family, code.into()));
        pieces
            .filter(|piece| !self.varying.contains(piece))
            .for_each(|piece| *counts.entry(piece).or_default() += 1);
        Reachable {
            codes: may_hold.iter().map(listed).enumerate().collect(),
            counts,
            varying: self.varying.clone(),
        }
    }
}

/// Calls `visit` with each position that matches a pattern and that `reachable` does not rule out. It breaks when `visit`
/// does, or once the codes that it has tried have used up `work`.
pub(crate) fn for_each_match(
    pattern: &Pattern,
    cells: &[Cell],
    reachable: Option<&Reachable>,
    work: &mut u64,
    visit: &mut dyn FnMut(&[u32]) -> ControlFlow<()>,
) -> ControlFlow<()> {
    // `None` allows every code.
    let choices = Vec::from_iter((0..cells.len()).map(|cell| {
        match (pattern.get(&cell), reachable.map(|reachable| &reachable.codes[&cell])) {
            (Some(one), Some(other)) => {
                Some(one.iter().copied().filter(|code| other.binary_search(code).is_ok()).collect())
            }
            (one, other) => one.or(other).cloned(),
        }
    }));
    let count =
        |cell: usize| choices[cell].as_ref().map_or(cells[cell].codes as usize, |codes: &Codes| codes.len());
    let mut order = Vec::from_iter((0..cells.len()).map(|cell| (count(cell), cell)));
    order.cold_sort();
    // The pieces that are still to be placed, and for each family its cells that may take other pieces.
    let mut missing = reachable.map(|reachable| reachable.counts.clone()).unwrap_or_default();
    let mut spare = HashMap::<usize, usize>::default();
    cells.iter().for_each(|cell| *spare.entry(cell.family).or_default() += 1);
    missing.iter().for_each(|((family, _), count)| *spare.entry(*family).or_default() -= count);
    let (mut position, mut tried, mut next) = (vec![0; cells.len()], Vec::new(), 0);
    loop {
        if tried.len() == cells.len() {
            visit(&position)?;
        }
        let is_done = order.get(tried.len()).is_none_or(|&(count, _)| next == count);
        if is_done {
            let Some(last) = tried.pop() else { return ControlFlow::Continue(()) };
            next = last;
        }
        let Some(left) = work.checked_sub(1) else { return ControlFlow::Break(()) };
        let cell = order[tried.len()].1;
        let piece = (cells[cell].family, choices[cell].as_ref().map_or(next as i64, |codes| codes[next]));
        let supply = match reachable.is_some_and(|reachable| !reachable.varying.contains(&piece)) {
            true => missing.entry(piece).or_default(),
            false => spare.entry(piece.0).or_default(),
        };
        (*work, next) = (left, next + 1);
        if is_done {
            *supply += 1;
        } else if *supply > 0 {
            *supply -= 1;
            position[cell] = piece.1 as u32;
            tried.push(std::mem::take(&mut next) - 1);
        }
    }
}
