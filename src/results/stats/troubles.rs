//! What went wrong in a run as a whole, which needs no statistics.

use crate::base::choice::Choice;
use crate::results::folder::{Load, Manifest, Status, Tally};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Troubles {
    pub(crate) load: Load,
    pub(crate) solvers: Vec<SolverTroubles>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SolverTroubles {
    pub(crate) statuses: [u64; Status::ALL.len()],
    /// The times that it reported and that passed, over the groups where the first is far below.
    pub(crate) doubted_ns: Option<[u64; 2]>,
}

impl Troubles {
    pub(crate) fn new(manifest: &Manifest, tally: &Tally) -> Self {
        let of_solver = |solver: usize| {
            let cells = || tally.cells.iter().map(|cells| &cells[solver]);
            let doubted = cells().filter_map(|cell| cell.doubted_ns());
            SolverTroubles {
                statuses: std::array::from_fn(|status| cells().map(|cell| cell.statuses[status]).sum()),
                doubted_ns: (doubted.filter(|_| manifest.solvers[solver].reports_own_times()))
                    .reduce(|all, one| [0, 1].map(|index| all[index].saturating_add(one[index]))),
            }
        };
        Self { load: tally.load, solvers: (0..manifest.solvers.len()).map(of_solver).collect() }
    }
}
