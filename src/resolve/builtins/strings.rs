//! The methods of strings.

use crate::resolve::{Expr, Resolver, Text, Value};

impl<'a> Resolver<'a> {
    pub(super) fn string_method(&self, text: &'a Text<'a>, name: &str, call: Expr<'a>) -> Option<Value<'a>> {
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

    /// Only what is sure to match quickly: a short text, and no repeated group, which can backtrack without end.
    pub(super) fn compile(&self, source: &Text, flags: &str, text: &str) -> Option<regress::Regex> {
        let repeats = source.value.matches(['*', '+']).count();
        let is_tame = repeats <= 3 && ![")*", ")+", "){"].iter().any(|it| source.value.contains(it));
        (source.is_complete() && is_tame && text.len() <= 200).then_some(())?;
        self.spend(1_000);
        regress::Regex::with_flags(source.value, flags).ok()
    }

    fn replace(&self, text: &'a Text<'a>, is_global: bool, call: Expr<'a>) -> Option<Value<'a>> {
        let replacement = self.argument(call, 1);
        // `\\$&` escapes a text for a pattern. Neither `$1` nor a function is worked out.
        let before_match = replacement.text().and_then(|it| Some((it, it.value.strip_suffix("$&")?.len())));
        let replacement = before_match.map_or(replacement, |(it, length)| self.substring(it, 0..length));
        replacement.text().is_none_or(|it| !it.value.contains('$')).then_some(())?;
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
            from = if before_match.is_some() { found.start } else { found.end };
        }
        parts.push(self.substring(text, from..text.value.len()));
        Some(self.concatenate(&parts, call.node))
    }
}
