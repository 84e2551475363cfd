//! A picture that a world draws into.

use warplife_engine::raster::Viewport;

/// The pixels of a viewport.
#[derive(Clone, Debug)]
pub struct Frame {
    viewport: Viewport,
    pixels: Vec<[u8; 4]>,
}

impl Frame {
    /// A frame that is yet to be drawn.
    pub fn new(viewport: Viewport) -> Self {
        let pixels = vec![[0; 4]; viewport.width() as usize * viewport.height() as usize];
        Self { viewport, pixels }
    }

    /// Makes it a frame of another viewport that is yet to be drawn, in the same memory if it can.
    pub fn reuse(&mut self, viewport: Viewport) {
        self.pixels.resize(viewport.width() as usize * viewport.height() as usize, [0; 4]);
        self.viewport = viewport;
    }

    /// What the frame shows.
    pub fn viewport(&self) -> &Viewport {
        &self.viewport
    }

    /// Red, green, blue and alpha, row by row.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// As [`Frame::pixels`], for drawing.
    pub fn pixels_mut(&mut self) -> &mut [[u8; 4]] {
        &mut self.pixels
    }
}
