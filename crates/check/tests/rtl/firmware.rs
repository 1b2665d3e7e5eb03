//! The real firmware on the RTL. Lockstep compares the state and the cycle at the end of each
//! instruction, and campaigns check each result against the reference model.

use rutile_bench::campaign::Campaign;
use rutile_bench::kernels;
use rutile_targets::otbn::lockstep;
use rutile_targets::{Engine, Method, Settings, Target};

fn targets() -> impl Iterator<Item = Box<dyn Target>> {
    let machines = lockstep::machines().into_iter();
    let built = machines.filter(|name| crate::subject(name).is_some());
    built.map(|name| {
        let settings = Settings {
            engine: Engine::Rtl,
            ..Settings::default()
        };
        let target = rutile_targets::open(name, &settings).unwrap();
        assert_eq!(target.method(), Method::Rtl);
        target
    })
}

#[test]
fn every_operation_runs_in_lockstep() {
    for target in targets() {
        let campaign = Campaign {
            target: &*target,
            operations: target.offers(),
            seed: 0,
            corrupt: false,
        };
        let rows = campaign.measure(1, drop).unwrap();
        assert_eq!(rows.len(), target.offers().len());
    }
}

#[test]
fn every_kernel_runs_in_lockstep() {
    for target in targets() {
        let offered = target.kernels().unwrap();
        assert!(!offered.is_empty());
        for kernel in offered {
            kernels::measure(&*target, &kernel, 0, 2, drop).unwrap();
        }
    }
}
