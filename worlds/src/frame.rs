//! A picture that a world draws into.

use std::io::{self, Write};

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

    /// Writes the frame as an opaque PNG.
    pub fn write_png(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.viewport.width(), self.viewport.height());
        encoder.set_color(png::ColorType::Rgb);
        // Cells are noise to a filter, and the best compression takes ten times as long.
        encoder.set_deflate_compression(png::DeflateCompression::Level(2));
        encoder.set_filter(png::Filter::NoFilter);
        let mut writer = encoder.write_header().map_err(keep_cause)?;
        let mut stream = writer.stream_writer_with_size(1 << 16).map_err(keep_cause)?;
        for row in self.pixels.chunks(self.viewport.width() as usize) {
            let colours: Vec<[u8; 3]> = row.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
            stream.write_all(colours.as_flattened())?;
        }
        stream.finish().and_then(|()| writer.finish()).map_err(keep_cause)
    }
}

fn keep_cause(error: png::EncodingError) -> io::Error {
    match error {
        png::EncodingError::IoError(error) => error,
        other => io::Error::other(other),
    }
}
