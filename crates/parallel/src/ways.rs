//! Finds the way back from where a search ended. No state keeps its parent: of the neighbours of a state on the way,
//! those in the layer before are on the way too.

use fewest_space::Direction::{self, Backward, Forward};
use fewest_space::{Budget, Detail, Graph, Lease, Length, Limit, Reversal};
use foldhash::{HashMap, HashSet};

use crate::layers::Visit;
use crate::{Layers, State};

/// The states of one shortest solution or, under [`Detail::Canonical`], of all.
pub struct Ways<K> {
    moves_left: HashMap<K, Length>,
    lease: Lease,
}

/// Gives those neighbours of some states, towards an end, that lie at a depth from that end.
type Nearer<'a, K> = &'a dyn Fn(Direction, Length, &[K]) -> Result<Vec<K>, Limit>;

impl<K: State> Ways<K> {
    pub(crate) fn new(budget: &Budget<'_>) -> Self {
        Self { moves_left: HashMap::default(), lease: budget.memory().empty_lease() }
    }

    pub(crate) fn add(&mut self, states: Vec<K>, left: Length, heap_bytes: usize) -> Result<(), Limit> {
        self.lease.cover_table::<(K, Length)>(self.moves_left.len() + states.len(), heap_bytes)?;
        self.moves_left.extend(states.into_iter().map(|state| (state, left)));
        Ok(())
    }

    /// Whether a state is on one of the solutions, with `left` to go.
    pub fn has(&self, left: Length, state: &K) -> bool {
        self.moves_left.get(state) == Some(&left)
    }

    /// Traces `meetings`, which lie at `depths` from the start and from the goals, to both ends.
    pub fn trace(
        mut meetings: Vec<K>,
        depths: [Length; 2],
        nearer: Nearer<'_, K>,
        (heap_bytes, budget): (usize, &Budget<'_>),
    ) -> Result<Self, Limit> {
        let mut ways = Self::new(budget);
        let most = if budget.detail == Detail::Canonical { usize::MAX } else { 1 };
        meetings.truncate(most);
        for end in [Forward, Backward] {
            let (mut states, mut depth) = (meetings.clone(), depths[end as usize]);
            loop {
                let left = if end == Forward { depths[0] + depths[1] - depth } else { depth };
                ways.add(states.clone(), left, heap_bytes)?;
                if depth == 0 {
                    break;
                }
                depth -= 1;
                states = nearer(end, depth, &states)?;
                states.truncate(most);
            }
        }
        Ok(ways)
    }

    pub(crate) fn in_layers(
        graph: &dyn Graph<K>,
        layers: &dyn Layers<K>,
        meetings: Vec<K>,
        depths: [Length; 2],
        budget: &Budget<'_>,
    ) -> Result<Self, Limit> {
        let neighbours = |end: Direction, states: &[K]| {
            let (mut found, mut lease) = (Vec::new(), budget.memory().empty_lease());
            for states in states.chunks(16) {
                budget.check_time()?;
                graph.expand(end.opposite(), states, &mut found, None);
                lease.cover_table::<K>(found.len(), graph.heap_bytes())?;
            }
            Ok(found)
        };
        let nearer = |end, depth: Length, states: &[K]| {
            if graph.reversal() == Reversal::Unknown {
                let mut parents = Vec::new();
                layers.read_layer(end, depth, &mut |pieces| {
                    parents_in(graph, pieces, states, budget).map(|more| parents.extend(more))
                })?;
                return Ok(parents);
            }
            let near = neighbours(end, states)?;
            if let Some(found) = common(&near, |visit| layers.read_layer(end, depth, visit))? {
                return Ok(found);
            }
            // The layer is not kept, so the way goes by the one before it.
            let before = common(&neighbours(end, &near)?, |visit| layers.read_layer(end, depth - 1, visit))?;
            let between = neighbours(end, &before.unwrap_or_default())?;
            Ok(common(&near, |visit| visit(vec![&between]).map(|()| true))?.unwrap_or_default())
        };
        // Without moves backwards a whole layer is expanded anyway, and the first solution comes free.
        let detail = if graph.reversal() == Reversal::Unknown { Detail::Canonical } else { budget.detail };
        Self::trace(meetings, depths, &nearer, (graph.heap_bytes(), &Budget { detail, ..*budget }))
    }
}

/// Each of the candidates that a layer has, once and in their order, which does not depend on the threads.
fn common<K: State>(
    candidates: &[K],
    read_layer: impl FnOnce(Visit<'_, K>) -> Result<bool, Limit>,
) -> Result<Option<Vec<K>>, Limit> {
    let (wanted, mut found): (HashSet<&K>, HashSet<&K>) = (candidates.iter().collect(), HashSet::default());
    let is_kept = read_layer(&mut |pieces| {
        found.extend(pieces.into_iter().flatten().filter_map(|state| wanted.get(state)));
        Ok(())
    })?;
    Ok(is_kept.then(|| candidates.iter().filter(|state| found.remove(state)).cloned().collect()))
}

/// The states of a layer that have a move to one of `children`.
fn parents_in<K: State>(
    graph: &dyn Graph<K>,
    layer: Vec<&[K]>,
    children: &[K],
    budget: &Budget<'_>,
) -> Result<Vec<K>, Limit> {
    let children: HashSet<&K> = children.iter().collect();
    let tasks: Vec<&[K]> = layer.into_iter().flat_map(|piece| piece.chunks(4096)).collect();
    let shares = budget.threads().share(tasks.into_iter(), |tasks| {
        let mut parents = Vec::new();
        for mut states in tasks.map(Vec::from) {
            budget.check_time()?;
            graph.retain_adjacent(Forward, &mut states, &|child| children.contains(child));
            parents.append(&mut states);
        }
        Ok(parents)
    });
    Ok(shares.into_iter().collect::<Result<Vec<_>, Limit>>()?.concat())
}
