//! A rate or a limit of the ticket, against the constant of that name from which a test works its values out.

use std::sync::LazyLock;

use crate::trace::documents::Statement;
use crate::trace::judge::hearing::Hearing;
use crate::trace::judge::{Aim, Change, Claim, Fate};
use crate::trace::values::{Element, Kind, Stance, Topic, Value};

static RATE: LazyLock<Topic> = LazyLock::new(|| Topic::of_words("rate percent pct ratio"));
static LIMIT: LazyLock<Topic> = LazyLock::new(|| Topic::of_words("min minimum max maximum limit threshold"));
static PLAIN: LazyLock<Topic> =
    LazyLock::new(|| RATE.with(&LIMIT).with(&Topic::of_words("expected default per amount value cents")));

impl<'a> Hearing<'a> {
    pub fn pair_constants(&self, fates: &mut [Option<Fate<'a>>]) {
        for assertion in self.assertions {
            for constant in &assertion.constants {
                let claim = Claim { value: constant, assertion: Some(assertion) };
                let Some(at) = self.demand_named_by(constant) else { continue };
                if !matches!(fates[at], Some(Fate::Changed(..))) {
                    fates[at] = Some(Fate::Changed(claim, Change::Replaced));
                }
            }
        }
    }

    /// The one number that the constant's name speaks of, if none of those in such sentences is its value.
    fn demand_named_by(&self, constant: &Value) -> Option<usize> {
        let name = Some(constant.subject.without(&PLAIN)).filter(|it| !it.is_empty())?;
        let is_named = |&at: &usize| {
            let demand = &self.demands[at];
            let speaks_of_it = |it: &Statement| name.is_within(&Topic::of(&it.text));
            demand.value.kind == Kind::Number && demand.sentence().is_some_and(speaks_of_it)
        };
        let named: Vec<usize> = (0..self.demands.len()).filter(is_named).collect();
        let (given, _) = constant.forms[0].range()?;
        let numbers = || named.iter().filter_map(|&at| self.demands[at].value.forms[0].range());
        if numbers().any(|(wanted, _)| is_restated(wanted, given)) {
            return None;
        }
        let is_of_its_sort = |at: &&usize| {
            let (demand, words) = (&self.demands[**at], &constant.subject);
            let (wanted, is_least) = (demand.value, demand.is_said_with("at least|or more|minimum|over|above"));
            match (words.meets(&RATE), words.meets(&LIMIT)) {
                (_, true) => {
                    let is_other_end = words.has_any(if is_least { "max maximum" } else { "min minimum" });
                    !wanted.is_rate() && wanted.stance == Stance::Limit && !is_other_end
                }
                (true, _) => wanted.is_rate(),
                // Any other may be the test's own input, unless it has the very name of the ticket's number.
                _ => name.is_within(&wanted.subject) && (wanted.is_rate() || wanted.element == Element::Amount),
            }
        };
        let mut candidates = named.iter().filter(is_of_its_sort);
        let only = *candidates.next().filter(|_| candidates.next().is_none())?;
        let demand = &self.demands[only];
        let is_demanded = matches!(demand.value.stance, Stance::Expected | Stance::Implied | Stance::Limit);
        (is_demanded && (demand.aim <= Aim::Inferred || demand.aim == Aim::Whole && name.len() > 1)).then_some(only)
    }
}

/// Whether a number is the ticket's in another unit, or as a fraction or a factor.
fn is_restated(wanted: f64, given: f64) -> bool {
    let scaled = [1.0, 0.01, 100.0, 1e3, 60.0, 6e4, 3600.0, 36e5, 864e5, 1024.0, 1_048_576.0].map(|it| wanted * it);
    let is_given = |it: f64| (it - given).abs() < 1e-9;
    scaled.into_iter().chain([1.0 - wanted / 100.0, 1.0 + wanted / 100.0]).any(is_given)
}
