//! One thread's part: solving a piece of the input, checking the answers, and writing them as text.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::feed::Piece;
use super::{Question, Style};
use crate::algorithms::fastest_for;
use crate::base::choice::Choice;
use crate::base::random::derive_seed;
use crate::formats::pretty;
use crate::puzzle::{Batch, Puzzle, Shape, verify};
use crate::referee::count::{Counter, Solutions};
use crate::results::folder::Status;
use crate::solver::{Claim, Contestant, Limits, Outcome, Solver, Stop, contain};

/// Pieces are sized to take about this long, so that slow puzzles are shared among the threads.
const PIECE_TIME: Duration = Duration::from_millis(4);
const LARGEST_PIECE: usize = 512;
/// The nodes that a second solver may spend on refuting a claim that there is no solution.
const REFEREE_NODES: u64 = 100_000;

pub(super) struct Worker<'a> {
    question: &'a Question<'a>,
    limits: &'a Limits,
    kit: Option<Kit>,
    piece_size: usize,
    seeds: Vec<u64>,
    answers: Vec<u8>,
    outcomes: Vec<Outcome>,
    pub(super) unanswered: u64,
    pub(super) first_fault: Option<String>,
}

/// The solvers for one kind of puzzle, each built when it is first needed.
struct Kit {
    kind: (Shape, bool),
    contestant: Contestant,
    solver: Option<Box<dyn Solver>>,
    referee: Option<Counter>,
}

impl Kit {
    /// The kit in `slot`, replaced first if it is for another kind of puzzle.
    fn fitting<'k>(slot: &'k mut Option<Self>, question: &Question<'_>, puzzles: Batch<'_>) -> &'k mut Self {
        let kind = (puzzles.shape(), puzzles.has_marks());
        slot.take_if(|kit| kit.kind != kind);
        slot.get_or_insert_with(|| {
            let contestant = question.solver.clone().unwrap_or_else(|| {
                question.registry.select(fastest_for(puzzles)).expect("the solver is built in")
            });
            Self { kind, contestant, solver: None, referee: None }
        })
    }

    fn finds_a_solution(&mut self, puzzle: Puzzle<'_>, limits: &Limits) -> bool {
        let other = if self.contestant.algorithm.name == "dlx" { "mrv" } else { "dlx" };
        let referee = self.referee.get_or_insert_with(|| Counter::using(other, puzzle.shape()));
        let limits = Limits { nodes: Some(REFEREE_NODES), ..limits.clone() };
        referee
            .count(puzzle.into(), &limits)
            .any(|(found, _)| matches!(found, Solutions::One | Solutions::Several))
    }
}

impl<'a> Worker<'a> {
    pub(super) fn new(question: &'a Question<'a>, limits: &'a Limits) -> Self {
        let (seeds, answers, outcomes) = Default::default();
        Self {
            question,
            limits,
            kit: None,
            piece_size: 1,
            seeds,
            answers,
            outcomes,
            unanswered: 0,
            first_fault: None,
        }
    }

    /// How many puzzles like these to take at once.
    pub(super) fn appetite(&mut self, puzzles: Batch<'_>) -> usize {
        let is_batched = Kit::fitting(&mut self.kit, self.question, puzzles).contestant.algorithm.batched;
        // Which of several solutions a batch solver finds depends on the batch, so timing must not cut it.
        if is_batched && self.question.style != Style::Count { usize::MAX } else { self.piece_size }
    }

    /// Appends a line or a board for each puzzle.
    pub(super) fn answer(&mut self, piece: &Piece, text: &mut Vec<u8>) -> Result<()> {
        let (puzzles, start) = (piece.puzzles(), Instant::now());
        self.seeds.resize(puzzles.len(), 0);
        self.answers.resize(puzzles.cells().len(), 0);
        self.outcomes.resize(puzzles.len(), Outcome::default());
        self.attempt(piece, 0..puzzles.len())?;
        let size = if start.elapsed() < PIECE_TIME { self.piece_size * 2 } else { self.piece_size / 2 };
        self.piece_size = size.clamp(1, LARGEST_PIECE);

        let answers = std::mem::take(&mut self.answers);
        let (shape, counts) = (puzzles.shape(), 1..=self.question.goal.limit());
        for (index, (answer, position)) in
            answers.chunks_exact(shape.cells()).zip(piece.positions()).enumerate()
        {
            if self.question.style == Style::Board && position > 0 {
                text.push(b'\n');
            }
            let puzzle = puzzles.get(index);
            match self.outcomes[index].claim {
                Claim::Solved(count) if counts.contains(&count) && verify(puzzle, answer).is_ok() => {
                    write_solution(self.question.style, Puzzle::new(shape, answer), count, text);
                }
                claim => self.write_other(piece, index, claim, answer, text),
            }
        }
        self.answers = answers;
        Ok(())
    }

    /// Fills in the answers and outcomes of these puzzles. After a panic, finds out which caused it.
    fn attempt(&mut self, piece: &Piece, range: std::ops::Range<usize>) -> Result<()> {
        let (puzzles, goal) = (piece.puzzles().slice(range.clone()), self.question.goal);
        let kit = Kit::fitting(&mut self.kit, self.question, puzzles);
        let (seeds, outcomes) = (&mut self.seeds[range.clone()], &mut self.outcomes[range.clone()]);
        if !kit.contestant.supports(puzzles, goal) {
            outcomes.fill(Outcome::new(Claim::Unsupported));
            return Ok(());
        }
        if kit.contestant.algorithm.stochastic {
            for (seed, position) in seeds.iter_mut().zip(piece.positions().skip(range.start)) {
                *seed = derive_seed(self.question.seed, position);
            }
        }
        let mut solver = kit.solver.take().map_or_else(|| kit.contestant.build(puzzles.shape()), Ok)?;
        let answers = &mut self.answers[range.start * puzzles.shape().cells()..][..puzzles.cells().len()];
        match contain(|| solver.solve_batch(puzzles, goal, seeds, self.limits, answers, outcomes)) {
            Ok(()) => kit.solver = Some(solver),
            Err(message) if range.len() == 1 => {
                outcomes[0] = Outcome::new(Claim::Crashed);
                self.note_fault(piece, range.start, &message);
            }
            Err(message) => {
                range.clone().try_for_each(|index| self.attempt(piece, index..index + 1))?;
                self.note_fault(piece, range.start, &format!("in a batch from here on, {message}"));
            }
        }
        Ok(())
    }

    /// Writes the line of a puzzle that has no verified solution.
    #[cold]
    fn write_other(&mut self, piece: &Piece, index: usize, claim: Claim, answer: &[u8], text: &mut Vec<u8>) {
        let puzzle = piece.puzzles().get(index);
        let kit = Kit::fitting(&mut self.kit, self.question, puzzle.into());
        let (status, fault) = match claim {
            Claim::Solved(count) => match verify(puzzle, answer) {
                Ok(()) => (Status::Wrong, Some(format!("the count of {count} solutions is out of range"))),
                Err(fault) => (Status::Wrong, Some(fault.to_string())),
            },
            Claim::NoSolution if kit.finds_a_solution(puzzle, self.limits) => {
                (Status::Wrong, Some("the solver claims that there is no solution, but there is".to_owned()))
            }
            Claim::NoSolution if self.question.style == Style::Count => {
                return text.extend_from_slice(b"0\n");
            }
            Claim::NoSolution => (Status::NoSolution, None),
            Claim::Stuck => (Status::Stuck, None),
            Claim::Stopped(Stop::Timeout) => (Status::Timeout, None),
            Claim::Stopped(Stop::NodeLimit) => (Status::NodeLimit, None),
            Claim::Stopped(Stop::Cancelled) | Claim::Crashed => (Status::Crashed, None),
            Claim::Unsupported => (Status::Unsupported, None),
        };
        if let Some(fault) = fault {
            self.note_fault(piece, index, &fault);
        }
        self.unanswered += 1;
        text.extend_from_slice(status.name().as_bytes());
        text.push(b'\n');
    }

    fn note_fault(&mut self, piece: &Piece, index: usize, cause: &str) {
        self.first_fault.get_or_insert_with(|| format!("{}: {cause}", piece.location(index)));
    }
}

#[inline]
fn write_solution(style: Style, solution: Puzzle<'_>, count: u64, text: &mut Vec<u8>) {
    match (style, <&[u8; 81]>::try_from(solution.cells())) {
        (Style::Line, Ok(digits)) => text.extend_from_slice(&digits.map(|digit| b'0' + digit)),
        (Style::Line, Err(_)) => solution.write_canonical(text),
        (Style::Board, _) => text.extend_from_slice(pretty(solution).trim_end().as_bytes()),
        (Style::Count, _) => text.extend_from_slice(itoa::Buffer::new().format(count).as_bytes()),
    }
    text.push(b'\n');
}
