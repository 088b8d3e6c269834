//! The regions of a grid in colour.

use fewest_formats::picture::still::{Cell, Editing, Paint, Still, separator};
use fewest_formats::picture::svg::{ACCENT, GROUND, Svg, colour};

/// A grid of region numbers, row by row with 0 for no region, each region in a colour of its own.
pub fn picture(labels: &[u64], columns: usize, caption: &str) -> String {
    let columns = columns.max(1);
    let rows = labels.len() / columns;
    let scale = (720 / rows.max(columns)).clamp(1, 32);
    let mut svg = Svg::new(columns * scale, rows * scale, caption);
    add_regions(&mut svg, labels, columns, scale);
    svg.finish()
}

/// The same for a page. Its cells can be painted, if they are few and marked by one character.
pub fn still(labels: &[u64], columns: usize, mark: Option<char>) -> Still {
    const SIDE: usize = 24;
    const MOST_PAINTED: usize = 4096;
    let (columns, mut ground) = (columns.max(1), Svg::bare());
    add_regions(&mut ground, labels, columns, SIDE);
    let size = (columns * SIDE, labels.len() / columns * SIDE);
    let still = Still { size, ground: ground.into_markup(), editing: Editing::Paint, ..Still::default() };
    let Some(mark) = mark.filter(|_| labels.len() <= MOST_PAINTED) else { return still };
    let cell = |(cell, &label): (usize, &u64)| {
        let corner = (cell % columns * SIDE, cell / columns * SIDE);
        Cell::rectangle(corner, (SIDE, SIDE), (label == 0).into(), separator(cell, columns, ["\n", ""]))
    };
    let paints = vec![Paint::plain(mark, ACCENT), Paint::plain(if mark == '*' { '.' } else { '*' }, GROUND)];
    Still { cells: labels.iter().enumerate().map(cell).collect(), paints, ..still }
}

fn add_regions(svg: &mut Svg, labels: &[u64], columns: usize, scale: usize) {
    let rows = labels.len() / columns;

    svg.add(format_args!(r#"<g transform="scale({scale})" shape-rendering="crispEdges">"#));
    svg.add(format_args!(r##"<rect width="{columns}" height="{rows}" fill="#f3f4f6"/>"##));
    let mut outlines = vec![String::new(); labels.iter().copied().max().unwrap_or(0) as usize];
    for (y, row) in labels.chunks(columns).enumerate() {
        let mut x = 0;
        for run in row.chunk_by(|one, other| one == other) {
            if let Some(region) = run[0].checked_sub(1) {
                outlines[region as usize] += &format!("M{x} {y}h{0}v1h-{0}z", run.len());
            }
            x += run.len();
        }
    }
    for (region, outline) in (0..).zip(&outlines) {
        svg.add(format_args!(
            r#"<path fill="{}" d="{outline}"/>"#,
            colour(region, [58, 42, 70][region as usize % 3])
        ));
    }
    svg.add(format_args!("</g>"));
}
