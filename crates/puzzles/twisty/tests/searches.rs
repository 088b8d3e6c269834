//! Every search of twisty puzzles against the plain one.

mod model;

#[test]
fn random_puzzles_agree_with_the_plain_search() {
    for seed in 0..150 {
        let mut random = fewest_engine::SeededRandom::new(seed);
        model::check(&mut |bound| random.below(bound));
    }
}
