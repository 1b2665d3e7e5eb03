//! What the sources of OpenTitan's forks use: the C preprocessor, `.equ` for registers, `endloop`.

use std::path::Path;

use rutile_asm::{Assembler, Assembly, Error};
use rutile_isa::{Machine, Program};
use tempfile::TempDir;

use crate::support::{program, refused, same};

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

fn preprocessed(folder: &TempDir, macros: &[&str]) -> Result<Assembly, Error> {
    let machine = Machine::otbn();
    let mut assembler = Assembler::new(&machine).cpp();
    for definition in macros {
        assembler = assembler.cpp_macro(definition)?;
    }
    let assembler = assembler.include_dir(folder.path().join("headers"));
    assembler.assemble(&[folder.path().join("main.s")])
}

fn short(path: &str) -> &str {
    Path::new(path).file_name().unwrap().to_str().unwrap()
}

#[test]
fn the_preprocessor_chooses_arms_and_names_registers() {
    let source = "#include <sizes.h>\n#define limb w4\n# it's a comment\n#if MODE == 2\nli x2, ROWS\n#else\nli x3, linux\n#endif\n\
                  bn.mulqacc limb.1, limb.2, 0\nlinux = 9";
    let folder = folder(&[
        ("main.s", source),
        ("headers/sizes.h", "#define ROWS (2 * \\\n MODE)"),
    ]);
    for (mode, load) in [("MODE=2", "li x2, 4"), ("MODE", "la x3, 9")] {
        let assembly = preprocessed(&folder, &[mode]).unwrap();
        let plain = program(&format!("{load}; bn.mulqacc w4.1, w4.2, 0"));
        assert_eq!(assembly.program.imem, plain.imem);
        assert_eq!(assembly.needless_definition(), None);
    }
    let mistyped = preprocessed(&folder, &["MOOD=2", "INNER=2", "MODE=INNER"]).unwrap();
    assert_eq!(mistyped.unused_macros, ["MOOD"]);
    let error = preprocessed(&folder, &["-o"]).unwrap_err();
    assert!(error.to_string().contains("expected NAME or NAME=TEXT"));
}

#[test]
fn lines_are_those_that_were_written() {
    let gap = "\n".repeat(30);
    let source = format!("/* two\n lines */ nop\n#include \"parts/step.h\"\n{gap}step\n");
    let folder = folder(&[
        ("main.s", &source),
        (
            "parts/step.h",
            "#define R x5\n.macro step\nli R, 1\n.endm\ninner:\n.include \"tail.s\"",
        ),
        ("parts/tail.s", "\nret"),
    ]);
    let program = preprocessed(&folder, &[]).unwrap().program;
    let map = &program.source_map;
    let origins = [0, 4, 8].map(|address| map.origin(address).unwrap());
    let call = map.macro_chain(origins[2]).next().unwrap().call;
    let line = |origin| short(&map.describe(origin)).to_owned();
    assert_eq!(origins.map(line), ["main.s:2", "tail.s:2", "step.h:3"]);
    assert_eq!(line(call), "main.s:34");
    let file = program.symbol("inner").unwrap().file.clone();
    assert_eq!(short(&file.unwrap()), "step.h");
}

#[test]
fn messages_name_the_lines_that_were_written() {
    let folder = folder(&[
        (
            "main.s",
            "#include \"bad.h\"\n#if STOP\n#error no such mode\n#endif\nli  BIG, 1",
        ),
        (
            "bad.h",
            "#define BIG x99\n\n  addi   x2, /* sum */ x2, 5000",
        ),
    ]);
    let diagnostics = preprocessed(&folder, &[]).unwrap_err().diagnostics;
    let places = diagnostics.iter().map(|it| it.place.as_ref().unwrap());
    let places: Vec<_> = places.map(|it| (short(&it.file), it.line)).collect();
    assert_eq!(places, [("bad.h", 3), ("main.s", 5)]);
    assert_eq!(diagnostics[0].place.as_ref().unwrap().column, 28);
    assert!(diagnostics[1].to_string().contains("x99"));
    let stopped = preprocessed(&folder, &["STOP"]).unwrap_err().to_string();
    assert!(stopped.contains("main.s:3") && stopped.contains("no such mode"));
}

#[test]
fn every_encoding_passes_through_the_preprocessor() {
    let source = "#include \"five.h\"\n/* café */\nli x2, FIVE\n";
    let folder = folder(&[("five.h", "\u{feff}#define FIVE 5\r\n")]);
    let marked = format!("\u{feff}{}", source.replace('\n', "\r\n"));
    let variants: [Vec<u8>; 4] = [
        marked.clone().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        source.replace('\n', "\r").into(),
        source.chars().map(|latin1| latin1 as u8).collect(),
    ];
    for bytes in variants {
        std::fs::write(folder.path().join("main.s"), bytes).unwrap();
        let Program {
            imem, source_map, ..
        } = preprocessed(&folder, &[]).unwrap().program;
        assert_eq!(imem, program("li x2, 5").imem);
        assert_eq!(
            short(&source_map.describe(source_map.origin(0).unwrap())),
            "main.s:3"
        );
    }
}

#[test]
fn output_past_the_limit_stops_the_preprocessor() {
    let tenfold = |level: u32| {
        format!(
            "#define M{level} {}\n",
            format!("M{} ", level - 1).repeat(10)
        )
    };
    let macros: String = (1..=9).map(tenfold).collect();
    let source = format!("#define M0 {}\n{macros}M9", "a".repeat(1000));
    let error = preprocessed(&folder(&[("main.s", &source)]), &[]).unwrap_err();
    assert!(error.to_string().contains("expands to too many bytes"));
}

#[test]
fn without_the_preprocessor_its_lines_are_refused_but_comments_are_not() {
    for (source, line) in [
        ("nop\n#if A\nnop\n#else\nret\n#endif", 2),
        ("  #ifndef A\nnop\n  #endif /* A */", 1),
        ("nop\n\n#include \"sizes.h\"", 3),
        ("N = 1\n#define N 2\nli x2, N", 2),
    ] {
        assert_eq!(refused(source, "`--cpp`").place.unwrap().line, line);
    }
    let comments = "#if it is zero\n#include the carry\n#define later\nnop #endif\n/*\n#endif\n*/";
    same(comments, "nop");
    let folder = folder(&[("main.s", ".include \"a.s\""), ("a.s", "#if 0\n#endif")]);
    let error = preprocessed(&folder, &[]).unwrap_err();
    assert!(error.to_string().contains("not with `.include`"));
}

#[test]
fn equ_names_a_register_that_it_starts_with() {
    same(
        ".equ x4, fp; .equ w30, ones; li fp, 1; bn.mov ones, w1; .equ x6, fp; li fp, 2",
        "li x4, 1; bn.mov w30, w1; li x6, 2",
    );
    same("a0 = 6; .equ x5, a0; li a0, x5", "li x10, 6");
    same(".equ w1, later; .word w1; later:", ".word 4");
    refused(".equ fp, x3", "write `.reg fp, x3`");
}

#[test]
fn a_label_may_be_repeated_only_where_it_stands() {
    same("j a; a: b: a: nop", "j a; a: nop");
    refused("a: nop; a: nop", "`a` is already defined");
    refused("a: .data; a:", "`a` is already defined");
}

#[test]
fn a_string_whose_bytes_are_in_doubt_is_refused() {
    let machine = Machine::otbn();
    let loader = |_: &Path| Ok(b".ident \"\xfc\"\n.data\n.asciz \"gr\xfcn\"".to_vec());
    let assembler = Assembler::new(&machine).loader(&loader);
    let error = assembler.assemble(&["text.s"]).unwrap_err().to_string();
    assert!(error.contains("not UTF-8") && error.contains("text.s:3"));
    same(".data; .ascii \"ü\"", ".data; .byte 0xc3, 0xbc");
    same(
        ".data; .ascii \"\u{fffd}\"",
        ".data; .byte 0xef, 0xbf, 0xbd",
    );
    let units = "\u{feff}.data\n.ascii \"?\"".encode_utf16();
    let half_a_pair = units.map(|unit| {
        if unit == u16::from(b'?') {
            0xd800
        } else {
            unit
        }
    });
    let utf16 = Vec::from_iter(half_a_pair.flat_map(u16::to_le_bytes));
    let loader = |_: &Path| Ok(utf16.clone());
    let assembler = Assembler::new(&machine).loader(&loader);
    let error = assembler.assemble(&["text.s"]).unwrap_err().to_string();
    assert!(error.contains("not UTF-8") && error.contains("text.s:2"));
    refused(r#".data; .ascii "\xfcber""#, "more than two hex digits");
}

#[test]
fn endloop_confirms_a_stated_size() {
    let plain = "loopi 2, 3; loopi 3, 1; nop; nop; ecall";
    for marked in [
        "loopi 2, 3; loopi 3, 1; nop; endloop; nop; endloop; ecall",
        "loopi 2, 3; loopi 3, 1; nop; nop; endloop; ecall",
        "loopi 2; loopi 3, 1; nop; endloop; nop; ENDLOOP; ecall",
        "loopi 2, 3; loopi 3; nop; endloop; nop; endloop; ecall",
    ] {
        same(marked, plain);
    }
    same(".macro endloop; ret; .endm; endloop", "ret");
    refused(
        "loopi 2, 2; nop; nop; nop; endloop",
        "has 3 instructions where the loop says 2",
    );
    refused(
        "loopi 2, 2; nop; endloop; nop",
        "has 1 instruction where the loop says 2",
    );
    refused(
        "loopi 2, 2; li x2, 0x12345; nop; endloop",
        "has 3 instructions",
    );
    refused("loopi 2, 1; nop; endloop; endloop", "no loop before it");
}

#[test]
fn star_takes_a_lane_that_it_does_not_use() {
    let machine = Machine::otbn_star();
    let word = |source: &str| {
        Assembler::new(&machine)
            .assemble_text(source)
            .map(|it| it.program.imem[0])
    };
    for name in ["bn.mulv.8S", "bn.mulvm.16H"] {
        let plain = word(&format!("{name} w3, w4, w5")).unwrap();
        assert_eq!(word(&format!("{name} w3, w4, w5, 0")).unwrap(), plain);
        let last = word(&format!("{name} w3, w4, w5, 15")).unwrap();
        assert_eq!(last, plain | 15 << 28);
        assert_eq!(machine.decode(last), machine.decode(plain));
        assert!(word(&format!("{name} w3, w4, w5, 16")).is_err());
    }
}

#[test]
fn the_thesis_machines_load_data_from_their_authors_address() {
    const FIRST_LOAD_ADDRESS: usize = 52 + 12;
    const SEGMENT_HEADER: usize = 32;
    let machine = Machine::otbn_star();
    let program = program("ecall; .data; .word 0xfeed");
    let loaded_at = |address: u32| {
        let mut elf = program.to_elf(&machine);
        let field = &mut elf[FIRST_LOAD_ADDRESS + SEGMENT_HEADER..][..4];
        assert_eq!(field, machine.memories.dmem_load_address.to_le_bytes());
        field.copy_from_slice(&address.to_le_bytes());
        Program::from_elf(&elf, &machine).map(|it| it.dmem)
    };
    assert_eq!(loaded_at(0x4_0000).unwrap(), program.dmem);
    assert!(loaded_at(0x3_0000).is_err());
}
