//! A prediction, written out.

use std::time::Duration;

use fewest_engine::YEAR_SECONDS;
use fewest_engine::{Estimate, Prediction};
use fewest_formats::record::Format;
use fewest_formats::text::grouped;
use fewest_formats::units::spell_duration;
use fewest_space::Length;

/// As a table for people, as one JSON object, or as CSV.
pub fn write_estimate(estimate: &Estimate, format: Format) -> String {
    let rows = |row: &dyn Fn(Length, f64, f64) -> String| -> Vec<String> {
        estimate
            .bounds
            .iter()
            .map(|&Prediction { bound, nodes, seconds }| {
                row(bound, nodes.min(f64::MAX), seconds.min(f64::MAX))
            })
            .collect()
    };
    match format {
        Format::Jsonl => {
            let bounds = rows(&|bound, nodes, seconds| {
                format!(r#"{{"bound":{bound},"generated":{nodes:.0},"seconds":{seconds:.6}}}"#)
            })
            .join(",");
            let upper =
                estimate.upper_bound.map(|length| format!(r#","upper_bound":{length}"#)).unwrap_or_default();
            format!(
                "{{\"bounds\":[{bounds}]{upper}{}}}\n",
                if estimate.is_unsolvable { r#","status":"unsolvable""# } else { "" }
            )
        }
        Format::Csv => {
            "bound,generated,seconds\n".to_owned()
                + &rows(&|bound, nodes, seconds| format!("{bound},{nodes:.0},{seconds:.6}\n")).concat()
        }
        _ if estimate.is_unsolvable => "The case is unsolvable, and that takes no search to prove.\n".into(),
        Format::Text | Format::Lengths => {
            let table = rows(&|bound, nodes, seconds| {
                format!(
                    "{bound:>9}  {:>19}  {}\n",
                    if nodes < 1e15 { grouped(nodes as u64) } else { format!("{nodes:.1e}") },
                    time(seconds)
                )
            })
            .concat();
            let known = estimate
                .upper_bound
                .map(|length| format!("\nA solution of length {length} is known.\n"))
                .unwrap_or_default();
            format!("ruled out  {:>19}  time\n{table}{known}", "nodes")
        }
    }
}

fn time(seconds: f64) -> String {
    match seconds / YEAR_SECONDS {
        ..0.01 => spell_duration(Duration::from_secs_f64(seconds)),
        ..2.0 => format!("{:.0} days", seconds / 86_400.0),
        years @ ..1e6 => format!("{} years", grouped(years as u64)),
        years => format!("{years:.1e} years"),
    }
}
