//! The layers of a space as bars.

use super::svg::{ACCENT, GROUND, Svg};
use crate::text::grouped;

/// A bar for each depth.
pub fn layers(counts: &[u64], caption: &str) -> String {
    const WIDTH: usize = 640;
    const HEIGHT: usize = 280;
    let largest = counts.iter().copied().max().unwrap_or(0).max(1);
    let tick = round_step(largest.div_ceil(5));
    let ceiling = largest.div_ceil(tick) * tick;
    let left = 8 * grouped(ceiling).len() + 8;
    let mut svg = Svg::new(left + WIDTH, HEIGHT + 48, caption);
    let level = |count: u64| 8.0 + HEIGHT as f64 * (1.0 - count as f64 / ceiling as f64);
    for count in (0..=ceiling / tick).map(|index| index * tick) {
        svg.add(format_args!(r#"<path d="M{left} {:.1}h{WIDTH}" stroke="{GROUND}"/>"#, level(count)));
        svg.note(left - 8, level(count) as usize + 4, "end", &grouped(count));
    }
    let pitch = WIDTH as f64 / counts.len().max(1) as f64;
    let labelled = round_step((counts.len() as u64).div_ceil(16)) as usize;
    for (depth, &count) in counts.iter().enumerate() {
        // Even one position is seen.
        let (x, y) = (left as f64 + pitch * (depth as f64 + 0.1), level(count).min(level(0) - 1.0));
        svg.add(format_args!(
            r#"<rect x="{x:.2}" y="{y:.1}" width="{:.2}" height="{:.1}" fill="{ACCENT}"><title>depth {depth}: {}</title></rect>"#,
            pitch * 0.8,
            level(0) - y,
            grouped(count)
        ));
        if depth % labelled == 0 {
            svg.note((x + pitch * 0.4) as usize, HEIGHT + 26, "middle", &depth.to_string());
        }
    }
    svg.note(left + WIDTH / 2, HEIGHT + 48, "middle", "moves from the start");
    svg.finish()
}

/// The first of 1, 2, 5, 10, 20... that is at least `least`.
fn round_step(least: u64) -> u64 {
    let power = 10_u64.pow(least.max(1).ilog10());
    [1, 2, 5, 10]
        .into_iter()
        .map(|factor| power.saturating_mul(factor))
        .find(|&step| step >= least)
        .unwrap_or(power)
}
