//! What the instructions of OTBN-PQ read and write. An index that picks a word of the wide
//! registers, or an entry of a table, steers as the index of `bn.movr` does.

use rutile_isa::PqRegister::*;
use rutile_isa::{Instruction, Options, PqOp, PqRegister};

use super::{PqRegisters, Word};
use crate::Location::{self, Gpr, Pq, Wdr};
use crate::{Effects, Reach, Source, Steering};

const MODULUS: Source = Pq(Q).whole();
const Q_DASH: Source = Pq(QDash).whole();
const ZETA: Source = Pq(Zeta).whole();

impl Word {
    fn source(self) -> Source {
        Wdr(self.register).part(self.index)
    }

    fn write(self, from: &[Source], effects: &mut impl Effects) {
        effects.write_parts(Wdr(self.register), 1 << self.index, from);
    }
}

/// The two words of a 64-bit lane.
fn words_of(lane: u8) -> u8 {
    0b11 << (2 * (lane % 4))
}

fn lane(location: Location, lane: u8) -> Source {
    location.through(Reach::ALL.only(words_of(lane)))
}

impl PqRegisters {
    #[inline(never)]
    pub(crate) fn describe(&self, op: PqOp, i: &Instruction, effects: &mut impl Effects) {
        match op {
            PqOp::Add | PqOp::Sub | PqOp::Mul | PqOp::Ctbf | PqOp::Gsbf => {
                describe_arithmetic(op, Word::operands(i), effects);
            }
            PqOp::AddInd | PqOp::SubInd | PqOp::MulInd | PqOp::CtbfInd | PqOp::GsbfInd => {
                effects.steer(Steering::Index, Pq(Index0), 1);
                effects.steer(Steering::Index, Pq(Index1), 1);
                describe_arithmetic(op, self.indexed_operands(), effects);
            }
            PqOp::AddiInd | PqOp::SubiInd | PqOp::ScaleInd => {
                effects.steer(Steering::Index, Pq(Index0), 1);
                describe_arithmetic(op, self.indexed_operands(), effects);
            }
            PqOp::Xor | PqOp::Xorr | PqOp::Iota => self.describe_lane(op, i, effects),
            PqOp::Parity | PqOp::Chi => {
                let plane = [Wdr(i.rs1).whole(), lane(Wdr(i.rs2), 0)];
                effects.write(Wdr(i.rs1), &plane);
                effects.write_parts(Wdr(i.rs2), words_of(0), &plane);
            }
            PqOp::Pqsrr => {
                let from = Pq(PqRegister::wide(i.imm));
                effects.write(Wdr(i.rd), &[from.through(Reach::SAME.only(from.parts()))]);
            }
            PqOp::Pqsrw => effects.write(Pq(PqRegister::wide(i.imm)), &[Wdr(i.rs1).by_word()]),
            PqOp::Srr => {
                let (register, word) = PqRegister::narrow(i.imm);
                effects.write(Gpr(i.rd), &[Pq(register).part(word)]);
            }
            PqOp::Srw => {
                let (register, word) = PqRegister::narrow(i.imm);
                effects.write_parts(Pq(register), 1 << word, &[Gpr(i.rs1).whole()]);
            }
            PqOp::Br => effects.write(Gpr(i.rd), &[Gpr(i.rs1).whole()]),
            _ => {}
        }
        if i.options != Options::default() {
            self.describe_twiddle_updates(i.options, effects);
            describe_counter_updates(i.options, effects);
        }
    }

    fn describe_lane(&self, op: PqOp, i: &Instruction, effects: &mut impl Effects) {
        let (to, words) = (Wdr(i.rd), words_of(i.rd_part));
        let (a, b) = (lane(Wdr(i.rs1), i.rs1_part), lane(Wdr(i.rs2), i.rs2_part));
        match op {
            PqOp::Iota => {
                let constant = lane(Pq(RoundConstants), self.select(RoundIndex, effects));
                effects.write_parts(to, words, &[a, constant]);
            }
            _ if a == b => effects.write_parts(to, words, &[]),
            PqOp::Xorr => effects.write_parts(to, words, &[a, b, Pq(X).whole(), Pq(Y).whole()]),
            _ => effects.write_parts(to, words, &[a, b]),
        }
    }

    fn describe_twiddle_updates(&self, options: Options, effects: &mut impl Effects) {
        if options.contains(Options::UPDATE_ZETA) {
            let omega = Pq(Omega).part(self.select(OmegaIndex, effects));
            effects.write(Pq(Zeta), &[ZETA, omega, MODULUS, Q_DASH]);
        } else if options.contains(Options::NEGATE_ZETA) {
            effects.write(Pq(Zeta), &[ZETA, MODULUS]);
        } else if options.contains(Options::ZETA_FROM_PSI) {
            let psi = Pq(Psi).part(self.select(PsiIndex, effects));
            effects.write(Pq(Zeta), &[psi]);
        }
        if options.contains(Options::UPDATE_PSI) {
            let omega = Pq(Omega).part(self.select(OmegaIndex, effects));
            let entry = self.select(PsiIndex, effects);
            effects.write_parts(Pq(Psi), 1 << entry, &[omega]);
        }
        if options.contains(Options::UPDATE_OMEGA) {
            let entry = self.select(OmegaIndex, effects);
            let square = [Pq(Omega).part(entry), MODULUS, Q_DASH];
            effects.write_parts(Pq(Omega), 1 << entry, &square);
        }
    }

    /// The entry of a table that an index picks.
    fn select(&self, index: PqRegister, effects: &mut impl Effects) -> u8 {
        effects.steer(Steering::Index, Pq(index), 1);
        self.index(index)
    }
}

fn describe_arithmetic(op: PqOp, [to, first, second]: [Word; 3], effects: &mut impl Effects) {
    let (a, b) = (first.source(), second.source());
    let (sum, twiddled) = ([a, b, MODULUS], [a, b, MODULUS, Q_DASH, ZETA]);
    match op {
        PqOp::Sub | PqOp::SubInd if a == b => to.write(&[], effects),
        PqOp::Add | PqOp::Sub | PqOp::AddInd | PqOp::SubInd => to.write(&sum, effects),
        PqOp::Mul | PqOp::MulInd => to.write(&[a, b, MODULUS, Q_DASH], effects),
        PqOp::AddiInd | PqOp::SubiInd => to.write(&[a, MODULUS], effects),
        PqOp::ScaleInd => to.write(&[a, Pq(Scale).whole(), MODULUS, Q_DASH], effects),
        PqOp::Ctbf | PqOp::CtbfInd => {
            first.write(&twiddled, effects);
            second.write(&twiddled, effects);
        }
        _ => {
            first.write(&sum, effects);
            second.write(&twiddled, effects);
        }
    }
}

fn describe_counter_updates(options: Options, effects: &mut impl Effects) {
    /// A flag, a register that it writes, and the one or two that the new value comes from.
    const UPDATES: [(Options, PqRegister, [PqRegister; 2]); 12] = [
        (Options::SET_IDX, Index0, [J, J]),
        (Options::SET_IDX, Index1, [J, M]),
        (Options::INC_IDX, Index0, [Index0, Index0]),
        (Options::INC_IDX, Index1, [Index1, Index1]),
        (Options::INC_J, J, [J, J]),
        (Options::UPDATE_M, M, [M, Mode]),
        (Options::UPDATE_J2, J2, [J2, Mode]),
        (Options::NEXT_PSI, PsiIndex, [PsiIndex, PsiIndex]),
        (Options::NEXT_OMEGA, OmegaIndex, [OmegaIndex, OmegaIndex]),
        (Options::INC_X, X, [X, X]),
        (Options::INC_Y, Y, [Y, Y]),
        (Options::INC_RC, RoundIndex, [RoundIndex, RoundIndex]),
    ];
    for (option, to, from) in UPDATES {
        if options.contains(option) {
            effects.write(Pq(to), &from.map(|register| Pq(register).whole()));
        }
    }
}
