//! What the solvers that fill one cell at a time have in common: counting nodes, guesses and
//! solutions, stopping, and showing their steps.

use crate::puzzle::Puzzle;
use crate::solver::{Claim, Event, Meter, Outcome, Solver, Stop, Task};

/// An algorithm written once for both [`Solver::solve`] and [`Solver::trace`].
pub(crate) trait TreeSearch: Send + 'static {
    /// Reports each solution to `progress`. Returning `Ok` says that there are no others.
    fn search(&mut self, puzzle: Puzzle<'_>, progress: &mut Progress<impl Observer>) -> Result<(), Halt>;

    fn boxed(self) -> Box<dyn Solver>
    where
        Self: Sized,
    {
        Box::new(AsSolver(self))
    }
}

/// Why a search ends before it has been everywhere.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Halt {
    /// It has found as many solutions as were asked for.
    Enough,
    /// An incomplete method has run out of moves.
    Stuck,
    Stopped(Stop),
}

impl From<Stop> for Halt {
    #[inline]
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// The state of one attempt that does not depend on the algorithm.
pub(crate) struct Progress<'a, 'limits, O> {
    pub(crate) meter: &'a mut Meter<'limits>,
    pub(crate) observer: O,
    pub(crate) guesses: u64,
    answer: &'a mut [u8],
    solutions: u64,
    wanted: u64,
}

impl<O: Observer> Progress<'_, '_, O> {
    /// Counts a placement as a node, unless a limit forbids it.
    #[inline]
    pub(crate) fn place(&mut self, cell: usize, digit: u8, guess: bool) -> Result<(), Halt> {
        self.meter.tick()?;
        self.guesses += u64::from(guess);
        self.observer.place(cell, digit, guess);
        Ok(())
    }

    /// Counts a solution. If it is the first, `write` copies it to the answer.
    #[inline]
    pub(crate) fn solution(&mut self, write: impl FnOnce(&mut [u8])) -> Result<(), Halt> {
        if self.solutions == 0 {
            write(self.answer);
        }
        self.solutions += 1;
        if self.solutions == self.wanted { Err(Halt::Enough) } else { Ok(()) }
    }
}

/// Follows the placements of a search.
pub(crate) trait Observer {
    fn place(&mut self, cell: usize, digit: u8, guess: bool);
    /// The number of placements that stand.
    fn depth(&self) -> usize;
    /// Takes back the latest placements until `depth` are left.
    fn rewind(&mut self, depth: usize);
}

/// The observer of a timed solve. It compiles to nothing.
struct Unobserved;

impl Observer for Unobserved {
    #[inline]
    fn place(&mut self, _: usize, _: u8, _: bool) {}

    #[inline]
    fn depth(&self) -> usize {
        0
    }

    #[inline]
    fn rewind(&mut self, _: usize) {}
}

/// Turns placements into [`Event`]s.
struct Tracer<'a> {
    filled: Vec<usize>,
    observe: &'a mut dyn FnMut(Event),
}

impl Observer for Tracer<'_> {
    fn place(&mut self, cell: usize, digit: u8, guess: bool) {
        self.filled.push(cell);
        (self.observe)(Event::Place { cell, digit, guess });
    }

    fn depth(&self) -> usize {
        self.filled.len()
    }

    fn rewind(&mut self, depth: usize) {
        for cell in self.filled.drain(depth..).rev() {
            (self.observe)(Event::Undo { cell });
        }
    }
}

/// A [`TreeSearch`] as a [`Solver`].
struct AsSolver<S>(S);

impl<S: TreeSearch> AsSolver<S> {
    #[inline]
    fn attempt(
        &mut self,
        task: Task<'_>,
        meter: &mut Meter<'_>,
        answer: &mut [u8],
        observer: impl Observer,
    ) -> Outcome {
        let wanted = task.goal.limit();
        let mut progress = Progress { meter, observer, guesses: 0, answer, solutions: 0, wanted };
        let claim = match self.0.search(task.puzzle, &mut progress) {
            Ok(()) | Err(Halt::Enough) => Claim::found(progress.solutions),
            Err(Halt::Stuck) => Claim::Stuck,
            Err(Halt::Stopped(stop)) => stop.into(),
        };
        Outcome::new(claim).with_nodes(progress.meter.nodes()).with_guesses(progress.guesses).with_trials(0)
    }
}

impl<S: TreeSearch> Solver for AsSolver<S> {
    fn solve(&mut self, task: Task<'_>, meter: &mut Meter<'_>, answer: &mut [u8]) -> Outcome {
        self.attempt(task, meter, answer, Unobserved)
    }

    fn trace(
        &mut self,
        task: Task<'_>,
        meter: &mut Meter<'_>,
        answer: &mut [u8],
        observe: &mut dyn FnMut(Event),
    ) -> Option<Outcome> {
        Some(self.attempt(task, meter, answer, Tracer { filled: Vec::new(), observe }))
    }
}
