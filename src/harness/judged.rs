//! A chunk, or a part of one, that has been attempted and judged.

use crate::results::folder::{Attempt, Chunk};
use crate::solver::Counter;

pub(super) struct Judged {
    pub(super) chunk: Chunk,
    pub(super) attempts: Vec<Attempt>,
    pub(super) counters: Vec<Counter>,
    /// Its first wrong answer or crash, in words.
    pub(super) fault: Option<String>,
}

impl Judged {
    /// A chunk from all its parts.
    pub(super) fn joined(mut parts: Vec<Self>) -> Self {
        parts.sort_by_key(|part| part.chunk.offset);
        parts.into_iter().reduce(Self::followed_by).expect("a chunk has a part")
    }

    fn followed_by(mut self, next: Self) -> Self {
        self.chunk = self.chunk.followed_by(next.chunk);
        let shifted =
            |counter: Counter| Counter { attempt: counter.attempt + self.attempts.len(), ..counter };
        self.counters.extend(next.counters.into_iter().map(shifted));
        self.attempts.extend(next.attempts);
        Self { fault: self.fault.or(next.fault), ..self }
    }
}
