//! The options that name a program and say how to build it.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use rutile_asm::{BuildOptions, Loaded};

use crate::output::{Terminal, has_colour};
use crate::overrides::OverrideOptions;

/// For a command that runs the program.
pub const FILES_HELP: &str = "An ELF file, or assembly sources that share one namespace. \
    A test file among them gives the inputs and the entry point";

/// Which program, and how to build it.
#[derive(clap::Args)]
pub struct ProgramOptions {
    /// An ELF file, or assembly sources that share one namespace; `-` is standard input
    #[arg(value_name = "ELF|SOURCE", required_unless_present = "link")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub build: SourceOptions,
}

/// How sources become a program.
#[derive(clap::Args)]
pub struct SourceOptions {
    /// The machine [default: the one that the ELF file names, or otbn]
    #[arg(long, value_name = "NAME")]
    target: Option<String>,
    /// Search this folder for included files
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Define a constant before the first line
    #[arg(long, value_name = "NAME=VALUE")]
    defsym: Vec<String>,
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
    what_if: OverrideOptions,
}

impl From<SourceOptions> for BuildOptions {
    fn from(options: SourceOptions) -> Self {
        let split = |library: &String| library.split(',').map(PathBuf::from).collect();
        BuildOptions {
            target: options.target,
            overrides: options.what_if.overrides(),
            include: options.include,
            defsym: options.defsym,
            cpp: options.cpp,
            macros: options.macros,
            libraries: options.link.iter().map(split).collect(),
            gc_sections: options.gc_sections,
            colour: has_colour(),
        }
    }
}

impl SourceOptions {
    /// Loads a program for a command that does not run it.
    pub fn load_without_timings(self, paths: &[PathBuf]) -> Result<Loaded> {
        let build = BuildOptions::from(self);
        ensure!(
            build.overrides.latencies.is_empty() && build.overrides.keccak_round_cycles.is_none(),
            "--latency and --keccak-round change nothing here: this command runs no code"
        );
        build.load(paths, &Terminal)
    }
}
