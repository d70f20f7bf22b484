//! JavaScript's own methods on strings, arrays, functions and promises.

use super::operators::compare;
use super::{Arguments, Closure, Expr, Reads, Resolver, Text, Value};
use crate::facts::Operator;

/// Methods that call their first argument with each element.
pub(super) const ITERATING: [&str; 10] =
    ["forEach", "map", "flatMap", "filter", "find", "findLast", "findIndex", "some", "every", "findLastIndex"];

impl<'a> Resolver<'a> {
    pub(super) fn builtin_method(&self, receiver: Value<'a>, name: &str, call: Expr<'a>) -> Option<Value<'a>> {
        let argument = |index| self.argument(call, index);
        match (receiver, name) {
            (_, "then") if call.node.argument(1).is_some() => {
                let outcomes = [self.invoke(argument(0), &[receiver]), self.invoke(argument(1), &[Value::UNKNOWN])];
                Some(self.one_of(outcomes, Reads::APPLICATION))
            }
            (_, "then") => Some(self.invoke(argument(0), &[receiver])),
            (_, "catch") => {
                Some(self.one_of([receiver, self.invoke(argument(0), &[Value::UNKNOWN])], Reads::APPLICATION))
            }
            (_, "finally") => Some(receiver),
            (Value::Function(closure), "bind") if call.node.argument(1).is_none() => {
                Some(Value::Function(self.keep(Closure { this: Some(argument(0)), ..*closure })))
            }
            (Value::Function(closure), "call") => {
                let arguments = self.sequence(call, call.node.arguments().skip(1)).as_list()?;
                Some(self.returned(&Closure { this: Some(argument(0)), ..*closure }, Arguments::Given(arguments)))
            }
            (Value::Method(_) | Value::Runner(_) | Value::Expect(_), "bind") => Some(receiver),
            (Value::Number(_) | Value::Bool(_), "toString") => Some(self.concatenate(&[receiver], call.node)),
            (Value::Regex(&(source, flags)), "test") => {
                let text = argument(0).as_str()?;
                Some(Value::Bool(self.compile(source, flags, text)?.find(text).is_some()))
            }
            (Value::Text(text), _) => self.string_method(text, name, call),
            (Value::List(_) | Value::Many(_), _) => self.array_method(receiver, name, call),
            (Value::Unknown(_, Some(_)), "sort" | "toSorted" | "reverse" | "toReversed")
                if receiver.reads_application() =>
            {
                Some(receiver)
            }
            (Value::Unknown(..), "map" | "filter" | "find" | "at" | "slice") if call.node.argument(0).is_some() => {
                let is_array_call = !ITERATING.contains(&name) || argument(0).closure().is_some();
                self.array_method(receiver, name, call).filter(|_| is_array_call)
            }
            (Value::OneOf(&(forms, reads)), _) => {
                let results =
                    forms.iter().filter(|form| !form.is_nullish()).map(|&it| self.builtin_method(it, name, call));
                let results: Vec<_> = results.collect();
                let is_builtin = results.iter().any(Option::is_some);
                is_builtin.then(|| self.one_of(results.iter().map(|it| it.unwrap_or(Value::UNKNOWN)), reads))
            }
            _ => None,
        }
    }

    fn string_method(&self, text: &'a Text<'a>, name: &str, call: Expr<'a>) -> Option<Value<'a>> {
        let argument = |index| self.argument(call, index);
        let value = text.value;
        let changed = |value: &str| Some(self.computed(value, text.origin(), text.reads));
        let (start, end) = (value.len() - value.trim_start().len(), value.trim_end().len());
        let complete = text.is_complete().then_some(value);
        match name {
            "toString" | "valueOf" | "normalize" => Some(Value::Text(text)),
            "trim" => Some(self.substring(text, start..end.max(start))),
            "trimStart" => Some(self.substring(text, start..value.len())),
            "trimEnd" => Some(self.substring(text, 0..end)),
            "toLowerCase" | "toLocaleLowerCase" => changed(&value.to_lowercase()),
            "toUpperCase" | "toLocaleUpperCase" => changed(&value.to_uppercase()),
            "concat" => {
                let rest = self.sequence(call, call.node.arguments()).as_list()?;
                Some(self.concatenate(&[&[Value::Text(text)], rest].concat(), call.node))
            }
            "replace" | "replaceAll" => self.replace(text, name == "replaceAll", call),
            "includes" => Some(Value::Bool(complete?.contains(argument(0).as_str()?))),
            "startsWith" => Some(Value::Bool(complete?.starts_with(argument(0).as_str()?))),
            "endsWith" => Some(Value::Bool(complete?.ends_with(argument(0).as_str()?))),
            "slice" | "substring" if complete?.is_ascii() => {
                Some(self.substring(text, self.bounds(call, value.len())?))
            }
            "charAt" if complete?.is_ascii() => {
                let at = (argument(0).as_number()? as usize).min(value.len());
                Some(self.substring(text, at..value.len().min(at + 1)))
            }
            "padStart" => {
                let missing = (argument(0).as_number()? as usize).min(256).saturating_sub(complete?.chars().count());
                let padding: String = argument(1).as_str().unwrap_or(" ").chars().cycle().take(missing).collect();
                changed(&(padding + value))
            }
            "split" => {
                let separator = argument(0).as_str().filter(|separator| !separator.is_empty())?;
                let piece = |piece: &str| {
                    let start = piece.as_ptr().addr() - value.as_ptr().addr();
                    self.substring(text, start..start + piece.len())
                };
                Some(self.list(&complete?.split(separator).map(piece).collect::<Vec<_>>()))
            }
            _ => None,
        }
    }

    /// The range that `slice(start, end)` takes.
    fn bounds(&self, call: Expr<'a>, length: usize) -> Option<std::ops::Range<usize>> {
        let bound = |index, default| match self.argument(call, index) {
            Value::Undefined => Some(default),
            value => value.as_number().map(|at| (if at < 0.0 { at + length as f64 } else { at } as usize).min(length)),
        };
        let start = bound(0, 0)?;
        Some(start..bound(1, length)?.max(start))
    }

    /// Only what is sure to match quickly: a short text, and no repeated group, which can backtrack without end.
    fn compile(&self, source: &Text, flags: &str, text: &str) -> Option<regress::Regex> {
        let repeats = source.value.matches(['*', '+']).count();
        let is_tame = repeats <= 3 && ![")*", ")+", "){"].iter().any(|it| source.value.contains(it));
        (source.is_complete() && is_tame && text.len() <= 200).then_some(())?;
        self.spend(1_000);
        regress::Regex::with_flags(source.value, flags).ok()
    }

    fn replace(&self, text: &'a Text<'a>, is_global: bool, call: Expr<'a>) -> Option<Value<'a>> {
        // Neither `$1` nor a function is worked out.
        let replacement =
            Some(self.argument(call, 1)).filter(|it| it.text().is_none_or(|text| !text.value.contains('$')))?;
        let count = |is_global| if is_global { usize::MAX } else { 1 };
        let matches: Vec<_> = match self.argument(call, 0) {
            Value::Regex(&(source, flags)) if text.has_known_part() => {
                let regex = self.compile(source, flags, text.value)?;
                regex.find_iter(text.value).take(count(flags.contains('g'))).map(|found| found.range).collect()
            }
            pattern => {
                let found = text.value.match_indices(pattern.as_str()?).take(count(is_global));
                found.map(|(at, found)| at..at + found.len()).collect()
            }
        };
        let (mut parts, mut from) = (Vec::new(), 0);
        for found in matches {
            parts.extend([self.substring(text, from..found.start), replacement]);
            from = found.end;
        }
        parts.push(self.substring(text, from..text.value.len()));
        Some(self.concatenate(&parts, call.node))
    }

    fn array_method(&self, list: Value<'a>, name: &str, call: Expr<'a>) -> Option<Value<'a>> {
        let argument = |index| self.argument(call, index);
        if let Some(exact) = list.as_list().and_then(|items| self.method_of_known(items, name, call)) {
            return Some(exact);
        }
        let element = self.element(list);
        let result = || self.invoke(argument(0), &[element, Value::UNKNOWN]);
        let reads = list.reads().inherited();
        Some(match name {
            "map" => self.many(result(), reads),
            "flatMap" => self.many(self.element(result()), reads),
            "flat" => self.many(self.element(element), reads),
            "filter" => self.many(element, reads | result().reads()),
            "find" | "findLast" => self.one_of([element, Value::Undefined], reads | result().reads()),
            "some" | "every" | "findIndex" | "findLastIndex" => Value::unknown((reads | result().reads()).inherited()),
            "at" | "pop" | "shift" | "get" => element,
            "slice" if list.is_unknown() => list,
            "slice" | "sort" | "toSorted" | "reverse" | "toReversed" | "values" => self.many(element, reads),
            "concat" => self.many(self.one_of([element, self.element(argument(0))], reads), reads),
            "entries" => self.many(self.list(&[Value::UNKNOWN, element]), reads),
            "join" if element.forms().any(|form| form.text().is_some()) => {
                self.concatenate(&[element, argument(0), Value::unknown(reads)], call.node)
            }
            _ => return None,
        })
    }

    fn method_of_known(&self, items: &'a [Value<'a>], name: &str, call: Expr<'a>) -> Option<Value<'a>> {
        let argument = |index| self.argument(call, index);
        let numbered = || items.iter().enumerate().map(|(index, &item)| [item, Value::Number(index as f64)]);
        let results = || {
            let callback = argument(0);
            let is_boolean = callback.origin().and_then(|origin| origin.qualified()) == Some(("Boolean", ""));
            numbered().map(move |arguments| if is_boolean { arguments[0] } else { self.invoke(callback, &arguments) })
        };
        let kept = || {
            let verdicts = results().map(Value::truth).collect::<Option<Vec<_>>>()?;
            Some(items.iter().zip(verdicts).filter_map(|(&item, keep)| keep.then_some(item)).collect::<Vec<_>>())
        };
        let flat = |values: &[Value<'a>]| {
            let inner = values.iter().map(|value| match value {
                Value::Unknown(..) | Value::Many(_) | Value::OneOf(_) => None,
                _ => Some(value.as_list().unwrap_or(std::slice::from_ref(value))),
            });
            Some(self.list(&inner.collect::<Option<Vec<_>>>()?.concat()))
        };
        let equal = |left, right| compare(Operator::StrictEqual, left, right);
        match name {
            "map" => Some(self.list(&results().collect::<Vec<_>>())),
            "flatMap" => flat(&results().collect::<Vec<_>>()),
            "flat" => flat(items),
            "concat" => flat(&[&[self.list(items)], self.sequence(call, call.node.arguments()).as_list()?].concat()),
            "filter" => Some(self.list(&kept()?)),
            "find" => Some(kept()?.first().copied().unwrap_or(Value::Undefined)),
            "slice" => Some(self.list(&items[self.bounds(call, items.len())?])),
            "reverse" | "toReversed" => Some(self.list(&items.iter().rev().copied().collect::<Vec<_>>())),
            "entries" => {
                Some(self.list(&numbered().map(|[item, index]| self.list(&[index, item])).collect::<Vec<_>>()))
            }
            "at" => {
                let at = argument(0).as_number()?;
                items.get(if at < 0.0 { at + items.len() as f64 } else { at } as usize).copied()
            }
            "includes" | "has" => {
                let wanted = argument(0);
                let verdicts = items.iter().map(|&item| equal(item, wanted)).collect::<Option<Vec<_>>>()?;
                Some(Value::Bool(verdicts.contains(&true)))
            }
            // A `Map` is kept as the array of pairs that it was made from.
            "get" => {
                let key = argument(0);
                let possible = items.iter().filter(|&&pair| equal(self.item(pair, 0), key) != Some(false));
                Some(self.one_of(possible.map(|&pair| self.item(pair, 1)), key.reads()))
            }
            "join" => {
                let separator =
                    Some(argument(0)).filter(|it| !it.is_nullish()).unwrap_or_else(|| self.literal(",", call.node));
                let parts: Vec<_> = items.iter().flat_map(|&item| [separator, item]).skip(1).collect();
                Some(self.concatenate(&parts, call.node))
            }
            _ => None,
        }
    }
}
