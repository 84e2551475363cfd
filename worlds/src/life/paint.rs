//! Life's colours.

use std::sync::LazyLock;

use warplife_engine::Universe;
use warplife_engine::raster::{Scale, Viewport};

use crate::{Frame, Result};

const DEAD: [u8; 4] = [0x10, 0x14, 0x1C, 0xFF];
const ALIVE: [u8; 4] = [0xB8, 0xF0, 0xFF, 0xFF];

/// How bright a pixel is if just one of its cells is alive, so that a lone glider stays visible.
const FAINTEST: f32 = 0.3;

/// The colour for each coverage. The square root spreads out the low densities that Life settles to.
static COLOURS: LazyLock<[[u8; 4]; 256]> = LazyLock::new(|| {
    std::array::from_fn(|coverage| {
        let share = coverage as f32 / 255.0;
        let light = if coverage == 0 { 0.0 } else { FAINTEST + (1.0 - FAINTEST) * share.sqrt() };
        std::array::from_fn(|i| DEAD[i] + (f32::from(ALIVE[i] - DEAD[i]) * light).round() as u8)
    })
});

pub(super) fn paint(universe: &Universe, frame: &mut Frame) -> Result<()> {
    let (viewport, colours) = (frame.viewport().clone(), &*COLOURS);
    let (times, width) = (viewport.scale().pixels_per_cell() as usize, viewport.width() as usize);
    if times == 1 {
        for (pixel, coverage) in frame.pixels_mut().iter_mut().zip(universe.coverage(&viewport)?) {
            *pixel = colours[usize::from(coverage)];
        }
        return Ok(());
    }
    // Each cell is looked up once, however large it is drawn.
    let cells = universe.coverage(&Viewport::new(viewport.region().clone(), Scale::ONE)?)?;
    for (rows, cells) in
        frame.pixels_mut().chunks_mut(width * times).zip(cells.chunks(width / times))
    {
        let (first, others) = rows.split_at_mut(width);
        for (pixels, &coverage) in first.chunks_exact_mut(times).zip(cells) {
            pixels.fill(colours[usize::from(coverage)]);
        }
        others.chunks_exact_mut(width).for_each(|row| row.copy_from_slice(first));
    }
    Ok(())
}
