//! Whether a title says that its scenario or test tries another case than the criterion's.

use std::sync::LazyLock;

use crate::trace::judge::hearing::Hearing;
use crate::trace::judge::shape::tells_outcome;
use crate::trace::judge::{Aim, Demand};
use crate::trace::prose::number_word;
use crate::trace::values::words::{has_any, normal};
use crate::trace::values::{Form, Kind, REFUSAL, Topic, Value};

/// Words of a title that say that it tries the way that should not work.
pub static FAILURE: LazyLock<Topic> = LazyLock::new(|| {
    REFUSAL.with(&Topic::of_words(
        "invalid without missing unauthenticated unauthorized unauthorised anonymous wrong empty unknown duplicate not \
         no never expired malformed forbidden cancel negative non",
    ))
});
pub static SUCCESS: LazyLock<Topic> =
    LazyLock::new(|| Topic::of_words("valid accept succeed succeeds success allow happy within"));
static SEVERAL: LazyLock<Topic> =
    LazyLock::new(|| Topic::of_words("two three four five several multiple many 2 3 4 5"));
static DENIAL: LazyLock<Topic> = LazyLock::new(|| Topic::of_words("not never"));
pub static ABSENCE: LazyLock<Topic> =
    LazyLock::new(|| Topic::of_words("hide hidden disappear clear dismiss close gone remove before initially"));

static UNDOING: LazyLock<Topic> = LazyLock::new(|| Topic::of_words("remove undo clear delete reset deselect"));
static BOUND: LazyLock<Topic> = LazyLock::new(|| Topic::of_words("limit maximum max minimum min exactly"));

impl Hearing<'_> {
    /// Whether the title is about the opposite case from the criterion's, and so rightly expects something else.
    pub fn is_other_case(&self, demand: &Demand) -> bool {
        let title = &self.circumstances;
        let is_undone = || demand.value.kind == Kind::Number && demand.aim != Aim::Named && self.adds(demand, &UNDOING);
        if is_undone() || self.is_at_limit(demand) {
            return true;
        }
        if !title.meets(&FAILURE) && !title.meets(&SUCCESS) {
            return false;
        }
        let (topic, wording) = (demand.passage.topic(), demand.value.wording());
        // Nearly every form can be cancelled, and that does not make its criterion one about failing.
        let way = demand.value.is_destination().then(|| way_to(demand));
        let is_failure = way.as_ref().unwrap_or(topic).shared(&FAILURE) > usize::from(topic.has_any("cancel"))
            || !title.causes_in(wording).is_empty()
            || wording.has_any("again sorry unable required")
            || matches!(demand.value.forms[0], Form::Range(code, _) if demand.value.kind == Kind::Status && code >= 400.0);
        let (added, causes) = (title.without(topic), title.causes_in(topic));
        // "Not yet locked" is the other side of "Your account is locked".
        let is_denial = added.meets(&DENIAL) && title.shared(wording) * 2 >= wording.len().max(1) && title.len() <= 4;
        // "Refuses a reserved book" adds nothing to a criterion on reserved books but what becomes of them.
        let only_names_result = || title.restates(topic) && !demand.value.texts().any(tells_outcome);
        match (is_failure, demand.aim) {
            _ if is_denial => true,
            (false, Aim::Named) if demand.value.kind == Kind::Text && only_names_result() => false,
            // "Refused with an empty name" is the case of "The name is mandatory".
            (_, Aim::Named) if !causes.is_empty() && !added.without(&causes).without(&REFUSAL).meets(&FAILURE) => {
                added.meets(&SUCCESS)
            }
            (true, Aim::Named) => added.meets(&SUCCESS) && !title.meets(&FAILURE),
            // "Rejects a missing name" is the case of "Name is required".
            _ if (is_failure || !causes.is_empty()) && title.restates(topic) => false,
            _ => added.meets(&FAILURE) || is_failure && added.meets(&SUCCESS),
        }
    }

    /// Whether the title tries the last value that is allowed, and the criterion says what comes of one beyond it.
    fn is_at_limit(&self, demand: &Demand) -> bool {
        const BEYOND: &str = "over|above|below|beyond|exceeds|exceeding|longer|shorter|more than|fewer than|less than";
        const AT_LIMIT: &str = "at the limit|at the maximum|at the minimum|at minimum|at maximum|at max|at limit|\
            exactly at|exactly the limit|exactly the maximum|exactly the minimum";
        let is_its_figure = |rest: &str| {
            let word = rest.split(' ').next().unwrap_or_default();
            number_of(word).is_some_and(|it| demand.passage.topic().has_any(&format!("{it} {word}")))
        };
        self.circumstances.meets(&BOUND) && {
            let title = normal(self.written_title);
            (has_any(&title, AT_LIMIT) || title.split_once("exactly ").is_some_and(|it| is_its_figure(it.1)))
                && !has_any(&title, BEYOND)
                && !self.circumstances.meets(&REFUSAL)
                && demand.is_said_with(BEYOND)
                && !demand.is_said_with("or more|or above|or over|at least|at or|reaches|reached")
        }
    }

    /// Whether the title has another quantity than the criterion puts in, and the message only repeats that.
    fn is_of_other_quantity(&self, demand: &Demand, dropped: &Topic, added: &Topic) -> bool {
        let spellings = ["0 zero no", "1 one single", "2 two", "3 three", "4 four", "5 five"];
        let is_titled = added.is_within(&self.circumstances)
            || spellings.iter().any(|it| added.has_any(&it[..1]) && self.circumstances.has_any(it));
        (dropped.len(), added.len()) == (1, 1) && is_titled && dropped.is_within(&prose_of(demand))
    }

    /// "Last name is required" is not a changed "First name is required" in a test about the last name.
    pub fn is_sibling(&self, demand: &Demand, stated: &Value) -> bool {
        let (wanted, topic) = (demand.value.wording(), demand.passage.topic());
        let (added, dropped) = (stated.wording().without(wanted), wanted.without(stated.wording()));
        let is_about =
            |added: &Topic, title: &Topic| added.meets(title) && !dropped.meets(title) && !dropped.is_empty();
        // The word that is gone is the one by which the criterion names its own case.
        let is_of_case = || {
            wanted.meets(stated.wording())
                && !dropped.meets(&self.title)
                && !dropped.meets(&SEVERAL)
                && !stated.shown.contains(char::is_numeric)
                && dropped.is_within(&prose_of(demand))
        };
        // "… is required" answers a title on an empty field, where the criterion is on a wrong one.
        let is_of_other_cause = || {
            let causes = added.causes_in(&self.circumstances);
            !causes.is_empty()
                && !causes.meets(topic)
                && causes.causes_in(topic).is_empty()
                && self.circumstances.causes_in(topic).is_empty()
                && !self.circumstances.causes_in(&causes).meets(topic)
        };
        // "Plate added" is a changed "Plate saved" where the criterion knows of nothing but adding.
        let is_sole_action = || stated.texts().any(tells_outcome) && !dropped.meets(&prose_of(demand));
        // "Loan stored" may only be the page's word for what the criterion calls saving.
        let is_other_verb =
            || stated.texts().flat_map(|it| it.split(' ')).any(|it| it.ends_with("ed") && added.has_any(it));
        let has_figures = [demand.value, stated].iter().all(|it| it.shown.contains(char::is_numeric));
        let is_twin = stated.wording().len() == 1 || wanted.likeness(stated.wording()) >= 0.5;
        match demand.aim {
            _ if has_figures && self.is_of_other_quantity(demand, &dropped, &added) => true,
            _ if is_of_other_cause() => true,
            // A test that has its scenario's own title tries no other case.
            Aim::Named if self.is_of_scenario && self.title.len() > 3 && self.title.is_within(topic) => false,
            aim if is_twin
                && dropped.len() == 1
                && added.len() == 1
                && (aim > Aim::Inferred
                    || added.meets(&self.circumstances) && !(aim == Aim::Named && is_other_verb())
                    || aim == Aim::Inferred && stated.wording().len() <= 2)
                && is_of_case() =>
            {
                true
            }
            Aim::Named => {
                is_twin && is_about(&added, &self.circumstances) && added.is_within(topic) && !is_sole_action()
            }
            Aim::Inferred if added.is_within(topic) && is_sole_action() => false,
            _ if self.is_foreign(demand, &added) => true,
            // "No books found" is of the ticket's own subject, where "No authors found" is of one of its parts.
            Aim::Whole if is_about(&added, &Topic::of(demand.document.stem())) && !added.meets(topic) => true,
            _ if wanted.meets(stated.wording()) => is_about(&added.without(&added.causes_in(wanted)), &self.title),
            // A word that the criterion has too does not point away from it.
            _ => is_about(&added.without(topic), &self.title),
        }
    }

    /// Whether a value's new words are the title's, and not the criterion's: "restored", or another number of things.
    fn is_foreign(&self, demand: &Demand, added: &Topic) -> bool {
        let topic = demand.passage.topic();
        let foreign = self.circumstances.without(topic).without(&self.circumstances.causes_in(topic));
        foreign.meets(added) || foreign.meets(&SEVERAL) && added.meets(&SEVERAL)
    }

    /// Whether the title has one of these words that the criterion lacks.
    pub fn adds(&self, demand: &Demand, words: &Topic) -> bool {
        self.circumstances.meets(words) && self.circumstances.without(demand.passage.topic()).meets(words)
    }
}

/// The words of a criterion as far as the demanded page. What goes wrong on that page is another matter.
fn way_to(demand: &Demand) -> Topic {
    let statements = demand.passage.statements();
    let end = statements.iter().position(|it| it.holds(demand.value)).map_or(statements.len(), |at| at + 1);
    statements[..end].iter().fold(Topic::default(), |all, it| all.with(&Topic::of(&it.text)))
}

/// The words of a criterion, without the demanded value's own.
fn prose_of(demand: &Demand) -> Topic {
    let texts = demand.passage.statements().iter().map(|it| it.text.replace(demand.value.shown.trim_matches('"'), ""));
    Topic::of(&texts.collect::<Vec<_>>().join(" "))
}

/// The number that a word of a title is, in digits or spelled out.
pub fn number_of(word: &str) -> Option<f64> {
    word.parse().ok().or_else(|| number_word(word))
}
