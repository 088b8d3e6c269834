//! Boards drawn in boxes or tables, or saved from a spreadsheet, where an empty cell is the blank.

const BARS: [char; 6] = ['|', '│', '┃', '║', '¦', '╎'];

/// Whether a line is only the edge of a box.
pub(super) fn is_rule(line: &str) -> bool {
    let is_edge = |mark: char| {
        "+-=:_ \t".contains(mark) || BARS.contains(&mark) || ('\u{2500}'..='\u{257F}').contains(&mark)
    };
    line.chars().all(is_edge) && line.chars().filter(|&mark| !" \t_".contains(mark)).count() > 1
        || line.starts_with("___")
}

/// A row with spaces between its cells, if it has bars, semicolons, commas or tabs there.
pub(super) fn plain_row(line: &str) -> Option<String> {
    let framed = line.trim_ascii().strip_prefix(BARS).map(|inner| inner.strip_suffix(BARS).unwrap_or(inner));
    let row = framed.unwrap_or(line);
    let marks = [&BARS[..], &[';'], &[','], &['\t']].into_iter().find(|marks| row.contains(*marks));
    let cells: Vec<&str> = row.split(marks.unwrap_or_default()).map(str::trim_ascii).collect();
    let is_one_word = |cell: &&str| !cell.contains([' ', ',', '\t', '/', '[', ']']);
    (framed.is_some() || marks.is_some() && cells.iter().all(is_one_word)).then(|| {
        cells.iter().map(|cell| if cell.is_empty() { "0" } else { cell }).collect::<Vec<_>>().join(" ")
    })
}

/// The lines without their drawing, if they have any.
pub(super) fn plain_lines(lines: &[&str]) -> Option<Vec<String>> {
    let rows = lines.iter().filter(|line| !is_rule(line));
    let plain: Vec<String> =
        rows.map(|line| plain_row(line).unwrap_or_else(|| line.trim_ascii().into())).collect();
    (!plain.iter().eq(lines.iter().map(|line| line.trim_ascii()))).then_some(plain)
}
