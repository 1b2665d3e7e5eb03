//! The exported files agree with each other and with the firmware.

use rutile_asm::Assembler;
use rutile_isa::{Machine, Program};
use rutile_opentitan::case::{Case, Format};
use rutile_schemes::Params;
use rutile_sim::{Config, Image, Simulator};
use rutile_targets::otbn::Otbn;
use rutile_targets::{Op, Settings};

use crate::support::{EXPORT, LIMIT, exported};

fn text(name: &str) -> &'static str {
    str::from_utf8(exported(name)).unwrap()
}

#[test]
fn the_flat_assembly_is_the_firmware_and_passes_the_exported_tests() {
    let (machine, otbn) = (
        Machine::otbn(),
        Otbn::named("otbn", &Settings::default()).unwrap(),
    );
    let mut tests = 0;
    for params in Params::ML_DSA {
        for op in Op::SIGNATURE {
            let name = format!("mldsa{}_{op}", params.shape());
            let assembler = Assembler::new(&machine).gc_sections(true);
            let flat = assembler
                .assemble_text(text(&format!("{name}.s")))
                .unwrap()
                .program;
            let elf = Program::from_elf(exported(&format!("{name}.elf")), &machine).unwrap();
            let firmware = otbn.image(params.into(), op).unwrap();
            for copy in [&flat, &elf] {
                assert!(
                    copy.imem == firmware.program().imem && copy.dmem == firmware.program().dmem
                );
            }

            let image = Image::new(&machine, flat).unwrap();
            for file in EXPORT
                .iter()
                .filter(|it| it.name.starts_with(&name) && it.name.ends_with(".hjson"))
            {
                let case = Case::read(&file.contents, Format::Hjson, &image).unwrap();
                let mut simulator = Simulator::new(image.clone(), Config::hostile(tests));
                case.prepare(&mut simulator);
                let stop = simulator.run(LIMIT);
                let verdict = case.check(&simulator, &stop);
                assert!(
                    verdict.compared > 0
                        && verdict.failures.is_empty()
                        && verdict.warnings.is_empty(),
                    "{}: {verdict:?}",
                    file.name
                );
                assert!(text("BUILD").contains(&format!("testcase = \"{}\"", file.name)));
                tests += 1;
            }
        }
    }
    assert_eq!(tests, 18);
}

/// OpenTitan's assembler has no macros, register names, loop markers or pseudo-instructions of ours.
#[test]
fn the_flat_assembly_keeps_to_upstreams_dialect_and_to_the_sources_comments() {
    let machine = Machine::otbn();
    let source = text("mldsa65_sign.s");
    for line in source.lines() {
        let code = line.split('#').next().unwrap().trim();
        let word = code.split(' ').next().unwrap();
        let is_instruction = machine
            .instructions
            .iter()
            .any(|row| word.starts_with(row.mnemonic));
        let is_directive =
            [".section", ".globl", ".equ", ".word", ".byte", ".zero"].contains(&word);
        assert!(
            code.is_empty() || code.ends_with(':') || is_instruction || is_directive,
            "{line}"
        );
    }
    assert!(
        source.contains("# From firmware/otbn/scheme/sign.s:") && source.contains("# .declassify ")
    );
}
