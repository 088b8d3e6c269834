//! The puzzle of a TOML file.

use std::sync::Arc;

use fewest_interface::{Failure, Kind, Name, Puzzle};

use crate::{Defined, DefinedText, read_definition};

/// A `.toml` definition.
pub const KIND: Kind = Kind {
    name: Name::Extension("toml"),
    flags: &[],
    goal_names: &[],
    judges: &[],
    open: |rules| {
        let (goal, flags) = (rules.goal(), [("goal", rules.flags.get("goal").cloned())]);
        let file = rules.file.ok_or_else(|| Failure::usage("no definition is given"))?;
        let definition =
            Arc::new(read_definition(file.source).map_err(|error| Failure::reading(&file.name, error))?);
        let (identity, text) = (
            format!("definition-{}", definition.digest()),
            DefinedText::new(definition.clone(), goal.as_deref())?,
        );
        Ok(Puzzle::new(Defined(definition), text, identity, &flags))
    },
};
