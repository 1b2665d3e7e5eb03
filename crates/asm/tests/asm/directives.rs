//! Data, pseudo-instructions, functions and annotations.

use rutile_isa::{Declassified, Memory, SymbolKind};

use crate::support::{address, data, program, refused, same};

#[test]
fn data_is_little_endian_and_unaligned() {
    let bytes =
        data(".byte 1\n.half 0x302\n.word 0x7060504\n.dword -2\n.ascii \"a\\n\"\n.asciz \"#;\"");
    assert_eq!(
        bytes,
        b"\x01\x02\x03\x04\x05\x06\x07\xfe\xff\xff\xff\xff\xff\xff\xffa\n#;\0"
    );
    let bytes = data(".byte 1\n.balign 4, 9\n.fill 2, 2, 0x102\n.space 1, 5\n.org 11\n.byte 6");
    assert_eq!(bytes, [1, 9, 9, 9, 2, 1, 2, 1, 5, 0, 0, 6]);
    refused(".data\n.zero 8\n.org 4", "only move forward");
    refused(".balign 12", "power of two");
}

#[test]
fn code_is_aligned_with_nops() {
    same(
        "ecall\n.balign 16\nret",
        "ecall\nnop\nnop\nnop\nret\nnop\nnop\nnop",
    );
}

/// Each of these was found by comparing with OpenTitan's assembler on mutated lines.
#[test]
fn the_rarer_directives_of_gnu_as_give_its_bytes() {
    same(
        ".byte 7; .balign 8; ecall",
        ".word 0x00010007; nop; ecall; nop",
    );
    same(
        ".insn 0x73; .data; .word 1; .previous; ret",
        "ecall; ret; .data; .word 1",
    );
    same(".nop; ecall; .nop 5", "nop; ecall; nop; nop");
    refused(".eqv a, a; .word a", "nests too deeply");
    #[rustfmt::skip]
    let cases = [
        (".dc.b 1; .dc.w 2; .dc.l 3", ".byte 1; .half 2; .word 3"),
        (".ds.l 2; .dcb.w 2, 5", ".zero 8; .half 5, 5"),
        (".half 1; .balignw 8, 0x1234", ".half 1, 0x1234, 0x1234, 0x1234"),
        (".float 1.5; .double -2", ".word 0x3fc00000, 0, 0xc0000000"),
        (".uleb128 300, 127; .sleb128 -300, 64", ".byte 0xac, 2, 127, 0xd4, 0x7d, 0xc0, 0"),
        (".eqv k, 3; .quad -1 >> k", ".quad 0x1fffffffffffffff"),
        ("b = 1; .eqv a, b + 1; .byte a; b = 5; .byte a", ".byte 2, 6"),
        (r#".ifeqs "a", "a"; .byte 1; .endif; .ifnes "a", "a"; .byte 2; .endif"#, ".byte 1"),
    ];
    for (source, plain) in cases {
        assert_eq!(data(source), data(plain), "{source}");
    }
}

#[test]
fn an_eqv_keeps_the_places_and_scopes_of_its_own_line() {
    #[rustfmt::skip]
    let cases = [
        (".data; text: .zero 12; .eqv n, . - text; .text; addi x2, x0, n", "addi x2, x0, 12; .data; .zero 12"),
        (".func f; .a: nop; .b: .eqv n, .b - .a; .endfunc; addi x2, x0, n", "nop; addi x2, x0, 4"),
        ("1: nop; 2: .eqv n, 2b - 1b; nop; 2: addi x2, x0, n", "nop; nop; addi x2, x0, 4"),
        (".func f; .eqv .k, 1; .endfunc; .func g; .k = 2; addi x2, x0, .k; .endfunc", "addi x2, x0, 2"),
        (".eqv i, 7; .for i, 1, 2; addi x2, x0, i; .endfor; addi x2, x0, i", "addi x2, x0, 1; addi x2, x0, 7"),
    ];
    for (source, plain) in cases {
        same(source, plain);
    }
}

#[test]
fn pseudo_instructions() {
    #[rustfmt::skip]
    let cases = [
        ("li x2, -2048", "addi x2, x0, -2048"),
        ("li x2, 2048", "lui x2, 1; addi x2, x2, -2048"),
        ("li x2, 0x7ffff800", "lui x2, 0x80000; addi x2, x2, -2048"),
        ("li x2, 0xffffffff", "addi x2, x0, -1"),
        ("li x2, 0x1000", "lui x2, 1"),
        ("li x2, end; end:", "lui x2, 0; addi x2, x2, 8"),
        ("la x2, 4", "lui x2, 0; addi x2, x2, 4"),
        ("mv a0, sp", "addi x10, x2, 0"),
        ("not x2, x3", "xori x2, x3, -1"),
        ("neg x2, x3", "sub x2, x0, x3"),
        ("call .", "jal x1, ."),
        ("jr x5", "jalr x0, x5, 0"),
        ("jalr x1, 4(x5)", "jalr x1, x5, 4"),
        ("beqz x2, .", "beq x2, x0, ."),
        ("csrr x2, FG0", "csrrs x2, 0x7c0, x0"),
        ("csrw mod0, x2", "csrrw x0, 0x7d0, x2"),
        ("srl x2, x3, 4", "srli x2, x3, 4"),
        ("lw x2, (x3)", "lw x2, 0(x3)"),
        ("BN.ADDV.8S w1, w2, w3 // sum", "bn.addv.8s w1, w2, w3"),
    ];
    for (short, long) in cases {
        same(short, long);
    }
}

#[test]
fn a_function_keeps_its_labels_and_register_names() {
    let source = ".reg n, x2
                  .func first, packing
                  .reg n, x3
                  .again: bnez n, .again
                  .endfunc
                  .func second
                  .again: bnez n, .again
                  ret
                  .endfunc";
    same(source, "bne x3, x0, .\nbne x2, x0, .\nret");
    let program = program(source);
    let first = program.symbol("first").unwrap();
    assert_eq!((first.kind, first.size), (SymbolKind::Function, 4));
    assert_eq!(first.group.as_deref(), Some("packing"));
    assert_eq!(address(&program, "second.again"), 4);
    refused(".reg x5, x6", "cannot be given");
    refused(".data\n.func f\n.endfunc", "must be in a `.text` section");
}

#[test]
fn buffers_and_aliases_have_sizes() {
    let program =
        program(".bss\n.buffer a, 5\n.buffer b, 4, 4\n.buffer c, 64\n.alias d, c + 32, 32");
    let place = |name| {
        program
            .symbol(name)
            .map(|it| (it.memory, it.address, it.size))
    };
    let expected = [(0, 5), (8, 4), (32, 64), (64, 32)];
    let expected = expected.map(|(address, size)| Some((Memory::Dmem, address, size)));
    assert_eq!(["a", "b", "c", "d"].map(place), expected);
    refused(".alias far, 32767, 2", "not within the 32768 bytes");
}

#[test]
fn local_commons_end_the_bss() {
    let program = program(
        ".bss; q: .zero 1
         .text; .lcomm a, 1; .lcomm b, 3; .lcomm c, 5; .lcomm d, 40; .lcomm e, 64; la x2, e
         .bss; r: .zero 1",
    );
    let addresses = ["q", "r", "a", "b", "c", "d", "e"].map(|name| address(&program, name));
    assert_eq!(addresses, [0, 1, 2, 4, 8, 16, 56]);
    assert_eq!((program.imem.len(), program.bss), (2, 0..120));
    let twice = refused(".lcomm a, 1\n.lcomm a, 1\nnop", "already defined");
    assert_eq!(twice.place.unwrap().line, 2);
    refused(".comm a, 4", "use `.lcomm`");
}

#[test]
fn a_declassification_emits_no_code() {
    let source =
        "nop\n.declassify verdict, x2, w3, FG1, key + 4:8, 32(x5):64\necall\n.bss\nkey: .zero 32";
    same(source, "nop\necall");
    let [only] = &program(source).declassifications[..] else {
        panic!("expected one");
    };
    let dmem = |base, offset, bytes| Declassified::Dmem {
        base,
        offset,
        bytes,
    };
    let targets = [
        Declassified::Gpr(2),
        Declassified::Wdr(3),
        Declassified::FlagGroup(1),
        dmem(0, 4, 8),
        dmem(5, 32, 64),
    ];
    assert_eq!((only.address, &*only.reason), (4, "verdict"));
    assert_eq!(only.targets, targets);
    refused("nop\n.declassify late, x2", "no instruction follows");
    refused(".declassify x2\nnop", "expected `.declassify reason");
}
