//! Writing ELF files.

use std::collections::BTreeMap;

use object::Endianness;
use object::elf;
use object::write::elf::{FileHeader, ProgramHeader, SectionHeader, Sym, Writer};

use super::{METADATA_SECTION, METADATA_VERSION, Metadata, lines};
use crate::{Machine, Memory, Program, Symbol, SymbolKind};

const ALIGNMENT: u64 = 32;

/// The indices of the sections that hold the memories; index 0 is ELF's null section.
const TEXT: u32 = 1;
const DATA: u32 = 2;
const BSS: u32 = 3;
const SCRATCHPAD: u32 = 4;

struct Section {
    name: &'static str,
    header: SectionHeader,
    contents: Vec<u8>,
}

impl Section {
    fn new(
        name: &'static str,
        flags: elf::SectionFlags,
        alignment: u64,
        contents: Vec<u8>,
    ) -> Self {
        let header = SectionHeader {
            sh_name: 0,
            sh_type: elf::SHT_PROGBITS,
            sh_flags: flags,
            sh_addr: 0,
            sh_offset: 0,
            sh_size: contents.len() as u64,
            sh_link: 0,
            sh_info: 0,
            sh_addralign: alignment,
            sh_entsize: 0,
        };
        Self {
            name,
            header,
            contents,
        }
    }

    fn unloaded(
        name: &'static str,
        flags: elf::SectionFlags,
        addresses: &std::ops::Range<u32>,
    ) -> Self {
        let mut section = Self::new(name, flags, ALIGNMENT, Vec::new());
        section.header.sh_type = elf::SHT_NOBITS;
        section.header.sh_addr = addresses.start.into();
        section.header.sh_size = addresses.len() as u64;
        section
    }
}

impl Program {
    /// The program as an ELF file, with symbols and line information.
    pub fn to_elf(&self, machine: &Machine) -> Vec<u8> {
        self.write_elf(machine)
            .expect("a program that fits a machine fits ELF32")
    }

    fn write_elf(&self, machine: &Machine) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
        let mut symbols: Vec<&Symbol> = self.symbols.iter().collect();
        symbols.sort_by_key(|symbol| symbol.global);
        let mut sections = self.sections(machine, &symbols)?;
        let memories = machine.memories;
        let dmem_end = if self.bss.is_empty() {
            self.dmem.len()
        } else {
            self.bss.end as usize
        };
        let segments = [
            (
                TEXT,
                memories.imem_load_address,
                4 * self.imem.len(),
                elf::PF_R | elf::PF_X,
            ),
            (
                DATA,
                memories.dmem_load_address,
                dmem_end,
                elf::PF_R | elf::PF_W,
            ),
        ];
        let segments: Vec<_> = segments
            .into_iter()
            .filter(|segment| segment.2 > 0)
            .collect();

        let mut bytes = Vec::new();
        let mut writer = Writer::new(Endianness::Little, false, &mut bytes);
        writer.reserve_file_header();
        writer.reserve_program_headers(segments.len() as u32);
        let mut section_names = Vec::new();
        for section in &mut sections {
            writer.reserve_section_index();
            section_names.push(writer.add_section_name(section.name.as_bytes()));
            section.header.sh_offset = writer.reserve(section.contents.len() as u64, ALIGNMENT);
        }
        writer.reserve_null_symbol_index();
        let mut symbol_names = Vec::new();
        for symbol in &symbols {
            writer.reserve_symbol_index(None);
            symbol_names.push(writer.add_string(symbol.name.as_bytes()));
        }
        writer.reserve_symtab_section_index();
        writer.reserve_strtab_section_index();
        writer.reserve_shstrtab_section_index();
        writer.reserve_symtab();
        writer.reserve_strtab()?;
        writer.reserve_shstrtab()?;
        writer.reserve_section_headers();

        writer.write_file_header(&FileHeader {
            os_abi: elf::ELFOSABI_SYSV,
            abi_version: 0,
            e_type: elf::ET_EXEC,
            e_machine: elf::EM_RISCV,
            e_entry: 0,
            e_flags: elf::FileFlags(0),
        })?;
        writer.write_align_program_headers();
        for (section, load_address, size, flags) in segments {
            let header = &sections[section as usize - 1].header;
            writer.write_program_header(&ProgramHeader {
                p_type: elf::PT_LOAD,
                p_flags: flags,
                p_offset: header.sh_offset,
                p_vaddr: 0,
                p_paddr: load_address.into(),
                p_filesz: header.sh_size,
                p_memsz: size as u64,
                p_align: ALIGNMENT,
            });
        }
        for section in &sections {
            writer.pad_until(section.header.sh_offset);
            writer.write(&section.contents);
        }
        writer.write_null_symbol();
        for (symbol, name) in symbols.iter().zip(symbol_names) {
            writer.write_symbol(&self.elf_symbol(symbol, writer.string_offset(Some(name))));
        }
        writer.write_strtab();
        writer.write_shstrtab();
        writer.write_null_section_header();
        for (section, name) in sections.iter_mut().zip(section_names) {
            section.header.sh_name = writer.section_name_offset(Some(name));
            writer.write_section_header(&section.header);
        }
        writer.write_symtab_section_header(
            1 + symbols.partition_point(|symbol| !symbol.global) as u32,
        );
        writer.write_strtab_section_header();
        writer.write_shstrtab_section_header();
        Ok(bytes)
    }

    fn sections(
        &self,
        machine: &Machine,
        symbols: &[&Symbol],
    ) -> Result<Vec<Section>, Box<dyn std::error::Error>> {
        let groups = (1..)
            .zip(symbols)
            .filter_map(|(index, symbol)| Some((index, symbol.group.clone()?)));
        let mut definitions = BTreeMap::<_, Vec<_>>::new();
        for (index, symbol) in (1..).zip(symbols) {
            if let Some(file) = &symbol.file {
                definitions.entry(file.to_string()).or_default().push(index);
            }
        }
        let metadata = serde_json::to_vec(&Metadata {
            version: METADATA_VERSION,
            machine: machine.name.to_owned(),
            groups: groups.collect(),
            definitions,
            source_map: self.source_map.clone(),
            declassifications: self.declassifications.clone(),
            register_names: self.register_names.clone(),
        })?;
        let (none, writable) = (elf::SectionFlags(0), elf::SHF_ALLOC | elf::SHF_WRITE);
        let mut sections = vec![
            Section::new(
                ".text",
                elf::SHF_ALLOC | elf::SHF_EXECINSTR,
                4,
                self.imem_bytes(),
            ),
            Section::new(".data", writable, ALIGNMENT, self.dmem.clone()),
            Section::unloaded(".bss", writable, &self.bss),
            Section::unloaded(".scratchpad", none, &self.scratchpad),
            Section::new(METADATA_SECTION, none, 1, metadata),
        ];
        let debug = lines::write(&self.source_map)?.into_iter();
        sections.extend(debug.map(|(name, contents)| Section::new(name, none, 1, contents)));
        Ok(sections)
    }

    fn elf_symbol(&self, symbol: &Symbol, name: u32) -> Sym {
        let within =
            |range: &std::ops::Range<u32>| !range.is_empty() && symbol.address >= range.start;
        let section = match symbol.memory {
            Memory::Absolute => None,
            Memory::Imem => Some(TEXT),
            Memory::Dmem if within(&self.scratchpad) => Some(SCRATCHPAD),
            Memory::Dmem if within(&self.bss) => Some(BSS),
            Memory::Dmem => Some(DATA),
        };
        let kind = match symbol.kind {
            SymbolKind::Label => elf::STT_NOTYPE,
            SymbolKind::Function => elf::STT_FUNC,
            SymbolKind::Object => elf::STT_OBJECT,
        };
        Sym {
            section,
            st_name: name,
            st_info: elf::SymbolInfo::new(
                if symbol.global {
                    elf::STB_GLOBAL
                } else {
                    elf::STB_LOCAL
                },
                kind,
            ),
            st_other: elf::SymbolOther(0),
            st_shndx: elf::SHN_ABS,
            st_value: symbol.address.into(),
            st_size: symbol.size.into(),
        }
    }
}
