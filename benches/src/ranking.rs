//! Perfect hashes and their inverses. Each baseline is the textbook's loop.

use fewest_encoding::combination::{self, SplitRank, binomial};
use fewest_encoding::cpu::accelerated;
use fewest_encoding::permutation::{self, factorial};

use crate::random::Random;
use crate::suite::Suite;

const COUNT: usize = 4096;

pub(crate) fn bench(suite: &mut Suite) {
    permutations(suite);
    combinations(suite);
}

fn random_ranks(size: u64) -> Vec<u64> {
    let mut random = Random::new();
    (0..COUNT).map(|_| random.below(size as usize) as u64).collect()
}

/// Maps with the instructions that a search would choose.
#[inline(always)]
fn map_all<T, U: Clone + Default>(items: &[T], map: impl Fn(&T) -> U) -> Vec<U> {
    let mut mapped = vec![U::default(); items.len()];
    accelerated(
        #[inline(always)]
        || {
            for (mapped, item) in mapped.iter_mut().zip(items) {
                *mapped = map(item);
            }
        },
    );
    mapped
}

fn permutations(suite: &mut Suite) {
    const ITEMS: usize = 12;
    let ranks = random_ranks(factorial(ITEMS));
    let by_removal = |&(mut rank): &u64| -> [u8; ITEMS] {
        let mut unused: [u8; ITEMS] = std::array::from_fn(|item| item as u8);
        std::array::from_fn(|place| {
            let orders = factorial(ITEMS - 1 - place);
            let digit = (rank / orders) as usize;
            let item = unused[digit];
            unused.copy_within(digit + 1.., digit);
            rank %= orders;
            item
        })
    };
    let by_counting = |items: &[u8; ITEMS]| {
        let digit = |place: usize| items[place + 1..].iter().filter(|&&later| later < items[place]).count();
        (0..ITEMS).fold(0, |rank, place| rank * (ITEMS - place) as u64 + digit(place) as u64)
    };
    let permutations = map_all(&ranks, by_removal);

    let mut group = suite.group("rank 12 items", COUNT as u64, || ranks.clone());
    group.time("baseline", || map_all(&permutations, by_counting));
    group.time("permutation", || map_all(&permutations, |items| permutation::rank(items)));
    drop(group);

    let unrank = |&rank: &u64| {
        let mut items = [0; ITEMS];
        permutation::unrank(rank, &mut items);
        items
    };
    let mut group = suite.group("unrank 12 items", COUNT as u64, || permutations.clone());
    group.time("baseline", || map_all(&ranks, by_removal));
    group.time("permutation", || map_all(&ranks, unrank));
}

fn combinations(suite: &mut Suite) {
    let (width, chosen) = (26, 13);
    let (ranks, split) = (random_ranks(binomial(width, chosen)), SplitRank::new(width, chosen));
    let words = map_all(&ranks, |&rank| combination::unrank(rank, width, chosen));
    let bit_by_bit = |&word: &u64| {
        let set = (0..width).filter(|bit| word >> bit & 1 == 1);
        set.zip(1..).map(|(bit, nth)| binomial(bit, nth)).sum()
    };
    let mut group = suite.group("rank 13 of 26", COUNT as u64, || ranks.clone());
    group.time("baseline", || map_all(&words, bit_by_bit));
    group.time("combination", || map_all(&words, |&word| combination::rank(word)));
    group.time("split tables", || map_all(&words, |&word| split.rank(word as u32).into()));
}
