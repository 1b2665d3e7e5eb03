//! The public conformance cases, from their binaries.

use rutile_isa::Machine;
use rutile_sim::{Config, Image, Randomness, Simulator};
use rutile_testkit::conformance::cases;
use rutile_testkit::programs::LIMIT;

#[test]
fn every_case_matches_under_any_randomness_and_initial_registers() {
    let upstream = Config {
        randomness: Randomness::Upstream,
        ..Config::default()
    };
    let junk = Config {
        kmac_jitter: None,
        ..Config::hostile(7)
    };
    let machine = Machine::otbn();
    for case in cases() {
        let image = Image::new(&machine, case.program.clone()).unwrap();
        for config in [upstream, junk] {
            let mut simulator = Simulator::new(image.clone(), config);
            let stop = simulator.run(LIMIT);
            case.assert_ends_in(&case.outcome(&simulator, &stop));
        }
    }
}
