//! Lines two sequences up.

use std::ops::Range;

/// Longer sequences than make this many pairs are not aligned.
pub const MAX_PAIRS: usize = 10_000;

/// The pairs, in order, that weigh most together. A weight of zero makes no pair.
pub fn align(rows: usize, columns: usize, weight: impl Fn(usize, usize) -> u8) -> Vec<(usize, usize)> {
    let at = |row: usize, column: usize| row * (columns + 1) + column;
    let mut best = vec![(0_u32, false); at(rows, columns) + 1];
    for (row, column) in (0..rows).rev().flat_map(|row| (0..columns).rev().map(move |column| (row, column))) {
        let skipped = best[at(row + 1, column)].0.max(best[at(row, column + 1)].0);
        let own = u32::from(weight(row, column));
        let paired = best[at(row + 1, column + 1)].0 + own;
        best[at(row, column)] = if own > 0 && paired >= skipped { (paired, true) } else { (skipped, false) };
    }
    let (mut pairs, mut row, mut column) = (Vec::new(), 0, 0);
    while row < rows && column < columns {
        if best[at(row, column)].1 {
            pairs.push((row, column));
            (row, column) = (row + 1, column + 1);
        } else if best[at(row + 1, column)].0 >= best[at(row, column + 1)].0 {
            row += 1;
        } else {
            column += 1;
        }
    }
    pairs
}

/// What lies before, between and after the pairs.
pub fn gaps(rows: usize, columns: usize, pairs: &[(usize, usize)]) -> Vec<(Range<usize>, Range<usize>)> {
    let starts = [(0, 0)].into_iter().chain(pairs.iter().map(|it| (it.0 + 1, it.1 + 1)));
    let ends = pairs.iter().copied().chain([(rows, columns)]);
    starts.zip(ends).map(|(start, end)| (start.0..end.0, start.1..end.1)).collect()
}
