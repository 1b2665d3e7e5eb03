//! Layout, overflow, several objects and garbage collection.

use rutile_asm::{Assembler, Error};
use rutile_isa::{Machine, Program};
use rutile_testkit::programs::Embedded;

use crate::support::{address, program, refused};

fn link(files: &[(&str, &str)], gc: bool) -> Result<Program, Error> {
    let names: Vec<_> = files.iter().map(|file| vec![file.0]).collect();
    let (machine, loader) = (Machine::otbn(), Embedded(files));
    let assembler = Assembler::new(&machine).loader(&loader).gc_sections(gc);
    Ok(assembler.assemble_objects(&names)?.program)
}

#[test]
fn sections_lie_where_upstream_puts_them() {
    let program = program(
        ".section .text.late; late: nop
         .text; plain: nop
         .section .text.start; start: nop
         .section .scratchpad; scratch: .zero 8
         .bss; blank: .zero 4
         .data; .byte 1; datum: .byte 2",
    );
    let names = ["start", "plain", "late", "datum", "blank", "scratch"];
    assert_eq!(
        names.map(|name| address(&program, name)),
        [0, 4, 8, 1, 32, 0x4000]
    );
    assert_eq!(address(&program, "_imem_end"), 12);
    assert_eq!(program.dmem, [1, 2, 0, 0]);
    assert_eq!((program.bss, program.scratchpad), (32..36, 0x4000..0x4008));
    refused(".section .comment", "a name that starts with");
}

#[test]
fn each_memory_can_be_filled_but_not_overfilled() {
    for (section, words) in [
        (".text", "4 more than the 16384 of IMEM"),
        (".data", "more than the 16384 of the host's part of DMEM"),
        (".bss", "4 more than the 16384 of the host's part of DMEM"),
        (".scratchpad", "4 more than the 16384 of the scratchpad"),
    ] {
        let full = format!(".section {section}\n.zero 16384\n");
        program(&full);
        let error = refused(&(full + ".zero 4"), words);
        assert_eq!(error.place.unwrap().line, 3);
    }
    let small = Machine::otbn_v1();
    let error = Assembler::new(&small).assemble_text(".bss\n.zero 3073");
    assert!(error.unwrap_err().to_string().contains("3072"));
}

#[test]
fn objects_share_only_global_symbols() {
    let main = ("main.s", "own: jal x1, shared\njal x0, own");
    let library = ("lib.s", ".globl shared\nown: nop\nshared: jal x0, own");
    let plain = program("jal x1, .+12\njal x0, .-4\nnop\njal x0, .-4");
    assert_eq!(link(&[main, library], false).unwrap().imem, plain.imem);

    let hidden = link(&[main, ("lib.s", "shared: ret")], false).unwrap_err();
    assert!(hidden.to_string().contains("undefined symbol `shared`"));
    let (hint, place) = hidden.diagnostics[0].notes[0].clone();
    assert!(hint.contains("`.globl shared`") && place.unwrap().file == "lib.s");
    let absent = link(&[main], false).unwrap_err();
    assert_eq!(absent.diagnostics[0].notes, []);
    let twice = link(&[library, ("again.s", library.1)], false).unwrap_err();
    assert!(twice.to_string().contains("`shared` is already defined"));
}

#[test]
fn a_weak_symbol_yields() {
    let weak = (
        "weak.s",
        ".data\n.weak n, absent\n.word n, absent\nn: .word 1",
    );
    let strong = ("strong.s", ".data\n.globl n\nn: .word 2");
    assert_eq!(
        link(&[weak], false).unwrap().dmem[..8],
        [8, 0, 0, 0, 0, 0, 0, 0]
    );
    assert_eq!(link(&[weak, strong], false).unwrap().dmem[0], 12);
}

#[test]
fn files_share_a_namespace_unless_their_labels_clash() {
    let machine = Machine::otbn();
    let files = Embedded(&[
        ("a.s", "N = 3\nown: jal x0, other"),
        ("b.s", "other: addi x2, x0, N"),
        ("c.s", ".globl other\nown: nop\nother: jal x0, own"),
    ]);
    let assembler = Assembler::new(&machine).loader(&files);
    let code = |names: [&str; 2]| assembler.assemble(&names).unwrap().program.imem;
    assert_eq!(code(["a.s", "b.s"]), program("j .+4\nli x2, 3").imem);
    assert_eq!(code(["a.s", "c.s"]), program("j .+8\nnop\nj .-4").imem);
}

#[test]
fn garbage_collection_keeps_what_can_be_reached() {
    let source = ".section .text.start; call used; ecall
                  .text
                  .func unused; call missing; ret; .endfunc
                  .func used; la x2, table; .endfunc
                  .func fallen_into; ret; .endfunc
                  .globl exported
                  .func exported; ret; .endfunc
                  .section .data.unused; spare: .word 1
                  .section .data.table; table: .word pointed_at
                  .section .text.more; pointed_at: ret";
    let program = link(&[("a.s", source)], true).unwrap();
    for name in ["used", "fallen_into", "exported", "table", "pointed_at"] {
        assert!(program.symbol(name).is_some(), "{name}");
    }
    assert_eq!(
        (program.symbol("unused"), program.symbol("spare")),
        (None, None)
    );
    assert_eq!((program.imem.len(), program.dmem), (7, vec![24, 0, 0, 0]));
    assert!(link(&[("a.s", source)], false).is_err());
}

#[test]
fn code_that_falls_into_another_files_data_is_assembled_apart_or_warned_of() {
    let machine = Machine::otbn();
    let library = ("lib.s", ".globl library\nlibrary: nop; ret");
    let together = |main| {
        let files = [("main.s", main), library];
        Assembler::new(&machine)
            .loader(&Embedded(&files))
            .assemble(&["main.s", "lib.s"])
            .unwrap()
    };
    let main = "call library; ecall; .bss; .zero 32";
    assert_eq!(
        together(main).program,
        link(&[("main.s", main), library], false).unwrap()
    );

    // Upstream takes this, so it must give the same bytes.
    let assembly = together("call library; ecall; .data");
    assert_eq!(
        (assembly.program.dmem.len(), assembly.warnings.len()),
        (8, 1)
    );
}

#[test]
fn a_branch_grows_only_past_its_reach() {
    let words = |gap: usize| {
        program(&format!("beqz x2, 1f\n.zero {gap}\n1: ecall"))
            .imem
            .len()
    };
    assert_eq!((words(4088), words(4092)), (1024, 1026));
}
