//! Playwright's objects and methods, as `table.rs` describes them.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use self::Type::*;
use super::table::TABLE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Page,
    Frame,
    Locator,
    FrameLocator,
    ElementHandle,
    JsHandle,
    Context,
    Browser,
    BrowserType,
    ElectronApp,
    Playwright,
    ApiRequest,
    ApiContext,
    ApiResponse,
    Response,
    Request,
    Route,
    SocketRoute,
    Keyboard,
    Mouse,
    Clock,
    Tracing,
    Dialog,
    Download,
    FileChooser,
    TestInfo,
    StepInfo,
    /// `testInfo.annotations`.
    Annotations,
}

impl Type {
    /// By its name in Playwright's type declarations.
    pub fn named(name: &str) -> Option<Type> {
        Some(match name {
            "Page" => Page,
            "Frame" => Frame,
            "Locator" => Locator,
            "FrameLocator" => FrameLocator,
            "ElementHandle" => ElementHandle,
            "JSHandle" => JsHandle,
            "BrowserContext" => Context,
            "Browser" => Browser,
            "BrowserType" => BrowserType,
            "ElectronApplication" => ElectronApp,
            "APIRequest" => ApiRequest,
            "APIRequestContext" => ApiContext,
            "APIResponse" => ApiResponse,
            "Response" => Response,
            "Request" => Request,
            "Route" => Route,
            "WebSocketRoute" => SocketRoute,
            "Keyboard" => Keyboard,
            "Mouse" | "Touchscreen" => Mouse,
            "Dialog" => Dialog,
            "Download" => Download,
            "FileChooser" => FileChooser,
            "TestInfo" => TestInfo,
            "TestStepInfo" => StepInfo,
            _ => return None,
        })
    }

    /// By the name that suites conventionally give such a value.
    pub fn conventional(name: &str) -> Option<Type> {
        match name.trim_start_matches(['_', '#', '$']).trim_end_matches(|it: char| it.is_ascii_digit()) {
            "page" | "newPage" | "popup" | "popupPage" | "newTab" => Some(Page),
            "locator" => Some(Locator),
            "testInfo" => Some(TestInfo),
            name => (name.ends_with("Locator") && Type::named(name).is_none()).then_some(Locator),
        }
    }

    /// Whether a value of this type is itself something that the application said.
    pub fn is_answer(self) -> bool {
        matches!(self, ElementHandle | JsHandle | ApiResponse | Response | Request | Dialog | Download)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Makes a locator.
    Locate,
    /// Makes a locator that picks by position.
    Position,
    /// Does what a user does.
    Act,
    Navigate,
    /// Asks the application, once.
    Read,
    /// Waits for a condition or an event.
    Wait,
    /// Waits for a fixed time.
    Sleep,
    /// Runs a function in the browser.
    Evaluate,
    /// Takes a handler that answers in the application's place.
    Intercept,
    Listen,
    /// Sends an HTTP request.
    Send,
    /// Is a property, not a method.
    Property,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Returns {
    Nothing,
    One(Type),
    Many(Type),
    /// Data from the application.
    Answer,
    /// Data about the run: the browser, the project, the viewport.
    Setting,
    /// The payload of the event that the first argument names.
    Event,
    Receiver,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Traits: u8 {
        const ASYNC = 1;
        /// The first argument is a selector.
        const SELECTOR = 1 << 1;
        /// So is the second.
        const SECOND_SELECTOR = 1 << 2;
        /// Hardly any other library has a method of this name, so it is evidence of Playwright.
        const DISTINCTIVE = 1 << 3;
    }
}

#[derive(Debug)]
pub struct Method {
    pub name: &'static str,
    pub receivers: &'static [Type],
    pub effect: Effect,
    pub returns: Returns,
    pub traits: Traits,
}

impl Method {
    pub fn of(receiver: Type, name: &str) -> Option<&'static Method> {
        Self::all_named(name).find(|method| method.receivers.contains(&receiver))
    }

    /// The method that this name can only mean.
    pub fn distinctive(name: &str) -> Option<&'static Method> {
        Self::all_named(name).find(|method| method.has(Traits::DISTINCTIVE))
    }

    pub fn all_named(name: &str) -> impl Iterator<Item = &'static Method> {
        static BY_NAME: LazyLock<FxHashMap<&str, Vec<Method>>> = LazyLock::new(|| {
            let mut by_name = FxHashMap::<_, Vec<_>>::with_capacity_and_hasher(300, Default::default());
            for &(receivers, effect, returns, traits, names) in TABLE {
                for name in names.split_ascii_whitespace() {
                    by_name.entry(name).or_default().push(Method { name, receivers, effect, returns, traits });
                }
            }
            by_name
        });
        BY_NAME.get(name).into_iter().flatten()
    }

    pub fn has(&self, traits: Traits) -> bool {
        self.traits.intersects(traits)
    }

    /// Whether a call of it can show, on an object of unknown origin, that the object is Playwright's.
    pub fn is_telling(&self) -> bool {
        self.has(Traits::DISTINCTIVE | Traits::SELECTOR) || self.effect == Effect::Position || self.name == "goto"
    }

    /// How many of the leading arguments are selectors.
    pub fn selector_count(&self) -> usize {
        usize::from(self.has(Traits::SELECTOR)) + usize::from(self.has(Traits::SECOND_SELECTOR))
    }
}

/// What suites call Playwright's `test`.
pub const TEST_NAMES: [&str; 5] = ["test", "it", "setup", "base", "baseTest"];
/// Members of `test` that other runners' lack, or that their suites hardly use.
pub const OWN_TEST_MEMBERS: [&str; 8] = ["describe", "step", "use", "info", "fixme", "slow", "setTimeout", "extend"];

/// The type of a fixture that Playwright provides. Its other fixtures are settings.
pub fn builtin_fixture(name: &str) -> Option<Type> {
    Some(match name {
        "page" => Page,
        "context" => Context,
        "browser" => Browser,
        "request" => ApiContext,
        "playwright" => Playwright,
        "$testInfo" => TestInfo,
        _ => return None,
    })
}

pub fn event_payload(event: &str) -> Option<Type> {
    Some(match event {
        "page" | "popup" | "window" | "load" | "domcontentloaded" => Page,
        "frameattached" | "framenavigated" | "framedetached" => Frame,
        "request" | "requestfailed" | "requestfinished" => Request,
        "response" => Response,
        "dialog" => Dialog,
        "download" => Download,
        "filechooser" => FileChooser,
        _ => return None,
    })
}
