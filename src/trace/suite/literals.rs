//! Turns what the model knows of an argument into values.

use smallvec::{SmallVec, smallvec};

use super::Unknown;
use super::subject::element_in;
use crate::facts::Node;
use crate::finding::Place;
use crate::model::Model;
use crate::playwright::selector;
use crate::resolve::{Reads, Value as Known};
use crate::trace::values::Topic;
use crate::trace::values::words::{GAP, HOLE, fixed_parts, has_gaps, in_quotes, normal};
use crate::trace::values::{Element, Form, Kind, Route, Value, pattern};

/// The most values that are taken from one expected object or array.
const MAX_VALUES: usize = 200;
const MAX_DEPTH: usize = 6;

/// What the subject makes of a text or a number.
#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Any,
    Url,
    /// A part of a URL will do.
    InUrl,
    Status,
    Count,
}

/// The values in what a test types or opens.
pub fn plain<'a>(model: &Model<'a>, given: Known<'a>, at: Node<'a>, is_url: bool) -> Vec<Value> {
    values(model, given, at, if is_url { Sort::Url } else { Sort::Any }).0
}

/// The texts and numbers in a value, at any depth, and why some of it is not known.
pub fn values<'a>(model: &Model<'a>, given: Known<'a>, at: Node<'a>, sort: Sort) -> (Vec<Value>, Option<Unknown>) {
    let (mut found, mut unknown) = (Vec::new(), None);
    let mut waiting: SmallVec<[_; 4]> = smallvec![(given, "", 0)];
    while let Some((given, key, depth)) = waiting.pop().filter(|_| found.len() < MAX_VALUES) {
        let sort = match key {
            "status" | "statusCode" | "code" => Sort::Status,
            "url" | "href" | "location" => Sort::Url,
            _ => sort,
        };
        let value = match given {
            _ if depth > MAX_DEPTH => None,
            Known::List(&(items, _)) | Known::OneOf(&(items, _)) => {
                waiting.extend(items.iter().rev().take(MAX_VALUES).map(|&it| (it, key, depth + 1)));
                continue;
            }
            Known::Object(_) | Known::Merged(_) => {
                let entries = model.entries(given).unwrap_or_default().into_iter().rev().take(MAX_VALUES);
                waiting.extend(entries.map(|(key, value)| (value, key.as_str().unwrap_or_default(), depth + 1)));
                continue;
            }
            Known::Number(number) => Some(of_number(number, sort, at.into())),
            Known::Bool(truth) if !key.is_empty() => Some(Value::flag(truth, at.into())),
            Known::Text(text) if text.is_complete() => of_texts(&[text.value], text.value, sort, text.origin().into()),
            Known::Text(text) => of_texts(&[&with_holes(text.value)], &text.to_string(), sort, text.origin().into()),
            Known::Regex(&(source, _)) => of_pattern(source.value, sort, source.origin().into()),
            Known::Unknown(..) | Known::Shape(..) | Known::Many(_) => None,
            _ => continue,
        };
        match value {
            Some(value) if key.is_empty() => found.push(value),
            Some(value) => found.push(Value {
                element: element_in(key).unwrap_or(value.element),
                subject: Topic::of(key),
                ..value
            }),
            None if given.as_str().is_some() => {}
            None if given.reads().intersects(Reads::APPLICATION | Reads::LIBRARY)
                && !given.reads().contains(Reads::SETTINGS) =>
            {
                unknown = unknown.or(Some(Unknown::Computed))
            }
            None => {
                unknown = Some(Unknown::Unresolved(match sort {
                    Sort::Any => Kind::Text,
                    Sort::Url | Sort::InUrl => Kind::Url,
                    Sort::Status => Kind::Status,
                    Sort::Count => Kind::Number,
                }))
            }
        }
    }
    (found, unknown)
}

pub fn with_holes(text: &str) -> String {
    text.replace(selector::HOLE, HOLE.encode_utf8(&mut [0; 4]))
}

pub fn of_number(number: f64, sort: Sort, place: Place) -> Value {
    // `100 * 0.28` is not quite 28.
    let number = if number.abs() < 1e6 { (number * 1e9).round() / 1e9 } else { number };
    let kind = if sort == Sort::Status && (100.0..=600.0).contains(&number) { Kind::Status } else { Kind::Number };
    let element = if sort == Sort::Count { Element::Count } else { Element::Unknown };
    Value { element, ..Value::new(kind, vec![Form::Range(number, number)], number.to_string(), place) }
}

fn of_pattern(source: &str, sort: Sort, place: Place) -> Option<Value> {
    let sort = if sort == Sort::InUrl { Sort::Url } else { sort };
    // In a URL, `/\d+$` is a parameter, which is told from an open end by having one after it.
    let open = source.strip_suffix('$').filter(|it| sort == Sort::Url && it.ends_with('+'));
    let texts = pattern::spell_out(&with_holes(open.unwrap_or(source)))?;
    // `${route}(?:/|$)` says no more than that the route is not known.
    if source.contains(selector::HOLE) && !texts.iter().any(|it| it.contains(char::is_alphanumeric)) {
        return None;
    }
    let value = of_texts(&texts.iter().map(String::as_str).collect::<Vec<_>>(), "", sort, place)?;
    Some(Value { shown: format!("/{}/", source.replace(selector::HOLE, "${…}")), ..value })
}

/// `None` if nothing of it is known.
fn of_texts(choices: &[&str], shown: &str, sort: Sort, place: Place) -> Option<Value> {
    let route = |text: &&str| {
        Form::Route(if sort == Sort::InUrl { Route::parse(&format!("*{text}*")) } else { Route::parse(text) })
    };
    let is_unknown = |text: &&str| {
        has_gaps(text) && text.contains(HOLE) && fixed_parts(&normal(text)).next().is_none() && !text.contains('/')
    };
    let value = match (choices, sort) {
        _ if choices.iter().all(is_unknown) => return None,
        (_, Sort::Url | Sort::InUrl) => {
            Value::new(Kind::Url, choices.iter().map(route).collect(), in_quotes(shown), place)
        }
        (_, Sort::Status) if let Some(codes) = statuses(choices) => {
            Value::new(Kind::Status, codes, shown.to_owned(), place)
        }
        ([only], _) => Value::text(only, shown, place),
        _ if let Some(numbers) =
            choices.iter().map(|it| it.parse().ok().map(|it: u32| Form::Range(it.into(), it.into()))).collect() =>
        {
            Value::new(Kind::Number, numbers, String::new(), place)
        }
        _ => Value::new(Kind::Text, choices.iter().map(|it| Form::Words(normal(it))).collect(), String::new(), place),
    };
    Some(value).filter(|it| !it.is_blank())
}

/// The statuses in `/^(200|404)$/` or `/^4\d\d$/`.
fn statuses(choices: &[&str]) -> Option<Vec<Form>> {
    let range = |text: &&str| {
        let digits: String = fixed_parts(text).collect();
        let is_open = text.ends_with(GAP) && digits.len() < 3;
        let width = if is_open { 10_f64.powi(3 - digits.len() as i32) } else { 1.0 };
        let low = Some(digits.parse::<f64>().ok()? * width).filter(|it| (100.0..600.0).contains(it))?;
        Some(Form::Range(low, low + width - 1.0))
    };
    choices.iter().map(range).collect()
}

/// What follows `text=`, or stands in `:has-text()`.
pub fn of_selector_text(text: &str, place: Place) -> Option<Value> {
    match text.strip_prefix('/').and_then(|it| it.trim_end_matches(['i', 'g', 's', 'u', 'm']).strip_suffix('/')) {
        Some(source) => of_pattern(source, Sort::Any, place),
        None => {
            let text = text.trim_matches(['"', '\'']);
            of_texts(&[&with_holes(text)], &text.replace(selector::HOLE, "${…}"), Sort::Any, place)
        }
    }
}

/// The names and texts in an ARIA snapshot.
pub fn in_snapshot(snapshot: Known) -> Vec<Value> {
    let of_line = |line: &str, place: Place| {
        let role = line.trim_start_matches([' ', '-']).split([' ', ':']).next()?;
        let text = line.split('"').nth(1).or(line.split_once(": ").map(|it| it.1))?;
        let element = element_in(if role == "status" { "message" } else { role }).unwrap_or(Element::Unknown);
        Some(Value { element, ..of_selector_text(text.trim(), place)? })
    };
    let lines = snapshot.text().into_iter().flat_map(|text| text.value.lines().map(|line| (line, text.origin())));
    lines.filter_map(|(line, origin)| of_line(line, origin.into())).collect()
}
