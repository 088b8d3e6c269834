//! The sweep of a dense space, on disk.
//!
//! What has been seen would not pack, so it keeps layers, which are sparse. The next is the neighbours of the last,
//! less the layers that those may be in already. Each chunk of a layer is one bin.

use std::io::ErrorKind;
use std::ops::Range;

use fewest_encoding::cpu::accelerated;
use fewest_encoding::ones_of;
use fewest_encoding::sparse::Packer;
use fewest_space::platform::HAS_FILES;
use fewest_space::platform::fs::File;
use fewest_space::{Budget, Census, FARTHEST_KEPT, Length, Limit, Slot};

use super::bins::{BUFFER_BYTES, BinFile, BinWriter};
use super::folder::{Folder, Site, Stage};
use crate::census::least;
use crate::count_layers;

/// In a larger space even the first layers would take hours, which hashed keys give at once.
const MOST_WORDS: u64 = 1 << 35;
/// The files that all threads together keep open between reads.
const MOST_OPEN_FILES: usize = 128;

/// Where else than in the next layer a child of the last may be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Revisits {
    /// In the one before the last, since each move leads from one colour of chunks to the other.
    OtherColour {
        /// The chunks of the first colour, which come first.
        first: usize,
    },
    /// In the last two, since every move can be undone.
    LastTwo,
    /// In any.
    All,
}

/// A dense space as equal chunks of bits. A [`Slot`] is a chunk and a bit in it.
#[derive(Clone)]
pub struct Chunked {
    /// The number of chunks.
    pub chunks: usize,
    /// The words of one.
    pub words: usize,
    /// So many are gathered at once.
    pub group: usize,
    /// The layers that a child is held against.
    pub revisits: Revisits,
    /// The origin.
    pub start: Slot,
    /// Some words that would differ if its states were numbered otherwise.
    pub fingerprint: Vec<u64>,
    /// What its count would take in memory.
    pub bytes_in_memory: u64,
    /// What a [`Gather`] holds.
    pub bytes_to_gather: u64,
}

/// Fills the [`Chunked::stride`] words of a chunk of the last layer, and tells whether it has any state.
pub type ReadChunk<'a> = &'a mut dyn FnMut(usize, &mut [u64]) -> Result<bool, Limit>;

/// Sets in a group's chunks the children of the last layer, and tells whether there may be any.
pub type Gather<'a> = Box<dyn FnMut(usize, ReadChunk<'_>, &mut [u64]) -> Result<bool, Limit> + 'a>;

impl Chunked {
    /// The words from one chunk of a group to the next.
    pub fn stride(&self) -> usize {
        self.words.next_multiple_of(Packer::STEP)
    }

    /// Counts it in the budget's scratch folder, with a `gather` for each thread. `None` if it should stay in memory.
    pub fn census_on_disk<'a>(
        &self,
        gather: &(dyn Fn() -> Gather<'a> + Sync),
        budget: &Budget<'_>,
    ) -> Option<Result<Census<Slot>, Limit>> {
        self.sweep(budget, &|step| step.complete(&|| gather()))
    }

    /// The same for any way to make the files of a layer.
    pub(super) fn sweep(
        &self,
        budget: &Budget<'_>,
        make: MakeLayer<'_>,
    ) -> Option<Result<Census<Slot>, Limit>> {
        let shape = [self.chunks, self.words, self.group, self.start.block, self.start.bit];
        let space = [&shape.map(|number| number as u64)[..], &self.fingerprint].concat();
        let site = Site::new(budget.scratch.filter(|_| HAS_FILES)?, budget, &space);
        // The spaces of this crate's tests are small.
        if self.bytes_in_memory <= budget.room() && !site.exists() && !cfg!(test) {
            return None;
        }
        let Some(_lease) = self.bytes_on_disk(budget).and_then(|bytes| budget.memory().lease(bytes).ok())
        else {
            return Some(Err(Limit::Memory));
        };
        let mut census = Census { layers: vec![1], farthest: vec![self.start], stopped: None };
        let begun = site.run(&mut |folder| {
            let mut sweep = Sweep { space: self, folder, make, layers: Vec::new(), width: 1, states: 1 };
            census = count_layers(self.start, budget, |depth| sweep.advance(depth));
            census.stopped
        });
        Some(Ok(Census { stopped: begun.err().or(census.stopped), ..census }))
    }

    fn total_words(&self) -> u64 {
        (self.chunks as u64).saturating_mul(self.words as u64)
    }

    /// The memory of a count on disk: the threads' buffers, and the links to the bins of three layers.
    fn bytes_on_disk(&self, budget: &Budget<'_>) -> Option<u64> {
        (self.total_words() <= MOST_WORDS).then(|| {
            let each = (8 * self.stride() * (self.group + 5) + BUFFER_BYTES) as u64 + self.bytes_to_gather;
            each * budget.threads().count() as u64 + 4 * 16 * (self.chunks * self.bins_a_chunk()) as u64
        })
    }

    /// Where any layer may be revisited, a chunk has a second bin, for all that was before its layer.
    fn bins_a_chunk(&self) -> usize {
        if self.revisits == Revisits::All { 2 } else { 1 }
    }

    /// The unit of a chunk, and its first bin there. Groups are dealt to the units in turn.
    fn place(&self, chunk: usize, units: usize) -> (usize, usize) {
        let group = chunk / self.group;
        (group % units, (group / units * self.group + chunk % self.group) * self.bins_a_chunk())
    }

    /// The groups that may have states at a depth.
    fn groups(&self, depth: Length) -> Range<usize> {
        match self.revisits {
            Revisits::OtherColour { first } if (self.start.block < first) == depth.is_multiple_of(2) => {
                0..first
            }
            Revisits::OtherColour { first } => first..self.chunks,
            _ => 0..self.chunks.div_ceil(self.group),
        }
    }
}

type MakeLayer<'a> = &'a dyn Fn(&SweepStep<'_>) -> Result<Vec<BinFile>, Limit>;

struct Sweep<'a> {
    space: &'a Chunked,
    folder: &'a Folder<'a>,
    make: MakeLayer<'a>,
    /// From depth 1.
    layers: Vec<Stage>,
    width: u64,
    states: u64,
}

/// A layer to read. A unit of it that is no longer needed may be gone.
enum Layer {
    Empty,
    Start,
    Files(Vec<Option<BinFile>>),
}

impl Sweep<'_> {
    fn advance(&mut self, depth: Length) -> Result<(u64, Vec<Slot>), Limit> {
        let Self { space, folder, .. } = *self;
        let stage = |units| Stage { stem: format!("{depth}-layer"), units };
        let kept = if space.revisits == Revisits::All { 1 } else { 2 };
        let record = folder.record(&format!("{depth}-record"), || {
            folder.begin(depth, self.states);
            let states = if space.revisits == Revisits::All { self.states } else { self.width };
            let units = folder.units(states.saturating_mul(space.words as u64).min(space.total_words()));
            let [last, before] =
                [1, 2].map(|back| self.open(depth.checked_sub(back).filter(|_| back <= kept)));
            let spent = self.layers.iter().rev().nth(1).filter(|spent| kept == 2 && spent.units == units);
            let files =
                (self.make)(&SweepStep { space, folder, depth, stage: stage(units), last, before, spent })?;
            let samples =
                least(files.iter().flat_map(|file| file.notes[1..].as_chunks::<2>().0.iter().copied()));
            Ok([&[units as u64, files.iter().map(|file| file.notes[0]).sum()], samples.as_flattened()]
                .concat())
        })?;
        folder.remove(&format!("{depth}-work"));
        if depth > kept {
            folder.remove(&format!("{}-layer", depth - kept));
        }
        self.layers.push(stage(record[0] as usize));
        (self.width, self.states) = (record[1], self.states + record[1]);
        let slot = |&[block, bit]: &[u64; 2]| Slot { block: block as usize, bit: bit as usize };
        Ok((self.width, record[2..].as_chunks().0.iter().map(slot).collect()))
    }

    fn open(&self, depth: Option<Length>) -> Layer {
        match depth {
            None => Layer::Empty,
            Some(0) => Layer::Start,
            Some(depth) => {
                let stage = &self.layers[depth as usize - 1];
                Layer::Files((0..stage.units).map(|unit| self.folder.open(&stage.name(unit)).ok()).collect())
            }
        }
    }
}

/// The making of one layer.
pub(super) struct SweepStep<'a> {
    pub(super) space: &'a Chunked,
    pub(super) folder: &'a Folder<'a>,
    pub(super) depth: Length,
    pub(super) stage: Stage,
    last: Layer,
    before: Layer,
    /// The layer before the last, if each of its units is read only by the same unit of this one.
    spent: Option<&'a Stage>,
}

/// What a thread reads chunks with.
pub(super) struct Reader {
    packer: Packer,
    buffer: Vec<u64>,
    /// Some open files of the last layer, each with its unit.
    last_files: Vec<(usize, Option<File>)>,
}

impl SweepStep<'_> {
    pub(super) fn reader(&self) -> Reader {
        let open = (MOST_OPEN_FILES / self.folder.budget().threads().count()).max(1);
        let last_files = (0..open).map(|unit| (unit, None)).collect();
        Reader { packer: Packer::new(self.space.stride()), buffer: Vec::new(), last_files }
    }

    /// A [`ReadChunk`].
    pub(super) fn read_last(
        &self,
        chunk: usize,
        reader: &mut Reader,
        into: &mut [u64],
    ) -> Result<bool, Limit> {
        self.read(Kept::Last, chunk, reader, into)
    }

    fn read(&self, kept: Kept, chunk: usize, reader: &mut Reader, into: &mut [u64]) -> Result<bool, Limit> {
        let (Self { space, folder, .. }, start) = (self, self.space.start);
        match if kept == Kept::Before { &self.before } else { &self.last } {
            Layer::Start if start.block == chunk && kept != Kept::AllBefore => {
                into.fill(0);
                into[start.bit / 64] = 1 << (start.bit % 64);
                Ok(true)
            }
            Layer::Empty | Layer::Start => Ok(false),
            Layer::Files(files) => {
                let ((unit, bin), slots) = (space.place(chunk, files.len()), reader.last_files.len());
                let file = folder.check(files[unit].as_ref().ok_or(ErrorKind::NotFound.into()))?;
                // An open file would keep its room on disk, so none of the layer before stays open.
                let mut only_once = (unit, None);
                let (held, handle) =
                    if kept == Kept::Before { &mut only_once } else { &mut reader.last_files[unit % slots] };
                if std::mem::replace(held, unit) != unit {
                    *handle = None;
                }
                let mut link = file.last_chunk(bin + usize::from(kept == Kept::AllBefore));
                let packed = folder.check(file.read(&mut link, handle, &mut reader.buffer))?;

                Ok(packed.map(|packed| reader.packer.unpack(packed, into)).is_some())
            }
        }
    }

    /// Has the missing units made, and gives the files of all.
    pub(super) fn complete<'g>(
        &self,
        gather: &(dyn Fn() -> Gather<'g> + Sync),
    ) -> Result<Vec<BinFile>, Limit> {
        self.folder.complete(&self.stage, &|units| self.fill(gather(), units))
    }

    fn fill(&self, mut gather: Gather<'_>, units: &mut dyn Iterator<Item = usize>) -> Result<(), Limit> {
        let (Self { space, folder, stage, .. }, groups) = (self, self.space.groups(self.depth));
        let (stride, bins) =
            (space.stride(), groups.end.div_ceil(stage.units) * space.group * space.bins_a_chunk());
        let (mut reader, mut reached, mut known) =
            (self.reader(), vec![0; stride * space.group], [(); 2].map(|()| vec![0; stride]));
        for unit in units {
            let (mut out, mut notes) = (folder.create(&stage.name(unit), bins)?, vec![0]);
            for group in groups.clone().filter(|group| group % stage.units == unit) {
                folder.budget().check_time()?;
                let read = &mut |chunk, into: &mut [u64]| self.read_last(chunk, &mut reader, into);
                let is_reached = gather(group, read, &mut reached)?;
                for (chunk, reached) in (group * space.group..space.chunks).zip(reached.chunks_mut(stride)) {
                    if is_reached || space.revisits == Revisits::All {
                        self.read_known(chunk, &mut reader, &mut known, &mut out)?;
                    }
                    let fresh = if is_reached { subtract(reached, &known[0]) } else { 0 };
                    if fresh > 0 {
                        let wanted = FARTHEST_KEPT - notes.len() / 2;
                        notes
                            .extend(ones_of(reached).take(wanted).flat_map(|bit| [chunk as u64, bit as u64]));
                        notes[0] += fresh;
                        folder
                            .check(out.add(space.place(chunk, stage.units).1, reader.packer.pack(reached)))?;
                        reached.fill(0);
                    }
                }
            }
            folder.check(out.finish(&notes))?;
            self.spent.inspect(|spent| folder.remove(&spent.name(unit)));
        }
        Ok(())
    }

    /// Sets in `known` the states of a chunk that a child may repeat. If those are all so far, it passes them on to `out`.
    fn read_known(
        &self,
        chunk: usize,
        reader: &mut Reader,
        [known, more]: &mut [Vec<u64>; 2],
        out: &mut BinWriter,
    ) -> Result<(), Limit> {
        let revisits = self.space.revisits;
        let earlier = if revisits == Revisits::All { Kept::AllBefore } else { Kept::Before };
        let mut has_any = self.read(earlier, chunk, reader, known)?;
        if !has_any {
            known.fill(0);
        }
        if !matches!(revisits, Revisits::OtherColour { .. }) && self.read_last(chunk, reader, more)? {
            known.iter_mut().zip(more).for_each(|(known, more)| *known |= *more);
            has_any = true;
        }
        if has_any && revisits == Revisits::All {
            let bin = self.space.place(chunk, self.stage.units).1 + 1;
            self.folder.check(out.add(bin, reader.packer.pack(known)))?;
        }
        Ok(())
    }
}

/// A set of states that a step can read.
#[derive(Clone, Copy, PartialEq)]
enum Kept {
    Last,
    Before,
    AllBefore,
}

/// Gives the number of bits that are left.
fn subtract(words: &mut [u64], others: &[u64]) -> u64 {
    accelerated(
        #[inline(always)]
        || {
            let mut left = 0;
            for (word, other) in words.iter_mut().zip(others) {
                *word &= !other;
                left += u64::from(word.count_ones());
            }
            left
        },
    )
}
