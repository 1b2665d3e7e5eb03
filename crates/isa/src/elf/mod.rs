//! Programs as ELF files, in the layout of upstream's linker script.
//!
//! Both memories start at address 0, and differ by load address. What ELF and DWARF have no place
//! for is kept as JSON in a section of our own, which other tools ignore.

mod lines;
mod read;
mod write;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Declassification, RegisterNames, SourceMap};

pub use read::elf_machine;

const METADATA_SECTION: &str = ".rutile";
const METADATA_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Metadata {
    version: u32,
    machine: String,
    /// The profile group of each function that has one, by index in the symbol table.
    groups: BTreeMap<usize, String>,
    /// The symbols that each file defines, by the same index.
    #[serde(default)]
    definitions: BTreeMap<String, Vec<usize>>,
    source_map: SourceMap,
    declassifications: Vec<Declassification>,
    #[serde(default)]
    register_names: RegisterNames,
}

/// Why a file cannot be loaded as a program.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ElfError {
    /// It does not start as ELF files do.
    #[error("not an ELF file")]
    NotElf,
    /// It is sound, but for something else.
    #[error("not a linked OTBN program: {0}")]
    Foreign(&'static str),
    /// It is cut short or damaged.
    #[error("malformed ELF file: {0}")]
    Malformed(String),
    /// It needs memory that the machine lacks.
    #[error("{bytes} bytes at load address {address:#x} lie outside the memories of {machine}")]
    Outside {
        /// The load address of a segment.
        address: u32,
        /// The segment's size.
        bytes: u32,
        /// The machine's name.
        machine: &'static str,
    },
    /// A later version of Rutile wrote it.
    #[error(
        "the ELF file's metadata has version {0}, but this Rutile reads version {METADATA_VERSION}"
    )]
    Version(u32),
}

/// Whether a file starts as ELF files do.
pub fn is_elf(bytes: &[u8]) -> bool {
    bytes.starts_with(&object::elf::ELFMAG)
}
