//! Every answer for one goal of up to nine cells.
//!
//! The space fits the cache, so a plain queue fills this several times as fast as a parallel search would. It
//! also notes which moves lead nearer, which makes a step of a solution one read and no branch.

use crate::{Direction, Frame, Indexed, MoveOrder};
use fewest_encoding::ones;
use fewest_space::{Budget, Limit, Memory, Outcome, Pages, Space};

/// For each direction, two set bits in the place of each set of directions that has it.
const SETS_WITH: [u32; 4] = [0xcccc_cccc, 0xf0f0_f0f0, 0xff00_ff00, 0xffff_0000];

/// No 3x3 board needs more moves.
const USUAL_LENGTH: usize = 31;

pub(super) struct SmallTable {
    /// One more than the distance of each index.
    depths: Pages<u8>,
    /// Half a byte for each index: a bit for each direction that leads nearer.
    ways: Pages<u8>,
}

impl SmallTable {
    pub(super) fn new(space: &Indexed<'_>, goal: u32, memory: &Memory) -> Result<Self, Limit> {
        let mut table = Self {
            depths: Pages::zeroed(memory, space.size())?,
            ways: Pages::zeroed(memory, space.size().div_ceil(2))?,
        };
        let mut queue = Pages::<u32>::zeroed(memory, space.size() + 1)?;
        let (depths, ways, queue) = (&mut *table.depths, &mut *table.ways, &mut *queue);
        let (mut next, mut end) = (0, 1);
        (queue[0], depths[space.index(goal)]) = (goal, 1);
        while next < end {
            let (state, index) = (queue[next], space.index(queue[next]));
            let (depth, mut nearer) = (depths[index], 0);
            space.successors(&state, |direction, child| {
                // No branch on freshness, which is a coin toss.
                let entry = &mut depths[space.index(child)];
                let is_fresh = *entry == 0;
                (queue[end], *entry) = (child, *entry | ((depth + 1) * u8::from(is_fresh)));
                end += usize::from(is_fresh);
                nearer |= u8::from(*entry < depth) << direction as u8;
            });
            ways[index / 2] |= nearer << (index % 2 * 4);
            next += 1;
        }
        Ok(table)
    }

    /// The first shortest solution in `order` from the standard `start`, in the directions of the case.
    #[inline(always)]
    pub(super) fn solve(
        &self,
        space: &Indexed<'_>,
        start: u32,
        frame: &Frame,
        order: MoveOrder,
        budget: &Budget<'_>,
    ) -> Outcome<Direction> {
        let moves = budget.wants_moves().then(|| self.downhill(space, start, frame, order));
        let length = match &moves {
            Some(moves) => moves.len() as u32,
            None => u32::from(self.depths[space.index(start)]) - 1,
        };
        let length = length.into();
        match budget.check_length(length) {
            Ok(()) => Outcome::Solved { length, moves },
            Err(limit) => Outcome::Stopped { limit, lower_bound: length },
        }
    }

    /// The shortest solutions from a state. No board has more than a few dozen, so each is walked.
    pub(super) fn count(&self, space: &Indexed<'_>, mut state: u32) -> u64 {
        let mut count = 1;
        loop {
            let index = space.index(state);
            let mut nearer = ones((self.ways[index / 2] >> (index % 2 * 4) & 15).into())
                .map(|way| space.after(state, Direction::ALL[way]));
            let Some(first) = nearer.next() else { return count };
            count += nearer.map(|other| self.count(space, other)).sum::<u64>();
            state = first;
        }
    }

    fn downhill(
        &self,
        space: &Indexed<'_>,
        mut state: u32,
        frame: &Frame,
        order: MoveOrder,
    ) -> Vec<Direction> {
        // Two bits for each set of directions: the one of them that comes first.
        let firsts = frame.order(order).into_iter().rev().fold(0, |firsts, direction| {
            let sets = SETS_WITH[direction as usize];
            firsts & !sets | sets & (0x5555_5555 * direction as u32)
        });
        let (ways, restore, mut moves) = (&*self.ways, frame.restore(), Vec::with_capacity(USUAL_LENGTH));
        loop {
            let index = space.index(state);
            let nearer = ways[index / 2] >> (index % 2 * 4) & 15;
            if nearer == 0 {
                return moves;
            }
            let direction = Direction::ALL[(firsts >> (2 * nearer)) as usize % 4];
            state = space.after(state, direction);
            moves.push(restore(direction));
        }
    }
}
