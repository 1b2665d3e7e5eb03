//! The real firmware on the RTL. Campaigns check each result against the reference model.

use rutile_bench::campaign::Campaign;
use rutile_bench::kernels;
use rutile_targets::otbn::lockstep::MACHINES;
use rutile_targets::{Engine, Method, Settings, Target};

/// Each machine on the simulator, and on the RTL.
fn pairs() -> impl Iterator<Item = [Box<dyn Target>; 2]> {
    let built = MACHINES
        .iter()
        .filter(|name| crate::subject(name).is_some());
    built.map(|name| {
        let pair = [Engine::Sim, Engine::Rtl].map(|engine| {
            let settings = Settings {
                engine,
                ..Settings::default()
            };
            rutile_targets::open(name, &settings).unwrap()
        });
        assert_eq!(pair[1].method(), Method::Rtl);
        pair
    })
}

#[test]
fn every_operation_takes_the_simulators_cycles() {
    for pair in pairs() {
        let [simulated, on_rtl] = pair.each_ref().map(|target| {
            let campaign = Campaign {
                target: &**target,
                operations: target.offers(),
                seed: 0,
                corrupt: false,
            };
            let rows = campaign.measure(1, drop).unwrap();
            rows.iter().map(|row| row.cycles.max).collect::<Vec<_>>()
        });
        assert_eq!(simulated, on_rtl);
    }
}

#[test]
fn every_kernel_takes_the_simulators_cycles() {
    for pair in pairs() {
        for kernel in pair[0].kernels().unwrap() {
            let [simulated, on_rtl] = pair.each_ref().map(|target| {
                let row = kernels::measure(&**target, &kernel, 0, 2, drop);
                row.unwrap().cycles.max
            });
            assert_eq!(simulated, on_rtl);
        }
    }
}
