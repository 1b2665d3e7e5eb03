//! The names that users type, and those that reports give back.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use proptest::prelude::*;
use rutile_asm::{Assembler, Loader};
use rutile_isa::{Machine, Memory, Program, Symbol, SymbolKind, Wsr};
use rutile_sim::{Extent, Image, Location};
use rutile_testkit::programs::image;

struct Files<'a>(&'a [(&'a str, &'a str)]);

impl Loader for Files<'_> {
    fn load(&self, path: &Path) -> io::Result<Vec<u8>> {
        let file = self.0.iter().find(|file| path == Path::new(file.0));
        Ok(file.unwrap().1.replace(';', "\n").into())
    }
}

/// The image of files that each have their own namespace.
fn linked(files: &[(&str, &str)]) -> Arc<Image> {
    let machine = Machine::otbn();
    let objects = Vec::from_iter(files.iter().map(|file| vec![PathBuf::from(file.0)]));
    let loader = Files(files);
    let assembly = Assembler::new(&machine)
        .loader(&loader)
        .assemble_objects(&objects);
    Image::new(&machine, assembly.unwrap().program).unwrap()
}

fn range(address: u32, bytes: u32) -> Location {
    Location::Dmem { address, bytes }
}

/// The places that the refusal of a name tells the user to write.
fn offered(image: &Image, name: &str, at: Option<u32>) -> Vec<Location> {
    let message = image.place(name, at).unwrap_err().to_string();
    let (_, advice) = message.split_once("; write").unwrap();
    let names = advice.split('`').skip(1).step_by(2);
    Vec::from_iter(names.map(|name| image.place(name, at).unwrap().location))
}

#[test]
fn a_name_of_two_files_is_refused_with_a_way_to_name_each() {
    let image = linked(&[
        (
            "a/unit.s",
            ".equ N, 8; .equ M, 1; top: ecall; .data; .globl seed; .buffer seed, 32",
        ),
        (
            "b/unit.s",
            ".equ N, 8; .equ M, 2; top: ret; .data; .buffer seed, 64",
        ),
    ]);
    assert_eq!(offered(&image, "seed", None), [range(0, 32), range(32, 64)]);
    assert_eq!(image.location("seed@0x20+4:N"), Ok(range(36, 8)));
    assert_eq!(image.location("seed@b/unit.s"), Ok(range(32, 64)));
    assert_eq!(image.code_address("top@4"), Ok(4));
    assert_eq!(image.code_addresses("b/unit.s:1"), Ok(vec![4]));
    for refusal in [
        image.location("seed+4:4").unwrap_err(),
        image.location("0:M").unwrap_err(),
        image.value("4+seed").unwrap_err(),
        image.code_address("top").unwrap_err(),
        image.code_addresses("unit.s:1").unwrap_err(),
        image.location("seed@4").unwrap_err(),
        image.location("seed@unit.s").unwrap_err(),
    ] {
        assert!(refusal.to_string().contains("; write "), "{refusal}");
    }
}

#[test]
fn a_symbol_and_a_register_do_not_hide_each_other() {
    let image = image(
        "acc: ecall; .data; .buffer urnd, 32; .buffer mod, 32; .buffer s1, 32; .buffer w1, 32; .buffer dmem, 32",
    );
    let all = range(0, image.machine().memories.dmem_bytes);
    for (index, (name, other)) in (0..).zip([
        ("urnd", Location::Wsr(Wsr::Urnd)),
        ("mod", Location::Wsr(Wsr::Mod)),
        ("s1", Location::Gpr(9)),
        ("w1", Location::Wdr(1)),
        ("dmem", all),
    ]) {
        assert_eq!(offered(&image, name, None), [range(32 * index, 32), other]);
        // Only memory has a length, and nobody can show or set a random stream.
        assert_eq!(
            image.location(&format!("{name}:8")),
            Ok(range(32 * index, 8))
        );
        assert_eq!(image.location(name).is_ok(), name == "urnd");
    }
    assert_eq!(image.location("acc"), Ok(Location::Wsr(Wsr::Acc)));
    assert_eq!(
        (image.code_address("acc"), image.value("s1")),
        (Ok(0), Ok(64))
    );
}

#[test]
fn a_place_says_whether_its_size_is_a_guess() {
    let image = image("ecall; .data; .buffer sized, 32; head: .word 0; tail: .zero 28");
    for (text, location, extent) in [
        ("sized+8", range(8, 24), Extent::Stated),
        ("head:32", range(32, 32), Extent::Stated),
        (
            "dmem",
            range(0, image.machine().memories.dmem_bytes),
            Extent::Stated,
        ),
        ("a0", Location::Gpr(10), Extent::Stated),
        ("fp", Location::Gpr(8), Extent::Stated),
        ("t6", Location::Gpr(31), Extent::Stated),
        ("head", range(32, 4), Extent::ToNextLabel),
        ("tail", range(36, 28), Extent::ToSectionEnd),
        ("sized+32", range(32, 4), Extent::OneWord),
        ("0x100", range(256, 4), Extent::OneWord),
    ] {
        let place = image.place(text, None).unwrap();
        assert_eq!((place.location, place.extent), (location, extent), "{text}");
    }
}

proptest! {
    #[test]
    fn the_index_of_symbols_agrees_with_a_search_of_them_all(
        symbols in prop::collection::vec((0..24u32, prop_oneof![Just(0), 1..12u32, Just(u32::MAX)], any::<[bool; 3]>()), 0..12),
    ) {
        let model = image("f: ecall").program().symbol("f").unwrap().clone();
        let symbol = |(index, (address, size, [global, is_code, is_mark])): (usize, (u32, u32, [bool; 3]))| Symbol {
            name: format!("{}{index}", if is_mark { "_" } else { "s" }),
            memory: if is_code { Memory::Imem } else { Memory::Dmem },
            kind: SymbolKind::Label,
            address,
            size,
            global,
            ..model.clone()
        };
        let symbols = symbols.into_iter().enumerate().map(symbol).collect();
        let image = Image::new(&Machine::otbn(), Program { symbols, ..Program::default() }).unwrap();
        for address in (0..40).chain([u32::MAX]) {
            for memory in [Memory::Imem, Memory::Dmem] {
                prop_assert_eq!(image.symbol_at(memory, address), image.program().symbol_at(memory, address));
            }
        }
    }
}
