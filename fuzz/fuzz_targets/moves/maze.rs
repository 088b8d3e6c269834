//! Mazes: plain, and as a network. Their moves are one-way.

use std::collections::HashSet;

use fewest_fuzz::Choices;
use fewest_fuzz::model::Model;
use fewest_fuzz::model::maze::{self, Walking};
use fewest_fuzz::spaces::{check_rank, check_undoing, successors};
use fewest_maze::{Network, Plain};
use fewest_space::Goal;

pub fn check(choices: &mut Choices<'_>) {
    let (arbitrary, maze) = (choices.word(), maze::maze(choices));
    let (model, plain, network) = (Walking(&maze), Plain::new(&maze), Network::new(&maze));
    let (goal, mut seen) = (network.goal(), HashSet::new());
    let mut pending = vec![(None, Plain::START.to_owned(), network.start())];
    while let Some((position, spelled, state)) = pending.pop() {
        check_undoing(&network, &state);
        check_rank(&network, &state, arbitrary);
        let (legal, by_name, by_number) =
            (model.moves(&position), successors(&plain, &spelled), successors(&network, &state));
        assert_eq!([by_name.len(), by_number.len()], [legal.len(); 2], "from {position:?}");
        for (((heading, after), by_name), by_number) in legal.into_iter().zip(by_name).zip(by_number) {
            let walker = network.walker(by_number.1);
            assert_eq!(([by_name.0, by_number.0], Some(walker)), ([heading; 2], after));
            assert_eq!([plain.is_goal(&by_name.1), goal.matches(&by_number.1)], [walker.at == maze.goal; 2]);
            if seen.insert(walker) {
                pending.push((after, by_name.1, by_number.1));
            }
        }
    }
}
