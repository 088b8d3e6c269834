//! All the ways to put the pieces in the box, whether or not moves lead there.
//!
//! The first free cell is either left empty or becomes the first cell of a piece. Ways that leave the same cells
//! and the same pieces share one node, so counting them lists none.

use ethnum::U256;
use fewest_engine::SeededRandom;
use fewest_space::{Budget, Lease};
use foldhash::HashMap;

use crate::grid::{Cells, fits};
use crate::layout::{Layout, Placed, Placement};

/// Enough for any box that a search could exhaust.
pub(crate) const MOST_NODES: usize = 1 << 21;

/// Which arrangements are meant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Which {
    All,
    Goals,
}

#[derive(Default)]
struct Node {
    count: u128,
    /// The piece, if any, that each choice places, and the node that follows. None leads to a dead end.
    choices: Vec<(Option<Placed>, u32)>,
}

pub(crate) struct Arrangements {
    /// The first is that of a full box, and the second that of every dead end.
    nodes: Vec<Node>,
    root: u32,
    /// The pieces that stand at their goals.
    fixed: Placement,
    lease: Lease,
}

struct Builder<'a> {
    layout: &'a Layout,
    /// How many of each kind are still to be placed.
    left: Vec<usize>,
    /// What each kind adds to a number that stands for `left`.
    weights: Vec<u128>,
    known: HashMap<(U256, u128), u32>,
    most_nodes: usize,
    /// The nodes that were begun. Several may end at once, so the size of `known` skips numbers.
    begun: usize,
    /// What the choices of all nodes take.
    choice_bytes: usize,
    budget: &'a Budget<'a>,
    made: Arrangements,
}

impl Builder<'_> {
    fn node(&mut self, free: U256, gaps: usize, left: u128) -> Option<u32> {
        if left == 0 {
            return Some(0);
        }
        if let Some(&node) = self.known.get(&(free, left)) {
            return Some(node);
        }
        if self.known.len() >= self.most_nodes {
            return None;
        }
        self.begun += 1;
        if self.begun % 1024 == 1 {
            self.budget.check_time().ok()?;
            self.made
                .lease
                .cover_table::<([u128; 4], Node)>(
                    self.known.len(),
                    self.choice_bytes.div_ceil(self.known.len().max(1)),
                )
                .ok()?;
        }
        let (cell, mut node) = (free.lowest(), Node::default());
        if gaps > 0 {
            node.choices.push((None, self.node(free ^ U256::at(cell), gaps - 1, left)?));
        }
        for (index, kind) in self.layout.kinds.iter().enumerate() {
            if self.left[index] > 0 && kind.places.has(cell) && kind.shape << cell & !free == 0 {
                self.left[index] -= 1;
                let next = self.node(free ^ kind.shape << cell, gaps, left - self.weights[index])?;
                self.left[index] += 1;
                node.choices.push((Some(Placed { cell, kind: index as u8 }), next));
            }
        }
        node.choices.retain(|&(_, next)| next != 1);
        let mut counts = node.choices.iter().map(|&(_, next)| self.made.nodes[next as usize].count);
        node.count = counts.try_fold(0, u128::checked_add)?;
        let number = if node.count == 0 { 1 } else { self.made.nodes.len() as u32 };
        self.choice_bytes +=
            if node.count > 0 { node.choices.capacity() * size_of::<(Option<Placed>, u32)>() } else { 0 };
        self.made.nodes.extend((node.count > 0).then_some(node));
        self.known.insert((free, left), number);
        Some(number)
    }
}

impl Arrangements {
    /// `None` if that takes more than `most_nodes`, or than the budget allows.
    pub(crate) fn new(layout: &Layout, which: Which, most_nodes: usize, budget: &Budget<'_>) -> Option<Self> {
        let (mut fixed, mut left, mut weights, mut weight) =
            (Placement::new(), Vec::new(), Vec::new(), 1_u128);
        for (index, kind) in layout.kinds.iter().enumerate() {
            let home = kind.home.filter(|_| which == Which::Goals);
            fixed.extend(home.map(|cell| Placed { cell, kind: index as u8 }));
            left.push(if home.is_some() { 0 } else { kind.count });
            weights.push(weight);
            weight = weight.checked_mul(left[index] as u128 + 1)?;
        }
        let (free, nodes) =
            (layout.empty_cells(&fixed), vec![Node { count: 1, choices: Vec::new() }, Node::default()]);
        let made = Self { nodes, root: 0, fixed, lease: budget.memory().empty_lease() };
        let mut builder = Builder {
            layout,
            left,
            weights,
            known: HashMap::default(),
            most_nodes,
            begun: 0,
            choice_bytes: 0,
            budget,
            made,
        };
        builder.made.root = builder.node(free, layout.gaps(), weight - 1)?;
        Some(builder.made)
    }

    pub(crate) fn count(&self) -> u128 {
        self.nodes[self.root as usize].count
    }

    pub(crate) fn for_each(&self, mut visit: impl FnMut(&[Placed])) {
        if self.count() > 0 {
            self.descend(self.root, &mut self.fixed.clone(), &mut visit);
        }
    }

    fn descend(&self, node: u32, placed: &mut Placement, visit: &mut dyn FnMut(&[Placed])) {
        if node == 0 {
            let mut sorted = Placement::from_slice(placed);
            sorted.sort_unstable();
            return visit(&sorted);
        }
        for &(piece, next) in &self.nodes[node as usize].choices {
            let before = placed.len();
            placed.extend(piece);
            self.descend(next, placed, visit);
            placed.truncate(before);
        }
    }

    /// A uniform one, if there is any.
    pub(crate) fn draw(&self, random: &mut SeededRandom) -> Option<Placement> {
        let mask = u128::MAX >> self.count().checked_sub(1)?.leading_zeros().min(127);
        let bits = || (0..8).fold(0, |bits, _| bits << 16 | random.below(1 << 16) as u128) & mask;
        let mut rank = std::iter::repeat_with(bits).find(|&rank| rank < self.count())?;
        let (mut node, mut placed) = (self.root, self.fixed.clone());
        while node != 0 {
            let mut passes =
                |next: u32| rank.checked_sub(self.nodes[next as usize].count).map(|rest| rank = rest);
            let &(piece, next) =
                self.nodes[node as usize].choices.iter().find(|&&(_, next)| passes(next).is_none())?;
            placed.extend(piece);
            node = next;
        }
        placed.sort_unstable();
        Some(placed)
    }
}

/// A uniform arrangement in a box with room to spare: pieces are dropped anywhere until none overlap.
pub(crate) fn scattered(layout: &Layout, which: Which, random: &mut SeededRandom) -> Option<Placement> {
    const TRIES: usize = 100_000;
    let places = layout.kinds.iter().map(|kind| match kind.home {
        Some(home) if which == Which::Goals => vec![home],
        _ => kind.places.each().collect(),
    });
    let places: Vec<Vec<u8>> = places.collect();
    (0..TRIES).find_map(|_| {
        let (mut taken, mut placed) = (U256::ZERO, Placement::new());
        for (index, (kind, places)) in layout.kinds.iter().zip(&places).enumerate() {
            for _ in 0..kind.count {
                let cell = places[random.below(places.len())];
                if taken & kind.shape << cell != 0 {
                    return None;
                }
                taken |= kind.shape << cell;
                placed.push(Placed { cell, kind: index as u8 });
            }
        }
        placed.sort_unstable();
        Some(placed)
    })
}

/// An arrangement of any box, however crowded: again and again, a few pieces are lifted and dropped where they fit.
pub(crate) fn rearranged(layout: &Layout, start: &Placement, random: &mut SeededRandom) -> Placement {
    const ROUNDS_A_PIECE: usize = 40;
    const MOST_LIFTED: usize = 4;
    let mut placed = start.clone();
    let mut free = layout.empty_cells(&placed);
    for _ in 0..ROUNDS_A_PIECE * placed.len() {
        let count = placed.len().min(1 + random.below(MOST_LIFTED));
        for place in 0..count {
            let other = place + random.below(placed.len() - place);
            placed.swap(place, other);
        }
        let kind = |piece: &Placed| &layout.kinds[usize::from(piece.kind)];
        let mut room =
            placed[..count].iter().fold(free, |room, piece| room | kind(piece).shape << piece.cell);
        let drop = |piece: &Placed| {
            let places: Vec<u8> = fits(kind(piece).places, &kind(piece).offsets, room).each().collect();
            let cell = *places.get(random.below(places.len().max(1)))?;
            room ^= kind(piece).shape << cell;
            Some(Placed { cell, ..*piece })
        };
        if let Some(dropped) = placed[..count].iter().map(drop).collect::<Option<Placement>>() {
            placed[..count].copy_from_slice(&dropped);
            free = room;
        }
    }
    placed.sort_unstable();
    placed
}
