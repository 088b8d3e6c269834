//! Hands a definition whose cells are the stickers of pieces to the engine of twisty puzzles.

use fewest_space::Goal;
use std::sync::Arc;

use crate::group::{Permutation, Pieces};
use fewest_engine::{Engine, Ida, Key};
use fewest_space::{Outcome, Proof};

use super::ObjectiveKey;
use crate::Objective;
use crate::definition::{Definition, Move};
use crate::wanted::Wanted;

/// The effects of the moves that do something, if they have no conditions or costs, and turn pieces.
pub(super) fn moves(definition: &Definition) -> Option<Arc<[Permutation]>> {
    let moves: Arc<[Permutation]> = definition.moves().map(|(_, _, effect)| effect.clone()).collect();
    (definition.guards().is_empty()
        && !definition.has_costs()
        && !moves.is_empty()
        && Pieces::new(&moves).have_sides())
    .then_some(moves)
}

/// An objective in the terms of that engine.
pub(super) struct Twisty {
    pieces: Pieces,
    goal: Vec<u8>,
    pub(super) objective: crate::group::Objective,
}

impl Twisty {
    /// It holds `None` also where the goal's open cells can be filled in more than one way.
    pub(super) fn of(key: &ObjectiveKey, engine: &Engine) -> Arc<Option<Self>> {
        engine.cache().get(&Key::new(key.clone()), || Self::new(&key.0, &key.1))
    }

    fn new(definition: &Definition, objective: &Objective) -> Option<Self> {
        let (moves, wanted) = (moves(definition)?, Wanted::<256>::new(definition, objective));
        let (pieces, goal) = (
            Pieces::new(&moves),
            wanted.states().next().filter(|_| wanted.count() == 1)?.0[..definition.cells()].to_vec(),
        );
        let [_, labels] = pieces.relabel(&goal, &goal)?;
        let objective = crate::group::Objective { moves, goal: labels, bans: Vec::new() };
        objective.has_filters().is_ok().then_some(Self { pieces, goal, objective })
    }

    pub(super) fn ida(
        &self,
        definition: &Definition,
        start: &[u8],
        ida: &mut Ida<'_, '_>,
    ) -> Option<Outcome<Move>> {
        let Some([start, _]) = self.pieces.relabel(start, &self.goal) else {
            return Some(Outcome::Unsolvable(Proof::Pieces));
        };
        let names: Vec<Move> = definition.moves().map(|(name, ..)| name).collect();
        Some(self.objective.ida(&start, ida)?.map(|step| names[step]))
    }
}
