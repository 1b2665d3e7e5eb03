//! Preparation for OTBN-PQ, whose special registers start as zero and would seldom leave it.

use rutile_isa::Slot::{Imm, Rd, Rs1, Rs1Part, Rs2, Rs2Part};
use rutile_isa::{Kind, Op, PqOp};

use super::program::{Generator, INDEX};

impl Generator<'_> {
    /// Sets up one of the units, and runs a few `pq.*` instructions.
    pub fn pq_sequence(&mut self) {
        match self.rng.u8(..5) {
            0 => self.meet_prime(),
            1 => {
                let table = self.pick(&["omega", "psi", "rc", "zeta", "const"]);
                let (number, wdr) = (self.pq_number(PqOp::Pqsrw, table), self.wdr());
                self.emit(Op::Pq(PqOp::Pqsrw), &[(Imm, number), (Rs1, wdr)]);
            }
            2 => {
                // Indices often share a register or a word, or are about to leave one.
                let (any, near) = (self.rng.u32(..), self.rng.u32(..40));
                let first = self.pick(&[any, near, 7, 255]);
                let distance = self.pick(&[0, 1, 8, any >> 8]);
                self.set_pq("idx0", first);
                self.set_pq("idx1", first.wrapping_add(distance));
            }
            3 => {
                for name in ["m", "j2", "j", "mode"] {
                    let value = self.word();
                    self.set_pq(name, value);
                }
            }
            _ => {
                for name in ["x", "y"] {
                    let value = self.rng.u32(..6);
                    self.set_pq(name, value);
                }
                let (word, _) = self.random(|row| row.op == Op::Pq(PqOp::Xorr));
                self.code.push(word);
            }
        }
        for _ in 0..self.rng.u8(1..6) {
            let (word, _) = self.random(|row| matches!(row.op, Op::Pq(_)));
            self.code.push(word);
        }
    }

    /// Sets a modulus, and adds two residues whose sum is at it or beside it.
    fn meet_prime(&mut self) {
        let any = self.rng.u32(3..) | 1;
        let q = self.pick(&[3329, 12289, 8_380_417, u32::MAX >> 1, any]);
        let newton = |x: u32, _| x.wrapping_mul(2u32.wrapping_sub(q.wrapping_mul(x)));
        let (a, miss) = (self.rng.u32(1..q), self.rng.i32(-1..=1));
        self.set_pq("q", q);
        self.set_pq("q_dash", (0..5).fold(1, newton).wrapping_neg());
        self.set_pq("psi0", a);
        self.set_pq("psi1", (q - a).wrapping_add_signed(miss));
        let (psi, wdr, to) = (self.pq_number(PqOp::Pqsrr, "psi"), self.wdr(), self.wdr());
        self.emit(Op::Pq(PqOp::Pqsrr), &[(Rd, wdr), (Imm, psi)]);
        let operands = [(Rd, to), (Rs1, wdr), (Rs1Part, 0), (Rs2, wdr), (Rs2Part, 1)];
        self.emit(Op::Pq(PqOp::Add), &operands);
    }

    fn set_pq(&mut self, name: &str, value: u32) {
        self.set(INDEX, value);
        let number = self.pq_number(PqOp::Srw, name);
        self.emit(Op::Pq(PqOp::Srw), &[(Imm, number), (Rs1, INDEX)]);
    }

    fn pq_number(&self, op: PqOp, name: &str) -> i32 {
        let number = self
            .row(Op::Pq(op))
            .fields()
            .find_map(|field| match field.kind {
                Kind::Listed(entries) => entries.iter().find(|entry| entry.0 == name),
                _ => None,
            });
        number.expect("the register exists").1
    }
}
