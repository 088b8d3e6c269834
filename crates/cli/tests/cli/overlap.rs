//! No output may be any input.

#![cfg(unix)]

use crate::scratch::Scratch;

#[test]
fn an_input_is_never_written_under_any_name() {
    let scratch = Scratch::new();
    let files = [
        ("p.toml", "goal = 'AB'\nmoves = [{ name = 'a', cycles = [[1, 2]] }]\n"),
        ("grid", "@*\n"),
        ("cases", "1234567.8\n"),
        ("out.run", "1234567.8\n"),
    ];
    files.iter().for_each(|(name, text)| scratch.write(name, text));
    scratch.shell("ln cases hard && ln -s grid soft").exits(0);
    for line in [
        "regions grid --svg soft",
        "regions --svg grid < grid",
        "batch p.toml --output p.toml --force",
        "solve p.toml BA --svg p.toml",
        "batch tiles cases --output hard --force",
        "batch tiles --output cases --force < cases",
        "batch tiles cases >> cases",
        "batch tiles out.run --output out",
        "solve tiles --file cases --svg cases",
        "explore tiles --file cases --svg ./cases",
    ] {
        scratch.shell(&format!("fewest {line}")).exits(2).says("is an input");
        files.iter().for_each(|(name, text)| assert_eq!(scratch.read(name), *text, "{line}"));
    }
}
