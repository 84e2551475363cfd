//! Life's colours.

use warplife_engine::raster::Scale;

const DEAD: [u8; 4] = [0x10, 0x14, 0x1C, 0xFF];
const ALIVE: [u8; 4] = [0xB8, 0xF0, 0xFF, 0xFF];

/// The colour for each coverage. The square root spreads out the low densities that Life settles to.
pub(super) fn colours(scale: Scale) -> [[u8; 4]; 256] {
    // A pixel with one live cell stays visible, and the farther away, the more that is all there is.
    let faintest = (0.1 + 0.05 * scale.halvings() as f32).clamp(0.3, 0.85);
    std::array::from_fn(|coverage| {
        let share = coverage as f32 / 255.0;
        let light = if coverage == 0 { 0.0 } else { faintest + (1.0 - faintest) * share.sqrt() };
        std::array::from_fn(|i| DEAD[i] + (f32::from(ALIVE[i] - DEAD[i]) * light).round() as u8)
    })
}
