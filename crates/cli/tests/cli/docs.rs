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

fn pages() -> impl Iterator<Item = PathBuf> {
    let root = repository();
    let readmes =
        files_in(&root).filter(|path| path.file_name().unwrap().to_string_lossy().starts_with("README"));
    readmes.chain(files_in(&root.join("docs"))).filter(|path| path.extension() == Some("md".as_ref()))
}

fn has_heading(page: &Path, anchor: &str) -> bool {
    let is_kept = |letter: &char| letter.is_alphanumeric() || *letter == '-';
    let anchor_of = |heading: &str| {
        String::from_iter(heading.trim().to_lowercase().replace(' ', "-").chars().filter(is_kept))
    };
    fs::read_to_string(page)
        .unwrap()
        .lines()
        .any(|line| line.starts_with('#') && anchor_of(line.trim_start_matches('#')) == anchor)
}

#[test]
fn each_link_leads_to_a_file_and_a_heading() {
    for path in pages() {
        let page = fs::read_to_string(&path).unwrap();
        let links = page.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(
                target.exists() && (anchor.is_empty() || has_heading(&target, anchor)),
                "{}: {link}",
                path.display()
            );
        }
    }
}

#[test]
fn the_examples_print_what_the_pages_show() {
    let (root, mut count, mut faults) = (repository(), 0, String::new());
    for path in pages() {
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
