use crate::project::Project;
use crate::samples::{IMPORT, bare_spec};

/// The rules reported in `big.spec.ts`. A sound file beside it must be checked as ever.
fn rules_for(code: &str) -> Vec<String> {
    let sound = bare_spec("await page.click('//a');").replace("LIB-1", "LIB-2");
    let run = Project::new(&[("big.spec.ts", code), ("sound.spec.ts", &sound)]).run(&["--only", "house", "-f", "json"]);
    let mut findings = run.findings();
    assert_eq!((run.status, findings.pop().as_deref()), (1, Some("sound.spec.ts:3 no-xpath")), "{}", run.stderr);
    findings.iter().map(|finding| finding.rsplit(' ').next().unwrap().to_owned()).collect()
}

#[test]
fn code_that_is_too_deep_is_one_finding() {
    let nest = |open: &str, middle: &str, close: &str| open.repeat(50_000) + middle + &close.repeat(50_000);
    let bodies = [
        nest("(", "1", ")"),
        nest("[", "", "]"),
        nest("{", "", "}"),
        nest("!", "page", ""),
        nest("a => ", "1", ""),
        nest("`${", "1", "}`"),
        nest("if (a) b; else ", "c;", ""),
        format!("let a: {};", nest("Array<", "b", ">")),
        format!("page{};", ".first()".repeat(100_000)),
        format!("1{};", "+1".repeat(300_000)),
    ];
    for body in bodies {
        assert_eq!(rules_for(&bare_spec(&body)), ["too-complex"], "{}", &body[..20]);
    }
}

#[test]
fn a_long_chain_before_a_syntax_error_is_reported() {
    assert_eq!(rules_for(&bare_spec(&format!("1{} + ;", "+1".repeat(300_000)))), ["syntax-error"]);
}

#[test]
fn a_file_that_is_too_large_is_one_finding() {
    assert_eq!(rules_for(&bare_spec(&" ".repeat(9 << 20))), ["too-complex"]);
}

#[test]
fn constants_that_double_become_unknown() {
    let doubled: String = (1..200).map(|n| format!("const s{n} = s{0} + s{0};\n", n - 1)).collect();
    let code = format!("const s0 = '#a';\n{doubled}await page.click(s199);\nawait page.click('.b');");
    assert_eq!(rules_for(&bare_spec(&code)), ["no-class-selector"]);
    let doubled: String = (1..200).map(|n| format!("const a{n} = [...a{0}, ...a{0}];\n", n - 1)).collect();
    assert_eq!(
        rules_for(&bare_spec(&format!("const a0 = ['.a'];\n{doubled}await page.click(a199[0]);"))),
        ["no-class-selector"]
    );
}

#[test]
fn values_that_explode_or_chain_without_end_are_one_finding() {
    let doubled: String = (1..60).map(|n| format!("const f{n} = (x) => f{0}(x) + f{0}(x);\n", n - 1)).collect();
    assert_eq!(
        rules_for(&bare_spec(&format!("const f0 = (x) => x;\n{doubled}await page.click(f59('#a'));"))),
        ["too-complex"]
    );
    let chained: String = (1..5_000).map(|n| format!("const c{n} = c{};\n", n - 1)).collect();
    assert_eq!(rules_for(&bare_spec(&format!("const c0 = '#a';\n{chained}await page.click(c4999);"))), ["too-complex"]);
}

#[test]
fn a_call_graph_that_branches_is_followed() {
    let helper = |n: usize| format!("async function f{n}(p, s) {{ await f{0}(p, s); await f{0}(p, s); }}\n", n - 1);
    let first = "async function f0(p, s) { await p.locator(s).click(); await expect(p).toHaveURL('/'); }\n";
    let test = bare_spec("if (await page.title()) await f10(page, '.a');\nawait f60(page, '#a');").replace(IMPORT, "");
    let code = format!("{IMPORT}{first}{}{test}", (1..=60).map(helper).collect::<String>());
    assert_eq!(rules_for(&code), ["no-guarded-assertion", "no-class-selector"]);
}
