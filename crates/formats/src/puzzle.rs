//! What the readers and writers ask of a puzzle.

use fewest_space::Length;

use crate::text::{counted, grouped};
use std::borrow::Cow;
use std::io::{self, Read};
use std::num::NonZeroUsize;

use crate::picture::Palette;
use crate::picture::still::{Still, View};
use crate::{AnyCase, Fault, into_typed};

/// What a length counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// The moves.
    Moves,
    /// What they cost.
    Cost,
    /// Either, where the puzzle is not at hand.
    Unknown,
}

impl Measure {
    /// A length in words.
    pub fn of(self, length: Length) -> String {
        match self {
            Self::Moves => counted(length, "move"),
            Self::Cost => format!("a cost of {}", grouped(length)),
            Self::Unknown => format!("a length of {}", grouped(length)),
        }
    }
}

/// How a puzzle's cases and moves are written and drawn.
pub trait Spelling: Sync {
    /// A start, a goal and the rules.
    type Case: Send + Sync + 'static;
    /// One move.
    type Move: 'static;

    /// Appends the start, on one line.
    fn write_start(&self, case: &Self::Case, out: &mut Vec<u8>);

    /// Appends the goal, on one line.
    fn write_goal(&self, case: &Self::Case, out: &mut Vec<u8>);

    /// Appends a sequence of moves from the start, on one line.
    fn write_moves(&self, case: &Self::Case, moves: &[Self::Move], out: &mut Vec<u8>);

    /// The name of each of those moves.
    fn move_names(&self, case: &Self::Case, moves: &[Self::Move]) -> Vec<String> {
        let name = |step: &[Self::Move]| {
            let mut name = Vec::new();
            self.write_moves(case, step, &mut name);
            String::from_utf8(name).unwrap_or_default()
        };
        moves.chunks(1).map(name).collect()
    }

    /// What its lengths count.
    fn measure(&self) -> Measure {
        Measure::Moves
    }

    /// What the names of moves mean, where people often take them the other way.
    fn legend(&self) -> Option<&'static str> {
        None
    }

    /// A sentence to follow the proof that a case is unsolvable, where the rules leave out moves that were likely meant.
    fn unsolvable_advice(&self, _case: &Self::Case) -> Option<String> {
        None
    }

    /// The start and the goal for people, as whole lines.
    fn draw_case(&self, case: &Self::Case) -> String;

    /// Each position of a solution in turn, as whole lines.
    fn draw_steps(&self, case: &Self::Case, moves: &[Self::Move], palette: Palette) -> String;

    /// An SVG picture of a case and these moves.
    fn picture(&self, case: &Self::Case, moves: &[Self::Move], caption: &str) -> Result<String, Fault>;

    /// The start, for a page.
    fn still(&self, case: &Self::Case) -> Result<Still, Fault>;

    /// The case after the moves of these names, for a puzzle whose domain lists no children.
    fn own_view(&self, _case: &Self::Case, _played: &[String]) -> Option<Result<View, Fault>> {
        None
    }
}

/// Which `#` begins a comment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comments {
    /// The first.
    AtAnyHash,
    /// The first that is a word by itself, since positions may hold others.
    AtLoneHash,
}

impl Comments {
    /// A tidied line, less its comment and the spaces at its ends.
    pub fn strip(self, line: &str) -> &str {
        line[..self.find(line).unwrap_or(line.len())].trim_ascii()
    }

    pub(crate) fn find(self, line: &str) -> Option<usize> {
        let bytes = line.as_bytes();
        let is_edge = |place: usize| bytes.get(place).is_none_or(u8::is_ascii_whitespace);
        memchr::memchr_iter(b'#', bytes)
            .find(|&hash| self == Self::AtAnyHash || is_edge(hash.wrapping_sub(1)) && is_edge(hash + 1))
    }
}

/// How a puzzle's cases are read. All text has been through [`tidy`](crate::text::tidy).
pub trait Reading: Spelling + Sized {
    /// An arrangement of the pieces.
    type Position;

    /// The format of a puzzle whose cases do not fit on a line.
    const OWN_FORMAT: Option<OwnFormat<Self::Case>> = None;

    /// Whether two words on the command line are one start, and not a start and a goal.
    const WORDS_MAKE_ONE_START: bool = false;

    /// Where a comment begins.
    const COMMENTS: Comments = Comments::AtAnyHash;

    /// Whether [`Reading::case_in_lines`] is given an empty line for each gap between the others.
    const KEEPS_GAPS: bool = false;

    /// Whether [`Reading::case_in_lines`] is given the lines with their labels, such as `goal:`.
    const KEEPS_LABELS: bool = false;

    /// The start of a case.
    fn start_of(&self, case: Self::Case) -> Self::Position;

    /// Appends a position in a spelling that reads back as the same, whatever the flags.
    fn write_position(&self, position: &Self::Position, out: &mut Vec<u8>);

    /// Appends the goal that starts are generated for, or nothing if the rules say it.
    fn write_target(&self, goal: &Self::Position, out: &mut Vec<u8>) {
        self.write_position(goal, out);
    }

    /// The position that `text` spells or, without it, the one that the rules and the goal stand for.
    fn position(&self, text: Option<&str>) -> Result<Self::Position, Fault>;

    /// The start that a definition gives, as text.
    fn own_start(&self) -> Option<String> {
        None
    }

    /// A reader of the same cases that also takes a start alone, if this one does not.
    fn for_lone_starts(&self) -> Option<Self> {
        None
    }

    /// What starts are generated for, when the user draws their pieces.
    fn target_with_pieces(&self, _pieces: &str) -> Result<Self::Position, Fault> {
        Err(Fault::new("this puzzle takes its pieces from the goal; give that as --goal"))
    }

    /// A case from its parts.
    fn case(&self, start: &str, goal: Option<&str>) -> Result<Self::Case, Fault>;

    /// A case from a line that has no arrow, name or comment: a start, or two words.
    fn case_without_arrow(&self, text: &str) -> Result<Self::Case, Fault> {
        self.case(text, None)
    }

    /// For a puzzle whose positions hold colons: the name that a line begins with, which may be empty, and the
    /// case that follows it. Otherwise a name ends at the last colon.
    #[inline]
    fn name_and_case<'a>(&self, _line: &'a str) -> Option<Result<(&'a str, &'a str), Fault>> {
        None
    }

    /// The line that two words of a command line stand for, under [`Reading::WORDS_MAKE_ONE_START`].
    fn line_of_words(&self, first: &str, second: &str) -> Result<String, Fault> {
        Ok(format!("{first} {second}"))
    }

    /// A file in which each case is on one line, for a puzzle that also reads files where it is not.
    fn as_case_lines<'a>(&self, source: Source<'a>) -> Source<'a> {
        source
    }

    /// A line that is not from a file, less any comment in the puzzle's own style.
    fn without_own_comment<'a>(&self, line: &'a str) -> &'a str {
        line
    }

    /// A tidied line of a file that holds one case, less its comment and the spaces at its ends.
    fn row_without_comment<'a>(&self, line: &'a str) -> &'a str {
        Self::COMMENTS.strip(line)
    }

    /// Splits the running number of a published list from the start that follows it.
    fn running_number<'a>(&self, _start: &'a str) -> Option<(&'a str, &'a str)> {
        None
    }

    /// A fast path for the commonest raw lines. Where it gives a case, the full reader gives the same.
    fn plain_case(&self, _line: &[u8]) -> Option<Self::Case> {
        None
    }

    /// The same for the commonest cells. Where it gives a case, [`Reading::case`] gives the same for their text.
    fn plain_cells(&self, _: CellNumbers<'_>) -> Option<Self::Case> {
        None
    }

    /// A case that is spread over the lines of a file, none of them a comment or, but for gaps, empty.
    /// Tabs at their ends are kept.
    fn case_in_lines(&self, lines: &[&str]) -> Result<Self::Case, Fault> {
        crate::cases::read_line(self, &lines.join(" ")).case
    }

    /// Which of the lines that [`Reading::case_in_lines`] refused is to blame, if one is.
    fn line_at_fault(&self, _lines: &[&str]) -> Option<usize> {
        None
    }

    /// What the first lines of a file more likely mean than what they are read as. The file is then refused.
    fn doubt_about_lines(&self, _lines: &[&str]) -> Option<&'static str> {
        None
    }

    /// What a user may have meant instead of a case.
    #[inline(always)]
    fn doubt(&self, _case: &Self::Case, _is_unsolvable: bool) -> Option<&'static str> {
        None
    }

    /// Whether the rules give cases [`Reading::variants`].
    fn has_variants(&self) -> bool {
        false
    }

    /// The cases to search for this one, any of which will do. They are all written as it is.
    fn variants(&self, case: &Self::Case) -> Vec<Self::Case> {
        let _ = case;
        Vec::new()
    }

    /// How positions are written as the moves that lead to them, if they are.
    fn scrambling(&self) -> Option<Scrambling> {
        None
    }

    /// Plays `moves` by rules that share no code with the searches, and gives their length if they reach the goal.
    fn replay(&self, case: &Self::Case, moves: &str) -> Result<Length, Fault>;
}

/// How a puzzle's scrambles are made.
#[derive(Clone, Debug)]
pub struct Scrambling {
    /// Where they begin.
    pub solved: String,
    /// A position that needs fewer moves than this is too easy.
    pub least: Length,
    /// The moves that will do, where the fewest take too long to find.
    pub enough: Option<Length>,
}

/// A position as numbers.
#[derive(Clone, Copy, Debug)]
pub struct CellNumbers<'a> {
    /// Row after row.
    pub numbers: &'a [u16],
    /// How many stand in a row. A single row leaves the shape to the puzzle.
    pub columns: NonZeroUsize,
}

impl CellNumbers<'_> {
    /// The text that stands for them, such as `1 2/3 0`.
    pub fn spell(self) -> String {
        let mut text = String::new();
        for (place, &number) in self.numbers.iter().enumerate() {
            text.extend((place > 0).then(|| if place % self.columns == 0 { '/' } else { ' ' }));
            text += itoa::Buffer::new().format(number);
        }
        text
    }
}

/// Bytes to read.
pub type Source<'a> = Box<dyn Read + Send + 'a>;

/// Gives one entry after another, and then `None`.
pub type Entries<'a, C> = Box<dyn FnMut() -> io::Result<Option<Entry<C>>> + Send + 'a>;

/// A file format in which a case takes many lines.
pub struct OwnFormat<C> {
    /// What a case is called.
    pub noun: &'static str,
    /// Reads nothing yet. It is told the bytes that one case may take.
    pub open: for<'a> fn(Source<'a>, u64) -> Entries<'a, C>,
}

/// One case of a file that is read a case at a time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry<C> {
    /// The line on which it begins.
    pub line: u64,
    /// Its name as the file has it, or nothing.
    pub name: Vec<u8>,
    /// The case, or the line that spoils it and why.
    pub case: Result<C, (u64, Fault)>,
    /// The memory that the case owns.
    pub heap_bytes: usize,
}

impl<C> Entry<C> {
    /// A good case that is small and has no name.
    pub fn anonymous((line, case): (u64, C)) -> Self {
        Self { line, name: Vec::new(), case: Ok(case), heap_bytes: 0 }
    }

    /// The memory that the entry holds.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.name.len() + self.heap_bytes
    }
}

/// A case as it was read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Named<'a, C> {
    /// Its name, if it has one.
    pub id: Option<Cow<'a, str>>,
    /// The case, or why there is none.
    pub case: Result<C, Fault>,
}

impl<C> Named<'_, C> {
    /// A case without a name.
    #[inline]
    pub fn anonymous(case: Result<C, Fault>) -> Self {
        Self { id: None, case }
    }

    /// The same, free of the text that it was read from.
    pub fn into_owned(self) -> Named<'static, C> {
        Named { id: self.id.map(|id| Cow::Owned(id.into_owned())), case: self.case }
    }
}

impl<'a> Named<'a, AnyCase> {
    /// The same, with the case as its puzzle's own type.
    pub fn typed<C: 'static>(self) -> Named<'a, C> {
        Named { id: self.id, case: self.case.map(into_typed) }
    }
}

/// Text less the spaces and quotes round it, and the marks that keep a spreadsheet's cell text.
pub fn unquoted(text: &str) -> &str {
    let text = text.trim_ascii();
    text.strip_prefix("=\"").unwrap_or(text).trim_matches(['"', '\'', '`']).trim_ascii()
}

/// The two parts of a line that has exactly two: apart by tabs, else by spaces, else by a comma or semicolon.
pub fn two_parts(text: &str) -> Option<(&str, &str)> {
    const SEPARATORS: [&[char]; 4] = [&['\t'], &[' ', '\t'], &[';'], &[',']];
    let is_padding = |character| matches!(character, ' ' | '\t' | ',' | ';');
    SEPARATORS.into_iter().find_map(|separators| {
        let mut parts =
            text.split(separators).map(|part| part.trim_matches(is_padding)).filter(|part| !part.is_empty());
        let pair = (parts.next()?, parts.next()?);
        parts.next().is_none().then_some(pair)
    })
}
