//! From a world's frames to the pixels of the view.

use std::ops::Range;

use num_traits::{Euclid, ToPrimitive, Zero};
use warplife_engine::BigInt;
use warplife_worlds::{Frame, Result, World};

use crate::camera::{Axis, Camera, PARTS_PER_CELL, Space, parts_per_pixel};

pub(crate) type Colour = [u8; 4];

/// Where nothing has been drawn yet.
pub(crate) const BACKGROUND: Colour = [0x10, 0x14, 0x1C, 0xFF];
pub(crate) const GRID: Colour = [0x20, 0x27, 0x34, 0xFF];
const SEAM: Colour = [0xE8, 0xA8, 0x58, 0xFF];
const DIM: Colour = [0x07, 0x09, 0x0D, 0xFF];
const SMALLEST_CELL_IN_A_GRID: u32 = 8;

/// What a camera saw. It can be shown through any other camera, until a new one is drawn.
#[derive(Default)]
pub struct Picture {
    space: Option<Space>,
    frames: Vec<Frame>,
}

/// A stretch of the view that shows a stretch of a frame, pixel for pixel.
struct Run {
    in_view: usize,
    in_frame: usize,
    len: usize,
}

impl Picture {
    /// Has the world draw what the camera sees, in this picture's memory.
    pub fn draw(&mut self, world: &dyn World, camera: &Camera) -> Result<()> {
        let mut old = std::mem::take(&mut self.frames).into_iter();
        for viewport in camera.viewports() {
            let mut frame = old.next().unwrap_or_else(|| Frame::new(viewport.clone()));
            frame.reuse(viewport);
            world.draw(&mut frame)?;
            self.frames.push(frame);
        }
        self.space = Some(camera.space.clone());
        Ok(())
    }

    /// Paints the camera's view at the start of `pixels`, whose rows are `stride` long.
    pub fn show(&self, camera: &Camera, pixels: &mut [Colour], stride: usize) {
        let positions = camera.axes.each_ref().map(|axis| axis.positions(camera.zoom()));
        let [across, down] = [0, 1].map(|i| Marks::along(camera, &camera.axes[i], &positions[i]));
        let frames = self.frames.iter().filter(|_| self.space.as_ref() == Some(&camera.space));
        let parts: Vec<_> = frames.map(|frame| Part::of(frame, camera, &positions)).collect();

        // Row by row, so that each is finished while it is in the cache.
        for (y, row) in pixels.chunks_mut(stride).take(positions[1].len()).enumerate() {
            let row = &mut row[..positions[0].len()];
            let seen = || parts.iter().filter_map(|part| Some((part, part.rows[y]?)));
            if seen().flat_map(|(part, _)| &part.runs).map(|run| run.len).sum::<usize>() < row.len()
            {
                row.fill(BACKGROUND);
            }
            seen().for_each(|(part, line)| part.copy_line(line, row));
            mark(row, &across, &down, y);
        }
    }
}

/// Where one frame goes in the view.
struct Part<'a> {
    frame: &'a Frame,
    runs: Vec<Run>,
    /// For each row of the view, the frame's.
    rows: Vec<Option<usize>>,
}

impl<'a> Part<'a> {
    fn of(frame: &'a Frame, camera: &Camera, positions: &[Vec<BigInt>; 2]) -> Self {
        let (viewport, parts) = (frame.viewport(), parts_per_pixel(frame.viewport().scale()));
        let pixels = |i: usize, first_cell: &BigInt, len: u32| -> Vec<Option<usize>> {
            let start = camera.axes[i].position_of(first_cell);
            let end = &start + &parts * len;
            let pixel = |at: &BigInt| {
                (start <= *at && *at < end).then(|| ((at - &start) / &parts).to_usize())?
            };
            positions[i].iter().map(pixel).collect()
        };
        let mut runs = Vec::<Run>::new();
        for (in_view, in_frame) in
            pixels(0, &viewport.region().left, viewport.width()).into_iter().enumerate()
        {
            match (runs.last_mut(), in_frame) {
                (Some(run), Some(at))
                    if (run.in_view + run.len, run.in_frame + run.len) == (in_view, at) =>
                {
                    run.len += 1
                }
                (_, Some(in_frame)) => runs.push(Run { in_view, in_frame, len: 1 }),
                (_, None) => {}
            }
        }
        Self { frame, runs, rows: pixels(1, &viewport.region().top, viewport.height()) }
    }

    fn copy_line(&self, line: usize, row: &mut [Colour]) {
        for &Run { in_view, in_frame, len } in &self.runs {
            self.frame.read(in_frame, line, &mut row[in_view..][..len]);
        }
    }
}

/// The pixels along one side of the view that are marked.
struct Marks {
    grid: Vec<usize>,
    seams: Vec<usize>,
    /// The grid itself. Its copies, or the void past its edges, are dimmed.
    bright: Range<usize>,
}

impl Marks {
    fn along(camera: &Camera, axis: &Axis, positions: &[BigInt]) -> Self {
        let those = |is_marked: &dyn Fn(&BigInt) -> bool| {
            (0..positions.len()).filter(|&i| is_marked(&positions[i])).collect()
        };
        let has_grid = camera.space.has_grid_lines
            && camera.zoom().scale().pixels_per_cell() >= SMALLEST_CELL_IN_A_GRID;
        let grid = those(&|at| has_grid && at.rem_euclid(&PARTS_PER_CELL.into()).is_zero());
        if let Some(side) = axis.side.filter(|_| axis.period.is_none()) {
            // An edge that does not wrap is drawn just outside, where it hides no cell.
            let [start, end] = [0, side].map(|cell| {
                let edge = BigInt::from(cell) * PARTS_PER_CELL;
                positions.partition_point(|at| *at < edge)
            });
            let is_seen = |pixel: &usize| (1..positions.len()).contains(pixel);
            let before = Some(start).filter(is_seen).map(|start| start - 1);
            let after = Some(end).filter(is_seen);
            let bright = before.unwrap_or(start)..after.map_or(end, |end| end + 1);
            return Self { grid, seams: before.into_iter().chain(after).collect(), bright };
        }
        let lap = axis.lap(camera.zoom()).and_then(|lap| lap.to_usize());
        let bright = lap.unwrap_or(usize::MAX).min(positions.len());
        let start = positions.len() / 2 - bright / 2;
        // Seams that are close together would hide the cells.
        let has_seams = axis.period.is_some() && lap.is_none_or(|lap| lap >= 16);
        Self { grid, seams: those(&|at| has_seams && at.is_zero()), bright: start..start + bright }
    }
}

fn mark(row: &mut [Colour], across: &Marks, down: &Marks, y: usize) {
    if down.grid.binary_search(&y).is_ok() {
        row.fill(GRID);
    }
    across.grid.iter().for_each(|&x| row[x] = GRID);
    if down.seams.binary_search(&y).is_ok() {
        tint(row, SEAM, 1);
    }
    across.seams.iter().for_each(|&x| tint(&mut row[x..=x], SEAM, 1));

    let bright = if down.bright.contains(&y) { across.bright.clone() } else { 0..0 };
    tint(&mut row[..bright.start], DIM, 3);
    tint(&mut row[bright.end..], DIM, 3);
}

/// Mixes in so many quarters of a colour.
#[inline(always)]
fn tint(pixels: &mut [Colour], colour: Colour, quarters: u32) {
    let quarter = |colour: Colour| u32::from_ne_bytes(colour) >> 2 & 0x3F3F_3F3F;
    let added = quarter(colour) * quarters + u32::from_ne_bytes([0, 0, 0, 3]);
    for pixel in pixels {
        *pixel = (quarter(*pixel) * (4 - quarters) + added).to_ne_bytes();
    }
}
