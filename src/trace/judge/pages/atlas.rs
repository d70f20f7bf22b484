//! Which URL each page has that the documents name in words. "The products page" may well be `/inventory`.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::trace::documents::{Scenario, Statement};
use crate::trace::judge::court::{of_passage, of_test};
use crate::trace::judge::hearing::Hearing;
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
        // Most are there many times over.
        let mut seen = FxHashSet::default();
        let urls = urls.filter(move |it| seen.insert(&it.shown));
        let urls = urls.flat_map(|it| &it.forms).filter(|it| matches!(it, Form::Route(_)));

        let is_of_pages = |cover: &Cover| cover.tickets.iter().any(|it| has_pages[it.0]);
        let planned = library.plans.par_iter().zip(&links.plans).flat_map(|it| (&it.0.scenarios, &it.1.scenarios));
        let planned = planned.filter(|it| is_of_pages(it.1));
        let planned = planned.map(|(it, cover)| of_passage(library, cover, &it.title, &it.statements));
        let tested = suite.tests.par_iter().zip(&links.tests).filter(|it| is_of_pages(&it.1.cover));
        let tested = tested.map(|(it, to)| of_test(library, &to.cover, it));
        let sighted = |mut hearing: Hearing| {
            hearing.read_title();
            hearing.sightings().filter_map(names_of).collect::<Vec<_>>()
        };
        let sightings = planned.chain(tested).flat_map_iter(sighted);
        let heard: Vec<_>;
        (atlas.urls, heard) = rayon::join(|| urls.filter_map(name_of).collect(), || sightings.collect());
        for (page, url) in scenarios().flat_map(|it| &it.statements).filter_map(gloss).chain(heard) {
            *atlas.sightings.entry(page).or_default().entry(url).or_default() += 1;
        }
        atlas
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

/// `is taken to the products page (/inventory)`
fn gloss(statement: &Statement) -> Option<(String, String)> {
    let of_kind = |kind| statement.values.iter().filter(move |it| it.kind == kind);
    of_kind(Kind::Page).zip(of_kind(Kind::Url)).next().filter(|_| of_kind(Kind::Url).count() == 1).and_then(names_of)
}

fn names_of((page, url): (&Value, &Value)) -> Option<(String, String)> {
    let ([page], [url @ Form::Route(_)]) = (&page.forms[..], &url.forms[..]) else { return None };
    name_of(page).zip(name_of(url))
}

pub fn name_of(form: &Form) -> Option<String> {
    let is_login =
        |it: &str| matches!(it, "auth" | "sso") || ["login", "signin", "logon"].iter().any(|word| it.contains(word));
    match form {
        Form::Route(route) if route.names().any(|it| is_login(&it)) => Some(LOGIN.to_owned()),
        Form::Route(route) if route.names().eq(["session", "new"]) => Some(LOGIN.to_owned()),
        Form::Route(route) => route.names().next_back(),
        Form::Words(words) if matches!(words.as_str(), "sign in" | "signin") => Some(LOGIN.to_owned()),
        Form::Words(words) => Some(words.chars().filter(char::is_ascii_alphabetic).collect()),
        Form::Range(..) => None,
    }
}
