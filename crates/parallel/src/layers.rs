//! What a search asks of the store of its states.

use std::hash::Hash;

use fewest_space::{Budget, Counters, Detail, Direction, Graph, Length, Limit};

use crate::census::least;

/// What a search can keep.
pub trait State: Clone + Eq + Hash + Send + Sync {}

impl<K: Clone + Eq + Hash + Send + Sync> State for K {}

/// What a new layer is looked through for. Once any is found the layer need not be finished, and the store is only read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Until {
    /// Nothing.
    End,
    /// Goals.
    Goal,
    /// States in the last layer of the other end.
    Meeting,
    /// Any state.
    Anything,
}

/// The terms of one new layer.
pub struct Growth<'a, K> {
    /// The moves.
    pub graph: &'a dyn Graph<K>,
    /// The end that grows.
    pub direction: Direction,
    /// What is looked for.
    pub until: Until,
    /// The limits.
    pub budget: &'a Budget<'a>,
}

impl<K> Growth<'_, K> {
    /// Whether all that the layer has must be found, and not just some.
    pub fn wants_all(&self) -> bool {
        self.budget.detail == Detail::Canonical
    }

    /// Appends the children of some parents, and the goals among them if those are looked for.
    pub fn expand(&self, parents: &[K], children: &mut Vec<K>, goals: &mut Vec<K>) -> Counters {
        let before = children.len();
        self.graph.expand(self.direction, parents, children, (self.until == Until::Goal).then_some(goals));
        Counters { expanded: parents.len() as u64, generated: (children.len() - before) as u64 }
    }
}

/// The layers round both ends of a search.
pub trait Layers<K> {
    /// Makes the first layer of an end.
    fn seed(&mut self, end: Direction, states: Vec<K>, budget: &Budget<'_>) -> Result<(), Limit>;

    /// The states in the last layer of an end.
    fn width(&self, end: Direction) -> usize;

    /// Adds a layer, or else returns what was looked for.
    fn grow(&mut self, growth: &Growth<'_, K>, counters: &mut Counters) -> Result<Vec<K>, Limit>;

    /// The pieces of a layer. The last is always kept. Where moves are wanted, so are all others or, if every move
    /// can be undone, every second one.
    fn layer(&self, end: Direction, depth: Length) -> Option<Vec<&[K]>>;

    /// Gives `visit` those pieces, some at a time, and tells whether the layer is kept. A store on disk has only this.
    fn read_layer(&self, end: Direction, depth: Length, visit: Visit<'_, K>) -> Result<bool, Limit> {
        self.layer(end, depth).map_or(Ok(false), |pieces| visit(pieces).map(|()| true))
    }

    /// The least few states of the last layer from the start, which is at `depth`.
    fn least(&self, depth: Length) -> Vec<K>
    where
        K: Clone + Ord,
    {
        least(self.layer(Direction::Forward, depth).into_iter().flatten().flatten())
            .into_iter()
            .cloned()
            .collect()
    }

    /// The most states that a first layer may have.
    fn most_seeds(&self) -> usize {
        usize::MAX
    }
}

/// Takes some pieces of a layer.
pub type Visit<'a, K> = &'a mut dyn FnMut(Vec<&[K]>) -> Result<(), Limit>;
