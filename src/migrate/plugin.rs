//! What eslint-plugin-playwright 2.12 exports, so that it need not be installed.

use serde_json::{Value, json};

pub const PACKAGE: &str = "eslint-plugin-playwright";
pub const PREFIX: &str = "playwright";
/// The key by which the plugin is told from others, under whatever name it is registered.
pub const MARK: &str = "$playwright";

const RECOMMENDED_ERRORS: &str = "missing-playwright-await no-focused-test no-networkidle no-standalone-expect
    no-unnecessary-assertions no-unsafe-references no-unused-locators no-wait-for-navigation
    prefer-web-first-assertions valid-describe-callback valid-expect valid-expect-in-promise valid-test-tags valid-title";
const RECOMMENDED_WARNINGS: &str = "consistent-spacing-between-blocks expect-expect max-nested-describe
    no-conditional-expect no-conditional-in-test no-duplicate-hooks no-duplicate-slow no-element-handle no-eval
    no-force-option no-identical-title no-nested-step no-page-pause no-skipped-test no-useless-await no-useless-not
    no-wait-for-selector no-wait-for-timeout prefer-hooks-in-order prefer-hooks-on-top prefer-locator
    prefer-to-have-count prefer-to-have-length";

pub fn exports() -> Value {
    let levels = [(RECOMMENDED_ERRORS, "error"), (RECOMMENDED_WARNINGS, "warn")];
    let each = |(names, level): (&'static str, &'static str)| {
        names.split_whitespace().map(move |name| (format!("{PREFIX}/{name}"), level))
    };
    let recommended = json!({ "rules": levels.into_iter().flat_map(each).collect::<Value>() });
    let configs = ["flat/recommended", "recommended", "playwright-test"].map(|name| (name, recommended.clone()));
    json!({ MARK: true, "configs": Value::from_iter(configs) })
}

/// A shared configuration by its name in `extends`: `plugin:playwright/recommended` or `playwright/flat/recommended`.
pub fn preset(name: &str) -> Option<Value> {
    exports()["configs"].get(name).cloned()
}

/// Whether a package is known to set none of the plugin's rules, so that it need not be read.
pub fn is_unrelated(package: &str) -> bool {
    let names =
        ["eslint", "@eslint", "typescript-eslint", "@typescript-eslint", "@stylistic", "globals", "@next", "@vue"];
    let presets = ["prettier", "next", "airbnb", "airbnb-base", "airbnb-typescript", "standard", "google", "react-app"];
    let head = package.split('/').next().unwrap_or(package);
    let is_plugin = package.contains("eslint-plugin") && !package.contains(PREFIX) && !package.starts_with("@nx/");
    names.contains(&head) || is_plugin || head.strip_prefix("eslint-config-").is_some_and(|it| presets.contains(&it))
}
