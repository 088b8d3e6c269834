//! Each kernel lists just the moves of the plain rules.

use fewest_engine::SeededRandom;
use fewest_space::Space;

use super::*;
use crate::plain::Plain;
use crate::tests::{KLOTSKI, case, random_case, wander};
use crate::{Case, Metric};

/// The children of a case by the plain rules, each with whether it is a goal.
fn children(case: &Case) -> Vec<(Placement, bool)> {
    let ((layout, start), plain) = (Layout::of(case), Plain::new(case));
    let (mut wanted, mut listed, mut children) = (Vec::new(), Vec::new(), Vec::new());
    plain.successors(&plain.state(&case.start), |slide, state| wanted.push((slide, plain.is_goal(&state))));
    layout.successors(&start, |slide, child| {
        listed.push((slide, layout.is_goal(&child)));
        children.push((child.clone(), layout.is_goal(&child)));
    });
    assert_eq!(listed, wanted, "{}", case.start);
    if let Some((last, (child, _))) = listed.last().zip(children.last()) {
        assert_eq!(Layout::of(&case.after(last.0)), (layout, child.clone()));
    }
    children
}

fn check<const N: usize>(kernel: &dyn Kernel<N>, case: &Case, children: &[(Placement, bool)]) {
    let ((layout, start), name) = (Layout::of(case), format!("{} -> {}", case.start, case.goal));
    let (key, mut listed, mut goals) = (kernel.encode(&start), Vec::new(), Vec::new());
    assert_eq!(kernel.encode(&kernel.decode(&key)), key, "{name}");
    assert!(kernel.is_folded() || kernel.decode(&key) == start, "{name}");
    kernel.expand(fewest_space::Direction::Forward, &[key], &mut listed, Some(&mut goals));
    let sorted = |mut keys: Vec<Key<N>>| (keys.sort_unstable(), keys).1;
    let keys = |goals_only: bool| {
        children.iter().filter(move |child| child.1 || !goals_only).map(|child| kernel.encode(&child.0))
    };
    assert_eq!(sorted(listed), sorted(keys(false).collect()), "{name}");
    assert!(layout.is_goal(&start) || sorted(goals) == sorted(keys(true).collect()), "{name}");
}

/// Tells whether a folded kernel was among those that fit.
fn check_all(case: &Case) -> bool {
    let (layout, children) = (&Layout::of(case).0, &children(case));
    check(&Fields::<U256, { fewest_packed::WIDEST }>::new(layout), case, children);
    if layout.cells <= 64 && fields::words(layout) <= 2 {
        check(&Fields::<u64, 2>::new(layout), case, children);
    }
    let words = sequence::words(layout).unwrap_or(usize::MAX);
    for mirror in [None, Mirror::of(layout)] {
        if words == 1 {
            check::<1>(&Sequence::<u64>::new(layout, mirror.clone()), case, children);
            for pext in [None, fewest_encoding::cpu::FastDeposit::detect()] {
                check::<1>(&Sequence::<u64>::new(layout, mirror.clone()).compact(pext), case, children);
            }
        }
        if words <= 2 {
            check::<2>(&Sequence::<u128>::new(layout, mirror), case, children);
        }
    }
    words <= 2 && Mirror::of(layout).is_some()
}

#[test]
fn kernels_have_the_plain_moves_in_random_boxes() {
    let random = &mut SeededRandom::new(1);
    let sides = [(4, 1500), (8, 400), (16, 40)]
        .into_iter()
        .flat_map(|(side, count)| std::iter::repeat_n(side, count));
    assert!(sides.filter(|&side| check_all(&random_case(side, random))).count() > 20);
}

#[test]
fn mirror_images_fold_where_pieces_and_goal_allow() {
    let random = &mut SeededRandom::new(2);
    for (line, folds) in [
        (KLOTSKI, true),
        ("BAAC/BAAC/DEEF/DGHF/I..J -> ..../..../..../AA../AA..", false),
        ("BB.D/AA.D/AAEF/CC.G -> ..../..AA/..AA/....", true),
        ("##.##/BB.CC/B...C/DEAFG -> ##A##/...../...../.....", true),
        ("##.##/BB..C/B..CC/DEAFG -> ##A##/...../...../.....", false),
        ("A..B/CDE. -> B..A/....", true),
    ] {
        for metric in Metric::ALL {
            let mut case = case(line, metric);
            for _ in 0..50 {
                assert_eq!(check_all(&case), folds, "{line}");
                case.start = wander(&case, 20, random);
            }
        }
    }
}

#[test]
fn the_fullest_box_fits_the_widest_key() {
    let cells: Vec<char> = ('\u{100}'..).take(255).chain(['.']).collect();
    let board = cells.chunks(16).map(String::from_iter).collect::<Vec<_>>().join("/");
    check_all(&case(&format!("{board} -> {board}"), Metric::Piece));
}
