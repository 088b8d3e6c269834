//! The hashed search gives the same answers on several threads as the plain search does on one.

use fewest_space::{AnyOf, Counters, Detail, Goal, Outcome, Resources, Reversible, Space, baseline};

const PRIME: u64 = 400_009;

/// One-way moves on the numbers modulo a prime. The prime itself is cut off from them.
struct Affine;

/// Each move is a factor, its inverse, and what it adds.
const MOVES: [(u64, u64, u64); 3] = [(1, 1, 1), (2, 200_005, 0), (5, 80_002, 7)];

impl Space for Affine {
    type State = u64;
    type Move = usize;

    fn successors(&self, &number: &u64, mut visit: impl FnMut(usize, u64)) {
        (0..)
            .zip(MOVES)
            .for_each(|(step, (factor, _, added))| visit(step, (number * factor + added) % PRIME));
    }
}

impl Reversible for Affine {
    fn predecessors(&self, &number: &u64, visit: impl FnMut(u64)) {
        let moves = MOVES.iter().filter(|_| number < PRIME);
        moves.map(|(_, inverse, added)| (number + PRIME - added) * inverse % PRIME).for_each(visit);
    }
}

/// A goal that claims to be this many, which puts off the search from its end.
struct Late(AnyOf<u64>, u64);

impl Goal<u64> for Late {
    fn matches(&self, state: &u64) -> bool {
        self.0.matches(state)
    }

    fn count(&self) -> u64 {
        self.1
    }

    fn for_each(&self, visit: impl FnMut(u64)) {
        self.0.for_each(visit);
    }
}

#[test]
fn shards_find_the_first_solution() {
    let resources = Resources::new(1 << 30, 3.try_into().unwrap());
    let counters = &mut Counters::default();
    for goals in [vec![123_456], vec![77_777, 301_234], vec![399_998], vec![PRIME]] {
        let is_goal = |state: &u64| goals.contains(state);
        let wanted = baseline::search(&Affine, &3, is_goal, &resources.budget(Detail::Canonical), counters);
        for count in [2, 15_000, u64::MAX] {
            let goal = Late(AnyOf(goals.clone()), count);
            let mut search = |detail| {
                fewest_bidirectional::hashed(&Affine, &3, &goal, &resources.budget(detail), counters)
            };
            assert_eq!(search(Detail::Canonical), wanted);
            let any = search(Detail::Moves);
            assert_eq!(any.length(), wanted.length());
            if let Outcome::Solved { moves: Some(moves), .. } = any {
                let play = |number, &step: &usize| (number * MOVES[step].0 + MOVES[step].2) % PRIME;
                assert!(is_goal(&moves.iter().fold(3, play)));
            }
        }
    }
}
