//! `rutile profile`, `rutile debug`, `rutile check` and `rutile run --trace`.

use std::fs;

use rutile_targets::otbn::Otbn;
use rutile_targets::otbn::firmware::{ROOT, SOURCES};
use rutile_targets::{Job, Settings, Target};
use serde_json::Value;

use crate::run::{SUM, program};
use crate::support::{Folder, Ran};

fn sum(rows: &Value, field: &str) -> u64 {
    rows.as_array()
        .unwrap()
        .iter()
        .map(|row| row[field].as_u64().unwrap())
        .sum()
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    parts.iter().fold(text, |rest, part| {
        rest.split_once(part)
            .unwrap_or_else(|| panic!("no {part:?} in\n{rest}"))
            .1
    });
}

#[test]
fn a_profile_of_the_firmware_adds_up_to_what_bench_measures() {
    let folder = Folder::new();
    let bench = folder
        .run("bench --params ML-DSA-65 --ops sign -n 3 --json")
        .yes()
        .json();
    let profile = folder
        .run("profile --params ml-dsa-65 -n 3 --json")
        .yes()
        .json();
    let cycles = profile["cycles"].as_u64().unwrap();
    assert!(
        (cycles as f64 / 3.0 - bench["results"][0]["cycles"]["mean"].as_f64().unwrap()).abs() < 1.0
    );
    for view in [
        "by_function",
        "by_group",
        "by_line",
        "by_macro",
        "by_instruction",
        "by_address",
        "stacks",
    ] {
        assert_eq!(sum(&profile[view], "self_cycles"), cycles, "{view}");
    }
    let groups = profile["by_group"].to_string();
    assert!(
        ["arithmetic", "sampling", "rounding", "packing", "shake"]
            .iter()
            .all(|it| groups.contains(it))
    );

    let kernels = folder.run("bench --kernels -n 1 --json").yes().json();
    let ntt = folder.run("profile --kernel ntt --json").yes().json();
    assert_eq!(ntt["cycles"], kernels["results"][0]["cycles"]["min"]);
}

#[test]
fn a_target_gives_a_profile_when_its_settings_ask() {
    let settings = Settings {
        profile: true,
        ..Settings::default()
    };
    let job = Job::keygen(rutile_schemes::Params::ML_DSA[0], &[0; 32]);
    let done = rutile_targets::open("otbn", &settings)
        .unwrap()
        .run(&job)
        .unwrap();
    assert_eq!(
        done.profile.iter().map(|it| it.self_cycles).sum::<u64>(),
        done.cost.cycles
    );
}

#[test]
fn a_profile_is_written_as_tables_a_flame_graph_and_coverage() {
    let folder = program(SUM);
    let ran = folder
        .run("profile p.s --group <a&b>=sum --by group,line --top 2 --flame f.svg --lcov c.info")
        .yes();
    assert_in_order(
        &ran.stdout,
        &["p.s: 32 cycles", "<a&b>", "(1 more)", "all", "p.s:"],
    );
    let svg = folder.text("f.svg");
    assert!(
        svg.contains("sum: 13 cycles, 40.6%")
            && svg.contains("&lt;a&amp;b&gt;")
            && !svg.contains("<a&")
    );
    assert_in_order(
        &folder.text("c.info"),
        &["SF:p.s", "FNDA:1,sum", "DA:8,2", "end_of_record"],
    );
    folder
        .run("profile p.s --flame p.s")
        .refused("would overwrite");
    folder
        .run("profile p.s --flame f --lcov f")
        .refused("would overwrite");
    folder
        .run("profile p.s --group a=b")
        .refused("no function `b`");
    folder.run("profile --entry f").refused("need a program");
    folder
        .run("profile --kernel fft")
        .refused("it has dilithium ntt");
}

#[test]
fn a_trace_shows_symbols_and_what_changed() {
    let folder = program(SUM);
    let ran = folder.run("run p.s --trace").yes();
    assert_in_order(
        &ran.stdout,
        &[
            "jal x1, sum",
            "x1=0x00000010",
            "<sum+0x8>",
            "x5=0x00000001",
            "[total]=0x00000003",
            "32 cycles",
        ],
    );
    assert_eq!(ran.stderr, "");
    let ran = folder.run("run p.s --trace --json").yes();
    assert_eq!(ran.json()["instructions"], ran.stderr.lines().count());
}

#[test]
fn a_read_of_an_undefined_register_draws_a_warning() {
    let ran = program(SUM).run("run p.s --entry sum --set x4=1").yes();
    assert_in_order(
        &ran.stderr,
        &["warning: x3 is read before it is written", "p.s:8"],
    );
    assert_eq!(ran.stderr.matches("warning").count(), 1);
}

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
            "\u{feff}BREAK p.s:9 # add; c 2; p/u x5; rc; p/u x5; rc",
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
        ("list sum\rquit\rnonsense", &["<sum>", "p.s:6  li x2, 0"]),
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

#[test]
fn check_explains_a_leak_and_lists_declassifications() {
    let source = "lw x2, key(x0); andi x3, x2, 1; HERE; bnez x3, 1f; sw x2, copy(x0); 1: ecall; .bss; .buffer key, 4; .buffer copy, 4, 4";
    let folder = program(&source.replace("HERE", ""));
    let ran = folder.run("check p.s --secret key:4").no();
    assert_in_order(
        &ran.stdout,
        &[
            "a branch depends on `key:4` through x3",
            "p.s:4",
            "p.s:1",
            "p.s:2",
            "1 leak",
        ],
    );
    let json = folder.run("check p.s --secret key --json").no().json();
    assert_eq!(json["images"][0]["leaks"][0]["kind"], "branch");
    folder
        .run("check p.s --secret nothing")
        .refused("neither a 32-bit number nor a symbol");
    assert!(
        folder
            .run("check p.s --secret x9")
            .no()
            .stdout
            .contains("the run is incomplete")
    );

    let folder = program(&source.replace("HERE", ".declassify parity, x3"));
    let ran = folder.run("check p.s --secret key --set key=01").yes();
    assert_in_order(
        &ran.stdout,
        &["parity", "p.s:3", "not reached: 1 instruction", "0 leaks"],
    );
    let ran = folder.run("check p.s --secret key --wiped --keep key").no();
    assert!(
        ran.stdout
            .contains("4 bytes at 0x0004 <copy> still depend on `key`")
    );
}

#[test]
fn check_catches_each_kind_of_mistake_in_a_copy_of_the_firmware() {
    let check = |op: &str, (old, new): (&str, &str)| {
        let folder = Folder::new();
        for (name, text) in SOURCES {
            let path = folder.path(&name.replace(ROOT, "copy"));
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text.replace(old, new)).unwrap();
        }
        folder
            .run(&format!(
                "check --firmware copy --target otbn --params ML-DSA-44 --op {op}"
            ))
            .no()
            .stdout
    };
    assert!(check("keygen", (".declassify sampler", "#")).contains("depends on the seed"));
    assert!(
        check("keygen", (".declassify sampler", ".declassify whim"))
            .contains("`whim` is not a reason")
    );
    assert!(check("keygen", ("clear   seed,", "#")).contains("<seed> still depend on the seed"));
    assert!(check("sign", ("clear   rnd,", "#")).contains("<rnd> still depend on rnd"));
}

#[test]
fn the_images_that_were_built_in_equal_those_assembled_now() {
    let built_in = Otbn::named("otbn", &Settings::default()).unwrap();
    let fresh = built_in.with_symbol("ROUND3", 0);
    for (params, op) in built_in.offers() {
        let [a, b] = [&built_in, &fresh].map(|otbn| {
            let mut program = otbn.image(params, op).unwrap().program().clone();
            program
                .symbols
                .sort_by_key(|it| (it.name.clone(), it.address));
            program
        });
        assert_eq!(a.symbols, b.symbols);
        assert!(a == b, "{params} {op}");
    }
}
