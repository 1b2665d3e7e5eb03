//! The public cases, in lockstep.

use rutile_isa::Program;
use rutile_sim::{Config, Image, Randomness, Simulator};
use rutile_targets::otbn::lockstep::Lockstep;
use serde_json::{Value, json};

/// They need the masking accelerator, whose registers are illegal here, or a record of which words
/// have been written. They still run in lockstep, but cannot end as the reference does.
const EXEMPT: &[&str] = &["csr/mai", "errors/mai", "errors/unwritten_dmem"];

#[test]
fn every_case_passes_unless_it_needs_what_is_left_out() {
    let (Some(path), Some(subject)) = (
        rutile_testkit::vectors("otbn/cases.jsonl"),
        crate::subject("otbn"),
    ) else {
        return;
    };
    let mut core = Lockstep::with_runner(&subject.runner).unwrap();
    let (mut passed, mut failures) = (0, Vec::new());
    for (index, line) in std::fs::read_to_string(path).unwrap().lines().enumerate() {
        let case: Value = serde_json::from_str(line).unwrap();
        let name = case["name"].as_str().unwrap();
        let bytes = |field: &str| hex::decode(case[field].as_str().unwrap()).unwrap();
        let program = Program {
            imem: bytes("imem")
                .as_chunks()
                .0
                .iter()
                .map(|&word| u32::from_le_bytes(word))
                .collect(),
            dmem: bytes("dmem"),
            ..Program::default()
        };
        let loaded = program.dmem.len();
        let config = Config {
            randomness: [Randomness::Upstream, Randomness::Seeded(7)][index % 2],
            ..Config::default()
        };
        let mut simulator = Simulator::new(Image::new(&subject.machine, program).unwrap(), config);
        let stop = core.run(&mut simulator, 1_000_000, &mut ());
        let stop = stop.unwrap_or_else(|error| panic!("{name}: {error}"));
        if EXEMPT.iter().any(|kind| name.starts_with(kind)) {
            continue;
        }

        // Lockstep has shown this state to be the RTL's, unless the error is one that it cannot see.
        let outcome = json!({
            "cycles": simulator.cycles(),
            "instructions": simulator.instructions(),
            "err_bits": stop.err_bits().0,
            "gpr": (2..32).map(|x| simulator.gpr(x)).collect::<Value>(),
            "wdr": (0..32).map(|w| format!("{:x}", simulator.wdr(w))).collect::<Value>(),
            "flags": simulator.flags(),
            "mod": format!("{:x}", simulator.modulus()),
            "acc": format!("{:x}", simulator.acc()),
            "dmem": hex::encode(&simulator.dmem().bytes()[..loaded]),
        });
        if outcome == case["expect"] && !stop.err_bits().is_fatal() {
            passed += 1;
        } else {
            failures.push(format!("{name}: {stop}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    eprintln!("{passed} cases passed");
}
