//! Searches on disk against the same in memory: whole, stopped at any point, damaged, and in parts.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fewest_space::platform::fs;
use fewest_space::{
    Blocked, Budget, Census, Counters, Detail, Direction, Event, Graph, Limit, Observer, Part,
};
use fewest_space::{Resources, Reversal, Scratch, Slot, StopToken};

use super::{OnDisk, Site};
use crate::{Ends, Frontier, Key, Layers, Reached, census, census_blocked, census_ranked, search};

const SIZE: u64 = 20_011;
const GOAL: u64 = 12_345;

/// Numbers under addition and multiplication.
struct Ring(Reversal);

impl Graph<Key<1>> for Ring {
    fn expand(
        &self,
        direction: Direction,
        parents: &[Key<1>],
        children: &mut Vec<Key<1>>,
        goals: Option<&mut Vec<Key<1>>>,
    ) {
        let (first, is_undirected) = (children.len(), self.0 == Reversal::Same);
        for &[number] in parents {
            if is_undirected || direction == Direction::Forward {
                children.extend([number + 1, number * 2].map(|child| [child % SIZE]));
            }
            if is_undirected || direction == Direction::Backward {
                children.extend([number + SIZE - 1, number * SIZE.div_ceil(2)].map(|child| [child % SIZE]));
            }
        }
        goals
            .into_iter()
            .for_each(|goals| goals.extend(children[first..].iter().filter(|&&key| key == [GOAL])));
    }

    fn reversal(&self) -> Reversal {
        self.0
    }
}

/// As ranks its numbers are this far apart, so that they fill several chunks.
const SPACING: u64 = 15;

impl Graph<u64> for Ring {
    fn expand(
        &self,
        direction: Direction,
        parents: &[u64],
        children: &mut Vec<u64>,
        _: Option<&mut Vec<u64>>,
    ) {
        let mut keys = Vec::new();
        self.expand(direction, &Vec::from_iter(parents.iter().map(|rank| [rank / SPACING])), &mut keys, None);
        children.extend(keys.iter().map(|[number]| number * SPACING));
    }

    fn reversal(&self) -> Reversal {
        self.0
    }
}

/// A cycle of blocks, in which a move also shifts the bits.
struct Wheel;

impl Blocked for Wheel {
    fn blocks(&self) -> [usize; 2] {
        [9, 9]
    }

    fn block_words(&self) -> usize {
        3
    }

    fn block_states(&self) -> u32 {
        192
    }

    fn degree(&self, _: usize) -> usize {
        8
    }

    fn gather<'a>(
        &self,
        block: usize,
        source: impl Fn(usize) -> Option<&'a [u64]>,
        into: &mut [u64],
    ) -> bool {
        let others = if block < 9 { [block + 9, (block + 8) % 9 + 9] } else { [block - 9, (block + 1) % 9] };
        let gather = |words: &[u64]| {
            for (place, word) in into.iter_mut().enumerate() {
                *word |= words[place].rotate_left(1)
                    | words[place].rotate_right(1)
                    | words[(place + 1) % 3]
                    | words[(place + 2) % 3];
            }
        };
        others.into_iter().filter_map(source).map(gather).count() > 0
    }
}

/// Stops a search at one of its reports.
struct Fuse(AtomicUsize, StopToken);

impl Observer for Fuse {
    fn notify(&self, _: Event<'_>) {
        if self.0.fetch_sub(1, Relaxed) == 0 {
            self.1.stop();
        }
    }
}

/// A search, in memory or in a folder.
type Count<'a, T> = &'a dyn Fn(Option<&Scratch>, &Budget<'_>) -> Census<T>;

fn within<R>(
    folder: Option<&Path>,
    part: Option<Part>,
    reports: usize,
    run: impl FnOnce(Option<&Scratch>, &Budget<'_>) -> R,
) -> R {
    let scratch = folder.map(|folder| Scratch { folder: folder.into(), search: "test".into(), part });
    let (resources, fuse) =
        (Resources::new(64 << 20, NonZeroUsize::new(2).unwrap()), Fuse(reports.into(), StopToken::default()));
    run(
        scratch.as_ref(),
        &Budget { observer: Some(&fuse), stop: Some(&fuse.1), ..resources.budget(Detail::Moves) },
    )
}

fn in_store(
    scratch: Option<&Scratch>,
    budget: &Budget<'_>,
    reversal: Reversal,
    run: &mut dyn FnMut(&mut dyn Layers<Key<1>>) -> Option<Limit>,
) {
    match scratch {
        Some(scratch) => Site::new(scratch, budget, &[])
            .run(&mut |folder| run(&mut OnDisk::new(folder, reversal)))
            .unwrap(),
        None => drop(run(&mut Frontier::new(reversal))),
    }
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let inside = |path: &Path| fs::read_dir(path).into_iter().flatten().map(|file| file.unwrap().path());
    let mut files = Vec::from_iter(inside(folder).flat_map(|site| Vec::from_iter(inside(&site))));
    files.sort();
    files
}

fn holds_whatever_happens<T: PartialEq + std::fmt::Debug>(count: Count<'_, T>) {
    let (home, wanted) = (tempfile::tempdir().unwrap(), within(None, None, usize::MAX, count));
    let run = |part, reports| within(Some(home.path()), part, reports, count);
    let finishes =
        || assert_eq!((&run(None, usize::MAX), fs::read_dir(&home).unwrap().count()), (&wanted, 0));
    finishes();

    let stopped = (0..2000).map(|_| run(None, 5)).take_while(|census| census.stopped == Some(Limit::Time));
    let stops = stopped.inspect(|census| assert!(wanted.layers.starts_with(&census.layers))).count();
    assert!((2..2000).contains(&stops) && files(home.path()).is_empty());

    for victim in 0..12 {
        assert_eq!(run(None, 12 + victim).stopped, Some(Limit::Time));
        for path in files(home.path()).iter().skip(victim).step_by(7) {
            let mut bytes = fs::read(path).unwrap();
            match victim % 3 {
                0 => bytes.truncate(bytes.len() / 2),
                1 => bytes.iter_mut().take(1).for_each(|byte| *byte ^= 1),
                _ => bytes.iter_mut().rev().skip(44).take(1).for_each(|byte| *byte ^= 4),
            }
            fs::write(path, bytes).unwrap();
        }
        finishes();
    }

    let mut parts =
        [2, 1, 3].into_iter().cycle().take(1000).map(|index| run(Some(Part { index, count: 3 }), usize::MAX));
    assert_eq!(parts.next().unwrap().stopped, Some(Limit::Share));
    assert_eq!(parts.find(|census| census.stopped != Some(Limit::Share)).as_ref(), Some(&wanted));
    finishes();
}

#[test]
fn layers_of_keys_are_those_in_memory() {
    for (reversal, max_length) in
        [(Reversal::Same, None), (Reversal::Same, Some(12)), (Reversal::Unknown, None)]
    {
        holds_whatever_happens(&|scratch, budget| {
            let (mut counted, budget) = (Census::empty(None), &Budget { max_length, ..*budget });
            in_store(scratch, budget, reversal, &mut |layers| {
                counted = census(&Ring(reversal), layers, vec![[0]], budget);
                counted.stopped
            });
            counted
        });
    }
}

#[test]
fn a_sweep_is_that_in_memory() {
    let start = Slot { block: 11, bit: 70 };
    holds_whatever_happens(&|scratch, budget| {
        census_blocked(&Wheel, start, &Budget { scratch, ..*budget }).unwrap()
    });
}

#[test]
fn layers_of_ranks_are_those_in_memory() {
    for ring in [Reversal::Same, Reversal::Unknown].map(Ring) {
        holds_whatever_happens(&|scratch, budget| {
            census_ranked(&ring, SPACING * SIZE, 0, &Budget { scratch, ..*budget }).unwrap()
        });
    }
}

#[test]
fn ways_are_those_in_memory() {
    let home = tempfile::tempdir().unwrap();
    for (reversal, is_two_ended) in [
        (Reversal::Same, true),
        (Reversal::Same, false),
        (Reversal::Listed, true),
        (Reversal::Unknown, false),
    ] {
        for detail in [Detail::Moves, Detail::Canonical] {
            let [on_disk, in_memory] = [Some(home.path()), None].map(|folder| {
                within(folder, None, usize::MAX, |scratch, budget| {
                    let (budget, mut way) = (&Budget { detail, ..*budget }, Vec::new());
                    in_store(scratch, budget, reversal, &mut |layers| {
                        let ends =
                            Ends { start: [0], goals: &|_| is_two_ended.then(|| vec![[GOAL]]), is_two_ended };
                        let reached = search(&Ring(reversal), layers, ends, budget, &mut Counters::default());
                        let Reached::Goal(length, Some(ways)) = reached else { panic!("there is a way") };
                        way =
                            Vec::from_iter((0..=length).map(|left| {
                                Vec::from_iter((0..SIZE).filter(|&state| ways.has(left, &[state])))
                            }));
                        None
                    });
                    way
                })
            });
            assert_eq!(on_disk, in_memory);
            assert!(on_disk.len() > 10 && on_disk[0] == [GOAL] && files(home.path()).is_empty());
        }
    }
}
