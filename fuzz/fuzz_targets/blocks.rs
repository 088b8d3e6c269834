//! Sliding blocks against a model that keeps each piece as a list of rows and columns.

#![no_main]

use std::collections::BTreeSet;
use std::num::NonZeroUsize;

use fewest_blocks::{Blocks, BlocksText, Metric, Rules};
use fewest_engine::{Algorithm, Domain, Engine, Settings};
use fewest_formats::cases::read_single;
use fewest_formats::{Reading, Spelling};
use fewest_fuzz::Choices;
use fewest_space::{Limit, Outcome};

type Cell = (i32, i32);
/// The piece's place among those of the goal, if it is one, and its cells.
type Piece = (Option<usize>, Vec<Cell>);
type Pieces = BTreeSet<Piece>;

const STEPS: [Cell; 4] = [(1, 0), (0, -1), (0, 1), (-1, 0)];
/// The model stops at the first layer that brings it past this many positions.
const MOST_POSITIONS: usize = 60;

struct Model {
    rules: Rules,
    size: Cell,
    walls: Vec<Cell>,
}

impl Model {
    fn is_free(&self, cell: Cell, pieces: &Pieces) -> bool {
        let is_inside = (0..self.size.0).contains(&cell.0) && (0..self.size.1).contains(&cell.1);
        is_inside && !self.walls.contains(&cell) && pieces.iter().all(|piece| !piece.1.contains(&cell))
    }

    fn children(&self, pieces: &Pieces) -> Vec<Pieces> {
        let mut children = Vec::new();
        for piece in pieces {
            let others: Pieces = pieces.iter().filter(|&other| other != piece).cloned().collect();
            let (mut seen, mut open) = (BTreeSet::from([piece.1.clone()]), vec![(piece.1.clone(), None)]);
            while let Some((cells, last)) = open.pop() {
                for step in STEPS {
                    let goes_on = match self.rules.metric {
                        Metric::Piece => true,
                        Metric::Slide => last.is_none_or(|last| last == step),
                        Metric::Step => last.is_none(),
                    };
                    let moved: Vec<Cell> =
                        cells.iter().map(|cell| (cell.0 + step.0, cell.1 + step.1)).collect();
                    if goes_on
                        && (!self.rules.cars || (step.0 == 0) == (cells[0].0 == cells[1].0))
                        && moved.iter().all(|&cell| self.is_free(cell, &others))
                        && seen.insert(moved.clone())
                    {
                        children.push(others.iter().cloned().chain([(piece.0, moved.clone())]).collect());
                        open.push((moved, Some(step)));
                    }
                }
            }
        }
        children
    }

    fn fill(&mut self, choices: &mut Choices<'_>) -> Pieces {
        let (mut pieces, wanted) = (Pieces::new(), choices.pick(&[1, 1, 2, 99]));
        for _ in 0..=choices.below(24) {
            let mut cell =
                (choices.below(self.size.0 as usize) as i32, choices.below(self.size.1 as usize) as i32);
            let (mut cells, mut step) = (BTreeSet::new(), choices.pick(&STEPS));
            for _ in 0..=choices.below(6) {
                if !self.is_free(cell, &pieces) {
                    break;
                }
                cells.insert(cell);
                step = if self.rules.cars { step } else { choices.pick(&STEPS) };
                cell = (cell.0 + step.0, cell.1 + step.1);
            }
            if choices.below(8) == 7 || self.rules.cars && cells.len() < 2 {
                self.walls.extend(cells);
            } else if !cells.is_empty() {
                pieces.insert(((pieces.len() < wanted).then_some(pieces.len()), cells.into_iter().collect()));
            }
        }
        pieces
    }

    fn draw<'a>(&self, pieces: impl Iterator<Item = &'a Piece>) -> String {
        let mut rows = vec![vec!['.'; self.size.1 as usize]; self.size.0 as usize];
        let mut put = |cells: &[Cell], name| {
            cells.iter().for_each(|cell| rows[cell.0 as usize][cell.1 as usize] = name)
        };
        put(&self.walls, '#');
        for (spare, (wanted, cells)) in ('α'..).zip(pieces) {
            put(cells, wanted.map_or(spare, |place| char::from(b'A' + place as u8)));
        }
        rows.iter().map(String::from_iter).collect::<Vec<_>>().join("/")
    }
}

fn check(choices: &mut Choices<'_>) {
    let rules = Rules { metric: choices.pick(&Metric::ALL), cars: choices.below(4) == 3 };
    let (text, side) = (BlocksText::new(rules, None).unwrap(), choices.pick(&[4, 5, 8, 16]));
    let size = (1 + choices.below(side) as i32, 1 + choices.below(side) as i32);
    let mut model = Model { rules, size, walls: Vec::new() };
    let start = model.fill(choices);
    let mut end = start.clone();
    for _ in 0..choices.below(8) {
        let mut children = model.children(&end);
        if !children.is_empty() {
            end = children.swap_remove(choices.word() as usize % children.len());
        }
    }
    end.retain(|piece| piece.0.is_some());
    let _ = read_single(&text, choices.rest());
    // The reader refuses a box in which nothing could move.
    if end.is_empty() || !model.draw(start.iter()).contains('.') {
        return;
    }
    let case = text.case(&model.draw(start.iter()), Some(&model.draw(end.iter()))).unwrap();
    assert_eq!(Blocks.children(&case).len(), model.children(&start).len());

    let (mut seen, mut layers) = (BTreeSet::from([start.clone()]), vec![vec![start]]);
    while seen.len() <= MOST_POSITIONS {
        let children = layers[layers.len() - 1].iter().flat_map(|pieces| model.children(pieces));
        let fresh: Vec<Pieces> = children.filter(|child| seen.insert(child.clone())).collect();
        if fresh.is_empty() {
            break;
        }
        layers.push(fresh);
    }
    let (depth, threads) = (layers.len() as u64 - 1, NonZeroUsize::MIN);
    let algorithm = Algorithm::Bidirectional;
    let engine = Engine::new(Settings { algorithm, threads, max_length: Some(depth), ..Settings::default() });
    let length = layers.iter().position(|layer| layer.iter().any(|pieces| pieces.is_superset(&end)));
    match engine.solver().solve(&Blocks, &case).unwrap().outcome {
        Outcome::Solved { moves: Some(moves), .. } => {
            assert_eq!(Some(moves.len()), length);
            assert_eq!(text.replay(&case, &text.move_names(&case, &moves).join(" ")), Ok(moves.len() as u64));
        }
        outcome => {
            assert!(length.is_none() && matches!(outcome, Outcome::Stopped { limit: Limit::Length, .. }))
        }
    }
    let counts: Vec<u64> = layers.iter().map(|layer| layer.len() as u64).collect();
    assert_eq!(engine.explore(&Blocks, &case.into()).unwrap().layers, counts);
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| check(&mut Choices::new(input)));
