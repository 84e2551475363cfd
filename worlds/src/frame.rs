//! A picture that a world draws into.

use warplife_engine::raster::Viewport;

use crate::palette::Palette;

/// The pixels of a viewport, row by row. A colour is red, green, blue and alpha.
#[derive(Clone, Debug)]
pub struct Frame {
    viewport: Viewport,
    colours: Vec<[u8; 4]>,
    /// If there is this, it counts instead of `colours`.
    indexed: Option<(Vec<u8>, Box<Palette>)>,
}

impl Frame {
    /// A frame that is yet to be drawn.
    pub fn new(viewport: Viewport) -> Self {
        Self { viewport, colours: Vec::new(), indexed: None }
    }

    /// Makes it a frame of another viewport that is yet to be drawn, in the same memory if it can.
    pub fn reuse(&mut self, viewport: Viewport) {
        (self.viewport, self.indexed) = (viewport, None);
    }

    /// What the frame shows.
    pub fn viewport(&self) -> &Viewport {
        &self.viewport
    }

    /// For drawing in any colours.
    pub fn pixels_mut(&mut self) -> &mut [[u8; 4]] {
        self.indexed = None;
        self.colours.resize(self.len(), [0; 4]);
        &mut self.colours
    }

    /// For drawing in up to 256 colours. This leaves the colouring to whoever shows the frame, and
    /// so costs a running world less.
    pub fn set_indexed(&mut self, mut indices: Vec<u8>, palette: [[u8; 4]; 256]) {
        indices.resize(self.len(), 0);
        self.indexed = Some((indices, Box::new(palette)));
    }

    /// Fills `colours` with the pixels from `(x, y)` on, which must have been drawn.
    #[inline]
    pub fn read(&self, x: usize, y: usize, colours: &mut [[u8; 4]]) {
        let start = y * self.viewport.width() as usize + x;
        let Some((indices, palette)) = &self.indexed else {
            return colours.copy_from_slice(&self.colours[start..][..colours.len()]);
        };
        let indices = &indices[start..][..colours.len()];
        for (colour, &index) in colours.iter_mut().zip(indices) {
            *colour = palette[usize::from(index)];
        }
    }

    pub(crate) fn indexed(&self) -> Option<(&[u8], &Palette)> {
        self.indexed.as_ref().map(|(indices, palette)| (&indices[..], &**palette))
    }

    fn len(&self) -> usize {
        self.viewport.width() as usize * self.viewport.height() as usize
    }
}

/// What some colours of a picture mean.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Swatch {
    /// A word or a few.
    pub meaning: &'static str,
    /// The two ends of a range, which may be the same.
    pub colours: [[u8; 4]; 2],
}

impl Swatch {
    /// See the fields.
    pub fn new(meaning: &'static str, colours: [[u8; 4]; 2]) -> Self {
        Self { meaning, colours }
    }
}
