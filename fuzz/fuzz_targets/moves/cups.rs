//! Rows of cups: plain, in bit planes, and in one-gap words.

use std::collections::BTreeSet;

use fewest_cups::{GapState, OneGap, Plain, Planes, Row};
use fewest_fuzz::Choices;
use fewest_fuzz::model::Model;
use fewest_fuzz::model::cups::{self, Jumping};
use fewest_fuzz::spaces::{check_moves, check_packed, successors};
use fewest_space::Encodes;
use fewest_space::{Laned, Word};

pub fn check(choices: &mut Choices<'_>) {
    let (model, arbitrary) = (Jumping::draw(choices), choices.word());
    let start = cups::row(choices.pick(&[8, 16, 33, Row::MOST_CUPS]), choices);
    // Checking the way back takes the square of the number of moves.
    let steps = match model.moves(&start).len() {
        ..16 => 4,
        16..128 => 0,
        _ => return,
    };
    let path = model.walk(&start, steps, choices);
    for row in &path {
        check_moves(&model, row, &Plain(model.0), Row::to_string);
    }
    choices.pick(&[
        check_planes::<2, 1>,
        check_planes::<4, 1>,
        check_planes::<4, 2>,
        check_planes::<2, 2>,
        check_planes::<8, 8>,
    ])(&model, &path, arbitrary);
    if let Some(space) = &OneGap::new(&start, model.0) {
        check_packed(&model, &path, space, arbitrary);
        let (state, every_gap) = (space.encode(&start), u32::MAX >> (32 - start.cups().len()));
        let word = Word { lanes: arbitrary as u32 & every_gap, ..space.word_of(state) };
        assert!((space.index(word.key) as u64) < space.keys());
        check_spread(space, word);
        check_symmetry(space, state, space.encode(&start.mirrored()));
    }
}

fn check_planes<const N: usize, const WORDS: usize>(model: &Jumping, path: &[Row], arbitrary: u64) {
    if let Some(space) = Planes::<N, WORDS>::new(&path[0], model.0) {
        check_packed(model, path, &space, arbitrary);
    }
}

fn states(space: &OneGap, word: Word) -> impl Iterator<Item = GapState> {
    (0..32).filter(move |lane| word.lanes >> lane & 1 == 1).map(move |lane| space.state_at(word.key, lane))
}

fn children(space: &OneGap, state: GapState) -> impl Iterator<Item = GapState> {
    successors(space, &state).into_iter().map(|(_, child)| child)
}

/// Moving a word is moving each of its states.
fn check_spread(space: &OneGap, word: Word) {
    let mut together = BTreeSet::new();
    let moves = space.spread(word, |child| together.extend(states(space, child)));
    let one_by_one: Vec<_> = states(space, word).flat_map(|state| children(space, state)).collect();
    assert_eq!(moves as usize, one_by_one.len());
    assert_eq!(together, BTreeSet::from_iter(one_by_one));
}

/// The image of a state's children is the children of its image.
fn check_symmetry(space: &OneGap, state: GapState, mirrored: GapState) {
    let image = space.symmetry(state, mirrored).expect("mirroring is a symmetry");
    let images = children(space, state).flat_map(|child| states(space, image(space.word_of(child))));
    assert_eq!(BTreeSet::from_iter(images), children(space, mirrored).collect());
}
