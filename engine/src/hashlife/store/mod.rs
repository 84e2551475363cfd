//! Every distinct square, stored once, with what is known of its future.
//!
//! Squares lie in an array in the order of their making, so a node comes after its children, and
//! ids change only in a collection. A hash table with open addressing finds them by content.

mod collect;
mod content;
mod pages;

use bytemuck::{Pod, Zeroable, cast};
use content::{Content, Hash};
use pages::Pages;

use super::leaf::Leaf;
use crate::Bytes;
use crate::simd::prefetch;

/// A leaf or a node. Whoever holds one knows its level, and so which it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Id(pub(super) u32);

impl Id {
    /// The square without live cells, at every level.
    pub const EMPTY: Self = Self(0);
    /// In place of a result.
    pub(super) const UNKNOWN: Self = Self(u32::MAX);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// North-west, north-east, south-west, south-east.
pub(crate) type Quad = [Id; 4];

/// An entry of the array. A leaf's cells are kept in the same 32 bytes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Node {
    pub children: Quad,
    /// The middle of a node of level n, after the most generations that it decides: 2^(n-2).
    pub leap: Id,
    /// The same after fewer: 2^`hop_exponent`.
    pub hop: Id,
    pub hop_exponent: u32,
    unused: u32,
}

/// There is no room for another square.
#[derive(Debug)]
pub(crate) struct Full;

/// An entry, its share of the table, and a word for whoever walks the tree.
const BYTES_PER_SQUARE: u64 = 32 + 7 + 4;
/// Leaves room in a slot for at least one bit of tag.
const MOST_SQUARES: u64 = 1 << 30;
const FIRST_TABLE: usize = 1 << 10;

pub(crate) struct Store {
    entries: Pages<Node>,
    len: usize,
    /// A bit for each entry.
    is_leaf: Vec<u64>,
    /// 0, or an id in the bits `id_mask` and a tag in the others. Most tags that do not match save
    /// a visit to the entry, and the top bit tells leaves from nodes.
    slots: Pages<u32>,
    id_mask: u32,
    /// When `len` gets here, something has to grow.
    room: usize,
    /// How many entries the memory limit allows now, and how many it ever may.
    capacity: usize,
    most_capacity: usize,
}

/// The answers to [`Store::look_up_all`], and its working space.
#[derive(Default)]
pub(super) struct Lookups {
    pub ids: Vec<Id>,
    hashes: Vec<Hash>,
}

pub(super) fn bytes_of(squares: usize) -> Bytes {
    Bytes(squares as u64 * BYTES_PER_SQUARE)
}

pub(super) fn capacity_of(limit: Bytes) -> usize {
    (limit.0 / BYTES_PER_SQUARE).clamp(2, MOST_SQUARES) as usize
}

impl Store {
    pub fn new(limit: Bytes) -> Result<Self, Full> {
        let mut store = Self {
            entries: Pages::zeroed(1).ok_or(Full)?,
            len: 1,
            is_leaf: vec![0],
            slots: Pages::zeroed(1).ok_or(Full)?,
            id_mask: 0,
            room: 1,
            capacity: capacity_of(limit),
            most_capacity: capacity_of(limit),
        };
        store.rebuild_table(FIRST_TABLE)?;
        Ok(store)
    }

    /// The first limit decides how the entries are laid out, so going above it may cost a copy.
    pub fn set_limit(&mut self, limit: Bytes) {
        self.capacity = capacity_of(limit);
        self.most_capacity = self.most_capacity.max(self.capacity);
        self.room = self.room.min(self.capacity);
    }

    pub fn bytes(&self) -> Bytes {
        bytes_of(self.len)
    }

    pub fn limit(&self) -> Bytes {
        bytes_of(self.most_capacity)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    pub fn leaf_count(&self) -> usize {
        self.is_leaf.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    pub fn children(&self, node: Id) -> Quad {
        self.node(node).children
    }

    #[inline(always)]
    pub fn cells(&self, leaf: Id) -> Leaf {
        Leaf(cast(*self.node(leaf)))
    }

    #[inline(always)]
    pub(super) fn node(&self, id: Id) -> &Node {
        &self.entries[id.index()]
    }

    #[inline(always)]
    pub(super) fn node_mut(&mut self, id: Id) -> &mut Node {
        &mut self.entries[id.index()]
    }

    pub fn join(&mut self, children: Quad) -> Result<Id, Full> {
        self.find_or_add(children, children.hash())
    }

    pub fn leaf(&mut self, cells: Leaf) -> Result<Id, Full> {
        self.find_or_add(cells, cells.hash())
    }

    /// Finds or adds many squares. It fetches all their slots, then all their entries, and only
    /// then needs any of them.
    #[inline(always)]
    pub(super) fn look_up_all(
        &mut self,
        squares: &[impl Content],
        found: &mut Lookups,
    ) -> Result<(), Full> {
        found.hashes.clear();
        found.hashes.extend(
            squares.iter().map(|square| square.hash()).inspect(|&hash| self.prefetch_slot(hash)),
        );
        for &hash in &found.hashes {
            let id = self.slots[self.home(hash)] ^ self.tag(hash);
            self.prefetch_entry(Id(if id <= self.id_mask { id } else { 0 }));
        }
        found.ids.resize(squares.len(), Id::EMPTY);
        for ((id, &square), &hash) in found.ids.iter_mut().zip(squares).zip(&found.hashes) {
            *id = self.find_or_add(square, hash)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn tag(&self, hash: Hash) -> u32 {
        hash.0 as u32 & !self.id_mask
    }

    #[inline(always)]
    fn prefetch_slot(&self, hash: Hash) {
        prefetch(self.slots.as_ptr().wrapping_add(self.home(hash)));
    }

    #[inline(always)]
    pub(super) fn prefetch_entry(&self, id: Id) {
        prefetch(self.entries.as_ptr().wrapping_add(id.index()));
    }

    #[inline(always)]
    fn home(&self, hash: Hash) -> usize {
        (((hash.0 >> 32) * self.slots.len() as u64) >> 32) as usize
    }

    /// The first entry with this hash's tag that `is_it`, or else the slot where it would go.
    #[inline(always)]
    fn probe(&self, hash: Hash, is_it: impl Fn(Id) -> bool) -> Result<Id, usize> {
        let (slots, tag, mut at) = (&*self.slots, self.tag(hash), self.home(hash));
        while slots[at] != 0 {
            let id = slots[at] ^ tag;
            if id <= self.id_mask && is_it(Id(id)) {
                return Ok(Id(id));
            }
            at = if at + 1 == slots.len() { 0 } else { at + 1 };
        }
        Err(at)
    }

    #[inline(always)]
    fn find_or_add(&mut self, square: impl Content, hash: Hash) -> Result<Id, Full> {
        if square.is_empty() {
            return Ok(Id::EMPTY);
        } else if self.len >= self.room {
            self.grow()?;
        }
        let at = match self.probe(hash, |id| square.is_in(self.node(id))) {
            Ok(id) => return Ok(id),
            Err(free_slot) => free_slot,
        };
        let index = self.len;
        self.len += 1;
        self.entries[index] = square.entry();
        self.is_leaf[index / 64] |= u64::from(hash.0 & Hash::LEAF != 0) << (index % 64);
        self.slots[at] = self.tag(hash) | index as u32;
        Ok(Id(index as u32))
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Full> {
        if self.len >= self.capacity {
            return Err(Full);
        }
        if self.len == self.entries.len() {
            self.move_entries()?;
        }
        let slots = self.slots.len();
        if self.len >= table_room(slots) {
            // Rebuilding is the cost of growing, and a small table is cheap to overdo.
            self.rebuild_table(slots * if slots < 1 << 22 { 4 } else { 2 })?;
        }
        self.set_room();
        Ok(())
    }

    /// Sizes are the most divided by a power of 16, so the copy adds little to the peak of memory.
    fn move_entries(&mut self) -> Result<(), Full> {
        let sizes = std::iter::successors(Some(self.most_capacity), |size| Some(size / 16));
        let size = sizes.take_while(|&size| size > self.len).last().unwrap_or(self.len);
        // Where address space is limited too, doubling may still work.
        let entries = Pages::zeroed(size).or_else(|| Pages::zeroed(size.min(2 * self.len)));
        let mut entries = entries.ok_or(Full)?;
        entries[..self.len].copy_from_slice(&self.entries[..self.len]);
        self.entries = entries;
        Ok(())
    }

    fn set_room(&mut self) {
        self.room = self.capacity.min(self.entries.len()).min(table_room(self.slots.len()));
        self.is_leaf.resize(self.room.max(self.len).div_ceil(64), 0);
    }

    /// The old table is dropped before the new one is touched, so both never take memory at once.
    fn rebuild_table(&mut self, slots: usize) -> Result<(), Full> {
        let slots = slots.min(self.capacity.max(self.len) * 8 / 5 + 8);
        self.slots = Pages::zeroed(slots).ok_or(Full)?;
        self.id_mask = (table_room(slots).next_power_of_two() - 1) as u32;
        self.fill_table();
        Ok(())
    }

    fn fill_table(&mut self) {
        const BATCH: usize = 32;
        let mut hashes = [Hash(0); BATCH];
        for start in (1..self.len).step_by(BATCH) {
            let indices = start..self.len.min(start + BATCH);
            for (hash, index) in hashes.iter_mut().zip(indices.clone()) {
                let id = Id(index as u32);
                *hash = match bit(&self.is_leaf, index) {
                    true => self.cells(id).hash(),
                    false => self.children(id).hash(),
                };
                self.prefetch_slot(*hash);
            }
            for (&hash, index) in hashes.iter().zip(indices) {
                if let Err(at) = self.probe(hash, |_| false) {
                    self.slots[at] = self.tag(hash) | index as u32;
                }
            }
        }
        self.set_room();
    }
}

/// How many entries a table may hold.
fn table_room(slots: usize) -> usize {
    slots * 5 / 8
}

fn bit(words: &[u64], index: usize) -> bool {
    words[index / 64] >> (index % 64) & 1 == 1
}
