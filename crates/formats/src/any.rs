//! A puzzle's text without its types, so that readers and writers are compiled once for all puzzles.

use std::any::Any;

use fewest_space::Length;

use crate::picture::Palette;
use crate::picture::still::{Still, View};
use crate::{Comments, Entries, Entry, Fault, Measure, Reading, Scrambling, Source, Spelling};

/// A case of whichever puzzle read it.
pub type AnyCase = Box<dyn Any + Send + Sync>;

/// Why no cast fails.
const OWN: &str = "a puzzle is given only what it has made";

/// A case or an answer as the type that its puzzle made it in.
pub fn typed<T: Any>(any: &dyn Any) -> &T {
    any.downcast_ref().expect(OWN)
}

/// The same for a case that is owned.
pub fn into_typed<C: Any>(case: AnyCase) -> C {
    *case.downcast().expect(OWN)
}

/// The methods and constants of [`Reading`] and [`Spelling`], which say what each means. A `case`
/// is one that this puzzle has read, and `moves` are a `Vec` of its moves, of which the first `drawn` are drawn.
#[expect(missing_docs, reason = "they stand with the typed methods")]
pub trait AnyText: Sync {
    fn comments(&self) -> Comments;
    fn words_make_one_start(&self) -> bool;
    fn keeps_gaps(&self) -> bool;
    fn keeps_labels(&self) -> bool;
    /// What a case is called, if it takes many lines.
    fn own_noun(&self) -> Option<&'static str>;
    /// The cases of a file in such a format, or the file back if the puzzle has none.
    fn own_entries<'a>(&self, source: Source<'a>, memory: u64) -> Result<Entries<'a, AnyCase>, Source<'a>>;
    fn own_start(&self) -> Option<String>;
    fn for_lone_starts(&self) -> Option<Box<dyn AnyText + '_>>;
    fn case(&self, start: &str, goal: Option<&str>) -> Result<AnyCase, Fault>;
    fn case_without_arrow(&self, text: &str) -> Result<AnyCase, Fault>;
    fn case_in_lines(&self, lines: &[&str]) -> Result<AnyCase, Fault>;
    fn name_and_case<'a>(&self, line: &'a str) -> Option<Result<(&'a str, &'a str), Fault>>;
    fn line_of_words(&self, first: &str, second: &str) -> Result<String, Fault>;
    fn as_case_lines<'a>(&self, source: Source<'a>) -> Source<'a>;
    fn without_own_comment<'a>(&self, line: &'a str) -> &'a str;
    fn row_without_comment<'a>(&self, line: &'a str) -> &'a str;
    fn running_number<'a>(&self, start: &'a str) -> Option<(&'a str, &'a str)>;
    fn line_at_fault(&self, lines: &[&str]) -> Option<usize>;
    fn doubt_about_lines(&self, lines: &[&str]) -> Option<&'static str>;
    fn doubt(&self, case: &dyn Any, is_unsolvable: bool) -> Option<&'static str>;
    fn replay(&self, case: &dyn Any, moves: &str) -> Result<Length, Fault>;
    fn write_start(&self, case: &dyn Any, out: &mut Vec<u8>);
    fn write_goal(&self, case: &dyn Any, out: &mut Vec<u8>);
    fn write_moves(&self, case: &dyn Any, moves: &dyn Any, out: &mut Vec<u8>);
    fn move_names(&self, case: &dyn Any, moves: &dyn Any) -> Vec<String>;
    fn measure(&self) -> Measure;
    fn has_variants(&self) -> bool;
    fn variants(&self, case: &dyn Any) -> Vec<AnyCase>;
    fn scrambling(&self) -> Option<Scrambling>;
    fn legend(&self) -> Option<&'static str>;
    fn unsolvable_advice(&self, case: &dyn Any) -> Option<String>;
    fn still(&self, case: &dyn Any) -> Result<Still, Fault>;
    fn own_view(&self, case: &dyn Any, played: &[String]) -> Option<Result<View, Fault>>;
    fn draw_case(&self, case: &dyn Any) -> String;
    fn draw_steps(&self, case: &dyn Any, moves: &dyn Any, drawn: usize, palette: Palette) -> String;
    fn picture(
        &self,
        case: &dyn Any,
        moves: Option<&dyn Any>,
        drawn: usize,
        caption: &str,
    ) -> Result<String, Fault>;
}

impl dyn AnyText + '_ {
    /// A case as `START -> GOAL`.
    pub fn spell(&self, case: &dyn Any) -> String {
        let mut text = Vec::new();
        self.write_start(case, &mut text);
        text.extend(b" -> ");
        self.write_goal(case, &mut text);
        String::from_utf8_lossy(&text).into_owned()
    }
}

impl<P: Reading> AnyText for P {
    fn comments(&self) -> Comments {
        P::COMMENTS
    }

    fn words_make_one_start(&self) -> bool {
        P::WORDS_MAKE_ONE_START
    }

    fn keeps_gaps(&self) -> bool {
        P::KEEPS_GAPS
    }

    fn keeps_labels(&self) -> bool {
        P::KEEPS_LABELS
    }

    fn own_noun(&self) -> Option<&'static str> {
        Some(P::OWN_FORMAT?.noun)
    }

    fn own_entries<'a>(&self, source: Source<'a>, memory: u64) -> Result<Entries<'a, AnyCase>, Source<'a>> {
        let Some(format) = P::OWN_FORMAT else { return Err(source) };
        let mut next = (format.open)(source, memory);
        Ok(Box::new(move || {
            let Some(Entry { line, name, case, heap_bytes }) = next()? else { return Ok(None) };
            let heap_bytes = heap_bytes + size_of::<P::Case>();
            Ok(Some(Entry { line, name, case: case.map(boxed), heap_bytes }))
        }))
    }

    fn own_start(&self) -> Option<String> {
        Reading::own_start(self)
    }

    fn for_lone_starts(&self) -> Option<Box<dyn AnyText + '_>> {
        Some(Box::new(Reading::for_lone_starts(self)?))
    }

    fn case(&self, start: &str, goal: Option<&str>) -> Result<AnyCase, Fault> {
        Reading::case(self, start, goal).map(boxed)
    }

    fn case_without_arrow(&self, text: &str) -> Result<AnyCase, Fault> {
        Reading::case_without_arrow(self, text).map(boxed)
    }

    fn case_in_lines(&self, lines: &[&str]) -> Result<AnyCase, Fault> {
        Reading::case_in_lines(self, lines).map(boxed)
    }

    fn name_and_case<'a>(&self, line: &'a str) -> Option<Result<(&'a str, &'a str), Fault>> {
        Reading::name_and_case(self, line)
    }

    fn line_of_words(&self, first: &str, second: &str) -> Result<String, Fault> {
        Reading::line_of_words(self, first, second)
    }

    fn as_case_lines<'a>(&self, source: Source<'a>) -> Source<'a> {
        Reading::as_case_lines(self, source)
    }

    fn without_own_comment<'a>(&self, line: &'a str) -> &'a str {
        Reading::without_own_comment(self, line)
    }

    fn row_without_comment<'a>(&self, line: &'a str) -> &'a str {
        Reading::row_without_comment(self, line)
    }

    fn running_number<'a>(&self, start: &'a str) -> Option<(&'a str, &'a str)> {
        Reading::running_number(self, start)
    }

    fn line_at_fault(&self, lines: &[&str]) -> Option<usize> {
        Reading::line_at_fault(self, lines)
    }

    fn doubt_about_lines(&self, lines: &[&str]) -> Option<&'static str> {
        Reading::doubt_about_lines(self, lines)
    }

    fn doubt(&self, case: &dyn Any, is_unsolvable: bool) -> Option<&'static str> {
        Reading::doubt(self, typed(case), is_unsolvable)
    }

    fn replay(&self, case: &dyn Any, moves: &str) -> Result<Length, Fault> {
        Reading::replay(self, typed(case), moves)
    }

    fn write_start(&self, case: &dyn Any, out: &mut Vec<u8>) {
        Spelling::write_start(self, typed(case), out);
    }

    fn write_goal(&self, case: &dyn Any, out: &mut Vec<u8>) {
        Spelling::write_goal(self, typed(case), out);
    }

    fn write_moves(&self, case: &dyn Any, moves: &dyn Any, out: &mut Vec<u8>) {
        Spelling::write_moves(self, typed(case), typed::<Vec<_>>(moves), out);
    }

    fn move_names(&self, case: &dyn Any, moves: &dyn Any) -> Vec<String> {
        Spelling::move_names(self, typed(case), typed::<Vec<_>>(moves))
    }

    fn has_variants(&self) -> bool {
        Reading::has_variants(self)
    }

    fn variants(&self, case: &dyn Any) -> Vec<AnyCase> {
        Reading::variants(self, typed(case)).into_iter().map(boxed).collect()
    }

    fn scrambling(&self) -> Option<Scrambling> {
        Reading::scrambling(self)
    }

    fn measure(&self) -> Measure {
        Spelling::measure(self)
    }

    fn legend(&self) -> Option<&'static str> {
        Spelling::legend(self)
    }

    fn unsolvable_advice(&self, case: &dyn Any) -> Option<String> {
        Spelling::unsolvable_advice(self, typed(case))
    }

    fn still(&self, case: &dyn Any) -> Result<Still, Fault> {
        Spelling::still(self, typed(case))
    }

    fn own_view(&self, case: &dyn Any, played: &[String]) -> Option<Result<View, Fault>> {
        Spelling::own_view(self, typed(case), played)
    }

    fn draw_case(&self, case: &dyn Any) -> String {
        Spelling::draw_case(self, typed(case))
    }

    fn draw_steps(&self, case: &dyn Any, moves: &dyn Any, drawn: usize, palette: Palette) -> String {
        Spelling::draw_steps(self, typed(case), &typed::<Vec<_>>(moves)[..drawn], palette)
    }

    fn picture(
        &self,
        case: &dyn Any,
        moves: Option<&dyn Any>,
        drawn: usize,
        caption: &str,
    ) -> Result<String, Fault> {
        let moves = moves.map_or(&[][..], |moves| &typed::<Vec<_>>(moves)[..drawn]);
        Spelling::picture(self, typed(case), moves, caption)
    }
}

fn boxed(case: impl Any + Send + Sync) -> AnyCase {
    Box::new(case)
}
