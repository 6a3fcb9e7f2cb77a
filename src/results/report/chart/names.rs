//! Solvers' settings, and names that say only how the solvers of a sweep differ.

use crate::results::folder::SolverInfo;
use crate::results::report::wording::{listed, printable};

/// The `key=value` parts of a built-in solver's label or spec. `None` for any other name.
pub(super) fn settings<'a>(solver: &SolverInfo, text: &'a str) -> Option<Vec<&'a str>> {
    let mut parts = text.split(':');
    (solver.is_in_process() && parts.next()? == solver.name).then(|| parts.collect())
}

/// Each solver's name less the settings that its whole algorithm shares, and less the algorithm's name
/// if there is no other. Then a sentence with what was left out, if anything was.
pub(super) fn short_names(solvers: &[SolverInfo]) -> (Vec<String>, Option<String>) {
    let typed: Vec<_> = solvers.iter().map(|solver| settings(solver, &solver.label)).collect();
    let mut stems = Vec::new();
    let mut shorten = |(solver, own): (&SolverInfo, &Option<Vec<&str>>)| {
        let own = own.as_ref()?;
        let kin = solvers.iter().zip(&typed).filter(|(other, _)| other.name == solver.name);
        let kin: Vec<_> = kin.filter_map(|(_, settings)| settings.as_ref()).collect();
        let (shared, mut differing): (Vec<&str>, Vec<&str>) =
            own.iter().partition(|setting| kin.iter().all(|other| other.contains(setting)));
        let is_alone = kin.len() == solvers.len();
        if kin.len() == 1 || (shared.is_empty() && !is_alone) {
            return None;
        }
        stems.push([&[&*solver.name], &shared[..]].concat().join(":"));
        if !is_alone || differing.is_empty() {
            differing.insert(0, if is_alone { "defaults" } else { &solver.name });
        }
        Some(differing.join(":"))
    };
    let name = |both: (&SolverInfo, _)| printable(&shorten(both).unwrap_or_else(|| both.0.label.clone()));
    let names = solvers.iter().zip(&typed).map(name).collect();
    stems.sort();
    stems.dedup();
    (
        names,
        (!stems.is_empty())
            .then(|| printable(&format!("Names show how solvers differ from {}.", listed(stems)))),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shortened(labels: &str) -> (String, Option<String>) {
        let solver = |label: &str| SolverInfo {
            label: label.to_owned(),
            name: label.split(':').next().unwrap().to_owned(),
            ..SolverInfo::default()
        };
        let (names, note) = short_names(&labels.split(' ').map(solver).collect::<Vec<_>>());
        (names.join(" "), note)
    }

    #[test]
    fn only_what_differs_is_named() {
        assert_eq!(shortened("g g:p=5 g:m=1").0, "defaults p=5 m=1");
        let (names, note) = shortened("g:m=1:p=5 g:m=1:p=9 dlx");
        assert_eq!(
            (&*names, &*note.unwrap()),
            ("g:p=5 g:p=9 dlx", "Names show how solvers differ from g:m=1.")
        );
        for unchanged in ["g:p=5", "g:p=5 dlx", "g g:p=5 dlx"] {
            assert_eq!(shortened(unchanged), (unchanged.to_owned(), None));
        }
    }
}
