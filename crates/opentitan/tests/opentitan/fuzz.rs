//! Damaged sources, ELF files and test files give a result or an error, and never a panic.
//!
//! `make fuzz-readers` runs many more cases, from another seed.

use std::io::sink;
use std::sync::Arc;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use rutile_asm::Assembler;
use rutile_isa::{Machine, Program, elf_machine};
use rutile_opentitan::case::{Case, Format};
use rutile_opentitan::standalone::{Statistics, Trace, register_dump};
use rutile_sim::{Image, Simulator};
use rutile_testkit::programs::Embedded;

use crate::support::{PROGRAM, image};

const SOURCES: [&str; 3] = [
    PROGRAM,
    r#".include "constants.s"
    .macro step to:req, by=1, rest:vararg
      .ifnb \rest; step \rest; .endif
    .again\@: addi \to, \to, \by
    .endm
    .def zeta(i) = i ? mod(zeta(i - 1) * 1753, Q) : 1
    .func work, arithmetic
      .reg count, x5; .equ x6, spare_count
      li count, 3
      loop count
        loopi 2, 1
          step x2, 'a'
        endloop
        .irp r, 1, 2; bn.mulvml.8s w\r, w[\r + 1], w3, 7; .endr
      .endloop
      .declassify verdict, x3, FG0, table:4, 4(x2):8
    1: bnez x3, 1b
      bn.sel w1, w2, w3, FG1.C
      bn.mulqacc.so.z w1.U, w2.3, w3.0, 64, FG1
      bn.rshi w1, w2, w3 >> 255
      bn.sid x2++, -32(x3)
      csrrw x0, mod0, x2
      ecall
    .endfunc
    .data
    table: .for i, 0, 4, 1; .word zeta(i), powmod(3, -i, Q), bitrev(i, 8); .endfor"#,
    r#".globl main; .weak spare; .type main, @function
    main: lui x2, %hi(text); lw x3, %lo(text)(x2); beq x2, x3, 2f
    .rept 3; .if . - main > 8; nop; .elseif 1; .balign 16; .else; .error "no"; .endif; .endr
    _loop_warp_1_2: 2: jalr x0, x1, 0
    .size main, . - main
    .pushsection .data.more; .byte 1, -1; .p2align 3; text: .asciz "a\n\x41"; .popsection
    .data; .fill 2, 4, 7; .org 40; .octa 1 << 100; .half end - text /* gap */
    .section .scratchpad; .buffer spare, 64, 32; .alias part, spare + 4, 8; end:
    .assert end > spare, "order"
    _expected_end_addr = 12"#,
];

const TEST_FILES: [(Format, &str); 3] = [
    (
        Format::Registers,
        "# c\nx3 = 7\nw0 = 0x11223345\nERR_BITS = 0\nSTOP_PC = 8\n# dmem:\n0-3 = 0x11223344\n32767-32767 = 0x01",
    ),
    (
        Format::Memory,
        "output: 11223345 # c\nblank+4: 00ff\n0x7ffc: 01\n",
    ),
    (
        Format::Hjson,
        "{ entrypoint: increment\n /* c */ input: { regs: { x1: \"main\", 'w1': 0x01\n },\n\
         dmem: { \"0x7ffe\": \"0x01\", input: '''\n 0x01\n 02''' } } // c\n\
         output: { regs: { ERR_BITS: \"0x\\u0034\" }, dmem: { output: \"blank\" } } }",
    ),
];

const WORDS: &str = "0 -1 1 31 32 127 128 4095 32768 0x7fffffff 0xffffffff 0x100000000 \
    0x7fffffffffffffffffffffffffffffff (-1<<127) . ( ) [ ] { } , : ; \\ \\() ' ''' \" /* # << >> / % \
    x1 w31 é \u{feff} \\u .endr .endm .endif .endloop .endfunc .exitm .bss .text main table";

#[derive(Clone, Debug)]
struct Edit {
    kind: u8,
    at: Index,
    other: Index,
    byte: u8,
}

impl Edit {
    fn text(&self, bytes: &mut Vec<u8>) {
        let (at, other) = (
            self.at.index(bytes.len() + 1),
            self.other.index(bytes.len() + 1),
        );
        let span = |start: usize| start..bytes.len().min(start + usize::from(self.byte % 48));
        let is_name = |byte: &&u8| byte.is_ascii_alphanumeric();
        let name = at - bytes[..at].iter().rev().take_while(is_name).count()
            ..at + bytes[at..].iter().take_while(is_name).count();
        let word = self
            .other
            .get(&Vec::from_iter(WORDS.split(' ')))
            .as_bytes()
            .to_vec();
        let (old, new) = match self.kind % 8 {
            0 => (span(at), Vec::new()),
            1 => (at..at, bytes[span(other)].to_vec()),
            2 => (at..at, vec![self.byte]),
            3 => (at..at, word),
            _ => (name, word),
        };
        bytes.splice(old, new);
    }

    /// ELF is all offsets, so edits leave bytes in their places.
    fn binary(&self, bytes: &mut Vec<u8>) {
        let at = self.at.index(bytes.len() + 1);
        let word = self.other.get(&[
            0,
            1,
            0x4000,
            0x7ffc,
            0x8000,
            0xffff,
            1 << 31,
            u32::MAX - 3,
            u32::MAX,
        ]);
        let (at, new) = match self.kind % 32 {
            0 => return bytes.truncate(at),
            1..10 => (at & !3, word.to_le_bytes().to_vec()),
            10..20 => (at, vec![b'0' + self.byte % 10]),
            _ => (at, vec![self.byte]),
        };
        bytes
            .iter_mut()
            .skip(at)
            .zip(new)
            .for_each(|(old, new)| *old = new);
    }
}

fn fuzz(cases: u32, test: impl Fn(Index, &[Edit])) {
    let setting = |name| std::env::var(name).ok().map(|text| text.parse().unwrap());
    let mut runner = TestRunner::new(Config {
        cases: setting("FUZZ_CASES").unwrap_or(cases),
        rng_seed: RngSeed::Fixed(setting("FUZZ_SEED").unwrap_or(0).into()),
        failure_persistence: None,
        ..Config::default()
    });
    let edit = any::<(u8, Index, Index, u8)>().prop_map(|(kind, at, other, byte)| Edit {
        kind,
        at,
        other,
        byte,
    });
    let result = runner.run(
        &(any::<Index>(), prop::collection::vec(edit, 0..4)),
        |(sample, edits)| {
            test(sample, &edits);
            Ok(())
        },
    );
    result.unwrap();
}

/// Shows the input of a test that panics.
struct Witness<'a>(&'a [u8]);

impl Drop for Witness<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("the input was b\"{}\"", self.0.escape_ascii());
        }
    }
}

fn assemble(machine: &Machine, source: &str, gc: bool) -> Result<Program, String> {
    let files = [("main.s", source), ("constants.s", ".once\nQ = 8380417")];
    let loader = Embedded(&files);
    let assembly = Assembler::new(machine)
        .loader(&loader)
        .gc_sections(gc)
        .assemble(&["main.s"]);
    let assembly = assembly.map_err(|error| error.render(false))?;
    assert!(
        assembly
            .warnings
            .iter()
            .all(|warning| warning.render(false).starts_with("warning"))
    );
    Ok(assembly.program)
}

/// All that the commands do with a program that has loaded.
fn exercise(image: Arc<Image>, case: &Case) {
    let mut simulator = Simulator::new(image, rutile_sim::Config::default());
    case.prepare(&mut simulator);
    let mut statistics = Statistics::default();
    let stop = simulator.run_observed(100, &mut (&mut statistics, Trace::new(sink())));
    case.check(&simulator, &stop);
    statistics.report(&simulator);
    statistics.coverage(simulator.image());
    register_dump(&simulator);
}

#[test]
fn sources() {
    let machine = Machine::otbn();
    fuzz(3000, |sample, edits| {
        let mut source = sample.get(&SOURCES).as_bytes().to_vec();
        edits.iter().for_each(|edit| edit.text(&mut source));
        let _witness = Witness(&source);
        let program = match assemble(
            &machine,
            &String::from_utf8_lossy(&source),
            edits.len() == 2,
        ) {
            Ok(program) => program,
            Err(message) => {
                return assert!(!edits.is_empty() && message.contains("error"), "{message}");
            }
        };
        let loaded = Program::from_elf(&program.to_elf(&machine), &machine).unwrap();
        let listed = assemble(&machine, &machine.disassemble(&program), false).unwrap();
        for copy in [loaded, listed] {
            assert!(copy.imem == program.imem && copy.dmem == program.dmem);
        }
        if let Ok(image) = Image::new(&machine, program) {
            exercise(image, &Case::default());
        }
    });
}

#[test]
fn elf_files() {
    let machine = Machine::otbn();
    let mut samples = Vec::from(
        SOURCES.map(|source| assemble(&machine, source, false).unwrap().to_elf(&machine)),
    );
    // Without our own section, line numbers come from DWARF.
    for mut foreign in samples.clone() {
        let name = foreign
            .windows(8)
            .position(|bytes| bytes == b".rutile\0")
            .unwrap();
        foreign[name + 1] = b'x';
        samples.push(foreign);
    }
    fuzz(5000, |sample, edits| {
        let mut file = sample.get(&samples).clone();
        edits.iter().for_each(|edit| edit.binary(&mut file));
        let _witness = Witness(&file);
        elf_machine(&file);
        let Ok(program) = Program::from_elf(&file, &machine) else {
            return assert!(!edits.is_empty());
        };
        machine.disassemble(&program);
        program.to_elf(&machine);
        if let Ok(image) = Image::new(&machine, program) {
            exercise(image, &Case::default());
        }
    });
}

#[test]
fn test_files() {
    let image = image(PROGRAM);
    fuzz(10_000, |sample, edits| {
        let (format, text) = *sample.get(&TEST_FILES);
        let mut file = text.as_bytes().to_vec();
        edits.iter().for_each(|edit| edit.text(&mut file));
        let _witness = Witness(&file);
        match Case::read(&file, format, &image) {
            Ok(case) => exercise(image.clone(), &case),
            Err(error) => assert!(!edits.is_empty(), "{error}"),
        }
    });
}

#[test]
fn an_hjson_file_cut_anywhere_is_refused() {
    let image = image(PROGRAM);
    let [.., (format, text)] = TEST_FILES;
    for end in 1..text.len() {
        let cut = &text[..end];
        assert!(Case::read(cut.as_bytes(), format, &image).is_err(), "{cut}");
    }
}
