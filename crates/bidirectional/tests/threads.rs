//! Each store gives the same answers on several threads as the plain search does on one.

use fewest_bidirectional::Bitset;
use fewest_parallel::{Ends, Frontier, Hashed, Layers, State, search};
use fewest_space::{
    AnyOf, Budget, Code, Coded, Counters, Detail, Outcome, Resources, Reversal, Reversible, Space, Unpacked,
    baseline,
};

const PRIME: u64 = 400_009;

/// Moves on the numbers modulo a prime. The prime itself is cut off from them.
struct Affine(Reversal);

/// Each move is a factor, its inverse, and what it adds.
const MOVES: [(u64, u64, u64); 3] = [(1, 1, 1), (2, 200_005, 0), (5, 80_002, 7)];

impl Space for Affine {
    type State = u64;
    type Move = usize;

    fn successors(&self, &number: &u64, mut visit: impl FnMut(usize, u64)) {
        (0..)
            .zip(MOVES)
            .filter(|_| number < PRIME)
            .for_each(|(step, (factor, _, added))| visit(step, (number * factor + added) % PRIME));
        if self.0 == Reversal::Same {
            let mut steps = MOVES.len()..;
            before(number).for_each(|other| visit(steps.next().unwrap(), other));
        }
    }
}

fn before(number: u64) -> impl Iterator<Item = u64> {
    let moves = MOVES.into_iter().filter(move |_| number < PRIME);
    moves.map(move |(_, inverse, added)| (number + PRIME - added) * inverse % PRIME)
}

impl Reversible for Affine {
    fn predecessors(&self, &number: &u64, mut visit: impl FnMut(u64)) {
        match self.0 {
            Reversal::Same => self.successors(&number, |_, other| visit(other)),
            Reversal::Listed => before(number).for_each(visit),
            Reversal::Unknown => panic!("nothing asks for moves backwards that are unknown"),
        }
    }

    fn reversal(&self) -> Reversal {
        self.0
    }
}

struct OneWord;

impl Code<u64> for OneWord {
    type Key = [u64; 1];

    fn key(&self, number: u64) -> [u64; 1] {
        [number]
    }

    fn state(&self, key: &[u64; 1]) -> u64 {
        key[0]
    }
}

/// The goals are listed once a layer has `late` states, which puts off the search from their end.
fn solve<C: Code<u64, Key: State>>(
    (space, goal, late): (&Affine, &AnyOf<u64>, usize),
    code: &C,
    layers: &mut dyn Layers<C::Key>,
    budget: &Budget<'_>,
) -> Outcome<usize> {
    let list = |most| (most >= late).then(|| goal.0.iter().map(|&goal| code.key(goal)).collect());
    let ends = Ends { start: code.key(3), goals: &list, is_two_ended: space.0 != Reversal::Unknown };
    search(&Coded { space, goal, code }, layers, ends, budget, &mut Counters::default()).outcome(
        space,
        &3,
        &|&number| code.key(number),
    )
}

#[test]
fn every_store_finds_the_first_solution() {
    let resources = Resources::new(1 << 30, 3.try_into().unwrap());
    let mut bitset = Bitset::new(&resources.memory);
    for (reversal, lates) in [
        (Reversal::Same, &[2, 15_000][..]),
        (Reversal::Listed, &[2, 15_000]),
        (Reversal::Unknown, &[0, usize::MAX]),
    ] {
        for goal in [vec![123_456], vec![77_777, 301_234], vec![PRIME]].map(AnyOf) {
            let (space, is_goal) = (&Affine(reversal), |state: &u64| goal.0.contains(state));
            let wanted = baseline::search(
                space,
                &3,
                is_goal,
                &resources.budget(Detail::Canonical),
                &mut Counters::default(),
            );
            for (&late, detail) in
                lates.iter().flat_map(|late| [(late, Detail::Canonical), (late, Detail::Moves)])
            {
                let (case, budget) = ((space, &goal, late), &resources.budget(detail));
                for found in [
                    solve(case, &Unpacked, &mut Hashed::default(), budget),
                    solve(case, &OneWord, &mut Frontier::new(reversal), budget),
                    solve(
                        case,
                        &Unpacked,
                        &mut bitset.marking(PRIME + 1, &|numbers, ranks| ranks.extend(numbers)).unwrap(),
                        budget,
                    ),
                ] {
                    assert!(
                        found.length() == wanted.length() && (detail != Detail::Canonical || found == wanted)
                    );
                    let play = |number, &step: &usize| {
                        let mut children = Vec::new();
                        space.successors(&number, |_, child| children.push(child));
                        children[step]
                    };
                    assert!(found.moves().is_none_or(|moves| is_goal(&moves.iter().fold(3, play))));
                }
            }
        }
    }
}
