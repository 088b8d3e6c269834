//! Finds the cells that move as one piece, such as the stickers of a cube's corner, and numbers positions by
//! where the pieces are and how they are turned.
//!
//! Each of the two is a relabelling of the start that has few positions. Those are listed once, with a table
//! of their moves, which also finds any law that ties the turns together.

use std::collections::BTreeSet;

use fewest_group::Permutation;
use fewest_space::{Encodes, Ranked, Reversible, Space};
use foldhash::HashMap;

use crate::{Definition, Move};

const MOST_COORDINATES: usize = 4;
/// The most bytes that the listing of one coordinate may shuffle.
const MOST_WORK: usize = 1 << 24;

/// The cells of each piece of one family. The same place in two lists is the same side of a piece.
type Family = Vec<Vec<usize>>;

/// Sorts the cells that move into pieces, and the pieces into families whose members can change places.
fn families(cells: usize, effects: &[&Permutation]) -> Vec<Family> {
    // The cells of a piece are moved by the same moves, and each move brings them from one piece.
    let mut piece_of =
        classes((0..cells).map(|cell| effects.iter().map(|m| usize::from(m.source(cell) == cell)).collect()));
    loop {
        let sources =
            |cell: usize| effects.iter().map(|m| piece_of[m.source(cell)]).chain([piece_of[cell]]).collect();
        let finer = classes((0..cells).map(sources));
        if finer == piece_of {
            break;
        }
        piece_of = finer;
    }
    let (mut families, mut is_placed) = (Vec::new(), vec![false; cells]);
    for cell in (0..cells).filter(|&cell| effects.iter().any(|effect| effect.source(cell) != cell)) {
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
fn classes(keys: impl Iterator<Item = Vec<usize>>) -> Vec<usize> {
    let mut numbers = HashMap::default();
    let number = |key| {
        let next = numbers.len();
        *numbers.entry(key).or_insert(next)
    };
    keys.map(number).collect()
}

/// The positions of one relabelling. The start is the first.
#[derive(Debug)]
struct Coordinate {
    positions: Vec<Vec<u8>>,
    /// The result of each move from each position, at `position * moves + move`.
    after: Vec<u32>,
    before: Vec<u32>,
}

impl Coordinate {
    fn new(start: Vec<u8>, effects: &[&Permutation]) -> Option<Self> {
        let most = MOST_WORK / start.len() / effects.len();
        let mut numbers = HashMap::from_iter([(start.clone(), 0)]);
        let (mut positions, mut after) = (vec![start], Vec::new());
        while after.len() < positions.len() * effects.len() {
            let child = effects[after.len() % effects.len()].apply(&positions[after.len() / effects.len()]);
            after.push(*numbers.entry(child).or_insert_with_key(|child| {
                positions.push(child.clone());
                positions.len() as u32 - 1
            }));
            if positions.len() > most {
                return None;
            }
        }
        let mut before = after.clone();
        for (place, &child) in after.iter().enumerate() {
            before[child as usize * effects.len() + place % effects.len()] = (place / effects.len()) as u32;
        }
        Some(Self { positions, after, before })
    }
}

/// The positions that one start reaches, each as its rank.
#[derive(Debug)]
pub struct Pieces {
    start: Vec<u8>,
    moves: Vec<Move>,
    families: Vec<Family>,
    /// The places and the turns of each family.
    coordinates: Vec<Coordinate>,
    size: u64,
}

impl Pieces {
    /// `None` unless moves have no conditions, some cells move as one, and labels tell every piece and side
    /// apart.
    pub fn new(definition: &Definition, start: &[u8]) -> Option<Self> {
        if !definition.guards().is_empty() {
            return None;
        }
        let (moves, effects): (Vec<_>, Vec<_>) =
            definition.moves().map(|(name, _, effect)| (name, effect)).unzip();
        let families = families(start.len(), &effects);
        if 2 * families.len() > MOST_COORDINATES
            || families.iter().all(|family| family[0].len() == 1)
            || !families.iter().all(|family| is_told_apart(family, start))
        {
            return None;
        }
        let (mut coordinates, mut size) = (Vec::new(), 1_u64);
        for family in &families {
            let (mut places, mut turns) = (vec![0; start.len()], vec![0; start.len()]);
            for (piece, cells) in family.iter().enumerate() {
                for (side, &cell) in cells.iter().enumerate() {
                    (places[cell], turns[cell]) = (piece as u8, side as u8);
                }
            }
            for relabelled in [places, turns] {
                let coordinate = Coordinate::new(relabelled, &effects)?;
                size = size.checked_mul(coordinate.positions.len() as u64).filter(|&size| size < 1 << 62)?;
                coordinates.push(coordinate);
            }
        }
        Some(Self { start: start.to_vec(), moves, families, coordinates, size })
    }

    /// Calls `visit` with each move's place and its result in the tables that `table` picks.
    #[inline(always)]
    fn neighbours(
        &self,
        mut rank: u64,
        table: impl Fn(&Coordinate) -> &[u32],
        mut visit: impl FnMut(usize, u64),
    ) {
        let moves = self.moves.len();
        let mut weight = 1;
        let mut next_row = |index: usize| {
            let coordinate = &self.coordinates[index];
            let values = coordinate.positions.len() as u64;
            let row = (&table(coordinate)[(rank % values) as usize * moves..][..moves], weight);
            (rank, weight) = (rank / values, weight * values);
            row
        };
        let part = |(row, weight): (&[u32], u64), place: usize| u64::from(row[place]) * weight;
        let (places, turns) = (next_row(0), next_row(1));
        let second_family = (self.coordinates.len() > 2).then(|| (next_row(2), next_row(3)));
        for place in 0..moves {
            let second = second_family.map_or(0, |(places, turns)| part(places, place) + part(turns, place));
            visit(place, part(places, place) + part(turns, place) + second);
        }
    }
}

/// Whether no two pieces have the same labels, and no piece has a label twice.
fn is_told_apart(family: &Family, start: &[u8]) -> bool {
    let labels = |cells: &Vec<usize>| cells.iter().map(|&cell| start[cell]).collect::<BTreeSet<u8>>();
    let pieces: BTreeSet<_> = family.iter().map(labels).collect();
    pieces.len() == family.len() && pieces.iter().all(|labels| labels.len() == family[0].len())
}

impl Space for Pieces {
    type State = u64;
    type Move = Move;

    #[inline(always)]
    fn successors(&self, &rank: &u64, mut visit: impl FnMut(Move, u64)) {
        self.neighbours(
            rank,
            |coordinate| &coordinate.after,
            #[inline(always)]
            |place, child| visit(self.moves[place], child),
        );
    }
}

impl Reversible for Pieces {
    #[inline(always)]
    fn predecessors(&self, &rank: &u64, mut visit: impl FnMut(u64)) {
        self.neighbours(
            rank,
            |coordinate| &coordinate.before,
            #[inline(always)]
            |_, parent| visit(parent),
        );
    }
}

impl Ranked for Pieces {
    fn size(&self) -> u64 {
        self.size
    }

    #[inline(always)]
    fn rank(&self, &rank: &u64) -> u64 {
        rank
    }

    #[inline(always)]
    fn unrank(&self, rank: u64) -> u64 {
        rank
    }
}

/// Only the start can be encoded, which is all that a count needs.
impl Encodes<Vec<u8>> for Pieces {
    fn encode(&self, kinds: &Vec<u8>) -> u64 {
        assert_eq!(*kinds, self.start, "only the start is ever encoded");
        0
    }

    fn decode(&self, &(mut rank): &u64) -> Vec<u8> {
        let mut kinds = self.start.clone();
        for (family, coordinates) in self.families.iter().zip(self.coordinates.chunks(2)) {
            let [places, turns] = [0, 1].map(|index| {
                let positions = &coordinates[index].positions;
                let position = &positions[(rank % positions.len() as u64) as usize];
                rank /= positions.len() as u64;
                position
            });
            for &cell in family.iter().flatten() {
                kinds[cell] = self.start[family[usize::from(places[cell])][usize::from(turns[cell])]];
            }
        }
        kinds
    }
}
