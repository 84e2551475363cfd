//! Finding a square by what is in it.

use ahash::RandomState;
use bytemuck::cast;

use super::{Id, Leaf, Node, Quad};

const HASHER: RandomState = RandomState::with_seeds(1, 2, 3, 4);

#[derive(Clone, Copy)]
pub(in crate::hashlife) struct Hash(pub u64);

impl Hash {
    pub const LEAF: u64 = 1 << 31;
}

/// What a square is found by: a leaf's cells, or a node's children.
pub(in crate::hashlife) trait Content: Copy {
    fn is_empty(self) -> bool;
    fn hash(self) -> Hash;
    fn entry(self) -> Node;
    fn is_in(self, entry: &Node) -> bool;
}

impl Content for Quad {
    #[inline(always)]
    fn is_empty(self) -> bool {
        cast::<_, u128>(self) == 0
    }

    #[inline(always)]
    fn hash(self) -> Hash {
        Hash(HASHER.hash_one(cast::<_, u128>(self)) & !Hash::LEAF)
    }

    #[inline(always)]
    fn entry(self) -> Node {
        Node { children: self, leap: Id::UNKNOWN, hop: Id::UNKNOWN, hop_exponent: 0, unused: 0 }
    }

    #[inline(always)]
    fn is_in(self, entry: &Node) -> bool {
        cast::<_, u128>(self) == cast(entry.children)
    }
}

impl Content for Leaf {
    #[inline(always)]
    fn is_empty(self) -> bool {
        self == Self::default()
    }

    #[inline(always)]
    fn hash(self) -> Hash {
        let [low, high]: [u128; 2] = cast(self.0);
        Hash(HASHER.hash_one((low, high)) | Hash::LEAF)
    }

    #[inline(always)]
    fn entry(self) -> Node {
        cast(self.0)
    }

    #[inline(always)]
    fn is_in(self, entry: &Node) -> bool {
        self == Self(cast(*entry))
    }
}
