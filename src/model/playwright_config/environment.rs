//! Settings that a configuration changes when it runs in CI.

use super::discovery::may_configure;
use crate::facts::{Kind, Node, Operator};
use crate::model::Model;
use crate::resolve::{Expr, Origin, Value, branches};

/// Variables that only CI services set.
const VARIABLES: [&str; 7] = ["CI", "GITHUB_ACTIONS", "GITLAB_CI", "TF_BUILD", "JENKINS_URL", "CIRCLECI", "BUILDKITE"];
const MAX_DEPTH: usize = 16;

/// A setting that takes parallelism away in CI only.
pub enum Throttle<'a> {
    OneWorker(Node<'a>),
    FileByFile(Node<'a>),
}

#[derive(Clone, Copy, PartialEq)]
enum Plain<'a> {
    Undefined,
    Bool(bool),
    Number(f64),
    Text(&'a str),
}

impl Plain<'_> {
    fn is_truthy(self) -> bool {
        !matches!(self, Plain::Undefined | Plain::Bool(false) | Plain::Number(0.0) | Plain::Text(""))
    }
}

impl<'a> Model<'a> {
    pub fn throttles(&self) -> Vec<Throttle<'a>> {
        if !may_configure(self.file.path()) {
            return Vec::new();
        }
        let throttle = |node: Node<'a>| {
            let name = match node.kind() {
                Kind::Property if node.parent()?.is(Kind::Object) => node.name(),
                Kind::Assign if node.first().is(Kind::Member) => node.first().name(),
                _ => return None,
            };
            let is_only_in_ci = |wanted| {
                let [in_ci, locally] = [true, false].map(|is_ci| self.set_by(node, is_ci));
                in_ci == Some(wanted) && locally != Some(wanted)
            };
            match name {
                "workers" if is_only_in_ci(Plain::Number(1.0)) => Some(Throttle::OneWorker(node)),
                "fullyParallel" if is_only_in_ci(Plain::Bool(false)) => Some(Throttle::FileByFile(node)),
                _ => None,
            }
        };
        self.file.root().subtree().filter_map(throttle).collect()
    }

    /// What a property or an assignment sets, if it is sure to be reached.
    fn set_by(&self, setting: Node<'a>, is_ci: bool) -> Option<Plain<'a>> {
        for branch in branches(setting) {
            (Some(self.plain(branch.test()?.into(), is_ci, 0)?.is_truthy()) == branch.wants()).then_some(())?;
        }
        self.plain(setting.second().into(), is_ci, 0)
    }

    /// The value in CI or on a developer's machine, where no other variable is set.
    fn plain(&self, expr: Expr<'a>, is_ci: bool, depth: usize) -> Option<Plain<'a>> {
        let inner = |expr: Expr<'a>| self.step(expr.node, || self.plain(expr, is_ci, depth + 1))?;
        let child = |index| inner(expr.at(expr.node.child(index)?));
        let value = self.value(expr);
        Some(match (value, expr.node.kind(), expr.node.operator()) {
            _ if depth > MAX_DEPTH => return None,
            (Value::Undefined | Value::Null, ..) => Plain::Undefined,
            (Value::Bool(truth), ..) => Plain::Bool(truth),
            (Value::Number(number), ..) => Plain::Number(number),
            (Value::Text(_), ..) => Plain::Text(value.as_str()?),
            (_, Kind::Conditional, _) => child(if child(0)?.is_truthy() { 1 } else { 2 })?,
            (_, Kind::Unary, Operator::Not) => Plain::Bool(!child(0)?.is_truthy()),
            (_, Kind::Binary, operator) => match (operator, child(0)?) {
                (Operator::Equal | Operator::StrictEqual, left) => Plain::Bool(left == child(1)?),
                (Operator::NotEqual | Operator::StrictNotEqual, left) => Plain::Bool(left != child(1)?),
                (Operator::And, left) if left.is_truthy() => child(1)?,
                (Operator::Or, left) if !left.is_truthy() => child(1)?,
                (Operator::Nullish, Plain::Undefined) => child(1)?,
                (_, left) => operator.is_logical().then_some(left)?,
            },
            (_, Kind::Call, _) => match (expr.node.first().code(), child(1)?) {
                ("Boolean", argument) => Plain::Bool(argument.is_truthy()),
                ("Number" | "parseInt", Plain::Text(digits)) => Plain::Number(digits.parse().ok()?),
                ("Number" | "parseInt", argument) => argument,
                _ => return None,
            },
            (Value::Unknown(_, Some(origin)), ..) => match (origin, origin.qualified()) {
                (_, Some(("is-ci", "") | ("ci-info" | "std-env", "isCI"))) => Plain::Bool(is_ci),
                (Origin::Member { of, name }, _) if of.qualified() == Some(("process", "env")) => {
                    if is_ci && VARIABLES.contains(name) { Plain::Text("true") } else { Plain::Undefined }
                }
                _ => return None,
            },
            _ => inner(self.written(expr)?)?,
        })
    }
}
