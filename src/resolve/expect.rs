//! Playwright's `expect`, from the function to a matcher that is ready to be called.

use super::{Expr, Reads, Resolver, Value};
use crate::playwright::is_asymmetric_matcher;

#[derive(Clone, Copy)]
pub enum ExpectStage<'a> {
    /// `expect`, `expect.soft`, `expect.poll`, or a configured one.
    Function,
    Configure,
    Extend,
    /// `expect.any` and its kin.
    Asymmetric(&'a str),
    /// `expect(subject)`, and after it `.not`, `.resolves` or `.rejects`.
    Subject(Expr<'a>),
    /// `expect(subject).name`.
    Matcher(Expr<'a>, &'a str),
}

#[derive(Clone, Copy)]
pub struct Expect<'a> {
    pub stage: ExpectStage<'a>,
    pub is_soft: bool,
    pub is_poll: bool,
    pub is_negated: bool,
    /// After `.resolves` or `.rejects`.
    pub is_settling: bool,
    /// Only its name says that it is Playwright's.
    pub is_guess: bool,
    /// The objects given to `expect.extend`.
    pub custom: &'a [Value<'a>],
}

impl<'a> Resolver<'a> {
    pub(super) fn expect(&self, is_guess: bool) -> Value<'a> {
        let (stage, custom) = (ExpectStage::Function, &[]);
        let plain =
            Expect { stage, is_soft: false, is_poll: false, is_negated: false, is_settling: false, is_guess, custom };
        Value::Expect(self.keep(plain))
    }

    pub(super) fn expect_member(&self, &expect: &'a Expect<'a>, name: &'a str) -> Value<'a> {
        let at = |stage| Expect { stage, ..expect };
        Value::Expect(self.keep(match (expect.stage, name) {
            (ExpectStage::Function | ExpectStage::Subject(_), "not") => {
                Expect { is_negated: !expect.is_negated, ..expect }
            }
            (ExpectStage::Function, "soft") => Expect { is_soft: true, ..expect },
            (ExpectStage::Function, "poll") => Expect { is_poll: true, ..expect },
            (ExpectStage::Function, "configure") => at(ExpectStage::Configure),
            (ExpectStage::Function, "extend") => at(ExpectStage::Extend),
            (ExpectStage::Function, _) if is_asymmetric_matcher(name) => at(ExpectStage::Asymmetric(name)),
            (ExpectStage::Subject(_), "resolves" | "rejects") => Expect { is_settling: true, ..expect },
            (ExpectStage::Subject(subject), _) => at(ExpectStage::Matcher(subject, name)),
            _ => return Value::UNKNOWN,
        }))
    }

    pub(super) fn expect_result(&self, &expect: &'a Expect<'a>, call: Expr<'a>) -> Value<'a> {
        let function = Expect { stage: ExpectStage::Function, ..expect };
        Value::Expect(self.keep(match expect.stage {
            ExpectStage::Function => Expect { stage: ExpectStage::Subject(call), ..expect },
            ExpectStage::Configure => match self.member(self.argument(call, 0), "soft") {
                Value::Undefined => function,
                soft => Expect { is_soft: soft.truth() == Some(true), ..function },
            },
            ExpectStage::Extend => {
                Expect { custom: self.keep_all(&[expect.custom, &[self.argument(call, 0)]].concat()), ..function }
            }
            // A pattern stands for the value that it is made from.
            ExpectStage::Asymmetric("objectContaining" | "stringContaining" | "stringMatching" | "arrayContaining")
                if !expect.is_negated =>
            {
                return self.argument(call, 0);
            }
            ExpectStage::Asymmetric(_) => return Value::UNKNOWN,
            ExpectStage::Subject(_) | ExpectStage::Matcher(..) => return Value::unknown(Reads::APPLICATION),
        }))
    }

    pub(super) fn merge_expects(&self, expects: &[Value<'a>]) -> Value<'a> {
        let known =
            || expects.iter().filter_map(|it| if let Value::Expect(expect) = it { Some(*expect) } else { None });
        let custom = self.keep_all(&known().flat_map(|expect| expect.custom).copied().collect::<Vec<_>>());
        known().next().map_or_else(|| self.expect(false), |&first| Value::Expect(self.keep(Expect { custom, ..first })))
    }
}
