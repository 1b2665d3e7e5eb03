//! Includes, definitions, and sources as editors really save them.

use std::path::Path;

use rutile_asm::Assembler;
use rutile_isa::Machine;
use rutile_testkit::programs::Embedded;

use crate::support::{program, refused};

const SOURCE: &str =
    "# café\n.macro set r\n\tli \\r, 5 /* five */\n.endm\nstart:\n\tset x2\n.data\n.asciz \"a\"\n";

#[test]
fn encodings_and_line_ends_change_nothing() {
    let crlf = SOURCE.replace('\n', "\r\n");
    let marked = format!("\u{feff}{crlf}");
    let utf16 = |unit: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(unit).collect();
    let variants: [Vec<u8>; 9] = [
        crlf.clone().into(),
        marked.clone().into(),
        SOURCE.replace('\n', "\r").into(),
        SOURCE.trim_end().into(),
        SOURCE.replace('\t', "\u{a0} ").into(),
        format!("{crlf}\x1a").into(),
        SOURCE.chars().map(|latin1| latin1 as u8).collect(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    let machine = Machine::otbn();
    for bytes in variants {
        let loader = |_: &Path| Ok(bytes.clone());
        let assembly = Assembler::new(&machine)
            .loader(&loader)
            .assemble(&["<text>"]);
        assert_eq!(assembly.unwrap().program, program(SOURCE), "{bytes:?}");
    }
}

#[test]
fn includes_are_sought_beside_the_file_and_then_in_order() {
    let files = Embedded(&[
        (
            "src/main.s",
            ".data\n.include \"a.s\"\n.include \"b.s\"\n.include \"../src/a.s\"\n.include \"b.s\"\n.byte N",
        ),
        ("src/a.s", ".once\n.byte 1"),
        ("first/a.s", ".byte 9"),
        ("first/b.s", ".byte 2"),
        ("second/b.s", ".byte 9"),
    ]);
    let machine = Machine::otbn();
    let assembler = Assembler::new(&machine)
        .loader(&files)
        .include_dir("first")
        .include_dir("second");
    let assembly = assembler
        .defsym("N=1 << 2")
        .unwrap()
        .assemble(&["src/main.s"]);
    assert_eq!(assembly.unwrap().program.dmem, [1, 2, 2, 4]);
}

#[test]
fn a_binary_file_is_included_byte_for_byte() {
    let machine = Machine::otbn();
    let loader = |_: &Path| Ok(b"\x7fELF\r\n\xff".to_vec());
    let assembler = Assembler::new(&machine).loader(&loader);
    let include = |part| assembler.assemble_text(&format!(".data; .incbin \"blob\"{part}"));
    let bytes = |part| include(part).unwrap().program.dmem;
    assert_eq!(bytes(""), b"\x7fELF\r\n\xff\0");
    assert_eq!(bytes(", 3"), b"F\r\n\xff");
    assert_eq!(bytes(", 1, 2"), b"EL\0\0");
    for (part, words) in [(", 8", "from 0 to 7"), (", 2, 6", "from 0 to 5")] {
        assert!(include(part).unwrap_err().to_string().contains(words));
    }
}

#[test]
fn unusable_files_and_definitions_are_named() {
    refused(".include \"absent.s\"", "cannot find `absent.s`");
    let folder = tempfile::tempdir().unwrap();
    refused(&format!(".include {:?}", folder.path()), "cannot read");
    let machine = Machine::otbn();
    for definition in ["N", "N=", "3=4", "N=M"] {
        let error = Assembler::new(&machine).defsym(definition).err().unwrap();
        assert!(error.to_string().contains(definition), "{error}");
    }
}
