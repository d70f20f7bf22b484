//! Makes tests of Gherkin scenarios and step definitions, as playwright-bdd does.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::run::Run;
use super::{State, Test, Unknown};
use crate::resolve::Modifiers;
use crate::trace::documents::{Plan, Scenario, Step};
use crate::trace::values::words::HOLE;
use crate::trace::values::{Moment, Stance, Value};

pub struct Definition {
    source: String,
    flags: String,
    regex: OnceLock<Option<regress::Regex>>,
    /// A word that every step which it matches holds, if one is known.
    word: Option<String>,
    run: Run,
}

impl Definition {
    pub fn of_regex(source: &str, flags: &str, run: Run) -> Option<Self> {
        let is_plain = |word: &&str| word.bytes().all(|it| it.is_ascii_alphabetic()) && !word.is_empty();
        let start = source.split(['(', '[']).next().filter(|_| !flags.contains('i') && !source.contains('|'));
        let inner = start.map(|it| it.split(' ').skip(1).collect::<Vec<_>>()).unwrap_or_default();
        let word = inner.into_iter().rev().skip(1).filter(is_plain).max_by_key(|it| it.len()).map(str::to_owned);
        Some(Self { source: source.to_owned(), flags: flags.to_owned(), regex: OnceLock::new(), word, run })
    }

    /// A Cucumber expression: `I see {int} result(s) in the list/table`.
    pub fn of_expression(expression: &str, run: Run) -> Option<Self> {
        let mut characters = expression.chars();
        let (mut words, mut word, mut in_option) = (Vec::new(), String::from("(?:"), false);
        while let Some(character) = characters.next() {
            match character {
                ' ' if !in_option => words.push(std::mem::replace(&mut word, "(?:".to_owned()) + ")"),
                '{' => word.push_str(match &*characters.by_ref().take_while(|&it| it != '}').collect::<String>() {
                    "string" => r#"(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')"#,
                    "int" | "float" | "double" => r"-?[\d.,]+",
                    "word" => r"\S+",
                    _ => ".*",
                }),
                '(' | ')' => {
                    in_option = character == '(';
                    word.push_str(if in_option { "(?:" } else { ")?" });
                }
                '/' => word.push('|'),
                '\\' => word.push_str(&regress::escape(&characters.next()?.to_string())),
                other => word.push_str(&regress::escape(&other.to_string())),
            }
        }
        words.push(word + ")");
        let fixed = expression
            .split('(')
            .next()?
            .split_inclusive(' ')
            .filter(|it| it.ends_with(' ') || !expression.contains('('));
        let word = fixed
            .map(str::trim)
            .filter(|it| !it.is_empty() && it.chars().all(char::is_alphabetic))
            .max_by_key(|it| it.len());
        Some(Self {
            source: format!("^{}$", words.join(" ")),
            flags: String::new(),
            regex: OnceLock::new(),
            word: word.map(str::to_owned),
            run,
        })
    }

    fn matches(&self, step: &str) -> bool {
        let regex = self.regex.get_or_init(|| regress::Regex::with_flags(&self.source, self.flags.as_str()).ok());
        regex.as_ref().is_some_and(|it| it.find(step).is_some())
    }
}

/// A test for each run of each scenario whose steps are all defined.
pub fn tests(plans: &[Plan], definitions: &[Definition]) -> Vec<Test> {
    let mut by_word: FxHashMap<Option<&str>, Vec<&Definition>> = FxHashMap::default();
    definitions.iter().for_each(|it| by_word.entry(it.word.as_deref()).or_default().push(it));
    let mut known: FxHashMap<&str, Option<&Definition>> = FxHashMap::default();
    let mut tests = Vec::new();
    for (plan_at, plan) in plans.iter().enumerate().filter(|_| !definitions.is_empty()) {
        for (at, scenario) in plan.scenarios.iter().enumerate() {
            for steps in scenario.runs.iter().filter(|it| !it.is_empty()) {
                let defined = steps.iter().map(|step| {
                    let found = known.entry(&step.text).or_insert_with(|| {
                        let candidates =
                            step.text.split(' ').map(Some).chain([None]).filter_map(|word| by_word.get(&word));
                        candidates.flatten().copied().find(|it| it.matches(&step.text))
                    });
                    Some((step, (*found)?))
                });
                tests.extend(defined.collect::<Option<Vec<_>>>().map(|steps| test(scenario, &steps, (plan_at, at))));
            }
        }
    }
    tests
}

fn test(scenario: &Scenario, steps: &[(&Step, &Definition)], part: (usize, usize)) -> Test {
    let mut whole = Run::default();
    for &(step, definition) in steps {
        let mut run = if step.is_background { definition.run.clone().into_set_up() } else { definition.run.clone() };
        let is_given =
            |it: &&Value| step.text.contains(it.shown.trim_matches('"').split(' ').next().unwrap_or_default());
        let mut arguments = Some(step.values.iter().filter(is_given));
        // What a definition leaves open is what its step passes it.
        for assertion in &mut run.assertions {
            let is_open = |it: &Value| it.texts().any(|text| text.contains(HOLE)) || it.shown.contains("${…}");
            if (matches!(assertion.unknown, Some(Unknown::Unresolved(_))) || assertion.values.iter().any(is_open))
                && !step.values.is_empty()
            {
                assertion.unknown = None;
                assertion.values.retain(|it| !is_open(it));
                let stance = |it: &Value| if it.stance == Stance::Absent { Stance::Absent } else { Stance::Expected };
                assertion.values.extend(arguments.take().into_iter().flatten().map(|it| Value {
                    stance: stance(it),
                    moment: Moment::Outcome,
                    ..it.clone()
                }));
            }
        }
        if (whole.has_acted || run.before_outcome > 0 || !run.inputs.is_empty()) && !run.assertions.is_empty() {
            (whole.before_outcome, whole.has_acted) = (whole.assertions.len() + run.before_outcome, false);
        }
        whole.has_acted |= run.has_acted;
        whole.modifiers |= run.modifiers;
        whole.assertions.append(&mut run.assertions);
        whole
            .inputs
            .extend(run.inputs.into_iter().chain(step.values.iter().filter(|it| it.stance == Stance::Input).cloned()));
    }
    let has = |wanted: &[&str]| scenario.tags.iter().any(|tag| wanted.contains(&tag.as_str()));
    let state = match () {
        () if has(&["skip", "fixme"]) || whole.modifiers.contains(Modifiers::SKIP) => State::Skipped,
        () if has(&["fail"]) => State::Fails,
        () => State::Runs,
    };
    let Run { assertions, inputs, .. } = whole.finish();
    Test {
        title: scenario.title.clone(),
        place: scenario.place.clone(),
        extent: scenario.extent,
        groups: Vec::new(),
        labels: scenario.tags.clone(),
        requirements: Vec::new(),
        state,
        assertions,
        inputs,
        is_sketch: false,
        made_from: Some(part),
    }
}
