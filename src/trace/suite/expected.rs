//! The values that an assertion expects, in whichever way round it is written.

use std::sync::LazyLock;

use super::literals::{Sort, in_snapshot, of_number, values};
use super::subject::{Subject, element_in};
use super::{Unknown, constants};
use crate::facts::{Kind as Syntax, Node, Operator};
use crate::model::{Assertion, Model};
use crate::resolve::{ApiCall, Expr, Value as Known};
use crate::trace::values::Topic;
use crate::trace::values::{Element, Form, Kind, Route, Stance, Value};

/// How deeply a condition is taken apart.
const MAX_DEPTH: usize = 6;

static URL: LazyLock<Topic> = LazyLock::new(|| Topic::of_words("url pathname href"));
static COUNT: LazyLock<Topic> = LazyLock::new(|| Topic::of_words("length count"));
static STATUS: LazyLock<Topic> = LazyLock::new(|| Topic::of_words("status code"));

#[derive(Default)]
pub struct Expectation {
    pub values: Vec<Value>,
    pub unknown: Option<Unknown>,
    pub subject: Topic,
    pub request: Option<(String, Route)>,
    pub constants: Vec<Value>,
}

pub fn of_assertion<'a>(model: &Model<'a>, assertion: &Assertion<'a>) -> Option<Expectation> {
    let (looked_at, matcher) = (assertion.subject()?, assertion.matcher);
    let is_positive = !assertion.expect.is_negated;
    let argument = |index| assertion.call.argument(index).map(|it| (model.value(it), it.node));
    let truth = match (matcher, argument(0)) {
        ("toBeTruthy", _) => Some(true),
        ("toBeFalsy", _) => Some(false),
        ("toBe" | "toEqual" | "toStrictEqual", Some((Known::Bool(truth), _))) => Some(truth),
        _ => None,
    };
    if let Some(truth) = truth {
        return Some(of_condition(model, looked_at, truth == is_positive, 0));
    }
    // `expect([200, 400]).toContain(status)` and `expect('Saved').toBe(text)` have the expected value first.
    let is_read = |&it: &Expr<'a>| model.value(it).forms().any(|form| form.is_unknown());
    if let Some(actual) = assertion.expected().filter(|it| is_literal(model.value(looked_at)) && is_read(it)) {
        return Some(compared(model, Subject::of(model, actual), looked_at, "one of", is_positive));
    }
    let mut subject = Subject::of(model, looked_at);
    let is_present = match matcher {
        "toBeHidden" => !is_positive,
        "toBeVisible" | "toBeAttached" | "toBeInViewport" => {
            let is_off = |name| argument(0).is_some_and(|it| matches!(model.member(it.0, name), Known::Bool(false)));
            is_positive != (is_off("visible") || is_off("attached"))
        }
        "toBeOK" => return Some(ok(subject, assertion.node(), is_positive)),
        "toHaveAttribute" | "toHaveProperty" | "toHaveJSProperty" => {
            let name = argument(0).and_then(|it| it.0.as_str()).unwrap_or_default();
            let is_shown = matcher == "toHaveProperty"
                || matches!(
                    name,
                    "href" | "aria-label" | "title" | "placeholder" | "alt" | "value" | "validationMessage"
                );
            (subject.reading, subject.element) = ("", element_in(name));
            subject.words = format!("{name} {}", subject.words);
            if let ("toHaveProperty", Some((Known::Bool(truth), at))) = (matcher, argument(1)) {
                subject.texts.push(Value::flag(truth == is_positive, at.into()));
                return Some(presence(subject, true));
            }
            match assertion.call.argument(1).filter(|_| is_shown) {
                Some(expected) => return Some(compared(model, subject, expected, matcher, is_positive)),
                None => true,
            }
        }
        "toMatchAriaSnapshot" => {
            subject.texts.extend(argument(0).into_iter().flat_map(|it| in_snapshot(it.0)));
            is_positive
        }
        "toHaveClass" | "toContainClass" | "toHaveCSS" | "toHaveId" | "toHaveRole" | "toHaveScreenshot" | "toPass"
        | "toMatchSnapshot" | "toBeInstanceOf" | "toBeChecked" | "toBeEnabled" | "toBeDisabled" | "toBeEditable"
        | "toBeFocused" | "toBeEmpty" => true,
        _ => match assertion.expected() {
            Some(expected) => return Some(compared(model, subject, expected, matcher, is_positive)),
            None => true,
        },
    };
    Some(presence(subject, is_present))
}

/// A wait fails its test as an assertion does.
pub fn of_wait<'a>(model: &Model<'a>, call: &ApiCall<'a>) -> Option<Expectation> {
    match call.method.name {
        "waitForURL" => {
            let expected = call.expr.argument(0).filter(|&it| model.value(it).closure().is_none())?;
            Some(compared(model, Subject::default(), expected, "toHaveURL", true))
        }
        "waitFor" | "waitForSelector" => {
            let state = model.member(model.argument(call.expr, call.method.selector_count()), "state");
            let subject = Some(Subject::of_call(model, call)).filter(|it| !it.texts.is_empty())?;
            Some(presence(subject, !matches!(state.as_str(), Some("hidden" | "detached"))))
        }
        _ => None,
    }
}

fn is_literal(value: Known) -> bool {
    match value {
        Known::List(&(items, _)) => !items.is_empty() && items.iter().all(|&it| is_literal(it)),
        Known::Text(text) => text.is_complete(),
        other => matches!(other, Known::Number(_)),
    }
}

fn presence(subject: Subject, is_present: bool) -> Expectation {
    presence_of(Topic::of(&subject.words), subject, is_present)
}

fn presence_of(subject: Topic, Subject { mut texts, unknown, request, .. }: Subject, is_present: bool) -> Expectation {
    for text in &mut texts {
        text.stance = if is_present || text.stance != Stance::Expected { text.stance } else { Stance::Absent };
        text.subject = subject.with(&text.subject);
    }
    texts.retain(|it| !it.is_blank());
    Expectation { values: texts, unknown: unknown.filter(|_| is_present), subject, request, constants: Vec::new() }
}

fn ok(subject: Subject, at: Node, is_positive: bool) -> Expectation {
    let (form, shown) =
        if is_positive { (Form::Range(200.0, 299.0), "any 2xx") } else { (Form::Range(300.0, 599.0), "any failure") };
    Expectation {
        values: vec![Value::new(Kind::Status, vec![form], shown.to_owned(), at.into())],
        ..presence(subject, true)
    }
}

/// `expect(condition).toBe(true)`
fn of_condition<'a>(model: &Model<'a>, condition: Expr<'a>, holds: bool, depth: usize) -> Expectation {
    let node = condition.node.unawaited();
    let part = |node, holds| of_condition(model, condition.at(node), holds, depth + 1);
    let compare = |left: Node<'a>, right: Node<'a>, matcher: &str, holds: bool| {
        let (left, right) = (condition.at(left), condition.at(right));
        let is_reversed = is_literal(model.value(left)) || matches!(model.value(left), Known::Regex(_));
        let (actual, expected) = if is_reversed { (right, left) } else { (left, right) };
        let is_choice = model.value(expected).as_list().is_some();
        compared(model, Subject::of(model, actual), expected, if is_choice { "one of" } else { matcher }, holds)
    };
    let call = node.receiver().zip(node.argument(0)).filter(|_| node.is(Syntax::Call));
    match (node.kind(), node.operator()) {
        _ if depth > MAX_DEPTH => Expectation::default(),
        (Syntax::Unary, Operator::Not) => part(node.first(), !holds),
        (Syntax::Binary, Operator::Equal | Operator::StrictEqual) => {
            compare(node.first(), node.second(), "toBe", holds)
        }
        (Syntax::Binary, Operator::NotEqual | Operator::StrictNotEqual) => {
            compare(node.first(), node.second(), "toBe", !holds)
        }
        (Syntax::Binary, operator) if let Some(matcher) = comparison(operator) => {
            compared(model, Subject::of(model, condition.at(node.first())), condition.at(node.second()), matcher, holds)
        }
        (Syntax::Binary, operator @ (Operator::And | Operator::Or)) => {
            let (mut left, right) = (part(node.first(), holds), part(node.second(), holds));
            for value in right.values {
                match left.values.last_mut().filter(|it| it.kind == value.kind && holds && operator == Operator::Or) {
                    Some(choice) => choice.or(value),
                    None => left.values.push(value),
                }
            }
            left
        }
        _ if let Some((receiver, argument)) = call
            && matches!(node.first().name(), "includes" | "startsWith" | "endsWith" | "test" | "match") =>
        {
            compare(receiver, argument, "toContain", holds)
        }
        _ if let Some(given) = node.binding().filter(|_| node.is(Syntax::Ident)).and_then(|it| it.initializer()) => {
            part(given, holds)
        }
        _ => match Subject::of(model, condition) {
            subject if subject.reading == "ok" => ok(subject, node, holds),
            mut subject if subject.reading == "json" && matches!(node.kind(), Syntax::Member | Syntax::Ident) => {
                subject.texts.push(Value::flag(holds, node.into()));
                presence(subject, true)
            }
            subject => {
                let is_present = match subject.reading {
                    "isVisible" => holds,
                    "isHidden" => !holds,
                    _ => true,
                };
                presence(subject, is_present)
            }
        },
    }
}

/// The matcher that says the same as an operator.
fn comparison(operator: Operator) -> Option<&'static str> {
    Some(match operator {
        Operator::Less => "toBeLessThan",
        Operator::LessOrEqual => "toBeLessThanOrEqual",
        Operator::Greater => "toBeGreaterThan",
        Operator::GreaterOrEqual => "toBeGreaterThanOrEqual",
        _ => return None,
    })
}

fn compared<'a>(
    model: &Model<'a>,
    mut subject: Subject,
    expected: Expr<'a>,
    matcher: &str,
    is_positive: bool,
) -> Expectation {
    let words = Topic::of(&subject.words);
    let is_whole = !matches!(matcher, "toContain" | "toMatch");
    let sort = match (matcher, subject.reading) {
        ("toHaveCount" | "toHaveLength", _) | (_, "count") => Sort::Count,
        ("toHaveURL", _) => Sort::Url,
        (_, "status") => Sort::Status,
        ("toHaveText" | "toContainText" | "toHaveValue", _) => Sort::Any,
        _ if subject.words.contains("searchParams") => Sort::Any,
        (_, reading) if reading == "url" || words.meets(&URL) || reading == "headers" && words.has_any("location") => {
            if is_whole {
                Sort::Url
            } else {
                Sort::InUrl
            }
        }
        _ if words.meets(&COUNT) => Sort::Count,
        _ if words.meets(&STATUS) => Sort::Status,
        _ => Sort::Any,
    };
    // What `GET /orders` lists is orders, whatever the field is called.
    let words = match &subject.request {
        Some((_, route)) if sort == Sort::Count => words.with(&route.topic().without(&Topic::of_words("api v1 v2"))),
        _ => words,
    };
    let given = model.value(expected);
    let (mut found, unknown) = values(model, given, expected.node, sort);
    if matcher == "one of" {
        found = found
            .into_iter()
            .reduce(|mut all, next| {
                all.or(next);
                all
            })
            .into_iter()
            .collect();
    }
    let element = match (matcher, subject.reading) {
        ("toHaveTitle", _) | (_, "title") => Some(Element::Title),
        ("toHaveValue" | "toHaveValues", _) | (_, "inputValue") => Some(Element::Field),
        ("toHaveAccessibleErrorMessage", _) | (_, "message") => Some(Element::Message),
        (_, "text") => Some(Element::Message),
        _ => subject.element.filter(|&it| it != Element::Field || matcher == "toHaveAttribute"),
    };
    let is_none = sort == Sort::Count
        && found.iter().all(|it| it.forms == [Form::Range(0.0, 0.0)])
        && !found.is_empty()
        && !matcher.contains("Than");
    for value in &mut found {
        bound(value, matcher, is_positive);
        value.stance = if is_positive || matcher.contains("Than") { Stance::Expected } else { Stance::Absent };
        value.subject = subject.texts.iter().fold(words.with(&value.subject), |all, it| all.with(it.wording()));
        if value.kind == Kind::Text && value.element == Element::Unknown {
            value.element = element.unwrap_or(Element::Unknown);
        }
    }
    // `expect(count > 0).toBeFalsy()`
    let is_ruled_out =
        sort == Sort::Count && found.iter().any(|it| it.forms[0].range().is_some_and(|it| it.0 < 0.0 && it.1 < 1.0));
    if sort != Sort::Count {
        subject.texts.iter_mut().for_each(|it| it.stance = Stance::Implied);
    }
    // A list of texts passes only with as many elements.
    if let (Some(texts), "toHaveText", true) = (given.as_list(), matcher, is_positive) {
        let count = of_number(texts.len() as f64, Sort::Count, expected.node.into());
        found.push(Value { stance: Stance::Implied, subject: words.clone(), ..count });
    }
    let mut expectation = presence_of(words, subject, !(is_ruled_out || is_none && is_positive));
    // How many there are of a text is a way to say that it is there, or is not.
    found.retain(|it| {
        sort != Sort::Count
            || expectation.values.is_empty()
            || !matches!(it.forms[0], Form::Range(low, _) if low <= 1.0)
    });
    expectation.values.append(&mut found);
    expectation.unknown = unknown.or(expectation.unknown);
    expectation.constants = constants::behind(model, expected);
    expectation
}

/// Turns the number of `toBeLessThan` and its kin into the range that passes.
fn bound(value: &mut Value, matcher: &str, is_positive: bool) {
    let Some(comparison) = matcher.strip_prefix("toBe").filter(|it| it.contains("Than")) else { return };
    let [Form::Range(limit, _)] = value.forms[..] else { return };
    let (is_above, is_inclusive) =
        (comparison.starts_with("Greater") == is_positive, comparison.ends_with("Equal") == is_positive);
    let (above, below) =
        if value.kind == Kind::Status { (limit + 1.0, limit - 1.0) } else { (limit.next_up(), limit.next_down()) };
    let (form, words) = match (is_above, is_inclusive) {
        (true, true) => (Form::Range(limit, f64::INFINITY), "at least"),
        (true, false) => (Form::Range(above, f64::INFINITY), "more than"),
        (false, true) => (Form::Range(f64::NEG_INFINITY, limit), "at most"),
        (false, false) => (Form::Range(f64::NEG_INFINITY, below), "less than"),
    };
    (value.forms, value.shown) = (vec![form], format!("{words} {}", value.shown));
}
