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
}
