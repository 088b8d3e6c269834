//! Any space of packed states as one type for each width, for the searches that take one state at a time.

use fewest_parallel::{State, Transition};
use fewest_space::{Length, Space};

/// A move, by its place among those of its state.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    place: usize,
    cost: Length,
}

impl Edge {
    /// Its name in a space, and its result.
    pub(crate) fn play<S: Space>(self, space: &S, state: &S::State) -> (S::Move, S::State) {
        let mut places = 0..;
        space
            .first_move(state, &mut |_| places.next() == Some(self.place))
            .expect("an edge is a move of its state")
    }
}

/// Calls back with the cost and the result of each move, in move order.
type Successors<'a, K> = Box<dyn Fn(&K, &mut dyn FnMut(Length, K)) + Sync + 'a>;

/// The moves between keys.
pub(crate) struct Edges<'a, K> {
    successors: Successors<'a, K>,
    heap_bytes: usize,
}

impl<'a, K> Edges<'a, K> {
    pub(crate) fn new<S: Space<State: crate::Pack<Key = K>>>(
        space: impl std::ops::Deref<Target = S> + Sync + 'a,
    ) -> Self {
        use crate::Pack;
        Self {
            heap_bytes: space.heap_bytes(),
            successors: Box::new(move |key, visit| {
                space.successors(&Pack::unpack_key(key), |step, child| {
                    visit(space.cost(&step), child.pack_key())
                });
            }),
        }
    }
}

impl<K> Edges<'_, K> {
    /// The moves of a batch, as [`fewest_parallel::Transitions`] gives them.
    pub(crate) fn transitions(
        &self,
        parents: &[K],
        children: &mut Vec<K>,
        transitions: &mut Vec<Transition>,
    ) {
        for (parent, key) in (0..).zip(parents) {
            (self.successors)(key, &mut |cost, child| {
                children.push(child);
                transitions.push(Transition { parent, cost });
            });
        }
    }
}

impl<K: State> Space for Edges<'_, K> {
    type State = K;
    type Move = Edge;

    fn successors(&self, key: &K, mut visit: impl FnMut(Edge, K)) {
        let mut place = 0;
        (self.successors)(key, &mut |cost, child| {
            visit(Edge { place, cost }, child);
            place += 1;
        });
    }

    fn cost(&self, edge: &Edge) -> Length {
        edge.cost
    }

    fn heap_bytes(&self) -> usize {
        self.heap_bytes
    }
}
