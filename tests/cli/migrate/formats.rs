//! The ways to write an ESLint configuration.

use super::{SPEC, expect, migrate};

#[test]
fn every_way_to_name_the_recommended_rules_gives_their_levels() {
    let esm = |body: &str| {
        format!(
            "import playwright from 'eslint-plugin-playwright';
             import tseslint from 'typescript-eslint';
             import {{ defineConfig as define }} from 'eslint/config';
             import {{ FlatCompat }} from '@eslint/eslintrc';
             const preset = playwright.configs['flat/recommended'], files = ['e2e/**'], compat = new FlatCompat();
             {body}"
        )
    };
    let legacy = r#"{ "overrides": [{ "files": "e2e/**", "extends": "plugin:playwright/recommended" }] }"#;
    for (name, text) in [
        ("eslint.config.js", esm("export default [...tseslint.configs.strict, { ...preset, files }];")),
        ("eslint.config.mjs", esm("export default define({ files, extends: [tseslint.configs.base, preset] });")),
        ("eslint.config.mjs", esm("export default define([{ files, plugins: { playwright }, extends: ['playwright/flat/recommended'] }]);")),
        ("eslint.config.ts", esm("export default tseslint.config({ files, rules: { ...preset.rules } }) satisfies unknown;")),
        ("eslint.config.mts", esm("const all = []; all.push({ files, rules: preset.rules }); export default all;")),
        ("eslint.config.js", esm("function at(it) { return [{ ...preset, files: [`${it}/**`] }]; } export default [].concat(at('e2e'));")),
        ("eslint.config.js", esm("export default compat.extends('plugin:playwright/recommended').map((it) => ({ ...it, files }));")),
        ("eslint.config.js", esm(&format!("export default [...compat.config({legacy})];"))),
        ("eslint.config.js", esm("export default [{ ...preset, basePath: 'e2e' }];")),
        ("eslint.config.cjs", "const { configs } = require('eslint-plugin-playwright');\nmodule.exports = [{ ...configs['flat/recommended'], files: ['e2e/**'] }];".into()),
        (".eslintrc.json", format!("// Comment.\n{legacy}")),
        (".eslintrc", legacy.into()),
        (".eslintrc.cjs", format!("module.exports = {legacy};")),
        (".eslintrc.yml", "overrides:\n  - files: [e2e/**]\n    extends: [prettier, 'plugin:playwright/playwright-test']".into()),
        ("package.json", format!(r#"{{ "eslintConfig": {legacy} }}"#)),
    ] {
        let (project, run) = migrate(&[(name, &text), ("e2e/a.spec.ts", SPEC)]);
        assert!(run.stdout.contains("37 rules") && !run.stdout.contains("could not be read"), "{text}\n{}", run.stdout);
        assert!(run.stdout.contains("below `error` for some or all files: `no-fixed-wait`"), "{}", run.stdout);
        let (inside, outside) = ("e2e/a.spec.ts", "other/a.spec.ts");
        expect(&project, &[(inside, "no-fixed-wait", "warn"), (inside, "no-nth", "error"), (outside, "no-fixed-wait", "error")]);
    }
}

#[test]
fn flat_blocks_apply_in_order_with_their_options_and_patterns() {
    let config = "import pw from 'eslint-plugin-playwright';
        import { globalIgnores } from 'eslint/config';
        import shared from './lint/shared.js';
        export default [
          globalIgnores(['e2e/generated/']),
          { plugins: { pw }, files: ['e2e/**'], rules: { 'pw/no-nth-methods': 0, 'pw/max-nested-describe': [2, { max: 3 }] } },
          ...shared,
          { files: ['*.ts', 'api/*', ['e2e/**', '**/*.@(old|slow).ts']], ignores: ['**/keep.*'], rules: { 'pw/no-wait-for-timeout': 'off' } },
        ];";
    let shared = "export default [{ rules: {
        'playwright/no-nth-methods': 'warn', 'playwright/max-nested-describe': 'warn',
        'playwright/valid-test-tags': ['error', { allowedTags: ['@a', /^@b/i] }],
    } }];";
    let (project, _) = migrate(&[("eslint.config.js", config), ("lint/shared.js", shared)]);
    expect(
        &project,
        &[
            ("e2e/a.ts", "no-nth", "warn"),
            ("e2e/a.ts", "max-nested-describe", r#"warn {"max":3}"#),
            ("a.ts", "max-nested-describe", "warn"),
            ("a.ts", "valid-test-tags", r#"error {"allowedTags":["@a",{"source":"^@b","flags":"i"}]}"#),
            ("a.ts", "no-fixed-wait", "off"),
            ("e2e/a.ts", "no-fixed-wait", "error"),
            ("e2e/x/a.slow.ts", "no-fixed-wait", "off"),
            ("e2e/keep.old.ts", "no-fixed-wait", "error"),
            ("api/a.ts", "no-fixed-wait", "off"),
            ("api/v1/a.ts", "no-fixed-wait", "error"),
            ("e2e/generated/a.ts", "no-nth", "ignored"),
        ],
    );
}

#[test]
fn legacy_files_extend_each_other_and_cascade_up_to_a_root() {
    let (project, _) = migrate(&[
        (".eslintrc.json", r#"{ "extends": ["./lint/base.yml", "@acme"], "ignorePatterns": ["**/*"] }"#),
        (".eslintignore", "# Generated.\n*.gen.ts\n"),
        ("lint/base.yml", "rules:\n  playwright/no-nth-methods: warn"),
        ("node_modules/@acme/eslint-config/package.json", "{}"),
        (
            "node_modules/@acme/eslint-config/index.js",
            "module.exports = { rules: { 'playwright/no-conditional-expect': 1 } };",
        ),
        (
            "e2e/.eslintrc.js",
            "module.exports = { overrides: [{ files: '*.old.ts', excludedFiles: 'keep.*', rules: { 'playwright/no-nth-methods': 'off' } }] };",
        ),
        ("own/.eslintrc.json", r#"{ "root": true }"#),
        ("e2e/a.spec.ts", SPEC),
        ("own/a.spec.ts", SPEC),
    ]);
    expect(
        &project,
        &[
            ("e2e/a.spec.ts", "no-nth", "warn"),
            ("e2e/a.spec.ts", "no-guarded-assertion", "warn"),
            ("e2e/x/a.old.ts", "no-nth", "off"),
            ("e2e/keep.old.ts", "no-nth", "warn"),
            ("a.old.ts", "no-nth", "warn"),
            ("own/a.spec.ts", "no-nth", "error"),
            ("e2e/a.gen.ts", "no-nth", "ignored"),
        ],
    );
}

#[test]
fn what_cannot_be_carried_over_is_listed_and_the_rest_is_kept() {
    let config = "import company from '@acme/lint';
        export default [...company, { ignores: ['e2e/**', 'docs/**'] }, { settings: { playwright: { messages: {} } }, rules: {
          'playwright/no-wait-for-timeout': process.env.CI ? 'error' : 'off',
          'playwright/no-such-rule': 'error',
          'playwright/no-skipped-test': ['off', { allowConditional: { skip: true }, colour: 1, disallowFixme: true }],
        } }, { files: ['e2e/!(a).ts'], rules: { 'playwright/no-nth-methods': 'off' } }];";
    let (project, run) = migrate(&[("eslint.config.js", config), ("e2e/a.spec.ts", SPEC), ("docs/LIB-1.md", "")]);
    let listed =
        ["`company` at eslint.config.js:1", "eslint.config.js:3", "no-such-rule", "`colour: 1`", "`e2e/!(a).ts`"];
    for part in listed.iter().chain(&["messages", "ignores `e2e/**`", "ignores `docs/**`", "`no-hidden-skip`"]) {
        assert!(run.stdout.contains(part), "{part}\n{}", run.stdout);
    }
    let skips = r#"off {"allowConditional":{"skip":true},"disallowFixme":true}"#;
    let rules =
        [("no-fixed-wait", "error"), ("no-nth", "error"), ("no-hidden-skip", "error"), ("no-skipped-test", skips)];
    expect(&project, &rules.map(|(rule, expected)| ("e2e/b.ts", rule, expected)));
}

#[test]
fn a_nested_flat_configuration_replaces_the_outer_one_and_its_ignores() {
    let outer = "export default [{ ignores: ['**/old/**'] }, { rules: { 'playwright/no-nth-methods': 'off' } }];";
    let inner = "export default [{ rules: { 'playwright/no-wait-for-timeout': 'warn' } }];";
    let specs = ["a.spec.ts", "old/a.spec.ts", "e2e/old/a.spec.ts"].map(|path| (path, SPEC));
    let (project, _) = migrate(&[&[("eslint.config.js", outer), ("e2e/eslint.config.js", inner)], &specs[..]].concat());
    expect(
        &project,
        &[
            ("a.spec.ts", "no-nth", "off"),
            ("old/a.spec.ts", "no-nth", "ignored"),
            ("e2e/old/a.spec.ts", "no-nth", "error"),
            ("e2e/old/a.spec.ts", "no-fixed-wait", "warn"),
        ],
    );
}

#[test]
fn options_of_every_shape_arrive_as_they_are() {
    let options = [
        ("no-restricted-roles", r#"["alert",{"message":"Use a link.","role":"button"}]"#),
        ("no-restricted-matchers", r#"{"not.toBe":"Say what it is.","toBeFalsy":null}"#),
        ("valid-title", r#"{"mustMatch":{"test":["^LIB-","Start with the key."]}}"#),
    ];
    let rules = options.map(|(rule, options)| format!(r#""playwright/{rule}": [1, {options}]"#)).join(",");
    let (project, _) = migrate(&[(".eslintrc.json", &format!(r#"{{ "rules": {{ {rules} }} }}"#))]);
    for (rule, options) in options {
        expect(&project, &[("a.ts", rule, &format!("warn {options}"))]);
    }
}

#[test]
fn an_ignore_file_is_read_whatever_its_line_ends() {
    for end in ["\r\n", "\r"] {
        let ignored = "# Generated.\n*.gen.ts\nold\n".replace('\n', end);
        let eslint = r#"{ "rules": { "playwright/no-eval": "off" } }"#;
        let (project, _) = migrate(&[(".eslintrc.json", eslint), (".eslintignore", &ignored)]);
        expect(
            &project,
            &[("a.gen.ts", "no-nth", "ignored"), ("old/a.ts", "no-nth", "ignored"), ("a.ts", "no-nth", "error")],
        );
    }
}
