//! What tiles and the model lend each other. A definition whose moves are slides gets the tables of distinct tiles, and a
//! board with like tiles gets the pattern databases of a definition.

use std::sync::Arc;

use fewest_encoding::Multiset;
use fewest_engine::tables::{BuildError, TableInfo};
use fewest_engine::{Engine, IdaFn, Key, Positions};
use fewest_model::{Defined, Definition, Label, Position, Rule, SlideSearch, Slides};

use super::{SlidingTiles, ida};
use crate::solvable::tile_counts;
use crate::{Board, Case, Direction, MoveOrder, Shape, Tiles};

/// On larger boards a table holds too few tiles to beat their distances.
const MOST_MODELLED_CELLS: usize = 32;

/// The most placements of one kind of tile whose table is built at all, and whose table is built at once.
const MOST_PLACEMENTS: u128 = 1 << 21;
const FEW_PLACEMENTS: u128 = 1 << 17;

/// The ways to place the commonest tile.
fn placements(board: &Board) -> u128 {
    let most = tile_counts(board).into_iter().map(|(_, count)| count).max().unwrap_or(0);
    Multiset::arrangements(&[most, board.shape().cells() - most]).unwrap_or(u128::MAX)
}

/// Up to this many positions of a board without a standard form, a search from both ends beats IDA*. With like tiles
/// many paths lead to one board, which only tables make up for.
pub(super) fn needed_above(board: &Board) -> u64 {
    if board.shape().cells() <= MOST_MODELLED_CELLS && placements(board) <= FEW_PLACEMENTS {
        1 << 26
    } else {
        1 << 36
    }
}

fn case_of(Slides { columns, start, goal }: &Slides) -> Option<Case> {
    let shape = Shape::new(start.len() / columns, *columns).ok()?;
    let board = |tiles: &[u16]| Board::new(shape, Tiles::from_slice(tiles)).ok();
    Case::new(board(start)?, board(goal)?).ok()
}

impl SlideSearch for SlidingTiles {
    fn ida(&self, slides: &Slides) -> Option<IdaFn<'static, isize>> {
        let (mut search, row) =
            (ida::on_own_tables(case_of(slides)?.told_apart()?)?, slides.columns as isize);
        let offset = move |direction| match direction {
            Direction::Down => row,
            Direction::Left => -1,
            Direction::Right => 1,
            Direction::Up => -row,
        };
        Some(Box::new(move |ida| Some(search(ida)?.map(offset))))
    }

    fn build_tables(&self, slides: &Slides, engine: &Engine) -> Option<Result<Vec<TableInfo>, BuildError>> {
        let case = case_of(slides)?.told_apart()?;
        super::frame(case.goal(), true).map(|_| Positions::build_tables(self, case.goal(), engine))
    }
}

/// A board as a definition, with the direction of each of its moves.
fn definition(shape: Shape, order: MoveOrder) -> (Defined, Vec<Direction>) {
    let (mut definition, mut directions) = (Definition::numbered(shape.cells()), Vec::new());
    for (from, direction) in (0..shape.cells()).flat_map(|cell| order.map(|direction| (cell, direction))) {
        if let Some(to) = shape.step(from, direction) {
            let (cycles, when) = (vec![vec![from as u8, to as u8]], vec![(from as u8, Label::numbered(0))]);
            definition.add(Rule { name: directions.len().to_string(), cycles, when });
            directions.push(direction);
        }
    }
    (Defined(Arc::new(definition)), directions)
}

/// IDA* for a solvable case with like tiles, unless its board is too large.
pub(super) fn ida(case: &Case, engine: &Engine) -> Option<IdaFn<'static, Direction>> {
    let (shape, order, tiles) = (case.shape(), case.order(), tile_counts(case.goal()));
    (shape.cells() <= MOST_MODELLED_CELLS && !shape.is_line() && placements(case.goal()) <= MOST_PLACEMENTS)
        .then_some(())?;
    let model = engine.cache().get(&Key::new((shape, order)), || definition(shape, order));
    let position = |board: &Board| {
        let number = |&tile: &u16| tiles.partition_point(|&(other, _)| other < tile) as u8;
        Position::numbered(&Vec::from_iter(board.tiles().iter().map(number)))
    };
    let case = fewest_model::Case::new(&model.0.0, position(case.start()), &position(case.goal())).ok()?;
    let mut search = model.0.ida(&case)?;
    Some(Box::new(move |ida| Some(search(ida)?.map(|step| model.1[step.index()]))))
}
