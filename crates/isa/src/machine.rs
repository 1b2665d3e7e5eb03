//! Machine descriptions: which tables, memories and peripherals make up each OTBN.

use crate::registers::{
    BLOCKING_CSRS, BLOCKING_WSRS, CORE_CSRS, CORE_WSRS, LATER_CSRS, LATER_WSRS,
};
use crate::tables::{BASE, BIGNUM, PQ, SIMD, SIMD_LAZY, SIMD_REDUCING, STAR, VECTOR, WFI};
use crate::{Csr, Instruction, Op, OutOfRange, Row, Special, Wsr};

const KIB: u32 = 1024;

/// The sizes of the two memories, and where the host finds them. To OTBN both start at 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Memories {
    /// The size of instruction memory.
    pub imem_bytes: u32,
    /// The size of data memory, scratchpad included.
    pub dmem_bytes: u32,
    /// How much of data memory the host can reach. The rest is the scratchpad.
    pub host_dmem_bytes: u32,
    /// IMEM's offset in the host's address space, and its load address in ELF files.
    pub imem_load_address: u32,
    /// DMEM's offset in the host's address space, and its load address in ELF files.
    pub dmem_load_address: u32,
    /// Where the linker of the machine's authors loads DMEM, if their larger DMEM moved it.
    pub authors_dmem_load_address: Option<u32>,
}

/// How software talks to the KMAC block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KmacPort {
    /// OpenTitan's masked interface, which never stalls and must be polled.
    Polled,
    /// The port of Abdulrahman's thesis: SHAKE only, and a read stalls until there is output.
    Blocking,
}

/// A link to the KMAC block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kmac {
    /// Its interface.
    pub port: KmacPort,
    /// The time for each of a Keccak permutation's 24 rounds.
    pub cycles_per_round: u32,
}

/// One variant of OTBN. Change a copy's fields to ask "what if".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Machine {
    /// Its name on the command line.
    pub name: &'static str,
    /// What it is, in a line.
    pub summary: &'static str,
    /// Its instructions. No word matches two rows.
    pub instructions: Vec<Row>,
    /// Its control and status registers.
    pub csrs: Vec<Special<Csr>>,
    /// Its wide special registers.
    pub wsrs: Vec<Special<Wsr>>,
    /// Its memories.
    pub memories: Memories,
    /// Its link to the KMAC block, if it has one.
    pub kmac: Option<Kmac>,
    /// Whether it has the masking accelerator.
    pub masking_accelerator: bool,
}

impl Machine {
    /// The number of entries in the call stack.
    pub const CALL_STACK_DEPTH: usize = 8;
    /// The number of entries in the loop stack.
    pub const LOOP_STACK_DEPTH: usize = 8;

    /// OpenTitan's OTBN at commit 34ceb5eb.
    pub fn otbn() -> Self {
        let v1 = Self::otbn_v1();
        Self {
            name: "otbn",
            summary: "OpenTitan's OTBN at commit 34ceb5eb: 32-bit SIMD, polled KMAC",
            instructions: [BASE, WFI, BIGNUM, VECTOR].concat(),
            csrs: [CORE_CSRS, LATER_CSRS].concat(),
            wsrs: [CORE_WSRS, LATER_WSRS].concat(),
            memories: Memories {
                imem_bytes: 16 * KIB,
                dmem_bytes: 32 * KIB,
                host_dmem_bytes: 16 * KIB,
                ..v1.memories
            },
            kmac: Some(Kmac {
                port: KmacPort::Polled,
                cycles_per_round: 4,
            }),
            masking_accelerator: true,
        }
    }

    /// The OTBN that was taped out in Earl Grey 1.0.
    pub fn otbn_v1() -> Self {
        Self {
            name: "otbn-v1",
            summary: "The OTBN of Earl Grey 1.0: scalar, no KMAC",
            instructions: [BASE, BIGNUM].concat(),
            csrs: CORE_CSRS.to_vec(),
            wsrs: CORE_WSRS.to_vec(),
            memories: Memories {
                imem_bytes: 8 * KIB,
                dmem_bytes: 4 * KIB,
                host_dmem_bytes: 3 * KIB,
                imem_load_address: 0x4000,
                dmem_load_address: 0x8000,
                authors_dmem_load_address: None,
            },
            kmac: None,
            masking_accelerator: false,
        }
    }

    /// The baseline of Abdulrahman's "Dilithium on OpenTitan".
    pub fn otbn_base() -> Self {
        Self {
            name: "otbn-base",
            summary: "Abdulrahman's baseline: scalar, blocking KMAC port",
            csrs: [CORE_CSRS, BLOCKING_CSRS].concat(),
            wsrs: [CORE_WSRS, BLOCKING_WSRS].concat(),
            memories: Memories {
                imem_bytes: 32 * KIB,
                dmem_bytes: 64 * KIB,
                host_dmem_bytes: 64 * KIB,
                imem_load_address: 0x8000,
                dmem_load_address: 0x1_0000,
                authors_dmem_load_address: Some(0x4_0000),
            },
            kmac: Some(Kmac {
                port: KmacPort::Blocking,
                cycles_per_round: 4,
            }),
            ..Self::otbn_v1()
        }
    }

    /// That thesis's OTBN*.
    pub fn otbn_star() -> Self {
        let mut machine = Self::otbn_base();
        let is_replaced = |row: &Row| STAR.iter().any(|new| new.op == row.op);
        machine.instructions.retain(|row| !is_replaced(row));
        machine.instructions.extend(STAR);
        Self {
            name: "otbn-star",
            summary: "Abdulrahman's OTBN*: signed one-cycle SIMD, blocking KMAC port",
            ..machine
        }
    }

    /// The baseline of Etterli's "Design and Optimization of a PQC ISA Extension for OTBN".
    pub fn otbn_simd() -> Self {
        Self {
            name: "otbn-simd",
            summary: "Etterli's baseline: 16- to 128-bit lanes, Montgomery multiplier",
            instructions: [BASE, BIGNUM, SIMD, SIMD_REDUCING].concat(),
            ..Self::otbn_v1()
        }
    }

    /// That report's optimized design.
    pub fn otbn_simd_lite() -> Self {
        Self {
            name: "otbn-simd-lite",
            summary: "Etterli's optimized design: no final subtraction in the multiplier",
            instructions: [BASE, BIGNUM, SIMD, SIMD_LAZY].concat(),
            ..Self::otbn_v1()
        }
    }

    /// The OTBN-PQ of Stelzer et al.
    pub fn otbn_pq() -> Self {
        let v1 = Self::otbn_v1();
        Self {
            name: "otbn-pq",
            summary: "Stelzer's OTBN-PQ: butterflies and Keccak steps on words of the wide registers",
            instructions: [BASE, BIGNUM, PQ].concat(),
            memories: Memories {
                dmem_bytes: 32 * KIB,
                host_dmem_bytes: 32 * KIB,
                ..v1.memories
            },
            ..v1
        }
    }

    /// Whether it has the special registers of OTBN-PQ.
    pub fn has_pq_registers(&self) -> bool {
        self.instructions
            .iter()
            .any(|row| matches!(row.op, Op::Pq(_)))
    }

    /// Every machine, the default first.
    pub fn all() -> Vec<Self> {
        vec![
            Self::otbn(),
            Self::otbn_v1(),
            Self::otbn_base(),
            Self::otbn_star(),
            Self::otbn_simd(),
            Self::otbn_simd_lite(),
            Self::otbn_pq(),
        ]
    }

    /// The machine with this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::all()
            .into_iter()
            .find(|machine| machine.name.eq_ignore_ascii_case(name))
    }

    /// Decodes a word, or gives `None` if it is illegal. CSR and WSR numbers are not checked.
    pub fn decode(&self, word: u32) -> Option<Instruction> {
        self.instructions
            .iter()
            .enumerate()
            .find_map(|(index, row)| row.decode(index, word))
    }

    /// Encodes an instruction of this machine.
    pub fn encode(&self, instruction: &Instruction) -> Result<u32, OutOfRange> {
        self.row(instruction).encode(instruction)
    }

    /// The row of an instruction of this machine, which has its mnemonic and its cycles.
    pub fn row(&self, instruction: &Instruction) -> &Row {
        &self.instructions[usize::from(instruction.row)]
    }

    /// The CSR with this number.
    pub fn csr(&self, number: u32) -> Option<&Special<Csr>> {
        self.csrs.iter().find(|csr| csr.number == number)
    }

    /// The WSR with this number.
    pub fn wsr(&self, number: u32) -> Option<&Special<Wsr>> {
        self.wsrs.iter().find(|wsr| wsr.number == number)
    }
}
