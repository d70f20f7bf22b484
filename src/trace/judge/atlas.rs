//! Which URL each page has that the documents name in words. "The products page" may well be `/inventory`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{claims, hearing, stated};
use crate::trace::documents::{Scenario, Statement};
use crate::trace::library::Library;
use crate::trace::links::{Cover, Links};
use crate::trace::suite::Suite;
use crate::trace::values::{Form, Kind, Value};

/// The one page whose URL can be told without a sighting: it has a few usual names, or is the root.
pub const LOGIN: &str = "login";

/// Pages and URLs go by their letters alone: `login` for "log in" and for `/log-in.html`.
#[derive(Default)]
pub struct Atlas {
    /// The last part of every URL in the plans and the tests.
    urls: FxHashSet<String>,
    /// For each page, how many scenarios and tests take it to be each URL.
    sightings: FxHashMap<String, FxHashMap<String, usize>>,
}

impl Atlas {
    pub fn new(library: &Library, suite: &Suite, links: &Links) -> Self {
        let mut atlas = Self::default();
        let scenarios = || library.plans.iter().flat_map(|it| &it.scenarios);
        let is_page = |it: &Value| it.kind == Kind::Page;
        let has_pages: Vec<bool> = library.tickets.iter().map(|it| it.values().any(is_page)).collect();
        if !has_pages.contains(&true) && !scenarios().flat_map(Scenario::values).any(is_page) {
            return atlas;
        }
        let of_tests =
            suite.tests.iter().flat_map(|it| it.assertions.iter().flat_map(|it| &it.values).chain(&it.inputs));
        let urls = scenarios().flat_map(Scenario::values).chain(of_tests).filter(|it| it.kind == Kind::Url);
        atlas.urls =
            urls.flat_map(|it| &it.forms).filter(|it| matches!(it, Form::Route(_))).filter_map(name_of).collect();

        scenarios().flat_map(|it| &it.statements).for_each(|it| atlas.add_gloss(it));
        let is_of_pages = |cover: &Cover| cover.tickets.iter().any(|it| has_pages[it.0]);
        let planned = scenarios().zip(links.plans.iter().flat_map(|it| &it.scenarios)).filter(|it| is_of_pages(it.1));
        let tested = suite.tests.iter().zip(&links.tests).filter(|it| is_of_pages(&it.1.cover));
        let planned = planned.map(|(it, cover)| hearing(library, cover, &it.title, stated(it.values())));
        for mut hearing in planned.chain(tested.map(|(it, to)| hearing(library, &to.cover, &it.title, claims(it)))) {
            hearing.read_title();
            hearing.sightings().for_each(|(page, url)| atlas.add(page, url));
        }
        atlas
    }

    /// `is taken to the products page (/inventory)`
    fn add_gloss(&mut self, statement: &Statement) {
        let of_kind = |kind| statement.values.iter().filter(move |it| it.kind == kind);
        if of_kind(Kind::Url).count() == 1 {
            of_kind(Kind::Page).zip(of_kind(Kind::Url)).for_each(|(page, url)| self.add(page, url));
        }
    }

    fn add(&mut self, page: &Value, url: &Value) {
        if let ([page], [url @ Form::Route(_)]) = (&page.forms[..], &url.forms[..])
            && let Some((page, url)) = name_of(page).zip(name_of(url))
        {
            *self.sightings.entry(page).or_default().entry(url).or_default() += 1;
        }
    }

    /// Whether some URL has the page's own name.
    pub fn has_url(&self, page: &str) -> bool {
        page == LOGIN || self.urls.contains(page)
    }

    /// Without one, the root may be where users log in.
    pub fn has_login(&self) -> bool {
        self.urls.contains(LOGIN)
    }

    pub fn count(&self, page: &str, url: &str) -> usize {
        self.sightings.get(page).and_then(|it| it.get(url)).copied().unwrap_or(0)
    }

    /// The URL that more than half of a page's sightings agree on, unless one has its own name.
    pub fn url_of(&self, page: &str) -> Option<&str> {
        let sightings = self.sightings.get(page).filter(|_| !self.has_url(page))?;
        let all: usize = sightings.values().sum();
        sightings.iter().find(|it| it.1 * 2 > all).map(|it| it.0.as_str())
    }
}

pub fn name_of(form: &Form) -> Option<String> {
    let is_login =
        |it: &str| matches!(it, "auth" | "sso") || ["login", "signin", "logon"].iter().any(|word| it.contains(word));
    match form {
        Form::Route(route) if route.names().any(|it| is_login(&it)) => Some(LOGIN.to_owned()),
        Form::Route(route) => route.names().next_back(),
        Form::Words(words) if matches!(words.as_str(), "sign in" | "signin") => Some(LOGIN.to_owned()),
        Form::Words(words) => Some(words.chars().filter(char::is_ascii_alphabetic).collect()),
        Form::Range(..) => None,
    }
}
