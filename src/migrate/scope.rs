//! The files that a block of ESLint's rules applies to.

use super::Notes;
use super::pattern::{EVERYTHING, Syntax, intersection, spelt, split};

/// Its patterns start at one folder, and have no braces.
#[derive(Clone, Default)]
pub struct Scope {
    included: Vec<String>,
    /// One with `!` takes files back.
    excluded: Vec<String>,
    /// Pairs whose common files no one pattern names.
    pub lost: Vec<String>,
}

impl Scope {
    pub fn everything() -> Self {
        Self { included: vec![EVERYTHING.into()], ..Self::default() }
    }

    pub fn of(pattern: &str, base: Option<&str>, syntax: Syntax, notes: &mut Notes) -> Self {
        let all = syntax.translate(pattern, base, notes);
        match all.iter().map(|it| it.strip_prefix('!').map(String::from)).collect::<Option<Vec<_>>>() {
            Some(negated) if !negated.is_empty() => Self::everything().without(negated),
            _ => Self { included: all, ..Self::default() },
        }
    }

    /// What one scope leaves out, another may still hold: `["tests/**", "!tests/old/**"]` matches every file.
    pub fn union(scopes: impl Iterator<Item = Self>) -> Self {
        let (mut all, mut taken_back) = (Self::default(), Vec::new());
        for Self { included, excluded, lost } in scopes {
            taken_back.extend(included.iter().filter(|_| excluded.is_empty()).map(|it| format!("!{it}")));
            all.included.extend(included);
            all.excluded.extend(excluded);
            all.lost.extend(lost);
        }
        if all.excluded.is_empty() { all } else { all.without(taken_back) }
    }

    pub fn without(mut self, patterns: impl IntoIterator<Item = String>) -> Self {
        self.excluded.extend(patterns);
        self
    }

    pub fn and(&self, other: &Self) -> Self {
        let mut both = Self { lost: [&*self.lost, &other.lost].concat(), ..Self::default() };
        for (left, right) in self.included.iter().flat_map(|left| other.included.iter().map(move |right| (left, right)))
        {
            match intersection(left, right) {
                Some(found) => both.included.extend(found.filter(|it| !both.included.contains(it))),
                None => both.lost.push(format!("`{left}` and `{right}`")),
            }
        }
        both.without([&*self.excluded, &other.excluded].concat())
    }

    /// With each pattern seen from another folder.
    pub fn moved(self, each: impl Fn(&str) -> Option<String>) -> Self {
        let all = |patterns: Vec<String>| patterns.iter().filter_map(|it| each(it)).collect();
        Self { included: all(self.included), excluded: all(self.excluded), lost: self.lost }
    }

    /// The `files` of an override. `None` if it holds all code.
    pub fn files(&self) -> Option<Vec<String>> {
        let has = |pattern: &str| self.included.iter().any(|it| it == pattern);
        if self.excluded.is_empty() && (has(EVERYTHING) || has("**/*.js") && has("**/*.ts")) {
            return None;
        }
        // In pwlint, `tests/*` would match folders too, and so all that is in them.
        let is_shallow = |it: &str| split(it).1 == "*" && !it.ends_with(EVERYTHING);
        let included = self.included.iter().map(|it| if is_shallow(it) { format!("{it}.*") } else { it.clone() });
        let mut files: Vec<_> = included.collect();
        for pattern in self.excluded.iter().filter(|_| !self.included.is_empty()) {
            match pattern.strip_prefix('!') {
                Some(back) => files.extend(self.included.iter().filter_map(|it| intersection(it, back).flatten())),
                None if self.included.iter().all(|it| intersection(it, pattern) == Some(None)) => {}
                None => files.push(format!("!{pattern}{}", if is_shallow(pattern) { ".*" } else { "" })),
            }
        }
        Some(files.iter().map(|it| spelt(it)).collect())
    }
}
