//! Input that is absurd, or merely saved another way, and properties that must hold of any suite.

mod limits;
mod properties;
mod variations;

const IMPORT: &str = "import { test, expect } from '@playwright/test';\n";

fn spec(body: &str) -> String {
    format!("{IMPORT}test('LIB-1 | is checked', async ({{ page }}) => {{\n{body}\n}});\n")
}
