//! The regions of a grid.

use fewest_interface::{Exit, Failure, Result};
use fewest_regions::{GridFile, Labeller, Neighbours, RowError, Selection};
use fewest_space::Memory;
use serde::Deserialize;
use serde_json::{Value, json};

/// That of the labeller. The labels and their drawing take many times as much.
const ALLOWANCE: u64 = 64 << 20;
const MOST_CELLS: usize = 1 << 22;

#[derive(Deserialize)]
pub(crate) struct Options {
    mark: Option<String>,
    background: Option<String>,
    equal: Option<bool>,
    neighbours: Option<u8>,
}

pub(crate) fn label(text: &str, options: &Options) -> Result<Value> {
    let Options { mark, background, equal, neighbours } = options;
    let selection = Selection::new(mark.as_deref(), background.as_deref(), *equal == Some(true))?;
    let neighbours = match neighbours {
        Some(4) => Neighbours::Four,
        None | Some(8) => Neighbours::Eight,
        Some(_) => return Err(Failure::usage("a cell has 4 or 8 neighbours")),
    };
    let mut labeller = Labeller::new(&selection.marks(), neighbours, &Memory::new(ALLOWANCE));
    let (mut grid, mut cells) = (GridFile::new(text.as_bytes(), selection), 0);
    while let Some(row) = grid.next_row().map_err(|error| Failure::reading("", error))? {
        cells += row.width();
        if cells > MOST_CELLS {
            return Err(Failure::usage(format_args!(
                "a grid has at most {MOST_CELLS} cells here; use the command"
            )));
        }
        labeller.push_row(row).map_err(|error| {
            Failure::new(if matches!(error, RowError::Memory) { Exit::Limit } else { Exit::BadInput }, error)
        })?;
    }
    let (mut labels, mut rows) = (labeller.finish(), Vec::new());
    while let Some(row) = labels.next_row() {
        rows.push(row.to_vec());
    }
    let (all, mut areas) = (rows.concat(), vec![0; labels.regions() as usize + 1]);
    all.iter().for_each(|&region| areas[region as usize] += 1);
    let mark =
        mark.as_deref().unwrap_or("@").parse().ok().filter(|_| background.is_none() && *equal != Some(true));
    let still = fewest_regions::still(&all, rows.first().map_or(0, Vec::len), mark);
    Ok(json!({ "regions": labels.regions(), "areas": areas[1..], "labels": rows, "still": still }))
}
