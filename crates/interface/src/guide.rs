//! Beams that follow a caller's score of many positions at a time, such as a trained network's. No bound rests on it.

use std::any::Any;
use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use fewest_best_first::Guided;
use fewest_engine::Engine;
use fewest_space::{Approximator, Budget, Counters, Length, Limit, Solution};
use foldhash::quality::FixedState;

use crate::joined::AnyPuzzle;

/// The puzzle's own beam, which finishes the way of one that is stuck, costs far less and is this many times as wide.
const FINISHING_WIDTHS: usize = 16;

/// Gives a score for each position, lower nearer the goal. It gets their numbers, and how many positions those are.
pub type Guide<'a> = &'a (dyn Fn(&[i64], usize) -> Vec<f32> + Sync);

/// A case that threads can share.
pub(crate) type SharedCase = Arc<dyn Any + Send + Sync>;

/// A move is its place among those from its position.
pub(crate) type Place = usize;

/// The numbers that a position is spelled with, unless it has other words.
pub(crate) fn numbers(text: &[u8], all: &mut Vec<i64>) -> Option<()> {
    for word in text.split(|byte| b" /".contains(byte)).filter(|word| !word.is_empty()) {
        all.push(str::from_utf8(word).ok()?.parse().ok()?);
    }
    Some(())
}

pub(crate) struct GuidedCase<'a> {
    pub(crate) puzzle: &'a dyn AnyPuzzle,
    pub(crate) start: SharedCase,
    pub(crate) guide: Guide<'a>,
    pub(crate) engine: &'a Engine,
    pub(crate) best: Length,
}

#[derive(Clone)]
pub(crate) struct Node {
    case: SharedCase,
    /// Each with its score and its hash.
    children: OnceLock<Vec<(SharedCase, i32, u64)>>,
}

impl Guided for GuidedCase<'_> {
    type Node = Node;
    type Step = Place;
    type Move = Place;

    fn start(&self) -> Node {
        Node { case: self.start.clone(), children: OnceLock::new() }
    }

    fn prepare(&self, nodes: &[Node]) {
        let (mut all, mut text) = (Vec::new(), Vec::new());
        let mut listed = |(_, child): (Length, SharedCase)| {
            text.clear();
            self.puzzle.write_start(&*child, &mut text);
            numbers(&text, &mut all);
            (child, 0, FixedState::default().hash_one(&text))
        };
        let mut families = Vec::from_iter(
            nodes
                .iter()
                .map(|node| Vec::from_iter(self.puzzle.children(&*node.case).into_iter().map(&mut listed))),
        );
        let count = families.iter().map(Vec::len).sum();
        let scores = if count == 0 { Vec::new() } else { (self.guide)(&all, count) };
        for (child, score) in families.iter_mut().flatten().zip(scores) {
            // These bits are in the order of the floats.
            let bits = score.to_bits().cast_signed();
            child.1 = bits ^ (bits >> 31 & i32::MAX);
        }
        nodes.iter().zip(families).for_each(|(node, children)| _ = node.children.set(children));
    }

    fn children(&self, node: &Node, mut visit: impl FnMut(Place, i32, u64)) {
        for (place, &(_, score, hash)) in node.children.get().into_iter().flatten().enumerate() {
            visit(place, score, hash);
        }
    }

    fn child(&self, node: &Node, place: Place, _: i32, _: u64) -> Node {
        let children = node.children.get().expect("its children were listed");
        Node { case: children[place].0.clone(), children: OnceLock::new() }
    }

    fn is_goal(&self, node: &Node) -> bool {
        self.puzzle.is_solved(&*node.case, self.engine)
    }

    fn solution(&self, places: &[Place]) -> Solution<Place> {
        Solution { length: self.after(places).0, moves: places.to_vec() }
    }

    fn heap_bytes(&self) -> usize {
        2048
    }
}

impl GuidedCase<'_> {
    fn after(&self, places: &[Place]) -> (Length, SharedCase) {
        places.iter().fold((0, self.start.clone()), |(length, case), &place| {
            let (cost, child) = self.puzzle.children(&*case).swap_remove(place);
            (length.saturating_add(cost), child)
        })
    }

    /// Some first moves, and the rest by the puzzle's own methods.
    fn finished(
        &mut self,
        mut places: Vec<Place>,
        width: Option<usize>,
        budget: &Budget<'_>,
    ) -> Option<Solution<Place>> {
        let (_, end) = self.after(&places);
        if !self.puzzle.is_solved(&*end, self.engine) {
            places.extend(self.puzzle.short_solution(&*end, width, self.engine, budget)?);
        }
        let solution = Some(self.solution(&places)).filter(|solution| solution.length < self.best)?;
        self.best = solution.length;
        Some(solution)
    }
}

impl Approximator<Place> for GuidedCase<'_> {
    fn construct(&mut self, budget: &Budget<'_>) -> Option<Solution<Place>> {
        self.finished(Vec::new(), None, budget)
    }

    fn search(
        &mut self,
        width: usize,
        budget: &Budget<'_>,
        counters: &mut Counters,
    ) -> Result<Option<Solution<Place>>, Limit> {
        let places = fewest_best_first::nearest(self, width, budget, counters)?;
        // A beam that is stuck has often gone astray well before its end.
        let finish = |quarters| {
            self.finished(
                places[..places.len() * quarters / 4].to_vec(),
                Some(width.saturating_mul(FINISHING_WIDTHS)),
                budget,
            )
        };
        Ok([4, 3, 2].map(finish).into_iter().flatten().next_back())
    }
}
