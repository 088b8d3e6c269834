//! Shortens a solution by looking round each of its positions for a later one (Nakhost and Müller, 2010).

use fewest_space::Budget;
use foldhash::{HashMap, HashSet};

use crate::guided::Guided;

/// The positions of a guide by number, and their children by place, so that the search is compiled once.
trait Numbered {
    /// Lists the children of a position, and gives how many there are.
    fn list(&mut self, position: usize) -> usize;
    /// The hash of a child in the last list.
    fn hash(&self, place: usize) -> u64;
    /// Gives the next number to a child in the last list.
    fn enter(&mut self, place: usize);
    /// Forgets all but the first few positions.
    fn truncate(&mut self, positions: usize);
}

/// Some positions, of which the first is the start.
struct Positions<'a, G: Guided> {
    guide: &'a G,
    nodes: Vec<G::Node>,
    /// The last position that was listed, and its children.
    parent: usize,
    children: Vec<(G::Step, i32, u64)>,
}

impl<G: Guided> Numbered for Positions<'_, G> {
    #[inline(never)]
    fn list(&mut self, position: usize) -> usize {
        self.parent = position;
        self.children.clear();
        self.guide
            .children(&self.nodes[position], |step, score, hash| self.children.push((step, score, hash)));
        self.children.len()
    }

    fn hash(&self, place: usize) -> u64 {
        self.children[place].2
    }

    #[inline(never)]
    fn enter(&mut self, place: usize) {
        let (step, score, hash) = self.children[place];
        self.nodes.push(self.guide.child(&self.nodes[self.parent], step, score, hash));
    }

    fn truncate(&mut self, positions: usize) {
        self.nodes.truncate(positions);
    }
}

impl<'a, G: Guided<Step: PartialEq>> Positions<'a, G> {
    fn new(guide: &'a G) -> Self {
        Self { guide, nodes: vec![guide.start()], parent: 0, children: Vec::new() }
    }

    fn last(&self) -> &G::Node {
        &self.nodes[self.nodes.len() - 1]
    }

    /// Adds the position after each step, unless one is illegal. Gives the hash of each.
    #[inline(never)]
    fn follow(&mut self, steps: &[G::Step]) -> Option<Vec<u64>> {
        let mut way = Vec::with_capacity(steps.len());
        for &wanted in steps {
            self.list(self.nodes.len() - 1);
            let place = self.children.iter().position(|&(step, ..)| step == wanted)?;
            way.push(self.hash(place));
            self.enter(place);
        }
        Some(way)
    }
}

/// The node that some steps from the start lead to, if they are legal.
pub(crate) fn end_of<G: Guided<Step: PartialEq>>(guide: &G, steps: &[G::Step]) -> Option<G::Node> {
    let mut positions = Positions::new(guide);
    for step in steps.chunks(1) {
        positions.follow(step)?;
        positions.nodes.swap_remove(0);
    }
    positions.nodes.pop()
}

/// The solution with the shortcuts that a breadth-first search of `nodes` from each position finds.
pub(crate) fn shortened<G: Guided<Step: PartialEq>>(
    guide: &G,
    steps: &[G::Step],
    nodes: usize,
    budget: &Budget<'_>,
) -> Option<Vec<G::Step>> {
    let node_bytes = size_of::<G::Node>() + guide.heap_bytes() + 64;
    let _lease = budget.memory().lease(((steps.len() + 64 * nodes) * node_bytes) as u64).ok()?;
    let (mut positions, mut shorter) = (Positions::new(guide), Vec::new());
    let way = positions.follow(steps)?;
    let hashes = shortcuts(&mut positions, &way, nodes, budget);
    // Positions were matched by their hashes, so only a replay proves the result.
    positions.truncate(1);
    for (position, wanted) in hashes.into_iter().enumerate() {
        let place = (0..positions.list(position)).find(|&place| positions.hash(place) == wanted)?;
        shorter.push(positions.children[place].0);
        positions.enter(place);
    }
    guide.is_goal(positions.last()).then_some(shorter)
}

/// The hashes along the shortest way that is found from the first of `positions` to the last.
#[inline(never)]
fn shortcuts(positions: &mut dyn Numbered, way: &[u64], nodes: usize, budget: &Budget<'_>) -> Vec<u64> {
    let places = HashMap::from_iter(way.iter().copied().zip(1..));
    // For each position the fewest steps to it, the position that they come from, and the hashes from there.
    let mut best: Vec<(usize, usize, Vec<u64>)> = (0..=way.len())
        .map(|place| (place, place.saturating_sub(1), way[place.saturating_sub(1)..place].to_vec()))
        .collect();
    let (mut seen, mut queue) = (HashSet::default(), Vec::new());
    for from in 0..way.len() {
        let most = if budget.check_time().is_ok() { nodes.max(1) } else { 1 };
        seen.clear();
        queue.clear();
        queue.push((best[from].0, None::<(usize, u64)>));
        positions.truncate(way.len() + 1);
        let mut next = 0;
        while next < queue.len() && (next == 0 || queue.len() < most) {
            let depth = queue[next].0;
            for place in 0..positions.list(if next == 0 { from } else { way.len() + next }) {
                let hash = positions.hash(place);
                if !seen.insert(hash) {
                    continue;
                }
                if let Some(&to) = places.get(&hash).filter(|&&to| to > from && depth + 1 < best[to].0) {
                    let links = std::iter::successors(Some((next, hash)), |&(parent, _)| queue[parent].1);
                    best[to] = (depth + 1, from, links.map(|(_, hash)| hash).collect());
                }
                if queue.len() < most {
                    queue.push((depth + 1, Some((next, hash))));
                    positions.enter(place);
                }
            }
            next += 1;
        }
        if best[from].0 + 1 < best[from + 1].0 {
            best[from + 1] = (best[from].0 + 1, from, vec![way[from]]);
        }
    }
    let ends = std::iter::successors(Some(way.len()), |&place| (place > 0).then(|| best[place].1));
    let mut shorter: Vec<u64> = ends.flat_map(|place| best[place].2.iter().copied()).collect();
    shorter.reverse();
    shorter
}
