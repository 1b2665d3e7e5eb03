//! Reading test files and judging runs by them.

use rutile_opentitan::case::Format::{self, Hjson, Memory, Registers};
use rutile_opentitan::case::MemoryOrder::{OpenTitan, Pavona};
use rutile_opentitan::case::{Case, Verdict};

use crate::support::{LIMIT, PROGRAM, image, simulator};

fn judge(source: &str, format: Format, file: &str) -> Verdict {
    let mut simulator = simulator(source);
    let case = Case::read(file.as_bytes(), format, simulator.image()).unwrap();
    case.prepare(&mut simulator);
    let stop = simulator.run(LIMIT);
    case.check(&simulator, &stop)
}

#[track_caller]
fn passes(format: Format, file: &str, compared: usize) {
    let passed = Verdict {
        compared,
        ..Verdict::default()
    };
    assert_eq!(judge(PROGRAM, format, file), passed);
}

#[track_caller]
fn fails(format: Format, file: &str, words: &str) {
    let report = judge(PROGRAM, format, file).failures.join("\n");
    assert!(report.contains(words), "{report}");
}

#[test]
fn registers_are_decimal_or_hex() {
    passes(
        Registers,
        "# all\nx3 = 7\nw0 = 287454021 # sum\nSTOP_PC=0x8\nINSN_CNT = 11\nx1 = 0",
        5,
    );
    let largest =
        "w1 = 115792089237316195423570985008687907853269984665640564039457584007913129639935";
    assert_eq!(
        judge("bn.not w1, w0; ecall", Registers, largest).failures,
        [""; 0]
    );
    fails(
        Registers,
        "x3 = 8",
        "x3 is 0x00000007 (7), expected 0x00000008 (8)",
    );
    fails(
        Registers,
        "w0 = 0x11223346",
        &format!("00000000 11223345\n{:>84}", "^"),
    );
}

#[test]
fn memory_starts_with_its_last_byte() {
    passes(Memory, "output: 11223345\ninput: 0x3344", 2);
    fails(Memory, "output: 45332211", "reversed");
    fails(Memory, "output: 0111223345", "differs in 1 of its 5 bytes");
    fails(
        Memory,
        &format!("blank: {}", "ff".repeat(256)),
        "and in 4 more",
    );
}

#[test]
fn memory_that_was_never_written_passes_as_zero_with_a_warning() {
    let verdict = judge(PROGRAM, Memory, "blank: 00000000");
    assert!(verdict.failures.is_empty() && verdict.warnings[0].contains("never written"));
}

#[test]
fn an_entry_point_may_end_with_its_ret_but_with_no_other_fault() {
    let file = r#"{
        entrypoint: increment
        input: { regs: { x9: "blank" }, dmem: { input: "0x0000 00ff" } }
        // A symbol stands for its address.
        output: { regs: { x9: "0x40", x2: "output", x3: "0x0" }, dmem: { output: "0x0100" } }
    }"#;
    passes(Hjson, file, 4);
    passes(Hjson, "{ entrypoint: 12 }", 0);
    fails(Hjson, "{ entrypoint: \"broken\" }", "BAD_DATA_ADDR");
    let expecting = |bits| {
        format!(r#"{{ entrypoint: "broken", output: {{ regs: {{ ERR_BITS: "{bits}" }} }} }}"#)
    };
    passes(Hjson, &expecting("0x1"), 1);
    fails(
        Hjson,
        &expecting("0x4"),
        "expected 0x4 (CALL_STACK), found 0x1",
    );
    assert!(judge("ret", Registers, "").failures[0].contains("CALL_STACK"));
}

#[test]
fn an_input_that_ends_within_a_word_is_padded_as_upstream_pads_it() {
    let output = format!("0x{}02", "30".repeat(31));
    let file = format!(
        r#"{{ input: {{ dmem: {{ input: "0x01" }} }}, output: {{ dmem: {{ output: "{output}" }} }} }}"#
    );
    passes(Hjson, &file, 1);
}

#[test]
fn the_expected_end_is_on_the_last_instruction_or_just_after_it() {
    let ends_well = |end: u32| {
        let source = format!(".equ _expected_end_addr, {end}\nnop; ecall; nop; nop");
        judge(&source, Registers, "").failures.is_empty()
    };
    assert_eq!([0, 4, 8, 12].map(ends_well), [false, true, true, false]);
}

#[test]
fn encodings_line_ends_and_letter_case_change_nothing() {
    let image = image(PROGRAM);
    for (format, text) in [
        (Registers, "x3 = 0xab # one\nw0 = 5\n"),
        (Memory, "# one\noutput: abcd\ninput: ab\n"),
        (Hjson, "{\n# one\noutput: {\nregs: {\nx3: 0xab\n}\n}\n}\n"),
    ] {
        let read = |bytes: &[u8]| Case::read(bytes, format, &image).unwrap();
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        for variant in [
            marked.clone().into_bytes(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            text.replace('\n', "\r").into(),
            text.replace(' ', "\u{a0}").into(),
            text.replace("ab", "AB").replace('x', "X").into(),
        ] {
            assert_eq!(read(&variant), read(text.as_bytes()));
        }
    }
}

#[test]
fn unusable_files_are_refused_with_the_place_and_the_cause() {
    let image = image(PROGRAM);
    let (long, deep) = (
        format!("blank: {}", "00".repeat(32768)),
        "{input:".repeat(100_000),
    );
    for (format, text, words) in [
        (Registers, "\nx32 = 1", "line 2: `x32` is not one of"),
        (Registers, "x2 = 4294967296", "does not fit the 32 bits"),
        (
            Registers,
            &format!("w2 = {}", "9".repeat(78)),
            "does not fit",
        ),
        (Registers, "x2 = -1", "neither decimal nor hex"),
        (Registers, "x2 = 1\nX2 = 1", "line 2: x2 is given twice"),
        (Registers, "x2: 1", "expected `name = value`"),
        (Memory, "absent: 00", "no symbol `absent`"),
        (Memory, "main: 00", "is code"),
        (Memory, "output: 0g", "'g' is not a hex digit"),
        (Memory, "output:", "no digits"),
        (Memory, &long, "past the end of DMEM"),
        (Hjson, "{ outputs: {} }", "unknown field `outputs`"),
        (
            Hjson,
            "{ entrypoint: \"input\" }",
            "entrypoint: `input` is data",
        ),
        (
            Hjson,
            "{ input: { regs: { x2: \"5\" } } }",
            "input.regs, at `x2`: `5` is neither",
        ),
        (
            Hjson,
            "{ input: { regs: { INSN_CNT: \"0x5\" } } }",
            "cannot be an input",
        ),
        (Hjson, "{\n\n input: [", "line 3"),
        (
            Hjson,
            "{ input: { regs: { '\u{20ac}': \"0x1\" } } }",
            "is not one of",
        ),
        (Hjson, &deep, "unknown field"),
    ] {
        let error = Case::read(text.as_bytes(), format, &image)
            .unwrap_err()
            .to_string();
        assert!(error.contains(words), "{error}");
    }
}

const TWO_WORDS: &str = "ecall\n.data\n.word 0\npair: .word 0xa1a2a3a4, 0xb1b2b3b4";

#[test]
fn an_entry_point_may_fault_only_at_its_ret() {
    let file = r#"{ entrypoint: "f", output: { regs: { x2: "0x1" } } }"#;
    for (source, passes) in [
        ("ecall; f: li x2, 1; ret", true),
        ("f: li x2, 1; ret", true),
        ("ecall; f: li x2, 1; mv x3, x1; ret", false),
        ("ecall; f: li x2, 1; jalr x1, x1, 0; ret", false),
    ] {
        let verdict = judge(source, Hjson, file);
        assert_eq!(verdict.failures.is_empty(), passes, "{source}");
    }
}

#[test]
fn an_exp_file_may_end_with_ranges_of_memory() {
    let failures =
        |lines: &str| judge(TWO_WORDS, Registers, &format!("x2 = 0\n# dmem:\n{lines}")).failures;
    for right in [
        "4-7 = 0xa1a2a3a4",
        "8-11 = 0xb1b2b3b4 # any order\n4-7 = 0xa1a2a3a4",
        "4-11 = 0xa1a2a3a4b1b2b3b4",
        "6-8 = 0xa3a4b1",
    ] {
        assert_eq!(failures(right), [""; 0], "{right}");
    }
    assert!(failures("4-11 = 0xa1a2a3a4b1b2b3b5")[0].contains("dmem[4] differs in 1 of its 8"));
    assert!(!failures("4-7 = 0xa4a3a2a1").is_empty());

    let image = image(TWO_WORDS);
    for (file, words) in [
        (
            "0-3 = 0x00000000\n# dmem:",
            "must follow the line `# dmem:`",
        ),
        (
            "# dmem:\n0-3 = 0x00",
            "the range has 4 bytes, but the value has 1",
        ),
        (
            "# dmem:\n0-1 = 0x0000\n1-1 = 0x00",
            "line 3: byte 1 is given twice",
        ),
        ("# dmem:\n3-0 = 0x00", "ends before it starts"),
        ("# dmem:\n32767-32768 = 0x0000", "past the 32768 bytes"),
        ("# dmem:\n0-0 = 10", "starts with 0x"),
    ] {
        let error = Case::read(file.as_bytes(), Registers, &image).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn memory_in_the_other_order_fails_with_a_hint() {
    let mut simulator = simulator(TWO_WORDS);
    let stop = simulator.run(LIMIT);
    let read = |order, format, digits: &str| {
        let file = match format {
            Hjson => format!(r#"{{ output: {{ dmem: {{ pair: "0x{digits}" }} }} }}"#),
            _ => format!("pair: {digits}"),
        };
        Case::read_in(order, file.as_bytes(), format, simulator.image())
    };
    for (format, digits, right, wrong, hint) in [
        (Memory, "a1a2a3a4b1b2b3b4", Pavona, OpenTitan, "pavona"),
        (Hjson, "b4b3b2b1a4a3a2a1", Pavona, OpenTitan, "pavona"),
        (Memory, "b1b2b3b4a1a2a3a4", OpenTitan, Pavona, "opentitan"),
        (Hjson, "b1b2b3b4a1a2a3a4", OpenTitan, Pavona, "opentitan"),
    ] {
        let failures = |order| {
            read(order, format, digits)
                .unwrap()
                .check(&simulator, &stop)
                .failures
        };
        assert_eq!(failures(right), [""; 0], "{digits}");
        assert!(failures(wrong)[0].contains(&format!("`--memory-order {hint}`")));
    }
    let error = read(Pavona, Memory, "a3a4").unwrap_err();
    assert!(error.to_string().contains("whole, aligned"));
}
