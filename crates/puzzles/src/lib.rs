//! Internal to fewest: the rules of the puzzles.

/// Makes a space whose every move can be undone `Reversible`: its predecessors are its successors.
macro_rules! undoable_moves {
    ([$($generics:tt)*] $space:ty) => {
        impl<$($generics)*> fewest_space::Reversible for $space {
            #[inline(always)]
            fn predecessors(&self, state: &Self::State, mut visit: impl FnMut(Self::State)) {
                self.successors(
                    state,
                    #[inline(always)]
                    |_, before| visit(before),
                );
            }

            #[inline(always)]
            fn append_predecessors(
                &self,
                states: &[Self::State],
                batch: &mut Vec<Self::State>,
                enough: usize,
            ) -> usize {
                self.append_successors(states, batch, enough)
            }
        }
    };
}

pub mod cups;
pub mod maze;
pub mod tiles;

use fewest_space::Space;

/// A space whose states stand for the positions of a puzzle.
pub trait Encodes<Position>: Space {
    /// The state of a position that has the pieces for which the space was made.
    fn encode(&self, position: &Position) -> Self::State;

    /// The position of a state.
    fn decode(&self, state: &Self::State) -> Position;
}
