//! Moves that only add to cells, as in Lights Out and combination locks. They commute, so a solution is how often each is
//! made. Those numbers solve a linear system, and only its kernel is searched.

use fewest_space::{Budget, Length, Limit, Outcome, Proof};

use crate::Cell;
use crate::evaluator::Played;
use crate::operators::{Operator, Pattern, Write};

/// The greatest modulus, and the most steps of an elimination and of the search of a kernel.
const MOST_MODULUS: u32 = 255;
const MOST_WORK: u64 = 1 << 32;

/// Numbers below the modulus.
type Vector = Vec<u8>;

/// The sum of `vector` and a multiple of `other`.
fn add(vector: &mut [u8], factor: u8, other: &[u8], modulus: u8) {
    let plus = |own: u8, more: u8| if own >= modulus - more { own - (modulus - more) } else { own + more };
    let times = |term: u8| (u16::from(term) * u16::from(factor) % u16::from(modulus)) as u8;
    match factor {
        0 => {}
        1 => vector.iter_mut().zip(other).for_each(|(own, &term)| *own = plus(*own, term)),
        _ => vector.iter_mut().zip(other).for_each(|(own, &term)| *own = plus(*own, times(term))),
    }
}

fn gcd(one: u32, other: u32) -> u32 {
    if other == 0 { one } else { gcd(other, one % other) }
}

/// The moves, as multiples of a few generators.
struct Shifts {
    modulus: u8,
    generators: Vec<Vector>,
    /// Each move, its generator and its multiple of that.
    moves: Vec<(Played, usize, u8)>,
    /// For each generator, the least cost of each multiple.
    costs: Vec<Vec<Length>>,
}

impl Shifts {
    /// A cell of fewer codes than the modulus counts in larger steps.
    fn new(operators: &[Operator], cells: &[Cell], goal: &Pattern) -> Option<Self> {
        operators.iter().all(|operator| operator.tests.is_empty() && operator.cost > 0).then_some(())?;
        let multiple = |all: u32, cell: &usize| {
            Some(all / gcd(all, cells[*cell].codes) * cells[*cell].codes.min(256))
                .filter(|&all| all <= MOST_MODULUS)
        };
        let modulus = goal.keys().try_fold(1, multiple).filter(|&modulus| modulus > 1)? as u8;
        let mut shifts = Self { modulus, generators: Vec::new(), moves: Vec::new(), costs: Vec::new() };
        let mut known = foldhash::HashMap::<Vector, (usize, u8)>::default();
        for &Operator { step, cost, ref writes, .. } in operators {
            let mut by_cell = vec![0; cells.len()];
            for (cell, write) in writes {
                let (Write::Moved { source, from, to }, codes) = (write, i64::from(cells[*cell].codes))
                else {
                    return None;
                };
                (source == cell
                    && from.iter().zip(&**to).all(|(from, after)| (from + to[0]) % codes == *after))
                .then_some(())?;
                by_cell[*cell] = (to[0] * i64::from(modulus) / codes) as u8;
            }
            let vector = Vector::from_iter(goal.keys().map(|&cell| by_cell[cell]));
            if vector.iter().all(|&term| term == 0) {
                continue;
            } else if !known.contains_key(&vector) {
                let mut sum = vec![0; vector.len()];
                for times in 1..modulus {
                    add(&mut sum, 1, &vector, modulus);
                    known.entry(sum.clone()).or_insert((shifts.generators.len(), times));
                }
                shifts.generators.push(vector.clone());
            }
            shifts.moves.push((Played { step, cost }, known[&vector].0, known[&vector].1));
            let side = shifts.generators.len().max(goal.len()) as u64;
            (side.pow(3) <= MOST_WORK).then_some(())?;
        }
        shifts.costs = vec![
            Vec::from_iter((0..modulus).map(|times| if times == 0 { 0 } else { Length::MAX }));
            shifts.generators.len()
        ];
        for &(Played { cost, .. }, generator, times) in &shifts.moves {
            // Twice round every cycle of the move gives each multiple its best number of them.
            let (costs, size) = (&mut shifts.costs[generator], usize::from(modulus));
            for (first, turn) in (0..gcd(times.into(), modulus.into()) as usize)
                .flat_map(|first| (0..2 * size).map(move |turn| (first, turn)))
            {
                let [from, to] = [turn, turn + 1].map(|turn| (first + turn * usize::from(times)) % size);
                costs[to] = costs[to].min(costs[from].saturating_add(cost));
            }
        }
        Some(shifts)
    }

    /// The first in move order of the cheapest ways to make these multiples.
    fn spell(&self, multiples: &[u8]) -> Vec<Played> {
        let (mut left, mut moves) = (multiples.to_vec(), Vec::new());
        for &(played, generator, times) in &self.moves {
            let (left, costs) = (&mut left[generator], &self.costs[generator]);
            let less = |left: u8| if left >= times { left - times } else { left + (self.modulus - times) };
            while costs[usize::from(less(*left))].saturating_add(played.cost) == costs[usize::from(*left)] {
                moves.push(played);
                *left = less(*left);
            }
        }
        moves
    }
}

/// The system of one goal, as `rows x matrix x columns = diagonal`.
pub(crate) struct Linear {
    shifts: Shifts,
    /// Each cell of the goal, its code there, and its number of codes.
    goal: Vec<(usize, u32, u32)>,
    rows: Vec<Vector>,
    columns: Vec<Vector>,
    diagonal: Vector,
    /// Vectors whose multiples, up to these orders, sum to each way to change nothing.
    kernel: Vec<(Vector, u8)>,
}

impl Linear {
    pub(crate) const DERIVED: &str = "its moves commute, so the table is a linear system";

    /// `None` unless the moves only add, the goal wants single codes, and the kernel is small.
    pub(crate) fn new(operators: &[Operator], cells: &[Cell], goal: &Pattern) -> Option<Self> {
        let shifts = Shifts::new(operators, cells, goal)?;
        let wanted = |(&cell, codes): (&usize, &crate::operators::Codes)| {
            (codes.len() == 1).then(|| (cell, codes[0] as u32, cells[cell].codes))
        };
        let goal: Vec<_> = goal.iter().map(wanted).collect::<Option<_>>()?;
        let identity = |size: usize| {
            (0..size).map(|one| (0..size).map(|other| u8::from(one == other)).collect()).collect()
        };
        let (rows, columns) = (identity(goal.len()), identity(shifts.generators.len()));
        let mut linear = Self { shifts, goal, rows, columns, diagonal: Vec::new(), kernel: Vec::new() };
        linear.diagonalise();
        let modulus = linear.shifts.modulus;
        for (place, column) in linear.columns.iter().enumerate() {
            let order =
                gcd(linear.diagonal.get(place).map_or(0, |&entry| entry.into()), modulus.into()) as u8;
            let mut step = vec![0; column.len()];
            add(&mut step, modulus / order, column, modulus);
            linear.kernel.extend((order > 1).then_some((step, order)));
        }
        let work = linear
            .kernel
            .iter()
            .try_fold(linear.columns.len() as u64, |work, &(_, order)| work.checked_mul(order.into()));
        // With many moves on few cells, a search of the positions is less work.
        let positions =
            linear.goal.iter().fold(1_u64, |ways, &(.., codes)| ways.saturating_mul(codes.into()));
        work.is_some_and(|work| work <= positions.clamp(1 << 16, MOST_WORK / 4)).then_some(linear)
    }

    /// Euclid's algorithm on rows and columns, since the modulus need not be prime.
    fn diagonalise(&mut self) {
        let (modulus, width) = (self.shifts.modulus, self.columns.len());
        let mut matrix = Vec::from_iter(
            (0..self.rows.len())
                .map(|row| Vector::from_iter(self.shifts.generators.iter().map(|column| column[row]))),
        );
        loop {
            let (done, height) = (self.diagonal.len(), matrix.len());
            let places = (done..height).flat_map(|row| (done..width).map(move |column| (row, column)));
            let entries =
                places.map(|(row, column)| (matrix[row][column], row, column)).filter(|entry| entry.0 > 0);
            let Some((pivot, row, column)) =
                entries.clone().find(|entry| entry.0 == 1).or_else(|| entries.min())
            else {
                return;
            };
            matrix.swap(done, row);
            self.rows.swap(done, row);
            matrix.iter_mut().for_each(|row| row.swap(done, column));
            self.columns.swap(done, column);
            let (factor, mut is_clear) = (|entry: u8| (modulus - entry / pivot) % modulus, true);
            let (own, own_row, own_column) =
                (matrix[done].clone(), self.rows[done].clone(), self.columns[done].clone());
            for (row, transform) in matrix.iter_mut().zip(&mut self.rows).skip(done + 1) {
                let factor = factor(row[done]);
                add(row, factor, &own, modulus);
                add(transform, factor, &own_row, modulus);
                is_clear &= row[done] == 0;
            }
            // Once the pivot is alone in its column, a step on columns changes only its row.
            for (entry, transform) in
                matrix[done].iter_mut().zip(&mut self.columns).skip(done + 1).filter(|_| is_clear)
            {
                add(transform, factor(*entry), &own_column, modulus);
                *entry %= pivot;
            }
            if is_clear && matrix[done][done + 1..].iter().all(|&entry| entry == 0) {
                self.diagonal.push(pivot);
            }
        }
    }

    /// Some multiples of the generators that reach the goal, if any do.
    fn any_solution(&self, start: &[u32]) -> Option<Vector> {
        let modulus = u32::from(self.shifts.modulus);
        let missing = Vec::from_iter(
            self.goal
                .iter()
                .map(|&(cell, code, codes)| (code + codes - start[cell]) % codes * (modulus / codes)),
        );
        let mut solution = vec![0; self.columns.len()];
        for (place, row) in self.rows.iter().enumerate() {
            let wanted =
                row.iter().zip(&missing).map(|(&entry, term)| u32::from(entry) * term).sum::<u32>() % modulus;
            let entry = self.diagonal.get(place).map_or(0, |&entry| u32::from(entry));
            match (0..modulus).find(|times| times * entry % modulus == wanted)? {
                0 => {}
                times => add(&mut solution, times as u8, &self.columns[place], self.shifts.modulus),
            }
        }
        Some(solution)
    }

    /// The first cheapest solution in move order.
    pub(crate) fn solve(&self, start: &[u32], budget: &Budget<'_>) -> Outcome<Played> {
        let Some(solution) = self.any_solution(start) else { return Outcome::Unsolvable(Proof::Group) };
        match self.cheapest(solution, budget) {
            Ok((length, moves)) => Outcome::at_distance(length, budget, || moves),
            Err(limit) => Outcome::stopped(limit),
        }
    }

    fn cheapest(&self, mut solution: Vector, budget: &Budget<'_>) -> Result<(Length, Vec<Played>), Limit> {
        let (mut best, mut digits) = ((Length::MAX, Vec::new()), vec![0; self.kernel.len()]);
        for tried in 1_u64.. {
            let costs =
                self.shifts.costs.iter().zip(&solution).map(|(costs, &times)| costs[usize::from(times)]);
            let length = costs.fold(0, Length::saturating_add);
            if length <= best.0 {
                let moves = if budget.wants_moves() { self.shifts.spell(&solution) } else { Vec::new() };
                let steps = |moves: &[Played]| Vec::from_iter(moves.iter().map(|played| played.step));
                if length < best.0 || steps(&moves) < steps(&best.1) {
                    best = (length, moves);
                }
            }
            let mut carries = self.kernel.iter().zip(&mut digits).map(|((step, order), digit)| {
                add(&mut solution, 1, step, self.shifts.modulus);
                *digit = (*digit + 1) % order;
                *digit == 0
            });
            if carries.all(|carries| carries) {
                break;
            } else if tried % 4096 == 0 {
                budget.check_time()?;
            }
        }
        Ok(best)
    }
}
