use crate::facts::Node;
use crate::model::{Guard, GuardKind, Model};
use crate::rules::{Check, Context, Level, Rule, rule};

pub static RULE: Rule = rule! {
    name: "no-guarded-assertion",
    summary: "Assert unconditionally: the application's answer must not decide whether an assertion counts.",
    default: Level::Error,
    check: Check::File(check),
    replaces: &["no-conditional-expect"],
    biome: &["noConditionalExpect"],
};

fn check(model: &Model, cx: &mut Context) {
    for bypass in model.bypasses() {
        let Guard { kind, at } = bypass.guard;
        let (how, advice, label) = match kind {
            GuardKind::Branch => (
                "runs only if the application gives a certain answer",
                "Assert the condition itself first, or if the step is optional, only act there and assert the end state after it",
                "the condition",
            ),
            GuardKind::EarlyExit => (
                "is not reached if the application gives a certain answer",
                "Assert the condition instead of leaving, or if the step is optional, assert the end state on both ways",
                "leaves here",
            ),
            GuardKind::Swallowed => (
                "can fail without failing the test",
                "Remove the catch, or throw the error again",
                "the failure is caught here",
            ),
            GuardKind::OnlyOnError => (
                "runs only if something throws",
                "Assert it outside the handler, or use expect(…).rejects",
                "the handler",
            ),
        };
        let advice = if model.holds_either_way(&bypass) {
            "It should hold either way: assert it after the condition, and keep only actions under that"
        } else {
            advice
        };
        let node = bypass.call;
        let subject = if bypass.assertion == node { "This assertion" } else { "The assertion behind this call" };
        let message = format!("{subject} {how}, so the test can pass when the feature is broken. {advice}.");
        let head = |node: Node| node.place_at(node.head_span());
        // An assertion is one thing from `expect` on, where a helper is a name in a chain.
        let place = if bypass.assertion == node { head(node) } else { node.place_at(node.name_span()) };
        let finding = cx.report(place, message).relate(head(at), label);
        if bypass.assertion != node {
            finding.relate(head(bypass.assertion), "the assertion");
        }
    }
}
