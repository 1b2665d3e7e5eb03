//! The instructions of OTBN-PQ. Each computes with the old special registers, and then updates them.

mod alu;
mod effects;
mod keccak;
mod registers;

use rutile_isa::{Instruction, PqOp, PqRegister};

pub(crate) use self::registers::PqRegisters;
use crate::{Simulator, Wide};

/// A 32-bit word of a wide register.
#[derive(Clone, Copy)]
struct Word {
    register: u8,
    index: u8,
}

impl Word {
    #[inline(always)]
    fn new(register: u8, index: u8) -> Self {
        let index = index % 8;
        Self { register, index }
    }

    /// The destination and the two sources of a direct instruction.
    #[inline(always)]
    fn operands(i: &Instruction) -> [Self; 3] {
        [
            Self::new(i.rd, i.rd_part),
            Self::new(i.rs1, i.rs1_part),
            Self::new(i.rs2, i.rs2_part),
        ]
    }
}

impl Simulator {
    #[inline(never)]
    pub(crate) fn execute_pq(&mut self, op: PqOp, i: &Instruction) {
        use PqOp::*;
        match op {
            Add | Sub | Mul | Ctbf | Gsbf => self.pq_arithmetic(op, i, Word::operands(i)),
            AddInd | SubInd | MulInd | AddiInd | SubiInd | ScaleInd | CtbfInd | GsbfInd => {
                self.pq_arithmetic(op, i, self.pq.indexed_operands());
            }
            Pqsrr | Pqsrw | Srr | Srw | Pqsru | Br => self.pq_special(op, i),
            Xor | Xorr | Iota => self.pq_lane(op, i),
            Parity | Chi => self.pq_plane(op, i),
        }
    }

    #[inline(always)]
    fn pq_arithmetic(&mut self, op: PqOp, i: &Instruction, [to, first, second]: [Word; 3]) {
        let (a, b) = (*self.word(first), *self.word(second));
        let (q, zeta) = (self.pq.modulus(), self.pq.get(PqRegister::Zeta));
        match op {
            PqOp::Add | PqOp::AddInd => *self.word(to) = q.add(a, b),
            PqOp::Sub | PqOp::SubInd => *self.word(to) = q.sub(a, b),
            PqOp::Mul | PqOp::MulInd => *self.word(to) = q.mul(a, b),
            PqOp::AddiInd => *self.word(to) = q.add(a, q.lift(i.imm)),
            PqOp::SubiInd => *self.word(to) = q.sub(a, q.lift(i.imm)),
            PqOp::ScaleInd => *self.word(to) = q.mul(a, self.pq.get(PqRegister::Scale)),
            PqOp::Ctbf | PqOp::CtbfInd => {
                let product = q.mul(b, zeta);
                *self.word(first) = q.add(a, product);
                *self.word(second) = q.sub(a, product);
            }
            _ => {
                *self.word(first) = q.add(a, b);
                *self.word(second) = q.mul(q.sub(a, b), zeta);
            }
        }
        self.pq.update(i.options);
    }

    #[inline(always)]
    fn pq_special(&mut self, op: PqOp, i: &Instruction) {
        match op {
            PqOp::Pqsrr => self.set_wdr(i.rd, self.pq.read(PqRegister::wide(i.imm))),
            PqOp::Pqsrw => self.pq.write(PqRegister::wide(i.imm), self.wdr(i.rs1)),
            PqOp::Srr => {
                let (register, word) = PqRegister::narrow(i.imm);
                self.set_x(i.rd, self.pq.read(register).0[usize::from(word)]);
            }
            PqOp::Srw => {
                let (register, word) = PqRegister::narrow(i.imm);
                self.pq.write_word(register, word, self.x(i.rs1));
            }
            PqOp::Br => {
                let value = self.x(i.rs1);
                let reversed = value.reverse_bits() >> (32 - i.imm);
                self.set_x(i.rd, value >> i.imm << i.imm | reversed);
            }
            _ => self.pq.update(i.options),
        }
    }

    #[inline(always)]
    fn pq_lane(&mut self, op: PqOp, i: &Instruction) {
        let a = *self.keccak_lane(i.rs1, i.rs1_part);
        let b = *self.keccak_lane(i.rs2, i.rs2_part);
        *self.keccak_lane(i.rd, i.rd_part) = match op {
            PqOp::Xorr => (a ^ b).rotate_left(self.pq.rotation()),
            PqOp::Iota => a ^ self.pq.round_constant(),
            _ => a ^ b,
        };
        self.pq.update_keccak(i.options);
    }

    #[inline(always)]
    fn pq_plane(&mut self, op: PqOp, i: &Instruction) {
        let [a, b, c, d] = self.wdr(i.rs1).limbs();
        let plane = [a, b, c, d, *self.keccak_lane(i.rs2, 0)];
        let [a, b, c, d, e] = match op {
            PqOp::Chi => keccak::chi(plane),
            _ => keccak::parity(plane),
        };
        self.set_wdr(i.rs1, Wide::from_limbs([a, b, c, d]));
        *self.keccak_lane(i.rs2, 0) = e;
    }

    #[inline(always)]
    fn word(&mut self, word: Word) -> &mut u32 {
        &mut self.wdrs[usize::from(word.register)].0[usize::from(word.index)]
    }

    #[inline(always)]
    fn keccak_lane(&mut self, register: u8, index: u8) -> &mut u64 {
        let lanes: &mut [u64; 4] = bytemuck::cast_mut(&mut self.wdrs[usize::from(register)]);
        &mut lanes[usize::from(index) % 4]
    }
}
