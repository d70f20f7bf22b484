//! Specs, a ticket and a plan that many tests start from.

pub const XPATH: &str = "await page.locator('//a').click();";
pub const NTH: &str = "await page.getByRole('row').first().click();";

/// A spec whose one test has these lines, from line 4 on. Without faults in them, it passes the default rules.
pub fn spec(key: u32, lines: &[&str]) -> String {
    let body: String = lines.iter().map(|line| format!("  {line}\n")).collect();
    format!(
        "import {{ test, expect }} from '@playwright/test';\n\n\
         test('LIB-{key} | shows the loans', async ({{ page }}) => {{\n\
         {body}  await expect(page.getByText('Loan {key}')).toBeVisible();\n}});\n"
    )
}

pub const IMPORT: &str = "import { test, expect } from '@playwright/test';\n";

/// A spec whose one test has only this body, from line 3 on.
pub fn bare_spec(body: &str) -> String {
    format!("{IMPORT}test('LIB-1 | is checked', async ({{ page }}) => {{\n{body}\n}});\n")
}

pub const TICKET: (&str, &str) = (
    "tickets/LIB-100.md",
    "# LIB-100: Borrow a book\n\n## Acceptance criteria\n\n- AC-1: The member sees \"Your loan has been confirmed\".\n",
);
/// Line 7 contradicts [`TICKET`].
pub const PLAN: (&str, &str) = (
    "plans/LIB-100.md",
    "# Borrowing\n\n## LIB-101: Borrow a book\n\n**Covers:** AC-1\n\n**Expected:** \"Loan created\" is shown\n",
);
pub const CONTRADICTION: &str = "plans/LIB-100.md:7 plan-contradicts-ticket";
pub const ONE_OF_EACH: &str = "--only=no-xpath,plan-contradicts-ticket";

/// Text as Windows tools save it: UTF-16, little-endian, with a byte-order mark.
pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

pub fn utf16_big_endian(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect()
}
