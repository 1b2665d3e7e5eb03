//! What every registered target must pass. `TARGETS=a,b` narrows these tests.

mod oracle;
mod plan;

use rutile_bench::campaign::Campaign;
use rutile_bench::kernels;
use rutile_check::acvp::VectorSet;
use rutile_testkit::acvp::{not_passed, public_file};

use self::plan::plans;

#[test]
fn the_public_vectors_pass() {
    for name in rutile_testkit::SCHEME_FILES {
        let Some(file) = public_file(name) else {
            continue;
        };
        let all = VectorSet::parse(&file, None).unwrap();
        for plan in plans() {
            let mut set = all.clone();
            plan.select(&mut set);
            let failures = not_passed(&*plan.target, &set).join("\n");
            assert!(
                failures.is_empty(),
                "{}, {name}:\n{failures}",
                plan.target.name()
            );
        }
    }
}

#[test]
fn random_runs_are_right_and_within_their_budgets() {
    let mut overruns = Vec::new();
    for plan in plans() {
        let target = &*plan.target;
        let failed = |error| format!("{}: {error}", target.name());
        let campaign = Campaign {
            target,
            operations: plan.operations(),
            seed: 0,
            corrupt: true,
        };
        let mut rows = campaign
            .measure(plan.runs(), |_| {})
            .map_err(failed)
            .unwrap();
        for kernel in target.kernels().unwrap() {
            let row = kernels::measure(target, &kernel, 0, plan.runs(), |_| {});
            rows.push(row.map_err(failed).unwrap());
        }
        if std::env::var_os("RUTILE_WRITE_BUDGETS").is_some() {
            plan.rewrite(&rows);
        } else {
            overruns.extend(rows.iter().flat_map(|row| plan.overruns(row)));
        }
    }
    let hint = "If that is meant, `make budgets TARGETS=name` records it.";
    assert!(overruns.is_empty(), "{}\n{hint}", overruns.join("\n"));
}

#[test]
fn kernels_are_right_at_the_ends_of_their_input_range() {
    for plan in plans() {
        for kernel in plan.target.kernels().unwrap() {
            let (n, q) = (kernel.ring.n, kernel.ring.q);
            let alternating = |period| (0..n).map(|i| (i / period % 2) as u32 * (q - 1)).collect();
            let inputs: [Vec<u32>; 5] = [
                vec![0; n],
                vec![q - 1; n],
                vec![q / 2; n],
                alternating(1),
                alternating(n / 2),
            ];
            for (index, input) in inputs.iter().enumerate() {
                let run = plan.target.run_kernel(&kernel, input, input).unwrap();
                let name = format!("{} {} {}", plan.target.name(), kernel.ring, kernel.name());
                assert_eq!(
                    kernel.check(input, input, &run.output),
                    Ok(()),
                    "{name}, input {index}"
                );
            }
        }
    }
}
