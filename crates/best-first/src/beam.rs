//! Beam search (Lowerre, 1976): breadth-first, but each layer keeps only its most promising nodes.
//!
//! With a width of 1 it is a greedy walk, and with no limit it is breadth-first search. Children are scored
//! from their parents, and only those that are kept are ever made. A table of hashes drops most of the states
//! that were met before, which also pushes a narrow beam out of a local minimum. A false match loses one node
//! and proves nothing, so the table may be lossy.

use std::sync::Mutex;

use fewest_encoding::cpu::{accelerated, prefetch};
use fewest_space::platform::Instant;
use fewest_space::{Budget, Counters, Limit, Pages, lock};

use crate::Guided;
use crate::trail::Trail;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const NODES_PER_TASK: usize = 2048;
/// About this many children decide the score that the others must meet.
const SAMPLE: usize = 4096;
/// A beam that has not bettered its score for this many layers is stuck.
const PATIENCE: usize = 400;

/// A child that is not yet made.
#[derive(Clone, Copy)]
struct Candidate<Step> {
    hash: u64,
    score: i32,
    parent: u16,
    step: Step,
}

impl<Step> Candidate<Step> {
    /// Hashes break ties, which keeps the width where many scores are equal.
    #[inline(always)]
    fn rank(&self) -> i64 {
        i64::from(self.score) << 16 | (self.hash >> 20 & 0xFFFF) as i64
    }
}

/// Some nodes of a layer, the number of the first, and their children.
struct Family<'a, G: Guided> {
    parents: &'a [G::Node],
    first: u32,
    children: Vec<Candidate<G::Step>>,
}

/// One thread's part of a new layer.
struct Piece<G: Guided> {
    nodes: Vec<G::Node>,
    links: Vec<(u32, G::Step)>,
    /// The least score and its place.
    best: Option<(i32, usize)>,
    goal: Option<usize>,
    tried: usize,
}

/// How far a beam came.
pub(crate) enum BeamEnd<Step> {
    Goal(Vec<Step>),
    /// The way to the node with the best score.
    Nearest(Vec<Step>),
}

/// The memory that a beam takes for each node of its width.
pub(crate) fn bytes_per_node<G: Guided>(guide: &G, start: &G::Node) -> u64 {
    let mut children = 2;
    guide.children(start, |_, _, _| children += 1);
    (4 * (size_of::<G::Node>() + guide.heap_bytes())
        + children * size_of::<Candidate<G::Step>>()
        + Trail::<G::Step>::BYTES_PER_NODE
        + 128) as u64
}

/// Searches at most `most_steps` deep. It narrows when it would not get that deep by the deadline.
pub(crate) fn search<G: Guided>(
    guide: &G,
    start: &G::Node,
    (most_width, most_steps): (usize, Option<usize>),
    budget: &Budget<'_>,
    counters: &mut Counters,
) -> Result<BeamEnd<G::Step>, Limit> {
    let slots = (most_width as u64 * 8).next_power_of_two().max(1 << 14);
    let _lease = budget.memory().lease(most_width as u64 * (bytes_per_node(guide, start) - 128))?;
    let mut seen = Pages::<u64>::zeroed(budget.memory(), slots)?;
    let seen = seen.atomic();
    let (mut layer, mut trail) = (vec![vec![start.clone()]], Trail::new(budget.memory()));
    let spare = Mutex::new(Vec::new());
    let (mut width, mut fresh_share, mut best, mut seconds_per_node) =
        (most_width, 1.0, (i32::MAX, 0), None::<f64>);
    for depth in 1..=most_steps.unwrap_or(usize::MAX) {
        let began = Instant::now();
        let families = list_children(guide, &layer, budget)?;
        let (parents, children) = families.iter().fold((0, 0), |(parents, children), family| {
            (parents + family.parents.len(), children + family.children.len())
        });
        *counters += Counters { expanded: parents as u64, generated: children as u64 };
        let mut wanted = (width as f64 / fresh_share) as usize;
        let pieces = loop {
            let pieces =
                make_children(guide, &families, threshold(&families, children, wanted), seen, &spare, budget);
            if wanted >= children || pieces.iter().any(|piece| !piece.nodes.is_empty()) {
                break pieces;
            }
            wanted *= 2;
        };
        drop(families);
        lock(&spare).append(&mut layer);
        let (mut links, mut tried) = (Vec::new(), 0);
        let (mut goal, mut nearest) = (None, None::<(i32, usize)>);
        for mut piece in pieces {
            goal = goal.or(piece.goal.map(|place| links.len() + place));
            nearest = nearest
                .into_iter()
                .chain(piece.best.map(|(score, place)| (score, links.len() + place)))
                .min();
            tried += piece.tried;
            links.append(&mut piece.links);
            layer.push(piece.nodes);
        }
        fresh_share = (links.len() as f64 / tried.max(1) as f64).clamp(0.2, 1.0);
        trail.push(links)?;
        if let Some(goal) = goal {
            return Ok(BeamEnd::Goal(trail.steps_to(goal)));
        }
        let Some((score, place)) = nearest.filter(|_| depth < best.1 + PATIENCE) else { break };
        if score < best.0 {
            best = (score, depth);
            trail.mark(place);
        }
        if let Some((left, most_steps)) =
            budget.time_left().zip(most_steps).filter(|_| parents >= width.min(1024))
        {
            let latest = began.elapsed().as_secs_f64() / parents as f64;
            let pace =
                *seconds_per_node.insert(seconds_per_node.map_or(latest, |pace| 0.7 * pace + 0.3 * latest));
            width =
                ((left.as_secs_f64() / pace / (most_steps + 2 - depth) as f64) as usize).clamp(1, most_width);
        }
    }
    Ok(BeamEnd::Nearest(trail.steps_to_mark()))
}

fn list_children<'a, G: Guided>(
    guide: &G,
    layer: &'a [Vec<G::Node>],
    budget: &Budget<'_>,
) -> Result<Vec<Family<'a, G>>, Limit> {
    let mut count = 0;
    let family = |parents: &'a [G::Node]| {
        count += parents.len() as u32;
        Family { parents, first: count - parents.len() as u32, children: Vec::new() }
    };
    let mut families: Vec<Family<'a, G>> =
        layer.iter().flat_map(|nodes| nodes.chunks(NODES_PER_TASK)).map(family).collect();
    let endings = budget.threads().share(families.iter_mut(), |families| {
        for Family { parents, children, .. } in families {
            budget.check_time()?;
            guide.prepare(parents);
            children.reserve(3 * parents.len());
            accelerated(
                #[inline(always)]
                || {
                    for (parent, node) in (0..).zip(*parents) {
                        guide.children(
                            node,
                            #[inline(always)]
                            |step, score, hash| children.push(Candidate { hash, score, parent, step }),
                        );
                    }
                },
            );
        }
        Ok(())
    });
    endings.into_iter().collect::<Result<(), Limit>>().map(|()| families)
}

/// The rank that about `wanted` of all the `children` meet.
fn threshold<G: Guided>(families: &[Family<'_, G>], children: usize, wanted: usize) -> i64 {
    if wanted >= children {
        return i64::MAX;
    }
    let stride = (children / SAMPLE).min(wanted / 256) | 1;
    let mut ranks: Vec<i64> = families
        .iter()
        .flat_map(|family| family.children.iter().step_by(stride))
        .map(Candidate::rank)
        .collect();
    let place = (wanted * ranks.len() / children).saturating_sub(1);
    *ranks.select_nth_unstable(place).1
}

fn make_children<G: Guided>(
    guide: &G,
    families: &[Family<'_, G>],
    threshold: i64,
    seen: &[AtomicU64],
    spare: &Mutex<Vec<Vec<G::Node>>>,
    budget: &Budget<'_>,
) -> Vec<Piece<G>> {
    const AHEAD: usize = 24;
    let slot = |hash: u64| (hash >> (64 - seen.len().ilog2())) as usize;
    budget.threads().share(families.iter(), |families| {
        let mut nodes = lock(spare).pop().unwrap_or_default();
        nodes.clear();
        let (mut piece, mut kept) =
            (Piece::<G> { nodes, links: Vec::new(), best: None, goal: None, tried: 0 }, Vec::new());
        for family in families {
            // No branch on the score, which is a coin toss.
            kept.resize(family.children.len() + 1, 0);
            let mut count = 0;
            for (place, child) in family.children.iter().enumerate() {
                kept[count] = place;
                count += usize::from(child.rank() <= threshold);
            }
            piece.tried += count;
            for (index, &place) in kept[..count].iter().enumerate() {
                prefetch(seen, slot(family.children[kept[(index + AHEAD).min(count - 1)]].hash));
                let Candidate { hash, score, parent, step } = family.children[place];
                if seen[slot(hash)].load(Relaxed) == hash | 1 {
                    continue;
                }
                seen[slot(hash)].store(hash | 1, Relaxed);
                let child = guide.child(&family.parents[usize::from(parent)], step, score, hash);
                if piece.best.is_none_or(|(best, _)| score < best) {
                    piece.best = Some((score, piece.nodes.len()));
                }
                if guide.is_goal(&child) {
                    piece.goal = Some(piece.nodes.len());
                }
                piece.nodes.push(child);
                piece.links.push((family.first + u32::from(parent), step));
            }
        }
        piece
    })
}
