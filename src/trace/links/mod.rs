//! Links tickets, criteria, scenarios and tests. No one way is reliable, so each is tried, strongest first.

mod criteria;
mod plans;
mod resemblance;
mod scenarios;
mod specs;
mod tickets;

pub use plans::named_tickets;

use std::path::PathBuf;

use rayon::prelude::*;

use super::documents::ids::Id;
use super::documents::{Plan, Ticket};
use super::library::Library;
use super::suite::Suite;
use crate::finding::Place;
use crate::source::Files;
use scenarios::Title;

/// How a link was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum By {
    Key,
    /// Ids such as `TC-3` repeat between suites, and the titles have little in common.
    IdAlone,
    SpecComment,
    File,
    Title,
    SimilarTitle,
    Steps,
    Covers,
    CriterionId,
    Wording,
    SourceLine,
    Stem,
    SharedValues,
    OnlyTicket,
    OwnCriteria,
    Annotation,
    Group,
    Tag,
    Folder,
    Comment,
    Neighbours,
    Plan,
    Test,
}

impl By {
    /// Whether a test that is linked this way may be of another scenario after all.
    pub fn is_weak(self) -> bool {
        matches!(self, Self::SimilarTitle | Self::IdAlone)
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Key => "key",
            Self::IdAlone => "id, though the titles differ",
            Self::SpecComment => "spec comment",
            Self::File => "File line",
            Self::Title => "title",
            Self::SimilarTitle => "similar title",
            Self::Steps => "step definitions",
            Self::Covers => "Covers",
            Self::CriterionId => "criterion id",
            Self::Wording => "similar wording",
            Self::SourceLine => "source line",
            Self::Stem => "file name",
            Self::SharedValues => "shared messages",
            Self::OnlyTicket => "being the only ticket",
            Self::OwnCriteria => "its own criteria",
            Self::Annotation => "annotation",
            Self::Group => "group title",
            Self::Tag => "tag",
            Self::Folder => "key in path",
            Self::Comment => "comment",
            Self::Neighbours => "the other tests of its file",
            Self::Plan => "plan",
            Self::Test => "test",
        }
    }
}

/// A ticket's or a plan's index, and that of a criterion or a scenario in it.
pub type Part = (usize, usize);

/// What a scenario or a test answers to.
#[derive(Clone, Default)]
pub struct Cover {
    pub tickets: Vec<(usize, By)>,
    /// Without any of a ticket's criteria, it answers to the whole ticket.
    pub criteria: Vec<(Part, By)>,
}

#[derive(Default)]
pub struct PlanLinks {
    pub tickets: Vec<(usize, By)>,
    pub scenarios: Vec<Cover>,
    /// For each criterion that the plan copies, the original.
    pub originals: Vec<Option<(Part, By)>>,
    /// What each scenario resembles, if the plan has no ticket.
    pub resembled: Vec<Cover>,
}

#[derive(Default)]
pub struct TestLinks {
    pub plans: Vec<(usize, By)>,
    pub scenarios: Vec<(Part, By)>,
    pub cover: Cover,
    /// Whether it says which its ticket is, and that is not there.
    pub names_missing_ticket: bool,
    /// What it resembles, if it has no ticket.
    pub resembled: Cover,
}

/// What a link names that does not exist.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Missing {
    /// A path as written, and where a file of that name is.
    File(String, Option<PathBuf>),
    Ticket(Id),
    /// An id, and the ticket that lacks it.
    Criterion(Id, usize),
}

pub type Broken = Vec<(Missing, Place)>;

pub struct Links {
    pub plans: Vec<PlanLinks>,
    pub tests: Vec<TestLinks>,
    pub broken: Broken,
}

impl Cover {
    fn add_ticket(&mut self, ticket: usize, by: By) {
        if self.tickets.iter().all(|it| it.0 != ticket) {
            self.tickets.push((ticket, by));
        }
    }

    fn add_criterion(&mut self, criterion: Part, by: By) {
        self.add_ticket(criterion.0, by);
        if self.criteria.iter().all(|it| it.0 != criterion) {
            self.criteria.push((criterion, by));
        }
    }

    /// Whether it names none of the criteria that scenarios are written for.
    pub fn is_whole(&self, index: usize, ticket: &Ticket) -> bool {
        let is_named =
            |&((owner, at), by): &(Part, By)| owner == index && by != By::Wording && !ticket.criteria[at].is_general;
        !self.criteria.iter().any(is_named)
    }
}

impl TestLinks {
    pub fn is_linked(&self) -> bool {
        !self.plans.is_empty() || !self.cover.tickets.is_empty()
    }
}

impl Links {
    /// Adds to the library's tickets the plans that stand as their own source.
    pub fn new(library: &mut Library, suite: &Suite, files: &dyn Files) -> Self {
        let mut links = Self { plans: Vec::new(), tests: Vec::new(), broken: Vec::new() };
        plans::link_tickets(&mut links, library, files);
        for (plan, linked) in library.plans.iter_mut().zip(&mut links.plans) {
            if linked.tickets.is_empty() && !plan.criteria.is_empty() {
                linked.tickets.push((library.tickets.len(), By::OwnCriteria));
                library.tickets.push(Ticket::of_plan(plan));
            }
        }
        let titles_of = |plan: &Plan| plan.scenarios.iter().map(|it| Title::new(&it.title)).collect();
        let titles: Vec<Vec<Title>> = library.plans.par_iter().map(titles_of).collect();
        let tickets = tickets::Index::new(library);
        criteria::link_scenarios(&mut links, library, &titles, &tickets);
        specs::link(&mut links, library, &titles, &tickets, suite, files);
        resemblance::guess(&mut links, library, suite);
        links
    }
}
