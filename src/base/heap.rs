//! Counting the memory that a thread takes from the heap.

#![expect(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;
use std::sync::LazyLock;

/// The system's allocator, with a count of each thread's bytes.
///
/// The `dokubench` command uses it to report the peak memory of solvers in its own process. A program
/// that wants those figures too must install it:
///
/// ```
/// #[global_allocator]
/// static ALLOCATOR: dokubench::CountingAllocator = dokubench::CountingAllocator;
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct CountingAllocator;

/// The bytes that some code holds, and the most that it has held.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Usage {
    held: isize,
    peak: isize,
}

thread_local! {
    static USAGE: Cell<Usage> = const { Cell::new(Usage { held: 0, peak: 0 }) };
}

#[inline]
fn count(bytes: isize) {
    let Usage { held, peak } = USAGE.get();
    let held = held.wrapping_add(bytes);
    USAGE.set(Usage { held, peak: peak.max(held) });
}

// SAFETY: every call goes unchanged to the system's allocator, and counting allocates nothing.
unsafe impl GlobalAlloc for CountingAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the caller has the same contract.
        unsafe { System.alloc(layout) }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the caller has the same contract.
        unsafe { System.alloc_zeroed(layout) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        count(new_size as isize - layout.size() as isize);
        // SAFETY: the caller has the same contract.
        unsafe { System.realloc(block, layout, new_size) }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: the caller has the same contract.
        unsafe { System.dealloc(block, layout) }
    }
}

impl Usage {
    /// Adds what `work` takes and gives back on this thread. It must not unwind.
    #[inline]
    pub(crate) fn track<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let outer = USAGE.replace(*self);
        let result = work();
        *self = USAGE.replace(outer);
        result
    }

    /// `None` in a program that has another allocator.
    pub(crate) fn peak_bytes(self) -> Option<u64> {
        static IS_INSTALLED: LazyLock<bool> = LazyLock::new(|| {
            let mut usage = Usage::default();
            usage.track(|| drop(black_box(Box::new(0u8))));
            usage.peak > 0
        });
        IS_INSTALLED.then_some(self.peak as u64)
    }
}
