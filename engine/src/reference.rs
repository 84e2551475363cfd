//! The plain stepper that every fast path is tested against. Slow, and checkable by eye.

use crate::Rule;

/// The next generation of a torus, given as rows of equal length.
///
/// ```
/// use warplife_engine::{Rule, reference};
///
/// let blinker = [[0, 0, 0, 0, 0], [0, 1, 1, 1, 0], [0, 0, 0, 0, 0], [0, 0, 0, 0, 0]];
/// let rows: Vec<Vec<bool>> = blinker.map(|row| row.map(|cell| cell == 1).to_vec()).to_vec();
/// let next = reference::step_torus(&rows, &Rule::LIFE);
/// assert!(next[0][2] && next[1][2] && next[2][2] && !next[1][1]);
/// assert_eq!(reference::step_torus(&next, &Rule::LIFE), rows);
/// ```
pub fn step_torus(rows: &[Vec<bool>], rule: &Rule) -> Vec<Vec<bool>> {
    let height = rows.len();
    let mut next = rows.to_vec();
    for y in 0..height {
        let width = rows[y].len();
        let (above, below) = (&rows[(y + height - 1) % height], &rows[(y + 1) % height]);
        for x in 0..width {
            let (left, right) = ((x + width - 1) % width, (x + 1) % width);
            #[rustfmt::skip]
            let neighbours = [
                above[left],   above[x], above[right],
                rows[y][left],           rows[y][right],
                below[left],   below[x], below[right],
            ];
            let live_neighbours = neighbours.into_iter().filter(|&alive| alive).count();
            next[y][x] = rule.next(rows[y][x], live_neighbours);
        }
    }
    next
}
