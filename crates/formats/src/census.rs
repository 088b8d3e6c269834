//! The counts of `explore`, written out.

use std::fmt::Write;

use fewest_space::{Census, Limit};

use crate::record::Format;
use crate::text::{counted, grouped, printable};

const BAR_WIDTH: u128 = 40;

/// A census whose farthest positions are spelled, in one of the output formats.
pub fn write(census: &Census<String>, format: Format) -> String {
    match format {
        Format::Text => table(census),
        Format::Jsonl => {
            let (states, radius, complete) = (states(census), radius(census), census.stopped.is_none());
            let (layers, farthest) = (serde_json::json!(census.layers), serde_json::json!(census.farthest));
            let limit =
                census.stopped.map(|limit| format!(r#","limit":"{}""#, limit.name())).unwrap_or_default();
            format!(
                r#"{{"states":{states},"radius":{radius},"complete":{complete},"layers":{layers},"farthest":{farthest}{limit}}}"#
            ) + "\n"
        }
        Format::Csv => census
            .layers
            .iter()
            .enumerate()
            .fold("depth,positions\n".into(), |text, (depth, count)| text + &format!("{depth},{count}\n")),
        Format::Lengths => census.layers.iter().map(|count| format!("{count}\n")).collect(),
    }
}

/// The positions in all layers.
pub fn states(census: &Census<String>) -> u128 {
    census.layers.iter().map(|&count| u128::from(count)).sum()
}

/// The depth of the last layer.
pub fn radius(census: &Census<String>) -> usize {
    census.layers.len().saturating_sub(1)
}

/// The totals in a sentence.
pub fn headline(census: &Census<String>) -> String {
    let (states, radius) = (counted(states(census), "position"), counted(radius(census), "move"));
    match census.stopped {
        None if census.layers.is_empty() => "no position reaches a goal".into(),
        Some(limit) if census.layers.is_empty() => format!("{} ran out before the first layer", limit.name()),
        None => format!(
            "{states} in all; the farthest {} {radius} away",
            if census.layers.last() == Some(&1) { "is" } else { "are" }
        ),
        Some(Limit::Length) => format!("{states} within {radius}; more lie deeper"),
        Some(Limit::Share) => {
            format!("{states} within {radius}; this part has done its share of the next step")
        }
        Some(limit) => format!("{states} within {radius}; then {} ran out", limit.name()),
    }
}

fn table(census: &Census<String>) -> String {
    let largest = census.layers.iter().copied().max().unwrap_or(0).max(1);
    let width = grouped(largest).len().max("positions".len());
    let mut text = format!("depth  {:>width$}\n", "positions");
    for (depth, &count) in census.layers.iter().enumerate() {
        let eighths = (u128::from(count) * BAR_WIDTH * 8).div_ceil(largest.into()) as usize;
        let tip = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
        let _ = writeln!(text, "{depth:>5}  {:>width$}  {}{tip}", grouped(count), "█".repeat(eighths / 8));
    }
    let _ = writeln!(
        text,
        "\n{}{}",
        headline(census),
        if census.stopped.is_none() && !census.layers.is_empty() { ":" } else { "." }
    );
    if census.stopped.is_none() {
        for position in &census.farthest {
            let _ = writeln!(text, "  {}", printable(position));
        }
        let unlisted =
            census.layers.last().map_or(0, |last| last.saturating_sub(census.farthest.len() as u64));
        if unlisted > 0 {
            let _ = writeln!(text, "  and {} more", grouped(unlisted));
        }
    }
    text
}
