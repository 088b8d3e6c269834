//! The ways to the nodes of a beam. Nearly all of them share their beginnings, so dead ends are dropped.

use fewest_space::{Lease, Limit, Memory};

const LAYERS_PER_PRUNING: usize = 12;

pub(crate) struct Trail<Step> {
    /// For each node of each layer, its parent's place in the layer before and the step from there.
    layers: Vec<Vec<(u32, Step)>>,
    /// The depth and place of a node whose way is kept too.
    mark: (usize, u32),
    lease: Lease,
}

impl<Step: Copy> Trail<Step> {
    /// What it usually holds for each node of the width.
    pub(crate) const BYTES_PER_NODE: usize = 2 * LAYERS_PER_PRUNING * size_of::<(u32, Step)>();

    pub(crate) fn new(memory: &Memory) -> Self {
        Self { layers: Vec::new(), mark: (0, 0), lease: memory.empty_lease() }
    }

    pub(crate) fn push(&mut self, links: Vec<(u32, Step)>) -> Result<(), Limit> {
        if self.layers.len() % LAYERS_PER_PRUNING == LAYERS_PER_PRUNING - 1 {
            self.layers.push(links);
            self.prune();
            let old = self.layers.len().saturating_sub(LAYERS_PER_PRUNING);
            return self
                .lease
                .grow_to(self.layers[..old].iter().map(|links| size_of_val(&links[..]) as u64 + 32).sum());
        }
        self.layers.push(links);
        Ok(())
    }

    /// Keeps the way to a node of the last layer.
    pub(crate) fn mark(&mut self, place: usize) {
        self.mark = (self.layers.len(), place as u32);
    }

    pub(crate) fn steps_to(&self, place: usize) -> Vec<Step> {
        self.steps((self.layers.len(), place as u32))
    }

    pub(crate) fn steps_to_mark(&self) -> Vec<Step> {
        self.steps(self.mark)
    }

    fn steps(&self, (depth, mut place): (usize, u32)) -> Vec<Step> {
        let step = |links: &Vec<(u32, Step)>| {
            let step;
            (place, step) = links[place as usize];
            step
        };
        let mut steps: Vec<Step> = self.layers[..depth].iter().rev().map(step).collect();
        steps.reverse();
        steps
    }

    fn prune(&mut self) {
        let mut places = Vec::new();
        for depth in (1..self.layers.len()).rev() {
            let [parents, children] = &mut self.layers[depth - 1..=depth] else { return };
            let mark = (self.mark.0 == depth).then_some(&mut self.mark.1);
            places.clear();
            places.resize(parents.len(), 0_u32);
            children
                .iter()
                .map(|link| &link.0)
                .chain(mark.as_deref())
                .for_each(|&parent| places[parent as usize] = 1);
            let mut kept = 0;
            for (index, place) in places.iter_mut().enumerate() {
                parents[kept] = parents[index];
                kept += std::mem::replace(place, kept as u32) as usize;
            }
            if kept == parents.len() && depth + LAYERS_PER_PRUNING < self.layers.len() {
                return;
            }
            let [parents, children] = &mut self.layers[depth - 1..=depth] else { return };
            parents.truncate(kept);
            parents.shrink_to_fit();
            children
                .iter_mut()
                .map(|link| &mut link.0)
                .chain(mark)
                .for_each(|parent| *parent = places[*parent as usize]);
        }
    }
}
