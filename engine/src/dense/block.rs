//! A rectangle of cells, rearranged so that a cell's neighbours are the same bit of other vectors.
//!
//! The rectangle is cut into horizontal *bands* of equal height, eight for each piece of a vector,
//! and into vertical *groups* of 128 cells. Vector `(group, column, row)` holds, in bit `i` of
//! byte `b` of piece `p`, the cell at
//!
//! ```text
//! x = 128·group + 8·b + column        y = (i·PIECES + p)·band_height + row
//! ```
//!
//! Getting there is a transposition of 8×8 bits. After it, stepping needs no shifts except past
//! column 7, where the neighbour is the next byte, and past a band's last row.
//!
//! Each generation moves the contents one cell up and left and spoils the last two rows and
//! columns. So a rectangle that was read with a margin of k cells on every side holds, after k
//! generations, exactly its inner part, at the top left. A block that goes exactly once round a
//! torus needs no margin in that direction: its last rows or columns see the first ones.

use std::cell::Cell;

use super::kernel::{Kernel, Strip};
use crate::bits::Corner;
use crate::simd::{Piece, Vector};

pub(super) const GROUP_WIDTH: usize = 128;
const STRIPS_PER_GROUP: usize = 4;
/// How many generations cross a block together. That many groups must fit in the cache.
const WAVE: usize = 4;

/// The dimensions of a block, rounded up from those of the rectangle in it.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    groups: usize,
    bands: usize,
    band_height: usize,
}

impl Shape {
    pub fn new(width: usize, height: usize, pieces_per_vector: usize) -> Self {
        let bands = 8 * pieces_per_vector;
        let band_height = height.div_ceil(bands).next_multiple_of(2);
        Self { groups: width.div_ceil(GROUP_WIDTH), bands, band_height }
    }

    /// For each direction, whether a block can go exactly once round a torus with these sides.
    pub fn fits_round(sides: [Option<i64>; 2], pieces_per_vector: usize) -> [bool; 2] {
        let units = [GROUP_WIDTH, 2 * 8 * pieces_per_vector];
        [0, 1].map(|axis| sides[axis].is_some_and(|side| side % units[axis] as i64 == 0))
    }

    /// With one more at the bottom, for the first rows of the next band.
    fn squares_per_strip(self) -> usize {
        self.band_height / 2 + 1
    }

    fn plain_pieces(self) -> usize {
        self.bands * self.band_height * self.groups
    }

    /// The size of the strips that hold cells, and so the work of one generation.
    pub fn work(self) -> usize {
        self.groups * STRIPS_PER_GROUP * self.strip_bytes()
    }

    fn strip_bytes(self) -> usize {
        self.squares_per_strip() * 4 * (self.bands / 8 * size_of::<Piece>())
    }

    /// With the spare and the seams.
    fn all_strip_bytes(self) -> usize {
        self.work() + (1 + WAVE) * self.strip_bytes()
    }

    pub fn scratch_bytes(self) -> usize {
        self.all_strip_bytes() + self.plain_pieces() * size_of::<Piece>()
    }
}

/// Memory that one thread uses for block after block.
#[derive(Default)]
pub(super) struct Scratch {
    strips: Vec<CacheLine>,
    plain: Vec<Piece>,
}

impl Scratch {
    /// For work that needs no block.
    pub fn words(&mut self, len: usize) -> &mut [u64] {
        &mut bytemuck::cast_slice_mut(at_least(&mut self.strips, len.div_ceil(8)))[..len]
    }
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u64; 8]);

pub(super) struct Block<'a, V> {
    shape: Shape,
    /// Left to right: columns 0 and 1 of the first group, then 2 and 3, and so on.
    strips: Vec<&'a Strip<V>>,
    spare: &'a Strip<V>,
    /// If it goes round: the first strip as it was before each generation of a wave.
    seams: Option<[&'a Strip<V>; WAVE]>,
    /// The cells as ordinary rows, on their way in or out.
    plain: &'a mut [Piece],
}

impl<'a, V: Vector> Block<'a, V> {
    /// A block of at least this size, holding whatever was left in `scratch`. If it `goes_round`,
    /// its right edge is joined to its left. Its bottom is always joined to its top.
    #[inline(always)]
    pub fn new(width: usize, height: usize, goes_round: bool, scratch: &'a mut Scratch) -> Self {
        let shape = Shape::new(width, height, V::PIECES);
        let memory =
            at_least(&mut scratch.strips, shape.all_strip_bytes() / size_of::<CacheLine>());
        let vectors = Cell::from_mut(bytemuck::cast_slice_mut(memory)).as_slice_of_cells();
        let mut strips =
            vectors.as_chunks().0.as_chunks().0.chunks_exact(shape.squares_per_strip());
        let mut take = || strips.next().expect("the shape has room for it");
        let (spare, seams) = (take(), std::array::from_fn(|_| take()));
        let plain = at_least(&mut scratch.plain, shape.plain_pieces());
        Self { shape, strips: strips.collect(), spare, seams: goes_round.then_some(seams), plain }
    }

    /// Where the cells go before [`Block::transpose_in`].
    pub fn input(&mut self) -> Corner<&mut [u64]> {
        Corner { words: self.plain.as_flattened_mut(), stride: 2 * self.shape.groups, x: 0 }
    }

    /// Where the cells are after [`Block::transpose_out`].
    pub fn output(&self) -> Corner<&[u64]> {
        Corner { words: self.plain.as_flattened(), stride: 2 * self.shape.groups, x: 0 }
    }

    #[inline(always)]
    pub fn transpose_in(&mut self) {
        let Shape { groups, band_height, .. } = self.shape;
        let band = band_height * groups;
        for (group, strips) in self.strips.as_chunks().0.iter().enumerate() {
            let [s0, s1, s2, s3] = rows_of(strips, band_height);
            for row in 0..band_height {
                let plain = &self.plain[row * groups + group..];
                let mut vectors = [V::splat(0); 8];
                for bit in 0..8 {
                    vectors[bit] = V::load(&plain[bit * V::PIECES * band..], band);
                }
                let vectors = transpose(vectors);
                let cells = [&s0[row], &s1[row], &s2[row], &s3[row]];
                for column in 0..8 {
                    cells[column / 2][column % 2].set(vectors[column]);
                }
            }
        }
    }

    #[inline(always)]
    pub fn transpose_out(&mut self) {
        let Shape { groups, band_height, .. } = self.shape;
        let band = band_height * groups;
        for (group, strips) in self.strips.as_chunks().0.iter().enumerate() {
            let [s0, s1, s2, s3] = rows_of(strips, band_height);
            for row in 0..band_height {
                let cells = [&s0[row], &s1[row], &s2[row], &s3[row]];
                let mut vectors = [V::splat(0); 8];
                for column in 0..8 {
                    vectors[column] = cells[column / 2][column % 2].get();
                }
                let vectors = transpose(vectors);
                let plain = &mut self.plain[row * groups + group..];
                for bit in 0..8 {
                    vectors[bit].store(&mut plain[bit * V::PIECES * band..], band);
                }
            }
        }
    }

    /// Advances in place. A group needs only itself and the next, so several generations can follow
    /// each other across the block, one group apart, while those groups are in the cache.
    #[inline(always)]
    pub fn advance(&mut self, mut kernel: impl Kernel<V>, generations: usize) {
        for strip in &self.strips {
            fill_last_square(strip);
        }
        for done in (0..generations).step_by(WAVE) {
            let wave = WAVE.min(generations - done);
            for front in 0..self.shape.groups + wave - 1 {
                for group in
                    (front.saturating_sub(wave - 1)..self.shape.groups.min(front + 1)).rev()
                {
                    self.step_group(&mut kernel, done + front - group, group);
                }
            }
        }
    }

    #[inline(always)]
    fn step_group(&mut self, kernel: &mut impl Kernel<V>, generation: usize, group: usize) {
        let (start, end) = (group * STRIPS_PER_GROUP, (group + 1) * STRIPS_PER_GROUP);
        let len = self.spare.len();

        // The last strip needs the first and is needed by the third, so it goes to the spare.
        let (first, last) = (&self.strips[start][..len], &self.strips[end - 1][..len]);
        let seam = self.seams.as_ref().map(|seams| seams[generation % WAVE]);
        if let Some(seam) = seam.filter(|_| group == 0) {
            let cells = seam.as_flattened().as_flattened().iter();
            cells
                .zip(first.as_flattened().as_flattened())
                .for_each(|(to, from)| to.set(from.get()));
        }
        let next_group = &self.strips.get(end).copied().or(seam).unwrap_or(first)[..len];
        kernel.step(
            generation,
            last,
            #[inline(always)]
            |square, row, column| {
                let next = next_group[square][row][column].get();
                first[square][row][column].get().slide_bytes::<1>(next)
            },
            self.spare,
        );
        fill_last_square(self.spare);

        for index in start..end - 1 {
            let (left, right) = (&self.strips[index][..len], &self.strips[index + 1][..len]);
            kernel.step(
                generation,
                left,
                |square, row, column| right[square][row][column].get(),
                left,
            );
            fill_last_square(left);
        }
        std::mem::swap(&mut self.strips[end - 1], &mut self.spare);
    }
}

/// The first `rows` rows of each strip of a group.
#[inline(always)]
fn rows_of<'a, V>([a, b, c, d]: &[&'a Strip<V>; 4], rows: usize) -> [&'a [[Cell<V>; 2]]; 4] {
    let rows_of = |strip: &'a Strip<V>| &strip.as_flattened()[..rows];
    [rows_of(a), rows_of(b), rows_of(c), rows_of(d)]
}

/// Copies each band's first two rows to below the band above, and the top band's to the bottom.
#[inline(always)]
fn fill_last_square<V: Vector>(strip: &Strip<V>) {
    let (first, last) = (strip[0].as_flattened(), strip[strip.len() - 1].as_flattened());
    for i in 0..4 {
        let vector = first[i].get();
        let (down, up) = (vector.shift_down(1), vector.shift_up(7));
        let top_bits = V::splat(u64::from_le_bytes([0x80; 8]));
        last[i].set(vector.slide_pieces(down.and_not(top_bits) | (up & top_bits)));
    }
}

/// In every byte, exchanges bit `i` of vector `j` with bit `j` of vector `i`.
#[inline(always)]
fn transpose<V: Vector>([a, b, c, d, e, f, g, h]: [V; 8]) -> [V; 8] {
    let ([a, b], [c, d]) = (swap_bits(a, b, 1, 0x55), swap_bits(c, d, 1, 0x55));
    let ([e, f], [g, h]) = (swap_bits(e, f, 1, 0x55), swap_bits(g, h, 1, 0x55));
    let ([a, c], [b, d]) = (swap_bits(a, c, 2, 0x33), swap_bits(b, d, 2, 0x33));
    let ([e, g], [f, h]) = (swap_bits(e, g, 2, 0x33), swap_bits(f, h, 2, 0x33));
    let ([a, e], [b, f]) = (swap_bits(a, e, 4, 0x0F), swap_bits(b, f, 4, 0x0F));
    let ([c, g], [d, h]) = (swap_bits(c, g, 4, 0x0F), swap_bits(d, h, 4, 0x0F));
    [a, b, c, d, e, f, g, h]
}

/// In every byte, exchanges the bits `mask` of `b` with the bits `mask << distance` of `a`.
#[inline(always)]
fn swap_bits<V: Vector>(a: V, b: V, distance: i32, mask: u8) -> [V; 2] {
    let differences = (a.shift_down(distance) ^ b) & V::splat(u64::from_le_bytes([mask; 8]));
    [a ^ differences.shift_up(distance), b ^ differences]
}

fn at_least<T: bytemuck::Pod>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    if buffer.len() < len {
        // The rest takes no memory until a wider margin needs it.
        *buffer = bytemuck::zeroed_vec(len + len / 8);
    }
    &mut buffer[..len]
}
