//! The bytes that OpenTitan's assembler made of the conformance programs.

use rutile_asm::Assembler;
use rutile_isa::Machine;
use rutile_testkit::conformance::cases;

#[test]
fn conformance_programs_give_upstreams_bytes() {
    let machine = Machine::otbn();
    for case in cases() {
        let name = &case.name;
        let assembly = Assembler::new(&machine).assemble_text(&case.source);
        let assembly = assembly.unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!(assembly.program.imem, case.program.imem, "{name}");
        assert_eq!(assembly.program.dmem, case.program.dmem, "{name}");
    }
}
