//! Large zeroed arrays, straight from the system.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::{MmapMut, MmapOptions};

/// A page takes memory only once it is touched, and all of it goes back when this is dropped.
pub(super) struct Pages<T> {
    map: MmapMut,
    items: PhantomData<T>,
}

impl<T: Pod> Pages<T> {
    pub fn zeroed(len: usize) -> Option<Self> {
        let map = MmapOptions::new().len(len * size_of::<T>()).no_reserve_swap().map_anon().ok()?;
        // Look-ups land anywhere, so with small pages most would also miss the TLB. Small jobs are
        // spared the time that it takes to clear a huge page.
        #[cfg(target_os = "linux")]
        if map.len() >= 2 << 20 {
            let _ = map.advise(memmap2::Advice::HugePage);
        }
        Some(Self { map, items: PhantomData })
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the map is aligned to a page, holds whole items, and any bytes are a valid `Pod`.
        // A checked cast here would be repeated in every look-up.
        unsafe {
            std::slice::from_raw_parts(self.map.as_ptr().cast(), self.map.len() / size_of::<T>())
        }
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        let len = self.len();
        // SAFETY: as for `deref`, and the map is borrowed exclusively.
        unsafe { std::slice::from_raw_parts_mut(self.map.as_mut_ptr().cast(), len) }
    }
}
