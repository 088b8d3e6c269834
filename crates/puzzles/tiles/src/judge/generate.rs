//! Inputs for the judges of sliding tiles.

use fewest_engine::{Engine, Positions, Recipe, SeededRandom};
use fewest_interface::{Edge, Failure};
use fewest_space::Length;

use super::{Boards, Goal, Style, TilesFormat};
use crate::{BLANK, Board, NamedGoal, Shape, SlidingTiles};

/// Both statements about 4x4 boards promise no more moves than this.
const LONGEST_4X4: Length = 45;

impl TilesFormat {
    pub(super) fn generate(
        self,
        edges: &[Edge],
        random: &mut SeededRandom,
        engine: &Engine,
    ) -> Result<String, Failure> {
        let mut text = if self.counted { format!("{}\n", edges.len()) } else { String::new() };
        for &edge in edges {
            let (rows, columns) = match self.boards {
                Boards::Side(side) => (side, side),
                Boards::RowALine => [(3, 3), (4, 4)][random.below(2)],
                Boards::Brackets => (2, 3),
            };
            let ordered = NamedGoal::Ordered.board(Shape::new(rows, columns).map_err(Failure::usage)?);
            let goal = match self.goal {
                Goal::Given => SlidingTiles.shuffled(&ordered, random).unwrap_or(ordered),
                Goal::Ordered => ordered,
                Goal::Snail => NamedGoal::Snail.board(ordered.shape()),
            };
            let start = self.start(edge, &goal, random, engine)?;
            text += if self.reply == (super::Reply::LowerCase { apart: true }) { "\n" } else { "" };
            text += &self.spell(&start);
            if let Goal::Given = self.goal {
                text += &self.spell(&goal);
            }
        }
        Ok(text)
    }

    fn start(
        self,
        edge: Edge,
        goal: &Board,
        random: &mut SeededRandom,
        engine: &Engine,
    ) -> Result<Board, Failure> {
        let (seed, is_large) = (random.below(1 << 30) as u64, goal.shape().cells() > 9);
        let length = match edge {
            Edge::Least => Some(0),
            Edge::Farthest if is_large => Some(LONGEST_4X4),
            Edge::Farthest => {
                let mut farthest = engine.explore(&SlidingTiles, goal)?.farthest;
                return Ok(farthest.swap_remove(random.below(farthest.len())));
            }
            _ => is_large.then(|| 10 + random.below(LONGEST_4X4 as usize - 10) as Length),
        };
        let start = engine
            .generate(&SlidingTiles, goal, Recipe { seed, length })
            .next()
            .expect("boards never run out")?;

        Ok(if edge == Edge::Unsolvable && !self.is_always_solvable {
            start.with_other_parity()
        } else {
            start
        })
    }

    fn spell(self, board: &Board) -> String {
        let join = |tiles: &[u16], blank: &str, between| {
            tiles
                .iter()
                .map(|&tile| if tile == BLANK { blank.into() } else { tile.to_string() })
                .collect::<Vec<_>>()
                .join(between)
        };
        let rows = |between| {
            board
                .tiles()
                .chunks(board.shape().columns())
                .map(|row| join(row, "0", between))
                .collect::<Vec<_>>()
        };
        let text = match (self.boards, self.style) {
            (Boards::Brackets, _) => format!("[[{}]]", rows(",").join("],[")),
            (Boards::RowALine | Boards::Side(4), _) => rows(" ").join("\n"),
            (_, Style::Word(blank)) => join(board.tiles(), &blank.to_string(), ""),
            (_, Style::Numbers(blank)) => join(board.tiles(), blank, " "),
        };
        text + "\n"
    }
}
