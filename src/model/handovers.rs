//! Texts that this file hands to Playwright, at once or through the suite's own wrappers.

use super::{Call, Model};
use crate::facts::{Kind, Node};
use crate::playwright::selector::{self, Feature};
use crate::resolve::{Arguments, Expr, Instance, Reads, Text, Value, Verb};

const MAX_WRAPPERS: usize = 12;
/// Of the places where one call's arguments reach Playwright, so many are looked at.
const MAX_ARRIVALS: usize = 48;

/// What Playwright takes a text for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sink {
    Selector,
    TestId,
    /// The `mode` of `describe.configure`.
    Mode,
}

#[derive(Clone, Copy)]
struct Arrival<'a> {
    sink: Sink,
    value: Value<'a>,
    /// The argument of Playwright's own function.
    argument: Node<'a>,
}

/// One form of one text that reaches Playwright because of one place in this file.
#[derive(Clone, Copy)]
pub struct Handover<'a> {
    pub sink: Sink,
    pub text: &'a Text<'a>,
    /// The argument of Playwright's own function.
    pub arrival: Node<'a>,
    /// The wrapper's call, or the subclass that feeds its base. `None` where Playwright is called directly.
    through: Option<Node<'a>>,
}

/// Who answers for a piece of a handed text.
#[derive(Clone, Copy)]
pub struct Blame<'a> {
    /// The argument, or a subclass's field, in this file.
    pub at: Node<'a>,
    /// The literal that wrote the piece.
    pub origin: Node<'a>,
    pub arrival: Node<'a>,
}

#[derive(Clone, Copy)]
pub struct SelectorFault<'a> {
    pub feature: Feature,
    pub text: &'a str,
    pub blame: Blame<'a>,
}

impl<'a> Model<'a> {
    pub fn handovers(&self) -> &[Handover<'a>] {
        self.handovers.get_or_init(|| {
            let (mut handovers, mut arrivals) = (Vec::new(), Vec::new());
            for call in &self.calls {
                let is_wrapper = matches!(call.callee, Value::Function(_) | Value::Class(_));
                if !call.node().first().is(Kind::Super) && (!is_wrapper || self.passes_text(call)) {
                    self.arrivals(call, 0, &mut arrivals);
                    add_forms(&mut handovers, &mut arrivals, is_wrapper.then(|| call.node()));
                }
            }
            for class in self.file.classes().filter(|class| class.child(0).is_some()) {
                if let Value::Instance(instance) = self.open_instance(class.into()) {
                    self.arrivals_in_instance(instance, 1, 0, &mut arrivals);
                    add_forms(&mut handovers, &mut arrivals, Some(class));
                }
            }
            handovers
        })
    }

    /// Who wrote the piece at `offset` of a handed text. `None` if it is the wrapper's own, and so is reported there.
    pub fn blame(&self, handover: &Handover<'a>, offset: usize) -> Option<Blame<'a>> {
        let origin = handover.text.origin_at(offset);
        let carries =
            |&candidate: &Node<'a>| candidate.contains(origin) || self.carries(self.value(candidate), origin, 3);
        let at = match handover.through {
            None => handover.arrival,
            Some(class) if class.is(Kind::Class) => supplied_by(class).find(carries)?,
            Some(call) => call.arguments().map(|it| if it.is(Kind::Spread) { it.first() } else { it }).find(carries)?,
        };
        Some(Blame { at, origin, arrival: handover.arrival })
    }

    /// What the house rules forbid in this file's selectors, in the order of each selector's text.
    pub fn selector_faults(&self) -> &[SelectorFault<'a>] {
        self.selector_faults.get_or_init(|| {
            let selectors = self.handovers().iter().filter(|handover| handover.sink == Sink::Selector);
            let faults = selectors.flat_map(|handover| {
                selector::features(handover.text.value).into_iter().filter_map(|found| {
                    Some(SelectorFault {
                        feature: found.feature,
                        text: found.text,
                        blame: self.blame(handover, found.offset)?,
                    })
                })
            });
            faults.collect()
        })
    }

    fn carries(&self, value: Value<'a>, origin: Node<'a>, depth: usize) -> bool {
        let inside = |inner: Value<'a>| depth > 0 && self.carries(inner, origin, depth - 1);
        value.forms().any(|form| match form {
            Value::Text(text) => text.origins().any(|piece| piece == origin),
            Value::List(&(items, _)) => items.iter().copied().any(inside),
            Value::Many(&(item, _)) => inside(item),
            Value::Object(literal) if literal.node.contains(origin) => true,
            Value::Object(_) | Value::Merged(_) => {
                self.entries(form).is_some_and(|all| all.iter().any(|entry| inside(entry.1)))
            }
            _ => false,
        })
    }

    fn passes_text(&self, call: &Call<'a>) -> bool {
        let holds_text = |form: Value| {
            matches!(form, Value::Text(_) | Value::Object(_) | Value::Merged(_) | Value::List(_) | Value::Many(_))
        };
        call.node().arguments().any(|argument| match argument.kind() {
            Kind::Text | Kind::Template | Kind::Object | Kind::Array | Kind::Spread => true,
            _ => self.value(argument).forms().any(holds_text),
        })
    }

    fn arrivals(&self, call: &Call<'a>, depth: usize, found: &mut Vec<Arrival<'a>>) {
        let mut arrive = |sink, index: usize, read: &dyn Fn(Value<'a>) -> Value<'a>| {
            if let Some(argument) = call.node().argument(index) {
                found.push(Arrival { sink, value: read(self.argument(call.expr, index)), argument });
            }
        };
        match call.callee {
            Value::Method(&(_, method)) if method.name == "getByTestId" => arrive(Sink::TestId, 0, &|value| value),
            Value::Method(&(_, method)) => {
                (0..method.selector_count()).for_each(|it| arrive(Sink::Selector, it, &|value| value))
            }
            Value::Runner(runner) if runner.verb == Verb::Configure => {
                arrive(Sink::Mode, 0, &|it| self.member(it, "mode"))
            }
            Value::Function(closure) if depth < MAX_WRAPPERS => {
                let handing = self.handing_calls(closure.function.node);
                if !handing.is_empty() {
                    let env = self.enter(closure, Arguments::Written(call.expr));
                    self.arrivals_at(handing.iter().map(|&node| Expr { node, env }), depth, found);
                }
            }
            Value::Class(&class) if depth < MAX_WRAPPERS && call.node().is(Kind::New) => {
                self.arrivals_in_instance(self.instantiate(class, Arguments::Written(call.expr)), 0, depth, found);
            }
            _ => {}
        }
    }

    /// What reaches Playwright from the instance's construction, in its classes but for the `lowest` first.
    fn arrivals_in_instance(
        &self,
        instance: &'a Instance<'a>,
        lowest: usize,
        depth: usize,
        found: &mut Vec<Arrival<'a>>,
    ) {
        let handing = self.lineage(instance.class).skip(lowest).flat_map(|class| self.handing_calls(class.node));
        self.arrivals_at(handing.map(|&node| Expr { node, env: self.inside_instance(instance, node) }), depth, found);
    }

    fn arrivals_at(&self, calls: impl Iterator<Item = Expr<'a>>, depth: usize, found: &mut Vec<Arrival<'a>>) {
        for inner in calls {
            if found.len() < MAX_ARRIVALS && self.can_run(inner) {
                self.step(inner.node, || self.arrivals(&self.call(inner), depth + 1, found));
            }
        }
    }

    /// The calls in a function that hand one of its parameters on to Playwright, or those in a class that so
    /// hand on what an instance is constructed with.
    fn handing_calls(&self, owner: Node<'a>) -> &'a [Node<'a>] {
        if let Some(known) = self.handing_calls.borrow().get(&owner) {
            return known;
        }
        self.handing_calls.borrow_mut().insert(owner, &[]);
        let is_class = owner.is(Kind::Class);
        let wanted = if is_class { Reads::CONSTRUCTION } else { Reads::parameter_of(owner) };
        let is_own = |node: Node<'a>| match node.binding() {
            Some(binding) => owner.contains(binding.declaration()),
            None => is_class && node.is(Kind::This),
        };
        let mut arrivals = Vec::new();
        let mut hands_on = |&node: &Node<'a>| {
            let mut plain_arguments = node.arguments().filter(|argument| !argument.is(Kind::Function));
            if !plain_arguments.any(|argument| argument.subtree().any(is_own)) {
                return false;
            }
            let call = self.call(node);
            // In untyped code, what `this.tab.click(selector)` calls is known only once the caller has supplied `tab`.
            if call.callee.is_unknown() && call.callee.reads().intersects(Reads::PARAMETERS | Reads::CONSTRUCTION) {
                let is_data = call.callee.reads().intersects(Reads::NOT_PLAYWRIGHT | Reads::LIBRARY);
                return !is_data && node.arguments().any(|argument| self.value(argument).reads().intersects(wanted));
            }
            arrivals.clear();
            self.step(node, || self.arrivals(&call, 0, &mut arrivals));
            arrivals.iter().any(|arrival| arrival.value.reads().intersects(wanted))
        };
        let has_input = is_class || owner.parameters().next().is_some();
        let handing = self.keep_all(&owner.calls().filter(|node| has_input && hands_on(node)).collect::<Vec<_>>());
        self.handing_calls.borrow_mut().insert(owner, handing);
        handing
    }
}

fn add_forms<'a>(handovers: &mut Vec<Handover<'a>>, arrivals: &mut Vec<Arrival<'a>>, through: Option<Node<'a>>) {
    for Arrival { sink, value, argument } in arrivals.drain(..) {
        handovers.extend(value.forms().filter_map(Value::text).map(|text| Handover {
            sink,
            text,
            arrival: argument,
            through,
        }));
    }
}

/// What a subclass gives its base: the arguments of `super(…)`, and the values of its fields and getters.
fn supplied_by(class: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let arguments = class.calls().filter(|call| call.first().is(Kind::Super)).flat_map(Node::arguments);
    let values = class.subtree().filter_map(move |node| match node.kind() {
        Kind::Property if node.parent() == Some(class) => node.child(1).filter(|value| !value.is(Kind::Function)),
        Kind::Assign if node.first().child(0).is_some_and(|object| object.is(Kind::This)) => node.child(1),
        Kind::Return => node.child(0),
        _ => None,
    });
    arguments.chain(values)
}
