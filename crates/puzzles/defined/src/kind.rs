//! The puzzle of a TOML file.

use std::sync::Arc;

use fewest_formats::units::spell_bytes;
use fewest_interface::Exit;
use fewest_interface::{Failure, Kind, Name, Puzzle};
use fewest_model::Defined;

use crate::DefinedText;
use crate::text::DefinitionFile;

/// A `.toml` definition.
pub const KIND: Kind = Kind {
    name: Name::Extension("toml"),
    flags: &[],
    goal_names: &[],
    judges: &[],
    open: |rules| {
        let (goal, flags) = (rules.goal(), [("goal", rules.flags.get("goal").cloned())]);
        let file = rules.file.ok_or_else(|| Failure::usage("no definition is given"))?;
        let in_file = |error| Failure::reading(&file.name, error);
        let text = DefinitionFile::read(file.source).map_err(in_file)?;
        // A small one fits what is kept aside from any allowance.
        if let Some(allowed) = rules.memory
            && let needed = text.bytes_to_parse()
            && needed > allowed.max(4 << 20)
        {
            return Err(Failure::new(
                Exit::Limit,
                format_args!("reading {} takes {} of memory; raise --memory", file.name, spell_bytes(needed)),
            ));
        }
        let definition = Arc::new(text.parse().map_err(in_file)?);
        let (identity, text) = (
            format!("definition-{}", definition.digest()),
            DefinedText::new(definition.clone(), goal.as_deref())?,
        );
        Ok(Puzzle::new(Defined(definition), text, identity, &flags))
    },
};
