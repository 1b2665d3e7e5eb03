//! The public vectors, as many as a target's plan asks for.

use rutile_check::acvp::VectorSet;
use rutile_testkit::acvp::{not_passed, public_file};
use serde_json::Value;

use crate::plan::Plan;

/// NIST's file with a group for each parameter set in each of eight framings.
const SIGNING: &str = "acvp/sigGen.json";

pub fn the_public_vectors_pass(plan: &Plan) {
    let (operations, extent) = (plan.operations(), plan.vectors());
    for name in rutile_testkit::SCHEME_FILES {
        let Some(mut file) = public_file(name) else {
            continue;
        };
        if name == SIGNING && extent == "group" {
            file = with_each_set_and_framing_once(&file);
        }
        let mut set = VectorSet::parse(&file, None).unwrap();
        set.cases
            .retain(|case| case.operations().any(|it| operations.contains(&it)));
        match extent {
            "all" => {}
            "group" => set.sample(1),
            count => {
                let step = set.cases.len().div_ceil(count.parse().unwrap());
                set.cases = set.cases.drain(..).step_by(step.max(1)).collect();
            }
        }
        let failures = not_passed(&*plan.target, &set).join("\n");
        assert!(failures.is_empty(), "{name}:\n{failures}");
    }
}

/// Keeps one group of each framing, and lets the parameter sets take turns.
fn with_each_set_and_framing_once(file: &[u8]) -> Vec<u8> {
    const SETS: [&str; 3] = ["ML-DSA-44", "ML-DSA-65", "ML-DSA-87"];
    const FRAMING: [&str; 4] = [
        "deterministic",
        "signatureInterface",
        "preHash",
        "externalMu",
    ];
    let mut file: Value = serde_json::from_slice(file).unwrap();
    let groups = file["testGroups"].as_array_mut().unwrap();
    let mut framings = Vec::new();
    groups.retain(|group| {
        let framing = FRAMING.map(|field| group[field].clone());
        if !framings.contains(&framing) {
            framings.push(framing.clone());
        }
        let turn = framings.iter().position(|it| *it == framing).unwrap();
        group["parameterSet"] == SETS[turn % SETS.len()]
    });
    assert!(groups.len() == framings.len() && groups.len() >= SETS.len());
    serde_json::to_vec(&file).unwrap()
}
