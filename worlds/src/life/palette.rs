//! Life's colours.

const DEAD: [u8; 4] = [0x10, 0x14, 0x1C, 0xFF];
const ALIVE: [u8; 4] = [0xB8, 0xF0, 0xFF, 0xFF];

/// How bright a pixel is if just one of its cells is alive, so that a lone glider stays visible.
const FAINTEST: f32 = 0.2;

/// The colour for each coverage. The square root spreads out the low densities that Life settles to.
pub(super) fn by_coverage() -> [[u8; 4]; 256] {
    std::array::from_fn(|coverage| {
        let share = coverage as f32 / 255.0;
        let light = if coverage == 0 { 0.0 } else { FAINTEST + (1.0 - FAINTEST) * share.sqrt() };
        std::array::from_fn(|i| DEAD[i] + (f32::from(ALIVE[i] - DEAD[i]) * light).round() as u8)
    })
}
