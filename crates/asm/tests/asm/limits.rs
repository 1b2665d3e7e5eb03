//! Runaway input meets a limit, within a test thread's small stack.

use rutile_asm::{Assembler, limits};
use rutile_isa::Machine;
use rutile_testkit::programs::Embedded;

use crate::support::{program, refused};

#[track_caller]
fn stopped(source: &str, limit: usize) {
    let text = refused(source, &limit.to_string()).to_string();
    assert!(text.len() < 8000, "a message of {} bytes", text.len());
}

#[test]
fn endless_recursion() {
    stopped(".macro m\nm\n.endm\nm", limits::NESTING);
    stopped(".macro m\n.rept 2\nm\n.endr\n.endm\nm", limits::NESTING);
    stopped(".macro m a\nm \\a\\a\n.endm\nm x", limits::EXPANDED_BYTES);
    stopped(".def f(n) = f(n + 1)\n.word f(0)", limits::EVALUATION_DEPTH);
    stopped("a = b\nb = a\n.word a", limits::EVALUATION_DEPTH);

    let files = Embedded(&[("a.s", ".include \"a.s\"\n.include \"a.s\"")]);
    let error = Assembler::new(&Machine::otbn())
        .loader(&files)
        .assemble(&["a.s"]);
    assert!(error.unwrap_err().to_string().contains("nest too deeply"));
}

#[test]
fn the_deepest_expression_in_the_deepest_macro() {
    let source = ".def f(n) = f(n + 1)
                  depth = 0
                  .macro m; depth = depth + 1; .if depth < 198; m; .else; .word f(0); .endif; .endm
                  m";
    stopped(source, limits::EVALUATION_DEPTH);
}

#[test]
fn huge_repeats() {
    stopped(".rept 1 << 60\n.endr", limits::STATEMENTS);
    stopped(".rept 99999\n.rept 99999\n.endr\n.endr", limits::STATEMENTS);
    stopped(".for i, 0, 1 << 100\n.endfor", limits::STATEMENTS);
    stopped(
        ".macro m\n.endm\n.rept 999999\nm\n.endr",
        limits::MACRO_CALLS,
    );
    stopped(".rept 999999\n1:\n.endr", limits::RECORDS);
    stopped(".rept 999\nloopi 1\n.endr", limits::NESTING);
}

#[test]
fn huge_output() {
    for source in [
        ".zero 1 << 40",
        ".fill 1 << 19, 8",
        ".org 1 << 40",
        ".rept 9999\n.zero 9999\n.endr",
    ] {
        stopped(source, limits::OUTPUT_BYTES);
    }
}

#[test]
fn huge_expressions() {
    let nested = |depth| format!(".word {}1{}", "(".repeat(depth), ")".repeat(depth));
    program(&nested(limits::EXPRESSION_NESTING - 1));
    stopped(&nested(100_000), limits::EXPRESSION_NESTING);
    stopped(
        &format!(".word {}1", "-".repeat(100_000)),
        limits::EXPRESSION_NESTING,
    );
    stopped(
        &format!(".word {}1", "1+".repeat(100_000)),
        limits::EXPRESSION_TERMS,
    );
    stopped(
        &format!(".word {}1", "1?1:".repeat(100_000)),
        limits::EXPRESSION_TERMS,
    );
    stopped(
        ".def f(n) = n ? f(n - 1) + f(n - 1) : 1\n.word f(99)",
        limits::EVALUATION_STEPS,
    );
}

#[test]
fn a_huge_file() {
    stopped(&" ".repeat(limits::FILE_BYTES + 1), limits::FILE_BYTES);
}
