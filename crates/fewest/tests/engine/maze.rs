use fewest_engine::Algorithm::{Auto, Baseline, Bfs};
use fewest_engine::Engine;
use fewest_maze::{Crossing, Heading, Maze, Plain, Sign, Turn, Walker};
use fewest_space::Detail;

use crate::support::{Known, Random, agree, plain_layers, settings};

/// Mazes in the first and in the last corner of the grid, with their signs in order or not.
fn mazes() -> impl Iterator<Item = Maze> {
    let mut random = Random::new(7);
    (0..400).map(move |number| {
        let side = [1, 2, 3, 5, 9][number % 5];
        let first = if number % 3 == 0 { u16::MAX - (side - 1) } else { 1 };
        let line = first..=first + (side - 1);
        let crossings = line.clone().flat_map(|row| line.clone().map(move |column| Crossing { row, column }));
        let walkers: Vec<_> =
            crossings.flat_map(|at| Heading::ALL.map(|heading| Walker { at, heading })).collect();
        let mut signs: Vec<_> =
            walkers.iter().flat_map(|&arrival| Turn::ALL.map(|turn| Sign { arrival, turn })).collect();
        signs.retain(|_| random.below(10) < 6);
        let signs = if number % 2 == 0 { signs } else { random.shuffled(&signs) };
        Maze {
            is_too_large: false,
            entrance: walkers[random.below(walkers.len())],
            goal: walkers[random.below(walkers.len())].at,
            signs,
        }
    })
}

#[test]
fn routes_are_the_plain_ones() {
    let known = |maze: Maze| {
        let plain = Plain::new(&maze);
        Known::new(maze, plain.clone(), Plain::START.to_owned(), |state| plain.is_goal(state))
    };
    let cases: Vec<_> = mazes().map(known).collect();
    agree(
        &cases,
        &[Auto, Baseline, Bfs],
        |solver, maze| solver.solve(&fewest_maze::Mazes, maze),
        |known, state| known.plain().is_goal(state),
    );
}

#[test]
fn layers_are_the_plain_ones() {
    let engine = Engine::new(settings(Auto, 2, Detail::Length));
    for maze in mazes() {
        let wanted = plain_layers(&Plain::new(&maze), Plain::START.to_owned(), usize::MAX);
        assert!(
            engine
                .explore(&fewest_maze::Mazes, &maze.clone().into())
                .map(|census| census.map(|place| place.walker))
                .unwrap()
                .layers
                .into_iter()
                .eq(wanted.iter().map(|layer| layer.len() as u64))
        );
    }
}
