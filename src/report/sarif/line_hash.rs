//! `primaryLocationLineHash`, the one fingerprint by which GitHub follows an alert from commit to commit.
//!
//! GitHub's upload action warns about every value that differs from its own, so this is the same function: a
//! polynomial in 37 over the 100 UTF-16 units from the line's start, without blanks and with `\n` for each line end.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::baseline::share_a_file;
use crate::finding::Finding;
use crate::source::Source;

const WINDOW: usize = 100;
const END_OF_FILE: u16 = 0xffff;

/// The fingerprint of each finding. The findings are sorted by path.
pub fn of(findings: &[&Finding]) -> Vec<String> {
    let of_file = |findings: &[&Finding]| {
        let lines = hashes(&findings[0].place.source);
        let of_line = findings.iter().map(|finding| lines[finding.place.start().line as usize - 1]);
        of_line.map(|(hash, occurrence)| format!("{hash:x}:{occurrence}")).collect::<Vec<_>>()
    };
    findings.par_chunk_by(|left, right| share_a_file(left, right)).flat_map_iter(of_file).collect()
}

/// For each line: its hash, and how many lines up to it have that hash.
fn hashes(source: &Source) -> Vec<(u64, u32)> {
    let text = source.text().replace("\r\n", "\n").replace('\r', "\n");
    let mark = source.byte_order_mark().map(|_| 0xfeff);
    let content = text.encode_utf16().filter(|&unit| unit != u16::from(b' ') && unit != u16::from(b'\t'));
    let units: Vec<_> = mark.into_iter().chain(content).chain([END_OF_FILE]).chain([0; WINDOW]).collect();

    let line_ends = units.iter().enumerate().filter(|&(_, &unit)| unit == u16::from(b'\n'));
    let mut seen = FxHashMap::default();
    let hash_at = |start: usize| {
        let window = units[start..start + WINDOW].iter();
        let hash = window.fold(0_u64, |hash, &unit| hash.wrapping_mul(37).wrapping_add(unit.into()));
        (hash, *seen.entry(hash).and_modify(|count| *count += 1).or_insert(1))
    };
    std::iter::once(0).chain(line_ends.map(|(at, _)| at + 1)).map(hash_at).collect()
}
