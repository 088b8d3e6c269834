//! Arrow mazes.

use fewest_maze::{Crossing, Heading, Maze, Sign, Turn, Walker};

use super::Model;
use crate::Choices;

/// A walker in one maze. The position `None` comes before the forced first step.
pub struct Walking<'a>(pub &'a Maze);

impl Model for Walking<'_> {
    type Position = Option<Walker>;
    type Move = Heading;

    fn moves(&self, position: &Option<Walker>) -> Vec<(Heading, Option<Walker>)> {
        let is_allowed = |&turn: &Turn| match *position {
            Some(arrival) => self.0.signs.contains(&Sign { arrival, turn }),
            None => turn == Turn::Forward,
        };
        let turns = [Turn::Forward, Turn::Left, Turn::Right].into_iter().filter(is_allowed);
        let arrivals = turns.filter_map(|turn| leave(position.unwrap_or(self.0.entrance), turn));
        arrivals.map(|walker| (walker.heading, Some(walker))).collect()
    }
}

fn leave(Walker { at: Crossing { row, column }, heading }: Walker, turn: Turn) -> Option<Walker> {
    use Heading::{East, North, South, West};
    use Turn::{Forward, Left, Right};
    let (heading, row, column) = match (heading, turn) {
        (North, Forward) | (East, Left) | (West, Right) => (North, row - 1, column),
        (East, Forward) | (South, Left) | (North, Right) => (East, row, column.checked_add(1)?),
        (South, Forward) | (West, Left) | (East, Right) => (South, row.checked_add(1)?, column),
        (West, Forward) | (North, Left) | (South, Right) => (West, row, column - 1),
    };
    (row > 0 && column > 0).then_some(Walker { at: Crossing { row, column }, heading })
}

/// A maze of up to 6x6 crossings, perhaps at an end of the coordinates, with its signs in any order.
pub fn maze(choices: &mut Choices<'_>) -> Maze {
    let side = 1 + choices.below(6);
    let [top, left] = [(); 2].map(|()| choices.pick(&[1, 2, u16::MAX - (side as u16 - 1)]));
    let crossing = |choices: &mut Choices<'_>| {
        let cell = choices.below(side * side);
        Crossing { row: top + (cell / side) as u16, column: left + (cell % side) as u16 }
    };
    let entrance = Walker { at: crossing(choices), heading: choices.pick(&Heading::ALL) };
    let mut maze = Maze { entrance, goal: crossing(choices), signs: Vec::new(), is_too_large: false };
    for _ in 0..choices.below(64) {
        let at = crossing(choices);
        for heading in Heading::ALL {
            let allowed = choices.byte();
            let turns = Turn::ALL.into_iter().filter(|&turn| allowed >> turn as u8 & 1 == 1);
            maze.signs.extend(turns.map(|turn| Sign { arrival: Walker { at, heading }, turn }));
        }
    }
    maze
}
