//! Messages that differ by the case at hand. Marked cases check only where a finding is.

use crate::project::Project;

#[test]
fn a_loop_over_a_list_that_is_said_to_be_empty_is_not_told_to_assert_the_count() {
    let each = "for (const row of rows) await expect(row).toBeVisible();";
    let every = "expect(rows.every(Boolean)).toBe(true);";
    let (remove, count) = ("Remove it, or correct that count.", "Assert the count first.");
    for (first, second, advice) in [
        ("expect(rows).toHaveLength(0);", each, remove),
        (each, "expect(rows.length).toBe(0);", remove),
        (every, "expect(rows.length).toBe(0);", remove),
        ("await expect(page.getByRole('alert')).toHaveCount(0);", each, count),
    ] {
        let spec = format!(
            "import {{ test, expect }} from '@playwright/test';
test('a', async ({{ page }}) => {{
  const rows = await page.getByRole('row').all();
  {first}
  {second}
}});"
        );
        let run = Project::new(&[("a.spec.ts", &spec)]).run(&["--only", "no-vacuous-assertion", "--format", "concise"]);
        assert!(run.stdout.contains(advice), "{first} {second}\n{}", run.stdout);
    }
}
