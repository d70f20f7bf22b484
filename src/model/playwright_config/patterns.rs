//! The globs and regular expressions by which a project chooses files and titles.

use std::path::Path;

use regress::Regex;

use crate::playwright::has_spec_name;
use crate::playwright::selector::HOLE;
use crate::resolve::Value;

/// Ordered so that `min` is "and" and `max` is "or".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Answer {
    No,
    Maybe,
    Yes,
}

impl Answer {
    /// The answer that all possible cases agree on.
    pub fn agreed(mut cases: impl Iterator<Item = Answer>) -> Answer {
        cases.next().filter(|&first| cases.all(|other| other == first)).unwrap_or(Answer::Maybe)
    }
}

impl From<bool> for Answer {
    fn from(truth: bool) -> Self {
        if truth { Answer::Yes } else { Answer::No }
    }
}

impl std::ops::Not for Answer {
    type Output = Answer;

    fn not(self) -> Answer {
        if self == Answer::Maybe { self } else { (self == Answer::No).into() }
    }
}

/// The value of `testMatch`, `testIgnore`, `grep` or `grepInvert`.
pub enum Pattern {
    Always(Answer),
    /// The default of `testMatch`, which most projects have.
    TestFile,
    Regex {
        regex: Regex,
        /// Whether text that is added can undo a match.
        looks_around: bool,
    },
    Glob {
        /// In lower case. The flag for that makes a regular expression slow to compile.
        regex: Box<Pattern>,
        /// Texts that every match holds. Matching is slow, and these settle most paths.
        pieces: Vec<String>,
        /// How many of a path's last names it can reach over.
        names: usize,
    },
    /// An array.
    Any(Vec<Pattern>),
    /// The environment chooses.
    Either(Vec<Pattern>),
}

/// Matching backtracks, so longer patterns and deeper arrays are left unknown.
const MAX_LENGTH: usize = 4096;
const MAX_DEPTH: usize = 4;

impl Pattern {
    /// `absent` gives what applies where the value is undefined.
    pub fn of(value: Value, absent: &dyn Fn() -> Pattern) -> Self {
        Self::nested(value, absent, 0)
    }

    fn nested(value: Value, absent: &dyn Fn() -> Pattern, depth: usize) -> Self {
        let each = |values: &[Value]| values.iter().map(|&it| Self::nested(it, absent, depth + 1)).collect();
        match value {
            Value::Undefined | Value::Null => absent(),
            Value::Text(glob) if glob.is_complete() => Self::glob(glob.value),
            Value::Regex(&(source, flags)) if source.is_complete() => Self::regex(source.value, flags),
            Value::List(&(items, _)) if depth < MAX_DEPTH => Self::Any(each(items)),
            Value::OneOf(&(forms, _)) if depth < MAX_DEPTH => Self::Either(each(forms)),
            _ => Self::Always(Answer::Maybe),
        }
    }

    /// As Playwright hands it to minimatch: at any depth, in any case, and with dotfiles.
    fn glob(glob: &str) -> Self {
        let lowercase = glob.to_lowercase();
        let glob = lowercase.trim_start_matches("**/");
        let source = (lowercase.len() <= MAX_LENGTH).then(|| translate(glob)).flatten();
        let Some(regex @ Self::Regex { .. }) = source.map(|it| Self::regex(&format!("(?:^|/){it}$"), "")) else {
            return Self::Always(Answer::Maybe);
        };
        let plain = glob.split(['{', '[', '(']).next().unwrap_or_default();
        let pieces = plain.split(['*', '?', '/', '@', '+']).filter(|it| !it.is_empty()).map(String::from).collect();
        let names = if glob.contains("**") || glob.contains('(') { usize::MAX } else { glob.split('/').count() };
        Self::Glob { regex: regex.into(), pieces, names }
    }

    fn regex(source: &str, flags: &str) -> Self {
        let is_usable = source.len() <= MAX_LENGTH && !flags.contains('y') && !repeats_a_repetition(source);
        match is_usable.then(|| Regex::with_flags(source, flags)) {
            Some(Ok(regex)) => Self::Regex { regex, looks_around: source.contains("(?!") || source.contains("(?<!") },
            _ => Self::Always(Answer::Maybe),
        }
    }

    /// `text` may have holes.
    pub fn matches(&self, text: &str) -> Answer {
        match self {
            Self::Always(answer) => *answer,
            Self::TestFile => has_spec_name(Path::new(text)).into(),
            Self::Regex { regex, looks_around } => match is_match(regex, text) {
                is_found if !text.contains(HOLE) || is_found && !looks_around => is_found.into(),
                _ => Answer::Maybe,
            },
            Self::Glob { regex, .. } if text.contains(HOLE) => regex.matches(&text.to_lowercase()),
            Self::Glob { regex, pieces, names } => {
                let end = text[text.rmatch_indices('/').nth(names - 1).map_or(0, |(at, _)| at)..].to_lowercase();
                if pieces.iter().all(|piece| end.contains(piece)) { regex.matches(&end) } else { Answer::No }
            }
            Self::Any(patterns) => patterns.iter().map(|it| it.matches(text)).max().unwrap_or(Answer::No),
            Self::Either(patterns) => Answer::agreed(patterns.iter().map(|it| it.matches(text))),
        }
    }
}

fn is_match(regex: &Regex, text: &str) -> bool {
    if text.is_ascii() { regex.find_ascii(text) } else { regex.find(text) }.is_some()
}

/// As in `(a+)+`, which can take exponential time.
fn repeats_a_repetition(source: &str) -> bool {
    ["+)+", "+)*", "*)+", "*)*", "?)+", "?)*"].iter().any(|it| source.contains(it))
}

/// A glob as a regular expression. `None` for what is too rare to be worth it: `!(…)`, ranges and POSIX classes.
fn translate(glob: &str) -> Option<String> {
    if glob.contains("!(") || glob.contains("[:") {
        return None;
    }
    let mut source = String::new();
    // For each open group: what separates its choices, what closes it, and the translation of that.
    let mut open: Vec<(char, char, &str)> = Vec::new();
    let mut rest = glob.trim_start_matches('/');
    while let Some(first) = rest.chars().next() {
        let starts_name = source.is_empty() || source.ends_with('/') || source.ends_with("/)?");
        let mut length = first.len_utf8();
        match first {
            '*' if starts_name && rest == "**" => return Some(source + ".+"),
            '*' if starts_name && rest.starts_with("**/") => {
                source += "(?:.*/)?";
                length = 3;
            }
            '@' | '?' | '+' | '*' if rest[1..].starts_with('(') => {
                open.push(('|', ')', [")", ")?", ")+", ")*"]["@?+*".find(first)?]));
                source += "(?:";
                length = 2;
            }
            '*' if source.ends_with("[^/]*") => {}
            '*' => source += "[^/]*",
            '?' => source += "[^/]",
            '{' => {
                let inside = &rest[..rest.find('}')?];
                (inside.contains(',') && !inside.contains("**")).then_some(())?;
                open.push((',', '}', ")"));
                source += "(?:";
            }
            '[' => {
                length = rest.find(']')? + 1;
                source += &rest[..length].replacen("[!", "[^", 1);
            }
            '\\' => return None,
            '/' if source.ends_with('/') => {}
            _ if open.last().is_some_and(|group| group.0 == first) => source.push('|'),
            _ if open.last().is_some_and(|group| group.1 == first) => source += open.pop()?.2,
            _ => source += &regex_lite::escape(&rest[..length]),
        }
        rest = &rest[length..];
    }
    open.is_empty().then_some(source)
}

#[cfg(test)]
mod tests {
    use super::Answer::*;
    use super::*;

    #[test]
    fn globs_match_the_end_of_an_absolute_path() {
        for (glob, path, expected) in [
            ("**/*.@(spec|test).?(c|m)[jt]s?(x)", "/r/.a/b.Test.mts", Yes),
            ("**/*.@(spec|test).?(c|m)[jt]s?(x)", "/r/b.e2e.ts", No),
            ("api/**/*.{js,ts}", "/r/api/b.ts", Yes),
            ("api/*.ts", "/r/api/v1/b.ts", No),
            ("api/**", "/r/old-api/b.ts", No),
            ("api", "/r/api/b.ts", No),
            ("./api/b.ts", "/r/api/b.ts", No),
            ("/r/a-b/(c).ts", "/r/a-b/(c).ts", Yes),
            ("API/*.spec.ts", "/r/Api/b.spec.ts", Yes),
            ("{a/b,c}/*.ts", "/r/a/b/d.ts", Yes),
            ("+(a/)b.ts", "/r/a/a/b.ts", Yes),
            ("b?(.e2e).ts", "/r/b.ts", Yes),
            ("!(a).ts", "/r/b.ts", Maybe),
        ] {
            assert_eq!(Pattern::glob(glob).matches(path), expected, "{glob} on {path}");
        }
    }

    #[test]
    fn the_default_pattern_agrees_with_its_glob() {
        let glob = Pattern::glob("**/*.@(spec|test).?(c|m)[jt]s?(x)");
        for name in ["a.spec.ts", "a.Test.MJSX", ".spec.js", "spec.ts", "a.spec.json", "a.spec/b.ts", "a.e2e.ts", "a"] {
            let path = format!("/r.x/{name}");
            assert_eq!(Pattern::TestFile.matches(&path), glob.matches(&path), "{name}");
        }
    }

    #[test]
    fn a_title_with_a_hole_is_never_ruled_out() {
        let title = format!("renews {HOLE} @ui");
        assert_eq!(Pattern::regex("@ui", "").matches(&title), Yes);
        assert_eq!(Pattern::regex("@api", "").matches(&title), Maybe);
        assert_eq!(Pattern::regex("^(?!.*@slow)", "").matches(&title), Maybe);
    }
}
