//! The table that ends a run.

use std::fmt::Write;

/// The median time of one contender for one item.
pub(crate) struct Timing {
    pub(crate) group: String,
    pub(crate) contender: String,
    pub(crate) threads: usize,
    pub(crate) seconds: f64,
}

/// A row for each contender: its time on one thread, and how many times as fast that is as the others'.
pub(crate) fn table(timings: &[Timing]) -> String {
    let mut rows = Vec::new();
    for group in timings.chunk_by(|one, other| one.group == other.group) {
        let fastest = |wanted: &dyn Fn(&Timing) -> bool| {
            group.iter().filter(|timing| wanted(timing)).map(|timing| timing.seconds).reduce(f64::min)
        };
        let baseline = fastest(&|timing| timing.contender == "baseline");
        let rival = fastest(&|timing| timing.contender.starts_with("pathfinding"));
        for (place, alone) in group.iter().filter(|timing| timing.threads == 1).enumerate() {
            let paired = fastest(&|timing| timing.contender == alone.contender && timing.threads == 2);
            rows.push([
                if place == 0 { alone.group.clone() } else { String::new() },
                alone.contender.clone(),
                time(alone.seconds),
                ratio(baseline.map(|seconds| seconds / alone.seconds)),
                ratio(rival.map(|seconds| seconds / alone.seconds)),
                ratio(paired.map(|seconds| alone.seconds / seconds)),
            ]);
        }
    }
    if rows.is_empty() {
        return String::new();
    }
    rows.insert(
        0,
        ["group", "contender", "each", "/ baseline", "/ pathfinding", "2 threads"].map(String::from),
    );
    let mut text = String::from("\n");
    for [group, contender, each, baseline, rival, paired] in rows {
        let _ =
            writeln!(text, "{group:<22} {contender:<26} {each:>9} {baseline:>11} {rival:>13} {paired:>9}");
    }
    text
}

fn time(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (scale, unit) = units.into_iter().find(|&(scale, _)| seconds >= scale).unwrap_or((1e-9, "ns"));
    format!("{} {unit}", rounded(seconds / scale))
}

fn ratio(ratio: Option<f64>) -> String {
    ratio.map_or(String::new(), |ratio| rounded(ratio) + "x")
}

/// Two significant digits, or a whole number.
fn rounded(number: f64) -> String {
    format!("{number:.*}", (1.0 - number.log10().floor()).clamp(0.0, 6.0) as usize)
}
