//! Counts a whole space by where its pieces are and how they are turned.

use std::collections::BTreeSet;

use fewest_encoding::ones;
use fewest_space::{Budget, Census, FARTHEST_KEPT, Limit, Memory};

use crate::coordinate::Coordinate;
use crate::permutation::Permutation;
use crate::pieces::{Pieces, classes};
use crate::product::{Product, digits};

/// The most positions of one coordinate, and of the columns together.
const MOST_POSITIONS: usize = 1 << 19;
const MOST_COLUMNS: u128 = 1 << 16;
const MOST_COORDINATES: usize = 16;

/// The positions that one start reaches, each as a position of every coordinate.
pub struct Numbering {
    start: Vec<u8>,
    /// For each cell of the start, its piece and its side.
    aspects: Vec<[u8; 2]>,
    /// Each with the aspects that it holds: one, or both as the first cell that has them.
    coordinates: Vec<(Option<usize>, Coordinate)>,
    /// A bit for each coordinate that belongs to the columns.
    columns: usize,
    /// At least the number of positions.
    pub size: u128,
    /// The memory of a count.
    pub bytes: u128,
}

impl Numbering {
    /// `None` if some coordinate has too many positions to list.
    pub fn new(moves: &[Permutation], start: &[u8], memory: &Memory) -> Option<Self> {
        let pieces = Pieces::new(moves.get(..1).map(|_| moves)?);
        let (kinds, [stickers, _]) =
            (classes(pieces.kinds(start).into_iter()), pieces.relabel(start, start)?);
        let mut aspects: Vec<[u8; 2]> = kinds.iter().map(|&kind| [kind as u8, 0]).collect();
        let mut sides = [None; 256];
        for (side, &cell) in pieces.0.iter().flatten().flat_map(|piece| piece.iter().enumerate()) {
            aspects[cell][1] = *sides[usize::from(stickers[cell])].get_or_insert(side as u8);
        }
        let (mut coordinates, mut lease) = (Vec::new(), memory.empty_lease());
        let (mut held, bytes_each) = (0, 12 * moves.len() + 2 * start.len() + 64);
        for family in &pieces.0 {
            // A piece whose twist does not show ties the turns to the places, so those make one coordinate.
            let is_plain = family.iter().all(|piece| {
                piece.iter().map(|&cell| stickers[cell]).collect::<BTreeSet<_>>().len() == piece.len()
            });
            for &aspect in if is_plain { &[Some(0), Some(1)][..] } else { &[None] } {
                let labels = aspect
                    .map_or(stickers.clone(), |aspect| aspects.iter().map(|both| both[aspect]).collect());
                let coordinate = Coordinate::new(
                    family.concat(),
                    &labels,
                    moves,
                    (if is_plain { MOST_POSITIONS } else { MOST_POSITIONS / 32 })
                        .min(memory.free() as usize / 2 / bytes_each),
                )?;
                held += coordinate.size() * bytes_each;
                lease.grow_to(held as u64).ok()?;
                coordinates.extend((coordinate.size() > 1).then_some((aspect, coordinate)));
            }
        }
        coordinates.get(MOST_COORDINATES).is_none().then_some(())?;
        let product = |set: usize| {
            ones(set as u64)
                .try_fold(1_u128, |size, place| size.checked_mul(coordinates[place].1.size() as u128))
        };
        let (all, size) = (
            (1 << coordinates.len()) - 1,
            product((1 << coordinates.len()) - 1).filter(|&size| size < 1 << 60)?,
        );
        let splits = (0..all.max(1))
            .filter_map(|set| Some((set, product(set).filter(|&columns| columns <= MOST_COLUMNS)?)));
        let (columns, count) = splits.max_by_key(|&(_, columns)| (columns / 4).min(size / columns))?;
        let bytes =
            held as u128 + if coordinates.len() > 1 { Product::bytes(size / count, count) } else { 0 };
        Some(Self { start: start.to_vec(), aspects, coordinates, columns, size, bytes })
    }

    fn side(&self, is_columns: bool) -> impl Iterator<Item = &(Option<usize>, Coordinate)> + Clone {
        self.coordinates
            .iter()
            .enumerate()
            .filter(move |(place, _)| (self.columns >> place & 1 == 1) == is_columns)
            .map(|(_, coordinate)| coordinate)
    }

    fn position(&self, (row, column): (usize, usize)) -> Vec<u8> {
        let mut aspects = self.aspects.clone();
        for (number, side) in [(row, self.side(false)), (column, self.side(true))] {
            for ((aspect, coordinate), digit) in
                side.clone().zip(digits(number, side.map(|(_, coordinate)| coordinate.size())))
            {
                for (cell, label) in coordinate.labels(digit) {
                    match *aspect {
                        Some(aspect) => aspects[cell][aspect] = label,
                        None => aspects[cell] = self.aspects[usize::from(label)],
                    }
                }
            }
        }
        aspects
            .iter()
            .map(|both| self.start[self.aspects.iter().take_while(|&other| other != both).count()])
            .collect()
    }

    /// The positions at each distance from the start. It fails at once if the memory cannot be had.
    pub fn census(&self, budget: &Budget<'_>) -> Result<Census<Vec<u8>>, Limit> {
        let mut census = Census { layers: vec![1], farthest: vec![(0, 0)], stopped: None };
        let mut add = |count: u64, first: &mut dyn Iterator<Item = (usize, usize)>| {
            budget.check_length(census.layers.len() as u32)?;
            census.layers.push(count);
            census.farthest = first.take(FARTHEST_KEPT).collect();
            budget.report_layer(census.layers.len() as u32 - 1, count, census.layers.iter().sum(), None);
            Ok(())
        };
        let ending = match &self.coordinates[..] {
            [] => Ok(()),
            [(_, only)] => (1..only.layers.len()).try_for_each(|depth| {
                let nearer = only.layers[..depth].iter().sum::<u64>() as usize;
                add(
                    only.layers[depth],
                    &mut (nearer..nearer + only.layers[depth] as usize).map(|row| (row, 0)),
                )
            }),
            _ => {
                let [rows, columns] = [false, true].map(|is_columns| {
                    self.side(is_columns).map(|(_, coordinate)| coordinate).collect::<Vec<_>>()
                });
                Product::new(&rows, &columns)
                    .sweep(budget, &mut |layer| add(layer.count, &mut layer.positions()))
            }
        };
        match ending {
            Err(Limit::Memory) => Err(Limit::Memory),
            ending => Ok(Census { stopped: ending.err(), ..census }.map(|place| self.position(place))),
        }
    }
}
