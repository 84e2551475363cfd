//! The HashLife recursion: the future of a node's middle, from the futures of smaller nodes.

use std::time::Instant;

use super::leaf::{self, LEAF_LEVEL, Leaf};
use super::store::{Full, Hash, Id, Quad, Store};
use crate::circuit::RuleCircuit;
use crate::{Control, Simd};

/// Why the recursion unwound without an answer.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Full,
    Cancelled,
    OutOfTime,
}

impl From<Full> for Stop {
    fn from(_: Full) -> Self {
        Self::Full
    }
}

/// How many nodes are worked out between looks at the clock and the control.
const POLL_EVERY: u64 = 128;

/// One worker's attempt to advance by 2^`exponent` generations.
///
/// The store is never collected under it. When the store is full, the recursion unwinds, noting
/// the nodes that it was working on. They survive the collection with their results, so the next
/// attempt runs straight down to where this one stopped.
pub(super) struct Worker<'a> {
    pub store: &'a mut Store,
    pub circuit: &'a RuleCircuit,
    pub simd: Simd,
    pub exponent: u32,
    pub control: &'a Control,
    pub deadline: Option<Instant>,
    pub unfinished: Vec<Id>,
    pub nodes_begun: u64,
}

impl Worker<'_> {
    /// The middle of `node`, after 2^`exponent` generations or as many as its level allows.
    pub fn future_of(&mut self, node: Id, level: u32) -> Result<Id, Stop> {
        self.unfinished.push(node);
        self.poll()?;
        Ok(self.futures([node], level)?[0])
    }

    #[inline(always)]
    fn futures<const N: usize>(&mut self, nodes: [Id; N], level: u32) -> Result<[Id; N], Stop> {
        let mut futures = [Id::UNKNOWN; N];
        let outcome = if level == LEAF_LEVEL + 1 {
            self.step_leaves(&nodes, &mut futures)
        } else {
            self.recurse(&nodes, level, &mut futures)
        };
        outcome.inspect_err(|_| self.unfinished.extend(nodes)).map(|()| futures)
    }

    #[inline(always)]
    fn recurse<const N: usize>(
        &mut self,
        nodes: &[Id; N],
        level: u32,
        futures: &mut [Id; N],
    ) -> Result<(), Stop> {
        for i in 0..N {
            futures[i] = self.known_future(nodes[i], level);
            if futures[i] == Id::UNKNOWN {
                futures[i] = self.work_out(nodes[i], level)?;
                self.remember(nodes[i], level, futures[i]);
            }
        }
        Ok(())
    }

    /// All are stepped before any result is looked up, which hides the wait for the table.
    #[inline(always)]
    fn step_leaves<const N: usize>(
        &mut self,
        nodes: &[Id; N],
        futures: &mut [Id; N],
    ) -> Result<(), Stop> {
        let level = LEAF_LEVEL + 1;
        let mut unknown = 0u32;
        for i in 0..N {
            futures[i] = self.known_future(nodes[i], level);
            unknown |= u32::from(futures[i] == Id::UNKNOWN) << i;
        }
        if unknown == 0 {
            return Ok(());
        }
        let generations = 1 << self.exponent.min(level - 2);
        let mut stepped = [(Leaf::default(), Hash::default()); N];
        for i in set_bits(unknown) {
            let leaves = self.leaves(self.store.children(nodes[i]));
            let cells = leaf::step(&leaves, generations, self.circuit, self.simd);
            stepped[i] = (cells, Hash::of_leaf(cells));
            self.store.prefetch_slot(stepped[i].1);
        }
        for i in set_bits(unknown) {
            futures[i] = self.store.leaf_hashed(stepped[i].0, stepped[i].1)?;
            self.remember(nodes[i], level, futures[i]);
        }
        Ok(())
    }

    fn work_out(&mut self, node: Id, level: u32) -> Result<Id, Stop> {
        self.nodes_begun += 1;
        if self.nodes_begun.is_multiple_of(POLL_EVERY) {
            self.poll()?;
        }
        // The grandchildren are   a b c d
        //                         e f g h
        //                         i j k l
        //                         m n o p   and nine overlapping squares are made of them.
        let [nw, ne, sw, se] = self.store.children(node);
        let ([a, b, e, f], [c, d, g, h]) = (self.store.children(nw), self.store.children(ne));
        let ([i, j, m, n], [k, l, o, p]) = (self.store.children(sw), self.store.children(se));
        let between = [[b, c, f, g], [e, f, i, j], [f, g, j, k], [g, h, k, l], [j, k, n, o]];

        if self.leaps(level) {
            let [north, west, middle, east, south] = self.join_all(between)?;
            let nine = [nw, north, ne, west, middle, east, sw, south, se];
            let halfway = self.futures(nine, level - 1)?;
            self.finish(halfway, level).inspect_err(|_| self.unfinished.extend(nine))
        } else {
            let [north, west, middle, east, south] = between;
            let [nw, ne, sw, se] = [[a, b, e, f], [c, d, g, h], [i, j, m, n], [k, l, o, p]];
            let middles =
                self.middles([nw, north, ne, west, middle, east, sw, south, se], level - 1)?;
            self.finish(middles, level)
        }
    }

    /// Joins the nine squares into four, and those squares' futures into one.
    #[inline(always)]
    fn finish(&mut self, [a, b, c, d, e, f, g, h, i]: [Id; 9], level: u32) -> Result<Id, Stop> {
        let four = self.join_all([[a, b, d, e], [b, c, e, f], [d, e, g, h], [e, f, h, i]])?;
        let futures = self.futures(four, level - 1)?;
        Ok(self.store.join(futures).inspect_err(|_| self.unfinished.extend(four))?)
    }

    /// The middles of squares of this level, as they are now.
    fn middles(&mut self, quads: [Quad; 9], level: u32) -> Result<[Id; 9], Full> {
        if level > LEAF_LEVEL + 1 {
            let middle = |quad: Quad| std::array::from_fn(|i| self.store.children(quad[i])[3 - i]);
            return self.join_all(quads.map(middle));
        }
        let mut middles = [Id::EMPTY; 9];
        for (middle, quad) in middles.iter_mut().zip(quads) {
            *middle = self.store.leaf(Leaf::within(&self.leaves(quad), 8, 8))?;
        }
        Ok(middles)
    }

    #[inline(always)]
    fn join_all<const N: usize>(&mut self, quads: [Quad; N]) -> Result<[Id; N], Full> {
        let mut hashes = [Hash::default(); N];
        for i in 0..N {
            hashes[i] = Hash::of_node(quads[i]);
            self.store.prefetch_slot(hashes[i]);
        }
        let mut nodes = [Id::EMPTY; N];
        for i in 0..N {
            nodes[i] = self.store.join_hashed(quads[i], hashes[i])?;
        }
        Ok(nodes)
    }

    #[inline(always)]
    fn leaves(&self, [nw, ne, sw, se]: Quad) -> [Leaf; 4] {
        [self.store.cells(nw), self.store.cells(ne), self.store.cells(sw), self.store.cells(se)]
    }

    /// Whether nodes of this level go as far as they can.
    #[inline(always)]
    fn leaps(&self, level: u32) -> bool {
        level - 2 <= self.exponent
    }

    #[inline(always)]
    fn known_future(&self, id: Id, level: u32) -> Id {
        let node = self.store.node(id);
        if self.leaps(level) {
            node.leap
        } else if node.hop_exponent == self.exponent || id == Id::EMPTY {
            node.hop
        } else {
            Id::UNKNOWN
        }
    }

    #[inline(always)]
    fn remember(&mut self, id: Id, level: u32, future: Id) {
        let (leaps, node) = (self.leaps(level), self.store.node_mut(id));
        if leaps {
            node.leap = future;
        } else {
            (node.hop, node.hop_exponent) = (future, self.exponent);
        }
    }

    #[cold]
    fn poll(&self) -> Result<(), Stop> {
        if self.control.is_cancelled() {
            Err(Stop::Cancelled)
        } else if self.deadline.is_some_and(|deadline| Instant::now() > deadline) {
            Err(Stop::OutOfTime)
        } else {
            Ok(())
        }
    }
}

#[inline(always)]
fn set_bits(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}
