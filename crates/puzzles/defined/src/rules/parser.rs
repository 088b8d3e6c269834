//! From tokens to trees, by precedence climbing.

use fewest_formats::text::{counted, quoted};
use fewest_formats::{Fault, fault};
use fewest_program::Binary;

use super::syntax::{
    Assignment, Clause, Comparison, Comprehension, DEEPEST, Expression, FUNCTIONS, Form, Loop, METHODS,
    Signature,
};
use super::tokens::{Quoted, Token, tokens};
use crate::mistake::{Mistake, Span, with_nearest};

type Parsed<T = Expression> = Result<T, Mistake>;

/// From the loosest to the tightest.
const ARITHMETIC: [&[(&str, Binary)]; 7] = [
    &[("|", Binary::Or)],
    &[("^", Binary::Xor)],
    &[("&", Binary::And)],
    &[("<<", Binary::ShiftLeft), (">>", Binary::ShiftRight)],
    &[("+", Binary::Add), ("-", Binary::Subtract)],
    &[("*", Binary::Multiply), ("//", Binary::FloorDivide), ("%", Binary::Modulo)],
    &[("**", Binary::Power)],
];

const COMPARISONS: [(&str, Comparison); 7] = [
    ("==", Comparison::Equal),
    ("!=", Comparison::Unequal),
    ("<", Comparison::Less),
    ("<=", Comparison::AtMost),
    (">", Comparison::Greater),
    (">=", Comparison::AtLeast),
    ("in", Comparison::In),
];

const KEYWORDS: [&str; 22] = [
    "and", "or", "not", "in", "if", "else", "for", "elif", "is", "lambda", "import", "from", "def", "class",
    "while", "return", "pass", "del", "with", "as", "None", "assert",
];

/// What people write for something else.
const ADVICE: [(&[&str], &str); 8] = [
    (&["/", "/="], "whole numbers are divided by //"),
    (&["&&"], "write `and`"),
    (&["||"], "write `or`"),
    (&["!"], "write `not`"),
    (&["=", "is"], "values are compared by =="),
    (&["{"], "write a list in [ ], or a table under [constants]"),
    (&["if", "?"], "a choice is written `a if condition else b`"),
    (&["for", "while"], "a loop belongs in a comprehension, or in a move's `for`"),
];

struct Parser {
    /// The next is the last.
    tokens: Vec<(Token, Span)>,
    /// Where the last that was taken ends.
    end: usize,
    depth: usize,
}

/// An expression, which may run over several lines.
pub(super) fn expression(source: Quoted<'_>) -> Parsed {
    Parser::new(source, false)?.whole(Parser::bare_list)
}

/// `TARGET in ITEMS`.
pub(super) fn one_loop(source: Quoted<'_>) -> Parsed<Loop> {
    Parser::new(source, false)?.whole(|parser| parser.one_loop(Parser::bare_list))
}

/// Assignments apart by `;` or line ends.
pub(super) fn assignments(source: Quoted<'_>) -> Parsed<Vec<Assignment>> {
    let (mut parser, mut all) = (Parser::new(source, true)?, Vec::new());
    while *parser.next() != Token::End {
        if !parser.is_at_end() {
            all.push(parser.assignment()?);
        }
        if !parser.is_at_end() {
            return Err(parser.unexpected("the end of the assignment"));
        }
        parser.advance();
    }
    Ok(all)
}

impl Parser {
    fn new(source: Quoted<'_>, keeps_breaks: bool) -> Parsed<Self> {
        let tokens =
            tokens(source)?.into_iter().rev().filter(|(token, _)| keeps_breaks || *token != Token::Break);
        Ok(Self { tokens: tokens.collect(), end: source.start, depth: 0 })
    }

    fn whole<T>(mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let whole = parse(&mut self)?;
        if *self.next() == Token::End { Ok(whole) } else { Err(self.unexpected("an operator or the end")) }
    }

    fn next(&self) -> &Token {
        &self.tokens[self.tokens.len() - 1].0
    }

    fn span(&self) -> Span {
        self.tokens[self.tokens.len() - 1].1.clone()
    }

    fn advance(&mut self) {
        self.end = self.span().end;
        self.tokens.truncate(self.tokens.len().max(2) - 1);
    }

    /// The next mark or word.
    fn spelled(&self) -> Option<&str> {
        match self.next() {
            Token::Mark(mark) => Some(mark),
            Token::Word(word) => Some(word),
            _ => None,
        }
    }

    fn is_at(&self, spellings: &[&str]) -> bool {
        self.spelled().is_some_and(|spelled| spellings.contains(&spelled))
    }

    fn is_at_end(&self) -> bool {
        matches!(self.next(), Token::Break | Token::End | Token::Mark(";"))
    }

    fn takes(&mut self, spelling: &str) -> bool {
        self.is_at(&[spelling]).then(|| self.advance()).is_some()
    }

    fn takes_one_of<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        choices.iter().find(|(spelling, _)| self.takes(spelling)).map(|&(_, meaning)| meaning)
    }

    fn expect(&mut self, spelling: &str) -> Parsed<()> {
        if self.takes(spelling) { Ok(()) } else { Err(self.unexpected(&format!("`{spelling}`"))) }
    }

    fn unexpected(&self, wanted: &str) -> Mistake {
        let fault = match (self.next(), self.spelled()) {
            (Token::End | Token::Break, _) => fault!("{wanted} is missing here"),
            (_, None) => fault!("{wanted} should stand here"),
            (_, Some(found)) => fault!("{wanted} should stand here, not {}", quoted(found)),
        };
        let advice = ADVICE.iter().find(|(spellings, _)| self.is_at(spellings));
        (self.span(), advice.into_iter().fold(fault, |fault, (_, advice)| fault.fix(advice)))
    }

    fn made(&self, start: usize, form: Form) -> Expression {
        Expression { span: start..self.end, form }
    }

    fn deepen(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > DEEPEST {
            Err((self.span(), fault!("this is nested more than {DEEPEST} deep")))
        } else {
            Ok(())
        }
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let depth = self.depth;
        let parsed = self.deepen().and_then(|()| parse(self));
        self.depth = depth;
        parsed
    }

    fn assignment(&mut self) -> Parsed<Assignment> {
        let mut targets = vec![self.bare_list()?];
        let mut operations = ARITHMETIC.into_iter().flatten();
        if let Some(&(_, operation)) = operations.find(|(mark, _)| self.takes(&format!("{mark}="))) {
            let form = Form::Arithmetic(Box::new(targets[0].clone()), vec![(operation, self.bare_list()?)]);
            if matches!(targets[0].form, Form::List(_)) {
                return Err((
                    targets[0].span.clone(),
                    fault!("only `=` can assign to several places at once"),
                ));
            }
            return Ok(Assignment { value: self.made(targets[0].span.start, form), targets });
        }
        if !self.takes("=") {
            return Err((
                targets[0].span.clone(),
                fault!("this is no assignment; write one such as `a[i] = 0` or `n += 1`"),
            ));
        }
        loop {
            match (self.bare_list()?, self.takes("=")) {
                (target, true) => targets.push(target),
                (value, false) => return Ok(Assignment { targets, value }),
            }
        }
    }

    /// One expression, or a list of them apart by commas.
    fn bare_list(&mut self) -> Parsed {
        self.listed(Self::choice)
    }

    fn listed(&mut self, item: fn(&mut Self) -> Parsed) -> Parsed {
        let first = item(self)?;
        if !self.is_at(&[","]) {
            return Ok(first);
        }
        let start = first.span.start;
        self.rest_of_list(first, item).map(|items| self.made(start, Form::List(items)))
    }

    fn rest_of_list(&mut self, first: Expression, item: fn(&mut Self) -> Parsed) -> Parsed<Vec<Expression>> {
        let mut items = vec![first];
        while self.takes(",") && !self.is_at_end() && !self.is_at(&[")", "]", "=", "in"]) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn choice(&mut self) -> Parsed {
        self.nested(|parser| {
            let first = parser.either()?;
            if !parser.takes("if") {
                return Ok(first);
            }
            let (start, condition) = (first.span.start, parser.either()?);
            parser.expect("else")?;
            let form = Form::If(Box::new([condition, first, parser.choice()?]));
            Ok(parser.made(start, form))
        })
    }

    fn either(&mut self) -> Parsed {
        self.joined("or", Form::Or, |parser| parser.joined("and", Form::And, Self::negation))
    }

    fn joined(
        &mut self,
        word: &str,
        form: fn(Vec<Expression>) -> Form,
        item: fn(&mut Self) -> Parsed,
    ) -> Parsed {
        let mut items = vec![item(self)?];
        while self.takes(word) {
            items.push(item(self)?);
        }
        Ok(if items.len() == 1 { items.remove(0) } else { self.made(items[0].span.start, form(items)) })
    }

    fn negation(&mut self) -> Parsed {
        let start = self.span().start;
        if self.takes("not") {
            return self.nested(Self::negation).map(|operand| self.made(start, Form::Not(Box::new(operand))));
        }
        let (first, mut rest) = (self.arithmetic(0)?, Vec::new());
        loop {
            let comparison = match self.takes_one_of(&COMPARISONS) {
                Some(comparison) => comparison,
                None if self.takes("not") => self.expect("in").map(|()| Comparison::NotIn)?,
                None if rest.is_empty() => return Ok(first),
                None => return Ok(self.made(start, Form::Comparisons(Box::new(first), rest))),
            };
            rest.push((comparison, self.arithmetic(0)?));
        }
    }

    fn arithmetic(&mut self, level: usize) -> Parsed {
        let (start, is_power) = (self.span().start, level + 1 == ARITHMETIC.len());
        if is_power && let Some(is_negative) = self.takes_one_of(&[("-", true), ("+", false)]) {
            let operand = self.nested(|parser| parser.arithmetic(level))?;
            return Ok(if is_negative {
                self.made(start, Form::Negative(Box::new(operand)))
            } else {
                operand
            });
        }
        let (first, mut rest) =
            (if is_power { self.nested(Self::postfixed) } else { self.arithmetic(level + 1) }?, Vec::new());
        while let Some(operation) = self.takes_one_of(ARITHMETIC[level]) {
            // A power binds from the right.
            rest.push((
                operation,
                if is_power {
                    self.nested(|parser| parser.arithmetic(level))
                } else {
                    self.arithmetic(level + 1)
                }?,
            ));
        }
        Ok(if rest.is_empty() { first } else { self.made(start, Form::Arithmetic(Box::new(first), rest)) })
    }

    fn postfixed(&mut self) -> Parsed {
        // An atom is no deeper than the expression that it stands in.
        self.depth -= 1;
        let mut value = self.atom()?;
        loop {
            let start = value.span.start;
            let form = match (&value.form, self.takes_one_of(&[("[", '['), (".", '.'), ("(", '(')])) {
                (_, None) => return Ok(value),
                (_, Some('[')) => self.subscript(value)?,
                (_, Some('.')) => {
                    let (span, name) = (self.span(), self.spelled().unwrap_or_default().to_owned());
                    let signature = known(&name, "method", &METHODS).map_err(|fault| (span, fault))?;
                    self.advance();
                    self.expect("(")?;
                    self.call(start, signature, vec![value])?
                }
                (Form::Name(name), _) => {
                    let signature =
                        known(name, "function", &FUNCTIONS).map_err(|fault| (value.span.clone(), fault))?;
                    self.call(start, signature, Vec::new())?
                }
                _ => {
                    return Err((
                        value.span,
                        fault!("this is no function; is an operator missing after it?"),
                    ));
                }
            };
            value = self.made(start, form);
            self.deepen()?;
        }
    }

    fn call(
        &mut self,
        start: usize,
        (name, function, fewest, most): Signature,
        mut arguments: Vec<Expression>,
    ) -> Parsed<Form> {
        let given = match self.is_at(&[")"]) {
            true => Vec::new(),
            false => match self.choice()? {
                item if self.is_at(&["for"]) => vec![self.comprehension(item, true)?],
                first => self.rest_of_list(first, Self::choice)?,
            },
        };
        if self.is_at(&["="]) {
            return Err((self.span(), fault!("`{name}` takes no argument by name")));
        }
        self.expect(")")?;
        if !(fewest..=most).contains(&given.len()) {
            let limit =
                if given.len() < fewest { format!("at least {fewest}") } else { format!("at most {most}") };
            return Err((
                start..self.end,
                fault!("`{name}` is given {}, but takes {limit}", counted(given.len(), "argument")),
            ));
        }
        arguments.extend(given);
        Ok(Form::Call(function, arguments))
    }

    fn subscript(&mut self, list: Expression) -> Parsed<Form> {
        let (mut bounds, mut count) = ([None, None, None], 0);
        while count < 3 && (count == 0 || self.takes(":")) {
            bounds[count] = (!self.is_at(&[":", "]"])).then(|| self.choice()).transpose()?;
            count += 1;
        }
        if self.is_at(&[","]) {
            return Err((
                self.span(),
                fault!("a table's cell is written with two pairs of brackets, as in a[y][x]"),
            ));
        }
        let is_negative = |bound: &&Expression| matches!(&bound.form, Form::Negative(of) if matches!(of.form, Form::Number(1..)));
        if let Some(bound) = bounds[..2].iter().flatten().find(is_negative) {
            let fault = fault!("a negative index is outside its list, and never counts from the end");
            return Err((bound.span.clone(), fault.fix("write len(a) - 1 for the last")));
        }
        let form = match (count, bounds) {
            (1, [Some(index), ..]) => Form::Index(Box::new(list), Box::new(index)),
            (1, _) => return Err(self.unexpected("an index")),
            (_, bounds) => Form::Slice(Box::new(list), Box::new(bounds)),
        };
        self.expect("]").map(|()| form)
    }

    fn atom(&mut self) -> Parsed {
        let start = self.span().start;
        let form = match self.next().clone() {
            Token::Number(number) => Form::Number(number),
            Token::Text(text) => Form::Text(text),
            Token::Word(word) if ["True", "False"].contains(&&*word) => {
                Form::Number((&*word == "True").into())
            }
            Token::Word(word) if !KEYWORDS.contains(&&*word) => Form::Name(word),
            Token::Mark(opening @ ("(" | "[")) => {
                self.advance();
                let closing = if opening == "(" { ")" } else { "]" };
                let form = self.bracketed(closing)?;
                return self.expect(closing).map(|()| self.made(start, form));
            }
            _ => return Err(self.unexpected("a value")),
        };
        self.advance();
        Ok(self.made(start, form))
    }

    fn bracketed(&mut self, closing: &str) -> Parsed<Form> {
        if self.is_at(&[closing]) {
            return Ok(Form::List(Vec::new()));
        }
        match self.choice()? {
            item if self.is_at(&["for"]) => Ok(self.comprehension(item, closing == ")")?.form),
            only if closing == ")" && !self.is_at(&[","]) => Ok(only.form),
            first => self.rest_of_list(first, Self::choice).map(Form::List),
        }
    }

    fn comprehension(&mut self, item: Expression, is_lazy: bool) -> Parsed {
        self.nested(|parser| {
            let (start, mut clauses) = (item.span.start, Vec::new());
            while let Some(is_loop) = parser.takes_one_of(&[("for", true), ("if", false)]) {
                parser.deepen()?;
                clauses.push(if is_loop {
                    Clause::For(parser.one_loop(Self::either)?)
                } else {
                    Clause::If(parser.either()?)
                });
            }
            Ok(parser.made(start, Form::Comprehension(Box::new(Comprehension { item, clauses, is_lazy }))))
        })
    }

    fn one_loop(&mut self, items: fn(&mut Self) -> Parsed) -> Parsed<Loop> {
        let target = self.listed(Self::atom)?;
        self.expect("in")?;
        Ok(Loop { target, items: items(self)? })
    }
}

fn known(name: &str, kind: &str, all: &[Signature]) -> Result<Signature, Fault> {
    all.iter().copied().find(|signature| signature.0 == name).ok_or_else(|| {
        let names = Vec::from_iter(all.iter().map(|signature| signature.0));
        with_nearest(fault!("there is no {kind} {}, only {}", quoted(name), names.join(" ")), name, names)
    })
}
