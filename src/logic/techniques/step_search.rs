//! What every technique is given beside the board.

use super::chains::ChainMemory;
use super::templates::Templates;
use crate::logic::board::{Board, Changes};
use crate::logic::sets::Mask;
use crate::logic::step::Pattern;

/// What a solve tells its *watcher*: the caller's closure, which answers whether to go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Progress {
    /// This many more steps have been taken.
    Steps(usize),
    /// The search for the next step goes on.
    Searching,
}

/// Memory that the techniques reuse from one search to the next.
#[derive(Debug, Default)]
pub(in crate::logic) struct Workspace {
    /// For each technique, what has changed since it last found nothing.
    pub(super) unsearched: [Changes; 30],
    pub(super) templates: Templates,
    pub(super) chains: ChainMemory,
}

impl Workspace {
    /// To be told of every change to the board, the start of a new puzzle included.
    #[inline]
    pub(in crate::logic) fn note(&mut self, changes: Changes) {
        self.unsearched.iter_mut().for_each(|unsearched| unsearched.add(changes));
    }
}

/// The search for the next step: its memory, who may stop it, and a place for the explanation.
pub(in crate::logic) struct StepSearch<'a> {
    pub(in crate::logic) workspace: &'a mut Workspace,
    /// A pattern that lies within one unit or one digit need be sought only in these.
    pub(super) changes: Changes,
    watch: Option<&'a mut dyn FnMut(Progress) -> bool>,
    pub(super) stopped: bool,
    /// `None` when no explanation is wanted.
    pub(super) explanation: Option<(String, Pattern)>,
}

impl<'a> StepSearch<'a> {
    fn new(workspace: &'a mut Workspace) -> Self {
        Self { workspace, changes: Changes::EVERYWHERE, watch: None, stopped: false, explanation: None }
    }

    pub(in crate::logic) fn explaining(workspace: &'a mut Workspace) -> Self {
        Self { explanation: Some(Default::default()), ..Self::new(workspace) }
    }

    pub(in crate::logic) fn watched(
        workspace: &'a mut Workspace,
        watch: &'a mut dyn FnMut(Progress) -> bool,
    ) -> Self {
        Self { watch: Some(watch), ..Self::new(workspace) }
    }

    /// Tells the watcher, and says whether to go on. Once false, always false.
    pub(in crate::logic) fn report(&mut self, progress: Progress) -> bool {
        self.stopped = self.stopped || self.watch.as_mut().is_some_and(|watch| !watch(progress));
        !self.stopped
    }

    /// The digits on which a technique that looks at one digit alone may find something.
    pub(super) fn promising_digits(&mut self, board: &Board) -> Mask {
        self.workspace.templates.with_impossible_places(board, self.changes.digits)
    }

    /// Records the reason for a finding, and what to highlight. Rating alone never calls `describe`.
    #[inline]
    pub(super) fn explain(&mut self, describe: impl FnOnce() -> (String, Pattern)) {
        if let Some(explanation) = &mut self.explanation {
            *explanation = describe();
        }
    }

    /// The explanation of the last finding.
    pub(in crate::logic) fn into_explanation(self) -> (String, Pattern) {
        self.explanation.unwrap_or_default()
    }
}
