//! The Tower of Hanoi on four pegs, searched from both ends: `cargo run --release -p fewest --example hanoi`.

use fewest::{Puzzle, Reverse};

/// A state has two bits for the peg of each disc, the smallest disc's lowest.
struct Hanoi {
    discs: u32,
}

impl Puzzle for Hanoi {
    type State = u32;
    type Move = (u32, u32);

    fn moves(&self, &pegs: &u32, mut visit: impl FnMut((u32, u32), u32)) {
        let tops = [0, 1, 2, 3].map(|peg| (0..self.discs).find(|disc| pegs >> (2 * disc) & 3 == peg));
        for (from, disc) in (0..).zip(tops).filter_map(|(peg, top)| Some((peg, top?))) {
            for (to, _) in (0..).zip(tops).filter(|(_, top)| top.is_none_or(|top| top > disc)) {
                visit((from, to), pegs ^ (from ^ to) << (2 * disc));
            }
        }
    }

    fn is_goal(&self, &pegs: &u32) -> bool {
        pegs == 0
    }

    fn with_reverse(&self) -> Option<&impl Reverse<u32>> {
        Some(self)
    }
}

impl Reverse<u32> for Hanoi {
    fn goals(&self) -> Vec<u32> {
        vec![0]
    }

    fn before(&self, pegs: &u32, mut visit: impl FnMut(u32)) {
        self.moves(pegs, |_, other| visit(other));
    }
}

fn main() {
    let (discs, all_on_the_last_peg) = (10, (1 << 20) - 1);
    let outcome = fewest::solve(&Hanoi { discs }, &all_on_the_last_peg);
    println!("{discs} discs: {:?} moves, from peg to peg: {:?}", outcome.length(), outcome.moves());
}
