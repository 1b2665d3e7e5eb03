//! Programs, from sources or ELF files.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use rutile_asm::Assembler;
use rutile_isa::{Machine, Memory, Symbol};
use rutile_sim::{Image, distinct_name};
use rutile_targets::otbn::machine_named;

use crate::errors::{from_assembler, unusable};

/// `rutile.Overrides`.
#[derive(FromPyObject)]
pub struct Overrides {
    latency: BTreeMap<String, u32>,
    keccak_round: Option<u32>,
    imem: Option<u32>,
    dmem: Option<u32>,
}

impl From<Overrides> for rutile_isa::Overrides {
    fn from(overrides: Overrides) -> Self {
        // In this order `bn.mulvml` follows `bn.mulvm`, which also covers it.
        rutile_isa::Overrides {
            latencies: overrides.latency.into_iter().collect(),
            keccak_round_cycles: overrides.keccak_round,
            imem_bytes: overrides.imem,
            dmem_bytes: overrides.dmem,
        }
    }
}

fn machine(name: &str, overrides: Overrides) -> PyResult<Machine> {
    machine_named(name)
        .map_err(unusable)?
        .with(&overrides.into())
        .map_err(unusable)
}

#[pyclass(frozen, module = "rutile._core")]
pub struct Program(pub Arc<Image>);

#[pymethods]
impl Program {
    fn target(&self) -> &'static str {
        self.0.machine().name
    }

    fn imem(&self) -> Vec<u8> {
        self.0.program().imem_bytes()
    }

    fn dmem(&self) -> &[u8] {
        &self.0.program().dmem
    }

    /// Each name with its memory, address and size. Namesakes are told apart as in `key@lib.s`.
    fn symbols(&self) -> Vec<(String, &'static str, u32, u32)> {
        let mut by_name = BTreeMap::<&str, Vec<_>>::new();
        for symbol in &self.0.program().symbols {
            by_name.entry(&symbol.name).or_default().push(symbol);
        }
        let memory = |memory| match memory {
            Memory::Imem => "imem",
            Memory::Dmem => "dmem",
            Memory::Absolute => "constant",
        };
        let fields = |it: &Symbol| {
            let name = distinct_name(it, &by_name[&*it.name]);
            (name, memory(it.memory), it.address, it.size)
        };
        self.0.program().symbols.iter().map(fields).collect()
    }

    fn to_elf(&self) -> Vec<u8> {
        self.0.program().to_elf(self.0.machine())
    }

    fn disassemble(&self) -> String {
        self.0.machine().disassemble(self.0.program())
    }
}

#[derive(FromPyObject)]
pub enum Source {
    Text(String),
    Files(Vec<PathBuf>),
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct BuildOptions {
    include: Vec<PathBuf>,
    defines: BTreeMap<String, i64>,
    cpp: bool,
    macros: Vec<String>,
    gc_sections: bool,
}

/// Gives the program and the assembler's warnings.
#[pyfunction]
pub fn assemble(
    py: Python,
    source: Source,
    target: &str,
    overrides: Overrides,
    options: BuildOptions,
) -> PyResult<(Program, Vec<String>)> {
    let BuildOptions {
        include,
        defines,
        cpp,
        macros,
        gc_sections,
    } = options;
    let machine = machine(target, overrides)?;
    py.detach(|| {
        let mut assembler = Assembler::new(&machine).gc_sections(gc_sections);
        assembler = include.into_iter().fold(assembler, Assembler::include_dir);
        for (name, value) in defines {
            assembler = assembler.define(name, value);
        }
        if cpp {
            assembler = assembler.cpp();
        }
        for definition in &macros {
            assembler = assembler.cpp_macro(definition).map_err(from_assembler)?;
        }
        let assembly = match source {
            Source::Text(text) => assembler.assemble_text(&text),
            Source::Files(paths) => assembler.assemble(&paths),
        };
        let assembly = assembly.map_err(from_assembler)?;
        if let Some(complaint) = assembly.needless_definition() {
            return Err(unusable(complaint));
        }
        let warnings = assembly
            .warnings
            .iter()
            .map(|warning| warning.render(false))
            .collect();
        Ok((
            Program(Image::new(&machine, assembly.program).map_err(unusable)?),
            warnings,
        ))
    })
}

#[pyfunction]
pub fn load(elf: &[u8], target: Option<String>, overrides: Overrides) -> PyResult<Program> {
    let name = target.or_else(|| rutile_isa::elf_machine(elf));
    let machine = machine(
        name.as_deref().unwrap_or(rutile_targets::DEFAULT_TARGET),
        overrides,
    )?;
    let program = rutile_isa::Program::from_elf(elf, &machine).map_err(unusable)?;
    Ok(Program(Image::new(&machine, program).map_err(unusable)?))
}
