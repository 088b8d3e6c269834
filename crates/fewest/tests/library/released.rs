//! A program written against release 0.1.0, which names each of its items. Add to it, and change nothing.

use std::fmt::Debug;
use std::num::NonZeroUsize;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::PathBuf;
use std::time::Duration;

use fewest::{
    CupRules, Definition, Error, Estimate, Layers, Limit, Options, Outcome, Puzzle, Rank, Reverse, Solver,
};

/// Count down to 0 in steps of one and three.
struct Countdown;

const TOP: u8 = 20;

impl Puzzle for Countdown {
    type State = u8;
    type Move = u8;

    fn moves(&self, &number: &u8, mut visit: impl FnMut(u8, u8)) {
        [1, 3].into_iter().filter(|&step| step <= number).for_each(|step| visit(step, number - step));
    }

    fn is_goal(&self, &number: &u8) -> bool {
        number == 0
    }

    fn with_reverse(&self) -> Option<&impl Reverse<u8>> {
        Some(self)
    }

    fn with_rank(&self) -> Option<&impl Rank<u8>> {
        Some(self)
    }

    fn with_estimate(&self) -> Option<&impl Estimate<u8>> {
        Some(self)
    }

    fn heap_bytes(&self) -> usize {
        0
    }
}

impl Reverse<u8> for Countdown {
    fn goals(&self) -> Vec<u8> {
        vec![0]
    }

    fn before(&self, &number: &u8, visit: impl FnMut(u8)) {
        [number + 1, number + 3].into_iter().filter(|&before| before <= TOP).for_each(visit);
    }
}

impl Rank<u8> for Countdown {
    fn ranks(&self) -> u64 {
        u64::from(TOP) + 1
    }

    fn rank(&self, &number: &u8) -> u64 {
        number.into()
    }

    fn unrank(&self, rank: u64) -> u8 {
        rank as u8
    }
}

impl Estimate<u8> for Countdown {
    fn estimate(&self, &number: &u8) -> u64 {
        u64::from(number) / 3
    }
}

#[test]
fn a_puzzle_of_ones_own() {
    assert_eq!(fewest::solve(&Countdown, &TOP).length(), Some(8));
    let mut options = Options::default();
    options.threads = NonZeroUsize::new(2);
    options.memory = Some(1_u64 << 28);
    options.timeout = Some(Duration::from_secs(600));
    options.max_length = Some(3_u64);
    options.canonical = true;
    options.tables = None::<PathBuf>;
    let solver = Solver::new(options);
    assert_eq!(solver.solve(&Countdown, &7), Outcome::Solved(vec![1, 3, 3]));
    assert!(matches!(
        solver.solve(&Countdown, &TOP),
        Outcome::Stopped { limit: Limit::Length, lower_bound: 4.., .. }
    ));
    let Layers { counts, stopped, .. } = solver.explore(&Countdown, &3);
    assert_eq!((counts, stopped), (vec![1_u64, 2, 1], None));
    assert_ne!(Limit::Time, Limit::Memory);
}

#[test]
fn the_puzzles_that_are_text() -> Result<(), Error> {
    let solver = Solver::default();
    assert_eq!(solver.tiles("1234567.8", "ordered")?.moves(), Some(&["R".to_owned()][..]));
    assert_eq!(solver.tiles("21345678.", "ordered")?, Outcome::Unsolvable);
    let mut rules = CupRules::default();
    (rules.reach, rules.ring, rules.over_empty) = (2_usize, false, false);
    assert_eq!(solver.cups("WWW*BBB", "mirror", rules)?.length(), Some(15));
    assert_eq!(solver.maze("corner\n2 1 N 1 2\n1 1 NR *\n0\n")?.length(), Some(2));
    let pair: Definition = "goal = 'AB'\nmoves = [{ name = 'swap', cycles = [[1, 2]] }]".parse()?;
    assert_eq!(solver.defined(&pair, "BA", None)?.length(), Some(1));
    assert_eq!(solver.defined(&pair, "BA", Some("B?"))?.length(), Some(0));
    Ok(())
}

#[test]
fn the_types_keep_their_traits() {
    fn is_plain<T: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
    fn is_comparable<T: Eq>() {}
    fn is_shared<T: Debug + Default + Send + Sync>() {}
    let _ = [is_plain::<Options>, is_plain::<CupRules>, is_plain::<Definition>, is_plain::<Error>];
    let _ = [is_plain::<Outcome<u8>>, is_plain::<Layers>, is_plain::<Limit>, is_shared::<Solver>];
    let _ = [is_comparable::<Layers>, is_comparable::<Error>, is_comparable::<CupRules>];
    let (estimate, rank): (&dyn Estimate<u8>, &dyn Rank<u8>) = (&Countdown, &Countdown);
    assert_eq!((estimate.estimate(&6), rank.rank(&6)), (2, 6));
    let error: Box<dyn std::error::Error + Send + Sync> = Solver::default().maze("").unwrap_err().into();
    assert!(!error.to_string().is_empty());
}
