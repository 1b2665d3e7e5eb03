//! The bytes that OpenTitan's assembler made of the conformance programs.

use rutile_asm::Assembler;
use rutile_isa::Machine;

#[test]
fn conformance_programs_give_upstreams_bytes() {
    let Some(path) = rutile_testkit::vectors("otbn/cases.jsonl") else {
        return;
    };
    let cases = std::fs::read_to_string(path).unwrap();
    let machine = Machine::otbn();
    let mut failures = Vec::new();
    for line in cases.lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let field = |name: &str| case[name].as_str().unwrap();
        match Assembler::new(&machine).assemble_text(field("source")) {
            Ok(assembly) => {
                let program = assembly.program;
                if hex::encode(program.imem_bytes()) != field("imem")
                    || hex::encode(&program.dmem) != field("dmem")
                {
                    failures.push(format!("{}: other bytes", field("name")));
                }
            }
            Err(error) => failures.push(format!("{}: {error}", field("name"))),
        }
    }
    assert!(cases.lines().count() > 0);
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
