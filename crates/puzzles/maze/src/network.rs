//! A maze as a graph of the crossings that its signs mention, whatever their coordinates.

use fewest_space::{AnyOf, Code, Goal, Ranks, Reversible, Space};
use foldhash::HashMap;

use super::{Crossing, Heading, Maze, Turn, Walker};

/// The maze for the fast searches. A state is four times a crossing's number, plus the heading.
#[derive(Clone, Debug)]
pub struct Network {
    nodes: Vec<Node>,
    entrance: Heading,
    goal: Crossing,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    at: Crossing,
    /// A bit for each heading on arrival and turn.
    signs: u16,
    /// The next node along each heading, where a sign of either leads to the other.
    next: [u32; 4],
}

/// A node without signs that stands for no crossing, so that nothing comes from it.
const NOWHERE: u32 = 0;
/// A twin of the entrance whose only sign is the forced first step.
const GATE: u32 = 1;
const FIRST_CROSSING: usize = 2;

#[inline]
fn sign_bit(arrival: Heading, turn: Turn) -> u16 {
    1 << (arrival as u16 * 3 + turn as u16)
}

/// Each heading on arrival and turn that leave along `heading`.
#[inline]
fn ways_to_leave(heading: Heading) -> [(Heading, Turn); 3] {
    [
        (heading, Turn::Forward),
        (heading.turned(Turn::Right), Turn::Left),
        (heading.turned(Turn::Left), Turn::Right),
    ]
}

#[inline]
fn state(node: u32, heading: Heading) -> u32 {
    node * 4 + heading as u32
}

#[inline]
fn parts(state: u32) -> (usize, Heading) {
    (state as usize / 4, Heading::ALL[state as usize % 4])
}

#[inline]
fn behind(heading: Heading) -> usize {
    (heading as usize + 2) % 4
}

impl Network {
    /// About the most memory that [`Network::new`] takes.
    pub fn bytes_to_build(maze: &Maze) -> u64 {
        let crossings = maze.signs.chunk_by(|one, other| one.arrival.at == other.arrival.at).count();
        (3 * size_of::<Node>() * crossings) as u64
    }

    /// Links the crossings, in time proportional to the signs if those come row by row.
    pub fn new(maze: &Maze) -> Self {
        let node = |at, signs| Node { at, signs, next: [NOWHERE; 4] };
        let Walker { at: entrance, heading } = maze.entrance;
        let mut nodes = vec![node(entrance, 0), node(entrance, 0)];
        let first = entrance.step(heading);
        let mut posted: Vec<_> = (maze.signs.chunk_by(|one, other| one.arrival.at == other.arrival.at))
            .map(|signs| {
                (
                    signs[0].arrival.at,
                    signs.iter().fold(0, |bits, sign| bits | sign_bit(sign.arrival.heading, sign.turn)),
                )
            })
            .chain(first.map(|first| (first, 0)))
            .collect();
        posted.sort_by_key(|&(at, _)| at);
        let merged = posted.chunk_by(|one, other| one.0 == other.0);
        nodes
            .extend(merged.map(|same| node(same[0].0, same.iter().fold(0, |bits, (_, signs)| bits | signs))));
        if let Some(first) = first {
            let place = FIRST_CROSSING + nodes[FIRST_CROSSING..].partition_point(|node| node.at < first);
            nodes[GATE as usize].signs = sign_bit(heading, Turn::Forward);
            nodes[GATE as usize].next[heading as usize] = place as u32;
        }
        link(&mut nodes);
        Self { nodes, entrance: heading, goal: maze.goal }
    }

    /// The state before the forced first step.
    pub fn start(&self) -> u32 {
        state(GATE, self.entrance)
    }

    /// The goal crossing in every heading.
    pub fn goal(&self) -> AnyOf<u32> {
        let node = (FIRST_CROSSING..self.nodes.len()).find(|&node| self.nodes[node].at == self.goal);
        AnyOf(
            node.into_iter()
                .flat_map(|node| Heading::ALL.map(|heading| state(node as u32, heading)))
                .collect(),
        )
    }

    /// Where a state stands.
    pub fn walker(&self, state: u32) -> Walker {
        let (node, heading) = parts(state);
        Walker { at: self.nodes[node].at, heading }
    }
}

/// Follows every sign. Sorted crossings have sorted neighbours, so one cursor a heading finds them all.
/// Crossings without signs are added at the end.
fn link(nodes: &mut Vec<Node>) {
    let sorted = nodes.len();
    let mut dead_ends = HashMap::default();
    let mut cursors = [FIRST_CROSSING; 4];
    for from in FIRST_CROSSING..sorted {
        for (heading, cursor) in Heading::ALL.into_iter().zip(&mut cursors) {
            let leaving = ways_to_leave(heading)
                .iter()
                .fold(0, |bits, &(arrival, turn)| bits | sign_bit(arrival, turn));
            let Some(at) = nodes[from].at.step(heading).filter(|_| nodes[from].signs & leaving != 0) else {
                nodes[from].signs &= !leaving;
                continue;
            };
            while *cursor + 1 < sorted && nodes[*cursor].at < at {
                *cursor += 1;
            }
            let to = if nodes[*cursor].at == at {
                *cursor
            } else {
                *dead_ends.entry(at).or_insert_with(|| {
                    nodes.push(Node { at, signs: 0, next: [NOWHERE; 4] });
                    nodes.len() - 1
                })
            };
            nodes[from].next[heading as usize] = to as u32;
            nodes[to].next[behind(heading)] = from as u32;
        }
    }
}

impl Space for Network {
    type State = u32;
    type Move = Heading;

    #[inline(always)]
    fn successors(&self, &current: &u32, mut visit: impl FnMut(Heading, u32)) {
        let (node, arrival) = parts(current);
        let node = &self.nodes[node];
        for turn in Turn::ALL {
            if node.signs & sign_bit(arrival, turn) != 0 {
                let heading = arrival.turned(turn);
                visit(heading, state(node.next[heading as usize], heading));
            }
        }
    }
}

impl Reversible for Network {
    #[inline(always)]
    fn predecessors(&self, &current: &u32, mut visit: impl FnMut(u32)) {
        let (node, heading) = parts(current);
        let previous = self.nodes[node].next[behind(heading)];
        for (arrival, turn) in ways_to_leave(heading) {
            if self.nodes[previous as usize].signs & sign_bit(arrival, turn) != 0 {
                visit(state(previous, arrival));
            }
        }
        let gate = &self.nodes[GATE as usize];
        if gate.signs != 0 && current == state(gate.next[self.entrance as usize], self.entrance) {
            visit(self.start());
        }
    }

    fn ranks<'a>(&'a self, goal: &'a dyn Goal<u32>) -> Option<Ranks<'a, u32>> {
        Some(Ranks::new(self, goal, self.nodes.len() as u64 * 4, OwnRank))
    }
}

struct OwnRank;

impl Code<u32> for OwnRank {
    type Key = u64;

    #[inline(always)]
    fn key(&self, state: u32) -> u64 {
        state.into()
    }

    #[inline(always)]
    fn state(&self, &rank: &u64) -> u32 {
        rank as u32
    }
}
