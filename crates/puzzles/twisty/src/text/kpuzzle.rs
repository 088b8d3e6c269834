//! The JSON of cubing.js: KPuzzle definitions and KPattern positions.

use std::collections::BTreeMap;

use fewest_formats::text::{counted, printable, quoted};
use fewest_formats::{Fault, ReadError, fault};
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::definition::{Definition, Effect, MOST_NAMES, Piece, Position, Recipe, Set, pulls};

/// An object whose order counts.
struct Ordered<T>(Vec<(String, T)>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Ordered<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Ordered<T> {
    type Value = Self;

    fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some(entry) = entries.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a KPuzzle definition")]
struct File {
    orbits: Vec<Orbit>,
    default_pattern: Ordered<Pattern>,
    moves: Ordered<Ordered<Transformation>>,
    derived_moves: Option<Ordered<String>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Orbit {
    orbit_name: String,
    num_pieces: usize,
    num_orientations: usize,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, expecting = "an orbit's pieces and orientation")]
struct Pattern {
    pieces: Vec<u8>,
    orientation: Option<Vec<u8>>,
    orientation_mod: Option<Vec<u8>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Transformation {
    permutation: Vec<usize>,
    orientation_delta: Option<Vec<usize>>,
}

fn cause(error: &serde_json::Error) -> Fault {
    let message = error.to_string();
    Fault::new(printable(
        &message
            .rsplit_once(" at line ")
            .map_or(&*message, |(cause, _)| cause)
            .chars()
            .take(300)
            .collect::<String>(),
    ))
}

pub(crate) fn read(text: &str) -> Result<Definition, ReadError> {
    let file: File =
        serde_json::from_str(text).map_err(|error| cause(&error).at(error.line().max(1) as u64))?;
    // The line of the last of some keys, each of which follows the one before.
    let line = |keys: &[&str]| {
        let end =
            keys.iter().fold(0, |from, key| from + text[from..].find(&format!("\"{key}\"")).unwrap_or(0));
        1 + text[..end].matches('\n').count() as u64
    };
    let mut definition = Definition::default();
    for Orbit { orbit_name, num_pieces, num_orientations } in &file.orbits {
        definition
            .add_set(orbit_name, *num_pieces, *num_orientations)
            .map_err(|fault| fault.at(line(&["orbits", orbit_name])))?;
    }
    definition.solved =
        position(&definition, &file.default_pattern).map_err(|fault| fault.at(line(&["defaultPattern"])))?;
    for (name, orbits) in &file.moves.0 {
        let mut add = || {
            let mut effect = Effect::identity(&definition.sets);
            for (orbit, Transformation { permutation, orientation_delta }) in &orbits.0 {
                let set = definition.set(orbit)?;
                effect.0.splice(
                    set.slots.clone(),
                    pulls(
                        set,
                        permutation,
                        orientation_delta.as_deref().unwrap_or(&vec![0; permutation.len()]),
                    )?,
                );
            }
            definition.add_move(name, effect, false)
        };
        add().map_err(|fault| {
            fault.within(format_args!("move {}", quoted(name))).at(line(&["moves", name]))
        })?;
    }
    let recipe = |(name, moves): (String, String)| Recipe {
        line: line(&["derivedMoves", &name]),
        name,
        moves,
        is_alias: false,
    };
    definition
        .add_recipes(
            &file
                .derived_moves
                .into_iter()
                .flat_map(|moves| moves.0)
                .take(MOST_NAMES + 1)
                .map(recipe)
                .collect::<Vec<_>>(),
        )
        .map(|()| definition)
}

pub(super) fn read_pattern(definition: &Definition, text: &str) -> Result<Position, Fault> {
    position(definition, &serde_json::from_str(text).map_err(|error| cause(&error).within("the pattern"))?)
}

fn position(definition: &Definition, orbits: &Ordered<Pattern>) -> Result<Position, Fault> {
    orbits.0.iter().try_for_each(|(name, _)| definition.set(name).map(drop))?;
    let mut position = Vec::new();
    for set in &definition.sets {
        let (count, name) = (set.slots.len(), quoted(&set.name));
        let (_, Pattern { pieces, orientation, orientation_mod }) = orbits
            .0
            .iter()
            .find(|(name, _)| *name == set.name)
            .ok_or_else(|| fault!("the pattern lacks {name}"))?;
        if [Some(pieces), orientation.as_ref(), orientation_mod.as_ref()]
            .into_iter()
            .flatten()
            .any(|list| list.len() != count)
        {
            return Err(fault!("each list of {name} needs {}", counted(count, "number")));
        }
        for (slot, &kind) in pieces.iter().enumerate() {
            let [twist, modulus] =
                [orientation, orientation_mod].map(|list| list.as_ref().map_or(0, |list| list[slot]));
            // A pattern that does not say otherwise ignores the twists that the definition does.
            let usual = definition
                .solved
                .get(set.slots.clone())
                .and_then(|solved| solved.iter().find(|piece| piece.kind == kind))
                .filter(|_| orientation_mod.is_none());
            let modulus =
                usual.map_or(if modulus == 0 { set.twists } else { modulus }, |piece| piece.modulus);
            if usize::from(kind) >= count || twist >= set.twists || set.twists % modulus != 0 {
                return Err(fault!(
                    "{name} has pieces below {count}, orientations below {}, and an orientationMod that divides that",
                    set.twists
                ));
            }
            position.push(Piece { kind, modulus, twist: twist % modulus });
        }
    }
    Ok(position)
}

pub(super) fn write_pattern(definition: &Definition, position: &[Piece]) -> String {
    let orbit = |set: &Set| {
        let list = |field: fn(&Piece) -> u8| position[set.slots.clone()].iter().map(field).collect();
        (
            set.name.clone(),
            Pattern {
                pieces: list(|piece| piece.kind),
                orientation: Some(list(|piece| piece.twist)),
                orientation_mod: Some(list(|piece| piece.modulus)),
            },
        )
    };
    format!(
        "KPattern {}",
        serde_json::to_string(&definition.sets.iter().map(orbit).collect::<BTreeMap<_, _>>())
            .unwrap_or_default()
    )
}
