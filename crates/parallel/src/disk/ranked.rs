//! A ranked space on disk, with a chunk for each range of ranks.
//!
//! Moves lead anywhere, so a first stage writes each child into the bucket of its chunk, as an offset of four bytes.

use bytemuck::cast_slice;
use fewest_encoding::ones_of;
use fewest_space::Direction::Forward;
use fewest_space::{Budget, Census, Graph, Limit, Reversal, Slot};

use super::bins::BinFile;
use super::buckets::Buckets;
use super::fingerprint;
use super::folder::Stage;
use super::sweep::{Chunked, Gather, Revisits, SweepStep};

const PARENTS_PER_TASK: usize = 256;

/// `None` if the count should stay in memory.
pub(crate) fn census_ranked(
    graph: &dyn Graph<u64>,
    size: u64,
    start: u64,
    budget: &Budget<'_>,
) -> Option<Result<Census<u64>, Limit>> {
    // Fewer chunks would outgrow the cache, and more would need more buffers. It must not depend on the memory.
    let bits = ((size.max(1).ilog2() + 14) / 2).min(30);
    let chunks = usize::try_from(size.div_ceil(1 << bits)).ok()?;
    let chunked = Chunked {
        chunks,
        words: 1 << (bits - 6),
        group: 1,
        revisits: if graph.reversal() == Reversal::Same { Revisits::LastTwo } else { Revisits::All },
        start: Slot { block: (start >> bits) as usize, bit: (start % (1 << bits)) as usize },
        fingerprint: fingerprint(graph, &[start]),
        bytes_in_memory: size / 4,
        bytes_to_gather: Buckets::<u32>::bytes(chunks, 0),
    };
    let ranked = Ranked { graph, bits };
    let census = chunked.sweep(budget, &|step| {
        let stage = Stage { stem: format!("{}-work", step.depth), units: step.stage.units };
        let room = budget.memory().free() / 8 / budget.threads().count() as u64;
        let children = step.folder.complete(&stage, &|units| ranked.scatter(step, (&stage, room), units))?;
        step.complete(&|| gather(step, &children))
    });
    Some(census?.map(|census| census.map(|slot| (slot.block as u64) << bits | slot.bit as u64)))
}

#[derive(Clone, Copy)]
struct Ranked<'a> {
    graph: &'a dyn Graph<u64>,
    /// A chunk has 2^`bits` ranks.
    bits: u32,
}

impl Ranked<'_> {
    fn scatter(
        &self,
        step: &SweepStep<'_>,
        (stage, room): (&Stage, u64),
        units: &mut dyn Iterator<Item = usize>,
    ) -> Result<(), Limit> {
        let (Self { graph, bits }, SweepStep { space, folder, .. }) = (*self, step);
        // The sweep holds the memory for the smallest buffers.
        let _lease = folder
            .budget()
            .memory()
            .lease(Buckets::<u32>::bytes(space.chunks, room) - space.bytes_to_gather)?;
        let mut buckets = Buckets::new(space.chunks, room);
        let (mut reader, mut last) = (step.reader(), vec![0; space.stride()]);
        let (mut parents, mut children) = (Vec::new(), Vec::new());
        for unit in units {
            let mut out = folder.create(&stage.name(unit), space.chunks)?;
            for chunk in (unit..space.chunks).step_by(stage.units) {
                if !step.read_last(chunk, &mut reader, &mut last)? {
                    continue;
                }
                let mut ranks = ones_of(&last).map(|bit| (chunk as u64) << bits | bit as u64);
                loop {
                    folder.budget().check_time()?;
                    parents.clear();
                    parents.extend(ranks.by_ref().take(PARENTS_PER_TASK.max(graph.least_batch())));
                    if parents.is_empty() {
                        break;
                    }
                    children.clear();
                    graph.expand(Forward, &parents, &mut children, None);
                    let offsets =
                        children.iter().map(|rank| ((rank >> bits) as usize, (rank % (1 << bits)) as u32));
                    folder.check(buckets.extend(offsets, &mut out))?;
                }
            }
            folder.check(buckets.flush(&mut out).and_then(|()| out.finish(&[])))?;
        }
        Ok(())
    }
}

fn gather<'a>(step: &'a SweepStep<'_>, children: &'a [BinFile]) -> Gather<'a> {
    let mut buffer = Vec::new();
    Box::new(move |chunk, _, reached| {
        let mut is_reached = false;
        for file in children {
            let mut chunks = file.chunks(chunk);
            while let Some(words) = step.folder.check(chunks.next(&mut buffer))? {
                is_reached = true;
                for &offset in cast_slice::<_, u32>(words) {
                    reached[offset as usize / 64] |= 1 << (offset % 64);
                }
            }
        }
        Ok(is_reached)
    })
}
