//! On one thread each search makes the same nodes in every run. A change that means to leave the searches
//! alone must leave `node_counts.tsv` alone too.

use crate::scratch::{Scratch, repository};

#[test]
fn every_search_makes_its_pinned_nodes() {
    let data = format!("{}/data/", repository().display());
    let rows = include_str!("node_counts.tsv").lines().filter(|row| !row.starts_with('#'));
    let mut changed = String::new();
    for row in rows {
        let (pinned, arguments) = row.rsplit_once('\t').unwrap();
        let flags = "--threads 1 --memory 1G --stats --format jsonl";
        let record =
            Scratch::new().run(&format!("solve {} {flags}", arguments.replace("data/", &data))).record();
        let [length, expanded, generated] = ["length", "expanded", "generated"].map(|key| &record[key]);
        let found = format!("{}\t{length}\t{expanded}\t{generated}", record["algorithm"].as_str().unwrap());
        if found != pinned {
            changed += &format!("{found}\t{arguments}\n");
        }
    }
    assert!(changed.is_empty(), "these rows have changed:\n{changed}");
}
