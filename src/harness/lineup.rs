//! Turning the list of solvers that a user typed into contestants.

use crate::base::error::{Result, ensure};
use crate::solver::{Contestant, Registry};

const DEFAULT_SOLVERS: [&str; 8] =
    ["singles", "cartesian", "backtrack", "mrv", "genetic", "dlx", "simd", "simd-batch"];
const LARGEST_SWEEP: usize = 1000;

/// The contestants named, or by default the standard eight and any that are not built in.
/// A program that the user has declared takes part in either case.
pub(super) fn choose(specs: &[String], registry: &Registry) -> Result<Vec<Contestant>> {
    let mut labels: Vec<String> = Vec::new();
    if specs.is_empty() {
        let builtin = Registry::builtin();
        let is_default =
            |name: &&str| DEFAULT_SOLVERS.contains(name) || builtin.names().all(|known| known != *name);
        labels.extend(registry.names().filter(is_default).map(str::to_owned));
    }
    for spec in specs.iter().map(|spec| spec.trim()) {
        if spec == "all" {
            labels.extend(registry.names().map(str::to_owned));
        } else {
            labels.extend(sweep(spec)?);
        }
    }
    let programs = registry.algorithms().iter().filter(|algorithm| !algorithm.in_process);
    labels.extend(programs.map(|program| program.name.clone()));
    let mut seen = std::collections::HashSet::new();
    labels.retain(|label| seen.insert(label.clone()));
    Ok(labels.iter().map(|label| registry.select(label)).collect::<Result<_, _>>()?)
}

/// Every combination of the values separated by `|`, the last parameter changing fastest.
fn sweep(spec: &str) -> Result<Vec<String>> {
    let mut parts = spec.split(':');
    let mut specs = vec![parts.next().unwrap_or_default().to_owned()];
    for part in parts {
        let (key, values) = part.split_at(part.find('=').map_or(0, |equals| equals + 1));
        let extend = |stem| values.split('|').map(move |value| format!("{stem}:{key}{value}"));
        specs = specs.iter().flat_map(extend).collect();
        ensure!(
            specs.len() <= LARGEST_SWEEP,
            Invalid,
            "solver `{spec}` sweeps more than {LARGEST_SWEEP} combinations"
        );
    }
    Ok(specs)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sweep_is_the_product_of_its_lists() {
        assert_eq!(sweep("dlx").unwrap(), ["dlx"]);
        let expected = ["g:a=1:b=x:c=5", "g:a=1:b=x:c=6", "g:a=2:b=x:c=5", "g:a=2:b=x:c=6"];
        assert_eq!(sweep("g:a=1|2:b=x:c=5|6").unwrap(), expected);
    }
}
