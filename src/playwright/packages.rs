//! Packages that are known by name, and so are never opened.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PackageKind {
    Playwright,
    /// playwright-bdd.
    Bdd,
    /// Another test runner or browser driver, whose names look like Playwright's.
    Rival,
    /// Node's `assert` and Chai.
    Assertions,
    /// Its results come from the network.
    Network,
    /// Its results come from the machine and its files.
    Environment,
    Utility,
}

impl PackageKind {
    pub fn of(specifier: &str) -> Option<PackageKind> {
        let name = specifier.strip_prefix("node:").unwrap_or(specifier);
        let head = &name[..name.bytes().position(|byte| byte == b'/').unwrap_or(name.len())];
        Some(match head {
            "@playwright"
            | "playwright"
            | "playwright-core"
            | "playwright-chromium"
            | "playwright-firefox"
            | "playwright-webkit"
            | "playwright-extra"
            | "patchright" => PackageKind::Playwright,
            "playwright-bdd" => PackageKind::Bdd,
            "test" if name != specifier => PackageKind::Rival,
            "vitest"
            | "@vitest"
            | "vitest-browser-react"
            | "jest"
            | "@jest"
            | "bun:test"
            | "mocha"
            | "jasmine"
            | "ava"
            | "tap"
            | "tape"
            | "uvu"
            | "qunit"
            | "cypress"
            | "@cypress"
            | "puppeteer"
            | "puppeteer-core"
            | "puppeteer-extra"
            | "@testing-library"
            | "webdriverio"
            | "@wdio"
            | "selenium-webdriver"
            | "protractor"
            | "testcafe"
            | "nightwatch"
            | "detox"
            | "enzyme"
            | "storybook"
            | "@storybook"
            | "k6" => PackageKind::Rival,
            "assert" | "chai" => PackageKind::Assertions,
            "axios" | "node-fetch" | "undici" | "got" | "ky" | "superagent" | "supertest" | "http" | "https"
            | "knex" => PackageKind::Network,
            "fs" | "fs-extra" | "child_process" | "os" | "process" | "dotenv" => PackageKind::Environment,
            "util" | "path" | "url" | "timers" | "crypto" | "lodash" | "lodash-es" | "underscore" | "ramda"
            | "immutable" | "cheerio" | "jquery" | "rxjs" | "dayjs" | "moment" | "date-fns" | "luxon" | "@faker-js"
            | "zod" | "semver" | "uuid" | "react" | "react-dom" | "vue" | "@angular" | "typescript" | "delay"
            | "sleep-promise" => PackageKind::Utility,
            _ if name != specifier => PackageKind::Utility,
            _ => return None,
        })
    }

    pub fn is_playwright(self) -> bool {
        matches!(self, PackageKind::Playwright | PackageKind::Bdd)
    }
}
