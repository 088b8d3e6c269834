//! Counts a whole space by where its pieces are and how they are turned.

use fewest_encoding::ones;
use fewest_space::{Budget, Census, ColdSort, Limit, Memory};

use crate::census::coordinate::Coordinate;
use crate::census::product::{Product, count_layers, digits};
use crate::group::Permutation;
use crate::group::pieces::{Pieces, classes};

/// The most positions of one coordinate, and of the columns together.
const MOST_POSITIONS: usize = 1 << 19;
const MOST_COLUMNS: u128 = 1 << 16;
const MOST_COORDINATES: usize = 16;
/// The coordinates of single kinds also number positions in which two pieces share a place, so they must be few.
const MOST_OVERLAID: f64 = (1 << 28) as f64;

/// What a coordinate's labels say of a cell.
#[derive(Clone, Copy, PartialEq)]
enum Aspect {
    /// Its piece (0) or its side (1).
    One(usize),
    /// Both, as the first cell that has them. It may see one kind of piece, and the rest as a background.
    Both { background: Option<u8> },
}

/// The positions that one start reaches, each as a position of every coordinate.
pub(crate) struct Numbering {
    start: Vec<u8>,
    /// For each cell of the start, its piece and its side.
    aspects: Vec<[u8; 2]>,
    coordinates: Vec<(Aspect, Coordinate)>,
    /// A bit for each coordinate that belongs to the columns.
    columns: usize,
    is_undirected: bool,
    /// At least the number of positions.
    pub(crate) size: u128,
    /// The memory of a count.
    pub(crate) bytes: u128,
}

impl Numbering {
    /// `None` if some coordinate has too many positions to list.
    pub(crate) fn new(moves: &[Permutation], start: &[u8], memory: &Memory) -> Option<Self> {
        let pieces = Pieces::new(moves.get(..1).map(|_| moves)?);
        let (kinds, stickers) = (classes(pieces.kinds(start).into_iter()), pieces.relabel(start, start)?);
        let mut aspects: Vec<[u8; 2]> = kinds.iter().map(|&kind| [kind as u8, 0]).collect();
        let mut sides = [None; 256];
        for (side, &cell) in pieces.0.iter().flatten().flat_map(|piece| piece.iter().enumerate()) {
            aspects[cell][1] = *sides[usize::from(stickers[cell])].get_or_insert(side as u8);
        }
        let (mut coordinates, mut lease) = (Vec::new(), memory.empty_lease());
        let (mut held, bytes_each) = (0, 12 * moves.len() + 2 * start.len() + 64);
        for family in &pieces.0 {
            let list = |labels: &[u8], most: usize| {
                Coordinate::new(
                    family.concat(),
                    labels,
                    moves,
                    most.min(memory.free() as usize / 2 / bytes_each),
                )
            };
            let labels_on = |piece: &[usize]| {
                classes(piece.iter().map(|&cell| stickers[cell])).into_iter().max().map_or(0, |last| last + 1)
            };
            let found: Vec<(Aspect, Coordinate)> =
                if family.iter().all(|piece| labels_on(piece) == piece.len()) {
                    let seen = |aspect: usize| aspects.iter().map(|both| both[aspect]).collect::<Vec<_>>();
                    let one = |aspect| Some((Aspect::One(aspect), list(&seen(aspect), MOST_POSITIONS)?));
                    vec![one(0)?, one(1)?]
                } else if let Some(whole) = list(&stickers, MOST_POSITIONS / 32) {
                    // A piece whose twist does not show ties the turns to the places, so those make one coordinate.
                    vec![(Aspect::Both { background: None }, whole)]
                } else {
                    let background = stickers[family.iter().find(|piece| labels_on(piece) == 1)?[0]];
                    let mut kinds_here: Vec<usize> = family.iter().map(|piece| kinds[piece[0]]).collect();
                    kinds_here.cold_sort();
                    kinds_here.dedup();
                    by_kind(kinds_here, &kinds, &stickers, background, |labels| {
                        list(labels, MOST_POSITIONS / 32)
                    })?
                };
            held += found.iter().map(|(_, coordinate)| coordinate.size() * bytes_each).sum::<usize>();
            lease.grow_to(held as u64).ok()?;
            coordinates.extend(found.into_iter().filter(|(_, coordinate)| coordinate.size() > 1));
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
        let is_undirected = Permutation::all_have_inverses(moves);
        Some(Self { start: start.to_vec(), aspects, coordinates, columns, is_undirected, size, bytes })
    }

    fn side(&self, is_columns: bool) -> impl Iterator<Item = &(Aspect, Coordinate)> + Clone {
        self.coordinates
            .iter()
            .enumerate()
            .filter(move |(place, _)| (self.columns >> place & 1 == 1) == is_columns)
            .map(|(_, coordinate)| coordinate)
    }

    fn position(&self, (row, column): (usize, usize)) -> Vec<u8> {
        let mut labels = Vec::new();
        for (number, side) in [(row, self.side(false)), (column, self.side(true))] {
            for ((aspect, coordinate), digit) in
                side.clone().zip(digits(number, side.map(|(_, coordinate)| coordinate.size())))
            {
                labels.extend(coordinate.labels(digit).map(|(cell, label)| (*aspect, cell, label)));
            }
        }
        // The background comes first, so that the pieces of each kind are laid over it.
        let mut aspects = self.aspects.clone();
        labels.cold_sort_by_key(|&(aspect, _, label)| aspect != Aspect::Both { background: Some(label) });
        for (aspect, cell, label) in labels {
            match aspect {
                Aspect::One(aspect) => aspects[cell][aspect] = label,
                Aspect::Both { .. } => aspects[cell] = self.aspects[usize::from(label)],
            }
        }
        aspects
            .iter()
            .map(|both| self.start[self.aspects.iter().take_while(|&other| other != both).count()])
            .collect()
    }

    /// The positions at each distance from the start. It fails at once if the memory cannot be had.
    pub(crate) fn census(&self, budget: &Budget<'_>) -> Result<Census<Vec<u8>>, Limit> {
        let census = match &self.coordinates[..] {
            [] => count_layers(budget, &|_| Ok(())),
            [(_, only)] => count_layers(budget, &|add| {
                (1..only.layers.len()).try_for_each(|depth| {
                    let nearer = only.layers[..depth].iter().sum::<u64>() as usize;
                    add(
                        only.layers[depth],
                        &mut (nearer..nearer + only.layers[depth] as usize).map(|row| (row, 0)),
                    )
                })
            }),
            _ => {
                let [rows, columns] = [false, true].map(|is_columns| {
                    self.side(is_columns).map(|(_, coordinate)| coordinate).collect::<Vec<_>>()
                });
                Product::new(&rows, &columns).census(self.is_undirected, budget)
            }
        };
        Ok(census?.map(|place| self.position(place)))
    }
}

/// A coordinate for each of a family's kinds but its `background`, such as for each edge of a cross.
fn by_kind(
    mut family_kinds: Vec<usize>,
    kinds: &[usize],
    stickers: &[u8],
    background: u8,
    list: impl Fn(&[u8]) -> Option<Coordinate>,
) -> Option<Vec<(Aspect, Coordinate)>> {
    family_kinds.retain(|&kind| kind != kinds[usize::from(background)]);
    let (mut coordinates, mut size) = (Vec::new(), 1.0);
    for kind in family_kinds {
        let labels =
            kinds.iter().zip(stickers).map(|(&other, &label)| if other == kind { label } else { background });
        let coordinate = list(&labels.collect::<Vec<_>>())?;
        size *= coordinate.size() as f64;
        coordinates.push((Aspect::Both { background: Some(background) }, coordinate));
    }
    (size <= MOST_OVERLAID).then_some(coordinates)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use fewest_engine::{Engine, Settings};
    use fewest_space::FARTHEST_KEPT;

    use super::*;

    #[test]
    fn a_few_pieces_among_blank_ones_are_counted_as_by_a_plain_search() {
        let sides = [0, 1].map(|side| Vec::from_iter((side..20).step_by(2)));
        let turns = [Permutation::from_cycles(20, &sides), Permutation::from_cycles(20, &[vec![0, 2, 1, 3]])];
        let moves: Vec<_> = turns.iter().flat_map(|turn| [turn.clone(), turn.inverse()]).collect();
        let start = vec![0, 1, 9, 9, 2, 3, 2, 3, 4, 5, 9, 9, 9, 9, 6, 6, 9, 9, 9, 9];
        let (mut seen, mut layers) = (HashSet::from([start.clone()]), vec![vec![start.clone()]]);
        while let Some(last) = layers.last().filter(|last| !last.is_empty()) {
            let children = last.iter().flat_map(|labels| moves.iter().map(|effect| effect.apply(labels)));
            let fresh = children.filter(|child| seen.insert(child.clone())).collect();
            layers.push(fresh);
        }
        layers.pop();

        let engine = Engine::new(Settings::default());
        let numbering = Numbering::new(&moves, &start, engine.budget().memory()).unwrap();
        let census = numbering.census(&engine.budget()).unwrap();
        assert_eq!(numbering.coordinates.len(), 4);
        assert_eq!(census.layers, layers.iter().map(|layer| layer.len() as u64).collect::<Vec<_>>());
        let farthest = layers.last().unwrap();
        assert_eq!(census.farthest.len(), farthest.len().min(FARTHEST_KEPT));
        assert!(census.farthest.iter().all(|position| farthest.contains(position)));
    }
}
