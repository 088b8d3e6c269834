use std::collections::HashMap;
use std::sync::Arc;

use fewest_encoding::cpu::Width;
use fewest_space::{Memory, Pages};

use super::*;
use crate::filters::analysis::Analysis;
use crate::filters::filter::{Filter, FilterShape};
use crate::{Definition, Rule, Task};

/// A cube from its geometry. Each move is an axis, and the quarter turns of its two faces.
fn cube(moves: &[(usize, [usize; 2])]) -> Analysis {
    let range = || -3_i8..=3;
    let points = range().flat_map(|x| range().flat_map(move |y| range().map(move |z| [x, y, z])));
    let is_sticker = |point: &[i8; 3]| {
        let count = |size| point.iter().filter(|part| part.abs() == size).count();
        count(3) == 1 && count(1) == 0 && count(0) < 2
    };
    let stickers: Vec<[i8; 3]> = points.filter(is_sticker).collect();
    let mut definition = Definition::twisty(vec![0; stickers.len()]);
    for &(axis, turns) in moves {
        let source = |&(mut point): &[i8; 3]| {
            let (one, other) = ((axis + 1) % 3, (axis + 2) % 3);
            for _ in 0..if point[axis] == 0 { 0 } else { turns[usize::from(point[axis] > 0)] } {
                (point[one], point[other]) = (point[other], -point[one]);
            }
            stickers.iter().position(|&known| known == point).unwrap()
        };
        let cycles = Permutation::from_sources(stickers.iter().map(source)).cycles();
        definition.add(Rule { name: String::new(), cycles, when: Vec::new() });
    }
    Analysis::new(&definition, &Task::of_position(&definition, &definition.goal()).objective).unwrap()
}

fn filter(analysis: &Analysis, depth: usize, entries: f64) -> Arc<Filter> {
    let (axes, layout) = (analysis.axes.as_ref().unwrap(), FilterShape::new(entries, 2.5));
    let mut words = Pages::zeroed(&Memory::new(u64::MAX), layout.words).unwrap();
    let (mut walk, shared) = (AxisWalk::new(axes, Width::detect()), words.atomic());
    roots(axes, &analysis.symmetries, depth).iter().for_each(|root| walk.fill(root, (layout, shared)));
    Arc::new(Filter::new(layout, words))
}

fn on_every_axis(turns: &[[usize; 2]]) -> Vec<(usize, [usize; 2])> {
    (0..3).flat_map(|axis| turns.iter().map(move |&turns| (axis, turns))).collect()
}

#[test]
fn every_position_of_small_depths_passes_at_its_distance_and_none_below() {
    let half = [[1, 0], [2, 0], [3, 0], [0, 1], [0, 2], [0, 3]];
    let slice = [&half[..], &[[1, 1], [2, 2], [3, 3]]].concat();
    let (quarter, five_faces) = ([[1, 0], [3, 0], [0, 1], [0, 3]], &on_every_axis(&half)[3..]);
    for (moves, deepest) in [
        (&on_every_axis(&half)[..], 4),
        (&on_every_axis(&quarter), 4),
        (&on_every_axis(&slice), 3),
        (five_faces, 4),
    ] {
        let analysis = cube(moves);
        let filters: Vec<_> = (1..=2).map(|depth| filter(&analysis, depth, 1e4)).collect();
        let mut walks: Vec<_> =
            Width::all().map(|width| AxisWalk::new(analysis.axes.as_ref().unwrap(), width)).collect();
        let (mut distances, mut layer) =
            (HashMap::from([(analysis.goal.clone(), 0)]), vec![analysis.goal.clone()]);
        for depth in 1..=deepest {
            let children =
                layer.iter().flat_map(|position| analysis.moves.iter().map(|step| step.apply(position)));
            layer = children
                .filter(|child| {
                    !distances.contains_key(child) && distances.insert(child.clone(), depth).is_none()
                })
                .collect();
            for (number, position) in layer.iter().enumerate() {
                let count = walks.len();
                let walk = &mut walks[number % count];
                assert!(walk.may_pass(position, depth, &filters), "{moves:?} {position:?}");
                assert!(
                    depth <= analysis.axes.as_ref().unwrap().longest
                        || !walk.may_pass(position, depth - 1, &filters)
                );
            }
        }
    }
}

#[test]
fn deeper_filters_miss_no_walk() {
    for turns in [&[[1, 0], [2, 0], [3, 0], [0, 1], [0, 2], [0, 3]][..], &[[1, 0], [3, 0], [0, 1], [0, 3]]] {
        let (analysis, mut random) = (cube(&on_every_axis(turns)), fewest_engine::SeededRandom::new(1));
        // The deepest lets a third through, so the search plays from both ends.
        let entries = |depth: usize| if depth == 5 { analysis.layers[5] * 2.0 } else { 1e5 };
        let filters: Vec<_> = (1..=5).map(|depth| filter(&analysis, depth, entries(depth))).collect();
        assert!(filters[4].passing_share > walk::BOTH_ENDS_ABOVE);
        let mut walk = AxisWalk::new(analysis.axes.as_ref().unwrap(), Width::detect());
        for length in (6..=9).cycle().take(3000) {
            let play =
                |position: Vec<u8>, _| analysis.moves[random.below(analysis.moves.len())].apply(&position);
            let position = (0..length).fold(analysis.goal.clone(), play);
            let mut distance = |filters| (0..=length).find(|&left| walk.may_pass(&position, left, filters));
            let from_one_end = distance(&filters[..4]);
            assert!(from_one_end.is_some() && from_one_end == distance(&filters), "{position:?}");
        }
    }
}
