//! JavaScript's own methods on strings, arrays, functions and promises.

mod arrays;
mod functions;
mod strings;

use super::{Expr, Reads, Resolver, Value};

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
            (Value::Function(_) | Value::Method(_) | Value::Runner(_) | Value::Expect(_), _) => {
                self.function_method(receiver, name, call)
            }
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

    /// The range that `slice(start, end)` takes.
    fn bounds(&self, call: Expr<'a>, length: usize) -> Option<std::ops::Range<usize>> {
        let bound = |index, default| match self.argument(call, index) {
            Value::Undefined => Some(default),
            value => value.as_number().map(|at| (if at < 0.0 { at + length as f64 } else { at } as usize).min(length)),
        };
        let start = bound(0, 0)?;
        Some(start..bound(1, length)?.max(start))
    }
}
