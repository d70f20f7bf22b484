//! Whether ten times the input costs more than ten times as much. Tickets and baselines are generated to size.

use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::Bench;
use crate::doors::copy;
use crate::stopwatch::{Run, heading, race, show, side_by_side};

const IMPORT: &str = "import { test, expect } from '@playwright/test';\n";

/// A test with two findings: a class selector and a position.
fn test(number: usize) -> String {
    format!(
        "test('LIB-{number} | shows loan {number}', async ({{ page }}) => {{
  await page.goto('/loans/{number}');
  await page.locator('.loan-{number}').first().click();
  await expect(page.getByRole('status')).toHaveText('Loan {number} is confirmed');
}});\n"
    )
}

/// So many tickets, each with a plan and a spec of ten tests.
fn traced_project(folder: &Path, tickets: usize) -> Result<()> {
    for name in ["tickets", "plans", "tests"] {
        fs::create_dir_all(folder.join(name))?;
    }
    for ticket in 0..tickets {
        let each =
            |part: &dyn Fn(usize, usize) -> String| (1..=10).map(|at| part(at, ticket * 10 + at)).collect::<String>();
        let criteria = each(&|at, loan| format!("- AC-{at}: The member sees \"Loan {loan} is confirmed\".\n"));
        let scenarios = each(&|at, loan| {
            format!(
                "## LIB-{loan} Shows loan {loan}\n\n**Covers:** AC-{at}\n\n**Expected:** \"Loan {loan} is confirmed\"\n\n"
            )
        });
        fs::write(
            folder.join(format!("tickets/REQ-{ticket}.md")),
            format!("# REQ-{ticket}: Loans\n\n## Acceptance criteria\n\n{criteria}"),
        )?;
        fs::write(
            folder.join(format!("plans/REQ-{ticket}.md")),
            format!("# Loans\n\n**Source:** REQ-{ticket}\n\n{scenarios}"),
        )?;
        fs::write(
            folder.join(format!("tests/loans-{ticket}.spec.ts")),
            IMPORT.to_owned() + &each(&|_, loan| test(loan)),
        )?;
    }
    Ok(())
}

fn grow(name: &str, small: Run, large: Run) -> Result<()> {
    let [small, large] = side_by_side([small, large])?;
    let (time, memory) = (large.seconds / small.seconds, large.bytes as f64 / small.bytes as f64);
    println!("{name:<46} {small}  then {large} {time:5.1}x the time, {memory:.1}x the memory");
    Ok(())
}

pub fn time(bench: &Bench, largest: &Path) -> Result<()> {
    let [copies, short, long, few, many] = ["copies", "short", "long", "few", "many"].map(|it| bench.scratch.join(it));
    (0..10).try_for_each(|number| copy(largest, &copies.join(number.to_string())))?;
    for (folder, tests) in [(&short, 2_000), (&long, 20_000)] {
        fs::create_dir_all(folder)?;
        fs::write(folder.join("loans.spec.ts"), IMPORT.to_owned() + &(1..=tests).map(test).collect::<String>())?;
    }
    traced_project(&few, 100)?;
    traced_project(&many, 1_000)?;

    heading("Ten times the input");
    let check = |folder: &Path| bench.pwlint(folder, "--only all --format json");
    grow("The largest suite, and ten copies", check(&copies.join("0")), check(&copies))?;
    grow("One file of 2,000 tests, and of 20,000", check(&short), check(&long))?;
    grow("trace on 100 tickets, and on 1,000", bench.pwlint(&few, "trace"), bench.pwlint(&many, "trace"))?;

    heading("1,000 tickets, 1,000 plans and 10,000 tests");
    race("trace, and check", bench.pwlint(&many, "trace"), bench.pwlint(&many, "check"))?;
    show("trace --format html", bench.pwlint(&many, "trace --format html"))?;
    bench.pwlint(&many, "--update-baseline").once()?;
    race(
        "check with a baseline of 20,000, and without",
        bench.pwlint(&many, "check"),
        bench.pwlint(&many, "--no-baseline"),
    )?;
    show("One file with that baseline", bench.pwlint(&many, "tests/loans-0.spec.ts"))
}
