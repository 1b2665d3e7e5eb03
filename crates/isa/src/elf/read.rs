//! Reading ELF files: our own, and those from upstream's linker.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use object::read::elf::{ElfFile32, FileHeader, ProgramHeader, SectionHeader};
use object::{LittleEndian as LE, Object, ObjectSection, ObjectSymbol, SymbolSection, elf};
use serde::Deserialize;

use super::{ElfError, METADATA_SECTION, METADATA_VERSION, Metadata, is_elf, lines};
use crate::{Declassified, Machine, Memory, Origin, Program, Symbol, SymbolKind};

type Elf<'b> = ElfFile32<'b, LE>;

fn malformed(problem: impl ToString) -> ElfError {
    ElfError::Malformed(problem.to_string())
}

fn parse(bytes: &[u8]) -> Result<Elf<'_>, ElfError> {
    const CLASS_AND_ORDER: Range<usize> = 4..6;
    if !is_elf(bytes) {
        return Err(ElfError::NotElf);
    } else if bytes
        .get(CLASS_AND_ORDER)
        .is_some_and(|kind| kind != [1, 1])
    {
        return Err(ElfError::Foreign("it is not 32-bit little-endian"));
    }
    let file = Elf::parse(bytes).map_err(malformed)?;
    match (
        file.elf_header().e_machine(LE),
        file.elf_header().e_type(LE),
    ) {
        (elf::EM_RISCV, elf::ET_EXEC) => Ok(file),
        (elf::EM_RISCV, elf::ET_REL) => Err(ElfError::Foreign(
            "it is an object file; link it, or give its source",
        )),
        (elf::EM_RISCV, _) => Err(ElfError::Foreign("it is not an executable")),
        _ => Err(ElfError::Foreign("it is for another processor")),
    }
}

fn metadata(file: &Elf) -> Result<Option<Metadata>, ElfError> {
    #[derive(Deserialize)]
    struct Version {
        version: u32,
    }
    let Some(section) = file.section_by_name(METADATA_SECTION) else {
        return Ok(None);
    };
    let json = section.data().map_err(malformed)?;
    let unreadable = |error| malformed(format!("section {METADATA_SECTION}: {error}"));
    match serde_json::from_slice::<Version>(json)
        .map_err(unreadable)?
        .version
    {
        METADATA_VERSION => serde_json::from_slice(json).map_err(unreadable),
        other => Err(ElfError::Version(other)),
    }
}

/// The name of the machine that Rutile assembled an ELF file for, if it did.
pub fn elf_machine(bytes: &[u8]) -> Option<String> {
    Some(metadata(&parse(bytes).ok()?).ok()??.machine)
}

impl Program {
    /// Reads an ELF file from [`Program::to_elf`] or from upstream's linker.
    pub fn from_elf(bytes: &[u8], machine: &Machine) -> Result<Self, ElfError> {
        let file = parse(bytes)?;
        let (imem, mut dmem) = images(&file, machine)?;
        dmem.resize(dmem.len().next_multiple_of(4), 0);
        let (words, []) = imem.as_chunks() else {
            return Err(malformed("the code is not a whole number of instructions"));
        };
        let unloaded = |name| match file.section_by_name(name) {
            None => Ok(0..0),
            Some(section) => match section.address() + section.size() {
                end if section.size() == 0 || end <= machine.memories.dmem_bytes.into() => {
                    Ok(section.address() as u32..end as u32)
                }
                _ => Err(ElfError::Outside {
                    address: machine
                        .memories
                        .dmem_load_address
                        .saturating_add(section.address() as u32),
                    bytes: section.size() as u32,
                    machine: machine.name,
                }),
            },
        };
        let metadata = metadata(&file)?;
        let mut program = Self {
            imem: words.iter().map(|&word| u32::from_le_bytes(word)).collect(),
            dmem,
            bss: unloaded(".bss")?,
            scratchpad: unloaded(".scratchpad")?,
            symbols: symbols(&file, metadata.as_ref())?,
            ..Self::default()
        };
        if let Some(metadata) = metadata {
            program.source_map = metadata.source_map;
            program.declassifications = metadata.declassifications;
            program.register_names = metadata.register_names;
            if !program.metadata_is_sound(machine) {
                return Err(malformed(format!(
                    "section {METADATA_SECTION} does not match the program"
                )));
            }
        } else {
            // A program runs as well without line numbers, so damaged ones are merely left out.
            let section = |name: &str| file.section_by_name(name)?.data().ok();
            program.source_map = lines::read(section, program.imem.len()).unwrap_or_default();
        }
        Ok(program)
    }

    /// Whether every index is in range, and no macro chain is a circle.
    fn metadata_is_sound(&self, machine: &Machine) -> bool {
        let map = &self.source_map;
        let before = |origin: &Origin, expansions: usize| {
            (origin.file as usize) < map.files.len()
                && origin
                    .expansion
                    .is_none_or(|index| (index as usize) < expansions)
        };
        let target_exists = |target: &Declassified| match *target {
            Declassified::Gpr(number) | Declassified::Wdr(number) => number < 32,
            Declassified::FlagGroup(group) => group < 2,
            Declassified::Dmem { base, bytes, .. } => {
                base < 32 && bytes <= machine.memories.dmem_bytes
            }
        };
        map.origins.len() <= self.imem.len()
            && self.register_names.names.iter().all(|it| it.number < 32)
            && map
                .origins
                .iter()
                .flatten()
                .all(|origin| before(origin, map.expansions.len()))
            && map
                .expansions
                .iter()
                .enumerate()
                .all(|(index, expansion)| before(&expansion.call, index))
            && self.declassifications.is_sorted_by_key(|each| each.address)
            && self.declassifications.iter().all(|each| {
                (each.address as usize) < 4 * self.imem.len()
                    && before(&each.origin, map.expansions.len())
                    && each.targets.iter().all(target_exists)
            })
    }
}

/// The loaded bytes of IMEM and DMEM.
fn images(file: &Elf, machine: &Machine) -> Result<(Vec<u8>, Vec<u8>), ElfError> {
    let memories = machine.memories;
    let (mut imem, mut dmem) = (Vec::new(), Vec::new());
    for segment in file
        .elf_program_headers()
        .iter()
        .filter(|segment| segment.p_type(LE) == elf::PT_LOAD)
    {
        let contents = segment
            .data(LE, file.data())
            .map_err(|()| malformed("a segment runs past the end of the file"))?;
        if contents.is_empty() {
            continue;
        }
        let (address, bytes) = (segment.p_paddr(LE), contents.len() as u32);
        // A large IMEM overlaps DMEM's load addresses; then the segment's flags decide.
        let executable = segment.p_flags(LE) & elf::PF_X == elf::PF_X;
        let dmem_base = match address.checked_sub(segment.p_vaddr(LE)) {
            Some(base) if Some(base) == memories.authors_dmem_load_address => base,
            _ => memories.dmem_load_address,
        };
        let (image, base, size) = match executable || address < memories.dmem_load_address {
            true => (&mut imem, memories.imem_load_address, memories.imem_bytes),
            false => (&mut dmem, dmem_base, memories.dmem_bytes),
        };
        let start = address
            .checked_sub(base)
            .filter(|start| start.saturating_add(bytes) <= size);
        let start = start.ok_or(ElfError::Outside {
            address,
            bytes,
            machine: machine.name,
        })? as usize;
        image.resize(image.len().max(start + contents.len()), 0);
        image[start..][..contents.len()].copy_from_slice(contents);
    }
    Ok((imem, dmem))
}

fn symbols(file: &Elf, metadata: Option<&Metadata>) -> Result<Vec<Symbol>, ElfError> {
    let mut sources = HashMap::new();
    for (name, indices) in metadata.iter().flat_map(|it| &it.definitions) {
        let name = Arc::<str>::from(name.as_str());
        sources.extend(indices.iter().map(|&index| (index, name.clone())));
    }
    // A linker puts each object's local symbols after one that names it.
    let mut object = None;
    // Names may share their bytes, so a small file could otherwise ask for gigabytes.
    let mut name_budget = 16 * file.data().len();
    let mut charge = |name: &str| {
        let left = name_budget.checked_sub(name.len());
        name_budget = left.ok_or_else(|| malformed("the symbols' names are too long"))?;
        Ok::<_, ElfError>(())
    };
    let mut symbols = Vec::new();
    for symbol in file.symbols() {
        let kind = match symbol.elf_symbol().st_type() {
            elf::STT_NOTYPE => SymbolKind::Label,
            elf::STT_FUNC => SymbolKind::Function,
            elf::STT_OBJECT => SymbolKind::Object,
            elf::STT_FILE => {
                let name = String::from_utf8_lossy(symbol.name_bytes().unwrap_or_default());
                charge(&name)?;
                object = (!name.is_empty()).then(|| Arc::<str>::from(name));
                continue;
            }
            _ => continue,
        };
        let memory = match symbol.section() {
            SymbolSection::Absolute => Memory::Absolute,
            SymbolSection::Section(index) => {
                let flags = file
                    .section_by_index(index)
                    .map_err(malformed)?
                    .elf_section_header()
                    .sh_flags(LE);
                if flags & elf::SHF_EXECINSTR == elf::SHF_EXECINSTR {
                    Memory::Imem
                } else {
                    Memory::Dmem
                }
            }
            _ => continue,
        };
        let name = symbol.name().map_err(malformed)?;
        charge(name)?;
        let index = symbol.index().0;
        // GNU as marks the starts of code and data with `$x` and `$d`.
        if !(name.is_empty() || name == "$d" || name == "$x" || name.starts_with("$xrv")) {
            symbols.push(Symbol {
                name: name.to_owned(),
                address: symbol.address() as u32,
                size: symbol.size() as u32,
                memory,
                kind,
                global: symbol.is_global(),
                group: metadata.and_then(|it| it.groups.get(&index).cloned()),
                file: sources
                    .remove(&index)
                    .or(object.clone().filter(|_| symbol.is_local())),
            });
        }
    }
    Ok(symbols)
}
