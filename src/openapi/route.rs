//! Documented routes, and which of them an address that is only partly known can mean.

use super::schema::SchemaId;
use crate::playwright::selector::HOLE;

pub struct Route {
    /// As a message names it: `GET /loans/{id}`.
    pub name: String,
    /// In upper case. `None` for any.
    pub method: Option<String>,
    pub servers: Vec<Server>,
    /// With a hole for each parameter.
    pub segments: Vec<String>,
    /// By `200`, `4XX` or `DEFAULT`. One without a JSON schema has none.
    pub responses: Vec<(String, Vec<SchemaId>)>,
}

#[derive(Clone, Default)]
pub struct Server {
    host: Option<String>,
    base: Vec<String>,
}

/// What is known of a request's URL.
pub struct Address {
    host: Option<String>,
    segments: Vec<String>,
    /// Anything may come before the first segment, such as a `baseURL`.
    open_start: bool,
    /// Anything may come after the last.
    open_end: bool,
}

/// A path template's segments, with a hole for each `{name}` or `:name`.
pub fn segments(template: &str) -> Vec<String> {
    let with_holes = |segment: &str| {
        let mut pieces = segment.split('{');
        let start = pieces.next().unwrap_or("").to_owned();
        pieces.fold(start, |all, piece| format!("{all}{HOLE}{}", piece.split_once('}').map_or("", |it| it.1)))
    };
    let all = template.split('/').filter(|segment| !matches!(*segment, "" | "."));
    all.map(|segment| if segment.starts_with(':') { HOLE.into() } else { with_holes(segment) }).collect()
}

/// The host without its port, and the path.
fn split_host(url: &str) -> (Option<&str>, &str) {
    let Some((_, rest)) = url.split_once("://") else { return (None, url) };
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    (authority.split(':').next(), path)
}

impl Server {
    pub fn new(url: &str) -> Self {
        let (host, path) = split_host(url);
        // A variable at the start stands for the origin.
        let path =
            if host.is_none() && path.starts_with('{') { path.split_once('/').map_or("", |it| it.1) } else { path };
        Self { host: host.map(String::from), base: segments(path) }
    }

    /// Tests run against local and staging hosts that no document lists. Only another public domain is another API.
    fn may_be(&self, host: &str) -> bool {
        fn domain(host: &str) -> Option<&str> {
            let mut labels = host.rsplit('.');
            let is_public = |top: &str| top.len() <= 3 && top.chars().all(|it| it.is_ascii_alphabetic());
            labels.next().filter(|top| is_public(top)).and(labels.next()).filter(|it| !it.contains([HOLE, '{']))
        }
        self.host.as_deref().and_then(domain).zip(domain(host)).is_none_or(|(own, other)| own == other)
    }
}

impl Address {
    /// `url` has holes for what is not known.
    pub fn new(url: &str) -> Self {
        let (url, has_query) = url.split_once(['?', '#']).map_or((url, false), |(path, _)| (path, true));
        let (host, path) = split_host(url);
        let open_start = host.map_or(!path.starts_with('/'), |host| host.ends_with(HOLE));
        let mut path = if open_start { path.trim_start_matches(HOLE) } else { path };
        // After a slash a hole is a parameter. Directly after a name it may be a query or more of the path.
        let shortened = path.trim_end_matches(HOLE);
        let open_end = !has_query && shortened.len() < path.len() && !shortened.ends_with('/');
        if open_end {
            path = shortened;
        }
        let segments = path.split('/').filter(|segment| !matches!(*segment, "" | ".")).map(String::from).collect();
        Self { host: host.map(String::from), segments, open_start, open_end }
    }

    /// The routes that it can mean. A literal segment goes before a parameter, as it does for a server.
    pub fn routes<'r>(&self, routes: &'r [Route], method: Option<&str>) -> Vec<&'r Route> {
        let takes = |route: &&Route| route.method.as_deref().zip(method).is_none_or(|(own, other)| own == other);
        let fitting: Vec<_> = routes.iter().filter(takes).filter_map(|it| Some((self.fit(it)?, it))).collect();
        // An open start can hide a base path. Whether it also hides a part of the route cannot be told.
        let Some(best) = fitting.iter().filter(|(fit, _)| fit.is_whole).map(|(fit, _)| fit.literals).max() else {
            return Vec::new();
        };
        fitting.into_iter().filter(|(fit, _)| fit.literals >= best).map(|(_, route)| route).collect()
    }

    fn fit(&self, route: &Route) -> Option<Fit> {
        let servers = route.servers.iter().filter(|it| self.host.as_ref().is_none_or(|host| it.may_be(host)));
        let fits = servers.flat_map(|server| {
            let full: Vec<_> = server.base.iter().chain(&route.segments).collect();
            let spare = full.len().checked_sub(self.segments.len());
            let starts = spare.into_iter().flat_map(|spare| {
                (0..=spare).filter(move |&start| (self.open_start || start == 0) && (self.open_end || start == spare))
            });
            starts.filter_map(move |start| {
                let mut literals = 0;
                for (at, given) in (start..).zip(&self.segments) {
                    segment_fits(full[at], given).then_some(())?;
                    literals += usize::from(at >= server.base.len() && !full[at].contains(HOLE));
                }
                let is_exact = !self.open_start && !self.open_end;
                (literals > 0 || is_exact).then_some(Fit { is_whole: start <= server.base.len(), literals })
            })
        });
        fits.max()
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    /// The address holds the route's own path from its start.
    is_whole: bool,
    literals: usize,
}

fn segment_fits(documented: &str, given: &str) -> bool {
    match (documented.split_once(HOLE), documented.rsplit_once(HOLE)) {
        (Some((start, _)), Some((_, end))) => given.starts_with(start) && given.ends_with(end),
        _ => documented == given,
    }
}

impl Route {
    /// The schemas for one status, or for a class such as `2XX`. Empty if none is documented.
    pub fn schemas(&self, status: &str) -> Vec<SchemaId> {
        let under = |fits: &dyn Fn(&str) -> bool| {
            let mut found = self.responses.iter().filter(|(key, _)| fits(key)).peekable();
            found.peek().is_some().then(|| found.flat_map(|(_, schemas)| schemas).copied().collect())
        };
        let class = &status[..1];
        under(&|key| key == status || status.ends_with('X') && key.starts_with(class))
            .or_else(|| under(&|key| key.starts_with(class) && key.ends_with('X')))
            .or_else(|| under(&|key| key == "DEFAULT"))
            .unwrap_or_default()
    }
}
