//! Messages that differ by the case at hand. Marked cases check only where a finding is.

use crate::project::Project;

#[test]
fn a_loop_over_a_list_that_is_said_to_be_empty_is_not_told_to_assert_the_count() {
    for (before, advice) in [
        ("expect(rows).toHaveLength(0);", "Remove it, or correct that count."),
        ("expect(rows.length).toBe(0);", "Remove it, or correct that count."),
        ("await expect(page.getByRole('alert')).toHaveCount(0);", "Assert the count first."),
    ] {
        let spec = format!(
            "import {{ test, expect }} from '@playwright/test';
test('a', async ({{ page }}) => {{
  const rows = await page.getByRole('row').all();
  {before}
  for (const row of rows) await expect(row).toBeVisible();
}});"
        );
        let run = Project::new(&[("a.spec.ts", &spec)]).run(&["--only", "no-vacuous-assertion", "--format", "concise"]);
        assert!(run.stdout.contains(advice), "{before}\n{}", run.stdout);
    }
}
