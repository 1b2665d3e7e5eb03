//! The twiddle and round counter unit, and the register address unit.

use rutile_isa::PqRegister::*;
use rutile_isa::{Options, PqRegister};

use super::Word;
use super::alu::Modulus;
use super::keccak::ROTATIONS;
use crate::Wide;

/// The special registers, each zero-extended.
#[derive(Clone, Debug, Default)]
pub(crate) struct PqRegisters([Wide; PqRegister::ALL.len()]);

impl PqRegisters {
    #[inline(always)]
    pub(crate) fn read(&self, register: PqRegister) -> Wide {
        self.0[register as usize]
    }

    /// Keeps as many bits as the register has.
    #[inline(always)]
    pub(crate) fn write(&mut self, register: PqRegister, value: Wide) {
        match register.bits() {
            ..=32 => self.set(register, value.0[0]),
            _ => self.0[register as usize] = value,
        }
    }

    #[inline(always)]
    pub(super) fn write_word(&mut self, register: PqRegister, word: u8, value: u32) {
        let mask = u32::MAX >> 32u32.saturating_sub(register.bits());
        self.0[register as usize].0[usize::from(word) % 8] = value & mask;
    }

    #[inline(always)]
    pub(super) fn get(&self, register: PqRegister) -> u32 {
        self.0[register as usize].0[0]
    }

    /// A register of at most eight bits.
    #[inline(always)]
    pub(super) fn index(&self, register: PqRegister) -> u8 {
        self.get(register) as u8
    }

    #[inline(always)]
    fn set(&mut self, register: PqRegister, value: u32) {
        self.write_word(register, 0, value);
    }

    #[inline(always)]
    fn current(&self, table: PqRegister, index: PqRegister) -> u32 {
        self.0[table as usize].0[self.get(index) as usize % 8]
    }

    #[inline(always)]
    pub(super) fn modulus(&self) -> Modulus {
        Modulus {
            q: self.get(Q),
            q_dash: self.get(QDash),
        }
    }

    /// The destination and the two sources of an indirect instruction.
    #[inline(always)]
    pub(super) fn indexed_operands(&self) -> [Word; 3] {
        [Index0, Index0, Index1].map(|it| Word::new(self.index(it) / 8, self.index(it)))
    }

    #[inline(always)]
    pub(super) fn rotation(&self) -> u32 {
        ROTATIONS[self.get(X) as usize % 8][self.get(Y) as usize % 8].into()
    }

    #[inline(always)]
    pub(super) fn round_constant(&self) -> u64 {
        self.0[RoundConstants as usize].limb(self.index(RoundIndex))
    }

    /// Makes the updates of a transform, in an order in which each sees only old values.
    #[inline(always)]
    pub(super) fn update(&mut self, options: Options) {
        let asks = |option| options.contains(option);
        if options == Options::default() {
            return;
        }
        if asks(Options::INC_IDX) {
            self.step(Index0);
            self.step(Index1);
        }
        if options != Options::INC_IDX {
            self.update_addresses(asks);
            self.update_twiddles(asks);
        }
    }

    #[inline(always)]
    fn update_addresses(&mut self, asks: impl Fn(Options) -> bool) {
        if asks(Options::SET_IDX) {
            let start = u32::from(self.index(J).reverse_bits());
            self.set(Index0, start);
            self.set(Index1, start + self.get(M));
        }
        if asks(Options::INC_J) {
            self.step(J);
        }
        let inverse = self.get(Mode);
        if asks(Options::UPDATE_M) {
            self.set(M, self.get(M) << inverse >> (1 - inverse));
        }
        if asks(Options::UPDATE_J2) {
            self.set(J2, self.get(J2) >> inverse << (1 - inverse));
        }
    }

    #[inline(always)]
    fn update_twiddles(&mut self, asks: impl Fn(Options) -> bool) {
        let (modulus, omega) = (self.modulus(), self.current(Omega, OmegaIndex));
        if asks(Options::UPDATE_ZETA) {
            self.set(Zeta, modulus.mul(self.get(Zeta), omega));
        } else if asks(Options::NEGATE_ZETA) {
            self.set(Zeta, modulus.q.wrapping_sub(self.get(Zeta)));
        } else if asks(Options::ZETA_FROM_PSI) {
            self.set(Zeta, self.current(Psi, PsiIndex));
        }
        if asks(Options::UPDATE_PSI) {
            self.write_word(Psi, self.index(PsiIndex), omega);
        }
        if asks(Options::UPDATE_OMEGA) {
            self.write_word(Omega, self.index(OmegaIndex), modulus.mul(omega, omega));
        }
        if asks(Options::NEXT_PSI) {
            self.step(PsiIndex);
        }
        if asks(Options::NEXT_OMEGA) {
            self.step(OmegaIndex);
        }
    }

    #[inline(always)]
    pub(super) fn update_keccak(&mut self, options: Options) {
        for (option, counter) in [(Options::INC_X, X), (Options::INC_Y, Y)] {
            if options.contains(option) {
                let old = self.get(counter);
                self.set(counter, if old == 4 { 0 } else { old + 1 });
            }
        }
        if options.contains(Options::INC_RC) {
            self.step(RoundIndex);
        }
    }

    #[inline(always)]
    fn step(&mut self, register: PqRegister) {
        self.set(register, self.get(register) + 1);
    }
}
