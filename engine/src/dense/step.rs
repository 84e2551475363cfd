//! Stepping one rectangle: reading it with its margin, running a kernel, and writing the result.

use super::block::{Block, Scratch, Shape};
use super::changes;
use super::cover::Cover;
use super::directory::TileId;
use super::grid::Grid;
use super::kernel::ByBlocks;
use super::pass::Pass;
use super::single::{ROWS_AT_ONCE, SingleStep};
use super::tile::Tile;
use crate::bits::Corner;
use crate::circuit::{BlockCircuit, Circuit, CircuitJob};
use crate::rect::Rect;
use crate::simd::{Job, Vector};

/// A single generation is stepped in bands of about this many words, which stay in the cache.
const BAND_WORDS: usize = 2048;

/// Writes the future of `area` of tile `id` into `new`.
pub(super) struct AreaStep<'a> {
    pub pass: &'a Pass<'a>,
    pub grid: &'a Grid,
    pub id: TileId,
    pub area: Rect,
    pub new: &'a mut Tile,
    /// Gets the changes, if they are wanted.
    pub changes: Option<&'a mut Cover>,
    pub scratch: &'a mut Scratch,
}

impl AreaStep<'_> {
    pub fn run(self) {
        if self.pass.generations == 1 {
            self.pass.simd.run(InBands(self));
        } else {
            self.pass.simd.run(InABlock(self));
        }
    }
}

struct InABlock<'a>(AreaStep<'a>);

impl Job for InABlock<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let AreaStep { pass, grid, id, mut area, new, changes, scratch } = self.0;
        let (generations, whole) = (pass.generations, grid.area());
        let mut source = grid.place(id, area).with_margin(generations);
        let fits_round = Shape::fits_round([grid.x.only_tile(), grid.y.only_tile()], V::PIECES);
        let goes_round = fits_round[0] && source.width() >= whole.width();
        if goes_round {
            (area.left, area.right) = (0, whole.right);
            (source.left, source.right) = (-(generations as i64), whole.right - generations as i64);
        }
        if fits_round[1] && source.height() >= whole.height() {
            (area.top, area.bottom) = (0, whole.bottom);
            (source.top, source.bottom) =
                (-(generations as i64), whole.bottom - generations as i64);
        }
        let mut block = Block::<V>::new(source.width(), source.height(), goes_round, scratch);
        grid.read(source, block.input());
        block.transpose_in();
        pass.circuit.run(Advance { block: &mut block, generations });
        block.transpose_out();
        new.write(area, block.output());
        if let Some(found) = changes {
            changes::find(grid.tiles.get(&id).map(AsRef::as_ref), &block.output(), area, found);
        }
    }
}

struct Advance<'a, 'b, V> {
    block: &'a mut Block<'b, V>,
    generations: usize,
}

impl<V: Vector> CircuitJob<V> for Advance<'_, '_, V> {
    type Output = ();

    #[inline(always)]
    fn run_with<C: Circuit<V>>(self, circuits: [&C; 2]) {
        self.block.advance(circuits, self.generations);
    }

    #[inline(always)]
    fn run_by_blocks(self, circuit: impl BlockCircuit<V>) {
        self.block.advance(ByBlocks(circuit), self.generations);
    }
}

struct InBands<'a>(AreaStep<'a>);

impl Job for InBands<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let AreaStep { pass, grid, id, area, new, changes, scratch } = self.0;
        assert!(changes.is_none(), "single steps do not note their changes");
        let stride = area.width().div_ceil(64).next_multiple_of(V::WORDS) + 2 * V::WORDS;
        let rows = (BAND_WORDS / stride).clamp(1, area.height()).next_multiple_of(ROWS_AT_ONCE);
        let (input, output) =
            scratch.words((2 * rows + 2) * stride).split_at_mut((rows + 2) * stride);
        for top in (area.top..area.bottom).step_by(rows) {
            let band = Rect::new(area.left, top, area.width(), rows).within(area);
            let source = grid.place(id, band).with_margin(1);
            grid.read(source, Corner { words: input, stride, x: 64 * V::WORDS - 1 });
            let old = grid.tiles.get(&id).map_or(&*new, AsRef::as_ref);
            let upcoming = [old.address_of_row(band.bottom + 1), new.address_of_row(band.top)];
            pass.circuit.run::<V, _>(SingleStep { input, output, stride, upcoming });
            new.write(band, Corner { words: output, stride, x: 64 * V::WORDS });
        }
    }
}
