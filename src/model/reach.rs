//! Everything that a piece of code runs, in order, through helpers and page objects.

use std::ops::ControlFlow;

use rustc_hash::FxHashMap;

use super::{Call, Model};
use crate::facts::{Kind, Node, Operator};
use crate::playwright::Effect;
use crate::resolve::{Arguments, Branch, Closure, Expr, Role, Value, always_leaves, compare};

const MAX_CALL_DEPTH: usize = 24;
/// Past so many turns in one walk, a loop is walked once, for all its turns together.
const MAX_TURNS: usize = 20_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// For asking whether something is reached: a loop is walked once, and a helper only the first few times.
    Any,
    /// For asking with which values: a loop over known data is walked once for each turn, and a helper at each call.
    Every,
}

/// What a visitor wants next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    /// Into the function that is called, or the callbacks that are passed.
    Enter,
    Pass,
    Stop,
}

pub struct Reached<'r, 'a> {
    pub call: Call<'a>,
    /// The calls that were entered to get here, outermost first.
    pub trail: &'r [Call<'a>],
}

impl<'a> Reached<'_, 'a> {
    /// The trail, and then the call itself.
    pub fn path(&self) -> impl DoubleEndedIterator<Item = Call<'a>> {
        self.trail.iter().copied().chain([self.call])
    }

    /// The innermost call on the path that is written inside `region`, such as the body of a test.
    pub fn site_in(&self, region: Node<'a>) -> Option<Node<'a>> {
        self.path().rev().map(|call| call.node()).find(|&node| region.contains(node))
    }
}

struct Walk<'w, 'a> {
    model: &'w Model<'a>,
    detail: Detail,
    visit: &'w mut dyn FnMut(&Reached<'_, 'a>) -> Flow,
    trail: Vec<Call<'a>>,
    entries: FxHashMap<Node<'a>, usize>,
    turns: usize,
    is_complete: bool,
}

impl<'a> Model<'a> {
    /// Visits each call that `code` can run, arguments before their call. Branches that the context rules out are left out.
    /// Returns false if recursion or a limit kept it from something.
    pub fn reach(&self, code: Expr<'a>, detail: Detail, mut visit: impl FnMut(&Reached<'_, 'a>) -> Flow) -> bool {
        let (trail, entries) = Default::default();
        let mut walk = Walk { model: self, detail, visit: &mut visit, trail, entries, turns: 0, is_complete: true };
        let _ = walk.node(code);
        walk.is_complete
    }

    /// A function's body, with its parameters as Playwright or any caller gives them.
    pub fn body_of(&self, closure: &Closure<'a>) -> Expr<'a> {
        let env = if closure.this.is_some() { self.enter(closure, Arguments::Open) } else { closure.function.env };
        Expr { node: closure.function.node.body(), env }
    }

    /// The body of the suite's own function that `call` calls, with that call's arguments.
    pub fn called_body(&self, call: &Call<'a>) -> Option<Expr<'a>> {
        let closure = call.function()?;
        Some(Expr { node: closure.function.node.body(), env: self.enter(closure, Arguments::Written(call.expr)) })
    }

    /// The first assertion that `code` reaches.
    pub fn first_assertion(&self, code: Expr<'a>) -> Option<Call<'a>> {
        self.first_reached(code, Call::is_assertion)
    }

    pub fn first_reached(&self, code: Expr<'a>, is_wanted: impl Fn(&Call<'a>) -> bool) -> Option<Call<'a>> {
        let mut found = None;
        self.reach(code, Detail::Any, |reached| {
            found = Some(reached.call).filter(&is_wanted);
            if found.is_some() { Flow::Stop } else { Flow::Enter }
        });
        found
    }
}

impl<'a> Walk<'_, 'a> {
    fn node(&mut self, expr: Expr<'a>) -> ControlFlow<()> {
        let (model, node) = (self.model, expr.node);
        match node.kind() {
            Kind::Function | Kind::Class => ControlFlow::Continue(()),
            Kind::ForOf | Kind::ForIn | Kind::For if self.detail == Detail::Every => self.turns(expr),
            _ => model.step(node, || self.children(expr)).unwrap_or(ControlFlow::Break(())),
        }
    }

    fn children(&mut self, expr: Expr<'a>) -> ControlFlow<()> {
        let parent = expr.node;
        for child in parent.children() {
            let is_possible = |branch| self.model.is_taken(branch, expr) != Ok(false);
            if child.calls().len() > 0 && Branch::between(child, parent).is_none_or(is_possible) {
                self.node(expr.at(child))?;
            }
            if child.is(Kind::If) && self.leaves(expr.at(child)) {
                break;
            }
        }
        if matches!(parent.kind(), Kind::Call | Kind::New) { self.call(expr) } else { ControlFlow::Continue(()) }
    }

    /// Whether an `if` is sure to leave its block in this context.
    fn leaves(&self, fork: Expr<'a>) -> bool {
        let mut arms = fork.node.children().skip(1).filter(|&arm| always_leaves(arm));
        arms.any(|arm| self.model.is_taken(Branch { fork: fork.node, arm }, fork) == Ok(true))
    }

    fn turns(&mut self, each: Expr<'a>) -> ControlFlow<()> {
        let items = if each.node.is(Kind::For) { self.counted(each) } else { self.model.iterated(each).as_list() };
        let Some(items) = self.afford(items) else { return self.children(each) };
        self.node(each.at(each.node.second()))?;
        items
            .iter()
            .try_for_each(|&item| self.node(Expr { node: each.node.body(), env: self.model.enter_turn(each, item) }))
    }

    fn afford(&mut self, items: Option<&'a [Value<'a>]>) -> Option<&'a [Value<'a>]> {
        let items = items.filter(|items| self.detail == Detail::Every && self.turns + items.len() <= MAX_TURNS)?;
        self.turns += items.len();
        Some(items)
    }

    /// The values of the counter in `for (let i = 0; i < 3; i++)`.
    fn counted(&self, each: Expr<'a>) -> Option<&'a [Value<'a>]> {
        let declarator = each.node.child(0).filter(|it| it.is(Kind::Variables) && it.child(1).is_none())?.first();
        let counter = declarator.first().binding().filter(|counter| counter.writes().len() == 1)?;
        let test =
            each.node.child(1).filter(|test| test.is(Kind::Binary) && test.first().binding() == Some(counter))?;
        let step = each.node.child(2)?.code();
        (matches!(test.operator(), Operator::Less | Operator::LessOrEqual)
            && (step.contains("++") || step.ends_with("+= 1")))
        .then_some(())?;
        let start = self.model.value(each.at(declarator.child(1)?)).as_number()?;
        let end =
            Value::Number(self.model.value(each.at(test.second())).as_number().filter(|end| end - start <= 1_000.0)?);
        let counts = (0..=1_000).map(|turn| Value::Number(start + f64::from(turn)));
        Some(
            self.model.keep_all(
                &counts.take_while(|&it| compare(test.operator(), it, end) == Some(true)).collect::<Vec<_>>(),
            ),
        )
    }

    fn call(&mut self, expr: Expr<'a>) -> ControlFlow<()> {
        let call = self.model.call(expr);
        match (self.visit)(&Reached { call, trail: &self.trail }) {
            Flow::Stop => return ControlFlow::Break(()),
            Flow::Pass => return ControlFlow::Continue(()),
            Flow::Enter => {}
        }
        self.trail.push(call);
        let flow = self.inside(&call);
        self.trail.pop();
        flow
    }

    fn inside(&mut self, call: &Call<'a>) -> ControlFlow<()> {
        let model = self.model;
        match call.callee {
            Value::Function(closure) if self.may_enter(closure.function.node, call) => {
                model.called_body(call).map_or(ControlFlow::Continue(()), |body| self.node(body))
            }
            Value::Function(_) => ControlFlow::Continue(()),
            // `super(…)` is a call too, and its constructor is among those of the `new` that led here.
            Value::Class(&class) if call.node().is(Kind::New) && self.may_enter(class.node, call) => {
                let instance = model.instantiate(class, Arguments::Written(call.expr));
                model
                    .constructors(instance)
                    .try_for_each(|constructor| self.node(constructor.at(constructor.node.body())))
            }
            Value::Class(_) => ControlFlow::Continue(()),
            Value::Method(&(_, method))
                if !matches!(method.effect, Effect::Intercept | Effect::Listen | Effect::Wait) =>
            {
                ControlFlow::Continue(())
            }
            _ => call.node().arguments().try_for_each(|argument| self.callback(call, argument)),
        }
    }

    /// Code that cannot be read is taken to call the functions that it is given.
    fn callback(&mut self, call: &Call<'a>, argument: Node<'a>) -> ControlFlow<()> {
        let model = self.model;
        let may_be_function = matches!(argument.kind(), Kind::Function | Kind::Ident | Kind::Member | Kind::Call);
        let closure = may_be_function.then(|| model.value(call.expr.at(argument)).closure()).flatten();
        let Some(closure) = closure.filter(|it| argument.is(Kind::Function) || self.may_enter(it.function.node, call))
        else {
            return ControlFlow::Continue(());
        };
        let list = call
            .node()
            .receiver()
            .filter(|_| self.detail == Detail::Every && model.role(call.expr.at(argument)) == Role::Each);
        let Some(items) = self.afford(list.and_then(|list| model.value(call.expr.at(list)).as_list())) else {
            return self.node(model.body_of(closure));
        };
        items.iter().enumerate().try_for_each(|(index, &item)| {
            let arguments = Arguments::Given(model.keep_all(&[item, Value::Number(index as f64)]));
            self.node(Expr { node: closure.function.node.body(), env: model.enter(closure, arguments) })
        })
    }

    fn may_enter(&mut self, function: Node<'a>, call: &Call<'a>) -> bool {
        let entries = self.entries.entry(function).or_default();
        *entries += 1;
        let has_callback = call.node().arguments().any(|argument| argument.is(Kind::Function));
        let is_fresh = has_callback || *entries <= if self.detail == Detail::Any { 3 } else { 500 };
        let open =
            self.trail.iter().filter(|outer| outer.function().is_some_and(|it| it.function.node == function)).count();
        let is_shallow = self.trail.len() < MAX_CALL_DEPTH && (open <= 1 || has_callback && open <= 4);
        self.is_complete &= is_shallow && (is_fresh || self.detail == Detail::Any);
        is_fresh && is_shallow
    }
}
