//! The matchers that Playwright's `expect` has.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Matcher {
    /// Retries until it holds, and so returns a promise: those for locators and pages, `toBeOK` and `toPass`.
    WebFirst,
    /// Compares once.
    Generic,
    /// Added by `expect.extend`, or misspelt.
    Custom,
}

impl Matcher {
    pub fn named(name: &str) -> Matcher {
        match name {
            "toBeAttached"
            | "toBeChecked"
            | "toBeDisabled"
            | "toBeEditable"
            | "toBeEmpty"
            | "toBeEnabled"
            | "toBeFocused"
            | "toBeHidden"
            | "toBeInViewport"
            | "toBeOK"
            | "toBeVisible"
            | "toContainClass"
            | "toContainText"
            | "toHaveAccessibleDescription"
            | "toHaveAccessibleErrorMessage"
            | "toHaveAccessibleName"
            | "toHaveAttribute"
            | "toHaveClass"
            | "toHaveCount"
            | "toHaveCSS"
            | "toHaveId"
            | "toHaveJSProperty"
            | "toHaveRole"
            | "toHaveScreenshot"
            | "toHaveText"
            | "toHaveTitle"
            | "toHaveURL"
            | "toHaveValue"
            | "toHaveValues"
            | "toMatchAriaSnapshot"
            | "toPass" => Matcher::WebFirst,
            "toBe"
            | "toBeCloseTo"
            | "toBeDefined"
            | "toBeFalsy"
            | "toBeGreaterThan"
            | "toBeGreaterThanOrEqual"
            | "toBeInstanceOf"
            | "toBeLessThan"
            | "toBeLessThanOrEqual"
            | "toBeNaN"
            | "toBeNull"
            | "toBeTruthy"
            | "toBeUndefined"
            | "toContain"
            | "toContainEqual"
            | "toEqual"
            | "toHaveLength"
            | "toHaveProperty"
            | "toMatch"
            | "toMatchObject"
            | "toMatchSnapshot"
            | "toStrictEqual"
            | "toThrow"
            | "toThrowError" => Matcher::Generic,
            _ => Matcher::Custom,
        }
    }
}

/// Whether `expect.name(…)` makes a pattern to compare with, not an assertion.
pub fn is_asymmetric_matcher(name: &str) -> bool {
    matches!(
        name,
        "any"
            | "anything"
            | "arrayContaining"
            | "arrayOf"
            | "closeTo"
            | "objectContaining"
            | "stringContaining"
            | "stringMatching"
    )
}
