//! Times fewest beside the plain method and the `pathfinding` crate. Every bench asserts its answer.

mod blocks;
mod census;
mod costs;
mod cups;
mod defined;
mod fifteen;
mod mazes;
mod random;
mod ranking;
mod ratios;
mod regions;
mod rival;
mod suite;
mod tiles;

use suite::Suite;

/// The command's allocator, which the rivals get too.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    let mut suite = Suite::from_args();
    ranking::bench(&mut suite);
    tiles::bench(&mut suite);
    cups::bench(&mut suite);
    blocks::bench(&mut suite);
    mazes::bench(&mut suite);
    census::bench(&mut suite);
    regions::bench(&mut suite);
    fifteen::bench(&mut suite);
    defined::bench(&mut suite);
    costs::bench(&mut suite);
    suite.print_ratios();
}
