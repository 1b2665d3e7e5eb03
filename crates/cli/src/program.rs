//! The program that a command works on: an ELF file, or sources that are assembled on the spot.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use rutile_asm::{Assembler, FileSystem, Loader};
use rutile_isa::{Machine, Program, elf_machine, is_elf};
use rutile_targets::DEFAULT_TARGET;
use rutile_targets::otbn::idle::ensure_timings_matter;
use rutile_targets::otbn::machine_named;

use crate::overrides::OverrideOptions;
use crate::{Reported, files};

const FILE_MEBIBYTES: usize = 64;

/// Which program, and how to build it.
#[derive(clap::Args)]
pub struct ProgramOptions {
    /// An ELF file, or assembly sources that share one namespace; `-` is standard input
    #[arg(value_name = "ELF|SOURCE", required_unless_present = "link")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub build: BuildOptions,
}

/// How sources become a program.
#[derive(clap::Args, Default)]
pub struct BuildOptions {
    /// The machine [default: the one that the ELF file names, or otbn]
    #[arg(long, value_name = "NAME")]
    pub target: Option<String>,
    /// Search this folder for included files
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Define a constant before the first line
    #[arg(long, value_name = "NAME=VALUE")]
    pub defsym: Vec<String>,
    /// Pass each source through the system's C preprocessor: cpp, or the command in $CPP
    #[arg(long)]
    cpp: bool,
    /// Define a macro of the C preprocessor; implies --cpp
    #[arg(short = 'D', value_name = "NAME[=TEXT]")]
    macros: Vec<String>,
    /// Link in a library: these sources, assembled in a namespace of their own
    #[arg(long, value_name = "SOURCE,..")]
    link: Vec<String>,
    /// Drop sections and functions that neither the start nor a global symbol leads to
    #[arg(long)]
    gc_sections: bool,
    #[command(flatten)]
    pub what_if: OverrideOptions,
}

/// A program, and the machine that it is for.
pub struct Loaded {
    pub machine: Machine,
    pub program: Program,
    /// The files that were named, and those that they include or were built from.
    pub inputs: Vec<PathBuf>,
    /// The test files that were named beside it, which say how a run starts.
    pub tests: Vec<PathBuf>,
}

impl BuildOptions {
    /// No options but `--target`.
    pub fn for_machine(name: Option<&str>) -> Self {
        Self {
            target: name.map(str::to_owned),
            ..Self::default()
        }
    }

    /// Whether it says how to find, preprocess or link sources.
    pub fn concerns_sources(&self) -> bool {
        !self.include.is_empty()
            || !self.link.is_empty()
            || self.gc_sections
            || self.cpp
            || !self.macros.is_empty()
    }

    /// As [`Self::load`], for a command that does not run the program.
    pub fn load_without_timings(&self, paths: &[PathBuf]) -> Result<Loaded> {
        let overrides = self.what_if.overrides();
        ensure!(
            overrides.latencies.is_empty() && overrides.keccak_round_cycles.is_none(),
            "--latency and --keccak-round change nothing here: this command runs no code"
        );
        self.load(paths)
    }

    /// Reads `paths` if it is one ELF file, and assembles them otherwise.
    pub fn load(&self, paths: &[PathBuf]) -> Result<Loaded> {
        let mut objects = vec![paths.to_vec()];
        let split = |library: &String| library.split(',').map(PathBuf::from).collect();
        objects.extend(self.link.iter().map(split));
        objects.retain(|sources| !sources.is_empty());
        ensure!(
            !objects.is_empty(),
            "there is no program; give an ELF file or sources"
        );
        let mut inputs = objects.concat();
        files::ensure_one_stdin(inputs.iter().map(PathBuf::as_path))?;
        let read = |path: &PathBuf| Ok((path.clone(), files::read(path, FILE_MEBIBYTES)?));
        let files = Files {
            given: inputs.iter().map(read).collect::<Result<_>>()?,
            included: RefCell::default(),
        };

        let (machine, program) = match files.given.iter().find(|(_, bytes)| is_elf(bytes)) {
            Some((path, bytes)) => self
                .read_elf(bytes, inputs.len())
                .with_context(|| format!("cannot load {}", path.display()))?,
            None => self.assemble(&objects, &files)?,
        };
        ensure_timings_matter(&self.what_if.overrides(), &machine, &program)?;
        inputs.extend(files.included.into_inner());
        inputs.extend(program.source_map.files.iter().map(PathBuf::from));
        Ok(Loaded {
            machine,
            program,
            inputs,
            tests: Vec::new(),
        })
    }

    fn machine(&self, default: &str) -> Result<Machine> {
        let stock = machine_named(self.target.as_deref().unwrap_or(default))?;
        Ok(stock.with(&self.what_if.overrides())?)
    }

    fn read_elf(&self, bytes: &[u8], files: usize) -> Result<(Machine, Program)> {
        ensure!(
            files == 1,
            "an ELF file cannot be linked with other files; give the sources"
        );
        ensure!(
            self.defsym.is_empty() && !self.concerns_sources(),
            "-I, -D, --cpp, --defsym, --link and --gc-sections apply to sources, not to an ELF file"
        );
        let own = elf_machine(bytes);
        let machine = self.machine(own.as_deref().unwrap_or(DEFAULT_TARGET))?;
        if let Some(own) = own.filter(|own| own != machine.name) {
            note!(
                "warning: this was assembled for {own}, and may decode differently on {}",
                machine.name
            );
        }
        let program = Program::from_elf(bytes, &machine).map_err(|error| {
            let fits = |other: &Machine| Program::from_elf(bytes, other).is_ok();
            let others: Vec<_> = Machine::all()
                .into_iter()
                .filter(fits)
                .map(|it| it.name)
                .collect();
            match others.is_empty() {
                true => anyhow!(error),
                false => anyhow!("{error}; with --target, it fits {}", others.join(", ")),
            }
        })?;
        Ok((machine, program))
    }

    fn assemble(&self, objects: &[Vec<PathBuf>], files: &Files) -> Result<(Machine, Program)> {
        let machine = self.machine(DEFAULT_TARGET)?;
        let colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
        let mut assembler = Assembler::new(&machine)
            .loader(files)
            .gc_sections(self.gc_sections);
        for folder in &self.include {
            assembler = assembler.include_dir(folder);
        }
        for definition in &self.defsym {
            assembler = assembler.defsym(definition)?;
        }
        if self.cpp {
            assembler = assembler.cpp();
        }
        for definition in &self.macros {
            assembler = assembler.cpp_macro(definition)?;
        }
        let assembly = match objects {
            [sources] => assembler.assemble(sources),
            _ => assembler.assemble_objects(objects),
        };
        let assembly = assembly.map_err(|error| {
            note!("{}", error.render(colour));
            Reported
        })?;
        for warning in &assembly.warnings {
            note!("{}\n", warning.render(colour));
        }
        if let Some(complaint) = assembly.needless_definition() {
            bail!(complaint);
        }
        Ok((machine, assembly.program))
    }
}

/// What the assembler reads.
struct Files {
    /// Those of the command line. They are read once, since one may be a pipe.
    given: Vec<(PathBuf, Vec<u8>)>,
    included: RefCell<BTreeSet<PathBuf>>,
}

impl Loader for Files {
    fn load(&self, path: &Path) -> io::Result<Vec<u8>> {
        if let Some((_, bytes)) = self.given.iter().find(|(given, _)| given == path) {
            return Ok(bytes.clone());
        }
        let bytes = FileSystem.load(path)?;
        self.included.borrow_mut().insert(path.into());
        Ok(bytes)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        FileSystem.identity(path)
    }
}
