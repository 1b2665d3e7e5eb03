//! Hardware loops, sized by marker and by number.

use crate::support::{program, refused, same, warned};

#[test]
fn a_marker_counts_what_the_body_expands_to() {
    same(
        "loop x2\n li x3, 0x12345\n loopi 4\n .rept 3\n nop\n .endr\n .endloop\n nop\n.endloop\necall",
        "loop x2, 7\n li x3, 0x12345\n loopi 4, 3\n nop\n nop\n nop\n nop\necall",
    );
}

#[test]
fn a_marker_counts_a_branch_that_had_to_grow() {
    same(
        "loopi 2\n beqz x2, far\n nop\n.endloop\n.zero 4096\nfar: ecall",
        "loopi 2, 3\n bne x2, x0, .+8\n jal x0, far\n nop\n.zero 4096\nfar: ecall",
    );
    let numbered = "loopi 2, 3\n beqz x2, far\n nop\n.zero 4096\nfar: ecall";
    warned(numbered, "takes two instructions");
}

#[test]
fn a_bad_loop_is_an_error_by_marker_and_a_warning_by_number() {
    #[rustfmt::skip]
    let cases = [
        ("loopi 2; ret; .endloop",                    "loopi 2, 1; ret",             "must not end with"),
        ("loopi 2; beqz x2, .; .endloop",             "loopi 2, 1; beqz x2, .",      "must not end with"),
        ("loopi 0; nop; .endloop",                    "loopi 0, 1; nop",             "count of 0"),
        ("loop x0; nop; .endloop",                    "loop x0, 1; nop",             "count of 0"),
        ("loopi 2; loopi 3; nop; .endloop; .endloop", "loopi 2, 2; loopi 3, 1; nop", "same instruction"),
        ("loopi 2; loopi 3, 2; nop; .endloop; nop",   "loopi 2, 2; loopi 3, 2; nop; nop", "ends after the loop around"),
    ];
    for (marked, numbered, words) in cases {
        refused(marked, words);
        warned(numbered, words);
    }
    warned("loopi 2, 5\nnop", "past the end");
}

#[test]
fn loops_nest_as_deep_as_the_stack() {
    let nest = |depth| "loopi 2\n".repeat(depth) + &"nop\n.endloop\n".repeat(depth);
    assert_eq!(program(&nest(8)).imem.len(), 16);
    refused(&nest(9), "more than 8 deep");
}

#[test]
fn markers_must_pair_up() {
    refused("loopi 2\n.endloop", "body is empty");
    refused("loopi 2\nnop", "neither a size nor an `.endloop`");
    refused("nop\n.endloop", "has no loop");
    refused(
        "loopi 2\nnop\n.section .text.b\n.endloop",
        "not in the section",
    );
    refused(
        ".func f\nloopi 2\nnop\n.endfunc\n.endloop",
        "neither a size",
    );
    refused("loopi 2\n.zero 4 * 4097\n.endloop", "from 1 to 4096");
}
