//! Finds the cells that move as one piece, such as the stickers of a cube's corner.

use std::hash::Hash;

use fewest_space::ColdSort;
use foldhash::HashMap;

use crate::group::Permutation;

/// The cells of each piece of one family. The same place in two lists is the same side of a piece.
pub(crate) type Family = Vec<Vec<usize>>;

/// Sorts the cells that move into pieces, and the pieces into families whose members can change places.
pub(crate) fn families(cells: usize, effects: &[Permutation]) -> Vec<Family> {
    // The cells of a piece are moved by the same moves, and each move brings them from one piece.
    let mut piece_of = classes(
        (0..cells)
            .map(|cell| effects.iter().map(|m| usize::from(m.source(cell) == cell)).collect::<Vec<_>>()),
    );
    loop {
        let sources = |cell: usize| {
            effects.iter().map(|m| piece_of[m.source(cell)]).chain([piece_of[cell]]).collect::<Vec<_>>()
        };
        let finer = classes((0..cells).map(sources));
        if finer == piece_of {
            break;
        }
        piece_of = finer;
    }
    let (mut families, mut is_placed) = (Vec::new(), vec![false; cells]);
    for cell in Permutation::moved_by(effects) {
        if std::mem::replace(&mut is_placed[piece_of[cell]], true) {
            continue;
        }
        let mut family: Family =
            vec![(0..cells).filter(|&other| piece_of[other] == piece_of[cell]).collect()];
        let mut next = 0;
        while next < family.len() {
            for effect in effects {
                if !std::mem::replace(&mut is_placed[piece_of[effect.source(family[next][0])]], true) {
                    family.push(family[next].iter().map(|&cell| effect.source(cell)).collect());
                }
            }
            next += 1;
        }
        families.push(family);
    }
    families
}

/// Numbers the distinct keys in the order in which they come.
pub(crate) fn classes<K: Eq + Hash>(keys: impl Iterator<Item = K>) -> Vec<usize> {
    let mut numbers = HashMap::default();
    let number = |key| {
        let next = numbers.len();
        *numbers.entry(key).or_insert(next)
    };
    keys.map(number).collect()
}

/// The pieces that some moves make of the cells.
#[derive(Clone, Debug)]
pub(crate) struct Pieces(pub(crate) Vec<Family>);

impl Pieces {
    /// Those of some moves.
    pub(crate) fn new(moves: &[Permutation]) -> Self {
        Self(families(moves.first().map_or(0, |effect| effect.sources().len()), moves))
    }

    /// Whether some piece has several cells, and so can be twisted.
    pub(crate) fn have_sides(&self) -> bool {
        self.0.iter().any(|family| family[0].len() > 1 && family.len() > 1)
    }

    /// For each cell, its family and the labels of its piece in order. A cell that never moves stands alone.
    pub(crate) fn kinds(&self, labels: &[u8]) -> Vec<(usize, Vec<u8>)> {
        let mut kinds: Vec<_> = (0..labels.len()).map(|cell| (self.0.len() + cell, Vec::new())).collect();
        for (number, family) in self.0.iter().enumerate() {
            for piece in family {
                let mut held: Vec<u8> = piece.iter().map(|&cell| labels[cell]).collect();
                held.cold_sort();
                piece.iter().for_each(|&cell| kinds[cell] = (number, held.clone()));
            }
        }
        kinds
    }

    /// At least the positions that `labels` reach: each family's pieces in any order, and each piece any way round.
    pub(crate) fn arrangements(&self, labels: &[u8]) -> f64 {
        let (kinds, mut ways) = (self.kinds(labels), 1.0);
        for family in &self.0 {
            for (place, piece) in family.iter().enumerate() {
                let alike =
                    family[..=place].iter().filter(|other| kinds[other[0]] == kinds[piece[0]]).count();
                ways *= ((place + 1) * kinds[piece[0]].1.chunk_by(u8::eq).count()) as f64 / alike as f64;
            }
        }
        ways
    }

    /// A start in labels that also tell the pieces apart: white beside red is not white beside blue. Each label
    /// is the first cell of the goal that has it. `None` if the start has a piece that the goal lacks.
    pub(crate) fn relabel(&self, start: &[u8], goal: &[u8]) -> Option<Vec<u8>> {
        let [start, goal] = [start, goal].map(|labels| Vec::from_iter(labels.iter().zip(self.kinds(labels))));
        start.iter().map(|sticker| Some(goal.iter().position(|other| other == sticker)? as u8)).collect()
    }
}
