//! Programs to test with, and one export for all tests to share.

use std::sync::{Arc, LazyLock};

use rutile_asm::Assembler;
use rutile_isa::Machine;
use rutile_opentitan::export::{File, Request};
use rutile_schemes::Params;
use rutile_sim::{Config, Image, Simulator};
use rutile_targets::Settings;

pub const LIMIT: u64 = 20_000_000;

pub static EXPORT: LazyLock<Vec<File>> =
    LazyLock::new(|| export(&Params::ML_DSA, Settings::default()).unwrap());

pub fn export(params: &[&'static Params], settings: Settings) -> anyhow::Result<Vec<File>> {
    let (params, target) = (params.to_vec(), "otbn".to_owned());
    Request {
        params,
        target,
        settings,
    }
    .run()
}

/// Copies `input` to `output` with 1 added.
pub const PROGRAM: &str = "
    .section .text.start
    main: li x3, 7; call increment; ecall
    increment:
        la x2, input; bn.lid x0, 0(x2); bn.addi w0, w0, 1
        la x2, output; bn.sid x0, 0(x2)
        ret
    broken: lw x2, 2(x0)
    .data
    input: .word 0x11223344; .zero 28
    .bss
    output: .zero 32
    blank: .zero 256";

pub fn image(source: &str) -> Arc<Image> {
    let machine = Machine::otbn();
    let assembly = Assembler::new(&machine).assemble_text(source).unwrap();
    Image::new(&machine, assembly.program).unwrap()
}

pub fn simulator(source: &str) -> Simulator {
    Simulator::new(image(source), Config::default())
}

pub fn exported(name: &str) -> &'static [u8] {
    &EXPORT
        .iter()
        .find(|file| file.name == name)
        .unwrap()
        .contents
}
