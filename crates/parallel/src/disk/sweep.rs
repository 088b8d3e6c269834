//! The sweep of dense blocks, on disk.
//!
//! What has been seen would not pack, so it keeps layers, which are sparse. In a bipartite graph the next is the
//! neighbours of the last, less the one before. Each block of a layer is one bin.

use std::cell::RefCell;
use std::io::ErrorKind;

use fewest_encoding::cpu::accelerated;
use fewest_encoding::ones_of;
use fewest_encoding::sparse::Packer;
use fewest_space::{Blocked, Budget, Census, FARTHEST_KEPT, Length, Limit, Scratch, Slot};

use super::bins::{BUFFER_BYTES, BinFile};
use super::folder::{Folder, Site, Stage};
use crate::census::least;
use crate::count_layers;

/// Counts a blocked space.
pub(crate) fn sweep(
    space: &impl Blocked,
    start: Slot,
    scratch: &Scratch,
    budget: &Budget<'_>,
) -> Census<Slot> {
    let shape = [space.blocks()[0], space.blocks()[1], space.block_words(), start.block, start.bit];
    let mut census = Census { layers: vec![1], farthest: vec![start], stopped: None };
    let begun = Site::new(scratch, budget, &shape.map(|number| number as u64)).run(&mut |folder| {
        let mut sweep = Sweep { space, folder, start, layers: Vec::new(), width: 1, states: 1 };
        census = count_layers(start, budget, |depth| sweep.advance(depth));
        census.stopped
    });
    Census { stopped: begun.err().or(census.stopped), ..census }
}

struct Sweep<'a, S> {
    space: &'a S,
    folder: &'a Folder<'a>,
    start: Slot,
    /// From depth 1.
    layers: Vec<Stage>,
    width: u64,
    states: u64,
}

/// A layer to read. A unit of it that is no longer needed may be gone.
enum Layer {
    Empty,
    Start(Slot),
    Files(Vec<Option<BinFile>>),
}

/// What a thread reads blocks with.
struct Reader {
    packer: Packer,
    buffer: Vec<u64>,
    block: Vec<u64>,
}

impl<S: Blocked> Sweep<'_, S> {
    fn advance(&mut self, depth: Length) -> Result<(u64, Vec<Slot>), Limit> {
        let folder = self.folder;
        let stage = |units| Stage { stem: format!("{depth}-layer"), units };
        let record = folder.record(&format!("{depth}-record"), || {
            folder.begin(depth, self.states);
            let stage = stage(folder.units(self.width.saturating_mul(8)));
            let [last, before] = [1, 2].map(|back| self.open(depth.checked_sub(back)));
            let files =
                folder.complete(&stage, &|units| self.fill(depth, &stage, [&last, &before], units))?;
            let samples =
                least(files.iter().flat_map(|file| file.notes[1..].as_chunks::<2>().0.iter().copied()));
            Ok([&[stage.units as u64, files.iter().map(|file| file.notes[0]).sum()], samples.as_flattened()]
                .concat())
        })?;
        if depth > 2 {
            folder.remove(&format!("{}-layer", depth - 2));
        }
        self.layers.push(stage(record[0] as usize));
        (self.width, self.states) = (record[1], self.states + record[1]);
        let slot = |&[block, bit]: &[u64; 2]| Slot { block: block as usize, bit: bit as usize };
        Ok((self.width, record[2..].as_chunks().0.iter().map(slot).collect()))
    }

    fn open(&self, depth: Option<Length>) -> Layer {
        match depth {
            None => Layer::Empty,
            Some(0) => Layer::Start(self.start),
            Some(depth) => {
                let stage = &self.layers[depth as usize - 1];
                Layer::Files((0..stage.units).map(|unit| self.folder.open(&stage.name(unit)).ok()).collect())
            }
        }
    }

    /// Fills the reader's block, unless the layer has no state in it. Blocks are dealt to the units in turn.
    fn read(&self, layer: &Layer, block: usize, reader: &mut Reader) -> Result<bool, Limit> {
        match layer {
            Layer::Start(start) if start.block == block => {
                reader.block.fill(0);
                reader.block[start.bit / 64] = 1 << (start.bit % 64);
                Ok(true)
            }
            Layer::Empty | Layer::Start(_) => Ok(false),
            Layer::Files(files) => {
                let file = self
                    .folder
                    .check(files[block % files.len()].as_ref().ok_or(ErrorKind::NotFound.into()))?;
                let packed = self.folder.check(file.chunks(block / files.len()).next(&mut reader.buffer))?;
                Ok(packed.map(|packed| reader.packer.unpack(packed, &mut reader.block)).is_some())
            }
        }
    }

    fn fill(
        &self,
        depth: Length,
        stage: &Stage,
        [last, before]: [&Layer; 2],
        units: &mut dyn Iterator<Item = usize>,
    ) -> Result<(), Limit> {
        let (Self { space, folder, .. }, [first, second]) = (self, self.space.blocks());
        let is_first_colour = (self.start.block < first) == depth.is_multiple_of(2);
        let blocks = if is_first_colour { 0..first } else { first..first + second };
        let (words, padded) = (space.block_words(), space.block_words().next_multiple_of(Packer::STEP));
        let _lease = folder.budget().memory().lease((6 * 8 * padded + BUFFER_BYTES) as u64)?;
        let mut reader = Reader { packer: Packer::new(padded), buffer: Vec::new(), block: vec![0; padded] };
        let (mut reached, sources) = (vec![0; padded], RefCell::new(Vec::new()));
        for unit in units {
            let (mut out, mut notes) =
                (folder.create(&stage.name(unit), blocks.end.div_ceil(stage.units))?, vec![0]);
            for block in blocks.clone().filter(|block| block % stage.units == unit) {
                folder.budget().check_time()?;
                let list = |source| {
                    sources.borrow_mut().push(source);
                    None
                };
                space.gather(block, list, &mut reached[..words]);
                let mut is_reached = false;
                // One source at a time stays in the cache.
                for source in sources.take() {
                    if self.read(last, source, &mut reader)? {
                        let only = |wanted| (wanted == source).then(|| &reader.block[..words]);
                        is_reached |= accelerated(
                            #[inline(always)]
                            || space.gather(block, only, &mut reached[..words]),
                        );
                    }
                }
                if !is_reached {
                    continue;
                }
                if !self.read(before, block, &mut reader)? {
                    reader.block.fill(0);
                }
                let fresh = accelerated(
                    #[inline(always)]
                    || subtract(&mut reached, &reader.block),
                );
                if fresh > 0 {
                    let wanted = FARTHEST_KEPT - notes.len() / 2;
                    notes.extend(ones_of(&reached).take(wanted).flat_map(|bit| [block as u64, bit as u64]));
                    notes[0] += fresh;
                    folder.check(out.add(block / stage.units, reader.packer.pack(&reached)))?;
                    reached.fill(0);
                }
            }
            folder.check(out.finish(&notes))?;
            // Only this unit reads the same unit of two layers before.
            if let Some(done) = self.layers.iter().rev().nth(1).filter(|done| done.units == stage.units) {
                folder.remove(&done.name(unit));
            }
        }
        Ok(())
    }
}

/// Gives the number of bits that are left.
#[inline(always)]
fn subtract(words: &mut [u64], others: &[u64]) -> u64 {
    let mut left = 0;
    for (word, other) in words.iter_mut().zip(others) {
        *word &= !other;
        left += u64::from(word.count_ones());
    }
    left
}
