//! Links each test to its scenarios, its criteria and its tickets.

use std::cell::LazyCell;
use std::ffi::OsStr;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::scenarios::{self, Clues, LazyTitle, Title};
use super::{Broken, By, Cover, Links, Missing, Part, PlanLinks, TestLinks, criteria, tickets};
use crate::source::{Files, Span};
use crate::trace::documents::ids::{self, Id};
use crate::trace::documents::stem;
use crate::trace::library::{Library, Located};
use crate::trace::suite::{Spec, Suite, Test, document_path};
use crate::trace::values::words::{has_any, normal};

struct Linker<'a> {
    library: &'a Library,
    suite: &'a Suite,
    files: &'a dyn Files,
    tickets: &'a tickets::Index<'a>,
    scenarios: scenarios::Index<'a>,
    plans: &'a [PlanLinks],
    plan_at: FxHashMap<&'a OsStr, usize>,
    /// For each ticket, its plans.
    plans_of: Vec<Vec<usize>>,
}

/// What holds for all the tests of a file.
#[derive(Default)]
struct Header {
    /// Each plan that a `// spec:` names, with the comment's offset.
    named: Vec<(u32, usize)>,
    likely: Vec<usize>,
    /// The plan that the file as a whole belongs to.
    plan: Option<(usize, By)>,
    cover: Cover,
    by_stem: Option<usize>,
}

pub fn link(
    links: &mut Links,
    library: &Library,
    titles: &[Vec<Title>],
    tickets: &tickets::Index,
    suite: &Suite,
    files: &dyn Files,
) {
    let mut plans_of = vec![Vec::new(); library.tickets.len()];
    for (at, plan) in links.plans.iter().enumerate() {
        plan.tickets.iter().for_each(|it| plans_of[it.0].push(at));
    }
    let plan_at = library.plans.iter().enumerate().map(|(at, it)| (it.document.path().as_os_str(), at)).collect();
    let scenarios = scenarios::Index::new(&library.plans, titles);
    let linker = Linker { library, suite, files, tickets, scenarios, plans: &links.plans, plan_at, plans_of };
    let by_file = suite.tests.par_chunk_by(Test::is_beside);
    let linked: Vec<(Vec<TestLinks>, Broken)> = by_file.map(|tests| linker.file(tests)).collect();
    for (mut tests, mut broken) in linked {
        links.tests.append(&mut tests);
        links.broken.append(&mut broken);
    }
    // A manual test answers to what the automated one with its key does.
    for test in &links.tests {
        for &((plan, at), _) in test.scenarios.iter().filter(|it| library.plans[it.0.0].is_record) {
            let cover = &mut links.plans[plan].scenarios[at];
            test.cover.tickets.iter().for_each(|it| cover.add_ticket(it.0, By::Test));
            test.cover.criteria.iter().for_each(|it| cover.add_criterion(it.0, it.1));
        }
    }
}

impl Linker<'_> {
    fn file(&self, tests: &[Test]) -> (Vec<TestLinks>, Broken) {
        let mut broken = Vec::new();
        let spec = self.suite.spec_of(&tests[0].place);
        let mut header = spec.map(|spec| self.header(spec, &tests[0], &mut broken)).unwrap_or_default();
        let mut links: Vec<TestLinks> =
            tests.iter().map(|test| self.test(test, spec, &header, tests.len() == 1, &mut broken)).collect();
        // Where most of a file is written from one plan, so is the rest.
        let plans: Vec<usize> =
            links.iter().filter_map(|it| Some(it.scenarios.iter().find(|it| !it.1.is_weak())?.0.0)).collect();
        if plans.len() >= 3
            && plans.len() * 2 > tests.len()
            && plans.iter().all(|&it| it == plans[0] && !self.library.plans[it].is_record)
        {
            header.likely.push(plans[0]);
            header.plan = Some((plans[0], By::Neighbours));
            for (test, linked) in tests.iter().zip(&mut links).filter(|it| !it.1.is_linked()) {
                *linked = self.test(test, spec, &header, false, &mut Vec::new());
            }
        }
        (links, broken)
    }

    fn header(&self, spec: &Spec, first: &Test, broken: &mut Broken) -> Header {
        let path = spec.source.path();
        let mut header = Header { by_stem: self.tickets.by_stem(path), ..Header::default() };
        for (written, place) in spec.named_plans() {
            let located = self.library.locate(self.files, written, path);
            header.named.extend(
                located.path().and_then(|it| self.plan_at.get(it.as_os_str())).map(|&it| (place.span.start, it)),
            );
            header
                .cover
                .tickets
                .extend(located.path().and_then(|it| self.tickets.by_path(it)).map(|it| (it, By::SpecComment)));
            if !matches!(located, Located::At(_)) {
                broken.push((Missing::File(written.to_owned(), located.path().cloned()), place));
            }
        }
        let opening = first.groups.first().map_or(first.extent.start, |it| it.1.span.start);
        for comment in spec.comments.iter().take_while(|it| it.start < opening).map(|&it| spec.comment_text(it)) {
            for written in comment.split([' ', '\n', '(', '`']).filter(|it| it.contains('.')).filter_map(document_path)
            {
                let located = self.library.locate(self.files, written, path);
                let plan = located.path().and_then(|it| self.plan_at.get(it.as_os_str())).copied();
                header.likely.extend(plan);
                let is_stated =
                    has_any(&normal(comment), "implements|companion|covers|plan for|test plan|from|based on")
                        || comment.to_ascii_lowercase().starts_with("plan");
                header.plan = header.plan.or(plan.filter(|_| is_stated).map(|it| (it, By::Comment)));
            }
            let is_labelled = ["Ticket", "Story", "Jira", "Issue", "Requirement", "User Story"]
                .iter()
                .any(|it| comment.get(..it.len()).is_some_and(|start| start.eq_ignore_ascii_case(it)));
            let named = ids::keys(comment).filter(|_| is_labelled).filter_map(|key| self.tickets.by_key(&key, path));
            named.for_each(|it| header.cover.add_ticket(it, By::Comment));
        }
        self.tickets.by_path_key(path).into_iter().for_each(|it| header.cover.add_ticket(it, By::Folder));
        let namesakes = path
            .ancestors()
            .take(3)
            .map(|it| self.scenarios.plans_like(it))
            .find(|it| !it.is_empty())
            .unwrap_or_default();
        header.likely.extend(namesakes);
        header.plan = header.plan.or(namesakes.first().filter(|_| namesakes.len() == 1).map(|&it| (it, By::Stem)));
        header
    }

    fn test(
        &self,
        test: &Test,
        spec: Option<&Spec>,
        header: &Header,
        is_alone_in_file: bool,
        broken: &mut Broken,
    ) -> TestLinks {
        let comments = spec.map_or_else(Vec::new, |spec| {
            let (above, inside) = spec.comments_around(test.extent);
            let lead = |it: &Span| spec.source.slice(Span::new(test.extent.start, it.start));
            let opening = inside.first().filter(|it| lead(it).lines().nth(2).is_none());
            above.iter().chain(opening).flat_map(|&it| spec.comment_text(it).lines()).collect()
        });
        let commented = comments.iter().map(|it| it.trim_start_matches([' ', '*'])).flat_map(|line| {
            let is_list = line.get(..6).is_some_and(|it| it.eq_ignore_ascii_case("covers"));
            if is_list { ids::all(line) } else { ids::of_title(line) }
        });
        let labelled = test.labels.iter().flat_map(|it| ids::all(&it.to_ascii_uppercase()));
        let mut own: Vec<Id> = ids::of_title(ids::outline_number(&test.title).1);
        own.extend(labelled.chain(commented));
        if own.is_empty() && is_alone_in_file {
            own = ids::of_title(&stem(test.place.source.path()).to_ascii_uppercase());
        }
        let (in_title, title) = (ids::all(&test.title), &LazyCell::new(|| Title::new(&test.title)));
        let mut cover = self.tickets_of(test, &in_title, &own, header, broken);
        // With several `// spec:` comments in a file, the last one above the test is its own.
        let above = header.named.iter().rfind(|it| it.0 < test.extent.end && it.0 > header.named[0].0 + 400);
        let named: Vec<usize> = above.map_or(&header.named[..], std::slice::from_ref).iter().map(|it| it.1).collect();
        let of_tickets = cover.tickets.iter().flat_map(|it| &self.plans_of[it.0]);
        let mut likely: Vec<usize> = header.likely.iter().chain(of_tickets).copied().collect();
        likely.sort_unstable();
        likely.dedup();
        let in_group = test.groups.last().filter(|_| own.is_empty()).map(|it| ids::of_title(&it.0));
        let names_missing_ticket = cover.tickets.is_empty() && self.names_ticket(test);
        let mut scenarios = match test.made_from {
            Some(part) => vec![(part, By::Steps)],
            None => self.scenarios.find(&Clues {
                test,
                title,
                ids: in_group.as_ref().unwrap_or(&own),
                named: &named,
                likely: &likely,
                has_ticket: !cover.tickets.is_empty(),
                names_missing_ticket: names_missing_ticket && !self.library.tickets.is_empty(),
                is_alone_in_file,
            }),
        };
        // Titles such as "Happy path" repeat, so one alone does not lead to another ticket's plan.
        scenarios.retain(|&((plan, _), by)| {
            let is_ours = |it: &(usize, By)| cover.tickets.iter().any(|own| own.0 == it.0);
            let tickets = &self.plans[plan].tickets;
            !matches!(by, By::Title | By::SimilarTitle)
                || cover.tickets.is_empty()
                || tickets.iter().all(|it| self.library.tickets[it.0].is_plan)
                || tickets.iter().any(is_ours)
                || named.contains(&plan)
        });
        let mut plans: Vec<(usize, By)> = scenarios.iter().map(|it| (it.0.0, it.1)).collect();
        plans.dedup_by_key(|it| it.0);
        if plans.iter().all(|it| self.library.plans[it.0].is_record) {
            plans.extend(named.iter().map(|&it| (it, By::SpecComment)));
            let is_free =
                named.is_empty() && cover.tickets.is_empty() && header.by_stem.is_none() && !self.names_ticket(test);
            plans.extend(header.plan.filter(|_| is_free));
        }
        for &((plan, at), by) in &scenarios {
            let of_scenario = &self.plans[plan].scenarios[at];
            of_scenario.tickets.iter().for_each(|it| cover.add_ticket(it.0, By::Plan));
            let inherited = |own: By| if by.is_weak() { By::Wording } else { own };
            of_scenario.criteria.iter().for_each(|it| cover.add_criterion(it.0, inherited(it.1)));
        }
        if cover.tickets.is_empty() {
            plans.iter().flat_map(|it| &self.plans[it.0].tickets).for_each(|it| cover.add_ticket(it.0, By::Plan));
        }
        self.criteria_of(test, title, in_title.into_iter().chain(own).collect(), header, &mut cover);
        // An id that many suites use says little about the ticket, and nothing about its criteria.
        let is_chance = |it: &(Part, By)| it.1 == By::IdAlone && !named.contains(&it.0.0) && !likely.contains(&it.0.0);
        let is_guessed =
            !scenarios.is_empty() && scenarios.iter().all(is_chance) && cover.tickets.iter().all(|it| it.1 == By::Plan);
        if is_guessed && self.library.tickets.len() > 1 {
            cover.criteria.retain(|it| self.library.tickets[it.0.0].is_plan);
        }
        TestLinks { plans, scenarios, cover, names_missing_ticket, resembled: Cover::default() }
    }

    fn tickets_of(&self, test: &Test, in_title: &[Id], own: &[Id], header: &Header, broken: &mut Broken) -> Cover {
        let path = test.place.source.path();
        let mut cover = Cover::default();
        criteria::by_list(&mut cover, &test.requirements, &[], By::Annotation, path, self.tickets, broken);
        criteria::keep_own_story(
            &mut cover,
            || test.requirements.iter().map(|it| it.id.clone()).collect(),
            self.tickets,
        );
        let in_groups: Vec<Id> = test.groups.iter().rev().flat_map(|it| ids::all(&it.0)).collect();
        for (ids, by) in [(in_title, By::Key), (own, By::Tag), (&in_groups, By::Group)] {
            ids.iter().filter_map(|id| self.tickets.by_key(id, path)).for_each(|it| cover.add_ticket(it, by));
        }
        if cover.tickets.is_empty() && test.requirements.iter().all(|it| !it.id.is_key()) {
            cover.tickets.clone_from(&header.cover.tickets);
        }
        cover
    }

    /// Whether the test says which its ticket is, though that may not be there.
    fn names_ticket(&self, test: &Test) -> bool {
        test.requirements.iter().any(|it| it.id.is_key())
            || test.groups.iter().flat_map(|it| ids::keys(&it.0)).any(|it| self.tickets.looks_like_ticket(&it))
    }

    /// The criteria that the test names itself, or else that its title speaks of.
    fn criteria_of(&self, test: &Test, title: LazyTitle, mut named: Vec<Id>, header: &Header, cover: &mut Cover) {
        named.extend(test.requirements.iter().map(|it| it.id.clone()));
        if !named.iter().any(Id::is_criterion) && cover.criteria.iter().all(|it| it.1 == By::Wording) {
            named.extend(
                test.groups
                    .iter()
                    .rev()
                    .map(|it| ids::all(&it.0))
                    .find(|it| it.iter().any(Id::is_criterion))
                    .unwrap_or_default(),
            );
        }
        if cover.tickets.is_empty() && !self.names_ticket(test) {
            let only =
                self.tickets.only().filter(|&it| named.iter().any(|id| self.tickets.criteria(it, id).next().is_some()));
            cover.tickets.extend(header.by_stem.map(|it| (it, By::Stem)).or(only.map(|it| (it, By::OnlyTicket))));
            let is_unplaced = cover.tickets.is_empty();
            for ticket in named.iter().filter(|_| is_unplaced).filter_map(|it| self.tickets.by_criterion(it)) {
                cover.add_ticket(ticket, By::CriterionId);
            }
        }
        let mut by_id = Cover::default();
        let tickets: Vec<usize> = cover.tickets.iter().map(|it| it.0).collect();
        criteria::by_ids(&mut by_id, named.iter(), &tickets, self.tickets);
        let around = test.groups.iter().rev().flat_map(|it| ids::keys(&it.0));
        let keys = || {
            named
                .iter()
                .cloned()
                .chain(around)
                .chain(ids::keys_in_name(stem(test.place.source.path())))
                .collect::<Vec<_>>()
        };
        criteria::keep_own_story(&mut by_id, keys, self.tickets);
        criteria::tell_apart(&mut by_id, title, self.tickets);
        cover.criteria.retain(|it| it.1 != By::Wording || by_id.criteria.is_empty());
        by_id.criteria.into_iter().for_each(|it| cover.add_criterion(it.0, it.1));
        criteria::by_wording(cover, title, self.tickets);
    }
}
