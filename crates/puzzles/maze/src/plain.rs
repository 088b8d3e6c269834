//! The rules on strings, written to be obviously right.

use std::collections::HashMap;

use fewest_space::Space;

use super::{Heading, Maze, Turn, Walker};

/// The maze for the baseline search. A state is spelled `ROW COLUMN HEADING`, or is [`Plain::START`].
#[derive(Clone, Debug)]
pub struct Plain {
    ways: HashMap<String, Vec<Walker>>,
    goal_prefix: String,
}

impl Plain {
    /// The state before the forced first step, which no sign governs and no goal matches.
    pub const START: &str = "entrance";

    /// Lists where each state leads.
    pub fn new(maze: &Maze) -> Self {
        let leave = |walker: Walker, turn| {
            let heading = walker.heading.turned(turn);
            walker.at.step(heading).map(|at| Walker { at, heading })
        };
        let mut ways =
            HashMap::from([(Self::START.to_owned(), Vec::from_iter(leave(maze.entrance, Turn::Forward)))]);
        for turn in Turn::ALL {
            for sign in maze.signs.iter().filter(|sign| sign.turn == turn) {
                ways.entry(spell(sign.arrival)).or_default().extend(leave(sign.arrival, turn));
            }
        }
        // A repeated sign is still one move.
        ways.values_mut().for_each(Vec::dedup);
        Self { ways, goal_prefix: format!("{} {} ", maze.goal.row, maze.goal.column) }
    }

    /// Whether the walker has arrived.
    pub fn is_goal(&self, state: &str) -> bool {
        state.starts_with(&self.goal_prefix)
    }
}

fn spell(walker: Walker) -> String {
    format!("{} {} {}", walker.at.row, walker.at.column, walker.heading.letter())
}

impl Space for Plain {
    type State = String;
    type Move = Heading;

    fn successors(&self, state: &String, mut visit: impl FnMut(Heading, String)) {
        for &walker in self.ways.get(state).into_iter().flatten() {
            visit(walker.heading, spell(walker));
        }
    }

    fn heap_bytes(&self) -> usize {
        16
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Crossing, Sign};
    use super::*;

    #[test]
    fn a_repeated_sign_is_one_move() {
        let arrival = Walker { at: Crossing { row: 2, column: 2 }, heading: Heading::North };
        let signs = [Turn::Left, Turn::Forward, Turn::Left].map(|turn| Sign { arrival, turn }).to_vec();
        let mut moves = Vec::new();
        Plain::new(&Maze { entrance: arrival, goal: arrival.at, signs, is_too_large: false })
            .successors(&spell(arrival), |heading, _| moves.push(heading));
        assert_eq!(moves, [Heading::North, Heading::West]);
    }
}
