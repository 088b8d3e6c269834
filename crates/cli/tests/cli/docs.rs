//! Every `console` block of the READMEs and of `docs/` runs, and prints what the page shows.
//!
//! The commands of a page share a folder that holds a copy of `data/`. Their messages count as output.
//! In the output that a page shows, `...` stands for any text.

use std::fs;
use std::path::{Path, PathBuf};

use crate::scratch::{Scratch, repository};

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path())
}

/// The commands of a page, each with the output below it.
fn examples(page: &str) -> Vec<(&str, String)> {
    let mut examples: Vec<(&str, String)> = Vec::new();
    for block in page.split("```console\n").skip(1) {
        for line in block.lines().take_while(|&line| line != "```") {
            match line.strip_prefix("$ ") {
                Some(command) => examples.push((command, String::new())),
                None => examples.last_mut().expect("a block begins with `$ `").1.extend([line, "\n"]),
            }
        }
    }
    examples
}

fn is_shown_by(output: &str, shown: &str) -> bool {
    let Some((opening, rest)) = shown.split_once("...") else { return output == shown };
    output.strip_prefix(opening).is_some_and(|output| {
        (0..=output.len()).filter_map(|skipped| output.get(skipped..)).any(|tail| is_shown_by(tail, rest))
    })
}

#[test]
fn the_examples_print_what_the_pages_show() {
    let root = repository();
    let readmes =
        files_in(&root).filter(|path| path.file_name().unwrap().to_string_lossy().starts_with("README"));
    let pages =
        readmes.chain(files_in(&root.join("docs"))).filter(|path| path.extension() == Some("md".as_ref()));
    let (mut count, mut faults) = (0, String::new());
    for path in pages {
        let (page, scratch) = (fs::read_to_string(&path).unwrap(), Scratch::new());
        assert!(scratch.program("cp").arg("-R").arg(root.join("data")).arg(".").status().unwrap().success());
        for (command, shown) in examples(&page) {
            let builds = ["cargo ", "just ", "git "].iter().any(|tool| command.starts_with(tool));
            assert!(!builds, "{}: put `{command}` in an `sh` block, which is not run", path.display());
            let output = scratch.shell(&format!("exec 2>&1; {command}")).output;
            count += 1;
            if !is_shown_by(output.trim_end(), shown.trim_end()) {
                faults += &format!("{}:\n$ {command}\n{output}\n", path.display());
            }
        }
    }
    assert!(count > 0 && faults.is_empty(), "these examples print something else:\n{faults}");
}
