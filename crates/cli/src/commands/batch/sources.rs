//! The two kinds of file that a batch reads: cases on lines, and mazes.

use std::io::{self, Read};

use fewest_formats::cases::{CaseFile, Chunk, Parser};
use fewest_formats::maze::{MazeEntry, MazeFile, MazeText};
use fewest_formats::text::decode;
use fewest_formats::{Fault, Spelling};
use fewest_puzzles::maze::{Maze, Sign};

use crate::console;
use crate::failure::located;
use crate::pipeline::Block;
use crate::puzzle::{Puzzle, Solvable};

/// One case of a file.
pub(super) struct Entry<'a, C> {
    pub(super) line: u64,
    pub(super) id: Option<&'a str>,
    /// The case, or the line that spoils it and why.
    pub(super) case: Result<&'a C, (u64, &'a Fault)>,
}

/// A kind of file. Its reader does as little as it can, and leaves the rest to the workers.
pub(super) trait Source: Sync {
    type Puzzle: Solvable;
    type Reader<R: Read + Send>: Send;
    /// Cases that were read together.
    type Entries: Block;
    /// What a worker keeps between cases.
    type Scratch: Default;

    fn puzzle(&self) -> &Self::Puzzle;

    fn open<R: Read + Send>(&self, input: R) -> Self::Reader<R>;

    /// The next cases of the file called `name`, without waiting for more than one.
    fn read<R: Read + Send>(reader: &mut Self::Reader<R>, name: &str) -> io::Result<Option<Self::Entries>>;

    /// Keeps the cases for which `keep`, asked once for each in order, says yes.
    fn retain(entries: &mut Self::Entries, keep: impl FnMut() -> bool);

    fn visit<T>(
        &self,
        scratch: &mut Self::Scratch,
        entries: &Self::Entries,
        index: usize,
        visit: impl FnOnce(Entry<'_, <Self::Puzzle as Spelling>::Case>) -> T,
    ) -> T;
}

/// Case files.
pub(super) struct Cases<'p, P> {
    pub(super) puzzle: &'p P,
    pub(super) pairs: bool,
    pub(super) has_goal: bool,
}

impl Block for Chunk {
    fn cases(&self) -> usize {
        self.len()
    }

    fn bytes(&self) -> usize {
        Chunk::bytes(self)
    }
}

impl<'p, P: Puzzle> Source for Cases<'p, P> {
    type Puzzle = P;
    type Reader<R: Read + Send> = CaseFile<'p, P, R>;
    type Entries = Chunk;
    type Scratch = Parser;

    fn puzzle(&self) -> &P {
        self.puzzle
    }

    fn open<R: Read + Send>(&self, input: R) -> Self::Reader<R> {
        CaseFile::new(self.puzzle, input).in_pairs(self.pairs).with_given_goal(self.has_goal)
    }

    fn read<R: Read + Send>(reader: &mut Self::Reader<R>, name: &str) -> io::Result<Option<Chunk>> {
        let chunk = reader.next_chunk();
        for hint in reader.take_hints() {
            console::hint(located(name, hint.line, hint.text));
        }
        chunk
    }

    fn retain(chunk: &mut Chunk, keep: impl FnMut() -> bool) {
        chunk.retain(keep);
    }

    #[inline(always)]
    fn visit<T>(
        &self,
        parser: &mut Parser,
        chunk: &Chunk,
        index: usize,
        visit: impl FnOnce(Entry<'_, P::Case>) -> T,
    ) -> T {
        // Each way has a place of its own, since moving a case costs as much as reading it.
        let (line, plain) = (chunk.line(index), chunk.plain_case(self.puzzle, index));
        let named;
        visit(match &plain {
            Some(case) => Entry { line, id: None, case: Ok(case) },
            None => {
                named = parser.read(self.puzzle, chunk, index);
                Entry {
                    line,
                    id: named.id.as_deref(),
                    case: named.case.as_ref().map_err(|fault| (line, fault)),
                }
            }
        })
    }
}

/// Files of mazes.
pub(super) struct Mazes(pub(super) MazeText);

impl Block for Vec<MazeEntry> {
    fn cases(&self) -> usize {
        self.len()
    }

    fn bytes(&self) -> usize {
        let signs = |entry: &MazeEntry| entry.maze.as_ref().map_or(0, |maze| maze.signs.capacity());
        self.iter()
            .map(|entry| size_of::<MazeEntry>() + entry.name.len() + signs(entry) * size_of::<Sign>())
            .sum()
    }
}

impl Source for Mazes {
    type Puzzle = MazeText;
    type Reader<R: Read + Send> = MazeFile<R>;
    type Entries = Vec<MazeEntry>;
    type Scratch = ();

    fn puzzle(&self) -> &MazeText {
        &self.0
    }

    fn open<R: Read + Send>(&self, input: R) -> MazeFile<R> {
        MazeFile::new(input)
    }

    fn read<R: Read + Send>(reader: &mut MazeFile<R>, _: &str) -> io::Result<Option<Vec<MazeEntry>>> {
        Ok(reader.next_maze()?.map(|entry| vec![entry]))
    }

    fn retain(entries: &mut Vec<MazeEntry>, mut keep: impl FnMut() -> bool) {
        entries.retain(|_| keep());
    }

    fn visit<T>(
        &self,
        (): &mut (),
        entries: &Vec<MazeEntry>,
        index: usize,
        visit: impl FnOnce(Entry<'_, Maze>) -> T,
    ) -> T {
        let MazeEntry { line, name, maze } = &entries[index];
        let (name, case) = (decode(name), maze.as_ref().map_err(|(line, fault)| (*line, fault)));
        visit(Entry { line: *line, id: Some(&*name).filter(|name| !name.is_empty()), case })
    }
}
