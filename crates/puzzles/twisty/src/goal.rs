//! Goals that tell fewer pieces or twists apart than a start does.

use std::collections::BTreeSet;

use fewest_formats::text::quoted;
use fewest_formats::{Fault, fault};
use fewest_space::ColdSort;

use crate::definition::{Definition, Piece, Position, Set};

/// The start with the pieces of the goal. Each set is taken by itself, so that merging the pieces of one does not
/// rename those of another.
pub(crate) fn seen_from(
    definition: &Definition,
    mut start: Position,
    goal: &[Piece],
) -> Result<Position, Fault> {
    for set in &definition.sets {
        let (pieces, wanted) = (&mut start[set.slots.clone()], &goal[set.slots.clone()]);
        if sorted(pieces, class) == sorted(wanted, class) {
            continue;
        }
        let has_same_numbers = sorted(pieces, |piece| piece.kind) == sorted(wanted, |piece| piece.kind);
        if has_same_numbers {
            ignore_twists(set, pieces, wanted)?;
        } else {
            merge(definition, set, pieces, wanted)?;
        }
    }
    Ok(start)
}

fn class(piece: &Piece) -> (u8, u8) {
    (piece.kind, piece.modulus)
}

fn sorted<T: Ord>(pieces: &[Piece], key: fn(&Piece) -> T) -> Vec<T> {
    let mut keys: Vec<T> = pieces.iter().map(key).collect();
    keys.cold_sort();
    keys
}

/// `piece` under the name of `like`, with as much of its twist as that tells apart.
fn renamed(set: &Set, piece: Piece, like: Piece) -> Result<Piece, Fault> {
    if !piece.modulus.is_multiple_of(like.modulus) {
        return Err(fault!("the goal tells twists of {} apart that the start ignores", quoted(&set.name))
            .fix("give both the same orientationMod, since an absent one counts every twist"));
    }
    Ok(Piece { twist: piece.twist % like.modulus, ..like })
}

/// The goal has the start's pieces, wherever it puts them, and only its `orientationMod` differs.
fn ignore_twists(set: &Set, pieces: &mut [Piece], wanted: &[Piece]) -> Result<(), Fault> {
    for piece in pieces {
        let mut alike = wanted.iter().filter(|other| other.kind == piece.kind);
        match alike.next() {
            Some(&like) if alike.all(|other| other.is_like(like)) => *piece = renamed(set, *piece, like)?,
            _ => {
                return Err(fault!(
                    "identical pieces of {} differ in their orientationMod",
                    quoted(&set.name)
                ));
            }
        }
    }
    Ok(())
}

/// The goal is the solved position with some pieces made alike: each piece takes the name that its home slot has.
fn merge(definition: &Definition, set: &Set, pieces: &mut [Piece], wanted: &[Piece]) -> Result<(), Fault> {
    let (solved, name) = (&definition.solved[set.slots.clone()], quoted(&set.name));
    let homes = || solved.iter().copied().zip(wanted.iter().copied());
    let is_merger =
        homes().all(|(piece, like)| homes().all(|other| other.0.kind != piece.kind || other.1.is_like(like)));
    if !is_merger || sorted(pieces, |piece| piece.kind) != sorted(solved, |piece| piece.kind) {
        return Err(fault!("the start and the goal hold different pieces in {name}"));
    }
    let is_merged = |(piece, like): (Piece, Piece)| {
        homes().any(|other| other.1.is_like(like) && other.0.kind != piece.kind)
    };
    let distinct: BTreeSet<(u8, u8)> =
        homes().filter(|&home| !is_merged(home)).map(|(piece, like)| (piece.kind, like.kind)).collect();
    let numbers: BTreeSet<u8> = wanted.iter().map(|piece| piece.kind).collect();
    let has_gaps = numbers.last().is_some_and(|&last| usize::from(last) >= numbers.len());
    let is_renumbered_in_order = !has_gaps && distinct.iter().map(|&(_, new)| new).is_sorted();
    if !is_renumbered_in_order && distinct.iter().any(|(old, new)| old != new) {
        return Err(fault!(
            "the goal makes some pieces of {name} alike, and may either rename the others or want them in other slots"
        )
        .fix("to rename them, number them in the order of their slots; to move them, give the start as a pattern of the goal's pieces"));
    }
    let keeps = |kind: u8| homes().all(|(piece, like)| (piece.kind == kind) == (like.kind == kind));
    if definition.bans.iter().any(|(slot, kind)| set.slots.contains(slot) && !keeps(*kind)) {
        return Err(fault!("the goal renames or merges a piece of {name} that an Illegal line names")
            .fix("keep that piece's number, and give it to no other"));
    }
    let offset = |(piece, like): (Piece, Piece)| {
        like.twisted((like.modulus - piece.twist % like.modulus).into()).twist
    };
    for piece in pieces {
        let Some(home) = homes().find(|home| home.0.kind == piece.kind) else { continue };
        // Files mark the pieces that they make alike by one twist for all, which is then part of their name.
        let is_marked =
            is_merged(home) && homes().all(|other| !other.1.is_like(home.1) || offset(other) == offset(home));
        *piece = renamed(set, *piece, home.1)?.twisted(if is_marked { offset(home).into() } else { 0 });
    }
    Ok(())
}
