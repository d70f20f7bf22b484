use crate::facts::Node;
use crate::model::Model;
use crate::rules::{Check, Context, Level, Rule, rule};

pub static RULE: Rule = rule! {
    name: "no-force-option",
    summary: "Do not force an action without a comment that says why.",
    default: Level::Warning,
    check: Check::File(check),
    replaces: &["no-force-option"],
    biome: &["noPlaywrightForceOption"],
};

fn check(model: &Model, cx: &mut Context) {
    let is_explained =
        |node: Node| model.remark(node, node.span().end).explains() || model.remark_about(node, "force").explains();
    for forced in model.forced_actions() {
        if is_explained(forced.call) || forced.property.is_some_and(is_explained) {
            continue;
        }
        let message = "`force: true` skips the checks that a user could do this, so the test passes on a covered or disabled control. Remove it, or say why it is needed in a comment.";
        let finding = cx.report(forced.at, message);
        if let Some(property) = forced.property.filter(|&it| it != forced.at) {
            finding.relate(property, "written here");
        }
        if forced.action != forced.call {
            finding.relate(forced.action.place_at(forced.action.name_span()), "handed to Playwright here");
        }
    }
}
