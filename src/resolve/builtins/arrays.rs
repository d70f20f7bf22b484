//! The methods of arrays.

use crate::facts::Operator;
use crate::resolve::{Expr, Resolver, Value, compare};

impl<'a> Resolver<'a> {
    pub(super) fn array_method(&self, list: Value<'a>, name: &str, call: Expr<'a>) -> Option<Value<'a>> {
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
