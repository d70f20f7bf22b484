//! The shortcut leans on how swc's lexer works inside, so any text must give the facts that swc alone gives.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use crate::facts::is_source;
use crate::facts::parse::{lexer, lower, parse};
use crate::source::{Disk, EntryKind, Files, Source};

const SAMPLES: [&str; 12] = [
    "#!/usr/bin/env node\r\nconst café = cafe, caf = caf\\u00e9; a\n++b\nreturn\r1",
    "const a = /'[/]\"/g.test('/') / 2 / b; c = `x${{ d: `y${'}'}` }.d}z` // it's\n/* ( */ .5.toFixed()",
    "f('', '\\\n', 'a\\'b', \"it's\", ['long enough to be kept apart'], { 'a long quoted key': 'é😀' }, x = '\\r')",
    "function f(a = 1) { 'use strict' }",
    "class A { 'constructor'() {} constructor() {} from\n'a long quoted key'() {} #b = this.#b?.c }",
    "let a: Map<string, Array<'x'>>= new Map<A, B<C>>(/* d */); b = c >> d >= e; f<G>(h); i < j > k",
    "const f = async <T,>(a: T /* b */, { c }: D = {}): Promise<T> => (e) ? (f): g => h : i",
    "const a = <b-c data-d='&amp;' class=\"e\" f:g={h} {...i}>it's {j} // k <l.m/></b-c>",
    "import a, { 'b c' as d } from 'e'; export { d as 'a long quoted name' }; enum F { 'a long member' = 'G' }",
    "Object.defineProperty(exports, 'a long exported name', { get() { return require('./a') } })",
    "var await = 1, \\u0069f = l\\u0065t; outer: for (;;) { break outer; continue elsewhere }",
    "for (const a of /b/.exec(`${c}`)) type: d; type E = { [f(g)]: 'h' }; <!-- i\n--> j",
];

const INSERTS: [&str; 16] =
    ["'", "\"", "`", "/", "\\", "\n", "\r", "é", "<", ">", "=", "(", "}", ".", "/*", "\u{2028}"];

fn assert_agrees(path: &Path, text: &str) {
    let (source, comments) = (Source::decode(path.to_owned(), text.as_bytes()), Default::default());
    // A few of swc's debug assertions fail on code that is cut short.
    let alone = AssertUnwindSafe(|| lower(&source, lexer(&source, &comments), &comments));
    let Ok(theirs) = catch_unwind(alone) else { return };
    let ours = parse(&source);
    assert_eq!(ours.as_ref().err(), theirs.as_ref().err(), "{path:?}: {text}");
    assert!(ours == theirs, "{path:?}: {text}");
}

#[test]
fn fixtures_are_read_as_swc_reads_them() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures");
    let paths = Disk.walk(&folder, &|path, kind| kind == EntryKind::Folder || is_source(path)).unwrap();
    assert!(paths.len() > 100);
    paths.iter().for_each(|path| assert_agrees(path, Disk.source(path).unwrap().text()));
}

#[test]
fn so_is_awkward_and_damaged_code() {
    let damage = |name: &Path, sample: &str| {
        assert_agrees(name, sample);
        for (at, character) in sample.char_indices() {
            let (before, after) = sample.split_at(at);
            assert_agrees(name, before);
            assert_agrees(name, &[before, &after[character.len_utf8()..]].concat());
            INSERTS.iter().for_each(|insert| assert_agrees(name, &[before, insert, after].concat()));
        }
    };
    // With this much stack, no parse has to map one of its own.
    stacker::grow(64 << 20, || {
        for name in ["a.js", "a.ts", "a.tsx"] {
            SAMPLES.iter().for_each(|sample| damage(Path::new(name), sample));
        }
    });
}
