//! Short solutions for any puzzle that can score its positions.

use std::cell::LazyCell;

use fewest_space::{Approximator, Budget, Counters, Length, Limit, Solution};

use crate::beam::{self, BeamEnd};
use crate::shorten::{end_of, shortened};

/// One case, and a guide to its goal. The guide need not be admissible.
pub trait Guided: Sync {
    /// A position, with whatever makes its children quick to score.
    type Node: Clone + Send + Sync;
    /// A move from a node.
    type Step: Copy + Send + Sync;
    /// A move as the caller knows it.
    type Move;

    /// The start.
    fn start(&self) -> Self::Node;

    /// Is shown many nodes before it is asked for their children, which lets it score those all at once.
    fn prepare(&self, _: &[Self::Node]) {}

    /// Calls `visit` with each step, a score that is lower nearer the goal, and a hash of the position after it.
    fn children(&self, node: &Self::Node, visit: impl FnMut(Self::Step, i32, u64));

    /// The node after a step, which has this score and hash.
    fn child(&self, node: &Self::Node, step: Self::Step, score: i32, hash: u64) -> Self::Node;

    /// Whether a solution may end here.
    fn is_goal(&self, node: &Self::Node) -> bool;

    /// Steps from `node` to a goal by a method that always ends, if there is one and it ends in time.
    fn construct(&self, _: &Self::Node, _: &Budget<'_>) -> Option<Vec<Self::Step>> {
        None
    }

    /// The solution that these steps from the start make.
    fn solution(&self, steps: &[Self::Step]) -> Solution<Self::Move>;

    /// The heap memory that one node owns.
    fn heap_bytes(&self) -> usize {
        0
    }
}

/// The steps of one beam to a goal, or as near as it came.
pub fn nearest<G: Guided>(
    guide: &G,
    width: usize,
    budget: &Budget<'_>,
    counters: &mut Counters,
) -> Result<Vec<G::Step>, Limit> {
    budget.check_time()?;
    let (BeamEnd::Goal(steps) | BeamEnd::Nearest(steps)) =
        beam::search(guide, &guide.start(), (width, None), budget, counters)?;
    Ok(steps)
}

struct Beams<G: Guided, F> {
    guide: LazyCell<G, F>,
    /// The length and the number of steps of the best solution.
    best: Option<(Length, usize)>,
}

/// Beams of any width, behind the guide's own method. Each result is shortened where that is quick.
pub fn approximator<'a, G: Guided<Step: PartialEq> + 'a>(
    guide: impl FnOnce() -> G + 'a,
) -> Box<dyn Approximator<G::Move> + 'a> {
    Box::new(Beams { guide: LazyCell::new(guide), best: None })
}

impl<G: Guided<Step: PartialEq>, F: FnOnce() -> G> Beams<G, F> {
    #[inline(never)]
    fn offer(&mut self, steps: Vec<G::Step>, nodes: usize, budget: &Budget<'_>) -> Option<Solution<G::Move>> {
        let shorter = shortened(&*self.guide, &steps, nodes, budget);
        let solutions = [Some(steps), shorter]
            .into_iter()
            .flatten()
            .map(|steps| (self.guide.solution(&steps), steps.len()));
        let (solution, steps) = solutions.min_by_key(|(solution, _)| solution.length)?;
        self.best.is_none_or(|(best, _)| solution.length < best).then(|| {
            self.best = Some((solution.length, steps));
            solution
        })
    }
}

impl<G: Guided<Step: PartialEq>, F: FnOnce() -> G> Approximator<G::Move> for Beams<G, F> {
    fn construct(&mut self, budget: &Budget<'_>) -> Option<Solution<G::Move>> {
        let steps = self.guide.construct(&self.guide.start(), budget)?;
        self.offer(steps, 1, budget)
    }

    fn search(
        &mut self,
        width: usize,
        budget: &Budget<'_>,
        counters: &mut Counters,
    ) -> Result<Option<Solution<G::Move>>, Limit> {
        let (guide, start) = (&*self.guide, self.guide.start());
        if guide.is_goal(&start) {
            return Ok(self.offer(Vec::new(), 0, budget));
        }
        let affordable =
            (budget.memory().free() / 2 / beam::bytes_per_node(guide, &start)).min(1 << 24) as usize;
        if affordable <= width / 4 {
            return Err(Limit::Memory);
        }
        let steps = match beam::search(
            guide,
            &start,
            (width.min(affordable), self.best.map(|(_, steps)| steps)),
            budget,
            counters,
        )? {
            BeamEnd::Goal(steps) => steps,
            BeamEnd::Nearest(steps) => {
                let Some(rest) = end_of(guide, &steps).and_then(|end| guide.construct(&end, budget)) else {
                    return Ok(None);
                };
                [steps, rest].concat()
            }
        };
        Ok(self.offer(steps, (width / 8).min(4096), budget))
    }
}
