//! `rutile debug`

use crate::run::{SUM, program};
use crate::support::{Folder, Ran, assert_in_order};

fn debug(folder: &Folder, arguments: &str, script: &str) -> Ran {
    folder.run_with_input(
        &format!("debug {arguments}"),
        script.replace("; ", "\r\n").as_bytes(),
    )
}

#[test]
fn the_debugger_steps_and_stops_in_both_directions() {
    let folder = program(SUM);
    for (script, expected) in [
        ("next 4; p x2", &["ecall", "x2 = 0x00000003"][..]),
        (
            "step 4; where; finish",
            &["<sum>: addi", "called from", "cycle 18", "ecall"],
        ),
        (
            "\u{feff}BREAK p.s:13 # add; c 2; p/u x5; rc; p/u x5; rc",
            &[
                "breakpoint 1",
                "add x2, x2, x5",
                "[2]",
                "[1]",
                "at the start",
            ],
        ),
        (
            "watch total; c; back; p total",
            &[
                "watchpoint 1",
                "was 0x00000000",
                "is  0x00000003",
                "sw x2",
                "<total>  00000000",
            ],
        ),
        (
            "c; rwatch table+4:4; reverse; p x3",
            &[
                "ecall after 32 cycles",
                "read watchpoint 1",
                "lw x5",
                "x3 = 0x00000004",
            ],
        ),
        (
            "until sum; set x4=1; c; p x2; restart; c; p x2",
            &["x2 = 0x00000001", "at the start", "x2 = 0x00000003"],
        ),
        (
            "b sum; delete 1; trace on; c; s",
            &["x1=0x00000010", "ended with ecall", "has ended"],
        ),
        (
            "set w1=0xffffffff00000002; p/i32 w1; p/u16 table:16",
            &["[2, -1, 0,", "<table>  1 0 2 0 0 0 ? ?"],
        ),
        (
            "list sum\rquit\rnonsense",
            &["<sum>", "p.s:10  li      x2, 0"],
        ),
    ] {
        assert_in_order(&debug(&folder, "p.s", script).yes().stdout, expected);
    }
}

#[test]
fn the_debugger_goes_back_from_a_fault_and_refuses_a_bad_script() {
    let folder = program(SUM);
    let faulty = "p.s --entry sum --set x3=2 --set x4=1";
    assert!(
        debug(&folder, faulty, "c")
            .no()
            .stdout
            .contains("BAD_DATA_ADDR")
    );
    assert_in_order(
        &debug(&folder, faulty, "c; back; p x3").yes().stdout,
        &["(rutile) back", "lw x5", "x3 = 0x00000002"],
    );
    for (script, cause) in [
        ("step; jump", "line 2: there is no command `jump`"),
        ("step -1", "not a count"),
        ("break", "usage: break CODE"),
        ("break q.s:1", "no source file q.s"),
        ("break p.s:99", "no code from line 99"),
        ("p/f32 w0", "not a format"),
        ("delete 3", "no point 3"),
        ("finish", "no routine"),
    ] {
        debug(&folder, "p.s", script).refused(cause);
    }
    let ran = debug(
        &folder,
        "--op verify",
        "break finish; continue; next; print status",
    )
    .yes();
    assert!(ran.stdout.contains("<status>  0000600d"), "{}", ran.stdout);
    let source_line = ran.stdout.lines().nth(1).unwrap();
    assert!(source_line.split_whitespace().count() > 1, "{source_line}");
}

/// Leaves the squares of 1 to 6 at `last`, one after the other, and negates each into x6.
const SQUARES: &str = ".equ COUNT, 6; .equ MINUS, -9; li x4, 0; li x5, 0; \
    .func main; .reg square, x5; .reg odd, x7; li odd, -1; \
    .again: addi odd, odd, 2; add square, square, odd; addi x4, x4, 1; sub x6, x0, square; \
    .store: sw square, last(x0); li x8, COUNT; bne x4, x8, .again; ecall; .endfunc; \
    .data; table: .word 10, -20, 30; .bss; .buffer last, 4";

#[test]
fn expressions_are_exact_and_read_every_kind_of_place() {
    let folder = program(SQUARES);
    let (ones, top) = ("f".repeat(64), format!("8{}", "0".repeat(63)));
    let inputs =
        format!("p.s --set w0=0x{ones} --set w1=0x{top} --set x2=-2 --set a0=table --set fg1=8");
    let cases = [
        ("w0^w1", format!("0x7fffffff{}", "_ffffffff".repeat(7))),
        ("~w1 & 0xff", format!("0x{}000000ff", "00000000_".repeat(7))),
        ("w0 + 1", format!("0x1{}", "_00000000".repeat(8))),
        // The remainder is that of Python's integers.
        ("u32(w0 * w1 % 8380417)", "0x00787a5f (7895647)".into()),
        ("1 + 2 * 3 << 1 | 1", "0xf (15)".into()),
        ("-7 / 2", "-4".into()),
        ("-7 % 5", "3".into()),
        ("10 - 2 - 3", "5".into()),
        ("x2 & 1 == 0", "1".into()),
        (
            "x2 == -2 && sp != -3 && x2 > 5 && i32(x2) <= -2",
            "1".into(),
        ),
        ("x0 && 1 / x0 || !x0", "1".into()),
        ("x2[7:4] + w1[255] + FG1.Z + fg0.z", "0x11 (17)".into()),
        ("i32(table, 1)", "-0x14 (-20)".into()),
        ("i16(w1, 15)", "-0x8000 (-32768)".into()),
        ("[a0 + 8] + [table] + table+8:1", "0x00000046 (70)".into()),
        ("&last == a0 + 32 && $pc == 0 && main == 8", "1".into()),
        ("COUNT", "0x00000006 (6)".into()),
    ];
    let script = String::from_iter(cases.iter().map(|(text, _)| format!("print {text}\n")));
    let ran = debug(&folder, &inputs, &script).yes();
    for (text, value) in cases {
        assert_in_order(&ran.stdout, &[&format!("\n{text} = {value}\n")]);
    }
    assert_in_order(
        &debug(&folder, &inputs, "p/i32 x2-1 [a0+4]:8, table+8 w0^w1")
            .yes()
            .stdout,
        &[
            "x2-1 = [-3]\n",
            "<table+0x4>  -20  30\n",
            "<table+0x8>  30",
            "-1, 2147483647]",
        ],
    );
}

#[test]
fn an_expression_that_is_wrong_or_could_mislead_is_refused() {
    let folder = program(SQUARES);
    for (script, cause) in [
        ("p w0 ^", "expected a place or a number at the end"),
        ("p (x2", "expected `)`"),
        ("p x2=3", "expected an operator"),
        ("p 1 / x0", "divides by zero"),
        ("p 12z", "not a number"),
        ("p 1 < x2 < 3", "join two comparisons"),
        ("p x2[32]", "has no bit 32"),
        ("p x2[0:3]", "[HIGH:LOW]"),
        ("p 1 << -1", "negative"),
        ("p 1 << 200000 << 200000", "limit of 32 KiB"),
        ("p [0x7ffffffff]", "outside DMEM"),
        ("p last + 1", "never been written"),
        ("p f32(x2)", "not a lane"),
        ("p rnd ^ 1", "only the program can read `rnd`"),
        ("p square", "not in scope"),
        ("b main if x6 < 0", "never negative"),
        ("b main if -1 <= x6", "never negative"),
        ("b main if table+4 == 3", "an address or a sum"),
        ("b main if", "in the condition"),
        ("b main if nothing", "`nothing`"),
        ("watch 1 == 2", "never changes"),
        ("condition 2 x2", "no point 2"),
        (&format!("p {}1", "(".repeat(100_000)), "limit of 256 parts"),
        (
            &format!("p x0{}", "+x0".repeat(100_000)),
            "limit of 256 parts",
        ),
    ] {
        debug(&folder, "p.s", script).refused(cause);
    }
}

#[test]
fn conditions_hold_in_both_directions() {
    let folder = program(SQUARES);
    for (script, expected) in [
        (
            "b main.store if square % 2 == 0; c 2; p/u x5; c; p/u x5; c; rc; rc; p/u x5; rc; p/u x5; rc",
            &["[16]", "[36]", "ecall", "[16]", "[4]", "at the start"][..],
        ),
        (
            "b main.store if(x6 == MINUS); c; p/u square odd",
            &["x5 = [9]", "x7 = [5]"],
        ),
        // `last` is unwritten in the first pass, where the condition then does not hold.
        ("b main.store if last != 1; c; p/u x4", &["[3]"]),
        (
            "b main.store if x4 == 2; condition 1 x4 == 5; c; p/u x4; condition 1; rc; p/u x4",
            &["if x4 == 5", "[5]", "[4]"],
        ),
        (
            "watch last if last > 10; c; c; rc; rc; p/u last; rc",
            &[
                "is  0x00000010",
                "is  0x00000019",
                "is  0x00000010",
                "<last>  9",
                "at the start",
            ],
        ),
        (
            "rwatch x6 if x4; rwatch x7 if x4 == 3; c; p/u x7",
            &["read watchpoint 2", "[7]"],
        ),
        (
            "watch x5 > 20; c; p/u x5; c; rc; p/u x5",
            &["x5 > 20 was 0\n  x5 > 20 is  1", "[25]", "ecall", "[16]"],
        ),
        (
            "watch last + x4; c",
            &["sw x5", "was undefined", "is  0x00000002"],
        ),
        (
            "b main.store if 6 / (x4 - 2) == 9; c; p/u x4",
            &["divides by zero", "[2]"],
        ),
        // The way back passes through the edit.
        (
            "until main.store; set x5=100; b main.store if x5 == 108; c; c; rc; p/u x4",
            &["ecall", "breakpoint 1", "[3]"],
        ),
    ] {
        assert_in_order(&debug(&folder, "p.s", script).yes().stdout, expected);
    }
}

#[test]
fn a_condition_has_the_register_names_of_each_expansion() {
    let folder = program(
        ".macro count register; .reg n, \\register; addi n, n, 1; .endm; \
        li x2, 5; li x3, 9; li x4, 5; count x2; count x3; count x4; ecall",
    );
    assert_in_order(
        &debug(&folder, "p.s", "b p.s:3 if n == 5; c; c; p n; c")
            .yes()
            .stdout,
        &[
            "in 3 places",
            "addi x2",
            "addi x4",
            "x4 = 0x00000005",
            "ended",
        ],
    );
}

#[test]
fn a_condition_is_found_many_snapshots_back() {
    let folder =
        program("li x2, 0; li x3, 300000; again: addi x2, x2, 1; bne x2, x3, again; ecall");
    let script = "c; b again if x2 % 200000 == 7; rc; p/u x2; rc; p/u x2; rc";
    let expected = ["[200007]", "[7]", "at the start"];
    assert_in_order(&debug(&folder, "p.s", script).yes().stdout, &expected);
}

#[test]
fn a_script_in_utf16_is_read_like_any_other() {
    let (folder, script) = (program(SUM), "\u{feff}step 4\r\n\r\nprint x2\r\nwhere\r\n");
    let output = |input: &[u8]| folder.run_with_input("debug p.s", input).yes().stdout;
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let utf16 = Vec::from_iter(script.encode_utf16().flat_map(unit));
        assert_eq!(output(&utf16), output(script.as_bytes()));
    }
}
