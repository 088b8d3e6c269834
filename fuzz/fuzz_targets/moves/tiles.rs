//! Boards: plain, packed, ranked, indexed and in whole blocks.

use std::cell::RefCell;
use std::collections::HashMap;

use fewest_fuzz::Choices;
use fewest_fuzz::model::Model;
use fewest_fuzz::model::tiles::{self, Sliding};
use fewest_fuzz::spaces::{check_moves, check_packed, check_rank, check_undoing, successors};
use fewest_space::Blocked;
use fewest_tiles::{
    Board, Case, Frame, Indexed, OrderMoves, Packed, Packing, Placement, Plain, Shape, Target, WholeBoard,
};

/// The move tables of 15 cells take too long to build and too much memory to keep.
const MOST_BLOCKED_CELLS: usize = 14;

thread_local! {
    static ORDER_MOVES: RefCell<HashMap<Shape, OrderMoves>> = RefCell::default();
    static WHOLE_BOARDS: RefCell<HashMap<Target, WholeBoard>> = RefCell::default();
}

pub fn check(choices: &mut Choices<'_>) {
    let (model, arbitrary) = (Sliding::draw(choices), choices.word());
    let shape = tiles::shape(choices.pick(&[12, 16, 27, 72]), choices);
    let goal = tiles::board(shape, choices);
    let mut path = model.walk(&goal, 12, choices);
    for board in &path {
        check_moves(&model, board, &Plain { shape, order: model.0 }, Plain::spell);
    }
    check_packing::<u64>(&model, &path, arbitrary);
    check_packing::<u128>(&model, &path, arbitrary);
    check_packing::<Box<[u16]>>(&model, &path, arbitrary);

    let Some(frame) = Frame::new(shape, goal.blank()).filter(|_| goal.has_distinct_tiles()) else { return };
    let standard = Standard { model, frame, goal };
    // Renaming makes the goal the identity, so only a shuffle reaches the far orders.
    path.push(tiles::shuffled(&standard.goal, choices));
    path.retain(|board| standard.is_solvable(board));
    for board in &path {
        assert_eq!(standard.frame.board(&standard.place(board), &standard.goal), *board);
        if shape.cells() <= OrderMoves::MOST_CELLS {
            standard.check_indexed(board, arbitrary);
        }
    }
    if WholeBoard::CELLS.contains(&shape.cells()) && shape.cells() <= MOST_BLOCKED_CELLS {
        standard.check_blocks(&path[path.len() - 1]);
    }
}

fn check_packing<P: Packing + std::fmt::Debug>(model: &Sliding, path: &[Board], arbitrary: u64) {
    if let Some(space) = Packed::<P>::new(&path[0], model.0) {
        check_packed(model, path, &space, arbitrary);
    }
}

/// Boards of distinct tiles in the standard form of one goal.
struct Standard {
    model: Sliding,
    frame: Frame,
    goal: Board,
}

impl Standard {
    fn case(&self, board: &Board) -> Case {
        Case::new(board.clone(), self.goal.clone()).unwrap()
    }

    fn is_solvable(&self, board: &Board) -> bool {
        let case = self.case(board);
        assert_eq!(self.frame.place(&case).is_some(), case.obstacle().is_none(), "{case:?}");
        case.obstacle().is_none()
    }

    fn place(&self, board: &Board) -> Placement {
        self.frame.place(&self.case(board)).expect("moves keep a board solvable")
    }

    fn check_indexed(&self, board: &Board, arbitrary: u64) {
        let shape = self.frame.target().shape;
        ORDER_MOVES.with_borrow_mut(|built| {
            let moves = built.entry(shape).or_insert_with(|| OrderMoves::new(shape));
            let space = moves.space(self.frame.order(self.model.0));
            let (encode, restore) =
                (|board: &Board| Indexed::state(&self.place(board)), self.frame.restore());
            let state = encode(board);
            assert_eq!(Indexed::start(&self.frame, &self.case(board)), Some(state));
            let found = successors(&space, &state).into_iter().map(|(step, child)| (restore(step), child));
            let legal = self.model.moves(board).into_iter().map(|(step, child)| (step, encode(&child)));
            assert!(found.eq(legal), "from {board:?}");
            check_undoing(&space, &state);
            check_rank(&space, &state, arbitrary);
        });
    }

    /// A block that holds only `board` gives each neighbour's block just that neighbour.
    fn check_blocks(&self, board: &Board) {
        let target = self.frame.target();
        WHOLE_BOARDS.with_borrow_mut(|built| {
            let space = built.entry(target).or_insert_with(|| WholeBoard::new(target));
            let only = |bit: usize| {
                let mut words = vec![0; space.block_words()];
                words[bit / 64] = 1 << (bit % 64);
                words
            };
            let (slot, moves) = (space.slot(&self.place(board)), self.model.moves(board));
            assert_eq!(space.placement(slot), self.place(board));
            assert_eq!(space.degree(slot.block), moves.len());
            let source = only(slot.bit);
            for (step, child) in moves {
                let (child, mut gathered) = (space.slot(&self.place(&child)), vec![0; source.len()]);
                assert_ne!(slot.block < space.blocks()[0], child.block < space.blocks()[0]);
                space.gather(
                    child.block,
                    |block| (block == slot.block).then_some(&source[..]),
                    &mut gathered,
                );
                assert!(gathered == only(child.bit), "{step:?} from {board:?}");
            }
        });
    }
}
