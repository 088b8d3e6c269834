//! The puzzles of TOML and PSVN files.

use std::sync::Arc;

use fewest_formats::text::Lines;
use fewest_formats::units::spell_bytes;
use fewest_interface::{Exit, Failure, Kind, Name, NamedSource, Puzzle, Result, RuleFlag, Rules};
use fewest_model::Defined;
use fewest_tiles::SlidingTiles;

use crate::mistake::{Refusal, pointed};
use crate::text::{DefinitionFile, LARGEST_FILE};
use crate::variables::{Compiled, VariableText};
use crate::{DefinedText, psvn, rules};

/// What is kept aside from any allowance holds a small definition.
const LEAST_MEMORY: u64 = 4 << 20;

/// A `.toml` definition, by cycles or with variables.
pub const TOML: Kind = Kind {
    name: Name::Extension("toml"),
    flags: &[RuleFlag {
        name: "set",
        value: Some("NAME=VALUE"),
        help: "Replace a constant of a definition; VALUE is TOML, and the flag may be repeated",
    }],
    goal_names: &[],
    judges: &[],
    open: open_toml,
};

/// A `.psvn` file.
pub const PSVN: Kind =
    Kind { name: Name::Extension("psvn"), flags: &[], goal_names: &[], judges: &[], open: open_psvn };

fn file<'a>(rules: &mut Rules<'a>) -> Result<NamedSource<'a>> {
    rules.file.take().ok_or_else(|| Failure::usage("no definition is given"))
}

fn memory(rules: &Rules<'_>) -> u64 {
    rules.memory.map_or(u64::MAX, |allowed| allowed.max(LEAST_MEMORY))
}

fn open_toml(mut rules: Rules<'_>) -> Result<Puzzle> {
    let NamedSource { name, source, .. } = file(&mut rules)?;
    let in_file = |error| Failure::reading(&name, error);
    let text = DefinitionFile::read(source).map_err(in_file)?;
    let needed = text.bytes_to_parse();
    if needed > memory(&rules) {
        let cause = format_args!("reading {name} takes {} of memory; raise --memory", spell_bytes(needed));
        return Err(Failure::new(Exit::Limit, cause));
    }
    let settings = rules.flags.get("set").map_or("", String::as_str);
    if let Some(compiled) = rules::read(&text.0, settings, memory(&rules)).transpose() {
        return with_variables(compiled, (&name, &text.0), &rules);
    }
    let mut definition = text.parse().map_err(in_file)?;
    definition.slide_search = Some(&SlidingTiles);
    let definition = Arc::new(definition);
    if rules.has("set") {
        return Err(Failure::usage("--set replaces a constant, and a definition without [state] has none"));
    }
    let (identity, text) =
        (definition.digest(), DefinedText::new(definition.clone(), rules.goal().as_deref())?);
    Ok(Puzzle::new(Defined(definition), text, format!("definition-{identity}"), &[goal_flag(&rules)]))
}

fn open_psvn(mut rules: Rules<'_>) -> Result<Puzzle> {
    let NamedSource { name, source, .. } = file(&mut rules)?;
    let text = Lines::new(source)
        .whole_unchecked("definition", LARGEST_FILE)
        .map_err(|error| Failure::reading(&name, error))?;
    with_variables(psvn::read(&text, memory(&rules)), (&name, &text), &rules)
}

fn goal_flag(rules: &Rules<'_>) -> (&'static str, Option<String>) {
    ("goal", rules.flags.get("goal").cloned())
}

fn with_variables(
    compiled: Result<Compiled, Refusal>,
    (name, text): (&str, &str),
    rules: &Rules<'_>,
) -> Result<Puzzle> {
    let Compiled { puzzle, notation, digest } = compiled.map_err(|refusal| match refusal {
        Refusal::Mistake(mistake) => pointed(name, text, mistake),
        Refusal::Setting(fault) => fault.within("--set").into(),
        Refusal::Memory => Failure::new(
            Exit::Limit,
            "the definition's moves take more memory than is allowed; raise --memory",
        ),
    })?;
    let text = VariableText::new(puzzle.clone(), notation, rules.goal().as_deref())?;
    Ok(Puzzle::new(puzzle, text, format!("definition-{digest}"), &[goal_flag(rules)]))
}
