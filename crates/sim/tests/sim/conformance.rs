//! The public conformance cases, from their binaries.

use rutile_isa::{Machine, Program};
use rutile_sim::{Config, Image, Randomness, Simulator};
use serde_json::{Value, json};

fn outcome(case: &Value, config: Config) -> Value {
    let bytes = |field: &str| hex::decode(case[field].as_str().unwrap()).unwrap();
    let word = |bytes: &[u8]| u32::from_le_bytes(bytes.try_into().unwrap());
    let program = Program {
        imem: bytes("imem").chunks(4).map(word).collect(),
        dmem: bytes("dmem"),
        ..Program::default()
    };
    let loaded = program.dmem.len();
    let mut simulator = Simulator::new(Image::new(&Machine::otbn(), program).unwrap(), config);
    let stop = simulator.run(1_000_000);
    json!({
        "cycles": simulator.cycles(),
        "instructions": simulator.instructions(),
        "err_bits": stop.err_bits().0,
        "gpr": (2..32).map(|x| simulator.gpr(x)).collect::<Vec<_>>(),
        "wdr": (0..32).map(|w| format!("{:x}", simulator.wdr(w))).collect::<Vec<_>>(),
        "flags": simulator.flags(),
        "mod": format!("{:x}", simulator.modulus()),
        "acc": format!("{:x}", simulator.acc()),
        "dmem": hex::encode(&simulator.dmem().bytes()[..loaded]),
    })
}

#[test]
fn every_case_matches_under_any_randomness_and_initial_registers() {
    let Some(path) = rutile_testkit::vectors("otbn/cases.jsonl") else {
        return;
    };
    let cases = std::fs::read_to_string(path).unwrap();
    let upstream = Config {
        randomness: Randomness::Upstream,
        ..Config::default()
    };
    let junk = Config {
        kmac_jitter: None,
        ..Config::hostile(7)
    };
    let mut failures = Vec::new();
    for line in cases.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        for config in [upstream, junk] {
            let actual = outcome(&case, config);
            let expected = case["expect"].as_object().unwrap();
            let wrong: Vec<_> = expected
                .keys()
                .filter(|&key| actual[key] != expected[key])
                .collect();
            if !wrong.is_empty() {
                failures.push(format!(
                    "{}: {wrong:?} differ; GPRs are {}",
                    case["name"], actual["gpr"]
                ));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
