//! Macros, repeats and conditionals.

use crate::support::{data, program, refused, same};

#[test]
fn arguments_come_by_position_keyword_or_default() {
    let bytes = data(
        ".macro put a:req, b=2, rest:vararg
         .byte \\a, \\b
         .ifnb \\rest
         .byte \\rest
         .endif
         .endm
         put 1
         put b=4, a=3
         put min(5, 6), , 7, 8",
    );
    assert_eq!(bytes, [1, 2, 3, 4, 5, 2, 7, 8]);
}

#[test]
fn wrong_calls_are_refused() {
    let call = |line: &str, words| refused(&format!(".macro m a:req, b\n.endm\n{line}"), words);
    call("m", "needs a value for `a`");
    call("m 1, 2, 3", "at most 2");
    call("m 1, a=2", "given twice");
    call(".macro m\n.endm", "already defined");
    call(".purgem m\nm 1", "unknown instruction or macro");
    call(".exitm", "outside any macro");
}

#[test]
fn each_call_can_have_labels_of_its_own() {
    same(
        ".macro wait r\nagain\\@: bnez \\r, again\\@\n\\r\\()_done:\n.endm\nwait x2\nwait x3\nj x2_done",
        "bne x2, x0, .\nbne x3, x0, .\njal x0, .-4",
    );
}

#[test]
fn macros_recurse_and_define_macros() {
    let down =
        ".macro down n\n.if \\n == 0\n.exitm\n.endif\n.byte \\n\ndown (\\n - 1)\n.endm\ndown 4";
    assert_eq!(data(down), [4, 3, 2, 1]);
    let nested = ".macro make name, v\n.macro \\name\n.word \\v\n.endm\n.endm\nmake six, 6\nsix";
    assert_eq!(data(nested), [6, 0, 0, 0]);
}

#[test]
fn repeats() {
    assert_eq!(
        data(".rept 4\n.byte 7\n.endr\n.rept 0\n.byte 8\n.endr"),
        [7; 4]
    );
    assert_eq!(data(".irpc c, 1234\n.byte \\c\n.endr"), [1, 2, 3, 4]);
    assert_eq!(
        data("i = 9\n.for i, 6, 0, -2\n.byte i\n.endfor\n.byte i"),
        [6, 4, 2, 9]
    );
    same(
        ".irp r, 1, 2\n.irp s, w5 w6\nbn.mov w\\r, \\s\n.endr\n.endr",
        "bn.mov w1, w5\nbn.mov w1, w6\nbn.mov w2, w5\nbn.mov w2, w6",
    );
    refused(".for i, 0, 4, 0\n.endfor", "must not be 0");
}

#[test]
fn only_the_first_true_arm_is_assembled() {
    for (n, expected) in [(1, 10), (2, 20), (3, 30)] {
        let source = format!(
            ".if {n} == 1\n.word 10\n.elseif {n} <= 2\n.if 0\nfrob\n.endif\n.word 20\n.else\n.word 30\n.endif"
        );
        assert_eq!(data(&source), [expected, 0, 0, 0]);
    }
    #[rustfmt::skip]
    let tests = [
        (".ifdef A", true), (".ifndef A", false), (".ifdef B", false), (".ifc a, a", true), (".ifnc a, b", true),
        (".ifb", true), (".ifnb", false), (".ifeq 0", true), (".ifne 0", false), (".ifgt 0", false),
        (".ifge 0", true), (".iflt -1", true), (".ifle 1", false),
    ];
    for (test, holds) in tests {
        let bytes = data(&format!("A = 0\n{test}\n.word 1\n.endif"));
        assert_eq!(!bytes.is_empty(), holds, "{test}");
    }
}

#[test]
fn instructions_remember_their_macro_calls() {
    let map = program(".macro a\nnop\n.endm\n.macro b\na\n.endm\nb\necall").source_map;
    let origin = map.origin(0).unwrap();
    let chain = map.macro_chain(origin);
    let chain: Vec<_> = chain.map(|call| (&*call.name, call.call.line)).collect();
    assert_eq!((origin.line, chain), (2, vec![("a", 5), ("b", 7)]));
    assert_eq!(map.origin(4).unwrap().expansion, None);
}
