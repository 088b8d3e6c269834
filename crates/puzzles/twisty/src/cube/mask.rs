//! Goals of the cube that leave some of it open: steps, and facelets with `?`.
//!
//! Most only make some pieces alike, or ignore their twists. The start is then seen that way too, and the goal is one
//! position, which gets tables as any other does. The rest, such as one sticker of a corner, are searched by colours.

use fewest_formats::{Fault, fault};

use super::{CENTRES, CORNERS, EDGES, FACES, SLOTS, locate};
use crate::definition::{Piece, Position};
use crate::solid::CUBE;

pub(crate) const STEPS: &[&str] = &["cross", "xcross", "f2l", "oll", "eo", "dr"];

#[derive(Debug)]
pub(crate) struct Mask {
    /// What records call it.
    pub(crate) text: String,
    /// The colour that each facelet must have. For `eo` and `dr` these are only a picture.
    pub(crate) colours: Vec<Option<usize>>,
    pub(crate) is_by_colours: bool,
    /// How the goal sees each piece when that is not twisted, by its home, and the one position that it then is.
    pub(crate) view: Option<(Position, Position)>,
}

fn home(slot: usize, piece: Piece) -> usize {
    [EDGES, CORNERS, CENTRES].into_iter().find(|set| set.contains(&slot)).map_or(0, |set| set.start)
        + usize::from(piece.kind)
}

impl Mask {
    /// The step that has a name.
    pub(crate) fn step(name: &str) -> Option<Self> {
        let text = STEPS.iter().find(|step| step.eq_ignore_ascii_case(name))?.to_string();
        let is_wanted = |facelet: usize| {
            let ([x, y, z], face) = (locate(facelet)[0], facelet / 9);
            let is_cross = facelet % 9 == 4 || y == -1 && x * z == 0;
            match &*text {
                "cross" => is_cross,
                "xcross" => is_cross || (x, z) == (1, 1) && y < 1,
                "f2l" => y < 1 || facelet == 4,
                "oll" => y < 1 || face == 0,
                "eo" => x * y * z == 0 && SLOTS.iter().any(|slot| slot[0] == facelet),
                _ => SLOTS.iter().any(|slot| slot[0] == facelet),
            }
        };
        let colours = (0..54).map(|facelet| is_wanted(facelet).then_some(facelet / 9)).collect();
        let seen = |(slot, &piece): (usize, &Piece)| match (&*text, SLOTS[slot].len()) {
            (_, 1) => piece,
            ("eo", 3) => Piece { kind: 0, modulus: 1, twist: 0 },
            ("dr", 2) => Piece { kind: (locate(SLOTS[slot][0])[0][1] == 0).into(), ..piece },
            _ => Piece { kind: 0, ..piece },
        };
        if !["eo", "dr"].contains(&&*text) {
            return Self::new(text, colours).ok();
        }
        let view: Position = CUBE.definition.solved.iter().enumerate().map(seen).collect();
        Some(Self { text, colours, is_by_colours: false, view: Some((view.clone(), view)) })
    }

    /// Reads 54 marks. A colour whose centre is open goes by its face's letter, or is the only one left.
    pub(crate) fn read(marks: &[char]) -> Result<Self, Fault> {
        let mut letters: Vec<Option<char>> =
            (0..6).map(|face| Some(marks[9 * face + 4]).filter(|&mark| mark != '?')).collect();
        let is_by_faces = letters
            .iter()
            .zip(FACES)
            .all(|(letter, face)| letter.is_none_or(|letter| letter.eq_ignore_ascii_case(&face)));
        if (0..6).any(|face| letters[face].is_some() && letters[..face].contains(&letters[face])) {
            return Err(fault!("two centres have the same colour"));
        }
        let mut colours = Vec::new();
        for &mark in marks {
            if mark != '?' && !letters.contains(&Some(mark)) {
                let open: Vec<usize> = (0..6).filter(|&face| letters[face].is_none()).collect();
                let face = open
                    .iter()
                    .find(|&&face| open.len() == 1 || is_by_faces && FACES[face].eq_ignore_ascii_case(&mark));
                let unknown = || {
                    fault!("no centre says which colour {mark:?} is")
                        .fix("give its centre, or write colours as the letters U R F D L B of their faces")
                };
                letters[*face.ok_or_else(unknown)?] = Some(mark);
            }
            colours.push(letters.iter().position(|&letter| letter == Some(mark)));
        }
        Self::new(colours.iter().map(|face| face.map_or('?', |face| FACES[face])).collect(), colours)
    }

    fn new(text: String, colours: Vec<Option<usize>>) -> Result<Self, Fault> {
        let fitting = |slot: usize| {
            let fits = |piece: &Piece| {
                CUBE.shown(slot, *piece)
                    .zip(&SLOTS[slot])
                    .all(|(face, &facelet)| colours[facelet].is_none_or(|wanted| wanted == face))
            };
            CUBE.pieces(slot).filter(fits).collect()
        };
        let mut fits: Vec<Vec<Piece>> = (0..CENTRES.start).map(fitting).collect();
        let homes = |fits: &[Vec<Piece>], slot: usize| {
            fits[slot].iter().fold(0_u32, |homes, &piece| homes | 1 << home(slot, piece))
        };
        // Slots that can hold only as many pieces as they are take those from all others.
        for slot in (0..fits.len()).cycle().take(fits.len().pow(2)) {
            let taken = homes(&fits, slot);
            let (inside, outside): (Vec<usize>, Vec<usize>) =
                (0..fits.len()).partition(|&other| homes(&fits, other) & !taken == 0);
            if inside.len() > taken.count_ones() as usize {
                let place: String = SLOTS[slot].iter().map(|facelet| FACES[facelet / 9]).collect();
                return Err(fault!("no cube has these facelets, since no piece is left that fits {place}")
                    .fix("list the faces in the order U R F D L B, each row by row"));
            } else if inside.len() == taken.count_ones() as usize {
                outside
                    .into_iter()
                    .for_each(|other| fits[other].retain(|&piece| taken >> home(other, piece) & 1 == 0));
            }
        }
        let (mut view, mut goal) = (CUBE.definition.solved.clone(), CUBE.definition.solved.clone());
        let is_one_position = (0..fits.len()).all(|slot| {
            let alike: Vec<usize> =
                (0..fits.len()).filter(|&other| homes(&fits, other) == homes(&fits, slot)).collect();
            let (own, first) = (&fits[slot], &fits[alike[0]]);
            let is_any_way = own.len() == alike.len() * SLOTS[slot].len();
            goal[slot] = if is_any_way { Piece { modulus: 1, twist: 0, ..own[0] } } else { own[0] };
            let mut agrees = |(&piece, &there): (&Piece, &Piece)| {
                let less = |piece: Piece, other: Piece| {
                    (piece.modulus + other.twist - piece.twist) % goal[slot].modulus
                };
                view[home(slot, piece)] = Piece { twist: less(piece, own[0]), ..goal[slot] };
                less(piece, own[0]) == less(there, first[0])
            };
            homes(&fits, slot).count_ones() as usize == alike.len()
                && own.len() == first.len()
                && (is_any_way || own.len() == alike.len())
                && own.iter().zip(first).all(&mut agrees)
        });
        Ok(Self { text, colours, is_by_colours: true, view: is_one_position.then_some((view, goal)) })
    }

    /// A whole cube as the goal sees it.
    pub(crate) fn seen(&self, position: &[Piece]) -> Position {
        let Some((view, _)) = &self.view else { return position.into() };
        position
            .iter()
            .enumerate()
            .map(|(slot, &piece)| view[home(slot, piece)].twisted(piece.twist.into()))
            .collect()
    }

    /// The plain test of a whole cube.
    pub(crate) fn is_met(&self, position: &[Piece]) -> bool {
        match &self.view {
            Some((_, goal)) if !self.is_by_colours => self.seen(position) == *goal,
            _ => CUBE
                .colours(position)
                .into_iter()
                .zip(&self.colours)
                .all(|(face, wanted)| wanted.is_none_or(|wanted| wanted == face)),
        }
    }

    /// A whole cube that the goal sees as `seen`, and that turns can make if any such can.
    pub(crate) fn whole(&self, seen: &[Piece]) -> Position {
        let Some((view, _)) = &self.view else { return seen.into() };
        let fill = |order: &[usize]| {
            let mut whole = seen.to_vec();
            for set in [EDGES, CORNERS] {
                let mut spare: Vec<usize> = order.iter().copied().filter(|slot| set.contains(slot)).collect();
                for slot in set.clone() {
                    let home = spare
                        .remove(spare.iter().position(|&home| view[home].is_like(seen[slot])).unwrap_or(0));
                    whole[slot] = CUBE.definition.solved[home]
                        .twisted((seen[slot].twist + view[home].modulus - view[home].twist).into());
                }
                let total: usize = whole[set.clone()].iter().map(|piece| usize::from(piece.twist)).sum();
                if let Some(free) = set.clone().find(|&slot| seen[slot].modulus == 1) {
                    whole[free] = whole[free].twisted(36 - total);
                }
            }
            whole
        };
        let plain: Vec<usize> = (0..CENTRES.start).collect();
        let pairs = (0..plain.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
        let exchanged = pairs
            .filter(|&(one, other)| view[one].is_like(view[other]) && SLOTS[one].len() == SLOTS[other].len())
            .map(|(one, other)| {
                let mut order = plain.clone();
                order.swap(one, other);
                order
            });
        let mut cubes = [plain.clone()].into_iter().chain(exchanged).map(|order| fill(&order));
        cubes
            .find(|whole| super::obstacle(whole, &CUBE.definition.solved).is_none())
            .unwrap_or_else(|| fill(&plain))
    }
}
