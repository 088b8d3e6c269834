//! Scores a board for a beam.
//!
//! The score is no bound. It adds each tile's distance from home, straight and squared, and for each two tiles
//! in a line whether they must pass each other, and for each two neighbours how far they are from being
//! neighbours at home. Tiles whose homes are far from the blank's or near an edge weigh more, since they are
//! dearer to fetch late. The dozen weights were tuned on uniform boards of 5x5 to 7x7.

use fewest_best_first::Guided;
use fewest_space::{Budget, Solution};

use super::{StepsLength, homes, lines};
use crate::{Case, Direction};

/// Scores are in these parts of a move.
const SCALE: f64 = 64.0;
/// What a tile's weight gains at the farthest home from the blank's, and at a corner; and the same for its cell.
const HOME_WEIGHTS: [f64; 2] = [0.408, 0.552];
const CELL_WEIGHTS: [f64; 2] = [-0.046, 0.118];
/// The shares of the Manhattan distance, the straight one and its square, and of being away at all.
const DISTANCES: [f64; 4] = [0.458, 0.542, 0.158, -0.575];
const BLANK_DISTANCE: f64 = -0.157;
/// For neighbours, the share of their distance from being neighbours at home, and of having any.
const NEIGHBOURS: [f64; 2] = [0.119, 0.058];
/// For two tiles in a line and in the wrong order: if it is their home line, if they share another, and else.
const CONFLICTS: [f64; 3] = [1.622, 0.321, 0.475];

#[derive(Clone)]
pub(super) struct Node<C, const N: usize> {
    homes: [C; N],
    pub(super) came: Option<Direction>,
    blank: u16,
    score: i32,
    hash: u64,
}

/// A home as one axis sees it.
#[derive(Clone, Copy)]
struct Home {
    line: u8,
    along: u8,
    weight: i16,
}

/// A tile is named by its home. Axis 0 has the rows as its lines.
pub(super) struct Scorer<'a, C, const N: usize> {
    case: &'a Case,
    measure: StepsLength<'a>,
    start: Node<C, N>,
    terms: ScoreTerms,
}

/// What a score adds up, for one shape and goal.
struct ScoreTerms {
    cells: usize,
    sides: [usize; 2],
    places: Vec<[usize; 2]>,
    /// By tile and cell.
    singles: Vec<i32>,
    /// By two tiles: their score as neighbours, with the second one step from the first in each direction.
    neighbours: Vec<[i16; 4]>,
    homes: [Vec<Home>; 2],
    /// For each axis, by a line and two home lines.
    conflicts: [Vec<i16>; 2],
    /// For each cell, the next in each direction, or the cell itself at an edge.
    next: Vec<[u16; 4]>,
}

#[inline(always)]
fn hash_of(tile: usize, cell: usize) -> u64 {
    let mixed = ((tile << 16 | cell) as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 32).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

impl ScoreTerms {
    fn new(case: &Case) -> Self {
        let (shape, goal_blank) = (case.shape(), case.goal().blank());
        let (cells, sides) = (shape.cells(), [shape.rows(), shape.columns()]);
        let places: Vec<[usize; 2]> = (0..cells).map(|cell| shape.locate(cell).into()).collect();
        let offset =
            |from: usize, to: usize| [0, 1].map(|axis| places[to][axis] as f64 - places[from][axis] as f64);
        let (farthest, middle) = (
            (0..cells).map(|cell| shape.distance(cell, goal_blank)).max().unwrap_or(1),
            sides.map(|side| (side - 1) as f64 / 2.0),
        );
        let weigh = |cell: usize, [far, edge]: [f64; 2]| {
            let [down, across] = [0, 1].map(|axis| places[cell][axis] as f64 - middle[axis]);
            far * shape.distance(cell, goal_blank) as f64 / farthest as f64
                + edge * (down.hypot(across) / middle[0].hypot(middle[1])).powi(2)
        };
        let weights: Vec<f64> = (0..cells).map(|tile| 1.0 + weigh(tile, HOME_WEIGHTS)).collect();
        let cell_weights: Vec<f64> = (0..cells).map(|cell| weigh(cell, CELL_WEIGHTS)).collect();
        let single = |(tile, cell): (usize, usize)| {
            let [down, across] = offset(cell, tile);
            let (steps, straight) = (down.abs() + across.abs(), (down * down + across * across).sqrt());
            let distance: f64 = [steps, straight, straight * straight, steps.min(1.0)]
                .iter()
                .zip(DISTANCES)
                .map(|(part, share)| part * share)
                .sum();
            (SCALE
                * if tile == goal_blank {
                    BLANK_DISTANCE * steps
                } else {
                    (weights[tile] + cell_weights[cell]) * distance
                })
            .round() as i32
        };
        let as_neighbours = |(one, other): (usize, usize)| {
            let [down, across] = offset(one, other);
            [(down - 1.0, across), (down, across + 1.0), (down, across - 1.0), (down + 1.0, across)].map(
                |(down, across)| {
                    let error = (down * down + across * across).sqrt();
                    (SCALE * (weights[one] + weights[other]) / 2.0
                        * (NEIGHBOURS[0] * error + NEIGHBOURS[1] * error.min(1.0)))
                    .round() as i16
                        * i16::from(one != other)
                },
            )
        };
        let conflicts = sides.map(|side| {
            let conflict = |index: usize| {
                let (line, one, other) = (index / side / side, index / side % side, index % side);
                let apart = line.abs_diff(one) + line.abs_diff(other);
                (128.0
                    * if apart == 0 {
                        CONFLICTS[0]
                    } else if one == other {
                        CONFLICTS[1]
                    } else {
                        CONFLICTS[2] / apart as f64
                    })
                .round() as i16
            };
            (0..side.pow(3)).map(conflict).collect()
        });
        let home = |axis: usize, tile: usize| Home {
            line: places[tile][axis] as u8,
            along: places[tile][1 - axis] as u8,
            weight: (SCALE * weights[tile]).round() as i16,
        };
        let pairs = || (0..cells).flat_map(|one| (0..cells).map(move |other| (one, other)));
        Self {
            cells,
            sides,
            conflicts,
            singles: pairs().map(single).collect(),
            neighbours: pairs().map(as_neighbours).collect(),
            homes: [0, 1].map(|axis| (0..cells).map(|tile| home(axis, tile)).collect()),
            next: (0..cells)
                .map(|cell| Direction::ALL.map(|way| shape.step(cell, way).unwrap_or(cell) as u16))
                .collect(),
            places,
        }
    }
}

impl<'a, C: Copy + Default + Into<usize> + TryFrom<usize>, const N: usize> Scorer<'a, C, N> {
    pub(super) fn new(case: &'a Case, measure: StepsLength<'a>) -> Self {
        let goal_blank = case.goal().blank();
        let (start, mut tiles) = (homes(case), [C::default(); N]);
        tiles.iter_mut().zip(&start).for_each(|(tile, &home)| *tile = home.try_into().unwrap_or_default());
        // The hash is 0 at the goal.
        let hash = start
            .iter()
            .enumerate()
            .filter(|&(_, &tile)| tile != goal_blank)
            .fold(0, |hash, (cell, &tile)| hash ^ hash_of(tile, cell) ^ hash_of(tile, tile));
        Self {
            case,
            measure,
            start: Node { homes: tiles, came: None, blank: case.start().blank() as u16, score: 0, hash },
            terms: ScoreTerms::new(case),
        }
    }

    /// What `tile` adds on `cell`, with the other tiles of `node` as they are and nothing on `gap`. Of its two
    /// lines only that of `axis` counts, since a slide keeps the order in the other.
    #[inline(always)]
    fn score_on(&self, node: &Node<C, N>, tile: usize, (cell, gap): (usize, usize), axis: usize) -> i32 {
        let (neighbours, homes) =
            (&self.terms.neighbours[tile * self.terms.cells..][..self.terms.cells], &self.terms.homes[axis]);
        let mut score = self.terms.singles[tile * self.terms.cells + cell];
        for (way, next) in self.terms.next[cell].map(usize::from).into_iter().enumerate() {
            score += i32::from(neighbours[node.homes[next].into()][way])
                * i32::from((next != cell) & (next != gap));
        }
        let (own, line, place, side) = (
            homes[tile],
            self.terms.places[cell][axis],
            self.terms.places[cell][1 - axis],
            self.terms.sides[axis],
        );
        let (conflicts, stride) = (
            &self.terms.conflicts[axis][(line * side + usize::from(own.line)) * side..][..side],
            if axis == 0 { 1 } else { self.terms.sides[1] },
        );
        let (first, mut passes) = (cell - place * stride, 0);
        for along in 0..self.terms.sides[1 - axis] {
            let other = homes[node.homes[first + along * stride].into()];
            let is_reversed =
                (along as i32 - place as i32) * (i32::from(other.along) - i32::from(own.along)) < 0;
            passes += i32::from(is_reversed)
                * i32::from(conflicts[usize::from(other.line)])
                * i32::from(own.weight + other.weight);
        }
        score + (passes >> 8)
    }
}

impl<C: Copy + Default + Into<usize> + TryFrom<usize> + Send + Sync, const N: usize> Guided
    for Scorer<'_, C, N>
{
    type Node = Node<C, N>;
    type Step = Direction;
    type Move = Direction;

    fn start(&self) -> Node<C, N> {
        self.start.clone()
    }

    #[inline(always)]
    fn children(&self, node: &Node<C, N>, mut visit: impl FnMut(Direction, i32, u64)) {
        let blank = usize::from(node.blank);
        let blanks = &self.terms.singles[self.case.goal().blank() * self.terms.cells..];
        for (way, from) in Direction::ALL.into_iter().zip(self.terms.next[blank].map(usize::from)) {
            if from != blank && node.came != Some(way.opposite()) {
                let (tile, axis) =
                    (node.homes[from].into(), usize::from(matches!(way, Direction::Left | Direction::Right)));
                let gain = self.score_on(node, tile, (blank, from), axis)
                    - self.score_on(node, tile, (from, blank), axis);
                visit(
                    way,
                    node.score + gain + blanks[from] - blanks[blank],
                    node.hash ^ hash_of(tile, from) ^ hash_of(tile, blank),
                );
            }
        }
    }

    #[inline(always)]
    fn child(&self, node: &Node<C, N>, step: Direction, score: i32, hash: u64) -> Node<C, N> {
        let mut child = Node {
            homes: node.homes,
            came: Some(step),
            blank: self.terms.next[usize::from(node.blank)][step as usize],
            score,
            hash,
        };
        child.homes[usize::from(node.blank)] = node.homes[usize::from(child.blank)];
        child.homes[usize::from(child.blank)] = node.homes[usize::from(node.blank)];
        child
    }

    #[inline(always)]
    fn is_goal(&self, node: &Node<C, N>) -> bool {
        node.hash == 0 && (0..self.terms.cells).all(|cell| node.homes[cell].into() == cell)
    }

    fn construct(&self, node: &Node<C, N>, _: &Budget<'_>) -> Option<Vec<Direction>> {
        Some(lines::solve(
            self.case.shape(),
            node.homes[..self.terms.cells].iter().map(|&home| home.into()).collect(),
            self.case.goal().blank(),
        ))
    }

    fn solution(&self, steps: &[Direction]) -> Solution<Direction> {
        Solution { length: (self.measure)(steps), moves: steps.to_vec() }
    }
}
