//! Reads a case under each goal.

use std::any::Any;

use fewest_formats::picture::Palette;
use fewest_formats::picture::still::{Still, View};
use fewest_formats::{AnyCase, AnyText, Comments, Entries, Fault, Measure, Scrambling, Source};
use fewest_space::Length;

use super::{Alternative, Alternatives, listed};

impl Alternatives {
    /// A case that brings its own goal is the same under each, and is kept once.
    fn read(&self, read: impl Fn(&dyn AnyText) -> Result<AnyCase, Fault>) -> Result<AnyCase, Fault> {
        let (mut all, mut seen) = (Vec::new(), Vec::new());
        for puzzle in &self.0 {
            let (text, case) = (puzzle.text(), read(puzzle.text())?);
            let spelled = text.spell(&*case);
            if !seen.contains(&spelled) {
                let cases = if text.has_variants() { text.variants(&*case) } else { vec![case] };
                let goal = seen.len();
                all.extend(cases.into_iter().map(|case| Alternative {
                    puzzle: puzzle.clone(),
                    case: case.into(),
                    goal,
                }));
                seen.push(spelled);
            }
        }
        Ok(Box::new(all))
    }
}

/// Methods that take no case are those of the first puzzle, and the others those of the case's first alternative.
macro_rules! as_first {
    ($(fn $name:ident$(<$life:lifetime>)?($($argument:ident: $kind:ty),*) -> $result:ty;)*) => {$(
        fn $name$(<$life>)?(&self, $($argument: $kind),*) -> $result {
            self.0[0].text().$name($($argument),*)
        }
    )*};
    (cases $(fn $name:ident($($argument:ident: $kind:ty),*) -> $result:ty;)*) => {$(
        fn $name(&self, case: &dyn Any, $($argument: $kind),*) -> $result {
            let Alternative { puzzle, case, .. } = &listed(case)[0];
            puzzle.text().$name(&**case, $($argument),*)
        }
    )*};
}

impl AnyText for Alternatives {
    as_first! {
        fn comments() -> Comments;
        fn words_make_one_start() -> bool;
        fn keeps_gaps() -> bool;
        fn keeps_labels() -> bool;
        fn own_noun() -> Option<&'static str>;
        fn own_start() -> Option<String>;
        fn name_and_case<'a>(line: &'a str) -> Option<Result<(&'a str, &'a str), Fault>>;
        fn line_of_words(first: &str, second: &str) -> Result<String, Fault>;
        fn as_case_lines<'a>(source: Source<'a>) -> Source<'a>;
        fn without_own_comment<'a>(line: &'a str) -> &'a str;
        fn row_without_comment<'a>(line: &'a str) -> &'a str;
        fn running_number<'a>(start: &'a str) -> Option<(&'a str, &'a str)>;
        fn line_at_fault(lines: &[&str]) -> Option<usize>;
        fn doubt_about_lines(lines: &[&str]) -> Option<&'static str>;
        fn measure() -> Measure;
        fn legend() -> Option<&'static str>;
        fn has_variants() -> bool;
        fn scrambling() -> Option<Scrambling>;
    }

    as_first! { cases
        fn doubt(is_unsolvable: bool) -> Option<&'static str>;
        fn write_start(out: &mut Vec<u8>) -> ();
        fn write_goal(out: &mut Vec<u8>) -> ();
        fn write_moves(moves: &dyn Any, out: &mut Vec<u8>) -> ();
        fn move_names(moves: &dyn Any) -> Vec<String>;
        fn variants() -> Vec<AnyCase>;
        fn unsolvable_advice() -> Option<String>;
                fn still() -> Result<Still, Fault>;
        fn own_view(played: &[String]) -> Option<Result<View, Fault>>;
        fn draw_case() -> String;
        fn draw_steps(moves: &dyn Any, drawn: usize, palette: Palette) -> String;
        fn picture(moves: Option<&dyn Any>, drawn: usize, caption: &str) -> Result<String, Fault>;
    }

    /// A puzzle whose cases take many lines has no goal to repeat.
    fn own_entries<'a>(&self, source: Source<'a>, _: u64) -> Result<Entries<'a, AnyCase>, Source<'a>> {
        Err(source)
    }

    /// Each start has goals.
    fn for_lone_starts(&self) -> Option<Box<dyn AnyText + '_>> {
        None
    }

    fn case(&self, start: &str, goal: Option<&str>) -> Result<AnyCase, Fault> {
        self.read(|text| text.case(start, goal))
    }

    fn case_without_arrow(&self, line: &str) -> Result<AnyCase, Fault> {
        self.read(|text| text.case_without_arrow(line))
    }

    fn case_in_lines(&self, lines: &[&str]) -> Result<AnyCase, Fault> {
        self.read(|text| text.case_in_lines(lines))
    }

    fn replay(&self, case: &dyn Any, moves: &str) -> Result<Length, Fault> {
        let replay = |Alternative { puzzle, case, .. }: &Alternative| puzzle.text().replay(&**case, moves);
        listed(case)[1..]
            .iter()
            .fold(replay(&listed(case)[0]), |result, other| result.or_else(|_| replay(other)))
    }
}
