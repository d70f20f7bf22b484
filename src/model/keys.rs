//! Xray keys: what one looks like, and where a test carries it.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Detail, Flow, Model, Summary, Test};
use crate::facts::{File, Node};
use crate::playwright::Type;
use crate::playwright::selector::HOLE;
use crate::resolve::{Closure, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Carrier {
    /// At the start of the test's title.
    Title,
    /// An `@KEY` tag, in the title or the details.
    Tag,
    /// A `test_key` annotation, declared or pushed.
    Annotation,
}

/// A JavaScript regular expression, matched from the start of a text.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(regress::Regex);

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(source: String) -> Result<Self, String> {
        let inner = source.strip_prefix('^').unwrap_or(&source);
        let inner = inner.strip_suffix('$').filter(|rest| !rest.ends_with('\\')).unwrap_or(inner);
        let compiled = regress::Regex::new(inner).and_then(|_| regress::Regex::new(&format!("^(?:{inner})")));
        compiled.map(Pattern).map_err(|error| format!("`{source}` is not a regular expression: {error}"))
    }
}

/// How a team writes its keys.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct KeyConvention {
    /// A JavaScript regular expression for one key, such as `PMM-T\d+`. Without it, a key is a Jira key.
    #[schemars(with = "Option<String>")]
    pub pattern: Option<Pattern>,
    /// The Jira projects whose keys count. Without it, all but `AC` and `TC` do.
    pub projects: Vec<String>,
    /// Where a key may stand.
    pub carriers: Vec<Carrier>,
}

impl Default for KeyConvention {
    fn default() -> Self {
        Self { pattern: None, projects: Vec::new(), carriers: vec![Carrier::Title, Carrier::Tag, Carrier::Annotation] }
    }
}

/// Numbering of criteria and cases, and names of standards, that have the shape of a Jira key.
const NOT_PROJECTS: [&str; 11] = ["AC", "TC", "UTF", "ISO", "SHA", "RFC", "AES", "HTTP", "COVID", "WCAG", "CVE"];

impl KeyConvention {
    /// The key at the very start of `text`.
    pub fn key_at<'t>(&self, text: &'t str) -> Option<&'t str> {
        let key = match &self.pattern {
            Some(Pattern(pattern)) => &text[pattern.find(text)?.range()],
            None => {
                let project = text.bytes().take_while(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_')).count();
                let digits = text[project..].strip_prefix('-')?.bytes().take_while(u8::is_ascii_digit).count();
                (digits > 0 && text.as_bytes()[0].is_ascii_uppercase()).then(|| &text[..project + 1 + digits])?
            }
        };
        let project = key.split('-').next().unwrap_or(key);
        let is_wanted = match &self.projects[..] {
            [] => self.pattern.is_some() || !NOT_PROJECTS.contains(&project),
            projects => projects.iter().any(|wanted| wanted == project),
        };
        let runs_on = text[key.len()..].starts_with(|next: char| next.is_alphanumeric() || next == HOLE);
        // `TS-1.2` is a section's number.
        let runs_on = runs_on || matches!(text.as_bytes()[key.len()..], [b'.', b'0'..=b'9', ..]);
        (is_wanted && !runs_on && !key.is_empty() && !key.contains(HOLE)).then_some(key)
    }

    /// The keys that start a title: `K-1 | …`, `[K-1][K-2] …`, `K-1, K-2: …`.
    fn leading<'t>(&self, title: &'t str) -> impl Iterator<Item = &'t str> {
        let mut rest = title.trim_start();
        std::iter::from_fn(move || {
            // A team's pattern may include the brackets.
            let candidates = [rest, rest.trim_start_matches(['[', '(', ' '])];
            let (from, key) = candidates.into_iter().find_map(|from| Some((from, self.key_at(from)?)))?;
            rest = from[key.len()..].trim_start_matches([']', ')', ',', '/', '&', '+', ' ']);
            Some(key)
        })
    }
}

#[derive(Clone, Copy)]
pub struct Key<'a> {
    pub key: &'a str,
    pub carrier: Carrier,
    /// The literal that wrote it, which may be in another file.
    pub origin: Node<'a>,
}

#[derive(Clone, Copy)]
pub struct Annotation<'a> {
    pub kind: Value<'a>,
    pub description: Value<'a>,
}

impl<'a> Model<'a> {
    /// The annotations in the details of a test or a group.
    pub fn declared_annotations(&self, details: Value<'a>) -> Vec<Annotation<'a>> {
        self.one_or_many(self.member(details, "annotation")).map(|it| self.annotation(it)).collect()
    }

    /// A test's own annotations: those in its details, and those that it pushes, itself or through helpers.
    pub fn annotations(&self, test: &Test<'a>) -> Vec<Annotation<'a>> {
        let mut annotations = self.declared_annotations(test.details);
        if let Some(body) = test.body.filter(|_| self.may_annotate(self.file)) {
            let known = self.pushed_annotations.borrow().get(&body.function).copied();
            annotations.extend(known.unwrap_or_else(|| self.pushed_by(body)));
        }
        annotations
    }

    fn pushed_by(&self, body: &Closure<'a>) -> &'a [Annotation<'a>] {
        let mut annotations = Vec::new();
        self.reach(self.body_of(body), Detail::Any, |reached| {
            if reached.call.api().is_some_and(|call| call.receiver.kind == Type::Annotations) {
                let pushed = self.arguments(reached.call.expr).iter().flat_map(|it| it.forms());
                annotations.extend(pushed.map(|it| self.annotation(it)));
            }
            let leads_there = match reached.call.callee {
                Value::Class(&class) => self.lineage(class).any(|class| self.may_annotate(class.node.file())),
                _ => reached.call.function().is_none_or(|callee| self.annotates(callee.function.node)),
            };
            if leads_there { Flow::Enter } else { Flow::Pass }
        });
        let annotations = self.keep_all(&annotations);
        self.pushed_annotations.borrow_mut().insert(body.function, annotations);
        annotations
    }

    fn annotates(&self, function: Node<'a>) -> bool {
        let is_push = |call: Node<'a>| call.receiver().is_some_and(|list| list.name() == "annotations");
        let leads_there =
            |call: Node<'a>| self.call(call).function().is_some_and(|it| self.annotates(it.function.node));
        let first = || {
            let calls = self.may_annotate(function.file()).then(|| function.calls());
            Vec::from_iter(calls.and_then(|mut calls| calls.find(|&call| is_push(call) || leads_there(call))))
        };
        !self.summary(Summary::Annotates, function, first).is_empty()
    }

    /// The suite's answer, which takes a search of the file's text, remembered.
    pub fn may_annotate(&self, file: &'a File) -> bool {
        let whole = || Vec::from_iter(self.suite.may_annotate(file).then(|| file.root()));
        !self.summary(Summary::Annotates, file.root(), whole).is_empty()
    }

    fn annotation(&self, object: Value<'a>) -> Annotation<'a> {
        Annotation { kind: self.member(object, "type"), description: self.member(object, "description") }
    }

    /// Each key once for each of its carriers. A key on a group is the story's, and is not among them.
    pub fn keys(&self, test: &Test<'a>, convention: &KeyConvention) -> Vec<Key<'a>> {
        let mut keys: Vec<Key> = Vec::new();
        let mut add = |key, carrier, origin| {
            if !keys.iter().any(|known| known.key == key && known.carrier == carrier) {
                keys.push(Key { key, carrier, origin });
            }
        };
        for &carrier in &convention.carriers {
            match carrier {
                Carrier::Title => {
                    for title in test.title.forms().filter_map(Value::text) {
                        let origin = |key: &str| title.origin_at(key.as_ptr().addr() - title.value.as_ptr().addr());
                        convention.leading(title.value).for_each(|key| add(key, carrier, origin(key)));
                    }
                }
                Carrier::Tag => {
                    for (tag, origin) in self.own_tags(test.title, test.details) {
                        let words = tag.split(',').filter_map(|word| word.trim().strip_prefix('@'));
                        let is_whole =
                            |word: &str, key: &str| word[key.len()..].bytes().all(|byte| b":;.)]".contains(&byte));
                        let keys = words.filter_map(|word| convention.key_at(word).filter(|key| is_whole(word, key)));
                        keys.for_each(|key| add(key, carrier, origin));
                    }
                }
                Carrier::Annotation => {
                    let annotations =
                        self.annotations(test).into_iter().filter(|it| it.kind.as_str() == Some("test_key"));
                    for text in annotations.flat_map(|it| it.description.forms()).filter_map(Value::text) {
                        convention.leading(text.value).for_each(|key| add(key, carrier, text.origin()));
                    }
                }
            }
        }
        keys
    }

    /// Whether a part of the test that cannot be computed stands where a key could.
    pub fn may_hide_key(&self, test: &Test<'a>, convention: &KeyConvention) -> bool {
        let is_open = |value: Value| value.forms().any(|form| !form.is_nullish() && form.as_str().is_none());
        let opens_with_hole = |title: Value| match title.text() {
            Some(text) => text
                .value
                .split_once(HOLE)
                .is_some_and(|(before, _)| !before.trim_start_matches(['[', ' ']).contains([' ', ':', '|'])),
            None => true,
        };
        let has_open_tag = || {
            let in_title = self.own_tags(test.title, Value::Undefined).iter().any(|(tag, _)| tag.contains(HOLE));
            in_title
                || test.title.forms().any(|it| it.text().is_none())
                || self.one_or_many(self.member(test.details, "tag")).any(is_open)
        };
        convention.carriers.iter().any(|carrier| match carrier {
            Carrier::Title => test.title.forms().any(opens_with_hole),
            Carrier::Tag => has_open_tag(),
            Carrier::Annotation => {
                let may_be_key = |it: &Annotation| {
                    is_open(it.kind) || it.kind.as_str() == Some("test_key") && is_open(it.description)
                };
                self.annotations(test).iter().any(may_be_key)
            }
        })
    }
}
