//! A group of permutations as a chain of stabilisers, built by Knuth's form of the Schreier-Sims method.
//!
//! Level `k` holds the elements that leave the cells before `k` alone: for each cell that such an element can
//! bring to `k`, one that does. Every element is one choice from each level, applied from the first level on.

use std::collections::BTreeMap;

use crate::group::Permutation;

#[derive(Clone, Debug, Default)]
struct Level {
    generators: Vec<Permutation>,
    /// By the cell brought here: an element, and its inverse. The identity is left out.
    bringing: BTreeMap<usize, (Permutation, Permutation)>,
}

/// The permutations that some generators make.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    levels: Vec<Level>,
    /// For each cell, the first level from which on nothing moves it.
    settled_from: Vec<usize>,
}

/// A step of the construction, about an element that leaves the cells before its level alone.
enum Pending {
    Generate(usize, Permutation),
    Bring(usize, Permutation),
}

impl Group {
    /// The group that `generators` make. `spend` hears of each product.
    pub(crate) fn new<E>(
        cells: usize,
        generators: &[Permutation],
        spend: &mut impl FnMut() -> Result<(), E>,
    ) -> Result<Self, E> {
        let trivial = || Self { levels: vec![Level::default(); cells], settled_from: vec![0; cells] };
        let mut group = trivial();
        if !group.fill_at_random(generators, spend)? {
            group = trivial();
            generators.iter().try_for_each(|generator| group.add(generator.clone(), spend))?;
        }
        for (depth, level) in group.levels.iter().enumerate() {
            let moved = level.bringing.values().flat_map(|(element, _)| element.moved());
            moved.for_each(|cell| group.settled_from[cell] = depth + 1);
        }
        Ok(group)
    }

    /// Most large puzzles reach every permutation of the cells that move, or every even one. Random elements
    /// fill such a chain far sooner than the method does, and its size then proves it whole. Tells whether it
    /// is.
    fn fill_at_random<E>(
        &mut self,
        generators: &[Permutation],
        spend: &mut impl FnMut() -> Result<(), E>,
    ) -> Result<bool, E> {
        let moving = Permutation::moved_by(generators).len();
        // Even permutations leave the last two cells no choice.
        let all_even = generators.iter().all(Permutation::is_even);
        let mut missing = (moving * moving.saturating_sub(1) / 2).saturating_sub(all_even.into());
        let mut pool: Vec<Permutation> =
            generators.iter().cycle().take(generators.len().max(10)).cloned().collect();
        let (mut element, mut seed, mut idle) = (Permutation::identity(self.levels.len()), 1_u64, 0);
        while missing > 0 && idle < 16 * (moving + pool.len()) {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let one = (seed >> 40) as usize % pool.len();
            let other = (one + 1 + (seed >> 16) as usize % (pool.len() - 1)) % pool.len();
            pool[one] = pool[one].then(&pool[other]);
            element = element.then(&pool[one]);
            spend()?;
            idle += 1;
            if let Some((depth, residue)) = self.residue(0, element.clone(), spend)? {
                self.levels[depth]
                    .bringing
                    .insert(residue.source(depth), (residue.clone(), residue.inverse()));
                (missing, idle) = (missing - 1, 0);
            }
        }
        Ok(missing == 0)
    }

    fn add<E>(&mut self, generator: Permutation, spend: &mut impl FnMut() -> Result<(), E>) -> Result<(), E> {
        let mut pending = vec![Pending::Generate(0, generator)];
        while let Some(step) = pending.pop() {
            spend()?;
            match step {
                Pending::Generate(depth, element) => {
                    if self.residue(depth, element.clone(), spend)?.is_some() {
                        let level = &mut self.levels[depth];
                        let products = level.bringing.values().map(|(known, _)| element.then(known));
                        pending.extend(products.map(|product| Pending::Bring(depth, product)));
                        pending.push(Pending::Bring(depth, element.clone()));
                        level.generators.push(element);
                    }
                }
                Pending::Bring(depth, element) => {
                    let (level, source) = (&mut self.levels[depth], element.source(depth));
                    if source == depth {
                        pending.push(Pending::Generate(depth + 1, element));
                    } else if let Some((_, undo)) = level.bringing.get(&source) {
                        pending.push(Pending::Generate(depth + 1, undo.then(&element)));
                    } else {
                        let products = level.generators.iter().map(|generator| generator.then(&element));
                        pending.extend(products.map(|product| Pending::Bring(depth, product)));
                        level.bringing.insert(source, (element.clone(), element.inverse()));
                    }
                }
            }
        }
        Ok(())
    }

    /// Unless the levels from `first` on make `element`, the level that lacks a choice and what is left
    /// there.
    fn residue<E>(
        &self,
        first: usize,
        mut element: Permutation,
        spend: &mut impl FnMut() -> Result<(), E>,
    ) -> Result<Option<(usize, Permutation)>, E> {
        for (depth, level) in self.levels.iter().enumerate().skip(first) {
            if element.source(depth) != depth {
                let Some((_, undo)) = level.bringing.get(&element.source(depth)) else {
                    return Ok(Some((depth, element)));
                };
                element = undo.then(&element);
                spend()?;
            }
        }
        Ok(None)
    }

    /// The number of elements, if it fits.
    pub(crate) fn order(&self) -> Option<u128> {
        self.levels
            .iter()
            .try_fold(1_u128, |order, level| order.checked_mul(level.bringing.len() as u128 + 1))
    }

    /// `contents` under an element that is uniform if `below(n)` is uniform below `n`.
    pub(crate) fn scramble(&self, contents: &[u8], below: &mut impl FnMut(usize) -> usize) -> Vec<u8> {
        // Choices are ordered by the cell that their content began on, so the result depends on the group
        // alone and not on how its chain was built.
        let mut element = Permutation::identity(contents.len());
        for (depth, level) in self.levels.iter().enumerate().filter(|(_, level)| !level.bringing.is_empty()) {
            let mut sources: Vec<usize> = level.bringing.keys().copied().chain([depth]).collect();
            sources.sort_unstable_by_key(|&source| element.source(source));
            if let Some((choice, _)) = level.bringing.get(&sources[below(sources.len())]) {
                element = element.then(choice);
            }
        }
        element.apply(contents)
    }

    /// An element that makes `contents` match `goal`, or that there is none. `None` if `tries` run out first.
    pub(crate) fn matching(
        &self,
        contents: &[u8],
        goal: &[Option<u8>],
        tries: &mut u32,
    ) -> Option<Option<Permutation>> {
        self.matching_from(0, contents, goal, tries)
    }

    fn matching_from(
        &self,
        depth: usize,
        contents: &[u8],
        goal: &[Option<u8>],
        tries: &mut u32,
    ) -> Option<Option<Permutation>> {
        *tries = tries.checked_sub(1)?;
        let fits = |cell: usize, source: usize| goal[cell].is_none_or(|kind| kind == contents[source]);
        if (depth..goal.len()).all(|cell| fits(cell, cell)) {
            return Some(Some(Permutation::identity(goal.len())));
        } // A cell that no later level moves is settled already.
        if (depth..goal.len()).any(|cell| self.settled_from[cell] <= depth && !fits(cell, cell)) {
            return Some(None);
        }
        if fits(depth, depth)
            && let Some(rest) = self.matching_from(depth + 1, contents, goal, tries)?
        {
            return Some(Some(rest));
        }
        for (_, (element, _)) in
            self.levels[depth].bringing.iter().filter(|(source, _)| fits(depth, **source))
        {
            if let Some(rest) = self.matching_from(depth + 1, &element.apply(contents), goal, tries)? {
                return Some(Some(element.then(&rest)));
            }
        }
        Some(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(cells: usize, generators: &[&[&[u8]]]) -> Option<u128> {
        let cycles = |cycles: &[&[u8]]| cycles.iter().map(|cycle| cycle.to_vec()).collect::<Vec<_>>();
        let generators: Vec<_> =
            generators.iter().map(|each| Permutation::from_cycles(cells, &cycles(each))).collect();
        Group::new(cells, &generators, &mut || Ok::<(), ()>(())).unwrap().order()
    }

    #[test]
    fn known_groups_have_their_orders() {
        let eleven: &[u8] = &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
        assert_eq!(order(11, &[&[eleven], &[&[0, 1]]]), Some(39_916_800));
        assert_eq!(order(11, &[&[eleven], &[&[0, 1, 2]]]), Some(19_958_400));
        assert_eq!(order(11, &[&[eleven], &[&[2, 6, 10, 7], &[3, 9, 4, 5]]]), Some(7920), "Mathieu's M11");
        assert_eq!(order(6, &[&[&[0, 1], &[2, 3, 4]]]), Some(6));
        assert_eq!([order(4, &[]), order(4, &[&[&[1, 3]]]), order(4, &[&[&[0, 1, 3]]])], [1, 2, 3].map(Some));
    }
}
