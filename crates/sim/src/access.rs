//! What an instruction reads and writes, for observers. Operands come from the instruction table,
//! so only what the table cannot say is listed here.

use std::ops::Deref;

use rutile_isa::{Csr, Instruction, Kind, Op, Options, Row, Slot, Wsr};

use crate::{Simulator, Wide};

/// A place that holds a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    /// A general-purpose register other than x0. Reading x1 pops, and writing it pushes.
    Gpr(u8),
    /// A wide data register.
    Wdr(u8),
    /// Some flags of a group, as a mask of C, M, L and Z from bit 0.
    #[allow(missing_docs)]
    Flags { group: u8, mask: u8 },
    /// A range of DMEM; for an instruction, a word or a line, whose address may be a bad one.
    #[allow(missing_docs)]
    Dmem { address: u32, bytes: u32 },
    /// A CSR other than the flags.
    Csr(Csr),
    /// A WSR, which includes MOD and ACC where instructions use them implicitly.
    Wsr(Wsr),
}

impl Location {
    /// The mask of a whole flag group.
    pub const ALL_FLAGS: u8 = 0b1111;
}

/// A short list of locations.
#[derive(Clone, Copy, Debug)]
pub struct Locations {
    items: [Location; 5],
    length: u8,
}

impl Locations {
    const EMPTY: Self = Self {
        items: [Location::Gpr(0); 5],
        length: 0,
    };

    fn push(&mut self, location: Location) {
        if location != Location::Gpr(0) {
            self.items[usize::from(self.length)] = location;
            self.length += 1;
        }
    }
}

impl Deref for Locations {
    type Target = [Location];

    fn deref(&self) -> &[Location] {
        &self.items[..self.length.into()]
    }
}

/// The places that one execution of an instruction uses.
#[derive(Clone, Copy, Debug)]
pub struct Accesses {
    /// What its results are computed from. A register that it only partly overwrites is here too.
    pub reads: Locations,
    /// The GPRs that decide a branch, jump, loop count, address or register index.
    pub steering: Locations,
    /// Where its results go.
    pub writes: Locations,
    /// The steering GPR that it increments, if any.
    pub stepped: Option<u8>,
}

pub(crate) struct GprOperand {
    pub(crate) register: u8,
    pub(crate) read: bool,
    pub(crate) written: bool,
}

pub(crate) fn gpr_operands(
    row: &Row,
    instruction: &Instruction,
) -> impl Iterator<Item = GprOperand> {
    let gprs = row.fields().filter(|field| field.kind == Kind::Gpr);
    gprs.map(|field| GprOperand {
        register: instruction.get(field.slot) as u8,
        read: field.slot != Slot::Rd,
        written: match field.slot {
            Slot::Rs1 => instruction.options.contains(Options::STEP_RS1),
            Slot::Rs2 => instruction.options.contains(Options::STEP_RS2),
            _ => true,
        },
    })
}

/// Whether a `csrrw` or `csrrs` reads its CSR, and whether it writes it.
#[inline(always)]
pub(crate) fn csr_use(instruction: &Instruction) -> (bool, bool) {
    match instruction.op {
        Op::Csrrw => (instruction.rd != 0, true),
        _ => (true, instruction.rs1 != 0),
    }
}

impl Simulator {
    /// What an instruction would use if it ran now.
    pub fn accesses(&self, instruction: &Instruction) -> Accesses {
        let mut accesses = Accesses {
            reads: Locations::EMPTY,
            steering: Locations::EMPTY,
            writes: Locations::EMPTY,
            stepped: None,
        };
        self.list_operands(instruction, &mut accesses);
        self.list_implicit(instruction, &mut accesses);
        accesses
    }

    /// The value at a location, zero-extended, with no side effect. Registers that reading would
    /// disturb, and bad addresses, give `None`.
    pub fn peek(&self, location: Location) -> Option<Wide> {
        let word = |value: u32| Wide::from(u64::from(value));
        match location {
            Location::Gpr(register) => Some(word(self.gpr(register))),
            Location::Wdr(register) => Some(self.wdr(register)),
            Location::Flags { group, mask } => {
                Some(word(u32::from(self.flags() >> (4 * group) & mask)))
            }
            Location::Dmem { address, bytes: 4 } => Some(word(self.dmem.load_word(address)?.0)),
            Location::Dmem { address, .. } => Some(self.dmem.load_line(address)?.0),
            Location::Csr(Csr::Flags) => Some(word(self.flags().into())),
            Location::Csr(Csr::Mod(index)) => Some(word(self.modulus.0[usize::from(index)])),
            Location::Wsr(Wsr::Mod) => Some(self.modulus),
            Location::Wsr(Wsr::Acc) => Some(self.acc()),
            Location::Csr(_) | Location::Wsr(_) => None,
        }
    }

    fn list_operands(&self, instruction: &Instruction, accesses: &mut Accesses) {
        let op = instruction.op;
        let indirect = matches!(op, Op::BnLid | Op::BnSid | Op::BnMovr);
        for field in self.image.machine().row(instruction).fields() {
            let register = instruction.get(field.slot) as u8;
            let location = match field.kind {
                Kind::Gpr => Location::Gpr(register),
                Kind::Wdr => Location::Wdr(register),
                _ => continue,
            };
            match field.slot {
                Slot::Rd => accesses.writes.push(location),
                Slot::Rs1 if matches!(op, Op::Lw | Op::Sw) => accesses.steering.push(location),
                _ if indirect || op.is_jump() || op.is_loop() => accesses.steering.push(location),
                _ => accesses.reads.push(location),
            }
        }
        accesses.stepped = [
            (Options::STEP_RS1, instruction.rs1),
            (Options::STEP_RS2, instruction.rs2),
        ]
        .into_iter()
        .find(|&(option, register)| instruction.options.contains(option) && register != 0)
        .map(|(_, register)| register);
    }

    fn list_implicit(&self, instruction: &Instruction, accesses: &mut Accesses) {
        const C: u8 = 0b0001;
        const Z: u8 = 0b1000;
        const MLZ: u8 = 0b1110;
        const ALL: u8 = 0b1111;
        let Accesses { reads, writes, .. } = accesses;
        let flags = |mask| Location::Flags {
            group: instruction.flag_group,
            mask,
        };
        let address = self
            .gpr(instruction.rs1)
            .wrapping_add_signed(instruction.imm);
        let dmem = |bytes| Location::Dmem { address, bytes };
        let indexed = |gpr| Location::Wdr((self.gpr(gpr) % 32) as u8);
        let (machine, number) = (self.image.machine(), instruction.imm as u32);
        let wsr = || machine.wsr(number).map(|wsr| Location::Wsr(wsr.role));
        let (acc, modulus) = (Location::Wsr(Wsr::Acc), Location::Wsr(Wsr::Mod));
        match instruction.op {
            Op::Lw => reads.push(dmem(4)),
            Op::Sw => writes.push(dmem(4)),
            Op::BnLid => {
                reads.push(dmem(Wide::BYTES));
                writes.push(indexed(instruction.rs2));
            }
            Op::BnSid => {
                reads.push(indexed(instruction.rs2));
                writes.push(dmem(Wide::BYTES));
            }
            Op::BnMovr => {
                reads.push(indexed(instruction.rs1));
                writes.push(indexed(instruction.rs2));
            }
            Op::Csrrw | Op::Csrrs => {
                let (read, written) = csr_use(instruction);
                let group = |group| Some(Location::Flags { group, mask: ALL });
                let places = match machine.csr(number).map(|csr| csr.role) {
                    Some(Csr::FlagGroup(index)) => [group(index), None],
                    Some(Csr::Flags) => [group(0), group(1)],
                    other => [other.map(Location::Csr), None],
                };
                for place in places.into_iter().flatten() {
                    if read {
                        reads.push(place);
                    }
                    if written {
                        writes.push(place);
                    }
                }
            }
            Op::BnWsrr => wsr().into_iter().for_each(|wsr| reads.push(wsr)),
            Op::BnWsrw => wsr().into_iter().for_each(|wsr| writes.push(wsr)),
            Op::BnAdd | Op::BnSub | Op::BnAddi | Op::BnSubi | Op::BnCmp => writes.push(flags(ALL)),
            Op::BnAddc | Op::BnSubb | Op::BnCmpb => {
                reads.push(flags(C));
                writes.push(flags(ALL));
            }
            Op::BnAnd | Op::BnOr | Op::BnXor | Op::BnNot => writes.push(flags(MLZ)),
            Op::BnSel => reads.push(flags(1 << instruction.imm)),
            Op::BnAddm | Op::BnSubm | Op::BnAddvm | Op::BnSubvm => reads.push(modulus),
            Op::BnMulqacc | Op::BnMulqaccWo | Op::BnMulqaccSo => {
                if !instruction.options.contains(Options::ZERO_ACC) {
                    reads.push(acc);
                }
                writes.push(acc);
                match (instruction.op, instruction.rd_part) {
                    (Op::BnMulqaccWo, _) => writes.push(flags(MLZ)),
                    (Op::BnMulqaccSo, 0) => {
                        reads.push(Location::Wdr(instruction.rd));
                        writes.push(flags(0b1100));
                    }
                    (Op::BnMulqaccSo, _) => {
                        reads.push(Location::Wdr(instruction.rd));
                        reads.push(flags(Z));
                        writes.push(flags(0b1010));
                    }
                    _ => {}
                }
            }
            Op::BnMulv | Op::BnMulvl => writes.push(acc),
            Op::BnMulvm | Op::BnMulvml => {
                reads.push(modulus);
                writes.push(acc);
            }
            _ => {}
        }
    }
}
