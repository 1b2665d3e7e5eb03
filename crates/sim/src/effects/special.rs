//! The effects of reading and writing CSRs and WSRs.

use rutile_isa::{Csr, Instruction, Op, Wsr};

use super::{Effects, Reach, Steering};
use crate::Location::{self, Gpr, Wdr};
use crate::Simulator;
use crate::kmac::BlockingKmac;
use crate::mai::Mai;
use crate::special::csr_use;

impl Simulator {
    pub(super) fn describe_csr(&self, i: &Instruction, effects: &mut impl Effects) {
        let Some(csr) = self.image.machine().csr(i.imm as u32).map(|csr| csr.role) else {
            return;
        };
        let (read, written) = csr_use(i);
        let groups = [0, 1].map(Location::flag_group);
        if read {
            let mut read = |from: &[_]| effects.write(Gpr(i.rd), from);
            match csr {
                Csr::FlagGroup(group) => read(&[Location::flag_group(group).whole()]),
                Csr::Flags => read(&groups.map(Location::whole)),
                Csr::Mod(word) => read(&[Location::Wsr(Wsr::Mod).part(word)]),
                Csr::Rnd => read(&[Location::Wsr(Wsr::Rnd).part(0)]),
                Csr::Urnd => read(&[Location::Wsr(Wsr::Urnd).part(0)]),
                _ => read(&[Location::Csr(csr).whole()]),
            }
        }
        if !written {
            return;
        }
        let kept = if i.op == Op::Csrrs { u8::MAX } else { 0 };
        let mut write = |to: Location, parts| {
            effects.write_parts(
                to,
                parts,
                &[Gpr(i.rs1).whole(), to.through(Reach::SAME.only(kept))],
            );
        };
        match csr {
            Csr::FlagGroup(group) => write(Location::flag_group(group), Location::ALL_FLAGS),
            Csr::Flags => groups
                .into_iter()
                .for_each(|group| write(group, Location::ALL_FLAGS)),
            Csr::Mod(word) => write(Location::Wsr(Wsr::Mod), 1 << word),
            Csr::RndPrefetch
            | Csr::Rnd
            | Csr::Urnd
            | Csr::UrndStatus
            | Csr::InsnCnt
            | Csr::MaiStatus => {}
            // Any other CSR controls a peripheral.
            _ => {
                write(Location::Csr(csr), 1);
                effects.steer(Steering::Command, Gpr(i.rs1), 1);
                self.describe_command(csr, self.gpr(i.rs1), kept != 0, effects);
            }
        }
    }

    fn describe_command(&self, csr: Csr, value: u32, keeps_old: bool, effects: &mut impl Effects) {
        match csr {
            Csr::KmacCtrl | Csr::KmacCfg | Csr::KmacStrb => {
                self.kmac
                    .describe_csr_write(csr, value, self.elapsed, effects);
            }
            Csr::KeccakCommand => BlockingKmac::describe_command(effects),
            Csr::MaiCtrl if keeps_old => Mai::describe_control(value | self.mai.control(), effects),
            Csr::MaiCtrl => Mai::describe_control(value, effects),
            _ => {}
        }
    }

    #[inline(always)]
    pub(super) fn describe_wsr_read(&self, i: &Instruction, effects: &mut impl Effects) {
        let (to, now) = (Wdr(i.rd), self.elapsed);
        match self.wsr_of(i) {
            Some(Wsr::KmacData(share)) => self.kmac.describe_read(share, to, now, effects),
            Some(Wsr::KeccakDigest) => BlockingKmac::describe_read(to, effects),
            Some(Wsr::MaiResult(share)) => {
                effects.write(to, &[self.mai.result_location(share, now).by_word()]);
            }
            Some(wsr) => effects.write(to, &[Location::Wsr(wsr).by_word()]),
            None => {}
        }
    }

    pub(super) fn describe_wsr_write(&self, i: &Instruction, effects: &mut impl Effects) {
        let from = Wdr(i.rs1).by_word();
        match self.wsr_of(i) {
            Some(Wsr::KmacData(share)) => {
                self.kmac.describe_write(share, from, self.elapsed, effects)
            }
            Some(Wsr::KeccakMessage) => self.keccak.describe_write(from, effects),
            Some(Wsr::MaiResult(share)) => {
                effects.write(self.mai.result_location(share, self.elapsed), &[from]);
            }
            Some(Wsr::Rnd | Wsr::Urnd | Wsr::KeyLow(_) | Wsr::KeyHigh(_) | Wsr::KeccakDigest)
            | None => {}
            Some(wsr) => effects.write(Location::Wsr(wsr), &[from]),
        }
    }

    #[inline(always)]
    fn wsr_of(&self, i: &Instruction) -> Option<Wsr> {
        self.image.machine().wsr(i.imm as u32).map(|wsr| wsr.role)
    }
}
