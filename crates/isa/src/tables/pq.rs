//! The instructions of OTBN-PQ, by Stelzer, Oberhansl, Schupp and Karl.
//!
//! M(a, b) is a b / 2^32 mod q. In an indirect instruction, a is the word at idx0 and b that at idx1.

use super::{Bits, RD, RS1, WRD, WRS1, WRS2, field, opcode, signed, unsigned};
use crate::Op::Pq;
use crate::Operand::{Optional, Part, Plain};
use crate::PqOp::*;
use crate::pq::{NARROW_NUMBERS, WIDE_NUMBERS};
use crate::{Field, Kind, Operand, Options, Pattern, Row, Slot};

const fn flag(name: &'static str, option: Options, bits: Bits) -> Field {
    unsigned(name, Slot::Option(option), 1, bits)
}

const M: Field = flag("m", Options::UPDATE_M, &[(11, 11)]);
const J2: Field = flag("j2", Options::UPDATE_J2, &[(10, 10)]);
const J: Field = flag("j", Options::INC_J, &[(9, 9)]);
const SET_IDX: Field = flag("set_idx", Options::SET_IDX, &[(8, 8)]);
const INC_IDX: Field = flag("inc_idx", Options::INC_IDX, &[(7, 7)]);
const TWIDDLE: Field = flag("twiddle", Options::UPDATE_ZETA, &[(14, 14)]);
const OMEGA: Field = flag("omega", Options::UPDATE_OMEGA, &[(13, 13)]);
const PSI: Field = flag("psi", Options::UPDATE_PSI, &[(12, 12)]);
const NEGATE: Field = flag("negate", Options::NEGATE_ZETA, &[(25, 25)]);
const LOAD_PSI: Field = flag("load_psi", Options::ZETA_FROM_PSI, &[(26, 26)]);
const NEXT_PSI: Field = flag("next_psi", Options::NEXT_PSI, &[(27, 27)]);
const NEXT_OMEGA: Field = flag("next_omega", Options::NEXT_OMEGA, &[(28, 28)]);
const INC_X: Field = flag("inc_x", Options::INC_X, &[(31, 31)]);
const INC_Y: Field = flag("inc_y", Options::INC_Y, &[(30, 30)]);
const INC_RC: Field = flag("inc_rc", Options::INC_RC, &[(30, 30)]);

const WORD_D: Operand = Part(WRD, unsigned("word", Slot::RdPart, 1, &[(14, 12)]));
const WORD_A: Operand = Part(WRS1, unsigned("word", Slot::Rs1Part, 1, &[(27, 25)]));
const WORD_B: Operand = Part(WRS2, unsigned("word", Slot::Rs2Part, 1, &[(30, 28)]));
const LANE_D: Operand = Part(WRD, unsigned("lane", Slot::RdPart, 1, &[(13, 12)]));
const LANE_A: Operand = Part(WRS1, unsigned("lane", Slot::Rs1Part, 1, &[(26, 25)]));
const LANE_B: Operand = Part(WRS2, unsigned("lane", Slot::Rs2Part, 1, &[(29, 28)]));

const IMM: Field = signed("imm", 1, &[(30, 20)]);
const WIDE: Field = field("pqsr", Slot::Imm, Kind::Listed(WIDE_NUMBERS), &[(27, 20)]);
const NARROW: Field = field("sr", Slot::Imm, Kind::Listed(NARROW_NUMBERS), &[(27, 20)]);
const WIDTH: Field = field(
    "bits",
    Slot::Imm,
    Kind::Listed(&[("8", 8), ("9", 9), ("10", 10), ("11", 11), ("12", 12)]),
    &[(28, 25)],
);

#[rustfmt::skip]
mod shapes {
    use super::*;

    pub const WORDS: &[Operand] = &[WORD_D, WORD_A, WORD_B];
    pub const INDEXED: &[Operand] = &[Plain(M), Plain(J2), Plain(J), Plain(SET_IDX), Plain(INC_IDX)];
    pub const IMMEDIATE: &[Operand] = &[Plain(IMM), Plain(M), Plain(J2), Plain(J), Plain(SET_IDX), Plain(INC_IDX)];
    pub const BUTTERFLY: &[Operand] = &[WORD_A, WORD_B, Optional(TWIDDLE), Optional(OMEGA), Optional(PSI)];
    pub const INDEXED_BUTTERFLY: &[Operand] = &[
        Plain(M), Plain(J2), Plain(J), Plain(SET_IDX), Plain(INC_IDX),
        Optional(TWIDDLE), Optional(OMEGA), Optional(PSI),
    ];
    pub const UPDATES: &[Operand] = &[
        Plain(PSI), Plain(OMEGA), Plain(TWIDDLE), Plain(NEGATE), Plain(LOAD_PSI), Plain(NEXT_PSI), Plain(NEXT_OMEGA),
        Optional(M), Optional(J2), Optional(J), Optional(SET_IDX), Optional(INC_IDX),
    ];
    pub const WIDE_READ: &[Operand] = &[Plain(WRD), Plain(WIDE)];
    pub const WIDE_WRITE: &[Operand] = &[Plain(WIDE), Plain(WRS1)];
    pub const NARROW_READ: &[Operand] = &[Plain(RD), Plain(NARROW)];
    pub const NARROW_WRITE: &[Operand] = &[Plain(NARROW), Plain(RS1)];
    pub const REVERSE: &[Operand] = &[Plain(RD), Plain(RS1), Plain(WIDTH)];
    pub const LANES: &[Operand] = &[LANE_D, LANE_A, LANE_B];
    pub const ROTATED: &[Operand] = &[LANE_D, LANE_A, LANE_B, Optional(INC_X), Optional(INC_Y)];
    pub const IOTA: &[Operand] = &[LANE_D, LANE_A, LANE_B, Optional(INC_RC)];
    pub const PLANE: &[Operand] = &[Plain(WRS1), Plain(WRS2)];
}
use shapes::*;

const fn direct(code: u32) -> Pattern {
    opcode(code).bit(31, 0)
}

const fn indirect(code: u32) -> Pattern {
    opcode(code).bit(31, 1)
}

const fn special(code: u32, write: u32) -> Pattern {
    opcode(code).bit(31, write).with(30, 28, 0)
}

const fn lane(code: u32, rotates: u32) -> Pattern {
    opcode(code).bit(27, 0).bit(14, rotates)
}

const fn plane(funct3: u32) -> Pattern {
    opcode(0x27).funct3(funct3).funct7(0).with(11, 7, 0)
}

#[rustfmt::skip]
pub(crate) const PQ: &[Row] = &[
    Row::new("pq.add",  Pq(Add),  direct(0x43),                WORDS,     "a + b mod q"),
    Row::new("pq.sub",  Pq(Sub),  direct(0x47),                WORDS,     "a - b mod q"),
    Row::new("pq.mul",  Pq(Mul),  direct(0x4b),                WORDS,     "M(a, b)"),
    Row::new("pq.ctbf", Pq(Ctbf), direct(0x53).with(11, 7, 0), BUTTERFLY, "a, b = a + M(b, zeta), a - M(b, zeta)"),
    Row::new("pq.gsbf", Pq(Gsbf), direct(0x57).with(11, 7, 0), BUTTERFLY, "a, b = a + b, M(a - b, zeta)"),

    Row::new("pq.add.ind",   Pq(AddInd),   indirect(0x43).with(30, 12, 0), INDEXED,           "a = a + b mod q"),
    Row::new("pq.sub.ind",   Pq(SubInd),   indirect(0x47).with(30, 12, 0), INDEXED,           "a = a - b mod q"),
    Row::new("pq.mul.ind",   Pq(MulInd),   indirect(0x4b).with(30, 12, 0), INDEXED,           "a = M(a, b)"),
    Row::new("pq.addi.ind",  Pq(AddiInd),  indirect(0x43).with(19, 12, 1), IMMEDIATE,         "a = a + imm mod q"),
    Row::new("pq.subi.ind",  Pq(SubiInd),  indirect(0x47).with(19, 12, 1), IMMEDIATE,         "a = a - imm mod q"),
    Row::new("pq.scale.ind", Pq(ScaleInd), indirect(0x4b).with(30, 12, 1), INDEXED,           "a = M(a, const)"),
    Row::new("pq.ctbf.ind",  Pq(CtbfInd),  indirect(0x53).with(30, 15, 0), INDEXED_BUTTERFLY, "as pq.ctbf"),
    Row::new("pq.gsbf.ind",  Pq(GsbfInd),  indirect(0x57).with(30, 15, 0), INDEXED_BUTTERFLY, "as pq.gsbf"),

    Row::new("pq.pqsrr", Pq(Pqsrr), special(0x5b, 0),             WIDE_READ,    "wrd = a special register"),
    Row::new("pq.pqsrw", Pq(Pqsrw), special(0x5b, 1),             WIDE_WRITE,   "a special register = wrs1"),
    Row::new("pq.srr",   Pq(Srr),   special(0x4f, 0),             NARROW_READ,  "rd = a word of a special register"),
    Row::new("pq.srw",   Pq(Srw),   special(0x4f, 1),             NARROW_WRITE, "a word of a special register = rs1"),
    Row::new("pq.pqsru", Pq(Pqsru), opcode(0x5b).with(31, 29, 6), UPDATES,      "update special registers"),
    Row::new("pq.br",    Pq(Br),    opcode(0x5f).with(31, 29, 0).with(24, 20, 0).funct3(0), REVERSE, "rd = rs1 with its low bits reversed"),

    Row::new("pq.xor",    Pq(Xor),    lane(0x17, 0).with(31, 30, 0), LANES,   "the xor of two 64-bit lanes"),
    Row::new("pq.xorr",   Pq(Xorr),   lane(0x17, 1),                 ROTATED, "the same, rotated left by Keccak's offset for lane (x, y)"),
    Row::new("pq.iota",   Pq(Iota),   lane(0x1b, 0).bit(31, 0),      IOTA,    "the xor of the first lane and the current round constant").also_spelt("pq.ioata"),
    Row::new("pq.parity", Pq(Parity), plane(0),                      PLANE,   "in wrs1 and the low lane of wrs2, lane x = lane x-1 ^ lane x+1 rotated left by 1"),
    Row::new("pq.chi",    Pq(Chi),    plane(1),                      PLANE,   "Keccak's chi on those five lanes"),
];
