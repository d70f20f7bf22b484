//! A test follows its scenario step by step, so what stands between the same two values in both is the same thing.

use crate::trace::judge::alignment::{MAX_PAIRS, align, gaps};
use crate::trace::judge::hearing::Hearing;
use crate::trace::judge::hearing::meeting::meets;
use crate::trace::judge::hearing::standing::Standing;
use crate::trace::judge::shape::{Fit, are_of_one_shape, fit, is_other_control, is_shown};
use crate::trace::judge::{Aim, Change, Claim, Fate};
use crate::trace::values::{Basis, Kind, Stance, Value, relate};

impl<'a> Hearing<'a> {
    pub fn pair_by_order(&self, spare: &[(Claim<'a>, Standing)], fates: &mut [Option<Fate<'a>>]) {
        let is_result = |it: &Value| it.stance != Stance::Input;
        let wanted: Vec<usize> = (0..self.demands.len())
            .filter(|&at| self.demands[at].aim == Aim::Named && is_result(self.demands[at].value))
            .collect();
        let stated: Vec<&Claim> = self.claims.iter().filter(|it| it.assertion.is_some()).collect();
        let may_be_new = |it: &(Claim, Standing)| {
            it.0.value.stance == Stance::Expected && (it.1 == Standing::Free || it.0.value.kind == Kind::Status)
        };
        if !spare.iter().any(may_be_new) || wanted.len() * stated.len() > MAX_PAIRS {
            return;
        }
        let agree = |left: usize, right: usize| {
            let (wanted, stated) = (self.demands[wanted[left]].value, stated[right].value);
            (wanted.stance == Stance::Absent) == (stated.stance == Stance::Absent) && meets(wanted, stated)
        };
        let pairs = align(wanted.len(), stated.len(), |left, right| u8::from(agree(left, right)));
        let gaps = gaps(wanted.len(), stated.len(), &pairs);
        let is_aligned = |claim: &Claim| pairs.iter().any(|it| std::ptr::eq(stated[it.1].value, claim.value));
        for (left, right) in gaps.iter().filter(|_| gaps.len() > 1) {
            for kind in [Kind::Text, Kind::Number, Kind::Url, Kind::Status] {
                let is_sought =
                    |it: &Value| it.kind == kind && it.stance == Stance::Expected && it.basis == Basis::Marked;
                let is_inner = left.start > 0 && left.end < wanted.len();
                // A value that is expected twice is not met twice by one assertion.
                let is_open = |&at: &usize| match fates[at] {
                    None => true,
                    Some(Fate::Met(claim)) => is_inner && is_aligned(&claim),
                    Some(_) => false,
                };
                let is_missed =
                    |at: &usize| is_sought(self.demands[*at].value) && is_shown(self.demands[*at].value) && is_open(at);
                let is_new = |claim: &&Claim| {
                    let is_free = |it: &(Claim, _)| {
                        std::ptr::eq(it.0.value, claim.value) && (it.1 == Standing::Free || kind == Kind::Status)
                    };
                    is_sought(claim.value) && spare.iter().any(is_free) && !Self::is_taken(claim, fates)
                };
                let missed: Vec<usize> = wanted[left.clone()].iter().copied().filter(is_missed).collect();
                let new: Vec<&Claim> = stated[right.clone()].iter().copied().filter(is_new).collect();
                if let ([at], [claim]) = (&missed[..], &new[..])
                    && let Some(change) = self.in_place_of(*at, claim, is_inner)
                {
                    fates[*at] = Some(Fate::Changed(**claim, change));
                }
            }
        }
    }

    /// `is_inner` says whether values that agree stand on both sides.
    fn in_place_of(&self, at: usize, claim: &Claim, is_inner: bool) -> Option<Change> {
        let (demand, stated) = (&self.demands[at], claim.value);
        let wanted = demand.value;
        let is_placed = is_inner || wanted.moment == stated.moment;
        let is_kin = match wanted.kind {
            Kind::Text => match fit(wanted, stated) {
                Fit::Clash => false,
                Fit::Same => !is_other_control(wanted, stated),
                _ => is_inner || are_of_one_shape(wanted, stated),
            },
            Kind::Number => [wanted, stated].iter().all(|it| it.shown.starts_with('"')),
            Kind::Status => is_inner,
            _ => !stated.wording().is_empty(),
        };
        let is_literal = stated.kind != Kind::Text
            || !stated.shown.starts_with('/')
            || stated.forms.len() == 1 && !stated.shown.contains(['.', '\\', '[']);
        // What the scenario speaks of without quoting it is checked in its own right.
        let is_spoken_of = wanted.kind == Kind::Text
            && !wanted.wording().meets(stated.wording())
            && stated.wording().len() > 1
            && stated.wording().is_within(demand.passage.topic());
        (is_placed && is_kin && is_literal && !is_spoken_of && self.doubt(demand).is_none())
            .then(|| Change::of(relate(wanted, stated)))
    }
}
