//! Vector files, run on a target.

use rutile_check::acvp::{Outcome, VectorSet};
use rutile_targets::Target;

/// The contents of a public file, if it is present.
pub fn public_file(name: &str) -> Option<Vec<u8>> {
    Some(std::fs::read(crate::vectors(name)?).unwrap())
}

/// The cases of a set that do not pass, with the reason.
pub fn not_passed(target: &dyn Target, set: &VectorSet) -> Vec<String> {
    let outcomes = set.run(target, |_| {}).unwrap();
    let cases = set.cases.iter().zip(outcomes);
    let others = cases.filter(|(_, outcome)| !matches!(outcome, Outcome::Passed { .. }));
    others
        .map(|(case, outcome)| format!("{}: {outcome:?}", case.label))
        .collect()
}
