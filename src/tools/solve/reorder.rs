//! Putting the threads' answers back in input order.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, PoisonError};

use super::answers::Answers;
use crate::base::control::Control;
use crate::base::error::Result;
use crate::base::workers::{TICK, lock};

/// How many pieces each thread may finish ahead of the slowest, which bounds the memory.
const LEAD_PER_THREAD: usize = 16;

pub(super) type Take<'a> = &'a mut (dyn FnMut(&Answers) -> Result<()> + Send);

pub(super) struct ReorderBuffer<'a> {
    state: Mutex<State<'a>>,
    advanced: Condvar,
    most_early: usize,
}

struct State<'a> {
    take: Take<'a>,
    next_position: u64,
    /// Answers that came before their turn, by the position of their first puzzle.
    early: BTreeMap<u64, Answers>,
    spare: Vec<Answers>,
}

impl<'a> ReorderBuffer<'a> {
    pub(super) fn new(take: Take<'a>, threads: usize) -> Self {
        let state = State { take, next_position: 0, early: BTreeMap::new(), spare: Vec::new() };
        Self { state: Mutex::new(state), advanced: Condvar::new(), most_early: threads * LEAD_PER_THREAD }
    }

    /// Takes the answers from `position` on, leaving buffers in their place, and hands on all whose
    /// turn has come. Once `control` is cancelled, answers may be cut short and are dropped.
    pub(super) fn deliver(&self, position: u64, answers: &mut Answers, control: &Control) -> Result<()> {
        let mut guard = lock(&self.state);
        while guard.next_position != position
            && guard.early.len() >= self.most_early
            && !control.is_cancelled()
        {
            guard = self.advanced.wait_timeout(guard, TICK).unwrap_or_else(PoisonError::into_inner).0;
        }
        if control.is_cancelled() {
            return Ok(());
        }
        let state = &mut *guard;
        let was_full = state.early.len() >= self.most_early;
        state.early.insert(position, std::mem::take(answers));
        while let Some(ready) = state.early.remove(&state.next_position) {
            (state.take)(&ready)?;
            state.next_position += ready.verdicts.len() as u64;
            state.spare.push(ready);
        }
        *answers = state.spare.pop().unwrap_or_default();
        if was_full {
            self.advanced.notify_all();
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::referee::Status;

    #[test]
    fn answers_come_out_in_order_and_few_are_held_back() {
        let mut taken = Vec::new();
        let mut take = |answers: &Answers| {
            taken.push(answers.verdicts[0].1);
            Ok(())
        };
        let buffer = ReorderBuffer::new(&mut take, 1);
        let deliver = |position| {
            let mut answers = Answers { verdicts: vec![(Status::Solved, position)], ..Answers::default() };
            buffer.deliver(position, &mut answers, &Control::default()).unwrap();
            assert!(lock(&buffer.state).early.len() <= LEAD_PER_THREAD);
        };
        std::thread::scope(|scope| {
            for first in 0..3 {
                scope.spawn(move || (first..256).step_by(3).for_each(deliver));
            }
        });
        drop(buffer);
        assert_eq!(taken, Vec::from_iter(0..256));
    }
}
