//! The public cases, in lockstep.

use rutile_sim::{Config, Image, Randomness, Simulator};
use rutile_targets::otbn::lockstep::Lockstep;
use rutile_testkit::conformance::cases;
use rutile_testkit::programs::LIMIT;

/// They need the masking accelerator, whose registers are illegal here, or a record of which words
/// have been written. They still run in lockstep, but cannot end as the reference does.
const EXEMPT: &[&str] = &["csr/mai", "errors/mai", "errors/unwritten_dmem"];

#[test]
fn every_case_passes_unless_it_needs_what_is_left_out() {
    let Some(subject) = crate::subject("otbn") else {
        return;
    };
    let mut core = Lockstep::with_runner(&subject.runner).unwrap();
    for (index, case) in cases().iter().enumerate() {
        let name = &case.name;
        let config = Config {
            randomness: [Randomness::Upstream, Randomness::Seeded(7)][index % 2],
            ..Config::default()
        };
        let image = Image::new(&subject.machine, case.program.clone()).unwrap();
        let mut simulator = Simulator::new(image, config);
        let stop = core.run(&mut simulator, LIMIT, &mut ());
        let stop = stop.unwrap_or_else(|error| panic!("{name}: {error}"));
        if !EXEMPT.iter().any(|kind| name.starts_with(kind)) {
            // Lockstep has shown this state to be the RTL's, unless the error is one that it cannot see.
            assert!(!stop.err_bits().is_fatal(), "{name}: {stop}");
            case.assert_ends_in(&case.outcome(&simulator, &stop));
        }
    }
}
