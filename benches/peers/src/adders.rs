//! The textbook stepper: 64 cells in a word, and full adders.

use std::io::{BufRead, Result};
use std::time::Instant;

/// Steps a square torus that is given as a `.cells` file. Returns the seconds and the population.
pub fn run(cells: impl BufRead, side: usize, generations: u64) -> Result<(f64, u64)> {
    let mut rows = vec![vec![0u64; side / 64]; side];
    let lines = cells.lines().filter(|line| !line.as_ref().is_ok_and(|it| it.starts_with('!')));
    for (row, line) in rows.iter_mut().zip(lines) {
        line?.match_indices('O').for_each(|(x, _)| row[x / 64] |= 1 << (x % 64));
    }
    let (mut next, start) = (rows.clone(), Instant::now());
    for _ in 0..generations {
        for (y, out) in next.iter_mut().enumerate() {
            step_row([&rows[(y + side - 1) % side], &rows[y], &rows[(y + 1) % side]], out);
        }
        std::mem::swap(&mut rows, &mut next);
    }
    let seconds = start.elapsed().as_secs_f64();
    Ok((seconds, rows.iter().flatten().map(|word| u64::from(word.count_ones())).sum()))
}

fn step_row([above, own, below]: [&[u64]; 3], out: &mut [u64]) {
    let last = out.len() - 1;
    for (i, out) in out.iter_mut().enumerate() {
        let (before, after) =
            (if i == 0 { last } else { i - 1 }, if i == last { 0 } else { i + 1 });
        let west = |row: &[u64]| row[i] << 1 | row[before] >> 63;
        let east = |row: &[u64]| row[i] >> 1 | row[after] << 63;
        let top = add(west(above), above[i], east(above));
        let middle = add(west(own), 0, east(own));
        let bottom = add(west(below), below[i], east(below));
        let (ones, carry) = add(top.0, middle.0, bottom.0);
        let (twos, fours) = add(top.1, middle.1, bottom.1);
        *out = (ones | own[i]) & (twos ^ carry) & !fours;
    }
}

fn add(a: u64, b: u64, c: u64) -> (u64, u64) {
    (a ^ b ^ c, a & b | c & (a ^ b))
}
