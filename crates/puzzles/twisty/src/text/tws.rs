//! The definitions of twsearch, and its blocks of pieces.

use std::collections::BTreeSet;

use fewest_formats::text::{counted, quoted};
use fewest_formats::{Fault, ReadError, fault};
use fewest_space::ColdSort;

use crate::definition::{Definition, Effect, Piece, Position, Recipe, Set, pulls};

/// A line that is neither empty nor a comment: its number and its words.
pub(super) type Words<'a> = (u64, Vec<&'a str>);

/// What a block says of one set.
struct Entry<'a> {
    set: Set,
    /// The line of the pieces, and those counting from 0.
    line: u64,
    pieces: Vec<usize>,
    twists: Words<'a>,
}

pub(super) fn words<'a>(lines: impl Iterator<Item = &'a str>) -> impl Iterator<Item = Words<'a>> {
    (1..)
        .zip(lines.map(|line| {
            line.split_whitespace().take_while(|word| !word.starts_with('#')).collect::<Vec<_>>()
        }))
        .filter(|(_, words)| !words.is_empty())
}

fn number(word: &str, first: usize) -> Result<usize, Fault> {
    word.parse::<usize>()
        .ok()
        .and_then(|number| number.checked_sub(first))
        .ok_or_else(|| fault!("{} is not a number from {first} up", quoted(word)))
}

/// Reads up to `End`. `first` is the number of the first piece.
fn block<'a>(
    definition: &Definition,
    first: usize,
    opening: u64,
    lines: &mut impl Iterator<Item = Words<'a>>,
) -> Result<Vec<Entry<'a>>, ReadError> {
    let mut next = || lines.next().ok_or_else(|| fault!("this block has no End").at(opening));
    let (mut entries, mut may_twist) = (Vec::<Entry<'_>>::new(), false);
    loop {
        let (line, words) = next()?;
        let set = definition.set(words[0]).and_then(|set| {
            (words.len() == 1).then_some(set).ok_or_else(|| fault!("a set's name stands alone on its line"))
        });
        match (set, entries.last_mut().filter(|_| std::mem::take(&mut may_twist))) {
            _ if words == ["End"] => return Ok(entries),
            (Ok(set), _) => {
                if entries.iter().any(|entry| entry.set.name == set.name) {
                    return Err(fault!("the block has {} twice", quoted(&set.name)).at(line));
                }
                let (line, words) = next()?;
                let pieces = words.iter().map(|word| number(word, first)).collect::<Result<Vec<_>, _>>().map_err(|fault| fault.at(line))?;
                if pieces.len() != set.slots.len() {
                    return Err(fault!("{} has {}, but this line has {}", quoted(&set.name), counted(set.slots.len(), "piece"), pieces.len()).at(line));
                }
                entries.push(Entry { set: set.clone(), line, twists: (line, vec!["0"; pieces.len()]), pieces });
                may_twist = true;
            }
            (Err(_), Some(entry)) if words[0].starts_with(|first: char| first.is_ascii_digit() || first == '?') => {
                if words.len() != entry.pieces.len() {
                    return Err(fault!("{} has {}, but this line has {}", quoted(&entry.set.name), counted(entry.pieces.len(), "twist"), words.len()).at(line));
                }
                entry.twists = (line, words);
            }
            (Err(fault), _) => return Err(fault.fix("a block has a set's name, its pieces and perhaps their twists for each set, and then End").at(line)),
        }
    }
}

impl Entry<'_> {
    /// `None` stands for `?`.
    fn twists(&self) -> Result<Vec<Option<usize>>, ReadError> {
        let twist =
            |word: &&str| match (*word, number(word, 0)) {
                ("?", _) => Ok(None),
                (_, Ok(twist)) if twist < self.set.twists.into() => Ok(Some(twist)),
                _ => Err(fault!("{} is not a twist from 0 to {}", quoted(word), self.set.twists - 1)
                    .at(self.twists.0)),
            };
        self.twists.1.iter().map(twist).collect()
    }
}

/// The position in a block of a scramble file. An absent set is solved.
pub(super) fn state<'a>(
    definition: &Definition,
    first: usize,
    mut lines: impl Iterator<Item = Words<'a>>,
) -> Result<Position, ReadError> {
    let mut position: Position = definition.solved.iter().map(|&piece| Piece { twist: 0, ..piece }).collect();
    for entry in block(definition, first, 1, &mut lines)? {
        let solved = &definition.solved[entry.set.slots.clone()];
        for ((slot, number), twist) in entry.set.slots.clone().zip(&entry.pieces).zip(entry.twists()?) {
            let piece = solved.iter().find(|piece| entry.set.numbers[usize::from(piece.kind)] == *number);
            let piece = piece.filter(|piece| twist.is_some() || piece.modulus == 1).ok_or_else(|| {
                fault!(
                    "the pieces of {} and their `?` must be those of the solved position",
                    quoted(&entry.set.name)
                )
                .at(entry.line)
            })?;
            position[slot] = Piece { twist: 0, ..*piece }.twisted(twist.unwrap_or(0));
        }
    }
    Ok(position)
}

fn solve<'a>(
    definition: &mut Definition,
    first: usize,
    line: u64,
    lines: &mut impl Iterator<Item = Words<'a>>,
) -> Result<(), ReadError> {
    definition.solved = definition
        .sets
        .iter()
        .flat_map(|set| {
            (0..set.slots.len()).map(|kind| Piece { kind: kind as u8, modulus: set.twists, twist: 0 })
        })
        .collect();
    for entry in block(definition, first, line, lines)? {
        let numbers: Vec<usize> = entry.pieces.iter().copied().collect::<BTreeSet<_>>().into_iter().collect();
        let pieces = &mut definition.solved[entry.set.slots.clone()];
        for ((piece, number), twist) in pieces.iter_mut().zip(&entry.pieces).zip(entry.twists()?) {
            *piece = Piece {
                kind: numbers.partition_point(|other| other < number) as u8,
                modulus: twist.map_or(1, |_| entry.set.twists),
                twist: twist.unwrap_or(0) as u8,
            };
        }
        if pieces
            .iter()
            .any(|one| pieces.iter().any(|other| one.kind == other.kind && one.modulus != other.modulus))
        {
            return Err(fault!("identical pieces must all have `?`, or none").at(entry.twists.0));
        }
        definition
            .sets
            .iter_mut()
            .filter(|set| set.name == entry.set.name)
            .for_each(|set| set.numbers.clone_from(&numbers));
    }
    Ok(())
}

/// The old style counts from 1, and lists a twist under the slot that its piece leaves.
fn effect<'a>(
    definition: &Definition,
    is_old: bool,
    line: u64,
    lines: &mut impl Iterator<Item = Words<'a>>,
) -> Result<Effect, ReadError> {
    let mut effect = Effect::identity(&definition.sets);
    for entry in block(definition, is_old.into(), line, lines)? {
        let twists = entry
            .twists()?
            .into_iter()
            .collect::<Option<Vec<_>>>()
            .ok_or_else(|| fault!("a move has no `?`").at(entry.twists.0))?;
        let by_slot: Vec<usize> = if is_old {
            entry.pieces.iter().filter_map(|&source| twists.get(source).copied()).collect()
        } else {
            twists
        };
        effect.0.splice(
            entry.set.slots.clone(),
            pulls(&entry.set, &entry.pieces, &by_slot).map_err(|fault| fault.at(entry.line))?,
        );
    }
    Ok(effect)
}

fn ban(definition: &mut Definition, set: &str, slot: &str, pieces: &[&str]) -> Result<(), Fault> {
    let (set, slot) = (definition.set(set)?.clone(), number(slot, 1)?);
    for piece in pieces.iter().map(|word| number(word, 1)) {
        let kind = piece?;
        if slot >= set.slots.len() || kind >= set.slots.len() {
            return Err(fault!(
                "the slots and pieces of {} run from 1 to {}",
                quoted(&set.name),
                set.slots.len()
            ));
        }
        definition.bans.push((set.slots.start + slot, kind as u8));
    }
    definition.bans.cold_sort();
    definition.bans.dedup();
    Ok(())
}

pub(crate) fn read(text: &str) -> Result<Definition, ReadError> {
    let (mut definition, mut recipes, mut lines, mut last) =
        (Definition::default(), Vec::new(), words(text.lines()), 1);
    while let Some((line, words)) = lines.next() {
        last = line;
        let result = match (&words[..], definition.solved.is_empty()) {
            (["Name", ..], _) => Ok(()),
            (["Set", name, pieces, twists], true) => {
                number(pieces, 0).and_then(|pieces| definition.add_set(name, pieces, number(twists, 0)?))
            }
            ([style @ ("Solved" | "StartState")], true) if !definition.sets.is_empty() => {
                solve(&mut definition, (*style == "Solved").into(), line, &mut lines).map(Ok)?
            }
            ([style @ ("Move" | "MoveTransformation"), name], false) => {
                let effect = effect(&definition, *style == "Move", line, &mut lines)?;
                definition.add_move(name, effect, false)
            }
            ([style @ ("MoveSequence" | "MoveAlias"), name, moves @ ..], false) if !moves.is_empty() => {
                recipes.push(Recipe {
                    line,
                    name: (*name).into(),
                    moves: moves.join(" "),
                    is_alias: *style == "MoveAlias",
                });
                Ok(())
            }
            (["Illegal", set, slot, pieces @ ..], false) if !pieces.is_empty() => {
                ban(&mut definition, set, slot, pieces)
            }
            (_, true) => Err(fault!(
                "{} is out of place; a definition begins with lines `Set NAME PIECES TWISTS`, and then a block Solved",
                quoted(&words.join(" "))
            )),
            (_, false) => Err(fault!(
                "{} is not understood; write Move NAME, MoveTransformation NAME, MoveSequence NAME MOVES, MoveAlias NAME MOVE or Illegal SET SLOT PIECES",
                quoted(&words.join(" "))
            )),
        };
        result.map_err(|fault| fault.at(line))?;
    }
    if definition.moves.is_empty() {
        return Err(fault!("the definition ends before its first move").at(last));
    }
    definition.add_recipes(&recipes).map(|()| definition)
}
