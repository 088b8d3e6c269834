//! Definitions with variables, in a part of Python's syntax. Their format is in docs/rules.md.
//!
//! The TOML is read into a [`File`] of expressions. `lower` unrolls that into a program, and `plain` evaluates it as it
//! stands. The two share nothing else, so each tests the other.

mod file;
mod lower;
mod names;
mod parser;
mod plain;
mod syntax;
mod tokens;

use std::sync::Arc;

use fewest_program::Programmed;
use fewest_tiles::SlidingTiles;
use toml::de::DeTable;

use crate::mistake::Refusal;
use crate::text::{check_tokens, in_our_words};
use crate::variables::Compiled;
use file::File;

/// Reads a definition, unless it is one of cycles. Each line of `settings` replaces a constant.
pub(crate) fn read(text: &str, settings: &str, memory: u64) -> Result<Option<Compiled>, Refusal> {
    if !text.contains("state") {
        return Ok(None);
    }
    check_tokens(text)?;
    let root = DeTable::parse(text).map_err(|error| (error.span().unwrap_or(0..0), in_our_words(&error)))?;
    if !root.get_ref().contains_key("state") {
        return Ok(None);
    }
    let (file, digest) = File::read(text, root.get_ref(), settings)?;
    names::check(&file)?;
    let (program, notation) = lower::lower(&file, memory)?;
    let plain = plain::Plain::new(file, &notation);
    Ok(Some(Compiled { puzzle: Programmed::new(program, Arc::new(plain), &SlidingTiles), notation, digest }))
}

/// The name of each constant of a definition, with its value as it is written.
pub fn constants(text: &str) -> Vec<(String, String)> {
    let root = check_tokens(text).ok().and_then(|_| DeTable::parse(text).ok());
    let table = root.as_ref().and_then(|root| root.get_ref().get("constants")?.get_ref().as_table());
    let entries = table.map(file::entries).unwrap_or_default().into_iter();
    // A table under a heading of its own has no value that could be typed.
    let written =
        entries.map(|(name, _, value)| (name.to_string(), &text[value.span()], value.get_ref().is_table()));
    written
        .filter(|&(_, value, is_table)| !is_table || value.starts_with('{'))
        .map(|(name, value, _)| (name, value.into()))
        .collect()
}
