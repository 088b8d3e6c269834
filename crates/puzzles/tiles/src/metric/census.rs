//! Counts the boards at each distance in the multi-tile metric, a block of boards at a time.

use std::ops::Range;

use fewest_encoding::cpu::accelerated;
use fewest_encoding::ones_of;
use fewest_space::{Blocked, Budget, Census, FARTHEST_KEPT, Limit, Pages, Slot};

use crate::{Board, Direction, Frame, WholeBoard};

const WORDS_PER_TASK: usize = 1 << 14;

/// The memory that [`census`] takes, at most.
pub(super) fn bytes(cells: usize) -> u64 {
    WholeBoard::bytes(cells) * (3 * cells as u64 + 2) / cells as u64
}

/// Runs do not alternate between two colours as single moves do, so this keeps the layer and the next one too.
pub(super) fn census(start: &Board, frame: &Frame, budget: &Budget<'_>) -> Result<Census<Board>, Limit> {
    let (whole, shape) = (WholeBoard::new(frame.target()), frame.target().shape);
    let (block_words, goal) = (whole.block_words(), whole.slot(&frame.target().solved()));
    let all = || Pages::<u64>::zeroed(budget.memory(), whole.words());
    let of_a_cell = || Pages::<u64>::zeroed(budget.memory(), whole.words() / shape.cells() as u64);
    let (mut seen, mut layer, mut next) = (all()?, all()?, all()?);
    let (mut moving, mut moved) = (of_a_cell()?, of_a_cell()?);
    let words_at = |cell: usize| {
        let blocks = whole.blocks_at(cell);
        blocks.start * block_words..blocks.end * block_words
    };
    layer[goal.block * block_words + goal.bit / 64] = 1 << (goal.bit % 64);
    seen.copy_from_slice(&layer);
    let mut states = 1;
    let census = fewest_parallel::count_layers(goal, budget, |depth| {
        for direction in Direction::ALL {
            // The blank crosses each line once, and takes along the boards of the layer that it passes.
            for mut cell in
                (0..shape.cells()).filter(|&cell| shape.step(cell, direction.opposite()).is_none())
            {
                moving.copy_from_slice(&layer[words_at(cell)]);
                while let Some(to) = shape.step(cell, direction) {
                    budget.check_time()?;
                    slide(
                        &whole,
                        (whole.blocks_at(cell), &moving),
                        (whole.blocks_at(to), &mut moved),
                        budget,
                    );
                    let (next, layer) = (&mut next[words_at(to)], &layer[words_at(to)]);
                    for (((moving, moved), next), layer) in
                        moving.iter_mut().zip(&*moved).zip(next).zip(layer)
                    {
                        *next |= moved;
                        *moving = moved | layer;
                    }
                    cell = to;
                }
            }
        }
        let mut fresh = 0;
        for ((layer, next), seen) in layer.iter_mut().zip(&mut *next).zip(&mut *seen) {
            *layer = std::mem::take(next) & !*seen;
            *seen |= *layer;
            fresh += u64::from(layer.count_ones());
        }
        states += fresh;
        budget.report_layer(depth, fresh, states, Some(whole.states()));
        let block_bits = 64 * block_words;
        let slots = ones_of(&layer).map(|bit| Slot { block: bit / block_bits, bit: bit % block_bits });
        Ok((fresh, slots.take(FARTHEST_KEPT).collect()))
    });
    Ok(census.map(|slot| frame.board(&whole.placement(slot), start)))
}

/// Moves the blank of some boards from one cell to the next.
fn slide(
    whole: &WholeBoard,
    (sources, boards): (Range<usize>, &[u64]),
    (targets, moved): (Range<usize>, &mut [u64]),
    budget: &Budget<'_>,
) {
    let words = whole.block_words();
    let source =
        |block: usize| sources.contains(&block).then(|| &boards[(block - sources.start) * words..][..words]);
    let task_blocks = WORDS_PER_TASK.div_ceil(words);
    budget.threads().share(
        moved.chunks_mut(task_blocks * words).zip(targets.step_by(task_blocks)),
        |tasks| {
            for (moved, first) in tasks {
                moved.fill(0);
                accelerated(
                    #[inline(always)]
                    || {
                        for (into, block) in moved.chunks_exact_mut(words).zip(first..) {
                            whole.gather(block, source, into);
                        }
                    },
                );
            }
        },
    );
}
