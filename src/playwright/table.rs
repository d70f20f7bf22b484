//! The one table of Playwright's methods: receivers, effect, result, traits and names.

use super::{Effect, Returns, Traits, Type};
use Effect::*;
use Returns::*;
use Type::*;

const SYNC: Traits = Traits::empty();
const ASYNC: Traits = Traits::ASYNC;
const SYNC_OWN: Traits = Traits::DISTINCTIVE;
const ASYNC_OWN: Traits = ASYNC.union(Traits::DISTINCTIVE);
const SELECTS: Traits = ASYNC.union(Traits::SELECTOR);
const SELECTS_OWN: Traits = SELECTS.union(Traits::DISTINCTIVE);
const LOCATES: Traits = Traits::SELECTOR.union(Traits::DISTINCTIVE);

const DOCUMENTS: &[Type] = &[Page, Frame];
const ELEMENTS: &[Type] = &[Locator, ElementHandle];
const SEARCHABLE: &[Type] = &[Locator, Page, Frame, FrameLocator];
const QUERYABLE: &[Type] = &[Page, Frame, ElementHandle];
const ROUTERS: &[Type] = &[Page, Context];
const RESPONSES: &[Type] = &[ApiResponse, Response];

const ACTIONS: &str =
    "check uncheck setChecked click dblclick tap hover focus fill type press selectOption setInputFiles dispatchEvent";
const READS: &str = "getAttribute innerHTML innerText inputValue textContent isChecked isDisabled isEditable isEnabled isHidden isVisible";

/// A distinctive method on a value of unknown origin is taken to be that of the row's first receiver.
#[rustfmt::skip]
pub static TABLE: &[(&[Type], Effect, Returns, Traits, &str)] = &[
    (SEARCHABLE, Locate, One(Locator), LOCATES, "locator"),
    (SEARCHABLE, Locate, One(FrameLocator), LOCATES, "frameLocator"),
    (SEARCHABLE, Locate, One(Locator), SYNC_OWN, "getByAltText getByLabel getByPlaceholder getByRole getByTestId getByText getByTitle"),
    (&[Page], Locate, One(Locator), SYNC, "getByRef"),
    (&[Locator], Locate, One(Locator), SYNC, "and or filter describe visible within"),
    (&[Locator], Locate, One(Locator), ASYNC, "normalize"),
    (&[Locator], Locate, One(FrameLocator), SYNC, "contentFrame"),
    (&[FrameLocator], Locate, One(Locator), SYNC, "owner"),
    (&[Locator], Position, One(Locator), SYNC, "first last nth"),
    (&[FrameLocator], Position, One(FrameLocator), SYNC, "first last nth"),

    (DOCUMENTS, Act, Nothing, SELECTS, ACTIONS),
    (DOCUMENTS, Act, Nothing, SELECTS.union(Traits::SECOND_SELECTOR), "dragAndDrop"),
    (ELEMENTS, Act, Nothing, ASYNC, ACTIONS),
    (ELEMENTS, Act, Nothing, ASYNC, "selectText scrollIntoViewIfNeeded"),
    (&[Locator], Act, Nothing, ASYNC, "blur clear dragTo drop"),
    (&[Locator], Act, Nothing, ASYNC_OWN, "pressSequentially"),
    (&[Keyboard], Act, Nothing, ASYNC, "down up press type insertText"),
    (&[Mouse], Act, Nothing, ASYNC, "click dblclick down up move wheel tap"),
    (&[Dialog], Act, Nothing, ASYNC, "accept dismiss"),
    (&[FileChooser], Act, Nothing, ASYNC, "setFiles"),
    (DOCUMENTS, Navigate, One(Response), ASYNC, "goto"),
    (&[Page], Navigate, One(Response), ASYNC, "goBack goForward reload"),

    (DOCUMENTS, Read, Answer, SELECTS, READS),
    (ELEMENTS, Read, Answer, ASYNC, READS),
    (ELEMENTS, Read, Answer, ASYNC, "boundingBox screenshot"),
    (&[Locator], Read, Answer, ASYNC, "count ariaSnapshot ariaSnapshotJSON"),
    (&[Locator], Read, Answer, ASYNC_OWN, "allInnerTexts allTextContents"),
    (&[Locator], Read, Many(Locator), ASYNC, "all"),
    (&[Locator], Read, One(ElementHandle), ASYNC, "elementHandle"),
    (&[Locator], Read, Many(ElementHandle), ASYNC, "elementHandles"),
    (QUERYABLE, Read, One(ElementHandle), SELECTS, "$"),
    (QUERYABLE, Read, Many(ElementHandle), SELECTS, "$$"),
    (DOCUMENTS, Read, Answer, ASYNC, "content title"),
    (DOCUMENTS, Read, Answer, SYNC, "url"),
    (&[Page], Read, Answer, ASYNC, "ariaSnapshot ariaSnapshotJSON consoleMessages pageErrors pdf screenshot"),
    (ROUTERS, Other, Setting, SYNC, "isClosed"),
    (&[Frame], Read, Answer, SYNC, "isDetached name"),
    (&[Page], Read, Many(Request), ASYNC, "requests"),
    (&[Page], Read, Many(Frame), SYNC, "frames"),
    (&[Frame], Read, Many(Frame), SYNC, "childFrames"),
    (&[Context], Read, Many(Page), SYNC, "pages backgroundPages"),
    (&[ElectronApp], Read, Many(Page), SYNC, "windows"),
    (&[Context, ApiContext], Read, Answer, ASYNC, "cookies storageState"),
    (&[JsHandle, ElementHandle], Read, Answer, ASYNC, "jsonValue getProperties"),
    (&[JsHandle, ElementHandle], Read, One(JsHandle), ASYNC, "getProperty"),
    (RESPONSES, Read, Answer, ASYNC, "body json text securityDetails serverAddr"),
    (RESPONSES, Read, Answer, SYNC, "headers ok status statusText url"),
    (&[ApiResponse], Read, Answer, SYNC, "headersArray timing"),
    (&[Response, Request], Read, Answer, ASYNC, "allHeaders headersArray headerValue headerValues httpVersion sizes finished"),
    (&[Request], Read, Answer, SYNC, "failure headers isNavigationRequest method postData postDataBuffer postDataJSON resourceType timing url"),
    (&[Request], Read, One(Response), ASYNC, "response"),
    (&[Response, Route], Read, One(Request), SYNC, "request"),
    (&[Dialog], Read, Answer, SYNC, "defaultValue message type"),
    (&[Download], Read, Answer, SYNC, "suggestedFilename url"),
    (&[Download], Read, Answer, ASYNC, "createReadStream failure path"),

    (QUERYABLE, Wait, One(ElementHandle), SELECTS_OWN, "waitForSelector"),
    (DOCUMENTS, Wait, Nothing, ASYNC_OWN, "waitForLoadState waitForURL"),
    (DOCUMENTS, Wait, One(Response), ASYNC, "waitForNavigation"),
    (&[Page], Wait, One(Response), ASYNC_OWN, "waitForResponse"),
    (&[Page], Wait, One(Request), ASYNC_OWN, "waitForRequest"),
    (&[Page, Context, ElectronApp], Wait, Event, ASYNC, "waitForEvent"),
    (&[Locator], Wait, Nothing, ASYNC, "waitFor"),
    (&[ElementHandle], Wait, Nothing, ASYNC, "waitForElementState"),
    (&[ElectronApp], Wait, One(Page), ASYNC_OWN, "firstWindow"),
    (DOCUMENTS, Sleep, Nothing, ASYNC_OWN, "waitForTimeout"),

    (&[Page, Frame, Locator, ElementHandle, JsHandle, ElectronApp], Evaluate, Answer, ASYNC, "evaluate"),
    (&[Page, Frame, Locator, ElementHandle, JsHandle, ElectronApp], Evaluate, One(ElementHandle), ASYNC, "evaluateHandle"),
    (&[Page, Frame, Locator], Evaluate, One(JsHandle), ASYNC, "waitForFunction"),
    (&[Locator], Evaluate, Answer, ASYNC, "evaluateAll"),
    (QUERYABLE, Evaluate, Answer, SELECTS_OWN, "$eval $$eval"),
    (ROUTERS, Evaluate, Nothing, ASYNC, "addInitScript"),
    (ROUTERS, Intercept, Nothing, ASYNC, "route routeWebSocket exposeBinding exposeFunction"),
    (&[SocketRoute], Intercept, Nothing, SYNC, "onMessage onClose"),
    (&[Page, Context, Browser, ElectronApp], Listen, Receiver, SYNC, "on once off addListener removeListener prependListener"),
    (&[Page], Listen, Nothing, ASYNC, "addLocatorHandler"),
    (&[ApiContext], Send, One(ApiResponse), ASYNC, "delete fetch get head patch post put"),
    (&[Route], Send, One(ApiResponse), ASYNC, "fetch"),

    (&[Page], Property, One(Keyboard), SYNC, "keyboard"),
    (&[Page], Property, One(Mouse), SYNC, "mouse touchscreen"),
    (ROUTERS, Property, One(Clock), SYNC, "clock"),
    (ROUTERS, Property, One(ApiContext), SYNC, "request"),
    (&[Context, ApiContext], Property, One(Tracing), SYNC, "tracing"),
    (&[Playwright], Property, One(BrowserType), SYNC, "chromium firefox webkit"),
    (&[Playwright], Property, One(ApiRequest), SYNC, "request"),
    (&[TestInfo], Property, One(Annotations), SYNC, "annotations"),

    (&[Locator, Frame, Dialog, Download, FileChooser], Other, One(Page), SYNC, "page"),
    (&[Page], Other, One(Page), ASYNC, "opener"),
    (&[Page, Response, Request], Other, One(Frame), SYNC, "frame mainFrame"),
    (&[Frame], Other, One(Frame), SYNC, "parentFrame"),
    (&[ElementHandle], Other, One(Frame), ASYNC, "contentFrame ownerFrame"),
    (&[Frame], Other, One(ElementHandle), ASYNC, "frameElement"),
    (&[JsHandle, ElementHandle, FileChooser], Other, One(ElementHandle), SYNC, "asElement element"),
    (&[Page, ElectronApp], Other, One(Context), SYNC, "context"),
    (&[Context], Other, One(Browser), SYNC, "browser"),
    (&[Context, Browser], Other, One(Page), ASYNC_OWN, "newPage"),
    (&[ApiRequest], Other, One(ApiContext), ASYNC, "newContext"),
    (&[Browser], Other, One(Context), ASYNC, "newContext"),
    (&[Browser], Other, Many(Context), SYNC, "contexts"),
    (&[Browser], Other, One(BrowserType), SYNC, "browserType"),
    (&[BrowserType], Other, One(Browser), ASYNC, "launch connect connectOverCDP"),
    (&[BrowserType], Other, One(Context), ASYNC, "launchPersistentContext"),
    (&[ElectronApp], Other, One(ElectronApp), ASYNC, "launch"),
    (&[SocketRoute], Other, One(SocketRoute), SYNC, "connectToServer"),
    (&[Page, Browser, BrowserType], Other, Setting, SYNC, "viewportSize video version isConnected name executablePath"),
    (&[TestInfo], Other, Setting, SYNC, "outputPath snapshotPath setTimeout"),
    (&[Annotations], Other, Nothing, SYNC, "push"),
    (ROUTERS, Other, Nothing, SYNC, "setDefaultTimeout setDefaultNavigationTimeout"),
    (&[Page, Context, Browser, ElectronApp], Other, Nothing, ASYNC, "close"),
    (DOCUMENTS, Other, Nothing, ASYNC, "addScriptTag addStyleTag setContent"),
    (ROUTERS, Other, Nothing, ASYNC, "routeFromHAR setExtraHTTPHeaders unroute unrouteAll"),
    (&[Page], Other, Nothing, ASYNC, "bringToFront clearConsoleMessages clearPageErrors emulateMedia pause removeLocatorHandler requestGC setViewportSize"),
    (&[Context], Other, Nothing, ASYNC, "addCookies clearCookies clearPermissions grantPermissions setGeolocation setHTTPCredentials setOffline setStorageState"),
    (&[Locator], Other, Nothing, ASYNC, "highlight hideHighlight"),
    (&[ApiContext, ApiResponse, JsHandle, ElementHandle], Other, Nothing, ASYNC, "dispose"),
    (&[Route], Other, Nothing, ASYNC, "abort continue fallback fulfill"),
    (&[Clock], Other, Nothing, ASYNC, "fastForward install pauseAt resume runFor setFixedTime setSystemTime"),
    (&[Tracing], Other, Nothing, ASYNC, "group groupEnd start startChunk stop stopChunk"),
    (&[Download], Other, Nothing, ASYNC, "cancel delete saveAs"),
    (&[TestInfo, StepInfo], Other, Nothing, ASYNC, "attach"),
];
