//! What is wrong with a definition, and where.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use fewest_formats::Fault;
use fewest_formats::text::{printable, quoted};
use fewest_interface::{Failure, Place, located};

/// Some bytes of a definition's text.
pub(crate) type Span = Range<usize>;

/// A fault, and the bytes that it is about.
pub(crate) type Mistake = (Span, Fault);

/// Why a definition makes no puzzle.
#[derive(Debug)]
pub(crate) enum Refusal {
    Mistake(Mistake),
    /// The fault is in a value of `--set`.
    Setting(Fault),
    Memory,
}

impl From<Mistake> for Refusal {
    fn from(mistake: Mistake) -> Self {
        Self::Mistake(mistake)
    }
}

/// The line on which a span begins, from 1.
pub(crate) fn line_of(text: &str, span: &Span) -> u64 {
    1 + memchr::memchr_iter(b'\n', &text.as_bytes()[..span.start.min(text.len().saturating_sub(1))]).count()
        as u64
}

/// A failure that names the line, and shows it with carets under the place.
pub(crate) fn pointed(name: &str, text: &str, (span, fault): Mistake) -> Failure {
    const CONTEXT: usize = 100;
    let (number, start) =
        (line_of(text, &span), text.floor_char_boundary(span.start.min(text.len().saturating_sub(1))));
    let line_start = text[..start].rfind('\n').map_or(0, |end| end + 1);
    let line_end = text[start..].find('\n').map_or(text.len(), |end| start + end);
    let first = text.ceil_char_boundary(start.saturating_sub(CONTEXT).max(line_start));
    let last = text.floor_char_boundary((start + CONTEXT).min(line_end));
    let end = text.floor_char_boundary(span.end.clamp(start, last));
    let [before, marked, after] = [first..start, start..end, end..last]
        .map(|part| printable(&text[part].replace('\t', " ")).into_owned());
    let snippet = Snippet::source(format!("{before}{marked}{after}"))
        .line_start(number as usize)
        .annotation(AnnotationKind::Primary.span(before.len()..before.len() + marked.len()));
    let drawn = Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)]);
    let lines: Vec<&str> = drawn.lines().filter(|line| line.trim() != "|").collect();
    let column = |byte: usize| text[line_start..byte].chars().count();
    let place = Some(Place { line: number, columns: Some(column(start)..column(end)) });
    Failure { excerpt: Some(lines.join("\n").into()), place, ..Failure::usage(located(name, number, fault)) }
}

/// A fault about a name that is not among `known`, with the nearest that is.
pub(crate) fn with_nearest<'a>(fault: Fault, name: &str, known: impl IntoIterator<Item = &'a str>) -> Fault {
    const LONGEST: usize = 64;
    let distance = |other: &str| strsim::osa_distance(&name.to_lowercase(), &other.to_lowercase());
    let near = known
        .into_iter()
        .filter(|other| name.len().max(other.len()) <= LONGEST)
        .map(|other| (distance(other), other));
    match near
        .min_by_key(|&(distance, _)| distance)
        .filter(|&(distance, _)| distance <= name.chars().count().div_ceil(3))
    {
        Some((_, nearest)) => fault.fix(format_args!("did you mean {}?", quoted(nearest))),
        None => fault,
    }
}
