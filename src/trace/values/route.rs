//! URLs, compared by path and query. The host belongs to the environment, not to the requirement.

use percent_encoding::percent_decode_str;

use super::Relation;
use super::Topic;
use super::words::{GAP, HOLE, fixed_parts, has_gaps};

#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    segments: Vec<String>,
    query: Vec<String>,
    /// Whether anything may come before, as in a pattern without `^`.
    open_start: bool,
    open_end: bool,
}

impl Route {
    /// Reads a URL, a path, a glob, or a pattern whose wildcards have become gaps.
    pub fn parse(text: &str) -> Self {
        let is_open = |it: char| matches!(it, GAP | HOLE | '*');
        let mut text = percent_decode_str(text.trim()).decode_utf8_lossy().to_lowercase();
        if text.contains('#') {
            text = text.replace("/#/", "/").split('#').next().unwrap_or_default().to_owned();
        }
        let bare = text.trim_matches(is_open);
        let (path, query) = match bare.split_once(['?', '&']) {
            None if bare.contains('=') && !bare.contains('/') => ("", bare),
            split => split.unwrap_or((bare, "")),
        };
        let first = path.split('/').next().unwrap_or_default();
        let after_host = match path.split_once(':').and_then(|it| it.1.strip_prefix("//")) {
            Some(rest) => Some(rest),
            None => is_host(first).then_some(path),
        };
        let path = after_host.map_or(path, |rest| rest.find('/').map_or("", |at| &rest[at..]));
        let mut segments: Vec<String> = path.split('/').filter(|it| !it.is_empty()).map(parameter_as_gap).collect();
        let open_end = text.ends_with(is_open);
        // One gap is only an open end. A second before it is a parameter.
        let mut ending = text.chars().rev();
        let parameter = ending.next().filter(|&last| last == HOLE || last == GAP && ending.next() == Some(GAP));
        segments.extend(parameter.filter(|_| query.is_empty() && path.ends_with('/')).map(String::from));
        let pair = |pair: &str| match pair.split_once('=') {
            Some((name, value)) => format!("{name}={}", parameter_as_gap(&value.replace('+', " "))),
            None => pair.to_owned(),
        };
        let query = query.split('&').filter(|it| !it.is_empty()).map(pair).collect();
        Self { segments, query, open_start: after_host.is_none() && !text.starts_with('/'), open_end }
    }

    pub fn topic(&self) -> Topic {
        Topic::of(&self.segments.join(" "))
    }

    /// The letters of each segment that has some, without a file's extension: `login` for `/log-in.html`.
    pub fn names(&self) -> impl DoubleEndedIterator<Item = String> {
        let letters = |it: &String| it.chars().take_while(|&it| it != '.').filter(char::is_ascii_alphabetic).collect();
        self.segments.iter().map(letters).filter(|it: &String| !it.is_empty())
    }

    /// Whether its query has this value, as `?tab=loans` has `loans`.
    pub fn asks_for(&self, value: &str) -> bool {
        self.query.iter().any(|it| it.split_once('=').is_some_and(|it| it.1 == value))
    }

    /// Whether it is only a part of a URL.
    pub fn is_open(&self) -> bool {
        self.open_start && self.open_end
    }

    /// Whether it says nothing about the path, as `/page=2/` does.
    pub fn is_pathless(&self) -> bool {
        self.segments.is_empty() && self.open_start
    }

    /// Whether the paths agree, but for a prefix that a base URL may supply.
    pub fn is_same_endpoint(&self, other: &Route) -> bool {
        let mut pairs = self.segments.iter().rev().zip(other.segments.iter().rev()).peekable();
        pairs.peek().is_some() && pairs.all(|(left, right)| fits(left, right))
    }

    /// How `stated` treats this route.
    pub fn relate(&self, stated: &Route) -> Relation {
        match if self.is_pathless() { Relation::Same } else { self.relate_path(stated) } {
            Relation::Same => {}
            Relation::Fragment if stated.is_pathless() && !stated.query.is_empty() => {
                let agrees = |pair: &String| self.query.iter().any(|it| fits(it, pair));
                return if stated.query.iter().all(agrees) { Relation::Same } else { Relation::Different };
            }
            other => return other,
        }
        let name = |pair: &'_ String| pair.split('=').next().map(str::to_owned);
        match self.query.iter().find(|wanted| !stated.query.iter().any(|it| fits(wanted, it))) {
            None => Relation::Same,
            Some(missing) if stated.query.iter().any(|it| name(it) == name(missing)) => Relation::Different,
            Some(_) => Relation::Fragment,
        }
    }

    fn relate_path(&self, stated: &Route) -> Relation {
        let (mut wanted, mut given) = (&self.segments[..], &stated.segments[..]);
        if given.len() > wanted.len() && (self.open_start || is_locale(&given[0])) {
            given = &given[if self.open_start { given.len() - wanted.len() } else { 1 }..];
        }
        // A pattern need not spell out the parameters at its open ends.
        let is_parameter = |segment: &String| fixed_parts(segment).next().is_none();
        while stated.open_end && wanted.len() > given.len() && wanted.last().is_some_and(is_parameter) {
            wanted = &wanted[..wanted.len() - 1];
        }
        while self.open_end && given.len() > wanted.len().max(1) && given.last().is_some_and(is_parameter) {
            given = &given[..given.len() - 1];
        }
        while wanted.len() > given.len()
            && (is_parameter(&wanted[0]) && wanted.len() > 1 || stated.open_start && is_locale(&wanted[0]))
        {
            wanted = &wanted[1..];
        }
        if wanted.len() == given.len() && wanted.iter().zip(given).all(|(wanted, given)| fits(wanted, given)) {
            let is_widened = |(wanted, given): (&String, &String)| {
                given.contains(GAP) && !wanted.contains(GAP) && !wanted.contains(|it: char| it.is_ascii_digit())
            };
            return if wanted.iter().zip(given).any(is_widened) { Relation::Wider } else { Relation::Same };
        }
        if !stated.open_start && !stated.open_end {
            return Relation::Different;
        }
        // Most pairs have nothing in common, which shows without putting either together.
        let is_nowhere =
            |it: &String| !has_gaps(it) && !wanted.iter().any(|own| own.len() >= it.len() && own.contains(it));
        if given.iter().any(is_nowhere) {
            return Relation::Different;
        }
        let (whole, part) = (wanted.join("/"), given.join("/"));
        let is_within = match (stated.open_start, stated.open_end) {
            (true, true) => fixed_parts(&part).all(|it| whole.contains(it)),
            (true, false) => !part.is_empty() && whole.ends_with(&part),
            (false, _) => whole.starts_with(&part),
        };
        if is_within { Relation::Fragment } else { Relation::Different }
    }
}

pub fn is_host(text: &str) -> bool {
    text.starts_with("localhost")
        || text.starts_with("www.")
        || [".com", ".org", ".net", ".io", ".dev", ".test", ".app"].iter().any(|it| text.ends_with(it))
}

fn is_locale(segment: &str) -> bool {
    let is_code = |part: &str| part.len() == 2 && part.bytes().all(|it| it.is_ascii_lowercase());
    segment.len() <= 5 && segment != "my" && segment != "me" && segment.split('-').all(is_code)
}

fn parameter_as_gap(segment: &str) -> String {
    match () {
        () if segment.starts_with(['[', ':', '{', '<', '$']) => GAP.into(),
        () if segment.as_bytes().contains(&b'*') => segment.replace('*', &GAP.to_string()),
        () => segment.to_owned(),
    }
}

/// Whether two segments can be the same one.
fn fits(left: &str, right: &str) -> bool {
    let covers = |pattern: &str, text: &str| has_gaps(pattern) && fixed_parts(pattern).all(|part| text.contains(part));
    let page = |segment: &'_ str| {
        let dot = segment.bytes().rposition(|it| it == b'.');
        dot.filter(|&at| [".htm", ".php", ".aspx"].iter().any(|it| segment[at..].starts_with(it)))
    };
    left[..page(left).unwrap_or(left.len())] == right[..page(right).unwrap_or(right.len())]
        || covers(left, right)
        || covers(right, left)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn routes_relate_by_path_and_query() {
        for (wanted, stated, relation) in [
            ("/books/[id]/edit", "https://library.test/books/7/edit/", Relation::Same),
            ("/books/:id", "**/books/*", Relation::Same),
            ("/books/{id}", "/en-gb/books/7?tab=1", Relation::Same),
            ("/cart.html", "*cart*", Relation::Same),
            ("/reports", "/manager/reports", Relation::Different),
            ("/loans", "/loans/new", Relation::Different),
            ("/", "/loans", Relation::Different),
            ("/checkout-complete.html", "*checkout*", Relation::Fragment),
            ("/search?sort=new", "/search?sort=old", Relation::Different),
            ("/a/loans/all", "/a/*/all", Relation::Wider),
        ] {
            assert_eq!(Route::parse(wanted).relate(&Route::parse(stated)), relation, "{wanted} {stated}");
        }
    }
}
