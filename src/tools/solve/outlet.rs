//! Putting the threads' text back in input order.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::sync::{Condvar, Mutex, PoisonError};

use super::lock;

/// How many pieces each thread may finish ahead of the slowest, which bounds the memory.
const LEAD_PER_THREAD: usize = 16;

pub(super) struct Outlet<E> {
    state: Mutex<State<E>>,
    advanced: Condvar,
    most_early: usize,
}

struct State<E> {
    emit: E,
    next_position: u64,
    /// Text that came before its turn, by the position where it starts, with the one where it ends.
    early: BTreeMap<u64, (u64, Vec<u8>)>,
    spare_buffers: Vec<Vec<u8>>,
    is_open: bool,
}

impl<E: FnMut(&[u8], usize) -> io::Result<()>> Outlet<E> {
    pub(super) fn new(emit: E, threads: usize) -> Self {
        let state = State {
            emit,
            next_position: 0,
            early: BTreeMap::new(),
            spare_buffers: Vec::new(),
            is_open: true,
        };
        Self { state: Mutex::new(state), advanced: Condvar::new(), most_early: threads * LEAD_PER_THREAD }
    }

    /// Takes the text for these puzzles, leaving a buffer in its place, and emits all whose turn has
    /// come. False if the outlet has been closed.
    pub(super) fn deliver(&self, positions: Range<u64>, text: &mut Vec<u8>) -> io::Result<bool> {
        let must_wait = |state: &mut State<E>| {
            state.is_open && state.next_position != positions.start && state.early.len() >= self.most_early
        };
        let waited = self.advanced.wait_while(lock(&self.state), must_wait);
        let state = &mut *waited.unwrap_or_else(PoisonError::into_inner);
        if !state.is_open {
            return Ok(false);
        }
        let was_full = state.early.len() >= self.most_early;
        state.early.insert(positions.start, (positions.end, std::mem::take(text)));
        while let Some((end, ready)) = state.early.remove(&state.next_position) {
            (state.emit)(&ready, (end - state.next_position) as usize)?;
            state.next_position = end;
            state.spare_buffers.push(ready);
        }
        *text = state.spare_buffers.pop().unwrap_or_default();
        if was_full {
            self.advanced.notify_all();
        }
        Ok(true)
    }

    /// Refuses all further text, and releases the threads that are waiting.
    pub(super) fn close(&self) {
        lock(&self.state).is_open = false;
        self.advanced.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_comes_out_in_order_and_little_of_it_is_held_back() {
        let mut emitted = Vec::new();
        let outlet = Outlet::new(|text: &[u8], _| io::Write::write_all(&mut emitted, text), 1);
        let deliver = |position: u8| {
            let start = u64::from(position);
            assert!(outlet.deliver(start..start + 1, &mut vec![position]).unwrap());
            assert!(lock(&outlet.state).early.len() <= LEAD_PER_THREAD);
        };
        std::thread::scope(|scope| {
            for first in 0..3 {
                scope.spawn(move || (first..=u8::MAX).step_by(3).for_each(deliver));
            }
        });
        drop(outlet);
        assert_eq!(emitted, Vec::from_iter(0..=u8::MAX));
    }
}
