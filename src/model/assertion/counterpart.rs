//! Which matcher that retries checks what a locator's method reads once.

/// A state of an element that a method tells and a matcher waits for.
#[derive(Debug, PartialEq, Eq)]
pub struct State {
    pub matcher: &'static str,
    /// The matcher's option that turns it round.
    pub option: &'static str,
    opposite: Option<&'static str>,
}

static VISIBLE: State = State { matcher: "toBeVisible", option: "visible", opposite: Some("toBeHidden") };
static ENABLED: State = State { matcher: "toBeEnabled", option: "enabled", opposite: Some("toBeDisabled") };
static CHECKED: State = State { matcher: "toBeChecked", option: "checked", opposite: None };
static EDITABLE: State = State { matcher: "toBeEditable", option: "editable", opposite: None };

impl State {
    /// The state that has a matcher for either way, of which this is one.
    pub fn with_opposite(matcher: &str) -> Option<&'static State> {
        [&VISIBLE, &ENABLED].into_iter().find(|state| state.matcher == matcher || state.opposite == Some(matcher))
    }

    /// The plainest way to assert that the state holds or does not: whether `.not` is needed, and the matcher.
    pub fn matcher_for(&self, holds: bool) -> (bool, &'static str) {
        self.opposite.filter(|_| !holds).map_or((!holds, self.matcher), |opposite| (false, opposite))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counterpart {
    /// With what the method answers when the state holds.
    State(&'static State, bool),
    Text {
        is_rendered: bool,
        is_list: bool,
    },
    Attribute,
    Value,
}

impl Counterpart {
    pub fn of(method: &str) -> Option<Self> {
        Some(match method {
            "isVisible" | "isHidden" => Self::State(&VISIBLE, method == "isVisible"),
            "isEnabled" | "isDisabled" => Self::State(&ENABLED, method == "isEnabled"),
            "isChecked" => Self::State(&CHECKED, true),
            "isEditable" => Self::State(&EDITABLE, true),
            "textContent" | "innerText" => Self::Text { is_rendered: method == "innerText", is_list: false },
            "allTextContents" | "allInnerTexts" => Self::Text { is_rendered: method == "allInnerTexts", is_list: true },
            "getAttribute" => Self::Attribute,
            "inputValue" => Self::Value,
            _ => return None,
        })
    }

    pub fn matcher(self) -> &'static str {
        match self {
            Self::State(state, _) => state.matcher,
            Self::Text { .. } => "toHaveText",
            Self::Attribute => "toHaveAttribute",
            Self::Value => "toHaveValue",
        }
    }
}
