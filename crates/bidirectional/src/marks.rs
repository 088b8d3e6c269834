//! Which sides have seen which states.

use fewest_space::{Limit, Space};

use crate::Side;
use crate::layers::Sides;

pub(crate) trait Marks<S: Space> {
    /// Empties `batch`. The states that are new to `side` go to its last layer, in their order. Tells whether
    /// the other side had seen any.
    fn admit(
        &mut self,
        space: &S,
        batch: &mut Vec<S::State>,
        sides: &mut Sides<S::State>,
        side: Side,
    ) -> Result<bool, Limit>;

    fn has_seen(&self, space: &S, state: &S::State, sides: &Sides<S::State>, side: Side) -> bool;
}
