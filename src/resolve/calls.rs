//! The results of calls.

use super::branches::is_sure_to_be_reached;
use super::{ApiCall, Arguments, Closure, Expr, Few, Handle, Origin, Reads, Resolver, Value, always_leaves, branches};
use crate::facts::{Flags, Kind};
use crate::playwright::{Effect, Returns, event_payload};

/// How often one outermost call may come back to functions that it is in.
const MAX_RETURNS: usize = 8;

fn is_plain_callee(value: Value) -> bool {
    matches!(value, Value::Function(_) | Value::Method(_) | Value::Runner(_))
}

impl<'a> Resolver<'a> {
    pub(super) fn call(&self, call: Expr<'a>) -> Value<'a> {
        let callee = call.node.first();
        if let Some(known) = self.known_callee(call) {
            return self.apply(known, call);
        } else if !callee.is(Kind::Member) {
            return self.apply(self.value(call.at(callee)), call);
        }
        let (receiver, name) = (self.value(call.at(callee.first())), callee.name());
        match self.access(call.at(callee), receiver, name) {
            method if is_plain_callee(method) => self.apply(self.note_callee(call, method), call),
            method => self.builtin_method(receiver, name, call).unwrap_or_else(|| self.apply(method, call)),
        }
    }

    /// What a `Call` or `New` calls.
    pub fn callee(&self, call: Expr<'a>) -> Value<'a> {
        self.known_callee(call).unwrap_or_else(|| {
            let callee = self.value(call.at(call.node.first()));
            if is_plain_callee(callee) { self.note_callee(call, callee) } else { callee }
        })
    }

    /// Of most calls in this file, both the callee and the result are asked for.
    fn known_callee(&self, call: Expr<'a>) -> Option<Value<'a>> {
        self.is_own(call).then(|| self.own_callees.get(call.node.call_rank())?.get())?
    }

    fn note_callee(&self, call: Expr<'a>, callee: Value<'a>) -> Value<'a> {
        if let Some(slot) = self.own_callees.get(call.node.call_rank()).filter(|_| self.is_own(call)) {
            slot.set(Some(callee));
        }
        callee
    }

    fn apply(&self, callee: Value<'a>, call: Expr<'a>) -> Value<'a> {
        self.map_forms(callee, |callee| match callee {
            Value::Function(closure) => self.returned(closure, Arguments::Written(call)),
            Value::Method(&(receiver, method)) => self.api_result(ApiCall { expr: call, method, receiver }),
            Value::Runner(runner) => self.runner_result(runner, call),
            Value::Expect(expect) => self.expect_result(expect, call),
            Value::Merged(layers) => {
                self.apply(layers.iter().copied().find(|it| !it.is_unknown()).unwrap_or(Value::UNKNOWN), call)
            }
            Value::Shape(reads, &shape) if shape.is(Kind::TypeFunction) => self.of_type(shape.first(), reads),
            other => self.external_result(other, call),
        })
    }

    pub(super) fn construct(&self, new: Expr<'a>) -> Value<'a> {
        self.map_forms(self.value(new.at(new.node.first())), |callee| match callee {
            Value::Class(&class) => Value::Instance(self.instantiate(class, Arguments::Written(new))),
            Value::Function(constructor) => self.construct_by_function(constructor, new),
            other => self.external_result(other, new),
        })
    }

    /// What a callback gives for these arguments.
    pub fn invoke(&self, callee: Value<'a>, arguments: &[Value<'a>]) -> Value<'a> {
        self.map_forms(callee, |callee| match callee {
            Value::Function(closure) => self.returned(closure, Arguments::Given(self.keep_all(arguments))),
            other => Value::unknown(arguments.iter().fold(other.reads(), |all, it| all | it.reads()).inherited()),
        })
    }

    pub fn returned(&self, closure: &Closure<'a>, arguments: Arguments<'a>) -> Value<'a> {
        let function = closure.function.node;
        // A function is met again in `wrap(wrap(x))` too, so recursion is cut only when that happens often.
        let is_again = self.active.borrow().contains(&function);
        let returns = if self.active.borrow().is_empty() { 0 } else { self.returns.get() + usize::from(is_again) };
        self.returns.set(returns);
        if function.has(Flags::GENERATOR) || is_again && returns > MAX_RETURNS {
            return Value::UNKNOWN;
        }
        self.active.borrow_mut().push(function);
        let body = Expr { node: function.body(), env: self.enter(closure, arguments) };
        let value = match body.node.kind() {
            Kind::Block => self.result_of_block(body),
            Kind::Missing => Value::UNKNOWN,
            _ => self.value(body),
        };
        self.active.borrow_mut().pop();
        self.typed(value, function.annotation())
    }

    fn result_of_block(&self, body: Expr<'a>) -> Value<'a> {
        let (mut values, mut chosen_by, mut is_settled) = (Few::new(), Reads::empty(), false);
        for exit in body.node.jumps().filter(|jump| jump.is(Kind::Return) && jump.function() == body.node.parent()) {
            match self.are_taken(branches(exit), body) {
                Ok(false) => continue,
                Ok(true) => is_settled = is_sure_to_be_reached(exit),
                Err(reads) => chosen_by |= reads,
            }
            values.push(exit.child(0).map_or(Value::Undefined, |value| self.value(body.at(value))));
            if is_settled {
                break;
            }
        }
        if !is_settled && !always_leaves(body.node) {
            values.push(Value::Undefined);
        }
        self.one_of(values, chosen_by)
    }

    fn api_result(&self, call: ApiCall<'a>) -> Value<'a> {
        // What a response says depends on where the response came from: it may be a helper's parameter.
        let answer =
            if call.receiver.kind.is_answer() && call.receiver.made_by.is_none() && !call.receiver.reads.is_empty() {
                call.receiver.reads
            } else {
                Reads::APPLICATION
            };
        let made = |kind: crate::playwright::Type| {
            let reads = if kind.is_answer() { answer } else { Reads::empty() };
            let is_guess = call.receiver.is_guess && call.method.effect != Effect::Locate;
            Value::Handle(self.keep(Handle { kind, reads, made_by: Some(call), is_guess }))
        };
        let data = |reads| Value::Unknown(reads | Reads::NOT_PLAYWRIGHT, Some(self.keep(Origin::Answer(call))));
        match call.method.returns {
            Returns::Nothing => Value::unknown(Reads::APPLICATION),
            Returns::One(kind) => made(kind),
            Returns::Many(kind) => self.many(made(kind), answer),
            Returns::Answer => data(answer),
            Returns::Setting => data(Reads::SETTINGS),
            Returns::Event => {
                self.argument(call.expr, 0).as_str().and_then(event_payload).map_or_else(|| data(answer), made)
            }
            Returns::Receiver => Value::Handle(call.receiver),
        }
    }
}
