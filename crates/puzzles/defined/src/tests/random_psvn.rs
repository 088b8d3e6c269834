//! Random PSVN files.

use fewest_engine::SeededRandom;

use super::{check, pick};

/// Five cells, of two domains.
fn side(random: &mut SeededRandom, dashes: usize) -> String {
    let word = |cell| match random.below(4) < dashes {
        true => "-",
        false if cell < 3 => pick(random, &["red", "green", "blue", "x", "y", "*x"]),
        false => pick(random, &["1", "2", "x", "z", "*1"]),
    };
    Vec::from_iter((0..5).map(word)).join(" ")
}

/// A rule that only rearranges the first three cells, perhaps while one holds a value.
fn rearranging(random: &mut SeededRandom) -> String {
    let mut words = [pick(random, &["a", "red"]), "b", "c"];
    random.shuffle(&mut words);
    let left = words.join(" ");
    random.shuffle(&mut words);
    format!("{left} - - => {} - -", words.join(" "))
}

#[test]
fn random_files_mean_what_they_say() {
    for seed in 0..300 {
        let (random, mut text) = (
            &mut SeededRandom::new(seed),
            "DOMAIN colour 3 red green blue\n5 colour colour colour 2N 2N\n".to_owned(),
        );
        let costs: &[&str] =
            if seed % 3 == 0 { &["", "COST 0", "COST 2", "LABEL same COST 3"] } else { &["", "LABEL same"] };
        for _ in 0..1 + random.below(6) {
            let rule = if seed % 4 == 0 {
                rearranging(random)
            } else {
                format!("{} => {}", side(random, 2), side(random, 2))
            };
            text += &format!("{rule} {}\n", pick(random, costs));
        }
        for _ in 0..1 + random.below(2) {
            let dashes = random.below(3);
            text += &format!("GOAL {}\n", side(random, dashes));
        }
        check(&crate::psvn::read(&text, u64::MAX).expect(&text).puzzle, &text, random);
    }
}
