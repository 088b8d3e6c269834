//! Moves, a goal and what is banned: all that a table depends on.

use std::collections::HashSet;
use std::sync::Arc;

use fewest_engine::{Engine, Key};
use fewest_space::{Budget, Limit};

use crate::group::chain::Group;
use crate::group::permutation::Permutation;
use crate::group::pieces::Pieces;

/// More moves than this, or a larger table of their hashes, would cost more than filters gain.
const MOST_MOVES: usize = 512;
const MOST_TERMS: usize = 1 << 19;

/// The rules of some cases.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Objective {
    /// The moves, in move order.
    pub moves: Arc<[Permutation]>,
    /// The label on each cell, which is the first cell that has it.
    pub goal: Vec<u8>,
    /// No move may end with one of these labels on its cell. They are in order.
    pub bans: Vec<(u8, u8)>,
}

impl Objective {
    /// Whether filters can guide its searches, or why not.
    pub fn has_filters(&self) -> Result<(), &'static str> {
        let (all, moved): (HashSet<&Permutation>, usize) =
            (self.moves.iter().collect(), self.moves.iter().map(|effect| effect.moved().count()).sum());
        if self.moves.len() > MOST_MOVES || moved * self.goal.len() > 3 * MOST_TERMS {
            return Err("it has too many moves");
        }
        (moved > 0 && self.moves.iter().all(|effect| all.contains(&effect.inverse())))
            .then_some(())
            .ok_or("its moves do nothing, or cannot be undone by others")
    }

    #[inline(always)]
    pub(crate) fn allows(&self, label: impl Fn(usize) -> u8) -> bool {
        self.bans.iter().all(|&(cell, banned)| label(cell.into()) != banned)
    }

    /// Whether no label repeats, so that positions are elements of the group.
    pub(crate) fn is_free(&self) -> bool {
        self.goal.iter().enumerate().all(|(cell, &label)| usize::from(label) == cell)
    }

    /// At least the number of positions: each family's pieces in any order, and each piece any way round.
    pub fn arrangements(&self) -> f64 {
        let (pieces, mut ways) = (Pieces::new(&self.moves), 1.0);
        let kinds = pieces.kinds(&self.goal);
        for family in &pieces.0 {
            for (place, piece) in family.iter().enumerate() {
                let alike =
                    family[..=place].iter().filter(|other| kinds[other[0]] == kinds[piece[0]]).count();
                ways *= ((place + 1) * kinds[piece[0]].1.chunk_by(u8::eq).count()) as f64 / alike as f64;
            }
        }
        ways
    }

    /// The group of the moves.
    pub fn group(&self, engine: &Engine, budget: &Budget<'_>) -> Result<Arc<Group>, Limit> {
        // A power of the move before it adds nothing.
        let mut generators = self.moves.to_vec();
        generators
            .dedup_by(|later, first| first.powers().take(self.moves.len()).any(|power| power == *later));
        engine
            .cache()
            .entry::<_, ()>(&Key::new(self.moves.clone()))
            .get_or_build(budget, |_| Group::new(self.goal.len(), &generators, &mut || budget.check_time()))
    }
}
