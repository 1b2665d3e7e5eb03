//! The 32-bit instructions: a subset of RV32I, and hardware loops.

use super::{RD, RS1, RS2, field, opcode, signed, unsigned};
use crate::Op::*;
use crate::Operand::{Address, Plain};
use crate::{Field, Kind, Operand, Pattern, Row, Slot};

const IMM: Field = signed("imm", 1, &[(31, 20)]);
const UPPER_IMM: Field = unsigned("imm", Slot::Imm, 1, &[(31, 12)]);
const SHIFT: Field = unsigned("shift", Slot::Imm, 1, &[(24, 20)]);
const OFFSET: Field = signed("offset", 1, &[(31, 20)]);
const STORE_OFFSET: Field = signed("offset", 1, &[(31, 25), (11, 7)]);
const NEAR: Field = field(
    "target",
    Slot::Imm,
    Kind::Target,
    &[(31, 31), (7, 7), (30, 25), (11, 8)],
);
const FAR: Field = field(
    "target",
    Slot::Imm,
    Kind::Target,
    &[(31, 31), (19, 12), (20, 20), (30, 21)],
);
const CSR: Field = field("csr", Slot::Imm, Kind::Csr, &[(31, 20)]);
const COUNT: Field = unsigned("count", Slot::Imm, 1, &[(19, 15), (11, 7)]);
const BODY: Field = field(
    "size",
    Slot::Body,
    Kind::Unsigned { first: 1, step: 1 },
    &[(31, 20)],
);

const REGISTERS: &[Operand] = &[Plain(RD), Plain(RS1), Plain(RS2)];
const IMMEDIATE: &[Operand] = &[Plain(RD), Plain(RS1), Plain(IMM)];
const SHIFT_BY: &[Operand] = &[Plain(RD), Plain(RS1), Plain(SHIFT)];
const UPPER: &[Operand] = &[Plain(RD), Plain(UPPER_IMM)];
const LOAD: &[Operand] = &[Plain(RD), Address(OFFSET, RS1, None)];
const STORE: &[Operand] = &[Plain(RS2), Address(STORE_OFFSET, RS1, None)];
const BRANCH: &[Operand] = &[Plain(RS1), Plain(RS2), Plain(NEAR)];
const JUMP: &[Operand] = &[Plain(RD), Plain(FAR)];
const JUMP_REGISTER: &[Operand] = &[Plain(RD), Plain(RS1), Plain(OFFSET)];
const CSR_ACCESS: &[Operand] = &[Plain(RD), Plain(CSR), Plain(RS1)];
const LOOP: &[Operand] = &[Plain(RS1), Plain(BODY)];
const LOOP_IMMEDIATE: &[Operand] = &[Plain(COUNT), Plain(BODY)];

const ALU: Pattern = opcode(0x33);
const ALU_IMM: Pattern = opcode(0x13);

const fn word(bits: u32) -> Pattern {
    Pattern::ANY.with(31, 0, bits)
}

#[rustfmt::skip]
pub(crate) const BASE: &[Row] = &[
    Row::new("add",   Add,   ALU.funct3(0).funct7(0),        REGISTERS,      "rd = rs1 + rs2"),
    Row::new("sub",   Sub,   ALU.funct3(0).funct7(0x20),     REGISTERS,      "rd = rs1 - rs2"),
    Row::new("sll",   Sll,   ALU.funct3(1).funct7(0),        REGISTERS,      "rd = rs1 << rs2[4:0]"),
    Row::new("srl",   Srl,   ALU.funct3(5).funct7(0),        REGISTERS,      "rd = rs1 >> rs2[4:0], filling with zeros"),
    Row::new("sra",   Sra,   ALU.funct3(5).funct7(0x20),     REGISTERS,      "rd = rs1 >> rs2[4:0], filling with the sign"),
    Row::new("xor",   Xor,   ALU.funct3(4).funct7(0),        REGISTERS,      "rd = rs1 ^ rs2"),
    Row::new("or",    Or,    ALU.funct3(6).funct7(0),        REGISTERS,      "rd = rs1 | rs2"),
    Row::new("and",   And,   ALU.funct3(7).funct7(0),        REGISTERS,      "rd = rs1 & rs2"),
    Row::new("addi",  Addi,  ALU_IMM.funct3(0),              IMMEDIATE,      "rd = rs1 + imm"),
    Row::new("xori",  Xori,  ALU_IMM.funct3(4),              IMMEDIATE,      "rd = rs1 ^ imm"),
    Row::new("ori",   Ori,   ALU_IMM.funct3(6),              IMMEDIATE,      "rd = rs1 | imm"),
    Row::new("andi",  Andi,  ALU_IMM.funct3(7),              IMMEDIATE,      "rd = rs1 & imm"),
    Row::new("slli",  Slli,  ALU_IMM.funct3(1).funct7(0),    SHIFT_BY,       "rd = rs1 << shift"),
    Row::new("srli",  Srli,  ALU_IMM.funct3(5).funct7(0),    SHIFT_BY,       "rd = rs1 >> shift, filling with zeros"),
    Row::new("srai",  Srai,  ALU_IMM.funct3(5).funct7(0x20), SHIFT_BY,       "rd = rs1 >> shift, filling with the sign"),
    Row::new("lui",   Lui,   opcode(0x37),                   UPPER,          "rd = imm << 12"),
    Row::new("lw",    Lw,    opcode(0x03).funct3(2),         LOAD,           "rd = the word at rs1 + offset").taking(2),
    Row::new("sw",    Sw,    opcode(0x23).funct3(2),         STORE,          "the word at rs1 + offset = rs2"),
    Row::new("beq",   Beq,   opcode(0x63).funct3(0),         BRANCH,         "go to target if rs1 equals rs2").taking(2),
    Row::new("bne",   Bne,   opcode(0x63).funct3(1),         BRANCH,         "go to target unless rs1 equals rs2").taking(2),
    Row::new("jal",   Jal,   opcode(0x6f),                   JUMP,           "rd = the next address; go to target").taking(2),
    Row::new("jalr",  Jalr,  opcode(0x67).funct3(0),         JUMP_REGISTER,  "rd = the next address; go to rs1 + offset").taking(2),
    Row::new("csrrw", Csrrw, opcode(0x73).funct3(1),         CSR_ACCESS,     "rd = csr (not read if rd is x0); csr = rs1"),
    Row::new("csrrs", Csrrs, opcode(0x73).funct3(2),         CSR_ACCESS,     "rd = csr; csr |= rs1 (not written if rs1 is x0)"),
    Row::new("ecall", Ecall, word(0x73),                     &[],            "end the run"),
    Row::new("loop",  Loop,  opcode(0x7b).funct3(0),         LOOP,           "run the next size instructions rs1 times"),
    Row::new("loopi", Loopi, opcode(0x7b).funct3(1),         LOOP_IMMEDIATE, "run the next size instructions count times"),
];

pub(crate) const WFI: &[Row] = &[Row::new(
    "wfi",
    Wfi,
    word(0x1050_0073),
    &[],
    "pause until the host resumes the run",
)];
