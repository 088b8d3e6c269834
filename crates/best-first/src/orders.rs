//! Solutions up to the order of independent moves.
//!
//! Two paths are one if exchanges of neighbouring moves lead from one to the other. The classes of paths to a position
//! are those of its parents, each with its last move, joined wherever two end in the two sides of a square. So a
//! union-find for each position gives them, and no path is listed.

use fewest_encoding::union_find::{join, number_sets};
use fewest_space::{Budget, ColdSort, Limit};

use crate::Paths;

/// Whether two pairs of moves with the same ends are the same moves in the other order.
pub type Exchanged<'a, M> = &'a dyn Fn([&M; 2], [&M; 2]) -> bool;

/// A node, and the place of one of its moves.
type Edge = (usize, usize);

impl<M: Clone> Paths<M> {
    /// For each node, the two sides of each square that ends there.
    fn squares(&self, are_exchanged: Exchanged<'_, M>) -> Vec<Vec<[[Edge; 2]; 2]>> {
        let mut squares = vec![Vec::new(); self.nodes.len()];
        for (node, moves) in self.nodes.iter().enumerate() {
            let mut pairs = Vec::new();
            for (first, &(_, middle)) in moves.iter().enumerate() {
                let seconds = self.nodes[middle].iter().enumerate();
                pairs.extend(seconds.map(|(second, &(_, end))| (end, [(node, first), (middle, second)])));
            }
            pairs.cold_sort();
            let steps = |side: [Edge; 2]| side.map(|(node, place)| &self.nodes[node][place].0);
            for alike in pairs.chunk_by(|one, other| one.0 == other.0) {
                for (place, &(end, one)) in alike.iter().enumerate() {
                    let others =
                        alike[..place].iter().filter(|other| are_exchanged(steps(one), steps(other.1)));
                    squares[end].extend(others.map(|other| [one, other.1]));
                }
            }
        }
        squares
    }

    /// The first path of each class.
    pub fn up_to_order(
        mut self,
        are_exchanged: Exchanged<'_, M>,
        budget: &Budget<'_>,
    ) -> Result<Self, Limit> {
        let squares = self.squares(are_exchanged);
        if squares.iter().all(Vec::is_empty) {
            return Ok(self);
        }
        // Each class of a node and each of its moves make an item of the next node. These are the first of each move.
        let mut firsts = vec![Vec::new(); self.nodes.len()];
        let (mut classes, mut sizes) = (vec![Vec::new(); self.nodes.len()], vec![0; self.nodes.len()]);
        let (mut counts, mut items, mut lease) = (sizes.clone(), 0, budget.memory().empty_lease());
        sizes[0] = 1;
        for node in self.in_order() {
            budget.check_time()?;
            items += sizes[node] as u64;
            lease.grow_to(items.saturating_mul(128))?;
            let mut links: Vec<usize> = (0..sizes[node]).collect();
            let first = |(node, place): Edge| -> usize { Vec::as_slice(&firsts[node])[place] };
            for &[one, other] in &squares[node] {
                for class in 0..counts[one[0].0] {
                    let item = |[early, late]: [Edge; 2]| {
                        first(late) + Vec::as_slice(&classes[late.0])[first(early) + class]
                    };
                    join(&mut links, item(one), item(other));
                }
            }
            counts[node] = number_sets(&mut links, 0);
            classes[node] = links;
            for &(_, next) in &self.nodes[node] {
                firsts[node].push(sizes[next]);
                sizes[next] += counts[node];
            }
        }
        // A walk in move order comes to each class by its first path.
        let mut is_met: Vec<Vec<bool>> = counts.iter().map(|&count| vec![false; count]).collect();
        let (mut tree, mut way) = (vec![Vec::new()], vec![(0, 0, 0, 0)]);
        while let Some((node, class, place, own)) = way.pop() {
            if let Some((_, next)) = self.nodes[node].get(place) {
                way.push((node, class, place + 1, own));
                let class = classes[*next][firsts[node][place] + class];
                if !std::mem::replace(&mut is_met[*next][class], true) {
                    way.push((*next, class, 0, tree.len()));
                    tree.push(Vec::new());
                }
            } else if place > 0 && tree[own].is_empty() {
                tree.truncate(own);
            } else if let Some(&(parent, _, place, its_own)) = way.last() {
                tree[its_own].push((self.nodes[parent][place - 1].0.clone(), own));
            }
        }
        (self.nodes, self.lease) = (tree, lease);
        Ok(self)
    }
}
