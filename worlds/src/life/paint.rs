//! Life's colours.

use warplife_engine::Universe;
use warplife_engine::raster::{Scale, Viewport};

use crate::{Frame, Result};

const DEAD: [u8; 4] = [0x10, 0x14, 0x1C, 0xFF];
const ALIVE: [u8; 4] = [0xB8, 0xF0, 0xFF, 0xFF];

/// The colour for each coverage. The square root spreads out the low densities that Life settles to.
fn colours(scale: Scale) -> [[u8; 4]; 256] {
    // A pixel with one live cell stays visible, and the farther away, the more that is all there is.
    let faintest = (0.1 + 0.05 * scale.halvings() as f32).clamp(0.3, 0.85);
    std::array::from_fn(|coverage| {
        let share = coverage as f32 / 255.0;
        let light = if coverage == 0 { 0.0 } else { faintest + (1.0 - faintest) * share.sqrt() };
        std::array::from_fn(|i| DEAD[i] + (f32::from(ALIVE[i] - DEAD[i]) * light).round() as u8)
    })
}

pub(super) fn paint(universe: &Universe, frame: &mut Frame) -> Result<()> {
    let (viewport, colours) = (frame.viewport().clone(), colours(frame.viewport().scale()));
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
