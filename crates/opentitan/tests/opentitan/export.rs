//! The exported files agree with each other and with the firmware.

use rutile_asm::Assembler;
use rutile_check::acvp::VectorSet;
use rutile_isa::{Machine, Program};
use rutile_opentitan::case::{Case, Format};
use rutile_schemes::Params;
use rutile_schemes::trials::trials;
use rutile_sim::{Config, Image, Simulator};
use rutile_targets::otbn::Otbn;
use rutile_targets::{Op, Output, Settings, Target};

use crate::support::{EXPORT, LIMIT, export, exported};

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
        source.contains("# From firmware/otbn/mldsa/sign.s:") && source.contains("# .declassify ")
    );
}

#[test]
fn a_changed_machine_is_refused() {
    let mut settings = Settings::default();
    settings.overrides.keccak_round_cycles = Some(2);
    let refusal = export(&Params::ML_DSA[..1], settings).err().unwrap();
    assert!(refusal.to_string().contains("--keccak-round"), "{refusal}");
}

/// A count outside the range would make the driver refuse a good result.
#[test]
fn every_success_is_within_the_headers_range_of_instructions() {
    let mut jobs = Vec::new();
    for params in Params::ML_DSA {
        for run in 0..10 {
            jobs.extend(
                trials(params.into(), 0, run, false)
                    .unwrap()
                    .into_iter()
                    .map(|trial| trial.job),
            );
        }
    }
    let files = [
        "edge/keyGen.json",
        "edge/sigGen.json",
        "edge/sigVer.json",
        "acvp/sigVer.json",
    ];
    for path in files.into_iter().filter_map(rutile_testkit::vectors) {
        let set = VectorSet::parse(&std::fs::read(path).unwrap(), None).unwrap();
        jobs.extend(set.cases.iter().flat_map(|case| case.jobs()));
    }

    let erratic = Settings {
        kmac_jitter: Some(1),
        ..Settings::default()
    };
    let erratic = Otbn::named("otbn", &erratic).unwrap();
    let mut machine = Machine::otbn();
    machine.kmac.as_mut().unwrap().cycles_per_round = 1;
    let quick = Otbn::new(erratic.build(), machine, &Settings::default());
    for job in &jobs {
        let name = format!(
            "{}_{}.h",
            job.params().name().replace('-', "").to_lowercase(),
            job.op()
        );
        let bound = |which: &str| -> u64 {
            let (_, rest) = text(&name)
                .split_once(&format!("_{which}_INSTRUCTIONS "))
                .unwrap();
            rest.split('u').next().unwrap().parse().unwrap()
        };
        for done in [&quick, &erratic].map(|otbn| otbn.run(job).unwrap()) {
            let attempts = match done.output {
                Output::Verdict(false) => continue,
                Output::Values {
                    attempts: Some(attempts),
                    ..
                } => attempts.into(),
                _ => 1,
            };
            let count = done.cost.instructions.unwrap();
            assert!(
                (bound("MIN")..=attempts * bound("MAX")).contains(&count),
                "{name}: {count}"
            );
        }
    }
}
