//! Lists of labels as keys of words, in which a board of many cells takes far less room, and can go to disk.

use fewest_parallel::{Growth, Key, Layers, UseLayers, Visit};
use fewest_space::{Budget, Counters, Direction, Graph, Length, Limit, Reversal};

use crate::{WIDEST, Width};

type Labels = Box<[u16]>;

/// Runs a search in a store of keys. `None` if no key holds the labels, which moves must only rearrange.
pub(crate) fn search_as_keys(
    graph: &dyn Graph<Labels>,
    origins: &[Labels],
    budget: &Budget<'_>,
    search: UseLayers<'_, Labels>,
) -> Option<Result<(), Limit>> {
    let first = origins.first()?;
    // A key may not be all ones, so no label is.
    let bits = (usize::from(*first.iter().max()?) + 1).ilog2() as usize + 1;
    let fields = Fields { cells: first.len(), bits };
    match fields.cells.div_ceil(64 / bits) {
        0..=4 => Some(fields.run::<4>(graph, origins, budget, search)),
        5..=8 => Some(fields.run::<8>(graph, origins, budget, search)),
        9..=WIDEST => Some(fields.run::<WIDEST>(graph, origins, budget, search)),
        _ => None,
    }
}

/// The first label is the highest, which keeps the order of the lists.
#[derive(Clone, Copy)]
struct Fields {
    cells: usize,
    bits: usize,
}

impl Fields {
    fn run<const N: usize>(
        self,
        graph: &dyn Graph<Labels>,
        origins: &[Labels],
        budget: &Budget<'_>,
        search: UseLayers<'_, Labels>,
    ) -> Result<(), Limit>
    where
        Key<N>: Width,
    {
        let keep = Key::<N>::searches().keep;
        keep(&AsKeys(graph, self), &self.keys(origins), budget, &mut |layers| {
            search(&mut AsLabels(layers, self))
        })
    }

    fn pack(self, labels: &[u16], key: &mut [u64]) {
        for (word, labels) in key.iter_mut().zip(labels.chunks(64 / self.bits)) {
            *word = labels.iter().fold(0, |word, &label| word << self.bits | u64::from(label));
        }
    }

    fn unpack(self, key: &[u64]) -> Labels {
        let mut labels = vec![0; self.cells];
        for (&(mut word), labels) in key.iter().zip(labels.chunks_mut(64 / self.bits)) {
            for label in labels.iter_mut().rev() {
                (*label, word) = ((word % (1 << self.bits)) as u16, word >> self.bits);
            }
        }
        labels.into()
    }

    fn keys<const N: usize>(self, lists: &[Labels]) -> Vec<Key<N>> {
        let mut keys = vec![[0; N]; lists.len()];
        keys.iter_mut().zip(lists).for_each(|(key, labels)| self.pack(labels, key));
        keys
    }

    fn lists<const N: usize>(self, keys: &[Key<N>]) -> Vec<Labels> {
        keys.iter().map(|key| self.unpack(key)).collect()
    }
}

struct AsKeys<'a>(&'a dyn Graph<Labels>, Fields);

impl<const N: usize> Graph<Key<N>> for AsKeys<'_> {
    fn expand(
        &self,
        direction: Direction,
        parents: &[Key<N>],
        children: &mut Vec<Key<N>>,
        goals: Option<&mut Vec<Key<N>>>,
    ) {
        let (Self(graph, fields), mut lists, mut found) = (self, Vec::new(), Vec::new());
        graph.expand(direction, &fields.lists(parents), &mut lists, goals.is_some().then_some(&mut found));
        children.append(&mut fields.keys(&lists));
        goals.into_iter().for_each(|goals| goals.append(&mut fields.keys(&found)));
    }

    fn reversal(&self) -> Reversal {
        self.0.reversal()
    }
}

struct AsLabels<'a, const N: usize>(&'a mut dyn Layers<Key<N>>, Fields);

impl<const N: usize> Layers<Labels> for AsLabels<'_, N> {
    fn seed(&mut self, end: Direction, states: Vec<Labels>, budget: &Budget<'_>) -> Result<(), Limit> {
        self.0.seed(end, self.1.keys(&states), budget)
    }

    fn width(&self, end: Direction) -> usize {
        self.0.width(end)
    }

    fn grow(&mut self, growth: &Growth<'_, Labels>, counters: &mut Counters) -> Result<Vec<Labels>, Limit> {
        let Growth { graph, direction, until, budget } = *growth;
        let found =
            self.0.grow(&Growth { graph: &AsKeys(graph, self.1), direction, until, budget }, counters)?;
        Ok(self.1.lists(&found))
    }

    fn layer(&self, _: Direction, _: Length) -> Option<Vec<&[Labels]>> {
        None
    }

    fn read_layer(&self, end: Direction, depth: Length, visit: Visit<'_, Labels>) -> Result<bool, Limit> {
        const AT_ONCE: usize = 4096;
        self.0.read_layer(end, depth, &mut |pieces| {
            let mut batches = pieces.iter().flat_map(|keys| keys.chunks(AT_ONCE));
            batches.try_for_each(|keys| visit(vec![&self.1.lists(keys)]))
        })
    }

    fn least(&self, depth: Length) -> Vec<Labels> {
        self.1.lists(&self.0.least(depth))
    }

    fn most_seeds(&self) -> usize {
        self.0.most_seeds()
    }
}
