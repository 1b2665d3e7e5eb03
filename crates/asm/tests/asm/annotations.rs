//! What the assembler tells other tools: paths through `.declassify`, register names, unread constants.

use rutile_asm::Assembler;
use rutile_isa::{Machine, Program};

use crate::support::{address, program};

/// The program as it comes back from its ELF file.
fn stored(source: &str) -> Program {
    let machine = Machine::otbn();
    Program::from_elf(&program(source).to_elf(&machine), &machine).unwrap()
}

/// For each directive, whether the jump at the label `from` passes it.
fn passed(source: &str) -> Vec<bool> {
    let program = stored(source);
    let from = Some(address(&program, "from"));
    let directives = program.declassifications.iter();
    directives.map(|it| it.is_passed_by_jump(from)).collect()
}

#[test]
fn a_jump_passes_only_the_declassifications_below_its_label() {
    let tail = "nop; top: 1: .declassify a, x2; middle: .declassify b, x3; 2: here = .; ecall";
    for (jump, expected) in [
        ("j top", [true, true]),
        ("beqz x2, 1f", [true, true]),
        ("call middle", [false, true]),
        ("j other; other = middle", [false, true]),
        ("bnez x2, 2f", [false, false]),
        ("j here", [false, false]),
        ("j .+8", [false, false]),
        (".word 0x0080006f", [false, false]),
        ("jr x5; la x5, top", [true, true]),
        ("jr x5; la x5, top; la x5, middle", [false, true]),
        ("jr x5; la x5, 2f", [false, false]),
        ("jr x5", [false, false]),
    ] {
        assert_eq!(passed(&format!("from: {jump}; {tail}")), expected, "{jump}");
    }
    let routine = "from: call first; ecall; first: .func f; .declassify a, x2; ret; .endfunc";
    assert_eq!(passed(routine), [true]);
    let repeated = "from: j twice; twice: .declassify a, x2; twice: ecall";
    assert_eq!(passed(repeated), [false]);
}

#[test]
fn a_long_branch_that_is_not_taken_falls_through() {
    let source = "from: beqz x2, far; .declassify a, x2; 1: .rept 1100; nop; .endr; far: ecall";
    assert_eq!(passed(source), [true]);
}

#[test]
fn a_run_passes_the_declassifications_below_its_entry() {
    let program = stored(
        ".declassify a, x2; start: ret
         one: .declassify b, x2; 1: ret
         two: .declassify c, x2; three: ret",
    );
    let [start, one, two] = &program.declassifications[..] else {
        panic!("{:?}", program.declassifications);
    };
    let entered = [start, one, two].map(|it| it.is_passed_by_jump(None));
    assert_eq!(entered, [true, true, false]);
    assert!(two.is_passed_by_entry_at("two") && !two.is_passed_by_entry_at("three"));
}

#[test]
fn annotations_without_paths_or_register_names_open_and_let_no_jump_pass() {
    let machine = Machine::otbn();
    let source = ".reg count, x2; from: j top; top: .declassify a, count; ecall";
    let mut elf = program(source).to_elf(&machine);
    for key in [&b"\"paths\""[..], b"\"register_names\""] {
        let at = elf.windows(key.len()).position(|it| it == key).unwrap();
        elf[at + 1] = b'_';
    }
    let old = Program::from_elf(&elf, &machine).unwrap();
    assert_eq!(old.source_map, program(source).source_map);
    assert!(!old.declassifications[0].is_passed_by_jump(Some(0)));
    assert!(old.register_names.at(0).is_empty());
}

#[test]
fn register_names_are_known_at_each_instruction() {
    let program = stored(
        "nop
         .reg sum, w3; .reg count, x4; nop
         .func f; .reg sum, x7; nop; .reg sum, x8; .reg own, w9; ret; .endfunc
         .reg count, x5; ecall
         .reg late, x6",
    );
    let names = |word: u32| {
        let names = program.register_names.at(4 * word).into_iter();
        let file = |wide| if wide { 'w' } else { 'x' };
        let names = names.map(|it| format!("{}={}{}", it.name, file(it.wide), it.number));
        names.collect::<Vec<_>>().join(" ")
    };
    let expected = [
        "",
        "count=x4 sum=w3",
        "count=x4 sum=x7",
        "count=x4 own=w9 sum=x8",
        "count=x5 sum=w3",
        "",
    ];
    assert_eq!([0, 1, 2, 3, 4, 5].map(names), expected);
    assert_eq!(program.register_names.find("sum", 8).unwrap().number, 7);
    assert_eq!(program.register_names.find("own", 16), None);
}

#[test]
fn a_given_constant_is_read_only_if_it_can_change_the_program() {
    let machine = Machine::otbn();
    let assembler = Assembler::new(&machine).define("N", 3);
    for (source, read) in [
        ("li x2, N", true),
        ("N = N + 1", true),
        (".ifdef N; nop; .endif", true),
        (".if defined(N); nop; .endif", true),
        (".ifndef N; N = 1; .endif; li x2, N", true),
        (".ifndef N; N = 1; .else; nop; .endif", true),
        (".ifndef N; N = 1; .endif", false),
        ("N = 1; li x2, N", false),
        (".for N, 0, 2; li x2, N; .endfor", false),
        (".if 0; li x2, N; .endif", false),
        (".macro unused; li x2, N; .endm", false),
    ] {
        let unread = assembler.assemble_text(source).unwrap().unread;
        assert_eq!(unread, if read { &[][..] } else { &["N"] }, "{source}");
    }
    let derived = assembler.defsym("M=N+1").unwrap();
    assert_eq!(derived.assemble_text("nop").unwrap().unread, ["M"]);
}
