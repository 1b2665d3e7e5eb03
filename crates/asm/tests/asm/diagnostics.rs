//! What messages say, and where they point.

use rutile_asm::{Assembler, limits};
use rutile_isa::Machine;
use rutile_testkit::programs::Embedded;

use crate::support::{assemble, refused, warned};

#[test]
fn an_error_shows_file_line_column_range_and_macro_chain() {
    let files = Embedded(&[
        (
            "lib/step.s",
            ".macro step\n    bn.addi w1, w1, AMOUNT\n.endm\n.macro twice\n    step\n.endm\n",
        ),
        (
            "main.s",
            ".include \"lib/step.s\"\nAMOUNT = 1024\n  twice\n",
        ),
    ]);
    let machine = Machine::otbn();
    let error = Assembler::new(&machine)
        .loader(&files)
        .assemble(&["main.s"]);
    let expected = "\
error: imm is 1024, but must be from 0 to 1023
 --> lib/step.s:2:21
  |
2 |     bn.addi w1, w1, AMOUNT
  |                     ^^^^^^
  |
note: in macro `step`, called here
 --> lib/step.s:5:5
  |
5 |     step
  |     ^^^^
note: in macro `twice`, called here
 --> main.s:3:3
  |
3 |   twice
  |   ^^^^^";
    assert_eq!(error.unwrap_err().to_string(), expected);
}

#[test]
fn errors_point_at_the_offending_operand() {
    #[rustfmt::skip]
    let cases = [
        ("addi x2, x2, 2048",            14, "from -2048 to 2047"),
        ("addi x2, x2, -2049",           14, "from -2048 to 2047"),
        ("slli x2, x2, 32",              14, "from 0 to 31"),
        ("lui x2, 1 << 20",               9, "from 0 to 1048575"),
        ("bn.lid x2, 33(x3)",            12, "a multiple of 32 from -16384 to 16352"),
        ("bn.add w1, w2, w3 << 4",       22, "a multiple of 8 from 0 to 248"),
        ("bn.mulqacc w1.4, w2.0, 0",     15, "from 0 to 3"),
        ("bn.mulvl.8s w1, w2, w3, 8",    25, "from 0 to 7"),
        ("bn.add w1, x2, w3",            12, "a wide register (w0 to w31)"),
        ("add x1, x32, x3",               9, "a general-purpose register (x0 to x31)"),
        ("bn.add w1, w2, w3, FG2",       20, "`FG0` or `FG1`"),
        ("loopi 1024, 1",                 7, "from 0 to 1023"),
        ("csrr x2, nothing",             10, "unknown CSR `nothing`"),
        ("li x2, 1 << 32",                8, "from -2147483648 to 4294967295"),
        ("jal x1, nowhere",               9, "undefined symbol `nowhere`"),
        ("addi x2, x2, 09",              14, "a leading zero means octal"),
        ("/* é */ frob x2",               9, "unknown instruction or macro `frob`"),
        ("a: b: .frob",                   7, "unknown directive `.frob`"),
        ("nop; addi x2, x2",              6, "expected `addi rd, rs1, imm`"),
        ("addi x2, x2, LATE; LATE=4096", 14, "from -2048 to 2047"),
    ];
    for (source, column, words) in cases {
        let place = refused(&format!("nop\n{source}"), words).place.unwrap();
        assert_eq!((place.line, place.column), (2, column), "{source}");
    }
}

#[test]
fn a_line_with_macro_arguments_is_shown_expanded() {
    let source = ".macro bump by\n addi x2, x2, \\by\n.endm\n bump 5000";
    let text = refused(source, "imm is 5000").to_string();
    assert!(text.contains("expands to `addi x2, x2, 5000`"), "{text}");
    assert!(text.contains("<text>:4:2"), "{text}");
}

#[test]
fn an_instruction_of_another_machine_is_named_as_such() {
    let machine = Machine::otbn_v1();
    let error = Assembler::new(&machine).assemble_text("bn.addv.8s w0, w1, w2");
    let text = error.unwrap_err().to_string();
    assert!(text.contains("but not on otbn-v1"), "{text}");
}

#[test]
fn every_faulty_line_is_reported_once_up_to_a_limit() {
    let count = |source: &str| assemble(source).unwrap_err().diagnostics.len();
    assert_eq!(count("frob\nnop\nadd x1\n.rept 9\nli x2\n.endr"), 3);
    assert_eq!(count(&"frob\n".repeat(500)), limits::MESSAGES);
}

#[test]
fn a_second_definition_points_at_the_first() {
    let error = refused("here: nop\nnop\nhere: nop", "`here` is already defined");
    assert_eq!(error.notes[0].1.as_ref().unwrap().line, 1);
}

#[test]
fn unbalanced_blocks_are_named() {
    refused(".if 1\nnop", "this `.if` has no `.endif`");
    refused(
        ".rept 2\n.endif",
        "expected `.endr` for the `.rept` of line 1",
    );
    refused(".endm", "outside any block");
    refused(".if 1\n.else\n.else\n.endif", "expected `.endif`");
    refused("nop /* no end", "has no `*/`");
    refused(".func f\nret", "has no `.endfunc`");
}

#[test]
fn the_source_can_raise_messages() {
    refused(".error \"no such set\"", "no such set");
    warned(".warning \"slow\"\nnop", "slow");
    refused(
        ".assert 2 < 1, \"too small\"",
        "assertion failed: too small",
    );
    refused(".assert end < 4\nnop\nend:", "assertion failed: end < 4");
    assemble(".assert end == 4\nnop\nend:").unwrap();
}

#[test]
fn doubtful_statements_draw_warnings() {
    warned("bn.lid x2++, 0(x3++)", "two increments");
    assert_eq!(warned(".data\n.byte 257", "is cut to 0x1").dmem[0], 1);
    warned(".bss\n.word 1", "not loaded");
}
