//! All that a user can choose for a call, and which choices go together.

use std::collections::BTreeMap;

use fewest_engine::{Algorithm, Settings};
use fewest_formats::{Fault, fault};
use fewest_interface::{Failure, Result, Rules, Wishes};
use fewest_space::Detail;
use fewest_space::platform::HAS_FILES;

use super::{rule_flags, values};
use crate::Options;

/// What is asked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Question {
    /// A shortest solution of one case.
    #[default]
    Solve,
    /// All of them.
    Solutions,
    /// A shortest solution of each of many cases.
    Batch,
    /// Their lengths alone.
    Lengths,
    /// What one case would cost.
    Estimate,
    /// The positions at each distance.
    Explore,
    /// Seeded cases.
    Generate,
}

impl Question {
    /// The names of its options, the rules aside.
    fn options(self) -> Vec<&'static str> {
        const LIMITS: &[&str] = &["threads", "memory", "timeout"];
        const SEARCH: &[&str] = &[
            "max-length",
            "canonical",
            "quick",
            "within",
            "enough",
            "algorithm",
            "stats",
            "checkpoint-every",
        ];
        const RECORD: &[&str] = &["count", "hints", "part", "extra", "up-to-order"];
        match self {
            Self::Solve | Self::Solutions => [LIMITS, SEARCH, RECORD, &["checkpoint", "scratch"]].concat(),
            Self::Batch => [LIMITS, SEARCH, RECORD].concat(),
            Self::Lengths => [LIMITS, SEARCH].concat(),
            Self::Estimate => [LIMITS, &["max-length"]].concat(),
            Self::Explore => [LIMITS, &["max-length", "to-goal", "scratch", "part"]].concat(),
            Self::Generate => [
                LIMITS,
                &["count", "seed", "length", "unique", "distinct", "unsolvable", "scrambles", "up-to-order"],
            ]
            .concat(),
        }
    }
}

/// The options of a call. The command fills it from its flags, and a face with keywords by [`Request::set`].
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// What is asked.
    pub question: Question,
    /// The value of each rule flag that was given, `goal` included. That of a switch is empty.
    pub rules: BTreeMap<String, String>,
    /// The limits and the choices that the library has too.
    pub options: Options,
    /// How to search.
    pub algorithm: Algorithm,
    /// Whether records say what their searches cost.
    pub stats: bool,
    /// Whether positions are counted by the length of their shortest solution.
    pub to_goal: bool,
    /// Which cases to generate.
    pub wishes: Wishes,
}

impl Request {
    /// Sets an option or a rule by the name of its flag, without the dashes before it. A switch has no value.
    pub fn set(&mut self, name: &str, value: Option<&str>) -> Result<()> {
        let rule = rule_flags().find(|flag| flag.name == name);
        let known = self.question.options();
        if name != "goal" && rule.is_none() && !known.contains(&name) {
            let known = known.join(", --");
            return Err(Failure::usage(format_args!(
                "this call has no option --{name}; it takes --{known}, and the rules of its puzzle"
            )));
        }
        let is_switch = rule.is_some_and(|flag| flag.value.is_none());
        Ok(self.assign(name, value, is_switch).map_err(|fault| fault.within(format_args!("--{name}")))?)
    }

    fn assign(&mut self, name: &str, value: Option<&str>, is_switch_rule: bool) -> Result<(), Fault> {
        let text = || value.ok_or_else(|| fault!("a value is needed"));
        let switch = || value.map_or(Ok(true), |_| Err(fault!("a switch takes no value; turn it on or off")));
        let Self { options, wishes, .. } = self;
        match name {
            "threads" => options.threads = Some(values::threads(text()?)?),
            "memory" => options.memory = Some(values::memory(text()?)?),
            "timeout" => options.timeout = Some(values::time(text()?)?),
            "max-length" => options.max_length = Some(values::whole(text()?)?),
            "canonical" => options.canonical = switch()?,
            "quick" => options.quick = switch()?,
            "within" => options.within = Some(values::percent(text()?)?),
            "enough" => options.enough = Some(values::whole(text()?)?),
            "extra" => options.extra = Some(values::whole(text()?)?),
            "up-to-order" => options.up_to_order = switch()?,
            "scrambles" => wishes.scrambles = switch()?,
            "count" if self.question == Question::Generate => wishes.count = values::whole(text()?)?,
            "count" => options.count = switch()?,
            "hints" => options.hints = switch()?,
            "part" => options.part = Some(values::part(text()?)?),
            "scratch" => options.scratch = Some(text()?.into()),
            "checkpoint" => options.checkpoint = Some(text()?.into()),
            "checkpoint-every" => options.checkpoint_every = Some(values::time(text()?)?),
            "algorithm" => self.algorithm = values::algorithm(text()?)?,
            "stats" => self.stats = switch()?,
            "to-goal" => self.to_goal = switch()?,
            "seed" => wishes.seed = Some(values::whole(text()?)?),
            "length" => wishes.lengths = Some(values::lengths(text()?)?),
            "unique" => wishes.unique = switch()?,
            "distinct" => wishes.distinct = switch()?,
            "unsolvable" => wishes.unsolvable = switch()?,
            rule => {
                let value = if is_switch_rule { switch().map(|_| "") } else { text() }?;
                Rules::add(&mut self.rules, rule, value);
            }
        }
        Ok(())
    }

    /// Fails if options do not go together.
    pub(super) fn check(&self) -> Result<()> {
        let Self { options, wishes, .. } = self;
        let (quick, within) = (("quick", options.quick), ("within", options.within.is_some()));
        let enough = ("enough", options.enough.is_some());
        let has_scratch = options.scratch.is_some();
        let splits_tree = options.part.is_some() && !has_scratch;
        let exact = [
            ("canonical", options.canonical),
            ("count", options.count),
            ("hints", options.hints),
            ("all", self.question == Question::Solutions),
        ];
        // No option on the left goes with one on its right.
        let conflicts: [(&[_], &[_]); 6] = [
            (
                &[("scratch", has_scratch)],
                &[quick, within, enough, ("checkpoint", options.checkpoint.is_some())],
            ),
            (&[quick], &[within, enough]),
            (&[within], &[enough]),
            (&exact, &[quick, within, enough]),
            (&[("part", splits_tree)], &[&exact[..], &[quick, within, enough]].concat()),
            (
                &[("unsolvable", wishes.unsolvable)],
                &[
                    ("length", wishes.lengths.is_some()),
                    ("unique", wishes.unique),
                    ("scrambles", wishes.scrambles),
                ],
            ),
        ];
        let given = |options: &[(&'static str, bool)]| {
            options.iter().find(|(_, is_given)| *is_given).map(|&(name, _)| name)
        };
        if let Some((one, other)) = conflicts.iter().find_map(|(left, right)| given(left).zip(given(right))) {
            return Err(Failure::usage(format_args!("--{one} cannot be used with --{other}; leave one out")));
        }
        if splits_tree && self.question == Question::Explore {
            return Err(Failure::usage("--part divides a count only with --scratch"));
        } else if has_scratch
            && !(HAS_FILES
                && matches!(self.algorithm, Algorithm::Auto | Algorithm::Bfs | Algorithm::Bidirectional))
        {
            return Err(Failure::usage(
                "--scratch serves only breadth-first search, where there are files; leave out --algorithm",
            ));
        }
        let lists = options.count || self.question == Question::Solutions;
        if options.extra.is_some() && !lists {
            return Err(Failure::usage("--extra needs --count or --all"));
        } else if options.up_to_order && !lists && !wishes.unique {
            return Err(Failure::usage("--up-to-order needs --count, --all or --unique"));
        }
        if (splits_tree || options.checkpoint.is_some())
            && !matches!(self.algorithm, Algorithm::Auto | Algorithm::Ida)
        {
            return Err(Failure::usage("--part and --checkpoint serve only IDA*; leave out --algorithm"));
        }
        Ok(())
    }

    /// The settings of an engine that has the request's threads and memory, for a face to start.
    pub fn host_settings(&self) -> Settings {
        self.options.settings()
    }

    pub(super) fn apply(&self, settings: &mut Settings) {
        self.options.apply(settings);
        settings.algorithm = self.algorithm;
        if self.question == Question::Lengths {
            settings.detail = Detail::Length;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn request(question: Question, options: &[(&str, Option<&str>)]) -> Result<Request, String> {
        let mut request = Request { question, ..Request::default() };
        let filled = options.iter().try_for_each(|&(name, value)| request.set(name, value));
        filled.and_then(|()| request.check()).map(|()| request).map_err(|failure| failure.message)
    }

    #[test]
    fn no_option_is_taken_for_a_rule() {
        for question in [Question::Solve, Question::Generate] {
            for name in question.options() {
                let values = [None, Some("1"), Some("1G"), Some("1/2"), Some("ida")];
                let filled = values.into_iter().find_map(|value| {
                    let mut request = Request { question, ..Request::default() };
                    request.set(name, value).ok().map(|()| request)
                });
                assert!(filled.expect(name).rules.is_empty(), "{name}");
            }
        }
    }

    #[test]
    fn a_refusal_names_its_options() {
        let refusal = |question, options| request(question, options).unwrap_err();
        assert!(
            refusal(Question::Solutions, &[("quick", None)]).starts_with("--all cannot be used with --quick")
        );
        assert!(refusal(Question::Solve, &[("part", Some("1/2")), ("hints", None)]).contains("with --hints"));
        assert!(refusal(Question::Explore, &[("hints", None)]).contains("no option --hints"));
        assert!(refusal(Question::Solve, &[("count", Some("3"))]).contains("in --count, a switch"));
        assert!(refusal(Question::Generate, &[("count", None)]).contains("in --count, a value"));
    }
}
