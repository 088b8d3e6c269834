//! The JSON of cubing.js: KPuzzle definitions and KPattern positions.

use std::collections::BTreeMap;

use fewest_formats::text::{counted, printable, quoted};
use fewest_formats::{Fault, ReadError, fault};
use serde::de::{DeserializeOwned, MapAccess, Visitor};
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
#[serde(rename_all = "camelCase", expecting = "an orbit's name and sizes")]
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
#[serde(rename_all = "camelCase", deny_unknown_fields, expecting = "a permutation and an orientationDelta")]
struct Transformation {
    permutation: Vec<usize>,
    orientation_delta: Option<Vec<i64>>,
}

/// What serde expects, and what the author of a file calls it.
const PLAIN_WORDS: [(&str, &str); 7] = [
    ("expected usize", "expected a whole number from 0 up"),
    ("expected u8", "expected a whole number from 0 to 255"),
    ("expected i64", "expected a whole number"),
    ("sequence", "list"),
    ("type: map", "type: object"),
    ("missing field", "missing key"),
    ("unknown field", "unknown key"),
];

/// Fails with the line, and a fault that names the key.
fn parse<T: DeserializeOwned>(text: &str) -> Result<T, (u64, Fault)> {
    let explain = |error: serde_json::Error, key: Option<String>| {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let cause = PLAIN_WORDS.iter().fold(cause.to_owned(), |cause, (from, to)| cause.replace(from, to));
        let cause: String =
            (key.map(|key| format!("at {key}, ")).unwrap_or_default() + &cause).chars().take(300).collect();
        (error.line().max(1) as u64, Fault::new(printable(&cause)))
    };
    let mut reader = serde_json::Deserializer::from_str(text);
    let value = serde_path_to_error::deserialize(&mut reader).map_err(|error| {
        let key =
            (error.inner().is_data() && error.path().iter().len() > 0).then(|| error.path().to_string());
        explain(error.into_inner(), key)
    })?;
    reader.end().map(|()| value).map_err(|error| explain(error, None))
}

pub(crate) fn read(text: &str) -> Result<Definition, ReadError> {
    let mut file: File = parse(text).map_err(|(line, fault)| fault.at(line))?;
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
    drop_unlisted(&definition, &mut file.default_pattern);
    definition.solved =
        position(&definition, &file.default_pattern).map_err(|fault| fault.at(line(&["defaultPattern"])))?;
    for (name, orbits) in &mut file.moves.0 {
        drop_unlisted(&definition, orbits);
        let mut add = || {
            let mut effect = Effect::identity(&definition.sets);
            for (orbit, Transformation { permutation, orientation_delta }) in &orbits.0 {
                let set = definition.set(orbit)?;
                let twists = orientation_delta.as_ref().map_or_else(
                    || vec![0; permutation.len()],
                    |deltas| {
                        deltas.iter().map(|delta| delta.rem_euclid(set.twists.into()) as usize).collect()
                    },
                );
                effect.0.splice(set.slots.clone(), pulls(set, permutation, &twists)?);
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
    // A name is looked up in `moves` first.
    let derived = file.derived_moves.into_iter().flat_map(|moves| moves.0);
    let recipes: Vec<Recipe> = derived
        .filter(|(name, _)| definition.named(name).is_none())
        .take(MOST_NAMES + 1)
        .map(recipe)
        .collect();
    definition.add_recipes(&recipes).map(|()| definition)
}

/// A puzzle may be cut down from a larger one by listing fewer orbits. Where a listed orbit is absent, though, an
/// unlisted one may be its name mistyped, and so stays to be refused.
fn drop_unlisted<T>(definition: &Definition, orbits: &mut Ordered<T>) {
    if definition.sets.iter().all(|set| orbits.0.iter().any(|(name, _)| *name == set.name)) {
        orbits.0.retain(|(name, _)| definition.set(name).is_ok());
    }
}

pub(super) fn read_pattern(definition: &Definition, text: &str) -> Result<Position, Fault> {
    position(definition, &parse(text).map_err(|(_, fault)| fault.within("the pattern"))?)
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
            let modulus = if modulus == 0 { set.twists } else { modulus };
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
