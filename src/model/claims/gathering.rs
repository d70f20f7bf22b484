//! The claims that statements make.

use super::{Claims, Fact, opposite, spelling};
use crate::facts::{Kind, Node, Operator};
use crate::model::{Assertion, Call, Model};
use crate::playwright::Effect::{Act, Navigate};
use crate::playwright::Matcher;
use crate::resolve::{ApiCall, Expr, Origin, Role, Value};

/// How many statements before a node are searched for what they prove.
const MAX_EARLIER: usize = 100;

impl<'a> Model<'a> {
    /// What must be so once `node` is reached, by the assertions, waits and throwing checks before it.
    pub fn claims_before(&self, node: Expr<'a>) -> Claims {
        let mut claims = Claims::default();
        // What was seen on the page holds only until the next action.
        let mut is_page_unchanged = true;
        let mut reassigned = Vec::new();
        let ways = node
            .node
            .climb()
            .take_while(|&(_, parent)| !parent.is(Kind::Function) || self.role(node.at(parent)).is_inline());
        for (child, _) in ways.filter(|(_, parent)| matches!(parent.kind(), Kind::Block | Kind::Case)) {
            for statement in child.earlier_siblings().take(MAX_EARLIER) {
                let known = claims.0.len();
                self.add_statement(&mut claims, node.at(statement), is_page_unchanged);
                let is_stale = |(subject, _): &mut (String, Fact)| {
                    reassigned.iter().any(|name: &String| subject.starts_with(name))
                };
                claims.0.extract_if(known.., is_stale).for_each(drop);
                let assignment = statement.child(0).filter(|it| statement.is(Kind::Statement) && it.is(Kind::Assign));
                reassigned.extend(assignment.map(|it| spelling(it.first())));
                is_page_unchanged &= !self.may_act(node.at(statement));
            }
        }
        let mut functions = node.node.ancestors().filter(|it| it.is(Kind::Function));
        if let Some((helper, call)) = functions.find_map(|function| Some((function, node.caller_of(function)?))) {
            let proved = self.step(call.node, || self.claims_before(call)).unwrap_or_default();
            claims.0.extend(proved.inside(helper, call.node).0);
        }
        claims
    }

    /// Whether a statement awaits something that can change the page.
    pub(in crate::model) fn may_act(&self, statement: Expr<'a>) -> bool {
        statement.node.calls().any(|node| {
            let call = self.call(statement.at(node));
            call.api().is_some_and(|api| matches!(api.method.effect, Act | Navigate))
                || call.function().is_some()
                    && node.parent_of_kind(Kind::Await).is_some_and(|it| it.parent_of_kind(Kind::Statement).is_some())
        })
    }

    /// The call that a statement consists of.
    pub(in crate::model) fn statement_call(&self, statement: Expr<'a>) -> Option<Call<'a>> {
        let node = statement.node;
        let call =
            if matches!(node.kind(), Kind::Statement | Kind::Return) { node.child(0)? } else { node }.unawaited();
        call.is(Kind::Call).then(|| self.call(statement.at(call)))
    }

    fn add_statement(&self, claims: &mut Claims, statement: Expr<'a>, trusts_page: bool) {
        let node = statement.node;
        if node.is(Kind::If) && self.fails(statement.at(node.second()), None) {
            return self.add_condition(claims, statement.at(node.first()), false);
        }
        let Some(call) = self.statement_call(statement) else { return };
        match (call.assertion(), call.api(), call.node().argument(0)) {
            (Some(assertion), ..)
                if trusts_page || assertion.kind() != Matcher::WebFirst || assertion.matcher == "toBeOK" =>
            {
                self.add_assertion(claims, &assertion);
            }
            (_, Some(api), options) if api.method.name == "waitFor" && trusts_page => {
                let state = options.and_then(|it| self.member(self.value(statement.at(it)), "state").as_str());
                if let Some(locator) = call.node().receiver().filter(|_| state.is_none_or(|state| state == "visible")) {
                    add_visible(claims, locator);
                }
            }
            (None, _, Some(condition)) if call.is_assertion() && matches!(call.external(), Some((_, "" | "ok"))) => {
                self.add_condition(claims, statement.at(condition), true);
            }
            (None, _, _) if call.runner().is_some() => {
                let body = call
                    .node()
                    .argument(1)
                    .filter(|it| it.is(Kind::Function) && self.role(statement.at(*it)) == Role::Step);
                body.into_iter()
                    .flat_map(|it| it.body().children())
                    .for_each(|inner| self.add_statement(claims, statement.at(inner), trusts_page));
            }
            _ => {}
        }
    }

    /// What holds if the assertion passes.
    pub fn claims_of(&self, assertion: &Assertion<'a>) -> Claims {
        let mut claims = Claims::default();
        self.add_assertion(&mut claims, assertion);
        claims
    }

    fn add_assertion(&self, claims: &mut Claims, assertion: &Assertion<'a>) {
        let Some(mut subject) = assertion.subject() else { return };
        if assertion.expect.is_poll && subject.node.is(Kind::Function) {
            subject = subject.at(subject.node.body());
        }
        let (name, holds) = (spelling(subject.node), !assertion.expect.is_negated);
        let expected = assertion.expected().map(|expected| (expected.node, self.value(expected)));
        let mut compare = |subject: String, operator: Operator| {
            if let Some((node, value)) = expected {
                claims.add_comparison(subject, if holds { operator } else { opposite(operator) }, node, value);
            }
        };
        match (assertion.matcher, expected) {
            ("toBe" | "toEqual" | "toStrictEqual", Some((_, Value::Bool(truth)))) => {
                self.add_condition(claims, subject, truth == holds)
            }
            ("toEqual" | "toStrictEqual", Some((pattern, _))) if holds && asks_for_a_value(pattern) => {
                claims.add(name, Fact::Defined)
            }
            ("toBe" | "toEqual" | "toStrictEqual", Some((_, value))) => {
                compare(name.clone(), Operator::StrictEqual);
                if let Some((response, status)) =
                    name.strip_suffix(".status()").zip(value.as_number()).filter(|_| holds)
                {
                    claims.add(format!("{response}.ok()"), Fact::Truthy((200.0..300.0).contains(&status)));
                }
            }
            ("toBeGreaterThan", _) => compare(name, Operator::Greater),
            ("toBeGreaterThanOrEqual", _) => compare(name, Operator::GreaterOrEqual),
            ("toBeLessThan", _) => compare(name, Operator::Less),
            ("toBeLessThanOrEqual", _) => compare(name, Operator::LessOrEqual),
            ("toHaveLength", _) => compare(name + ".length", Operator::StrictEqual),
            ("toHaveCount", _) => compare(name + ".count()", Operator::StrictEqual),
            ("toBeDefined" | "toBeNull" | "toBeUndefined", _) if holds == (assertion.matcher == "toBeDefined") => {
                // A count and a yes or no are always defined, so this says nothing of them.
                let is_always = |read: &ApiCall| {
                    read.method.name == "count" || read.method.name.starts_with("is") || read.method.name == "ok"
                };
                if !matches!(self.value(subject).origin(), Some(Origin::Answer(read)) if is_always(read)) {
                    claims.add(name, Fact::Defined);
                }
            }
            ("toBeTruthy" | "toBeDefined", _) => self.add_condition(claims, subject, holds),
            ("toBeFalsy" | "toBeNull" | "toBeUndefined", _) => self.add_condition(claims, subject, !holds),
            ("toHaveProperty", Some((_, key))) if holds => {
                let member = format!("{name}.{}", key.as_str().unwrap_or(""));
                match assertion.call.argument(1) {
                    // An empty list has a length too.
                    None if member.ends_with(".length") => claims.add(member, Fact::Between(0.0, f64::INFINITY)),
                    Some(size) if member.ends_with(".length") => {
                        claims.add_comparison(member, Operator::StrictEqual, size.node, self.value(size))
                    }
                    _ => claims.add(member, Fact::Truthy(true)),
                }
            }
            ("toContain" | "toContainEqual", Some((item, _))) => {
                claims.add(format!("{name}.includes({})", spelling(item)), Fact::Truthy(holds));
                if holds {
                    claims.add(name + ".length", Fact::Between(1.0, f64::INFINITY));
                }
            }
            ("toMatchObject", Some((object, _))) if holds && object.is(Kind::Object) => {
                for property in object.children().filter(|it| it.is(Kind::Property) && !it.name().is_empty()) {
                    let (member, value) =
                        (format!("{name}.{}", property.name()), self.value(assertion.call.at(property.second())));
                    claims.add_comparison(member.clone(), Operator::StrictEqual, property.second(), value);
                    if value.is_unknown() {
                        claims.add(member, Fact::Defined);
                    }
                }
                claims.add(name, Fact::Truthy(true));
            }
            ("toBeInstanceOf", Some((class, _))) if holds && class.name() == "Array" => {
                claims.add(format!("Array#0.isArray({name})"), Fact::Truthy(true));
                claims.add(name, Fact::Truthy(true));
            }
            ("toBeInstanceOf" | "toMatch" | "toMatchObject", _) if holds => claims.add(name, Fact::Truthy(true)),
            // `{ visible: false }` turns the matcher round.
            ("toBeVisible", Some((options, _))) if options.members("visible").next().is_some() => {}
            ("toBeVisible" | "toBeHidden", _) if holds == (assertion.matcher == "toBeHidden") => {
                claims.add(format!("{name}.isVisible()"), Fact::Truthy(false));
                claims.add(name + ".isHidden()", Fact::Truthy(true));
            }
            ("toBeVisible" | "toBeHidden", _) => add_visible(claims, subject.node),
            ("toBeAttached" | "toHaveText" | "toContainText", _) if holds => add_present(claims, subject.node),
            ("toBeOK", _) => claims.add(name + ".ok()", Fact::Truthy(holds)),
            ("toBeEnabled" | "toBeDisabled" | "toBeChecked" | "toBeEditable", _) => {
                claims.add(format!("{name}.is{}()", &assertion.matcher[4..]), Fact::Truthy(holds));
            }
            _ => {}
        }
    }

    fn add_condition(&self, claims: &mut Claims, condition: Expr<'a>, holds: bool) {
        let node = condition.node.unawaited();
        match (node.kind(), node.operator()) {
            (Kind::Unary, Operator::Not) => self.add_condition(claims, condition.at(node.first()), !holds),
            (Kind::Binary, operator @ (Operator::And | Operator::Or)) if holds == (operator == Operator::And) => {
                node.children().for_each(|side| self.add_condition(claims, condition.at(side), holds));
            }
            (Kind::Binary, operator) if !operator.is_logical() => {
                let (operator, other) = (if holds { operator } else { opposite(operator) }, node.second());
                claims.add_comparison(spelling(node.first()), operator, other, self.value(condition.at(other)));
            }
            (Kind::Call, _) if holds && node.first().code() == "Array.isArray" => {
                node.argument(0).into_iter().for_each(|list| claims.add(spelling(list), Fact::Truthy(true)));
            }
            _ => {}
        }
        claims.add(spelling(node), Fact::Truthy(holds));
    }
}

/// `expect.anything()` and its kin, which neither `null` nor `undefined` satisfies.
fn asks_for_a_value(pattern: Node) -> bool {
    pattern.receiver().is_some_and(|it| it.is(Kind::Ident))
        && matches!(
            pattern.first().name(),
            "any" | "anything" | "objectContaining" | "stringContaining" | "stringMatching"
        )
}

fn add_visible(claims: &mut Claims, locator: Node) {
    claims.add(spelling(locator) + ".isVisible()", Fact::Truthy(true));
    claims.add(spelling(locator) + ".isHidden()", Fact::Truthy(false));
    add_present(claims, locator);
}

/// If `rows.first()` is there, `rows` has at least one.
fn add_present(claims: &mut Claims, locator: Node) {
    let all = locator.receiver().filter(|_| matches!(locator.first().name(), "first" | "last" | "nth"));
    for locator in std::iter::once(locator).chain(all) {
        claims.add(spelling(locator) + ".count()", Fact::Between(1.0, f64::INFINITY));
    }
}
